//! `typein run`: setting the machine up, and the rules for stopping.

mod plan;

use super::args::{BreakArg, RunArgs};
use super::outputs::Outputs;
use super::{Status, interrupt, terminal};
use crate::diagnostic::{Code, Diagnostic};
use crate::driver::{Breakpoints, Driver, GAMES, GiveUp, Input, Loaded, Outcome, Probes, Target};
use crate::error::{Error, ErrorKind, Result};
use crate::files;
use crate::formats::{Content, Opened};
use crate::machine::{Exposure, Model};
use crate::player::{self, JoystickKind};
use crate::setup::Setup;

pub fn run(args: &RunArgs) -> Result<Status> {
    let game = || Target::Game(args.game.unwrap_or(&GAMES[0]));
    let target = (!args.prompt).then(|| args.file.clone().map_or_else(game, Target::File));
    let setup = args.setup.setup()?;
    // A file that is watched may yet be mended.
    let may_be_mended = args.window.watch && args.file.iter().all(|it| it.is_file());
    let open = |target| files::with_symbols(files::open_target(target)?, &setup);
    let opened = match target.as_ref().map(open).transpose() {
        Err(error) if !(may_be_mended || args.window.show_errors) => return Err(error),
        opened => opened,
    };
    plan::check(args, opened.as_ref().ok().and_then(Option::as_ref))?;
    let stem = target.as_ref().map_or("typein".into(), Target::stem);
    let outputs = Outputs::open(&args.outputs, stem)?;
    let mut run = RunState { args, outputs, has_looked: false, end: None };
    interrupt::watch();
    if !args.headless {
        return window::play(player::Options { target, setup, ..Default::default() }, opened, run);
    }
    let opened = opened?;
    refuse_unused_options(args, opened.as_ref())?;
    let driver = load(&mut run, &setup, opened)?.driver;
    if args.outputs.disk_out.is_some() && driver.disk().is_none() {
        return Err(Error::input("--disk-out needs a disk in the drive, as FILE or from --disk"));
    }
    headless(driver, run)
}

/// In a window they would serve for the next file that is opened.
fn refuse_unused_options(args: &RunArgs, opened: Option<&Opened>) -> Result<()> {
    if !opened.is_some_and(|it| matches!(it.content, Content::Text(_))) {
        args.setup.reading.require_none_for_listings()?;
    }
    if let Some(JoystickKind::Keys(_)) = args.setup.joystick {
        return Err(Error::input("a joystick that presses keys applies only in a window"));
    }
    Ok(())
}

/// With nothing opened, it is a plain machine.
fn load(run: &mut RunState, setup: &Setup, opened: Option<Opened>) -> Result<Loaded> {
    prepare(run, setup.load_or(opened, Model::default())?)
}

/// Checks a program's breakpoints, gives it its keys, and prints the notices about it.
fn prepare(run: &mut RunState, mut loaded: Loaded) -> Result<Loaded> {
    let args = run.args;
    if let Some(repeated) = loaded.driver.repeated_save() {
        loaded.notices.push(repeated.notice().with_help("the window offers the newest"));
    }
    terminal::report(&loaded.notices);
    run.outputs.disk_out.check(&loaded.driver)?;
    check_breakpoints(args, &loaded.driver)?;
    if let Some(keys) = &args.keys {
        loaded.driver.apply(&Input::Keys(keys.0.clone()))?;
    }
    Ok(loaded)
}

/// A line may be loaded later from a tape, so only a listing with no tape must have it now.
fn check_breakpoints(args: &RunArgs, driver: &Driver) -> Result<()> {
    let is_whole = driver.origin().listing.is_some() && args.setup.tape.is_none();
    for place in &args.breaks {
        let outcome = match place {
            BreakArg::Code(name) => driver.address(name).map(drop),
            BreakArg::Line(name) => match driver.line_number(name) {
                Ok(line) if is_whole && !driver.has_line(line) => {
                    Err(Error::input(format!("there is no line {line}")))
                }
                found => found.map(drop),
            },
        };
        outcome
            .map_err(|cause| Error::in_file(&driver.origin().name, format!("--break: {cause}")))?;
    }
    Ok(())
}

#[derive(Clone, Copy, PartialEq)]
enum End {
    Breakpoint,
    UntilMet,
    FramesReached,
    Interrupted,
}

/// The parts of a run that are the same with a window and without one.
struct RunState<'a> {
    args: &'a RunArgs,
    outputs: Outputs<'a>,
    /// The screen has been searched for `--until`, and need not be again until it changes.
    has_looked: bool,
    end: Option<End>,
}

