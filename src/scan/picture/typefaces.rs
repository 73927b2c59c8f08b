//! What letters look like before a page has been seen: the ROM's own, and some other fixed-pitch type.

use embedded_graphics::image::GetPixel;
use embedded_graphics::mono_font::{MonoFont, iso_8859_1 as x11};
use embedded_graphics::pixelcolor::BinaryColor;
use noto_sans_mono_bitmap::{FontWeight, RasterHeight, get_raster};

use super::patch::{Patch, SIDE};
use crate::basic::charset::{self, FIRST_BLOCK, FIRST_UDG, UDG_COUNT};
use crate::machine::{BASIC_ROM, ROM_FONT};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Face {
    /// Eight dots by eight, as on the screen and the ZX Printer.
    Rom,
    /// A dot-matrix printer's or a daisy wheel's.
    Other,
}

impl Face {
    /// The top and the bottom of a capital, in samples from the top of its cell.
    pub fn capitals(self) -> [f32; 2] {
        match self {
            Self::Rom => [2.0, 14.0],
            Self::Other => [1.5, 12.0],
        }
    }
}

/// Each character's code and shape. A code may have several shapes.
pub type Shapes = Vec<(u8, Patch)>;

pub fn draw_bitmap(rows: [u8; 8]) -> Patch {
    Patch::from_fn(|x, y| f32::from(rows[y / 2] >> (7 - x / 2) & 1))
}

pub fn rom_shapes() -> Shapes {
    let bitmaps = BASIC_ROM[ROM_FONT..].as_chunks().0.iter();
    let mut shapes: Shapes = (b' '..).zip(bitmaps.map(|&rows| draw_bitmap(rows))).collect();
    shapes.extend([underlined(&shapes, 14..16), underlined(&shapes, 15..16)].concat());
    shapes.extend(blocks());
    shapes
}

/// The empty block is left out, because it looks just like a space.
fn blocks() -> impl Iterator<Item = (u8, Patch)> {
    (1..16).map(|quarters: u8| {
        let bit = |x, y| 2 * usize::from(y >= SIDE / 2) + usize::from(x < SIDE / 2);
        (FIRST_BLOCK + quarters, Patch::from_fn(|x, y| f32::from(quarters >> bit(x, y) & 1)))
    })
}

/// Magazines printed a UDG as its letter, underlined.
fn underlined(shapes: &Shapes, rows: std::ops::Range<usize>) -> Shapes {
    let letters = shapes.iter().filter(|(code, _)| (b'A'..b'A' + UDG_COUNT).contains(code));
    let underline = |(code, shape): &(u8, Patch)| {
        let mut shape = shape.clone();
        shape.0[rows.start * SIDE..rows.end * SIDE].fill(1.0);
        (FIRST_UDG + code - b'A', shape)
    };
    letters.map(underline).collect()
}

/// Several typefaces, with their letters `width` times as wide in the cell as they were drawn.
pub fn other_faces(width: f32) -> Vec<Shapes> {
    let bitmaps = [&x11::FONT_6X10, &x11::FONT_7X13, &x11::FONT_9X15, &x11::FONT_10X20];
    let mut faces = Vec::from(bitmaps.map(|font| shapes(|it| x11_rows(font, it), width)));
    faces.push(shapes(noto_rows, width));
    faces.push(shapes(|it| with_serifs(x11_rows(&x11::FONT_9X15, it), it), 0.9 * width));
    faces
}

/// A character's ink, row by row.
type Rows = Vec<Vec<f32>>;

/// Too many to try each on a row, but the more there are, the likelier that one has a page's own shapes.
pub fn more_faces() -> Vec<Shapes> {
    let bitmaps = [
        &x11::FONT_5X8,
        &x11::FONT_6X9,
        &x11::FONT_6X12,
        &x11::FONT_6X13,
        &x11::FONT_7X14,
        &x11::FONT_8X13,
        &x11::FONT_9X18,
        &x11::FONT_9X15_BOLD,
        &x11::FONT_8X13_BOLD,
    ];
    let mut faces = Vec::from(bitmaps.map(|font| shapes(|it| x11_rows(font, it), 1.0)));
    for font in [&x11::FONT_7X13, &x11::FONT_8X13, &x11::FONT_6X10] {
        faces.push(shapes(|it| with_serifs(x11_rows(font, it), it), 1.0));
    }
    faces.push(shapes(|it| with_seven_pins(x11_rows(&x11::FONT_6X10, it), it), 1.0));
    faces.push(shapes(rom_rows, 1.05));
    faces
}

/// A head with seven pins cannot print below the line, so whatever hangs there is lifted.
fn with_seven_pins(mut rows: Rows, character: char) -> Rows {
    let lift = match character {
        'g' | 'p' | 'q' | 'y' | 'j' => 2,
        ',' | ';' | '.' | ':' | '_' => 1,
        _ => 0,
    };
    rows.rotate_left(lift);
    rows
}

