//! A tape's signal as pulses.

use std::sync::Arc;

use super::{Alphabet, Edge, PackedPulses, Pulse, Symbols};
use crate::machine::Model;

pub const MILLISECOND: u32 = 3500;
/// The ROM lets a second of pilot tone go by, and then counts 512 pulses.
pub const LEAST_PILOT: u16 = 2400;

#[derive(Clone, PartialEq)]
pub enum Segment {
    Pulses(Vec<Pulse>),
    /// The lengths of ordinary pulses.
    Lengths(Box<[u16]>),
    Packed(PackedPulses),
    /// Silence, after which the deck stops unless something is listening.
    Pause(Vec<Pulse>),
    /// A sequence of symbols, each standing for some single pulses.
    Coded {
        alphabet: Alphabet,
        symbols: Symbols,
    },
    /// Pulse lengths in samples: a byte each, or a zero and four bytes.
    Csw {
        lengths: Vec<u8>,
        rate: u32,
    },
    Stop {
        only_48k: bool,
    },
}

/// A place within a segment.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Cursor {
    pub item: u32,
    pub repeat: u16,
    pub pulse: u16,
}

impl Segment {
    /// As TZX has it: a millisecond to finish the last pulse, then low, and the next pulse low too.
    pub fn pause(milliseconds: u16) -> Option<Self> {
        let rest = u32::from(milliseconds.checked_sub(1)?) * MILLISECOND;
        let finish = Pulse::once(Edge::Flip, MILLISECOND);
        Some(Self::Pause(vec![finish, Pulse::once(Edge::Low, rest), Pulse::leading_to(false)]))
    }

    pub fn is_silent(&self) -> bool {
        match self {
            Self::Pause(_) | Self::Stop { .. } => true,
            Self::Pulses(pulses) => pulses.iter().all(|pulse| pulse.length == 0),
            Self::Lengths(_) | Self::Packed(_) | Self::Coded { .. } | Self::Csw { .. } => false,
        }
    }

    pub(super) fn stops(&self, model: Model) -> bool {
        matches!(*self, Self::Stop { only_48k } if !only_48k || !model.has_banks())
    }

    /// The pulse at `cursor`, which moves on. Anything empty gives a pulse of no length and no edge,
    /// so that each call does little work whatever a file holds.
    pub(super) fn next(&self, cursor: &mut Cursor) -> Option<Pulse> {
        const NOTHING: Pulse = Pulse { length: 0, count: 1, edge: Edge::Keep };
        let item = cursor.item as usize;
        let whole_item = |pulse: Pulse| (Some(pulse), true, pulse.count);
        let (pulse, is_last, repeats) = match self {
            Self::Stop { .. } => return None,
            Self::Pulses(pulses) | Self::Pause(pulses) => whole_item(*pulses.get(item)?),
            Self::Lengths(lengths) => whole_item(Pulse::flips(*lengths.get(item)?, 1)),
            Self::Packed(pulses) => whole_item(pulses.get(item)?),
            Self::Coded { alphabet, symbols } => {
                let (symbol, repeats) = symbols.get(cursor.item)?;
                let index = cursor.pulse.into();
                let pulse = alphabet.pulse(symbol, index);
                (pulse, pulse.and(alphabet.pulse(symbol, index + 1)).is_none(), repeats)
            }
            Self::Csw { lengths, rate } => {
                let (samples, size) = match *lengths.get(item..)? {
                    [0, a, b, c, d, ..] => (u32::from_le_bytes([a, b, c, d]), 5),
                    [samples, ..] => (samples.into(), 1),
                    [] => return None,
                };
                cursor.item += size;
                let length = f64::from(samples) * 3.5e6 / f64::from(*rate);
                return Some(Pulse::once(Edge::Flip, length.round() as u32));
            }
        };
        cursor.pulse = cursor.pulse.saturating_add(1);
        if is_last {
            cursor.pulse = 0;
            cursor.repeat = cursor.repeat.saturating_add(1);
            if cursor.repeat >= repeats {
                cursor.repeat = 0;
                cursor.item += 1;
            }
        }
        Some(if repeats > 0 { pulse.unwrap_or(NOTHING) } else { NOTHING })
    }
}

/// The pulse lengths of a block in the ROM's style.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct PulseTiming {
    pub pilot: u16,
    pub pilot_count: u16,
    /// None for pure data.
    pub sync: Option<[u16; 2]>,
    pub bits: [u16; 2],
}

impl PulseTiming {
    pub fn of_rom(flag: u8) -> Self {
        let pilot_count = if flag & 0x80 == 0 { 8063 } else { 3223 };
        Self { pilot: 2168, pilot_count, sync: Some([667, 735]), bits: [855, 1710] }
    }

    /// Whether it is the ROM's, within what a recording wanders by.
    pub fn suits_rom(&self) -> bool {
        let rom = Self::of_rom(0);
        let near = |length: u16, wanted: u16| length.abs_diff(wanted) <= wanted / 12;
        matches!(self.sync, Some([300..=1000, 300..=2000]))
            && self.pilot_count >= LEAST_PILOT
            && near(self.pilot, rom.pilot)
            && near(self.bits[0], rom.bits[0])
            && near(self.bits[1], rom.bits[1])
    }

    pub(super) fn signal(&self, bytes: Arc<[u8]>, last_bits: u8) -> Vec<Segment> {
        let lead_in = self.sync.map(|[first, second]| {
            let pilot = Pulse::flips(self.pilot, self.pilot_count);
            Segment::Pulses(vec![pilot, Pulse::flips(first, 1), Pulse::flips(second, 1)])
        });
        let alphabet = Alphabet::Bits(self.bits.map(|length| [length; 2].into()));
        let data = Segment::Coded { alphabet, symbols: Symbols::bits(bytes, last_bits) };
        lead_in.into_iter().chain([data]).collect()
    }
}
