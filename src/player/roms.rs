//! ROMs that the user supplies when a program turns out to need them.

use std::path::Path;

use super::host::{Host, Storage};
use super::panels::{Dialog, Row};
use super::{Command, Done, FileUse, Player, say, sentence};
use crate::diagnostic::Code;
use crate::error::{Error, Result};
use crate::formats::extension;
use crate::machine::supply_rom;

/// In the data folder. `typein roms add` keeps its copies there too.
pub const FOLDER: &str = "roms";

/// Supplies the known ROMs that are in a file, and keeps copies. Says whether there were any.
pub fn keep_roms(file: &[u8], storage: &dyn Storage) -> Result<bool> {
    let found = supply_rom(file);
    for (rom, bytes) in &found {
        let path = storage.data_folder()?.join(FOLDER).join(rom.usual_name);
        if storage.read(&path).ok().as_deref() != Some(bytes) {
            storage.write_new(&path.with_extension(""), "rom", bytes)?;
        }
    }
    Ok(!found.is_empty())
}

impl Player {
    /// Shows an error. If a ROM is missing, `retry` is done once the user has supplied it.
    pub fn fail(&mut self, error: Error, retry: Command) {
        let first = &error.diagnostics()[0];
        if first.code == Code::MissingRom {
            self.awaiting_rom = Some(retry);
            if self.has_dialogs {
                let row = Row::new("Choose the ROM's file…", Command::Choose(FileUse::Rom));
                let help = first.help().map(sentence).unwrap_or_default();
                self.show(Dialog::new(&sentence(first.message()), &help, [row]));
                return self.notices.log.extend_from_slice(error.diagnostics());
            }
        }
        self.notices.conclude(Err(error));
    }

    /// A model may have several files, so the others in that folder are taken too.
    pub(super) fn use_rom(&mut self, path: &Path, host: &mut dyn Host) -> Done {
        let storage = host.storage();
        if !keep_roms(&storage.read(path)?, storage)? {
            let cause = "it holds none of the ROMs that typein knows by checksum";
            return Err(Error::in_file(path.display(), cause));
        }
        let others = storage.list(&storage.resolve(path).with_file_name("")).unwrap_or_default();
        for other in others.iter().filter(|it| extension(&it.path) == "rom") {
            keep_roms(&storage.read(&other.path).unwrap_or_default(), storage)?;
        }
        match self.awaiting_rom.take() {
            Some(command) => self.run_command(command, host),
            None => return say("The ROM is kept"),
        }
        Ok(None)
    }
}
