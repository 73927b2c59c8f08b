//! Each program's quick saves: snapshots in the data folder, which other windows share.

use std::collections::HashMap;
use std::path::PathBuf;

use super::host::Storage;
use crate::driver::Target;
use crate::error::{Error, Result};
use crate::formats::snapshot::Snapshot;
use crate::formats::{Content, Opened};

pub const FOLDER: &str = "quick-saves";

/// One program's slots, which are counted from 1.
pub struct Slots<'a> {
    pub target: Option<&'a Target>,
    pub storage: &'a dyn Storage,
}

/// What this window knows of the slot that it quick-saves each program in.
#[derive(Default)]
pub struct QuickSaves(HashMap<Option<Target>, Known>);

struct Known {
    slot: u32,
    /// What the slot held when this window last looked. It is empty if there was no file.
    bytes: Vec<u8>,
    /// This window saved them.
    is_own: bool,
}

impl Slots<'_> {
    /// The name is a stored format: see `docs/formats.md`.
    pub fn path(&self, slot: u32) -> Result<PathBuf> {
        let program = match self.target {
            None => "prompt".into(),
            Some(Target::Game(game)) => format!("game-{}", game.name),
            Some(target @ Target::File(path)) => {
                let mut checksum = flate2::Crc::new();
                checksum.update(self.storage.resolve(path).as_os_str().as_encoded_bytes());
                format!("{}-{:08x}", target.stem(), checksum.sum())
            }
        };
        let name =
            if slot == 1 { format!("{program}.szx") } else { format!("{program}.{slot}.szx") };
        Ok(self.storage.data_folder()?.join(FOLDER).join(name))
    }

    pub fn is_used(&self, slot: u32) -> bool {
        self.path(slot).is_ok_and(|path| self.storage.is_file(&path))
    }

    pub fn load(&self, slot: u32) -> Result<Snapshot> {
        self.snapshot(slot, &self.storage.read(&self.path(slot)?)?)
    }

    fn snapshot(&self, slot: u32, bytes: &[u8]) -> Result<Snapshot> {
        let name = self.path(slot)?.display().to_string();
        match Opened::of_bytes(&name, bytes)?.content {
            Content::Snapshot(snapshot) => Ok(*snapshot),
            _ => Err(Error::in_file(name, "it is not a snapshot")),
        }
    }
}

impl QuickSaves {
    /// Call when a program is opened. A save that comes after that is another window's.
    pub fn look(&mut self, slots: &Slots) {
        self.known(slots);
    }

    fn known(&mut self, slots: &Slots) -> &mut Known {
        self.0.entry(slots.target.cloned()).or_insert_with(|| {
            let bytes = slots.path(1).and_then(|path| slots.storage.read(&path));
            Known { slot: 1, bytes: bytes.unwrap_or_default(), is_own: false }
        })
    }

    /// If another window has saved in the usual slot, this one moves to an empty slot. Returns it.
    pub fn save(&mut self, bytes: Vec<u8>, slots: &Slots) -> Result<u32> {
        let known = self.known(slots);
        let mut slot = known.slot;
        if !slots.storage.replace(&slots.path(slot)?, &known.bytes, &bytes)? {
            slot = 1;
            while !slots.storage.replace(&slots.path(slot)?, &[], &bytes)? {
                slot += 1;
            }
        }
        *known = Known { slot, bytes, is_own: true };
        Ok(slot)
    }

    /// The user has chosen the slot, having seen what it holds.
    pub fn save_in(&mut self, slot: u32, bytes: Vec<u8>, slots: &Slots) -> Result<()> {
        slots.storage.write(&slots.path(slot)?, &bytes)?;
        let known = self.known(slots);
        if known.slot == slot {
            *known = Known { slot, bytes, is_own: true };
        }
        Ok(())
    }

    /// This window's own save, whatever another has done since, or else the first slot's.
    pub fn load(&mut self, slots: &Slots) -> Result<Option<Snapshot>> {
        let known = self.known(slots);
        if !known.is_own {
            if !slots.is_used(known.slot) {
                return Ok(None);
            }
            known.bytes = slots.storage.read(&slots.path(known.slot)?)?;
        }
        slots.snapshot(known.slot, &known.bytes).map(Some)
    }
}
