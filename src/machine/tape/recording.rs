//! The blocks that SAVE has added to the end of the tape.

use std::collections::VecDeque;
use std::sync::Arc;

use super::Block;

/// Past either limit the oldest blocks are forgotten, so a program may save for ever. Both are
/// more than one frame can save.
pub const MOST_BLOCKS: usize = 8192;
const MOST_BYTES: usize = 32 << 20;

/// Its clones share the blocks.
#[derive(Clone, Default, PartialEq)]
pub(super) struct Recording {
    blocks: Arc<VecDeque<Arc<Block>>>,
    size: usize,
}

impl Recording {
    pub fn len(&self) -> usize {
        self.blocks.len()
    }

    pub fn get(&self, index: usize) -> Option<&Block> {
        self.blocks.get(index).map(Arc::as_ref)
    }

    /// The bytes of each block, oldest first.
    pub fn data(&self) -> impl Iterator<Item = &[u8]> {
        self.blocks.iter().filter_map(|block| block.bytes.as_deref())
    }

    /// Returns how many blocks were forgotten to make room.
    pub fn push(&mut self, block: Arc<Block>) -> usize {
        let size = |block: &Block| block.bytes.as_deref().map_or(0, <[u8]>::len);
        let blocks = Arc::make_mut(&mut self.blocks);
        self.size += size(&block);
        blocks.push_back(block);
        let count = blocks.len();
        while (blocks.len() > MOST_BLOCKS || self.size > MOST_BYTES)
            && let Some(oldest) = blocks.pop_front()
        {
            self.size -= size(&oldest);
        }
        count - blocks.len()
    }
}
