//! Which rows make each BASIC line, and which are not BASIC at all.

use super::decoding::{Lattice, Part};
use super::layout::{Layout, Start, is_noise, is_report, leading_spaces, length};
use super::trouble::Trouble;
use crate::scan::letters::{Cell, Column};

/// Past this many cells, rows are no longer joined to a line. It is three screens.
const LONGEST_LINE: usize = 2300;

/// A BASIC line's cells.
#[derive(Default)]
pub struct Printed {
    /// It ends with one blank, for the space that LIST puts after a keyword.
    pub cells: Vec<Cell>,
    /// It is the first of its column, or stands apart from the line above.
    pub follows_break: bool,
    /// Each with its cell.
    pub troubles: Vec<(usize, Trouble)>,
    /// Its last row is full, so there may be more of it.
    pub fills_row: bool,
}

/// How the line so far ends, which decides whether it goes on.
#[derive(Default)]
struct Ending {
    number: u16,
    /// Its last row has no room for another word.
    is_full: bool,
    in_string: bool,
    /// In a string or a remark.
    in_text: bool,
    /// It ends with a separator. Some authors pad such a row, so that the next item begins a row.
    wants_more: bool,
    /// The rest of its last row. They are part of it only if it goes on.
    spaces: Vec<Cell>,
}

#[derive(Default)]
struct Joiner {
    lines: Vec<Printed>,
    /// None after a row that is no part of any line.
    ending: Option<Ending>,
    /// Since the last row with any ink.
    blank_rows: usize,
}

/// A line may go on from the foot of one column to the head of the next.
pub fn join_rows(columns: &[Column]) -> Vec<Printed> {
    let mut joiner = Joiner::default();
    for column in columns {
        if let Some(layout) = Layout::of(column) {
            joiner.take_column(&column.rows, &layout);
        }
    }
    joiner.lines
}

impl Joiner {
    fn take_column(&mut self, rows: &[Vec<Cell>], layout: &Layout) {
        let (first, last) = layout.numbered.clone().into_inner();
        let is_inked = |&at: &usize| length(&rows[at]) > 0 && !is_noise(&rows[at]);
        let top = (0..first).rev().take_while(is_inked).last().unwrap_or(first);
        let lines_before = self.lines.len();
        self.blank_rows = 0;
        for (at, row) in rows.iter().enumerate().skip(top) {
            // What stands well clear of the right margin is something else.
            let ends_at_margin = row.iter().skip(layout.width).take(2).all(Cell::is_blank);
            let row = if ends_at_margin { &row[..row.len().min(layout.width)] } else { row };
            if length(row) == 0 || at + 3 > rows.len() && is_report(row) {
                self.blank_rows += 1;
            } else if layout.starts[at]
                .as_ref()
                .is_some_and(|start| self.begins_line(start, at, layout))
            {
                let follows_break = self.lines.len() == lines_before
                    || self.ending.is_none()
                    || self.blank_rows > 0;
                self.lines.push(Printed { follows_break, ..Printed::default() });
                self.add(row, 0, layout);
            } else if self.goes_on(at > first) && (at < last || !is_noise(row)) {
                self.wrap(row, layout);
            } else {
                let marks = row.iter().filter(|it| !b" _-".contains(&it.likeliest())).count();
                let may_be_part = marks > 1 && at > first && (at < last || !is_noise(row));
                let is_just_below = self.ending.take().is_some() && self.blank_rows == 0;
                if may_be_part
                    && is_just_below
                    && let Some(line) = self.lines.last_mut()
                {
                    line.troubles.push((line.cells.len() - 1, Trouble::StrayRow));
                }
            }
        }
    }

    /// After a full row, much more is asked of a number, because a wrapped row may begin with one.
    fn begins_line(&self, start: &Start, row: usize, layout: &Layout) -> bool {
        let Some(ending) = &self.ending else {
            return start.is_clear() || layout.is_aligned(start) && start.cost < 16.0;
        };
        let is_aligned = layout.is_aligned(start);
        let rises = start.number > ending.number;
        if !ending.is_full || self.blank_rows > 0 {
            let is_due = layout.numbered.contains(&row)
                || self.blank_rows == 0 && rises && !ending.in_string;
            start.is_clear()
                || is_aligned && (start.cost < 16.0 || is_due && start.number_cost < 8.0)
        } else if ending.in_text {
            is_aligned && rises && start.cost < 12.0
        } else if is_aligned && rises {
            start.cost < 9.0 || start.digits.start > 1 && start.number_cost < 4.0
        } else {
            start.cost < 3.0 || start.is_clear() && (is_aligned || rises)
        }
    }

    fn goes_on(&self, is_same_column: bool) -> bool {
        let (Some(ending), Some(line)) = (&self.ending, self.lines.last()) else { return false };
        let is_near = self.blank_rows == 0 || ending.in_string && self.blank_rows < 3;
        let is_open = ending.in_string || is_same_column && (ending.in_text || ending.wants_more);
        line.cells.len() < LONGEST_LINE && is_near && (ending.is_full || is_open)
    }

    fn wrap(&mut self, row: &[Cell], layout: &Layout) {
        let (Some(ending), Some(line)) = (&mut self.ending, self.lines.last_mut()) else { return };
        let space = row[0].blanked();
        line.cells.pop();
        if layout.wraps_at_spaces {
            line.troubles.extend(ending.in_text.then_some((line.cells.len(), Trouble::Spaces)));
            line.cells.push(space);
            self.add(row, leading_spaces(row), layout);
        } else {
            line.cells.append(&mut ending.spaces);
            line.cells
                .extend(vec![space; self.blank_rows * layout.width.saturating_sub(layout.indent)]);
            self.add(row, layout.indent, layout);
        }
    }

    /// Adds a row to the last line, without its first few cells.
    fn add(&mut self, row: &[Cell], skipped: usize, layout: &Layout) {
        let Some(line) = self.lines.last_mut() else { return };
        let end = length(row);
        line.cells.extend_from_slice(&row[skipped.min(end)..end]);
        line.cells.push(row[end - 1].blanked());
        line.fills_row = end == layout.width;
        if end < layout.width
            && row[end - 1..row.len().min(end + 1).min(layout.width - 1)]
                .iter()
                .any(|it| it.is_at_edge)
        {
            line.troubles.push((0, Trouble::CutShort));
        }
        let reading = Lattice::of(&line.cells).likeliest();
        let longest_word = if layout.wraps_at_spaces { layout.width / 2 } else { 2 };
        self.blank_rows = 0;
        self.ending = Some(Ending {
            number: reading.number,
            is_full: end + longest_word >= layout.width,
            in_string: reading.ends_in_string,
            in_text: reading.parts.last() == Some(&Part::Text),
            wants_more: reading.bytes.last().is_some_and(|it| b";:,'=+".contains(it)),
            spaces: row[end..].to_vec(),
        });
    }
}
