//! The bus, for an instruction in ROM whose bytes need not be read and are never contended.
//!
//! There are thousands of copies of each cycle, so only the usual cases are inline.

use std::cell::Cell;
use std::ops::Range;

use crate::machine::bus::SystemBus;
use crate::machine::hooks::Hooks;
use crate::z80::{Bus, Read};

const UNCONTENDED_WORDS: Range<u16> = 0x8000..0xFFFF;

pub struct KnownCode<'a, 'b> {
    pub bus: &'a mut SystemBus<'b>,
    memory: &'b [Cell<u8>; 0x10000],
    /// The bus's own clock is brought up to date only when the bus is used.
    pub clock: u32,
    /// Where the instruction is, and the four bytes there.
    pub address: u16,
    pub bytes: u32,
}

/// With the paging of a 48K that is 0x4000 to 0x7FFF, which takes one comparison.
#[inline(always)]
fn is_contended(address: u16) -> bool {
    address.cast_signed() >= 0x4000
}

impl<'a, 'b> KnownCode<'a, 'b> {
    #[inline(always)]
    pub fn new(bus: &'a mut SystemBus<'b>) -> Self {
        Self { memory: bus.map.flat, clock: bus.clock, bus, address: 0, bytes: 0 }
    }

    #[inline(always)]
    fn on_bus<T>(&mut self, act: impl FnOnce(&mut SystemBus) -> T) -> T {
        self.bus.clock = self.clock;
        let result = act(self.bus);
        self.clock = self.bus.clock;
        result
    }

    #[inline(always)]
    fn contend(&mut self, address: u16) {
        if is_contended(address) {
            self.clock += self.bus.waits.at(self.clock);
        }
    }
}

#[cold]
#[inline(never)]
fn write_slowly(bus: &mut SystemBus, address: u16, value: u8) {
    bus.write(address, value);
}

#[cold]
#[inline(never)]
fn push_slowly(bus: &mut SystemBus, address: u16, value: u16) {
    bus.write_stack(address, value);
}

#[cold]
#[inline(never)]
fn pop_slowly(bus: &mut SystemBus, address: u16) -> u16 {
    bus.read_stack(address)
}

impl Bus for KnownCode<'_, '_> {
    /// No trace runs while I is contended.
    #[inline(always)]
    fn idle_on_refresh(&mut self, _: u16, t_states: u32) {
        self.clock += t_states;
    }

    #[inline(always)]
    fn peek(&self, address: u16) -> u8 {
        self.bytes.wrapping_shr(8 * u32::from(address.wrapping_sub(self.address))) as u8
    }

    #[inline(always)]
    fn read(&mut self, address: u16, purpose: Read) -> u8 {
        if !matches!(purpose, Read::Data) {
            self.clock += purpose.t_states();
            return self.peek(address);
        }
        self.contend(address);
        self.clock += 3;
        self.memory[usize::from(address)].get()
    }

    #[inline(always)]
    fn write(&mut self, address: u16, value: u8) {
        if !self.bus.map.slots.is_plain(address) {
            return self.on_bus(|bus| write_slowly(bus, address, value));
        }
        self.contend(address);
        self.clock += 3;
        self.memory[usize::from(address)].set(value);
    }

    #[inline(always)]
    fn read_stack(&mut self, address: u16) -> u16 {
        if !UNCONTENDED_WORDS.contains(&address) {
            return self.on_bus(|bus| pop_slowly(bus, address));
        }
        self.clock += 6;
        let at = usize::from(address);
        u16::from_le_bytes([self.memory[at].get(), self.memory[at + 1].get()])
    }

    #[inline(always)]
    fn write_stack(&mut self, address: u16, value: u16) {
        if !UNCONTENDED_WORDS.contains(&address) || !self.bus.map.slots.is_plain(0xFFFF) {
            return self.on_bus(|bus| push_slowly(bus, address, value));
        }
        self.clock += 6;
        let at = usize::from(address);
        let [low, high] = value.to_le_bytes();
        self.memory[at].set(low);
        self.memory[at + 1].set(high);
    }

    #[inline(always)]
    fn idle(&mut self, address: u16, t_states: u32) {
        if is_contended(address) {
            self.clock = self.bus.waits.after_idle(self.clock, t_states);
        } else {
            self.clock += t_states;
        }
    }

    #[inline(always)]
    fn input(&mut self, port: u16) -> u8 {
        self.on_bus(|bus| bus.input_watching(port, Hooks::NONE))
    }

    #[inline(always)]
    fn output(&mut self, port: u16, value: u8) {
        self.on_bus(|bus| bus.output(port, value));
    }

    fn acknowledge(&mut self) -> u8 {
        self.on_bus(|bus| bus.acknowledge())
    }
}
