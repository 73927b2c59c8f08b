//! The steps that wait for something to be so.

use super::Run;
use crate::basic::Report;
use crate::driver::{Driver, GiveUp, Outcome, Probes, when_screen_changes};
use crate::testing::failure::{Failure, Passed};
use crate::testing::screens::{self, Mismatch};
use crate::testing::script::{Cell, Expectation, ScreenFile};

impl Run {
    /// Runs until `holds`. The failure says why there was no use in running on.
    fn until(
        &mut self,
        patience: GiveUp,
        message: &str,
        holds: impl FnMut(&Driver, &mut Probes) -> bool,
    ) -> Passed {
        match self.driver.run_until(self.timeout, patience, &mut self.probes, holds) {
            Outcome::Met => Ok(()),
            outcome @ Outcome::Fault(_) => Err(Failure {
                notes: vec![message.into()],
                ..Failure::new(self.driver.describe(&outcome))
            }),
            outcome => Err(Failure {
                notes: vec![self.driver.describe(&outcome)],
                ..Failure::new(message)
            }),
        }
    }

    pub(super) fn expect(&mut self, expectation: &Expectation) -> Passed {
        use GiveUp::WhenIdle;
        match expectation {
            Expectation::Text { text, at } => self.text(text, *at, WhenIdle),
            Expectation::NoText { text, at } => {
                self.until(
                    WhenIdle,
                    "the program must be idle before text can be absent",
                    |driver, _| driver.is_idle(WhenIdle),
                )?;
                let failure = Failure::new("the text is on the screen")
                    .comparing(format!("no {text:?}"), format!("{text:?}"));
                if shows(&self.driver, text, *at) { Err(failure) } else { Ok(()) }
            }
            Expectation::Screen(file) => self.screen(file),
            Expectation::Variable(name, value) => {
                let actual =
                    |driver: &Driver| driver.variables().get(name).map(|it| it.to_string());
                let expected = value.to_string().replace('^', "↑").replace('`', "£");
                let passed =
                    self.until(WhenIdle, &format!("{name} has another value"), |driver, _| {
                        actual(driver).as_ref() == Ok(&expected)
                    });
                passed.map_err(|failure| {
                    failure.comparing(expected, actual(&self.driver).unwrap_or_else(|why| why))
                })
            }
            Expectation::Peek(address, value) => {
                let passed = self.until(
                    WhenIdle,
                    &format!("address {address} holds another value"),
                    |driver, _| driver.peek(*address) == *value,
                );
                passed.map_err(|failure| failure.comparing(value, self.driver.peek(*address)))
            }
            Expectation::Report(start) => self.report(start),
            Expectation::Beep(hertz) => {
                let passed = self.until(WhenIdle, "that pitch was not heard", |_, probes| {
                    probes.tones.as_ref().is_some_and(|it| it.has(*hertz))
                });
                passed.map_err(|failure| {
                    let heard: Vec<_> = self
                        .probes
                        .tones
                        .iter()
                        .flat_map(|it| &it.heard)
                        .take(8)
                        .map(|it| format!("{it:.1} Hz"))
                        .collect();
                    failure.comparing(
                        format!("{hertz} Hz"),
                        if heard.is_empty() { "silence".into() } else { heard.join(", ") },
                    )
                })
            }
        }
    }

    pub(super) fn text(&mut self, text: &str, at: Option<Cell>, patience: GiveUp) -> Passed {
        let passed = self.until(
            patience,
            "the text is not on the screen",
            when_screen_changes(|driver| shows(driver, text, at)),
        );
        passed.map_err(|failure| match at {
            Some(at) => {
                let actual = self.driver.screen_text().at(at, text.chars().count());
                failure.comparing(format!("{text:?} at {},{}", at.0, at.1), format!("{actual:?}"))
            }
            None => failure.comparing(format!("{text:?}"), "the screen below"),
        })
    }

    fn report(&mut self, start: &str) -> Passed {
        let passed = self.until(GiveUp::WhenIdle, "the program has not ended", |driver, _| {
            driver.report().is_some()
        });
        self.error = None;
        self.driver.take_fault();
        let actual = self.driver.report().map_or("no report".into(), Report::to_string);
        let passed = passed.and_then(|()| {
            if actual.starts_with(start) {
                Ok(())
            } else {
                Err(Failure::new("the report is another"))
            }
        });
        passed.map_err(|failure| failure.comparing(start, actual))
    }

    fn screen(&mut self, file: &ScreenFile) -> Passed {
        let expected = screens::Expected::read(file, &self.mode.new_screens);
        let before = self.clone();
        let mut failure = match &expected {
            Ok(expected) => match self.until(
                GiveUp::WhenIdle,
                "the screen is different",
                when_screen_changes(|it| expected.is_shown_by(it)),
            ) {
                Ok(()) => return Ok(()),
                Err(failure) => failure,
            },
            Err(why) => Failure::new(why),
        };
        *self = before;
        self.settle_for_picture()?;
        let mismatch = Mismatch::of(file, expected.as_ref().ok(), &self.driver);
        if self.mode.accepts_screens {
            self.accepted.push(mismatch);
            return Ok(());
        }
        failure.notes.extend(mismatch.notes());
        let failure = failure.comparing(file.path.display(), mismatch.actual_path().display());
        Err(Failure { screen: Some(mismatch.into()), ..failure })
    }
}

fn shows(driver: &Driver, text: &str, at: Option<Cell>) -> bool {
    let screen = driver.screen_text();
    at.map_or_else(|| screen.contains(text), |at| screen.has_at(text, at))
}
