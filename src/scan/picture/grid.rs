//! The cells of one column of a listing, grown from a seed.

use std::ops::Range;
use std::rc::Rc;

use super::font::{Font, OTHERS, ROM};
use super::geometry::{Frame, Point, median};
use super::growth::Growth;
use super::ink::Ink;
use super::margins::{ROM_WIDTH, WIDEST, margins};
use super::patch::{Patch, SIDE};
use super::row::{Row, mean_likeness};
use super::seeds::Seed;
use super::typefaces::Face;

/// Any text at all can be made to fit some font this well.
const LEAST_LIKENESS: f32 = 0.79;
const ANYWHERE: Range<i32> = -WIDEST..WIDEST;

/// Its rows are of one length.
pub struct Grid {
    pub font: Font,
    ink: Rc<Ink>,
    /// How many of the picture's pixels make one of `ink`'s.
    scale: f32,
    rows: Vec<Row>,
    /// From one row to the next, in heights of a cell.
    step: f32,
}

impl Grid {
    pub fn new(ink: Rc<Ink>, scale: f32) -> Self {
        let font = Font { face: Face::Rom, glyphs: Vec::new(), usual_likeness: 0.0 };
        Self { font, ink, scale, rows: Vec::new(), step: 1.0 }
    }

    /// Says whether it found a listing. If not, its rows are still those that it looked at.
    pub fn grow(&mut self, seed: &Seed) -> bool {
        let best = best_font(&self.ink, seed).filter(|it| it.0 > LEAST_LIKENESS);
        let Some((usual_likeness, font, row)) = best else { return false };
        self.font = Font { usual_likeness, ..font.clone() };
        let growth = Growth { ink: &self.ink, font: &self.font, limits: ANYWHERE, step: None };
        // A few rows show whether it is a listing at all, and more show where its margins are.
        (self.rows, _) = growth.around(row.clone(), 3);
        if margins(&self.rows, font.face).is_none() {
            return false;
        }
        let step;
        (self.rows, step) = growth.around(row, 14);
        let Some(limits) = margins(&self.rows, font.face) else { return false };
        self.step = step.unwrap_or(1.0);
        self.rows = grow_within(&Growth { limits, step, ..growth }, &self.rows);
        true
    }

    /// In the picture's own pixels, row by row.
    pub fn frames(&self) -> Vec<Vec<Frame>> {
        self.rows
            .iter()
            .map(|row| row.frames.iter().map(|it| it.scaled(self.scale)).collect())
            .collect()
    }

    /// Whether a point, in the picture's own pixels, is in the picture.
    pub fn shows(&self, point: Point) -> bool {
        self.ink.contains(point * self.scale.recip())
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
    pub fn keep_clear_of(&mut self, others: &[Self]) -> bool {
        let is_taken = |row: &Row| {
            let mut letters = row.matches.iter().filter(|it| it.is_good).take(3);
            letters.any(|letter| others.iter().any(|it| it.covers(letter.frame.scaled(self.scale))))
        };
        self.rows =
            self.rows.split(is_taken).max_by_key(|run| run.len()).unwrap_or_default().to_vec();
        !self.rows.is_empty()
    }

    /// `other` is in the picture's own pixels.
    pub fn covers(&self, other: Frame) -> bool {
        let point = other.centre * self.scale.recip();
        self.rows.iter().any(|row| row.frames.iter().any(|it| it.holds(point)))
    }
}

/// Begins again from the fullest of the rows found so far, and gives every row the same columns.
fn grow_within(growth: &Growth, found: &[Row]) -> Vec<Row> {
    let Growth { ink, font, limits, .. } = growth;
    let fullness = |row: &&Row| {
        limits.clone().filter(|&at| row.at_column(at).is_some_and(|it| it.is_good)).count()
    };
    let Some(fullest) = found.iter().max_by_key(fullness) else { return Vec::new() };
    let start = limits.start;
    let is_rom_width = font.face == Face::Rom && limits.len() <= ROM_WIDTH as usize;
    let end = if is_rom_width {
        limits.end
    } else {
        fullest.columns().end.max(start + 8).min(limits.end)
    };
    let row = Row::follow(ink, font, start, &fullest.frames_for(start..end), limits);
    let (mut rows, _) = growth.around(row, usize::MAX);
    growth.mend(&mut rows);
    if let Some(step) = growth.step {
        rows.splice(..0, growth.one_more(&rows[0], -step));
        rows.extend(growth.one_more(&rows[rows.len() - 1], step));
    }

    let longest = rows.iter().map(|row| row.columns().end).max().unwrap_or(end);
    // With all the rows to go by, a gutter may show that the first few did not.
    let now = margins(&rows, font.face).filter(|it| it.start == start);
    let columns = start..now.map_or(longest, |it| it.end.min(longest));
    for row in rows.iter_mut().filter(|row| row.columns() != columns) {
        *row = Row::follow(ink, font, start, &row.frames_for(columns.clone()), &columns);
    }
    rows
}

/// The font that suits the seed's row and its neighbours best: how well, which, and that row.
fn best_font(ink: &Ink, seed: &Seed) -> Option<(f32, &'static Font, Row)> {
    let best_of = |fonts: &'static [Font]| {
        let seeds = fonts.iter().filter_map(|font| seed.in_font(ink, font));
        let rows = seeds.map(|it| (it.font, Row::follow(ink, it.font, 0, &it.frames, &(-12..16))));
        let (font, row) = rows.max_by(|a, b| a.1.likeness().total_cmp(&b.1.likeness()))?;
        let row = Row::follow(ink, font, row.first, &row.frames, &ANYWHERE);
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
