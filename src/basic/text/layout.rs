//! Which rows are the program, and which of them continue the one before. Appearances suggest an
//! answer, and the ROM's verdict confirms it.

use std::ops::Range;

use super::rows::{Row, is_blank, is_report, split_number};
use crate::basic::Source;
use crate::basic::tokenizer::Opening;

const SCREEN_WIDTH: usize = 32;

/// What layout needs to know about BASIC.
pub trait Verdicts {
    fn is_valid(&mut self, draft: &Draft) -> bool;
    fn opening(&self, text: &str) -> Opening;
}

/// The text of one BASIC line, after its number.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Draft {
    /// Stretches of the source, each with how many spaces go before it.
    pub pieces: Vec<(usize, Range<usize>)>,
}

impl Draft {
    /// Its characters, and the source offset of each.
    pub fn characters(&self, source: &Source) -> (Vec<char>, Vec<usize>) {
        let pieces = self.pieces.iter().flat_map(|(spaces, span)| {
            let text =
                source.text[span.clone()].char_indices().map(|(at, it)| (it, span.start + at));
            std::iter::repeat_n((' ', span.start), *spaces).chain(text)
        });
        pieces.unzip()
    }

    pub fn span(&self) -> Range<usize> {
        self.pieces[0].1.start..self.pieces[self.pieces.len() - 1].1.end
    }
}

pub struct Entry {
    /// Where its number is, if it has one.
    pub number: Option<Range<usize>>,
    pub draft: Draft,
}

#[derive(Default)]
pub struct Layout {
    pub entries: Vec<Entry>,
    /// Source lines, by number.
    pub skipped: Vec<usize>,
    pub joined: Vec<usize>,
}

impl Layout {
    /// Each row by itself, as in a listing with labels.
    pub fn of_unnumbered(source: &Source, rows: &[Row]) -> Self {
        Self { entries: rows.iter().map(|row| entry(source, row)).collect(), ..Self::default() }
    }

    /// None if no row is, or is close to, a numbered line of BASIC.
    pub fn of_numbered(
        source: &Source,
        rows: &[Row],
        verdicts: &mut impl Verdicts,
    ) -> Option<Self> {
        let mut arranger = Arranger { source, rows, verdicts, wrap: None };
        let first = (0..rows.len()).find(|&index| arranger.is_basic(index))?;
        let last = (first..rows.len()).rfind(|&index| arranger.is_basic(index))?;
        // Numbered rows that no blank line sets apart are the program's, however bad.
        let paragraph = (0..=first).rfind(|&index| rows[index].starts_paragraph).unwrap_or(0);
        let first =
            (paragraph..first).find(|&index| arranger.has_line_number(index)).unwrap_or(first);
        let end = (last + 1..rows.len())
            .find(|&index| rows[index].starts_paragraph)
            .unwrap_or(rows.len());
        let last = (last..end).rfind(|&index| arranger.has_line_number(index)).unwrap_or(last);
        let widest = (first..=last).map(|index| arranger.width(index)).max();
        arranger.wrap = widest.filter(|width| [SCREEN_WIDTH, 40, 64, 80].contains(width));

        let mut layout = Self::default();
        let line_of = |row: &Row| source.line_of(row.span().start);
        let mut index = first;
        while index <= last {
            let (entry, count) = arranger.gather(index, last);
            layout.entries.push(entry);
            layout.joined.extend(rows[index + 1..index + count].iter().map(line_of));
            index += count;
        }
        layout.skipped = rows[..first].iter().chain(&rows[index..]).map(line_of).collect();
        Some(layout)
    }
}

fn entry(source: &Source, row: &Row) -> Entry {
    let mut pieces: Vec<_> = row.pieces.iter().map(|span| (0, span.clone())).collect();
    let first = &mut pieces[0].1;
    let number = split_number(&source.text[first.clone()]).map(|(digits, body)| {
        let number = first.start + digits.start..first.start + digits.end;
        first.start += body;
        number
    });
    Entry { number, draft: Draft { pieces } }
}

struct Arranger<'a, V> {
    source: &'a Source,
    rows: &'a [Row],
    verdicts: &'a mut V,
    /// The column at which every row seems to have been cut.
    wrap: Option<usize>,
}

