//! Telling ink from paper, however the paper is tinted or lit.

use image::{GrayImage, Luma};

use super::geometry::{Frame, Point};
use super::patch::{Patch, SIDE};

/// The paper's brightness is judged in squares of this many pixels, which is about one letter.
pub const TILE: u32 = 8;
/// Anything dark that is narrower than twice this many tiles is ink, such as rows of black blocks.
const WIDEST_INK: u32 = 6;

/// For each pixel, how much of the paper's light it lacks.
pub struct Ink(pub GrayImage);

impl Ink {
    pub fn of(grey: &GrayImage, is_light_on_dark: bool) -> Self {
        let mut ink = grey.clone();
        if is_light_on_dark {
            image::imageops::invert(&mut ink);
        }
        // A glint is brighter than the paper, so the very brightest pixels do not count.
        let bright = of_tiles(&ink, |tile| *tile.select_nth_unstable(tile.len() * 7 / 8).1);
        // The paper is left one tile wider than it is, for letters at the very edge of a screen.
        let paper = spread(&spread(&bright, WIDEST_INK + 1, u8::max), WIDEST_INK, u8::min);
        for (x, y, Luma([value])) in ink.enumerate_pixels_mut() {
            let place = Point { x: x as f32 + 0.5, y: y as f32 + 0.5 } * (TILE as f32).recip();
            let light = interpolate(&paper, place);
            // The constant stops noise in a black area from counting as ink.
            *value = (255.0 * (light - f32::from(*value)) / (light + 12.0)) as u8;
        }
        Self(ink)
    }

    pub fn contains(&self, Point { x, y }: Point) -> bool {
        (0.0..self.0.width() as f32).contains(&x) && (0.0..self.0.height() as f32).contains(&y)
    }

    /// A cell's ink, as a share of a letter's darkness there. Outside the picture there is none.
    pub fn sample(&self, frame: &Frame) -> Patch {
        if !self.contains(frame.centre) {
            return Patch::BLANK;
        }
        let step = (SIDE as f32).recip();
        let first = frame.at((step - 1.0) / 2.0, (step - 1.0) / 2.0);
        let right = frame.across * step;
        let down = frame.down * step;
        let scale = (255.0 * frame.darkness).recip();
        let sample =
            |x: usize, y: f32| scale * interpolate(&self.0, first + right * x as f32 + down * y);
        let mut patch = Patch::from_fn(|x, y| sample(x, y as f32));
        // Block graphics in the rows above and below spill over the edge.
        for x in 0..SIDE {
            for (outside, edge, inner) in [(-2.0, 0, 1), (SIDE as f32 + 1.0, SIDE - 1, SIDE - 2)] {
                let spill = (sample(x, outside) - 0.4).max(0.0);
                for (y, share) in [(edge, 0.7), (inner, 0.3)] {
                    patch.0[y * SIDE + x] = (patch.0[y * SIDE + x] - share * spill).max(0.0);
                }
            }
        }
        patch.blurred().levelled()
    }
}

/// One pixel for each tile.
pub fn of_tiles(image: &GrayImage, mut summary: impl FnMut(&mut [u8]) -> u8) -> GrayImage {
    let (width, height) = image.dimensions();
    let mut tile = Vec::new();
    GrayImage::from_fn(width.div_ceil(TILE), height.div_ceil(TILE), |column, row| {
        tile.clear();
        let left = column * TILE;
        for y in row * TILE..height.min((row + 1) * TILE) {
            let start = (y * width + left) as usize;
            tile.extend(&image.as_raw()[start..][..TILE.min(width - left) as usize]);
        }
        Luma([summary(&mut tile)])
    })
}

/// Gives each pixel the greatest, or the least, of those in a square round it.
pub fn spread(image: &GrayImage, reach: u32, pick: fn(u8, u8) -> u8) -> GrayImage {
    // Each pass swaps rows and columns, so two passes cover the square.
    let pass = |image: &GrayImage| {
        GrayImage::from_fn(image.height(), image.width(), |y, x| {
            let near = x.saturating_sub(reach)..image.width().min(x + reach + 1);
            Luma([near.map(|x| image[(x, y)][0]).fold(image[(x, y)][0], pick)])
        })
    };
    pass(&pass(image))
}

/// Unlike the `image` crate's, this keeps the fraction, which a faint print needs.
#[inline]
fn interpolate(image: &GrayImage, point: Point) -> f32 {
    let width = image.width() as usize;
    let between = |place: f32, length: u32| {
        let place = (place - 0.5).max(0.0);
        let before = (place as u32).min(length - 1);
        (before as usize, (before + 1).min(length - 1) as usize, place - before as f32)
    };
    let (left, right, across) = between(point.x, image.width());
    let (top, bottom, down) = between(point.y, image.height());
    let pixels = image.as_raw();
    let along = |y: usize| {
        let first = f32::from(pixels[y * width + left]);
        first + across * (f32::from(pixels[y * width + right]) - first)
    };
    let upper = along(top);
    upper + down * (along(bottom) - upper)
}
