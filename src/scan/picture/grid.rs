//! Growing a grid of cells from each seed, row by row.

use std::ops::Range;
use std::rc::Rc;

use image::GrayImage;

use super::font::{Font, OTHERS, ROM};
use super::geometry::{Frame, median};
use super::ink::{Ink, TILE, halved};
use super::margins::{WIDEST, margins};
use super::patch::{Patch, SIDE};
use super::row::{Row, mean_likeness};
use super::seeds::{Seed, find_seeds};
use super::typefaces::Face;

/// How far the next row may be, in heights of a cell.
const STEPS: Range<f32> = 0.75..5.2;
/// A picture's smallest copy has room for a few letters.
const SMALLEST_COPY: u32 = 40;
/// The clearest seeds come first, so after this many have led nowhere the rest are not tried.
const MOST_FAILURES: usize = 30;
/// Any text at all can be made to fit some font this well.
const LEAST_LIKENESS: f32 = 0.79;

/// The cells of one column of a listing. Its rows are of one length.
pub struct Grid {
    pub font: Font,
    ink: Rc<Ink>,
    /// How many of the picture's pixels make one of `ink`'s.
    scale: f32,
    rows: Vec<Row>,
    /// From one row to the next, in heights of a cell.
    step: f32,
}

/// Every grid in a picture, and how many keywords were seen in it. `progress` is told the share done.
pub fn find_grids(grey: &GrayImage, progress: &mut dyn FnMut(f32)) -> (Vec<Grid>, usize) {
    if grey.width().min(grey.height()) <= TILE {
        return (Vec::new(), 0);
    }
    let mut copies = Vec::new();
    while let last = copies.last().unwrap_or(grey)
        && last.width().min(last.height()) >= 2 * SMALLEST_COPY
    {
        copies.push(halved(last));
    }
    let copies: Vec<_> = [grey].into_iter().chain(&copies).collect();

    let mut starts = Vec::new();
    for (done, is_light_on_dark) in [(0.0, false), (0.2, true)] {
        progress(done);
        let inks: Vec<_> = copies.iter().map(|it| Rc::new(Ink::of(it, is_light_on_dark))).collect();
        for (level, ink) in inks.iter().enumerate() {
            for mut seed in find_seeds(ink) {
                // Letters are read from the smallest copy that still shows their detail.
                let is_coarse = level > 0
                    && seed.frames[0].across.length().min(seed.frames[0].down.length()) < 12.0;
                if is_coarse {
                    seed.frames.iter_mut().for_each(|frame| *frame = frame.scaled(2.0));
                }
                let level = level - usize::from(is_coarse);
                starts.push((seed, inks[level].clone(), (1 << level) as f32));
            }
        }
    }
    starts.sort_by(|a, b| b.0.rank().total_cmp(&a.0.rank()));

    let keywords = starts.len();
    let mut grids = Vec::new();
    starts.reverse();
    let mut failures = 0;
    while failures < MOST_FAILURES
        && let Some((seed, ink, scale)) = starts.pop()
    {
        progress(1.0 - 0.6 * starts.len() as f32 / keywords as f32);
        let mut grid = Grid { font: seed.font.clone(), ink, scale, rows: Vec::new(), step: 1.0 };
        let is_listing = grid.grow(&seed);
        // Rows of the wrong size may have strayed over a listing, which must still have its turn.
        let across = seed.frames[0].across * scale;
        starts.retain(|(other, _, scale)| {
            let other = other.frames[1].scaled(*scale);
            let is_alike = (other.across - across).length() < 0.1 * across.length();
            !((is_listing || is_alike) && grid.covers(other))
        });
        if is_listing && grid.keep_clear_of(&grids) {
            // Beside a listing's own keywords, those that are far less clear are chance.
            starts.retain(|(other, ..)| other.likeness > seed.likeness - 0.12);
            grids.push(grid);
        } else {
            failures += 1;
        }
    }
    (grids, keywords)
}

impl Grid {
    /// In the picture's own pixels, row by row.
    pub fn frames(&self) -> Vec<Vec<Frame>> {
        self.rows
            .iter()
            .map(|row| row.frames.iter().map(|it| it.scaled(self.scale)).collect())
            .collect()
    }

    /// Each cell's ink, row after row.
    pub fn patches(&self) -> Vec<Patch> {
        // Where rows are close, the foot of a cell has the top of the next row in it.
        let own_rows =
            if self.font.face == Face::Other { (self.step * SIDE as f32) as usize } else { SIDE };
        let sample = |frame| {
            let mut patch = self.ink.sample(frame);
            let paper = patch.0.into_iter().fold(f32::MAX, f32::min);
            patch.0[own_rows.min(SIDE) * SIDE..].fill(paper);
            patch
        };
        self.rows.iter().flat_map(|row| &row.frames).map(sample).collect()
    }

