//! Joining the rows of one line, as far as the ROM agrees.

use super::context::{Context, ContextTracker};
use super::continuation::{Continuation, LONGEST_LINE};
use super::draft::{Entry, Grammar, Opening};
use super::line_start::split_number;
use super::page::{Page, RowKind, reads_like_code};
use super::wrap::Gap;

/// When the ROM refuses all the rows together, it is offered up to this many shorter joins.
const SHORTER_JOINS: usize = 8;

pub struct JoinedLine {
    pub entry: Entry,
    /// Its first row, and the others.
    pub first: usize,
    pub rest: Vec<Continuation>,
    /// Whether the ROM has accepted the rows together.
    pub is_valid: bool,
    /// What was put between them, if the listing's own way of wrapping made no sense of them.
    pub other_gap: Option<Gap>,
}

impl JoinedLine {
    pub fn of_one_row(page: &Page, row: usize) -> Self {
        Self {
            entry: page.entry(row),
            first: row,
            rest: Vec::new(),
            is_valid: false,
            other_gap: None,
        }
    }

    pub fn last_row(&self) -> usize {
        self.rest.last().map_or(self.first, |it| it.row)
    }
}

pub struct Joiner<'a, G> {
    pub page: &'a Page<'a>,
    pub grammar: &'a mut G,
    /// The row that begins this line, and the one that begins the program's last.
    pub first: usize,
    pub last_numbered: usize,
}

impl<G: Grammar> Joiner<'_, G> {
    pub fn join(mut self) -> JoinedLine {
        let page = self.page;
        let first = self.first;
        let alone = JoinedLine::of_one_row(page, first);
        let mut rows = if alone.entry.number.is_some() { self.candidates() } else { Vec::new() };
        let Some(&second) = rows.first() else { return alone };

        // The last of the rows may be prose, a comment, or a faulty line.
        let may_end_before = |&count: &usize| {
            let row = rows[count].row;
            count < SHORTER_JOINS || page.kinds[row] != RowKind::Other || page.has_line_number(row)
        };
        let shorter = (1..rows.len()).rev().filter(may_end_before).take(SHORTER_JOINS);
        for count in [rows.len()].into_iter().chain(shorter).collect::<Vec<_>>() {
            for gap in [None, Some(Gap::Exact(0)), Some(Gap::Space)] {
                let draft = page.joined(first, &rows[..count], gap);
                if self.grammar.is_valid(&draft) {
                    rows.truncate(count);
                    let entry = Entry { draft, ..alone.entry };
                    return JoinedLine { entry, first, rest: rows, is_valid: true, other_gap: gap };
                }
            }
        }

        // The line is faulty. Its error is best shown in the whole of it, if it was clearly cut.
        let is_cut = page.wrap.is_some() && page.follows_full_row(second)
            || page.text(first).trim_end().ends_with([';', ',', ':'])
                && rows.iter().any(|it| page.text(it.row).contains('"'));
        let is_complete = self.is_complete(first);
        let belongs = |it: &&Continuation| {
            !page.has_line_number(it.row)
                && (!is_complete || is_cut && page.kinds[second.row] != RowKind::FalseComment)
        };
        rows.truncate(rows.iter().take_while(belongs).count());
        let entry = Entry { draft: page.joined(first, &rows, None), ..alone.entry };
        JoinedLine { entry, rest: rows, ..alone }
    }

    /// The rows that are worth trying as more of the line.
    fn candidates(&mut self) -> Vec<Continuation> {
        let first = self.first;
        let page = self.page;
        let mut rows = Vec::new();
        let mut tracker = ContextTracker::default();
        let mut previous = first;
        let mut follows_blank = false;
        tracker.read(page.text(first));
        for row in first + 1..page.rows.len() {
            let length = page.rows[row].span().start - page.rows[first].span().start;
            if length > LONGEST_LINE || self.grammar.is_exhausted() {
                break;
            }
            let next = Continuation { row, context: tracker.context };
            follows_blank |= page.rows[row].starts_paragraph;
            if page.is_comment(row) {
                // A line that is not complete may go on with `;a`, however short its row is.
                let is_needed = row == previous + 1
                    && !follows_blank
                    && reads_like_code(page.text(row), self.grammar)
                    && !self.is_complete(first);
                if !is_needed {
                    continue;
                }
            } else if follows_blank && !self.may_cross_blank(previous, next)
                || !self.may_continue(previous, next)
            {
                break;
            }
            rows.push(next);
            tracker.read(page.text(row));
            previous = row;
            follows_blank = false;
        }
        rows
    }

    /// Whether the ROM accepts the row by itself.
    fn is_complete(&mut self, row: usize) -> bool {
        self.grammar.is_valid(&self.page.entry(row).draft)
    }

    /// A row of a string may be all spaces, and some texts have a blank line after every row.
    fn may_cross_blank(&mut self, previous: usize, next: Continuation) -> bool {
        next.context == Context::String && self.page.margin().is_some()
            || previous == self.first
                && self.page.kinds[next.row] != RowKind::Line
                && !self.is_complete(self.first)
    }

    /// A join that the ROM accepts can still be wrong, since a name may hold spaces and a REM may
    /// hold anything. So a row must also look like a continuation.
    fn may_continue(&mut self, previous: usize, next: Continuation) -> bool {
        let first = self.first;
        let last = self.last_numbered;
        let page = self.page;
        let text = self.page.text(next.row);
        let in_string = next.context == Context::String;
        let in_remark = next.context == Context::Remark;
        let after_full = page.follows_full_row(next);
        if split_number(text).is_some() {
            return if page.is_clearly_line(next.row) {
                after_full
                    && (in_string || !page.is_in_order(first, next.row))
                    && !self.is_complete(next.row)
            } else if in_remark {
                after_full && !(page.is_in_order(first, next.row) && page.has_line_number(next.row))
            } else {
                after_full || !self.is_complete(first)
            };
        }
        let end = page.text(previous).trim_end().to_ascii_uppercase();
        match self.grammar.opening(text.trim_start()) {
            _ if in_string => true,
            Opening::Command | Opening::Remark if in_remark => page
                .wrap
                .is_some_and(|it| it.may_explain(&page.break_before(next.row, next.context))),
            Opening::Command | Opening::Remark => {
                after_full
                    || end.ends_with([':', ';', ','])
                    || end.ends_with("THEN")
                    || !self.is_complete(first)
            }
            Opening::Prose if in_remark => after_full || next.row <= last,
            Opening::Prose => {
                after_full && (next.row <= last || previous > first) || !self.is_complete(first)
            }
            Opening::NearMiss | Opening::Fragment => true,
        }
    }
}
