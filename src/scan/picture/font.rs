//! Finding which glyph a cell holds, and how far the cell's frame is from where it should be.

use std::sync::LazyLock;

use super::geometry::{Frame, Point};
use super::ink::Ink;
use super::patch::{Patch, SIDE, Sketch, dot};
use super::typefaces::{Face, Shapes, other_faces, rom_shapes};
use crate::basic::charset::{FIRST_BLOCK, FIRST_UDG};

/// In focus, a little out of it, and far out of it.
pub static ROM: LazyLock<[Font; 3]> = LazyLock::new(|| {
    [0, 2, 6].map(|blurs| {
        let blur = |(code, shape)| (code, (0..blurs).fold(shape, |it: Patch, _| it.blurred()));
        Font::drawn(Face::Rom, rom_shapes().into_iter().map(blur).collect())
    })
});

/// Each other typeface: as drawn, narrow and wide.
pub static OTHERS: LazyLock<Vec<Font>> = LazyLock::new(|| {
    let faces = [1.0, 0.85, 1.15].into_iter().flat_map(other_faces);
    let is_plain = |(code, _): &(u8, Patch)| *code < FIRST_UDG;
    faces
        .map(|shapes| Font::drawn(Face::Other, shapes.into_iter().filter(is_plain).collect()))
        .collect()
});

#[derive(Clone)]
pub struct Font {
    pub face: Face,
    pub glyphs: Vec<Glyph>,
    /// How like its glyphs a page's letters usually are.
    pub usual_likeness: f32,
}

/// A character as [`Ink::sample`] would see it.
#[derive(Clone)]
pub struct Glyph {
    pub code: u8,
    pub patch: Patch,
    energy: f32,
    sketch: Sketch,
    sketch_energy: f32,
    standard_sketch: Sketch,
    /// How it changes as it moves right, moves down, leans, and grows taller; each with its energy.
    changes: [(Patch, f32); 4],
}

/// The glyph that fits a cell best.
#[derive(Clone, Copy)]
pub struct Match {
    pub code: u8,
    pub likeness: f32,
    /// The cell's frame, moved onto the glyph and with its darkness.
    pub frame: Frame,
    /// How much further it leans, and how much taller it is, than the frame says.
    pub lean: f32,
    pub growth: f32,
    /// How far its place, across and down, can be trusted. A dash says little of the first.
    pub weights: [f32; 2],
    /// How much it shows that a row is here. Any edge looks like a dash or a block, so they show little.
    pub evidence: f32,
    pub is_good: bool,
    /// It is ink on this side of the page.
    pub is_dark: bool,
}

impl Glyph {
    pub fn new(code: u8, patch: Patch) -> Self {
        let [right, down] = patch.slopes();
        let by_depth = |slope: &Patch| {
            Patch::from_fn(|x, y| slope.0[y * SIDE + x] * (y as f32 + 0.5 - SIDE as f32 / 2.0))
        };
        let changes =
            [right.times(SIDE as f32), down.times(SIDE as f32), by_depth(&right), by_depth(&down)];
        let changes = changes.map(|change| (change.times(-1.0), change.energy()));
        let sketch = patch.sketch();
        Self {
            code,
            energy: patch.energy(),
            sketch_energy: dot(&sketch, &sketch),
            sketch,
            standard_sketch: patch.standardised().sketch(),
            patch,
            changes,
        }
    }

    /// From a sharp drawing. Printing and sampling each blur it a little.
    pub fn drawn(code: u8, shape: &Patch) -> Self {
        Self::new(code, shape.blurred().blurred().levelled())
    }

    /// How dark it must be to fit, drawn halfway back to the usual so that show-through is no letter.
    fn darkness(&self, product: f32) -> f32 {
        (product / self.energy.max(1e-6) + 1.0) / 2.0
    }

    /// How much of a patch's energy it accounts for.
    pub fn explains(&self, patch: &Patch) -> f32 {
        let darkness = self.darkness(self.patch.dot(patch));
        self.energy * (2.0 * darkness * darkness - 1.0)
    }

    /// Nearly the same, but quicker.
    pub fn roughly_explains(&self, sketch: &Sketch) -> f32 {
        let sum = dot(&self.sketch, sketch) + self.sketch_energy;
        0.5 * sum * sum / self.sketch_energy.max(1e-6) - self.sketch_energy
    }