impl<V: Verdicts> Arranger<'_, V> {
    fn text(&self, index: usize) -> &str {
        &self.source.text[self.rows[index].span()]
    }

    fn width(&self, index: usize) -> usize {
        self.text(index).chars().count()
    }

    /// Whether the row reaches the margin, allowing for a trimmed space.
    fn is_full(&self, index: usize) -> bool {
        let width = self.width(index);
        width == SCREEN_WIDTH || self.wrap.is_some_and(|wrap| width == wrap || width + 1 == wrap)
    }

    /// Digits that are a word of their own, unlike those of `3-D` or `48K`.
    fn has_line_number(&self, index: usize) -> bool {
        let text = self.text(index);
        !is_report(text)
            && split_number(text)
                .is_some_and(|(digits, body)| body > digits.end || body == text.len())
    }

    fn number(&self, index: usize) -> Option<u64> {
        self.text(index)[split_number(self.text(index))?.0].parse().ok()
    }

    /// Whether the row is a numbered line of BASIC, or close to one.
    fn is_basic(&self, index: usize) -> bool {
        let text = self.text(index);
        let opening = split_number(text).map(|(_, body)| self.verdicts.opening(&text[body..]));
        !is_report(text)
            && matches!(opening, Some(Opening::Command | Opening::Remark | Opening::NearMiss))
    }

    /// The line that begins at row `first`, and how many rows it takes.
    fn gather(&mut self, first: usize, last: usize) -> (Entry, usize) {
        let alone = entry(self.source, &self.rows[first]);
        if alone.number.is_none() {
            return (alone, 1);
        }
        let complete = self.verdicts.is_valid(&alone.draft);
        let mut so_far = self.text(first).to_owned();
        let mut count = 1;
        while first + count < self.rows.len()
            && self.may_continue(first, first + count, &so_far, complete, last)
        {
            so_far += self.text(first + count);
            count += 1;
        }

        // All the rows, or else as many as make sense: the rest may be prose, or a faulty line.
        for count in (2..=count).rev().filter(|&tried| tried == count || tried <= 6) {
            for tight in [self.wrap.is_some(), self.wrap.is_none()] {
                let draft = self.joined(first, count, tight);
                if self.verdicts.is_valid(&draft) {
                    return (Entry { draft, ..alone }, count);
                }
            }
        }
        let is_cut = self.wrap.is_some() && self.is_full(first)
            || self.text(first).trim_end().ends_with([';', ',', ':'])
                && so_far[self.text(first).len()..].contains('"');
        if complete && !is_cut {
            return (alone, 1);
        }
        let count = (1..count).find(|&next| self.has_line_number(first + next)).unwrap_or(count);
        (Entry { draft: self.joined(first, count, self.wrap.is_some()), ..alone }, count)
    }

    /// Whether row `next` is worth trying as more of the line that began at `first`.
    fn may_continue(
        &mut self,
        first: usize,
        next: usize,
        so_far: &str,
        complete: bool,
        last: usize,
    ) -> bool {
        let body = &so_far[split_number(so_far).map_or(0, |(_, body)| body)..];
        let is_remark = self.verdicts.opening(body) == Opening::Remark || body.contains("REM ");
        let in_string = !is_remark && so_far.matches('"').count() % 2 == 1;
        let after_full = self.is_full(next - 1);
        if so_far.len() > 0x10000
            || self.rows[next].starts_paragraph && (complete || next > first + 1)
        {
            return false;
        }
        if split_number(self.text(next)).is_some() {
            let ascends = self.number(next) > self.number(first)
                && (next + 1..=last)
                    .take(8)
                    .find(|&it| self.is_basic(it))
                    .is_none_or(|it| self.number(it) > self.number(next));
            // The digits of `0: PRINT` end a number on the row before.
            let is_set_apart = !self
                .text(next)
                .trim_start_matches(|it: char| it.is_ascii_digit())
                .starts_with(':');
            return if self.is_basic(next) && is_set_apart {
                let alone = entry(self.source, &self.rows[next]).draft;
                after_full
                    && (in_string || !ascends && is_remark)
                    && !self.verdicts.is_valid(&alone)
            } else if is_remark {
                after_full && !(ascends && self.has_line_number(next))
            } else {
                after_full || !complete
            };
        }
        // A join that the ROM accepts can still be wrong: a name may hold spaces, and REM anything.
        let end = so_far.trim_end().to_ascii_uppercase();
        match self.verdicts.opening(self.text(next).trim_start()) {
            _ if in_string => true,
            Opening::Command | Opening::Remark if is_remark => after_full && self.wrap.is_some(),
            Opening::Command | Opening::Remark => {
                after_full || end.ends_with(':') || end.ends_with("THEN") || !complete
            }
            Opening::Prose if is_remark => after_full || next <= last,
            Opening::Prose => !complete || after_full && (next <= last || next > first + 1),
            Opening::NearMiss | Opening::Fragment => true,
        }
    }

    /// With `tight`, rows were cut at a column, whatever stood there; without, between words.
    fn joined(&self, first: usize, count: usize, tight: bool) -> Draft {
        let mut draft = entry(self.source, &self.rows[first]).draft;
        let mut quotes = 0;
        for index in first + 1..first + count {
            quotes += self.text(index - 1).matches('"').count();
            let mut pieces: Vec<_> =
                self.rows[index].pieces.iter().map(|span| (0, span.clone())).collect();
            let (width, (spaces, span)) = (self.width(index - 1), &mut pieces[0]);
            match self.wrap {
                // Spaces at the margin may have been trimmed since.
                Some(wrap)
                    if tight
                        && (self.is_full(index - 1) || quotes % 2 == 1 && wrap == SCREEN_WIDTH) =>
                {
                    *spaces = wrap.saturating_sub(width);
                }
                None if tight => {}
                _ => {
                    *spaces = usize::from(!self.text(index - 1).ends_with(is_blank));
                    span.start = span.end - self.source.text[span.clone()].trim_start().len();
                }
            }
            draft.pieces.extend(pieces);
        }
        draft
    }
}
