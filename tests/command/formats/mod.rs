mod convert;
mod public_files;
mod stored;
mod tapes;
