//! Choosing among a line's readings by all that is known, and saying which others came close.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::ops::Range;

use super::decoding::{Lattice, Part, Reading};
use super::joining::Printed;
use super::trouble::Trouble;
use crate::basic::keyword::{LOAD, MERGE, PLAY, SAVE, SPECTRUM, VERIFY};
use crate::basic::{Judge, Role, Symbol, statements};
use crate::machine::Model;
use crate::scan::letters::{Cell, Print};

/// Another reading that costs less than this much more is a doubt.
const CLOSE: f32 = 4.5;
/// So is a cell that had to be read against its looks by more than this. The page may be misprinted.
const FORCED: f32 = 9.0;
const REFUSED: f32 = 11.0;
const OUT_OF_ORDER: f32 = 10.0;
/// Other readings of a line are tried until this many cells have been read.
const MOST_CELLS_RETRIED: usize = 30_000;

pub struct Chosen {
    pub printed: Printed,
    pub reading: Reading,
    /// As the ROM would store it. None if it refuses the line.
    pub stored: Option<Vec<u8>>,
}

pub struct Chooser {
    /// For a 48K, and for a 128K once a line has needed one.
    judges: HashMap<Model, Judge>,
}

/// What the rest of the listing says about one line.
#[derive(Default)]
struct Known {
    /// How many lines name each variable, and how many set it.
    names: BTreeMap<Symbol, [i32; 2]>,
    /// The cost of a name that no other line has, and again if none sets it.
    strange_name: f32,
    numbers: HashSet<u16>,
    /// How many letters of names are small, and how many are capitals.
    cases: [f32; 2],
    /// The lines on either side, each with the cost of being out of order with it.
    neighbours: [Option<(u16, f32)>; 2],
}

impl Chooser {
    pub fn new() -> Self {
        Self { judges: HashMap::new() }
    }

    pub fn choose(&mut self, lines: Vec<Printed>) -> Vec<Chosen> {
        let lattices: Vec<_> = lines.iter().map(|line| Lattice::of(&line.cells)).collect();
        let mut readings: Vec<_> = lattices.iter().map(Lattice::likeliest).collect();
        let mut known = Known::default();
        for reading in &readings {
            known.count(self.symbols(reading), 1);
        }
        let mut others = vec![Vec::new(); lines.len()];
        // The second round has the first one's corrections to go by.
        for _ in 0..2 {
            known.numbers = readings.iter().map(|it| it.number).collect();
            known.cases = [0, 1].map(|case| readings.iter().map(|it| cases(it)[case]).sum());
            for (at, lattice) in lattices.iter().enumerate() {
                let order_cost =
                    |at: usize| if lines[at].follows_break { 3.0 } else { OUT_OF_ORDER };
                known.neighbours = [
                    at.checked_sub(1).map(|before| (readings[before].number, order_cost(at))),
                    readings.get(at + 1).map(|after| (after.number, order_cost(at + 1))),
                ];
                // A letter that has been learnt wrongly is wrong in every line, so they prove little by agreeing.
                let is_learnt = lines[at].cells.iter().any(|it| it.cluster.is_some());
                known.strange_name = if is_learnt { 0.6 } else { 2.5 };
                known.count(self.symbols(&readings[at]), -1);
                (readings[at], others[at]) = self.best(lattice, &lines[at].cells, &known);
                known.count(self.symbols(&readings[at]), 1);
            }
        }
        let all = lines.into_iter().zip(readings).zip(others);
        all.map(|((printed, reading), others)| self.with_troubles(printed, reading, &others))
            .collect()
    }

    /// The best reading, and those that come close to it, the closest first.
    fn best(
        &mut self,
        lattice: &Lattice,
        cells: &[Cell],
        known: &Known,
    ) -> (Reading, Vec<Reading>) {
        let found = self.search(lattice, Vec::new(), known);
        let is_added =
            |&at: &usize| cells[at].cost(b' ') == 0.0 && cells[at].cost(found.0.codes[at]) > FORCED;
        let spaces: Vec<_> = (0..cells.len()).filter(is_added).map(|at| (at, b' ')).collect();
        // A mark that the page does not show is supplied only if that mends the line.
        if spaces.is_empty() || self.judge(&found.0).is_ok() {
            found
        } else {
            self.search(lattice, spaces, known)
        }
    }

