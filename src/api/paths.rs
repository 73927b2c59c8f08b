//! The methods that read or write a file. WebAssembly has none of them.

use std::path::Path;

use super::{Options, Spectrum};
use crate::diagnostic::Diagnostic;
use crate::driver::ScreenFormat;
use crate::driver::Target;
use crate::error::Result;
use crate::files;

impl Options {
    /// Opens a listing, tape, disk, snapshot, recording or screen, ready to run from its start.
    pub fn load(&self, path: impl AsRef<Path>) -> Result<Spectrum> {
        files::roms::found();
        self.start(files::with_symbols(
            files::open_target(&Target::File(path.as_ref().into()))?,
            &self.setup,
        )?)
    }
}

impl Spectrum {
    /// [`Options::load`], with the default options.
    pub fn load(path: impl AsRef<Path>) -> Result<Self> {
        Options::default().load(path)
    }

    /// Writes the screen (`.png`, `.scr` or `.txt`) or a snapshot (`.szx`, `.z80` or `.sna`).
    /// Returns a notice of each thing that the snapshot's format cannot hold.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<Vec<Diagnostic>> {
        let path = path.as_ref();
        match ScreenFormat::of(path) {
            Ok(format) => files::write(path, &self.screenshot(format)).map(|()| Vec::new()),
            Err(_) => {
                let (bytes, losses) = self.driver.snapshot_for(path)?;
                files::write(path, &bytes).map(|()| losses)
            }
        }
    }
}
