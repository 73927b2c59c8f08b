//! Following machine code from routine to routine: its call stack, its time and the lines that ran.

use std::collections::{BTreeMap, HashMap, VecDeque};
use std::ops::Range;

use crate::formats::symbols::{BankedAddress, Symbols};
use crate::machine::{Machine, PAGE_SIZE};
use crate::z80::{Access, Cpu, Flow, Instruction, InterruptMode, Time};

const DEEPEST: usize = 256;
const ROUTINES_REMEMBERED: usize = 4;
/// A stack pointer that has risen further than this has been put on another stack.
const FURTHEST_UNWINDING: u16 = 128;

/// Which code is where. It holds until a port is written.
pub(super) struct Paging {
    top_bank: u8,
    system_code: [Range<u16>; 2],
}

impl Paging {
    pub fn of(machine: &Machine) -> Self {
        let rom = if machine.memory.is_system_code(0) { PAGE_SIZE as u16 } else { 0 };
        let editor = machine.model().rom().editor.map(|it| it.signature.0..it.latch_copies.0);
        let system_code = [0..rom, editor.unwrap_or_default()];
        Self { top_bank: machine.memory.latches().top_bank(), system_code }
    }

    fn is_own_code(&self, address: u16) -> bool {
        !self.system_code.iter().any(|it| it.contains(&address))
    }

    /// Banks 5 and 2 are always lower in memory too. It is the same address if there is no other.
    pub fn lower_address(&self, address: u16) -> u16 {
        match (address, self.top_bank) {
            (0xC000.., 5) => address - 0x8000,
            (0xC000.., 2) => address - 0x4000,
            _ => address,
        }
    }

    pub fn place(&self, address: u16) -> BankedAddress {
        BankedAddress::new(address, Some(self.top_bank))
    }
}

/// A routine that has begun, and has not returned.
#[derive(Clone, Copy)]
pub struct Frame {
    pub entry: BankedAddress,
    /// The program's own instruction that called it, or after which the interrupt came.
    pub caller: Option<BankedAddress>,
    /// Where its return address is.
    stack: u16,
    is_interrupt: bool,
}

/// A return that took something else from the stack than a return address.
#[derive(Clone, Copy)]
pub(super) struct StrayReturn {
    pub from: BankedAddress,
    pub to: BankedAddress,
    /// The bytes that the routine had left on the stack, or had taken from it.
    pub surplus: i16,
}

#[derive(Clone, Default)]
pub struct Routines {
    /// The outermost first. The ROM's calls of its own routines are left out.
    pub frames: Vec<Frame>,
    /// The latest last.
    pub(super) recent: VecDeque<BankedAddress>,
    /// The last jump, call or return in the part of memory that has symbols.
    pub(super) last_jump: Option<BankedAddress>,
    pub(super) stray_return: Option<StrayReturn>,
    /// The time of the routines, without that of interrupts.
    pub(super) t_states: u64,
    /// BASIC is about to call one.
    pub(super) is_awaited: bool,
    /// The last instruction, and PC and SP after it.
    last: Option<(BankedAddress, u16, u16)>,
}

#[derive(Clone, Copy, Default)]
pub struct RoutineCost {
    pub calls: u64,
    /// In its own instructions. A HALT's wait is left out.
    pub own: Time,
    /// In T-states, with contention and with all that it calls.
    pub total: u64,
}

#[derive(Clone, Default)]
pub struct CodeProfile {
    pub routines: BTreeMap<BankedAddress, RoutineCost>,
    /// How often each of the program's own instructions ran.
    pub counts: HashMap<BankedAddress, u64>,
}

impl Routines {
    /// Within a call from outside the program, which may be of the ROM.
    pub(super) fn calling(entry: BankedAddress, stack: u16) -> Self {
        let frames = vec![Frame { entry, caller: None, stack, is_interrupt: false }];
        Self {
            frames,
            recent: [entry].into(),
            last: Some((entry, entry.address, stack)),
            ..Self::default()
        }
    }

    /// Whether any of the program's own code may run before the next hook. BASIC is left to run fast.
    pub(super) fn must_follow(&mut self, machine: &Machine) -> bool {
        let must = self.is_awaited
            || !self.frames.is_empty()
            || machine.cpu.mode == InterruptMode::Im2
            || Paging::of(machine).is_own_code(machine.cpu.pc);
        if !must {
            self.last = None;
        }
        must
    }

    /// The last instruction, if an interrupt has come since it and has yet to begin its routine.
    pub(super) fn interrupted(&self, cpu: &Cpu) -> Option<BankedAddress> {
        let (place, pc, sp) = self.last?;
        (pc != cpu.pc && sp.wrapping_sub(2) == cpu.sp).then_some(place)
    }

