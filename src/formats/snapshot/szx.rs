//! SZX (ZX-State) 1.5: tagged blocks. It is the one format that holds all of a machine.

use super::{
    Snapshot, SnapshotFormat, blank_machine, fill_bank, interrupt_mode, models, szx_disk,
    szx_extras, szx_missing,
};
use crate::formats::MOST_BYTES;
use crate::formats::bytes::{Bytes, Result, deflate, inflate, words};
use crate::formats::tape::{TapeFile, TapeFormat, tap};
use crate::machine::{
    AddOns, CartridgeBank, CartridgeChunk, LARGEST_ROM_FILE, Latches, Machine, PAGE_SIZE,
    SLOT_SIZE, supply_rom,
};
use crate::z80::Previous;

pub const MAGIC: &[u8] = b"ZXST";

/// In the header.
const LATE_TIMING: u8 = 1;
/// In a page's flags.
const COMPRESSED: u16 = 1;
const CARTRIDGE_RAM: u16 = 2;
const IN_DOCK: u16 = 4;
/// In the KEYB block.
const NO_JOYSTICK: u8 = 8;
const AFTER_EI: u8 = 1;
const HALTED: u8 = 2;
const FLAGS_SET: u8 = 4;
const HALT: u8 = 0x76;
/// A sound file has a few dozen. Each may unpack to a page, so their number bounds the work.
const MOST_BLOCKS: usize = 256;

pub fn read(file: &[u8]) -> Result<Snapshot> {
    let mut bytes = Bytes::new(file);
    let [.., major, minor, id, flags] = bytes.array::<8>()?;
    if major > 1 {
        return Err(format!("it is SZX {major}.{minor}, and typein reads version 1").into());
    }
    let (model, unsupported_model) = *models::SZX
        .get(usize::from(id))
        .ok_or_else(|| format!("at offset 6: machine {id} is unknown"))?;
    let mut snapshot =
        Snapshot { unsupported_model, ..Snapshot::new(SnapshotFormat::Szx, blank_machine(model)) };
    snapshot.machine.set_late(flags & LATE_TIMING != 0);
    let mut filled = Vec::new();
    let mut tags = Vec::new();
    let mut creator = &[][..];
    while !bytes.is_empty() {
        let offset = bytes.offset;
        let tag: [u8; 4] = bytes.array()?;
        let outcome = bytes.counted(4).and_then(|mut block| match &tag {
            _ if tags.len() == MOST_BLOCKS => {
                Err(format!("a snapshot may have {MOST_BLOCKS} blocks").into())
            }
            b"RAMP" => read_page(&mut block, &mut snapshot.machine).map(|bank| filled.push(bank)),
            b"DOCK" => read_cartridge_chunk(&mut block, &mut snapshot.machine),
            b"CRTR" => {
                creator = block.rest();
                Ok(())
            }
            _ if tags.contains(&tag) => Ok(()),
            _ => read_block(&tag, block, &mut snapshot),
        });
        outcome.map_err(|cause| {
            format!("block {}, at offset {offset}: {cause}", tag.escape_ascii())
        })?;
        tags.push(tag);
    }
    if !tags.contains(b"Z80R") {
        return Err("it is cut short: the registers (block Z80R) are missing".into());
    }
    snapshot.finish_memory(model, &filled)?;
    let machine = &mut snapshot.machine;
    // Most emulators leave PC on the HALT, and we write it so.
    if machine.cpu.halted && machine.peek(machine.cpu.pc) == HALT {
        machine.cpu.pc = machine.cpu.pc.wrapping_add(1);
    }
    if libspectrum_version(creator).is_some_and(|version| version[..] <= [0, 5, 0][..]) {
        // It wrote A and F the wrong way round.
        machine.cpu.set_af(machine.cpu.af().swap_bytes());
        machine.cpu.alt_af = machine.cpu.alt_af.swap_bytes();
    }
    szx_extras::read(creator, &mut snapshot).map_err(|cause| format!("block CRTR: {cause}"))?;
    Ok(snapshot)
}

/// From the text that Fuse puts in the creator's block.
fn libspectrum_version(creator: &[u8]) -> Option<Vec<u32>> {
    let text = str::from_utf8(creator.get(36..)?.split(|&byte| byte == 0).next()?).ok()?;
    let numbers = text.split_once("libspectrum: ")?.1.split(|it: char| !it.is_ascii_digit());
    numbers.take(3).map(|number| number.parse().ok()).collect()
}

