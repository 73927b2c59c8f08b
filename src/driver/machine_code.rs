//! Machine code by its author's names: saying where it is, waiting for it, and calling a routine.

use super::routines::{Routines, StrayReturn};
use super::{Breakpoints, Driver, GiveUp, Outcome, Probes, Register};
use crate::basic::console;
use crate::diagnostic::{Code, Diagnostic};
use crate::error::{Error, ErrorKind, Result};
use crate::formats::symbols::{
    AddressName, BankedAddress, Symbols, SystemVariable, entry_point_at,
};
use crate::machine::{Hook, Latches, Model};
use crate::z80::{Cpu, Disassembly};

/// In emulated seconds. Following a routine is slow, and one that has run so long is lost.
pub const CALL_TIMEOUT: f64 = 10.0;

/// A call leaves its results in the registers, until the program goes on with its own.
#[derive(Clone, Default)]
pub(super) struct Calling {
    /// As they were when the program last ran, if they have been changed since.
    pub own_registers: Option<Cpu>,
    /// The paging and the call stack from before the first call.
    interrupted: Option<(Latches, Routines)>,
}

impl Driver {
    pub fn symbols(&self) -> &Symbols {
        &self.origin.symbols
    }

    pub fn address(&self, name: &AddressName) -> Result<BankedAddress> {
        let place = self.symbols().address(name)?;
        match place.bank {
            Some(bank) if place.peek(&self.machine).is_none() => Err(Error::input(format!(
                "{name} is in bank {bank}, which a {} lacks",
                self.model()
            ))),
            _ => Ok(place),
        }
    }

    /// The instruction that is about to run.
    pub fn next_instruction(&self) -> BankedAddress {
        BankedAddress::in_machine(self.machine.cpu.pc, &self.machine)
    }

    /// Whether any routine is running. That is known only with symbols.
    pub fn is_in_routine(&self) -> bool {
        !self.routines.frames.is_empty()
    }

    /// The instructions that called those, or were interrupted, the latest first.
    pub fn callers(&self) -> impl Iterator<Item = BankedAddress> {
        let interrupted = self.routines.interrupted(&self.machine.cpu);
        let interrupted = interrupted.filter(|it| !self.is_system_code(it.address));
        interrupted.into_iter().chain(self.routines.frames.iter().rev().filter_map(|it| it.caller))
    }

    /// Whether the next instruction is the first of an interrupt routine. It is known only with symbols.
    pub fn is_interrupted(&self) -> bool {
        self.routines.interrupted(&self.machine.cpu).is_some()
    }

    /// The program's own name for exactly this address, or else the ROM's.
    pub fn label_at(&self, place: BankedAddress) -> Option<&str> {
        let has_rom = self.machine.memory.basic_rom_is_paged() && self.model() != Model::Ts2068;
        let in_rom = if has_rom { entry_point_at(place.address) } else { None };
        let variable = SystemVariable::at(place.address).filter(|it| it.address == place.address);
        self.symbols().label_at(place).or(in_rom).or(variable.map(|it| it.name))
    }

    /// Such as `fill+3`, or else the address.
    pub fn name_of(&self, place: BankedAddress) -> String {
        let name = self.label_at(place).map(String::from).or(self.symbols().name_of(place));
        name.unwrap_or(place.address.to_string())
    }

    /// The same with its line, as in `fill+3 (scroll.asm:52)`.
    pub fn name_and_line(&self, place: BankedAddress) -> String {
        let line = self.symbols().line_at(place).map(|line| format!(" ({line})"));
        self.name_of(place) + &line.unwrap_or_default()
    }

    pub(super) fn explain_stop_in_code(&self) -> Diagnostic {
        let place = self.next_instruction();
        let code = [0, 1, 2, 3].map(|offset| self.machine.peek(place.address.wrapping_add(offset)));
        let instruction = Disassembly::of(place.address, code).text;
        let message = format!("stopped before {}: {instruction}", self.name_of(place));
        let callers = self.callers().map(|it| format!("called from {}", self.name_and_line(it)));
        let notes = [Register::show_all(self.machine.cpu)].into_iter().chain(callers).collect();
        self.point_at_code(Diagnostic { notes, ..Diagnostic::note(Code::Break, message) }, place)
    }

