//! Runs of evenly spaced marks of one height, as the capitals of a keyword are. They may lie in
//! any direction.

use std::collections::HashMap;
use std::ops::RangeInclusive;

use super::geometry::Point;
use super::ink::{Ink, TILE, of_tiles, spread};

/// The sizes of letter that are looked for, in pixels. Larger ones are found in a smaller copy.
const SIZES: RangeInclusive<f32> = 4.0..=14.0;
const FAINTEST_INK: u8 = 24;
const LONGEST_RUN: usize = 4;
/// A page with more has keywords to spare, or is some pattern.
const MOST_RUNS: usize = 3000;

/// Pixels of ink that touch.
struct Blob {
    centre: Point,
    size: f32,
    is_solid: bool,
    pixels: Vec<Point>,
}

pub struct Run {
    /// The middle of the first mark.
    pub start: Point,
    /// From one mark to the next.
    pub step: Point,
    pub length: usize,
    pub height: f32,
}

/// A pixel is ink if it has `share` of the darkness of the darkest near it.
pub fn find_runs(ink: &Ink, share: f32) -> Vec<Run> {
    let blobs = find_blobs(ink, share);
    let square = |point: Point| [point.x, point.y].map(|it| (it / 16.0) as i32);
    let mut squares = HashMap::<_, Vec<_>>::new();
    for blob in &blobs {
        squares.entry(square(blob.centre)).or_default().push(blob);
    }
    let near = |point: Point, reach: f32| {
        let corner = Point { x: reach, y: reach };
        let ([left, top], [right, bottom]) = (square(point - corner), square(point + corner));
        let places = (top..=bottom).flat_map(move |y| (left..=right).map(move |x| [x, y]));
        let found = places.filter_map(|place| squares.get(&place)).flatten().copied();
        found.filter(move |it| (it.centre - point).length() <= reach)
    };

    let mut runs = Vec::new();
    // A printed photograph is made of countless solid dots, and few letters are solid.
    for first in blobs.iter().filter(|it| !it.is_solid) {
        for second in near(first.centre, 1.9 * first.size) {
            let step = second.centre - first.centre;
            if step.length() < 0.45 * first.size {
                continue;
            }
            let mut marks = vec![first, second];
            while marks.len() < LONGEST_RUN {
                let last = marks[marks.len() - 1].centre;
                let step = (last - first.centre) * ((marks.len() - 1) as f32).recip();
                let Some(next) = near(last + step, 0.33 * step.length()).next() else { break };
                marks.push(next);
            }
            runs.extend((3..=marks.len()).rev().find_map(|length| level_run(&marks[..length])));
        }
    }
    let stride = runs.len() / MOST_RUNS + 1;
    runs.into_iter().step_by(stride).collect()
}

/// None unless the marks' tops are level, and their bottoms too.
fn level_run(marks: &[&Blob]) -> Option<Run> {
    let count = marks.len() as f32;
    let step = (marks[marks.len() - 1].centre - marks[0].centre) * (count - 1.0).recip();
    let middle = marks.iter().fold(Point::default(), |sum, it| sum + it.centre) * count.recip();
    let down = step.turned().unit();
    let edges = |blob: &&Blob| {
        let depths = blob.pixels.iter().map(|&pixel| (pixel - middle).dot(down));
        [depths.clone().fold(f32::MAX, f32::min), depths.fold(f32::MIN, f32::max)]
    };
    let edges: Vec<_> = marks.iter().map(edges).collect();
    let [top, bottom] = [0, 1].map(|side| edges.iter().map(|it| it[side]).sum::<f32>() / count);
    let height = bottom - top + 0.8;
    let slack = 0.4 + 0.1 * height;
    let is_level =
        edges.iter().all(|it| (it[0] - top).abs() < slack && (it[1] - bottom).abs() < slack);
    let start = middle - step * ((count - 1.0) / 2.0) + down * ((top + bottom) / 2.0);
    is_level.then_some(Run { start, step, length: marks.len(), height })
}

fn find_blobs(ink: &Ink, share: f32) -> Vec<Blob> {
    let darkest = of_tiles(&ink.0, |tile| tile.iter().copied().max().unwrap_or(0));
    let darkest = spread(&darkest, 1, u8::max);
    let (width, height) = ink.0.dimensions();
    let mut unseen = Vec::with_capacity(ink.0.len());
    for (y, row) in (0..).zip(ink.0.chunks(width as usize)) {
        for (column, tile) in (0..).zip(row.chunks(TILE as usize)) {
            let least = FAINTEST_INK.max((share * f32::from(darkest[(column, y / TILE)][0])) as u8);
            unseen.extend(tile.iter().map(|&pixel| pixel > least));
        }
    }
    let mut blobs = Vec::new();
    let mut waiting = Vec::new();
    let mut pixels = Vec::new();
    for start in 0..width * height {
        if !std::mem::take(&mut unseen[start as usize]) {
            continue;
        }
        waiting.push((start % width, start / width));
        pixels.clear();
        while let Some((x, y)) = waiting.pop() {
            // A blob with this many is too big, and its other pixels need only be crossed off.
            if pixels.len() as f32 <= SIZES.end().powi(2) {
                pixels.push(Point { x: x as f32 + 0.5, y: y as f32 + 0.5 });
            }
            for y in y.saturating_sub(1)..height.min(y + 2) {
                for x in x.saturating_sub(1)..width.min(x + 2) {
                    if std::mem::take(&mut unseen[(y * width + x) as usize]) {
                        waiting.push((x, y));
                    }
                }
            }
        }
        if pixels.len() as f32 > *SIZES.start() {
            blobs.extend(letter_sized(&pixels));
        }
    }
    blobs
}

fn letter_sized(pixels: &[Point]) -> Option<Blob> {
    let corner = |pick: fn(f32, f32) -> f32| {
        pixels.iter().fold(pixels[0], |a, b| Point { x: pick(a.x, b.x), y: pick(a.y, b.y) })
    };
    let least = corner(f32::min);
    let diagonal = corner(f32::max) - least;
    let size = diagonal.x.max(diagonal.y) + 1.0;
    let centre = least + diagonal * 0.5;
    let mean =
        pixels.iter().fold(Point::default(), |sum, &it| sum + it) * (pixels.len() as f32).recip();
    let spread = pixels.iter().map(|&it| (it - mean).dot(it - mean) + 1.0 / 6.0).sum::<f32>();
    // No shape is more compact than a disc, for which this is 1.
    let looseness = std::f32::consts::TAU * spread / (pixels.len() as f32).powi(2);
    SIZES.contains(&size).then(|| Blob {
        centre,
        size,
        is_solid: looseness < 1.12,
        pixels: pixels.into(),
    })
}
