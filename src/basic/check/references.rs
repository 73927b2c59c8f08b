//! Warnings about references to lines and variables that are not there.

use std::collections::{BTreeMap, HashSet};

use super::confusions::meant_by;
use super::faulty::Faulty;
use crate::basic::index::{Index, Occurrence};
use crate::basic::keyword::{FOR, GO_SUB, GO_TO, NEXT, RUN};
use crate::basic::syntax::{Role, Symbol};
use crate::basic::text::intended_digit;
use crate::basic::{Diagnostic, Source, Variables};
use crate::diagnostic::{Code, Edit};

/// A name that is never set is compared with at most this many that are never read.
const MOST_COMPARED: usize = 100;

fn definition(occurrences: &[Occurrence]) -> Option<&Occurrence> {
    occurrences.iter().find(|it| it.role == Role::Definition)
}

fn lines(index: &Index) -> impl Iterator<Item = (u16, &[Occurrence])> {
    index.symbols().filter_map(|(symbol, occurrences)| match symbol {
        Symbol::Line(number) => Some((*number, occurrences)),
        _ => None,
    })
}

fn variables(index: &Index) -> impl Iterator<Item = (&String, &[Occurrence])> {
    index.symbols().filter_map(|(symbol, occurrences)| match symbol {
        Symbol::Variable(name) => Some((name, occurrences)),
        _ => None,
    })
}

/// The variables that the program creates, and those that were saved with it.
pub fn defined_variables(index: &Index, saved: &Variables) -> HashSet<String> {
    let created = variables(index).filter(|(_, occurrences)| definition(occurrences).is_some());
    created.map(|(name, _)| name.clone()).chain(saved.names()).collect()
}

pub fn missing_lines(index: &Index, faulty: &Faulty) -> Vec<Diagnostic> {
    let starts: BTreeMap<u16, usize> = lines(index)
        .filter_map(|(number, occurrences)| Some((number, definition(occurrences)?.span.start)))
        .collect();
    let mut warnings = Vec::new();
    for (target, occurrences) in lines(index).filter(|(it, _)| !starts.contains_key(it)) {
        let (previous, next) = (starts.range(..target).next_back(), starts.range(target..).next());
        let warning = match next {
            _ if faulty.may_be_line(target, previous.map(|it| *it.1), next.map(|it| *it.1)) => {
                continue;
            }
            // GO TO 0 is the usual way to start again.
            Some(_) if target == 0 => continue,
            Some((found, _)) => {
                Diagnostic::warning(Code::MissingLine, format!("there is no line {target}"))
                    .with_help(format!("the program will go on at line {found}"))
            }
            None => Diagnostic::warning(
                Code::PastTheEnd,
                format!("line {target} is past the last line"),
            )
            .with_help("the program will end here, with 0 OK"),
        };
        let jumps =
            occurrences.iter().filter(|it| matches!(it.command, Some(GO_TO | GO_SUB | RUN)));
        warnings.extend(jumps.map(|jump| warning.clone().at(jump.span.clone())));
    }
    warnings
}

/// Each variable is reported once.
pub fn unset_variables(
    index: &Index,
    defined: &HashSet<String>,
    faulty: &Faulty,
    source: &Source,
) -> Vec<Diagnostic> {
    let is_only_set =
        |occurrences: &[Occurrence]| matches!(occurrences, [only] if only.role == Role::Definition);
    let unread: Vec<_> =
        variables(index).filter(|(_, it)| is_only_set(it)).take(MOST_COMPARED).collect();
    let unset =
        variables(index).filter(|(name, _)| !defined.contains(*name) && !faulty.may_set(name));
    let warnings = unset.filter_map(|(name, occurrences)| {
        let first = occurrences.iter().find(|it| it.command != Some(NEXT))?;
        let warning = never_set(name).at(first.span.clone());
        // The slip may be in the one statement that should have set it.
        let Some((_, [set])) = unread.iter().find(|(other, _)| is_misreading(other, name)) else {
            return Some(warning);
        };
        let written = &source.text[set.span.clone()];
        let meant = &source.text[first.span.clone()];
        let digits = |name: &str| name.matches(char::is_numeric).count();
        let is_sure = occurrences.len() > 1 || digits(written) > digits(meant);
        let help = format!(
            "{} sets `{written}`: did you mean `{meant}` there?",
            source.describe_line(set.span.start)
        );
        Some(warning.with_help(help).with_edit(is_sure.then(|| Edit::new(set.span.clone(), meant))))
    });
    warnings.collect()
}

/// Whether two names, in lower case, differ in one character that is easily misread.
fn is_misreading(written: &str, meant: &str) -> bool {
    let mut differences = written.chars().zip(meant.chars()).filter(|(a, b)| a != b);
    let is_confused = |(a, b): (char, char)| {
        [a, a.to_ascii_uppercase()].iter().any(|&it| meant_by(it).to_lowercase().contains(b))
    };
    written.len() == meant.len()
        && differences.next().is_some_and(is_confused)
        && differences.next().is_none()
}

fn never_set(name: &str) -> Diagnostic {
    if let Some(array) = name.strip_suffix('(') {
        let message = format!("the array `{array}` is used but never set up");
        return Diagnostic::warning(Code::NeverSet, message).with_help("it needs a DIM");
    }
    let warning = Diagnostic::warning(Code::NeverSet, format!("`{name}` is read but never set"));
    let digits: String = name.replace('i', "I").chars().map(intended_digit).collect();
    if name != "i" && digits.parse::<u32>().is_ok() {
        warning.with_help(format!("did you mean the number {digits}?"))
    } else {
        warning
    }
}

pub fn loops_without_for(index: &Index, saved: &Variables, faulty: &Faulty) -> Vec<Diagnostic> {
    let saved: HashSet<String> = saved.names().collect();
    let is_for = |it: &Occurrence| it.role == Role::Definition && it.command == Some(FOR);
    let mut warnings = Vec::new();
    for (name, occurrences) in variables(index) {
        if !occurrences.iter().any(is_for) && !saved.contains(name) && !faulty.may_set(name) {
            let nexts = occurrences.iter().filter(|it| it.command == Some(NEXT));
            warnings.extend(nexts.map(|next| {
                Diagnostic::warning(Code::NextWithoutFor, format!("NEXT {name} has no FOR {name}"))
                    .at(next.span.clone())
            }));
        }
    }
    warnings
}
