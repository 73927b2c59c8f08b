//! Running the steps of one test.

mod expectations;
mod pictures;

pub use pictures::LateScreen;

use std::ops::Range;
use std::sync::Arc;

use super::failure::{Failure, Passed};
use super::screens::{Mismatch, NewScreens};
use super::script::{Act, Expectation, Settings, Step, Verb, When};
use crate::basic::LineName;
use crate::diagnostic::Diagnostic;
use crate::driver::{
    DEFAULT_TIMEOUT, Driver, Fault, GiveUp, Loaded, Outcome, Printout, Probes, Profile, ScreenText,
    Tones,
};
use crate::error::Result;
use crate::files;
use crate::machine::Keys;
use crate::setup::Setup;

#[derive(Clone, Default)]
pub struct Mode {
    /// A screen that differs from the expected one is noted, and the test goes on.
    pub accepts_screens: bool,
    pub new_screens: Arc<NewScreens>,
    pub measures_coverage: bool,
}

pub struct Run {
    pub driver: Driver,
    pub probes: Probes,
    timeout: u64,
    mode: Mode,
    pub accepted: Vec<Mismatch>,
    pub late_screens: Vec<LateScreen>,
    /// The screen when the last step that waits began, and the frame.
    pub began: Option<(ScreenText, u64)>,
    /// Of the step that is running.
    span: Range<usize>,
    /// A fault that only an `expect report` as the next step can excuse.
    error: Option<Fault>,
    /// The last step counted frames, so a `hold` begins at once.
    is_counting_frames: bool,
}

impl Clone for Run {
    fn clone(&self) -> Self {
        let probes = Probes {
            tones: self.probes.tones.clone(),
            profile: self.probes.profile.clone(),
            printout: self.probes.printout.clone(),
            ..Probes::default()
        };
        Self {
            driver: self.driver.clone(),
            probes,
            mode: self.mode.clone(),
            accepted: self.accepted.clone(),
            late_screens: self.late_screens.clone(),
            began: self.began.clone(),
            span: self.span.clone(),
            error: self.error.clone(),
            ..*self
        }
    }
}

impl Run {
    /// Also returns the notices about its program.
    pub fn start(settings: &Settings, mode: Mode) -> Result<(Self, Vec<Diagnostic>)> {
        let target = settings.target.as_ref().expect("a parsed test has a program");
        let tape = settings.tape.as_deref().map(files::read_named).transpose()?;
        let setup = Setup { tape, ..settings.setup() };
        let Loaded { driver, notices } = setup.load(files::open_target(target)?)?;
        let seconds =
            settings.timeout_milliseconds.map_or(DEFAULT_TIMEOUT, |it| it as f64 / 1000.0);
        let probes = Probes {
            tones: Some(Tones::default()),
            profile: mode.measures_coverage.then(Profile::default),
            printout: settings.keeps_transcript.then(Printout::default),
            ..Probes::default()
        };
        let timeout = driver.frames_in(seconds);
        let run = Self {
            driver,
            probes,
            timeout,
            mode,
            accepted: Vec::new(),
            late_screens: Vec::new(),
            began: None,
            span: 0..0,
            error: None,
            is_counting_frames: false,
        };
        Ok((run, notices))
    }

