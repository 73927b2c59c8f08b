//! How a column is set out: which rows begin with a number, and how long lines wrap.

use std::ops::{Range, RangeInclusive};

use super::decoding::SPELLINGS;
use crate::basic::keyword;
use crate::scan::letters::{Cell, Column};
use crate::scan::picture::Face;
use crate::sorting::Sorting;

/// A line's number begins within so many cells of the margin, and its command within so many.
const DEEPEST_NUMBER: usize = 6;
const DEEPEST_COMMAND: usize = 24;

/// The cheapest way to read a row as a number, and then a command.
pub struct Start {
    pub digits: Range<usize>,
    pub number: u16,
    /// Of the number alone, and of both.
    pub number_cost: f32,
    pub cost: f32,
}

pub struct Layout {
    /// For each row.
    pub starts: Vec<Option<Start>>,
    /// From the first row that clearly begins a line to the last.
    pub numbered: RangeInclusive<usize>,
    pub width: usize,
    /// Of a wrapped row.
    pub indent: usize,
    /// Rows are broken at a space, and not at the edge.
    pub wraps_at_spaces: bool,
    /// Where numbers usually begin and end.
    digits: Range<usize>,
    /// Numbers are lined up by their ends, as LIST does it.
    is_padded: bool,
}

/// Up to its last ink, but for any specks that stand alone after that.
pub fn length(row: &[Cell]) -> usize {
    let is_speck = |at: usize| {
        let is_slight = row[at].is_unread() || b".,:;'!|()".contains(&row[at].likeliest());
        is_slight && at > 2 && row[at - 2..at].iter().all(Cell::is_blank)
    };
    (0..row.len()).rfind(|&at| !row[at].is_blank() && !is_speck(at)).map_or(0, |last| last + 1)
}

/// Such as `9 STOP statement, 40:2`, at the foot of a screen.
pub fn is_report(row: &[Cell]) -> bool {
    let text: String = row[..length(row)].iter().map(|it| char::from(it.likeliest())).collect();
    let place = text.rsplit_once(", ").and_then(|(_, place)| place.split_once(':'));
    place.is_some_and(|(line, statement)| line.parse::<u16>().and(statement.parse::<u8>()).is_ok())
}

/// Whether much of it is no characters that we know, as in a picture or in other type.
pub fn is_noise(row: &[Cell]) -> bool {
    let inked = row.iter().filter(|cell| !cell.is_blank());
    inked.clone().filter(|cell| cell.is_unread()).count() * 3 > inked.count()
}

pub fn leading_spaces(row: &[Cell]) -> usize {
    row.iter().take_while(|it| it.is_blank()).count()
}

impl Start {
    fn of(row: &[Cell]) -> Option<Self> {
        /// With no command to be seen, the number decides alone.
        const NO_COMMAND: f32 = 30.0;
        const NO_SPACE: f32 = 3.0;
        let spaces = |cells: &[Cell]| cells.iter().map(|it| it.cost(b' ')).sum::<f32>();
        let digit = |cell: &Cell| {
            (0..10).map(|it| (it, cell.cost(b'0' + it))).min_by(|a, b| a.1.total_cmp(&b.1))
        };
        let commands: Vec<_> =
            (0..row.len().min(DEEPEST_COMMAND)).map(|at| command_cost(&row[at..])).collect();
        let reading = |digits: Range<usize>| {
            let after = row.get(digits.end)?;
            let read: Vec<_> = row[digits.clone()].iter().filter_map(digit).collect();
            let number = read.iter().fold(0, |number, it| number * 10 + u16::from(it.0));
            let digits_cost =
                spaces(&row[..digits.start]) + read.iter().map(|it| it.1).sum::<f32>();
            // The screen marks the current line with `>`.
            let gap = after.cost(b' ').min(after.cost(b'>'));
            let spaced = (digits.end + 1..commands.len())
                .map(|at| gap + spaces(&row[digits.end + 1..at]) + commands[at]);
            let unspaced = commands.get(digits.end).map(|it| it + NO_SPACE);
            let cost = digits_cost + spaced.chain(unspaced).fold(gap + NO_COMMAND, f32::min);
            Some(Self { digits, number, number_cost: digits_cost + gap, cost })
        };
        let places =
            (0..=DEEPEST_NUMBER).flat_map(|from| (1..=4).map(move |count| from..from + count));
        places.filter_map(reading).min_by(|a, b| a.cost.total_cmp(&b.cost))
    }

