//! A failed step, and how it is shown.

use std::fmt;
use std::ops::Range;

use super::screens::Mismatch;
use crate::diagnostic::{Code, Diagnostic, Source};
use crate::driver::{Driver, ScreenText};

pub type Passed = Result<(), Failure>;

/// Why a step failed.
#[derive(Clone, Default)]
pub struct Failure {
    pub message: String,
    pub expected_and_actual: Option<(String, String)>,
    pub notes: Vec<String>,
    pub help: Option<&'static str>,
    pub screen: Option<Box<Mismatch>>,
}

impl Failure {
    pub fn new(message: impl ToString) -> Self {
        Self { message: message.to_string(), ..Self::default() }
    }

    pub fn comparing(self, expected: impl ToString, actual: impl ToString) -> Self {
        Self { expected_and_actual: Some((expected.to_string(), actual.to_string())), ..self }
    }

    /// `span` is the step's place in `script`, and `began` is the screen and the frame at its start.
    pub fn explain(
        &self,
        driver: &Driver,
        began: Option<&(ScreenText, u64)>,
        span: Range<usize>,
        script: &Source,
    ) -> FailureReport {
        let compared = self.expected_and_actual.iter().flat_map(|(expected, actual)| {
            [format!("expected: {expected}"), format!("  actual: {actual}")]
        });
        let mut notes: Vec<String> = compared.chain(self.notes.clone()).collect();
        let fault = driver.fault().map(|fault| driver.explain(&fault));
        // A snapshot of machine code may never have run a statement.
        if fault.is_none() && driver.place().statement > 0 {
            notes.push(running_line(driver));
        }
        let step = Diagnostic {
            notes,
            help: self.help.map(Into::into),
            ..Diagnostic::error(Code::Test, &self.message)
        };
        let diagnostics = [step.at(span).in_source(script)].into_iter().chain(fault).collect();
        let screen = driver.screen_text().to_string();
        let earlier = began.map(|(it, frame)| (it.to_string(), driver.frames() - frame));
        FailureReport { diagnostics, earlier: earlier.filter(|it| it.0 != screen), screen }
    }
}

/// The script's line, what was expected and found, the BASIC line, and the screen.
pub struct FailureReport {
    diagnostics: Vec<Diagnostic>,
    screen: String,
    /// The screen when the step began, if that was another, and how many frames earlier.
    earlier: Option<(String, u64)>,
}

impl FailureReport {
    pub fn message(&self) -> &str {
        self.diagnostics[0].message()
    }

    pub fn add(&mut self, diagnostic: Diagnostic) {
        self.diagnostics.push(diagnostic);
    }
}

impl fmt::Display for FailureReport {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.diagnostics.iter().try_for_each(|diagnostic| writeln!(f, "{diagnostic}"))?;
        if let Some((earlier, frames)) = &self.earlier {
            writeln!(f, "when the step began:")?;
            write_screen(f, earlier)?;
            writeln!(f, "when it failed, {frames} frames later:")?;
        }
        write_screen(f, &self.screen)
    }
}

fn write_screen(f: &mut fmt::Formatter, screen: &str) -> fmt::Result {
    let edge = format!("   +{}+", "-".repeat(32));
    writeln!(f, "{edge}")?;
    for (row, line) in screen.lines().enumerate() {
        writeln!(f, "{row:2} |{line:32}|")?;
    }
    writeln!(f, "{edge}")
}

fn running_line(driver: &Driver) -> String {
    let place = driver.place();
    let listing = driver.origin().listing.as_ref();
    let row = listing.zip(place.line).and_then(|(listing, line)| listing.row_of(line));
    format!(
        "BASIC was at {place}{}",
        row.map(|(row, text)| format!(" ({row}): {text}")).unwrap_or_default()
    )
}
