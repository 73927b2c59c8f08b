//! A stretch of a tape's signal at one level. Lengths are T-states at 3.5 MHz.

/// What the level does as a pulse begins.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Edge {
    Flip,
    Keep,
    Low,
    High,
    /// The next pulse will be low, unless it forces a level of its own.
    NextLow,
    NextHigh,
    /// The next pulse will go on at the level of the last.
    NextSame,
}

/// `count` pulses alike.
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
        Self::once(if high { Edge::NextHigh } else { Edge::NextLow }, 0)
    }
}
