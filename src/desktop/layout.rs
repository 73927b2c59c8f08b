//! Where the picture and the hints are in the window.

use crate::machine::Picture;
use crate::player::PaperPoint;

/// The height of a line of text, in the Spectrum's pixels.
pub const LINE: usize = 7;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Layout {
    pub window: (usize, usize),
    pub scale: usize,
    pub left: usize,
    pub top: usize,
}

/// The height of a panel of so many lines, in the Spectrum's pixels.
pub fn panel_height(lines: usize) -> usize {
    if lines == 0 { 0 } else { LINE * lines + 3 }
}

impl Layout {
    /// The window that just holds the picture, with so many lines of hints below it.
    pub fn natural_size(scale: usize, hint_lines: usize) -> (usize, usize) {
        (Picture::WIDTH * scale, (Picture::HEIGHT + panel_height(hint_lines)) * scale)
    }

    /// In a window with no room for them below, hints go over the bottom border.
    pub fn of((width, height): (usize, usize), hint_lines: usize) -> Self {
        let scale = (width / Picture::WIDTH).min(height / Picture::HEIGHT).max(1);
        let (used_width, used_height) = Self::natural_size(scale, hint_lines);
        Self {
            window: (width.max(1), height.max(1)),
            scale,
            left: width.saturating_sub(used_width) / 2,
            top: height.saturating_sub(used_height) / 2,
        }
    }

    /// From a place in the window's pixels.
    pub fn on_paper(&self, x: i32, y: i32) -> PaperPoint {
        let along = |at: i32, edge: usize, border: usize| {
            (at - edge as i32).div_euclid(self.scale as i32) - border as i32
        };
        let (x, y) =
            (along(x, self.left, Picture::LEFT_BORDER), along(y, self.top, Picture::TOP_BORDER));
        (x.clamp(0, 255) as u8, 191 - y.clamp(0, 191) as u8)
    }
}
