//! From a file's bytes to the Spectrum characters of each BASIC line.

mod ambiguities;
mod basin;
mod button;
mod context;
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
pub use ambiguities::Ambiguity;
pub use basin::saved_variable;
pub use button::Button;
pub use context::Context;
pub use directives::{Directives, OPTIONS, is_directive, is_near, words_allowed};
pub use doubts::Doubt;
pub use draft::{Draft, Entry, Grammar, Opening};
pub use encoding::{decode, encode_like, read_text, two_readings, windows_1252};
pub use escapes::{Cell, CellKind, Labels, cells, unescaped};
pub use file_names::{FileDirective, FileRole, looks_like_file, parse_address};
pub use layout::Layout;
pub use line_start::{
    after_number, directive, intended_digit, label_at, label_of, split_number, whole_label,
};
pub use other_basics::{foreign_basic, foreign_binary, is_assembly};
pub use rows::{Row, Rows};