    /// For each cell, whether its row is surely in the grid's type.
    pub fn sure_cells(&self) -> impl Iterator<Item = bool> {
        let usual = median(
            self.rows.iter().filter(|it| it.good_letters() > 4).map(Row::likeness).collect(),
        );
        self.rows.iter().flat_map(move |row| vec![row.likeness() > usual - 0.12; row.frames.len()])
    }

    /// Fits the cells again, to letters that have been learnt from the page.
    pub fn refit(&mut self, font: &Font) {
        for row in &mut self.rows {
            *row =
                Row::at(&self.ink, font, row.first, row.frames.clone()).refitted(&self.ink, font);
        }
    }

    /// Keeps its longest run of rows that no other grid has. Says whether there is one.
    fn keep_clear_of(&mut self, others: &[Self]) -> bool {
        let is_taken = |row: &Row| {
            let mut letters = row.matches.iter().filter(|it| it.is_good).take(3);
            letters.any(|letter| others.iter().any(|it| it.covers(letter.frame.scaled(self.scale))))
        };
        self.rows =
            self.rows.split(is_taken).max_by_key(|run| run.len()).unwrap_or_default().to_vec();
        !self.rows.is_empty()
    }

    fn covers(&self, other: Frame) -> bool {
        let point = other.centre * self.scale.recip();
        self.rows.iter().any(|row| row.frames.iter().any(|it| it.holds(point)))
    }

    /// Says whether it found a listing. If not, its rows are still those that it looked at.
    fn grow(&mut self, seed: &Seed) -> bool {
        let anywhere = -WIDEST..WIDEST;
        let Some((likeness, font, row)) = best_font(&self.ink, seed) else { return false };
        if likeness < LEAST_LIKENESS {
            return false;
        }
        self.font = Font { usual_likeness: likeness, ..font.clone() };
        let font = &self.font;

        // The first rows find the margins, and the second keep within them.
        let growth = Growth { ink: &self.ink, font, limits: anywhere, step: None };
        (self.rows, _) = growth.around(row.clone(), 3);
        if margins(&self.rows, font.face).is_none() {
            return false;
        }
        let step;
        (self.rows, step) = growth.around(row, 20);
        let Some(limits) = margins(&self.rows, font.face) else { return false };
        let fullness = |row: &&Row| {
            row.columns()
                .zip(&row.matches)
                .filter(|(at, it)| limits.contains(at) && it.is_good)
                .count()
        };
        let Some(fullest) = self.rows.iter().max_by_key(fullness) else { return false };
        let end = if font.face == Face::Rom && limits.len() <= 32 {
            limits.end
        } else {
            limits.end.min(fullest.columns().end)
        };
        let start = limits.start;
        let guide = fullest.frames_for(start..end.max(start + 8));
        let row = Row::follow(&self.ink, font, limits.start, &guide, &limits);
        (self.rows, _) = Growth { limits, step, ..growth }.around(row, usize::MAX);

        mend(&mut self.rows, &self.ink, font);
        // A row with only a quote in it, or only graphics, cannot be found by its looks.
        let beyond = |row: &Row, step: f32| {
            Row::at(
                &self.ink,
                font,
                row.first,
                row.frames.iter().map(|it| it.moved(0.0, step)).collect(),
            )
        };
        if let Some(step) = step {
            self.step = step;
            self.rows.insert(0, beyond(&self.rows[0], -step));
            self.rows.push(beyond(&self.rows[self.rows.len() - 1], step));
        }

        // With all the rows to go by, a gutter may show that the first few did not.
        let end = self.rows.iter().map(|row| row.columns().end).max().unwrap_or(0);
        let end = margins(&self.rows, font.face)
            .filter(|it| it.start == start)
            .map_or(end, |it| it.end.min(end));
        for row in self.rows.iter_mut().filter(|row| row.columns().end != end) {
            *row = Row::follow(
                &self.ink,
                font,
                row.first,
                &row.frames_for(row.first..end),
                &(row.first..end),
            );
        }
        true
    }
}

/// The font that suits the seed's row and its neighbours best: how well, which, and that row.
fn best_font(ink: &Ink, seed: &Seed) -> Option<(f32, &'static Font, Row)> {
    let anywhere = -WIDEST..WIDEST;
    let best_of = |fonts: &'static [Font]| {
        let seeds = fonts.iter().filter_map(|font| seed.in_font(ink, font));
        let rows = seeds.map(|it| (it.font, Row::follow(ink, it.font, 0, &it.frames, &(-12..16))));
        let (font, row) = rows.max_by(|a, b| a.1.likeness().total_cmp(&b.1.likeness()))?;
        let row = Row::follow(ink, font, row.first, &row.frames, &anywhere);
        let growth = Growth { ink, font, limits: row.columns(), step: None };
        let (rows, step) = growth.around(row.clone(), 1);
        let likeness =
            mean_likeness(&rows.iter().flat_map(|it| it.matches.clone()).collect::<Vec<_>>());
        // The ROM's rows touch, unless someone has spaced them out.
        let is_odd = font.face == Face::Rom && step.is_some_and(|step| step > 1.15);
        Some((likeness - if is_odd { 0.05 } else { 0.0 }, font, row))
    };
    [&ROM[..], &OTHERS[..]].into_iter().filter_map(best_of).max_by(|a, b| a.0.total_cmp(&b.0))
}

