//! Following one row of letters across a page that may not be flat.

use std::collections::VecDeque;
use std::ops::Range;

use super::font::{Font, Match};
use super::geometry::{Frame, Point, straight_line};
use super::ink::Ink;

/// A row is followed past so many cells without a letter, where no other row has gone before.
const WIDEST_GAP: i32 = 3;

#[derive(Clone)]
pub struct Row {
    /// The column of the first cell. Columns are counted from the seed's first.
    pub first: i32,
    pub frames: Vec<Frame>,
    pub matches: Vec<Match>,
}

impl Row {
    /// A row at exactly these places.
    pub fn at(ink: &Ink, font: &Font, first: i32, frames: Vec<Frame>) -> Self {
        Self { first, matches: frames.iter().map(|it| font.measure(ink, *it)).collect(), frames }
    }

    /// The row that is near `guide`, which begins at column `first`. It goes on past either end
    /// for as long as there are letters, within `limits`.
    pub fn follow(
        ink: &Ink,
        font: &Font,
        first: i32,
        guide: &[Frame],
        limits: &Range<i32>,
    ) -> Self {
        let mut cells = VecDeque::new();
        let mut offset = Point::default();
        let mut first_offset = None;
        for &frame in guide {
            let found = font.measure(ink, Frame { centre: frame.centre + offset, ..frame });
            if found.is_good {
                offset = offset + pull(&found, frame.centre + offset) * 0.5;
                first_offset.get_or_insert(offset);
            }
            cells.push_back((frame, found));
        }
        let moved = |frame: Frame, by: Point| Frame { centre: frame.centre + by, ..frame };
        let room = limits.end - first - guide.len() as i32;
        let last = moved(guide[guide.len() - 1], offset);
        cells.extend(
            extend(ink, font, last, 1.0, room)
                .into_iter()
                .map(|(it, found)| (moved(it, offset * -1.0), found)),
        );
        let offset = first_offset.unwrap_or_default();
        let before = extend(ink, font, moved(guide[0], offset), -1.0, first - limits.start);
        let first = first - before.len() as i32;
        for (frame, found) in before {
            cells.push_front((moved(frame, offset * -1.0), found));
        }
        let (frames, matches) = cells.into_iter().unzip();
        Self { first, frames, matches }.refitted(ink, font)
    }

    pub fn columns(&self) -> Range<i32> {
        self.first..self.first + self.frames.len() as i32
    }

    pub fn at_column(&self, column: i32) -> Option<&Match> {
        self.matches.get(usize::try_from(column - self.first).ok()?)
    }

    /// A space outside the row.
    pub fn code(&self, column: i32) -> u8 {
        self.at_column(column).map_or(b' ', |it| it.code)
    }

    /// Its frames for these columns. Past its ends, it goes straight on.
    pub fn frames_for(&self, columns: Range<i32>) -> Vec<Frame> {
        let frame = |column: i32| {
            let nearest = column.clamp(self.first, self.columns().end - 1);
            self.frames[(nearest - self.first) as usize].moved((column - nearest) as f32, 0.0)
        };
        columns.map(frame).collect()
    }

    pub fn good_letters(&self) -> usize {
        self.matches.iter().filter(|it| it.is_good).count()
    }

    /// How many of its marks are much less like the font than a letter usually is.
    pub fn misfits(&self, font: &Font) -> usize {
        let is_misfit = |it: &&Match| it.evidence > 0.1 && it.likeness < font.usual_likeness - 0.12;
        self.matches.iter().filter(is_misfit).count()
    }

    /// How like the font's its letters are, on the whole.
    pub fn likeness(&self) -> f32 {
        mean_likeness(&self.matches)
    }