    /// Stops at the first step that fails.
    pub fn steps<'a>(&mut self, steps: &'a [Step]) -> std::result::Result<(), (&'a Step, Failure)> {
        steps.iter().try_for_each(|step| self.step(step).map_err(|failure| (step, failure)))
    }

    /// A test must not end on an error that nothing expected. One that has no steps of its own
    /// checks only that, so its program first runs until it is idle, or for the whole timeout.
    pub fn end(&mut self, has_no_steps: bool) -> Passed {
        self.began = None;
        self.no_error()?;
        let outcome = if has_no_steps {
            self.driver.run_until_idle(self.timeout, &mut self.probes)
        } else {
            let most_frames = self.driver.frames_in(1.0);
            let has_printed = |driver: &Driver, _: &mut Probes| !driver.is_reporting();
            self.driver.run_until(most_frames, GiveUp::Never, &mut self.probes, has_printed)
        };
        match outcome {
            Outcome::Met | Outcome::Timeout => self.no_error(),
            other => Err(Failure::new(self.driver.describe(&other))),
        }
    }

    fn no_error(&mut self) -> Passed {
        match self.error.take().or_else(|| self.driver.take_fault()) {
            Some(fault) => Err(Failure::new(self.driver.describe(&Outcome::Fault(fault)))),
            None => Ok(()),
        }
    }

    fn step(&mut self, Step { span, verb }: &Step) -> Passed {
        (self.span, self.began) = (span.clone(), None);
        if !matches!(verb, Verb::Expect(Expectation::Report(_), _)) {
            self.no_error()?;
        }
        if let Verb::Expect(_, When::Eventually(_) | When::Within(_))
        | Verb::WaitText(_)
        | Verb::WaitLine(_) = verb
        {
            self.began = Some((self.driver.screen_text(), self.driver.frames()));
        }
        let outcome = match verb {
            Verb::Act(act) => self.act(act)?,
            Verb::WaitIdle => self.driver.run_until_idle(self.timeout, &mut self.probes),
            Verb::WaitFrames(frames) => self.driver.run_frames(*frames, &mut self.probes),
            Verb::WaitText(text) => self
                .text(text, None, When::Eventually(GiveUp::WhenWaiting))
                .map(|()| Outcome::Met)?,
            Verb::WaitLine(name) => self.wait_line(name).map(|()| Outcome::Met)?,
            Verb::Expect(expectation, when) => {
                self.expect(expectation, *when).map(|()| Outcome::Met)?
            }
            Verb::Screenshot(file, when) => self.screenshot(file, *when).map(|()| Outcome::Met)?,
        };
        self.is_counting_frames = match verb {
            Verb::WaitFrames(_) | Verb::WaitLine(_) => true,
            Verb::Act(Act::Hold(..) | Act::Type(_) | Act::Pointer(_) | Act::Stick(_)) => true,
            // These take no time, so they do not spoil a count.
            Verb::Expect(_, When::Now) | Verb::Screenshot(_, When::Now) => self.is_counting_frames,
            Verb::Act(Act::SetVariable(..) | Act::Tape(_)) => self.is_counting_frames,
            _ => false,
        };
        match outcome {
            Outcome::Met => {}
            Outcome::Fault(fault) => self.error = Some(fault),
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
                    driver.click_at(cell).map_err(Failure::new)?,
                    *timeout,
                    probes,
                ));
            }
            Act::Hold(keys, frames) => return Ok(self.hold(keys, frames)),
            Act::Poke(address, value) => driver.poke(address, value),
            Act::SetVariable(ref name, ref value) => {
                match driver.finish_statement(*timeout, probes) {
                    Outcome::Met => driver.set_variable(name, value).map_err(Failure::new)?,
                    other => return Err(Failure::new(driver.describe(&other))),
                }
            }
            Act::Tape(ref path) => {
                driver.insert_tape(
                    files::open_tape(path).map_err(|it| Failure::new(it.to_string()))?.0,
                );
            }
            Act::Type(code) => driver.type_now(code),
            Act::Pointer(mouse) if driver.set_mouse(mouse) => {}
            Act::Pointer(_) => return Err(Failure::new("there is no mouse; add `mouse on`")),
            Act::Stick(stick) => driver.set_stick(stick),
        }
        driver.wake();
        Ok(Outcome::Met)
    }

    fn hold(&mut self, keys: Keys, frames: u64) -> Outcome {
        let Self { driver, probes, .. } = self;
        if !self.is_counting_frames {
            match driver.run_until(self.timeout, GiveUp::WhenWaiting, probes, |driver, _| {
                driver.is_listening()
            }) {
                Outcome::Met => {}
                other => return other,
            }
        }
        driver.hold_for(keys, frames, probes)
    }

    fn wait_line(&mut self, name: &LineName) -> Passed {
        let Self { driver, probes, .. } = self;
        let line = driver.line_number(name).map_err(Failure::new)?;
        let outcome = driver.run_to_line(line, self.timeout, probes);
        let message = match outcome {
            Outcome::Met => return Ok(()),
            _ if driver.has_line(line) => format!("{name} was not reached"),
            _ => format!("there is no line {line}"),
        };
        Err(Failure { notes: vec![driver.describe(&outcome)], ..Failure::new(message) })
    }
}