fn read_block(tag: &[u8; 4], mut block: Bytes, snapshot: &mut Snapshot) -> Result<()> {
    let whole = block.clone().rest();
    if let Some(hardware) = szx_missing::hardware_in(tag, whole) {
        snapshot.note_missing(hardware);
    }
    let machine = &mut snapshot.machine;
    for known in AddOns::SZX_BLOCKS.iter().copied().flatten().filter(|known| known.tag == tag) {
        (known.read)(&mut machine.devices, whole).ok_or("it is cut short")?;
    }
    match tag {
        b"Z80R" => read_registers(&mut block, machine)?,
        b"SPCR" => {
            let [border, banks, plus3, ula] = block.array()?;
            machine.devices.ula = ula & !7 | border & 7;
            machine.memory.set_latches(Latches { banks, plus3, ..machine.memory.latches() });
        }
        b"SCLD" => {
            let [dock, timex] = block.array()?;
            machine.memory.set_latches(Latches { dock, timex, ..machine.memory.latches() });
        }
        b"KEYB" => machine.devices.issue2 = block.u32()? & 1 != 0,
        b"B128" => szx_disk::read_b128(&mut block, machine)?,
        b"ROM\0" => {
            let [flags, _, _] = block.words()?;
            let image = unpacked(block.rest(), flags & COMPRESSED != 0, LARGEST_ROM_FILE)?;
            supply_rom(&image);
            machine.set_rom(&image).map_err(|error| error.to_string())?;
        }
        b"TAPE" => {
            if let Err(cause) = read_tape(&mut block, machine) {
                snapshot.left_out.push(format!("its tape is left out: {cause}"));
            }
        }
        _ => {}
    }
    Ok(())
}

fn read_tape(block: &mut Bytes, machine: &mut Machine) -> Result<()> {
    // Its sizes and its extension come after these.
    let [step, flags, ..] = block.words::<14>()?;
    if flags & 1 == 0 {
        return Err("the snapshot has only the name of its file".into());
    }
    let file = unpacked(block.rest(), flags & 2 != 0, MOST_BYTES)?;
    let format = TapeFormat::of(&file).or(tap::is_possible(&file).then_some(TapeFormat::Tap));
    let tape = TapeFile::read(&file, format.ok_or("it is not a tape that typein knows")?)?.tape;
    machine.devices.deck.insert(tape.into());
    machine.devices.deck.position.step = step.into();
    Ok(())
}

fn read_registers(block: &mut Bytes, machine: &mut Machine) -> Result<()> {
    let cpu = &mut machine.cpu;
    cpu.set_af(block.u16()?);
    [
        cpu.bc, cpu.de, cpu.hl, cpu.alt_af, cpu.alt_bc, cpu.alt_de, cpu.alt_hl, cpu.ix, cpu.iy,
        cpu.sp, cpu.pc,
    ] = block.words()?;
    let [i, r, iff1, iff2, mode] = block.array()?;
    let clock = block.u32()?;
    let [_, flags] = block.array()?;
    cpu.i = i;
    cpu.set_r(r);
    [cpu.iff1, cpu.iff2] = [iff1 != 0, iff2 != 0];
    cpu.mode = interrupt_mode(mode)?;
    cpu.halted = flags & HALTED != 0;
    cpu.memptr = block.u16()?;
    cpu.previous = match flags {
        _ if flags & AFTER_EI != 0 => Previous::EnabledInterrupts,
        _ if flags & FLAGS_SET != 0 => Previous::SetFlags,
        _ => Previous::Plain,
    };
    machine.clock = clock % machine.model().timing().frame;
    Ok(())
}

fn read_page(block: &mut Bytes, machine: &mut Machine) -> Result<u8> {
    let flags = block.u16()?;
    let bank = block.u8()?;
    if machine.model().banks().contains(&bank) {
        fill_bank(machine, bank, &unpacked(block.rest(), flags & COMPRESSED != 0, PAGE_SIZE)?)?;
    }
    Ok(bank)
}

fn read_cartridge_chunk(block: &mut Bytes, machine: &mut Machine) -> Result<()> {
    let flags = block.u16()?;
    let slot = usize::from(block.u8()?);
    let bytes = unpacked(block.rest(), flags & COMPRESSED != 0, SLOT_SIZE)?.into_boxed_slice();
    let (Ok(bytes), ..8) = (bytes.try_into(), slot) else {
        return Err("it is not one of a cartridge's eight 8K chunks".into());
    };
    let bank = if flags & IN_DOCK != 0 { CartridgeBank::Dock } else { CartridgeBank::Exrom };
    if machine.model().record().paging.takes_cartridges {
        machine.plug_in(&CartridgeChunk { bank, slot, is_ram: flags & CARTRIDGE_RAM != 0, bytes });
    }
    Ok(())
}

