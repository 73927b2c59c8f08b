//! The help screen: the shortcuts, and the Spectrum's keyboard with the legends that the ROM gives it.

use super::canvas::{Canvas, Colour, Font};
use super::layout::{LINE, Layout};
use crate::basic::{charset, keyword};
use crate::driver::Legends;
use crate::player::{KeyboardMode, SHORTCUTS};

const WHITE: Colour = 0xF0_F0F0;
const GREY: Colour = 0xA0_A0A0;
const YELLOW: Colour = 0xFF_D840;
const GREEN: Colour = 0x50_E070;
const RED: Colour = 0xFF_7868;
const KEYCAP: Colour = 0x38_4450;

const ROWS: [&str; 4] = ["1234567890", "qwertyuiop", "asdfghjkl\r", "^zxcvbnm$ "];
/// What CAPS SHIFT makes of the digits, from 1.
const SHIFTED_DIGITS: [&str; 10] =
    ["EDIT", "CAPS LK", "TRUE VID", "INV VID", "left", "down", "up", "right", "GRAPHICS", "DELETE"];
/// In the Spectrum's pixels.
const KEY_WIDTH: usize = 32;
const KEY_PITCH: usize = 4 * LINE + 3;

struct Page<'a> {
    canvas: &'a mut Canvas,
    layout: Layout,
}

pub fn draw(canvas: &mut Canvas, layout: Layout, mode: KeyboardMode) {
    let mut page = Page { canvas, layout };
    let per_column = SHORTCUTS.len().div_ceil(2);
    let keys = SHORTCUTS
        .iter()
        .map(|it| (it.name, it.meaning))
        .chain([("Esc", "BREAK, or close this help")]);
    for (index, (key, meaning)) in keys.enumerate() {
        let (x, y) = (6 + 140 * (index / per_column), 4 + LINE * (index % per_column));
        page.text(x, y, key, YELLOW);
        page.text(x + if index < per_column { 16 } else { 42 }, y, meaning, WHITE);
    }
    let typing = match mode {
        KeyboardMode::Pc => {
            "Typing is as on a PC: spell keywords out. After F4, the keys are these:"
        }
        KeyboardMode::Spectrum => "Typing is as on the Spectrum, until F4. The keys are these:",
    };
    page.text(6, 74, typing, WHITE);
    page.text(
        6,
        74 + LINE,
        "Shift is CAPS SHIFT. Ctrl is SYMBOL SHIFT, for the red on a key.",
        GREY,
    );
    page.text(
        6,
        74 + 2 * LINE,
        "Both, or Tab, then the key for the green, or Ctrl and it for the red below.",
        GREY,
    );
    page.text(
        6,
        74 + 3 * LINE,
        "Home is EDIT. With --joystick, the arrows steer and Tab fires.",
        GREY,
    );
    for (row, keys) in ROWS.iter().enumerate() {
        for (column, key) in keys.bytes().enumerate() {
            page.key(KEY_WIDTH * column, 110 + KEY_PITCH * row, key, column);
        }
    }
}

impl Page<'_> {
    fn place(&self, x: usize, y: usize) -> (usize, usize) {
        (self.layout.left + x * self.layout.scale, self.layout.top + y * self.layout.scale)
    }

    fn text(&mut self, x: usize, y: usize, text: &str, colour: Colour) {
        self.canvas.text(self.place(x, y), text, Font::for_scale(self.layout.scale), colour);
    }

    /// Flush right on the key that begins at `x`.
    fn text_at_right(&mut self, x: usize, y: usize, text: &str, colour: Colour) {
        let (font, (right, top)) =
            (Font::for_scale(self.layout.scale), self.place(x + KEY_WIDTH - 2, y));
        self.canvas.text((right.saturating_sub(font.width_of(text)), top), text, font, colour);
    }

    fn key(&mut self, x: usize, y: usize, key: u8, column: usize) {
        let scale = self.layout.scale;
        self.canvas.fill(
            self.place(x + 1, y + LINE),
            ((KEY_WIDTH - 2) * scale, 2 * LINE * scale),
            KEYCAP,
        );
        let Some(legends) = Legends::of(key) else {
            let (upper, lower, colour) = match key {
                b'^' => ("CAPS", "SHIFT", WHITE),
                b'$' => ("SYMBOL", "SHIFT", RED),
                b' ' => ("BREAK", "SPACE", WHITE),
                _ => ("", "ENTER", WHITE),
            };
            self.text(x + 2, y + LINE, upper, colour);
            return self.text(x + 2, y + 2 * LINE, lower, colour);
        };
        self.text(x + 2, y + LINE, &char::from(key.to_ascii_uppercase()).to_string(), YELLOW);
        self.text_at_right(x, y + LINE, &legend(legends.symbol), RED);
        self.text(x + 2, y + 3 * LINE, &legend(legends.extended_symbol), RED);
        match legends.keyword.zip(legends.extended) {
            Some((keyword, extended)) => {
                self.text(x + 2, y, &legend(extended), GREEN);
                self.text_at_right(x, y + 2 * LINE, &legend(keyword), WHITE);
            }
            None => self.text(x + 2, y, SHIFTED_DIGITS[column], GREY),
        }
    }
}

/// The two longest keywords are cut short, as on the real keys.
fn legend(code: u8) -> String {
    match keyword::spelling(code) {
        Some(long) if long.len() > 7 => long[..4].into(),
        Some(spelling) => spelling.into(),
        None => charset::display(&[code]),
    }
}