fn rom_rows(character: char) -> Rows {
    let code = charset::from_unicode(character).unwrap_or(b' ');
    let bitmap = &BASIC_ROM[ROM_FONT + 8 * usize::from(code - b' ')..][..8];
    bitmap.iter().map(|row| (0..8).map(|x| f32::from(row >> (7 - x) & 1)).collect()).collect()
}

fn x11_rows(font: &MonoFont, character: char) -> Rows {
    let [width, height] =
        [font.character_size.width, font.character_size.height].map(|it| it as i32);
    // The font is one picture, with sixteen characters to a row.
    let index = font.glyph_mapping.index(character) as i32;
    let ink = |x, y| {
        let pixel = font.image.pixel((index % 16 * width + x, index / 16 * height + y).into());
        f32::from(pixel == Some(BinaryColor::On))
    };
    (0..height).map(|y| (0..width).map(|x| ink(x, y)).collect()).collect()
}

/// A typewriter's letters have a bar across the end of each upright stroke.
fn with_serifs(plain: Rows, character: char) -> Rows {
    let is_ink = |x: isize, y: isize| {
        plain.get(y as usize).and_then(|row| row.get(x as usize)).is_some_and(|&ink| ink > 0.5)
    };
    let is_end = |x: isize, y: isize, inward: isize| {
        let is_stroke = (0..3).all(|along| is_ink(x, y + along * inward));
        character.is_alphabetic() && is_stroke && (-1..=1).all(|side| !is_ink(x + side, y - inward))
    };

    let row = |y: isize| {
        let has_serif = |x: isize| (x - 1..=x + 1).any(|x| is_end(x, y, 1) || is_end(x, y, -1));
        (0..plain[0].len() as isize).map(|x| f32::from(is_ink(x, y) || has_serif(x))).collect()
    };
    (0..plain.len() as isize).map(row).collect()
}

fn noto_rows(character: char) -> Rows {
    let raster = get_raster(character, FontWeight::Regular, RasterHeight::Size32);
    let rows = raster.expect("the font has all of Latin-1").rows();
    rows.map(|row| row.iter().map(|&ink| f32::from(ink) / 255.0).collect()).collect()
}

fn shapes(rows_of: impl Fn(char) -> Rows, width: f32) -> Shapes {
    // An H shows where the face's capitals stand in their cell.
    let h = rows_of('H');
    let inked = |ink: Vec<f32>| {
        let is_ink = |it: &f32| *it > 0.5;
        [ink.iter().position(is_ink), ink.iter().rposition(is_ink).map(|last| last + 1)]
            .map(|edge| edge.unwrap_or(0) as f32)
    };
    let [top, bottom] = inked(h.iter().map(|row| row.iter().sum()).collect());
    let [left, right] = inked((0..h[0].len()).map(|x| h.iter().map(|row| row[x]).sum()).collect());
    let [our_top, our_bottom] = Face::Other.capitals();
    let their_x =
        |x: f32| (left + right) / 2.0 + (x / SIDE as f32 - 0.5) * h[0].len() as f32 / width;
    let their_y = |y: f32| top + (y - our_top) * (bottom - top) / (our_bottom - our_top);
    let draw = |character| {
        let rows = rows_of(character);
        let ink = |x: f32, y: f32| {
            let row = rows.get(usize::try_from(their_y(y).floor() as isize).ok()?)?;
            row.get(usize::try_from(their_x(x).floor() as isize).ok()?).copied()
        };
        Patch::from_fn(|x, y| {
            let parts = (0..9).map(|part| [part % 3, part / 3].map(|it| (it as f32 + 0.5) / 3.0));
            parts.filter_map(|[right, down]| ink(x as f32 + right, y as f32 + down)).sum::<f32>()
                / 9.0
        })
    };
    // A printer has a caret for the Spectrum's arrow.
    let character = |code| charset::to_unicode(code).filter(|&it| it != '↑').unwrap_or('^');
    let mut shapes: Shapes =
        (b' '..FIRST_BLOCK).map(|code| (code, draw(character(code)))).collect();
    // Printers strike a zero through in their own ways, or leave it as a narrow O.
    let [plain, slash] = ['O', '/'].map(draw);
    let is_inside = |y| (our_top..our_bottom).contains(&(y as f32));
    let struck = Patch::from_fn(|x, y| {
        let at = y * SIDE + x;
        if is_inside(y) { plain.0[at].max(slash.0[at]) } else { plain.0[at] }
    });
    shapes.extend([(b'0', struck), (b'0', plain)]);
    shapes.extend([underlined(&shapes, 13..14), underlined(&shapes, 14..16)].concat());
    shapes.extend(blocks());
    shapes
}
