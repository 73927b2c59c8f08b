//! SNA: 27 bytes of registers, and the RAM. On the 48K, PC is on the stack.

use super::{Snapshot, SnapshotFormat, fill_bank, interrupt_mode};
use crate::formats::bytes::{Bytes, Result, words};
use crate::machine::{Latches, Machine, Model, PAGE_SIZE};

/// A 48K; a 128K; and a 128K with bank 2 or 5 on top, which is then stored twice.
pub const SIZES: [usize; 3] = [49_179, 131_103, 147_487];

/// The format tells only these two apart.
const MODELS: [Model; 2] = [Model::Spectrum48, Model::Spectrum128];

pub fn read(file: &[u8]) -> Result<Snapshot> {
    if !SIZES.contains(&file.len()) {
        return Err(format!(
            "it is {} bytes long, and an SNA is 49179, 131103 or 147487",
            file.len()
        )
        .into());
    }
    let mut machine = Machine::new(MODELS[usize::from(file.len() != SIZES[0])]);
    let mut bytes = Bytes::new(file);
    let cpu = &mut machine.cpu;
    cpu.i = bytes.u8()?;
    [cpu.alt_hl, cpu.alt_de, cpu.alt_bc, cpu.alt_af, cpu.hl, cpu.de, cpu.bc, cpu.iy, cpu.ix] =
        bytes.words()?;
    let [interrupts, r, f, a] = bytes.array()?;
    [cpu.iff1, cpu.iff2] = [interrupts & 4 != 0; 2];
    cpu.set_af(u16::from_le_bytes([f, a]));
    cpu.set_r(r);
    cpu.sp = bytes.u16()?;
    cpu.mode = interrupt_mode(bytes.u8()? & 3).map_err(|cause| format!("at offset 25: {cause}"))?;
    machine.devices.ula = bytes.u8()? & 7;
    // The format has no time. Just past the interrupt, a program gets a frame to find its feet.
    machine.clock = machine.model().timing().interrupt;

    let mut is_in_tr_dos = false;
    let mapped = bytes.take(3 * PAGE_SIZE)?;
    if machine.model().has_banks() {
        machine.cpu.pc = bytes.u16()?;
        let [paging, tr_dos] = bytes.array()?;
        is_in_tr_dos = tr_dos == 1;
        machine.memory.set_latches(Latches { banks: paging, ..Latches::default() });
        for bank in unmapped_banks(&machine) {
            fill_bank(&mut machine, bank, bytes.take(PAGE_SIZE)?)?;
        }
    }
    for (bank, page) in mapped_banks(&machine).into_iter().zip(mapped.chunks(PAGE_SIZE)) {
        fill_bank(&mut machine, bank, page)?;
    }
    if !machine.model().has_banks() {
        machine.cpu.pc = machine.peek_word(machine.cpu.sp);
        machine.cpu.sp = machine.cpu.sp.wrapping_add(2);
    }
    if is_in_tr_dos {
        machine.devices.add_ons.beta.get_or_insert_default();
        machine.page_add_on_rom_for(0);
    }
    Ok(Snapshot::new(SnapshotFormat::Sna, machine))
}

pub fn write(machine: &Machine) -> Result<Vec<u8>> {
    let latches = machine.memory.latches();
    let is_in_tr_dos = machine.memory.has_add_on_rom() && machine.model().has_banks();
    if latches.dock != 0 || machine.memory.paged_rom().is_none() && !is_in_tr_dos {
        return Err("an SNA cannot say how memory is paged just now; use .szx".into());
    }
    let mut machine = machine.clone();
    // Nor has it a halted state, so the HALT is run again.
    let pc = machine.cpu.pc.wrapping_sub(machine.cpu.halted.into());
    if !machine.model().has_banks() {
        machine.cpu.sp = machine.cpu.sp.wrapping_sub(2);
        let ram = 0x4000..0x3FFF + 0x4000 * machine.model().banks().len();
        if !ram.contains(&machine.cpu.sp.into()) {
            return Err(
                "an SNA keeps PC on the stack, which is not in RAM just now; use .szx".into()
            );
        }
        machine.poke_word(machine.cpu.sp, pc);
    }
    let cpu = &machine.cpu;
    let mut file = vec![cpu.i];
    file.extend(words(&[
        cpu.alt_hl, cpu.alt_de, cpu.alt_bc, cpu.alt_af, cpu.hl, cpu.de, cpu.bc, cpu.iy, cpu.ix,
    ]));
    file.extend([u8::from(cpu.iff2) << 2, cpu.r(), cpu.f, cpu.a]);
    file.extend(words(&[cpu.sp]));
    file.extend([cpu.mode as u8, machine.devices.border()]);
    file.extend(mapped_banks(&machine).into_iter().flat_map(|bank| machine.memory.bank(bank)));
    if machine.model().has_banks() {
        file.extend(words(&[pc]).into_iter().chain([latches.banks, is_in_tr_dos.into()]));
        file.extend(unmapped_banks(&machine).flat_map(|bank| machine.memory.bank(bank)));
    }
    Ok(file)
}

fn mapped_banks(machine: &Machine) -> [u8; 3] {
    [5, 2, machine.memory.latches().top_bank()]
}

fn unmapped_banks(machine: &Machine) -> impl Iterator<Item = u8> + use<> {
    let mapped = mapped_banks(machine);
    (0..8).filter(move |bank| !mapped.contains(bank))
}
