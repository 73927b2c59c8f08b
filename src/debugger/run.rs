//! A machine that is followed from one of BASIC's events to the next.

use std::mem;
use std::ops::RangeInclusive;

use super::Formula;
use crate::basic::{Backtrace, Constant, NoValue, Place, Report, StatementStart};
use crate::driver::{Breakpoints, Driver, MemoryWrite, Printout, Probes, Stopped};
use crate::error::Result;
use crate::machine::Hook;
use crate::timeline::State;

/// The kinds of place at which a run can stand. At one T-state they come in this order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Point {
    FrameStart,
    Instruction,
    Statement,
    /// BASIC is about to call machine code.
    Usr,
    /// A report is about to be printed.
    Report,
    /// The machine is about to start again.
    Reset,
}

impl Point {
    pub fn ends_statement(self) -> bool {
        matches!(self, Self::Statement | Self::Report)
    }
}

/// A time in a run. Later ones are greater.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Moment {
    frame: u64,
    t_state: u64,
    point: Point,
}

#[derive(Clone, Copy)]
pub struct Usr {
    pub address: u16,
    /// SP, once the code has returned.
    pub(super) stack: u16,
}

#[derive(Clone)]
pub struct Run {
    pub driver: Driver,
    pub point: Point,
    /// That of the latest statement.
    start: Option<StatementStart>,
    /// No report has come since that statement.
    is_running: bool,
    /// The running statement's latest call of USR.
    pub usr: Option<Usr>,
    /// SP as the ROM's interrupt routine began, while instructions are being followed through it.
    interrupt_stack: Option<u16>,
    printout: Printout,
    /// What the last instruction wrote to memory that is watched.
    pub(super) written: Option<MemoryWrite>,
    /// What was printed, saved and noticed on the way from the last point.
    pub(super) printed: String,
    pub(super) saved: Vec<Vec<u8>>,
    pub(super) notices: Vec<crate::diagnostic::Diagnostic>,
}

impl State for Run {
    type Moment = Moment;
    /// Any moment between two checkpoints is reached by running on from the first.
    const LEAST_SPACING: u64 = 50;
    const KEEPS_STILL_TIME: bool = true;

    fn moment(&self) -> Moment {
        Moment {
            frame: self.driver.frames(),
            t_state: self.driver.machine().now(),
            point: self.point,
        }
    }

    fn driver(&self) -> &Driver {
        &self.driver
    }

    fn driver_mut(&mut self) -> &mut Driver {
        &mut self.driver
    }
}

impl Run {
    pub(super) fn new(driver: Driver) -> Self {
        Self {
            driver,
            point: Point::FrameStart,
            start: None,
            is_running: false,
            usr: None,
            interrupt_stack: None,
            printout: Printout::default(),
            written: None,
            printed: String::new(),
            saved: Vec::new(),
            notices: Vec::new(),
        }
    }

    /// To the next event, the next frame, one of `instructions`, or a write to `watched`.
    /// It does not pass `limit`.
    pub(super) fn advance(
        &mut self,
        mut instructions: Breakpoints,
        watched: &[RangeInclusive<u16>],
        limit: Option<Moment>,
    ) {
        // Stopping at every instruction is slow, so it is done only in the frame that needs it.
        if limit
            .is_some_and(|it| it.point == Point::Instruction && it.frame == self.driver.frames())
        {
            instructions = Breakpoints::EveryInstruction;
        }
        let mut probes = Probes {
            breakpoints: instructions,
            follows_basic: true,
            watched: watched.into(),
            printout: Some(mem::take(&mut self.printout)),
            saved: Some(Vec::new()),
            ..Probes::default()
        };
        // A tape trap, or a new PC, can give two stops with no time between them.
        let before = self.moment();
        while self.moment() <= before {
            self.point = match (self.driver.run(&mut probes), self.driver.event()) {
                (Stopped::FrameEnd, _) => Point::FrameStart,
                (_, None) => Point::Instruction,
                (_, Some(Hook::Statement)) => Point::Statement,
                (_, Some(Hook::Usr)) => Point::Usr,
                (_, Some(Hook::Report)) => Point::Report,
                (_, Some(_)) => Point::Reset,
            };
        }
        self.printout = probes.printout.unwrap_or_default();
        self.written = probes.written;
        self.saved = probes.saved.unwrap_or_default();
        self.notices = self.driver.take_notices();
        self.note_point();
    }

