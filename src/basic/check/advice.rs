//! Findings that are often harmless, and so are given only when they are asked for.

use std::collections::HashSet;

use strum::IntoEnumIterator;

use super::Checker;
use super::confusions::as_digits;
use crate::basic::keyword::{self, DIM, FOR, INPUT, NEXT, READ, REM, SAVE, VAL, VAL_STRING};
use crate::basic::syntax::{Item, Kind, Role, items};
use crate::basic::text::{
    FileDirective, directive, is_near, looks_like_file, split_number, words_allowed,
};
use crate::basic::tokenizer::keywords_at;
use crate::diagnostic::Code;
use crate::machine::Model;
use crate::sorting::Sorting;

impl Checker<'_> {
    /// One line whose neighbours in the text are in order, but which is not between them.
    pub fn out_of_sequence(&mut self) {
        let mut written: Vec<_> = self.listing.lines.iter().collect();
        written.order_by_key(|line| line.start);
        let mut was_last_wrong = false;
        for three in written.windows(3) {
            let [before, number, after] = [0, 1, 2].map(|it| three[it].number);
            let files = [0, 2].map(|it| self.source.file_and_line(three[it].start).0);
            let is_wrong =
                before < after && !(before..after).contains(&number) && files[0] == files[1];
            // After 10, 20, 15, 30 it is enough to say so once.
            if is_wrong && !was_last_wrong {
                let message =
                    format!("line {number} is between lines {before} and {after} in the text");
                self.report(Code::Sequence, three[1].number_span(self.source), message).help =
                    Some("if its number is mistyped, it will run in the wrong place".into());
            }
            was_last_wrong = is_wrong;
        }
    }

    /// A remark that holds a number which fits after its own line's, and then a command in capitals.
    pub fn swallowed_lines(&mut self) {
        let lines = &self.listing.lines;
        for (line, remark) in self.listing.each_statement().filter(|it| it.1.command == Some(REM)) {
            let next = lines.get(self.listing.destination(line.number + 1));
            let free = line.number + 1..next.map_or(u16::MAX, |next| next.number);
            let is_digit = |at: usize| line.text[at].is_ascii_digit();
            let mut starts =
                remark.items[0].1.clone().filter(|&at| is_digit(at) && !is_digit(at - 1));
            let found = starts.find_map(|at| {
                let (number, length) =
                    numbered_command(&line.text[at..line.text.len().min(at + 20)])?;
                free.contains(&number).then_some((number, at..line.text.len().min(at + length)))
            });
            if let Some((number, bytes)) = found {
                let message = format!("this REM seems to hold line {number}");
                self.report(Code::SwallowedLine, line.span(bytes, self.source), message).help =
                    Some("a line break may be missing before it".into());
            }
        }
    }

    /// Comments that are nearly one of the directives that a remark can resemble.
    pub fn near_directives(&mut self) {
        for span in self.source.lines() {
            if let Some(meant) = near_directive(&self.source.text[span.clone()]) {
                self.report(Code::Directive, span, "this is only a comment".into()).help =
                    Some(format!("did you mean `# {meant}`?"));
            }
        }
    }

    pub fn unused_variables(&mut self) {
        let in_strings = self.names_in_strings();
        // `LET t=USR n` is only a way to call machine code.
        let calls = self.listing.each_statement().filter(|(_, it)| {
            it.command == Some(keyword::LET)
                && it.nodes().any(|it| {
                    it.kind == Kind::Function(keyword::USR)
                        && !matches!(it.children[0].kind, Kind::String { .. })
                })
        });
        let results: Vec<_> =
            calls.filter_map(|(_, it)| it.symbols().first()?.0.variable().cloned()).collect();
        for (name, all) in self.listing.index.variables().filter(|it| !results.contains(it.0)) {
            let first = |role, command| {
                all.iter().find(|it| it.role == role && it.command == Some(command))
            };
            let shown = name.trim_end_matches('(');
            let is_read =
                all.iter().any(|it| it.role == Role::Reference || it.command == Some(SAVE));
            // INPUT is often only a way to wait, and READ a way to skip.
            let may_be_spare =
                first(Role::Definition, INPUT).or(first(Role::Definition, READ)).is_some();
            if let (Some(start), None) =
                (first(Role::Definition, FOR), first(Role::Reference, NEXT))
            {
                let message = format!("FOR {name} has no NEXT {name}");
                self.report(Code::ForWithoutNext, start.span.clone(), message);
            } else if !is_read && !may_be_spare && !in_strings.contains(shown) {
                let is_array = all[0].command == Some(DIM);
                let what = if is_array { "set up but never used" } else { "set but never read" };
                self.report(Code::NeverRead, all[0].span.clone(), format!("`{shown}` is {what}"));
            }
        }
    }

    /// A program that has VAL can read any variable that a string names.
    fn names_in_strings(&self) -> HashSet<String> {
        let mut names = HashSet::new();
        let mut has_val = false;
        for (line, node) in self.listing.each_node() {
            has_val |= matches!(node.kind, Kind::Function(VAL | VAL_STRING));
            for (item, _) in items(&line.text[node.inside_quotes().unwrap_or_default()]) {
                names.extend(if let Item::Name(name) = item { Some(name) } else { None });
            }
        }
        if has_val { names } else { HashSet::new() }
    }
}

/// The number that `text` begins with, and its length, if a command in capitals comes after it.
fn numbered_command(text: &[u8]) -> Option<(u16, usize)> {
    let text = String::from_utf8_lossy(text);
    let (digits, body) = split_number(&text)?;
    let body = text[body..].as_bytes();
    keywords_at(body, Model::Spectrum48).into_iter().find(|&(token, length)| {
        let is_word = !body.get(length).is_some_and(u8::is_ascii_alphabetic);
        keyword::is_command(token) && is_word && !body[..length].iter().any(u8::is_ascii_lowercase)
    })?;
    Some((as_digits(&text[digits.clone()])?.parse().ok()?, digits.end))
}

fn near_directive(row: &str) -> Option<String> {
    if let Some(word) = words_allowed(row).find(|word| Code::allowable(word).is_none()) {
        let code = Code::iter().find(|it| it.can_be_allowed() && is_near(&word, it.name()))?;
        return Some(format!("allow: {}", code.name()));
    } else if FileDirective::of(row).is_some_and(|it| it.is_certain) {
        return None;
    }
    let (key, value) = directive(row)?;
    let key = ["include", "screen", "code"]
        .into_iter()
        .find(|it| is_near(&key.to_ascii_lowercase(), it))?;
    let file = value.split_whitespace().next().filter(|word| looks_like_file(word))?;
    Some(format!("{key}: {file}{}", if key == "code" { " ADDRESS" } else { "" }))
}
