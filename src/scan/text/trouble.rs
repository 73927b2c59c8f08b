//! The reasons to doubt a line.

use std::ops::Range;

use super::decoding::{Part, Reading};
use crate::scan::letters::{Cell, Print};

/// A cell that had to be read against its looks by more than this is a doubt. The page may be misprinted.
pub const FORCED: f32 = 9.0;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Trouble {
    /// The cells may be these codes instead.
    Other(Vec<u8>),
    /// It is not much like any character.
    Unread,
    Inverse,
    /// By the ROM.
    Refused,
    OutOfOrder,
    /// A row was broken between words, so the page does not show how many spaces there were.
    Spaces,
    /// The next row is no line, and does not seem to be part of this one.
    StrayRow,
    CutShort,
    UndefinedUdg,
}

/// For the cells of a line, each with its first. `others` are the readings that came close.
pub fn troubles(cells: &[Cell], reading: &Reading, others: &[Reading]) -> Vec<(usize, Trouble)> {
    let mut found: Vec<(Range<usize>, Trouble)> = Vec::new();
    let mut add = |cells: Range<usize>, trouble| {
        if found.iter().all(|(it, _)| it.end <= cells.start || cells.end <= it.start) {
            found.push((cells, trouble));
        }
    };
    for (at, cell) in cells.iter().enumerate() {
        let alike = at..at + cells[at..].iter().take_while(|it| it.print != Print::Plain).count();
        match (cell.print, reading.parts[at], reading.codes[at]) {
            (Print::Unread, Part::Keyword, _) | (Print::Unread, Part::LineNumber, b' ') => {}
            (Print::Unread, ..) => add(alike, Trouble::Unread),
            (Print::Inverse, Part::Text, _) => add(alike, Trouble::Inverse),
            (.., code) if cell.cost(code) > FORCED => {
                add(at..at + 1, Trouble::Other(vec![cell.likeliest()]))
            }
            _ => {}
        }
    }
    for other in others {
        // The case of a name makes no difference to a program.
        let differs = |&at: &usize| match reading.parts[at] {
            Part::Code => !other.codes[at].eq_ignore_ascii_case(&reading.codes[at]),
            _ => other.codes[at] != reading.codes[at],
        };
        let changed: Vec<_> = (0..cells.len()).filter(differs).collect();
        if let (Some(&first), Some(&last)) = (changed.first(), changed.last()) {
            add(first..last + 1, Trouble::Other(other.codes[first..=last].into()));
        }
    }
    found.into_iter().map(|(cells, trouble)| (cells.start, trouble)).collect()
}
