//! A row of assembly source, as pasmo, sjasmplus and z88dk all write one.

use super::shapes::{length, shape};

/// Only this much of a row is looked at.
const LONGEST: usize = 256;
/// These may be in the first column, and are no labels there.
const DIRECTIVES: [&str; 20] = [
    "org", "end", "include", "incbin", "if", "else", "endif", "macro", "endm", "rept", "irp", "db",
    "dw", "ds", "defb", "defw", "defm", "defs", "section", "binary",
];
/// These make no bytes, and do not change where the next ones go.
const DECLARATIONS: [&str; 14] = [
    "equ",
    "defl",
    "=",
    "defc",
    "proc",
    "endp",
    "local",
    "public",
    "global",
    "extern",
    "module",
    "endmodule",
    "assert",
    "export",
];

/// It has no comment, and each character in quotes has become a number.
pub struct Row {
    pub label: Option<String>,
    pub statement: String,
}

impl Row {
    pub fn of(text: &str) -> Self {
        let code = without_comment(&text[..text.floor_char_boundary(LONGEST)]);
        // pasmo passes over a line's number.
        let after_number = code.trim_start_matches(|it: char| it.is_ascii_digit());
        let is_numbered = after_number.len() < code.len() && after_number.starts_with([' ', '\t']);
        let code = if is_numbered { after_number.trim() } else { code.trim_end() };
        let end = code.trim_start().find([':', ' ', '\t']).unwrap_or(code.trim_start().len());
        let (first, rest) = code.trim_start().split_at(end);
        // With no colon, a label is in the first column, where pasmo also allows an instruction.
        let is_word = |all: &[&str]| all.iter().any(|it| it.eq_ignore_ascii_case(first));
        let is_label = rest.starts_with(':')
            || !code.starts_with(char::is_whitespace)
                && length(&shape(code)).is_none()
                && !is_word(&DIRECTIVES)
                && !is_word(&DECLARATIONS);
        if is_label && !first.is_empty() {
            Self {
                label: Some(first.into()),
                statement: rest.trim_start_matches(':').trim().into(),
            }
        } else {
            Self { label: None, statement: code.trim().into() }
        }
    }

    /// Its first word, in lower case.
    pub fn directive(&self) -> String {
        let first = self.statement.split_whitespace().next().unwrap_or_default();
        first.trim_start_matches(['.', '#']).to_ascii_lowercase()
    }

    /// What follows that word.
    pub fn argument(&self) -> &str {
        self.statement.split_once(char::is_whitespace).map_or("", |(_, rest)| rest.trim())
    }

    pub fn is_equate(&self) -> bool {
        ["equ", "defl", "="].contains(&&self.directive()[..])
    }

    pub fn makes_nothing(&self) -> bool {
        let is_declaration = DECLARATIONS.contains(&&self.directive()[..]);
        self.statement.is_empty() || is_declaration && !self.has_several_statements()
    }

    /// None for anything but one plain instruction.
    pub fn shape(&self) -> Option<String> {
        let shape = shape(&self.statement);
        (!self.has_several_statements() && length(&shape).is_some()).then_some(shape)
    }

    fn has_several_statements(&self) -> bool {
        self.statement.contains([':', '\\']) || self.statement.contains("/*")
    }
}

fn without_comment(mut text: &str) -> String {
    let mut code = String::new();
    while let Some(next) = text.chars().next() {
        match text.as_bytes() {
            [b';', ..] | [b'/', b'/', ..] => break,
            [open @ (b'\'' | b'"'), _, close, ..] if open == close => {
                code.push('0');
                text = &text[3..];
            }
            _ => {
                code.push(next);
                text = &text[next.len_utf8()..];
            }
        }
    }
    code
}
