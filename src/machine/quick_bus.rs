//! The bus, for an instruction in uncontended RAM that touches no port and no screen.
//!
//! It calls no function, so a handler that uses it saves none of the host's registers.

use super::address_map::{AddressMap, Flat};
use super::bus::SystemBus;
use crate::z80::{Bus, Read};

pub struct QuickBus<'a, 'b, 'c> {
    pub bus: &'a mut SystemBus<'b, Flat<'c>>,
    /// The bus's own clock is brought up to date only when the bus is next used.
    pub clock: u32,
}

impl QuickBus<'_, '_, '_> {
    #[inline(always)]
    fn contend(&mut self, address: u16) {
        if self.bus.map.is_contended(address) {
            self.clock += self.bus.waits.at(self.clock);
        }
    }
}

impl Bus for QuickBus<'_, '_, '_> {
    const CONTENDS_REFRESH: bool = false;
    const HIDES_MASK: bool = true;

    #[inline(always)]
    fn read(&mut self, address: u16, purpose: Read) -> u8 {
        if matches!(purpose, Read::Data) {
            self.contend(address);
        }
        self.clock += purpose.t_states();
        self.peek(address)
    }

    #[inline(always)]
    fn write(&mut self, address: u16, value: u8) {
        self.contend(address);
        self.clock += 3;
        self.bus.map.bytes[usize::from(address)] = value;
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
    fn idle_on_code(&mut self, _: u16, t_states: u32) {
        self.clock += t_states;
    }

    fn input(&mut self, _: u16) -> u8 {
        unreachable!("a rehearsal has found no port")
    }

    fn output(&mut self, _: u16, _: u8) {
        unreachable!("a rehearsal has found no port")
    }

    fn acknowledge(&mut self) -> u8 {
        unreachable!("an interrupt is taken on the whole bus")
    }

    #[inline(always)]
    fn peek(&self, address: u16) -> u8 {
        self.bus.map.get(address)
    }
}

/// A bus that changes nothing, and finds whether an instruction needs more than a [`QuickBus`].
/// All that the compiler keeps of a rehearsal is a test of each address that is written.
pub struct Rehearsal<'a, 'b> {
    pub map: &'a Flat<'b>,
    pub needs_more: bool,
}

impl Bus for Rehearsal<'_, '_> {
    const HIDES_MASK: bool = true;

    #[inline(always)]
    fn read(&mut self, address: u16, _: Read) -> u8 {
        self.peek(address)
    }

    #[inline(always)]
    fn write(&mut self, address: u16, _: u8) {
        self.needs_more |= !self.map.is_plain(address);
    }

    #[inline(always)]
    fn idle(&mut self, _: u16, _: u32) {}

    #[inline(always)]
    fn input(&mut self, _: u16) -> u8 {
        self.needs_more = true;
        0
    }

    #[inline(always)]
    fn output(&mut self, _: u16, _: u8) {
        self.needs_more = true;
    }

    fn acknowledge(&mut self) -> u8 {
        unreachable!("an interrupt is taken on the whole bus")
    }

    #[inline(always)]
    fn peek(&self, address: u16) -> u8 {
        self.map.get(address)
    }
}
