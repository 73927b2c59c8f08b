//! A row taken as more of the line above it: whether that is likely, and how the two are joined.

use super::context::Context;
use super::draft::Draft;
use super::line_start::{is_blank, split_number};
use super::page::{Page, RowKind};
use super::wrap::{self, Gap};

/// No line with more text than this fits in memory.
pub const LONGEST_LINE: usize = 0x10000;

#[derive(Clone, Copy)]
pub struct Continuation {
    pub row: usize,
    /// What the line is in the middle of, where this row begins.
    pub context: Context,
}

impl Page<'_> {
    pub fn follows_full_row(&self, next: Continuation) -> bool {
        !self.is_comment(next.row - 1)
            && wrap::is_full(self.wrap, &self.break_before(next.row, next.context))
    }

    /// The digits of `0: PRINT` and `9 STEP 3` are more likely to end a number on the row above.
    pub fn is_clearly_line(&self, row: usize) -> bool {
        let text = self.text(row);
        let body = &text[split_number(text).map_or(0, |(_, body)| body)..];
        self.kinds[row] == RowKind::Line && !body.starts_with(':') && !body.starts_with("STEP")
    }

    /// Whether the number of `row` is between those of row `first` and of the next line.
    pub fn is_in_order(&self, first: usize, row: usize) -> bool {
        const LOOK_AHEAD: usize = 8;
        let number = |row| self.text(row)[split_number(self.text(row))?.0].parse::<u64>().ok();
        let following = (row + 1..self.rows.len()).take(LOOK_AHEAD);
        let numbers = following.filter(|&it| self.is_clearly_line(it)).filter_map(number);
        // A row with a lower number than the line's is itself out of order, and proves nothing.
        let next = numbers.into_iter().find(|&it| Some(it) > number(first));
        number(row) >= number(first) && (next.is_none() || next > number(row))
    }

    /// What stood between `next` and the row above it.
    pub fn gap_before(&self, next: Continuation) -> Gap {
        if self.is_comment(next.row - 1) {
            return Gap::Space;
        }
        let above = self.source.line_of(self.rows[next.row - 1].span().end);
        let blank_rows = above + 1..self.source_line(next.row);
        match (self.gap(&self.break_before(next.row, next.context)), self.margin()) {
            (gap, Some(margin)) if !blank_rows.is_empty() && next.context == Context::String => {
                let width = |line| Some(self.source.line(line).len()).filter(|&it| it > 0);
                let spaces: usize = blank_rows.map(|line| width(line).unwrap_or(margin)).sum();
                Gap::Guessed((gap.spaces() + spaces).min(LONGEST_LINE))
            }
            (gap, _) => gap,
        }
    }

    /// `gap` overrules the listing's own way of wrapping.
    pub fn joined(&self, first: usize, rows: &[Continuation], gap: Option<Gap>) -> Draft {
        let text = &self.source.text;
        let mut draft = self.entry(first).draft;
        for &next in rows {
            let mut pieces: Vec<_> =
                self.rows[next.row].pieces.iter().map(|span| (0, span.clone())).collect();
            let (spaces, span) = &mut pieces[0];
            match gap.unwrap_or_else(|| self.gap_before(next)) {
                Gap::Exact(count) | Gap::Guessed(count) => *spaces = count,
                Gap::Space => {
                    *spaces = usize::from(!text[..draft.span().end].ends_with(is_blank));
                    span.start = span.end - text[span.clone()].trim_start().len();
                }
            }
            draft.pieces.extend(pieces);
        }
        draft
    }
}