    /// Changes one cell at a time, for as long as that helps.
    fn search(
        &mut self,
        lattice: &Lattice,
        mut fixed: Vec<(usize, u8)>,
        known: &Known,
    ) -> (Reading, Vec<Reading>) {
        let mut best = lattice.read(&fixed).unwrap_or_else(|| lattice.likeliest());
        let mut least = best.cost + self.cost(&best, known);
        let mut tries = MOST_CELLS_RETRIED / best.codes.len();
        loop {
            let mut changes = Vec::new();
            for (at, costs) in lattice.costs_with(&fixed).into_iter().enumerate() {
                let near = (0..=u8::MAX)
                    .zip(costs)
                    .filter(|&(code, cost)| code != best.codes[at] && cost < least + CLOSE);
                changes.extend(near.map(|(code, cost)| (cost, at, code)));
            }
            changes.sort_by(|a, b| a.0.total_cmp(&b.0));
            changes.truncate(tries / 2);
            tries -= changes.len();

            let mut others = Vec::new();
            for (_, at, code) in changes {
                if let Some(other) = lattice.read(&[&fixed[..], &[(at, code)]].concat()) {
                    others.push((other.cost + self.cost(&other, known), other, (at, code)));
                }
            }
            others.sort_by(|a, b| a.0.total_cmp(&b.0));
            others.retain(|it| it.0 < least + CLOSE);
            if others.first().is_none_or(|it| it.0 >= least) || tries < 8 {
                return (best, others.into_iter().map(|it| it.1).collect());
            }
            let change;
            (least, best, change) = others.swap_remove(0);
            fixed.push(change);
        }
    }

    /// What the ROM and the rest of the listing have against a reading.
    fn cost(&mut self, reading: &Reading, known: &Known) -> f32 {
        let mut cost = match self.judge(reading) {
            Ok(_) => 0.0,
            // Getting further is better, so that two faults in a line can be mended one at a time.
            Err(Some(at)) => REFUSED + 3.0 * (1.0 - at as f32 / reading.bytes.len().max(1) as f32),
            Err(None) => 0.0,
        };
        let symbols = self.symbols(reading);
        for (index, (symbol, _)) in symbols.iter().enumerate() {
            let [named, set] = known.names.get(symbol).copied().unwrap_or_default();
            let same = || symbols.iter().filter(|it| it.0 == *symbol);
            if let Symbol::Line(number) = symbol {
                cost += if known.numbers.contains(number) { 0.0 } else { 3.0 };
            } else if symbols.iter().position(|it| it.0 == *symbol) == Some(index) {
                cost += if named == 0 && same().count() == 1 { known.strange_name } else { 0.0 };
                cost += if set == 0 && same().all(|it| it.1 != Role::Definition) {
                    known.strange_name
                } else {
                    0.0
                };
            }
        }

        let [small, capital] = known.cases;
        let rarity = |ours: f32, theirs: f32| ((theirs + 2.0) / (ours + 2.0)).ln().clamp(0.0, 3.5);
        cost +=
            cases(reading)[0] * rarity(small, capital) + cases(reading)[1] * rarity(capital, small);

        let number = reading.number;
        cost += if number % 10 == 0 {
            0.0
        } else if number % 5 == 0 {
            1.5
        } else {
            2.5
        };
        for (neighbour, sign) in known.neighbours.into_iter().zip([1.0, -1.0]) {
            if let Some((other, out_of_order)) = neighbour {
                let rise = sign * (f32::from(number) - f32::from(other));
                cost += if rise > 0.0 {
                    (0.7 * (rise / 10.0).max(1.0).ln()).min(3.0)
                } else {
                    out_of_order
                };
            }
        }
        cost
    }

