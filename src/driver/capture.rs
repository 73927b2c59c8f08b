//! The screen, or the whole machine, as the bytes of a file.

use std::path::Path;

use super::Driver;
use crate::diagnostic::Diagnostic;
use crate::error::{Error, Result};
use crate::formats::snapshot::SnapshotFormat;
use crate::formats::{extension, png};
use crate::machine::{Exposure, Picture};

/// How to keep a screen.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ScreenFormat {
    /// A picture with its border.
    Png,
    /// The bytes of screen memory.
    Scr,
    /// 24 lines of UTF-8 text.
    Txt,
}

impl ScreenFormat {
    pub(crate) fn of(path: &Path) -> Result<Self> {
        match &extension(path)[..] {
            "png" => Ok(Self::Png),
            "scr" => Ok(Self::Scr),
            "txt" => Ok(Self::Txt),
            _ => Err(Error::input("a screen's name ends in .png, .scr or .txt")),
        }
    }

    pub(crate) fn capture(self, driver: &Driver, exposure: Exposure) -> Vec<u8> {
        match self {
            Self::Png => png::write(&Picture::of(&driver.machine, exposure)),
            Self::Scr => driver.machine.screen_file(),
            Self::Txt => driver.screen_text().to_string().into(),
        }
    }
}

impl Driver {
    /// Also returns a notice of each thing that the format cannot hold.
    pub fn save(&self, format: SnapshotFormat) -> Result<(Vec<u8>, Vec<Diagnostic>)> {
        let mut machine = self.machine.clone();
        // A run stops as an interrupt is due, and Fuse would miss that one on loading.
        if self.frames > 0 {
            machine.take_due_interrupt();
        }
        format.save(&machine, &self.write_progress())
    }

    /// The same, in the format that the name asks for.
    pub fn snapshot_for(&self, path: &Path) -> Result<(Vec<u8>, Vec<Diagnostic>)> {
        let name = path.display();
        let format = SnapshotFormat::of_name(path).map_err(|it| Error::in_file(&name, it))?;
        let (bytes, losses) = self.save(format).map_err(|it| Error::in_file(&name, it))?;
        Ok((bytes, losses.into_iter().map(|it| it.in_file(&name)).collect()))
    }
}
