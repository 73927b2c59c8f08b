//! Tapes, snapshots, pictures and recordings: from bytes to the machine's data, and back. A reader's
//! error gives the place and the cause; its caller adds the file's name.

mod archive;
pub mod bytes;
mod companions;
pub mod convert;
mod dck;
mod detect;
pub mod gif;
mod open;
pub mod plus3dos;
pub mod png;
pub mod pok;
mod programs;
pub mod screens;
pub mod snapshot;
pub mod tape;
pub mod tokenized;
pub mod wav;

pub use companions::{Attachment, Folder};
pub use open::{Content, Opened, text};

/// The most that a tape, a snapshot or an unpacked archive may be.
pub const MOST_BYTES: usize = 32 << 20;

/// The end of a file's name, in lower case; empty if it has none.
pub fn extension(path: &std::path::Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_ascii_lowercase()
}
