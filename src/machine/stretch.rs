//! A stretch of instructions with nothing between them, by the fastest loop that suits where PC is.

use super::bus::{AddressMap, SystemBus};
use super::hooks::Hooks;
use super::rom::RomKind;
use super::{Machine, Model, PAGE_SIZE, translated};
use crate::z80::{Bus, Executor};

/// Where most machine code lives. The 48K has no hook, trace or contention there.
const UPPER_RAM: u16 = 0x8000;

impl Machine {
    /// Runs at least one step, and goes no further than the deadline or a hook.
    #[inline(always)]
    pub(super) fn run_stretch(&mut self, deadline: u32, hooks: Hooks) {
        if self.cpu.halted {
            self.stay_halted(deadline);
        } else if self.model() == Model::Spectrum128 {
            self.run_paged(deadline, hooks);
        } else if self.cpu.pc >= UPPER_RAM {
            self.run_upper_half(deadline);
        } else {
            self.run_lower_half(deadline, hooks);
        }
    }

    /// Outside contended memory every pass takes 4 T, so they can all be had by division.
    fn stay_halted(&mut self, deadline: u32) {
        self.with_executor(|executor| {
            if executor.bus.map.is_contended(executor.cpu.pc) {
                while executor.bus.clock < deadline {
                    executor.stay_halted();
                }
            } else {
                let passes = (deadline - executor.bus.clock).div_ceil(4);
                executor.cpu.refresh(passes);
                executor.bus.clock += 4 * passes;
            }
        });
    }

    #[inline(never)]
    fn run_lower_half(&mut self, deadline: u32, hooks: Hooks) {
        let has_traces = self.memory.rom_kind == RomKind::Stock;
        let mut bus = SystemBus::flat(&mut self.memory, &mut self.devices, self.clock, deadline);
        let executor = &mut Executor { cpu: &mut self.cpu, bus: &mut bus };
        if has_traces {
            repeat(executor, hooks, UPPER_RAM - 1, |executor| translated::step(executor, hooks));
        } else {
            repeat(executor, hooks, UPPER_RAM - 1, |executor| executor.step());
        }
        self.clock = bus.clock;
    }

    /// Works on a copy of the registers, which the compiler can keep in the host's. Knowing where PC
    /// is, it also drops the tests for contention of the code's own bytes.
    #[inline(never)]
    fn run_upper_half(&mut self, deadline: u32) {
        let mut cpu = self.cpu;
        let mut bus = SystemBus::flat(&mut self.memory, &mut self.devices, self.clock, deadline);
        let executor = &mut Executor { cpu: &mut cpu, bus: &mut bus };
        while executor.cpu.pc >= UPPER_RAM && executor.bus.has_time() && executor.try_step_inline()
        {
        }
        let deadline;
        (self.cpu, self.clock, deadline) = (cpu, bus.clock, bus.deadline);
        self.run_declined(deadline);
    }

    /// ED instructions often come in rows, as LDI does.
    #[inline(never)]
    fn run_declined(&mut self, deadline: u32) {
        let mut bus = SystemBus::flat(&mut self.memory, &mut self.devices, self.clock, deadline);
        while self.cpu.pc >= UPPER_RAM && bus.has_time() && bus.peek(self.cpu.pc) == 0xED {
            Executor { cpu: &mut self.cpu, bus: &mut bus }.step();
        }
        self.clock = bus.clock;
    }

    #[inline(never)]
    fn run_paged(&mut self, deadline: u32, hooks: Hooks) {
        self.with_executor(|executor| {
            executor.bus.deadline = deadline;
            repeat(executor, hooks, u16::MAX, |executor| executor.step());
        });
    }
}

/// Repeats `step` until the deadline, a hook, or a PC above `top`.
#[inline(always)]
fn repeat<Map: AddressMap>(
    executor: &mut Executor<SystemBus<Map>>,
    hooks: Hooks,
    top: u16,
    step: impl Fn(&mut Executor<SystemBus<Map>>),
) {
    loop {
        step(executor);
        // Hooks and traces are all in ROM.
        while (PAGE_SIZE as u16..=top).contains(&executor.cpu.pc) && executor.bus.has_time() {
            executor.step();
        }
        let (pc, bus) = (executor.cpu.pc, &executor.bus);
        if !bus.has_time() || pc > top || hooks.at(pc, bus.hook_map()).is_some() {
            break;
        }
    }
}
