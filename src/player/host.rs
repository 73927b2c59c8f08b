//! What a player needs from whatever it runs in: a window, or a web page.

use std::path::{Path, PathBuf};
use std::time::Duration;

use super::{FileUse, Settings};
use crate::diagnostic::Diagnostic;
use crate::driver::{Driver, Probes, Target};
use crate::error::Result;
use crate::formats::Opened;
use crate::setup::Setup;

/// How a frame's sound is to be played.
#[derive(Clone, Copy)]
pub struct Sound {
    /// As a multiple of a real Spectrum's.
    pub speed: f64,
    /// From 0 to 1.
    pub level: f32,
}

/// What can be recorded while playing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Medium {
    Gif,
    Wav,
}

pub trait Host {
    /// A frame has ended. `sound` is none if it is not to be heard. Returns notices.
    fn after_frame(
        &mut self,
        driver: &Driver,
        probes: &mut Probes,
        sound: Option<Sound>,
    ) -> Vec<Diagnostic>;

    /// Whether the run is over, so that no more frames are wanted.
    fn has_ended(&mut self, driver: &Driver) -> bool;

    /// Whether another frame can be run before the next picture is due.
    fn has_time(&self) -> bool;

    fn random_seed(&mut self) -> u16;

    /// Keeps a diagnostic where it can be read in full, such as a terminal.
    fn log(&mut self, diagnostic: &Diagnostic);

    /// A program is at its first frame.
    fn program_started(&mut self, target: &Target, setup: &Setup);

    /// Something is about to happen that a script has no verb for. Returns notices.
    fn end_recording(&mut self, driver: &Driver) -> Vec<Diagnostic>;

    fn storage(&self) -> &dyn Storage;

    /// Remembers them for the next start.
    fn store_settings(&mut self, settings: &Settings) -> Result<()>;

    /// Starts recording to a file named after `stem`, or stops. Returns the file.
    fn toggle_capture(&mut self, medium: Medium, stem: &str) -> Result<PathBuf>;

    fn is_capturing(&self, medium: Medium) -> bool;

    /// Lets the user choose a file, which then goes to the player as [`super::Command::UseFile`]. A
    /// host with no dialog of its own answers with [`super::Command::Browse`].
    fn choose_file(&mut self, purpose: FileUse, folder: &Path);

    /// Fetches the clipboard's text, which then goes to [`super::Player::paste`].
    fn read_clipboard(&mut self);
}

/// A file or a folder in a folder.
pub struct Entry {
    pub path: PathBuf,
    pub is_folder: bool,
    /// Since it was last written.
    pub age: Duration,
}

/// The host's files. A relative path is in the current folder.
pub trait Storage {
    /// Where quick saves and kept programs go.
    fn data_folder(&self) -> Result<&Path>;

    fn open(&self, target: &Target) -> Result<Opened>;

    fn read(&self, path: &Path) -> Result<Vec<u8>>;

    /// Whether it is an ordinary file that exists.
    fn is_file(&self, path: &Path) -> bool;

    /// Whether it can be read only once, as standard input can.
    fn is_stream(&self, path: &Path) -> bool;

    /// The whole path with its links followed, if it exists.
    fn resolve(&self, path: &Path) -> PathBuf;

    fn list(&self, folder: &Path) -> Result<Vec<Entry>>;

    /// Writes all of it or nothing, and makes its folder if need be.
    fn write(&self, path: &Path, bytes: &[u8]) -> Result<()>;

    /// The same, under a name that is not yet taken. Returns that name.
    fn write_new(&self, stem: &Path, extension: &str, bytes: &[u8]) -> Result<PathBuf>;
}
