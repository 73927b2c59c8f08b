//! Statements that the ROM accepts, but that are sure to give an error when they run.

use std::collections::HashMap;
use std::ops::RangeInclusive;

use super::faulty::Faulty;
use crate::basic::keyword::{self, AT, DATA, FN, PRINT, READ};
use crate::basic::source_map::{SourceLine, each_statement};
use crate::basic::syntax::{Kind, Node, number};
use crate::basic::{Diagnostic, Source};
use crate::diagnostic::Code;

/// DF_SZ. A program that pokes it can print on row 22.
const LOWER_SCREEN_SIZE: f64 = 23659.0;

pub fn bad_calls(lines: &[SourceLine], faulty: &Faulty, source: &Source) -> Vec<Diagnostic> {
    let mut parameter_counts = HashMap::new();
    for (name, brackets) in each_statement(lines).filter_map(|(_, it)| it.definition()) {
        // The ROM takes the first definition.
        parameter_counts.entry(name).or_insert(brackets.arguments().count());
    }
    let mut warnings = Vec::new();
    for (line, statement) in each_statement(lines) {
        for call in statement.nodes().filter(|node| node.kind == Kind::Function(FN)) {
            let [Node { kind: Kind::FunctionName(name), span, .. }, brackets] = &call.children[..]
            else {
                continue;
            };
            let given = brackets.arguments().count();
            let warning = match parameter_counts.get(&name[..]) {
                _ if faulty.may_set(name) => continue,
                Some(&wanted) if wanted == given => continue,
                Some(&wanted) => {
                    let noun = if wanted == 1 { "argument" } else { "arguments" };
                    let message = format!("FN {name} takes {wanted} {noun}, and is given {given}");
                    Diagnostic::warning(Code::FnArguments, message)
                }
                None => Diagnostic::warning(
                    Code::FnWithoutDef,
                    format!("FN {name} has no DEF FN {name}"),
                ),
            };
            warnings.push(warning.at(line.span(call.span.start..span.end, source)));
        }
    }
    warnings
}

pub fn read_without_data(
    lines: &[SourceLine],
    faulty: &Faulty,
    source: &Source,
) -> Option<Diagnostic> {
    let first = |command| each_statement(lines).find(|(_, it)| it.command == Some(command));
    let (line, read) = first(READ)?;
    let warning = Diagnostic::warning(Code::ReadWithoutData, "there is no DATA for this READ");
    (first(DATA).is_none() && faulty.is_empty())
        .then_some(warning.at(line.span(read.span()?, source)))
}

/// What each argument of a keyword may be, once rounded. The ROM ignores the sign of a position.
fn limits(name: &str, last_row: i32) -> Vec<(&'static str, RangeInclusive<i32>)> {
    match name {
        "INK" | "PAPER" => vec![("colour", 0..=9)],
        "BORDER" => vec![("colour", 0..=7)],
        "FLASH" | "BRIGHT" | "INVERSE" | "OVER" => vec![("value", 0..=1)],
        "AT" => vec![("row", -last_row..=last_row), ("column", -31..=31)],
        "PLOT" => vec![("x", -255..=255), ("y", -175..=175)],
        "POKE" => vec![("address", 0..=65535), ("value", -255..=255)],
        "BEEP" => vec![("length", 0..=11), ("pitch", -60..=70)],
        "PAUSE" | "RANDOMIZE" => vec![("value", 0..=65535)],
        "CHR$" => vec![("code", 0..=255)],
        "PEEK" | "USR" => vec![("address", 0..=65535)],
        _ => Vec::new(),
    }
}

pub fn out_of_range(lines: &[SourceLine], source: &Source) -> Vec<Diagnostic> {
    let mut nodes = each_statement(lines).flat_map(|(_, it)| it.nodes());
    let last_row = if nodes.any(|it| it.constant() == Some(LOWER_SCREEN_SIZE)) { 22 } else { 21 };
    let mut warnings = Vec::new();
    for (line, statement) in each_statement(lines) {
        let is_upper_screen = statement.command == Some(PRINT) && statement.clause(b'#').is_none();
        // In `PLOT INK 2;x,y`, the colour is not one of PLOT's own arguments.
        let own = statement.arguments().filter(|it| !matches!(it.kind, Kind::Clause(_)));
        let inner = statement.nodes().filter_map(|node| match node.kind {
            Kind::Clause(AT) if !is_upper_screen => None,
            Kind::Clause(token) | Kind::Function(token) => {
                Some((token, node.arguments().collect()))
            }
            _ => None,
        });
        let command = statement.command.map(|command| (command, Vec::from_iter(own)));
        for (token, arguments) in command.into_iter().chain(inner) {
            let name = keyword::spelling(token).unwrap_or_default();
            for (argument, (what, range)) in arguments.into_iter().zip(limits(name, last_row)) {
                let Some(value) = argument.constant() else { continue };
                let rounded = (value + 0.5).floor() as i32;
                let allowed = match name {
                    _ if range.contains(&rounded) => continue,
                    "FLASH" | "BRIGHT" if rounded == 8 => continue,
                    "FLASH" | "BRIGHT" => "it goes from 0 to 1, or is 8".into(),
                    "BEEP" => "BEEP takes up to 10 seconds, and a pitch from -60 to 69".into(),
                    _ => format!("it goes from 0 to {}", range.end()),
                };
                let message = format!("{name}'s {what} cannot be {}", number::display(value));
                let span = line.span(argument.span.clone(), source);
                warnings.push(
                    Diagnostic::warning(Code::OutOfRange, message).at(span).with_help(allowed),
                );
            }
        }
    }
    warnings
}
