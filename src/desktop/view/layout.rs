//! Where the menu bar, the picture and the hints are in the window.

use super::canvas::{Point, Rect, Size};
use super::font::Font;
use super::painter::{BODY, GAP, LINE, pixels};
use crate::machine::Picture;
use crate::player::{Scene, Spot};

/// In the Spectrum's pixels. A picture with more in a row is shown at the same size.
const PICTURE: Size = (320, 240);
const BAR: i32 = 30;
const HINT_LINES: (usize, usize) = (2, 4);

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Layout {
    pub window: Size,
    /// Pixels to a point.
    pub unit: f32,
    pub bar: Rect,
    /// All that is below the bar.
    pub body: Rect,
    pub picture: Rect,
    pub hints: Rect,
    /// It has no width unless it is on show.
    pub inspector: Rect,
}

/// Text grows with the window, but much more slowly than the picture.
fn unit(scale: f32) -> f32 {
    (0.64 + 0.14 * scale).max(0.35 * scale).max(0.75)
}

fn hints_height(hints: &[String], width: i32, unit: f32, font: &Font) -> i32 {
    let (least, most) = HINT_LINES;
    let width = width - pixels(2 * GAP, unit);
    let count = |hint: &String| font.wrapped(hint, pixels(BODY, unit), width, most).len();
    // In a narrow window, the player's own two hints take three lines.
    let least = least + usize::from(width < pixels(560, unit));
    let lines = hints.iter().take(most).map(count).sum::<usize>().clamp(least, most);
    lines as i32 * pixels(LINE, unit) + pixels(GAP + 4, unit)
}

impl Layout {
    /// The window that just holds the picture at a whole scale, with a listing's hints.
    pub fn natural_size(scale: i32, hints: &[String], font: &Font) -> Size {
        let width = PICTURE.0 * scale;
        let unit = unit(scale as f32);
        (width, PICTURE.1 * scale + pixels(BAR, unit) + hints_height(hints, width, unit, font))
    }

    pub fn of(window: Size, scene: &Scene, font: &Font) -> Self {
        let fit = |(width, height): Size| {
            (width as f32 / PICTURE.0 as f32).min(height as f32 / PICTURE.1 as f32)
        };
        let unit = unit(fit(window));
        let mut body = Rect::new((0, 0), window);
        let bar = body.take_top(pixels(BAR, unit));
        let mut stage = body;
        let hints = stage.take_bottom(hints_height(&scene.listing_hints, window.0, unit, font));
        let inspector =
            stage.take_right(if scene.inspection.is_some() { window.0 * 2 / 5 } else { 0 });
        // The bar and the hints then lie over the picture, when they are shown at all.
        if scene.settings.is_full_screen {
            stage = Rect::new((0, 0), (stage.width, window.1));
        }
        let scale = fit((stage.width, stage.height));
        let scale =
            if scene.settings.has_whole_pixels && scale >= 1.0 { scale.floor() } else { scale };
        let [width, height] = [PICTURE.0, PICTURE.1].map(|side| pixels(side, scale).max(1));
        Self { window, unit, bar, body, picture: stage.centred((width, height)), hints, inspector }
    }

    /// The place on the paper at a pixel of the window, or the nearest one.
    pub fn spot_at(&self, (x, y): Point) -> Spot {
        let Rect { x: left, y: top, width, height } = self.picture;
        let x = ((x - left) * PICTURE.0).div_euclid(width.max(1));
        Spot::in_picture(x, ((y - top) * PICTURE.1).div_euclid(height.max(1)))
    }

    /// The window's pixel at one of the paper's, counted from its top left.
    pub fn point_at(&self, x: i32, y: i32) -> Point {
        let Rect { x: left, y: top, width, height } = self.picture;
        let (x, y) = (x + Picture::LEFT_BORDER as i32, y + Picture::TOP_BORDER as i32);
        (left + x * width / PICTURE.0, top + y * height / PICTURE.1)
    }
}
