//! RZX recordings: watching one, taking over from it, and making one.

use super::host::{Host, Storage};
use super::{Command, Done, Player, file_name, say, say_then};
use crate::driver::Input;
use crate::error::Result;

/// How far a recording has been played, in seconds.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Playback {
    pub played: u32,
    pub total: u32,
}

impl Playback {
    pub fn clock(seconds: u32) -> String {
        format!("{}:{:02}", seconds / 60, seconds % 60)
    }
}

impl std::fmt::Display for Playback {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(f, "{} of {}", Self::clock(self.played), Self::clock(self.total))
    }
}

impl Player {
    pub(super) fn playback(&self) -> Option<Playback> {
        let (played, total) = self.driver().playback_progress()?;
        let seconds =
            |frames: usize| (frames as f64 / self.driver().model().frames_per_second()) as u32;
        Some(Playback { played: seconds(played), total: seconds(total) })
    }

    /// It does nothing unless a recording is playing.
    pub(super) fn take_over(&mut self) {
        if self.playback().is_some() {
            self.engine.give(Input::TakeOver);
            self.engine.give(Input::DropQueuedKeys);
            self.notices.conclude(say_then(
                "You have taken over",
                Command::Rewind,
                "takes that back",
            ));
        }
    }

    /// Rewinding reaches back only a minute, so an earlier place is reached from the start.
    pub(super) fn seek(&mut self, second: u32, host: &mut dyn Host) -> Result<()> {
        if self.playback().is_none_or(|it| it.played >= second) {
            self.run_again(Default::default(), host)?;
        }
        self.is_paused = false;
        self.pace.sought_second = second;
        Ok(())
    }

    pub(super) fn toggle_rzx(&mut self, storage: &dyn Storage) -> Done {
        if self.rzx_start.is_some() {
            return self.finish_rzx(storage);
        }
        self.rzx_start = Some(self.engine.timeline()?.mark());
        say("Recording. Rewinding takes back what has been recorded")
    }

    /// Call after going back. A recording that has been taken back whole begins again from here.
    pub(super) fn take_back_rzx(&mut self) {
        if let (Some(start), Ok(timeline)) = (&mut self.rzx_start, self.engine.timeline())
            && !start.state.is_earlier_than(timeline.now())
        {
            *start = timeline.mark();
        }
    }

    /// Writes any recording that is being made, in the current folder, under a name that is not taken.
    /// If that fails, the recording goes on.
    pub fn finish_rzx(&mut self, storage: &dyn Storage) -> Done {
        let Some(start) = &self.rzx_start else { return Ok(None) };
        let (bytes, warning) = self.engine.timeline()?.recording_since(start).to_rzx(0);
        let path = storage.write_new(start.state.file.stem().as_ref(), "rzx", &bytes)?;
        self.rzx_start = None;
        self.notices.tell(&warning);
        say(format!("Saved {}", file_name(&path)))
    }
}
