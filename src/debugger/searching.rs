//! Where a step backward ends. Each second of the past is run again, the latest first, until one
//! has a place to stop.

use super::Reason;
use super::breakpoints::Armed;
use super::run::{Moment, Point, Run};
use super::stepping::Stride;
use crate::basic::Variables;
use crate::driver::Breakpoints;
use crate::timeline::{State, Timeline};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Backward {
    /// To the latest breakpoint, or to the statement that last changed a watched variable.
    Continue,
    Step(Stride),
}

pub struct Search {
    how: Backward,
    /// It began in machine code, and steps by that code's instructions until they run out.
    is_in_code: bool,
    /// All from this moment on has been searched.
    limit: Moment,
    /// The run at the earliest statement or report from then on. A change shows only there.
    later: Run,
    /// The program's earliest statement from then on, where a search that finds nothing ends.
    entry: Option<Moment>,
    /// A write has been found, which ended at `limit`. The search is now for its instruction.
    write: Option<Reason>,
}

impl Search {
    pub fn new(how: Backward, run: &Run) -> Self {
        let is_in_code = run.is_in_code();
        let entry = run.is_at_program_statement().then(|| run.moment());
        Self { how, is_in_code, limit: run.moment(), later: run.clone(), entry, write: None }
    }

    /// Searches one more second. Returns the place to stop, once that is known.
    pub fn go_on(&mut self, timeline: &Timeline<Run>, armed: &Armed) -> Option<(Moment, Reason)> {
        if self.limit <= timeline.oldest() {
            return Some((self.entry.unwrap_or(timeline.oldest()), Reason::Entry));
        }
        let mut copy = timeline.checkpoint_before(self.limit);
        let limit = std::mem::replace(&mut self.limit, copy.state.moment());
        let watches =
            self.write.is_none() && self.how == Backward::Continue && armed.watches_variables();
        let watched = if self.how == Backward::Continue { &armed.watched[..] } else { &[] };
        let instructions = match self.how {
            _ if self.write.is_some() => Breakpoints::EveryInstruction,
            Backward::Continue if !armed.addresses.is_empty() => {
                Breakpoints::Addresses(armed.addresses.clone())
            }
            Backward::Step(stride) if stride == Stride::Instruction || self.is_in_code => {
                Breakpoints::EveryInstruction
            }
            _ => Breakpoints::None,
        };
        let mut found: Option<(Moment, Reason)> = None;
        let mut first = None;
        let mut statement: Option<(Moment, Variables)> = None;
        let mut last_pc = None;
        loop {
            timeline
                .replay(&mut copy, |run, input| run.advance(instructions.clone(), watched, input));
            let run = &copy.state;
            let is_past = run.moment() >= limit;
            if is_past || run.point.ends_statement() {
                let after = if is_past { &self.later } else { run };
                let change = statement.take().and_then(|(moment, before)| {
                    Some((moment, armed.would_stop(after, Some(&before))?))
                });
                found = found.into_iter().chain(change).max_by_key(|(moment, _)| *moment);
            }
            if is_past {
                break;
            } else if run.point.ends_statement() {
                first.get_or_insert_with(|| run.clone());
                statement = watches.then(|| (run.moment(), run.driver.variables()));
            }
            if run.is_at_program_statement() {
                self.entry = self.entry.into_iter().chain([run.moment()]).min();
            }
            let pc = run.driver.machine().cpu.pc;
            // A line such as LDIR is one step, however often it repeats.
            if run.is_at_instruction() && last_pc.replace(pc) == Some(pc) && self.is_by_lines() {
                continue;
            }
            found = self.stop_at(run, armed).map(|reason| (run.moment(), reason)).or(found);
        }
        if let Some(first) = first {
            self.later = first;
        }
        match found {
            Some((moment, reason)) if self.write.is_none() && armed.is_write(&reason) => {
                self.write = Some(reason);
                self.limit = moment;
                None
            }
            found => found,
        }
    }

    fn is_by_lines(&self) -> bool {
        matches!(self.how, Backward::Step(stride) if stride != Stride::Instruction)
    }

    fn stop_at(&self, run: &Run, armed: &Armed) -> Option<Reason> {
        if self.write.is_some() {
            return if run.point == Point::Instruction { self.write.clone() } else { None };
        }
        let Backward::Step(stride) = self.how else { return armed.would_stop(run, None) };
        let is_there = match run.point {
            Point::Statement => stride != Stride::Line || run.driver.place().statement == 1,
            _ if stride == Stride::Instruction => run.is_at_instruction(),
            _ => {
                self.is_in_code
                    && run.is_at_instruction()
                    && run.is_in_own_code()
                    && !run.is_inside_line()
            }
        };
        is_there.then_some(Reason::Step)
    }
}
