//! From a file's bytes to the Spectrum characters of each BASIC line.

mod basin;
mod dialect;
mod directives;
mod encoding;
mod escapes;
mod foreign;
mod layout;
mod rows;

pub use basin::saved_variable;
pub use dialect::Dialect;
pub use directives::{Directives, directive};
pub use encoding::decode;
pub use escapes::{Cell, CellKind, Labels, cells};
pub use foreign::{foreign_basic, foreign_binary};
pub use layout::{Draft, Entry, Layout, Verdicts};
pub use rows::{Rows, intended_digit, split_number};
