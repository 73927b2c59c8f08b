//! A program's stored bytes: its characters, keywords and numbers, and the tree of each statement.
//! It knows nothing of a listing's text, or of a running machine.

pub mod charset;
mod foreign_keywords;
pub mod keyword;
mod listed;
mod loads;
mod memo;
pub mod number;
mod parser;
mod program;
mod scanner;
mod symbols;
#[cfg(test)]
mod tests;
mod tree;

pub use foreign_keywords::{ForeignKeyword, foreign_form};
pub use listed::{hex, keyword_at, write_character, write_statement, write_typed};
pub use loads::{Load, LoadKind, Redirection};
pub use memo::Memo;
pub use parser::{begins_dos_command, statements};
pub use program::{LAST_LINE, LINE_LIMIT, Line, Program};
pub use scanner::{
    HIDDEN_LENGTH, Item, items, number_length, string_length, without_hidden_numbers,
};
pub use symbols::{Role, Symbol, Target, assigned_names};
pub use tree::{Kind, Node, Statement};
