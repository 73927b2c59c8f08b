//! The colours that a picture can have: the Spectrum's, and those of ULAplus.

use crate::machine::UlaPlus;

/// Red, green and blue of the eight colours, and then of the same eight with BRIGHT.
pub const PALETTE: [[u8; 3]; 16] = {
    let mut palette = [[0; 3]; 16];
    let mut colour = 0;
    while colour < 16 {
        let level = if colour < 8 { 0xD7 } else { 0xFF };
        palette[colour as usize] =
            [(colour >> 1 & 1) * level, (colour >> 2 & 1) * level, (colour & 1) * level];
        colour += 1;
    }
    palette
};

/// Each entry is green, red and blue in 3, 3 and 2 bits.
static ULAPLUS_COLOURS: [[u8; 3]; 256] = {
    const fn level(bits: u8) -> u8 {
        bits << 5 | bits << 2 | bits >> 1
    }
    let mut palette = [[0; 3]; 256];
    let mut index = 0;
    while index < 256 {
        let entry = index as u8;
        let blue = (entry & 3) << 1 | (entry & 3 != 0) as u8;
        palette[index] = [level(entry >> 2 & 7), level(entry >> 5), level(blue)];
        index += 1;
    }
    palette
};

static ULAPLUS_GREYS: [[u8; 3]; 256] = {
    let mut palette = [[0; 3]; 256];
    let mut index = 0;
    while index < 256 {
        palette[index] = [index as u8; 3];
        index += 1;
    }
    palette
};

/// As a television shows the Spectrum's colours with its colour turned off.
static SPECTRUM_GREYS: [[u8; 3]; 16] = {
    let mut palette = PALETTE;
    let mut index = 0;
    while index < 16 {
        let [red, green, blue] = palette[index];
        let light = (299 * red as u32 + 587 * green as u32 + 114 * blue as u32) / 1000;
        palette[index] = [light as u8; 3];
        index += 1;
    }
    palette
};

/// The mode register of ULAplus. It is 0 on a machine that has none.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct ColourMode(u8);

impl ColourMode {
    pub fn of(register: u8) -> Self {
        Self(register & (UlaPlus::PALETTE_ON | UlaPlus::GREYSCALE))
    }

    /// FLASH and BRIGHT then choose a quarter of the palette.
    #[inline]
    pub fn has_palette(self) -> bool {
        self.0 & UlaPlus::PALETTE_ON != 0
    }

    pub fn colours(self) -> &'static [[u8; 3]] {
        match (self.has_palette(), self.0 & UlaPlus::GREYSCALE != 0) {
            (false, false) => &PALETTE,
            (false, true) => &SPECTRUM_GREYS,
            (true, false) => &ULAPLUS_COLOURS,
            (true, true) => &ULAPLUS_GREYS,
        }
    }

    /// Which of `shown`'s colours to draw for one of the 64 inks and papers, whose entry holds `value`.
    pub fn index(self, entry: usize, value: u8, shown: Self) -> u8 {
        let hue = entry as u8 & 7;
        let bright = entry as u8 >> 1 & 8;
        let own = match hue {
            _ if self.has_palette() => value,
            // Bright black is black, and is numbered so, so that equal pictures have equal pixels.
            0 => 0,
            _ => hue | bright,
        };
        if self == shown { own } else { nearest(shown.colours(), self.colours()[usize::from(own)]) }
    }
}

/// Of colours that are equally near, the first.
pub fn nearest(palette: &[[u8; 3]], colour: [u8; 3]) -> u8 {
    let distance = |other: &[u8; 3]| -> u32 {
        other.iter().zip(colour).map(|(a, b)| u32::from(a.abs_diff(b))).sum()
    };
    (0..palette.len()).min_by_key(|&index| distance(&palette[index])).unwrap_or(0) as u8
}
