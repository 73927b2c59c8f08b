//! A debugger that runs backward too. It knows no protocol, clock or window.
//!
//! A [`Run`] is a machine on its way through time. Its timeline has a copy of it for each second,
//! and every input. Going back is running on from an earlier copy, so nothing is ever undone.

mod breakpoints;

mod formula;
mod run;
mod searching;
mod stepping;
#[cfg(test)]
mod tests;

pub use breakpoints::{Breakpoint, Part, Trigger};
pub use formula::Formula;
pub use run::{Point, Run};
pub use searching::Backward;
pub use stepping::{Forward, Stride};

use crate::basic::Variables;
use crate::driver::{Breakpoints, Driver, Fault, GiveUp, Input};
use crate::error::{Error, Result};
use crate::timeline::{State, Timeline};
use breakpoints::Armed;

use searching::Search;
use stepping::Goal;

#[derive(Clone, Debug, PartialEq)]
pub enum Reason {
    /// The first statement, or the oldest that is remembered.
    Entry,
    Step,
    Pause,
    /// With what changed, or why its condition could not be worked out.
    Breakpoint {
        id: u64,
        detail: Option<String>,
    },
    Fault(Fault),
    /// The program has ended with no error.
    End,
}

#[derive(Debug, PartialEq)]
pub enum Progress {
    FrameEnded,
    /// More of the past has been searched.
    Searching,
    Stopped,
}

/// What whoever is debugging must be told of, in the order that it happened.
#[derive(Debug, PartialEq)]
pub enum Output {
    Printed(String),
    /// A log message, a report or a note.
    Line(String),
    Fault(crate::Diagnostic),
    /// Blocks that SAVE has made.
    Saved(Vec<Vec<u8>>),
    Stopped(Reason),
    /// By [`Debugger::toggle_pause`].
    Continued,
}

enum Motion {
    Forward(Goal),
    Backward(Box<Search>),
}

pub struct Debugger {
    timeline: Timeline<Run>,
    /// None while it is stopped.
    motion: Option<Motion>,
    armed: Armed,
    /// As they were at the last statement, while any is watched.
    variables_before: Option<Variables>,
    /// They came while it was in the past, and wait until it has left.
    pending: Vec<Input>,
    pub output: Vec<Output>,
}

impl Debugger {
    /// It is stopped, before anything has run.
    pub fn new(driver: Driver, first_inputs: Vec<Input>) -> Self {
        Self {
            timeline: Timeline::new(Run::new(driver), first_inputs),
            motion: None,
            armed: Armed::default(),
            variables_before: None,
            pending: Vec::new(),
            output: Vec::new(),
        }
    }

    pub fn run(&self) -> &Run {
        self.timeline.now()
    }

    pub fn driver(&self) -> &Driver {
        &self.run().driver
    }

    pub fn is_stopped(&self) -> bool {
        self.motion.is_none()
    }

    pub fn is_searching(&self) -> bool {
        matches!(self.motion, Some(Motion::Backward(_)))
    }

    /// Whether someone is waiting for it to stop, as after asking for a step or a pause.
    pub fn is_awaited(&self) -> bool {
        !matches!(self.motion, None | Some(Motion::Forward(Goal::None)))
    }

    pub fn is_in_past(&self) -> bool {
        self.timeline.is_in_past()
    }

    /// Whether running on would change nothing, until there is new input.
    pub fn is_idle(&self, give_up: GiveUp) -> bool {
        matches!(&self.motion, Some(Motion::Forward(goal)) if !goal.is_pause())
            && !self.is_in_past()
            && self.driver().is_idle(give_up)
    }

    pub fn set_breakpoints(&mut self, breakpoints: Vec<Breakpoint>) {
        self.armed.replace(breakpoints);
        self.note_variables();
    }

    pub fn stop_at_reports(&mut self, errors: bool, ends: bool) {
        self.armed.stops_at_errors = errors;
        self.armed.stops_at_ends = ends;
    }

    pub fn go(&mut self, how: Forward) {
        self.motion = Some(Motion::Forward(Goal::of(how, self.run())));
        self.note_variables();
    }

    pub fn go_back(&mut self, how: Backward) {
        self.motion = Some(Motion::Backward(Search::new(how, self.run()).into()));
    }

    /// A search is given up at once. A run goes on to a place where there is something to see.
    pub fn pause(&mut self) {
        self.motion = self.motion.take().map(|motion| match motion {
            Motion::Forward(_) => Motion::Forward(Goal::pause(self.run())),
            Motion::Backward(_) => Motion::Forward(Goal::Here),
        });
    }

