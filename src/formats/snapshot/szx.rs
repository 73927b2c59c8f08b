//! SZX (ZX-State) 1.5: tagged blocks. It is the one format that holds all of a machine.

use super::{
    Nearest, fill_bank, interrupt_mode, joystick, models, require_banks, roomy, shrink_to,
    szx_extras,
};
use crate::formats::MOST_BYTES;
use crate::formats::bytes::{Bytes, Result, deflate, inflate, words};
use crate::formats::tape::{TapeFile, TapeFormat};
use crate::machine::{
    AddedAy, CartridgeBank, CartridgeChunk, Joystick, LARGEST_ROM_FILE, Latches, Machine, Mouse,
    PAGE_SIZE, SLOT_SIZE, supply_rom,
};
use crate::z80::Previous;

pub const MAGIC: &[u8] = b"ZXST";

/// In the AY block.
const FULLER_BOX: u8 = 1;
const MELODIK: u8 = 2;
/// In a page's flags.
const COMPRESSED: u16 = 1;
const CARTRIDGE_RAM: u16 = 2;
const IN_DOCK: u16 = 4;
/// In the B128 block.
const TR_DOS_IS_PAGED: u32 = 4;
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
pub fn read(file: &[u8]) -> Result<(Nearest, Vec<u8>)> {
    let mut bytes = Bytes::new(file);
    let [.., major, minor, id, _] = bytes.array::<8>()?;
    if major > 1 {
        return Err(format!("it is SZX {major}.{minor}, and typein reads version 1"));
    }
    let (model, mut lacked) = *models::SZX
        .get(usize::from(id))
        .ok_or_else(|| format!("at offset 6: machine {id} is unknown"))?;
    let mut machine = Machine::new(roomy(model));
    let (mut filled, mut tags, mut creator) = (Vec::new(), Vec::new(), &[][..]);
    while !bytes.is_empty() {
        let offset = bytes.offset;
        let tag: [u8; 4] = bytes.array()?;
        let outcome = bytes.counted(4).and_then(|mut block| match &tag {
            _ if tags.len() == MOST_BLOCKS => {
                Err(format!("a snapshot may have {MOST_BLOCKS} blocks"))
            }
            b"RAMP" => read_page(&mut block, &mut machine).map(|bank| filled.push(bank)),
            b"DOCK" => read_cartridge_chunk(&mut block, &mut machine),
            b"B128" => block.u32().map(|flags| {
                lacked = lacked
                    .or((flags & TR_DOS_IS_PAGED != 0).then_some("machine that is running TR-DOS"));
            }),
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
    let mut machine = shrink_to(model, machine, &mut filled);
    require_banks(&machine, &filled, lacked)?;
    // Most emulators leave PC on the HALT, and we write it so.
    if machine.cpu.halted && machine.peek(machine.cpu.pc) == HALT {
        machine.cpu.pc = machine.cpu.pc.wrapping_add(1);
    }
    let progress = szx_extras::read(creator, &mut machine);
    Ok(((machine, lacked), progress.map_err(|cause| format!("block CRTR: {cause}"))?.into()))
}

fn read_block(tag: &[u8; 4], block: &mut Bytes, machine: &mut Machine) -> Result<()> {
    let devices = &mut machine.devices;
    match tag {
        b"Z80R" => read_registers(block, machine)?,
        b"SPCR" => {
            let [border, banks, plus3, ula] = block.array()?;
            devices.ula = ula & !7 | border & 7;
            machine.memory.set_latches(Latches { banks, plus3, ..machine.memory.latches() });
        }
        b"SCLD" => {
            let [dock, timex] = block.array()?;
            machine.memory.set_latches(Latches { dock, timex, ..machine.memory.latches() });
        }
        b"AY\0\0" => {
            let [flags, selected] = block.array()?;
            (devices.ay.selected, devices.ay.registers) = (selected, block.array()?);
            if flags & (FULLER_BOX | MELODIK) != 0 && devices.ay_wiring().is_none() {
                devices.added_ay =
                    Some(if flags & MELODIK != 0 { AddedAy::Melodik } else { AddedAy::FullerBox });
            }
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
            let image = unpacked(block.rest(), flags & COMPRESSED != 0, LARGEST_ROM_FILE)?;
            supply_rom(&image);
            machine.set_rom(&image)?;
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
        fill_bank(machine, bank, &unpacked(block.rest(), flags & COMPRESSED != 0, PAGE_SIZE)?)?;
    }
    Ok(bank)
}

fn read_cartridge_chunk(block: &mut Bytes, machine: &mut Machine) -> Result<()> {
    let (flags, slot) = (block.u16()?, usize::from(block.u8()?));
    let bytes = unpacked(block.rest(), flags & COMPRESSED != 0, SLOT_SIZE)?.into_boxed_slice();
    let bytes = bytes
        .try_into()
        .ok()
        .filter(|_| slot < 8)
        .ok_or("it is not one of a cartridge's eight 8K chunks")?;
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
    let (devices, model) = (&machine.devices, machine.model());
    let mut file = [MAGIC, &[1, 5, models::to_szx(model), 0]].concat();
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
    add(b"KEYB", &[&[devices.issue2.into(), 0, 0, 0, joystick::SZX_NONE]]);
    if let Some(kind) = devices.joystick {
        let flags = if kind == Joystick::Kempston { KEMPSTON_PORT } else { 0 };
        add(b"JOY\0", &[&[flags, 0, 0, 0, joystick::to_szx(kind), joystick::SZX_NONE]]);
    }
    if devices.mouse.is_some() {
        add(b"AMXM", &[&[KEMPSTON_MOUSE], &[0; 6]]);
    }
    if devices.ay_wiring().is_some() {
        let flags = match devices.added_ay {
            None => 0,
            Some(AddedAy::Melodik) => MELODIK,
            Some(AddedAy::FullerBox) => FULLER_BOX,
        };
        add(b"AY\0\0", &[&[flags, devices.ay.selected], &devices.ay.registers]);
    }
    let rom = machine.memory.rom();
    if !rom.is_stock() {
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
