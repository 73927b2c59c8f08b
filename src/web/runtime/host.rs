//! The browser as a player's host.

use std::path::{Path, PathBuf};

use super::editing::{self, Finding};
use super::storage::Memory;
use crate::diagnostic::{Code, Diagnostic};
use crate::driver::{Driver, Probes, Target};
use crate::error::{Error, Result};
use crate::formats::MOST_BYTES;
use crate::machine::Mixer;
use crate::player::{FileUse, Host, Medium, Settings, Sound, Storage};
use crate::setup::Setup;

pub struct Browser {
    pub storage: Memory,
    /// In milliseconds, as is the deadline.
    clock: fn() -> f64,
    deadline: f64,
    /// With its rate. There is none until the browser allows sound.
    mixer: Option<(Mixer, u32)>,
    stretch: f64,
    pub samples: Vec<f32>,
    /// The blocks that SAVE has made since the page was opened, and the bytes that more may take.
    pub saved: Vec<Vec<u8>>,
    room_for_saves: usize,
    /// The statement at which the program last failed.
    pub fault: Option<Finding>,
}

impl Browser {
    pub fn new(clock: fn() -> f64) -> Self {
        Self {
            storage: Memory::default(),
            clock,
            deadline: 0.0,
            mixer: None,
            stretch: 1.0,
            samples: Vec::new(),
            saved: Vec::new(),
            room_for_saves: MOST_BYTES,
            fault: None,
        }
    }

    /// Frames are about to be run, for at most so many milliseconds.
    pub fn begin_slice(&mut self, milliseconds: f64, sample_rate: Option<u32>, stretch: f64) {
        (self.deadline, self.stretch) = ((self.clock)() + milliseconds, stretch);
        self.samples.clear();
        if self.mixer.as_ref().map(|&(_, rate)| rate) != sample_rate {
            self.mixer = sample_rate.map(|rate| (Mixer::new(rate), rate));
        }
    }

    /// Returns a notice the first time that there is no room.
    fn add_to_tape(&mut self, block: Vec<u8>) -> Option<Diagnostic> {
        if let Some(room) = self.room_for_saves.checked_sub(block.len()) {
            self.room_for_saves = room;
            self.saved.push(block);
            return None;
        }
        let message =
            format!("SAVE has made {} MiB of tape, and no more is kept", MOST_BYTES >> 20);
        (std::mem::take(&mut self.room_for_saves) > 0)
            .then(|| Diagnostic::warning(Code::Save, message))
    }
}

impl Host for Browser {
    fn after_frame(
        &mut self,
        driver: &Driver,
        probes: &mut Probes,
        sound: Option<Sound>,
    ) -> Vec<Diagnostic> {
        if let Some(((mixer, _), sound)) = self.mixer.as_mut().zip(sound) {
            let samples = driver.mix(mixer, self.stretch / sound.speed);
            self.samples.extend(samples.iter().map(|sample| sample * sound.level));
        }
        if self.fault.is_none() {
            self.fault = editing::fault_of(driver, &self.storage.project);
        } else if driver.fault().is_none() {
            self.fault = None;
        }
        let saved = probes.saved.iter_mut().flat_map(std::mem::take);
        saved.filter_map(|block| self.add_to_tape(block)).collect()
    }

    fn has_ended(&mut self, _: &Driver) -> bool {
        false
    }

    fn has_time(&self) -> bool {
        (self.clock)() < self.deadline
    }

    /// Browsers blur their clocks, but no two starts come in the same millisecond.
    fn random_seed(&mut self) -> u16 {
        (self.clock)() as u64 as u16
    }

    fn storage(&self) -> &dyn Storage {
        &self.storage
    }

    // The page has no terminal, records nothing, and has its own settings, dialog and clipboard.

    fn log(&mut self, _: &Diagnostic) {}

    fn program_started(&mut self, _: &Target, _: &Setup) {}

    fn end_recording(&mut self, _: &Driver) -> Vec<Diagnostic> {
        Vec::new()
    }

    fn store_settings(&mut self, _: &Settings) -> Result<()> {
        Ok(())
    }

    fn toggle_capture(&mut self, _: Medium, _: &str) -> Result<PathBuf> {
        Err(Error::input("a page cannot record"))
    }

    fn is_capturing(&self, _: Medium) -> bool {
        false
    }

    fn choose_file(&mut self, _: FileUse, _: &Path) {}

    fn read_clipboard(&mut self) {}
}