    /// After a report or a reset.
    pub(super) fn unwind(&mut self) {
        self.frames.clear();
        self.is_awaited = false;
        self.last = None;
    }

    pub(super) fn follow(
        &mut self,
        step: &Instruction,
        paging: &Paging,
        symbols: &Symbols,
        mut profile: Option<&mut CodeProfile>,
    ) {
        let Instruction { before, after, .. } = *step;
        let here = paging.place(before.pc);
        let is_own = paging.is_own_code(before.pc);
        let interrupted = self.interrupted(before);
        self.last = Some((here, after.pc, after.sp));
        if self.frames.is_empty() && !is_own {
            return;
        } else if self.frames.is_empty() || interrupted.is_some() {
            let caller = interrupted.filter(|it| paging.is_own_code(it.address));
            let is_interrupt = interrupted.is_some();
            self.enter(Frame { entry: here, caller, stack: before.sp, is_interrupt }, &mut profile);
        }
        self.charge(step, is_own.then_some(here), profile.as_deref_mut());
        if before.halted
            || (1..=4).contains(&after.pc.wrapping_sub(before.pc)) && before.sp == after.sp
        {
            return;
        }

        let byte = |index| {
            if let Some(&Access::Read(_, byte)) = step.accesses.get(index) { byte } else { 0 }
        };
        let code = [byte(0), byte(1), 0, 0];
        let flow = if before.sp == after.sp { Flow::Other } else { Flow::of(code) };
        let is_indirect_jump = matches!(code, [0xE9, ..] | [0xDD | 0xFD, 0xE9, ..]);
        let is_transfer = flow != Flow::Other || before.sp == after.sp;
        if is_transfer && symbols.files.iter().any(|it| it.covers(before.pc)) {
            self.last_jump = Some(here);
        }
        let target = paging.place(after.pc);
        if flow == Flow::Call && is_own {
            self.leave_below(before.sp);
            let frame =
                Frame { entry: target, caller: Some(here), stack: after.sp, is_interrupt: false };
            self.enter(frame, &mut profile);
        } else if flow == Flow::Return || is_indirect_jump {
            if let Some(top) = self.frames.last()
                && flow == Flow::Return
                && is_own
                && self.frames.iter().all(|it| it.stack != before.sp)
                // A PUSH and a RET are a well-known way to jump to a routine.
                && !symbols.is_target(target.address)
            {
                let surplus = top.stack.wrapping_sub(before.sp).cast_signed();
                self.stray_return.get_or_insert(StrayReturn { from: here, to: target, surplus });
            }
            self.leave_below(after.sp);
        }
    }

    fn enter(&mut self, frame: Frame, profile: &mut Option<&mut CodeProfile>) {
        if self.frames.len() == DEEPEST {
            self.frames.remove(0);
        }
        self.frames.push(frame);
        self.is_awaited &= frame.is_interrupt;
        if let Some(profile) = profile {
            profile.routines.entry(frame.entry).or_default().calls += 1;
        }
        if !frame.is_interrupt {
            self.recent.retain(|&it| it != frame.entry);
            self.recent.drain(..self.recent.len().saturating_sub(ROUTINES_REMEMBERED - 1));
            self.recent.push_back(frame.entry);
        }
    }

    /// Ends the routines whose return addresses are no longer on the stack.
    fn leave_below(&mut self, sp: u16) {
        let is_gone =
            |it: &mut Frame| (1..=FURTHEST_UNWINDING).contains(&sp.wrapping_sub(it.stack));
        while self.frames.pop_if(is_gone).is_some() {}
    }

    fn charge(
        &mut self,
        step: &Instruction,
        own: Option<BankedAddress>,
        profile: Option<&mut CodeProfile>,
    ) {
        let Time { plain, contention } = step.time;
        let interrupt = self.frames.iter().rposition(|it| it.is_interrupt);
        if interrupt.is_none() {
            self.t_states += plain + contention;
        }
        let Some(profile) = profile else { return };
        if step.before.halted {
            return;
        }
        own.into_iter().for_each(|place| *profile.counts.entry(place).or_default() += 1);
        let running = &self.frames[interrupt.unwrap_or(0)..];
        for (index, frame) in running.iter().enumerate() {
            let cost = profile.routines.entry(frame.entry).or_default();
            // A routine that calls itself is charged once.
            if running[..index].iter().all(|outer| outer.entry != frame.entry) {
                cost.total += plain + contention;
            }
            if index + 1 == running.len() {
                cost.own.plain += plain;
                cost.own.contention += contention;
            }
        }
    }
}
