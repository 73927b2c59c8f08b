//! Turns a game played in the window into a script.
//!
//! The script is first written as a person would write it, with `keys` and `command`, and replayed.
//! If the game depends on timing, as one that seeds RND from FRAMES does, that gives another screen;
//! then every change of input is written with its frame.

use std::path::{Path, PathBuf};

use super::parser::parse;
use super::runner::{Mode, Run};
use super::screens;
use crate::basic::charset::{self, ENTER};
use crate::diagnostic::{Code, Diagnostic, Source};
use crate::driver::{
    Driver, InputState, ScreenFormat, Stroke, Target, Wait, chord_of, write_chord,
};
use crate::error::{Error, Result};
use crate::files;
use crate::machine::{Keys, Mouse, Stick};
use crate::setup::Setup;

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

pub struct Recorder {
    path: PathBuf,
    settings: String,
    moments: Vec<Moment>,
    was_pausing: bool,
}

impl Recorder {
    pub fn new(path: &Path, target: &Target, setup: &Setup) -> Self {
        let folder = path.parent().unwrap_or(Path::new(""));
        let mut lines = vec![match target {
            Target::Game(game) => format!("game {}", quoted(game.name)),
            Target::File(file) => {
                format!("load {}", quoted(&files::relative(file, folder).to_string_lossy()))
            }
        }];
        lines.extend(setup.seed.map(|seed| format!("seed {seed}")));
        lines.extend(setup.model.map(|it| format!("machine {}", it.option_name())));
        lines.extend(setup.is_usr0().then(|| "usr0 on".into()));
        lines.extend(setup.rom_fix.map(|it| format!("rom-fix {}", it.name())));
        lines.extend(setup.mouse.map(|_| "mouse on".into()));
        lines.extend(setup.joystick.flatten().map(|it| format!("joystick {}", it.name())));
        Self {
            path: path.into(),
            settings: lines.join("\n"),
            moments: Vec::new(),
            was_pausing: false,
        }
    }

    /// Call after each frame. Frames that were rewound are forgotten.
    pub fn add_frame(&mut self, driver: &Driver) {
        let (input, frame) = (driver.input(), driver.frames() - 1);
        self.moments.truncate(self.moments.partition_point(|moment| moment.frame < frame));
        let error = driver.report().filter(|report| report.is_error()).map(ToString::to_string);
        let (delivered, ended_pause) = (
            driver.delivered_stroke(),
            std::mem::replace(&mut self.was_pausing, driver.is_pausing()),
        );
        if delivered.is_some()
            || self.moments.last().is_none_or(|last| last.input != input || last.error != error)
        {
            self.moments.push(Moment { frame, input, delivered, ended_pause, error });
        }
    }

    /// Writes the script and its last screen. Returns a notice.
    pub fn finish(mut self, played: &Driver) -> Result<Diagnostic> {
        self.moments.retain(|moment| moment.frame < played.frames());
        let screen = self.path.with_extension("screen.png");
        let wanted = screens::capture(ScreenFormat::Png, played);
        let mut best = None;
        for steps in [self.natural_steps(), self.timed_steps(played.frames())] {
            let script = format!("{}\n\ntest \"as recorded\"\n", self.settings)
                + &steps.iter().map(|it| format!("  {it}\n")).collect::<String>();
            if let Some(shown) = self
                .replay(&script)
                .filter(|_| best.as_ref().is_none_or(|(_, shown)| *shown != wanted))
            {
                best = Some((script, shown));
            }
        }
        let (script, shown) = best.ok_or_else(|| {
            Error::in_file(self.path.display(), "the game cannot be replayed by a script")
        })?;
        let name = screen.file_name().unwrap_or_default().to_string_lossy();
        files::write_result(&screen, &shown)?;
        files::write_result(
            &self.path,
            format!("{script}  expect screen {}\n", quoted(&name)).as_bytes(),
        )?;
        let caveat = if shown == wanted {
            ""
        } else {
            "; its replay ends on another screen than the game did"
        };
        let message = format!("recorded {} and {}{caveat}", self.path.display(), screen.display());
        Ok(Diagnostic::note(Code::Recording, message))
    }

    /// The last screen, if the script passes.
    fn replay(&self, text: &str) -> Option<Vec<u8>> {
        let (script, validity) = parse(Source::new("", text.into()), self.path.parent()?);
        validity.ok()?;
        let (mut run, _) = Run::start(&script.tests[0].settings, Mode::default()).ok()?;
        run.steps(&script.tests[0].steps).ok()?;
        run.clone().end(false).ok()?;
        Some(screens::capture(ScreenFormat::Png, &run.driver))
    }

    fn new_errors(&self) -> impl Iterator<Item = Option<String>> {
        let before =
            [None].into_iter().chain(self.moments.iter().map(|moment| moment.error.as_ref()));
        self.moments.iter().zip(before).map(|(moment, before)| {
            moment
                .error
                .as_ref()
                .filter(|_| before.is_none())
                .map(|report| format!("expect report {}", quoted(report)))
        })
    }

    fn natural_steps(&self) -> Vec<String> {
        let (mut steps, mut keys, mut line) = (Vec::new(), String::new(), String::new());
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
            if let Some(Mouse { x, y, left, right }) = mouse.filter(|_| mouse != before.mouse) {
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

fn quoted(text: &str) -> String {
    format!("\"{}\"", text.replace('"', "\"\""))
}
