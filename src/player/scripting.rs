//! Running ahead of real time, for a script that drives the player.

use super::{Host, Player};
use crate::driver::{DEFAULT_TIMEOUT, Input, InputPolicy, Stroke};
use crate::error::{Error, Result};

/// The longest that a program is given to act on the last key, in seconds.
const LONGEST_ANSWER: f64 = 10.0;

impl Player {
    /// Presses keys as a headless run would, and goes on until the program is ready for another.
    pub fn press_at_once(&mut self, strokes: Vec<Stroke>, host: &mut dyn Host) -> Result<()> {
        self.engine.give(Input::Policy(InputPolicy::Scripted));
        self.engine.give(Input::Keys(strokes));
        let mut frames = 0..self.driver().frames_in(DEFAULT_TIMEOUT);
        while !self.driver().has_finished_typing() && frames.next().is_some() {
            self.run_frame(false, host);
        }
        let was_read = self.driver().has_finished_typing();
        let mut frames = 0..self.driver().frames_in(LONGEST_ANSWER);
        while was_read && frames.next().is_some() && self.run_frame(false, host) {
            if self.driver().is_listening() {
                break;
            }
        }
        self.engine.give(Input::Policy(InputPolicy::Attended));
        if !was_read {
            self.engine.give(Input::DropQueuedKeys);
            let whereabouts = self.driver().whereabouts();
            return Err(Error::input(format!("the keys were never read; {whereabouts}")));
        }
        Ok(())
    }

    /// Runs so many frames as a headless run would, in silence.
    pub fn run_at_once(&mut self, frames: u64, host: &mut dyn Host) {
        self.engine.give(Input::Policy(InputPolicy::Scripted));
        (0..frames).for_each(|_| _ = self.run_frame(false, host));
        self.engine.give(Input::Policy(InputPolicy::Attended));
    }
}
