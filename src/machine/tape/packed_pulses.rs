//! A long list of pulses, kept as PZX packs it, since unpacked it would be four times the size.

use super::Pulse;

/// The offset of one pulse in so many is noted, so that any can be found quickly.
const STRIDE: usize = 16;

#[derive(Clone, PartialEq)]
pub struct PackedPulses {
    bytes: Box<[u8]>,
    offsets: Vec<u32>,
}

impl PackedPulses {
    /// None if the last pulse is cut short.
    pub fn new(bytes: &[u8]) -> Option<Self> {
        let mut rest = bytes;
        let mut offsets = Vec::new();
        for index in 0.. {
            if rest.is_empty() {
                break;
            }
            if index % STRIDE == 0 {
                offsets.push((bytes.len() - rest.len()) as u32);
            }
            unpack(&mut rest)?;
        }
        Some(Self { bytes: bytes.into(), offsets })
    }

    /// The list begins with a pulse of no length, which makes the first real one low.
    pub fn get(&self, index: usize) -> Option<Pulse> {
        let Some(index) = index.checked_sub(1) else { return Some(Pulse::leading_to(false)) };
        let mut rest = &self.bytes[*self.offsets.get(index / STRIDE)? as usize..];
        std::iter::from_fn(|| unpack(&mut rest)).nth(index % STRIDE)
    }
}

/// A word above 8000 is a count for the pulse after it; then, one from 8000 begins a long length.
fn unpack(bytes: &mut &[u8]) -> Option<Pulse> {
    let mut next = || bytes.split_off(..2).map(|word| u16::from_le_bytes([word[0], word[1]]));
    let first = next()?;
    let (count, word) = if first > 0x8000 { (first & 0x7FFF, next()?) } else { (1, first) };
    let length = if word >= 0x8000 {
        u32::from(word & 0x7FFF) << 16 | u32::from(next()?)
    } else {
        word.into()
    };
    // Of empty pulses, only whether they are odd or even matters.
    Some(Pulse::flips(length, if length == 0 { count & 1 } else { count }))
}
