//! Snapshots.

mod joystick;
mod models;
mod sna;
mod szx;
mod szx_extras;
#[cfg(test)]
mod tests;
mod z80;

use std::path::Path;

use super::bytes::Result;
use super::extension;
use crate::basic::console;
use crate::machine::{Machine, Model, PAGE_SIZE};
use crate::setup::Setup;
use crate::z80::InterruptMode;

pub struct Snapshot {
    pub format: SnapshotFormat,
    pub machine: Machine,
    /// What the driver was in the middle of. Only our own `.szx` files have it.
    pub progress: Vec<u8>,
    /// The machine that it is of, if typein lacks that. `machine` is then the nearest model.
    pub lacked: Option<&'static str>,
}

impl Snapshot {
    /// The options that would give its program the same machine.
    pub fn setup(&self) -> Setup {
        let Machine { memory, devices, .. } = &self.machine;
        let has_menu = self.machine.model().rom().editor.is_some();
        Setup {
            model: Some(self.machine.model()),
            usr0: (has_menu && !console::is_in_128_basic(&self.machine)).then_some(true),
            rom_fix: Some(memory.rom_fix()),
            issue2: devices.issue2.then_some(true),
            mouse: devices.mouse.map(|_| true),
            joystick: devices.joystick.map(Some),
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

    /// What the file holds that [`Self::read`] makes no use of, if the program may miss it.
    pub(crate) fn what_is_left_out(self, file: &[u8]) -> Option<&'static str> {
        (self == Self::Z80 && z80::has_level_data(file))
            .then_some("its level data (SLT) is ignored, so the game cannot load further levels")
    }

    pub(crate) fn named(extension: &str) -> Option<Self> {
        [("z80", Self::Z80), ("sna", Self::Sna), ("szx", Self::Szx)]
            .into_iter()
            .find(|it| it.0 == extension)
            .map(|it| it.1)
    }

    /// The format that a file's name asks for.
    pub(crate) fn of_name(path: &Path) -> Result<Self> {
        Self::named(&extension(path)).ok_or("a snapshot's name ends in .szx, .z80 or .sna".into())
    }

    pub(crate) fn read(self, file: &[u8]) -> Result<Snapshot> {
        let ((machine, lacked), progress) = match self {
            Self::Z80 => (z80::read(file)?, Vec::new()),
            Self::Sna => ((sna::read(file)?, None), Vec::new()),
            Self::Szx => szx::read(file)?,
        };
        Ok(Snapshot { format: self, machine, progress, lacked })
    }

    pub(crate) fn write(self, machine: &Machine, progress: &[u8]) -> Result<Vec<u8>> {
        match self {
            Self::Z80 => Ok(z80::write(machine)),
            Self::Sna => sna::write(machine),
            Self::Szx => Ok(szx::write(machine, progress)),
        }
    }

    /// Whether a snapshot of `model` opens as one.
    pub(crate) fn can_name(self, model: Model) -> bool {
        self != Self::Sna || sna::MODELS.contains(&model)
    }
}

/// A machine, and the name of the true one if typein lacks that.
type Nearest = (Machine, Option<&'static str>);

fn interrupt_mode(number: u8) -> Result<InterruptMode> {
    InterruptMode::from_number(number).ok_or_else(|| format!("there is no interrupt mode {number}"))
}

fn fill_bank(machine: &mut Machine, bank: u8, bytes: &[u8]) -> Result<()> {
    if bytes.len() != PAGE_SIZE {
        return Err(format!("it holds {} bytes, and a page is {PAGE_SIZE}", bytes.len()));
    }
    machine.memory.bank_mut(bank).copy_from_slice(bytes);
    Ok(())
}

/// A machine that typein lacks may have less RAM than its nearest model.
fn require_banks(machine: &Machine, filled: &[u8], lacked: Option<&str>) -> Result<()> {
    let banks = if lacked.is_some() { Model::default().banks() } else { machine.model().banks() };
    match banks.iter().find(|bank| !filled.contains(bank)) {
        Some(bank) => Err(format!("it is cut short: RAM bank {bank} is missing")),
        None => Ok(()),
    }
}

/// A 16K is read as a 48K whose upper RAM is all FF, since some emulators save that RAM too. If a
/// program has been using it, the 48K stays.
fn shrink_to(model: Model, mut machine: Machine, filled: &mut Vec<u8>) -> Machine {
    for &bank in machine.model().banks().iter().filter(|bank| !model.banks().contains(bank)) {
        let bytes = machine.memory.bank_mut(bank);
        if bytes.iter().all(|&byte| byte == 0) {
            bytes.fill(0xFF);
        }
        filled.push(bank);
    }
    let has_own_rom = machine.memory.rom().is_stock() && machine.model() != model;
    has_own_rom.then(|| machine.moved_to(model)).flatten().unwrap_or(machine)
}

/// The model to read a snapshot into, before [`shrink_to`].
fn roomy(model: Model) -> Model {
    if model.banks().len() < Model::default().banks().len() { Model::default() } else { model }
}
