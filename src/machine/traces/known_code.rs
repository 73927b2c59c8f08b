//! The bus, for an instruction in ROM whose bytes need not be read and are never contended.
//!
//! There are thousands of copies of each cycle, so only the usual cases are inline.

use std::ops::Range;

use super::FlatBus;
use crate::machine::address_map::AddressMap;
use crate::machine::hooks::Hooks;
use crate::z80::{Bus, Read};

const UNCONTENDED_WORDS: Range<u16> = 0x8000..0xFFFF;

pub struct KnownCode<'a, 'b, 'c> {
    pub bus: &'a mut FlatBus<'b, 'c>,
    /// The bus's own clock is brought up to date only when the bus is used.
    pub clock: u32,
    /// Where the instruction is, and the four bytes there.
    pub address: u16,
    pub bytes: u32,
}

impl KnownCode<'_, '_, '_> {
    #[inline(always)]
    fn on_bus<T>(&mut self, act: impl FnOnce(&mut FlatBus) -> T) -> T {
        self.bus.clock = self.clock;
        let result = act(self.bus);
        self.clock = self.bus.clock;
        result
    }

    #[inline(always)]
    fn contend(&mut self, address: u16) {
        if self.bus.map.is_contended(address) {
            self.clock += self.bus.waits.at(self.clock);
        }
    }
}

#[cold]
#[inline(never)]
fn write_slowly(bus: &mut FlatBus, address: u16, value: u8) {
    bus.write(address, value);
}

#[cold]
#[inline(never)]
fn push_slowly(bus: &mut FlatBus, address: u16, value: u16) {
    bus.write_stack(address, value);
}

#[cold]
#[inline(never)]
fn pop_slowly(bus: &mut FlatBus, address: u16) -> u16 {
    bus.read_stack(address)
}

impl Bus for KnownCode<'_, '_, '_> {
    const CONTENDS_REFRESH: bool = false;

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
        self.bus.peek(address)
    }

    #[inline(always)]
    fn write(&mut self, address: u16, value: u8) {
        if !self.bus.map.is_plain(address) {
            return self.on_bus(|bus| write_slowly(bus, address, value));
        }
        self.contend(address);
        self.clock += 3;
        self.bus.map.bytes[usize::from(address)] = value;
    }

    #[inline(always)]
    fn read_stack(&mut self, address: u16) -> u16 {
        if !UNCONTENDED_WORDS.contains(&address) {
            return self.on_bus(|bus| pop_slowly(bus, address));
        }
        self.clock += 6;
        let at = usize::from(address);
        u16::from_le_bytes([self.bus.map.bytes[at], self.bus.map.bytes[at + 1]])
    }

    #[inline(always)]
    fn write_stack(&mut self, address: u16, value: u16) {
        if !UNCONTENDED_WORDS.contains(&address) || !self.bus.map.is_plain(0xFFFF) {
            return self.on_bus(|bus| push_slowly(bus, address, value));
        }
        self.clock += 6;
        let at = usize::from(address);
        [self.bus.map.bytes[at], self.bus.map.bytes[at + 1]] = value.to_le_bytes();
    }

    #[inline(always)]
    fn idle(&mut self, address: u16, t_states: u32) {
        if self.bus.map.is_contended(address) {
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
