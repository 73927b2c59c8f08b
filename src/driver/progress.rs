//! What the driver is in the middle of, as the bytes that a `.szx` keeps beside the machine. With
//! them, resuming is the same as never stopping. `docs/formats.md` gives the layout.

use super::ending::End;
use super::typist::Author;
use super::{Driver, Stroke, Wait};
use crate::basic::{Place, Report};
use crate::error::Error;
use crate::formats::bytes::{Bytes, Result, words};

const AT_PROMPT: u8 = 1;
const HAS_SPELT: u8 = 2;
const WANTS_RESET: u8 = 4;
const IS_PRINTING_REPORT: u8 = 8;
const SHOWS_REPORT: u8 = 16;
const HAS_CALLED_USR: u8 = 32;
/// In place of a line's number, for a command typed at the prompt.
const NO_LINE: u16 = 0xFFFF;

impl Driver {
    /// The keys that the user has queued belong to the run, and are left out.
    pub(super) fn write_progress(&self) -> Vec<u8> {
        let ending = &self.ending;
        let typing = self.typist.loaders_characters();
        let flags = [
            (self.waiting() == Some(Wait::Prompt) && !typing.is_empty(), AT_PROMPT),
            (self.typist.has_spelt, HAS_SPELT),
            (self.machine.now() < ending.reset_is_wanted_until, WANTS_RESET),
            (self.coming_report().is_some(), IS_PRINTING_REPORT),
            (self.report().is_some(), SHOWS_REPORT),
            (ending.last_usr.is_some(), HAS_CALLED_USR),
        ];
        let report = match &ending.end {
            End::Printing(report) | End::Reported(report) => Some(report),
            End::NotYet | End::Crashed(_) | End::OutOfStep(_) | End::Stuck(_) => None,
        };
        let mut bytes = vec![flags.iter().filter(|flag| flag.0).map(|flag| flag.1).sum()];
        bytes.push(report.map_or(0, |report| report.number));
        bytes.extend(write_place(report.map(|report| report.place)));
        bytes.extend(write_place(ending.last_usr.map(|(place, _)| place)));
        let usr_address = ending.last_usr.map_or(0, |(_, address)| address);
        bytes.extend(words(&[usr_address, self.port_reads.loader.unwrap_or(0)]));
        for text in [self.after_loading.as_deref().unwrap_or_default().as_bytes(), &typing] {
            bytes.push(text.len() as u8);
            bytes.extend(text);
        }
        bytes
    }

    /// Other programs' snapshots, and those of version 0.1.0, have no such bytes.
    pub(super) fn read_progress(&mut self, stored: &[u8], name: &str) -> crate::Result<()> {
        if stored.is_empty() {
            return Ok(());
        }
        let outcome = self.take_progress(Bytes::new(stored));
        outcome.map_err(|cause| Error::in_file(name, format!("block CRTR: {cause}")))
    }

    fn take_progress(&mut self, mut bytes: Bytes) -> Result<()> {
        let [flags, report_number] = bytes.array()?;
        let has = |flag: u8| flags & flag != 0;
        let report = Report::new(report_number, read_place(&mut bytes)?, &self.machine);
        let usr_place = read_place(&mut bytes)?;
        let [usr_address, loader] = bytes.words()?;
        let after_loading = bytes.counted(1)?.rest();
        let typing = bytes.counted(1)?.rest();

        if has(IS_PRINTING_REPORT) {
            self.ending.end = End::Printing(report);
        } else if has(SHOWS_REPORT) {
            self.ending.end = End::Reported(report);
        }
        if has(WANTS_RESET) {
            self.ending.expect_reset(&self.machine);
        }
        if has(AT_PROMPT) {
            self.activity.begin_wait(Wait::Prompt);
        }
        self.ending.last_usr = has(HAS_CALLED_USR).then_some((usr_place, usr_address));
        self.port_reads.loader = Some(loader).filter(|&address| address != 0);
        self.after_loading =
            (!after_loading.is_empty()).then(|| String::from_utf8_lossy(after_loading).into());
        self.typist.has_spelt = has(HAS_SPELT);
        self.typist.queue(Author::Loader, typing.iter().map(|&code| Stroke::Character(code)));
        Ok(())
    }
}

fn write_place(place: Option<Place>) -> [u8; 3] {
    let [low, high] = place.and_then(|place| place.line).unwrap_or(NO_LINE).to_le_bytes();
    [low, high, place.map_or(0, |place| place.statement)]
}

fn read_place(bytes: &mut Bytes) -> Result<Place> {
    Ok(Place { line: Some(bytes.u16()?).filter(|&line| line != NO_LINE), statement: bytes.u8()? })
}
