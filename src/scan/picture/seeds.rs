//! Keywords in a picture. Each shows where some type is, how big, and which way up.

use std::sync::LazyLock;

use super::blobs::{Run, find_runs};
use super::font::{Font, OTHERS, ROM};
use super::geometry::{Frame, straight_line};
use super::ink::Ink;
use super::patch::SIDE;
use crate::basic::keyword;
use crate::machine::Model;
use crate::sorting::Sorting;

/// Each keyword of three letters, and each four letters of a longer one.
static PARTS: LazyLock<Vec<&[u8]>> = LazyLock::new(|| {
    let words = keyword::all(Model::Spectrum48).flat_map(|(_, it)| it.split([' ', '$']));
    let words = words.map(str::as_bytes).filter(|word| word.len() >= 3);
    words.flat_map(|word| word.windows(word.len().min(4))).collect()
});

/// A few cells of a row.
#[derive(Clone)]
pub struct Seed {
    pub font: &'static Font,
    pub frames: Vec<Frame>,
    pub likeness: f32,
}

/// The clearest first.
pub fn find_seeds(ink: &Ink) -> Vec<Seed> {
    // Faint letters fall apart at a high share, and heavy ones run together at a low one.
    let runs = [0.3, 0.47, 0.65].into_iter().flat_map(|share| find_runs(ink, share));
    let best_font = |run: Run| {
        let seeds = [&ROM[1], &OTHERS[0], &OTHERS[5]]
            .into_iter()
            .filter_map(|font| read_run(ink, &run, font));
        seeds.max_by(|a, b| a.rank().total_cmp(&b.rank()))
    };
    let mut seeds: Vec<_> = runs.filter_map(best_font).collect();
    seeds.order_by(|a, b| b.rank().total_cmp(&a.rank()));
    seeds
}

impl Seed {
    /// Three letters may spell a keyword by chance.
    pub fn rank(&self) -> f32 {
        self.likeness + 0.03 * self.frames.len() as f32
    }

    /// The same letters, with cells that suit another font.
    pub fn in_font(&self, ink: &Ink, font: &'static Font) -> Option<Self> {
        let [top, bottom] = self.font.face.capitals().map(|it| it / SIDE as f32);
        let first = self.frames[0];
        let start = first.at(0.0, (top + bottom - 1.0) / 2.0);
        let height = first.down.dot(first.across.turned().unit()) * (bottom - top);
        read_run(ink, &Run { start, step: first.across, length: self.frames.len(), height }, font)
    }
}

fn read_run(ink: &Ink, run: &Run, font: &'static Font) -> Option<Seed> {
    let [top, bottom] = font.face.capitals().map(|it| it / SIDE as f32);
    let down = run.step.turned().unit() * (run.height / (bottom - top));
    let centre = run.start + down * ((1.0 - top - bottom) / 2.0);
    let mut first = Frame { centre, across: run.step, down, darkness: 1.0 };
    let capitals = &font.glyphs[usize::from(b'A' - b' ')..][..26];
    let frames = |first: Frame| (0..run.length).map(move |at| first.moved(at as f32, 0.0));

    // Each round reads the letters, and then moves the cells to fit them.
    for least in [0.62, 0.7, 0.74] {
        let mut cells = Vec::new();
        for frame in frames(first) {
            let patch = ink.sample(&frame);
            let sketch = patch.standardised().sketch();
            let fits: Vec<_> = capitals.iter().map(|it| it.rough_likeness(&sketch)).collect();
            let best = fits.iter().copied().fold(0.0, f32::max);
            if best < least - 0.08 {
                return None;
            }
            cells.push((patch, fits, best));
        }
        let count = run.length as f32;
        let fit = |part: &[u8]| {
            let fits = part.iter().zip(&cells).map(|(letter, it)| it.1[usize::from(letter - b'A')]);
            fits.sum::<f32>() / count
        };
        let parts = PARTS.iter().filter(|part| part.len() == run.length);
        let (part, likeness) =
            parts.map(|part| (part, fit(part))).max_by(|a, b| a.1.total_cmp(&b.1))?;
        let unspelt = cells.iter().map(|it| it.2).sum::<f32>() / count;
        if likeness < least || unspelt - likeness > 0.04 + (0.74 - least) / 2.0 {
            return None;
        }

        let old = first;
        first.darkness = 0.0;
        let mut centres = Vec::new();
        for ((frame, letter), (patch, ..)) in frames(old).zip(*part).zip(&cells) {
            let glyph = &capitals[usize::from(letter - b'A')];
            let darkness = glyph.patch.dot(patch) / glyph.patch.energy();
            let ([right, down, lean, growth], _) = glyph.bend_to(&patch.times(darkness.recip()));
            centres.push(frame.at(right, down));
            first.down = first.down + (old.across * lean + old.down * growth) * count.recip();
            first.darkness += old.darkness * darkness / count;
        }
        (first.centre, first.across) = straight_line(&centres);
        if least == 0.74 {
            return Some(Seed { font, frames: frames(first).collect(), likeness });
        }
    }
    None
}
