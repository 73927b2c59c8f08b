//! Stopping in the middle of a frame, and the processor's registers.

use super::Spectrum;
use crate::driver::{Breakpoints, GiveUp, Input, Outcome};
use crate::error::Result;
use crate::z80::Cpu;

/// The Z80's registers. `alt_af` and its kin are AF', BC', DE' and HL'.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the fields have the registers' own names")]
pub struct Registers {
    pub af: u16,
    pub bc: u16,
    pub de: u16,
    pub hl: u16,
    pub alt_af: u16,
    pub alt_bc: u16,
    pub alt_de: u16,
    pub alt_hl: u16,
    pub ix: u16,
    pub iy: u16,
    pub sp: u16,
    pub pc: u16,
    pub i: u8,
    pub r: u8,
    pub iff1: bool,
    pub iff2: bool,
}

/// Stopping changes nothing: a run with any of these stops ends as one without them does.
impl Spectrum {
    /// The processor's registers.
    pub fn registers(&self) -> Registers {
        let cpu = &self.driver.machine().cpu;
        let Cpu {
            bc, de, hl, alt_af, alt_bc, alt_de, alt_hl, ix, iy, sp, pc, i, iff1, iff2, ..
        } = *cpu;
        Registers {
            af: cpu.af(),
            bc,
            de,
            hl,
            alt_af,
            alt_bc,
            alt_de,
            alt_hl,
            ix,
            iy,
            sp,
            pc,
            i,
            r: cpu.r(),
            iff1,
            iff2,
        }
    }

    /// Changes them. Start from [`Self::registers`].
    pub fn set_registers(&mut self, new: Registers) {
        let mut cpu = self.driver.machine().cpu;
        [cpu.bc, cpu.de, cpu.hl, cpu.ix, cpu.iy] = [new.bc, new.de, new.hl, new.ix, new.iy];
        [cpu.alt_af, cpu.alt_bc] = [new.alt_af, new.alt_bc];
        [cpu.alt_de, cpu.alt_hl] = [new.alt_de, new.alt_hl];
        [cpu.sp, cpu.pc] = [new.sp, new.pc];
        [cpu.iff1, cpu.iff2] = [new.iff1, new.iff2];
        cpu.i = new.i;
        cpu.set_af(new.af);
        cpu.set_r(new.r);
        let _ = self.driver.apply(&Input::Registers(cpu));
    }

    /// The processor's clock. The difference between two readings is the time between them.
    pub fn t_states(&self) -> u64 {
        self.driver.machine().now()
    }

    /// The BASIC line that is running, and its statement, counted from 1. None for a command typed at
    /// the prompt.
    pub fn statement(&self) -> Option<(u16, u8)> {
        let place = self.driver.place();
        Some((place.line?, place.statement))
    }

    /// Runs one instruction, and takes the interrupt if that is due next. After a HALT, it runs
    /// until the interrupt.
    pub fn step_instruction(&mut self) -> Result<()> {
        self.run_to(Breakpoints::EveryInstruction, GiveUp::Never, "the next instruction")
    }

    /// Runs until another BASIC statement is about to run. A listing starts at its first.
    pub fn step_statement(&mut self) -> Result<()> {
        self.run_to(Breakpoints::EveryStatement, GiveUp::WhenWaiting, "the next statement")
    }

    /// Runs until this BASIC line is next about to begin.
    pub fn run_to_line(&mut self, line: u16) -> Result<()> {
        self.run_to(Breakpoints::Lines([line].into()), GiveUp::WhenWaiting, &format!("line {line}"))
    }

    /// Runs until the instruction at this address is next about to run.
    pub fn run_to_address(&mut self, address: u16) -> Result<()> {
        let breakpoints = Breakpoints::Addresses([address].into());
        self.run_to(breakpoints, GiveUp::Never, &format!("address {address}"))
    }

    fn run_to(&mut self, breakpoints: Breakpoints, give_up: GiveUp, awaited: &str) -> Result<()> {
        self.run(awaited, |driver, timeout, probes| {
            let start = driver.machine().now();
            probes.breakpoints = breakpoints;
            loop {
                let outcome = driver.run_until(timeout, give_up, probes, |_, _| false);
                // The place where the machine already stands does not count.
                if outcome != Outcome::Breakpoint || driver.machine().now() != start {
                    probes.breakpoints = Breakpoints::None;
                    return outcome;
                }
            }
        })
    }
}
