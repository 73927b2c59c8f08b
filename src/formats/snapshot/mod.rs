//! Snapshots.

mod joystick;
mod sna;
mod szx;
mod szx_extras;
#[cfg(test)]
mod tests;
mod z80;

use super::bytes::Result;
use crate::machine::{Machine, PAGE_SIZE};
use crate::z80::InterruptMode;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SnapshotFormat {
    Z80,
    Sna,
    Szx,
}

impl SnapshotFormat {
    /// SNA is known only by its size, and the first version of Z80 only by being readable.
    pub fn of(file: &[u8]) -> Option<Self> {
        if file.starts_with(szx::MAGIC) {
            Some(Self::Szx)
        } else if Self::is_sna_size(file.len()) {
            let is_marked = z80::has_extended_header(file) || file.ends_with(z80::END_MARK);
            Some(if is_marked && z80::read(file).is_ok() { Self::Z80 } else { Self::Sna })
        } else {
            (z80::has_extended_header(file) || z80::read(file).is_ok()).then_some(Self::Z80)
        }
    }

    pub fn is_sna_size(size: usize) -> bool {
        sna::SIZES.contains(&size)
    }

    /// What the file holds that [`Self::read`] makes no use of, if the program may miss it.
    pub fn what_is_left_out(self, file: &[u8]) -> Option<&'static str> {
        (self == Self::Z80 && z80::has_level_data(file))
            .then_some("its level data (SLT) is ignored, so the game cannot load further levels")
    }

    pub fn named(extension: &str) -> Option<Self> {
        [("z80", Self::Z80), ("sna", Self::Sna), ("szx", Self::Szx)]
            .into_iter()
            .find(|it| it.0 == extension)
            .map(|it| it.1)
    }

    pub fn read(self, file: &[u8]) -> Result<Machine> {
        match self {
            Self::Z80 => z80::read(file),
            Self::Sna => sna::read(file),
            Self::Szx => szx::read(file),
        }
    }

    pub fn write(self, machine: &Machine) -> Result<Vec<u8>> {
        match self {
            Self::Z80 => Ok(z80::write(machine)),
            Self::Sna => sna::write(machine),
            Self::Szx => Ok(szx::write(machine)),
        }
    }
}

fn interrupt_mode(number: u8) -> Result<InterruptMode> {
    InterruptMode::from_number(number).ok_or_else(|| format!("there is no interrupt mode {number}"))
}

fn lacking(machine: &str) -> String {
    format!("it is a snapshot of a machine that typein lacks: {machine}")
}

fn fill_bank(machine: &mut Machine, bank: u8, bytes: &[u8]) -> Result<()> {
    if bytes.len() != PAGE_SIZE {
        return Err(format!("it holds {} bytes, and a page is {PAGE_SIZE}", bytes.len()));
    }
    machine.memory.bank_mut(bank).copy_from_slice(bytes);
    Ok(())
}

/// A 16K runs as a 48K whose upper RAM holds what the empty bus would give.
fn require_banks(machine: &mut Machine, filled: &[u8], is_16k: bool) -> Result<()> {
    for &bank in machine.model().banks().iter().filter(|bank| !filled.contains(bank)) {
        if !is_16k || bank == 5 {
            return Err(format!("it is cut short: RAM bank {bank} is missing"));
        }
        machine.memory.bank_mut(bank).fill(0xFF);
    }
    Ok(())
}
