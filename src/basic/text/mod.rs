//! From a file's bytes to the Spectrum characters of each BASIC line.

mod basin;
mod button;
mod continuation;
mod detection;
mod directives;
mod doubts;
mod draft;
mod encoding;
mod escapes;
mod file_names;
mod joining;
mod layout;
mod line_start;
mod other_basics;
mod page;
mod rows;
mod wrap;

pub use crate::setup::Dialect;
pub use basin::saved_variable;
pub use button::Button;
pub use directives::{Directives, directive, is_directive};
pub use doubts::Doubt;
pub use draft::{Draft, Entry, Grammar, Opening};
pub use encoding::decode;
pub use escapes::{Cell, CellKind, Labels, cells};
pub use file_names::{FileDirective, FileRole, NamedLoad, looks_like_file, parse_address};
pub use layout::Layout;
pub use line_start::{intended_digit, label_at, split_number, whole_label};
pub use other_basics::{foreign_basic, foreign_binary};
pub use rows::{Row, Rows};
