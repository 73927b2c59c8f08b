//! What a debugger needs of a driver: stops at BASIC's events, and input that can be given again.

use super::statements::Standing;
use super::{Driver, Fault, Stroke, ending};
use crate::basic::{self, Constant, Expression, Report, StatementStart, Trail};
use crate::machine::{Hook, Keys, Stick};
use crate::z80::Cpu;

/// Something done to the machine from outside. The same inputs at the same moments give the same run.
#[derive(Clone, Debug, PartialEq)]
pub enum Input {
    Keys(Vec<Stroke>),
    FingerDown(Stroke),
    FingerUp(Stroke),
    /// Every finger is lifted, and the joystick is let go.
    LetGo,
    Shifts(Keys),
    Stick(Stick),
    Pointer((u8, u8)),
    ButtonsUp,
    Variable(String, Constant),
    /// From this address, as the processor sees memory.
    Memory(u16, Vec<u8>),
    Registers(Cpu),
}

impl Driver {
    /// Gives the machine an input. Only setting a variable can fail.
    pub fn apply(&mut self, input: &Input) -> Result<(), String> {
        match input {
            Input::Keys(strokes) => self.queue_strokes(strokes.iter().copied()),
            &Input::FingerDown(stroke) => self.finger_down(stroke),
            &Input::FingerUp(stroke) => self.finger_up(|held| held == stroke),
            Input::LetGo => {
                self.finger_up(|_| true);
                self.hold_shifts(Keys::NONE);
                self.set_stick(Stick::default());
            }
            &Input::Shifts(shifts) => self.hold_shifts(shifts),
            &Input::Stick(stick) => self.set_stick(stick),
            &Input::Pointer(point) => self.move_pointer(point),
            Input::ButtonsUp => self.finger_up(|held| matches!(held, Stroke::Click(_))),
            Input::Variable(name, value) => {
                basic::assign(&mut self.machine, name, value)?;
                self.wake();
            }
            Input::Memory(start, bytes) => {
                self.machine.poke_bytes(*start, bytes);
                self.wake();
            }
            &Input::Registers(registers) => self.change_cpu(|cpu| *cpu = registers),
        }
        Ok(())
    }

    /// The hook at which [`super::Probes::follows_basic`] has stopped it.
    pub fn event(&self) -> Option<Hook> {
        if let Standing::AtEvent(hook) = self.standing { Some(hook) } else { None }
    }

    /// The report that the ROM is about to print, or is printing.
    pub fn coming_report(&self) -> Option<&Report> {
        if let ending::Stage::Printing(report) = &self.ending.stage { Some(report) } else { None }
    }

    /// The error or the crash that it has just stopped at.
    pub fn new_fault(&self) -> Option<Fault> {
        match self.event()? {
            Hook::Report => {
                self.coming_report().filter(|it| it.is_error()).cloned().map(Fault::Report)
            }
            Hook::Reset => self.fault(),
            _ => None,
        }
    }

    /// It must be at a statement.
    pub fn statement_start(&self) -> StatementStart {
        StatementStart::of(&self.machine)
    }

    /// `start` is that of the latest statement.
    pub fn evaluate(&self, start: &StatementStart, it: &Expression) -> Result<Constant, String> {
        basic::evaluate(&self.machine, start, it)
    }

    pub fn trail(&self, start: &StatementStart) -> Trail {
        Trail::during(&self.machine, start)
    }

    /// A byte as the processor sees it, whatever bank is paged in.
    pub fn peek_as_cpu(&self, address: u16) -> u8 {
        self.machine.peek(address)
    }

    /// Four bytes, which is the length of the longest instruction.
    pub fn code_at(&self, address: u16) -> [u8; 4] {
        [0, 1, 2, 3].map(|offset| self.peek_as_cpu(address.wrapping_add(offset)))
    }

    /// Whether an address is in the ROM, or in the paging routines that a ROM keeps in RAM.
    pub fn is_system_code(&self, address: u16) -> bool {
        let routines = self.model().rom().editor.map(|it| it.signature.0..it.latch_copies.0);
        self.machine.memory.is_system_code(address)
            || routines.is_some_and(|it| it.contains(&address))
    }
}
