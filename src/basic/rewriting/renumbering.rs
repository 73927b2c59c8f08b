//! `typein renumber`.

use std::ops::RangeInclusive;

use super::{Rewrite, refusal};
use crate::basic::index::Target;
use crate::basic::keyword::DELETE;
use crate::basic::program::LAST_LINE;
use crate::basic::scanner::statements;
use crate::basic::source_map::SourceLine;
use crate::basic::{Diagnostic, Directives, Listing, ReadOptions};
use crate::diagnostic::{Code, Edit};
use crate::error::Result;

pub struct Numbering {
    pub start: u16,
    pub step: u16,
    /// The old numbers of the lines to change.
    pub lines: RangeInclusive<u16>,
}

/// The numbers of the lines before and after, in the program's order.
struct Moves {
    old: Vec<u16>,
    new: Vec<u16>,
    step: u16,
}

impl Moves {
    /// A jump goes to the first line at or after its number.
    fn target(&self, old: u16) -> u16 {
        let [was, is] =
            [&self.old, &self.new].map(|numbers| numbers.partition_point(|&it| it < old));
        match self.new.get(was) {
            _ if was == is && (old == 0 || self.old.get(was) == self.new.get(was)) => old,
            Some(&new) => new,
            None => {
                self.new.last().map_or(old, |&last| (last + self.step).min(LAST_LINE).max(last + 1))
            }
        }
    }
}

/// Included lines keep their numbers, but their jumps follow the lines that move.
pub fn renumber(listing: &Listing, numbering: &Numbering, options: ReadOptions) -> Result<Rewrite> {
    listing.require_no_errors()?;
    if let Some(warning) = listing
        .diagnostics
        .iter()
        .find(|it| matches!(it.code, Code::Retyped | Code::EmptyLine | Code::Order))
    {
        let error = Diagnostic { severity: crate::Severity::Error, ..warning.clone() };
        return Err(error
            .with_help("mend this before renumbering, so that each line is there once and in order")
            .into());
    }
    let mut edits = number_edits(listing, numbering)?;
    // Lines with no written number move with the one above, so only reading again gives them all.
    let numbered = Rewrite::new(listing, edits.clone()).read_back(listing, options);
    let numbers = |it: &Listing| it.lines.iter().map(|line| line.number).collect();
    let moves = Moves { old: numbers(listing), new: numbers(&numbered), step: numbering.step };
    if !has_same_lines(listing, &numbered) {
        let help = "choose another --start or --step, or more --lines";
        return refusal(
            listing,
            "the new numbers would collide with other lines, or change their order",
            help,
        );
    }

    let (source, mut warnings) = (&listing.source, Vec::new());
    for (line, target) in targets(listing) {
        match target {
            Target::Line(old, bytes) => {
                let span = line.span(bytes, source);
                let is_label = source.text[span.clone()].starts_with('@');
                edits.extend(
                    (!is_label && moves.target(old) != old)
                        .then(|| Edit::new(span, moves.target(old).to_string())),
                );
            }
            Target::Computed(bytes) if moves.old != moves.new => {
                let warning = Diagnostic::warning(
                    Code::ComputedLine,
                    "this line number is computed, so it is not changed",
                );
                warnings.push(
                    warning
                        .at(line.span(bytes, source))
                        .with_help("check that it still leads where it did")
                        .in_source(source),
                );
            }
            Target::Computed(_) => {}
        }
    }
    warnings.extend(deletions(listing).filter(|_| moves.old != moves.new));
    if let Some((old, span)) = listing.directives.autostart.zip(Directives::autostart_span(source))
    {
        edits.push(Edit::new(span, moves.target(old).to_string()));
    }

    let rewrite = Rewrite { warnings, ..Rewrite::new(listing, edits) };
    let again = rewrite.read_back(listing, options);
    if !has_same_lines(listing, &again) || destinations(listing) != destinations(&again) {
        return refusal(
            listing,
            "it cannot be renumbered without changing what it does",
            "`typein convert` writes it in the `typein` dialect, which may be easier to renumber",
        );
    }
    Ok(rewrite)
}

