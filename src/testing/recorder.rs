//! Turns a game played in the window into a script.
//!
//! The script is first written as a person would write it, with `keys` and `command`, and replayed.
//! If the game depends on timing, as one that seeds RND from FRAMES does, that gives another screen;
//! then every change of input is written with its frame.

use std::path::Path;

use super::parser::parse;
use super::runner::{Mode, Run};
use super::words::quoted;
use super::{screens, settings};
use crate::basic::charset::{self, ENTER};
use crate::diagnostic::{Code, Diagnostic, Source};
use crate::driver::{
    Driver, Input, Probes, ScreenFormat, Stroke, Target, Wait, chord_of, write_chord,
};
use crate::error::Result;
use crate::files;
use crate::machine::{Keys, Mouse, Stick};
use crate::setup::Setup;

/// Writes the script at `path`, and its last screen beside it. Each input was given just before its
/// frame. Returns notices.
pub fn record(
    path: &Path,
    may_overwrite: bool,
    target: &Target,
    setup: &Setup,
    start: &Driver,
    inputs: &[(u64, Input)],
    mut last_frame: u64,
) -> Result<Vec<Diagnostic>> {
    let mut setup = setup.clone();
    let mut notices = Vec::new();
    // The window may have chosen the machine that it remembers, which a script would not.
    let unaided = files::open_target(target).and_then(|opened| setup.load(opened));
    if unaided.is_ok_and(|it| it.driver.model() != start.model()) {
        setup.model = Some(start.model());
    }
    for (frame, input) in inputs {
        match (frame, input) {
            (0, &Input::Seed(seed)) => setup.seed = Some(seed),
            (0, &Input::Joystick(joystick)) => setup.joystick = Some(joystick),
            _ if has_verb(input) => {}
            _ => {
                last_frame = *frame;
                let message = format!(
                    "the recording ends at frame {frame}, where something was done that a script cannot do"
                );
                notices.push(Diagnostic::warning(Code::Recording, message));
                break;
            }
        }
    }
    let (replay, played) = Replay::of(start, inputs, last_frame);
    let seen = screens::capture(ScreenFormat::Png, &played);

    let folder = path.parent().unwrap_or(Path::new(""));
    let heading = settings::write(target, &setup, folder) + "\ntest \"as recorded\"\n";
    let [natural, timed] = [replay.natural_steps(), replay.timed_steps(last_frame)].map(|steps| {
        steps.iter().fold(heading.clone(), |script, step| script + "  " + step + "\n")
    });
    let ends_as_seen = |script: &str| last_screen(script, folder).is_some_and(|it| it == seen);
    let script = if ends_as_seen(&natural) {
        natural
    } else {
        if !ends_as_seen(&timed) {
            let message =
                "the script will fail: its replay ends on another screen than the game did";
            notices.push(Diagnostic::warning(Code::Recording, message));
        }
        timed
    };

    // A script may have been saved under this name during the game.
    let path = match files::check_replacement(path, &[], may_overwrite) {
        Ok(()) => path.into(),
        Err(_) => files::write_new(path.with_extension(""), "zxt", &[])?,
    };
    let screen = path.with_extension("screen.png");
    let name = quoted(&screen.file_name().unwrap_or_default().to_string_lossy());
    files::write_result(&screen, &seen)?;
    files::write_result(&path, format!("{script}  expect screen {name} now\n").as_bytes())?;
    let message = format!("recorded {} and {}", path.display(), screen.display());
    notices.push(Diagnostic::note(Code::Recording, message));
    Ok(notices)
}

/// Whether a script can repeat it. These all come down to the state of the keys, stick and mouse.
fn has_verb(input: &Input) -> bool {
    input.goes_through_typist()
        || matches!(input, Input::Hold(_) | Input::Stick(_) | Input::Mouse(_))
}

/// The screen that a script ends on, if it passes.
fn last_screen(text: &str, folder: &Path) -> Option<Vec<u8>> {
    let (script, validity) = parse(Source::new("", text.into()), folder);
    validity.ok()?;
    let (mut run, _) = Run::start(&script.tests[0].settings, Mode::default()).ok()?;
    run.steps(&script.tests[0].steps).ok()?;
    run.clone().end(false).ok()?;
    Some(screens::capture(ScreenFormat::Png, &run.driver))
}

/// What the input devices show the program.
#[derive(Clone, Copy, PartialEq)]
struct InputState {
    keys: Keys,
    mouse: Option<Mouse>,
    stick: Stick,
}

/// A frame in which something happened.
struct Moment {
    frame: u64,
    input: InputState,
    delivered: Option<(Stroke, Option<Wait>)>,
    /// The stroke only cut a timed PAUSE short, which a script lets run out.
    ended_pause: bool,
    /// An error report that was on the screen at its end.
    error: Option<String>,
}

struct Replay {
    moments: Vec<Moment>,
}

