//! A file in the data folder that follows a piece of work as it changes.

use std::path::{Path, PathBuf};

use super::host::Storage;
use crate::error::Result;
use crate::formats;

/// Its path and what it should hold, once it has been written.
#[derive(Default)]
pub struct KeptFile(Option<(PathBuf, Vec<u8>)>);

impl KeptFile {
    pub fn holding(path: PathBuf, bytes: Vec<u8>) -> Self {
        Self(Some((path, bytes)))
    }

    pub fn path(&self) -> Option<&Path> {
        self.0.as_ref().map(|(path, _)| path.as_path())
    }

    /// A file that something else has changed is left as it is, and the work goes on in another.
    pub fn write(
        &mut self,
        stem: &Path,
        extension: &str,
        bytes: Vec<u8>,
        storage: &dyn Storage,
    ) -> Result<&Path> {
        // A disk may outgrow its format.
        self.0.take_if(|(path, _)| formats::extension(path) != extension);
        let path = match &self.0 {
            Some((path, expected)) if storage.replace(path, expected, &bytes)? => path.clone(),
            _ => storage.write_new(stem, extension, &bytes)?,
        };
        Ok(&self.0.insert((path, bytes)).0)
    }
}
