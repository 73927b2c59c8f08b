//! Looking for words in the window's pixels.

use ab_glyph::{Font, FontRef, ScaleFont, point};

use super::{Desktop, eventually};

/// The height of the text in a window that is opened with `--scale 2`.
const TEXT_SIZE: f32 = 16.0;

/// The pixels that are plainly ink or plainly not, from the left end of the baseline.
fn shape_of(text: &str) -> Vec<(i32, i32, bool)> {
    let font = FontRef::try_from_slice(ttf_inter::REGULAR).unwrap();
    let mut shape = Vec::new();
    let mut pen = 0.0;
    for id in text.chars().map(|letter| font.glyph_id(letter)) {
        if let Some(outline) =
            font.outline_glyph(id.with_scale_and_position(TEXT_SIZE, point(pen, 0.0)))
        {
            let corner = outline.px_bounds().min;
            outline.draw(|x, y, cover| {
                if !(0.02..0.8).contains(&cover) {
                    shape.push((
                        corner.x as i32 + x as i32,
                        corner.y as i32 + y as i32,
                        cover > 0.5,
                    ));
                }
            });
        }
        pen += font.as_scaled(TEXT_SIZE).h_advance(id);
    }
    // Ink rules most places out at once.
    shape.sort_by_key(|&(.., is_ink)| !is_ink);
    shape
}

impl Desktop {
    /// Whether some line of light text begins with these words.
    pub fn has_words(&self, text: &str) -> bool {
        let pixels = self.pixels();
        let shape = shape_of(text);
        let is_light = |x: i32, y: i32| {
            let colour = pixels.get(y as usize).and_then(|row| row.get(x as usize));
            // Red is the part in which all the window's inks differ most from its grounds.
            colour.is_some_and(|it| it >> 16 > 0x70)
        };
        let is_at = |left, base| {
            let mut wrong =
                shape.iter().filter(|&&(x, y, is_ink)| is_light(left + x, base + y) != is_ink);
            // The window places each letter only to a quarter of a pixel.
            wrong.nth(text.len() / 4).is_none()
        };
        (0..pixels.len() as i32).any(|y| (0..pixels[0].len() as i32).any(|x| is_at(x, y)))
    }

    #[track_caller]
    pub fn says(&self, text: &str) {
        eventually(|| self.has_words(text));
    }
}
