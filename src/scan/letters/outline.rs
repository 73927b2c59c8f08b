//! Comparing a letter with other typefaces' letters, by which way its edges face in each part of
//! the cell. That changes less from one typeface to another than the ink itself does.

use std::f32::consts::TAU;
use std::sync::LazyLock;

use super::{CODES, Costs};
use crate::scan::picture::{Glyph, Patch, SIDE, other_faces};

const DIRECTIONS: usize = 8;
const ZONES_ACROSS: usize = 5;
const ZONES_DOWN: usize = 6;
const SHARPNESS: f32 = 9.0;

static KNOWN: LazyLock<Vec<(u8, Patch)>> = LazyLock::new(|| {
    let shapes = [0.85, 1.0, 1.15].into_iter().flat_map(other_faces).flatten();
    shapes.map(|(code, shape)| (code, outline(&Glyph::drawn(code, &shape).patch))).collect()
});

/// What a shape may be, by its looks alone, and how like the likeliest it is.
pub fn costs_by_outline(patch: &Patch) -> (Costs, f32) {
    let ours = outline(patch);
    let mut distances = [1.0_f32; CODES];
    for (code, theirs) in KNOWN.iter() {
        let least = &mut distances[usize::from(*code)];
        *least = least.min(1.0 - ours.dot(theirs));
    }
    let least = distances.into_iter().fold(1.0, f32::min);
    (distances.map(|it| SHARPNESS * ((it + 0.01) / (least + 0.01)).ln()), 1.0 - least)
}

/// A patch only holds the numbers here: the strength of each direction in each zone.
fn outline(patch: &Patch) -> Patch {
    // The two bins that a value lies between, with its share in each.
    let between = |place: f32| {
        let share = place - place.floor();
        [(place as usize, 1.0 - share), (place as usize + 1, share)]
    };
    let zone =
        |at: usize, zones: usize| between((at as f32 + 0.5) / SIDE as f32 * (zones - 1) as f32);
    let [right, down] = patch.slopes();
    let mut sums = Patch::BLANK;
    for (at, (right, down)) in right.0.into_iter().zip(down.0).enumerate() {
        let strength = right * right + down * down;
        if strength < 1e-4 {
            continue;
        }
        for (direction, turn) in between((down.atan2(right) / TAU + 1.0) * DIRECTIONS as f32) {
            for (y, high) in zone(at / SIDE, ZONES_DOWN) {
                for (x, wide) in zone(at % SIDE, ZONES_ACROSS) {
                    let bin = (y * ZONES_ACROSS + x) * DIRECTIONS + direction % DIRECTIONS;
                    sums.0[bin] += strength * turn * high * wide;
                }
            }
        }
    }
    let roots = Patch(sums.0.map(f32::sqrt));
    roots.times(roots.energy().sqrt().max(1e-6).recip())
}
