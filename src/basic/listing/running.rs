//! Relating a running program to its listing.

use std::ops::Range;

use super::Listing;
use crate::basic::index::{Symbol, symbols};
use crate::basic::scanner::{statements, without_hidden_numbers};
use crate::basic::source_map::SourceLine;
use crate::basic::{Diagnostic, Place, Program, Report, Variables};

impl Listing {
    /// Whether the line at `place` in a running program is still this listing's, and not one that
    /// has been typed or loaded since. Running changes only the hidden values in DEF FN.
    pub fn still_has(&self, running: &Program, place: Place) -> bool {
        let typed = |program: &Program| {
            let line = program.lines().find(|line| Some(line.number) == place.line)?;
            Some(without_hidden_numbers(line.text()).0)
        };
        typed(running) == typed(&self.program)
    }

    /// The line and the source of the statement at `place`.
    pub fn statement(&self, place: Place) -> Option<(&SourceLine, Range<usize>)> {
        let line = self.lines.iter().find(|line| Some(line.number) == place.line)?;
        let statement =
            statements(&line.text).into_iter().nth(usize::from(place.statement).checked_sub(1)?);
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
    let statement =
        statements(&line.text).into_iter().nth(usize::from(report.place.statement) - 1)?;
    let mut names: Vec<String> = Vec::new();
    for (symbol, ..) in symbols(&statement) {
        if let Symbol::Variable(name) = symbol
            && !names.contains(&name)
        {
            names.push(name);
        }
    }
    let notes = names.iter().map(|name| variables.describe(name)).collect();
    let error = Diagnostic::error("report", report.to_string());
    Some(Diagnostic { notes, ..error.at(span).in_source(&listing.source) })
}
