//! The rows of a text that may be BASIC: not headers, or what lies outside a fence.

use std::ops::Range;

use super::basin;
use super::line_start::{after_number, has_number_and_word, is_blank, is_report, label_of};
use crate::basic::Source;
use crate::setup::Dialect;

/// One line of the file, or several joined by backslashes.
#[derive(Clone)]
pub struct Row {
    pub pieces: Vec<Range<usize>>,
    /// A blank line, or the edge of a fence, comes before it.
    pub starts_paragraph: bool,
    /// It begins with `#` or `;`, as a comment does, and as the rest of a wrapped line may.
    pub looks_like_comment: bool,
    /// Where each `@label` that it defines is.
    pub labels: Vec<Range<usize>>,
}

impl Row {
    pub fn span(&self) -> Range<usize> {
        self.pieces[0].start..self.pieces[self.pieces.len() - 1].end
    }
}

#[derive(Default)]
pub struct Rows {
    pub rows: Vec<Row>,
    /// BASin's `Var` lines.
    pub variables: Vec<Range<usize>>,
    /// The numbers of the lines that are outside the Markdown fences which hold the listing.
    pub unfenced: Vec<usize>,
    /// Labels after the last row.
    pub last_labels: Vec<Range<usize>>,
}

impl Rows {
    /// If the text was wrapped at a `margin`, a backslash there is half of an escape, and does not
    /// continue its line.
    pub fn read(source: &Source, dialect: Dialect, margin: Option<usize>) -> Self {
        let inside = fenced_lines(source);
        let mut found = Self::default();
        let mut starts_paragraph = true;
        let mut continued = false;
        for (index, mut span) in source.lines().enumerate() {
            let line = &source.text[span.clone()];
            let trimmed = line.trim_matches(is_blank);
            if trimmed.is_empty() || !inside[index] {
                found
                    .unfenced
                    .extend((!trimmed.is_empty() && !is_fence(line)).then_some(index + 1));
                starts_paragraph = true;
                continued = false;
                continue;
            }
            let numbered = has_number_and_word(line);
            continued &= !(numbered && dialect == Dialect::Basin);
            if !continued && trimmed.starts_with(['#', ';']) {
                let pieces = vec![span];
                let labels = Vec::new();
                found.rows.push(Row { pieces, starts_paragraph, looks_like_comment: true, labels });
                starts_paragraph = false;
                continue;
            }
            if dialect == Dialect::Basin && !continued && basin::is_header(trimmed) {
                found.variables.extend(trimmed.starts_with("Var").then_some(span));
                continue;
            }
            if let Some(variable) = found.variables.last_mut()
                && variable.end + 1 == span.start
                && trimmed.bytes().all(|byte| b"0123456789.,-+eE ".contains(&byte))
            {
                // The numbers of an array have been wrapped.
                variable.end = span.end;
                continue;
            }
            let mut pieces = Vec::new();
            if !continued && let Some((name, rest)) = label_of(line) {
                let colon = span.end - rest.len() - 1;
                found.last_labels.push(colon - name.len() - 1..colon);
                let number = span.start..span.start + after_number(line);
                pieces.extend(Some(number).filter(|number| !number.is_empty()));
                span.start = span.end - rest.len();
                if rest.trim().is_empty() && pieces.is_empty() {
                    continue;
                }
            }

            let ending = if dialect == Dialect::Basin { line.trim_end() } else { line };
            let backslashes = ending.len() - ending.trim_end_matches('\\').len();
            let is_cut = margin.is_some_and(|margin| line.chars().count() + 2 >= margin);
            let continues = dialect.has_continuations() && backslashes % 2 == 1 && !is_cut;
            if continues {
                span.end -= line.len() - ending.len() + 1;
            }
            match found.rows.last_mut() {
                Some(row) if continued => {
                    let indent = line.len() - line.trim_start().len();
                    span.start += if dialect == Dialect::Basin { indent } else { 0 };
                    row.pieces.push(span);
                }
                _ => {
                    let labels = std::mem::take(&mut found.last_labels);
                    pieces.push(span);
                    found.rows.push(Row {
                        pieces,
                        starts_paragraph,
                        looks_like_comment: false,
                        labels,
                    });
                }
            }
            starts_paragraph = false;
            continued = continues;
        }
        found
    }
}

fn is_fence(line: &str) -> bool {
    let rest = line.trim().strip_prefix("```").or(line.trim().strip_prefix("~~~"));
    rest.is_some_and(|rest| !rest.contains('"'))
}

/// For each line, whether it may be BASIC. With Markdown fences, those that hold numbered lines are
/// the listing; if none does, the first is.
fn fenced_lines(source: &Source) -> Vec<bool> {
    let lines: Vec<&str> = source.lines().map(|span| &source.text[span]).collect();
    let fences: Vec<usize> = (0..lines.len()).filter(|&index| is_fence(lines[index])).collect();
    let blocks: Vec<_> =
        fences.chunks(2).map(|ends| ends[0] + 1..*ends.get(1).unwrap_or(&lines.len())).collect();
    let is_numbered = |line: &&str| has_number_and_word(line) && !is_report(line);
    let mut chosen: Vec<_> =
        blocks.iter().filter(|&block| lines[block.clone()].iter().any(is_numbered)).collect();
    if chosen.is_empty() && !lines.iter().any(is_numbered) {
        chosen.extend(blocks.first());
    }
    let mut inside: Vec<bool> =
        lines.iter().map(|line| chosen.is_empty() && !is_fence(line)).collect();
    chosen.into_iter().for_each(|block| inside[block.clone()].fill(true));
    inside
}
