mod cassettes;
mod convert;
mod disks;
mod parts;
mod public_files;
mod snapshots;
mod stored;
pub mod tapes;
