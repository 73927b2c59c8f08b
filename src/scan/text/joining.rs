//! Which rows make each BASIC line, and which are not BASIC at all.

use std::ops::Range;

use super::choosing::Trouble;
use super::decoding::{Lattice, Part, Reading, SPELLINGS};
use crate::basic::keyword;
use crate::scan::letters::{Cell, Column};
use crate::scan::picture::Face;

/// A line's number begins within so many cells of the margin.
const DEEPEST_NUMBER: usize = 6;
/// Past this many cells, rows are no longer joined to a line. It is three screens.
const LONGEST_LINE: usize = 2300;

/// A BASIC line's cells.
pub struct Printed {
    /// It ends with one blank, for the space that LIST puts after a keyword.
    pub cells: Vec<Cell>,
    /// It is the first of its column, or stands apart from the line above.
    pub follows_break: bool,
    pub troubles: Vec<(usize, Trouble)>,
    /// Its last row is full, or full but for a space or two, so there may be more of it.
    pub fills_row: bool,
    is_full: bool,
}

/// How a row may begin a line.
struct Start {
    digits: Range<usize>,
    number: u16,
    /// Of reading the number so, and of a command after it.
    number_cost: f32,
    cost: f32,
}

/// How a column's long lines go on in the next row.
struct Wrap {
    width: usize,
    indent: usize,
    /// Rows are broken at a space, and not at the edge.
    is_between_words: bool,
    /// Where numbers usually begin and end.
    digits: Range<usize>,
    /// Numbers are lined up by their ends, as LIST does it.
    is_padded: bool,
}

pub fn join_rows(columns: &[Column]) -> Vec<Printed> {
    let mut lines: Vec<Printed> = Vec::new();
    // The spaces that ended the last line's last row. They are part of it only if it goes on.
    let mut pending: Vec<Cell> = Vec::new();
    for column in columns {
        let starts: Vec<_> = column.rows.iter().map(|row| start_of(row)).collect();
        let is_clear = |at: usize| starts[at].as_ref().is_some_and(Start::is_clear);
        let Some(first) = (0..starts.len()).find(|&at| is_clear(at)) else { continue };
        let last = (0..starts.len()).rfind(|&at| is_clear(at)).unwrap_or(first);
        let wrap = Wrap::of(column, &starts, first..last);
        // The rows just above the first number may be the end of the last column's line.
        let is_inked = |at: &usize| length(&column.rows[*at]) > 0 && !is_noise(&column.rows[*at]);
        let top = (0..first).rev().take_while(is_inked).last().unwrap_or(first);
        let mut blanks = 0;
        let mut is_apart = false;
        let mut is_first = true;

        for (at, (row, start)) in column.rows.iter().zip(&starts).enumerate().skip(top) {
            let row = &row[..row.len().min(wrap.width)];
            if length(row) == 0 || at + 3 > starts.len() && is_report(row) {
                blanks += 1;
                continue;
            }
            let so_far = lines
                .last()
                .filter(|_| !is_apart)
                .map(|line| (line, Lattice::of(&line.cells).likeliest()));
            let in_string = so_far.as_ref().is_some_and(|it| it.1.ends_in_string);
            let in_text = so_far.as_ref().is_some_and(|it| it.1.parts.last() == Some(&Part::Text));
            let is_full = so_far.as_ref().is_some_and(|it| it.0.is_full) && blanks == 0;
            let is_start = start.as_ref().is_some_and(|start| {
                let is_aligned = if wrap.is_padded {
                    start.digits.end == wrap.digits.end
                } else {
                    start.digits.start == wrap.digits.start
                };
                let rises = so_far
                    .as_ref()
                    .is_none_or(|(_, Reading { number, .. })| start.number > *number);
                if is_full && in_text {
                    start.cost < 12.0 && is_aligned && rises
                } else if is_full {
                    start.cost < 3.0
                        || is_aligned
                            && rises
                            && (start.cost < 9.0
                                || start.digits.start > 1 && start.number_cost < 4.0)
                        || start.is_clear() && (is_aligned || rises)
                } else {
                    let is_among =
                        (first..last).contains(&at) || blanks == 0 && rises && !in_string;
                    start.is_clear()
                        || is_aligned && (start.cost < 16.0 || is_among && start.number_cost < 8.0)
                }
            });
            let has_room = so_far.as_ref().is_some_and(|it| it.0.cells.len() < LONGEST_LINE);
            let is_near = blanks == 0 || in_string && blanks < 3;
            // Some authors pad a row with spaces, so that the next item begins a row.
            let is_open = so_far
                .as_ref()
                .is_some_and(|it| it.1.bytes.last().is_some_and(|it| b";:,'=+".contains(it)));
            let is_wanted = is_full || in_string || (in_text || is_open) && at > first;
            let goes_on = has_room && is_near && is_wanted && (at < last || !is_noise(row));

            let from = if is_start {
                let follows_break = is_first || is_apart || blanks > 0;
                lines.push(Printed {
                    cells: Vec::new(),
                    follows_break,
                    troubles: Vec::new(),
                    fills_row: false,
                    is_full: false,
                });
                is_first = false;
                0
            } else if goes_on && let Some(line) = lines.last_mut() {
                line.cells.pop();
                if wrap.is_between_words {
                    line.troubles.extend(in_text.then_some((line.cells.len(), Trouble::Spaces)));
                    line.cells.push(row[0].blanked());
                    row.iter().take_while(|it| it.is_blank()).count()
                } else {
                    line.cells.append(&mut pending);
                    line.cells.extend(vec![row[0].blanked(); blanks * (wrap.width - wrap.indent)]);
                    wrap.indent.min(length(row))
                }
            } else {
                // A row that is stranded among the lines may well be a part of one.
                let marks = row.iter().filter(|it| !b" _-".contains(&it.likeliest())).count();
                let is_stranded = marks > 1
                    && !is_apart
                    && blanks == 0
                    && at > first
                    && (at < last || !is_noise(row));
                if is_stranded && let Some(line) = lines.last_mut() {
                    line.troubles.push((line.cells.len() - 1, Trouble::StrayRow));
                }
                is_apart = true;
                continue;
            };
            let Some(line) = lines.last_mut() else { continue };
            let end = length(row);
            line.cells.extend_from_slice(&row[from..end]);
            line.cells.push(row[end - 1].blanked());
            line.is_full =
                end + if wrap.is_between_words { wrap.width / 2 } else { 2 } >= wrap.width;
            line.fills_row = end == wrap.width;
            pending = row[end..].to_vec();
            blanks = 0;
            is_apart = false;
        }
    }
    lines
}

