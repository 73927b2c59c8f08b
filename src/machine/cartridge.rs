//! A cartridge for the TS 2068.

use super::paging::SLOT_SIZE;

/// The chunks that a machine keeps apart from its own memory: the dock's eight and the EXROM's.
pub const EXTERNAL_CHUNKS: usize = 16;

#[derive(Clone, Debug, PartialEq)]
pub struct CartridgeChunk {
    pub bank: CartridgeBank,
    /// Which 8K of the address space it is for, from 0 to 7.
    pub slot: usize,
    pub is_ram: bool,
    pub bytes: Box<[u8; SLOT_SIZE]>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CartridgeBank {
    Dock,
    Exrom,
    /// The machine's own ROM and RAM.
    Home,
}