impl Replay {
    /// Also returns the machine at the end.
    fn of(start: &Driver, inputs: &[(u64, Input)], frames: u64) -> (Self, Driver) {
        let mut driver = start.clone();
        let mut inputs = inputs.iter().peekable();
        let mut moments: Vec<Moment> = Vec::new();
        for frame in start.frames()..frames {
            while let Some((_, input)) = inputs.next_if(|it| it.0 <= frame) {
                // It was accepted the first time, by the same machine.
                let _ = driver.apply(input);
            }
            let ended_pause = driver.is_pausing();
            driver.run(&mut Probes::default());
            let devices = &driver.machine().devices;
            let input = InputState {
                keys: devices.keys,
                mouse: devices.add_ons.mouse,
                stick: devices.stick,
            };
            let error = driver.report().filter(|it| it.is_error()).map(ToString::to_string);
            let delivered = driver.delivered_stroke();
            if delivered.is_some()
                || moments.last().is_none_or(|last| last.input != input || last.error != error)
            {
                moments.push(Moment { frame, input, delivered, ended_pause, error });
            }
        }
        (Self { moments }, driver)
    }

    fn new_errors(&self) -> impl Iterator<Item = Option<String>> {
        let before =
            [None].into_iter().chain(self.moments.iter().map(|moment| moment.error.as_ref()));
        self.moments.iter().zip(before).map(|(moment, before)| match (before, &moment.error) {
            (None, Some(report)) => Some(format!("expect report {}", quoted(report))),
            _ => None,
        })
    }

    fn natural_steps(&self) -> Vec<String> {
        let mut steps = Vec::new();
        let mut keys = String::new();
        let mut line = String::new();
        for (moment, error) in self.moments.iter().zip(self.new_errors()) {
            let mut step = None;
            match moment
                .delivered
                .filter(|(_, wait)| !moment.ended_pause && *wait != Some(Wait::Scroll))
            {
                Some((Stroke::Character(ENTER), Some(wait))) if wait.is_editor() => {
                    step = Some(format!("command {}", quoted(&std::mem::take(&mut line))))
                }
                Some((Stroke::Character(code), Some(wait))) if wait.is_editor() => {
                    line.extend(charset::to_unicode(code))
                }
                Some((Stroke::Character(code), _)) => {
                    keys.extend(chord_of(code).map(|(chord, _)| write_chord(chord)))
                }
                Some((Stroke::Chord(chord), _))
                    if write_chord(chord) == "{CAPS+0}" && line.pop().is_some() => {}
                Some((Stroke::Chord(chord), _)) => keys += &write_chord(chord),
                Some((Stroke::Click(at), _)) => {
                    step = Some(format!("click {},{}", 191_u8.saturating_sub(at.y) / 8, at.x / 8))
                }
                None => {}
            }
            if step.is_some() || error.is_some() || keys.len() > 60 {
                steps.extend(
                    (!keys.is_empty())
                        .then(|| format!("keys {}", quoted(&std::mem::take(&mut keys)))),
                );
            }
            steps.extend(step.into_iter().chain(error));
        }
        steps.extend((!keys.is_empty()).then(|| format!("keys {}", quoted(&keys))));
        steps.push("wait idle".into());
        steps
    }

    fn timed_steps(&self, frames: u64) -> Vec<String> {
        let mut steps = vec!["wait 0 frames".to_owned()];
        let ends = self.moments.iter().skip(1).map(|moment| moment.frame).chain([frames]);
        let mut before =
            InputState { keys: Keys::NONE, mouse: Some(Mouse::default()), stick: Stick::default() };
        for ((moment, end), error) in self.moments.iter().zip(ends).zip(self.new_errors()) {
            let InputState { keys, mouse, stick } = moment.input;
            let named = |states: &[(bool, &str)]| {
                states.iter().filter(|it| it.0).map(|it| format!(" {}", it.1)).collect::<String>()
            };
            if let Some(Mouse { x, y, left, right }) = mouse
                && mouse != before.mouse
            {
                steps
                    .push(format!("pointer {x},{y}{}", named(&[(left, "left"), (right, "right")])));
            }
            if stick != before.stick {
                let Stick { left, right, down, up, fire } = stick;
                steps.push(format!(
                    "stick{}",
                    named(&[
                        (left, "left"),
                        (right, "right"),
                        (down, "down"),
                        (up, "up"),
                        (fire, "fire")
                    ])
                ));
            }
            if let Some((Stroke::Character(code), Some(Wait::Prompt | Wait::Input))) =
                moment.delivered
            {
                steps.push(format!("type {code}"));
            }
            let run = |count: u64| {
                if keys == Keys::NONE {
                    format!("wait {count} frames")
                } else {
                    format!("hold {} {count} frames", quoted(&write_chord(keys)))
                }
            };
            match error {
                Some(expectation) => steps.extend([
                    run(1),
                    expectation,
                    "wait 0 frames".into(),
                    run(end - moment.frame - 1),
                ]),
                None => steps.push(run(end - moment.frame)),
            }
            before = moment.input;
        }
        steps.dedup_by(|later, earlier| {
            *earlier == "wait 0 frames" && later.starts_with("wait") && {
                std::mem::swap(earlier, later);
                true
            }
        });
        steps
    }
}
