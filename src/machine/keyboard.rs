//! The 40 keys, in eight half-rows of five.

use std::ops::BitOr;

/// One key, by its place in the matrix.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Key(u8);

/// What each key types by itself, in the order of the matrix. The two shifts type nothing.
const MATRIX: &[u8; 40] = b"\0zxcvasdfgqwert1234509876poiuy\rlkjh \0mnb";

impl Key {
    pub const CAPS: Self = Self(0);
    pub const ENTER: Self = Self(30);
    pub const SPACE: Self = Self(35);
    pub const SYMBOL: Self = Self(36);

    /// The key that types a lower-case letter, a digit, a space or a carriage return.
    pub fn typing(character: u8) -> Option<Self> {
        let place = MATRIX.iter().position(|&typed| typed == character && typed != 0)?;
        Some(Self(place as u8))
    }

    /// What it types by itself; nothing for a shift.
    pub fn character(self) -> Option<u8> {
        Some(MATRIX[usize::from(self.0)]).filter(|&typed| typed != 0)
    }
}

/// Keys that are down together.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Keys(u64);

impl Keys {
    pub const NONE: Self = Self(0);
    pub const BREAK: Self = Self(1 << Key::CAPS.0 | 1 << Key::SPACE.0);
    /// Both shifts, which select extended mode.
    pub const EXTEND: Self = Self(1 << Key::CAPS.0 | 1 << Key::SYMBOL.0);

    pub fn contains(self, key: Key) -> bool {
        self.0 >> key.0 & 1 != 0
    }

    pub fn iter(self) -> impl Iterator<Item = Key> {
        (0..40).map(Key).filter(move |&key| self.contains(key))
    }

    /// Bits 0-4 of a port read, low for a key that is down in a half-row whose bit in `rows` is low.
    #[inline]
    pub(super) fn scan(self, rows: u8) -> u8 {
        if self == Self::NONE {
            return 0x1F;
        }
        let selected = (0..8).filter(|row| rows >> row & 1 == 0);
        selected.fold(0x1F, |bits, row| bits & !(self.0 >> (5 * row)) as u8)
    }
}

impl From<Key> for Keys {
    fn from(key: Key) -> Self {
        Self(1 << key.0)
    }
}

impl<More: Into<Keys>> BitOr<More> for Keys {
    type Output = Self;

    fn bitor(self, more: More) -> Self {
        Self(self.0 | more.into().0)
    }
}

impl<More: Into<Keys>> FromIterator<More> for Keys {
    fn from_iter<I: IntoIterator<Item = More>>(keys: I) -> Self {
        keys.into_iter().fold(Self::NONE, BitOr::bitor)
    }
}
