//! Keeping the screen, or the whole machine, in a file.

use std::path::Path;

use super::Driver;
use crate::diagnostic::{Diagnostic, Remedy, Setting};
use crate::error::{Error, Result};
use crate::files;
use crate::formats::png;
use crate::formats::snapshot::SnapshotFormat;
use crate::machine::{Exposure, Picture, RomFix};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ScreenFormat {
    Png,
    Scr,
    Txt,
}

impl ScreenFormat {
    pub fn of(path: &Path) -> std::result::Result<Self, String> {
        match &files::extension(path)[..] {
            "png" => Ok(Self::Png),
            "scr" => Ok(Self::Scr),
            "txt" => Ok(Self::Txt),
            _ => Err("a screen's name ends in .png, .scr or .txt".into()),
        }
    }

    pub fn capture(self, driver: &Driver, exposure: Exposure) -> Vec<u8> {
        match self {
            Self::Png => png::write(&Picture::of(&driver.machine, exposure)),
            Self::Scr => driver.machine.screen().into(),
            Self::Txt => driver.screen_text().to_string().into(),
        }
    }
}

pub fn snapshot_format(path: &Path) -> std::result::Result<SnapshotFormat, String> {
    SnapshotFormat::named(&files::extension(path))
        .ok_or("a snapshot's name ends in .szx, .z80 or .sna".into())
}

const CORRECT_AGAIN: Remedy =
    Remedy { setting: Setting::RomFix(RomFix::Screen), effect: "brings it back when it is opened" };
const FIT_ROM_AGAIN: Remedy = Remedy { setting: Setting::Rom, ..CORRECT_AGAIN };

impl Driver {
    /// Returns notices of what the format cannot hold.
    pub fn save_snapshot(&self, path: &Path) -> Result<Vec<Diagnostic>> {
        let in_file = |cause| Error::in_file(path.display(), cause);
        let format = snapshot_format(path).map_err(in_file)?;
        let mut machine = self.machine.clone();
        // A run stops as an interrupt is due, and Fuse would miss that one on loading.
        if self.frames > 0 {
            machine.take_due_interrupt();
        }
        files::write(path, &format.write(&machine).map_err(in_file)?)?;
        let memory = &self.machine.memory;
        let losses = [
            (memory.rom_fix() == RomFix::Screen, "the SCREEN$ correction", &CORRECT_AGAIN),
            (memory.custom_rom().is_some(), "the ROM", &FIT_ROM_AGAIN),
        ];
        let lost = losses.into_iter().filter(|loss| loss.0 && format != SnapshotFormat::Szx);
        let notice = |(_, what, remedy)| {
            let notice = Diagnostic::note("lost", format!("it cannot hold {what}"));
            notice.in_file(path.display()).with_remedy(remedy).help("a .szx holds it")
        };
        Ok(lost.map(notice).collect())
    }
}
