//! Saying what is wrong: with a line that the ROM refuses, a program that it accepts, or a run.

mod causes;
mod lints;
mod screen_bug;

pub use causes::explain_refusal;
pub use lints::lint;
pub use screen_bug::SCREEN_BUG;

use super::program::statements;
use super::{Diagnostic, Listing, Report, Variables};

/// The statement at which a run stopped, with the values of its variables.
pub fn explain_report(
    listing: &Listing,
    report: &Report,
    variables: &Variables,
) -> Option<Diagnostic> {
    let (line, span) = listing.statement(report.place)?;
    let mut names: Vec<String> = Vec::new();
    let statement =
        statements(&line.text).into_iter().nth(usize::from(report.place.statement) - 1)?;
    for name in lints::mentions(&statement).into_iter().map(|mention| mention.name) {
        if !names.contains(&name) {
            names.push(name);
        }
    }
    let notes = names.iter().map(|name| variables.describe(name)).collect();
    Some(
        Diagnostic { notes, ..Diagnostic::error("report", report.to_string()).at(span) }
            .in_source(&listing.source),
    )
}
