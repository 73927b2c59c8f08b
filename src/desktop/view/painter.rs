//! The design that every part of the window shares: its colours, its measures, and its few shapes.

use super::canvas::{Canvas, Colour, Rect};
use super::font::Font;
use crate::player::Spot;

pub const BACKGROUND: Colour = 0x17_191E;
pub const SURFACE: Colour = 0x25_2830;
pub const RAISED: Colour = 0x38_3D48;
pub const INK: Colour = 0xEC_EEF2;
pub const MUTED: Colour = 0xA2_A9B6;
pub const FAINT: Colour = 0x68_6F7C;
pub const ACCENT: Colour = 0x35_63C9;
pub const RED: Colour = 0xFF_8A7E;
pub const YELLOW: Colour = 0xF4_CE62;
pub const GREEN: Colour = 0x74_D68C;
/// The stripes on the Spectrum's case.
pub const STRIPES: [Colour; 4] = [0xE2_4A42, 0xF0_C238, 0x4C_B856, 0x3E_A8E0];

// Measures are in points, which `Painter::px` turns into pixels.
pub const BODY: i32 = 17;
pub const TITLE: i32 = 22;
pub const LINE: i32 = 21;
pub const ROW: i32 = 28;
pub const GAP: i32 = 8;
pub const MARGIN: i32 = 16;
const RADIUS: i32 = 7;

#[derive(Clone, Copy)]
pub enum Align {
    Left,
    Centre,
    Right,
}

pub struct Painter<'a> {
    pub canvas: &'a mut Canvas,
    pub font: &'a mut Font,
    /// What can be clicked, the topmost last.
    pub spots: &'a mut Vec<(Rect, Spot)>,
    /// Pixels to a point.
    pub unit: f32,
}

pub fn pixels(points: i32, unit: f32) -> i32 {
    (points as f32 * unit).round() as i32
}

impl Painter<'_> {
    pub fn px(&self, points: i32) -> i32 {
        pixels(points, self.unit)
    }

    pub fn width(&self, text: &str) -> i32 {
        self.font.width(text, self.px(BODY))
    }

    pub fn wrapped(&self, text: &str, width: i32, most: usize) -> Vec<String> {
        self.font.wrapped(text, self.px(BODY), width, most)
    }

    /// One line, in the middle of the box's height and cut to its width.
    pub fn sized_text(&mut self, rect: Rect, text: &str, size: i32, align: Align, colour: Colour) {
        let size = self.px(size);
        let text = self.font.shortened(text, size, rect.width).replace(char::is_control, " ");
        let spare = rect.width - self.font.width(&text, size);
        let x = match align {
            Align::Left => rect.x,
            Align::Centre => rect.x + spare / 2,
            Align::Right => rect.x + spare,
        };
        // Capitals are six tenths of the size.
        let baseline = rect.y + (rect.height + size * 6 / 10 + 1) / 2;
        if rect.height >= size * 2 / 3 {
            self.font.draw(self.canvas, (x, baseline), &text, size, colour);
        }
    }

    pub fn text(&mut self, rect: Rect, text: &str, align: Align, colour: Colour) {
        self.sized_text(rect, text, BODY, align, colour);
    }

    /// Takes the lines' room from the top of `rect`.
    pub fn lines(&mut self, rect: &mut Rect, lines: &[String], align: Align, colour: Colour) {
        for line in lines {
            self.text(rect.take_top(self.px(LINE)), line, align, colour);
        }
    }

    pub fn rounded(&mut self, rect: Rect, colour: Colour) {
        self.canvas.rounded(rect, self.px(RADIUS - 2), colour);
    }

    /// What menus, dialogs and notices are drawn on.
    pub fn card(&mut self, rect: Rect) {
        self.canvas.rounded(rect, self.px(RADIUS), RAISED);
        self.canvas.rounded(rect.inset(1, 1), self.px(RADIUS) - 1, SURFACE);
    }

    /// Takes its room from the right of `row`.
    pub fn button(&mut self, row: &mut Rect, label: &str, colour: Colour, spot: Spot) {
        let rect = row.take_right(self.width(label) + self.px(3 * GAP));
        row.take_right(self.px(GAP));
        self.rounded(rect, colour);
        self.text(rect, label, Align::Centre, INK);
        self.spots.push((rect, spot));
    }

    /// The same, for the cross that closes something.
    pub fn cross(&mut self, row: &mut Rect, spot: Spot) {
        let rect = row.take_right(self.px(ROW));
        self.sized_text(rect, "×", TITLE, Align::Centre, MUTED);
        self.spots.push((rect, spot));
    }

    /// Dims `area`, and draws a card in it with a title and a cross. Returns the room inside, which
    /// is `height` if that fits.
    pub fn dialog(&mut self, area: Rect, title: &str, colour: Colour, height: i32) -> Rect {
        let margin = self.px(MARGIN);
        let heading = self.px(ROW + GAP);
        let height = (height + heading + 2 * margin).min(area.height - self.px(GAP));
        let card = area.centred((self.dialog_width(area) + 2 * margin, height));
        self.canvas.tint(area, BACKGROUND, 170);
        self.card(card);
        self.spots.push((card, Spot::Panel));
        let mut inside = card.inset(margin, margin);
        let mut heading = inside.take_top(heading).take_top(self.px(ROW));
        self.cross(&mut heading, Spot::Close);
        self.sized_text(heading, title, TITLE, Align::Left, colour);
        inside
    }

    /// The width of the room inside a dialog.
    pub fn dialog_width(&self, area: Rect) -> i32 {
        self.px(500).min(area.width - self.px(2 * MARGIN + 2 * GAP))
    }
}

/// Four slanting stripes that fill the box's height, and end at its right.
pub fn stripes(canvas: &mut Canvas, rect: Rect, stripe_width: i32) {
    for down in 0..rect.height {
        // The slant is a half, so every other row begins in the middle of a pixel.
        let left = rect.right() - 4 * stripe_width - down / 2;
        let is_between = down % 2 == 1;
        for (index, colour) in (0..).zip(STRIPES) {
            let x = left + index * stripe_width;
            let width = stripe_width - i32::from(is_between && index == 3);
            canvas.fill(Rect::new((x, rect.y + down), (width, 1)), colour);
            if is_between {
                canvas.blend((x - 1, rect.y + down), colour, 128);
                canvas.blend((x + stripe_width - 1, rect.y + down), colour, 128);
            }
        }
    }
}
