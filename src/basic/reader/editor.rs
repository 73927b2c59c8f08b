//! Entering lines one by one, as the Spectrum's editor would take them.

use std::collections::BTreeMap;

use super::compiler::Compiler;
use super::{HOPELESS_SIZE, Reader, too_big};
use crate::basic::check::{FaultyText, Hint, as_digits, misread_command};
use crate::basic::listing::SourceLine;
use crate::basic::text::{Entry, Grammar};
use crate::basic::{Diagnostic, LAST_LINE, Severity, console};
use crate::diagnostic::{Code, Edit};

impl Reader {
    /// `numbers` has a number for each entry, if the listing leaves them out.
    pub fn enter_all(&mut self, mut compiler: Compiler, entries: &[Entry], numbers: &[usize]) {
        let mut lines = BTreeMap::new();
        let mut size = 0;
        for (index, entry) in entries.iter().enumerate() {
            self.is_cut_short = size > HOPELESS_SIZE || compiler.is_exhausted();
            if self.is_cut_short {
                let message = "there is too much here to check; the rest is left unread";
                self.findings.push(match size > console::ROOM {
                    true => too_big(&format!("more than {size}"), self.listing.model),
                    false => Diagnostic::error(Code::TooBig, message),
                });
                break;
            }
            let Some(line) = self.line(&mut compiler, entry, numbers.get(index).copied()) else {
                continue;
            };
            let SourceLine { number, start, .. } = line;
            // Line 0 cannot be typed, and so cannot be replaced: each is kept, by its offset.
            let key = (number, if number == 0 { start } else { 0 });
            let is_bare = line.text.is_empty();
            size += line.text.len() + 5;
            let earlier = if is_bare { lines.remove(&key) } else { lines.insert(key, line) };
            size -= earlier.as_ref().map_or(0, |line| line.text.len() + 5);
            let warning =
                |code, what| Diagnostic::warning(code, format!("line {number} is {what}"));
            let warning = match earlier.map(|line| self.listing.source.describe_line(line.start)) {
                Some(at) if is_bare => warning(Code::Retyped, "deleted")
                    .with_help(format!("a number alone deletes its line, which is on {at}")),
                Some(at) => warning(Code::Retyped, "retyped")
                    .with_help(format!("this replaces the one on {at}")),
                None if is_bare => warning(Code::EmptyLine, "empty, and is not stored"),
                None => continue,
            };
            self.findings.push(warning.at(entry.head()));
        }
        self.hints = compiler.hints;
        for line in lines.into_values() {
            self.listing.program.push_line(line.number, &line.text);
            self.listing.lines.push(line);
        }
    }

    /// None if it has no number that can be used.
    fn line(
        &mut self,
        compiler: &mut Compiler,
        entry: &Entry,
        counted: Option<usize>,
    ) -> Option<SourceLine> {
        let head = entry.head();
        let (line, mut faults) = match self.line_number(entry, counted) {
            Ok(number) => {
                let seeks_cause = !self.findings.is_full(Code::Syntax);
                let (line, faults) = compiler.line(number, head.start, &entry.draft, seeks_cause);
                (Some(line), faults)
            }
            Err(fault) if self.setup.is_forced() => {
                (None, vec![fault.at(head.clone()).with_help("it is left out")])
            }
            Err(fault) => (None, vec![fault.at(head.clone())]),
        };
        if let Some(error) = faults.iter_mut().find(|it| it.is_error()) {
            self.misread_start(head.start).inspect(|hint| hint.add_to(error));
            let span = head.start..entry.draft.span().end;
            self.faulty.push(FaultyText { span, has_number: line.is_some() });
        }
        if self.setup.is_forced() && line.as_ref().is_none_or(|it| it.text.len() <= console::ROOM) {
            faults.iter_mut().for_each(|fault| fault.severity = Severity::Warning);
        }
        self.findings.extend(faults);
        line
    }

    /// A row that begins with a word such as `2S0` has a misread number, and one that begins with `1F` a
    /// misread command, whatever else seems wrong.
    fn misread_start(&self, start: usize) -> Option<Hint> {
        let source = &self.listing.source;
        let row = source.text[start..].trim_start_matches(' ');
        let start = source.text.len() - row.len();
        let word = row.split([' ', '\n']).next().unwrap_or(row);
        misread_command(source, start, self.listing.model).or_else(|| {
            word.find(|it: char| it.is_ascii_digit())?;
            let digits = as_digits(word).filter(|digits| digits != word && digits.len() <= 4)?;
            let help =
                format!("a letter in the line's number stands for a digit: did you mean {digits}?");
            let span = start..start + word.len();
            Some(Hint { help, edit: Some(Edit::new(span.clone(), digits)), span })
        })
    }

    fn line_number(&self, entry: &Entry, counted: Option<usize>) -> Result<u16, Diagnostic> {
        let error = |message: &str| Diagnostic::error(Code::LineNumber, message);
        let written = entry.number.clone().map(|digits| &self.listing.source.text[digits]);
        if written.is_some_and(|it| it.contains(char::is_alphabetic)) {
            return Err(error("this line number has a letter in it"));
        }
        match written.map(|digits| digits.parse().unwrap_or(usize::MAX)).or(counted) {
            Some(number) if number <= LAST_LINE.into() => Ok(number as u16),
            Some(_) => Err(error(&format!("line numbers go up to {LAST_LINE}"))),
            None => Err(error("this line has no number")
                .with_help("it does not continue the line before; a comment begins with `#`")),
        }
    }
}
