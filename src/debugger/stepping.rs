//! Where a step forward ends.

use std::collections::BTreeSet;

use super::Reason;
use super::run::{Point, Run, is_above};
use crate::driver::{Breakpoints, TapeState};
use crate::z80::Flow;

/// A pause waits this many frames for a statement to begin, and as many for an instruction.
const PAUSE_FRAMES: u64 = 3;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Forward {
    Continue,
    /// To the first statement of a program.
    ToEntry,
    In(Stride),
    Over(Stride),
    Out(Stride),
}

/// In machine code, any step is by instructions until that code returns to BASIC.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stride {
    Statement,
    Line,
    Instruction,
}

pub enum Goal {
    None,
    /// Without running at all.
    Here,
    Entry {
        /// It begins in its own machine code, and so stops before the first instruction.
        is_in_code: bool,
    },
    Pause {
        asked_in_frame: u64,
    },
    Statement {
        /// The most GO SUBs that may be under way.
        depth: usize,
        /// Only the start of this line, or another line, will do.
        leaves: Option<u16>,
        enters_usr: bool,
    },
    /// The first instruction of a USR.
    Address(u16),
    Instruction {
        end: InstructionEnd,
        /// Once USR has returned, the step goes on to the next statement.
        skips_basic: bool,
        /// It steps over the rest of a line of source, as a macro makes.
        finishes_line: bool,
        /// It steps over the program's interrupt routine.
        skips_interrupts: bool,
        /// SP as that began, while it runs.
        interrupt_stack: Option<u16>,
    },
}

pub enum InstructionEnd {
    Next,
    /// The first at another address than this.
    Past(u16),
    /// The first with no more on the stack than at this SP.
    Level(u16),
    /// The first after a return that leaves less on the stack than at this SP.
    Returned {
        stack: u16,
        is_returning: bool,
    },
}

fn flow(run: &Run) -> Flow {
    Flow::of(run.code_at(run.driver.machine().cpu.pc))
}

impl Goal {
    pub fn of(how: Forward, run: &Run) -> Self {
        let stride = match how {
            Forward::Continue => return Self::None,
            Forward::ToEntry => {
                return Self::Entry {
                    is_in_code: run.driver.origin().is_snapshot && run.is_in_code(),
                };
            }
            Forward::In(stride) | Forward::Over(stride) | Forward::Out(stride) => stride,
        };
        let cpu = run.driver.machine().cpu;
        if stride == Stride::Instruction || run.is_in_code() {
            let end = match (how, flow(run)) {
                (Forward::Out(_), flow) => {
                    InstructionEnd::Returned { stack: cpu.sp, is_returning: flow == Flow::Return }
                }
                (Forward::Over(_), Flow::Call) => InstructionEnd::Level(cpu.sp),
                (Forward::Over(_), Flow::Repeat) => InstructionEnd::Past(cpu.pc),
                _ => InstructionEnd::Next,
            };
            let is_over = matches!(how, Forward::Over(_));
            let skips_basic = stride != Stride::Instruction;
            return Self::Instruction {
                end,
                skips_basic,
                finishes_line: is_over && skips_basic,
                skips_interrupts: is_over,
                interrupt_stack: None,
            };
        }
        let depth = match (how, run.callers().len()) {
            (Forward::In(_), _) => usize::MAX,
            (Forward::Out(_), 0) => return Self::None,
            (Forward::Out(_), depth) => depth - 1,
            (_, depth) => depth,
        };
        let leaves = if stride == Stride::Line { run.place().and_then(|it| it.line) } else { None };
        Self::Statement { depth, leaves, enters_usr: matches!(how, Forward::In(_)) }
    }

    pub fn pause(run: &Run) -> Self {
        Self::Pause { asked_in_frame: run.driver.frames() }
    }

    pub fn is_pause(&self) -> bool {
        matches!(self, Self::Here | Self::Pause { .. })
    }

