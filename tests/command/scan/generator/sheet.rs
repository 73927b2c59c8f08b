//! Ink on paper.

use std::collections::HashMap;
use std::sync::LazyLock;

use ab_glyph::{Font, FontRef, ScaleFont};
use image::{GrayImage, Luma};

use super::Random;

/// The width of a character, in pixels.
pub const CELL: u32 = 24;
const BLOCKS: &str = " ▝▘▀▗▐▚▜▖▞▌▛▄▟▙█";

static ROM_FONT: LazyLock<Vec<u8>> = LazyLock::new(|| {
    let spectrum = typein::Spectrum::load_listing("10 REM").unwrap();
    (0x3D00..0x4000).map(|address| spectrum.peek(address)).collect()
});

#[derive(Clone, Copy, PartialEq)]
pub enum Typeface {
    Rom,
    DaisyWheel { is_bold: bool },
    DotMatrix,
}

pub struct Sheet {
    /// 255 is full ink.
    pub ink: GrayImage,
    /// The shapes of any UDGs. The others are printed as underlined letters.
    pub udgs: HashMap<char, [u8; 8]>,
}

impl Typeface {
    pub fn row_height(self) -> u32 {
        if self == Self::Rom { CELL } else { 42 }
    }
}

impl Sheet {
    /// In cells.
    pub fn new(width: u32, height: u32) -> Self {
        Self { ink: GrayImage::new(width * CELL, height * CELL), udgs: HashMap::new() }
    }

    pub fn screen(rows: &[String]) -> Self {
        let mut sheet = Self::new(32, 24);
        sheet.print((0, 0), rows, Typeface::Rom, None);
        sheet.print((0, 23 * CELL), &["0 OK, 0:1".into()], Typeface::Rom, None);
        sheet
    }

    /// The rows in columns, between paragraphs of prose, with an illustration.
    pub fn magazine_page(
        rows: &[String],
        columns: usize,
        typeface: Typeface,
        random: &mut Random,
    ) -> Self {
        let width = rows.iter().map(|row| row.chars().count() as u32).max().unwrap().max(32);
        let gutter = random.between(2.2, 5.0) * CELL as f32;
        let pitch = width * CELL + gutter as u32;
        let depth = rows.len().div_ceil(columns);
        let foot = 8 * CELL + depth as u32 * typeface.row_height();
        let mut sheet = Self::new(columns as u32 * pitch / CELL + 6, foot / CELL + 14);
        for (column, rows) in (0..).zip(rows.chunks(depth)) {
            let top = 8 * CELL + random.between(0.0, 12.0) as u32;
            sheet.print((4 * CELL + column * pitch, top), rows, typeface, Some(random));
        }
        for top in [2 * CELL, 4 * CELL, foot + 2 * CELL, foot + 4 * CELL] {
            let words = [
                "type", "in", "the", "program", "and", "RUN", "it", "press", "5", "10", "SAVE",
                "to", "tape",
            ];
            let prose: Vec<_> =
                (0..columns as u32 * width / 4).map(|_| random.pick(&words)).collect();
            sheet.write((4 * CELL, top), &prose.join(" "));
        }
        // A printed photograph is a screen of dots.
        for (x, y) in (0..60).flat_map(|x| (0..12).map(move |y| (x, y))) {
            let radius = 2.0 + 1.5 * (x as f32 / 7.0).sin() * (y as f32 / 3.0).cos();
            dot(
                &mut sheet.ink,
                [4 * CELL + 8 * x, foot + 7 * CELL + 8 * y].map(|it| it as f32),
                radius,
            );
        }
        sheet
    }

    /// With `wear`, each character is a little out of place, and fainter here and there.
    pub fn print(
        &mut self,
        (left, top): (u32, u32),
        rows: &[String],
        typeface: Typeface,
        mut wear: Option<&mut Random>,
    ) {
        let mut glyphs = HashMap::new();
        for (down, row) in (0..).zip(rows) {
            for (across, character) in (0..).zip(row.chars()) {
                let glyph =
                    glyphs.entry(character).or_insert_with(|| self.glyph(character, typeface));
                let mut worn =
                    |least, most| wear.as_mut().map_or(0.0, |it| it.between(least, most));
                let x = left + across * CELL + worn(0.0, 2.0) as u32;
                let y = top + down * typeface.row_height() + worn(0.0, 1.3) as u32;
                let strength = 1.0 - worn(0.0, 0.2);
                for (right, below, &Luma([ink])) in glyph.enumerate_pixels() {
                    let pixel = &mut self.ink[(x + right, y + below)][0];
                    *pixel =
                        (*pixel).max((f32::from(ink) * strength * (1.0 - worn(0.0, 0.3))) as u8);
                }
            }
        }
    }

