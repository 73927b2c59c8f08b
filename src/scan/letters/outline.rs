//! Comparing a letter with other typefaces' letters, by which way its edges face in each part of
//! the cell. That changes less from one typeface to another than the ink itself does.

use std::f32::consts::TAU;
use std::sync::LazyLock;

use super::{CODES, Costs};
use crate::basic::charset::FIRST_UDG;
use crate::scan::picture::{Patch, SIDE, more_faces, other_faces};

const DIRECTIONS: usize = 8;
const ZONES_ACROSS: usize = 5;
const ZONES_DOWN: usize = 6;
const SHARPNESS: f32 = 8.0;
/// Two drawings of one letter are seldom closer than this.
const FLOOR: f32 = 0.01;

static KNOWN: LazyLock<Vec<(u8, Outline)>> = LazyLock::new(|| {
    let shapes = other_faces(1.0).into_iter().chain(more_faces()).flatten();
    shapes.map(|(code, shape)| (code, Outline::of(&shape.blurred().blurred().levelled()))).collect()
});

struct Outline {
    /// Of the letter as it stands in its cell.
    in_place: Patch,
    /// Of the letter when it has been centred and brought to one size.
    centred: Patch,
    /// The middle of its ink, and how far that spreads, across and down.
    middle: [f32; 2],
    spread: [f32; 2],
}

/// What a shape may be, by its looks alone, and how like the likeliest it is.
pub fn costs_by_outline(patch: &Patch) -> (Costs, f32) {
    let ours = Outline::of(patch);
    let mut distances = [1.0_f32; CODES];
    for (code, theirs) in KNOWN.iter() {
        let least = &mut distances[usize::from(*code)];
        *least = least.min(ours.distance(theirs));
    }
    let least = distances.into_iter().fold(1.0, f32::min);
    let mut costs = distances.map(|it| SHARPNESS * ((it + FLOOR) / (least + FLOOR)).ln());
    // A thin underline hardly changes a letter's outline, so it is looked for by itself.
    let (letters, udgs) = costs.split_at_mut(usize::from(FIRST_UDG));
    for (letter, udg) in letters[usize::from(b'A')..].iter_mut().zip(udgs) {
        let (seen, unseen) = if is_underlined(patch) { (udg, letter) } else { (letter, udg) };
        *seen = seen.min(*unseen);
        *unseen = *seen + 10.0;
    }
    (costs, 1.0 - least)
}

/// Whether there is ink all the way across, below the feet of the capitals.
fn is_underlined(patch: &Patch) -> bool {
    let paper = patch.0.into_iter().fold(f32::MAX, f32::min);
    let is_across = |row: &[f32]| row[1..SIDE - 1].iter().all(|ink| ink - paper > 0.15);
    patch.0.chunks(SIDE).skip(SIDE - 3).any(is_across)
}

impl Outline {
    fn of(patch: &Patch) -> Self {
        /// A dot or a stroke is not blown up until its blur is all that shows.
        const LEAST_SPREAD: f32 = 1.8;
        const USUAL_SPREAD: f32 = 3.2;
        let paper = patch.0.into_iter().fold(f32::MAX, f32::min);
        let darkest = patch.0.into_iter().fold(0.0, f32::max);
        let ink = patch.0.map(|it| (it - 0.7 * paper - 0.3 * darkest).max(0.0));
        let mean = |value: &dyn Fn([usize; 2]) -> f32| {
            let sum: f32 =
                (0..).zip(ink).map(|(at, ink)| ink * value([at % SIDE, at / SIDE])).sum();
            sum / ink.iter().sum::<f32>().max(1e-6)
        };
        let middle = [0, 1].map(|axis| mean(&|place| place[axis] as f32));
        let spread = [0, 1]
            .map(|axis| (mean(&|place| (place[axis] as f32 - middle[axis]).powi(2)) + 0.3).sqrt());
        let source = |axis: usize, at: usize| {
            middle[axis] + (at as f32 - 7.5) * spread[axis].max(LEAST_SPREAD) / USUAL_SPREAD
        };
        let centred = Patch::from_fn(|x, y| {
            let mut ink = paper;
            for (y, high) in between(source(1, y)) {
                for (x, wide) in between(source(0, x)) {
                    let is_inside = x.max(y) < SIDE;
                    ink +=
                        if is_inside { high * wide * (patch.0[y * SIDE + x] - paper) } else { 0.0 };
                }
            }
            ink
        });
        Self { in_place: edges(patch), centred: edges(&centred), middle, spread }
    }

    fn distance(&self, other: &Self) -> f32 {
        let moved = |axis: usize| (self.middle[axis] - other.middle[axis]).powi(2);
        let grown = |axis: usize| (self.spread[axis] / other.spread[axis]).ln().powi(2);
        let placing = 0.001 * moved(0) + 0.004 * moved(1) + 0.1 * grown(0) + 0.3 * grown(1);
        0.25 * (1.0 - self.in_place.dot(&other.in_place))
            + 0.75 * (1.0 - self.centred.dot(&other.centred))
            + placing
    }
}

/// The two whole numbers that a place lies between, with its share in each. One below 0 is huge.
fn between(place: f32) -> [(usize, f32); 2] {
    let before = (place + 64.0) as isize - 64;
    let share = (place - before as f32).max(0.0);
    [(before as usize, 1.0 - share), ((before + 1) as usize, share)]
}

/// A patch only holds the numbers here: the strength of each direction in each zone.
fn edges(patch: &Patch) -> Patch {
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
