//! The Spectrum as a value: `Clone`, deterministic, and with no files, clocks or threads in it.
//!
//! Running a frame only notes what changed and when. A [`Picture`] or a [`Mixer`] makes pixels or
//! samples from those notes afterwards, so a run that nobody watches draws nothing.

mod address_map;
mod basic_memory;
mod bus;
mod cartridge;
mod chain;
mod contention;
mod devices;
pub mod disk;
mod frame_log;
mod hooks;
mod interpreter;
mod keyboard;
mod loops;
mod memory;
mod model;
mod names;
mod paging;
mod recording;
mod rom;
mod run;
mod screen;
mod screen_file;
mod snow;
mod sound;
pub mod tape;
#[cfg(test)]
mod tests;
mod traces;
mod video;

use std::fmt;
use std::sync::{Arc, OnceLock};

pub use cartridge::{CartridgeBank, CartridgeChunk};
pub use devices::Devices;
pub use devices::add_ons::AddOns;
pub use devices::add_ons::ay_interface::AddedAy;
pub use devices::add_ons::beta::Beta;
pub use devices::add_ons::joystick::{Joystick, Stick};
pub use devices::add_ons::mouse::Mouse;
pub use devices::add_ons::turbosound::TurboSound;
pub use devices::add_ons::ulaplus::UlaPlus;
pub use frame_log::{AyAccess, SoundChange};
pub use hooks::{Hook, Hooks};
pub use keyboard::{Key, Keys};
pub use memory::{Memory, SCREEN_SIZE};
pub use model::{Model, supply_rom};
pub use paging::{Latches, PAGE_SIZE, SLOT_SIZE};
pub use recording::RecordedFrame;
pub use rom::{
    BASIC_ROM, LARGEST_ROM_FILE, ROM_FONT, RomFile, RomFix, RomKind, SavePrompt, Stack, tr_dos,
};
pub use run::Stop;
pub use screen::{attribute_offset, bitmap_offset};
pub use screen_file::{is_screen_size, split_palette};
pub use sound::{Ay, Ear, Mixer, Stereo};
pub use video::{Exposure, PALETTE, Picture};

use crate::z80::Cpu;
use chain::Changes;
use contention::Waits;
use memory::Slots;
use rom::Rom;
use traces::Traces;

/// A whole computer, and so also its own saved state.
#[derive(Clone, PartialEq)]
pub struct Machine {
    pub cpu: Cpu,
    pub memory: Memory,
    pub devices: Devices,
    /// T-states since the start of this frame's interrupt.
    pub clock: u32,
    phase: run::Phase,
    tables: Tables,
}

#[derive(Debug)]
pub struct WrongRomSize {
    model: Model,
    size: usize,
}

impl fmt::Display for WrongRomSize {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Self { model, size } = self;
        write!(f, "it is {size} bytes long, and a {model} ROM is {}", model.rom().size())
    }
}

/// What a machine keeps to run quickly. None of it is state.
#[derive(Clone)]
struct Tables {
    waits: Arc<Waits>,
    traces: Arc<Traces>,
    /// Clones share the others, but not this. It is kept so that no batch need clear a new one.
    changes: Box<Changes>,
}

impl PartialEq for Tables {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl Machine {
    /// A machine that has just been switched on. See [`Model::has_rom`] before running it.
    pub fn new(model: Model) -> Self {
        static MADE: [OnceLock<Machine>; Model::ALL.len()] = [const { OnceLock::new() }; _];
        let make = || {
            let rom = Arc::new(Rom::stock(model.rom()));
            let waits = Waits::of(model.record(), false).into();
            let traces = Traces::of(&rom).into();
            Self {
                cpu: Cpu::powered_on(),
                memory: Memory::new(model, rom),
                devices: Devices::new(model),
                clock: 0,
                phase: run::Phase::Running,
                tables: Tables { waits, traces, changes: Box::new([Default::default(); _]) },
            }
        };
        // A ROM that is missing now may be supplied later.
        if model.has_rom() { MADE[model as usize].get_or_init(make).clone() } else { make() }
    }

    /// Fits another ROM, with no correction.
    pub fn set_rom(&mut self, image: &[u8]) -> Result<(), WrongRomSize> {
        let model = self.model();
        if image.len() != model.rom().size() {
            return Err(WrongRomSize { model, size: image.len() });
        }
        let rom = Rom::new(model.rom(), image.into());
        self.tables.traces = Traces::of(&rom).into();
        self.memory.set_rom(rom.into());
        Ok(())
    }

