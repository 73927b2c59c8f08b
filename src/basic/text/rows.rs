//! The rows of a text that may be BASIC: not comments, headers, or what lies outside a fence.

use std::ops::Range;

use super::{Dialect, basin};
use crate::basic::Source;

/// One line of the file, or several joined by backslashes.
#[derive(Clone)]
pub struct Row {
    pub pieces: Vec<Range<usize>>,
    /// A blank line, or the edge of a fence, comes before it.
    pub starts_paragraph: bool,
    /// The labels that it defines.
    pub labels: Vec<String>,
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
    pub last_labels: Vec<String>,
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

/// The name in an `@name:` at the start of `line`, and the text after it.
pub fn label_of(line: &str) -> Option<(&str, &str)> {
    let (name, rest) = line.trim_start().strip_prefix('@')?.split_once(':')?;
    let is_name =
        !name.is_empty() && name.bytes().all(|it| it.is_ascii_alphanumeric() || it == b'_');
    is_name.then_some((name, rest))
}

impl Rows {
    pub fn read(source: &Source, dialect: Dialect) -> Self {
        let inside = fenced_lines(source);
        let mut found = Self::default();
        let (mut starts_paragraph, mut continued, mut last_line) = (true, false, None);
        for (index, mut span) in source.lines().enumerate() {
            let line = &source.text[span.clone()];
            let (trimmed, above) = (line.trim_matches(is_blank), last_line.take());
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
            if !continued && is_comment(trimmed, above) {
                continue;
            }
            if dialect == Dialect::Basin && found.rows.is_empty() && basin::is_header(trimmed) {
                found.variables.extend(trimmed.starts_with("Var").then_some(span));
                continue;
            }
            if !continued && let Some((name, rest)) = label_of(line) {
                found.last_labels.push(name.into());
                span.start = span.end - rest.len();
                if rest.trim().is_empty() {
                    continue;
                }
            }

            let ending = if dialect == Dialect::Basin { line.trim_end() } else { line };
            let backslashes = ending.len() - ending.trim_end_matches('\\').len();
            let continues = dialect.has_continuations() && backslashes % 2 == 1;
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
                    found.rows.push(Row { pieces: vec![span], starts_paragraph, labels });
                }
            }
            (starts_paragraph, continued, last_line) = (false, continues, Some(line));
        }
        found
    }
}

/// A line wrapped at 32 columns can go on with `#0;` or `;a`, which a comment seldom looks like,
/// and in a string with anything. `above` is the line before, if that is part of the program.
fn is_comment(line: &str, above: Option<&str>) -> bool {
    let Some(rest) = line.strip_prefix(['#', ';']) else { return false };
    let Some(above) = above.filter(|above| (31..=32).contains(&above.chars().count())) else {
        return true;
    };
    let goes_on = if line.starts_with('#') {
        rest.starts_with(|next: char| next.is_ascii_digit()) && rest.contains([';', ','])
    } else {
        !rest.starts_with(' ')
            || rest.contains([';', '$', '"', '=', '('])
            || !rest.contains(char::is_lowercase)
    };
    let closes_a_string = above.matches('"').count() % 2 == 1 && rest.contains('"');
    !goes_on && !closes_a_string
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