fn unpacked(stored: &[u8], is_compressed: bool, most: usize) -> Result<Vec<u8>> {
    if is_compressed { inflate(stored, most) } else { Ok(stored.to_vec()) }
}

pub fn write(machine: &Machine, progress: &[u8]) -> Vec<u8> {
    let devices = &machine.devices;
    let model = machine.model();
    let flags = u8::from(devices.is_late()) * LATE_TIMING;
    let mut file = [MAGIC, &[1, 5, models::to_szx(model), flags]].concat();
    let size = |bytes: &[u8]| (bytes.len() as u32).to_le_bytes();
    let mut add = |tag: &[u8; 4], parts: &[&[u8]]| {
        let length: usize = parts.iter().map(|part| part.len()).sum();
        file.extend(tag.iter().chain(&(length as u32).to_le_bytes()));
        parts.iter().for_each(|part| file.extend_from_slice(part));
    };
    add(b"CRTR", &[&szx_extras::write(machine, progress)]);
    add(b"Z80R", &[&registers(machine)]);
    let latches = machine.memory.latches();
    add(b"SPCR", &[&[devices.border(), latches.banks, latches.plus3, devices.ula], &[0; 4]]);
    if model.has_timex_video() {
        add(b"SCLD", &[&[latches.dock, latches.timex]]);
    }
    for CartridgeChunk { bank, slot, is_ram, bytes } in machine.memory.cartridge() {
        let flags = COMPRESSED
            | (u16::from(is_ram) * CARTRIDGE_RAM)
            | (u16::from(bank == CartridgeBank::Dock) * IN_DOCK);
        add(b"DOCK", &[&words(&[flags]), &[slot as u8], &deflate(&*bytes)]);
    }
    add(b"KEYB", &[&[devices.issue2.into(), 0, 0, 0, NO_JOYSTICK]]);
    for block in AddOns::SZX_BLOCKS.iter().copied().flatten() {
        if let Some(bytes) = (block.write)(devices) {
            add(block.tag, &[&bytes]);
        }
    }
    if let Some(bytes) = szx_disk::write_b128(machine) {
        add(b"B128", &[&bytes]);
    }
    if devices.add_ons.plus3_disk.is_some() {
        add(b"+3\0\0", &[&[1, latches.is_motor_on().into()]]);
    }
    let rom = machine.memory.rom();
    if !rom.is_stock() {
        add(b"ROM\0", &[&words(&[1]), &size(&rom.image), &deflate(&rom.image)]);
    }
    let tape = &devices.deck.tape().file;
    if !tape.is_empty() {
        let packed = deflate(tape);
        let step = u16::try_from(devices.deck.position.step).unwrap_or(0);
        let extension = format!(
            "{:\0<16}",
            format!("{:?}", TapeFormat::of(tape).unwrap_or(TapeFormat::Tap)).to_lowercase()
        );
        add(
            b"TAPE",
            &[&words(&[step, 3]), &size(tape), &size(&packed), extension.as_bytes(), &packed],
        );
    }
    // RAM comes last, so that a file cut between two blocks is seen to be cut.
    for &bank in model.banks() {
        add(b"RAMP", &[&[1, 0, bank], &deflate(machine.memory.bank(bank))]);
    }
    file
}

fn registers(machine: &Machine) -> Vec<u8> {
    let cpu = &machine.cpu;
    let pc = cpu.pc.wrapping_sub(cpu.halted.into());
    let states = [
        (cpu.previous.delays_interrupt(), AFTER_EI),
        (cpu.halted, HALTED),
        (cpu.previous.did_set_flags(), FLAGS_SET),
    ];
    let mut block = words(&[
        cpu.af(),
        cpu.bc,
        cpu.de,
        cpu.hl,
        cpu.alt_af,
        cpu.alt_bc,
        cpu.alt_de,
        cpu.alt_hl,
        cpu.ix,
        cpu.iy,
        cpu.sp,
        pc,
    ]);
    block.extend([cpu.i, cpu.r(), cpu.iff1.into(), cpu.iff2.into(), cpu.mode as u8]);
    block.extend(machine.clock.to_le_bytes());
    block.push(machine.model().timing().interrupt.saturating_sub(machine.clock) as u8);
    block.push(states.into_iter().filter(|state| state.0).map(|state| state.1).sum());
    block.extend(cpu.memptr.to_le_bytes());
    block
}
