//! A batch of instructions with no stop between them, by compiled traces or the interpreter.

use super::Machine;
use super::address_map::AddressMap;
use super::bus::SystemBus;
use super::hooks::Hooks;
use super::interpreter::Interpreter;
use crate::z80::{Cpu, Executor};

/// A bus on a machine's fields. It is a macro so that the other fields can be borrowed beside it.
macro_rules! bus {
    ($machine:ident, $deadline:expr, $hooks:expr) => {
        SystemBus {
            map: AddressMap::new(&mut $machine.memory.bytes, &$machine.memory.slots),
            latches: &mut $machine.memory.latches,
            devices: &mut $machine.devices,
            waits: &$machine.tables.waits,
            hooks: $hooks,
            clock: $machine.clock,
            deadline: $deadline,
        }
    };
}

impl Machine {
    /// Runs at least one instruction, and goes no further than the deadline or a hook.
    #[inline(never)]
    pub(super) fn run_batch(&mut self, deadline: u32, hooks: Hooks) {
        if self.cpu.halted {
            return self.stay_halted(deadline);
        }
        let slots = &self.memory.slots;
        let table = slots.hooks(&self.memory.rom);
        let traces = &*self.tables.traces;
        let has_traces = slots.is_flat && !slots.is_contended(self.cpu.ir());
        let stops = if has_traces { &traces.stops } else { table };
        let bus = bus!(self, deadline, hooks);
        let mut interpreter = Interpreter::new(self.cpu, bus, stops, &mut self.tables.changes);
        loop {
            if !has_traces || !traces.run(&mut interpreter.cpu, &mut interpreter.chain.bus) {
                interpreter.run();
            }
            if !interpreter.chain.bus.has_time() || hooks.has_one_at(interpreter.cpu.pc, table) {
                break;
            }
        }
        self.cpu = interpreter.cpu;
        self.clock = interpreter.chain.bus.clock;
    }

    /// The bus has no deadline of its own.
    #[inline(always)]
    pub(super) fn with_bus(&mut self, hooks: Hooks, act: impl FnOnce(&mut Cpu, &mut SystemBus)) {
        let mut bus = bus!(self, 0, hooks);
        act(&mut self.cpu, &mut bus);
        self.clock = bus.clock;
    }

    #[inline(always)]
    pub(super) fn execute(&mut self, act: impl FnOnce(&mut Executor<SystemBus>)) {
        self.with_bus(Hooks::NONE, |cpu, bus| Executor::run(cpu, bus, act));
    }

    /// Outside contended memory, and with no snow, every pass takes 4 T, so they can all be had by division.
    fn stay_halted(&mut self, deadline: u32) {
        if self.memory.slots.is_contended(self.cpu.pc) || self.devices.log.is_snowing {
            self.execute(|executor| {
                while executor.bus.clock < deadline {
                    executor.bus.note_snow(executor.cpu);
                    executor.fetch_unused();
                }
            });
        } else {
            let passes = deadline.saturating_sub(self.clock).div_ceil(4);
            self.cpu.refresh.count(passes);
            self.clock += 4 * passes;
        }
    }
}
