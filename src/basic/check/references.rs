//! Warnings about references to lines and variables that are not there.

use std::collections::{BTreeMap, HashSet};

use super::Checker;
use super::confusions::{Hint, meant_by};
use crate::basic::keyword::{FOR, GO_SUB, GO_TO, NEXT, RUN};
use crate::basic::text::intended_digit;
use crate::basic::{Occurrence, Role, Symbol};
use crate::diagnostic::{Code, Edit};

/// A name that is never set is compared with at most this many that are never read.
const MOST_COMPARED: usize = 100;

impl Checker<'_> {
    pub fn missing_lines(&mut self) {
        let starts: BTreeMap<_, _> =
            self.listing.lines.iter().map(|it| (it.number, it.start)).collect();
        for (symbol, occurrences) in self.listing.index.symbols() {
            let &Symbol::Line(target) = symbol else { continue };
            let after = starts.range(..target).next_back().map(|it| *it.1);
            let next = starts.range(target..).next();
            let (code, message, help) = match next.map(|it| *it.0) {
                _ if self.faulty.may_be_line(target, after, next.map(|it| *it.1)) => continue,
                // GO TO 0 is the usual way to start again.
                Some(found) if found == target || target == 0 => continue,
                Some(found) => {
                    let help = format!("the program will go on at line {found}");
                    (Code::MissingLine, format!("there is no line {target}"), help)
                }
                None => {
                    let help = "the program will end here, with 0 OK".into();
                    (Code::PastTheEnd, format!("line {target} is past the last line"), help)
                }
            };
            for jump in
                occurrences.iter().filter(|it| matches!(it.command, Some(GO_TO | GO_SUB | RUN)))
            {
                self.report(code, jump.span.clone(), message.clone()).help = Some(help.clone());
            }
        }
    }

    /// Each variable is reported once.
    pub fn unset_variables(&mut self, defined: &HashSet<String>, hints: &[Hint]) {
        let source = self.source;
        let variables = || self.listing.index.variables();
        let is_only_set =
            |all: &[Occurrence]| matches!(all, [only] if only.role == Role::Definition);
        let unread: Vec<_> =
            variables().filter(|it| is_only_set(it.1)).take(MOST_COMPARED).collect();
        let unset: Vec<_> = variables()
            .filter(|it| !defined.contains(it.0) && !self.faulty.may_set(it.0))
            .collect();
        for (name, occurrences) in unset {
            let Some(first) = occurrences.iter().find(|it| it.command != Some(NEXT)) else {
                continue;
            };
            let (message, help) = never_set(name);
            let warning = self.report(Code::NeverSet, first.span.clone(), message);
            warning.help = help;
            // The slip may be in the one statement that should have set it.
            if let Some((_, [set])) = unread.iter().find(|(other, _)| is_misreading(other, name)) {
                let [written, meant] = [set, first].map(|it| &source.text[it.span.clone()]);
                let digits = |name: &str| name.matches(char::is_numeric).count();
                let is_sure = occurrences.len() > 1 || digits(written) > digits(meant);
                let line = source.describe_line(set.span.start);
                warning.help =
                    Some(format!("{line} sets `{written}`: did you mean `{meant}` there?"));
                warning.edit = is_sure.then(|| Edit::new(set.span.clone(), meant).into());
            }
            if warning.edit.is_none() {
                let own = hints.iter().filter(|it| first.span.contains(&it.span.start));
                own.for_each(|hint| hint.add_to(warning));
            }
        }
    }

    pub fn loops_without_for(&mut self, saved: &HashSet<String>) {
        let is_for = |it: &Occurrence| it.role == Role::Definition && it.command == Some(FOR);
        for (name, occurrences) in self.listing.index.variables() {
            if !occurrences.iter().any(is_for)
                && !saved.contains(name)
                && !self.faulty.may_set(name)
            {
                for next in occurrences.iter().filter(|it| it.command == Some(NEXT)) {
                    let message = format!("NEXT {name} has no FOR {name}");
                    self.report(Code::NextWithoutFor, next.span.clone(), message);
                }
            }
        }
    }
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

/// The message, and any help.
fn never_set(name: &str) -> (String, Option<String>) {
    if let Some(array) = name.strip_suffix('(') {
        let message = format!("the array `{array}` is used but never set up");
        return (message, Some("it needs a DIM".into()));
    }
    let digits: String = name.replace('i', "I").chars().map(intended_digit).collect();
    let is_number = name != "i" && digits.parse::<u32>().is_ok();
    let help = is_number.then(|| format!("did you mean the number {digits}?"));
    (format!("`{name}` is read but never set"), help)
}
