//! A script, parsed.

use std::ops::Range;
use std::path::{Path, PathBuf};

use super::comparison::Comparison;
use crate::basic::{LineName, Value};
use crate::diagnostic::Source;
use crate::driver::{GiveUp, ScreenFormat, Stroke, Target};
use crate::machine::{Joystick, Keys, Model, Mouse, RomFix, Stick};
use crate::setup::Setup;

pub struct Script {
    pub source: Source,
    /// The steps before the first test, with which every test begins.
    pub shared: Vec<Step>,
    pub tests: Vec<Test>,
    /// Each program that it names, and where.
    pub loads: Vec<(Target, Range<usize>)>,
    /// The same for its tapes.
    pub tapes: Vec<(PathBuf, Range<usize>)>,
}

pub struct Test {
    pub name: String,
    /// Where its name is in the script.
    pub span: Range<usize>,
    /// The filter has not left it out.
    pub is_selected: bool,
    /// The script's, with the test's own over them.
    pub settings: Settings,
    pub steps: Vec<Step>,
}

#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub struct Settings {
    /// Always there in a parsed test.
    pub target: Option<Target>,
    pub seed: Option<u32>,
    pub model: Option<Model>,
    pub rom_fix: Option<RomFix>,
    pub is_usr0: bool,
    pub mouse: bool,
    pub joystick: Option<Joystick>,
    pub timeout_milliseconds: Option<u64>,
    pub tape: Option<PathBuf>,
    /// Some step of the script looks at the transcript.
    pub keeps_transcript: bool,
}

impl Settings {
    pub fn setup(&self) -> Setup {
        let Self { seed, model, is_usr0, rom_fix, mouse, joystick, .. } = *self;
        Setup {
            seed,
            model,
            usr0: is_usr0.then_some(true),
            rom_fix,
            mouse: mouse.then_some(true),
            joystick: joystick.map(Some),
            ..Setup::default()
        }
    }
}

pub struct Step {
    pub span: Range<usize>,
    pub verb: Verb,
}

impl Step {
    pub fn screenshot(&self) -> Option<&Path> {
        match &self.verb {
            Verb::Screenshot(file, _) => Some(&file.path),
            _ => None,
        }
    }

    pub fn expected_screen(&self) -> Option<&Path> {
        match &self.verb {
            Verb::Expect(Expectation::Screen(file), _) => Some(&file.path),
            _ => None,
        }
    }
}

pub enum Verb {
    Act(Act),
    WaitIdle,
    WaitText(String),
    WaitFrames(u64),
    WaitLine(LineName),
    Expect(Expectation, When),
    Screenshot(ScreenFile, When),
}

/// How long the program may run on before a step's condition must hold.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum When {
    Now,
    /// So many frames.
    Within(u64),
    Eventually(GiveUp),
}

pub enum Act {
    Keys(Vec<Stroke>),
    Command(Vec<Stroke>),
    Hold(Keys, u64),
    Click(Cell),
    Poke(u16, u8),
    SetVariable(String, Value),
    Tape(PathBuf),
    // These three take no time and wait for nothing. Recordings are made of them.
    Type(u8),
    Pointer(Mouse),
    Stick(Stick),
}

pub enum Expectation {
    Text { text: String, at: Option<Cell> },
    NoText { text: String, at: Option<Cell> },
    Screen(ScreenFile),
    Variable(String, Comparison),
    Peek(u16, Comparison),
    Attribute(Cell, Comparison),
    Report(String),
    Beep(f64),
    NoBeep,
    Transcript(String),
}

/// A row and a column.
pub type Cell = (u8, u8);

pub struct ScreenFile {
    pub path: PathBuf,
    pub format: ScreenFormat,
}
