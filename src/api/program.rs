//! From text to a BASIC program, and back.

use super::Options;
use crate::basic::{self, Directives, Listing};
use crate::diagnostic::Diagnostic;
use crate::error::Result;
use crate::formats::{self, tape};

/// A BASIC program as the ROM stores it.
///
/// ```
/// let program = typein::Program::from_text("10 print 1: goto 15")?;
/// assert!(program.to_text().ends_with("  10 PRINT 1: GO TO 15\n"));
/// assert_eq!(program.warnings()[0].code(), "past-the-end");
/// # Ok::<(), typein::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Program {
    stored: basic::Program,
    directives: Directives,
    warnings: Vec<Diagnostic>,
}

impl Options {
    /// Reads a listing in any dialect, with the chosen model's ROM as judge. The error has a
    /// diagnostic for every line that is wrong.
    pub fn read_program(&self, text: &str) -> Result<Program> {
        let source = formats::text(Program::LISTING_NAME, text.as_bytes())?;
        super::find_roms();
        let listing = Listing::read(source, &self.setup);
        listing.require_no_errors()?;
        let warnings = listing.layout_note().into_iter().chain(listing.diagnostics).collect();
        Ok(Program { stored: listing.program, directives: listing.directives, warnings })
    }
}

impl Program {
    /// What messages call a listing that is not in a file.
    pub(super) const LISTING_NAME: &str = "listing";

    /// [`Options::read_program`], with the default options.
    pub fn from_text(text: &str) -> Result<Self> {
        Options::default().read_program(text)
    }

    /// From the bytes of memory between PROG and VARS.
    pub fn from_bytes(bytes: &[u8]) -> Self {
        Self::of_stored(basic::Program { bytes: bytes.into(), ..basic::Program::default() })
    }

    pub(super) fn of_stored(stored: basic::Program) -> Self {
        Self { stored, directives: Directives::default(), warnings: Vec::new() }
    }

    /// All that `typein check` would say about the text that it was read from.
    pub fn warnings(&self) -> &[Diagnostic] {
        &self.warnings
    }

    /// Its lines, as memory holds them between PROG and VARS.
    pub fn bytes(&self) -> &[u8] {
        &self.stored.bytes
    }

    /// In the `typein` dialect, which is read back as the same bytes.
    pub fn to_text(&self) -> String {
        basic::write_listing(&self.stored, &self.directives)
    }

    /// The bytes of a `.tap` file that holds it.
    pub fn to_tape(&self) -> Vec<u8> {
        tape::tap::write(tape::program_blocks(&self.stored).iter().map(Vec::as_slice))
    }
}
