//! The desktop as a player's host: its clock, files, sound device and clipboard.

use std::hash::{BuildHasher, RandomState};
use std::path::PathBuf;
use std::time::Instant;

use super::audio::Audio;
use super::background::Background;
use super::{Session, quick_saves};
use crate::diagnostic::{Diagnostic, Severity};
use crate::driver::{Driver, Probes, Setup, Target};
use crate::error::{Error, ErrorKind, Result};
use crate::files;
use crate::formats::Opened;
use crate::player::{Host, Sound};
use crate::testing::Recorder;

pub struct Desktop<'a> {
    session: &'a mut dyn Session,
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
    pub fn new(session: &'a mut dyn Session, script: Option<PathBuf>) -> Self {
        let (background, deadline) = (Background::new(), Instant::now());
        Self { session, audio: None, background, deadline, script, recorder: None, failure: None }
    }

    /// The game goes on without a file that cannot be written; the run's status says so at the end.
    fn carry_on(&mut self, outcome: Result<Vec<Diagnostic>>) -> Vec<Diagnostic> {
        outcome.unwrap_or_else(|error| {
            let is_news = self.failure.is_none() && error.kind() != ErrorKind::Program;
            let warning =
                Diagnostic { severity: Severity::Warning, ..error.diagnostics()[0].clone() };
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
        if let Some(recorder) = &mut self.recorder {
            recorder.add_frame(driver);
        }
        if let Some((audio, sound)) = self.audio.as_mut().zip(sound)
            && let Err(why) = audio.play(driver, sound)
        {
            self.audio = None;
            notices.push(Diagnostic::note("sound", format!("there is no more sound: {why}")));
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

    fn write_quick_save(&mut self, target: &Target, snapshot: &[u8]) -> Result<()> {
        files::write_with_folders(&quick_saves::path(target)?, snapshot)
    }

    fn read_quick_save(&mut self, target: &Target) -> Result<Option<Opened>> {
        let path = quick_saves::path(target)?;
        path.exists().then(|| files::open(&path)).transpose()
    }

    fn export(&mut self, stem: &str, extension: &str, bytes: &[u8]) -> Result<String> {
        Ok(files::write_new(stem, extension, bytes)?.display().to_string())
    }

    fn choose_file(&mut self) {
        self.background.choose_file();
    }

    fn read_clipboard(&mut self) {
        self.background.read_clipboard();
    }
}