    fn note_point(&mut self) {
        const INTERRUPT_ROUTINE: u16 = 0x38;
        let cpu = self.driver.machine().cpu;
        self.printed.clear();
        if self.point == Point::Instruction {
            let has_begun = cpu.pc == INTERRUPT_ROUTINE && self.driver.is_system_code(cpu.pc);
            let stack = self.interrupt_stack.filter(|&stack| !is_above(cpu.sp, stack));
            self.interrupt_stack = stack.or(has_begun.then_some(cpu.sp));
            return;
        }
        match self.point {
            Point::Statement => {
                self.start = Some(StatementStart::of(self.driver.machine()));
                self.is_running = true;
                self.usr = None;
            }
            Point::Report | Point::Reset => {
                self.is_running = false;
                self.usr = None;
            }
            Point::Usr => {
                let stack = cpu.sp.wrapping_sub(self.driver.model().rom().basic.usr_stack);
                self.usr = Some(Usr { address: cpu.bc, stack });
            }
            Point::FrameStart | Point::Instruction => {}
        }
        self.interrupt_stack = None;
        self.printed = self.printout.screen.take_news() + &self.printout.printer.take_news();
    }

    /// Whether it is at an instruction that is no part of the ROM's interrupt routine.
    pub(super) fn is_at_instruction(&self) -> bool {
        self.point == Point::Instruction && self.interrupt_stack.is_none()
    }

    /// Whether it is in the program's machine code, and not the ROM's.
    pub(super) fn is_in_own_code(&self) -> bool {
        !self.driver.is_system_code(self.driver.machine().cpu.pc)
    }

    /// Whether it is past the first instruction of a line of source.
    pub(super) fn is_inside_line(&self) -> bool {
        self.driver.symbols().is_inside_line(self.driver.next_instruction())
    }

    /// Whether it is at a statement, other than one of a typed command.
    pub(super) fn is_at_program_statement(&self) -> bool {
        self.point == Point::Statement && self.driver.place().line.is_some()
    }

    /// The statement that is about to run, is running, or has just given a report.
    pub fn place(&self) -> Option<Place> {
        let has_just_ended = self.start.is_some() && self.point >= Point::Report;
        (self.is_running || has_just_ended).then(|| self.driver.place())
    }

    /// The statements that called the running subroutines, the latest first.
    pub fn callers(&self) -> Vec<Place> {
        self.place().and(self.trail()).map(|trail| trail.callers).unwrap_or_default()
    }

    /// Four bytes, which is the length of the longest instruction.
    pub fn code_at(&self, address: u16) -> [u8; 4] {
        [0, 1, 2, 3].map(|offset| self.driver.machine().peek(address.wrapping_add(offset)))
    }

    pub fn trail(&self) -> Option<Backtrace> {
        Some(Backtrace::during(self.driver.machine(), self.start.as_ref()?))
    }

    /// The report that it is at, if that ends the program with no error.
    pub fn end(&self) -> Option<&Report> {
        let report = self.driver.coming_report()?;
        (self.point == Point::Report && !report.is_error() && report.line().is_some())
            .then_some(report)
    }

    /// Whether the ROM has no hold on the variables, so that they can be moved.
    pub(super) fn is_between_statements(&self) -> bool {
        let is_waiting = self.driver.waiting().is_some() || self.driver.is_pausing();
        self.point.ends_statement() || self.point == Point::FrameStart && is_waiting
    }

    /// Whether a name is more likely to be a register's than a variable's.
    pub fn is_in_code(&self) -> bool {
        self.point == Point::Instruction || self.point == Point::FrameStart && self.is_in_own_code()
    }

    pub fn read(&self, text: &str) -> Result<Formula> {
        Formula::read(text, &self.driver, self.is_in_code())
    }

    /// On a copy of the machine.
    pub fn evaluate(&self, formula: &Formula) -> std::result::Result<Constant, NoValue> {
        let too_soon = || NoValue::Other("this needs BASIC to have run a statement".into());
        formula.evaluate(&self.driver, self.is_in_code(), |expression| {
            expression.evaluate(self.driver.machine(), self.start.as_ref().ok_or_else(too_soon)?)
        })
    }
}

/// Whether a stack has less on it than it had. It may begin at 0, and so wrap round.
pub(super) fn is_above(pointer: u16, earlier: u16) -> bool {
    pointer.wrapping_sub(earlier).cast_signed() > 0
}