    /// Gives it late timing or early, if the model had both.
    pub fn set_late(&mut self, is_late: bool) {
        if is_late != self.devices.is_late && self.model().can_be_late() {
            self.devices.is_late = is_late;
            self.tables.waits = Waits::of(self.model().record(), is_late).into();
        }
    }

    /// Plugs in part of a cartridge. The model must be one that takes them.
    pub fn plug_in(&mut self, chunk: &CartridgeChunk) {
        let address = chunk.slot * SLOT_SIZE;
        match chunk.bank {
            CartridgeBank::Dock => self.memory.plug_in(chunk.slot, chunk),
            CartridgeBank::Exrom => self.memory.plug_in(8 + chunk.slot, chunk),
            CartridgeBank::Home if address < PAGE_SIZE => {
                let mut image = self.memory.rom().image.clone();
                image[address..][..SLOT_SIZE].copy_from_slice(&*chunk.bytes);
                self.set_rom(&image).expect("it is of the same size");
            }
            CartridgeBank::Home => {
                self.memory.bytes[address..][..SLOT_SIZE].copy_from_slice(&*chunk.bytes);
            }
        }
    }

    pub fn model(&self) -> Model {
        self.devices.model
    }

    /// T-states since it was switched on.
    pub fn now(&self) -> u64 {
        self.devices.time_at(self.clock)
    }

    /// What the processor would read. For a program or its variables, see [`Self::basic_memory`].
    pub fn peek(&self, address: u16) -> u8 {
        self.memory.bytes[self.memory.slots.locate(address)]
    }

    pub fn peek_word(&self, address: u16) -> u16 {
        u16::from_le_bytes([self.peek(address), self.peek(address.wrapping_add(1))])
    }

    /// Writes as the processor would, but in no time. ROM is left alone.
    pub fn poke(&mut self, address: u16, value: u8) {
        self.poke_bytes(address, &[value]);
    }

    pub fn poke_word(&mut self, address: u16, value: u16) {
        self.poke_bytes(address, &value.to_le_bytes());
    }

    pub fn poke_bytes(&mut self, start: u16, bytes: &[u8]) {
        self.poke_through(self.memory.slots, start, bytes);
    }

    fn poke_through(&mut self, slots: Slots, start: u16, bytes: &[u8]) {
        let own = std::mem::replace(&mut self.memory.slots, slots);
        self.with_bus(Hooks::NONE, |_, bus| {
            for (offset, &byte) in bytes.iter().enumerate() {
                bus.store(start.wrapping_add(offset as u16), byte);
            }
        });
        self.memory.slots = own;
    }

    /// The bitmap and attributes on show.
    pub fn screen(&self) -> &[u8] {
        self.memory.screen()
    }

    /// The same state on another model. None if that has too little RAM, cannot page as this is, or
    /// has no drive for its disk.
    pub fn moved_to(&self, model: Model) -> Option<Self> {
        let own = self.model();
        let mut moved = Self::new(model);
        for &bank in own.banks().iter().chain(Model::Spectrum48.banks()) {
            if model.banks().contains(&bank) {
                moved.memory.bank_mut(bank).copy_from_slice(self.memory.bank(bank));
            } else if self.memory.bank(bank).iter().any(|&byte| byte != 0xFF) {
                return None;
            }
        }
        let mut latches = self.memory.latches();
        let in_basic = (model.record().paging.with_rom)(model.rom().basic_page);
        if !own.has_banks() && model.has_banks() {
            latches = in_basic.locked();
        } else if self.memory.basic_rom_is_paged() {
            latches.plus3 = in_basic.plus3;
        }
        moved.memory.set_latches(latches);
        moved.devices = self.devices.clone().moved_to(model);
        if self.devices.drive.disk.is_some() && moved.devices.drive.disk.is_none() {
            return None;
        }
        moved.set_late(self.devices.is_late);
        if self.memory.has_add_on_rom() {
            moved.page_add_on_rom_for(0);
        }
        if moved.memory.paged_rom().is_some() != self.memory.paged_rom().is_some() {
            return None;
        }
        moved.memory.set_rom_fix(self.memory.rom_fix());
        Some(Self { cpu: self.cpu, clock: self.clock % model.timing().frame, ..moved })
    }
}