    /// `sketch` is of a standardised patch.
    pub fn rough_likeness(&self, sketch: &Sketch) -> f32 {
        dot(&self.standard_sketch, sketch)
    }

    /// How much of each change would make it fit better, and how much more it would then explain.
    pub fn bend_to(&self, patch: &Patch) -> ([f32; 4], f32) {
        /// The cost of each change, which stops a comma from moving up to be an apostrophe.
        const STIFFNESS: f32 = 30.0;
        let darkness = self.darkness(self.patch.dot(patch));
        let mut rest = patch.times(darkness.recip());
        rest.add(&self.patch, -1.0);
        let mut amounts = [0.0; 4];
        let mut gain = 0.0;
        for (amount, (change, energy)) in amounts.iter_mut().zip(&self.changes) {
            let product = change.dot(&rest);
            *amount = product / (energy + STIFFNESS);
            gain += *amount * product;
            rest.add(change, -*amount);
        }
        (amounts, gain * darkness * darkness)
    }
}

impl Font {
    fn drawn(face: Face, shapes: Shapes) -> Self {
        let glyphs = shapes.iter().map(|(code, shape)| Glyph::drawn(*code, shape)).collect();
        Self { face, glyphs, usual_likeness: 0.85 }
    }

    /// The index of the glyph that explains most.
    pub fn nearest(&self, patch: &Patch) -> usize {
        let sketch = patch.sketch();
        let mut best = 0;
        let mut most = 0.0;
        for (index, glyph) in self.glyphs.iter().enumerate() {
            let explained = glyph.roughly_explains(&sketch);
            if explained > most {
                best = index;
                most = explained;
            }
        }
        best
    }

    /// It finds a letter that is up to about one of the ROM's dots from where `frame` is.
    pub fn measure(&self, ink: &Ink, mut frame: Frame) -> Match {
        /// A quarter of the energy of the faintest full stop.
        const BLANK: f32 = 0.3;
        let mut tries = 0;
        loop {
            let patch = ink.sample(&frame);
            let glyph = &self.glyphs[if patch.energy() < BLANK { 0 } else { self.nearest(&patch) }];
            let ([right, down, lean, growth], _) = glyph.bend_to(&patch);
            let shift = Point { x: right.clamp(-0.1, 0.1), y: down.clamp(-0.1, 0.1) };
            frame = frame.moved(shift.x, shift.y);
            tries += 1;
            if shift.length() < 0.035 || tries == 3 {
                return Match { lean, growth, ..self.weigh(glyph, &patch, frame) };
            }
        }
    }

    fn weigh(&self, glyph: &Glyph, patch: &Patch, mut frame: Frame) -> Match {
        /// A letter whose edges have this much energy shows its place as well as any can.
        const PLENTY_OF_EDGE: f32 = 600.0;
        let code = glyph.code;
        let likeness = glyph.patch.likeness(patch);
        let darkness = glyph.patch.dot(patch) / glyph.energy.max(1e-6);
        frame.darkness *= darkness;
        // What shows through from the back of the page may be a perfect letter, but a faint one.
        let is_dark = darkness > 0.55;
        let by_shape = (1.0 + (likeness - self.usual_likeness) / 0.25).clamp(0.0, 1.0).powi(3);
        let trust = by_shape * (5.0 * (darkness - 0.5)).clamp(0.0, 1.0);
        // An underline may be only the edge of a black bar in the next row.
        let is_plain = code < FIRST_BLOCK && code != b'_';
        let edges = |axis: usize| {
            if is_plain { (glyph.changes[axis].1 / PLENTY_OF_EDGE).min(1.0) } else { 0.0 }
        };
        // Typefaces agree on where a capital stands, but not on where a comma does.
        let agreement =
            if self.face == Face::Rom || code.is_ascii_alphanumeric() { 1.0 } else { 0.15 };
        let weights = [0, 1].map(|axis| trust * agreement * edges(axis));
        let evidence = edges(0).min(edges(1));
        let is_good = trust > 0.15 && evidence > 0.1;
        Match { code, likeness, frame, lean: 0.0, growth: 0.0, weights, evidence, is_good, is_dark }
    }
}

impl Match {
    pub fn is_letter(&self) -> bool {
        self.code != b' ' && !(FIRST_BLOCK..FIRST_UDG).contains(&self.code)
    }
}
