//! From pixels to grids of cells. It knows what letters look like, and nothing of what they mean
//! except that a listing has keywords and line numbers.

mod blobs;
mod font;
mod geometry;
mod grid;
mod ink;
mod margins;
mod patch;
mod row;
mod seeds;
mod typefaces;

pub use font::{Font, Glyph};
pub use geometry::{Area, Frame, Point, median};
pub use grid::{Grid, find_grids};
pub use patch::{Patch, SIDE};
pub use typefaces::{Face, draw_bitmap, more_faces, other_faces, rom_shapes};
