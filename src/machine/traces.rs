//! The 48K ROM, compiled.
//!
//! The ROM is known at build time, and BASIC never leaves it. `build/traces.rs` lists likely paths
//! through it, and each becomes a function that runs the ordinary instructions one after another with
//! their addresses and bytes as constants. The compiler then drops the fetching and dispatching, and
//! the flags that nothing reads. A trace leaves as soon as PC strays from its path.
//!
//! The BASIC ROMs of later models differ from the 48K's in a few places, so each uses the same
//! compiled traces, less those that pass through a byte that it has changed.

use super::address_map::Flat;
use super::bus::SystemBus;
use super::hooks::{Hook, Hooks};
use super::paging::PAGE_SIZE;
use super::rom::sinclair::{BASIC, BASIC_PAGE};
use super::rom::{BASIC_ROM, Rom};
use crate::z80::{Bus, Cpu, Executor};

type FlatBus<'a, 'b> = SystemBus<'a, Flat<'b>>;
type Trace = fn(&mut Cpu, &mut FlatBus, Hooks);

/// No instruction takes longer, however it is contended: CPIR's worst is 87 T.
const LONGEST_INSTRUCTION: u32 = 96;

/// The trace, if any, that begins at each address of one ROM.
pub struct Traces([Option<Trace>; PAGE_SIZE]);

impl Traces {
    pub fn of(rom: &Rom) -> Self {
        let (image, hooks) = (rom.basic_page(), rom.basic_hooks());
        let is_unchanged = |&(address, length): &(u16, u8)| {
            let bytes = usize::from(address)..usize::from(address) + usize::from(length);
            hooks[bytes.start].is_none_or(|hook| Some(hook) == hook_at(address))
                && image[bytes.clone()] == BASIC_ROM[bytes]
        };
        let mut traces = [None; PAGE_SIZE];
        // Port reads in a trace are never reported, and those of an unknown ROM must be.
        for &(trace, steps) in COMPILED.iter().filter(|_| rom.is_recognised()) {
            if steps.iter().all(is_unchanged) && !is_correctable(steps[0].0) {
                traces[usize::from(steps[0].0)] = Some(trace);
            }
        }
        Self(traces)
    }

    /// Runs a trace if one begins at PC and is sure to end before the deadline, and else one instruction.
    #[inline(always)]
    pub fn step(&self, executor: &mut Executor<FlatBus>) {
        let Executor { cpu, bus } = executor;
        match self.0.get(usize::from(cpu.pc)) {
            Some(Some(trace)) if bus.clock + LONGEST_TRACE * LONGEST_INSTRUCTION < bus.deadline => {
                trace(cpu, bus, bus.hooks)
            }
            _ => executor.step(),
        }
    }
}

/// The hook at an address of the 48K's ROM.
const fn hook_at(address: u16) -> Option<Hook> {
    let mut hooks = BASIC_PAGE.hooks;
    while let [(at, hook), rest @ ..] = hooks {
        if *at == address {
            return Some(*hook);
        }
        hooks = rest;
    }
    None
}

/// The SCREEN$ correction may lie over this byte, so it is always read afresh.
const fn is_correctable(address: u16) -> bool {
    matches!(BASIC.screen_bug, Some(bug) if bug == address)
}

/// IN and OUT can change the paging, after which a trace must not go on.
const fn uses_port(prefix: u8, opcode: u8) -> bool {
    match prefix {
        0xED => opcode & 0xC6 == 0x40 || opcode & 0xE6 == 0xA2,
        _ => prefix == 0 && matches!(opcode, 0xD3 | 0xDB),
    }
}

/// Each step is an address, a length, a prefix or 0, an opcode, and the four bytes at that address.
macro_rules! traces {
    ($($name:ident $start:literal: $(($address:literal $length:literal $prefix:literal $opcode:literal $bytes:literal))*;)*) => {
        $(fn $name(cpu: &mut Cpu, bus: &mut FlatBus, hooks: Hooks) {
            cpu.pc = $start;
            $(
                // The caller has dealt with a hook at the start.
                let is_hooked = const { $address != $start && hook_at($address).is_some() }
                    && hooks.contains(const { hook_at($address) });
                if cpu.pc != $address || is_hooked || const { is_correctable($address) } {
                    return;
                }
                cpu.pc = $address;
                let known = &mut KnownCode { bus, start: $address, bytes: $bytes };
                Executor { cpu, bus: known }.step_known::<$prefix, $opcode>();
                if const { uses_port($prefix, $opcode) } && !bus.has_time() {
                    return;
                }
            )*
        })*

        /// Each trace, with the address and length of each of its instructions.
        static COMPILED: &[(Trace, &[(u16, u8)])] = &[$(($name, &[$(($address, $length)),*])),*];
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
    fn input(&mut self, port: u16) -> u8 {
        self.bus.input_watching(port, Hooks::NONE)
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
    use crate::machine::loops::{bus, flat};
    use crate::machine::tests::scrambled;
    use crate::machine::{Machine, Model};

    /// A deadline of 0 leaves no time for any shortcut.
    fn run_until(deadline: u32, machine: &mut Machine, act: impl FnOnce(&mut Executor<FlatBus>)) {
        let mut bus = bus!(machine, flat(&mut machine.memory.bytes), deadline, Hooks::NONE);
        act(&mut Executor { cpu: &mut machine.cpu, bus: &mut bus });
        machine.clock = bus.clock;
    }

    #[test]
    fn a_rom_keeps_just_the_traces_that_it_has_not_changed() {
        let count = |machine: &Machine| machine.tables.traces.0.iter().flatten().count();
        let (stock, later) = (Machine::new(Model::Spectrum48), Machine::new(Model::Spectrum128));
        assert!((count(&stock) * 9 / 10..count(&stock)).contains(&count(&later)));

        // GET-CHAR begins with LD HL,(CH_ADD).
        let (mut patched, mut image) = (stock.clone(), BASIC_ROM.to_vec());
        image[0x0019] ^= 1;
        patched.set_rom(&image).unwrap();
        assert!(
            stock.tables.traces.0[0x0018].is_some() && patched.tables.traces.0[0x0018].is_none()
        );
    }

    #[test]
    fn every_trace_does_what_its_instructions_do_one_by_one() {
        let machines: Vec<_> = (0..6).map(|seed| scrambled(Model::Spectrum48, seed)).collect();
        let traces = machines[0].tables.traces.clone();
        for start in (0..PAGE_SIZE).filter(|&start| traces.0[start].is_some()) {
            for machine in &machines {
                let mut fast = machine.clone();
                fast.cpu.pc = start as u16;
                let mut plain = fast.clone();
                run_until(u32::MAX, &mut fast, |executor| traces.step(executor));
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
