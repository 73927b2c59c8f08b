//! From columns of cells to programs. It knows BASIC, and nothing of ink.

mod choosing;
mod columns;
mod decoding;
mod grammar;
mod graphics;
mod joining;
mod programs;
mod prose;

pub use choosing::{Chooser, Chosen, Trouble};
pub use columns::in_reading_order;
pub use decoding::{Part, contexts};
pub use graphics::{defined_udgs, doubt_udgs};
pub use joining::join_rows;
pub use programs::split_programs;
