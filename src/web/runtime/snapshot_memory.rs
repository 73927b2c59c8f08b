//! A listing that was taken from a snapshot runs among that snapshot's machine code and graphics.

use crate::basic::{console, sysvar};
use crate::driver::{Driver, Input};
use crate::error::{Error, Result};
use crate::machine::{Machine, PAGE_SIZE, SCREEN_SIZE};
use crate::setup::Poke;

/// The ROM keeps this much free between BASIC and the stack.
const SPARE: u16 = 80;
/// At a program's first statement, the stack is far shallower than this.
const DEEPEST_STACK: u16 = 256;
const PRINTER_BUFFER: std::ops::Range<u16> = 23296..23552;

/// Gives a listing at its first statement all that `old` has besides BASIC's own memory and screen.
pub fn restore(driver: &mut Driver, old: &Machine) -> Result<()> {
    let new = driver.machine();
    let memory = new.basic_memory();
    let old_memory = old.basic_memory();
    let ramtop = memory.peek_word(sysvar::RAMTOP);
    let old_ramtop = old_memory.peek_word(sysvar::RAMTOP);
    let free = memory.peek_word(sysvar::STKEND);
    if old_ramtop.saturating_sub(free) < 2 * SPARE {
        let cause = format!("it no longer fits below the snapshot's RAMTOP of {old_ramtop}");
        return Err(Error::in_file(&driver.origin().name, cause));
    }
    let copy =
        |first, last| Input::Memory(first, (first..=last).map(|at| old_memory.peek(at)).collect());
    let mut inputs = vec![copy(free, u16::MAX)];
    inputs.extend([sysvar::RAMTOP, sysvar::CHARS, sysvar::UDG].map(|at| copy(at, at + 1)));

    // As CLEAR does, it moves the stack with RAMTOP. A TS 2068 keeps its stack elsewhere.
    if ramtop.wrapping_sub(new.cpu.sp) < DEEPEST_STACK {
        let moved = |address: u16| address.wrapping_add(old_ramtop).wrapping_sub(ramtop);
        let stack = (new.cpu.sp..=ramtop).map(|at| memory.peek(at)).collect();
        let error_stack = moved(memory.peek_word(sysvar::ERR_SP));
        let mut cpu = new.cpu;
        cpu.sp = moved(cpu.sp);
        inputs.push(Input::Memory(cpu.sp, stack));
        inputs.push(Input::Memory(sysvar::ERR_SP, error_stack.to_le_bytes().into()));
        inputs.push(Input::Registers(cpu));
    }

    // 128 BASIC has the printer buffer for itself, and all of bank 7 but the second screen.
    let is_128_basic = console::is_in_128_basic(new);
    if !is_128_basic {
        inputs.push(copy(PRINTER_BUFFER.start, PRINTER_BUFFER.end - 1));
    }
    let is_in_both = |bank: &u8| [new, old].iter().all(|it| it.model().banks().contains(bank));
    for bank in [1, 3, 4, 6, 7].into_iter().filter(is_in_both) {
        let size = if bank == 7 && is_128_basic { SCREEN_SIZE } else { PAGE_SIZE };
        let bytes = old.memory.bank(bank)[..size].iter().zip(0xC000..=u16::MAX);
        inputs.extend(
            bytes.map(|(&value, address)| Input::Poke(Poke { bank: Some(bank), address, value })),
        );
    }
    inputs.iter().try_for_each(|input| driver.apply(input))
}