    /// The line as stored, or where the ROM refuses it. Interface 1's `LOAD *` is not for it to judge.
    fn judge(&mut self, reading: &Reading) -> Result<Vec<u8>, Option<usize>> {
        let bytes = &reading.bytes;
        let needs_128 =
            statements(bytes).iter().any(|it| matches!(it.command, Some(PLAY | SPECTRUM)));
        let model = if needs_128 { Model::Spectrum128 } else { Model::Spectrum48 };
        let verdict = self.judges.entry(model).or_insert_with(|| Judge::new(model)).check(bytes);
        verdict.map(|it| it.bytes).map_err(|refusal| {
            let is_microdrive = matches!(
                bytes.get(refusal.at.saturating_sub(1)..),
                Some([LOAD | SAVE | VERIFY | MERGE, b'*', ..])
            );
            (!is_microdrive).then_some(refusal.at)
        })
    }

    fn symbols(&mut self, reading: &Reading) -> Vec<(Symbol, Role)> {
        let bytes = self.judge(reading).unwrap_or_else(|_| reading.bytes.clone());
        statements(&bytes)
            .iter()
            .flat_map(|it| it.symbols())
            .map(|(symbol, role, _)| (symbol, role))
            .collect()
    }

    fn with_troubles(
        &mut self,
        mut printed: Printed,
        reading: Reading,
        others: &[Reading],
    ) -> Chosen {
        let mut doubted: Vec<Range<usize>> = Vec::new();
        let mut doubt = |cells: Range<usize>, trouble| {
            if doubted.iter().all(|it| it.end <= cells.start || cells.end <= it.start) {
                printed.troubles.push((cells.start, trouble));
                doubted.push(cells);
            }
        };
        for (at, cell) in printed.cells.iter().enumerate() {
            let looks = cell.likeliest();
            let alike = at..at
                + printed.cells[at..].iter().take_while(|it| it.print != Print::Plain).count();
            let is_margin = reading.parts[at] == Part::LineNumber && reading.codes[at] == b' ';
            if cell.is_unread() && reading.parts[at] != Part::Keyword && !is_margin {
                doubt(alike, Trouble::Unread);
            } else if cell.print == Print::Inverse && reading.parts[at] == Part::Text {
                doubt(alike, Trouble::Inverse);
            } else if cell.cost(reading.codes[at]) > FORCED && !cell.is_unread() {
                doubt(at..at + 1, Trouble::Other(1, vec![looks]));
            }
        }
        for other in others {
            // The case of a name makes no difference to a program.
            let differs = |&at: &usize| match reading.parts[at] {
                Part::Code => !other.codes[at].eq_ignore_ascii_case(&reading.codes[at]),
                _ => other.codes[at] != reading.codes[at],
            };
            let all = 0..reading.codes.len();
            if let (Some(first), Some(last)) =
                (all.clone().find(differs), all.clone().rfind(differs))
            {
                doubt(
                    first..last + 1,
                    Trouble::Other(last + 1 - first, other.codes[first..=last].into()),
                );
            }
        }
        let verdict = self.judge(&reading);
        if matches!(verdict, Err(Some(_))) {
            printed.troubles.push((0, Trouble::Refused));
        }
        Chosen { printed, reading, stored: verdict.ok() }
    }
}

impl Known {
    fn count(&mut self, symbols: Vec<(Symbol, Role)>, change: i32) {
        for (symbol, role) in symbols {
            let [named, set] = self.names.entry(symbol).or_default();
            *named += change;
            *set += if role == Role::Definition { change } else { 0 };
        }
    }
}

/// Most authors keep their names to one case.
fn cases(reading: &Reading) -> [f32; 2] {
    let in_code = reading.codes.iter().zip(&reading.parts).filter(|it| *it.1 == Part::Code);
    [u8::is_ascii_lowercase, u8::is_ascii_uppercase]
        .map(|is_case| in_code.clone().filter(|it| is_case(it.0)).count() as f32)
}
