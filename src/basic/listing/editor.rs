//! Entering lines one by one, as the Spectrum's editor would take them.

use std::collections::BTreeMap;

use super::compiler::Compiler;
use crate::basic::check::{as_digits, misread_command};
use crate::basic::source_map::{FaultyText, HOPELESS_SIZE, MappedProgram, SourceLine, too_big};
use crate::basic::syntax::LAST_LINE;
use crate::basic::text::{Entry, Grammar};
use crate::basic::{Diagnostic, Severity, Source, console};
use crate::diagnostic::{Code, Edit};

pub struct Editor<'a> {
    source: &'a Source,
    compiler: Compiler<'a>,
    /// Keep the lines that the ROM refuses, with a warning.
    force: bool,
    mapped: &'a mut MappedProgram,
    /// By number. Line 0 cannot be typed, and so cannot be replaced: each is kept, by its offset.
    lines: BTreeMap<(u16, usize), SourceLine>,
    size: usize,
}

impl<'a> Editor<'a> {
    pub fn new(
        source: &'a Source,
        compiler: Compiler<'a>,
        force: bool,
        mapped: &'a mut MappedProgram,
    ) -> Self {
        Self { source, compiler, force, mapped, lines: BTreeMap::new(), size: 0 }
    }

    /// `numbers` has a number for each entry, if the listing leaves them out.
    pub fn enter_all(mut self, entries: &[Entry], numbers: &[usize]) {
        for (index, entry) in entries.iter().enumerate() {
            if self.size > HOPELESS_SIZE || self.compiler.is_exhausted() {
                self.mapped.is_cut_short = true;
                self.mapped.diagnostics.push(if self.size > console::ROOM {
                    too_big(&format!("more than {}", self.size), self.compiler.model())
                } else {
                    Diagnostic::error(
                        Code::TooBig,
                        "there is too much here to check; the rest is left unread",
                    )
                });
                break;
            }
            self.enter(entry, numbers.get(index).copied());
        }
        self.mapped.hints = self.compiler.hints;
        self.mapped.faulty.sort_by_key(|faulty| faulty.span.start);
        for line in self.lines.into_values() {
            self.mapped.program.push_line(line.number, &line.text);
            self.mapped.lines.push(line);
        }
    }

    fn enter(&mut self, entry: &Entry, counted: Option<usize>) {
        let head = entry.number.clone().unwrap_or_else(|| entry.draft.span());
        let span = head.start..entry.draft.span().end;
        let number = match self.line_number(entry, counted) {
            Ok(number) => number,
            Err(mut fault) => {
                if self.force {
                    fault = Diagnostic { severity: Severity::Warning, ..fault }
                        .with_help("it is left out");
                }
                self.hint_at_number(head.start, &mut fault);
                self.mapped.faulty.push(FaultyText { span, has_number: false });
                return self.mapped.diagnostics.push(fault.at(head));
            }
        };
        let key = (number, if number == 0 { head.start } else { 0 });
        let seeks_cause = !self.mapped.diagnostics.is_full(Code::Syntax);
        let (line, mut faults) = self.compiler.line(number, head.start, &entry.draft, seeks_cause);
        if let Some(error) = faults.iter_mut().find(|it| it.is_error()) {
            self.hint_at_number(head.start, error);
            self.mapped.faulty.push(FaultyText { span, has_number: true });
        }
        if self.force && line.text.len() <= console::ROOM {
            faults.iter_mut().for_each(|fault| fault.severity = Severity::Warning);
        }
        self.mapped.diagnostics.extend(faults);
        self.size += line.text.len() + 5;

        let is_bare = line.text.is_empty();
        let earlier = if is_bare { self.lines.remove(&key) } else { self.lines.insert(key, line) };
        self.size -= earlier.as_ref().map_or(0, |line| line.text.len() + 5);
        let warning = match earlier.map(|line| self.source.describe_line(line.start)) {
            Some(at) if is_bare => {
                Diagnostic::warning(Code::Retyped, format!("line {number} is deleted"))
                    .with_help(format!("a number alone deletes its line, which is on {at}"))
            }
            Some(at) => Diagnostic::warning(Code::Retyped, format!("line {number} is retyped"))
                .with_help(format!("this replaces the one on {at}")),
            None if is_bare => Diagnostic::warning(
                Code::EmptyLine,
                format!("line {number} is empty, and is not stored"),
            ),
            None => return,
        };
        self.mapped.diagnostics.push(warning.at(head));
    }

    /// A row that begins with a word such as `2S0` has a misread number, and one that begins with `1F` a
    /// misread command, whatever else seems wrong.
    fn hint_at_number(&self, start: usize, error: &mut Diagnostic) {
        let row = self.source.text[start..].trim_start_matches(' ');
        let start = self.source.text.len() - row.len();
        let word = row.split([' ', '\n']).next().unwrap_or(row);
        let digits = as_digits(word).filter(|digits| digits != word && digits.len() <= 4);
        if let Some(hint) = misread_command(self.source, start, self.compiler.model()) {
            hint.add_to(error);
        } else if let Some(digits) = digits
            && word.contains(|it: char| it.is_ascii_digit())
        {
            let help =
                format!("a letter in the line's number stands for a digit: did you mean {digits}?");
            *error = error
                .clone()
                .with_help(help)
                .with_edit(Some(Edit::new(start..start + word.len(), digits)));
        }
    }

    fn line_number(&self, entry: &Entry, counted: Option<usize>) -> Result<u16, Diagnostic> {
        let written = entry.number.clone().map(|digits| &self.source.text[digits]);
        if written.is_some_and(|it| it.contains(char::is_alphabetic)) {
            return Err(Diagnostic::error(Code::LineNumber, "this line number has a letter in it"));
        }
        let written = written.map(|digits| digits.parse().unwrap_or(usize::MAX));
        Err(match written.or(counted) {
            Some(number) if number <= LAST_LINE.into() => return Ok(number as u16),
            Some(_) => {
                Diagnostic::error(Code::LineNumber, format!("line numbers go up to {LAST_LINE}"))
            }
            None => Diagnostic::error(Code::LineNumber, "this line has no number")
                .with_help("it does not continue the line before; a comment begins with `#`"),
        })
    }
}
