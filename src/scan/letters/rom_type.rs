//! Reading the ROM's own font. Its shapes are known, and what printing has done to them is learnt.

use super::{CODES, Column, Costs, Print, cost_of_fit, median, sharpened};
use crate::basic::charset::{FIRST_BLOCK, FIRST_UDG};
use crate::scan::picture::{Face, Font, Glyph, Grid, Patch, draw_bitmap, rom_shapes};
use crate::sorting::Sorting;

/// What is learnt of all the letters together counts for this many examples of any one.
const EXAMPLES_ASSUMED: f32 = 4.0;
const SHARPNESS: f32 = 14.0;
/// Only so many of the likeliest glyphs are bent to fit a cell.
const BENT: usize = 8;

/// `udgs` are the program's own graphics, each with its code.
pub fn read_rom_type(grid: &mut Grid, picture: usize, udgs: &[(u8, [u8; 8])]) -> Column {
    let mut shapes = rom_shapes();
    shapes.extend(udgs.iter().map(|&(code, rows)| (code, draw_bitmap(rows))));
    let mut font = grid.font.clone();
    font.glyphs
        .extend(shapes[font.glyphs.len()..].iter().map(|(code, shape)| Glyph::drawn(*code, shape)));
    let strokes: Vec<_> = shapes.iter().map(|(_, shape)| strokes(shape)).collect();

    // A letter's own examples would pass on any misreading, so they wait until the rest is right.
    let mut patches = grid.patches();
    for round in 0..3 {
        font = learn(&font, &strokes, &patches, 1e6).font;
        if round < 2 {
            grid.refit(&font);
            patches = grid.patches();
        }
    }
    let plain = patches;
    let patches: Vec<_> = plain.iter().map(sharpened).collect();
    let strokes: Vec<Vec<_>> =
        strokes.iter().map(|it| it.iter().map(sharpened).collect()).collect();
    font.glyphs = font.glyphs.iter().map(|it| Glyph::new(it.code, sharpened(&it.patch))).collect();
    let Learnt { font, taught } = learn(&font, &strokes, &patches, EXAMPLES_ASSUMED);

    let fits: Vec<_> =
        patches.iter().zip(taught).map(|(it, taught)| Fits::of(&font, it, taught)).collect();
    let usual = median(fits.iter().filter(|it| it.best.code != b' ').map(|it| it.least).collect());
    let dirt = dirt(&fits, &patches);
    let read = |(fits, (patch, plain)): (Fits, (&Patch, &Patch))| {
        let mut fits: Fits = fits;
        let space = &mut fits.rests[usize::from(b' ')];
        *space = (*space - dirt).max(0.3 * *space);
        if *space < fits.least {
            fits.least = *space;
            fits.best = &font.glyphs[0];
        }
        let mut print = Print::Plain;
        if !fits.is_sound(patch, usual) {
            let darkest = plain.0.into_iter().fold(0.0, f32::max);
            let inverse = sharpened(&Patch(plain.0.map(|ink| darkest - ink)).levelled());
            let other = Fits::of(&font, &inverse, None);
            print = Print::Unread;
            if other.best.code != b' ' && other.least < 0.5 * fits.least {
                fits = other;
                print = Print::Inverse;
            }
        }
        (fits.rests.map(|rest| cost_of_fit(rest, fits.least, usual, SHARPNESS)), print)
    };
    Column::of(grid, picture, fits.into_iter().zip(patches.iter().zip(&plain)).map(read))
}

/// How much ink the dirtier of the empty cells have. Without allowing for it, a faint colon would
/// be seen in every one.
fn dirt(fits: &[Fits], patches: &[Patch]) -> f32 {
    let is_empty = |(fits, patch): &(&Fits, &Patch)| fits.least > 0.5 * patch.energy();
    let mut energies: Vec<_> =
        fits.iter().zip(patches).filter(is_empty).map(|it| it.1.energy()).collect();
    energies.order_by(f32::total_cmp);
    energies.get(energies.len() * 3 / 4).copied().unwrap_or(0.0)
}

/// Ways that a shape may come out in print. Any printer's is close to a weighted sum of them.
fn strokes(shape: &Patch) -> Vec<Patch> {
    let soft = shape.blurred().blurred();
    let mut ways = Vec::new();
    for down in [-2, 0, 2] {
        ways.extend([-2, 0, 2].map(|right| soft.shifted(right, down)));
    }
    // A dot that stands alone is often fainter than one in a line.
    for (right, down) in [(2, 0), (0, 2)] {
        let [before, after] = [shape.shifted(right, down), shape.shifted(-right, -down)];
        let in_line = Patch(std::array::from_fn(|at| shape.0[at] * before.0[at].max(after.0[at])));
        ways.push(in_line.blurred().blurred());
    }
    ways.extend([shape.blurred(), Patch(soft.0.map(|ink| ink * ink))]);
    ways.into_iter().map(Patch::levelled).collect()
}

struct Learnt {
    font: Font,
    /// For each cell that was an example: of which glyph, and its share in that glyph.
    taught: Vec<Option<(usize, f32)>>,
}

