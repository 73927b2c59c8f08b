//! What SAVE has made, as the bytes of a `.tap` file that typein can open again.

use crate::error::{Error, Result};
use crate::formats::MOST_BYTES;
use crate::formats::tape::{Header, tap};

/// A block's length, flag and checksum.
const FRAMING: usize = 4;

#[derive(Default)]
pub struct SavedTape {
    /// They may be taken away and written out.
    pub bytes: Vec<u8>,
    /// The size of the whole tape, with what has been taken away.
    size: usize,
}

impl SavedTape {
    /// It goes on the end of a tape of so many bytes.
    pub fn after(size: usize) -> Self {
        Self { bytes: Vec::new(), size }
    }

    /// Once a block has not fitted, no later one does.
    pub fn add(&mut self, block: &[u8]) -> Result<()> {
        let stored = tap::write([block]);
        // A header is of no use without its data, so it needs room for both.
        let data = Header::of(block).map_or(0, |header| usize::from(header.length) + FRAMING);
        if self.size + stored.len() + data > MOST_BYTES {
            self.size = MOST_BYTES;
            let limit = MOST_BYTES >> 20;
            return Err(Error::input(format!(
                "SAVE would take its tape over the limit of {limit} MiB"
            )));
        }
        self.size += stored.len();
        self.bytes.extend(stored);
        Ok(())
    }
}
