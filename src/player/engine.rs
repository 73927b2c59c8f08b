//! What runs the player's machine: a timeline of its own, or a debugger.

use std::rc::Rc;

use crate::debugger::Debugger;
use crate::driver::{Driver, Input, Target};
use crate::error::{Error, Result};
use crate::setup::Setup;
use crate::timeline::{State, Timeline};

pub struct OpenFile {
    /// None for a plain machine, or a pasted program.
    pub target: Option<Target>,
    pub setup: Setup,
    /// The machine at frame 0, for running again what cannot be read again.
    pub start: Driver,
}

/// The file goes with the machine, so that rewinding brings it back.
#[derive(Clone)]
pub struct Played {
    pub driver: Driver,
    pub file: Rc<OpenFile>,
}

pub enum Engine {
    Played(Box<Timeline<Played>>),
    Debugged(Box<Debugger>, Rc<OpenFile>),
}

impl OpenFile {
    /// What to call files that come of the program.
    pub fn stem(&self) -> String {
        self.target.as_ref().map_or("typein".into(), Target::stem)
    }
}

impl Played {
    pub(super) fn new(driver: Driver, target: Option<Target>, setup: Setup) -> Self {
        let mut start = driver.clone();
        // Keys that were queued beforehand are for the first run only.
        let _ = start.apply(&Input::DropQueuedKeys);
        Self { driver, file: Rc::new(OpenFile { target, setup, start }) }
    }

    /// In the same run of the same file.
    pub(super) fn is_earlier_than(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.file, &other.file) && self.driver.frames() < other.driver.frames()
    }
}

impl State for Played {
    /// The frame that is about to run.
    type Moment = u64;
    /// Rewinding shows the checkpoints themselves, so the closer the smoother.
    const LEAST_SPACING: u64 = 1;

    fn moment(&self) -> u64 {
        self.driver.frames()
    }

    fn driver(&self) -> &Driver {
        &self.driver
    }

    fn driver_mut(&mut self) -> &mut Driver {
        &mut self.driver
    }
}

impl Engine {
    pub(super) fn new(played: Played, first_inputs: Vec<Input>, is_debugged: bool) -> Self {
        match is_debugged {
            true => Self::Debugged(Debugger::new(played.driver, first_inputs).into(), played.file),
            false => Self::Played(Timeline::new(played, first_inputs).into()),
        }
    }

    pub(super) fn driver(&self) -> &Driver {
        match self {
            Self::Played(timeline) => &timeline.now().driver,
            Self::Debugged(debugger, _) => debugger.driver(),
        }
    }

    pub fn file(&self) -> &Rc<OpenFile> {
        match self {
            Self::Played(timeline) => &timeline.now().file,
            Self::Debugged(_, file) => file,
        }
    }

    pub fn debugger(&self) -> Option<&Debugger> {
        if let Self::Debugged(debugger, _) = self { Some(debugger) } else { None }
    }

    pub fn debugger_mut(&mut self) -> Option<&mut Debugger> {
        if let Self::Debugged(debugger, _) = self { Some(debugger) } else { None }
    }

    /// For rewinding the machine or replacing it, which a debugger does not allow.
    pub fn timeline(&mut self) -> Result<&mut Timeline<Played>> {
        match self {
            Self::Played(timeline) => Ok(timeline),
            Self::Debugged(..) => {
                Err(Error::input("this program is being debugged, so use the editor for that"))
            }
        }
    }

    pub(super) fn apply(&mut self, input: Input) -> Result<()> {
        match self {
            Self::Played(timeline) => timeline.apply(input),
            Self::Debugged(debugger, _) => debugger.apply(input),
        }
    }

    /// For an input that cannot fail.
    pub(super) fn give(&mut self, input: Input) {
        let outcome = self.apply(input);
        debug_assert_eq!(outcome, Ok(()));
    }
}
