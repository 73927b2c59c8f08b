//! Runs instructions one after another, each handler calling the next.
//!
//! The compiler turns those calls into jumps. Each opcode then has a jump of its own, which the host
//! predicts far better than the single one of a loop. Rust does not promise this, so a chain of calls
//! is kept short enough for the stack.

use super::address_map::AddressMap;
use super::bus::SystemBus;
use crate::z80::{Bus, Cpu, Executor, handlers};

/// The T-states in a chain, which is therefore at most a quarter as many instructions.
const CHAIN: u32 = 1024;

/// PC and the clock are passed as well, so that they stay in the host's registers.
type Handler<Map> = fn(&mut Cpu, &mut SystemBus<Map>, u16, u32);

impl<Map: AddressMap> SystemBus<'_, Map> {
    /// Runs one instruction, and more until the deadline or an address at which the map stops.
    #[inline]
    pub fn interpret(&mut self, cpu: &mut Cpu) {
        let deadline = self.deadline;
        loop {
            self.deadline = deadline.min(self.clock + CHAIN);
            dispatch::<Map, 0>(cpu, self, cpu.pc, self.clock);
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
fn dispatch<Map: AddressMap, const PREFIX: u8>(
    cpu: &mut Cpu,
    bus: &mut SystemBus<Map>,
    pc: u16,
    clock: u32,
) {
    let handlers: &[Handler<Map>; 256] = match PREFIX {
        0xCB => handlers!(handle, Map, 0xCB),
        0xDD => handlers!(handle, Map, 0xDD),
        0xED => handlers!(handle, Map, 0xED),
        0xFD => handlers!(handle, Map, 0xFD),
        _ => handlers!(handle, Map, 0),
    };
    let opcode = bus.peek(pc.wrapping_add(u16::from(PREFIX != 0)));
    handlers[usize::from(opcode)](cpu, bus, pc, clock);
}

fn handle<Map: AddressMap, const PREFIX: u8, const OPCODE: u8>(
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
                dispatch::<Map, 0>(cpu, bus, cpu.pc, bus.clock);
            }
        }
    }
}
