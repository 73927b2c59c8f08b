//! The lines of a script that say how its program starts.

use std::path::Path;

use super::words::quoted;
use crate::driver::Target;
use crate::error::Result;
use crate::files;
use crate::setup::{Kind, OptionValue, Setup};

/// After a `poke`, these words make it a setting.
pub const WHEN_LOADED: &str = "when loaded";

#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub struct Settings {
    /// Always there in a parsed test.
    pub target: Option<Target>,
    /// Its files have names, but have not been read.
    pub setup: Setup,
    pub timeout_milliseconds: Option<u64>,
    /// Some step of the script looks at the transcript.
    pub keeps_transcript: bool,
}

impl Settings {
    /// The set-up, with its files read.
    pub fn read_setup(&self) -> Result<Setup> {
        let mut setup = self.setup.clone();
        for (_, file) in setup.files_mut() {
            *file = files::read_named(file.name.as_ref())?;
        }
        Ok(setup)
    }
}

/// The settings that ask for this start, in a script that is in `folder`.
pub fn write(target: &Target, setup: &Setup, folder: &Path) -> String {
    let path = |path: &Path| quoted(&files::relative(path, folder).to_string_lossy());
    let mut lines = match target {
        Target::Game(game) => format!("game {}\n", quoted(game.name)),
        Target::File(file) => format!("load {}\n", path(file)),
    };
    for OptionValue { name, kind, text } in setup.values() {
        lines += &match kind {
            Kind::File | Kind::Files => format!("{name} {}\n", path(text.as_ref())),
            Kind::List => format!("{name} {text} {WHEN_LOADED}\n"),
            Kind::Switch | Kind::Number | Kind::Word => format!("{name} {text}\n"),
        };
    }
    lines
}
