//! A failed step, and how it is shown.

use std::fmt::Write;

use super::screens::Mismatch;
use super::script::Step;
use crate::basic::Place;
use crate::diagnostic::{Diagnostic, Source};
use crate::driver::Driver;

pub type Passed = Result<(), Failure>;

/// Why a step failed.
#[derive(Clone, Default)]
pub struct Failure {
    pub message: String,
    pub expected_and_actual: Option<(String, String)>,
    pub notes: Vec<String>,
    pub screen: Option<Box<Mismatch>>,
}

impl Failure {
    pub fn new(message: impl Into<String>) -> Self {
        Self { message: message.into(), ..Self::default() }
    }

    pub fn comparing(self, expected: impl ToString, actual: impl ToString) -> Self {
        Self { expected_and_actual: Some((expected.to_string(), actual.to_string())), ..self }
    }

    /// The script's line, what was expected and found, the BASIC line, and the screen.
    pub fn explain(&self, driver: &Driver, step: Option<&Step>, script: &Source) -> String {
        let compared = self.expected_and_actual.iter().flat_map(|(expected, actual)| {
            [format!("expected: {expected}"), format!("  actual: {actual}")]
        });
        let mut notes: Vec<String> = compared.chain(self.notes.clone()).collect();
        let error = driver.report().filter(|report| report.is_error());
        notes.extend(error.is_none().then(|| running_line(driver)));
        let span = step.map(|step| step.span.clone());
        let mut text = Diagnostic { span, notes, ..Diagnostic::error("test", &self.message) }
            .in_source(script)
            .to_string()
            + "\n";
        text.extend(error.map(|report| format!("{}\n", driver.explain(report))));

        let edge = format!("   +{}+\n", "-".repeat(32));
        text += &edge;
        for (row, line) in driver.screen_text().to_string().lines().enumerate() {
            let _ = writeln!(text, "{row:2} |{line:32}|");
        }
        text + &edge
    }
}

fn running_line(driver: &Driver) -> String {
    let place =
        driver.report().map_or_else(|| Place::current(&driver.machine), |report| report.place);
    let source = driver.origin.listing.as_ref().and_then(|listing| {
        let line = listing.source.line_of(listing.statement(place)?.0.start);
        Some(format!(
            " ({}:{line}): {}",
            listing.source.name,
            listing.source.text[listing.source.line(line)].trim()
        ))
    });
    format!("BASIC was at {place}{}", source.unwrap_or_default())
}
