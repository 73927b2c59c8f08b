//! What a player needs from whatever it runs in: a window, or a web page.

use std::path::{Path, PathBuf};
use std::time::Duration;

use super::command::{FileUse, Medium};
use crate::diagnostic::Diagnostic;
use crate::driver::{Driver, Probes, Target};
use crate::error::Result;
use crate::formats::Opened;
use crate::machine::Stereo;
use crate::setup::Setup;

/// How a frame's sound is to be played.
#[derive(Clone, Copy)]
pub struct Sound {
    /// As a multiple of a real Spectrum's.
    pub speed: f64,
    /// From 0 to 1.
    pub level: f32,
    pub stereo: Stereo,
}

pub trait Host {
    /// A frame has ended. `sound` is none if it is not to be heard.
    fn after_frame(
        &mut self,
        driver: &Driver,
        probes: &mut Probes,
        sound: Option<Sound>,
    ) -> AfterFrame;

    /// Whether another frame can be run before the next picture is due.
    fn has_time(&self) -> bool;

    fn random_seed(&self) -> u16;

    fn storage(&self) -> &dyn Storage;
}

#[derive(Default)]
pub struct AfterFrame {
    pub notices: Vec<Diagnostic>,
    /// The run is over, so no more frames are wanted.
    pub has_ended: bool,
}

/// What a command needs of the host. A host that offers no such commands gets none of these.
#[derive(Debug, PartialEq)]
pub enum Request {
    Quit,
    /// The user is to choose a file, beginning in this folder. It goes to the player as the command
    /// `UseFile`. Where the system has no dialog, the answer is `Browse`.
    ChooseFile(FileUse, PathBuf),
    /// The clipboard's text is to be pasted.
    ReadClipboard,
    WriteClipboard(String),
    /// A recording is to start or stop.
    ToggleCapture(Medium),
    /// The picture with this name and these bytes is to be scanned. The answer goes to `take_scan`.
    Scan(String, Vec<u8>),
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

    /// Whether it is in the data folder.
    fn is_own(&self, path: &Path) -> bool {
        self.data_folder().is_ok_and(|folder| path.starts_with(folder))
    }

    /// None if settings are not remembered.
    fn settings_file(&self) -> Option<&Path>;

    fn open(&self, target: &Target) -> Result<Opened>;

    /// The same, with the symbol files that the set-up names as they are now.
    fn open_again(&self, target: &Target, _: &Setup) -> Result<Opened> {
        self.open(target)
    }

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

    /// The same, unless the file holds something other than `expected`, as when another window has
    /// written it. A missing file holds nothing. Says whether it was written.
    fn replace(&self, path: &Path, expected: &[u8], bytes: &[u8]) -> Result<bool>;

    /// Writes under a name that is not yet taken. Returns that name.
    fn write_new(&self, stem: &Path, extension: &str, bytes: &[u8]) -> Result<PathBuf>;
}
