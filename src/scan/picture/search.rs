//! Looking for listings at every size, dark on light and light on dark.

use std::cell::LazyCell;
use std::rc::Rc;

use image::GrayImage;

use super::geometry::Frame;
use super::grid::Grid;
use super::ink::{Ink, TILE, halved};
use super::seeds::{Seed, find_seeds};
use crate::sorting::Sorting;

/// A picture's smallest copy has room for a few letters.
const SMALLEST_COPY: u32 = 40;
/// Letters are read from the smallest copy in which a cell is this many pixels each way.
const SMALLEST_CELL: f32 = 12.0;
/// The clearest seeds come first, so after this many have led nowhere the rest are not tried.
const MOST_FAILURES: usize = 30;

/// A seed, and the copy of the picture that it is in.
struct Lead {
    seed: Seed,
    ink: Rc<Ink>,
    /// How many of the picture's pixels make one of the copy's.
    scale: f32,
}

/// Every grid in a picture, and how many keywords were seen in it. `progress` is told the share done.
pub fn find_grids(grey: &GrayImage, progress: &mut dyn FnMut(f32)) -> (Vec<Grid>, usize) {
    let mut leads = find_leads(grey, &mut |done| progress(0.5 * done));
    leads.order_by(|a, b| a.seed.rank().total_cmp(&b.seed.rank()));
    let keywords = leads.len();
    let mut grids = Vec::new();
    let mut failures = 0;
    while failures < MOST_FAILURES
        && let Some(lead) = leads.pop()
    {
        progress(1.0 - 0.5 * leads.len() as f32 / keywords as f32);
        let mut grid = Grid::new(lead.ink.clone(), lead.scale);
        let is_listing = grid.grow(&lead.seed);
        // Rows of the wrong size may have strayed over a listing, which must still have its turn.
        let across = lead.frame().across;
        let is_alike =
            |other: &Lead| (other.frame().across - across).length() < 0.1 * across.length();
        leads.retain(|other| !((is_listing || is_alike(other)) && grid.covers(other.frame())));
        if is_listing && grid.keep_clear_of(&grids) {
            // Beside a listing's own keywords, those that are far less clear are chance.
            leads.retain(|other| other.seed.likeness > lead.seed.likeness - 0.12);
            grids.push(grid);
        } else {
            failures += 1;
        }
    }
    (grids, keywords)
}

impl Lead {
    /// One of its cells, in the picture's own pixels.
    fn frame(&self) -> Frame {
        self.seed.frames[1].scaled(self.scale)
    }
}

fn find_leads(grey: &GrayImage, progress: &mut dyn FnMut(f32)) -> Vec<Lead> {
    if grey.width().min(grey.height()) <= TILE {
        return Vec::new();
    }
    let mut copies = Vec::new();
    while let last = copies.last().unwrap_or(grey)
        && last.width().min(last.height()) >= 2 * SMALLEST_COPY
    {
        copies.push(halved(last));
    }
    let copies: Vec<_> = [grey].into_iter().chain(&copies).collect();
    let inks = [false, true].map(|is_light_on_dark| {
        let ink = |&copy| LazyCell::new(move || Rc::new(Ink::of(copy, is_light_on_dark)));
        copies.iter().map(ink).collect::<Vec<_>>()
    });
    let mut leads: Vec<Lead> = Vec::new();
    for found_in in (0..copies.len()).rev() {
        // The picture itself takes longest, and adds only letters of under half the size of these.
        let is_large = |it: &&Lead| it.seed.likeness > 0.85 && it.frame().across.length() > 18.0;
        if found_in == 0 && leads.iter().filter(is_large).count() > 50 {
            break;
        }
        progress(0.25_f32.powi(found_in as i32 + 1));
        for inks in &inks {
            for mut seed in find_seeds(&inks[found_in]) {
                let Frame { across, down, .. } = seed.frames[0];
                let mut level = found_in;
                if level > 0 && across.length().min(down.length()) < SMALLEST_CELL {
                    seed.frames.iter_mut().for_each(|frame| *frame = frame.scaled(2.0));
                    level -= 1;
                }
                leads.push(Lead { seed, ink: Rc::clone(&inks[level]), scale: (1 << level) as f32 });
            }
        }
    }
    leads
}
