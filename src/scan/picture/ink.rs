//! Telling ink from paper, however the paper is tinted or lit.

use image::{GrayImage, Luma};

use super::geometry::{Frame, Point};
use super::patch::{Patch, SIDE};

/// The paper's brightness is judged in squares of this many pixels, which is about one letter.
pub const TILE: u32 = 8;
/// Anything dark that is narrower than twice this many tiles is ink, such as rows of black blocks.
const WIDEST_INK: u32 = 6;

/// For each pixel, how much of the paper's light it lacks. It is at least two tiles each way.
pub struct Ink(pub GrayImage);

impl Ink {
    pub fn of(grey: &GrayImage, is_light_on_dark: bool) -> Self {
        let mut ink = grey.clone();
        if is_light_on_dark {
            ink.iter_mut().for_each(|value| *value = !*value);
        }
        // A glint is brighter than the paper, so the very brightest pixels do not count.
        let bright = of_tiles(&ink, |tile| *tile.select_nth_unstable(tile.len() * 7 / 8).1);
        let smooth = spread(&spread(&bright, WIDEST_INK + 1, u8::max), WIDEST_INK, u8::min);
        // This one is noisier, but keeps the exact edge of a tinted panel or a screen's border.
        let sharp = spread(&spread(&ink, WIDEST_INK * TILE, u8::max), WIDEST_INK * TILE, u8::min);
        let width = grey.width() as usize;
        for (y, (row, sharp)) in ink.chunks_mut(width).zip(sharp.chunks(width)).enumerate() {
            // The paper changes so little within half a tile that one value will do.
            for (part, (row, sharp)) in row.chunks_mut(4).zip(sharp.chunks(4)).enumerate() {
                let place = Point { x: 4.0 * part as f32 + 2.0, y: y as f32 + 0.5 };
                let smooth = interpolate(&smooth, fixed(place * (TILE as f32).recip()));
                for at in 0..row.len() {
                    let paper = smooth.min(sharp[at].into());
                    // The constant stops noise in a black area from counting as ink.
                    row[at] = (255.0 * (paper - f32::from(row[at])) / (paper + 12.0)) as u8;
                }
            }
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
        let scale = (255.0 * frame.darkness).recip();
        // In 4096ths of a pixel, so that sixteen steps add up to no great error.
        let right = [frame.across.x, frame.across.y].map(|it| (4096.0 * step * it) as i32);
        let row = |y: f32| {
            let [left, top] = fixed(frame.at((step - 1.0) / 2.0, (y + 0.5) * step - 0.5));
            let mut row = [0.0; SIDE];
            for x in 0..SIDE as i32 {
                row[x as usize] = scale
                    * interpolate(&self.0, [left + x * right[0] / 16, top + x * right[1] / 16]);
            }
            row
        };
        let mut patch = Patch::BLANK;
        for y in 0..SIDE {
            patch.0[y * SIDE..][..SIDE].copy_from_slice(&row(y as f32));
        }
        // Block graphics in the rows above and below spill over the edge.
        for (outside, edge, inner) in [(-2.0, 0, 1), (SIDE as f32 + 1.0, SIDE - 1, SIDE - 2)] {
            for (x, ink) in row(outside).into_iter().enumerate().filter(|it| it.1 > 0.4) {
                for (y, share) in [(edge, 0.7), (inner, 0.3)] {
                    patch.0[y * SIDE + x] = (patch.0[y * SIDE + x] - share * (ink - 0.4)).max(0.0);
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

/// Gives each pixel the greatest, or the least, of those within `reach` of it each way.
pub fn spread(image: &GrayImage, reach: u32, pick: impl Fn(u8, u8) -> u8) -> GrayImage {
    let mut result = image.clone();
    let mut before = image.as_raw().clone();
    let width = image.width() as usize;
    let mut mix = |pixels: &mut [u8], distance: usize| {
        let length = pixels.len();
        let before = &mut before[..length];
        before.copy_from_slice(pixels);
        for at in distance..length {
            pixels[at] = pick(pixels[at], before[at - distance]);
        }
        for at in distance..length {
            pixels[at - distance] = pick(pixels[at - distance], before[at]);
        }
    };
    // Each round about doubles what has been reached.
    let mut reached = 0;
    while reached < reach as usize {
        let distance = (reached + 1).min(reach as usize - reached);
        result.chunks_mut(width).for_each(|row| mix(row, distance));
        mix(&mut result, distance * width);
        reached += distance;
    }
    result
}

/// A place in 256ths of a pixel, from the middle of the first pixel.
type Fixed = [i32; 2];

#[inline]
fn fixed(point: Point) -> Fixed {
    [(256.0 * point.x) as i32 - 128, (256.0 * point.y) as i32 - 128]
}

/// Unlike the `image` crate's, this keeps the fraction, which a faint print needs.
#[inline(always)]
fn interpolate(image: &GrayImage, [x, y]: Fixed) -> f32 {
    let width = image.width() as usize;
    let pixels = image.as_raw();
    let x = x.min(256 * (image.width() as i32 - 1) - 1).max(0);
    let y = y.min(256 * (image.height() as i32 - 1) - 1).max(0);
    let at = (y >> 8) as usize * width + (x >> 8) as usize;
    let along = |at: usize| {
        (256 - (x & 255)) * i32::from(pixels[at]) + (x & 255) * i32::from(pixels[at + 1])
    };
    ((256 - (y & 255)) * along(at) + (y & 255) * along(at + width)) as f32 / 65536.0
}

/// Exactly half the size, less any odd row or column. The `image` crate's takes ten times as long.
pub fn halved(image: &GrayImage) -> GrayImage {
    let width = image.width() as usize;
    let mut half = GrayImage::new(image.width() / 2, image.height() / 2);
    for (row, pair) in half.chunks_mut(width / 2).zip(image.chunks_exact(2 * width)) {
        for (x, pixel) in row.iter_mut().enumerate() {
            let sum = |at: usize| u16::from(pair[at]) + u16::from(pair[at + 1]);
            *pixel = ((sum(2 * x) + sum(width + 2 * x) + 2) / 4) as u8;
        }
    }
    half
}
