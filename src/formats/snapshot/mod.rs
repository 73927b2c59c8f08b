//! Snapshots.

mod losses;
mod models;
mod sna;
mod szx;
mod szx_disk;
mod szx_extras;
mod szx_missing;
#[cfg(test)]
mod tests;
mod z80;

use std::path::Path;

use super::bytes::Result;
use super::extension;
use crate::basic::console;
use crate::error::Error;
use crate::machine::{Machine, Model, PAGE_SIZE};
use crate::setup::Setup;
use crate::z80::InterruptMode;

pub struct Snapshot {
    pub format: SnapshotFormat,
    pub machine: Machine,
    /// What the driver was in the middle of. Only our own `.szx` files have it.
    pub progress: Vec<u8>,
    /// The machine that it is of, if typein lacks that. `machine` is then the nearest model.
    pub unsupported_model: Option<&'static str>,
    /// What the file holds that typein makes no use of, if the program may miss it.
    pub left_out: Vec<String>,
}

impl Snapshot {
    pub fn new(format: SnapshotFormat, machine: Machine) -> Self {
        Self {
            format,
            machine,
            progress: Vec::new(),
            unsupported_model: None,
            left_out: Vec::new(),
        }
    }

    fn note_missing(&mut self, part: &str) {
        let message =
            format!("it has {part}, which typein lacks, so the program may not run as it did");
        if !self.left_out.contains(&message) {
            self.left_out.push(message);
        }
    }

    /// A 16K is read as a 48K whose upper RAM is all FF, since some emulators save that RAM too. If a
    /// program has been using it, the 48K stays.
    fn finish_memory(&mut self, model: Model, filled: &[u8]) -> Result<()> {
        // A machine that typein lacks may have less RAM than its nearest model.
        let least = if self.unsupported_model.is_some() { Model::Spectrum48 } else { model };
        if let Some(bank) = least.banks().iter().find(|bank| !filled.contains(bank)) {
            return Err(format!("it is cut short: RAM bank {bank} is missing").into());
        }
        let machine = &mut self.machine;
        for &bank in machine.model().banks().iter().filter(|bank| !model.banks().contains(bank)) {
            let bytes = machine.memory.bank_mut(bank);
            if bytes.iter().all(|&byte| byte == 0) {
                bytes.fill(0xFF);
            }
        }
        if machine.model() != model
            && machine.memory.rom().is_stock()
            && let Some(smaller) = machine.moved_to(model)
        {
            *machine = smaller;
        }
        Ok(())
    }

    /// The options that would give its program the same machine.
    pub fn setup(&self) -> Setup {
        let Machine { memory, devices, .. } = &self.machine;
        let has_menu = self.machine.model().rom().editor.is_some();
        Setup {
            model: Some(self.machine.model()),
            usr0: (has_menu && !console::is_in_128_basic(&self.machine)).then_some(true),
            rom_fix: Some(memory.rom_fix()),
            issue2: devices.issue2.then_some(true),
            late: devices.is_late().then_some(true),
            mouse: devices.add_ons.mouse.map(|_| true),
            ulaplus: devices.add_ons.ulaplus.map(|_| true),
            turbosound: devices.add_ons.turbosound.map(|_| true),
            joystick: devices.add_ons.joystick.map(Some),
            ..Setup::default()
        }
    }
}

/// How to keep a whole machine.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum SnapshotFormat {
    /// `.z80`, version 3.
    Z80,
    /// `.sna`, which holds the least.
    Sna,
    /// `.szx`, the only one from which resuming is the same as never stopping.
    Szx,
}

impl SnapshotFormat {
    /// SNA is known only by its size, and the first version of Z80 only by being readable.
    pub(crate) fn of(file: &[u8]) -> Option<Self> {
        if file.starts_with(szx::MAGIC) {
            Some(Self::Szx)
        } else if Self::is_sna_size(file.len()) {
            let is_marked = z80::has_extended_header(file) || file.ends_with(z80::END_MARK);
            Some(if is_marked && z80::read(file).is_ok() { Self::Z80 } else { Self::Sna })
        } else {
            (z80::has_extended_header(file) || z80::read(file).is_ok()).then_some(Self::Z80)
        }
    }

    pub(crate) fn is_sna_size(size: usize) -> bool {
        sna::SIZES.contains(&size)
    }

    pub(crate) fn named(extension: &str) -> Option<Self> {
        [("z80", Self::Z80), ("sna", Self::Sna), ("szx", Self::Szx)]
            .into_iter()
            .find(|it| it.0 == extension)
            .map(|it| it.1)
    }

    /// The format that a file's name asks for.
    pub(crate) fn of_name(path: &Path) -> crate::error::Result<Self> {
        Self::named(&extension(path))
            .ok_or(Error::input("a snapshot's name ends in .szx, .z80 or .sna"))
    }

    pub(crate) fn read(self, file: &[u8]) -> Result<Snapshot> {
        match self {
            Self::Z80 => z80::read(file),
            Self::Sna => sna::read(file),
            Self::Szx => szx::read(file),
        }
    }

    pub(crate) fn write(self, machine: &Machine, progress: &[u8]) -> Result<Vec<u8>> {
        match self {
            Self::Z80 => Ok(z80::write(machine)),
            Self::Sna => sna::write(machine),
            Self::Szx => Ok(szx::write(machine, progress)),
        }
    }
}

/// A recording has all that was read from the tape and the disk.
pub fn for_recording(machine: &Machine) -> Vec<u8> {
    let mut machine = machine.clone();
    machine.devices.deck = Default::default();
    machine.devices.drive.change_disk(None);
    szx::write(&machine, &[])
}

fn interrupt_mode(number: u8) -> Result<InterruptMode> {
    InterruptMode::from_number(number)
        .ok_or_else(|| format!("there is no interrupt mode {number}").into())
}

fn fill_bank(machine: &mut Machine, bank: u8, bytes: &[u8]) -> Result<()> {
    if bytes.len() != PAGE_SIZE {
        return Err(format!("it holds {} bytes, and a page is {PAGE_SIZE}", bytes.len()).into());
    }
    machine.memory.bank_mut(bank).copy_from_slice(bytes);
    Ok(())
}

/// A machine to read a snapshot of `model` into, before [`Snapshot::finish_memory`].
fn blank_machine(model: Model) -> Machine {
    Machine::new(if model == Model::Spectrum16 { Model::Spectrum48 } else { model })
}
