//! Where a program's time goes: by line and by subroutine, with waiting set apart from work.

use std::collections::BTreeMap;

use super::CodeProfile;
use crate::basic::keyword::{GO_SUB, INPUT, PAUSE};
use crate::basic::{Place, Program, sysvar};
use crate::machine::{Hook, Machine};

/// What GO SUB puts on the stack.
const CALL_SIZE: u16 = 3;

/// Times are in T-states.
#[derive(Clone, Copy, Default)]
pub struct Cost {
    /// How often it was entered.
    pub count: u64,
    pub work: u64,
    /// In PAUSE, at an INPUT, or in a line that only polls the keys and repeats.
    pub waiting: u64,
}

#[derive(Clone, Default)]
pub struct Profile {
    pub lines: BTreeMap<u16, Cost>,
    /// How often each line was entered, by the size of the program that was then in memory.
    pub entries: BTreeMap<(usize, u16), u64>,
    /// Each of those programs, as it was when it first ran.
    pub programs: BTreeMap<usize, Program>,
    pub code: CodeProfile,
    /// Of the calls that have returned, by first line.
    returned: BTreeMap<u16, Cost>,
    total: Cost,
    calls: Vec<Call>,
    visit: Option<Visit>,
}

#[derive(Clone)]
struct Call {
    line: u16,
    /// ERR_SP while it runs.
    stack: u16,
    /// The total when it began. A call within another of the same subroutine has none, or its time
    /// would count twice.
    began: Option<Cost>,
}

/// One pass through a line.
#[derive(Clone, Copy, Default)]
struct Visit {
    line: u16,
    /// Of the statement that is running.
    command: u8,
    stack: u16,
    is_waiting: bool,
    charged_until: u64,
    statements: u32,
    has_polled: bool,
    work: u64,
}

impl Profile {
    pub(super) fn at_hook(&mut self, hook: Hook, machine: &Machine) {
        self.charge(machine.now());
        match (hook, &mut self.visit) {
            (Hook::Statement, _) => self.begin_statement(machine),
            (Hook::Report, _) => self.visit = None,
            (Hook::KeyWait, Some(visit)) => visit.is_waiting |= visit.command == INPUT,
            (Hook::Inkey | Hook::In, Some(visit)) => visit.has_polled = true,
            _ => {}
        }
    }

    pub(super) fn charge(&mut self, now: u64) {
        let Some(visit) = &mut self.visit else { return };
        let time = now.saturating_sub(std::mem::replace(&mut visit.charged_until, now));
        let (work, waiting) = if visit.is_waiting { (0, time) } else { (time, 0) };
        visit.work += work;
        for cost in [self.lines.entry(visit.line).or_default(), &mut self.total] {
            cost.work += work;
            cost.waiting += waiting;
        }
    }

    fn begin_statement(&mut self, machine: &Machine) {
        let place = Place::current(machine);
        let stack = machine.peek_word(sysvar::ERR_SP);
        let before = self.visit.take();
        while let Some(call) = self.calls.pop_if(|call| call.stack < stack) {
            add_call(&mut self.returned, &call, self.total);
        }
        let Some(line) = place.line else { return };
        if before
            .is_some_and(|it| it.command == GO_SUB && it.stack.wrapping_sub(stack) == CALL_SIZE)
        {
            let is_recursive = self.calls.iter().rev().any(|call| call.line == line);
            self.calls.push(Call { line, stack, began: (!is_recursive).then_some(self.total) });
        }
        let mut visit = match before.filter(|it| it.line == line) {
            Some(visit) if place.statement != 1 => visit,
            repeated => {
                // This is `IF INKEY$="" THEN GO TO` itself, with at most a LET before it.
                if let Some(poll) = repeated.filter(|it| it.has_polled && it.statements <= 3) {
                    for cost in [self.lines.entry(line).or_default(), &mut self.total] {
                        cost.work -= poll.work;
                        cost.waiting += poll.work;
                    }
                }
                let [start, end] = [sysvar::PROG, sysvar::VARS].map(|at| machine.peek_word(at));
                let size = end.wrapping_sub(start).into();
                *self.entries.entry((size, line)).or_default() += 1;
                self.programs
                    .entry(size)
                    .or_insert_with(|| Program::in_memory(machine).unwrap_or_default());
                self.lines.entry(line).or_default().count += 1;
                Visit { line, charged_until: machine.now(), ..Visit::default() }
            }
        };
        visit.command = machine.basic_memory().peek(machine.peek_word(sysvar::CH_ADD));
        visit.stack = stack;
        visit.is_waiting = visit.command == PAUSE;
        visit.statements = visit.statements.saturating_add(1);
        self.visit = Some(visit);
    }

    /// By first line, each with all that it calls.
    pub fn subroutines(&self) -> BTreeMap<u16, Cost> {
        let mut all = self.returned.clone();
        self.calls.iter().for_each(|call| add_call(&mut all, call, self.total));
        all
    }
}

fn add_call(subroutines: &mut BTreeMap<u16, Cost>, call: &Call, total: Cost) {
    let cost = subroutines.entry(call.line).or_default();
    let began = call.began.unwrap_or(total);
    cost.count += 1;
    cost.work += total.work.saturating_sub(began.work);
    cost.waiting += total.waiting - began.waiting;
}
