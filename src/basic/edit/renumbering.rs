//! `typein renumber`.

use std::ops::{Range, RangeInclusive};

use super::{Rewrite, refusal, require_settled, stop_for};
use crate::basic::keyword::{DATA, DELETE, FOR, LET, MERGE, POKE};
use crate::basic::listing::SourceLine;
use crate::basic::syntax::{Item, LAST_LINE, Node, Target};
use crate::basic::{Diagnostic, Findings, Listing};
use crate::diagnostic::{Code, Edit};
use crate::error::Result;
use crate::sorting::Sorting;

/// NEWPPC and OLDPPC. A program that pokes a line's number into one of them can jump to it.
const LINE_VARIABLES: [f64; 4] = [23618.0, 23619.0, 23662.0, 23663.0];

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

/// Gives new numbers to the lines of one `file`, and has the jumps in every file follow them.
/// `programs` are those that have the file, and those that share any other file with one of them.
pub fn renumber(programs: &[&Listing], file: &str, numbering: &Numbering) -> Result<Rewrite> {
    let mut edits = Vec::new();
    for &listing in programs.iter().filter(|it| it.source.has_file(file)) {
        edits.push((listing, edits_in(listing, file, numbering)?));
    }
    let rewrite = Rewrite::new(&edits);
    for listing in programs.iter().filter(|it| rewrite.changes(it)) {
        require_settled(listing)?;
        let again = rewrite.read_back(listing);
        if !has_same_lines(listing, &again) {
            let help = "`typein convert` writes it in the `typein` dialect, which may be easier to renumber";
            return refusal(listing, "it cannot be renumbered without changing what it does", help);
        }
        let mut pairs = jumps(listing).zip(jumps(&again));
        let astray =
            pairs.find(|(old, new)| listing.destination(old.0) != again.destination(new.0));
        stop_for(astray.map(|((_, span), _)| {
            let message =
                format!("this jump would lead to another line in {}", listing.source.name);
            let help =
                "several programs share this file, so the line that it names must keep its number";
            Diagnostic::error(Code::Rewrite, message)
                .at(span)
                .with_help(help)
                .in_source(&listing.source)
        }))?;
    }
    Ok(rewrite)
}

fn edits_in(listing: &Listing, file: &str, numbering: &Numbering) -> Result<Vec<Edit>> {
    require_settled(listing)?;
    let disorder = listing
        .diagnostics
        .iter()
        .find(|it| matches!(it.code, Code::Retyped | Code::EmptyLine | Code::Order));
    let help = "mend this before renumbering, so that each line is there once and in order";
    stop_for(disorder.map(|it| it.clone().with_help(help)))?;
    if listing.program.lines().count() > listing.lines.len() {
        let message = "some of its lines are in `# bytes:`, and cannot be renumbered";
        return refusal(listing, message, "write them as lines of BASIC first");
    }
    let mut edits = number_edits(listing, file, numbering)?;
    // Lines with no written number move with the one above, so only reading again gives them all.
    let numbered = Rewrite::new(&[(listing, edits.clone())]).read_back(listing);
    if !has_same_lines(listing, &numbered) {
        let message = "the new numbers would collide with other lines, or change their order";
        return refusal(listing, message, "choose another start or step, or more lines");
    }
    let numbers = |it: &Listing| it.lines.iter().map(|line| line.number).collect();
    let moves = Moves { old: numbers(listing), new: numbers(&numbered), step: numbering.step };
    if moves.old != moves.new && !listing.directives.allowed.contains(&Code::ComputedLine) {
        require_no_computed_lines(listing)?;
    }
    for (old, span) in jumps(listing) {
        let is_label = listing.source.text[span.clone()].trim_start().starts_with('@');
        if !is_label && moves.target(old) != old {
            edits.push(Edit::new(span, moves.target(old).to_string()));
        }
    }
    Ok(edits)
}

