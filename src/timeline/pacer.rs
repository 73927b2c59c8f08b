//! Keeping a run to real time.

use std::time::Duration;

use crate::machine::Model;

/// Further behind than this, as after a suspend, the lost time is not made up.
const LONGEST_LAG: Duration = Duration::from_millis(100);

#[derive(Default)]
pub struct Pacer {
    /// The time that has passed since a frame was last due. Carrying it over keeps the rate exact.
    owed: Duration,
}

impl Pacer {
    pub fn frame_time(model: Model) -> Duration {
        Duration::from_secs_f64(1.0 / model.frames_per_second())
    }

    /// Lets time pass. Returns how many frames have become due.
    pub fn pass(&mut self, elapsed: Duration, model: Model) -> u32 {
        self.owed += elapsed.min(LONGEST_LAG);
        let frames = self.owed.div_duration_f64(Self::frame_time(model)) as u32;
        self.owed = self.owed.saturating_sub(frames * Self::frame_time(model));
        frames
    }

    /// The time until the next frame is due.
    pub fn wait(&self, model: Model) -> Duration {
        Self::frame_time(model).saturating_sub(self.owed)
    }
}
