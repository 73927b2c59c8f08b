//! Statements that the ROM accepts, but that are sure to give an error when they run.

use std::ops::RangeInclusive;

use super::faulty::Faulty;
use crate::basic::keyword::{self, AT, DATA, DEF_FN, FN, PRINT, READ};
use crate::basic::scanner::{Item, Statement, arguments};
use crate::basic::source_map::SourceLine;
use crate::basic::{Diagnostic, Source, number};
use crate::diagnostic::Code;

type All<'a> = [(&'a SourceLine, Statement)];

/// DF_SZ. A program that pokes it can print on row 22.
const LOWER_SCREEN_SIZE: f64 = 23659.0;

pub fn bad_calls(all: &All, faulty: &Faulty, source: &Source) -> Vec<Diagnostic> {
    let definitions = all.iter().map(|(_, it)| it).filter(|it| it.command() == Some(DEF_FN));
    let definitions: Vec<_> = definitions.map(|it| (it.item(1), it.parameters())).collect();
    let mut warnings = Vec::new();
    for (line, statement) in all {
        for (index, pair) in statement.items.windows(2).enumerate() {
            let (Item::Keyword(FN), (item @ Item::Name(name), bytes)) = (&pair[0].0, &pair[1])
            else {
                continue;
            };
            let given = arguments(statement.items.get(index + 3..).unwrap_or_default()).len();
            // The ROM takes the first definition.
            let warning = match definitions.iter().find(|it| it.0 == Some(item)) {
                _ if faulty.may_set(name) => continue,
                None => Diagnostic::warning(
                    Code::FnWithoutDef,
                    format!("FN {name} has no DEF FN {name}"),
                ),
                Some((_, parameters)) => {
                    let wanted =
                        parameters.iter().filter(|it| matches!(it.0, Item::Name(_))).count();
                    if wanted == given {
                        continue;
                    }
                    let noun = if wanted == 1 { "argument" } else { "arguments" };
                    Diagnostic::warning(
                        Code::FnArguments,
                        format!("FN {name} takes {wanted} {noun}, and is given {given}"),
                    )
                }
            };
            warnings.push(warning.at(line.span(pair[0].1.start..bytes.end, source)));
        }
    }
    warnings
}

pub fn read_without_data(all: &All, faulty: &Faulty, source: &Source) -> Option<Diagnostic> {
    let first = |command| all.iter().find(|(_, it)| it.command() == Some(command));
    let (line, read) = first(READ).filter(|_| first(DATA).is_none() && faulty.is_empty())?;
    Some(
        Diagnostic::warning(Code::ReadWithoutData, "there is no DATA for this READ")
            .at(line.span(read.span()?, source)),
    )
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

fn constant(items: &[(Item, std::ops::Range<usize>)]) -> Option<f64> {
    match items {
        [(Item::Number(Some(value)), _)] => Some(number::unpack(*value)),
        [(Item::Symbol(b'-'), _), rest @ ..] if rest.len() == 1 => constant(rest).map(|it| -it),
        _ => None,
    }
}

pub fn out_of_range(all: &All, source: &Source) -> Vec<Diagnostic> {
    let mut items = all.iter().flat_map(|(_, it)| it.items.chunks(1));
    let last_row = if items.any(|it| constant(it) == Some(LOWER_SCREEN_SIZE)) { 22 } else { 21 };
    let mut warnings = Vec::new();
    for (line, statement) in all {
        let is_upper_screen = statement.command() == Some(PRINT)
            && !statement.items.iter().any(|it| it.0 == Item::Symbol(b'#'));
        for (index, (item, _)) in statement.items.iter().enumerate() {
            let &Item::Keyword(token) = item else { continue };
            let name = keyword::spelling(token)
                .filter(|_| token != AT || is_upper_screen)
                .unwrap_or_default();
            let (limits, rest) = (limits(name, last_row), &statement.items[index + 1..]);
            let given = match () {
                () if limits.is_empty() => continue,
                // A function binds more tightly than any operator.
                () if token != AT && token < keyword::BIN => vec![&rest[..rest.len().min(1)]],
                () => arguments(rest),
            };
            for (argument, (what, range)) in given.into_iter().zip(limits) {
                let takes_8 = matches!(name, "FLASH" | "BRIGHT");
                let is_wrong = |value: &f64| {
                    let rounded = (value + 0.5).floor() as i32;
                    !(range.contains(&rounded) || takes_8 && rounded == 8)
                };
                let Some(value) = constant(argument).filter(is_wrong) else { continue };
                let allowed = match name {
                    "BEEP" => "BEEP takes up to 10 seconds, and a pitch from -60 to 69".into(),
                    _ => format!(
                        "it goes from 0 to {}{}",
                        range.end(),
                        if takes_8 { ", or is 8" } else { "" }
                    ),
                };
                let message = format!("{name}'s {what} cannot be {}", number::display(value));
                let span =
                    line.span(argument[0].1.start..argument[argument.len() - 1].1.end, source);
                warnings.push(
                    Diagnostic::warning(Code::OutOfRange, message).at(span).with_help(allowed),
                );
            }
        }
    }
    warnings
}
