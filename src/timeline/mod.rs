//! A run through time: checkpoints, and the inputs between them. Rewinding, a debugger's steps
//! back and a recording are all views of it. It never reads a clock or a file.

mod changed_disks;
mod pacer;
mod rzx;
mod saved_tape;

use std::collections::VecDeque;
use std::rc::Rc;

pub use changed_disks::ChangedDisks;
pub use pacer::Pacer;
pub use rzx::RzxReplay;
pub use saved_tape::SavedTape;

use crate::driver::{Driver, Input, Probes};
use crate::error::Result;

/// For the checkpoints, in bytes. The oldest is dropped to make room.
const BUDGET: usize = 32 << 20;
/// The checkpoints are spread out until they cover at least this many seconds.
const SECONDS_KEPT: f64 = 62.0;

/// A machine, with whatever must go back and forth in time with it.
pub trait State: Clone {
    /// A time in one machine's run. Later ones are greater.
    type Moment: Copy + Ord;
    /// The fewest frames between two checkpoints.
    const LEAST_SPACING: u64;
    /// Whether time in which nothing changes has checkpoints, for stepping back through it.
    const KEEPS_STILL_TIME: bool = false;

    fn moment(&self) -> Self::Moment;
    fn driver(&self) -> &Driver;
    fn driver_mut(&mut self) -> &mut Driver;
}

pub struct Timeline<S: State> {
    now: Checkpoint<S>,
    /// The oldest first. There is always one, and the last is of the same machine as `now`.
    checkpoints: VecDeque<Checkpoint<S>>,
    /// They outlast the checkpoints, because a recording needs them all.
    inputs: Vec<(S::Moment, Input)>,
    /// How far the run had come, while it is going over that ground again.
    furthest: Option<S::Moment>,
    /// Something has been shown, heard or done since the last checkpoint.
    has_changed: bool,
}

/// A state, and its place on the timeline.
#[derive(Clone)]
pub struct Checkpoint<S: State> {
    pub state: S,
    inputs_given: usize,
    /// Another machine took this one's place straight afterwards.
    was_replaced: bool,
    /// The recording's two ends, each with the count of inputs before it.
    recording_start: Rc<(S, usize)>,
    recording_end: Option<(S::Moment, usize)>,
}

/// What has been played: `start` is given each input at its moment, and runs until `end`.
pub struct Recording<'a, S: State> {
    pub start: &'a S,
    pub inputs: &'a [(S::Moment, Input)],
    pub end: S::Moment,
}

impl<S: State> Timeline<S> {
    /// No going back undoes `first_inputs`, which must be of the kinds that cannot fail.
    pub fn new(state: S, first_inputs: Vec<Input>) -> Self {
        let recording_start = Rc::new((state.clone(), 0));
        let now = Checkpoint {
            state,
            inputs_given: 0,
            was_replaced: false,
            recording_start,
            recording_end: None,
        };
        let mut timeline = Self {
            now,
            checkpoints: VecDeque::new(),
            inputs: Vec::new(),
            furthest: None,
            has_changed: false,
        };
        timeline.begin(first_inputs);
        timeline
    }

    pub fn now(&self) -> &S {
        &self.now.state
    }

    /// Whether it has gone back, and so will be given again the inputs that it had before.
    pub fn is_in_past(&self) -> bool {
        self.furthest.is_some()
    }

    pub fn oldest(&self) -> S::Moment {
        self.checkpoints[0].state.moment()
    }

    pub fn furthest(&self) -> S::Moment {
        self.furthest.unwrap_or(self.now().moment())
    }

    /// Gives the machine an input now. Whatever had come after this moment is forgotten.
    pub fn apply(&mut self, input: Input) -> Result<()> {
        // Otherwise undoing a key would replay all the still time before it.
        if is_key(&input) && !self.is_in_past() && self.frames_since_checkpoint() >= self.spacing()
        {
            self.add_checkpoint();
        }
        self.now.state.driver_mut().apply(&input)?;
        self.has_changed |= !input.goes_through_typist();
        self.forget_future();
        self.inputs.push((self.now().moment(), input));
        self.now.inputs_given += 1;
        Ok(())
    }

