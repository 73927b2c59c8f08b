//! One line of a program, and where each of its bytes is in the text.

use std::ops::Range;
use std::sync::Arc;

use crate::basic::Source;
use crate::basic::charset::NUMBER;
use crate::basic::keyword::{DATA, DEF_FN, REM};
use crate::basic::syntax::{HIDDEN_LENGTH, Statement, statements};
use crate::basic::text::split_number;

/// A line of the program as it is stored, without its ENTER.
pub struct SourceLine {
    pub number: u16,
    /// Where it begins in the source.
    pub start: usize,
    pub text: Vec<u8>,
    /// The source offset of each byte of `text`, and then that of the line's end.
    pub origins: Vec<usize>,
    pub statements: Arc<[Statement]>,
}

impl SourceLine {
    pub fn new(number: u16, start: usize, text: Vec<u8>, origins: Vec<usize>) -> Self {
        Self { number, start, statements: statements(&text).into(), text, origins }
    }

    pub fn commands(&self) -> impl Iterator<Item = u8> {
        self.statements.iter().filter_map(|it| it.command)
    }

    /// Whether running it does anything. REM, DATA and DEF FN are passed over.
    pub fn is_executable(&self) -> bool {
        self.commands().any(|command| !matches!(command, REM | DATA | DEF_FN))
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
        let start = self.origins[bytes.start];
        let end = self.origins[self.text.len().min(bytes.end + slot)];
        start..start + source.text[start..end.max(start)].trim_end().len()
    }
}
