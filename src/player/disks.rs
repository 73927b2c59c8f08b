//! The disk in the drive. Its own image is never written: changes go to a copy in the data folder,
//! which is offered when that disk is next opened.
//!
//! A copy is written over only by work that went on from it. After going back to an older disk, as by
//! declining the offer or by a quick load, changes go to a new copy.

use std::cmp::Reverse;
use std::collections::HashMap;
use std::path::{Path, PathBuf};

use super::host::{Entry, Host, Storage};
use super::kept_file::KeptFile;
use super::{Command, Done, Offer, Player, file_name, say};
use crate::diagnostic::{Code, Diagnostic};
use crate::driver::{Driver, Input, Target, open_disk};
use crate::error::{Error, Result};
use crate::formats::{self, Opened};
use crate::machine::disk::Disk;
use crate::setup::{NamedFile, Setup};
use crate::timeline::ChangedDisks;

const FOLDER: &str = "changed-disks";

#[derive(Default)]
pub struct KeptDisks {
    changes: ChangedDisks,
    /// The disk has been written to, and the drive has not rested since.
    is_mid_write: bool,
    /// By the name of each disk's file, which is all that a quick save knows of it.
    copies: HashMap<String, DiskCopy>,
}

struct DiskCopy {
    /// What the names of this disk's copies begin with.
    stem: String,
    file: KeptFile,
    /// What that file holds.
    disk: Disk,
}

/// The newest first.
pub fn all_copies(storage: &dyn Storage) -> Vec<Entry> {
    let entries = storage.data_folder().and_then(|folder| storage.list(&folder.join(FOLDER)));
    let mut entries = entries.unwrap_or_default();
    entries.retain(|it| formats::disk::format_named(&formats::extension(&it.path)).is_some());
    // A browser's files have no age, but later ones have higher numbers.
    entries.sort_by_key(|it| (it.age, Reverse((it.path.as_os_str().len(), it.path.clone()))));
    entries
}

impl DiskCopy {
    /// The name is a stored format: see `docs/formats.md`. It goes by content, so that a disk keeps
    /// its copies when it is moved, and one that has been made again is offered none that are stale.
    fn of(disk: &Disk) -> Self {
        let mut checksum = flate2::Crc::new();
        for cylinder in 0..disk.cylinders() {
            let tracks = (0..disk.sides()).map(|side| disk.track(cylinder, side));
            tracks.flat_map(|it| &it.sectors).for_each(|sector| checksum.update(&sector.data));
        }
        let stem = format!("{}-{:08x}", Target::File((*disk.name).into()).stem(), checksum.sum());
        Self { stem, file: KeptFile::default(), disk: disk.clone() }
    }
}

impl KeptDisks {
    /// Call when a disk has gone into the drive. Returns the offer of its newest copy.
    pub fn meet(&mut self, disk: &Disk, storage: &dyn Storage) -> Option<Offer> {
        let path = Path::new(&*disk.name);
        let name = file_name(path);
        if self.copies.get(&name).is_some_and(|it| it.file.path().is_some() && it.disk == *disk) {
            return None;
        }
        let mut copy = DiskCopy::of(disk);
        if storage.is_own(path) {
            copy.stem = Target::File(path.into()).stem();
            copy.file = KeptFile::holding(path.into(), storage.read(path).unwrap_or_default());
            self.copies.insert(name, copy);
            return None;
        }
        let newest =
            all_copies(storage).into_iter().find(|it| file_name(&it.path).starts_with(&copy.stem));
        let text = format!("What was saved on {name} has been kept");
        self.copies.insert(name, copy);
        Some(Offer {
            text,
            action: "Go on with it".into(),
            command: Command::UseDiskCopy(newest?.path),
        })
    }

    /// Call when the machine has been put back or replaced.
    pub fn after_jump(&mut self, driver: &Driver) {
        if let Some(disk) = driver.disk()
            && let Some(copy) = self.copies.get_mut(&file_name(&*disk.name))
            && copy.disk != *disk
        {
            copy.file = KeptFile::default();
        }
    }

    pub fn is_mid_write(&self) -> bool {
        self.is_mid_write
    }

    /// Returns notices.
    pub fn after_frame(&mut self, driver: &Driver, storage: &dyn Storage) -> Vec<Diagnostic> {
        self.is_mid_write |= driver.drive().is_some_and(|it| it.was_written);
        self.is_mid_write &= driver.is_disk_busy();
        self.changes.note(driver).map(|disk| self.keep(disk, storage)).unwrap_or_default()
    }

