//! The 48K ROM, compiled.
//!
//! The ROM is known at build time, and BASIC never leaves it. `build/traces.rs` lists likely paths
//! through it, and each becomes a function that runs the ordinary instructions one after another with
//! their addresses and bytes as constants. The compiler then drops the fetching and dispatching, and
//! the flags that nothing reads. A trace leaves as soon as PC strays from its path.

use super::bus::{Flat, SystemBus};
use super::hooks::Hooks;
use super::memory::PAGE_SIZE;
use super::rom::SCREEN_FAULT;
use crate::z80::{Bus, Cpu, Executor, Reader};

type FlatBus<'a, 'b> = SystemBus<'a, Flat<'b>>;
type Trace = fn(&mut Cpu, &mut FlatBus, Hooks);

/// No instruction takes longer, however it is contended: CPIR's worst is 87 T.
const LONGEST_INSTRUCTION: u32 = 96;

/// Runs a trace if one begins at PC and is sure to end before the deadline, and else one instruction.
#[inline(always)]
pub fn step(executor: &mut Executor<FlatBus>, hooks: Hooks) {
    let Executor { cpu, bus } = executor;
    match TRACES.get(usize::from(cpu.pc)) {
        Some(Some(trace)) if bus.clock + LONGEST_TRACE * LONGEST_INSTRUCTION < bus.deadline => {
            trace(cpu, bus, hooks)
        }
        _ => executor.step(),
    }
}

/// Each step is an address, a prefix or 0, an opcode, and the four bytes at that address.
macro_rules! traces {
    ($($name:ident $start:literal: $(($address:literal $prefix:literal $opcode:literal $bytes:literal))*;)*) => {
        $(fn $name(cpu: &mut Cpu, bus: &mut FlatBus, hooks: Hooks) {
            cpu.pc = $start;
            $(
                // The caller has dealt with a hook at the start.
                let is_hooked = $address != $start && hooks.meets(const { Hooks::of_address($address) });
                if cpu.pc != $address || is_hooked || $address == SCREEN_FAULT {
                    return;
                }
                cpu.pc = $address;
                let known = &mut KnownCode { bus, start: $address, bytes: $bytes };
                Executor { cpu, bus: known }.step_known::<$prefix, $opcode>();
            )*
        })*

        static TRACES: [Option<Trace>; PAGE_SIZE] = {
            let mut traces: [Option<Trace>; PAGE_SIZE] = [None; PAGE_SIZE];
            $(traces[$start] = Some($name);)*
            // The correction may lie over this byte, so it is always read afresh.
            traces[SCREEN_FAULT] = None;
            traces
        };
    };
}

include!(concat!(env!("OUT_DIR"), "/traces.rs"));

/// The bus, for an instruction in ROM whose bytes need not be read and are never contended.
struct KnownCode<'a, 'b, 'c> {
    bus: &'a mut FlatBus<'b, 'c>,
    start: u16,
    bytes: u32,
}

impl Bus for KnownCode<'_, '_, '_> {
    #[inline(always)]
    fn fetch(&mut self, address: u16) -> u8 {
        self.bus.clock += 4;
        self.peek(address)
    }

    #[inline(always)]
    fn operand(&mut self, address: u16) -> u8 {
        self.bus.clock += 3;
        self.peek(address)
    }

    #[inline(always)]
    fn peek(&self, address: u16) -> u8 {
        self.bytes.wrapping_shr(8 * u32::from(address.wrapping_sub(self.start))) as u8
    }

    #[inline(always)]
    fn read(&mut self, address: u16) -> u8 {
        self.bus.read(address)
    }

    #[inline(always)]
    fn write(&mut self, address: u16, value: u8) {
        self.bus.write(address, value);
    }

    #[inline(always)]
    fn idle(&mut self, address: u16, t_states: u32) {
        self.bus.idle(address, t_states);
    }

    #[inline(always)]
    fn input(&mut self, port: u16, reader: Reader) -> u8 {
        self.bus.input(port, reader)
    }

    #[inline(always)]
    fn output(&mut self, port: u16, value: u8) {
        self.bus.output(port, value);
    }

    fn acknowledge(&mut self) -> u8 {
        self.bus.acknowledge()
    }

    #[inline(always)]
    fn halt(&mut self) {
        self.bus.halt();
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::machine::tests::scrambled;
    use crate::machine::{Machine, Model};

    /// A deadline of 0 leaves no time for any shortcut.
    fn run_until(deadline: u32, machine: &mut Machine, act: impl FnOnce(&mut Executor<FlatBus>)) {
        let mut bus =
            SystemBus::flat(&mut machine.memory, &mut machine.devices, machine.clock, deadline);
        act(&mut Executor { cpu: &mut machine.cpu, bus: &mut bus });
        machine.clock = bus.clock;
    }

    #[test]
    fn every_trace_does_what_its_instructions_do_one_by_one() {
        let machines: Vec<_> = (0..6).map(|seed| scrambled(Model::Spectrum48, seed)).collect();
        for start in (0..PAGE_SIZE).filter(|&start| TRACES[start].is_some()) {
            for machine in &machines {
                let mut fast = machine.clone();
                fast.cpu.pc = start as u16;
                let mut plain = fast.clone();
                run_until(u32::MAX, &mut fast, |executor| step(executor, Hooks::NONE));
                assert!(fast.clock - plain.clock <= LONGEST_TRACE * LONGEST_INSTRUCTION);
                while plain.clock < fast.clock {
                    run_until(0, &mut plain, |executor| executor.step());
                }
                assert_eq!(
                    (fast.cpu, fast.clock),
                    (plain.cpu, plain.clock),
                    "trace at {start:04X}"
                );
                assert!(fast == plain, "trace at {start:04X}");
            }
        }
    }
}
