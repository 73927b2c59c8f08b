//! A batch of instructions with no stop between them, by the fastest loop that suits where PC is.

use super::Machine;
use super::address_map::{AddressMap, Flat, Paged};
use super::bus::SystemBus;
use super::hooks::{Hook, Hooks};
use super::paging::PAGE_SIZE;
use crate::z80::{Bus, Executor};

/// Where most machine code lives. While memory is flat, there is no hook, trace or contention there.
const UPPER_RAM: u16 = 0x8000;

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
        }
    };
}
#[cfg(test)]
pub(super) use bus;

#[inline(always)]
pub(super) fn flat(bytes: &mut [u8]) -> Flat<'_> {
    Flat(bytes.first_chunk_mut().expect("every model's memory is at least 64K"))
}

impl Machine {
    /// Runs at least one instruction, and goes no further than the deadline or a hook.
    #[inline(always)]
    pub(super) fn run_batch(&mut self, deadline: u32, hooks: Hooks) {
        if self.cpu.halted {
            self.stay_halted(deadline);
        } else if !self.memory.slots.is_flat {
            self.run_paged(deadline, hooks);
        } else if self.cpu.pc >= UPPER_RAM {
            self.run_upper_half(deadline, hooks);
        } else {
            self.run_lower_half(deadline, hooks);
        }
    }

    #[inline(always)]
    pub(super) fn with_paged_bus(
        &mut self,
        deadline: u32,
        hooks: Hooks,
        act: impl FnOnce(&mut Executor<SystemBus<Paged>>),
    ) {
        let map = Paged { bytes: &mut self.memory.bytes, slots: self.memory.slots };
        let mut bus = bus!(self, map, deadline, hooks);
        act(&mut Executor { cpu: &mut self.cpu, bus: &mut bus });
        self.clock = bus.clock;
    }

    /// Outside contended memory every pass takes 4 T, so they can all be had by division.
    fn stay_halted(&mut self, deadline: u32) {
        if self.memory.slots.is_contended(self.cpu.pc) {
            self.with_paged_bus(deadline, Hooks::NONE, |executor| {
                while executor.bus.has_time() {
                    executor.stay_halted();
                }
            });
        } else {
            let passes = (deadline - self.clock).div_ceil(4);
            self.cpu.refresh(passes);
            self.clock += 4 * passes;
        }
    }

    #[inline(never)]
    fn run_lower_half(&mut self, deadline: u32, hooks: Hooks) {
        let (table, traces) = (&self.memory.rom.basic_hooks()[..PAGE_SIZE], &*self.tables.traces);
        let mut bus = bus!(self, flat(&mut self.memory.bytes), deadline, hooks);
        let executor = &mut Executor { cpu: &mut self.cpu, bus: &mut bus };
        repeat(executor, table, UPPER_RAM - 1, |executor| traces.step(executor));
        self.clock = bus.clock;
    }

    /// Works on a copy of the registers, which the compiler can keep in the host's. Knowing where PC
    /// is, it also drops the tests for contention of the code's own bytes.
    #[inline(never)]
    fn run_upper_half(&mut self, deadline: u32, hooks: Hooks) {
        let mut cpu = self.cpu;
        let mut bus = bus!(self, flat(&mut self.memory.bytes), deadline, hooks);
        let executor = &mut Executor { cpu: &mut cpu, bus: &mut bus };
        while executor.cpu.pc >= UPPER_RAM && executor.bus.has_time() && executor.try_step_inline()
        {
        }
        let deadline;
        (self.cpu, self.clock, deadline) = (cpu, bus.clock, bus.deadline);
        self.run_ed_instructions(deadline, hooks);
    }

    /// The loop for the upper half leaves these out. They often come in rows, as LDI does.
    #[inline(never)]
    fn run_ed_instructions(&mut self, deadline: u32, hooks: Hooks) {
        let mut bus = bus!(self, flat(&mut self.memory.bytes), deadline, hooks);
        while self.cpu.pc >= UPPER_RAM && bus.has_time() && bus.peek(self.cpu.pc) == 0xED {
            Executor { cpu: &mut self.cpu, bus: &mut bus }.step();
        }
        self.clock = bus.clock;
    }

    #[inline(never)]
    fn run_paged(&mut self, deadline: u32, hooks: Hooks) {
        let table = self.memory.slots.hooks(&self.memory.rom);
        let map = Paged { bytes: &mut self.memory.bytes, slots: self.memory.slots };
        let mut bus = bus!(self, map, deadline, hooks);
        let executor = &mut Executor { cpu: &mut self.cpu, bus: &mut bus };
        repeat(executor, table, u16::MAX, |executor| executor.step());
        self.clock = bus.clock;
    }
}

/// Repeats `step` until the deadline, a hook in `table`, or a PC above `top`.
#[inline(always)]
fn repeat<Map: AddressMap>(
    executor: &mut Executor<SystemBus<Map>>,
    table: &[Option<Hook>],
    top: u16,
    step: impl Fn(&mut Executor<SystemBus<Map>>),
) {
    let hooks = executor.bus.hooks;
    loop {
        step(executor);
        // Hooks and traces are all in ROM.
        while (PAGE_SIZE as u16..=top).contains(&executor.cpu.pc) && executor.bus.has_time() {
            executor.step();
        }
        let pc = executor.cpu.pc;
        let is_hooked = |&hook: &Option<Hook>| hook.is_some() && hooks.contains(hook);
        if !executor.bus.has_time() || pc > top || table.get(usize::from(pc)).is_some_and(is_hooked)
        {
            break;
        }
    }
}