    fn point_at_code(&self, diagnostic: Diagnostic, place: BankedAddress) -> Diagnostic {
        match self.symbols().line_at(place) {
            Some(line) => diagnostic.at(line.source.line(line.row)).in_source(&line.source),
            None => diagnostic.in_file(&self.origin.name),
        }
    }

    /// What ran before a crash, if that is known.
    pub(super) fn last_routines(&self) -> Vec<String> {
        let Routines { recent, last_jump, .. } = &self.routines;
        let names: Vec<_> = recent.iter().rev().map(|&it| self.name_of(it)).collect();
        let routines = (!names.is_empty())
            .then(|| format!("the last routines to begin, the latest first: {}", names.join(", ")));
        let jump = last_jump.map(|it| format!("its last jump was from {}", self.name_and_line(it)));
        routines.into_iter().chain(jump).collect()
    }

    /// Code at `address` is about to run, so any symbols for it can now be compared with memory.
    pub(super) fn check_symbols(&mut self, address: Option<u16>) {
        let due =
            self.unchecked_symbols.extract_if(.., |it| address.is_none_or(|at| it.covers(at)));
        self.notices.extend(due.filter_map(|it| it.staleness(&self.machine)));
    }

    pub fn run_to_address(
        &mut self,
        name: &AddressName,
        most_frames: u64,
        probes: &mut Probes,
    ) -> Outcome {
        let start = self.machine.now();
        let is_fresh = !self.is_at_breakpoint();
        let breakpoints = Breakpoints::Places { lines: Vec::new(), addresses: vec![name.clone()] };
        // A stop that has been made there already does not count.
        self.watch(breakpoints, most_frames, probes, |it| {
            it.is_at_breakpoint()
                && it.address(name).is_ok_and(|place| place.is_next_to_run(&it.machine))
                && (is_fresh || it.machine.now() != start)
        })
    }

    /// If nothing has run yet, it runs until the program has loaded its machine code: that is, until
    /// it is about to call some, or is idle.
    pub fn finish_loading(&mut self, most_frames: u64, probes: &mut Probes) -> Outcome {
        if self.frames > 0 || self.is_mid_frame || self.origin.is_snapshot {
            return Outcome::Met;
        }
        let follows_basic = std::mem::replace(&mut probes.follows_basic, true);
        let is_loaded = |it: &Self, _: &mut Probes| {
            it.event() == Some(Hook::Usr) && !it.is_system_code(it.machine.cpu.bc)
        };
        let mut outcome = Outcome::Breakpoint;
        while outcome == Outcome::Breakpoint {
            outcome = self.run_until(
                most_frames.saturating_sub(self.frames),
                GiveUp::WhenIdle,
                probes,
                is_loaded,
            );
        }
        probes.follows_basic = follows_basic;
        if outcome == Outcome::Idle { Outcome::Met } else { outcome }
    }

    /// Whether the registers are those that a call has left.
    pub fn has_just_called(&self) -> bool {
        self.calling.interrupted.is_some()
    }

    pub(super) fn resume_after_calls(&mut self) {
        let Calling { own_registers, interrupted } = std::mem::take(&mut self.calling);
        if let Some((registers, (latches, routines))) = own_registers.zip(interrupted) {
            self.machine.change_cpu(|cpu| *cpu = registers);
            self.set_latches(latches);
            self.routines = routines;
        }
    }

    /// The 128's interrupt routine puts back the paging of which it has a copy.
    fn set_latches(&mut self, latches: Latches) {
        let has_copy =
            console::is_in_128_basic(&self.machine) && self.is_system_code(self.machine.cpu.pc);
        self.machine.memory.set_latches(latches);
        if has_copy {
            console::note_latches(&mut self.machine);
        }
    }

    /// A routine expects the memory that USR would give it, and not that of the 128's editor.
    fn page_for_call(&mut self, entry: BankedAddress) {
        const EDITORS_BANK: u8 = 7;
        let mut bank = self.machine.memory.latches().top_bank();
        if console::is_in_128_basic(&self.machine) && self.is_system_code(self.machine.cpu.pc) {
            let basic_page = self.model().rom().basic_page;
            self.machine.memory.page_in_rom(basic_page);
            if bank == EDITORS_BANK {
                bank = 0;
            }
        }
        self.set_latches(self.machine.memory.latches().with_top_bank(entry.bank.unwrap_or(bank)));
    }