    pub fn is_clear(&self) -> bool {
        self.cost < 7.0
    }
}

/// Of the likeliest command that these cells may begin with.
fn command_cost(cells: &[Cell]) -> f32 {
    let commands = SPELLINGS.iter().filter(|it| keyword::is_command(it.token));
    let fitting = commands.filter(|it| it.letters[0] != b' ' && it.letters.len() <= cells.len());
    let cost = |letters: &[u8]| cells.iter().zip(letters).map(|(cell, &it)| cell.cost(it)).sum();
    fitting.map(|it| cost(&it.letters)).fold(f32::MAX, f32::min)
}

impl Layout {
    /// None if no row clearly begins a line.
    pub fn of(column: &Column) -> Option<Self> {
        let starts: Vec<_> = column.rows.iter().map(|row| Start::of(row)).collect();
        let is_clear = |it: &Option<Start>| it.as_ref().is_some_and(Start::is_clear);
        let numbered = starts.iter().position(is_clear)?..=starts.iter().rposition(is_clear)?;
        let clear = starts.iter().flatten().filter(|it| it.is_clear());
        let commonest = |place: fn(&Start) -> usize| {
            let count = |value: usize| clear.clone().filter(|it| place(it) == value).count();
            (0..=DEEPEST_NUMBER + 4).map(|value| (count(value), value)).max().unwrap_or_default()
        };
        let (begun, start) = commonest(|it| it.digits.start);
        let (ended, end) = commonest(|it| it.digits.end);
        let mut layout = Self {
            starts,
            numbered,
            width: column.rows[0].len(),
            indent: 0,
            wraps_at_spaces: false,
            digits: start..end,
            is_padded: ended >= begun,
        };
        layout.find_wrapping(column);
        Some(layout)
    }

    /// Whether a number is where the others are.
    pub fn is_aligned(&self, start: &Start) -> bool {
        if self.is_padded {
            start.digits.end == self.digits.end
        } else {
            start.digits.start == self.digits.start
        }
    }

    fn find_wrapping(&mut self, Column { rows, face }: &Column) {
        let (first, last) = self.numbered.clone().into_inner();
        let has_no_number = |&at: &usize| {
            let is_inked = length(&rows[at]) > 0 && length(&rows[at - 1]) > 0;
            is_inked && self.starts[at].as_ref().is_none_or(|it| it.cost > 14.0)
        };
        let after_last =
            (last + 1..rows.len()).take_while(|at| has_no_number(at) && !is_noise(&rows[*at]));
        let wrapped: Vec<_> = (first + 1..last).filter(has_no_number).chain(after_last).collect();

        let mut ends: Vec<_> = wrapped.iter().map(|&at| length(&rows[at - 1])).collect();
        ends.order_by(Ord::cmp);
        let longest = rows[first..=last].iter().map(|row| length(row)).max().unwrap_or(0);
        if *face != Face::Rom || self.width != 32 {
            self.width = match ends.get(ends.len() * 9 / 10) {
                Some(&end) if end + 2 >= longest || ends.len() > 4 => end,
                _ => self.width.max(longest + 3),
            };
        }

        // The 128K's editor and some printers indent each wrapped row to just past the number.
        let after_long = wrapped.iter().filter(|&&at| 2 * length(&rows[at - 1]) > self.width);
        let mut indents: Vec<_> = after_long.map(|&at| leading_spaces(&rows[at])).collect();
        indents.order_by(Ord::cmp);
        if let Some(&indent) = indents.get(indents.len() / 8)
            && (self.digits.end..self.digits.end + 4).contains(&indent)
            && (indents.len() > 1 || indent == self.digits.end + 1 || *face != Face::Rom)
        {
            self.indent = indent;
        }
        let short = ends.iter().filter(|&&end| end + 1 < self.width).count();
        self.wraps_at_spaces = short * 4 > ends.len() && *face != Face::Rom;
    }
}
