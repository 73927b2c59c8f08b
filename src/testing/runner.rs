//! Running the steps of one test.

use std::fmt::Write;

use super::screens::{self, Mismatch};
use super::script::{Act, Cell, Expectation, ScreenFile, Settings, Step, Verb};
use crate::basic::{Diagnostic, Place, Report, Source};
use crate::driver::{
    DEFAULT_TIMEOUT, Driver, Outcome, Patience, Probes, Profile, Tones, when_screen_changes,
};
use crate::error::Result;
use crate::files;
use crate::machine::Keys;

/// Why a step failed.
#[derive(Clone, Default)]
pub struct Failure {
    pub message: String,
    expected_and_actual: Option<(String, String)>,
    notes: Vec<String>,
    pub screen: Option<Box<Mismatch>>,
}

impl Failure {
    pub fn new(message: impl Into<String>) -> Self {
        Self { message: message.into(), ..Self::default() }
    }

    fn comparing(self, expected: impl ToString, actual: impl ToString) -> Self {
        Self { expected_and_actual: Some((expected.to_string(), actual.to_string())), ..self }
    }
}

type Passed = std::result::Result<(), Failure>;

pub struct Run {
    pub driver: Driver,
    pub probes: Probes,
    timeout: u64,
    /// A screen that differs is to be accepted.
    updates: bool,
    pub accepted: Vec<Mismatch>,
    /// An error report that only an `expect report` as the next step can excuse.
    error: Option<Report>,
    /// The last step counted frames, so a `hold` begins at once.
    is_counting_frames: bool,
}

impl Clone for Run {
    fn clone(&self) -> Self {
        let probes = Probes {
            tones: self.probes.tones.clone(),
            profile: self.probes.profile.clone(),
            ..Probes::default()
        };
        Self {
            driver: self.driver.clone(),
            probes,
            accepted: self.accepted.clone(),
            error: self.error.clone(),
            ..*self
        }
    }
}

impl Run {
    pub fn start(settings: &Settings, updates: bool, measures_coverage: bool) -> Result<Self> {
        let target = settings.target.as_ref().expect("a parsed test has a program");
        let driver = settings.setup().load(target.open()?)?.driver;
        let seconds =
            settings.timeout_milliseconds.map_or(DEFAULT_TIMEOUT, |it| it as f64 / 1000.0);
        let probes = Probes {
            tones: Some(Tones::default()),
            profile: measures_coverage.then(Profile::default),
            ..Probes::default()
        };
        let timeout = driver.frames_in(seconds);
        Ok(Self {
            driver,
            probes,
            timeout,
            updates,
            accepted: Vec::new(),
            error: None,
            is_counting_frames: false,
        })
    }

