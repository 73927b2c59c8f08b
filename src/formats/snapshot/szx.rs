//! SZX (ZX-State) 1.5: tagged blocks. It is the one format that holds all of a machine.

use super::{fill_bank, interrupt_mode, joystick, lacking, require_banks, szx_extras};
use crate::formats::MOST_BYTES;
use crate::formats::bytes::{Bytes, Result, deflate, inflate, words};
use crate::formats::tape::{TapeFile, TapeFormat};
use crate::machine::{Joystick, Latches, Machine, Model, Mouse, PAGE_SIZE, RomKind};
use crate::z80::Previous;

pub const MAGIC: &[u8] = b"ZXST";

const MACHINES: [&str; 17] = [
    "16K",
    "48K",
    "128K",
    "+2",
    "the Spectrum +2A",
    "the Spectrum +3",
    "the Spectrum +3e",
    "the Pentagon",
    "the Timex TC2048",
    "the Timex TC2068",
    "the Scorpion",
    "the Spectrum SE",
    "the Timex TS2068",
    "the Pentagon 512",
    "the Pentagon 1024",
    "the NTSC 48K",
    "the Spectrum 128Ke",
];
/// In the JOY block: the Kempston's port answers, whichever joysticks the players have.
const KEMPSTON_PORT: u8 = 1;
const KEMPSTON_MOUSE: u8 = 2;
const AFTER_EI: u8 = 1;
const HALTED: u8 = 2;
const FLAGS_SET: u8 = 4;
const HALT: u8 = 0x76;
/// A sound file has a few dozen. Each may unpack to a page, so their number bounds the work.
const MOST_BLOCKS: usize = 256;

/// The machine, and the driver's progress.
pub fn read(file: &[u8]) -> Result<(Machine, Vec<u8>)> {
    let mut bytes = Bytes::new(file);
    let [.., major, minor, id, _] = bytes.array::<8>()?;
    let mut machine = Machine::new(match id {
        _ if major > 1 => {
            return Err(format!("it is SZX {major}.{minor}, and typein reads version 1"));
        }
        0 | 1 => Model::Spectrum48,
        2 | 3 => Model::Spectrum128,
        _ => {
            return Err(lacking(
                MACHINES.get(usize::from(id)).unwrap_or(&"one that it does not know"),
            ));
        }
    });
    let (mut filled, mut tags, mut creator) = (Vec::new(), Vec::new(), &[][..]);
    while !bytes.is_empty() {
        let offset = bytes.offset;
        let tag: [u8; 4] = bytes.array()?;
        let outcome = bytes.counted(4).and_then(|mut block| match &tag {
            _ if tags.len() == MOST_BLOCKS => {
                Err(format!("a snapshot may have {MOST_BLOCKS} blocks"))
            }
            b"RAMP" => read_page(&mut block, &mut machine).map(|bank| filled.push(bank)),
            b"CRTR" => {
                creator = block.rest();
                Ok(())
            }
            _ if tags.contains(&tag) => Ok(()),
            _ => read_block(&tag, &mut block, &mut machine),
        });
        outcome.map_err(|cause| {
            format!("block {}, at offset {offset}: {cause}", tag.escape_ascii())
        })?;
        tags.push(tag);
    }
    if !tags.contains(b"Z80R") {
        return Err("it is cut short: the registers (block Z80R) are missing".into());
    }
    require_banks(&mut machine, &filled, id == 0)?;
    // Most emulators leave PC on the HALT, and we write it so.
    if machine.cpu.halted && machine.peek(machine.cpu.pc) == HALT {
        machine.cpu.pc = machine.cpu.pc.wrapping_add(1);
    }
    let progress = szx_extras::read(creator, &mut machine);
    Ok((machine, progress.map_err(|cause| format!("block CRTR: {cause}"))?.into()))
}

fn read_block(tag: &[u8; 4], block: &mut Bytes, machine: &mut Machine) -> Result<()> {
    let devices = &mut machine.devices;
    match tag {
        b"Z80R" => read_registers(block, machine)?,
        b"SPCR" => {
            let [border, paging, _, ula] = block.array()?;
            devices.ula = ula & !7 | border & 7;
            machine.memory.set_latches(Latches { banks: paging });
        }
        b"AY\0\0" => {
            (devices.ay.selected, devices.ay.registers) = (block.array::<2>()?[1], block.array()?)
        }
        b"KEYB" => {
            devices.issue2 = block.u32()? & 1 != 0;
            // The joystick that the keyboard stands in for is not in version 1.0.
            devices.joystick =
                joystick::of_szx(devices.joystick, block.take(1).unwrap_or_default());
        }
        b"JOY\0" => {
            let [flags, .., first, second] = block.array::<6>()?;
            let attached = (flags & KEMPSTON_PORT != 0).then_some(Joystick::Kempston);
            devices.joystick = joystick::of_szx(attached.or(devices.joystick), &[first, second]);
        }
        b"AMXM" => devices.mouse = (block.u8()? == KEMPSTON_MOUSE).then(Mouse::default),
        b"ROM\0" => {
            let (flags, _size) = (block.u16()?, block.u32()?);
            machine.set_rom(&unpacked(block.rest(), flags & 1 != 0, 2 * PAGE_SIZE)?)?;
        }
        b"TAPE" => {
            let ([step, flags], _sizes_and_extension) = (block.words()?, block.take(24)?);
            // Without bit 0 it is only the name of a file on someone else's disk.
            if flags & 1 != 0 {
                let file = unpacked(block.rest(), flags & 2 != 0, MOST_BYTES)?;
                let tape =
                    TapeFile::read(&file, TapeFormat::of(&file).unwrap_or(TapeFormat::Tap))?.tape;
                devices.deck.insert(tape.into());
                devices.deck.position.step = step.into();
            }
        }
        _ => {}
    }
    Ok(())
}