    /// The instructions at which it must be asked [`Self::is_met`], with those at `addresses`.
    pub fn instructions(&self, addresses: &BTreeSet<u16>) -> Breakpoints {
        match self {
            Self::Instruction { .. } | Self::Pause { .. } | Self::Entry { is_in_code: true } => {
                Breakpoints::EveryInstruction
            }
            &Self::Address(entry) => Breakpoints::Addresses(addresses | &[entry].into()),
            _ if addresses.is_empty() => Breakpoints::None,
            _ => Breakpoints::Addresses(addresses.clone()),
        }
    }

    /// A program that waits for a key is paused where it is.
    pub fn is_met_already(&self, run: &Run) -> Option<Reason> {
        let is_waiting = run.point == Point::FrameStart && run.is_between_statements();
        (matches!(self, Self::Here) || self.is_pause() && is_waiting).then_some(Reason::Pause)
    }

    /// It is asked at each point that the run comes to.
    pub fn is_met(&mut self, run: &Run) -> Option<Reason> {
        let cpu = run.driver.machine().cpu;
        let place = run.driver.place();
        let is_at_statement = run.point == Point::Statement;
        match self {
            Self::None | Self::Here => None,
            Self::Entry { .. } => {
                // A snapshot or a cartridge may never run BASIC at all.
                let origin = run.driver.origin();
                let has_program = origin.listing.is_some()
                    || !origin.is_snapshot && run.driver.tape_state() != TapeState::NoTape;
                let is_first = run.is_at_program_statement() || !has_program;
                is_first.then_some(Reason::Entry)
            }
            Self::Pause { asked_in_frame } => {
                let waited = run.driver.frames() - *asked_in_frame;
                let is_in_code = run.is_at_instruction() && run.is_in_own_code();
                let is_there = is_at_statement
                    || is_in_code && waited >= PAUSE_FRAMES
                    || waited >= 2 * PAUSE_FRAMES;
                is_there.then_some(Reason::Pause)
            }
            Self::Statement { enters_usr: true, .. }
                if run.point == Point::Usr && !run.driver.is_system_code(cpu.bc) =>
            {
                *self = Self::Address(cpu.bc);
                None
            }
            Self::Statement { depth, leaves, .. } => {
                let is_there = is_at_statement
                    && (leaves.is_none() || place.line != *leaves || place.statement == 1)
                    && (*depth == usize::MAX || run.callers().len() <= *depth);
                is_there.then_some(Reason::Step)
            }
            Self::Address(entry) => {
                let is_there = run.point == Point::Instruction && cpu.pc == *entry;
                (is_there || is_at_statement).then_some(Reason::Step)
            }
            Self::Instruction {
                end,
                skips_basic,
                finishes_line,
                skips_interrupts,
                interrupt_stack,
            } => {
                interrupt_stack.take_if(|stack| is_above(cpu.sp, *stack));
                if *skips_interrupts && run.driver.is_interrupted() {
                    interrupt_stack.get_or_insert(cpu.sp);
                }
                if interrupt_stack.is_some() && !is_at_statement {
                    return None;
                }
                let is_back_in_basic = run.is_at_instruction()
                    && !run.is_in_own_code()
                    && run.usr.is_some_and(|usr| !is_above(usr.stack, cpu.sp));
                if *skips_basic && is_back_in_basic {
                    *self = Self::Statement { depth: usize::MAX, leaves: None, enters_usr: true };
                    return None;
                }
                let is_there = run.is_at_instruction() && end.is_met(run);
                if is_there && *finishes_line && run.is_inside_line() {
                    *self = Self::of(Forward::Over(Stride::Line), run);
                    return None;
                }
                (is_at_statement || is_there).then_some(Reason::Step)
            }
        }
    }
}

impl InstructionEnd {
    fn is_met(&mut self, run: &Run) -> bool {
        let cpu = run.driver.machine().cpu;
        match self {
            Self::Next => true,
            Self::Past(address) => cpu.pc != *address,
            Self::Level(stack) => !is_above(*stack, cpu.sp),
            Self::Returned { stack, is_returning } => {
                std::mem::replace(is_returning, flow(run) == Flow::Return)
                    && is_above(cpu.sp, *stack)
            }
        }
    }
}
