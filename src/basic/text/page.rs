//! What each row of a text looks like: a new line, more of a line, or a comment.

use std::ops::RangeInclusive;

use super::context::{Context, ContextTracker};
use super::directives::is_directive;
use super::doubts;
use super::draft::{Entry, Grammar, Opening};
use super::line_start::{is_report, split_number};
use super::rows::Row;
use super::wrap::{Break, Gap, SCREEN_WIDTH, Wrap, is_usual_width};
use crate::basic::Source;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum RowKind {
    /// A numbered line of BASIC, or something close to one.
    Line,
    /// More of a line, or prose.
    Other,
    Comment,
    /// More of a comment that was wrapped.
    CommentTail,
    /// It begins like a comment, but seems to be more of the line above.
    FalseComment,
}

pub struct Page<'a> {
    pub source: &'a Source,
    pub rows: &'a [Row],
    pub kinds: Vec<RowKind>,
    pub wrap: Option<Wrap>,
    /// Whether any string or remark has a run of spaces in it.
    pub has_padding: bool,
    pub has_comments: bool,
}

impl<'a> Page<'a> {
    /// Goes by how each row begins, and nothing else.
    pub fn unwrapped(source: &'a Source, rows: &'a [Row], grammar: &impl Grammar) -> Self {
        let kind = |row: &Row| match &source.text[row.span()] {
            _ if row.looks_like_comment => RowKind::Comment,
            text if begins_line(text, grammar) => RowKind::Line,
            _ => RowKind::Other,
        };
        Self {
            source,
            rows,
            kinds: rows.iter().map(kind).collect(),
            wrap: None,
            has_padding: false,
            has_comments: false,
        }
    }

    /// Also allows for wrapping. None if no row is a [`RowKind::Line`].
    pub fn read(source: &'a Source, rows: &'a [Row], grammar: &mut impl Grammar) -> Option<Self> {
        let mut page = Self::unwrapped(source, rows, grammar);
        page.find_wrap(page.program_rows()?, grammar);
        page.review_comments(grammar);
        page.has_comments = page.kinds.contains(&RowKind::Comment);
        Some(page)
    }

    pub fn text(&self, row: usize) -> &'a str {
        &self.source.text[self.rows[row].span()]
    }

    /// The width at which the text was clearly wrapped.
    pub fn margin(&self) -> Option<usize> {
        self.wrap?.certain_width()
    }

    /// The number of the row's first line in the source.
    pub fn source_line(&self, row: usize) -> usize {
        self.source.line_of(self.rows[row].span().start)
    }

    pub fn entry(&self, row: usize) -> Entry {
        Entry::of(self.source, &self.rows[row])
    }

    pub fn is_comment(&self, row: usize) -> bool {
        matches!(self.kinds[row], RowKind::Comment | RowKind::CommentTail)
    }

    /// The break between a row and the one before it.
    pub fn break_before(&self, row: usize, context: Context) -> Break<'a> {
        let above = self.text(row - 1).rsplit('\n').next().unwrap_or_default();
        Break { above, below: self.text(row), context }
    }

    /// Whether the row begins with digits that are a word of their own, unlike `3-D` or `48K`.
    pub fn has_line_number(&self, row: usize) -> bool {
        let text = self.text(row);
        !self.is_comment(row)
            && !is_report(text)
            && split_number(text)
                .is_some_and(|(digits, body)| body > digits.end || body == text.len())
    }

    /// From the first line's first row to the last line's first row. Numbered rows that no blank
    /// line sets apart from the program belong to it, however faulty they are.
    pub fn program_rows(&self) -> Option<RangeInclusive<usize>> {
        let first = self.kinds.iter().position(|&kind| kind == RowKind::Line)?;
        let last = self.kinds.iter().rposition(|&kind| kind == RowKind::Line)?;
        let starts_paragraph = |&row: &usize| self.rows[row].starts_paragraph;
        let start = (0..=first).rfind(starts_paragraph).unwrap_or(0);
        let end = (last + 1..self.rows.len()).find(starts_paragraph).unwrap_or(self.rows.len());
        let first = (start..first).find(|&row| self.has_line_number(row)).unwrap_or(first);
        let last = (last..end).rfind(|&row| self.has_line_number(row)).unwrap_or(last);
        Some(first..=last)
    }

    fn find_wrap(&mut self, program: RangeInclusive<usize>, grammar: &impl Grammar) {
        let mut rows = Vec::new();
        let mut breaks = Vec::new();
        let mut line: Option<ContextTracker> = None;
        for row in *program.start()..self.rows.len() {
            let text = self.text(row);
            let is_after_end = row > *program.end();
            let is_continuation = match (self.kinds[row], line.as_ref().map(|it| it.context)) {
                (RowKind::Line, _) | (_, None) => false,
                _ if self.rows[row].starts_paragraph => false,
                (RowKind::Comment, Some(Context::Code)) => {
                    let width = self.break_before(row, Context::Code).above.chars().count();
                    reads_like_code(text, grammar) || has_code_marks(text) && is_usual_width(width)
                }
                (RowKind::Comment, Some(context)) => context == Context::String,
                (_, Some(Context::Code)) if is_after_end => grammar.opening(text) != Opening::Prose,
                _ => true,
            };
            match &line {
                Some(line) if is_continuation => breaks.push(self.break_before(row, line.context)),
                _ if is_after_end => break,
                _ => line = (self.kinds[row] == RowKind::Line).then(ContextTracker::default),
            }
            if let Some(line) = &mut line {
                line.read(text);
                self.has_padding |= line.saw_padding;
                rows.extend(text.split('\n'));
            }
        }
        self.wrap = Wrap::of(&rows, &breaks);
    }

    /// Finds the rows that only begin like comments, and those that comments were wrapped onto.
    fn review_comments(&mut self, grammar: &mut impl Grammar) {
        let mut line = ContextTracker::default();
        for row in 0..self.rows.len() {
            if row > 0 && !self.rows[row].starts_paragraph {
                if self.kinds[row] != RowKind::Comment {
                    if self.is_comment(row - 1) && self.continues_comment(row, grammar) {
                        self.kinds[row] = RowKind::CommentTail;
                    }
                } else if !self.is_comment(row - 1)
                    && self.continues_line(&self.break_before(row, line.context), grammar)
                {
                    self.kinds[row] = RowKind::FalseComment;
                }
            }
            if self.kinds[row] == RowKind::Line || self.rows[row].starts_paragraph {
                line = ContextTracker::default();
            }
            if !self.is_comment(row) {
                line.read(self.text(row));
            }
        }
    }

    fn continues_comment(&self, row: usize, grammar: &mut impl Grammar) -> bool {
        let at = self.break_before(row, Context::Code);
        let is_after_full = self.wrap.is_some_and(|wrap| {
            wrap.may_explain(&at) && (self.margin().is_some() || is_directive(at.above))
        });
        let is_code = at.below.contains(['"', ';', ':']) && has_only_known_words(at.below, grammar);
        is_after_full
            && doubts::comment_of(at.above).is_none()
            && !is_code
            && (self.kinds[row] != RowKind::Line
                || may_be_sentence(at.below, grammar) && !grammar.is_valid(&self.entry(row).draft))
    }

    fn continues_line(&self, at: &Break, grammar: &impl Grammar) -> bool {
        let Some(wrap) = self.wrap else { return false };
        match at.context {
            _ if is_directive(at.below) => false,
            Context::String => wrap.may_explain(at),
            Context::Remark => wrap.explains(at) && !at.below.trim_start().starts_with("# "),
            Context::Code => {
                wrap.explains(at)
                    && (reads_like_code(at.below, grammar) || has_code_marks(at.below))
            }
        }
    }

    pub fn gap(&self, at: &Break) -> Gap {
        self.wrap.map_or(Gap::Space, |wrap| wrap.gap(at))
    }

    /// The text of each comment, with the rows that it was wrapped onto.
    pub fn comments(&self) -> Vec<String> {
        let mut comments: Vec<String> = Vec::new();
        for (row, kind) in self.kinds.iter().enumerate() {
            match (kind, comments.last_mut()) {
                (RowKind::Comment, _) => comments.push(self.text(row).into()),
                (RowKind::CommentTail, Some(comment)) => {
                    let spaces = self.gap(&self.break_before(row, Context::Remark)).spaces();
                    *comment += &(" ".repeat(spaces) + self.text(row));
                }
                _ => {}
            }
        }
        comments
    }
}