    /// In proportional type.
    pub fn write(&mut self, (left, top): (u32, u32), text: &str) {
        let font = FontRef::try_from_slice(dejavu::serif::regular()).unwrap();
        let mut x = left as f32;
        for character in text.chars() {
            draw(&mut self.ink, &font, character, 34.0, [x, top as f32 + 28.0]);
            x += font.as_scaled(34.0).h_advance(font.glyph_id(character));
        }
    }

    fn glyph(&self, character: char, typeface: Typeface) -> GrayImage {
        let mut glyph = GrayImage::new(CELL, typeface.row_height());
        let is_underlined = ('Ⓐ'..='Ⓤ').contains(&character) && !self.udgs.contains_key(&character);
        let letter = if is_underlined {
            char::from(b'A' + (character as u32 - 'Ⓐ' as u32) as u8)
        } else {
            character
        };
        let mono = |bytes| FontRef::try_from_slice(bytes).unwrap();
        match typeface {
            Typeface::Rom => {
                let rows = self.bitmap(letter);
                glyph = GrayImage::from_fn(CELL, CELL, |x, y| {
                    Luma([255 * (rows[y as usize / 3] >> (7 - x / 3) & 1)])
                });
            }
            Typeface::DaisyWheel { is_bold } => {
                let font =
                    if is_bold { dejavu::sans_mono::bold() } else { dejavu::sans_mono::regular() };
                draw(&mut glyph, &mono(font), letter, 45.0, [0.0, 31.0]);
            }
            Typeface::DotMatrix => {
                // Nine pins are about this far apart, and may be fired at each half step across.
                let mut outline = glyph.clone();
                draw(&mut outline, &mono(dejavu::sans_mono::regular()), letter, 45.0, [0.0, 31.0]);
                for (x, y) in
                    (1..CELL).step_by(2).flat_map(|x| (0..10).map(move |pin| (x, 1 + pin * 4)))
                {
                    if (y - 1..=y + 1).any(|y| outline[(x, y)][0] > 200) {
                        dot(&mut glyph, [x as f32, y as f32], 1.8);
                    }
                }
            }
        }
        if is_underlined {
            let top = if typeface == Typeface::Rom { 22 } else { 35 };
            glyph.chunks_mut(CELL as usize).skip(top).take(2).for_each(|row| row.fill(255));
        }
        glyph
    }

    fn bitmap(&self, character: char) -> [u8; 8] {
        if let Some(rows) = self.udgs.get(&character) {
            return *rows;
        }
        if let Some(quarters) = BLOCKS.chars().position(|it| it == character) {
            return std::array::from_fn(|row| [0, 0x0F, 0xF0, 0xFF][quarters >> (row / 4 * 2) & 3]);
        }
        let code = match character {
            '£' => 96,
            '©' => 127,
            _ => character as usize,
        };
        ROM_FONT[8 * (code - 32)..][..8].try_into().unwrap()
    }
}

fn draw(ink: &mut GrayImage, font: &FontRef, character: char, size: f32, [x, y]: [f32; 2]) {
    let glyph = font.glyph_id(character).with_scale_and_position(size, (x, y));
    let Some(outline) = font.outline_glyph(glyph) else { return };
    let corner = outline.px_bounds().min;
    outline.draw(|x, y, cover| {
        let [x, y] = [corner.x + x as f32, corner.y + y as f32].map(|it| it as i32 as u32);
        if let Some(Luma([pixel])) = ink.get_pixel_mut_checked(x, y) {
            *pixel = (*pixel).max((255.0 * cover) as u8);
        }
    });
}

fn dot(ink: &mut GrayImage, [x, y]: [f32; 2], radius: f32) {
    for (right, down) in
        (-4..=4).flat_map(|right| (-4..=4).map(move |down| (right as f32, down as f32)))
    {
        let cover = (radius + 0.5 - right.hypot(down)).clamp(0.0, 1.0);
        if let Some(Luma([pixel])) =
            ink.get_pixel_mut_checked((x + right) as i32 as u32, (y + down) as i32 as u32)
        {
            *pixel = (*pixel).max((255.0 * cover) as u8);
        }
    }
}