    /// Runs a routine until it returns. Gives its T-states, with its RET and without any interrupt.
    pub fn call(
        &mut self,
        name: &AddressName,
        most_frames: u64,
        probes: &mut Probes,
    ) -> Result<u64> {
        let entry = self.address(name)?;
        let Cpu { pc: home, sp: stack, .. } = self.machine.cpu;
        let latches = self.machine.memory.latches();
        let mut calling = std::mem::take(&mut self.calling);
        calling.own_registers.get_or_insert(self.machine.cpu);
        calling.interrupted.get_or_insert((latches, std::mem::take(&mut self.routines)));
        self.page_for_call(entry);
        self.check_symbols(Some(entry.address));
        self.machine.poke_word(stack.wrapping_sub(2), home);
        self.machine.change_cpu(|cpu| {
            cpu.sp = stack.wrapping_sub(2);
            cpu.pc = entry.address;
        });
        self.routines = Routines::calling(self.next_instruction(), self.machine.cpu.sp);
        self.activity.wake();

        let first_hook = self.first_hook.take();
        let followed = std::mem::replace(&mut probes.follows_code, true);
        let has_ended =
            |it: &Self| it.routines.frames.is_empty() || it.routines.stray_return.is_some();
        let outcome = self.watch(Breakpoints::EveryInstruction, most_frames, probes, has_ended);
        probes.follows_code = followed;
        // The ROM unwinds the stack just before it gives a report.
        if outcome == Outcome::Met
            && self.routines.stray_return.is_none()
            && !self.has_returned_to(home, stack)
        {
            let pc = self.machine.cpu.pc;
            self.watch(Breakpoints::EveryInstruction, 1, probes, |it| it.machine.cpu.pc != pc);
        }
        self.first_hook = first_hook;
        self.calling = calling;
        self.judge_call(name, &outcome, self.has_returned_to(home, stack))
    }

    /// An interrupt may have come straight after the RET.
    fn has_returned_to(&self, home: u16, stack: u16) -> bool {
        let Cpu { pc, sp, .. } = self.machine.cpu;
        let is_interrupted = !self.machine.cpu.iff1 && pc != 0;
        pc == home && sp == stack
            || is_interrupted && self.machine.peek_word(sp) == home && sp == stack.wrapping_sub(2)
    }

    fn judge_call(&self, name: &AddressName, outcome: &Outcome, has_returned: bool) -> Result<u64> {
        let Cpu { pc, sp, .. } = self.machine.cpu;
        let (kind, message, place) = match (self.routines.stray_return, outcome) {
            (Some(StrayReturn { from, to, surplus }), _) => {
                let amount = match surplus {
                    ..0 => format!("{} bytes too few", surplus.unsigned_abs()),
                    _ => format!("{surplus} bytes too many"),
                };
                let message = format!(
                    "{name} returned with the wrong stack: the RET at {} found {amount} on it, and went to {}",
                    self.name_and_line(from),
                    to.address
                );
                (ErrorKind::Program, message, from)
            }
            (None, Outcome::Met) if has_returned => {
                return Ok(self.routines.t_states);
            }
            (None, Outcome::Met) => {
                let from = self.routines.last_jump.unwrap_or(self.next_instruction());
                let how = match (self.fault(), self.coming_report()) {
                    (_, Some(report)) => format!("it gave the report {report}"),
                    (Some(fault), None) => self.describe(&Outcome::Fault(fault)),
                    (None, None) => {
                        [vec![format!("it went to {pc}, with SP at {sp}")], self.last_routines()]
                            .concat()
                            .join("; ")
                    }
                };
                (ErrorKind::Program, format!("{name} did not return: {how}"), from)
            }
            (None, _) => {
                let kind = if *outcome == Outcome::Timeout {
                    ErrorKind::Timeout
                } else {
                    ErrorKind::Program
                };
                (
                    kind,
                    format!("{name} did not return: {}", self.describe(outcome)),
                    self.next_instruction(),
                )
            }
        };
        Err(Error::new(kind, [self.point_at_code(Diagnostic::error(Code::Call, message), place)]))
    }
}
