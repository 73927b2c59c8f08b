//! The library's counterparts of a script's `expect ... within`, `set var`, `tape` and their kin.

use super::Spectrum;
use crate::basic::{Constant, LineName, Value};
use crate::driver::{Driver, GiveUp, Input, Printout, Tones, open_disk};
use crate::error::{Error, Result};
use crate::formats::{Opened, disk};
use crate::machine::attribute_offset;

impl Spectrum {
    /// Runs until `holds`, which is asked now and after each frame, for at most `frames`.
    ///
    /// ```
    /// let mut spectrum = typein::Spectrum::load_listing("10 PAUSE 10: PRINT PAPER 2;\"!\"")?;
    /// assert!(spectrum.wait_until(5, |it| it.attribute(0, 0) == Some(16)).is_err());
    /// spectrum.wait_until(10, |it| it.attribute(0, 0) == Some(16))?;
    /// # Ok::<(), typein::Error>(())
    /// ```
    pub fn wait_until(&mut self, frames: u64, mut holds: impl FnMut(&Self) -> bool) -> Result<()> {
        for _ in 0..frames {
            if holds(self) {
                return Ok(());
            }
            self.wait_frames(1)?;
        }
        let is_met = holds(self);
        self.run("the condition", |driver, _, probes| {
            driver.run_until(0, GiveUp::Never, probes, |_, _| is_met)
        })
    }

    /// As [`Self::run_to_line`], for a listing's label. The `@` may be left out.
    pub fn run_to_label(&mut self, label: &str) -> Result<()> {
        let name = LineName::Label(label.trim_start_matches('@').into());
        self.run_to_line(self.driver.line_number(&name)?)
    }

    /// A cell's colours, as ATTR gives them; none if it is off the screen.
    pub fn attribute(&self, row: u8, column: u8) -> Option<u8> {
        (row < 24 && column < 32)
            .then(|| self.screen_bytes()[attribute_offset(8 * usize::from(row), column.into())])
    }

    /// Does what LET would to `a`, `a$` or `b(2,1)`. A statement that is running is finished first.
    pub fn set_variable(&mut self, name: &str, value: &Value) -> Result<()> {
        self.run("the statement to end", Driver::finish_statement)?;
        let value = Constant::of(value)?;
        self.driver.apply(&Input::Variable(name.into(), value))
    }

    /// Puts the bytes of a tape file in the deck, in place of any other.
    pub fn insert_tape(&mut self, name: &str, bytes: &[u8]) -> Result<()> {
        self.driver.apply(&Input::InsertTape(Opened::of_bytes(name, bytes)?.into_tape()?.0))
    }

    /// Puts the bytes of a disk image in the drive, in place of any other.
    pub fn insert_disk(&mut self, name: &str, bytes: &[u8]) -> Result<()> {
        self.driver.apply(&Input::InsertDisk(open_disk(Opened::of_bytes(name, bytes)?)?.0))
    }

    /// The disk in the drive as it is now, as the bytes of a file with this extension: `dsk`, `trd`
    /// or `scl`. Fails if there is no disk, or if such a file cannot hold all of it.
    pub fn disk_image(&self, extension: &str) -> Result<Vec<u8>> {
        let format =
            disk::format_named(extension).ok_or(Error::input("there is no such format"))?;
        let disk = self.driver.disk().ok_or(Error::input("there is no disk in the drive"))?;
        disk::write(disk, format).map_err(|fault| Error::in_file(&disk.name, fault))
    }

    /// Begins a new [`Self::transcript`]. Keeping one slows the machine a little.
    pub fn start_transcript(&mut self) {
        self.probes.printout = Some(Printout::default());
    }

    /// All that the program has printed since [`Self::start_transcript`]; none before that.
    pub fn transcript(&self) -> Option<String> {
        self.probes.printout.as_ref().map(|printout| printout.screen_from(0))
    }

    /// Begins a new list of [`Self::beeps`].
    pub fn start_listening(&mut self) {
        self.probes.tones = Some(Tones::default());
    }

    /// Each pitch that has been played since [`Self::start_listening`], in hertz; none before that.
    pub fn beeps(&self) -> Option<&[f64]> {
        self.probes.tones.as_ref().map(|tones| &tones.heard[..])
    }
}
