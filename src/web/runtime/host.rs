//! The browser as a player's host.

use super::storage::Memory;
use crate::driver::{Driver, Probes};
use crate::machine::Mixer;
use crate::player::{AfterFrame, Host, Sound, Storage};
use crate::timeline::SavedTape;

pub struct Browser {
    pub storage: Memory,
    /// In milliseconds, as is the deadline.
    clock: fn() -> f64,
    deadline: f64,
    /// With its rate. There is none until the browser allows sound.
    mixer: Option<(Mixer, u32)>,
    stretch: f64,
    pub samples: Vec<f32>,
    /// What SAVE has made since the page was opened, and in how many blocks.
    pub saved: SavedTape,
    pub saved_blocks: usize,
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
            saved: SavedTape::default(),
            saved_blocks: 0,
        }
    }

    /// Frames are about to be run, for at most so many milliseconds.
    pub fn begin_slice(&mut self, milliseconds: f64, sample_rate: Option<u32>, stretch: f64) {
        self.deadline = (self.clock)() + milliseconds;
        self.stretch = stretch;
        self.samples.clear();
        if self.mixer.as_ref().map(|&(_, rate)| rate) != sample_rate {
            self.mixer = sample_rate.map(|rate| (Mixer::new(rate), rate));
        }
    }
}

impl Host for Browser {
    fn after_frame(
        &mut self,
        driver: &Driver,
        probes: &mut Probes,
        sound: Option<Sound>,
    ) -> AfterFrame {
        if let Some(((mixer, _), sound)) = self.mixer.as_mut().zip(sound) {
            let samples = mixer.mix(driver.machine(), self.stretch / sound.speed);
            self.samples.extend(samples.iter().map(|sample| sample * sound.level));
        }
        let mut after = AfterFrame::default();
        for block in probes.saved.iter_mut().flat_map(std::mem::take) {
            match self.saved.add(&block) {
                Ok(()) => self.saved_blocks += 1,
                Err(full) => after.notices = vec![full.as_warning()],
            }
        }
        after
    }

    fn has_time(&self) -> bool {
        (self.clock)() < self.deadline
    }

    /// Browsers blur their clocks, but no two starts come in the same millisecond.
    fn random_seed(&self) -> u16 {
        (self.clock)() as u64 as u16
    }

    fn storage(&self) -> &dyn Storage {
        &self.storage
    }
}
