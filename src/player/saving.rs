//! Saving the program, the machine or the screen as a file.

use std::path::Path;

use super::commands::{Done, say};
use super::{FileUse, Host, Player, file_name};
use crate::basic::{self, Program, charset};
use crate::diagnostic::Diagnostic;
use crate::driver::{Driver, ScreenFormat};
use crate::error::{Error, Result};
use crate::formats::tape::{lost_rom_fix, program_blocks, tap};
use crate::machine::Exposure;

const NO_PROGRAM: &str = "there is no BASIC program in memory";

/// The program in memory, with the directives that would run it in the same way.
pub fn listing_of(driver: &Driver) -> Option<String> {
    let program = driver.program().filter(|program| !program.bytes.is_empty())?;
    let mut directives = driver.origin().directives();
    (directives.model, directives.rom_fix) = (Some(driver.model()), Some(driver.rom_fix()));
    Some(basic::write_listing(&Program { variables: Vec::new(), ..program }, &directives))
}

impl Player {
    /// Saves in the current folder, under a name that is not yet taken.
    pub(super) fn export(&self, purpose: FileUse, host: &mut dyn Host) -> Done {
        let (stem, extension) = (self.stem(), purpose.extensions()[0]);
        let (bytes, _) = self.file_for(purpose, format!("{stem}.{extension}").as_ref())?;
        let path = host.storage().write_new(stem.as_ref(), extension, &bytes)?;
        say(format!("Saved {}", file_name(&path)))
    }

    pub(super) fn save_as(&mut self, purpose: FileUse, path: &Path, host: &mut dyn Host) -> Done {
        let (bytes, losses) = self.file_for(purpose, path)?;
        host.storage().write(path, &bytes)?;
        self.conclude(say(format!("Saved {}", file_name(path))), host);
        self.tell(&losses, host);
        Ok(None)
    }

    /// The bytes, and notices of what the format cannot hold.
    fn file_for(&self, purpose: FileUse, path: &Path) -> Result<(Vec<u8>, Vec<Diagnostic>)> {
        let in_file = |cause| Error::in_file(path.display(), cause);
        let bytes = match purpose {
            FileUse::SaveSnapshot => return self.driver.snapshot_for(path),
            FileUse::SavePicture => {
                ScreenFormat::of(path).map_err(in_file)?.capture(&self.driver, Exposure::Settled)
            }
            FileUse::SaveTape => {
                let bytes = self.tape_of_program(path).ok_or(Error::input(NO_PROGRAM))?;
                return Ok((bytes, lost_rom_fix(self.driver.rom_fix()).into_iter().collect()));
            }
            _ => listing_of(&self.driver).ok_or(Error::input(NO_PROGRAM))?.into(),
        };
        Ok((bytes, Vec::new()))
    }

    /// As SAVE would make it, with the variables.
    fn tape_of_program(&self, path: &Path) -> Option<Vec<u8>> {
        let mut program = self.driver.program().filter(|program| !program.bytes.is_empty())?;
        let stem = path.file_stem()?.to_string_lossy();
        program.name = Some(charset::tape_name(&stem));
        program.autostart =
            self.driver.origin().listing.as_ref().and_then(|it| it.program.autostart);
        Some(tap::write(program_blocks(&program).iter().map(Vec::as_slice)))
    }
}
