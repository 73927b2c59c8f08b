//! The disk in the drive.

use super::{Driver, MissingRom, Origin};
use crate::basic::console;
use crate::diagnostic::{Code, Diagnostic, Remedy, Setting};
use crate::error::{Error, Result};
use crate::formats::{Content, Opened, disk};
use crate::machine::disk::{Disk, DiskFormat, Drive};
use crate::machine::{Machine, Model, SoundChange};
use crate::setup::Setup;

/// LODDRV and SAVDRV: the letters of the drives that +3 BASIC loads from and saves to.
const DEFAULT_DRIVES: u16 = 0x5B79;
const ON_TAPE: &[u8] = b"TT";
const ON_DISK: &[u8] = b"AA";
const EDITOR_PAGE: usize = 0;
const PLUS3_DOS_PAGE: usize = 2;

/// The disk that a file must be, and the notices about it.
pub fn open_disk(opened: Opened) -> Result<(Disk, Vec<Diagnostic>)> {
    let notices = opened.all_notices();
    match opened.content {
        Content::Disk(disk) => Ok((disk, notices)),
        _ => Err(Error::in_file(opened.name, "it is not a disk")),
    }
}

/// The disk that is in the drive at the start, and the notices about it.
pub(super) fn first_disk(
    setup: &Setup,
    opened: Option<&Opened>,
    origin: &Origin,
) -> Result<(Option<Disk>, Vec<Diagnostic>)> {
    if let Some(file) = &setup.disk {
        let (disk, notices) = open_disk(Opened::of_bytes(&file.name, &file.bytes)?)?;
        return Ok((Some(disk), notices));
    }
    Ok(match (opened, &origin.listing) {
        (Some(Opened { content: Content::Disk(own), .. }), _) => {
            (Some(own.clone()), disk::faults(own))
        }
        (Some(opened), Some(listing)) => {
            let disk = opened.attached_disk(&listing.program);
            let disk = disk.filter(|it| setup.model.is_none_or(|model| model.takes(it.format)));
            let named = |mut disk: Disk| {
                disk.name = origin.name[..].into();
                disk
            };
            (disk.map(named), Vec::new())
        }
        _ => (None, Vec::new()),
    })
}

/// A machine that could have had a Beta 128 is given one.
pub fn insert(machine: &mut Machine, disk: Disk) -> Result<()> {
    let model = machine.model();
    if !model.takes(disk.format) {
        let own = Model::for_disk(disk.format);
        let kind = if disk.format.is_tr_dos() { "TR-DOS" } else { "+3" };
        let message = format!("it is a {kind} disk, and a {model} has no drive for one");
        let error = Diagnostic::error(Code::Disk, message).in_file(&disk.name);
        let remedy = Remedy { setting: Setting::Machine(own), effect: "has one" };
        return Err(error.with_remedy(remedy).into());
    }
    if disk.format.is_tr_dos() {
        let mut beta = machine.devices.add_ons.beta.clone().unwrap_or_default();
        if !beta.fit_rom() {
            return Err(MissingRom::TrDos.error().in_file(&disk.name).into());
        }
        machine.devices.add_ons.beta = Some(beta);
    } else if machine.devices.drive.disk.is_none() && !may_load_more_tape(machine) {
        change_default_drives(machine, ON_TAPE, ON_DISK);
    }
    machine.devices.drive.change_disk(Some(disk));
    Ok(())
}

fn may_load_more_tape(machine: &Machine) -> bool {
    !machine.devices.deck.has_played_everything() && machine.memory.paged_rom() != Some(EDITOR_PAGE)
}

/// With no disk, a +3's LOAD and SAVE use the tape, as after `LOAD "t:"` and `SAVE "t:"`.
pub fn prefer_tape(machine: &mut Machine) {
    if machine.devices.drive.disk.is_none() {
        change_default_drives(machine, ON_DISK, ON_TAPE);
    }
}

fn change_default_drives(machine: &mut Machine, old: &[u8], new: &[u8]) {
    if machine.model().takes(DiskFormat::Dsk)
        && console::is_in_128_basic(machine)
        && machine.peek_word(DEFAULT_DRIVES).to_le_bytes() == old
    {
        machine.poke_bytes(DEFAULT_DRIVES, new);
    }
}

/// The drive, which must have a disk in it.
pub fn loaded_drive(machine: &mut Machine) -> Result<&mut Drive> {
    let drive = &mut machine.devices.drive;
    if drive.disk.is_none() {
        Err(Error::input("there is no disk in the drive"))
    } else {
        Ok(drive)
    }
}

impl Driver {
    /// None if the machine has no disk interface.
    pub fn drive(&self) -> Option<&Drive> {
        self.disk_format().map(|_| &self.machine.devices.drive)
    }

    pub fn disk(&self) -> Option<&Disk> {
        self.machine.devices.drive.disk.as_ref()
    }

    pub fn disk_format(&self) -> Option<DiskFormat> {
        self.machine.devices.disk_format()
    }

    pub fn is_disk_busy(&self) -> bool {
        self.machine.devices.drive.is_busy(self.machine.now())
    }

    /// The DOSes spend much of their time in delays of their own. A program that plays music
    /// while it loads is not waiting.
    pub(super) fn is_waiting_for_disk(&self) -> bool {
        let Machine { memory, devices, .. } = &self.machine;
        let is_in_dos = memory.has_add_on_rom()
            || memory.paged_rom() == Some(PLUS3_DOS_PAGE) && memory.latches().is_motor_on();
        (self.is_disk_busy() || is_in_dos && !self.is_listening())
            && self.waiting().is_none()
            && !devices.log.sound.iter().any(|it| !matches!(it.1, SoundChange::Tape { .. }))
    }
}
