//! From pixels to grids of cells. It knows what letters look like, and nothing of what they mean
//! except that a listing has keywords and line numbers.

mod blobs;
mod font;
mod geometry;
mod grid;
mod growth;
mod ink;
mod margins;
mod patch;
mod row;
mod search;
mod seeds;
mod typefaces;

pub use font::{Font, Glyph};
pub use geometry::{Area, Frame, Point, median};
pub use grid::Grid;
pub use patch::{Patch, SIDE};
pub use search::find_grids;
pub use typefaces::{Face, draw_bitmap, more_faces, other_faces, rom_shapes};
