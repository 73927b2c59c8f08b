//! Working an expression out with the ROM, on a copy of a machine that may be in the middle of anything.
//!
//! The copy is put back to the start of a statement, but keeps its memory. It is then given
//! `LET z=expression: STOP` in place of that statement.

use std::fmt;

use super::report::Report;
use super::variables::{Constant, Variables};
use super::{console, sysvar};
use crate::basic::keyword::{LET, STOP};
use crate::machine::{Hook, Hooks, Latches, Machine, Stop};
use crate::z80::Cpu;

/// In emulated seconds.
const TIMEOUT: u32 = 20;
const DEFADD: u16 = 23563;
const MEM: u16 = 23656;
const MEMBOT: u16 = 23698;

#[derive(Clone)]
pub struct Expression {
    /// With its hidden numbers.
    pub(in crate::basic) bytes: Vec<u8>,
    pub(in crate::basic) is_string: bool,
}

/// The interpreter as a statement begins. Most statements soon change these, and put them back.
#[derive(Clone, Copy)]
pub struct StatementStart {
    cpu: Cpu,
    latches: Latches,
    /// ERR_SP, and the address that it leads to.
    pub(super) error_stack: u16,
    error_handler: u16,
}

impl StatementStart {
    /// The machine is at a [`Hook::Statement`].
    pub fn of(machine: &Machine) -> Self {
        let error_stack = machine.peek_word(sysvar::ERR_SP);
        let error_handler = machine.peek_word(error_stack);
        Self { cpu: machine.cpu, latches: machine.memory.latches(), error_stack, error_handler }
    }

    fn restore(&self, machine: &mut Machine) {
        machine.memory.set_latches(self.latches);
        if console::is_in_128_basic(machine) {
            console::note_latches(machine);
        }
        machine.change_cpu(|cpu| *cpu = self.cpu);
        machine.poke_word(sysvar::ERR_SP, self.error_stack);
        machine.poke_word(self.error_stack, self.error_handler);
        machine.poke(sysvar::ERR_NR, u8::MAX);
        machine.poke(sysvar::FLAGS, machine.peek(sysvar::FLAGS) | sysvar::RUNNING);
        machine.poke_word(DEFADD, 0);
        machine.poke_word(MEM, MEMBOT);
    }
}

/// Why an expression has no value.
pub enum NoValue {
    Report(Report),
    Other(String),
}

impl fmt::Display for NoValue {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Report(report) => f.write_str(&report.without_place()),
            Self::Other(cause) => f.write_str(cause),
        }
    }
}

impl Expression {
    pub fn evaluate(&self, machine: &Machine, start: &StatementStart) -> Result<Constant, NoValue> {
        let other = |cause: &str| NoValue::Other(cause.into());
        let mut machine = machine.clone();
        start.restore(&mut machine);
        // A string that has a DIM would pad the result, or cut it.
        let variables = Variables::in_memory(&machine);
        let mut names =
            ('a'..='z').rev().map(|it| format!("{it}{}", ["", "$"][self.is_string as usize]));
        let name =
            names.find(|name| !variables.has_dim(name)).ok_or(other("every string has a DIM"))?;
        let line = [&[LET], name.as_bytes(), b"=", &self.bytes, b":", &[STOP]].concat();
        console::set_edit_line(&mut machine, &line);
        machine.poke_word(sysvar::CH_ADD, machine.peek_word(sysvar::E_LINE));
        machine.cpu.a = LET;

        let hooks = Hooks::NONE | Hook::Statement | Hook::Report | Hook::Reset | Hook::MissingRom;
        let mut frames = 0;
        while frames < TIMEOUT * machine.model().second() {
            let stop = machine.run(hooks);
            let is_in_line = machine.peek_word(sysvar::CH_ADD) >= machine.peek_word(sysvar::E_LINE);
            return match stop {
                Stop::FrameEnd | Stop::Breakpoint => {
                    frames += 1;
                    continue;
                }
                Stop::Hook(Hook::Statement) if is_in_line && machine.cpu.a == LET => continue,
                Stop::Hook(Hook::Statement) if is_in_line => {
                    Variables::in_memory(&machine).constant(&name).ok_or(other("it gave no value"))
                }
                Stop::Hook(Hook::Statement) => {
                    Err(other("it gave an error, which the program traps"))
                }
                Stop::Hook(Hook::Report) => Err(NoValue::Report(Report::current(&machine))),
                Stop::Hook(_) => Err(other("it crashed the machine")),
            };
        }
        Err(other(&format!("it timed out, after {TIMEOUT} emulated seconds")))
    }
}
