//! TAP: each block's length, and its bytes.

use crate::formats::bytes::{Bytes, Result};
use crate::machine::tape::{Block, parity};

/// Whether it begins with a sound header, or with a sound block and is whole.
pub fn is_likely(file: &[u8]) -> bool {
    let first_has_good_checksum = blocks(file).next().is_some_and(has_good_checksum);
    if matches!(file, [19, 0, 0, 0..=3, ..]) && (first_has_good_checksum || file.len() < 21) {
        return true;
    }
    first_has_good_checksum && is_whole(file)
}

/// Whether a file that is nothing else may be a tape, though a damaged or an odd one.
pub fn is_possible(file: &[u8]) -> bool {
    let Some(first) = blocks(file).find(|block| !block.is_empty()) else { return false };
    let has_usual_flag = matches!(first[0], 0x00 | 0xFF);
    file.starts_with(&[19, 0, 0])
        || has_usual_flag && has_good_checksum(first)
        || is_whole(file)
            && (has_usual_flag || has_good_checksum(first) || !ends_with_empty_block(file))
}

/// Whether its last block ends where the file does.
pub fn is_whole(file: &[u8]) -> bool {
    blocks(file).map(|block| 2 + block.len()).sum::<usize>() == file.len()
}

/// Any file that ends in zeros does, if it is read as a tape.
pub fn ends_with_empty_block(file: &[u8]) -> bool {
    blocks(file).last().is_some_and(<[u8]>::is_empty)
}

fn blocks(file: &[u8]) -> impl Iterator<Item = &[u8]> {
    let mut bytes = Bytes::new(file);
    std::iter::from_fn(move || Some(bytes.counted(2).ok()?.rest()))
}

fn has_good_checksum(block: &[u8]) -> bool {
    block.len() > 2 && parity(block) == 0 && block.iter().any(|&byte| byte != 0)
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
