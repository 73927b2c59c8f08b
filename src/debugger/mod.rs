//! A debugger that runs backward too. It knows no protocol, clock or window.
//!
//! A [`Run`] is a machine on its way through time. Its `history` has a copy of it for each second,
//! and every input. Going back is running on from an earlier copy, so nothing is ever undone.

mod breakpoints;
mod history;
mod run;
mod searching;
mod stepping;
#[cfg(test)]
mod tests;

pub use breakpoints::{Breakpoint, Part, Trigger};
pub use run::{Point, Run};
pub use searching::Backward;
pub use stepping::{Forward, Stride};

use crate::basic::Variables;
use crate::driver::{Driver, Fault, GiveUp, Input};
use breakpoints::Armed;
use history::History;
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
    /// More of the history has been searched.
    Searching,
    Stopped(Reason),
}

/// What there is to show in a console.
#[derive(Debug, PartialEq)]
pub enum Output {
    Printed(String),
    /// A log message, a report or a note.
    Line(String),
    Fault(crate::Diagnostic),
}

enum Motion {
    Forward(Goal),
    Backward(Box<Search>),
}

pub struct Debugger {
    run: Run,
    history: History,
    /// None while it is stopped.
    motion: Option<Motion>,
    armed: Armed,
    /// As they were at the last statement, while any is watched.
    variables_before: Option<Variables>,
    /// To be given at the start of a frame.
    pending: Vec<Input>,
    pub output: Vec<Output>,
    /// The blocks that SAVE has made.
    pub saved: Vec<Vec<u8>>,
}

impl Debugger {
    /// It is stopped, before anything has run.
    pub fn new(driver: Driver) -> Self {
        let run = Run::new(driver);
        Self {
            history: History::new(&run),
            run,
            motion: None,
            armed: Armed::default(),
            variables_before: None,
            pending: Vec::new(),
            output: Vec::new(),
            saved: Vec::new(),
        }
    }

    pub fn run(&self) -> &Run {
        &self.run
    }

    pub fn driver(&self) -> &Driver {
        &self.run.driver
    }

    pub fn is_stopped(&self) -> bool {
        self.motion.is_none()
    }

    pub fn is_searching(&self) -> bool {
        matches!(self.motion, Some(Motion::Backward(_)))
    }

    /// Whether it has gone back, and so will be given again the input that it had before.
    pub fn is_in_past(&self) -> bool {
        self.run.moment() < self.history.latest
    }

    /// Whether running on would change nothing, until there is new input.
    pub fn is_idle(&self, give_up: GiveUp) -> bool {
        matches!(&self.motion, Some(Motion::Forward(goal)) if !goal.is_pause())
            && !self.is_in_past()
            && self.pending.is_empty()
            && self.driver().is_idle(give_up)
    }

    pub fn set_breakpoints(&mut self, breakpoints: Vec<Breakpoint>) {
        self.armed.replace(breakpoints);
        self.note_variables();
    }

    pub fn stop_at_reports(&mut self, errors: bool, ends: bool) {
        (self.armed.stops_at_errors, self.armed.stops_at_ends) = (errors, ends);
    }

    pub fn go(&mut self, how: Forward) {
        self.motion = Some(Motion::Forward(Goal::of(how, &self.run)));
        self.note_variables();
    }

    pub fn go_back(&mut self, how: Backward) {
        self.motion = Some(Motion::Backward(Search::new(how, &self.run).into()));
    }

    /// A search is given up at once. A run goes on to a place where there is something to see.
    pub fn pause(&mut self) {
        self.motion = self.motion.take().map(|motion| match motion {
            Motion::Forward(_) => Motion::Forward(Goal::pause(&self.run)),
            Motion::Backward(_) => Motion::Forward(Goal::Here),
        });
    }

    /// Keys and the mouse. In the past, a press begins a new future, and anything else waits.
    pub fn give(&mut self, input: Input) {
        if matches!((self.pending.last(), &input), (Some(Input::Pointer(_)), Input::Pointer(_))) {
            self.pending.pop();
        }
        self.pending.push(input);
    }

    /// Changes the machine now. What had happened after this moment is forgotten.
    pub fn change(&mut self, input: Input) -> Result<(), String> {
        if matches!(input, Input::Variable(..)) && !self.run.is_between_statements() {
            return Err("a statement is half done; step to the next one first".into());
        }
        self.run.driver.clone().apply(&input).map_err(|it| it.to_string())?;
        if self.is_in_past() {
            self.history.record(&mut self.run, Input::ReleaseAll);
        }
        self.history.record(&mut self.run, input);
        self.note_variables();
        Ok(())
    }

    /// Goes on for a frame at most, or searches a second of the history. None while it is stopped.
    pub fn work(&mut self) -> Option<Progress> {
        let (progress, motion) = match self.motion.take()? {
            Motion::Forward(mut goal) => (self.run_frame(&mut goal), Motion::Forward(goal)),
            Motion::Backward(mut search) => (self.search(&mut search), Motion::Backward(search)),
        };
        self.motion = Some(motion).filter(|_| !matches!(progress, Progress::Stopped(_)));
        Some(progress)
    }

    fn search(&mut self, search: &mut Search) -> Progress {
        let Some((moment, reason)) = search.go_on(&self.history, &self.armed) else {
            return Progress::Searching;
        };
        self.run = self.history.run_at(moment);
        self.armed.forget_hits_after(moment);
        Progress::Stopped(reason)
    }

    fn run_frame(&mut self, goal: &mut Goal) -> Progress {
        if let Some(reason) = goal.is_met_already(&self.run) {
            return Progress::Stopped(reason);
        }
        self.give_pending_input();
        loop {
            let latest = self.history.latest;
            self.history.extend(&mut self.run, goal.instructions(&self.armed.addresses));
            if self.run.moment() > latest {
                self.collect_output();
            }
            let before = self.variables_before.as_ref();
            let hit = self.armed.check(&self.run, before, self.history.oldest(), &mut self.output);
            if self.run.point.ends_statement() {
                self.note_variables();
            }
            if let Some(reason) = hit.or(goal.is_met(&self.run)) {
                return Progress::Stopped(reason);
            } else if self.run.point == Point::FrameStart {
                return Progress::FrameEnded;
            }
        }
    }

    fn give_pending_input(&mut self) {
        let is_press = |it: &Input| matches!(it, Input::Keys(_) | Input::Press(_));
        if self.run.point != Point::FrameStart {
            return;
        } else if self.is_in_past() && self.pending.iter().any(is_press) {
            self.history.record(&mut self.run, Input::ReleaseAll);
        }
        if !self.is_in_past() {
            for input in std::mem::take(&mut self.pending) {
                self.history.record(&mut self.run, input);
            }
        }
    }

    fn note_variables(&mut self) {
        self.variables_before = self.armed.watches_variables().then(|| self.driver().variables());
    }

    /// Only the first time through, so that nothing is shown or saved twice.
    fn collect_output(&mut self) {
        self.saved.append(&mut self.run.saved);
        let printed = std::mem::take(&mut self.run.printed);
        match self.output.last_mut() {
            _ if printed.is_empty() => {}
            Some(Output::Printed(earlier)) => *earlier += &printed,
            _ => self.output.push(Output::Printed(printed)),
        }
        let driver = &self.run.driver;
        if let Some(fault) = driver.new_fault() {
            self.output.push(Output::Fault(driver.explain(&fault)));
        } else if let Some(report) = self.run.end() {
            self.output.push(Output::Line(report.to_string()));
        }
    }
}
