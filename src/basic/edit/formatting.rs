//! `typein fmt`: keywords as the ROM spells them, spaced as LIST spaces them.

use std::collections::HashSet;

use super::{Rewrite, refusal, require_settled};
use crate::basic::keyword::{self, REM};
use crate::basic::listing::SourceLine;
use crate::basic::syntax::{Item, items};
use crate::basic::{Dialect, Listing};
use crate::diagnostic::Edit;
use crate::error::{Error, Result};

/// Formats the `files` that are named. `programs` are all those that have any of them. Other spaces
/// are part of the stored program, and so they stay.
pub fn format(programs: &[&Listing], files: &HashSet<&str>) -> Result<Rewrite> {
    const MOST_TRIES: usize = 3;
    Error::gather(programs.iter().map(|listing| require_settled(listing)))?;
    // In capitals, a word that was a name may be read as a keyword. Such a line is left as it is.
    let mut left = HashSet::new();
    let mut spoilt = None;
    for _ in 0..MOST_TRIES {
        let edits = programs.iter().map(|&listing| {
            // That dialect has only one spelling already.
            let lines = if listing.dialect == Dialect::Typein { &[][..] } else { &listing.lines };
            let wanted = lines.iter().filter(|line| {
                let row = listing.source.file_and_line(line.start);
                files.contains(row.0) && !left.contains(&row)
            });
            (listing, wanted.flat_map(|line| line_edits(line, listing)).collect())
        });
        let rewrite = Rewrite::new(&edits.collect::<Vec<_>>());
        spoilt = None;
        for listing in programs.iter().filter(|it| rewrite.changes(it)) {
            let again = rewrite.read_back(listing);
            if again.program != listing.program || again.has_errors() {
                spoilt = Some(listing);
                let changed = listing
                    .lines
                    .iter()
                    .zip(&again.lines)
                    .filter(|(old, new)| old.text != new.text);
                left.extend(changed.map(|(old, _)| listing.source.file_and_line(old.start)));
            }
        }
        if spoilt.is_none() {
            return Ok(rewrite);
        }
    }
    let help = "`typein convert` writes it in the `typein` dialect";
    refusal(spoilt.unwrap_or(&programs[0]), "formatting would change this program", help)
}

fn line_edits(line: &SourceLine, listing: &Listing) -> Vec<Edit> {
    let source = &listing.source;
    let number = line.number_span(source);
    let mut edits = Vec::new();
    let row_start = source.line_around(line.start).start;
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
    let trailing = end..source.line_around(end).end;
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
    let token = line.text[at];
    let next = line.text.get(at + 1).copied();
    let spelling = keyword::spelling(token)?;
    let mut span = line.origins[at]..line.origins[at + 1];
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
    let earlier = &listing.joins[..listing.joins.partition_point(|join| join.span.start < start)];
    let join = earlier.last().filter(|join| start <= join.span.end);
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
