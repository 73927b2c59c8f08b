//! A named text that diagnostics point into.

use std::fmt;
use std::ops::Range;
use std::sync::Arc;

/// Lines end in LF, and places are byte offsets. A clone shares the text.
#[derive(Clone, PartialEq, Eq)]
pub struct Source {
    pub name: String,
    pub text: Arc<str>,
    line_starts: Arc<[usize]>,
}

impl Source {
    pub fn new(name: impl Into<String>, text: String) -> Self {
        let breaks = text.match_indices('\n').map(|(at, _)| at + 1);
        let line_starts = [0].into_iter().chain(breaks).collect();
        Self { name: name.into(), line_starts, text: text.into() }
    }

    /// Each line, without its end.
    pub fn lines(&self) -> impl Iterator<Item = Range<usize>> {
        (1..=self.line_starts.len()).map(|number| self.line(number))
    }

    /// Lines count from 1.
    pub fn line(&self, number: usize) -> Range<usize> {
        let end = self.line_starts.get(number).map_or(self.text.len(), |next| next - 1);
        self.line_starts[number - 1]..end
    }

    pub fn line_of(&self, offset: usize) -> usize {
        self.line_starts.partition_point(|&start| start <= offset)
    }

    /// The line and the column, in characters from 1.
    pub fn position(&self, offset: usize) -> (usize, usize) {
        let line = self.line_of(offset);
        let before = &self.text[self.line_starts[line - 1]..self.text.floor_char_boundary(offset)];
        (line, before.chars().count() + 1)
    }
}

impl fmt::Debug for Source {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_struct("Source").field("name", &self.name).finish_non_exhaustive()
    }
}
