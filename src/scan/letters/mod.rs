//! From a grid's ink to what each cell may be. It learns how this page prints its letters.

mod clusters;
mod other_type;
mod outline;
mod rom_type;

pub use other_type::OtherType;
pub use rom_type::read_rom_type;

use super::picture::{Face, Frame, Grid, Patch, SIDE, median};
use crate::basic::charset::{FIRST_UDG, UDG_COUNT};

pub const CODES: usize = (FIRST_UDG + UDG_COUNT) as usize;
/// The cost of what a cell cannot be.
pub const NEVER: f32 = 60.0;
pub const FULL_BLOCK: u8 = FIRST_UDG - 1;
const SMALL_MARKS: [u8; 4] = *b".,:'";

/// For each character code, how much less likely it is than the likeliest, as a natural logarithm.
/// Every cost in a scan is in that unit.
pub type Costs = [f32; CODES];

#[derive(Clone)]
pub struct Cell {
    pub costs: Costs,
    pub print: Print,
    /// The next cell of its row would be outside the picture.
    pub is_at_edge: bool,
    /// In other type than the ROM's, the group of cells that look like it.
    pub cluster: Option<usize>,
    pub picture: usize,
    pub frame: Frame,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Print {
    Plain,
    /// Light on dark, as under a cursor.
    Inverse,
    /// It is not much like any character.
    Unread,
}

/// A grid that has been read.
#[derive(Clone)]
pub struct Column {
    pub face: Face,
    pub rows: Vec<Vec<Cell>>,
}

impl Cell {
    pub fn cost(&self, code: u8) -> f32 {
        self.costs[usize::from(code)]
    }

    pub fn likeliest(&self) -> u8 {
        (0..CODES as u8).min_by(|&a, &b| self.cost(a).total_cmp(&self.cost(b))).unwrap_or(b' ')
    }

    pub fn is_unread(&self) -> bool {
        self.print == Print::Unread
    }

    pub fn is_blank(&self) -> bool {
        self.cost(b' ') < 2.0
    }

    /// A space in its place.
    pub fn blanked(&self) -> Self {
        let mut costs = [NEVER; CODES];
        costs[usize::from(b' ')] = 0.0;
        Self { costs, print: Print::Plain, cluster: None, ..*self }
    }
}

impl Column {
    /// `cells` gives each cell's costs and how it is printed, row after row.
    fn of(grid: &Grid, picture: usize, mut cells: impl Iterator<Item = (Costs, Print)>) -> Self {
        let row = |frames: Vec<Frame>| {
            let cell = |(frame, (costs, print)): (Frame, _)| Cell {
                costs: with_specks(costs),
                print,
                is_at_edge: !grid.shows(frame.at(1.2, 0.0)),
                cluster: None,
                picture,
                frame,
            };
            frames.into_iter().zip(&mut cells).map(cell).collect()
        };
        Self { face: grid.font.face, rows: grid.frames().into_iter().map(row).collect() }
    }
}

/// The cost of a fit that leaves `rest` of a cell's ink unexplained, where the best leaves `least`.
/// As a ratio it needs no measure of the noise, and under a smudge every fit costs about the same.
fn cost_of_fit(rest: f32, least: f32, usual: f32, sharpness: f32) -> f32 {
    let floor = 0.5 * usual + 0.08;
    (sharpness * ((rest + floor) / (least + floor)).ln()).min(NEVER)
}

/// A small mark may have failed to print, and a speck of dirt may look like one.
fn with_specks(mut costs: Costs) -> Costs {
    const SPECK: f32 = 9.5;
    let space = usize::from(b' ');
    for mark in SMALL_MARKS.map(usize::from) {
        costs[mark] = costs[mark].min(costs[space] + SPECK);
        costs[space] = costs[space].min(costs[mark] + SPECK);
    }
    costs
}

/// Stains and show-through are broad, and neighbours spill in at the edges. What tells one letter
/// from another is fine, and in the middle.
fn sharpened(patch: &Patch) -> Patch {
    let mut sharp = patch.times(2.5);
    sharp.add(&patch.blurred().blurred().blurred(), -1.5);
    let weights = [0.4, 0.7, 1.0];
    let from_edge = |x: usize, y: usize| x.min(SIDE - 1 - x).min(y).min(SIDE - y).min(2);
    Patch::from_fn(|x, y| sharp.0[y * SIDE + x] * weights[from_edge(x, y)])
}
