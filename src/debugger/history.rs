//! The past of a run: a copy of it for each second, and every input that it was given.

use std::collections::VecDeque;

use super::run::{Moment, Point, Run};
use crate::driver::{Breakpoints, Input};

/// For the copies, in bytes. The oldest is dropped to make room.
pub const BUDGET: usize = 32 << 20;

pub struct History {
    /// Each is at the start of a frame. There is always one.
    copies: VecDeque<Run>,
    inputs: VecDeque<(Moment, Input)>,
    /// How many inputs came before those.
    inputs_dropped: usize,
    /// The furthest that the run has been.
    pub latest: Moment,
}

impl History {
    pub fn new(run: &Run) -> Self {
        let (copies, inputs) = ([run.clone()].into(), VecDeque::new());
        Self { copies, inputs, inputs_dropped: 0, latest: run.moment() }
    }

    pub fn oldest(&self) -> Moment {
        self.copies[0].moment()
    }

    /// The latest copy from before a moment.
    pub fn copy_before(&self, moment: Moment) -> Option<Run> {
        let mut run = self.copies.iter().rfind(|copy| copy.moment() < moment)?.clone();
        self.give_inputs(&mut run);
        Some(run)
    }

    pub fn run_at(&self, moment: Moment) -> Run {
        let mut run = self.copy_before(moment).unwrap_or_else(|| self.copies[0].clone());
        self.give_inputs(&mut run);
        while run.moment() < moment {
            let instructions = stops_to_reach(Some(moment), &run).unwrap_or_default();
            self.replay(&mut run, instructions);
        }
        run
    }

    /// Takes a run to its next point, and gives it the input that it had there.
    pub fn replay(&self, run: &mut Run, instructions: Breakpoints) {
        let next_input = self.inputs.get(run.inputs_given - self.inputs_dropped).map(|it| it.0);
        run.advance(stops_to_reach(next_input, run).unwrap_or(instructions));
        self.give_inputs(run);
    }

    fn give_inputs(&self, run: &mut Run) {
        while let Some((moment, input)) = self.inputs.get(run.inputs_given - self.inputs_dropped)
            && *moment <= run.moment()
        {
            // It was accepted the first time, by the same machine.
            let _ = run.driver.apply(input);
            run.inputs_given += 1;
        }
    }

    /// As [`Self::replay`], and also beyond where the run has been before.
    pub fn extend(&mut self, run: &mut Run, instructions: Breakpoints) {
        self.replay(run, instructions);
        if run.moment() <= self.latest {
            return;
        }
        self.latest = run.moment();
        let second = run.driver.model().second().into();
        if run.point == Point::FrameStart && run.driver.frames().is_multiple_of(second) {
            if self.copies.len() >= BUDGET / run.driver.size() {
                self.copies.pop_front();
                let needed = self.copies[0].inputs_given;
                self.inputs.drain(..needed - self.inputs_dropped);
                self.inputs_dropped = needed;
            }
            let mut copy = run.clone();
            copy.driver.forget_last_frame();
            self.copies.push_back(copy);
        }
    }

    /// Gives a run a new input. Whatever had come after its moment is dropped.
    pub fn record(&mut self, run: &mut Run, input: Input) {
        self.latest = run.moment();
        while self.copies.pop_back_if(|copy| copy.moment() > self.latest).is_some() {}
        self.inputs.truncate(run.inputs_given - self.inputs_dropped);
        self.inputs.push_back((self.latest, input));
        self.give_inputs(run);
    }

    #[cfg(test)]
    pub fn bytes(&self) -> usize {
        self.copies.iter().map(|copy| copy.driver.size()).sum()
    }
}

/// Stopping at every instruction is slow, so it is done only in the frame that needs it.
fn stops_to_reach(moment: Option<Moment>, run: &Run) -> Option<Breakpoints> {
    let is_near = |it: &Moment| it.point == Point::Instruction && it.frame == run.driver.frames();
    moment.filter(is_near).map(|_| Breakpoints::EveryInstruction)
}
