//! Disks in a `.szx`. Its own blocks have only a controller's registers, and Fuse reads no disk from
//! one, so the whole state goes with our extras.

use serde::{Deserialize, Serialize};

use crate::formats::MOST_BYTES;
use crate::formats::bytes::{Bytes, Result, deflate, inflate};
use crate::machine::disk::{Disk, DiskFormat, Drive, Sector, Upd765, Wd1793};
use crate::machine::{Beta, Machine, PAGE_SIZE, tr_dos};

/// In the B128 block's flags.
const CONNECTED: u32 = 1;
const OWN_ROM: u32 = 2;
const PAGED: u32 = 4;
const COMPRESSED: u32 = 32;
/// By their stored numbers.
const FORMATS: [DiskFormat; 3] = [DiskFormat::Dsk, DiskFormat::Trd, DiskFormat::Scl];

#[derive(Serialize, Deserialize)]
struct State {
    drive: Drive,
    upd765: Option<Upd765>,
    wd1793: Option<Wd1793>,
    /// The checksum of a known version.
    tr_dos: Option<String>,
}

/// A Pentagon's is left out until it has been used.
fn used_beta(machine: &Machine) -> Option<&Beta> {
    let is_built_in = machine.model().record().ports.disk.is_some();
    let beta = machine.devices.add_ons.beta.as_ref();
    beta.filter(|beta| !is_built_in || beta.is_paged || !beta.rom.is_empty())
}

fn version_of(beta: &Beta) -> Option<&'static str> {
    tr_dos::supplied().find(|it| *it.1 == *beta.rom).map(|it| it.0.sha1)
}

pub fn write_b128(machine: &Machine) -> Option<Vec<u8>> {
    let beta = used_beta(machine)?;
    let has_own_rom = !beta.rom.is_empty() && version_of(beta).is_none();
    let flags = CONNECTED
        | (u32::from(beta.is_paged) * PAGED)
        | (u32::from(has_own_rom) * (OWN_ROM | COMPRESSED));
    let chip = &beta.controller;
    let status = chip.status(&machine.devices.drive, machine.now());
    let registers = [1, beta.latch, chip.track, chip.sector, chip.data, status];
    let rom = if has_own_rom { deflate(&beta.rom) } else { Vec::new() };
    Some([&flags.to_le_bytes()[..], &registers, &rom].concat())
}

pub fn read_b128(block: &mut Bytes, machine: &mut Machine) -> Result<()> {
    let flags = block.u32()?;
    let [_, latch, track, sector, data, _] = block.array()?;
    if flags & (CONNECTED | PAGED) == 0 || !machine.model().takes(DiskFormat::Trd) {
        return Ok(());
    }
    let mut beta = Beta::default();
    if flags & OWN_ROM != 0 {
        let stored = block.rest();
        let rom = if flags & COMPRESSED != 0 { inflate(stored, PAGE_SIZE)? } else { stored.into() };
        if rom.len() != PAGE_SIZE {
            return Err(format!("its ROM is {} bytes long, not {PAGE_SIZE}", rom.len()).into());
        }
        beta.rom = rom.into();
    }
    beta.set_latch(latch);
    beta.controller.track = track;
    beta.controller.sector = sector;
    beta.controller.data = data;
    machine.devices.drive.put_head_on(track);
    machine.devices.add_ons.beta = Some(beta);
    if flags & PAGED != 0 {
        machine.page_add_on_rom_for(0);
    }
    Ok(())
}

/// It is empty for a machine that has no drive in use.
pub fn write(machine: &Machine) -> Vec<u8> {
    let beta = used_beta(machine);
    let state = State {
        drive: machine.devices.drive.clone(),
        upd765: machine.devices.add_ons.plus3_disk.clone(),
        wd1793: beta.map(|beta| beta.controller.clone()),
        tr_dos: beta.and_then(version_of).map(Into::into),
    };
    if state.upd765.is_none() && beta.is_none() {
        return Vec::new();
    }
    let mut bytes = Vec::new();
    add_counted(&mut bytes, &serde_json::to_vec(&state).expect("it has only plain fields"));
    if let Some(disk) = &state.drive.disk {
        write_disk(disk, &mut bytes);
    }
    deflate(&bytes)
}