    pub fn toggle_pause(&mut self) {
        if !self.is_stopped() {
            return self.pause();
        }
        self.go(Forward::Continue);
        self.output.push(Output::Continued);
    }

    /// In the past, a key or a change begins a new future. A mere movement or release does not.
    pub fn apply(&mut self, input: Input) -> Result<()> {
        use Input::{Hold, Memory, Pointer, Release, ReleaseButtons, Shifts, Stick, Variable};
        if matches!(input, Variable(..)) && !self.run().is_between_statements() {
            return Err(Error::input("a statement is half done; step to the next one first"));
        }
        if self.is_in_past() {
            if let Release(_) | ReleaseButtons | Shifts(_) | Hold(_) | Stick(_) | Pointer(_) = input
            {
                self.pending.pop_if(|last| matches!((last, &input), (Pointer(_), Pointer(_))));
                self.pending.push(input);
                return Ok(());
            }
            // An input that fails must not cost the future.
            self.driver().clone().apply(&input)?;
            self.timeline.apply(Input::ReleaseAll)?;
            self.give_pending_input();
        }
        let is_an_edit = matches!(input, Variable(..) | Memory(..));
        self.timeline.apply(input)?;
        if is_an_edit {
            self.note_variables();
        }
        Ok(())
    }

    /// Goes on for a frame at most, or searches a second of the past.
    pub fn work(&mut self) -> Progress {
        let Some(mut motion) = self.motion.take() else { return Progress::Stopped };
        let (stop, progress) = match &mut motion {
            Motion::Forward(goal) => (self.run_frame(goal), Progress::FrameEnded),
            Motion::Backward(search) => (self.search(search), Progress::Searching),
        };
        if let Some(reason) = stop {
            self.output.push(Output::Stopped(reason));
            return Progress::Stopped;
        }
        self.motion = Some(motion);
        progress
    }

    fn search(&mut self, search: &mut Search) -> Option<Reason> {
        let (moment, reason) = search.go_on(&self.timeline, &self.armed)?;
        let mut copy = self.timeline.checkpoint_before(moment);
        while copy.state.moment() < moment {
            self.timeline.replay(&mut copy, |run, input| {
                run.advance(
                    Breakpoints::None,
                    &[],
                    Some(input.map_or(moment, |it| it.min(moment))),
                );
            });
        }
        self.timeline.go_to(copy);
        self.armed.forget_hits_after(moment);
        Some(reason)
    }

    fn run_frame(&mut self, goal: &mut Goal) -> Option<Reason> {
        if let Some(reason) = goal.is_met_already(self.run()) {
            return Some(reason);
        }
        loop {
            let furthest = self.timeline.furthest();
            let instructions = goal.instructions(&self.armed.addresses);
            self.timeline
                .advance(|run, input| run.advance(instructions, &self.armed.watched, input));
            self.give_pending_input();
            if self.run().moment() > furthest {
                self.collect_output();
            }
            let run = self.timeline.now();
            let before = self.variables_before.as_ref();
            let hit = self.armed.check(run, before, self.timeline.oldest(), &mut self.output);
            let stop = hit.or(goal.is_met(run));
            if run.point.ends_statement() {
                self.note_variables();
            }
            if stop.is_some() || self.run().point == Point::FrameStart {
                return stop;
            }
        }
    }

    fn give_pending_input(&mut self) {
        if !self.is_in_past() {
            // None of these can fail.
            self.pending.drain(..).for_each(|input| _ = self.timeline.apply(input));
        }
    }

    fn note_variables(&mut self) {
        self.variables_before = self.armed.watches_variables().then(|| self.driver().variables());
    }

    /// Only the first time through, so that nothing is shown or saved twice.
    fn collect_output(&mut self) {
        let run = self.timeline.now();
        if !run.saved.is_empty() {
            self.output.push(Output::Saved(run.saved.clone()));
        }
        match self.output.last_mut() {
            _ if run.printed.is_empty() => {}
            Some(Output::Printed(earlier)) => *earlier += &run.printed,
            _ => self.output.push(Output::Printed(run.printed.clone())),
        }
        self.output.extend(run.notices.iter().map(|notice| Output::Line(notice.to_string())));
        if let Some(fault) = run.driver.new_fault() {
            self.output.push(Output::Fault(run.driver.explain(&fault)));
        } else if let Some(report) = run.end() {
            self.output.push(Output::Line(report.to_string()));
        }
    }
}
