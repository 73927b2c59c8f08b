//! The rows of a text that may be BASIC: not headers, or what lies outside a fence.

use std::ops::Range;

use super::{Dialect, basin};
use crate::basic::Source;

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
    /// The numbers of the lines that fences shut out.
    pub unfenced: Vec<usize>,
    /// Labels after the last row.
    pub last_labels: Vec<Range<usize>>,
}

/// Where a line's number is, and where the text after it begins. A number that has an O or an l in
/// it is still one, so that its line is an error and not prose.
pub fn split_number(line: &str) -> Option<(Range<usize>, usize)> {
    let past = |from: usize, is_part: fn(char) -> bool| {
        line.len() - line[from..].trim_start_matches(is_part).len()
    };
    let start = past(0, is_blank);
    let garbled = past(start, |it| intended_digit(it).is_ascii_digit());
    let is_garbled = line[start..garbled].contains(|it: char| it.is_ascii_digit())
        && matches!(line.as_bytes()[garbled..], [b' ', next, ..] if next.is_ascii_alphabetic());
    let end = if is_garbled { garbled } else { past(start, |it| it.is_ascii_digit()) };
    // LIST marks the current line so.
    let has_cursor =
        matches!(line.as_bytes()[end..], [b'>', next, ..] if next.is_ascii_uppercase());
    (end > start).then(|| (start..end, past(end + usize::from(has_cursor), is_blank)))
}

/// The step in zmakebas's `9000+5 DATA 1`, and where the text after it begins.
pub fn split_step(line: &str) -> Option<(usize, usize)> {
    let rest = line[split_number(line)?.0.end..].strip_prefix('+')?;
    let (step, body) = rest.split_once(is_blank).unwrap_or((rest, ""));
    let step = step.parse::<u16>().ok()?.max(1);
    Some((step.into(), line.len() - body.trim_start().len()))
}

/// The digit that a letter is easily misread for. Any other character stays as it is.
pub fn intended_digit(character: char) -> char {
    match character {
        'O' | 'o' => '0',
        'l' | 'I' => '1',
        other => other,
    }
}

pub fn is_blank(character: char) -> bool {
    character.is_whitespace() || matches!(character, '\u{200B}' | '\u{FEFF}')
}

/// The name in an `@name:` at the start of `line` or after its number, and the text after it.
pub fn label_of(line: &str) -> Option<(&str, &str)> {
    let text = line[after_number(line)..].trim_start();
    let name = label_at(text)?;
    Some((name, text[1 + name.len()..].strip_prefix(':')?))
}

/// The name of the `@label` that `text` begins with.
pub fn label_at(text: &str) -> Option<&str> {
    let rest = text.strip_prefix('@')?;
    let name = rest.split(|it: char| !it.is_ascii_alphanumeric() && it != '_').next()?;
    Some(name).filter(|name| !name.is_empty())
}

fn after_number(line: &str) -> usize {
    split_step(line).map(|it| it.1).or_else(|| Some(split_number(line)?.1)).unwrap_or(0)
}

impl Rows {
    /// If the text was wrapped at a `margin`, a backslash there is half of an escape, and does not
    /// continue its line.
    pub fn read(source: &Source, dialect: Dialect, margin: Option<usize>) -> Self {
        let inside = fenced_lines(source);
        let mut found = Self::default();
        let (mut starts_paragraph, mut continued) = (true, false);
        for (index, mut span) in source.lines().enumerate() {
            let line = &source.text[span.clone()];
            let trimmed = line.trim_matches(is_blank);
            if trimmed.is_empty() || !inside[index] {
                found
                    .unfenced
                    .extend((!trimmed.is_empty() && !is_fence(line)).then_some(index + 1));
                (starts_paragraph, continued) = (true, false);
                continue;
            }
            let numbered = split_number(line)
                .is_some_and(|(_, body)| line[body..].starts_with(char::is_alphabetic));
            continued &= !(numbered && dialect == Dialect::Basin);
            if !continued && trimmed.starts_with(['#', ';']) {
                let (pieces, labels) = (vec![span], Vec::new());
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
            match found.rows.last_mut().filter(|_| continued) {
                Some(row) => {
                    let indent = line.len() - line.trim_start().len();
                    span.start += if dialect == Dialect::Basin { indent } else { 0 };
                    row.pieces.push(span);
                }
                None => {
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
            (starts_paragraph, continued) = (false, continues);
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
    let is_numbered = |line: &&str| {
        split_number(line).is_some_and(|(_, body)| {
            line[body..].starts_with(char::is_alphabetic) && !is_report(line)
        })
    };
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

/// `0 OK, 20:1`, as in a sample of a program's output.
pub fn is_report(line: &str) -> bool {
    let place = line.trim_end().rsplit_once(", ").and_then(|(before, place)| {
        place.split_once(':').filter(|_| before.trim_start().find(' ') == Some(1))
    });
    place.is_some_and(|(line, statement)| {
        line.parse::<u16>().is_ok() && statement.parse::<u8>().is_ok()
    })
}
