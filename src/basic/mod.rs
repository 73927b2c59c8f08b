//! Sinclair BASIC: text to a tokenized program and back, and what the ROM keeps in memory.
//!
//! `text` finds each line's characters, `tokenizer` turns them into tokens, and `judge` has the ROM
//! check them. `scanner` reads the result, `index` gathers its symbols, and `check` finds its faults.
//! `listing` puts these together, and none of them imports it.

mod assigned_names;
mod assigning;
pub mod charset;
mod check;
pub mod console;
mod evaluating;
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
mod verdicts;

pub use assigned_names::assigned_names;
pub use assigning::assign;
pub use evaluating::{StatementStart, evaluate};
pub use foreign_keywords::ForeignKeyword;
pub use index::{Index, Occurrence, Role, Symbol};
pub use listing::{
    Expression, LineName, Listing, Piece, PieceKind, ReadOptions, Section, SectionKind,
    explain_report,
};
pub use program::{LAST_LINE, LINE_LIMIT, Program};
pub use report::{Place, Report};
pub use rewriting::{Numbering, Rewrite, format, rename, renumber};
pub use text::{
    Button, Dialect, Directives, FileDirective, FileRole, NamedLoad, decode, foreign_binary,
    parse_address,
};
pub use tokenizer::{respell_edit_line, tokenize_command};
pub use trail::Trail;
pub use typein_dialect::{write_listing, write_statement};
pub use variables::{Constant, Loop, Value, Variables, fingerprint};
pub use verdicts::Verdicts;

use crate::diagnostic::{Diagnostic, Severity, Source};