fn begins_line(text: &str, grammar: &impl Grammar) -> bool {
    let Some((_, body)) = split_number(text) else { return false };
    !is_report(text)
        && matches!(
            grammar.opening(&text[body..]),
            Opening::Command | Opening::Remark | Opening::NearMiss
        )
}

/// Prose can go on with `1 if it`, and a listing in capitals seldom has a line in lower case.
pub fn may_be_sentence(row: &str, grammar: &impl Grammar) -> bool {
    grammar.writes_capitals()
        && row.chars().find(|it| it.is_alphabetic()).is_some_and(char::is_lowercase)
}

/// Whether a row that begins with `;` or `#` goes on as a PRINT might: with keywords, variables,
/// numbers and strings. The last word of a long row may have been cut short.
pub fn reads_like_code(row: &str, grammar: &impl Grammar) -> bool {
    let mut rest = row.trim().get(1..).unwrap_or_default();
    if row.len() + 1 >= SCREEN_WIDTH {
        rest = rest.trim_end_matches(char::is_alphabetic);
    }
    let is_commented_out = split_number(rest).is_some_and(|_| begins_line(rest, grammar))
        && !rest.trim_start_matches(|it: char| it.is_ascii_digit()).starts_with(':');
    rest.contains(|it: char| it.is_alphanumeric() || it == '"')
        && !is_commented_out
        && has_only_known_words(rest, grammar)
}

fn has_only_known_words(text: &str, grammar: &impl Grammar) -> bool {
    let code = Context::split(text).into_iter().filter(|it| it.0 != Context::String);
    let words = code.flat_map(|(_, code)| code.split(|it: char| !it.is_alphanumeric()));
    words.filter(|word| word.starts_with(char::is_alphabetic)).all(|word| grammar.knows(word))
}

/// Whether such a row is unlike a comment, even if some of its words are unknown.
fn has_code_marks(row: &str) -> bool {
    match row.trim().split_at_checked(1) {
        Some(("#", rest)) => {
            rest.starts_with(|next: char| next.is_ascii_digit()) || rest.is_empty()
        }
        Some((_, rest)) => !rest.starts_with(' ') || rest.contains([';', '$', '"', '=', '(']),
        None => false,
    }
}
