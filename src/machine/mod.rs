//! The Spectrum as a value: `Clone`, deterministic, and with no files, clocks or threads in it.
//!
//! Running a frame only notes what changed and when. A [`Picture`] or a [`Mixer`] makes pixels or
//! samples from those notes afterwards, so a run that nobody watches draws nothing.

mod bus;
mod devices;
mod frame_log;
mod hooks;
mod keyboard;
mod memory;
mod model;
mod peripherals;
mod rom;
mod run;
mod sound;
mod stretch;
pub mod tape;
#[cfg(test)]
mod tests;
mod translated;
mod video;

pub use devices::Devices;
pub use frame_log::SoundChange;
pub use hooks::{Hook, Hooks, address};
pub use keyboard::{Key, Keys};
pub use memory::{Memory, PAGE_SIZE};
pub use model::Model;
pub use peripherals::{Joystick, Mouse, Stick};
pub use rom::{BASIC_ROM, RomFix};
pub use run::Stop;
pub use sound::Mixer;
pub use video::{Exposure, PALETTE, Picture, SCREEN_SIZE, bitmap_offset};

use crate::z80::Cpu;

/// A whole computer, and so also its own saved state.
#[derive(Clone, PartialEq)]
pub struct Machine {
    pub cpu: Cpu,
    pub memory: Memory,
    pub devices: Devices,
    /// T-states since the start of this frame's interrupt.
    pub clock: u32,
    phase: run::Phase,
}

impl Machine {
    /// A machine that has just been switched on.
    pub fn new(model: Model) -> Self {
        Self {
            cpu: Cpu::powered_on(),
            memory: Memory::new(model),
            devices: Devices::new(model),
            clock: 0,
            phase: run::Phase::Running,
        }
    }

    pub fn model(&self) -> Model {
        self.devices.model
    }

    /// T-states since it was switched on.
    pub fn now(&self) -> u64 {
        self.devices.time_at(self.clock)
    }

    pub fn peek(&self, address: u16) -> u8 {
        self.memory.view().peek(address)
    }

    pub fn peek_word(&self, address: u16) -> u16 {
        self.memory.view().peek_word(address)
    }

    /// The bytes from `start` up to `end`; none if they are the wrong way round.
    pub fn peek_between(&self, start: u16, end: u16) -> Vec<u8> {
        (start..end).map(|address| self.peek(address)).collect()
    }

    /// Writes as the processor would, but in no time. ROM is left alone.
    pub fn poke(&mut self, address: u16, value: u8) {
        self.poke_bytes(address, &[value]);
    }

    pub fn poke_word(&mut self, address: u16, value: u16) {
        self.poke_bytes(address, &value.to_le_bytes());
    }

    pub fn poke_bytes(&mut self, start: u16, bytes: &[u8]) {
        let mut bus = bus::SystemBus::paged(&mut self.memory, &mut self.devices, self.clock);
        for (offset, &byte) in bytes.iter().enumerate() {
            bus.store(start.wrapping_add(offset as u16), byte);
        }
    }

    /// The bitmap and attributes on show.
    pub fn screen(&self) -> &[u8] {
        &self.memory.bank(self.memory.screen_bank())[..SCREEN_SIZE]
    }

    /// The same state on a 128K that is locked in its 48K mode.
    pub fn moved_to_128(&self) -> Self {
        let mut moved = Self::new(Model::Spectrum128);
        for &bank in self.model().banks() {
            moved.memory.bank_mut(bank).copy_from_slice(self.memory.bank(bank));
        }
        moved.memory.set_paging(self.memory.paging());
        moved.memory.set_rom_fix(self.memory.rom_fix());
        moved.devices = self.devices.clone();
        moved.devices.model = Model::Spectrum128;
        Self { cpu: self.cpu, clock: self.clock, ..moved }
    }
}