    /// Moves each frame as the letters near it say, and looks again.
    pub fn refitted(&self, ink: &Ink, font: &Font) -> Self {
        let mut frames: Vec<_> = (0..self.frames.len()).map(|at| self.fitted_frame(at)).collect();
        let centres: Vec<_> = frames.iter().map(|it| it.centre).collect();
        let (first_down, change) =
            straight_line(&frames.iter().map(|it| it.down).collect::<Vec<_>>());
        for (at, frame) in frames.iter_mut().enumerate() {
            // Without this, a kink would pass from each row to the next.
            let first = at.saturating_sub(3).min(centres.len().saturating_sub(7));
            let (start, across) = straight_line(&centres[first..centres.len().min(first + 7)]);
            frame.centre = start + across * (at - first) as f32;
            frame.across = across;
            frame.down = first_down + change * at as f32;
        }
        Self::at(ink, font, self.first, frames)
    }

    fn fitted_frame(&self, at: usize) -> Frame {
        let frame = self.frames[at];
        // Letters within `reach` cells count most. `inertia` is the weight of leaving things be.
        let mean = |reach: f32, inertia: f32, value: &dyn Fn(&Frame, &Match) -> (f32, f32)| {
            let mut sum = 0.0;
            let mut total = 1e-12;
            let mut in_row = 1e-12;
            for (other, (frame, found)) in self.frames.iter().zip(&self.matches).enumerate() {
                if found.is_letter() {
                    let (value, weight) = value(frame, found);
                    let distance = (other as f32 - at as f32) / reach;
                    in_row += weight;
                    let weight = weight / (1.0 + distance * distance).powi(2);
                    sum += weight * value;
                    total += weight;
                }
            }
            sum / total * in_row / (in_row + inertia)
        };
        let across = frame.across.unit();
        let [right, down] = [(0, across), (1, across.turned())].map(|(axis, direction)| {
            let shift = |it: &Frame, found: &Match| {
                ((found.frame.centre - it.centre).dot(direction), found.weights[axis])
            };
            direction * mean(3.5, 0.05, &shift)
        });
        let lean = mean(20.0, 4.0, &|_, found| (found.lean, found.weights[0]));
        // Only capitals and digits are of one height in every typeface.
        let is_tall =
            |found: &Match| found.code.is_ascii_uppercase() || found.code.is_ascii_digit();
        let growth = mean(20.0, 5.0, &|_, found| {
            (found.growth, found.weights[1] * f32::from(is_tall(found)))
        });
        let darkening = mean(6.0, 1.5, &|it, found| {
            (found.frame.darkness / it.darkness - 1.0, found.weights[0])
        });
        Frame {
            centre: frame.centre + right + down,
            down: frame.down * (1.0 + growth) + frame.across * lean,
            darkness: frame.darkness * (1.0 + darkening),
            ..frame
        }
    }
}

/// A few letters that fit well may be chance, so it leans to what chance would give.
pub fn mean_likeness(matches: &[Match]) -> f32 {
    const BY_CHANCE: f32 = 0.6;
    let sum = |value: fn(&Match) -> f32| matches.iter().map(value).sum::<f32>();
    BY_CHANCE + sum(|it| it.evidence * (it.likeness - BY_CHANCE)) / (sum(|it| it.evidence) + 0.1)
}

/// From `centre` towards a letter, as far as the letter can be trusted.
fn pull(found: &Match, centre: Point) -> Point {
    let across = found.frame.across.unit();
    let shift = found.frame.centre - centre;
    let along = |axis: usize, direction: Point| {
        direction * (shift.dot(direction) * (3.0 * found.weights[axis]).min(1.0))
    };
    along(0, across) + along(1, across.turned())
}

/// The cells after `frame`, or before it, up to the last good letter.
fn extend(
    ink: &Ink,
    font: &Font,
    mut frame: Frame,
    direction: f32,
    room: i32,
) -> Vec<(Frame, Match)> {
    let mut cells = Vec::new();
    let mut kept = 0;
    while (cells.len() as i32) < room.min(kept + WIDEST_GAP + 1) {
        frame = frame.moved(direction, 0.0);
        let found = font.measure(ink, frame);
        if found.is_good {
            let pull = pull(&found, frame.centre);
            frame.centre = frame.centre + pull * 0.55;
            frame.across = frame.across + pull * (0.12 * direction);
            kept = cells.len() as i32 + 1;
        }
        cells.push((frame, found));
    }
    cells.truncate(kept as usize);
    cells
}
