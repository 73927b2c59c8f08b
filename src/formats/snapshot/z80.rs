//! Z80: versions 1 to 3 are read, and version 3 is written.

use super::{Snapshot, SnapshotFormat, blank_machine, fill_bank, interrupt_mode, models};
use crate::formats::bytes::{Bytes, Result, words};
use crate::machine::{AddedAy, Joystick, Latches, Machine, Model, PAGE_SIZE};
use crate::z80::Cpu;

const MARK: u8 = 0xED;
const ISSUE_2: u8 = 0x04;
const COMPRESSED: u8 = 0x20;
/// In byte 37.
const HAS_AY: u8 = 0x04;
const FULLER_BOX: u8 = 0x40;
const MODIFIED_HARDWARE: u8 = 0x80;
/// A page of this length is not compressed.
const PLAIN_PAGE: u16 = 0xFFFF;
/// The end of a compressed file of version 1.
pub const END_MARK: &[u8] = &[0, MARK, MARK, 0];
/// After the last page, this begins the levels of a game that loads in parts.
const LEVEL_DATA: &[u8] = b"\0\0\0SLT";
/// Where version 3 has the keys of a user-defined joystick.
const JOYSTICK_KEYS: usize = 63;
/// By the top two bits of byte 29. Kind 0 is the cursor keys, which need no interface, and is also
/// what a file with no joystick has.
const JOYSTICKS: [Option<Joystick>; 4] =
    [None, Some(Joystick::Kempston), Some(Joystick::Sinclair2), Some(Joystick::Sinclair)];
/// In version 3, kind 2 is any five keys. These are 1 to 5 as libspectrum expects them: a half-row
/// and a mask for each, and then their names.
const KEYS_1_TO_5: [u8; 20] = *b"\x03\x0F\x03\x08\x03\x04\x03\x02\x03\x011\x002\x003\x004\x005\x00";

pub fn has_extended_header(file: &[u8]) -> bool {
    file.get(6..8) == Some(&[0, 0]) && matches!(file.get(30..32), Some([23 | 54 | 55, 0]))
}

pub fn read(file: &[u8]) -> Result<Snapshot> {
    let mut bytes = Bytes::new(file);
    let mut header = bytes.section(30)?;
    let mut cpu = Cpu::default();
    [cpu.a, cpu.f] = header.array()?;
    [cpu.bc, cpu.hl, cpu.pc, cpu.sp] = header.words()?;
    let [i, r, flags] = header.array()?;
    let flags = if flags == 0xFF { 1 } else { flags };
    cpu.i = i;
    cpu.set_r(r & 0x7F | flags << 7);
    [cpu.de, cpu.alt_bc, cpu.alt_de, cpu.alt_hl] = header.words()?;
    cpu.alt_af = header.u16()?.swap_bytes();
    [cpu.iy, cpu.ix] = header.words()?;
    let [iff1, iff2, settings] = header.array()?;
    (cpu.iff1, cpu.iff2) = (iff1 != 0, iff2 != 0);
    cpu.mode = interrupt_mode(settings & 3).map_err(|cause| format!("at offset 29: {cause}"))?;

    let mut snapshot = if cpu.pc == 0 {
        read_paged(&mut bytes)?
    } else {
        Snapshot::new(SnapshotFormat::Z80, read_version_1(bytes.rest(), flags & COMPRESSED != 0)?)
    };
    let machine = &mut snapshot.machine;
    machine.cpu = Cpu { pc: if cpu.pc == 0 { machine.cpu.pc } else { cpu.pc }, ..cpu };
    machine.devices.ula = flags >> 1 & 7;
    machine.devices.issue2 = settings & ISSUE_2 != 0;
    let is_version_3 = has_extended_header(file) && file[30] > 23;
    let keys = if is_version_3 { &file[JOYSTICK_KEYS..][..10] } else { &[] };
    let are_1_to_5 = keys == [0; 10] || keys.iter().step_by(2).all(|&half_row| half_row == 3);
    machine.devices.add_ons.joystick =
        JOYSTICKS[usize::from(settings >> 6)].filter(|&it| it != Joystick::Sinclair2 || are_1_to_5);
    Ok(snapshot)
}