/// Up to its last ink, but for any specks that stand alone after that.
fn length(row: &[Cell]) -> usize {
    let is_speck = |at: usize| {
        let is_slight = row[at].is_unread || b".,:;'!|()".contains(&row[at].likeliest());
        is_slight && at > 2 && row[at - 2..at].iter().all(Cell::is_blank)
    };
    (0..row.len()).rfind(|&at| !row[at].is_blank() && !is_speck(at)).map_or(0, |last| last + 1)
}

/// Such as `9 STOP statement, 40:2`, at the foot of a screen.
fn is_report(row: &[Cell]) -> bool {
    let text: String = row[..length(row)].iter().map(|it| char::from(it.likeliest())).collect();
    let place = text.rsplit_once(", ").and_then(|(_, place)| place.split_once(':'));
    place.is_some_and(|(line, statement)| line.parse::<u16>().and(statement.parse::<u8>()).is_ok())
}

/// Whether much of it is no characters that we know, as in a picture or in other type.
fn is_noise(row: &[Cell]) -> bool {
    let inked = row.iter().filter(|cell| !cell.is_blank());
    inked.clone().filter(|cell| cell.is_unread).count() * 3 > inked.count()
}

impl Start {
    fn is_clear(&self) -> bool {
        self.cost < 7.0
    }
}