fn add_counted(bytes: &mut Vec<u8>, part: &[u8]) {
    bytes.extend((part.len() as u32).to_le_bytes().iter().chain(part));
}

/// No disk format holds all that a controller can write.
fn write_disk(disk: &Disk, bytes: &mut Vec<u8>) {
    let name = disk.name.rsplit(['/', '\\']).next().unwrap_or_default();
    add_counted(bytes, name.as_bytes());
    let format = FORMATS.iter().position(|&it| it == disk.format).unwrap_or(0) as u8;
    let marks = [disk.is_changed, disk.lost.is_some()].map(u8::from);
    bytes.extend([format, disk.cylinders(), disk.sides()].iter().chain(&marks));
    for (cylinder, side) in places(disk) {
        let track = disk.track(cylinder, side);
        bytes.extend([track.size_code, track.gap, track.filler]);
        bytes.extend((track.sectors.len() as u16).to_le_bytes());
        for sector in &track.sectors {
            bytes.extend(<[u8; 4]>::from(sector.id).iter().chain(&sector.status));
            add_counted(bytes, &sector.data);
        }
    }
}

fn places(disk: &Disk) -> impl Iterator<Item = (u8, u8)> + use<> {
    let sides = disk.sides();
    (0..disk.cylinders()).flat_map(move |cylinder| (0..sides).map(move |side| (cylinder, side)))
}

/// Says whether the TR-DOS that it was saved with is missing.
pub fn read(stored: &[u8], machine: &mut Machine) -> Result<bool> {
    let bytes = inflate(stored, 2 * MOST_BYTES)?;
    let mut bytes = Bytes::new(&bytes);
    let state: State = serde_json::from_slice(bytes.counted(4)?.rest())
        .map_err(|cause| format!("the drive's state is damaged: {cause}"))?;
    let model = machine.model();
    let devices = &mut machine.devices;
    devices.drive = state.drive;
    if !bytes.is_empty() {
        devices.drive.disk = Some(read_disk(&mut bytes)?).filter(|it| model.takes(it.format));
    }
    if let (Some(own), Some(stored)) = (&mut devices.add_ons.plus3_disk, state.upd765) {
        *own = stored;
    }
    let (Some(beta), Some(stored)) = (&mut devices.add_ons.beta, state.wd1793) else {
        return Ok(false);
    };
    beta.controller = stored;
    let Some(sha1) = state.tr_dos else { return Ok(false) };
    let Some((_, rom)) = tr_dos::supplied().find(|it| it.0.sha1 == sha1) else { return Ok(true) };
    beta.rom = rom.into();
    if beta.is_paged {
        machine.page_add_on_rom_for(0);
    }
    Ok(false)
}

fn read_disk(bytes: &mut Bytes) -> Result<Disk> {
    let name = String::from_utf8_lossy(bytes.counted(4)?.rest());
    let [format, cylinders, sides, is_changed, has_lost] = bytes.array()?;
    let (Some(&format), 1 | 2) = (FORMATS.get(usize::from(format)), sides) else {
        return Err("its disk is of no known kind".into());
    };
    let mut disk = Disk::new(format, cylinders, sides);
    disk.name = name.into();
    disk.is_changed = is_changed != 0;
    disk.lost = (has_lost != 0).then_some("something that its first image had");
    for (cylinder, side) in places(&disk) {
        let track = disk.track_mut(cylinder, side);
        [track.size_code, track.gap, track.filler] = bytes.array()?;
        for _ in 0..bytes.u16()? {
            let id = bytes.array::<4>()?.into();
            let status = bytes.array()?;
            track.sectors.push(Sector { id, status, data: bytes.counted(4)?.rest().into() });
        }
    }
    Ok(disk)
}
