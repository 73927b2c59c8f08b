//! An NMOS Z80. It knows only its [`Bus`], and time passes only because the bus is used.
//!
//! Instructions are grouped into files as in Zilog's manual. Each opcode's handler is compiled
//! with the opcode as a constant, so no operand is decoded at run time.

mod arithmetic;
mod bits;
mod blocks;
mod bus;
mod control;
mod cpu;
mod cross_check;
mod decode;
mod disassemble;
mod dispatch;
mod executor;
mod flags;
mod io;
mod jumps;
mod loads;
#[cfg(test)]
mod tests;

pub use bus::{Access, Bus, Read, Spy};
pub use cpu::{Cpu, InterruptMode, Previous};
pub use cross_check::{CrossCheck, Difference, Instruction, Time};
pub use decode::distinct_opcode;
pub use disassemble::{Disassembly, Flow};
pub(crate) use dispatch::handlers;
pub use executor::Executor;
pub use flags::{SUBTRACT, ZERO};
