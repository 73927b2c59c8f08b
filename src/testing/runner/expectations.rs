//! The steps that wait for something to be so, or look whether it is.

use super::Run;
use super::play::{self, PlayWatch};
use crate::basic::{Report, Value};
use crate::driver::{Breakpoints, Driver, GiveUp, Outcome, Printout, Probes, when_screen_changes};
use crate::error::Result;
use crate::machine::{PAGE_SIZE, attribute_offset};
use crate::testing::comparison::Comparison;
use crate::testing::failure::{Failure, Passed};
use crate::testing::script::{Cell, Expectation, Location, When};

impl Run {
    /// Runs until `holds`, for as long as `when` allows. The failure says why it ran no further.
    pub(super) fn until(
        &mut self,
        when: When,
        message: &str,
        mut holds: impl FnMut(&Driver, &mut Probes) -> bool,
    ) -> Passed {
        let (frames, give_up) = match when {
            When::Now => (0, GiveUp::Never),
            When::Within(frames) => (frames, GiveUp::WhenWaiting),
            When::ByRest => (self.timeout, GiveUp::WhenIdle),
            When::Eventually => (self.timeout, GiveUp::WhenWaiting),
        };
        let mut watch = PlayWatch::default();
        let outcome = self.driver.run_until(frames, give_up, &mut self.probes, |driver, probes| {
            holds(driver, probes) || when == When::ByRest && watch.sees_play(driver)
        });
        let driver = &self.driver;
        match (&outcome, when) {
            (Outcome::Met, When::ByRest)
                if watch.has_seen_play(driver) || play::is_moving_on(driver) =>
            {
                Err(play::failure())
            }
            (Outcome::Timeout, When::Now) => Err(Failure::new(message)),
            (Outcome::Timeout, When::Within(_)) => {
                let notes = vec![format!("{frames} frames went by")];
                Err(Failure { notes, ..Failure::new(message) })
            }
            _ => self.judge(&outcome, message),
        }
    }

    /// `message` says what is wrong, unless the outcome is that the wait was met.
    fn judge(&self, outcome: &Outcome, message: &str) -> Passed {
        let cause = self.driver.describe(outcome);
        match outcome {
            Outcome::Met => Ok(()),
            Outcome::Fault(_) => {
                Err(Failure { notes: vec![message.into()], ..Failure::new(cause) })
            }
            _ => Err(Failure { notes: vec![cause], ..Failure::new(message) }),
        }
    }

    pub(super) fn expect(&mut self, expectation: &Expectation, when: When) -> Passed {
        match expectation {
            Expectation::Text { text, at } => self.text(text, *at, when),
            Expectation::NoText { text, at } => self.no_text(text, *at, when),
            Expectation::Screen(file) => self.screen(file, when),
            Expectation::Value(location, wanted) => self.value(location, wanted, when),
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

    pub(super) fn value(
        &mut self,
        location: &Location,
        wanted: &Comparison,
        mut when: When,
    ) -> Passed {
        if when == When::ByRest {
            let rested = self.until(when, "the program did not come to rest", |driver, _| {
                driver.is_idle(GiveUp::WhenIdle) || driver.fault().is_some()
            });
            rested.map_err(|failure| Failure { help: Some(play::HELP), ..failure })?;
            when = When::Now;
        }
        let message = match location {
            Location::Variable(name) => format!("{name} does not have that value"),
            Location::Address(name) => {
                self.address(name).map(|_| format!("{name} holds another value"))?
            }
            Location::Attribute((row, column)) => {
                format!("the cell at {row},{column} has another attribute")
            }
        };
        let wanted =
            &Comparison { value: self.driver.origin().as_in_listing(&wanted.value), ..*wanted };
        let holds = |it: &Driver| value_at(it, location).is_ok_and(|it| wanted.holds_for(&it));
        let passed = if when == When::Eventually {
            // A value may come and go within a frame.
            let changes = match *location {
                Location::Variable(_) => Breakpoints::EveryStatement,
                Location::Address(ref name) => Breakpoints::Write(self.address(name)?.address),
                Location::Attribute(cell) => {
                    Breakpoints::Write((PAGE_SIZE + offset_of(cell)) as u16)
                }
            };
            let outcome = self.driver.watch(changes, self.timeout, &mut self.probes, holds);
            self.judge(&outcome, &message)
        } else {
            self.until(when, &message, |driver, _| holds(driver))
        };
        passed.map_err(|failure| match value_at(&self.driver, location) {
            Ok(actual) => failure.comparing(wanted, actual),
            Err(why) => failure.comparing(wanted, why),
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
        if when == When::ByRest {
            let message = "the program must be idle before text can be absent";
            self.until(when, message, |driver, _| driver.is_idle(GiveUp::WhenIdle))?;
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
                        When::ByRest | When::Eventually => driver.is_idle(GiveUp::WhenIdle),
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
        let text = text.replace('^', "↑").replace('`', "£");
        let unescaped = self.driver.origin().unescaped(&text);
        let mut searched = 0;
        let passed = self.until(when, "the program has not printed the text", |_, probes| {
            probes.printout.as_ref().is_some_and(|printout| {
                let from = std::mem::replace(&mut searched, printout.screen.text.len());
                [&text, &unescaped].iter().any(|it| printout.screen_from(from).contains(*it))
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

fn value_at(driver: &Driver, location: &Location) -> Result<Value> {
    let byte = match *location {
        Location::Variable(ref name) => return driver.variables().get(name),
        Location::Address(ref name) => {
            let place = driver.address(name)?;
            place.bank.and(place.peek(driver.machine())).unwrap_or(driver.peek(place.address))
        }
        Location::Attribute(cell) => driver.machine().screen()[offset_of(cell)],
    };
    Ok(Value::Number(byte.into()))
}

/// Of a cell's attribute, in the screen.
fn offset_of((row, column): Cell) -> usize {
    attribute_offset(8 * usize::from(row), column.into())
}

fn shows(driver: &Driver, text: &str, at: Option<Cell>) -> bool {
    let screen = driver.screen_text();
    let has = |text: &str| at.map_or_else(|| screen.contains(text), |at| screen.has_at(text, at));
    has(text) || has(&driver.origin().unescaped(text))
}
