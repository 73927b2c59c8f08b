//! The desktop as a player's host: its clock, files, sound device and clipboard.

use std::hash::{BuildHasher, RandomState};
use std::path::{Path, PathBuf};
use std::time::Instant;

use super::audio::Audio;
use super::background::Background;
use super::capture::Capture;
use super::view::Status;
use super::{Session, SettingsFile};
use crate::diagnostic::{Code, Diagnostic};
use crate::driver::{Driver, Probes, Target};
use crate::error::{Error, ErrorKind, Result};
use crate::files::Disk;
use crate::player::{FileUse, Host, Medium, Settings, Sound, Storage};
use crate::setup::Setup;
use crate::testing::Recorder;

pub struct Desktop<'a> {
    session: &'a mut dyn Session,
    disk: Disk,
    settings_file: SettingsFile,
    captures: Vec<Capture>,
    pub audio: Option<Audio>,
    pub background: Background,
    /// When the next picture is due.
    pub deadline: Instant,
    /// The script to record, until the recording has ended.
    script: Option<PathBuf>,
    recorder: Option<Recorder>,
    /// The first thing that went wrong.
    pub failure: Option<Error>,
}

impl<'a> Desktop<'a> {
    pub fn new(
        session: &'a mut dyn Session,
        disk: Disk,
        settings_file: SettingsFile,
        script: Option<PathBuf>,
    ) -> Self {
        let (background, deadline) = (Background::new(), Instant::now());
        Self {
            session,
            disk,
            settings_file,
            captures: Vec::new(),
            audio: None,
            background,
            deadline,
            script,
            recorder: None,
            failure: None,
        }
    }

    pub fn status(&self) -> Status {
        Status { is_recording: !self.captures.is_empty(), is_silent: self.audio.is_none() }
    }

    /// Returns notices.
    pub fn name_saves(&mut self, stem: String) -> Vec<Diagnostic> {
        let flushed = self.session.name_saves(stem);
        self.carry_on(flushed)
    }

    /// Ends any GIF or WAV, and gives the first thing that went wrong in the whole run.
    pub fn finish(&mut self) -> Result<()> {
        let finished = Error::gather(self.captures.drain(..).map(|it| it.finish().map(drop)));
        self.failure.take().map_or(finished, Err)
    }

    /// The game goes on without a file that cannot be written; the run's status says so at the end.
    fn carry_on(&mut self, outcome: Result<Vec<Diagnostic>>) -> Vec<Diagnostic> {
        outcome.unwrap_or_else(|error| {
            let is_news = self.failure.is_none() && error.kind() != ErrorKind::Program;
            let warning = error.as_warning();
            self.failure.get_or_insert(error);
            is_news.then_some(warning).into_iter().collect()
        })
    }
}

impl Host for Desktop<'_> {
    fn after_frame(
        &mut self,
        driver: &Driver,
        probes: &mut Probes,
        sound: Option<Sound>,
    ) -> Vec<Diagnostic> {
        let recorded = self.session.add_frame(driver, probes);
        let mut notices = self.carry_on(recorded);
        let mut captured = Ok(Vec::new());
        self.captures
            .retain_mut(|it| it.add_frame(driver).map_err(|why| captured = Err(why)).is_ok());
        notices.extend(self.carry_on(captured));
        if let Some(recorder) = &mut self.recorder {
            recorder.add_frame(driver);
        }
        if let Some((audio, sound)) = self.audio.as_mut().zip(sound)
            && let Err(why) = audio.play(driver, sound)
        {
            self.audio = None;
            notices.push(Diagnostic::note(Code::Sound, format!("there is no more sound: {why}")));
        }
        notices
    }

    fn has_ended(&mut self, driver: &Driver) -> bool {
        self.failure.as_ref().is_some_and(|failure| failure.kind() == ErrorKind::Program)
            || self.session.has_ended(driver)
    }

    fn has_time(&self) -> bool {
        Instant::now() < self.deadline
    }

    fn random_seed(&mut self) -> u16 {
        RandomState::new().hash_one(0) as u16
    }

    fn log(&mut self, diagnostic: &Diagnostic) {
        self.session.log(diagnostic);
    }

    fn program_started(&mut self, target: &Target, setup: &Setup) {
        self.recorder = self.script.as_ref().map(|path| Recorder::new(path, target, setup));
    }

    fn end_recording(&mut self, driver: &Driver) -> Vec<Diagnostic> {
        self.script = None;
        let finished = self.recorder.take().map(|recorder| recorder.finish(driver));
        self.carry_on(finished.into_iter().collect())
    }

    fn storage(&self) -> &dyn Storage {
        &self.disk
    }

    fn store_settings(&mut self, settings: &Settings) -> Result<()> {
        self.settings_file.write(settings)
    }

    fn toggle_capture(&mut self, medium: Medium, stem: &str) -> Result<PathBuf> {
        match self.captures.iter().position(|capture| capture.medium == medium) {
            Some(index) => self.captures.remove(index).finish(),
            None => Ok(self.captures.push_mut(Capture::start(medium, stem)?).path.clone()),
        }
    }

    fn is_capturing(&self, medium: Medium) -> bool {
        self.captures.iter().any(|capture| capture.medium == medium)
    }

    fn choose_file(&mut self, purpose: FileUse, folder: &Path) {
        self.background.choose_file(purpose, folder.into());
    }

    fn read_clipboard(&mut self) {
        self.background.read_clipboard();
    }
}
