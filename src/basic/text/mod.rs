//! From a file's bytes to the Spectrum characters of each BASIC line.

mod basin;
mod dialect;
mod directives;
mod encoding;
mod escapes;
mod foreign;
mod joining;
mod layout;
mod page;
mod rows;
mod wrap;

pub use basin::saved_variable;
pub use dialect::Dialect;
pub use directives::{Directives, directive};
pub use encoding::decode;
pub use escapes::{Cell, CellKind, Labels, cells};
pub use foreign::{foreign_basic, foreign_binary};
pub use layout::{Doubt, Draft, Entry, Grammar, Layout, Opening};
pub use rows::{Row, Rows, intended_digit, label_at, split_number};