/// A long row after short ones has had little to guide it, and may have strayed. It is tried again
/// in the shape of other long rows near it.
fn mend(rows: &mut [Row], ink: &Ink, font: &Font) {
    let misfits = |row: &Row| {
        row.matches
            .iter()
            .filter(|it| it.is_letter() && it.likeness < font.usual_likeness - 0.12)
            .count()
    };
    for at in 0..rows.len() {
        for other in (1..8).flat_map(|distance| [at + distance, at.wrapping_sub(distance)]) {
            let row = &rows[at];
            let Some(anchor) = row.matches.iter().position(|it| it.is_good) else { break };
            if misfits(row) < 3 {
                break;
            }
            let Some(model) =
                rows.get(other).filter(|it| it.good_letters() > row.good_letters() / 2)
            else {
                continue;
            };
            let mut guide = model.frames_for(row.columns());
            let offset = row.frames[anchor].centre - guide[anchor].centre;
            guide.iter_mut().for_each(|frame| frame.centre = frame.centre + offset);
            let again = Row::follow(ink, font, row.first, &guide, &row.columns());
            if again.likeness() > row.likeness() + 0.01 {
                rows[at] = again;
            }
        }
    }
}

struct Growth<'a> {
    ink: &'a Ink,
    font: &'a Font,
    limits: Range<i32>,
    /// From one row to the next, in heights of a cell, once that is known.
    step: Option<f32>,
}

impl Growth<'_> {
    /// The rows above and below this one, up to `most` each way, and the usual step between two.
    fn around(&self, row: Row, most: usize) -> (Vec<Row>, Option<f32>) {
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
                // Rows that are blank or cannot be read keep their places.
                let count = usual.map_or(1.0, |usual| (step / usual).round());
                let between = (1..count as usize).map(|at| {
                    let share = at as f32 / count;
                    let frames = last.frames_for(next.columns()).into_iter().zip(&next.frames);
                    let frames = frames.map(|(from, to)| Frame {
                        centre: from.centre + (to.centre - from.centre) * share,
                        ..from
                    });
                    Row::at(self.ink, self.font, next.first, frames.collect())
                });
                let between: Vec<_> = between.collect();
                likeness += 0.2
                    * (next.likeness() - likeness)
                    * (next.good_letters() as f32 / 10.0).min(1.0);
                steps.push(step);
                rows.extend(between);
                rows.push(next);
            }
        }
        steps.sort_by(f32::total_cmp);
        (rows, steps.get(steps.len() / 3).copied())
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
        let guide = |step: f32| last.frames.iter().map(move |it| it.moved(0.0, direction * step));
        let follow = |step: f32| {
            let row = Row::follow(
                self.ink,
                self.font,
                last.first,
                &guide(step).collect::<Vec<_>>(),
                &self.limits,
            );
            let at = row.matches.iter().position(|it| it.is_good)?;
            let from = last.frames_for(row.columns())[at];
            let down = from.across.turned();
            let step =
                direction * (row.frames[at].centre - from.centre).dot(down) / from.down.dot(down);
            (row.likeness() > likeness - 2.0 * slack && step > 0.9 * STEPS.start)
                .then_some((step, row))
        };
        // With a longer step than this, there might be a row between.
        let expected = usual.filter(|&it| it < 2.0 * STEPS.start).and_then(follow);
        if expected.as_ref().is_some_and(|(_, row)| row.likeness() > likeness - slack) {
            return expected;
        }

        let try_step = |step: f32| {
            let matches = guide(step).map(|frame| self.font.measure(self.ink, frame));
            let letters = matches.filter(|it| it.is_letter()).take(10);
            letters.map(|it| it.evidence * (it.likeness - likeness + 1.5 * slack)).sum::<f32>()
        };
        let furthest = if expected.is_some() { 2.0 * STEPS.start } else { STEPS.end };
        let steps = (0..).map(|at| STEPS.start + at as f32 / 7.0).take_while(|&it| it < furthest);
        let found = steps.filter(|&step| try_step(step) > 0.03).find_map(|first| {
            let near = (0..3).map(|at| first + at as f32 / 7.0).map(|step| (try_step(step), step));
            follow(near.max_by(|a, b| a.0.total_cmp(&b.0))?.1)
        });
        let to_beat = expected.as_ref().map_or(0.0, |(_, row)| row.likeness() + 0.02);
        found.filter(|(_, row)| row.likeness() > to_beat).or(expected)
    }
}
