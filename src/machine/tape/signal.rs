//! A tape's signal as pulses. Lengths are T-states at 3.5 MHz.

use std::sync::Arc;

pub const MILLISECOND: u32 = 3500;

/// What the level does as a pulse begins.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Edge {
    Flip,
    Keep,
    Low,
    High,
}

/// `count` pulses alike. One of no length sets the level that the next one flips.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Pulse {
    pub length: u32,
    pub count: u16,
    pub edge: Edge,
}

impl Pulse {
    pub fn once(edge: Edge, length: u32) -> Self {
        Self { length, count: 1, edge }
    }

    pub fn flips(length: impl Into<u32>, count: u16) -> Self {
        Self { length: length.into(), count, edge: Edge::Flip }
    }

    /// Makes the next ordinary pulse high, or low.
    pub fn leading_to(high: bool) -> Self {
        Self::once(if high { Edge::Low } else { Edge::High }, 0)
    }
}

#[derive(Clone, PartialEq)]
pub enum Segment {
    Pulses(Vec<Pulse>),
    /// Silence, after which the deck stops unless something is listening.
    Pause(Vec<Pulse>),
    /// A sequence of symbols, each standing for some single pulses.
    Coded {
        alphabet: Vec<Vec<Pulse>>,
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

#[derive(Clone, PartialEq)]
pub enum Symbols {
    /// `count` symbols of `width` bits, top bit first.
    Packed { bytes: Arc<[u8]>, width: u8, count: u32 },
    /// Symbols, each with how often it repeats.
    Runs(Vec<(u8, u16)>),
}

impl Symbols {
    /// A symbol a bit. Of the last byte, the top `last_bits` count.
    pub fn bits(bytes: Arc<[u8]>, last_bits: u8) -> Self {
        let count = (bytes.len() as u32 * 8).saturating_sub(8 - u32::from(last_bits.min(8)));
        Self::Packed { bytes, width: 1, count }
    }

    fn get(&self, index: u32) -> Option<(u8, u16)> {
        match self {
            Self::Runs(runs) => runs.get(index as usize).copied(),
            Self::Packed { count, .. } if index >= *count => None,
            Self::Packed { bytes, width, .. } => {
                let first = index as usize * usize::from(*width);
                let mut bits = first..first + usize::from(*width);
                let symbol = bits.try_fold(0, |symbol, bit| {
                    Some(symbol << 1 | bytes.get(bit / 8)? >> (7 - bit % 8) & 1)
                })?;
                Some((symbol, 1))
            }
        }
    }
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
            Self::Coded { .. } | Self::Csw { .. } => false,
        }
    }

    /// The pulse at `cursor`, which moves on. Anything empty gives a pulse of no length and no edge,
    /// so that each call does little work whatever a file holds.
    pub(super) fn next(&self, cursor: &mut Cursor) -> Option<Pulse> {
        const NOTHING: Pulse = Pulse { length: 0, count: 1, edge: Edge::Keep };
        let (pulse, width, repeats) = match self {
            Self::Stop { .. } => return None,
            Self::Pulses(pulses) | Self::Pause(pulses) => {
                let pulse = *pulses.get(cursor.item as usize)?;
                (Some(pulse), 1, pulse.count)
            }
            Self::Coded { alphabet, symbols } => {
                let (symbol, repeats) = symbols.get(cursor.item)?;
                let pulses = alphabet.get(usize::from(symbol)).map_or(&[][..], Vec::as_slice);
                (pulses.get(usize::from(cursor.pulse)).copied(), pulses.len(), repeats)
            }
            Self::Csw { lengths, rate } => {
                let (samples, size) = match *lengths.get(cursor.item as usize..)? {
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
        if usize::from(cursor.pulse) >= width {
            (cursor.pulse, cursor.repeat) = (0, cursor.repeat.saturating_add(1));
            if cursor.repeat >= repeats {
                (cursor.repeat, cursor.item) = (0, cursor.item + 1);
            }
        }
        Some(pulse.filter(|_| repeats > 0).unwrap_or(NOTHING))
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
        self.sync.is_some()
            && self.pilot_count >= 2400
            && near(self.pilot, rom.pilot)
            && near(self.bits[0], rom.bits[0])
            && near(self.bits[1], rom.bits[1])
    }

    pub(super) fn signal(&self, bytes: Arc<[u8]>, last_bits: u8) -> Vec<Segment> {
        let lead_in = self.sync.map(|[first, second]| {
            let pilot = Pulse::flips(self.pilot, self.pilot_count);
            Segment::Pulses(vec![pilot, Pulse::flips(first, 1), Pulse::flips(second, 1)])
        });
        let alphabet = self.bits.map(|length| vec![Pulse::flips(length, 1); 2]).into();
        let data = Segment::Coded { alphabet, symbols: Symbols::bits(bytes, last_bits) };
        lead_in.into_iter().chain([data]).collect()
    }
}
