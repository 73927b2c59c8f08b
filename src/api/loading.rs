//! From bytes or text to a machine that is ready to run.

use super::{Options, Program, Spectrum};
use crate::driver::{Loaded, Probes};
use crate::error::Result;
use crate::formats::{self, Content, Opened};
use crate::machine::Mixer;

impl Options {
    /// Opens the bytes of a listing, tape, disk, snapshot, recording or screen, ready to run from its start. Their
    /// content decides which they are; `name` is only for messages.
    pub fn load_bytes(&self, name: &str, bytes: &[u8]) -> Result<Spectrum> {
        self.start(Opened::of_bytes(name, bytes)?)
    }

    /// The same for the text of a listing.
    pub fn load_listing(&self, text: &str) -> Result<Spectrum> {
        let source = formats::text(Program::LISTING_NAME, text.as_bytes())?;
        self.start(Opened::new(Program::LISTING_NAME, Content::Text(source)))
    }

    pub(super) fn start(&self, opened: Opened) -> Result<Spectrum> {
        super::find_roms();
        let Loaded { driver, notices: warnings } = self.setup.load(opened)?;
        let timeout = driver.frames_in(self.timeout.unwrap_or(driver.default_timeout()));
        let mixer = Mixer::new(Spectrum::SAMPLE_RATE);
        Ok(Spectrum { driver, timeout, warnings, mixer, probes: Probes::default() })
    }
}

impl Spectrum {
    /// [`Options::load_bytes`], with the default options.
    pub fn load_bytes(name: &str, bytes: &[u8]) -> Result<Self> {
        Options::default().load_bytes(name, bytes)
    }

    /// [`Options::load_listing`], with the default options.
    pub fn load_listing(text: &str) -> Result<Self> {
        Options::default().load_listing(text)
    }
}