/// The edits to the lines' own numbers. Line 0 is there on purpose, and stays.
fn number_edits(listing: &Listing, file: &str, numbering: &Numbering) -> Result<Vec<Edit>> {
    let Numbering { start, step, lines } = numbering;
    let source = &listing.source;
    let own = || {
        listing.lines.iter().filter(|it| it.number > 0 && source.file_and_line(it.start).0 == file)
    };
    let row_start = |line: &SourceLine| source.line_around(line.start).start;
    let column = |line: &SourceLine| line.number_span(source).end - row_start(line);
    let is_padded = |line: &SourceLine| source.text[row_start(line)..].starts_with(' ');
    let width = own().next().filter(|first| is_padded(first)).map(column);
    let width = width.filter(|&width| own().all(|line| column(line) == width)).unwrap_or(0);

    let mut edits = Vec::new();
    let numbers = (usize::from(*start)..).step_by((*step).into());
    for (line, number) in own().filter(|line| lines.contains(&line.number)).zip(numbers) {
        let span = line.number_span(source);
        if number > LAST_LINE.into() {
            let message = format!("the new numbers would go past {LAST_LINE}");
            return refusal(listing, &message, "choose a smaller start or step");
        } else if !span.is_empty() {
            let from = if width > 0 { row_start(line) } else { span.start };
            edits.push(Edit::new(from..span.end, format!("{number:width$}")));
        }
    }
    if edits.is_empty() && *lines != (0..=u16::MAX) {
        let help = "give the numbers that the lines have now";
        return refusal(listing, "it has no numbered line in that range", help);
    }
    Ok(edits)
}

/// Each line that a statement or a directive names, and where that is in the source.
fn jumps(listing: &Listing) -> impl Iterator<Item = (u16, Range<usize>)> {
    let in_statements = listing.each_statement().filter_map(|(line, statement)| {
        let Target::Line(to, bytes) = statement.target(&line.text)? else { return None };
        Some((to, line.span(bytes, &listing.source)))
    });
    in_statements.chain(listing.directives.autostarts.clone())
}

fn require_no_computed_lines(listing: &Listing) -> Result<()> {
    let has_computed_poke = listing.each_statement().any(|(line, it)| {
        it.command == Some(POKE)
            && it.parts.first().is_some_and(|to| to.address(&line.text).is_none())
    });
    let mut errors = Findings::default();
    errors.extend(listing.each_statement().filter_map(|(line, statement)| {
        let is_line_variable =
            |it: &Node| it.address(&line.text).is_some_and(|it| LINE_VARIABLES.contains(&it));
        let (what, bytes) =
            match (statement.target(&line.text), statement.command?, statement.span()?) {
                (Some(Target::Computed(bytes)), ..) => ("this line number is computed", bytes),
                (_, DELETE, all) => ("DELETE names a range of lines", all),
                (_, MERGE, all) => ("MERGE brings in lines that have numbers of their own", all),
                (_, POKE, all) if is_line_variable(statement.parts.first()?) => {
                    ("this POKE sets the next line", all)
                }
                (_, LET | FOR | DATA, all)
                    if has_computed_poke && statement.nodes().any(is_line_variable) =>
                {
                    ("a POKE to this address would set the next line", all)
                }
                _ => return None,
            };
        let message = format!("{what}, so it cannot follow the lines that move");
        let help = "if that does no harm, or you will mend it, add a line `# allow: computed-line`";
        let error = Diagnostic::error(Code::ComputedLine, message).with_help(help);
        Some(error.at(line.span(bytes, &listing.source)))
    }));
    stop_for(errors.placed_in(&listing.source))
}

/// Whether the lines are in the same order, and differ only in numbers. A label's digits may be
/// anywhere, even in a string.
fn has_same_lines(before: &Listing, after: &Listing) -> bool {
    let outline = |listing: &Listing| {
        let mut starts: Vec<_> = listing.lines.iter().map(|line| line.start).collect();
        starts.order_by(Ord::cmp);
        let statements = listing.each_statement().map(|(line, statement)| {
            let target = match statement.target(&line.text) {
                Some(Target::Line(_, bytes)) => bytes,
                _ => 0..0,
            };
            let items = statement.items.iter().filter(|it| !matches!(it.0, Item::Number(_)));
            let offsets =
                items.flat_map(|(_, bytes)| bytes.clone()).filter(|at| !target.contains(at));
            let text: Vec<_> =
                offsets.map(|at| line.text[at]).filter(|it| !it.is_ascii_digit()).collect();
            (starts.partition_point(|&it| it < line.start), target.is_empty(), text)
        });
        statements.collect::<Vec<_>>()
    };
    !after.has_errors() && outline(before) == outline(after)
}
