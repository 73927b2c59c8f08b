//! A script, parsed.

use std::ops::Range;
use std::path::{Path, PathBuf};

use super::comparison::Comparison;
use super::settings::Settings;
use crate::basic::{Constant, LineName};
use crate::diagnostic::Source;
use crate::driver::{Input, Register, ScreenFormat, Stroke, Target};
use crate::formats::symbols::AddressName;
use crate::machine::Keys;

pub struct Script {
    pub source: Source,
    /// The steps before the first test, with which every test begins.
    pub shared: Vec<Step>,
    pub tests: Vec<Test>,
    /// Each program that it names, and where.
    pub loads: Vec<(Target, Range<usize>)>,
    /// The same for its tapes, disks and ROMs.
    pub files: Vec<(PathBuf, Range<usize>)>,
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
    WaitValue(Location, Comparison),
    WaitFrames(u64),
    WaitLine(LineName),
    Code(CodeStep),
    Expect(Expectation, When),
    Screenshot(ScreenFile, When),
}

/// A step about machine code. A value may be a symbol, as an address may.
pub enum CodeStep {
    Wait(AddressName),
    Poke(AddressName, u8),
    SetRegister(Register, AddressName),
    Call(AddressName),
    /// With one of [`Comparison::RELATIONS`].
    ExpectRegister(Register, &'static str, AddressName),
    ExpectTStates(Comparison),
}

/// How long the program may run on before a step's condition must hold.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum When {
    Now,
    /// So many frames.
    Within(u64),
    /// The step has no ending, and has until the program comes to rest.
    ByRest,
    /// For a `wait`, which has until the program waits for a key.
    Eventually,
}

pub enum Act {
    Keys(Vec<Stroke>),
    Command(Vec<Stroke>),
    Hold(Keys, u64),
    Click(Cell),
    SetVariable(String, Constant),
    Tape(PathBuf),
    Disk(PathBuf),
    /// It takes no time, and waits for nothing.
    Input(Input),
}

pub enum Expectation {
    Text { text: String, at: Option<Cell> },
    NoText { text: String, at: Option<Cell> },
    Screen(ScreenFile),
    Value(Location, Comparison),
    Report(String),
    Beep(f64),
    NoBeep,
    Transcript(String),
}

/// Where a value is kept.
pub enum Location {
    Variable(String),
    Address(AddressName),
    Attribute(Cell),
}

/// A row and a column.
pub type Cell = (u8, u8);

pub struct ScreenFile {
    pub path: PathBuf,
    pub format: ScreenFormat,
}
