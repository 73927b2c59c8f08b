//! RZX recordings: watching one, taking over from it, and making one.

use std::collections::VecDeque;
use std::path::PathBuf;

use super::host::{Host, Storage};
use super::{Command, Done, Player, file_name, say, say_then};
use crate::driver::Input;
use crate::error::{Error, Result};
use crate::timeline::RzxReplay;

/// Recordings that have been stopped. Each is played again to make its file, which takes a while.
#[derive(Default)]
pub struct UnsavedRecordings {
    waiting: VecDeque<(PathBuf, RzxReplay)>,
    /// Files that could not be written. They are tried again at the end.
    failed: Vec<(PathBuf, Vec<u8>)>,
}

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
            return self.stop_rzx(storage);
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

    /// Stops any recording that is being made, and takes a name for it in the current folder. If that
    /// fails, the recording goes on.
    pub(super) fn stop_rzx(&mut self, storage: &dyn Storage) -> Done {
        let Some(start) = &self.rzx_start else { return Ok(None) };
        let replay = self.engine.timeline()?.recording_since(start).replay_for_rzx(0);
        let path = storage.write_new(start.state.file.stem().as_ref(), "rzx", &[])?;
        self.rzx_start = None;
        let done = say(format!("Saving {}", file_name(&path)));
        self.unsaved.waiting.push_back((path, replay));
        done
    }

    /// Works on a stopped recording in the time that is left before the next picture.
    pub(super) fn work_on_rzx(&mut self, host: &dyn Host) {
        let Some((_, replay)) = self.unsaved.waiting.front_mut() else { return };
        while replay.run_frame() {
            if !host.has_time() {
                return;
            }
        }
        self.save_next_rzx(host.storage());
    }

    fn save_next_rzx(&mut self, storage: &dyn Storage) {
        let Some((path, replay)) = self.unsaved.waiting.pop_front() else { return };
        let (bytes, warning) = replay.finish();
        self.notices.tell(&warning);
        match storage.write(&path, &bytes) {
            Ok(()) => self.notices.confirm(&format!("Saved {}", file_name(&path))),
            Err(error) => {
                let help = "it is tried again when the window is closed";
                self.notices.tell([&error.as_warning().with_help(help)]);
                self.unsaved.failed.push((path, bytes));
            }
        }
    }

    /// Stops any recording, and saves them all at once.
    pub fn finish_rzx(&mut self, storage: &dyn Storage) -> Result<()> {
        let stopped = self.stop_rzx(storage).map(drop);
        while !self.unsaved.waiting.is_empty() {
            self.save_next_rzx(storage);
        }
        let again = self.unsaved.failed.drain(..).map(|(path, bytes)| storage.write(&path, &bytes));
        Error::gather(again).and(stopped)
    }
}
