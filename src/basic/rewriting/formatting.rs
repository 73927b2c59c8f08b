//! `typein fmt`: keywords as the ROM spells them, spaced as LIST spaces them.

use super::{Rewrite, refusal};
use crate::basic::keyword::{self, REM};
use crate::basic::scanner::{Item, items};
use crate::basic::source_map::SourceLine;
use crate::basic::{Dialect, Listing, ReadOptions};
use crate::diagnostic::Edit;
use crate::error::Result;

/// Other spaces are part of the stored program, and so they stay.
pub fn format(listing: &Listing, options: ReadOptions) -> Result<Rewrite> {
    listing.require_no_errors()?;
    // That dialect has only one spelling already.
    let lines = listing.lines.iter().enumerate().filter(|_| listing.dialect != Dialect::Typein);
    let mut lines: Vec<_> = lines.collect();
    // In capitals, a word that was a name may be read as a keyword. Such a line is left as it is.
    for _ in 0..3 {
        let edits = lines.iter().flat_map(|(_, line)| line_edits(line, listing)).collect();
        let rewrite = Rewrite::new(listing, edits);
        let again = rewrite.read_back(listing, options);
        if again.program == listing.program && !again.has_errors() {
            return Ok(rewrite);
        }
        lines
            .retain(|(index, line)| again.lines.get(*index).is_some_and(|it| it.text == line.text));
    }
    refusal(
        listing,
        "it cannot be formatted without changing its program",
        "`typein convert` writes it in the `typein` dialect",
    )
}

fn line_edits(line: &SourceLine, listing: &Listing) -> Vec<Edit> {
    let (source, number) = (&listing.source, line.number_span(&listing.source));
    let mut edits = Vec::new();
    let row_start = source.line(source.line_of(line.start)).start;
    let is_blank = |span: std::ops::Range<usize>| {
        source.text.get(span).is_some_and(|it| it.trim_matches([' ', '\t']).is_empty())
    };
    if !number.is_empty() && is_blank(row_start..number.start) {
        let width = if listing.dialect == Dialect::Listbasic { 5 } else { 4 };
        edits.push(Edit::new(row_start..number.end, format!("{:width$}", line.number)));
        edits.extend(
            is_blank(number.end..line.origins[0])
                .then(|| Edit::new(number.end..line.origins[0], " ")),
        );
    }
    let items: Vec<_> = items(&line.text).collect();
    for (index, (_, bytes)) in items.iter().enumerate() {
        let before = index.checked_sub(1).map(|it| &items[it]).filter(|it| it.1.end == bytes.start);
        edits.extend(keyword_edit(line, bytes.start, before.map(|it| &it.0), listing));
    }
    let end = line.origins[line.text.len()];
    let trailing = end..source.line(source.line_of(end)).end;
    edits.extend(
        (!line.text.ends_with(b" ") && is_blank(trailing.clone())).then(|| Edit::new(trailing, "")),
    );
    edits
}

/// For the keyword at the byte `at`, if there is one and it is not written as an escape.
fn keyword_edit(
    line: &SourceLine,
    at: usize,
    before: Option<&Item>,
    listing: &Listing,
) -> Option<Edit> {
    let source = &listing.source;
    let (token, next) = (line.text[at], line.text.get(at + 1).copied());
    let (spelling, mut span) = (keyword::spelling(token)?, line.origins[at]..line.origins[at + 1]);
    let written = source.text.get(span.clone())?;
    written.chars().next().filter(|it| it.is_ascii_alphabetic() || "<>≤≥≠".contains(*it))?;
    span.end = span.start + written.find('\\').unwrap_or(written.len());

    let is_word = !keyword::is_comparison(token);
    let runs_on = |next: u8| {
        next.is_ascii_alphanumeric()
            || keyword::spelling(next).is_some() && !keyword::is_comparison(next)
    };
    let is_open = !keyword::is_value(token)
        && !spelling.ends_with('#')
        && (next != Some(b':') || token == REM);
    let after =
        is_word && next.is_some_and(|next| is_open || keyword::is_value(token) && runs_on(next));
    let mut text = format!("{spelling}{}", if after { " " } else { "" });

    // The spaces after another keyword are that keyword's, and those that begin a row are an indent.
    let start = source.text[..span.start].trim_end_matches(' ').len();
    let join = listing.joins.iter().find(|join| join.span.start < start && start <= join.span.end);
    let kept = source.text[..join.map_or(start, |join| join.span.start)].trim_end_matches(' ');
    if let Some(before) =
        before.filter(|it| is_word && !matches!(it, Item::Keyword(_)) && !kept.ends_with('\n'))
    {
        span.start = kept.len();
        if token >= keyword::OR
            || !matches!(before, Item::Symbol(symbol) if !b"):".contains(symbol))
        {
            text.insert(0, ' ');
        }
    }
    Some(Edit::new(span, text))
}
