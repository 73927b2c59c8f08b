//! A program together with where each part of it is in its text.

use std::ops::Range;

use super::charset::NUMBER;
use super::syntax::{HIDDEN_LENGTH, Statement, statements};
use super::text::{Labels, split_number};
use super::{Diagnostic, Findings, Program, Source, console, keyword};
use crate::diagnostic::{Code, Edit};
use crate::machine::Model;

/// Past this many bytes a program is too big, however many of its lines are retyped later.
pub const HOPELESS_SIZE: usize = 4 * console::ROOM;

/// A line of the program as it is stored, without its ENTER.
pub struct SourceLine {
    pub number: u16,
    /// Where it begins in the source.
    pub start: usize,
    pub text: Vec<u8>,
    /// The source offset of each byte of `text`, and then that of the line's end.
    pub origins: Vec<usize>,
    pub statements: Vec<Statement>,
}

impl SourceLine {
    pub fn new(number: u16, start: usize, text: Vec<u8>, origins: Vec<usize>) -> Self {
        Self { number, start, statements: statements(&text), text, origins }
    }

    pub fn commands(&self) -> impl Iterator<Item = u8> {
        self.statements.iter().filter_map(|it| it.command)
    }

    /// Whether running it does anything. REM, DATA and DEF FN are passed over.
    pub fn is_executable(&self) -> bool {
        self.commands()
            .any(|command| !matches!(command, keyword::REM | keyword::DATA | keyword::DEF_FN))
    }

    /// Its source, from its number to its end.
    pub fn extent(&self) -> Range<usize> {
        self.start..self.origins[self.text.len()]
    }

    /// The source of its number, which is empty if that is not written.
    pub fn number_span(&self, source: &Source) -> Range<usize> {
        let head = &source.text[self.start..self.origins[0].max(self.start)];
        let digits = split_number(head).map_or(0..0, |(digits, _)| digits);
        self.start + digits.start..self.start + digits.end
    }

    /// The source of some of its bytes.
    pub fn span(&self, bytes: Range<usize>, source: &Source) -> Range<usize> {
        // The slot after a parameter of DEF FN has the origin of the parameter's last character.
        let slot = if self.text.get(bytes.end) == Some(&NUMBER) { HIDDEN_LENGTH } else { 0 };
        let (start, end) =
            (self.origins[bytes.start], self.origins[self.text.len().min(bytes.end + slot)]);
        start..start + source.text[start..end.max(start)].trim_end().len()
    }
}

/// Each statement of a program, with its line.
pub fn each_statement(lines: &[SourceLine]) -> impl Iterator<Item = (&SourceLine, &Statement)> {
    lines.iter().flat_map(|line| line.statements.iter().map(move |statement| (line, statement)))
}

/// A likely cause. It has an edit if there is one sure repair.
pub struct Hint {
    pub help: String,
    pub edit: Option<Edit>,
    /// What it is about, in the source.
    pub span: Range<usize>,
}

impl Hint {
    pub fn add_to(&self, diagnostic: &mut Diagnostic) {
        *diagnostic = diagnostic.clone().with_help(&self.help).with_edit(self.edit.clone());
    }
}

/// Text that could not be read as BASIC.
pub struct FaultyText {
    pub span: Range<usize>,
    /// Whether it is known which line it is.
    pub has_number: bool,
}

/// All that reading a text gives, in any dialect.
#[derive(Default)]
pub struct MappedProgram {
    pub program: Program,
    /// In the program's order.
    pub lines: Vec<SourceLine>,
    /// Where each `@label` is defined.
    pub labels: Vec<Range<usize>>,
    pub label_lines: Labels,
    /// What would put each wrapped line on one row.
    pub joins: Vec<Edit>,
    /// For each name that is never set, the text that it may be a misreading of.
    pub hints: Vec<Hint>,
    /// In the source's order.
    pub faulty: Vec<FaultyText>,
    /// Reading gave up before the end of the text.
    pub is_cut_short: bool,
    pub diagnostics: Findings,
}

pub fn too_big(size: &str, model: Model) -> Diagnostic {
    let message =
        format!("the program takes {size} bytes, and there is room for {}", console::room(model));
    Diagnostic::error(Code::TooBig, message)
}