fn learn(font: &Font, strokes: &[Vec<Patch>], patches: &[Patch], assumed: f32) -> Learnt {
    let nearest: Vec<_> = patches.iter().map(|patch| font.nearest(patch)).collect();
    let likeness = |at: usize| font.glyphs[nearest[at]].patch.likeness(&patches[at]);
    let is_letter = |&at: &usize| {
        nearest[at] != 0 && !(FIRST_BLOCK..FIRST_UDG).contains(&font.glyphs[nearest[at]].code)
    };
    let letters = (0..patches.len()).filter(is_letter);
    // A smudge, show-through or an unknown graphic must teach nothing.
    let is_dark = |at: usize| patches[at].energy() > 0.4 * font.glyphs[nearest[at]].patch.energy();
    let usual_likeness = median(letters.clone().map(likeness).collect());
    let worst = 1.0 - 2.5 * (1.0 - usual_likeness) - 0.01;
    let examples: Vec<_> = letters.filter(|&at| likeness(at) > worst && is_dark(at)).collect();
    let mut sums = vec![(Patch::BLANK, 0.0); font.glyphs.len()];
    for &at in &examples {
        sums[nearest[at]].0.add(&patches[at], 1.0);
        sums[nearest[at]].1 += 1.0;
    }

    let weights = fit_strokes(strokes, &sums);
    let glyph = |((old, ways), (sum, count)): ((&Glyph, &Vec<Patch>), &(Patch, f32))| {
        let mut patch = sum.times((count + assumed).recip());
        for (way, weight) in ways.iter().zip(&weights) {
            patch.add(way, weight * (assumed / (count + assumed)));
        }
        // Letters say little of how a solid block prints.
        let is_block = (FIRST_BLOCK..FIRST_UDG).contains(&old.code);
        if is_block { old.clone() } else { Glyph::new(old.code, patch) }
    };
    let glyphs = font.glyphs.iter().zip(strokes).zip(&sums).map(glyph).collect();
    let mut taught = vec![None; patches.len()];
    for at in examples {
        taught[at] = Some((nearest[at], (sums[nearest[at]].1 + assumed).recip()));
    }
    Learnt { font: Font { face: Face::Rom, glyphs, usual_likeness }, taught }
}

/// The weights of the strokes that come nearest to the examples, by least squares.
fn fit_strokes(strokes: &[Vec<Patch>], sums: &[(Patch, f32)]) -> Vec<f32> {
    /// The stroke that is the shape itself.
    const PLAIN: usize = 4;
    const STIFFNESS: f32 = 0.3;
    let count = strokes[0].len();
    let mut overlaps = vec![vec![0.0; count]; count];
    let mut targets = vec![0.0; count];
    for (ways, (sum, examples)) in strokes.iter().zip(sums).filter(|it| it.1.1 > 0.0) {
        // The root stops the commonest letters from deciding alone.
        let weight = examples.sqrt();
        for (at, way) in ways.iter().enumerate() {
            targets[at] += way.dot(sum) / weight;
            for (overlap, other) in overlaps[at].iter_mut().zip(ways) {
                *overlap += weight * way.dot(other);
            }
        }
    }
    let mut weights = vec![0.0; count];
    weights[PLAIN] = 1.0;
    targets[PLAIN] += STIFFNESS;
    for at in (0..count).cycle().take(1000 * count) {
        let reached: f32 = overlaps[at].iter().zip(&weights).map(|(a, b)| a * b).sum();
        weights[at] +=
            (targets[at] - reached - STIFFNESS * weights[at]) / (overlaps[at][at] + STIFFNESS);
    }
    weights
}

/// How well each character fits a cell.
struct Fits<'a> {
    /// For each code, how much of the patch its best glyph leaves unexplained.
    rests: Costs,
    best: &'a Glyph,
    least: f32,
}

impl<'a> Fits<'a> {
    fn of(font: &'a Font, patch: &Patch, taught: Option<(usize, f32)>) -> Self {
        let energy = patch.energy();
        let mut rests: Vec<_> =
            font.glyphs.iter().map(|it| energy - it.explains(patch)).enumerate().collect();
        rests.order_by(|a, b| a.1.total_cmp(&b.1));
        let mut fits = Self { rests: [f32::MAX; CODES], best: &font.glyphs[0], least: f32::MAX };
        for (rank, (index, mut rest)) in rests.into_iter().enumerate() {
            let glyph = &font.glyphs[index];
            if rank < BENT {
                rest = (rest - glyph.bend_to(patch).1).max(0.0);
            }
            // A cell must not count as evidence for itself.
            if let Some((_, share)) = taught.filter(|it| it.0 == index) {
                rest /= (1.0 - share).powi(2);
            }
            let code = usize::from(glyph.code);
            fits.rests[code] = fits.rests[code].min(rest);
            if rest < fits.least {
                fits.best = glyph;
                fits.least = rest;
            }
        }
        fits
    }

    /// Whether the best is near enough to be believed, on a page whose letters leave `usual`.
    fn is_sound(&self, patch: &Patch, usual: f32) -> bool {
        // A graphic's edges blur into the cells beside it, as a letter's do not.
        let is_blurry = self.best.code == b' ' || self.best.code >= FIRST_BLOCK;
        let is_blot = patch.energy() > 1.7 * self.best.patch.energy();
        let is_usual = self.least < 4.0 * usual + if is_blurry { 7.0 } else { 0.5 };
        is_usual || self.least < 0.16 * patch.energy() && !is_blot
    }
}
