//! The processor's view of the machine: memory and ports, with the ULA's contention.

use super::address_map::AddressMap;
use super::contention::Waits;
use super::devices::{Devices, PortCycle};
use super::hooks::Hooks;
use super::paging::Latches;
use crate::z80::{Bus, Read};

/// Built afresh for each batch of instructions. Its clock is copied back afterwards.
pub struct SystemBus<'a> {
    pub map: AddressMap<'a>,
    /// A change to these ends the batch, so new paging holds from the next instruction.
    pub latches: &'a mut Latches,
    pub devices: &'a mut Devices,
    pub waits: &'a Waits,
    /// A port read that is one of these ends the batch.
    pub hooks: Hooks,
    pub clock: u32,
    /// The batch ends with the first instruction that reaches this T-state.
    pub deadline: u32,
}

impl SystemBus<'_> {
    #[inline(always)]
    fn contend(&mut self, address: u16) {
        if self.map.slots.is_contended(address) {
            self.clock += self.waits.at(self.clock);
        }
    }

    /// Whether another instruction would run now, with nothing to be done before it.
    #[inline(always)]
    pub fn has_time(&self) -> bool {
        self.clock < self.deadline
    }

    /// A write, without its time.
    #[inline(always)]
    pub fn store(&mut self, address: u16, value: u8) {
        if let Some((index, old)) = self.map.put(address, value)
            && old != value
        {
            self.devices.log.video_changed(self.clock, index, old, value);
        }
    }

    /// A port read that ends the batch only if it is one of `hooks`, or changes the paging.
    #[inline(never)]
    pub fn input_watching(&mut self, port: u16, hooks: Hooks) -> u8 {
        let cycle = self.port_cycle(port);
        let latches = *self.latches;
        let (value, hook) = self.devices.read(cycle, self.latches, &self.map);
        self.clock = cycle.end;
        if hooks.contains(hook) {
            self.devices.hook_met = hook;
            self.deadline = 0;
        } else if *self.latches != latches {
            self.deadline = 0;
        }
        value
    }

    #[inline(always)]
    fn port_cycle(&self, port: u16) -> PortCycle {
        self.devices.port_cycle(port, self.map.slots.is_contended(port), self.clock, self.waits)
    }
}

impl Bus for SystemBus<'_> {
    #[inline(always)]
    fn read(&mut self, address: u16, purpose: Read) -> u8 {
        self.contend(address);
        self.clock += purpose.t_states();
        self.peek(address)
    }

    #[inline(always)]
    fn write(&mut self, address: u16, value: u8) {
        self.contend(address);
        self.store(address, value);
        self.clock += 3;
    }

    #[inline(always)]
    fn idle(&mut self, address: u16, t_states: u32) {
        if self.map.slots.is_contended(address) {
            self.clock = self.waits.after_idle(self.clock, t_states);
        } else {
            self.clock += t_states;
        }
    }

    #[inline(always)]
    fn input(&mut self, port: u16) -> u8 {
        self.input_watching(port, self.hooks)
    }

    #[inline(never)]
    fn output(&mut self, port: u16, value: u8) {
        let cycle = self.port_cycle(port);
        let latches = *self.latches;
        self.devices.write(cycle, value, self.latches);
        self.clock = cycle.end;
        if *self.latches != latches {
            self.deadline = 0;
        }
    }

    /// Nothing drives the data bus, so it floats high.
    #[inline(always)]
    fn acknowledge(&mut self) -> u8 {
        self.clock += 7;
        0xFF
    }

    #[inline(always)]
    fn peek(&self, address: u16) -> u8 {
        self.map.cell(address).get()
    }
}
