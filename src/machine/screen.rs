//! How a screen is laid out in memory, and what the ULA leaves on the bus as it fetches one.

use std::cell::Cell;

use super::memory::SCREEN_SIZE;
use super::model::Timing;

/// Where a screen's attributes begin, after its pixels.
pub const ATTRIBUTES: usize = 6144;

/// See [`Latches::video_mode`](super::Latches::video_mode).
#[derive(Clone, Copy)]
pub struct ScreenMode(pub u8);

impl ScreenMode {
    pub const FINE_COLOUR: u8 = 2;
    pub const COLUMNS_64: u8 = 6;

    /// Whether it is either of the two screens, laid out as a Spectrum's is.
    #[inline]
    pub fn is_spectrums(self) -> bool {
        self.0 & 6 == 0
    }

    #[inline]
    pub fn is_high_resolution(self) -> bool {
        self.0 & 4 != 0
    }

    /// The colours of the whole screen in high resolution: a bright ink on its opposite.
    pub fn attribute(self) -> u8 {
        let ink = self.0 >> 3 & 7;
        0x40 | (7 - ink) << 3 | ink
    }
}

/// The two bytes that are fetched for a cell, as offsets into the first screen and the second
/// joined. The second byte is the attribute, or in high resolution eight more pixels.
#[inline]
pub fn cell_offsets(ScreenMode(mode): ScreenMode, y: usize, column: usize) -> [usize; 2] {
    let screen = usize::from(mode & 1) * SCREEN_SIZE;
    let pixels = bitmap_offset(y, column);
    let is_fine = mode & ScreenMode::FINE_COLOUR != 0;
    [
        screen + pixels,
        if is_fine { SCREEN_SIZE + pixels } else { screen + attribute_offset(y, column) },
    ]
}

/// Where in the screen the pixels of line `y` and character `column` are. The line's bits are not
/// in order:
///
/// ```text
/// 12 11   10 9  8    7  6  5    4  3  2  1  0
/// y7 y6   y2 y1 y0   y5 y4 y3   +-- column --+
/// ```
pub fn bitmap_offset(y: usize, column: usize) -> usize {
    (y & 0xC0) << 5 | (y & 0x07) << 8 | (y & 0x38) << 2 | column
}

pub fn attribute_offset(y: usize, column: usize) -> usize {
    ATTRIBUTES + y / 8 * 32 + column
}

/// What a port that nothing answers reads as. In every 8 T of a paper line, the ULA fetches the
/// pixels and attribute of one cell, then those of the next, and then rests.
pub fn floating_bus(timing: &Timing, clock: u32, screen: &[Cell<u8>]) -> u8 {
    let Some(elapsed) = clock.checked_sub(timing.first_pixel + 2) else { return 0xFF };
    let (y, t_state) = ((elapsed / timing.line) as usize, (elapsed % timing.line) as usize);
    let column = t_state / 8 * 2 + t_state % 8 / 2;
    match t_state % 8 {
        _ if y >= 192 || t_state >= 128 => 0xFF,
        0 | 2 => screen[bitmap_offset(y, column)].get(),
        1 | 3 => screen[attribute_offset(y, column)].get(),
        _ => 0xFF,
    }
}