fn read_version_1(stored: &[u8], is_compressed: bool) -> Result<Machine> {
    const RAM: usize = 3 * PAGE_SIZE;
    let packed = stored.strip_suffix(END_MARK).unwrap_or(stored);
    let ram = if is_compressed { decompress(packed, RAM) } else { stored.to_vec() };
    if ram.len() != RAM {
        return Err(format!("at offset 30: the RAM comes to {} bytes, not {RAM}", ram.len()).into());
    }
    let mut machine = Machine::new(Model::Spectrum48);
    for (bank, page) in [5, 2, 0].into_iter().zip(ram.chunks(PAGE_SIZE)) {
        fill_bank(&mut machine, bank, page)?;
    }
    machine.clock = machine.model().timing().interrupt;
    Ok(machine)
}

fn read_paged(bytes: &mut Bytes) -> Result<Snapshot> {
    let mut header = bytes.counted(2)?;
    let pc = header.u16()?;
    let [hardware, paging, timex, flags, ay_selected, ay_registers @ ..] = header.array::<21>()?;
    let is_version_2 = header.is_empty();
    let (model, unsupported_model) =
        models::of_z80(hardware, flags & MODIFIED_HARDWARE != 0, is_version_2)
            .ok_or_else(|| format!("at offset 34: hardware {hardware} is unknown"))?;
    let mut snapshot =
        Snapshot { unsupported_model, ..Snapshot::new(SnapshotFormat::Z80, blank_machine(model)) };
    if let Some(interface) = models::interface_of_z80(hardware, is_version_2) {
        snapshot.note_missing(interface);
    }
    let machine = &mut snapshot.machine;
    machine.cpu.pc = pc;
    if flags & HAS_AY != 0 {
        machine.devices.add_ay(if flags & FULLER_BOX != 0 {
            AddedAy::FullerBox
        } else {
            AddedAy::Melodik
        });
    }
    machine.devices.ay.selected = ay_selected;
    machine.devices.ay.registers = ay_registers;
    machine.clock = model.timing().interrupt;
    if let (Ok(low), Ok(high)) = (header.u16(), header.u8()) {
        // A count down through each quarter of the frame, and a count of quarters that starts at 3.
        let quarter = model.timing().frame / 4;
        machine.clock =
            (((u32::from(high) + 1) % 4 + 1) * quarter).saturating_sub(u32::from(low) + 1);
    }
    // Port 1FFD is the last byte of the longest header.
    let plus3 = header.take(28).and_then(|_| header.u8()).unwrap_or(0);
    machine.memory.set_latches(Latches { banks: paging, plus3, dock: paging, timex });

    let mut filled = Vec::new();
    while !bytes.is_empty() && !bytes.starts_with(LEVEL_DATA) {
        let offset = bytes.offset;
        let bank = read_page(bytes, machine)
            .map_err(|cause| format!("the page at offset {offset}: {cause}"))?;
        filled.extend(bank.filter(|bank| !filled.contains(bank)));
    }
    if bytes.starts_with(LEVEL_DATA) {
        let message = "its level data (SLT) is ignored, so the game cannot load further levels";
        snapshot.left_out.push(message.into());
    }
    snapshot.finish_memory(model, &filled)?;
    Ok(snapshot)
}

fn page_number(model: Model, bank: u8) -> u8 {
    match (model.has_banks(), bank) {
        (false, 2) => 4,
        (false, 0) => 5,
        _ => bank + 3,
    }
}

/// Returns the bank, or none for a page of some interface's ROM.
fn read_page(bytes: &mut Bytes, machine: &mut Machine) -> Result<Option<u8>> {
    let length = bytes.u16()?;
    let number = bytes.u8()?;
    let stored = bytes.take(if length == PLAIN_PAGE { PAGE_SIZE } else { length.into() })?;
    let model = machine.model();
    let bank = model.banks().iter().copied().find(|&bank| page_number(model, bank) == number);
    if let Some(bank) = bank {
        fill_bank(
            machine,
            bank,
            &if length == PLAIN_PAGE { stored.to_vec() } else { decompress(stored, PAGE_SIZE) },
        )?;
    }
    Ok(bank)
}

