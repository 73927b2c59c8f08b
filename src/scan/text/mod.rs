//! From columns of cells to programs. It knows BASIC, and nothing of ink.

mod choosing;
mod columns;
mod decoding;
mod grammar;
mod graphics;
mod joining;
mod known;
mod layout;
mod programs;
mod prose;
mod trouble;
mod verdict;

pub use choosing::{Chosen, choose};
pub use columns::in_reading_order;
pub use decoding::{Part, contexts};
pub use graphics::{defined_udgs, doubt_udgs};
pub use joining::join_rows;
pub use programs::split_programs;
pub use trouble::Trouble;
