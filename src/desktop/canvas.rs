//! The window's pixels, with boxes and text.

use std::convert::Infallible;

use embedded_graphics::mono_font::{MonoFont, MonoTextStyle, iso_8859_1};
use embedded_graphics::pixelcolor::BinaryColor;
use embedded_graphics::prelude::{DrawTarget, Drawable, OriginDimensions, Pixel, Point, Size};
use embedded_graphics::text::{Baseline, Text};

/// 0RGB.
pub type Colour = u32;

#[derive(Default)]
pub struct Canvas {
    pub pixels: Vec<Colour>,
    pub width: usize,
    pub height: usize,
}

/// At any scale, 80 columns and 34 rows of it fit in the picture.
#[derive(Clone, Copy)]
pub struct Font {
    glyphs: &'static MonoFont<'static>,
    zoom: usize,
}

impl Font {
    pub fn for_scale(scale: usize) -> Self {
        let (glyphs, zoom) = match scale {
            ..=1 => (&iso_8859_1::FONT_4X6, 1),
            2 | 4 | 5 => (&iso_8859_1::FONT_8X13, scale / 2),
            _ => (&iso_8859_1::FONT_10X20, scale / 3),
        };
        Self { glyphs, zoom }
    }

    pub fn width_of(self, text: &str) -> usize {
        text.chars().count() * self.glyphs.character_size.width as usize * self.zoom
    }
}

impl Canvas {
    pub fn reset(&mut self, (width, height): (usize, usize), colour: Colour) {
        (self.width, self.height) = (width, height);
        self.pixels.clear();
        self.pixels.resize(width * height, colour);
    }

    /// The part of a row that is on the canvas.
    pub fn row(&mut self, x: usize, y: usize, width: usize) -> &mut [Colour] {
        let row = self.pixels.chunks_mut(self.width.max(1)).nth(y).unwrap_or_default();
        let end = row.len().min(x + width);
        &mut row[x.min(end)..end]
    }

    pub fn fill(
        &mut self,
        (x, y): (usize, usize),
        (width, height): (usize, usize),
        colour: Colour,
    ) {
        (y..y + height).for_each(|y| self.row(x, y, width).fill(colour));
    }

    pub fn darken(&mut self) {
        self.pixels.iter_mut().for_each(|pixel| *pixel = *pixel >> 4 & 0x0F_0F0F);
    }

    pub fn text(&mut self, corner: (usize, usize), text: &str, font: Font, colour: Colour) {
        let (style, text) =
            (MonoTextStyle::new(font.glyphs, BinaryColor::On), text.replace('↑', "^"));
        let Ok(_) = Text::with_baseline(&text, Point::zero(), style, Baseline::Top)
            .draw(&mut Pen { canvas: self, corner, zoom: font.zoom, colour });
    }
}

struct Pen<'a> {
    canvas: &'a mut Canvas,
    corner: (usize, usize),
    zoom: usize,
    colour: Colour,
}

impl OriginDimensions for Pen<'_> {
    fn size(&self) -> Size {
        Size::new(self.canvas.width as u32, self.canvas.height as u32)
    }
}

impl DrawTarget for Pen<'_> {
    type Color = BinaryColor;
    type Error = Infallible;

    fn draw_iter<I: IntoIterator<Item = Pixel<BinaryColor>>>(
        &mut self,
        pixels: I,
    ) -> Result<(), Infallible> {
        for Pixel(point, _) in pixels {
            let corner = (
                self.corner.0 + point.x as usize * self.zoom,
                self.corner.1 + point.y as usize * self.zoom,
            );
            self.canvas.fill(corner, (self.zoom, self.zoom), self.colour);
        }
        Ok(())
    }
}
