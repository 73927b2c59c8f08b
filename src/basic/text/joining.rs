//! Joining the rows of each line, as far as the ROM agrees.

use std::ops::RangeInclusive;

use super::layout::{Doubt, Draft, Entry, Grammar, Layout, Opening};
use super::page::{Page, Role, reads_like_code};
use super::rows::{is_blank, split_number};
use super::wrap::{self, Context, ContextTracker, Gap};

/// No line with more text than this fits in memory.
const LONGEST_LINE: usize = 0x10000;
/// When the ROM refuses all the rows together, it is offered up to this many shorter joins.
const SHORTER_JOINS: usize = 8;

/// A row that may be more of a line.
#[derive(Clone, Copy)]
struct Continuation {
    row: usize,
    /// What the line is in the middle of, where this row begins.
    context: Context,
}

pub struct Joiner<'a, G> {
    page: &'a Page<'a>,
    grammar: &'a mut G,
    layout: Layout,
}

impl<'a, G: Grammar> Joiner<'a, G> {
    pub fn new(page: &'a Page<'a>, grammar: &'a mut G) -> Self {
        let margin = page.wrap.and_then(|wrap| wrap.certain_width());
        Self {
            page,
            grammar,
            layout: Layout { comments: page.comments(), margin, ..Layout::default() },
        }
    }

    pub fn keep_rows_apart(mut self) -> Layout {
        let page = self.page;
        for row in (0..page.rows.len()).filter(|&row| !page.is_comment(row)) {
            self.finish_line(row, page.entry(row), &[]);
        }
        self.layout
    }

    pub fn join_rows(mut self, program: RangeInclusive<usize>) -> Layout {
        let (page, (first, last)) = (self.page, program.into_inner());
        let mut row = first;
        while row <= last {
            if matches!(page.roles[row], Role::Line | Role::Other) {
                let (entry, continuations) = self.line_at(row, last);
                self.finish_line(row, entry, &continuations);
                row = continuations.last().map_or(row, |it| it.row);
            }
            row += 1;
        }
        let prose =
            (0..first).chain(row..page.rows.len()).filter(|&it| page.roles[it] == Role::Other);
        self.layout.doubts.extend(page.cut_escapes().map(|line| (Doubt::MayBeEscape, line)));
        self.layout.skipped = prose.map(|row| page.source_line(row)).collect();
        let tails = (0..page.rows.len()).filter(|&row| page.roles[row] == Role::CommentTail);
        self.layout.joined.extend(tails.map(|row| page.source_line(row)));
        self.layout
    }

    /// The line that begins at row `first`. `last` is the program's last numbered row.
    fn line_at(&mut self, first: usize, last: usize) -> (Entry, Vec<Continuation>) {
        let (page, alone) = (self.page, self.page.entry(first));
        let mut rows = if alone.number.is_some() { self.candidates(first, last) } else { vec![] };
        let Some(&second) = rows.first() else { return (alone, rows) };

        // The last of the rows may be prose, a comment, or a faulty line.
        let may_end_before = |&count: &usize| {
            let row = rows[count].row;
            count < 6 || page.roles[row] != Role::Other || page.has_line_number(row)
        };
        let shorter = (1..rows.len()).rev().filter(may_end_before).take(SHORTER_JOINS);
        for count in [rows.len()].into_iter().chain(shorter).collect::<Vec<_>>() {
            for gap in [None, Some(Gap::Exact(0)), Some(Gap::Space)] {
                let draft = self.joined(first, &rows[..count], gap);
                if self.grammar.is_valid(&draft) {
                    rows.truncate(count);
                    self.note_doubts(first, &rows, gap);
                    return (Entry { draft, ..alone }, rows);
                }
            }
        }

        // The line is faulty. Its error is best shown in the whole of it, if it was clearly cut.
        let is_cut = page.wrap.is_some() && self.follows_full_row(second)
            || page.text(first).trim_end().ends_with([';', ',', ':'])
                && rows.iter().any(|it| page.text(it.row).contains('"'));
        let is_complete = self.grammar.is_valid(&alone.draft);
        let belongs = |it: &&Continuation| {
            !page.has_line_number(it.row)
                && (!is_complete || is_cut && page.roles[second.row] != Role::FalseComment)
        };
        rows.truncate(rows.iter().take_while(belongs).count());
        (Entry { draft: self.joined(first, &rows, None), ..alone }, rows)
    }

