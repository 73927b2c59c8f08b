//! Something to run: a file, or a built-in game.

use std::path::PathBuf;

use super::Game;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Target {
    File(PathBuf),
    Game(&'static Game),
}

impl Target {
    /// What to call files that come of it.
    pub fn stem(&self) -> String {
        let path = match self {
            Self::File(path) => path.as_path(),
            Self::Game(game) => game.listing().0.as_ref(),
        };
        let stem = path.file_stem().unwrap_or_default().to_string_lossy();
        if stem.is_empty() || stem == "-" { "typein".into() } else { stem.into() }
    }
}