    /// Lets `run` take the machine on, by a frame at most. It is told when the next input is due,
    /// and must not go past that.
    pub fn advance<T>(&mut self, run: impl FnOnce(&mut S, Option<S::Moment>) -> T) -> T {
        if self.has_changed && self.frames_since_checkpoint() >= self.spacing() {
            self.add_checkpoint();
        }
        let outcome = self.now.replay(&self.inputs, run);
        self.has_changed |= S::KEEPS_STILL_TIME || !self.now().driver().is_still();
        self.furthest.take_if(|furthest| self.now.state.moment() >= *furthest);
        outcome
    }

    /// The same, for a copy from the past.
    pub fn replay(&self, copy: &mut Checkpoint<S>, run: impl FnOnce(&mut S, Option<S::Moment>)) {
        copy.replay(&self.inputs, run);
    }

    /// A copy of the latest checkpoint from before a moment, or else of the oldest.
    pub fn checkpoint_before(&self, moment: S::Moment) -> Checkpoint<S> {
        let earlier = self.checkpoints.iter().rfind(|it| it.state.moment() < moment);
        let mut copy = earlier.unwrap_or(&self.checkpoints[0]).clone();
        copy.replay(&self.inputs, |_, _| ());
        copy
    }

    /// Goes on from a copy from the past. What came after it will come again, until a new input.
    pub fn go_to(&mut self, copy: Checkpoint<S>) {
        self.furthest = Some(self.furthest()).filter(|&it| it > copy.state.moment());
        self.now = copy;
    }

    /// Goes back by one checkpoint, and forgets what came after it. Returns about how many frames
    /// that was, or none if there is no further to go.
    pub fn rewind(&mut self) -> Option<u64> {
        self.forget_future();
        if self.frames_since_checkpoint() == 0 && self.checkpoints.len() > 1 {
            self.checkpoints.pop_back();
        }
        self.return_to_last_checkpoint();
        self.let_go();
        (self.checkpoints.len() > 1).then(|| self.spacing())
    }

    fn return_to_last_checkpoint(&mut self) {
        let last = self.checkpoints.back_mut().expect("there is always one");
        last.was_replaced = false;
        self.now = last.clone();
    }

    /// Forgets the later inputs. A key that stayed down would make the same move again.
    fn let_go(&mut self) {
        self.inputs.truncate(self.now.inputs_given);
        for input in [Input::DropQueuedKeys, Input::ReleaseAll] {
            self.apply(input).expect("it cannot fail");
        }
    }

    /// Puts another machine in this one's place, which rewinding undoes. A recording that has not
    /// been ended begins again.
    pub fn replace(&mut self, state: S, first_inputs: Vec<Input>) {
        self.forget_future();
        self.add_checkpoint().was_replaced = true;
        if self.now.recording_end.is_none() {
            self.now.recording_start = Rc::new((state.clone(), self.inputs.len()));
        }
        self.now.state = state;
        self.begin(first_inputs);
    }

    /// Rewinding undoes this too.
    pub fn end_recording(&mut self) {
        self.now.recording_end.get_or_insert((self.now.state.moment(), self.now.inputs_given));
    }

