//! Relating a running program to its listing.

use std::collections::HashSet;
use std::fmt;
use std::ops::Range;
use std::str::FromStr;

use super::Listing;
use super::line::SourceLine;
use crate::basic::LINE_LIMIT;
use crate::basic::syntax::without_hidden_numbers;
use crate::basic::text::whole_label;
use crate::basic::{Diagnostic, Place, Program, Report, Variables};
use crate::diagnostic::Code;
use crate::error::{Error, Result};

/// A line, as a user names it: `70` or `@loop`.
#[derive(Clone, Debug)]
pub enum LineName {
    Number(u16),
    Label(String),
}

impl FromStr for LineName {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let label = whole_label(text);
        let number = text.parse().ok().filter(|&number| number < LINE_LIMIT);
        let name = label.map(|name| Self::Label(name.into())).or(number.map(Self::Number));
        name.ok_or_else(|| Error::input("expected a line's number, or a @label"))
    }
}

impl fmt::Display for LineName {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Number(number) => write!(f, "line {number}"),
            Self::Label(name) => write!(f, "@{name}"),
        }
    }
}

impl LineName {
    /// Only a listing has labels.
    pub fn number(&self, listing: Option<&Listing>) -> Result<u16> {
        match self {
            Self::Number(number) => Ok(*number),
            Self::Label(name) => listing
                .and_then(|listing| (*listing.label_lines.get(name)?).try_into().ok())
                .ok_or_else(|| Error::input(format!("there is no label @{name}"))),
        }
    }
}

impl Listing {
    /// A label of the line, without its `@`.
    pub fn label_of(&self, line: u16) -> Option<&str> {
        let labels = self.label_lines.iter().filter(|(_, number)| **number == usize::from(line));
        labels.map(|(name, _)| &name[..]).min()
    }

    /// Where a line is, as `game.bas:12`, and the text of that row.
    pub fn row_of(&self, number: u16) -> Option<(String, &str)> {
        let start = self.lines.iter().find(|line| line.number == number)?.start;
        let (name, row) = self.source.file_and_line(start);
        Some((format!("{name}:{row}"), self.source.text[self.source.line_around(start)].trim()))
    }

    /// Whether the line at `place` in a running program is still this listing's, and not one that
    /// has been typed or loaded since. Running changes only the hidden values in DEF FN.
    pub fn still_has(&self, running: &Program, place: Place) -> bool {
        let typed = |program: &Program| {
            let line = program.lines().find(|line| Some(line.number) == place.line)?;
            Some(without_hidden_numbers(line.text()).0)
        };
        typed(running) == typed(&self.program)
    }

    /// Every statement, with its source.
    pub fn statements(&self) -> impl Iterator<Item = (Place, Range<usize>)> {
        self.lines.iter().flat_map(|line| {
            (1..=u8::MAX).zip(line.statements.iter()).filter_map(|(statement, it)| {
                let span = line.span(it.span()?, &self.source);
                Some((Place { line: Some(line.number), statement }, span))
            })
        })
    }

    /// The line and the source of the statement at `place`.
    pub fn statement(&self, place: Place) -> Option<(&SourceLine, Range<usize>)> {
        let line = self.lines.iter().find(|line| Some(line.number) == place.line)?;
        let statement = line.statements.get(usize::from(place.statement).checked_sub(1)?);
        let bytes = statement.and_then(|it| it.span()).unwrap_or(0..line.text.len());
        Some((line, line.span(bytes, &self.source)))
    }
}

/// The statement at which a run stopped, with the values of its variables.
pub fn explain_report(
    listing: &Listing,
    report: &Report,
    variables: &Variables,
) -> Option<Diagnostic> {
    let (line, span) = listing.statement(report.place)?;
    let statement = line.statements.get(usize::from(report.place.statement) - 1)?;
    let mut seen = HashSet::new();
    let symbols = statement.symbols();
    let names = symbols.iter().filter_map(|it| it.0.variable()).filter(|name| seen.insert(*name));
    let notes = names.map(|name| variables.describe(name)).collect();
    let error = Diagnostic::error(Code::Report, report.to_string());
    Some(Diagnostic { notes, ..error.at(span).in_source(&listing.source) })
}
