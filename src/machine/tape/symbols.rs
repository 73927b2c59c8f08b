//! Signals that are a sequence of symbols. They stay as compact as their files have them.

use std::sync::Arc;

use super::{Edge, Pulse};

/// The pulses that each symbol stands for.
#[derive(Clone, PartialEq)]
pub enum Alphabet {
    /// The lengths of the ordinary pulses of a 0 and of a 1.
    Bits([Box<[u16]>; 2]),
    /// As TZX has it. Each row is a byte for the first edge and `most_pulses` lengths, of which a
    /// zero ends the symbol.
    Table { rows: Box<[u8]>, most_pulses: u8 },
}

impl Alphabet {
    pub(super) fn pulse(&self, symbol: u8, index: usize) -> Option<Pulse> {
        const FIRST_EDGES: [Edge; 4] = [Edge::Flip, Edge::Keep, Edge::Low, Edge::High];
        match self {
            Self::Bits(bits) => Some(Pulse::flips(*bits.get(usize::from(symbol))?.get(index)?, 1)),
            Self::Table { rows, most_pulses } => {
                let mut rows = rows.chunks(1 + 2 * usize::from(*most_pulses));
                let (flags, lengths) = rows.nth(symbol.into())?.split_first()?;
                let length = u16::from_le_bytes(*lengths.as_chunks().0.get(index)?);
                let edge =
                    if index == 0 { FIRST_EDGES[usize::from(flags & 3)] } else { Edge::Flip };
                (length > 0).then(|| Pulse::once(edge, length.into()))
            }
        }
    }
}

#[derive(Clone, PartialEq)]
pub enum Symbols {
    /// `count` symbols of `width` bits, top bit first.
    Packed { bytes: Arc<[u8]>, width: u8, count: u32 },
    /// Symbols, each with a word that says how often it repeats.
    Runs(Box<[[u8; 3]]>),
}

impl Symbols {
    /// A symbol a bit. Of the last byte, the top `last_bits` count.
    pub fn bits(bytes: Arc<[u8]>, last_bits: u8) -> Self {
        let count = (bytes.len() as u32 * 8).saturating_sub(8 - u32::from(last_bits.min(8)));
        Self::Packed { bytes, width: 1, count }
    }

    /// A symbol, and how often it repeats.
    pub(super) fn get(&self, index: u32) -> Option<(u8, u16)> {
        match self {
            Self::Runs(runs) => {
                let &[symbol, low, high] = runs.get(index as usize)?;
                Some((symbol, u16::from_le_bytes([low, high])))
            }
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