    /// Stops at the first step that fails.
    pub fn steps<'a>(&mut self, steps: &'a [Step]) -> std::result::Result<(), (&'a Step, Failure)> {
        steps.iter().try_for_each(|step| self.step(&step.verb).map_err(|failure| (step, failure)))
    }

    /// A test must not end on an error that nothing expected.
    pub fn end(&mut self) -> Passed {
        const TIME_TO_PRINT: u64 = 50;
        self.driver.run_until(TIME_TO_PRINT, Patience::Endless, &mut self.probes, |driver, _| {
            !driver.is_reporting()
        });
        self.no_error()
    }

    fn no_error(&mut self) -> Passed {
        match self.error.take().or_else(|| self.driver.take_error()) {
            Some(report) => Err(Failure::new(self.driver.describe(&Outcome::Error(report)))),
            None => Ok(()),
        }
    }

    fn step(&mut self, verb: &Verb) -> Passed {
        if !matches!(verb, Verb::Expect(Expectation::Report(_))) {
            self.no_error()?;
        }
        let outcome = match verb {
            Verb::Act(act) => self.act(act)?,
            Verb::WaitIdle => self.driver.settle(self.timeout, &mut self.probes),
            Verb::WaitFrames(frames) => self.driver.run_frames(*frames, &mut self.probes),
            Verb::WaitText(text) => {
                self.text(text, None, Patience::UntilWaiting).map(|()| Outcome::Met)?
            }
            Verb::Expect(expectation) => self.expect(expectation).map(|()| Outcome::Met)?,
            Verb::Screenshot(file) => {
                self.settle_for_picture()?;
                let written = files::write_with_folders(
                    &file.path,
                    &screens::capture(file.format, &self.driver),
                );
                written.map(|()| Outcome::Met).map_err(|error| Failure::new(error.to_string()))?
            }
        };
        self.is_counting_frames = matches!(
            verb,
            Verb::WaitFrames(_)
                | Verb::Act(Act::Hold(..) | Act::Type(_) | Act::Pointer(_) | Act::Stick(_))
        );
        match outcome {
            Outcome::Met => {}
            Outcome::Error(report) => self.error = Some(report),
            other => return Err(Failure::new(self.driver.describe(&other))),
        }
        Ok(())
    }

    fn act(&mut self, act: &Act) -> std::result::Result<Outcome, Failure> {
        let Self { driver, probes, timeout, .. } = self;
        probes.tones = Some(Tones::default());
        match *act {
            Act::Keys(ref strokes) => return Ok(driver.press(strokes.clone(), *timeout, probes)),
            Act::Command(ref strokes) => {
                return Ok(driver.command(strokes.clone(), *timeout, probes));
            }
            Act::Click(cell) => {
                return Ok(driver.press(
                    vec![driver.click_at(cell).map_err(Failure::new)?],
                    *timeout,
                    probes,
                ));
            }
            Act::Hold(keys, frames) => return Ok(self.hold(keys, frames)),
            Act::Poke(address, value) => driver.machine.poke(address, value),
            Act::Type(code) => driver.typist.type_now(&mut driver.machine, code),
            Act::Pointer(mouse) => {
                *driver
                    .machine
                    .devices
                    .mouse
                    .as_mut()
                    .ok_or(Failure::new("there is no mouse; add `mouse on`"))? = mouse
            }
            Act::Stick(stick) => driver.machine.devices.stick = stick,
        }
        driver.stir();
        Ok(Outcome::Met)
    }

    fn hold(&mut self, keys: Keys, frames: u64) -> Outcome {
        let Self { driver, probes, .. } = self;
        if !self.is_counting_frames {
            match driver.run_until(self.timeout, Patience::UntilWaiting, probes, |driver, _| {
                driver.is_listening()
            }) {
                Outcome::Met => {}
                other => return other,
            }
        }
        driver.typist.force(keys);
        let outcome = driver.run_frames(frames, probes);
        driver.typist.force(Keys::NONE);
        driver.stir();
        outcome
    }

    /// Runs until `holds`. The failure says why there was no use in running on.
    fn until(
        &mut self,
        patience: Patience,
        message: &str,
        holds: impl FnMut(&Driver, &Probes) -> bool,
    ) -> Passed {
        match self.driver.run_until(self.timeout, patience, &mut self.probes, holds) {
            Outcome::Met => Ok(()),
            outcome @ Outcome::Error(_) => Err(Failure {
                notes: vec![message.into()],
                ..Failure::new(self.driver.describe(&outcome))
            }),
            outcome => Err(Failure {
                notes: vec![self.driver.describe(&outcome)],
                ..Failure::new(message)
            }),
        }
    }

    fn expect(&mut self, expectation: &Expectation) -> Passed {
        use Patience::UntilIdle;
        match expectation {
            Expectation::Text { text, at } => self.text(text, *at, UntilIdle),
            Expectation::NoText { text, at } => {
                self.until(
                    UntilIdle,
                    "the program must be idle before text can be absent",
                    |driver, _| driver.is_idle(UntilIdle),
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
                    self.until(UntilIdle, &format!("{name} has another value"), |driver, _| {
                        actual(driver).as_ref() == Ok(&expected)
                    });
                passed.map_err(|failure| {
                    failure.comparing(expected, actual(&self.driver).unwrap_or_else(|why| why))
                })
            }
            Expectation::Peek(address, value) => {
                let passed = self.until(
                    UntilIdle,
                    &format!("address {address} holds another value"),
                    |driver, _| driver.machine.peek(*address) == *value,
                );
                passed
                    .map_err(|failure| failure.comparing(value, self.driver.machine.peek(*address)))
            }
            Expectation::Report(start) => self.report(start),
            Expectation::Beep(hertz) => {
                let passed = self.until(UntilIdle, "that pitch was not heard", |_, probes| {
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

    fn text(&mut self, text: &str, at: Option<Cell>, patience: Patience) -> Passed {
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
        let passed = self.until(Patience::UntilIdle, "the program has not ended", |driver, _| {
            driver.report().is_some()
        });
        self.error = None;
        self.driver.take_error();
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
        let expected = screens::Expected::read(file);
        let before = self.clone();
        let mut failure = match &expected {
            Ok(expected) => match self.until(
                Patience::UntilIdle,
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
        if self.updates {
            self.accepted.push(mismatch);
            return Ok(());
        }
        failure.notes.extend(mismatch.notes());
        let failure = failure.comparing(file.path.display(), mismatch.actual_path().display());
        Err(Failure { screen: Some(mismatch.into()), ..failure })
    }

    /// A program that is never idle, such as an animation, is pictured as it is now.
    fn settle_for_picture(&mut self) -> Passed {
        let before = self.clone();
        match self.driver.settle(self.timeout, &mut self.probes) {
            Outcome::Met => {}
            Outcome::Timeout => *self = before,
            other => return Err(Failure::new(self.driver.describe(&other))),
        }
        Ok(())
    }

    /// The script's line, what was expected and found, the BASIC line, and the screen.
    pub fn explain(&self, failure: &Failure, step: Option<&Step>, script: &Source) -> String {
        let compared = failure.expected_and_actual.iter().flat_map(|(expected, actual)| {
            [format!("expected: {expected}"), format!("  actual: {actual}")]
        });
        let mut notes: Vec<String> = compared.chain(failure.notes.clone()).collect();
        let error = self.driver.report().filter(|report| report.is_error());
        notes.extend(error.is_none().then(|| self.running_line()));
        let span = step.map(|step| step.span.clone());
        let mut text = Diagnostic { span, notes, ..Diagnostic::error("test", &failure.message) }
            .render(script)
            + "\n";
        text.extend(error.map(|report| self.driver.explain(report) + "\n"));

        let edge = format!("   +{}+\n", "-".repeat(32));
        text += &edge;
        for (row, line) in self.driver.screen_text().to_string().lines().enumerate() {
            let _ = writeln!(text, "{row:2} |{line:32}|");
        }
        text + &edge
    }

    fn running_line(&self) -> String {
        let place = self
            .driver
            .report()
            .map_or_else(|| Place::current(&self.driver.machine), |report| report.place);
        let source = self.driver.origin.listing.as_ref().and_then(|listing| {
            let line = listing.source.line_of(listing.statement(place)?.0.start);
            Some(format!(
                " ({}:{line}): {}",
                listing.source.name,
                listing.source.text[listing.source.line(line)].trim()
            ))
        });
        format!("BASIC was at {place}{}", source.unwrap_or_default())
    }
}

fn shows(driver: &Driver, text: &str, at: Option<Cell>) -> bool {
    let screen = driver.screen_text();
    at.map_or_else(|| screen.contains(text), |at| screen.has_at(text, at))
}