    /// The rows that are worth trying as more of the line that begins at row `first`.
    fn candidates(&mut self, first: usize, last: usize) -> Vec<Continuation> {
        let (page, mut rows, mut tracker) = (self.page, Vec::new(), ContextTracker::default());
        let (mut previous, mut follows_blank) = (first, false);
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
            } else if follows_blank && !self.may_cross_blank(first, previous, next)
                || !self.may_continue(first, previous, next, last)
            {
                break;
            }
            rows.push(next);
            tracker.read(page.text(row));
            (previous, follows_blank) = (row, false);
        }
        rows
    }

    fn is_complete(&mut self, row: usize) -> bool {
        self.grammar.is_valid(&self.page.entry(row).draft)
    }

    fn follows_full_row(&self, next: Continuation) -> bool {
        !self.page.is_comment(next.row - 1)
            && wrap::is_full(self.page.wrap, &self.page.break_before(next.row, next.context))
    }

    /// A row of a string may be all spaces, and some texts have a blank line after every row.
    fn may_cross_blank(&mut self, first: usize, previous: usize, next: Continuation) -> bool {
        next.context == Context::String && self.layout.margin.is_some()
            || previous == first
                && self.page.roles[next.row] != Role::Line
                && !self.is_complete(first)
    }

    /// A join that the ROM accepts can still be wrong, since a name may hold spaces and a REM may
    /// hold anything. So a row must also look like a continuation.
    fn may_continue(
        &mut self,
        first: usize,
        previous: usize,
        next: Continuation,
        last: usize,
    ) -> bool {
        let (page, text) = (self.page, self.page.text(next.row));
        let (in_string, in_remark) =
            (next.context == Context::String, next.context == Context::Remark);
        let after_full = self.follows_full_row(next);
        if split_number(text).is_some() {
            return if self.is_clearly_line(next.row) {
                after_full
                    && (in_string || !self.is_in_order(first, next.row))
                    && !self.is_complete(next.row)
            } else if in_remark {
                after_full && !(self.is_in_order(first, next.row) && page.has_line_number(next.row))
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
                    || end.ends_with(':')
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

    /// The digits of `0: PRINT` and `9 STEP 3` are more likely to end a number on the row above.
    fn is_clearly_line(&self, row: usize) -> bool {
        let text = self.page.text(row);
        let body = &text[split_number(text).map_or(0, |(_, body)| body)..];
        self.page.roles[row] == Role::Line && !body.starts_with(':') && !body.starts_with("STEP")
    }

    /// Whether the number of `row` is between those of row `first` and of a line soon after.
    fn is_in_order(&self, first: usize, row: usize) -> bool {
        const LOOK_AHEAD: usize = 8;
        let page = self.page;
        let number = |row| page.text(row)[split_number(page.text(row))?.0].parse::<u64>().ok();
        let following = (row + 1..page.rows.len()).take(LOOK_AHEAD);
        let highest = following.filter(|&it| self.is_clearly_line(it)).filter_map(number).max();
        number(row) >= number(first) && (highest.is_none() || highest >= number(row))
    }

    /// What stood between `next` and the row above it.
    fn gap_before(&self, next: Continuation) -> Gap {
        let page = self.page;
        if page.is_comment(next.row - 1) {
            return Gap::Space;
        }
        let above = page.source.line_of(page.rows[next.row - 1].span().end);
        let blank_rows = above + 1..page.source_line(next.row);
        match (page.gap(&page.break_before(next.row, next.context)), self.layout.margin) {
            (gap, Some(margin)) if !blank_rows.is_empty() && next.context == Context::String => {
                let width = |line| Some(page.source.line(line).len()).filter(|&it| it > 0);
                let spaces: usize = blank_rows.map(|line| width(line).unwrap_or(margin)).sum();
                Gap::Guessed((gap.spaces() + spaces).min(LONGEST_LINE))
            }
            (gap, _) => gap,
        }
    }

    /// `gap` overrules the listing's own way of wrapping.
    fn joined(&self, first: usize, rows: &[Continuation], gap: Option<Gap>) -> Draft {
        let (text, mut draft) = (&self.page.source.text, self.page.entry(first).draft);
        for &next in rows {
            let mut pieces: Vec<_> =
                self.page.rows[next.row].pieces.iter().map(|span| (0, span.clone())).collect();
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

    fn note_doubts(&mut self, first: usize, rows: &[Continuation], overruling: Option<Gap>) {
        let page = self.page;
        let is_certain = page.wrap.is_some_and(|wrap| wrap.is_certain);
        for &next in rows {
            let (text, above) = (page.text(next.row), page.text(next.row - 1));
            let may_be_comment = match (page.roles[next.row], next.context) {
                (Role::FalseComment, Context::Remark) => {
                    !is_certain || !self.layout.comments.is_empty()
                }
                (Role::FalseComment, Context::Code) => !is_certain && self.is_complete(first),
                _ => {
                    page.is_comment(next.row - 1)
                        && above.starts_with('#')
                        && !text.starts_with(is_blank)
                }
            };
            let is_spacing_unknown = next.context != Context::Code
                && match self.gap_before(next) {
                    Gap::Exact(spaces) => {
                        overruling.is_some_and(|it| spaces > 0 || matches!(it, Gap::Space))
                    }
                    Gap::Guessed(_) => true,
                    Gap::Space => {
                        page.has_padding || text.starts_with([' ', '"']) && page.wrap.is_some()
                    }
                };
            let may_be_line = next.context == Context::Remark && self.is_clearly_line(next.row);
            let doubts = [
                (Doubt::MayBeLine, may_be_line),
                (Doubt::MayBeComment, may_be_comment),
                (Doubt::Spacing, is_spacing_unknown),
            ];
            let found = doubts.into_iter().filter(|&(_, applies)| applies);
            self.layout.doubts.extend(found.map(|(doubt, _)| (doubt, page.source_line(next.row))));
        }
    }

    /// Records a line, and any doubt that it ends where it is taken to.
    fn finish_line(&mut self, first: usize, entry: Entry, rows: &[Continuation]) {
        let page = self.page;
        let row = rows.last().map_or(first, |it| it.row) + 1;
        if page.rows.get(row).is_some_and(|row| !row.starts_paragraph) {
            let mut tracker = ContextTracker::default();
            [first]
                .into_iter()
                .chain(rows.iter().map(|it| it.row))
                .for_each(|it| tracker.read(page.text(it)));
            let doubt =
                self.doubt_about_end(first, rows, Continuation { row, context: tracker.context });
            self.layout.doubts.extend(doubt.map(|doubt| (doubt, page.source_line(row))));
        }
        self.layout.joined.extend(rows.iter().map(|it| page.source_line(it.row)));
        self.layout.entries.push(entry);
    }

    fn doubt_about_end(
        &mut self,
        first: usize,
        rows: &[Continuation],
        next: Continuation,
    ) -> Option<Doubt> {
        let (page, text) = (self.page, self.page.text(next.row));
        let is_after_margin =
            page.wrap.is_some_and(|it| it.is_certain) && self.follows_full_row(next);
        match (page.roles[next.row], next.context) {
            (Role::FalseComment, _) => Some(Doubt::MayContinue),
            (Role::Comment, Context::Remark) => is_after_margin.then_some(Doubt::MayContinue),
            (Role::Comment, _) if reads_like_code(text, self.grammar) => {
                let draft = self.joined(first, &[rows, &[next]].concat(), None);
                self.grammar.is_valid(&draft).then_some(Doubt::MayContinue)
            }
            (Role::Line | Role::Other, Context::Remark) if is_after_margin => {
                let is_line =
                    page.roles[next.row] == Role::Line && self.is_in_order(first, next.row);
                (!is_line).then_some(Doubt::MayBeRemark)
            }
            _ => None,
        }
    }
}