/// The cheapest way to read a row as a number, and then a command.
fn start_of(row: &[Cell]) -> Option<Start> {
    let spaces = |cells: &[Cell]| cells.iter().map(|it| it.cost(b' ')).sum::<f32>();
    let digit = |cell: &Cell| {
        (0..10).map(|it| (it, cell.cost(b'0' + it))).min_by(|a, b| a.1.total_cmp(&b.1))
    };
    let command_at = |at: usize| {
        let commands =
            SPELLINGS.iter().filter(|it| keyword::is_command(it.token) && it.letters[0] != b' ');
        let cost = |letters: &[u8]| {
            Some(
                row.get(at..at + letters.len())?
                    .iter()
                    .zip(letters)
                    .map(|(cell, &it)| cell.cost(it))
                    .sum::<f32>(),
            )
        };
        commands.filter_map(|it| cost(&it.letters)).fold(f32::MAX, f32::min)
    };
    let commands: Vec<_> = (0..row.len().min(24)).map(command_at).collect();
    let mut best: Option<Start> = None;
    for digits in (0..=DEEPEST_NUMBER).flat_map(|from| (1..=4).map(move |count| from..from + count))
    {
        let Some(after) = row.get(digits.end) else { continue };
        let read: Vec<_> = row[digits.clone()].iter().filter_map(digit).collect();
        let number = read.iter().fold(0, |number, it| number * 10 + u16::from(it.0));
        let digits_cost = spaces(&row[..digits.start]) + read.iter().map(|it| it.1).sum::<f32>();
        let gap = after.cost(b' ').min(after.cost(b'>'));
        let spaced = (digits.end + 1..commands.len())
            .map(|at| gap + spaces(&row[digits.end + 1..at]) + commands[at]);
        let unspaced = commands.get(digits.end).map(|it| it + 3.0);
        // With no command to be seen, the number decides alone.
        let cost = digits_cost + spaced.chain(unspaced).fold(gap + 30.0, f32::min);
        if best.as_ref().is_none_or(|best| cost < best.cost) {
            best = Some(Start { digits, number, number_cost: digits_cost + gap, cost });
        }
    }
    best
}

impl Wrap {
    /// `among` is from the first row that clearly begins a line to the last.
    fn of(column: &Column, starts: &[Option<Start>], among: Range<usize>) -> Self {
        let clear = starts.iter().flatten().filter(|it| it.is_clear());
        let commonest = |place: fn(&Start) -> usize| {
            let count = |&value: &usize| clear.clone().filter(|it| place(it) == value).count();
            (0..DEEPEST_NUMBER + 5).map(|value| (count(&value), value)).max().unwrap_or_default()
        };
        let [(begun, start), (ended, end)] =
            [commonest(|it| it.digits.start), commonest(|it| it.digits.end)];
        let digits = start..end;

        let rows = &column.rows;
        let is_more = |&at: &usize| {
            length(&rows[at]) > 0
                && length(&rows[at - 1]) > 0
                && starts[at].as_ref().is_none_or(|it| it.cost > 14.0)
        };
        let more = (among.start + 1..among.end).filter(is_more);
        let more: Vec<_> = more
            .chain(
                (among.end + 1..rows.len()).take_while(|at| is_more(at) && !is_noise(&rows[*at])),
            )
            .collect();
        let mut ends: Vec<_> = more.iter().map(|&at| length(&rows[at - 1])).collect();
        ends.sort();
        let longest =
            rows[among.start..=among.end].iter().map(|row| length(row)).max().unwrap_or(0);
        let width = match ends.get(ends.len() * 9 / 10) {
            _ if column.face == Face::Rom && rows[0].len() == 32 => 32,
            Some(&end) if end + 2 >= longest || ends.len() > 4 => end,
            _ => rows[0].len().max(longest + 3),
        };
        let short = ends.iter().filter(|&&end| end + 1 < width).count();
        let wrapped = more.iter().filter(|&&at| 2 * length(&rows[at - 1]) > width);
        let mut indents: Vec<_> =
            wrapped.map(|&at| rows[at].iter().take_while(|it| it.is_blank()).count()).collect();
        indents.sort();
        let indent = indents.get(indents.len() / 8).copied();
        // The 128K's editor and some printers indent each wrapped row to just past the number.
        let indent = indent.filter(|&it| {
            it >= digits.end
                && it <= digits.end + 3
                && (indents.len() > 1 || it == digits.end + 1 || column.face != Face::Rom)
        });
        let is_between_words =
            short * 4 > ends.len() && (column.face != Face::Rom || indent.is_some());
        Self {
            width,
            indent: indent.unwrap_or(0),
            is_between_words,
            digits,
            is_padded: ended >= begun,
        }
    }
}