/// `ED ED count byte` is a run. It stops once past `wanted` bytes.
fn decompress(mut packed: &[u8], wanted: usize) -> Vec<u8> {
    let mut bytes = Vec::with_capacity(wanted);
    while bytes.len() <= wanted {
        let (count, byte, rest) = match packed {
            [MARK, MARK, count, byte, rest @ ..] => (*count, *byte, rest),
            [byte, rest @ ..] => (1, *byte, rest),
            [] => break,
        };
        bytes.extend(std::iter::repeat_n(byte, count.into()));
        packed = rest;
    }
    bytes
}

fn compress(mut bytes: &[u8]) -> Vec<u8> {
    let mut packed = Vec::new();
    while let Some(&byte) = bytes.first() {
        let mut count = bytes.iter().take(255).take_while(|&&next| next == byte).count();
        if count >= 5 || count >= 2 && byte == MARK {
            packed.extend([MARK, MARK, count as u8, byte]);
        } else {
            // The byte after a lone ED is never part of a run, or the two marks would be misread.
            count = if byte == MARK { bytes.len().min(2) } else { 1 };
            packed.extend(&bytes[..count]);
        }
        bytes = &bytes[count..];
    }
    packed
}

pub fn write(machine: &Machine) -> Vec<u8> {
    let Machine { cpu, devices, .. } = machine;
    let model = machine.model();
    // There is no halted state, so the HALT is run again, unless an interrupt is about to end it.
    let is_waking = cpu.iff1 && machine.clock < model.timing().interrupt;
    let pc = cpu.pc.wrapping_sub((cpu.halted && !is_waking).into());
    let quarter = model.timing().frame / 4;
    let joystick = JOYSTICKS.iter().position(|&kind| kind == devices.add_ons.joystick).unwrap_or(0);

    let mut file = vec![cpu.a, cpu.f];
    file.extend(words(&[cpu.bc, cpu.hl, 0, cpu.sp]));
    file.extend([cpu.i, cpu.r() & 0x7F, cpu.r() >> 7 | devices.border() << 1]);
    file.extend(words(&[
        cpu.de,
        cpu.alt_bc,
        cpu.alt_de,
        cpu.alt_hl,
        cpu.alt_af.swap_bytes(),
        cpu.iy,
        cpu.ix,
    ]));
    file.extend([
        cpu.iff1.into(),
        cpu.iff2.into(),
        cpu.mode as u8 | (u8::from(devices.issue2) * ISSUE_2) | (joystick as u8) << 6,
    ]);
    let (hardware, is_modified) = models::to_z80(model);
    let latches = machine.memory.latches();
    let has_port_1ffd = model.has_port_1ffd();
    let flags = match devices.add_ons.added_ay {
        None => 0,
        Some(AddedAy::Melodik) => HAS_AY,
        Some(AddedAy::FullerBox) => HAS_AY | FULLER_BOX,
    };
    file.extend(words(&[54 + u16::from(has_port_1ffd), pc]));
    // No model has both of the latches that share a byte.
    file.extend([hardware, latches.banks | latches.dock, latches.timex]);
    file.extend([flags | (u8::from(is_modified) * MODIFIED_HARDWARE), devices.ay.selected]);
    file.extend(devices.ay.registers);
    file.extend(words(&[(quarter - machine.clock % quarter - 1) as u16]));
    // The two FFs say that the bottom 16K is ROM.
    file.extend([((machine.clock / quarter + 3) % 4) as u8, 0, 0, 0, 0xFF, 0xFF]);
    if devices.add_ons.joystick == Some(Joystick::Sinclair2) {
        file.extend(KEYS_1_TO_5);
    }
    file.resize(32 + 54, 0);
    file.extend(has_port_1ffd.then_some(latches.plus3));
    for &bank in model.banks() {
        let plain = machine.memory.bank(bank);
        let packed = compress(machine.memory.bank(bank));
        let (length, stored) = if packed.len() < PAGE_SIZE {
            (packed.len() as u16, &packed[..])
        } else {
            (PLAIN_PAGE, plain)
        };
        file.extend(words(&[length]).into_iter().chain([page_number(model, bank)]));
        file.extend(stored);
    }
    file
}
