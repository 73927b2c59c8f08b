//! Tapes, snapshots, pictures and recordings: from bytes to the machine's data, and back. A reader's
//! error gives the place and the cause; its caller adds the file's name.

mod bytes;
pub mod gif;
pub mod plus3dos;
pub mod png;
pub mod snapshot;
pub mod tape;
pub mod tokenized;
pub mod wav;

/// The most that a tape, a snapshot or an unpacked archive may be.
pub const MOST_BYTES: usize = 32 << 20;
