//! Runs instructions one after another, each handler calling the next.
//!
//! The compiler turns those calls into jumps. Each opcode then has a jump of its own, which the host
//! predicts far better than the single one of a loop. Rust does not promise this, so a chain of calls
//! is kept short enough for the stack.
//!
//! Most machine code is in the upper 32K of a flat map. That has a second, quick set of handlers,
//! which never ask whether their own bytes are contended or have a hook.

use super::address_map::{AddressMap, Flat, Paged};
use super::bus::SystemBus;
use super::quick_bus::{QuickBus, Rehearsal};
use crate::z80::{Bus, Cpu, Executor, handlers};

/// The T-states in a chain, which is therefore at most a quarter as many instructions.
const CHAIN: u32 = 1024;
/// Code that begins a chain here cannot run off the end of memory without a jump, since each of its
/// bytes takes at least 3 T.
const QUICK_CODE: std::ops::Range<u16> = 0x8000..0xFFF0 - CHAIN as u16 / 3;

/// PC and the clock are passed as well, so that they stay in the host's registers.
type Handler<Map> = fn(&mut Cpu, &mut SystemBus<Map>, u16, u32);
type QuickHandler = fn(&mut Cpu, &mut SystemBus<Flat>, u16, u32);

/// How a map chooses among its sets of handlers.
pub trait Interpreted: AddressMap + Sized {
    /// Runs the instruction at `pc`, and the rest of the chain.
    #[inline(always)]
    fn enter(cpu: &mut Cpu, bus: &mut SystemBus<Self>, pc: u16, clock: u32) {
        dispatch::<Self, 0>(cpu, bus, pc, clock);
    }
}

impl Interpreted for Paged<'_> {}

impl Interpreted for Flat<'_> {
    #[inline(always)]
    fn enter(cpu: &mut Cpu, bus: &mut SystemBus<Self>, pc: u16, clock: u32) {
        if QUICK_CODE.contains(&pc) {
            dispatch_quickly::<0>(cpu, bus, pc, clock);
        } else {
            dispatch::<Self, 0>(cpu, bus, pc, clock);
        }
    }
}

impl<Map: Interpreted> SystemBus<'_, Map> {
    /// Runs one instruction, and more until the deadline or an address at which the map stops.
    #[inline]
    pub fn interpret(&mut self, cpu: &mut Cpu) {
        let deadline = self.deadline;
        loop {
            self.deadline = deadline.min(self.clock + CHAIN);
            Map::enter(cpu, self, cpu.pc, self.clock);
            // An instruction that ends the batch says so with a deadline of 0.
            if self.deadline == 0 {
                return;
            }
            self.deadline = deadline;
            if !self.goes_on(cpu.pc) {
                return;
            }
        }
    }

    #[inline(always)]
    fn goes_on(&self, pc: u16) -> bool {
        self.has_time() && !self.map.stops_at(pc, self.hooks)
    }

    #[inline(always)]
    fn step<const PREFIX: u8, const OPCODE: u8>(&mut self, cpu: &mut Cpu) {
        let start = cpu.pc;
        loop {
            Executor { cpu, low_byte_mask: self.low_byte_mask, bus: self }
                .step_known::<PREFIX, OPCODE>();
            match (PREFIX, OPCODE) {
                // LDIR and LDDR go round here for as long as they may, unless they copy over themselves.
                (0xED, 0xB0 | 0xB8) if cpu.pc == start && self.has_time() => {
                    if self.peek(start) != PREFIX || self.peek(start.wrapping_add(1)) != OPCODE {
                        return;
                    }
                }
                (0, 0x10) if cpu.pc == start => return self.skip_delay_loop(cpu),
                _ => return self.note_opcode(PREFIX, OPCODE),
            }
        }
    }

    /// A DJNZ to itself takes 13 T a pass if nothing holds it up, so all but the last can be counted.
    #[inline(always)]
    fn skip_delay_loop(&mut self, cpu: &mut Cpu) {
        let addresses = [cpu.pc, cpu.pc.wrapping_add(1), cpu.ir()];
        if !addresses.into_iter().any(|address| self.map.is_contended(address)) {
            let time = self.deadline.saturating_sub(self.clock);
            let passes = (time / 13).min(u32::from(cpu.bc >> 8) - 1);
            cpu.bc -= (passes as u16) << 8;
            cpu.refresh.count(passes);
            self.clock += 13 * passes;
        }
    }
}

#[inline(always)]
fn dispatch<Map: Interpreted, const PREFIX: u8>(
    cpu: &mut Cpu,
    bus: &mut SystemBus<Map>,
    pc: u16,
    clock: u32,
) {
    let handlers: &[Handler<Map>; 256] = match PREFIX {
        0xCB => handlers!(handle, [Map], 0xCB),
        0xDD => handlers!(handle, [Map], 0xDD),
        0xED => handlers!(handle, [Map], 0xED),
        0xFD => handlers!(handle, [Map], 0xFD),
        _ => handlers!(handle, [Map], 0),
    };
    let opcode = bus.peek(pc.wrapping_add(u16::from(PREFIX != 0)));
    handlers[usize::from(opcode)](cpu, bus, pc, clock);
}