    /// Keeps any change at once, without waiting for the drive to rest. Returns notices.
    pub fn flush(&mut self, storage: &dyn Storage) -> Vec<Diagnostic> {
        self.is_mid_write = false;
        self.changes.take().map(|disk| self.keep(disk, storage)).unwrap_or_default()
    }

    fn keep(&mut self, disk: Disk, storage: &dyn Storage) -> Vec<Diagnostic> {
        let copy = self.copies.entry(file_name(&*disk.name)).or_insert_with(|| DiskCopy::of(&disk));
        let is_first = copy.file.path().is_none();
        let kept = formats::disk::image_to_keep(&disk).and_then(|(format, bytes, warning)| {
            let stem = storage.data_folder()?.join(FOLDER).join(&copy.stem);
            copy.file.write(&stem, format.extension(), bytes, storage).map(|_| warning)
        });
        copy.disk = disk;
        match kept {
            Ok(warning) if is_first => {
                let name = file_name(&*copy.disk.name);
                let message = format!(
                    "what is saved on {name} goes to a copy, which is offered when it is next opened"
                );
                [Diagnostic::note(Code::Save, message)].into_iter().chain(warning).collect()
            }
            Ok(_) => Vec::new(),
            Err(error) => {
                vec![
                    error
                        .as_warning()
                        .with_help("the disk's changes are not being kept, so save it yourself"),
                ]
            }
        }
    }
}

impl Player {
    /// Changes the disk, and leaves the program running.
    pub fn insert_disk(&mut self, opened: Opened, storage: &dyn Storage) -> Result<()> {
        let (disk, notices) = open_disk(opened)?;
        self.change_disk(Input::InsertDisk(disk.clone()), storage)?;
        self.notices.conclude(say(format!("{} is in the drive", file_name(&*disk.name))));
        self.notices.tell(&notices);
        self.notices.offer(self.disks.meet(&disk, storage));
        Ok(())
    }

    pub(super) fn insert_blank_disk(&mut self, storage: &dyn Storage) -> Done {
        let format = self.driver().disk_format().ok_or(Error::input("there is no disk drive"))?;
        let mut disk = formats::disk::blank(format);
        disk.name = format!("new.{}", format.extension()).into();
        self.change_disk(Input::InsertDisk(disk.clone()), storage)?;
        self.disks.copies.insert(disk.name.to_string(), DiskCopy::of(&disk));
        say("A new disk is in the drive. The Disk menu lists it once it has been saved on")
    }

    pub(super) fn change_disk(&mut self, input: Input, storage: &dyn Storage) -> Result<()> {
        self.notices.tell(&self.disks.flush(storage));
        self.engine.apply(input)?;
        self.notices.withdraw(|command| matches!(command, Command::UseDiskCopy(_)));
        Ok(())
    }

    /// Puts a copy in place of its disk. A program that started with that disk starts again.
    pub(super) fn use_disk_copy(&mut self, path: PathBuf, host: &mut dyn Host) -> Done {
        let Some(name) = self.driver().disk().map(|it| it.name.clone()) else { return Ok(None) };
        let Some(stem) = self.disks.copies.get(&file_name(&*name)).map(|it| it.stem.clone()) else {
            return Ok(None);
        };
        let bytes = host.storage().read(&path)?;
        let opened = Opened::of_bytes(&name, &bytes)?;
        let file = self.engine.file().clone();
        if file.start.disk().is_some_and(|it| it.name == name) && !file.start.origin().is_snapshot {
            let disk = Some(NamedFile { name: name.to_string(), bytes: bytes.clone().into() });
            let loaded = self.load_again(&Setup { disk, ..file.setup.clone() }, host.storage())?;
            self.replace_program(file.target.clone(), &file.setup, loaded, host)?;
        } else {
            self.insert_disk(opened, host.storage())?;
        }
        if let Some(disk) = self.driver().disk().cloned() {
            let copy = DiskCopy { stem, file: KeptFile::holding(path, bytes), disk };
            self.disks.copies.insert(file_name(&*name), copy);
        }
        self.notices.withdraw(|command| matches!(command, Command::UseDiskCopy(_)));
        say("The disk is as you left it")
    }
}