    pub fn recording(&self) -> Recording<'_, S> {
        let (start, first) = &*self.now.recording_start;
        let (end, count) =
            self.now.recording_end.unwrap_or((self.now().moment(), self.now.inputs_given));
        Recording { start, inputs: &self.inputs[*first..count], end }
    }

    /// The start of another recording. It holds until the run is replaced, or goes back as far as this.
    pub fn mark(&self) -> Checkpoint<S> {
        self.now.clone()
    }

    pub fn recording_since<'a>(&'a self, mark: &'a Checkpoint<S>) -> Recording<'a, S> {
        let inputs = &self.inputs[mark.inputs_given..self.now.inputs_given];
        Recording { start: &mark.state, inputs, end: self.now().moment() }
    }

    fn begin(&mut self, first_inputs: Vec<Input>) {
        first_inputs.into_iter().for_each(|input| _ = self.apply(input));
        self.add_checkpoint();
    }

    fn forget_future(&mut self) {
        if self.furthest.take().is_some() {
            let now = self.now().moment();
            self.checkpoints.retain(|it| it.state.moment() <= now);
            self.inputs.truncate(self.now.inputs_given);
        }
    }

    fn most_checkpoints(&self) -> usize {
        BUDGET / self.now().driver().size()
    }

    /// The larger the machine, the further apart its checkpoints are.
    fn spacing(&self) -> u64 {
        let frames = self.now().driver().frames_in(SECONDS_KEPT);
        frames.div_ceil(self.most_checkpoints() as u64).max(S::LEAST_SPACING)
    }

    fn frames_since_checkpoint(&self) -> u64 {
        let last = self.checkpoints.back().map_or(0, |it| it.state.driver().frames());
        self.now().driver().frames().saturating_sub(last)
    }

    fn add_checkpoint(&mut self) -> &mut Checkpoint<S> {
        self.has_changed = false;
        let excess = (self.checkpoints.len() + 1).saturating_sub(self.most_checkpoints());
        self.checkpoints.drain(..excess);
        let mut copy = self.now.clone();
        copy.state.driver_mut().forget_last_frame();
        self.checkpoints.push_back_mut(copy)
    }

    #[cfg(test)]
    pub fn bytes(&self) -> usize {
        self.checkpoints.iter().map(|it| it.state.driver().size()).sum()
    }
}

fn is_key(input: &Input) -> bool {
    matches!(input, Input::Press(_) | Input::Tap(_))
}

impl<S: State<Moment = u64>> Timeline<S> {
    /// Goes back to just before the last key, click or replacement, if that is still in reach.
    /// Keys that were tapped at one moment count as one.
    pub fn undo(&mut self) -> bool {
        self.forget_future();
        let given = &self.inputs[..self.now.inputs_given];
        let key = given.iter().rposition(|it| is_key(&it.1)).map(|last| {
            let is_tap_then =
                |it: &(u64, Input)| it.0 == given[last].0 && matches!(it.1, Input::Tap(_));
            let taps = given[..=last].iter().rev().take_while(|it| is_tap_then(it)).count();
            last + 1 - taps.max(1)
        });
        let is_start =
            |it: &Checkpoint<S>| it.was_replaced || key.is_some_and(|key| it.inputs_given <= key);
        let Some(start) = self.checkpoints.iter().rposition(is_start) else { return false };
        self.checkpoints.truncate(start + 1);
        self.return_to_last_checkpoint();
        if let Some(key) = key.filter(|&key| key >= self.now.inputs_given) {
            let earlier = &self.inputs[..key];
            let moment = self.inputs[key].0;
            self.now.replay(earlier, |_, _| ());
            while self.now.state.moment() < moment {
                self.now.replay(earlier, |state, _| state.driver_mut().run(&mut Probes::default()));
            }
            // What it saved on the way was collected the first time.
            self.now.state.driver_mut().take_saved_blocks();
        }
        self.let_go();
        true
    }
}

impl<S: State> Checkpoint<S> {
    /// Runs on, and then takes the inputs that are due.
    fn replay<T>(
        &mut self,
        inputs: &[(S::Moment, Input)],
        run: impl FnOnce(&mut S, Option<S::Moment>) -> T,
    ) -> T {
        let outcome = run(&mut self.state, inputs.get(self.inputs_given).map(|it| it.0));
        while let Some((moment, input)) = inputs.get(self.inputs_given)
            && *moment <= self.state.moment()
        {
            // It was accepted the first time, by the same machine.
            let _ = self.state.driver_mut().apply(input);
            self.inputs_given += 1;
        }
        outcome
    }
}