/// A quick handler that cannot do its instruction comes here.
#[inline(never)]
fn handle<Map: Interpreted, const PREFIX: u8, const OPCODE: u8>(
    cpu: &mut Cpu,
    bus: &mut SystemBus<Map>,
    pc: u16,
    clock: u32,
) {
    match (PREFIX, OPCODE) {
        (0, 0xCB) => dispatch::<Map, 0xCB>(cpu, bus, pc, clock),
        (0, 0xDD) => dispatch::<Map, 0xDD>(cpu, bus, pc, clock),
        (0, 0xED) => dispatch::<Map, 0xED>(cpu, bus, pc, clock),
        (0, 0xFD) => dispatch::<Map, 0xFD>(cpu, bus, pc, clock),
        _ => {
            cpu.pc = pc;
            bus.clock = clock;
            bus.step::<PREFIX, OPCODE>(cpu);
            if bus.goes_on(cpu.pc) {
                Map::enter(cpu, bus, cpu.pc, bus.clock);
            }
        }
    }
}

#[inline(always)]
fn dispatch_quickly<const PREFIX: u8>(
    cpu: &mut Cpu,
    bus: &mut SystemBus<Flat>,
    pc: u16,
    clock: u32,
) {
    let handlers: &[QuickHandler; 256] = match PREFIX {
        0xCB => handlers!(handle_quickly, [], 0xCB),
        0xDD => handlers!(handle_quickly, [], 0xDD),
        0xED => handlers!(handle_quickly, [], 0xED),
        0xFD => handlers!(handle_quickly, [], 0xFD),
        _ => handlers!(handle_quickly, [], 0),
    };
    let opcode = bus.peek(pc.wrapping_add(u16::from(PREFIX != 0)));
    handlers[usize::from(opcode)](cpu, bus, pc, clock);
}

fn handle_quickly<const PREFIX: u8, const OPCODE: u8>(
    cpu: &mut Cpu,
    bus: &mut SystemBus<Flat>,
    pc: u16,
    clock: u32,
) {
    // These go round by themselves, or end the batch.
    let has_shortcut = match (PREFIX, OPCODE) {
        (0, 0xCB) => return dispatch_quickly::<0xCB>(cpu, bus, pc, clock),
        (0, 0xDD) => return dispatch_quickly::<0xDD>(cpu, bus, pc, clock),
        (0, 0xED) => return dispatch_quickly::<0xED>(cpu, bus, pc, clock),
        (0, 0xFD) => return dispatch_quickly::<0xFD>(cpu, bus, pc, clock),
        (0, 0x10) => bus.peek(pc.wrapping_add(1)) == 0xFE,
        (0, 0x76) | (0xED, 0x47 | 0xB0 | 0xB8) => true,
        _ => false,
    };
    let mut rehearsal = Rehearsal { map: &bus.map, needs_more: has_shortcut };
    Executor::new(&mut Cpu { pc, ..*cpu }, &mut rehearsal).step_known::<PREFIX, OPCODE>();
    if rehearsal.needs_more {
        return handle::<Flat, PREFIX, OPCODE>(cpu, bus, pc, clock);
    }
    cpu.pc = pc;
    let low_byte_mask = bus.low_byte_mask;
    let mut quick = QuickBus { bus, clock };
    Executor { cpu, low_byte_mask, bus: &mut quick }.step_known::<PREFIX, OPCODE>();
    let clock = quick.clock;
    let pc = cpu.pc;
    if clock >= bus.deadline || const { may_jump(PREFIX, OPCODE) } && !QUICK_CODE.contains(&pc) {
        return leave_quick_code(cpu, bus, pc, clock);
    }
    dispatch_quickly::<0>(cpu, bus, pc, clock);
}

#[cold]
#[inline(never)]
fn leave_quick_code(cpu: &mut Cpu, bus: &mut SystemBus<Flat>, pc: u16, clock: u32) {
    bus.clock = clock;
    if bus.goes_on(pc) {
        dispatch::<Flat, 0>(cpu, bus, pc, clock);
    }
}

const fn may_jump(prefix: u8, opcode: u8) -> bool {
    match (prefix, opcode & 0xC7) {
        (0, 0x00) => opcode >= 0x10,
        (0, 0xC0 | 0xC2 | 0xC4 | 0xC7) | (0xED, 0x45) => true,
        (0 | 0xDD | 0xFD, _) => matches!(opcode, 0xC3 | 0xC9 | 0xCD | 0xE9),
        _ => false,
    }
}
