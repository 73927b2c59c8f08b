//! A batch of instructions with no stop between them, by the fastest loop that suits the paging.

use std::hint::black_box;

use super::Machine;
use super::address_map::{Flat, Paged};
use super::bus::SystemBus;
use super::hooks::{Hook, Hooks};
use super::paging::PAGE_SIZE;
use super::traces::Traces;
use crate::z80::{Cpu, Executor};

/// A bus on a machine's fields. It is a macro so that the other fields can be borrowed beside it.
macro_rules! bus {
    ($machine:ident, $map:expr, $deadline:expr, $hooks:expr) => {
        SystemBus {
            map: $map,
            latches: &mut $machine.memory.latches,
            devices: &mut $machine.devices,
            waits: &$machine.tables.waits,
            hooks: $hooks,
            clock: $machine.clock,
            deadline: $deadline,
            low_byte_mask: black_box(0x00FF),
        }
    };
}

impl Machine {
    /// Runs at least one instruction, and goes no further than the deadline or a hook.
    #[inline(always)]
    pub(super) fn run_batch(&mut self, deadline: u32, hooks: Hooks) {
        if self.cpu.halted {
            self.stay_halted(deadline);
        } else if self.memory.slots.is_flat && !self.memory.slots.is_contended(self.cpu.ir()) {
            self.run_flat(deadline, hooks);
        } else {
            self.with_paged_bus(deadline, hooks, |executor| executor.bus.interpret(executor.cpu));
        }
    }

    #[inline(never)]
    fn run_flat(&mut self, deadline: u32, hooks: Hooks) {
        self.with_flat_bus(deadline, hooks, |cpu, bus, traces, table| {
            loop {
                if !traces.run(cpu, bus) {
                    bus.interpret(cpu);
                }
                if !bus.has_time() || hooks.has_one_at(cpu.pc, table) {
                    break;
                }
            }
        });
    }

    /// `act` also gets the ROM's traces, and its table of hooks.
    #[inline(always)]
    pub(super) fn with_flat_bus(
        &mut self,
        deadline: u32,
        hooks: Hooks,
        act: impl FnOnce(&mut Cpu, &mut SystemBus<Flat>, &Traces, &[Option<Hook>]),
    ) {
        let table = &self.memory.rom.basic_hooks()[..PAGE_SIZE];
        let traces = &*self.tables.traces;
        let map = Flat::new(&mut self.memory.bytes, &self.memory.slots, &traces.stops);
        let mut bus = bus!(self, map, deadline, hooks);
        act(&mut self.cpu, &mut bus, traces, table);
        self.clock = bus.clock;
    }

    #[inline(always)]
    pub(super) fn with_paged_bus(
        &mut self,
        deadline: u32,
        hooks: Hooks,
        act: impl FnOnce(&mut Executor<SystemBus<Paged>>),
    ) {
        let map = Paged::new(&mut self.memory.bytes, &self.memory.slots, &self.memory.rom);
        let mut bus = bus!(self, map, deadline, hooks);
        act(&mut Executor::new(&mut self.cpu, &mut bus));
        self.clock = bus.clock;
    }

    /// Outside contended memory every pass takes 4 T, so they can all be had by division.
    fn stay_halted(&mut self, deadline: u32) {
        if self.memory.slots.is_contended(self.cpu.pc) {
            self.with_paged_bus(deadline, Hooks::NONE, |executor| {
                while executor.bus.has_time() {
                    executor.fetch_unused();
                }
            });
        } else {
            let passes = (deadline - self.clock).div_ceil(4);
            self.cpu.refresh.count(passes);
            self.clock += 4 * passes;
        }
    }
}
