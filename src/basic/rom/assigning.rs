//! Assigning to a variable from outside the program.

use std::ops::Range;

use super::sysvar;
use super::variables::{Constant, Variables};
use crate::error::{Error, Result};
use crate::machine::Machine;

/// The address of the variable that INPUT is filling.
const DEST: u16 = 23629;
/// The ROM keeps fourteen pointers together, from VARS to STKEND, and moves them with what they point at.
const POINTERS: Range<u16> = sysvar::VARS..sysvar::STKEND + 2;
/// What the ROM leaves free below its stack.
const SPARE: u16 = 80;

/// Does what LET would. The ROM must be between statements, or waiting for a key.
pub fn assign(machine: &mut Machine, reference: &str, value: &Constant) -> Result<()> {
    let (old, bytes) = Variables::in_memory(machine).assignment(reference, value)?;
    let variables = machine.peek_word(sysvar::VARS);
    let [start, end] = [old.start, old.end].map(|at| variables + at as u16);
    if bytes.len() == old.len() {
        machine.basic_poke(start, &bytes);
        return Ok(());
    }
    let is_in_input = machine.peek(sysvar::FLAGX) & sysvar::IN_INPUT != 0;
    if is_in_input && (start..end).contains(&machine.peek_word(DEST)) {
        return Err(Error::input(format!(
            "INPUT is asking for {reference}, so give it the value with keys"
        )));
    }
    let [used, top] = [sysvar::STKEND, sysvar::RAMTOP].map(|at| machine.peek_word(at));
    let top = if machine.cpu.sp > used { top.min(machine.cpu.sp) } else { top };
    if usize::from(used) + bytes.len() > usize::from(top.saturating_sub(SPARE)) + old.len() {
        return Err(Error::input(format!("there is no room in memory for {reference}")));
    }
    let rest = machine.basic_memory().between(end, used);
    machine.basic_poke(start, &[&bytes[..], &rest].concat());
    let growth = (bytes.len() as u16).wrapping_sub(end - start);
    for pointer in POINTERS.step_by(2) {
        let address = machine.peek_word(pointer);
        // VARS, and a pointer to the end of the program, stay before a first variable.
        if address > start && address >= end {
            machine.poke_word(pointer, address.wrapping_add(growth));
        }
    }
    Ok(())
}
