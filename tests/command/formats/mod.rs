mod convert;
mod public_files;
mod snapshots;
mod stored;
mod tapes;
