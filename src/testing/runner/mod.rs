//! Running the steps of one test.

mod expectations;
mod machine_code;
mod pictures;
mod play;

use std::sync::Arc;

use super::failure::{Failure, Passed};
use super::screens::{Mismatch, NewScreens};
use super::script::{Act, CodeStep, Expectation, Step, Verb, When};
use super::settings::Settings;
use crate::basic::{Constant, LineName, Value, charset};
use crate::diagnostic::Diagnostic;
use crate::driver::{
    CALL_TIMEOUT, Driver, Fault, GiveUp, Input, Loaded, Outcome, Printout, Probes, Profile,
    ScreenText, Stroke, Tones, open_disk, spelt_out,
};
use crate::error::Result;
use crate::files;
use crate::machine::Keys;

#[derive(Clone, Default)]
pub struct Mode {
    /// A screen that differs from the expected one is noted, and the test goes on.
    pub accepts_screens: bool,
    pub new_screens: Arc<NewScreens>,
    pub measures_coverage: bool,
}

#[derive(Clone)]
pub struct Run {
    pub driver: Driver,
    pub probes: Probes,
    timeout: u64,
    call_timeout: u64,
    /// The T-states of the last `call`.
    last_call: Option<u64>,
    mode: Mode,
    pub accepted: Vec<Mismatch>,
    /// The screen when the last step that waits began, and the frame.
    pub began: Option<(ScreenText, u64)>,
    /// A fault that only an `expect report` as the next step can excuse.
    error: Option<Fault>,
    /// The last step counted frames, so a `hold` begins at once.
    is_counting_frames: bool,
}

impl Run {
    /// Also returns the notices about its program.
    pub fn start(settings: &Settings, mode: Mode) -> Result<(Self, Vec<Diagnostic>)> {
        let target = settings.target.as_ref().expect("a parsed test has a program");
        let setup = settings.read_setup()?;
        let Loaded { driver, notices } =
            setup.load(files::with_symbols(files::open_target(target)?, &setup)?)?;
        let seconds = settings.timeout_milliseconds.map(|it| it as f64 / 1000.0);
        let probes = Probes {
            tones: Some(Tones::default()),
            profile: mode.measures_coverage.then(Profile::default),
            printout: settings.keeps_transcript.then(Printout::default),
            ..Probes::default()
        };
        let [timeout, call_timeout] = [driver.default_timeout(), CALL_TIMEOUT]
            .map(|usual| driver.frames_in(seconds.unwrap_or(usual)));
        let run = Self {
            driver,
            probes,
            timeout,
            call_timeout,
            last_call: None,
            mode,
            accepted: Vec::new(),
            began: None,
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
            let has_printed = |driver: &Driver, _: &mut Probes| driver.coming_report().is_none();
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

    fn step(&mut self, Step { verb, .. }: &Step) -> Passed {
        self.began = None;
        if !matches!(verb, Verb::Expect(Expectation::Report(_), _)) {
            self.no_error()?;
        }
        if let Verb::Expect(_, When::ByRest | When::Within(_))
        | Verb::WaitText(_)
        | Verb::WaitValue(..)
        | Verb::WaitLine(_) = verb
        {
            self.began = Some((self.driver.screen_text(), self.driver.frames()));
        }
        match verb {
            Verb::Act(act) => self.act(act)?,
            Verb::WaitIdle => self.go(Driver::run_until_idle)?,
            Verb::WaitFrames(count) => self.go(|it, _, probes| it.run_frames(*count, probes))?,
            Verb::WaitText(text) => self.text(text, None, When::Eventually)?,
            Verb::WaitValue(location, wanted) => self.value(location, wanted, When::Eventually)?,
            Verb::WaitLine(name) => self.wait_line(name)?,
            Verb::Code(step) => self.code_step(step)?,
            Verb::Expect(expectation, when) => {
                self.expect(expectation, self.after_any_call(*when))?
            }
            Verb::Screenshot(file, when) => self.screenshot(file, self.after_any_call(*when))?,
        }
        self.is_counting_frames = match verb {
            Verb::Act(Act::Input(Input::Poke(_))) => false,
            Verb::WaitFrames(_) | Verb::WaitLine(_) | Verb::WaitValue(..) => true,
            Verb::Act(Act::Hold(..) | Act::Input(_)) | Verb::Code(CodeStep::Wait(_)) => true,
            // These take no time, so they do not spoil a count.
            Verb::Expect(_, When::Now) | Verb::Screenshot(_, When::Now) => self.is_counting_frames,
            Verb::Act(Act::SetVariable(..) | Act::Tape(_) | Act::Disk(_)) => {
                self.is_counting_frames
            }
            _ => false,
        };
        Ok(())
    }

    /// `wait` is given the driver, the timeout and the probes. A fault is left for the next step.
    fn go(&mut self, wait: impl FnOnce(&mut Driver, u64, &mut Probes) -> Outcome) -> Passed {
        match wait(&mut self.driver, self.timeout, &mut self.probes) {
            Outcome::Met => {}
            Outcome::Fault(fault) => self.error = Some(fault),
            other => return Err(Failure::new(self.driver.describe(&other))),
        }
        Ok(())
    }

    fn act(&mut self, act: &Act) -> Passed {
        self.probes.tones = Some(Tones::default());
        let input = match act {
            Act::Keys(keys) => {
                return self.go(|it, most, probes| it.press(keys.clone(), most, probes));
            }
            Act::Command(line) => {
                let line = self.with_escapes(line);
                return self.go(|it, most, probes| it.command(line, most, probes));
            }
            Act::Click(cell) => {
                return self.act(&Act::Keys(self.driver.click_at(*cell).map_err(Failure::new)?));
            }
            Act::Hold(keys, frames) => return self.hold(*keys, *frames),
            Act::SetVariable(name, value) => {
                self.go(Driver::finish_statement)?;
                self.no_error()?;
                let value = self.driver.origin().as_in_listing(&value.clone().value());
                Input::Variable(name.clone(), Constant::of(&value).map_err(Failure::new)?)
            }
            Act::Tape(path) => Input::InsertTape(files::open_tape(path).map_err(Failure::new)?.0),
            Act::Disk(path) => {
                Input::InsertDisk(files::open(path).and_then(open_disk).map_err(Failure::new)?.0)
            }
            Act::Input(input) => input.clone(),
        };
        self.driver.apply(&input).map_err(|cause| {
            let help = matches!(input, Input::Mouse(_)).then_some("add `mouse on`");
            Failure { help, ..Failure::new(cause) }
        })
    }

    fn with_escapes(&self, line: &[Stroke]) -> Vec<Stroke> {
        let typed = line.iter().filter_map(|it| {
            if let Stroke::Character(code) = it { charset::to_unicode(*code) } else { None }
        });
        let Value::Text(text) = self.driver.origin().as_in_listing(&Value::Text(typed.collect()))
        else {
            return line.into();
        };
        spelt_out(&text).ok().filter(|it| it.len() < line.len()).unwrap_or(line.into())
    }

    fn hold(&mut self, keys: Keys, frames: u64) -> Passed {
        let must_wait = !self.is_counting_frames;
        self.go(|driver, timeout, probes| {
            let is_ready = |it: &Driver, _: &mut Probes| !must_wait || it.is_listening();
            match driver.run_until(timeout, GiveUp::WhenWaiting, probes, is_ready) {
                Outcome::Met => driver.hold_for(keys, frames, probes),
                other => other,
            }
        })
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
