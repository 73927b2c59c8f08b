//! TAP: each block's length, and its bytes.

use crate::formats::bytes::{Bytes, Result};
use crate::machine::tape::{Block, parity};

pub fn is_likely(file: &[u8]) -> bool {
    let first_is_sound = Bytes::new(file).counted(2).is_ok_and(|mut first| {
        let first = first.rest();
        first.len() > 2 && parity(first) == 0 && first.iter().any(|&byte| byte != 0)
    });
    if matches!(file, [19, 0, 0, 0..=3, ..]) && (first_is_sound || file.len() < 21) {
        return true;
    }
    first_is_sound && is_whole(file)
}

/// Whether its last block ends where the file does.
pub fn is_whole(file: &[u8]) -> bool {
    let mut bytes = Bytes::new(file);
    while !bytes.is_empty() {
        if bytes.counted(2).is_err() {
            return false;
        }
    }
    true
}

pub(super) fn block(bytes: &mut Bytes) -> Result<Block> {
    Ok(Block::standard(bytes.counted(2)?.rest(), 1000))
}

/// A block of more than 65,535 bytes, which only SAVE CODE of all memory can make, is cut there.
pub fn write<'a>(blocks: impl IntoIterator<Item = &'a [u8]>) -> Vec<u8> {
    let with_length = |block: &[u8]| {
        let length = u16::try_from(block.len()).unwrap_or(u16::MAX);
        [&length.to_le_bytes(), &block[..length.into()]].concat()
    };
    blocks.into_iter().flat_map(with_length).collect()
}
