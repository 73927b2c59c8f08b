//! Noticing that files have been saved, by looking at them now and then.

use std::path::PathBuf;
use std::time::SystemTime;

/// How some files were at one moment: each one's time and size, if it was there.
#[derive(PartialEq)]
pub struct Stamps(Vec<(PathBuf, Option<(SystemTime, u64)>)>);

impl Stamps {
    pub fn of(paths: impl IntoIterator<Item = PathBuf>) -> Self {
        let stamp = |path: PathBuf| {
            let found = path.metadata().ok().and_then(|it| Some((it.modified().ok()?, it.len())));
            (path, found)
        };
        Self(paths.into_iter().map(stamp).collect())
    }

    /// The same files as they are now.
    pub fn again(&self) -> Self {
        Self::of(self.0.iter().map(|(path, _)| path.clone()))
    }
}
