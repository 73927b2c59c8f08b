//! The screen, or the whole machine, as the bytes of a file.

use std::path::Path;

use super::Driver;
use crate::diagnostic::{Code, Diagnostic, Remedy, Setting};
use crate::formats::snapshot::SnapshotFormat;
use crate::formats::{extension, png};
use crate::machine::{Exposure, Picture, RomFix};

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
    pub(crate) fn of(path: &Path) -> Result<Self, String> {
        match &extension(path)[..] {
            "png" => Ok(Self::Png),
            "scr" => Ok(Self::Scr),
            "txt" => Ok(Self::Txt),
            _ => Err("a screen's name ends in .png, .scr or .txt".into()),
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
    /// The error says why the format cannot hold the machine just now.
    pub fn snapshot(&self, format: SnapshotFormat) -> Result<Vec<u8>, String> {
        let mut machine = self.machine.clone();
        // A run stops as an interrupt is due, and Fuse would miss that one on loading.
        if self.frames > 0 {
            machine.take_due_interrupt();
        }
        format.write(&machine, &self.write_progress())
    }

    /// Notices of what a snapshot in this format would leave out.
    pub fn snapshot_losses(&self, format: SnapshotFormat) -> Vec<Diagnostic> {
        let memory = &self.machine.memory;
        let losses = [
            (
                memory.rom_fix() == RomFix::Screen,
                "the SCREEN$ correction",
                Setting::RomFix(RomFix::Screen),
            ),
            (!memory.rom().is_stock(), "the ROM", Setting::Rom),
            (
                !format.can_name(self.model()),
                "which machine it is of",
                Setting::Machine(self.model()),
            ),
        ];
        let notice = |(_, what, setting)| {
            let remedy = Remedy { setting, effect: "brings it back when it is opened" };
            let notice = Diagnostic::note(Code::Lost, format!("it cannot hold {what}"));
            notice.with_remedy(remedy).with_help("a .szx holds it")
        };
        let lost = losses.into_iter().filter(|loss| loss.0 && format != SnapshotFormat::Szx);
        let parts = [
            (memory.cartridge().next().is_some() && format != SnapshotFormat::Szx, "the cartridge"),
            (
                self.machine.devices.added_ay.is_some() && format == SnapshotFormat::Sna,
                "the AY chip",
            ),
            (memory.latches().timex != 0 && format == SnapshotFormat::Sna, "the screen mode"),
        ];
        let for_good = parts.into_iter().filter(|part| part.0).map(|(_, what)| {
            Diagnostic::note(Code::Lost, format!("it cannot hold {what}"))
                .with_help("a .szx holds it")
        });
        lost.map(notice).chain(for_good).collect()
    }

    /// The snapshot that the name asks for, and notices of what its format cannot hold.
    pub fn snapshot_for(&self, path: &Path) -> crate::Result<(Vec<u8>, Vec<Diagnostic>)> {
        let in_file = |cause| crate::Error::in_file(path.display(), cause);
        let format = SnapshotFormat::of_name(path).map_err(in_file)?;
        let losses = self.snapshot_losses(format).into_iter().map(|it| it.in_file(path.display()));
        Ok((self.snapshot(format).map_err(in_file)?, losses.collect()))
    }
}
