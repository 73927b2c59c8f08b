//! Statements that the ROM accepts, but that are sure to give an error when they run.

use std::collections::HashMap;
use std::ops::RangeInclusive;

use super::Checker;
use crate::basic::keyword::{self, AT, DATA, FN, PRINT, READ};
use crate::basic::listing::SourceLine;
use crate::basic::syntax::{Kind, Node, number};
use crate::diagnostic::Code;

/// DF_SZ. A program that pokes it can print on row 22.
const LOWER_SCREEN_SIZE: f64 = 23659.0;

impl Checker<'_> {
    pub fn bad_calls(&mut self) {
        let mut parameter_counts = HashMap::new();
        for (name, brackets) in self.listing.each_statement().filter_map(|it| it.1.definition()) {
            // The ROM takes the first definition.
            parameter_counts.entry(name).or_insert(brackets.arguments().count());
        }
        for (line, call) in self.listing.each_node().filter(|it| it.1.kind == Kind::Function(FN)) {
            let Kind::FunctionName(name) = &call.children[0].kind else { continue };
            let span = line.span(call.span.start..call.children[0].span.end, self.source);
            let given = call.children[1].arguments().count();
            match parameter_counts.get(&name[..]) {
                _ if self.faulty.may_set(name) => continue,
                Some(&wanted) if wanted == given => continue,
                Some(&wanted) => {
                    let noun = if wanted == 1 { "argument" } else { "arguments" };
                    let message = format!("FN {name} takes {wanted} {noun}, and is given {given}");
                    self.report(Code::FnArguments, span, message)
                }
                None => {
                    self.report(Code::FnWithoutDef, span, format!("FN {name} has no DEF FN {name}"))
                }
            };
        }
    }

    pub fn read_without_data(&mut self) {
        let first =
            |command| self.listing.each_statement().find(|it| it.1.command == Some(command));
        if let (Some((line, read)), None) = (first(READ), first(DATA))
            && self.faulty.is_empty()
        {
            let span = line.span(read.span().unwrap_or_default(), self.source);
            self.report(Code::ReadWithoutData, span, "there is no DATA for this READ".into());
        }
    }

    pub fn out_of_range(&mut self) {
        let may_use_22 =
            self.listing.each_node().any(|it| it.1.constant() == Some(LOWER_SCREEN_SIZE));
        let last_row = if may_use_22 { 22 } else { 21 };
        for (line, statement) in self.listing.each_statement() {
            // In `PLOT INK 2;x,y`, the colour is not one of PLOT's own arguments.
            let own = statement.arguments().filter(|it| !matches!(it.kind, Kind::Clause(_)));
            self.check_arguments(line, statement.command.unwrap_or(0), own, last_row);
            let is_upper_screen =
                statement.command == Some(PRINT) && statement.clause(b'#').is_none();
            for node in
                statement.nodes().filter(|it| is_upper_screen || it.kind != Kind::Clause(AT))
            {
                if let Kind::Clause(token) | Kind::Function(token) = node.kind {
                    self.check_arguments(line, token, node.arguments(), last_row);
                }
            }
        }
    }

    fn check_arguments<'a>(
        &mut self,
        line: &SourceLine,
        token: u8,
        arguments: impl Iterator<Item = &'a Node>,
        last_row: i32,
    ) {
        let name = keyword::spelling(token).unwrap_or_default();
        for (argument, (what, range)) in arguments.zip(limits(name, last_row)) {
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
            let span = line.span(argument.span.clone(), self.source);
            self.report(Code::OutOfRange, span, message).help = Some(allowed);
        }
    }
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
