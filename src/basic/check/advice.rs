//! Findings that are often harmless, and so are given only when they are asked for.

use super::comments::near_directives;
use super::confusions::as_digits;
use super::flow::Flow;
use crate::basic::index::Index;
use crate::basic::keyword::{self, DIM, FOR, INPUT, NEXT, READ, REM, SAVE, VAL, VAL_STRING};
use crate::basic::source_map::{SourceLine, each_statement};
use crate::basic::syntax::{Item, Kind, Role, Symbol, items};
use crate::basic::text::split_number;
use crate::basic::tokenizer::keywords_at;
use crate::basic::{Diagnostic, Program, Source};
use crate::diagnostic::Code;
use crate::machine::Model;

pub fn advice(
    source: &Source,
    program: &Program,
    lines: &[SourceLine],
    index: &Index,
    may_be_merged: bool,
) -> Vec<Diagnostic> {
    let mut found = out_of_sequence(lines, source);
    found.extend(swallowed_lines(lines, source));
    found.extend(near_directives(source));
    if !may_be_merged && !program.merges() {
        found.extend(unused_variables(index, lines));
        let flow = Flow::of(lines, program.autostart);
        found.extend(flow.subroutines_without_return(source));
        found.extend(flow.unreachable_lines(source));
    }
    found
}

/// One line whose neighbours in the text are in order, but which is not between them.
fn out_of_sequence(lines: &[SourceLine], source: &Source) -> Vec<Diagnostic> {
    let mut written: Vec<_> = lines.iter().collect();
    written.sort_by_key(|line| line.start);
    let mut found = Vec::new();
    let mut was_last_wrong = false;
    for three in written.windows(3) {
        let [before, number, after] = [0, 1, 2].map(|it| three[it].number);
        let [first_file, last_file] = [0, 2].map(|it| source.file_and_line(three[it].start).0);
        let is_wrong =
            before < after && !(before..after).contains(&number) && first_file == last_file;
        // After 10, 20, 15, 30 it is enough to say so once.
        if is_wrong && !was_last_wrong {
            let message =
                format!("line {number} is between lines {before} and {after} in the text");
            let help = "if its number is mistyped, it will run in the wrong place";
            found.push(
                Diagnostic::advice(Code::Sequence, message)
                    .at(three[1].number_span(source))
                    .with_help(help),
            );
        }
        was_last_wrong = is_wrong;
    }
    found
}

/// A remark that holds a number which fits after its own line's, and then a command in capitals.
fn swallowed_lines(lines: &[SourceLine], source: &Source) -> Vec<Diagnostic> {
    let swallowed = |(index, line): (usize, &SourceLine)| {
        let remark = line.statements.last().filter(|it| it.command == Some(REM))?.span()?;
        let free = line.number + 1..lines.get(index + 1).map_or(u16::MAX, |next| next.number);
        let mut starts = remark
            .filter(|&at| line.text[at].is_ascii_digit() && !line.text[at - 1].is_ascii_digit());
        starts.find_map(|at| {
            let rest = String::from_utf8_lossy(&line.text[at..line.text.len().min(at + 20)]);
            let (digits, body) = split_number(&rest)?;
            let number =
                as_digits(&rest[digits.clone()])?.parse().ok().filter(|it| free.contains(it))?;
            let body = rest[body..].as_bytes();
            keywords_at(body, Model::Spectrum48).into_iter().find(|&(token, length)| {
                let is_word = !body.get(length).is_some_and(u8::is_ascii_alphabetic);
                keyword::is_command(token)
                    && is_word
                    && !body[..length].iter().any(u8::is_ascii_lowercase)
            })?;
            let advice = Diagnostic::advice(
                Code::SwallowedLine,
                format!("this REM seems to hold line {number}"),
            );
            let span = line.span(at..line.text.len().min(at + digits.end), source);
            Some(advice.at(span).with_help("a line break may be missing before it"))
        })
    };
    lines.iter().enumerate().filter_map(swallowed).collect()
}

fn unused_variables(index: &Index, lines: &[SourceLine]) -> Vec<Diagnostic> {
    // VAL can read any variable that a string names.
    let nodes =
        || each_statement(lines).flat_map(|(line, it)| it.nodes().map(move |node| (line, node)));
    let mut in_strings = std::collections::HashSet::new();
    if nodes().any(|(_, node)| matches!(node.kind, Kind::Function(VAL | VAL_STRING))) {
        let strings = nodes().filter_map(|(line, node)| Some(&line.text[node.inside_quotes()?]));
        in_strings.extend(strings.flat_map(items).filter_map(|(item, _)| match item {
            Item::Name(name) => Some(name),
            _ => None,
        }));
    }

    let mut found = Vec::new();
    for (symbol, occurrences) in index.symbols() {
        let Symbol::Variable(name) = symbol else { continue };
        let first = |role, commands: &[u8]| {
            occurrences
                .iter()
                .find(|it| it.role == role && it.command.is_some_and(|it| commands.contains(&it)))
        };
        let shown = name.trim_end_matches('(');
        let is_read =
            occurrences.iter().any(|it| it.role == Role::Reference || it.command == Some(SAVE));
        if let (Some(start), None) =
            (first(Role::Definition, &[FOR]), first(Role::Reference, &[NEXT]))
        {
            found.push(
                Diagnostic::advice(Code::ForWithoutNext, format!("FOR {name} has no NEXT {name}"))
                    .at(start.span.clone()),
            );
        } else if !is_read
            && !in_strings.contains(shown)
            && first(Role::Definition, &[INPUT, READ]).is_none()
        {
            // INPUT is often only a way to wait, and READ a way to skip.
            let what = if occurrences[0].command == Some(DIM) {
                "is set up but never used"
            } else {
                "is set but never read"
            };
            found.push(
                Diagnostic::advice(Code::NeverRead, format!("`{shown}` {what}"))
                    .at(occurrences[0].span.clone()),
            );
        }
    }
    found
}
