//! Chooses which instructions of the 48K ROM each trace holds.
//!
//! A wrong guess here costs only speed, since a trace checks where each instruction really went.

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::ops::Range;

use crate::instructions::{Flow, Instruction, word};

/// Where BASIC spends its time: restarts and the keyboard, BEEP, printing, the RAM test,
/// memory management,
/// the statement loop, graphics, expressions, and the calculator.
/// What runs seldom is left out: spelling keywords, CLS, CLEAR, checking FN, DIM and reading numbers.
pub const BUSY: [Range<usize>; 22] = [
    0x0010..0x0053,
    0x0074..0x0095,
    0x028E..0x0333,
    0x03B5..0x03F8,
    0x09F4..0x0A11,
    0x0AD9..0x0C0A,
    0x0C3B..0x0C86,
    0x0D4D..0x0D6B,
    0x0DD9..0x0EAC,
    0x11DA..0x11EF,
    0x15D4..0x16E5,
    0x196E..0x19FB,
    0x1B28..0x1C01,
    0x1C0D..0x1EAC,
    0x1EED..0x1F60,
    0x1FC3..0x2089,
    0x22AA..0x2320,
    0x24B7..0x27BD,
    0x27F7..0x2C02,
    0x2C88..0x2CB8,
    0x2D1B..0x32C5,
    0x335B..0x36C4,
];
/// The busiest quarter of that: restarts, finding a line and a variable, adding and multiplying, and
/// the calculator's loop.
pub const BUSIEST: [Range<usize>; 6] = [
    0x0010..0x0053,
    0x0074..0x0095,
    0x196E..0x19DD,
    0x28B2..0x2951,
    0x2F9B..0x31AF,
    0x335B..0x3449,
];
/// Where a loop can last for frames: BEEP, scrolling and clearing, the RAM test, and making and reclaiming room.
const LONG_LOOPS: [Range<usize>; 5] =
    [0x03B5..0x03F8, 0x0E00..0x0E88, 0x11DA..0x11EF, 0x1655..0x1664, 0x19E5..0x19FB];
/// The calculator's table of routines.
const CALCULATOR_TABLE: Range<usize> = 0x32D7..0x335B;
/// The most instructions in a trace, and in a subroutine that is copied into its caller's trace.
const LONGEST: usize = 120;
const LONGEST_COPIED: usize = 20;
/// A trace of this many instructions ends where another begins.
const LONG_ENOUGH: usize = 6;

/// An instruction, as it is reached through some calls.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
struct Place {
    address: usize,
    returns: Vec<usize>,
}

/// An instruction in a trace, with the indices of the steps that can follow it.
pub struct Step {
    pub address: usize,
    pub next: Vec<usize>,
}

struct Planner<'a> {
    rom: &'a [u8],
    /// The parts of it that are compiled.
    busy: &'a [Range<usize>],
    /// The subroutines that are short, and that call no others but these.
    copied: BTreeSet<usize>,
    /// Where each trace begins.
    starts: BTreeSet<usize>,
}

/// The steps of the trace that begins at each address. Only a loop goes back to an earlier step.
pub fn plan(rom: &[u8], busy: &[Range<usize>]) -> BTreeMap<usize, Vec<Step>> {
    let mut planner = Planner { rom, busy, copied: BTreeSet::new(), starts: BTreeSet::new() };
    planner.choose_copied();
    planner.choose_starts();
    let trace = |&start: &usize| (start, planner.in_order(&planner.explore(start, LONGEST)));
    let mut traces: BTreeMap<_, _> = planner.starts.iter().map(trace).collect();
    // After an interrupt, a long loop is taken up again at its first instruction.
    for (address, instruction) in planner.busy_instructions() {
        if let Flow::Jump(start) = instruction.flow
            && LONG_LOOPS.iter().any(|range| range.contains(&start))
            && start <= address
        {
            traces.entry(start).or_insert_with(|| trace(&start).1);
        }
    }
    traces
}

