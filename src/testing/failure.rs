//! A failed step, and how it is shown.

use std::fmt;
use std::ops::Range;

use super::screens::Mismatch;
use crate::diagnostic::{Diagnostic, Source};
use crate::driver::{Driver, ScreenText};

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

    /// `span` is the step's place in `script`.
    pub fn explain(&self, driver: &Driver, span: Range<usize>, script: &Source) -> Account {
        let compared = self.expected_and_actual.iter().flat_map(|(expected, actual)| {
            [format!("expected: {expected}"), format!("  actual: {actual}")]
        });
        let mut notes: Vec<String> = compared.chain(self.notes.clone()).collect();
        let fault = driver.fault().map(|fault| driver.explain(&fault));
        notes.extend(fault.is_none().then(|| running_line(driver)));
        let step = Diagnostic { notes, ..Diagnostic::error("test", &self.message) };
        let diagnostics = [step.at(span).in_source(script)].into_iter().chain(fault).collect();
        Account { diagnostics, screen: driver.screen_text().into() }
    }
}

/// The script's line, what was expected and found, the BASIC line, and the screen.
pub struct Account {
    diagnostics: Vec<Diagnostic>,
    screen: Box<ScreenText>,
}

impl Account {
    pub fn message(&self) -> &str {
        self.diagnostics[0].message()
    }

    pub fn add(&mut self, diagnostic: Diagnostic) {
        self.diagnostics.push(diagnostic);
    }
}

impl fmt::Display for Account {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.diagnostics.iter().try_for_each(|diagnostic| writeln!(f, "{diagnostic}"))?;
        let edge = format!("   +{}+", "-".repeat(32));
        writeln!(f, "{edge}")?;
        for (row, line) in self.screen.to_string().lines().enumerate() {
            writeln!(f, "{row:2} |{line:32}|")?;
        }
        writeln!(f, "{edge}")
    }
}

fn running_line(driver: &Driver) -> String {
    let place = driver.place();
    let source = driver.origin().listing.as_ref().and_then(|listing| {
        let (source, (line, _)) = (&listing.source, listing.statement(place)?);
        let line = source.line_of(line.start);
        Some(format!(" ({}:{line}): {}", source.name, source.text[source.line(line)].trim()))
    });
    format!("BASIC was at {place}{}", source.unwrap_or_default())
}
