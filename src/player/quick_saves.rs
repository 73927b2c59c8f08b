//! Each program's quick saves: snapshots in the data folder.

use std::path::{Path, PathBuf};

use super::commands::{Done, say};
use super::panels::{Row, age_in_words};
use super::{Command, Host, Player, Storage};
use crate::driver::Target;
use crate::error::{Error, Result};
use crate::formats::Content;
use crate::formats::snapshot::{Snapshot, SnapshotFormat};
use crate::machine::{Exposure, Picture};

const FOLDER: &str = "quick-saves";
const SLOTS: u8 = 5;

/// The name is a stored format: see `docs/window.md`.
pub fn name(target: Option<&Target>, slot: u8, storage: &dyn Storage) -> String {
    let program = match target {
        None => "prompt".into(),
        Some(Target::Game(game)) => format!("game-{}", game.name),
        Some(target @ Target::File(path)) => {
            let mut checksum = flate2::Crc::new();
            checksum.update(storage.resolve(path).as_os_str().as_encoded_bytes());
            format!("{}-{:08x}", target.stem(), checksum.sum())
        }
    };
    if slot == 1 { format!("{program}.szx") } else { format!("{program}.{slot}.szx") }
}

fn read(path: &Path, storage: &dyn Storage) -> Result<Snapshot> {
    match storage.open(&Target::File(path.into()))?.content {
        Content::Snapshot(snapshot) => Ok(*snapshot),
        _ => Err(Error::in_file(path.display(), "it is not a snapshot")),
    }
}

impl Player {
    fn quick_save_path(&self, slot: u8, storage: &dyn Storage) -> Result<PathBuf> {
        Ok(storage.data_folder()?.join(FOLDER).join(name(self.target(), slot, storage)))
    }

    pub fn has_quick_save(&self, slot: u8, storage: &dyn Storage) -> bool {
        self.quick_save_path(slot, storage).is_ok_and(|path| storage.is_file(&path))
    }

    pub(super) fn quick_save(&self, slot: u8, host: &mut dyn Host) -> Done {
        let snapshot = self.driver.snapshot(SnapshotFormat::Szx).map_err(Error::input)?;
        host.storage().write(&self.quick_save_path(slot, host.storage())?, &snapshot)?;
        match slot {
            1 => say("Saved. F3 comes back to here"),
            _ => say(format!("Saved in slot {slot}")),
        }
    }

    pub(super) fn quick_load(&mut self, slot: u8, host: &mut dyn Host) -> Done {
        let path = self.quick_save_path(slot, host.storage())?;
        if !host.storage().is_file(&path) {
            return say("There is no quick save for this program yet. F2 makes one");
        }
        let snapshot = read(&path, host.storage())?;
        self.keep_work(host);
        self.end_recording(host);
        self.driver.resume(snapshot).map_err(|cause| Error::in_file(path.display(), cause))?;
        self.offer_work_back();
        self.forget_old_state();
        say("Back at the quick save")
    }

    /// A row for each slot, with its picture.
    pub(super) fn slot_rows(&self, is_for_saving: bool, storage: &dyn Storage) -> Vec<Row> {
        let saved = storage.data_folder().and_then(|folder| storage.list(&folder.join(FOLDER)));
        let saved = saved.unwrap_or_default();
        let row = |slot| {
            let path = self.quick_save_path(slot, storage).ok();
            let entry = saved.iter().find(|entry| Some(&entry.path) == path.as_ref());
            let snapshot = entry.map(|entry| read(&entry.path, storage));
            let (picture, state) = match entry.zip(snapshot) {
                Some((entry, Ok(Snapshot { machine, .. }))) => {
                    (Picture::of(&machine, Exposure::Settled), age_in_words(entry.age))
                }
                Some(_) => (Picture::blank(), "damaged".into()),
                None => (Picture::blank(), "empty".into()),
            };
            let command =
                if is_for_saving { Command::QuickSave(slot) } else { Command::QuickLoad(slot) };
            let row = Row::new(format!("Slot {slot}, {state}"), command);
            Row { thumbnail: Some(picture.into()), ..row.enabled(is_for_saving || entry.is_some()) }
        };
        (1..=SLOTS).map(row).collect()
    }
}
