//! Tapes as data, the deck that plays them, and the shortcuts through the ROM's tape routines.

mod deck;
mod packed_pulses;
mod pulse;
mod recording;
mod rewinder;
mod signal;
mod symbols;
#[cfg(test)]
mod tests;
mod traps;

use std::sync::Arc;

pub use deck::{Deck, DeckPosition};
pub use packed_pulses::PackedPulses;
pub use pulse::{Edge, Pulse};
pub use recording::MOST_BLOCKS as MOST_SAVED_BLOCKS;
pub use rewinder::Rewinder;
pub use signal::{PulseTiming, Segment};
pub use symbols::{Alphabet, Symbols};

use super::Model;

#[derive(Clone, Default, PartialEq)]
pub struct Tape {
    pub blocks: Vec<Block>,
    /// Indices of `blocks` in the order in which they play, with all jumps and loops unrolled.
    pub order: Vec<u32>,
    /// The machines that the tape asks for, best first.
    pub models: Vec<Model>,
    /// The file that it came from, so that a snapshot can take the tape along.
    pub file: Arc<[u8]>,
}

#[derive(Clone, PartialEq)]
pub struct Block {
    /// What kind of block it is, or what it says.
    pub description: String,
    /// The flag, data and checksum of a block that holds bytes.
    pub bytes: Option<Arc<[u8]>>,
    /// Whether the ROM's loader can read it, so that it can be loaded at once.
    pub is_standard: bool,
    /// It only names the hardware, opens the file, or stands for the next block's pilot tone.
    pub is_preamble: bool,
    pub signal: Vec<Segment>,
}

impl Tape {
    /// The best of the machines that it asks for, preferring one whose ROM is at hand.
    pub fn model(&self) -> Option<Model> {
        self.models.iter().find(|model| model.has_rom()).or(self.models.first()).copied()
    }

    pub fn push(&mut self, block: Block) {
        self.order.push(self.blocks.len() as u32);
        self.blocks.push(block);
    }

    /// The bytes of each block that has some, in the file's order.
    pub fn data(&self) -> impl Iterator<Item = &[u8]> {
        self.blocks.iter().filter_map(|block| block.bytes.as_deref())
    }
}

impl Block {
    pub fn new(description: impl Into<String>, signal: Vec<Segment>) -> Self {
        let description = description.into();
        Self { description, bytes: None, is_standard: false, is_preamble: false, signal }
    }

    /// A block as the ROM saves it, followed by `pause` milliseconds.
    pub fn standard(bytes: &[u8], pause: u16) -> Self {
        let timing = PulseTiming::of_rom(bytes.first().copied().unwrap_or(0));
        Self::with_data("standard", &timing, bytes, 8, pause)
    }

    /// Pilot, sync and data. Of the last byte, the top `last_bits` are played.
    pub fn with_data(
        description: &str,
        timing: &PulseTiming,
        bytes: &[u8],
        last_bits: u8,
        pause: u16,
    ) -> Self {
        let bytes = Arc::<[u8]>::from(bytes);
        let mut signal = timing.signal(bytes.clone(), last_bits);
        signal.extend(Segment::pause(pause));
        let is_standard = last_bits == 8 && timing.suits_rom();
        Self { bytes: Some(bytes), is_standard, ..Self::new(description, signal) }
    }
}

/// A block's bytes: the flag, the data, and the XOR of both.
pub fn framed(flag: u8, data: &[u8]) -> Vec<u8> {
    [&[flag], data, &[flag ^ parity(data)]].concat()
}

pub fn parity(bytes: &[u8]) -> u8 {
    bytes.iter().fold(0, |parity, byte| parity ^ byte)
}
