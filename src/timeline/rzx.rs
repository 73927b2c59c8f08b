//! What has been played, as an RZX recording.

use std::collections::VecDeque;
use std::ops::Range;

use super::{Recording, State};
use crate::diagnostic::Diagnostic;
use crate::driver::{Driver, Input, Probes, RzxRecorder};

/// A run that is played again to be recorded. A long one can be done a little at a time.
pub struct RzxReplay {
    driver: Driver,
    inputs: VecDeque<(u64, Input)>,
    probes: Probes,
    /// The first frame that is recorded.
    first: u64,
    frames: Range<u64>,
}

impl<S: State<Moment = u64>> Recording<'_, S> {
    pub fn replay_for_rzx(&self, first: u64) -> RzxReplay {
        let driver = self.start.driver().clone();
        let frames = driver.frames()..self.end;
        let inputs = self.inputs.iter().cloned().collect();
        RzxReplay { driver, inputs, probes: Probes::default(), first, frames }
    }

    /// The file, from the frame `first` on, and a warning if it stops short.
    pub fn to_rzx(&self, first: u64) -> (Vec<u8>, Option<Diagnostic>) {
        self.replay_for_rzx(first).finish()
    }
}

impl RzxReplay {
    /// False when none was left.
    pub fn run_frame(&mut self) -> bool {
        let Some(frame) = self.frames.next() else { return false };
        while let Some((_, input)) = self.inputs.pop_front_if(|it| it.0 <= frame) {
            // It was accepted the first time, by the same machine.
            let _ = self.driver.apply(&input);
        }
        if frame >= self.first {
            self.probes.rzx.get_or_insert_default();
        }
        self.driver.run(&mut self.probes);
        true
    }

    /// Runs what is left. Returns the file, and a warning if it stops short.
    pub fn finish(mut self) -> (Vec<u8>, Option<Diagnostic>) {
        while self.run_frame() {}
        RzxRecorder::finish(*self.probes.rzx.unwrap_or_default(), self.driver.machine())
    }
}
