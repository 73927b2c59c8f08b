//! Sinclair BASIC: text to a tokenized program and back, and what the ROM keeps in memory.
//!
//! `text` finds each line's characters, `tokenizer` turns them into tokens, and `judge` has the ROM
//! check them. `scanner` reads the result, `index` gathers its symbols, and `check` finds its faults.
//! `listing` puts these together, and none of them imports it.

mod assigning;
pub mod charset;
mod check;
pub mod console;
mod foreign_keywords;
mod index;
mod judge;
pub mod keyword;
mod listing;
mod number;
mod program;
mod report;
mod rewriting;
mod scanner;
mod source_map;
pub mod sysvar;
#[cfg(test)]
mod tests;
mod text;
mod tokenizer;
mod trail;
mod typein_dialect;
mod variables;

pub use assigning::{assign, assigned_names};
pub use foreign_keywords::ForeignKeyword;
pub use listing::{Colour, LineName, Listing, ReadOptions, explain_report};
pub use program::Program;
pub use report::{Place, Report};
pub use rewriting::{Numbering, format, renumber};
pub use text::{
    Button, Dialect, Directives, FileDirective, FileRole, NamedLoad, decode, foreign_binary,
    parse_address,
};
pub use tokenizer::{respell_edit_line, tokenize_command};
pub use trail::Trail;
pub use typein_dialect::{write_listing, write_statement};
pub use variables::{Value, Variables, fingerprint};

use crate::diagnostic::{Diagnostic, Severity, Source};
