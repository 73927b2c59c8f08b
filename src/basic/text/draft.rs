//! A line before it is tokenized, and the questions that laying out a text asks about one.

use std::ops::Range;

use super::line_start::{split_number, split_step};
use super::rows::Row;
use crate::basic::Source;

/// The text of one BASIC line, after its number.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Draft {
    /// Stretches of the source, each with how many spaces go before it.
    pub pieces: Vec<(usize, Range<usize>)>,
}

impl Draft {
    /// Its characters, and the source offset of each.
    pub fn characters(&self, source: &Source) -> (Vec<char>, Vec<usize>) {
        let most = self.pieces.iter().map(|(spaces, span)| spaces + span.len()).sum();
        let mut characters = Vec::with_capacity(most);
        let mut places = Vec::with_capacity(most);
        for (spaces, span) in &self.pieces {
            characters.extend(std::iter::repeat_n(' ', *spaces));
            places.extend(std::iter::repeat_n(span.start, *spaces));
            for (at, character) in source.text[span.clone()].char_indices() {
                characters.push(character);
                places.push(span.start + at);
            }
        }
        (characters, places)
    }

    pub fn span(&self) -> Range<usize> {
        self.pieces[0].1.start..self.pieces[self.pieces.len() - 1].1.end
    }
}

/// A line as it would be entered at the prompt.
pub struct Entry {
    /// Where its number is, if it has one.
    pub number: Option<Range<usize>>,
    /// The 5 of `9000+5`: how far apart the unnumbered lines after it are.
    pub step: Option<usize>,
    pub draft: Draft,
}

impl Entry {
    /// Its number, or all of it if it has none.
    pub fn head(&self) -> Range<usize> {
        self.number.clone().unwrap_or_else(|| self.draft.span())
    }

    pub fn of(source: &Source, row: &Row) -> Self {
        let mut pieces: Vec<_> = row.pieces.iter().map(|span| (0, span.clone())).collect();
        let first = &mut pieces[0].1;
        let start = first.start;
        let text = &source.text[first.clone()];
        let number = split_number(text);
        let step = split_step(text);
        first.start += step.map(|it| it.1).or(number.as_ref().map(|it| it.1)).unwrap_or(0);
        Self {
            number: number.map(|(digits, _)| start + digits.start..start + digits.end),
            step: step.map(|(step, _)| step),
            draft: Draft { pieces },
        }
    }
}

/// What laying out a text needs to know about BASIC.
pub trait Grammar {
    /// Whether the ROM accepts the line.
    fn is_valid(&mut self, draft: &Draft) -> bool;
    /// Whether so much has been checked that the file should be given up on.
    fn is_exhausted(&self) -> bool;
    fn opening(&self, text: &str) -> Opening;
    /// Whether `word` is a keyword, or a variable of this listing.
    fn knows(&self, word: &str) -> bool;
    /// Whether this listing has its keywords in capitals.
    fn writes_capitals(&self) -> bool;
}

/// What a row of text begins like.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Opening {
    Command,
    Remark,
    /// A misspelt command, or an assignment without LET.
    NearMiss,
    /// It could be the middle of a statement.
    Fragment,
    Prose,
}
