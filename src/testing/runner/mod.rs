//! Running the steps of one test.

mod expectations;

use super::failure::{Failure, Passed};
use super::screens::{self, Mismatch};
use super::script::{Act, Expectation, Settings, Step, Verb};
use crate::basic::Report;
use crate::driver::{DEFAULT_TIMEOUT, Driver, Outcome, Patience, Probes, Profile, Tones};
use crate::error::Result;
use crate::files;
use crate::machine::Keys;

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
}
