//! The functions that `build/traces.rs` writes, and what they are made of.

use super::Trace;
use super::known_code::KnownCode;
use crate::machine::bus::SystemBus;
use crate::machine::contention::LONGEST_INSTRUCTION;
use crate::machine::hooks::Hook;
use crate::machine::rom::sinclair::{BASIC, BASIC_PAGE};
use crate::z80::{Cpu, Executor};

/// The address and length of each of a trace's instructions.
type Spans = &'static [(u16, u8)];

include!(concat!(env!("OUT_DIR"), "/traces.rs"));

/// A trace under way. It works on copies of the registers and the clock, which the compiler can keep
/// in the host's registers.
struct Run<'a, 'b> {
    cpu: Cpu,
    code: KnownCode<'a, 'b>,
    /// The most T-states between one look at the deadline and the next. Contention is not counted, since the only
    /// deadline that leaves time for a trace is the end of the frame, and contention stops well before that.
    margin: u32,
}

impl<'a, 'b> Run<'a, 'b> {
    #[inline(always)]
    fn new(start: u16, longest_pass: u32, cpu: &Cpu, bus: &'a mut SystemBus<'b>) -> Self {
        Self {
            cpu: Cpu { pc: start, ..*cpu },
            code: KnownCode::new(bus),
            margin: longest_pass * LONGEST_INSTRUCTION,
        }
    }

    /// `bytes` are the four at `address`.
    #[inline(always)]
    fn step<const PREFIX: u8, const OPCODE: u8>(&mut self, address: u16, bytes: u32) {
        self.cpu.pc = address;
        self.code.address = address;
        self.code.bytes = bytes;
        Executor::run(
            &mut self.cpu,
            &mut self.code,
            #[inline(always)]
            |it| it.step_known::<PREFIX, OPCODE>(),
        );
        // HALT ends the batch. So does LD I,A, as a new I may be contended.
        if matches!((PREFIX, OPCODE), (0, 0x76) | (0xED, 0x47)) {
            self.code.bus.deadline = 0;
        }
    }

    /// Whether the next instruction is the one at `address`, and may be run as it was compiled.
    #[inline(always)]
    fn arrives(&self, address: u16, hook: Option<Hook>) -> bool {
        let is_hooked = hook.is_some() && self.code.bus.hooks.contains(hook);
        self.cpu.pc == address && !is_hooked && !is_correctable(address)
    }

    #[inline(always)]
    fn has_time(&self) -> bool {
        self.code.clock + self.margin < self.code.bus.deadline
    }

    /// Copies field by field, so that the compiler drops those that have not changed.
    #[inline(always)]
    fn finish(self, cpu: &mut Cpu) {
        macro_rules! copy {
            ($($field:ident)*) => {
                let Cpu { $($field,)* refresh } = self.cpu;
                $(cpu.$field = $field;)*
                cpu.refresh.fetches = refresh.fetches;
            };
        }
        copy!(a f bc de hl ix iy sp pc alt_af alt_bc alt_de alt_hl memptr i iff1 iff2
            mode halted previous);
        self.code.bus.clock = self.code.clock;
    }
}

/// The hook at an address of the 48K's ROM.
pub const fn hook_at(address: u16) -> Option<Hook> {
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
#[inline(always)]
pub const fn is_correctable(address: u16) -> bool {
    matches!(BASIC.screen_bug, Some(bug) if bug == address)
}
