//! Disks, the drive, and the two chips that control one. `devices::add_ons` wires those to ports.

mod drive;
mod raw_track;
mod surface;
#[cfg(test)]
mod tests;
mod transfer;
mod upd765;
mod wd1793;

pub use drive::Drive;
pub use surface::{Disk, DiskFormat, Sector, SectorId, Track};
pub use upd765::Upd765;
pub use wd1793::Wd1793;
