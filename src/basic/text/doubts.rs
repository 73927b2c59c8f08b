//! The `# doubt:` rows that stand above a line which may have been misread, such as
//! `# doubt: column 14: "8" may be "3"`. They are warned of until they are removed.

use std::ops::Range;

use super::line_start::directive;
use crate::basic::syntax::string_length;
use crate::basic::{Diagnostic, Source};
use crate::diagnostic::Code;

/// Its spans are in the text that it was found in.
#[derive(Clone, Debug)]
pub struct Doubt {
    /// What follows `# doubt: `.
    pub comment: String,
    /// The row that has the comment, without its end.
    pub row: Range<usize>,
    /// The row of BASIC that it is about. It is empty if none follows.
    pub line: Range<usize>,
    /// The characters in doubt, or all of the line. If they are no longer there, it is the comment.
    pub span: Range<usize>,
    /// What the line has, and what it may be instead. None if the line has changed since.
    pub readings: Option<[String; 2]>,
    /// What the comment says after a column that is still right.
    pub(in crate::basic) about_column: Option<String>,
}

pub fn comment_of(row: &str) -> Option<&str> {
    directive(row).filter(|(key, _)| key.eq_ignore_ascii_case("doubt")).map(|it| it.1)
}

impl Doubt {
    pub fn all_in(source: &Source) -> Vec<Self> {
        let mut doubts = Vec::new();
        let mut waiting = Vec::new();
        let end = source.text.len();
        for row in source.lines().chain(std::iter::once(end..end)) {
            let text = &source.text[row.clone()];
            let is_line = !text.trim().is_empty() && !text.trim_start().starts_with('#');
            if let Some(comment) = comment_of(text) {
                waiting.push((row, comment));
            } else if !waiting.is_empty() && (is_line || row.start == end) {
                let starts = text.char_indices().map(|it| it.0).chain([text.len()]);
                let columns: Vec<_> = starts.map(|it| row.start + it).collect();
                doubts.extend(
                    waiting
                        .drain(..)
                        .map(|(own, comment)| Self::of(source, own, comment, &columns)),
                );
            }
        }
        doubts
    }

    /// `columns` has the offset of each character of the line, and then of its end.
    fn of(source: &Source, row: Range<usize>, comment: &str, columns: &[usize]) -> Self {
        let line = columns[0]..columns[columns.len() - 1];
        let span = row.clone();
        let mut doubt = Self {
            comment: comment.into(),
            row,
            line: line.clone(),
            span,
            readings: None,
            about_column: None,
        };
        let Some((column, about)) = column_in(comment) else {
            doubt.span = if line.is_empty() { doubt.span } else { line };
            return doubt;
        };
        let Some(&start) = columns.get(column.wrapping_sub(1)) else { return doubt };
        let end = match readings_in(about) {
            Some(readings) if source.text[start..line.end].starts_with(&readings[0]) => {
                start + doubt.readings.insert(readings)[0].len()
            }
            Some(_) => return doubt,
            None => columns.get(column).copied().unwrap_or(start),
        };
        Self { span: start..end, about_column: Some(about.into()), ..doubt }
    }

    pub fn warning(&self) -> Diagnostic {
        let message = match &self.about_column {
            Some(about) => format!("this is in doubt: {about}"),
            None if self.span == self.row => {
                format!("this doubt no longer fits the line below: {}", self.comment)
            }
            None => format!("this line is in doubt: {}", self.comment),
        };
        let help = "compare it with the original, and then remove the `# doubt:` line";
        Diagnostic::warning(Code::Doubt, message).at(self.span.clone()).with_help(help)
    }
}

fn column_in(comment: &str) -> Option<(usize, &str)> {
    let (digits, about) = comment.strip_prefix("column ")?.split_once(':')?;
    Some((digits.parse().ok()?, about.trim_start()))
}

fn readings_in(about: &str) -> Option<[String; 2]> {
    let (first, rest) = about.split_at(string_length(about.as_bytes())?);
    let second = rest.strip_prefix(" may be ")?;
    let unquoted = |it: &str| Some(it.strip_prefix('"')?.strip_suffix('"')?.replace("\"\"", "\""));
    (string_length(second.as_bytes())? == second.len())
        .then_some([unquoted(first)?, unquoted(second)?])
}