fn read_registers(block: &mut Bytes, machine: &mut Machine) -> Result<()> {
    let cpu = &mut machine.cpu;
    cpu.set_af(block.u16()?);
    [
        cpu.bc, cpu.de, cpu.hl, cpu.alt_af, cpu.alt_bc, cpu.alt_de, cpu.alt_hl, cpu.ix, cpu.iy,
        cpu.sp, cpu.pc,
    ] = block.words()?;
    let ([i, r, iff1, iff2, mode], clock, [_, flags]) =
        (block.array()?, block.u32()?, block.array()?);
    (cpu.i, cpu.iff1, cpu.iff2, cpu.mode) = (i, iff1 != 0, iff2 != 0, interrupt_mode(mode)?);
    cpu.set_r(r);
    (cpu.halted, cpu.memptr) = (flags & HALTED != 0, block.u16()?);
    cpu.previous = match flags {
        _ if flags & AFTER_EI != 0 => Previous::EnabledInterrupts,
        _ if flags & FLAGS_SET != 0 => Previous::SetFlags,
        _ => Previous::Plain,
    };
    machine.clock = clock % machine.model().timing().frame;
    Ok(())
}

fn read_page(block: &mut Bytes, machine: &mut Machine) -> Result<u8> {
    let (flags, bank) = (block.u16()?, block.u8()?);
    if machine.model().banks().contains(&bank) {
        fill_bank(machine, bank, &unpacked(block.rest(), flags & 1 != 0, PAGE_SIZE)?)?;
    }
    Ok(bank)
}

fn unpacked(stored: &[u8], is_compressed: bool, most: usize) -> Result<Vec<u8>> {
    if is_compressed { inflate(stored, most) } else { Ok(stored.to_vec()) }
}

fn machine_id(model: Model) -> u8 {
    match model {
        Model::Spectrum48 => 1,
        Model::Spectrum128 => 2,
    }
}

pub fn write(machine: &Machine, progress: &[u8]) -> Vec<u8> {
    let (devices, model) = (&machine.devices, machine.model());
    let mut file = [MAGIC, &[1, 5, machine_id(model), 0]].concat();
    let size = |bytes: &[u8]| (bytes.len() as u32).to_le_bytes();
    let mut add = |tag: &[u8; 4], parts: &[&[u8]]| {
        let length: usize = parts.iter().map(|part| part.len()).sum();
        file.extend(tag.iter().chain(&(length as u32).to_le_bytes()));
        parts.iter().for_each(|part| file.extend_from_slice(part));
    };
    add(b"CRTR", &[&szx_extras::write(machine, progress)]);
    add(b"Z80R", &[&registers(machine)]);
    add(b"SPCR", &[&[devices.border(), machine.memory.latches().banks, 0, devices.ula], &[0; 4]]);
    add(b"KEYB", &[&[devices.issue2.into(), 0, 0, 0, joystick::SZX_NONE]]);
    if let Some(kind) = devices.joystick {
        let flags = if kind == Joystick::Kempston { KEMPSTON_PORT } else { 0 };
        add(b"JOY\0", &[&[flags, 0, 0, 0, joystick::to_szx(kind), joystick::SZX_NONE]]);
    }
    if devices.mouse.is_some() {
        add(b"AMXM", &[&[KEMPSTON_MOUSE], &[0; 6]]);
    }
    if devices.has_ay() {
        add(b"AY\0\0", &[&[0, devices.ay.selected], &devices.ay.registers]);
    }
    let rom = machine.memory.rom();
    if rom.kind != RomKind::Stock {
        add(b"ROM\0", &[&words(&[1]), &size(&rom.image), &deflate(&rom.image)]);
    }
    let tape = &devices.deck.tape().file;
    if !tape.is_empty() {
        let (packed, step) =
            (deflate(tape), u16::try_from(devices.deck.position.step).unwrap_or(0));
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
        (cpu.previous.set_flags(), FLAGS_SET),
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
