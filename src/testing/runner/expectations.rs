//! The steps that wait for something to be so, or look whether it is.

use super::Run;
use crate::basic::{Report, Value};
use crate::driver::{Driver, GiveUp, Outcome, Printout, Probes, when_screen_changes};
use crate::testing::comparison::Comparison;
use crate::testing::failure::{Failure, Passed};
use crate::testing::script::{Cell, Expectation, When};

impl Run {
    /// Runs until `holds`, for as long as `when` allows. The failure says why it ran no further.
    pub(super) fn until(
        &mut self,
        when: When,
        message: &str,
        holds: impl FnMut(&Driver, &mut Probes) -> bool,
    ) -> Passed {
        let (frames, give_up) = match when {
            When::Now => (0, GiveUp::Never),
            When::Within(frames) => (frames, GiveUp::WhenWaiting),
            When::Eventually(give_up) => (self.timeout, give_up),
        };
        let outcome = self.driver.run_until(frames, give_up, &mut self.probes, holds);
        let (message, notes) = match (&outcome, when) {
            (Outcome::Met, _) => return Ok(()),
            (Outcome::Fault(_), _) => (self.driver.describe(&outcome), vec![message.into()]),
            (_, When::Now) => (message.into(), Vec::new()),
            (Outcome::Timeout, When::Within(_)) => {
                (message.into(), vec![format!("{frames} frames went by")])
            }
            _ => (message.into(), vec![self.driver.describe(&outcome)]),
        };
        Err(Failure { notes, ..Failure::new(message) })
    }

    pub(super) fn expect(&mut self, expectation: &Expectation, when: When) -> Passed {
        let byte = |value: u8| Ok(Value::Number(value.into()));
        match expectation {
            Expectation::Text { text, at } => self.text(text, *at, when),
            Expectation::NoText { text, at } => self.no_text(text, *at, when),
            Expectation::Screen(file) => self.screen(file, when),
            Expectation::Variable(name, wanted) => {
                let message = format!("{name} has another value");
                self.compare(when, &message, wanted, |driver| driver.variables().get(name))
            }
            Expectation::Peek(address, wanted) => {
                let message = format!("address {address} holds another value");
                self.compare(when, &message, wanted, |driver| byte(driver.peek(*address)))
            }
            Expectation::Attribute(cell, wanted) => {
                let message = format!("the cell at {},{} has another attribute", cell.0, cell.1);
                self.compare(when, &message, wanted, |driver| byte(driver.attribute(*cell)))
            }
            Expectation::Report(start) => self.report(start, when),
            Expectation::Beep(hertz) => {
                let passed = self.until(when, "that pitch was not heard", |_, probes| {
                    probes.tones.as_ref().is_some_and(|it| it.has(*hertz))
                });
                passed.map_err(|failure| failure.comparing(format!("{hertz} Hz"), self.heard()))
            }
            Expectation::NoBeep => self.no_beep(when),
            Expectation::Transcript(text) => self.transcript(text, when),
        }
    }

    fn compare(
        &mut self,
        when: When,
        message: &str,
        wanted: &Comparison,
        actual: impl Fn(&Driver) -> Result<Value, String>,
    ) -> Passed {
        let passed =
            self.until(when, message, |it, _| actual(it).is_ok_and(|it| wanted.holds_for(&it)));
        passed.map_err(|failure| {
            failure
                .comparing(wanted, actual(&self.driver).map_or_else(|why| why, |it| it.to_string()))
        })
    }

    pub(super) fn text(&mut self, text: &str, at: Option<Cell>, when: When) -> Passed {
        let is_shown = when_screen_changes(|driver| shows(driver, text, at));
        self.until(when, "the text is not on the screen", is_shown).map_err(|failure| match at {
            Some(at) => {
                let actual = self.driver.screen_text().at(at, text.chars().count());
                failure.comparing(format!("{text:?} at {},{}", at.0, at.1), format!("{actual:?}"))
            }
            None => failure.comparing(format!("{text:?}"), "the screen below"),
        })
    }

    fn no_text(&mut self, text: &str, at: Option<Cell>, mut when: When) -> Passed {
        if let When::Eventually(give_up) = when {
            let message = "the program must be idle before text can be absent";
            self.until(when, message, |driver, _| driver.is_idle(give_up))?;
            when = When::Now;
        }
        let is_gone = when_screen_changes(|driver| !shows(driver, text, at));
        let passed = self.until(when, "the text is on the screen", is_gone);
        passed.map_err(|failure| failure.comparing(format!("no {text:?}"), format!("{text:?}")))?;
        match self.driver.screen_text().width() {
            width if at.is_some_and(|(_, column)| usize::from(column) >= width) => {
                Err(Failure::new(format!("the screen has only {width} columns")))
            }
            _ => Ok(()),
        }
    }

    /// A sound cannot be taken back, so this listens for the whole time, and fails at the first.
    fn no_beep(&mut self, when: When) -> Passed {
        let is_heard =
            |probes: &Probes| probes.tones.as_ref().is_some_and(|it| !it.heard.is_empty());
        let start = self.driver.frames();
        self.until(
            when,
            "the program must be idle before it can be known to be silent",
            |driver, probes| {
                is_heard(probes)
                    || match when {
                        When::Now => true,
                        When::Within(frames) => {
                            driver.frames() - start >= frames || driver.is_idle(GiveUp::WhenWaiting)
                        }
                        When::Eventually(give_up) => driver.is_idle(give_up),
                    }
            },
        )?;
        let failure = Failure::new("there was a beep").comparing("silence", self.heard());
        if is_heard(&self.probes) { Err(failure) } else { Ok(()) }
    }

    fn heard(&self) -> String {
        let pitches = self.probes.tones.iter().flat_map(|it| &it.heard).take(8);
        let pitches: Vec<_> = pitches.map(|it| format!("{it:.1} Hz")).collect();
        if pitches.is_empty() { "silence".into() } else { pitches.join(", ") }
    }

    fn transcript(&mut self, text: &str, when: When) -> Passed {
        const LINES_SHOWN: usize = 5;
        let (text, mut searched) = (text.replace('^', "↑").replace('`', "£"), 0);
        let passed = self.until(when, "the program has not printed the text", |_, probes| {
            probes.printout.as_ref().is_some_and(|printout| {
                let from = std::mem::replace(&mut searched, printout.screen.text.len());
                printout.screen_from(from).contains(&text)
            })
        });
        passed.map_err(|failure| {
            let all = self
                .probes
                .printout
                .as_ref()
                .map(|it| Printout::screen_from(it, 0))
                .unwrap_or_default();
            let lines: Vec<_> = all.lines().collect();
            let last = lines[lines.len().saturating_sub(LINES_SHOWN)..].join("\n");
            failure.comparing(format!("{text:?}"), format!("it ends with {last:?}"))
        })
    }

    fn report(&mut self, start: &str, when: When) -> Passed {
        let passed =
            self.until(when, "the program has not ended", |driver, _| driver.report().is_some());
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
}

fn shows(driver: &Driver, text: &str, at: Option<Cell>) -> bool {
    let screen = driver.screen_text();
    at.map_or_else(|| screen.contains(text), |at| screen.has_at(text, at))
}