impl RunState<'_> {
    fn probes(&self) -> Probes {
        let mut lines = Vec::new();
        let mut addresses = Vec::new();
        for place in &self.args.breaks {
            match place.clone() {
                BreakArg::Line(name) => lines.push(name),
                BreakArg::Code(name) => addresses.push(name),
            }
        }
        let breakpoints = Breakpoints::Places { lines, addresses };
        Probes { breakpoints, ..Outputs::probes(&self.args.outputs) }
    }

    fn has_ended(&mut self, driver: &Driver) -> bool {
        let must_look = !std::mem::replace(&mut self.has_looked, true) || driver.screen_changed();
        if driver.is_at_breakpoint() {
            self.end.get_or_insert(End::Breakpoint);
        } else if must_look
            && self.args.until.as_ref().is_some_and(|text| driver.screen_text().contains(text))
        {
            self.end.get_or_insert(End::UntilMet);
        } else if self.args.frames.is_some_and(|frames| driver.frames() >= frames) {
            self.end.get_or_insert(End::FramesReached);
        } else if interrupt::has_come() {
            self.end.get_or_insert(End::Interrupted);
        }
        self.end.is_some()
    }

    /// The files are written however the run ended.
    fn finish(self, driver: &Driver, probes: &mut Probes, outcome: Result<()>) -> Result<Status> {
        let exposure =
            if self.end == Some(End::FramesReached) { Exposure::Beam } else { Exposure::Settled };
        let mut written = self.outputs.finish(driver, probes, exposure);
        if self.end == Some(End::Breakpoint) {
            terminal::report([&driver.explain_breakpoint()]);
        }
        if self.args.headless {
            written = written.and(terminal::result(&driver.screen_text().to_string()));
        }
        // A write that ended the run is tried again above, and may fail in the same way.
        if let (Err(error), Err(unwritten)) = (&outcome, &written) {
            let unwritten = unwritten.diagnostics();
            terminal::report(error.diagnostics().iter().filter(|it| !unwritten.contains(it)));
        }
        written.and(outcome)?;
        let error = match (self.end, &self.args.until, self.args.breaks.first()) {
            (Some(End::Interrupted), ..) => return Ok(Status::Interrupted),
            (Some(End::UntilMet | End::Breakpoint), ..) | (_, None, None) => {
                return Ok(Status::Done);
            }
            (_, Some(text), _) => {
                Diagnostic::error(Code::Until, format!("the screen never showed {text:?}"))
            }
            (_, None, Some(line)) => {
                Diagnostic::error(Code::Break, format!("{line} was never reached"))
            }
        };
        Err(Error::new(ErrorKind::Timeout, [driver.locate(error)]))
    }
}

fn headless(mut driver: Driver, mut run: RunState) -> Result<Status> {
    // A window makes its recording from its timeline, which knows what has been rewound.
    let rzx = run.args.outputs.rzx.as_ref().map(|_| Box::default());
    let probes = &mut Probes { rzx, ..run.probes() };
    let outcome = run_headless(&mut driver, probes, &mut run);
    run.finish(&driver, probes, outcome)
}

fn run_headless(driver: &mut Driver, probes: &mut Probes, run: &mut RunState) -> Result<()> {
    let RunArgs { frames, until, timeout, .. } = run.args;
    let give_up = match (frames, until) {
        (Some(_), _) => GiveUp::Never,
        (None, Some(_)) => GiveUp::WhenWaiting,
        (None, None) if !run.args.breaks.is_empty() => GiveUp::WhenWaiting,
        (None, None) => GiveUp::WhenIdle,
    };
    let usual_timeout = if frames.is_some() { f64::INFINITY } else { driver.default_timeout() };
    let seconds = timeout.unwrap_or(usual_timeout);
    let mut recorded = Ok(());
    let mut outcome =
        driver.run_until(driver.frames_in(seconds), give_up, probes, |driver, probes| {
            if driver.frames() > 0 {
                recorded = run.outputs.add_frame(driver, probes).map(|it| terminal::report(&it));
            }
            recorded.is_err() || run.has_ended(driver)
        });
    recorded?;
    terminal::report(&driver.take_notices());
    run.end = run.end.or((outcome == Outcome::Breakpoint).then_some(End::Breakpoint));
    // A fault in the very last frame still counts.
    if let (Some(fault), Some(End::FramesReached)) = (driver.take_fault(), run.end) {
        outcome = Outcome::Fault(fault);
    }
    let origin = driver.origin();
    let (kind, error) = match outcome {
        Outcome::Fault(fault) => (fault.kind(), driver.explain(&fault)),
        Outcome::OutOfTape if origin.damage.is_some() => (ErrorKind::Input, origin.out_of_tape()),
        Outcome::OutOfTape => (ErrorKind::Timeout, driver.locate(origin.out_of_tape())),
        Outcome::Timeout => {
            let keys = if driver.has_queued_strokes() { ", with keys still to press" } else { "" };
            let message = format!("the timeout of {seconds} emulated seconds ran out{keys}");
            (ErrorKind::Timeout, driver.locate(Diagnostic::error(Code::Timeout, message)))
        }
        _ => return Ok(()),
    };
    Err(Error::new(kind, [error]))
}

#[cfg(feature = "window")]
mod window;

#[cfg(not(feature = "window"))]
mod window {
    use super::{Error, Opened, Result, RunState, Status, player};

    pub fn play(_: player::Options, _: Result<Option<Opened>>, _: RunState) -> Result<Status> {
        Err(Error::input("this typein was built without a window; use --headless"))
    }
}
