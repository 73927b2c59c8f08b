//! Finding which glyph a cell holds, and how far the cell's frame is from where it should be.

use std::sync::LazyLock;

use super::geometry::{Frame, Point};
use super::ink::Ink;
use super::patch::{Patch, SIDE};
use super::typefaces::{Face, Shapes, other_faces, rom_shapes};
use crate::basic::charset::{FIRST_BLOCK, FIRST_UDG};

pub static ROM: LazyLock<Font> = LazyLock::new(|| Font::drawn(Face::Rom, rom_shapes()));

/// The mean of the other typefaces: as drawn, narrow and wide. It is enough to follow a row by.
pub static OTHERS: LazyLock<[Font; 3]> = LazyLock::new(|| {
    [1.0, 0.85, 1.15].map(|width| {
        let faces = other_faces(width);
        let mut mean: Shapes = faces[0].iter().map(|&(code, _)| (code, Patch::BLANK)).collect();
        for face in &faces {
            for ((_, sum), (_, shape)) in mean.iter_mut().zip(face) {
                sum.add(shape, (faces.len() as f32).recip());
            }
        }
        Font::drawn(Face::Other, mean)
    })
});

#[derive(Clone)]
pub struct Font {
    pub face: Face,
    pub glyphs: Vec<Glyph>,
}

/// A character as [`Ink::sample`] would see it.
#[derive(Clone)]
pub struct Glyph {
    pub code: u8,
    pub patch: Patch,
    energy: f32,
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
        Self { code, energy: patch.energy(), patch, changes }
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
        Self {
            face,
            glyphs: shapes.iter().map(|(code, shape)| Glyph::drawn(*code, shape)).collect(),
        }
    }

    /// A cell's ink. Other type is blurred more, so that the weight of its strokes matters less.
    pub fn sample(&self, ink: &Ink, frame: &Frame) -> Patch {
        let patch = ink.sample(frame);
        if self.face == Face::Rom { patch } else { patch.blurred() }
    }

    /// The index of the glyph that explains most.
    pub fn nearest(&self, patch: &Patch) -> usize {
        let mut best = (0, 0.0);
        for (index, glyph) in self.glyphs.iter().enumerate() {
            let explained = glyph.explains(patch);
            if explained > best.1 {
                best = (index, explained);
            }
        }
        best.0
    }

    /// It finds a letter that is up to about one of the ROM's dots from where `frame` is.
    pub fn measure(&self, ink: &Ink, mut frame: Frame) -> Match {
        /// A quarter of the energy of the faintest full stop.
        const BLANK: f32 = 0.3;
        let mut tries = 0;
        loop {
            let patch = self.sample(ink, &frame);
            let glyph = &self.glyphs[if patch.energy() < BLANK { 0 } else { self.nearest(&patch) }];
            let ([right, down, lean, growth], _) = glyph.bend_to(&patch);
            let shift = Point { x: right.clamp(-0.1, 0.1), y: down.clamp(-0.1, 0.1) };
            frame = frame.moved(shift.x, shift.y);
            tries += 1;
            if shift.length() < 0.035 || tries == 3 {
                let likeness = glyph.patch.likeness(&patch);
                frame.darkness *= glyph.patch.dot(&patch) / glyph.energy.max(1e-6);
                let trust = (2.5 * (likeness - 0.6)).max(0.0).powi(2);
                let weights = [0, 1].map(|axis| trust * (glyph.changes[axis].1 / 1500.0).min(1.0));
                return Match { code: glyph.code, likeness, frame, lean, growth, weights };
            }
        }
    }
}

impl Match {
    /// Any dark picture looks like block graphics, so they show nothing of where a row is.
    pub fn is_letter(&self) -> bool {
        self.code != b' ' && !(FIRST_BLOCK..FIRST_UDG).contains(&self.code)
    }

    pub fn is_good(&self) -> bool {
        self.is_letter() && self.likeness > 0.78
    }
}
