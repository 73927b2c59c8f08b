//! Finding the rows above and below one that is known.

use std::ops::Range;

use super::font::Font;
use super::geometry::Frame;
use super::ink::Ink;
use super::row::Row;
use crate::sorting::Sorting;

/// How far the next row may be, in heights of a cell.
const STEPS: Range<f32> = 0.75..5.2;
/// A letter is found from this far off, so a search need look no more closely.
const NUDGE: f32 = 1.0 / 7.0;

pub struct Growth<'a> {
    pub ink: &'a Ink,
    pub font: &'a Font,
    /// The columns that a row may reach.
    pub limits: Range<i32>,
    /// From one row to the next, in heights of a cell, once that is known.
    pub step: Option<f32>,
}

impl Growth<'_> {
    /// The rows above and below this one, up to `most` each way, and the usual step between two.
    pub fn around(&self, row: Row, most: usize) -> (Vec<Row>, Option<f32>) {
        let mut rows = vec![row];
        let mut steps = Vec::new();
        for direction in [-1.0, 1.0] {
            rows.reverse();
            let start = rows.len();
            let mut likeness = rows[start - 1].likeness();
            while rows.len() - start < most {
                let last = &rows[rows.len() - 1];
                let usual = self.step.or(steps.iter().copied().reduce(f32::min));
                let Some((step, next)) = self.next_row(last, direction, usual, likeness) else {
                    break;
                };
                let count = usual.map_or(1.0, |usual| (step / usual).round());
                rows.extend(self.rows_between(last, &next, count as usize));
                likeness +=
                    (next.likeness() - likeness) * next.good_letters().min(10) as f32 / 50.0;
                steps.push(step);
                rows.push(next);
            }
        }
        steps.order_by(f32::total_cmp);
        (rows, steps.get(steps.len() / 3).copied())
    }

    /// Rows that are blank or cannot be read keep their places.
    fn rows_between(&self, last: &Row, next: &Row, steps: usize) -> Vec<Row> {
        let row = |at: usize| {
            let mut frames = last.frames_for(next.columns());
            for (frame, to) in frames.iter_mut().zip(&next.frames) {
                frame.centre =
                    frame.centre + (to.centre - frame.centre) * (at as f32 / steps as f32);
            }
            Row::at(self.ink, self.font, next.first, frames)
        };
        (1..steps).map(row).collect()
    }

    /// The next row that can be read, and how far away it is. Rows so far have had `likeness`.
    fn next_row(
        &self,
        last: &Row,
        direction: f32,
        usual: Option<f32>,
        likeness: f32,
    ) -> Option<(f32, Row)> {
        // The better the print, the less its rows differ.
        let slack = 0.04 + 0.2 * (1.0 - likeness);
        let guide = |[shift, step]: [f32; 2]| {
            last.frames.iter().map(move |it| it.moved(shift, direction * step))
        };
        let follow = |place: [f32; 2]| {
            let guide: Vec<_> = guide(place).collect();
            let row = Row::follow(self.ink, self.font, last.first, &guide, &self.limits);
            let step = direction * distance(last, &row)?;
            (row.likeness() > likeness - 2.0 * slack && step > 0.9 * STEPS.start)
                .then_some((step, row))
        };
        // With a longer step than this, there might be a row between.
        let usual = usual.filter(|&it| it < 2.0 * STEPS.start);
        let expected = usual.and_then(|step| follow([0.0, step]));
        if expected.as_ref().is_some_and(|(_, row)| row.likeness() > likeness - slack) {
            return expected;
        }

        let promise = |place: [f32; 2]| {
            let matches = guide(place).map(|frame| self.font.measure(self.ink, frame));
            let letters = matches.filter(|it| it.is_letter()).take(10);
            letters.map(|it| it.evidence * (it.likeness - likeness + 1.5 * slack)).sum::<f32>()
        };
        let best_of = |places: &[[f32; 2]]| {
            let (promise, place) =
                places.iter().map(|&it| (promise(it), it)).max_by(|a, b| a.0.total_cmp(&b.0))?;
            if promise > 0.03 { follow(place) } else { None }
        };
        // Strips of paper were pasted up by eye, so the next may be a little to one side.
        let aside =
            usual.and_then(|step| best_of(&[-2.0, -1.0, 1.0, 2.0].map(|it| [it * NUDGE, step])));
        let furthest =
            if expected.is_some() || aside.is_some() { 2.0 * STEPS.start } else { STEPS.end };
        let steps = (0..).map(|at| STEPS.start + at as f32 * NUDGE).take_while(|&it| it < furthest);
        let mut promising = steps.filter(|&step| promise([0.0, step]) > 0.03);
        let further =
            promising.find_map(|step| best_of(&[0.0, 1.0, 2.0].map(|it| [0.0, step + it * NUDGE])));

        let found = [aside, further]
            .into_iter()
            .flatten()
            .max_by(|a, b| a.1.likeness().total_cmp(&b.1.likeness()));
        let to_beat = expected.as_ref().map_or(0.0, |(_, row)| row.likeness() + 0.02);
        found.filter(|(_, row)| row.likeness() > to_beat).or(expected)
    }

    /// A long row after short ones has had little to guide it, and may have strayed. It is tried
    /// again in the shape of other long rows near it.
    pub fn mend(&self, rows: &mut [Row]) {
        for at in 0..rows.len() {
            for other in (1..8).flat_map(|distance| [at + distance, at.wrapping_sub(distance)]) {
                let row = &rows[at];
                let Some(anchor) = row.matches.iter().position(|it| it.is_good) else { break };
                if row.misfits(self.font) < 3 {
                    break;
                }
                let is_long = |it: &&Row| it.good_letters() > row.good_letters() / 2;
                let Some(model) = rows.get(other).filter(is_long) else { continue };
                let mut guide = model.frames_for(row.columns());
                let offset = row.frames[anchor].centre - guide[anchor].centre;
                guide.iter_mut().for_each(|frame| frame.centre = frame.centre + offset);
                let again = Row::follow(self.ink, self.font, row.first, &guide, &row.columns());
                if again.likeness() > row.likeness() + 0.01 {
                    rows[at] = again;
                }
            }
        }
    }

    /// The row that is `step` from this one, whatever is in it, unless that is plainly other type.
    /// A row with only a quote in it, or only graphics, cannot be found by its looks.
    pub fn one_more(&self, row: &Row, step: f32) -> Option<Row> {
        let frames = row.frames.iter().map(|it| it.moved(0.0, step)).collect();
        let row = Row::at(self.ink, self.font, row.first, frames);
        (row.misfits(self.font) < 4 + row.good_letters()).then_some(row)
    }
}

/// In heights of a cell, downward. None if `to` has no good letter to measure by.
fn distance(from: &Row, to: &Row) -> Option<f32> {
    let at = to.matches.iter().position(|it| it.is_good)?;
    let Frame { centre, across, down, .. } = from.frames_for(to.columns())[at];
    Some((to.frames[at].centre - centre).dot(across.turned()) / down.dot(across.turned()))
}