impl Planner<'_> {
    fn is_busy(&self, address: usize) -> bool {
        self.busy.iter().any(|range| range.contains(&address))
    }

    fn choose_copied(&mut self) {
        let called = |(_, instruction): (usize, Instruction)| match instruction.flow {
            Flow::Call(target) if self.is_busy(target) => Some(target),
            _ => None,
        };
        let subroutines: BTreeSet<usize> = self.busy_instructions().filter_map(called).collect();
        loop {
            let is_plain = |place: &Place| match Instruction::at(self.rom, place.address).flow {
                Flow::Call(target) => self.copied.contains(&target) || !self.is_busy(target),
                _ => true,
            };
            let is_short = |&start: &usize| {
                let places = self.explore(start, LONGEST_COPIED + 1);
                places.len() <= LONGEST_COPIED && places.iter().all(is_plain)
            };
            let copied: BTreeSet<usize> = subroutines.iter().copied().filter(is_short).collect();
            if copied == self.copied {
                return;
            }
            self.copied = copied;
        }
    }

    fn busy_instructions(&self) -> impl Iterator<Item = (usize, Instruction)> {
        self.busy.iter().flat_map(move |range| {
            let mut address = range.start;
            std::iter::from_fn(move || {
                let at = address;
                let instruction = Instruction::at(self.rom, at);
                address = match instruction.flow {
                    Flow::End(next) => next,
                    _ => at + instruction.length,
                };
                range.contains(&at).then_some((at, instruction))
            })
        })
    }

    /// Finds the addresses that control comes to from a table, from the stack, or from afar.
    fn choose_starts(&mut self) {
        let rom = self.rom;
        let mut starts: BTreeSet<_> = CALCULATOR_TABLE.step_by(2).map(|at| word(rom, at)).collect();
        // The interrupt line is still low for the first instructions of its routine, which are stepped.
        starts.insert(0x003A);
        // Each of the calculator's routines returns to RE-ENTRY, and division begins inside its loop.
        starts.extend([0x3365, 0x31E2]);
        let mut reached = BTreeSet::new();
        for (address, instruction) in self.busy_instructions() {
            let after = address + instruction.length;
            // LD rr,nn and PUSH rr is how a routine sets where another returns.
            if matches!(rom[address], 0x01 | 0x11 | 0x21) && rom[after] == rom[address] | 0xC4 {
                starts.insert(word(rom, address + 1));
            }
            match instruction.flow {
                Flow::Jump(target) if instruction.length == 3 => starts.extend([target]),
                Flow::Jump(target) => reached.extend([target]),
                Flow::Call(target) if self.copied.contains(&target) => {
                    reached.extend([target, after])
                }
                Flow::Call(target) => starts.extend([target, after]),
                _ => {}
            }
            reached.extend(instruction.may_go_on().then_some(after));
        }
        starts.extend(self.busy_instructions().map(|it| it.0).filter(|it| !reached.contains(it)));
        // The gaps between the restarts are filled with FF.
        starts.retain(|&it| self.is_busy(it) && rom[it] != 0xFF);
        self.starts = starts;
    }

    /// Where an instruction is known to go, from the highest address down.
    fn successors(&self, Place { address, returns }: &Place) -> Vec<Place> {
        let instruction = Instruction::at(self.rom, *address);
        let after = address + instruction.length;
        let place = |address, returns: &[usize]| Place { address, returns: returns.to_vec() };
        let taken = match instruction.flow {
            Flow::Jump(target) => Some(place(target, returns)),
            Flow::Call(target) if self.copied.contains(&target) => {
                Some(place(target, &[returns, &[after][..]].concat()))
            }
            Flow::Call(target) => Some(place(target, &[])),
            Flow::Return => returns.split_last().map(|(&back, outer)| place(back, outer)),
            Flow::Next | Flow::End(_) => None,
        };
        let mut places: Vec<Place> = taken
            .into_iter()
            .chain(instruction.may_go_on().then(|| place(after, returns)))
            .collect();
        places.sort_by_key(|it| std::cmp::Reverse(it.address));
        places
    }

    /// The places nearest to `start`, up to `most` of them.
    fn explore(&self, start: usize, most: usize) -> Vec<Place> {
        let mut places = Vec::new();
        let mut queue = VecDeque::from([Place { address: start, returns: Vec::new() }]);
        while places.len() < most
            && let Some(place) = queue.pop_front()
        {
            let can_hand_over = places.len() >= LONG_ENOUGH
                && place.returns.is_empty()
                && self.starts.contains(&place.address);
            if self.is_busy(place.address) && !can_hand_over && !places.contains(&place) {
                queue.extend(self.successors(&place));
                places.push(place);
            }
        }
        places
    }

    /// Puts each place after all that lead to it, loops aside. The first stays first.
    fn in_order(&self, places: &[Place]) -> Vec<Step> {
        fn visit(index: usize, edges: &[Vec<usize>], seen: &mut [bool], finished: &mut Vec<usize>) {
            if !std::mem::replace(&mut seen[index], true) {
                edges[index].iter().for_each(|&next| visit(next, edges, seen, finished));
                finished.push(index);
            }
        }
        let index_of = |place: &Place| places.iter().position(|it| it == place);
        let edges: Vec<Vec<usize>> = places
            .iter()
            .map(|it| self.successors(it).iter().filter_map(index_of).collect())
            .collect();
        let mut order = Vec::new();
        visit(0, &edges, &mut vec![false; places.len()], &mut order);
        order.reverse();
        let rank = |index: &usize| order.iter().position(|it| it == index);
        let step = |&index: &usize| Step {
            address: places[index].address,
            next: edges[index].iter().filter_map(rank).collect(),
        };
        order.iter().map(step).collect()
    }
}
