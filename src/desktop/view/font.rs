//! Measuring, wrapping and drawing text. Sizes are the height of a line's letters, in pixels.

use std::collections::HashMap;

use ab_glyph::{Font as _, FontRef, ScaleFont, point};

use super::canvas::{Canvas, Colour, Point};

/// A letter is drawn at this many places between two pixels, which keeps the spacing even.
const PHASES: f32 = 4.0;
const MOST_GLYPHS: usize = 8192;

pub struct Font {
    face: FontRef<'static>,
    /// Each pixel's place and strength, by letter, size and phase.
    glyphs: HashMap<(char, i32, u8), Vec<(Point, u32)>>,
}

impl Default for Font {
    fn default() -> Self {
        let face = FontRef::try_from_slice(ttf_inter::REGULAR).expect("the built-in font is sound");
        Self { face, glyphs: HashMap::new() }
    }
}

impl Font {
    fn advance(&self, letter: char, size: i32) -> f32 {
        self.face.as_scaled(size as f32).h_advance(self.face.glyph_id(letter))
    }

    pub fn width(&self, text: &str, size: i32) -> i32 {
        text.chars().map(|letter| self.advance(letter, size)).sum::<f32>().ceil() as i32
    }

    /// The bytes of `text` that fit in `width`.
    fn fitting(&self, text: &str, size: i32, width: i32) -> usize {
        let mut used = 0.0;
        let overflow = text.char_indices().find(|&(_, letter)| {
            used += self.advance(letter, size);
            used > width as f32
        });
        overflow.map_or(text.len(), |(offset, _)| offset)
    }

    pub fn shortened(&self, text: &str, size: i32, width: i32) -> String {
        if self.fitting(text, size, width) == text.len() {
            return text.into();
        }
        format!("{}…", &text[..self.fitting(text, size, width - self.width("…", size))])
    }

    /// At most `most` lines, of which the last is cut short if need be.
    pub fn wrapped(&self, text: &str, size: i32, width: i32, most: usize) -> Vec<String> {
        let mut lines = Vec::new();
        let mut rest = text.trim();
        while !rest.is_empty() && lines.len() < most {
            let limit = rest.ceil_char_boundary(self.fitting(rest, size, width).max(1));
            if limit == rest.len() || lines.len() + 1 == most {
                lines.push(self.shortened(rest, size, width));
                break;
            }
            let end = rest[..limit].rfind(' ').unwrap_or(limit);
            lines.push(rest[..end].into());
            rest = rest[end..].trim_start();
        }
        lines
    }

    /// From the left end of its baseline.
    pub fn draw(
        &mut self,
        canvas: &mut Canvas,
        (x, y): Point,
        text: &str,
        size: i32,
        colour: Colour,
    ) {
        if self.glyphs.len() > MOST_GLYPHS {
            self.glyphs.clear();
        }
        let mut pen = 0.0_f32;
        for letter in text.chars() {
            let phase = (pen.fract() * PHASES) as u8;
            let dots = self.glyphs.entry((letter, size, phase));
            for &((across, down), share) in
                &*dots.or_insert_with(|| dots_of(&self.face, letter, size, phase))
            {
                canvas.blend((x + pen as i32 + across, y + down), colour, share);
            }
            pen += self.advance(letter, size);
        }
    }
}

fn dots_of(face: &FontRef, letter: char, size: i32, phase: u8) -> Vec<(Point, u32)> {
    /// Without this, light letters on a dark ground look thin.
    const GAMMA: f32 = 0.75;
    let place = point(f32::from(phase) / PHASES, 0.0);
    let mut dots = Vec::new();
    if let Some(outline) =
        face.outline_glyph(face.glyph_id(letter).with_scale_and_position(size as f32, place))
    {
        let corner = outline.px_bounds().min;
        outline.draw(|x, y, cover| {
            let share = (256.0 * cover.min(1.0).powf(GAMMA)) as u32;
            let dot = (corner.x as i32 + x as i32, corner.y as i32 + y as i32);
            dots.extend((share > 0).then_some((dot, share)));
        });
    }
    dots
}
