//! Sinclair BASIC: text to a tokenized program and back, and what the ROM keeps in memory.

pub mod charset;
mod check;
pub mod console;
mod exact;
mod index;
mod judge;
pub mod keyword;
mod listing;
mod number;
mod program;
mod report;
mod scanner;
mod source_map;
pub mod sysvar;
#[cfg(test)]
mod tests;
mod text;
mod tokenizer;
mod variables;

pub use exact::{write_listing, write_statement};
pub use listing::{Listing, ReadOptions, explain_report};
pub use program::Program;
pub use report::{Place, Report};
pub use text::{Dialect, Directives, decode, foreign_binary};
pub use tokenizer::{respell_edit_line, tokenize_command};
pub use variables::{Value, Variables, fingerprint};

use crate::diagnostic::{Diagnostic, Severity, Source};
