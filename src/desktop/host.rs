//! The desktop as a player's host: its clock, its files and its sound device.

use std::hash::{BuildHasher, RandomState};
use std::time::Instant;

use super::Outputs;
#[cfg(feature = "audio")]
use super::audio::Audio;
use crate::diagnostic::Diagnostic;
use crate::driver::{Driver, Probes};
use crate::error::{Error, ErrorKind, Result};
use crate::files::{self, Capture, UserFiles};
use crate::player::{AfterFrame, Host, Medium, Sound, Storage, file_name};

pub struct Desktop<'a> {
    pub outputs: Option<&'a mut dyn Outputs>,
    user_files: UserFiles,
    pub captures: Vec<Capture>,
    #[cfg(feature = "audio")]
    audio: Audio,
    /// When the next picture is due.
    pub deadline: Instant,
    /// The first thing that went wrong.
    failure: Option<Error>,
}

impl<'a> Desktop<'a> {
    pub fn new(outputs: Option<&'a mut dyn Outputs>) -> Self {
        Self {
            outputs,
            user_files: UserFiles::of_user(),
            captures: Vec::new(),
            #[cfg(feature = "audio")]
            audio: Audio::open(),
            deadline: Instant::now(),
            failure: None,
        }
    }

    pub fn is_silent(&self) -> bool {
        #[cfg(feature = "audio")]
        return self.audio.is_silent();
        #[cfg(not(feature = "audio"))]
        true
    }

    pub fn has_ended(&mut self, driver: &Driver) -> bool {
        self.failure.as_ref().is_some_and(|failure| failure.kind() == ErrorKind::Program)
            || self.outputs.as_mut().is_some_and(|outputs| outputs.has_ended(driver))
    }

    /// Starts recording to a file named after `stem`, or stops. Returns what to tell the user.
    pub fn toggle_capture(&mut self, medium: Medium, stem: &str) -> Result<String> {
        if let Some(index) = self.captures.iter().position(|capture| capture.medium == medium) {
            return Ok(format!("Saved {}", file_name(&self.captures.remove(index).finish()?)));
        }
        let path = files::write_new(stem, if medium == Medium::Gif { "gif" } else { "wav" }, &[])?;
        let capture = self.captures.push_mut(Capture::start(medium, path)?);
        Ok(format!("Recording to {}", file_name(&capture.path)))
    }

    /// Ends any GIF or WAV, and gives the first thing that went wrong in the whole run.
    pub fn finish(&mut self) -> Result<()> {
        let finished = Error::gather(self.captures.drain(..).map(|it| it.finish().map(drop)));
        self.failure.take().map_or(finished, Err)
    }

    /// The game goes on without a file that cannot be written; the run's status says so at the end.
    pub fn carry_on(&mut self, outcome: Result<Vec<Diagnostic>>) -> Vec<Diagnostic> {
        outcome.unwrap_or_else(|error| {
            let is_news = self.failure.is_none() && error.kind() != ErrorKind::Program;
            let warning = error.as_warning();
            self.failure.get_or_insert(error);
            is_news.then_some(warning).into_iter().collect()
        })
    }
}

impl Host for Desktop<'_> {
    #[cfg_attr(not(feature = "audio"), expect(unused_variables))]
    fn after_frame(
        &mut self,
        driver: &Driver,
        probes: &mut Probes,
        sound: Option<Sound>,
    ) -> AfterFrame {
        let recorded = self.outputs.as_mut().map(|outputs| outputs.add_frame(driver, probes));
        let mut notices = self.carry_on(recorded.unwrap_or(Ok(Vec::new())));
        let mut captured = Ok(Vec::new());
        self.captures
            .retain_mut(|it| it.add_frame(driver).map_err(|why| captured = Err(why)).is_ok());
        notices.extend(self.carry_on(captured));
        #[cfg(feature = "audio")]
        if let Some(sound) = sound {
            self.audio.play(driver, sound);
        }
        AfterFrame { notices, has_ended: self.has_ended(driver) }
    }

    fn has_time(&self) -> bool {
        Instant::now() < self.deadline
    }

    fn random_seed(&self) -> u16 {
        RandomState::new().hash_one(0) as u16
    }

    fn storage(&self) -> &dyn Storage {
        &self.user_files
    }
}
