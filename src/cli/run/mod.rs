//! `typein run`: setting the machine up, and the rules for stopping.

use std::path::PathBuf;

use super::args::{OutputArgs, RunArgs};
use super::outputs::Outputs;
use super::{Status, interrupt, terminal};
use crate::diagnostic::Diagnostic;
use crate::driver::{DEFAULT_TIMEOUT, Driver, GAMES, Loaded, Outcome, Patience, Setup, Target};
use crate::error::{Error, ErrorKind, Result};
use crate::files::{self, Content, Opened};
use crate::machine::Exposure;

pub fn run(args: &RunArgs) -> Result<Status> {
    let target =
        args.file.clone().map_or(Target::Game(args.game.unwrap_or(&GAMES[0])), Target::File);
    protect_inputs(args)?;
    let (setup, opened) = (setup(args)?, target.open()?);
    let mut session = Session {
        args,
        outputs: Outputs::open(&args.outputs, &target)?,
        has_looked: false,
        end: None,
    };
    interrupt::watch();
    if args.headless {
        headless(session.begin(setup.load(opened)?), session)
    } else {
        window::play(target, opened, setup, session)
    }
}

/// Only `--save` and `--tape-out` have any business writing to a file that the run reads.
fn protect_inputs(args: &RunArgs) -> Result<()> {
    let OutputArgs { screenshot, transcript, printer, wav, gif, .. } = &args.outputs;
    let inputs = [&args.file, &args.hardware.rom, &args.hardware.tape];
    let outputs = [transcript, printer, wav, gif, &args.window.record].into_iter().flatten();
    let is_input =
        |output: &&PathBuf| inputs.into_iter().flatten().any(|input| files::is_same(input, output));
    match outputs.chain(screenshot.iter().map(|(path, _)| path)).find(is_input) {
        Some(path) => {
            Err(Error::in_file(path.display(), "it is an input of this run, and would be lost"))
        }
        None => Ok(()),
    }
}

fn setup(args: &RunArgs) -> Result<Setup> {
    let hardware = &args.hardware;
    let rom = hardware
        .rom
        .as_ref()
        .map(|path| files::read(path).map(|image| (path.display().to_string(), image)))
        .transpose()?;
    let tape = hardware.tape.as_deref().map(Opened::open).transpose()?.map(|opened| {
        let Opened { name, content, notices } = opened;
        terminal::report(&notices);
        let Content::Tape(file) = content else {
            return Err(Error::in_file(name, "it is not a tape"));
        };
        terminal::report(&file.faults(&name));
        Ok(file.tape.into())
    });
    Ok(Setup {
        rom,
        tape: tape.transpose()?,
        seed: args.seed,
        issue2: hardware.issue2,
        joystick: hardware.joystick,
        mouse: hardware.mouse,
        plays_every_pulse: hardware.no_fast_load,
        ..args.reading.setup()
    })
}

#[derive(Clone, Copy, PartialEq)]
enum End {
    UntilMet,
    FramesReached,
    Interrupted,
}

/// What a run is the same in, with a window or without.
struct Session<'a> {
    args: &'a RunArgs,
    outputs: Outputs<'a>,
    /// The screen has been searched for `--until`, and need not be again until it changes.
    has_looked: bool,
    end: Option<End>,
}

impl Session<'_> {
    fn begin(&mut self, Loaded { mut driver, notices }: Loaded) -> Driver {
        terminal::report(&notices);
        driver.typist.extend(self.args.keys.iter().flat_map(|keys| keys.0.clone()));
        driver
    }

    fn has_ended(&mut self, driver: &Driver) -> bool {
        let must_look = !std::mem::replace(&mut self.has_looked, true) || driver.screen_changed();
        if must_look
            && self.args.until.as_ref().is_some_and(|text| driver.screen_text().contains(text))
        {
            self.end.get_or_insert(End::UntilMet);
        } else if self.args.frames.is_some_and(|frames| driver.frames >= frames) {
            self.end.get_or_insert(End::FramesReached);
        } else if interrupt::has_come() {
            self.end.get_or_insert(End::Interrupted);
        }
        self.end.is_some()
    }

    /// The files are written however the run ended.
    fn finish(self, driver: &mut Driver, outcome: Result<()>) -> Result<Status> {
        let exposure =
            if self.end == Some(End::FramesReached) { Exposure::Beam } else { Exposure::Settled };
        let mut written = self.outputs.finish(driver, exposure);
        if self.args.headless {
            written = written.and(terminal::result(&driver.screen_text().to_string()));
        }
        // A write that ended the run is tried again above, and may fail in the same words.
        if let (Err(error), Err(unwritten)) = (&outcome, &written) {
            let unwritten = unwritten.diagnostics();
            terminal::report(error.diagnostics().iter().filter(|it| !unwritten.contains(it)));
        }
        written.and(outcome)?;
        match (self.end, &self.args.until) {
            (Some(End::Interrupted), _) => Ok(Status::Interrupted),
            (Some(End::UntilMet), _) | (_, None) => Ok(Status::Done),
            (_, Some(text)) => Err(Error::new(
                ErrorKind::Timeout,
                [Diagnostic::error("until", format!("the screen never showed {text:?}"))
                    .in_file(&driver.origin.name)],
            )),
        }
    }
}

fn headless(mut driver: Driver, mut session: Session) -> Result<Status> {
    let outcome = run_headless(&mut driver, &mut session);
    session.finish(&mut driver, outcome)
}

fn run_headless(driver: &mut Driver, session: &mut Session) -> Result<()> {
    let RunArgs { frames, until, timeout, .. } = session.args;
    let patience = match (frames, until) {
        (Some(_), _) => Patience::Endless,
        (None, Some(_)) => Patience::UntilWaiting,
        (None, None) => Patience::UntilIdle,
    };
    let seconds = timeout.unwrap_or(if frames.is_some() { f64::INFINITY } else { DEFAULT_TIMEOUT });
    let last_frame = driver.frames_in(seconds);
    while !session.has_ended(driver) {
        let (kind, message) = match driver.obstacle(patience) {
            Some(Outcome::Error(report)) => (ErrorKind::Program, driver.explain(&report)),
            Some(Outcome::Starved) if driver.origin.damage.is_some() => {
                (ErrorKind::Input, driver.origin.starvation())
            }
            Some(Outcome::Starved) => (ErrorKind::Timeout, driver.origin.starvation()),
            Some(_) => break,
            None if driver.frames >= last_frame => {
                let keys =
                    if driver.typist.has_queue() { ", with keys still to press" } else { "" };
                (
                    ErrorKind::Timeout,
                    Diagnostic::error(
                        "timeout",
                        format!("the timeout of {seconds} emulated seconds ran out{keys}"),
                    )
                    .in_file(&driver.origin.name),
                )
            }
            None => {
                terminal::report(&session.outputs.frame(driver)?);
                continue;
            }
        };
        return Err(Error::new(kind, [message]));
    }
    Ok(())
}

#[cfg(feature = "window")]
mod window;

#[cfg(not(feature = "window"))]
mod window {
    use super::{Error, Opened, Result, Session, Setup, Status, Target};

    pub fn play(_: Target, _: Opened, _: Setup, _: Session) -> Result<Status> {
        Err(Error::input("this typein was built without a window; use --headless"))
    }
}
