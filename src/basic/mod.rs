//! Sinclair BASIC: text to a tokenized program and back, and what the ROM keeps in memory.
//!
//! Each part uses only those before it:
//!
//! 1. `syntax` parses a program's stored bytes.
//! 2. `rom` reads a machine's state, and has its ROM judge lines.
//! 3. `text` finds each line's characters in a file, and `tokenizer` turns them into tokens.
//! 4. `listing` holds a program, with where each byte and each name is in its text.
//! 5. `check` finds faults.
//! 6. `reader` puts all of that together, to make a listing.
//! 7. `edit` formats, renumbers and renames.

mod check;
mod edit;
mod findings;
mod listing;
mod reader;
mod rom;
mod syntax;
#[cfg(test)]
mod tests;
mod text;
mod tokenizer;

pub use check::Block;
pub use edit::{Numbering, Rewrite, format, rename, renumber};
pub use findings::Findings;
pub use listing::{
    Index, LineName, Listing, Occurrence, Piece, PieceKind, Section, SectionKind, explain_report,
};
pub use reader::{NamedLoad, write_doubted_listing, write_listing};
pub use rom::judge::{Judge, KnownLines};
pub use rom::variables::{Constant, Loop, Value, Variables, fingerprint};
pub use rom::{
    Backtrace, Expression, NoValue, Place, Report, StatementStart, assign, console, sysvar,
};
pub use syntax::{
    ForeignKeyword, LAST_LINE, LINE_LIMIT, Load, LoadKind, Program, Redirection, Role, Symbol,
    assigned_names, charset, keyword, statements, write_statement,
};
pub use text::{
    Button, Context, Dialect, Directives, Doubt, FileDirective, FileRole, OPTIONS, decode,
    encode_like, foreign_binary, is_assembly, is_near, parse_address, read_text, unescaped,
    windows_1252,
};
pub use tokenizer::{respell_edit_line, tokenize_command};

use crate::diagnostic::{Diagnostic, Severity, Source};