/// The edits to the lines' own numbers. Line 0 is there on purpose, and stays.
fn number_edits(
    listing: &Listing,
    Numbering { start, step, lines }: &Numbering,
) -> Result<Vec<Edit>> {
    let source = &listing.source;
    let own =
        || listing.lines.iter().filter(|line| line.number > 0 && !source.is_included(line.start));
    let row_start = |line: &SourceLine| source.line(source.line_of(line.start)).start;
    let column = |line: &SourceLine| line.number_span(source).end - row_start(line);
    let is_padded = |line: &SourceLine| source.text[row_start(line)..].starts_with(' ');
    let width = own().next().filter(|first| is_padded(first)).map(column);
    let width = width.filter(|&width| own().all(|line| column(line) == width)).unwrap_or(0);

    let mut edits = Vec::new();
    let numbers = (usize::from(*start)..).step_by((*step).into());
    for (line, number) in own().filter(|line| lines.contains(&line.number)).zip(numbers) {
        let span = line.number_span(source);
        if number > LAST_LINE.into() {
            return refusal(
                listing,
                &format!("the new numbers would go past {LAST_LINE}"),
                "choose a smaller --start or --step",
            );
        } else if !span.is_empty() {
            let from = if width > 0 { row_start(line) } else { span.start };
            edits.push(Edit::new(from..span.end, format!("{number:width$}")));
        }
    }
    if edits.is_empty() && *lines != (0..=u16::MAX) {
        return refusal(
            listing,
            "it has no numbered line in that range",
            "--lines takes the numbers that the lines have now",
        );
    }
    Ok(edits)
}

fn targets(listing: &Listing) -> impl Iterator<Item = (&SourceLine, Target)> {
    listing.lines.iter().flat_map(|line| {
        statements(&line.text)
            .into_iter()
            .filter_map(move |it| Some((line, Target::of(&it, &line.text)?)))
    })
}

/// A warning for each of the TS 2068's DELETE statements, which name ranges and not lines.
fn deletions(listing: &Listing) -> impl Iterator<Item = Diagnostic> {
    listing.lines.iter().flat_map(|line| {
        let all = statements(&line.text).into_iter().filter(|it| it.command() == Some(DELETE));
        all.filter_map(|statement| {
            let warning = Diagnostic::warning(Code::ComputedLine, "DELETE's range is not changed")
                .at(line.span(statement.span()?, &listing.source));
            Some(warning.with_help("give it the lines' new numbers").in_source(&listing.source))
        })
    })
}

/// The index of the line that the start and each jump lead to.
fn destinations(listing: &Listing) -> Vec<usize> {
    let fixed = targets(listing)
        .filter_map(|(_, it)| if let Target::Line(to, _) = it { Some(to) } else { None });
    let index = |number: u16| listing.lines.partition_point(|line| line.number < number);
    fixed.chain(listing.directives.autostart).map(index).collect()
}

/// Whether the lines are in the same order, and differ only in numbers. A label's digits may be
/// anywhere, even in a string.
fn has_same_lines(before: &Listing, after: &Listing) -> bool {
    let outline = |listing: &Listing| -> Vec<(usize, Vec<u8>)> {
        let mut starts: Vec<_> = listing.lines.iter().map(|line| line.start).collect();
        starts.sort_unstable();
        let outline = |line: &SourceLine| {
            let mut typed = crate::basic::scanner::without_hidden_numbers(&line.text).0;
            typed.retain(|byte| !byte.is_ascii_digit() && !b" .".contains(byte));
            (starts.partition_point(|&it| it < line.start), typed)
        };
        listing.lines.iter().map(outline).collect()
    };
    !after.has_errors() && outline(before) == outline(after)
}
