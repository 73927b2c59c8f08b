//! What the processor finds in each 8K slot of its address space, given the paging latches.

pub const PAGE_SIZE: usize = 0x4000;
pub const SLOT_SIZE: usize = 0x2000;

/// The bytes last written to the ports that control memory and the screen.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Latches {
    /// Port 7FFD.
    ///
    /// ```text
    /// 7  6  5  4  3  2  1  0
    ///       |  |  |  +--+--+-- the RAM bank at C000
    ///       |  |  +----------- show the screen in bank 7
    ///       |  +-------------- the ROM page
    ///       +----------------- ignore this port until a reset
    /// ```
    pub banks: u8,
}

/// Which latch a port writes.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Latch {
    Banks,
}

/// What is in a slot: the lower or upper half of a 16K page.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Chunk {
    Rom { page: usize, half: usize },
    Ram { bank: u8, half: usize },
}

/// How a model pages its memory.
pub struct Paging {
    pub chunks: fn(Latches) -> [Chunk; 8],
    /// The latches that select a page of the ROM, with the usual RAM.
    pub with_rom: fn(usize) -> Latches,
    /// The latches that make it a 48K for good.
    pub as_48k: Latches,
}

impl Latches {
    const TOP_BANK: u8 = 0x07;
    const SECOND_SCREEN: u8 = 0x08;
    const ROM: u8 = 0x10;
    const LOCKED: u8 = 0x20;

    pub fn top_bank(self) -> u8 {
        self.banks & Self::TOP_BANK
    }

    pub fn with_top_bank(self, bank: u8) -> Self {
        Self { banks: self.banks & !Self::TOP_BANK | bank }
    }

    pub fn shows_second_screen(self) -> bool {
        self.banks & Self::SECOND_SCREEN != 0
    }

    pub fn write(&mut self, latch: Latch, value: u8) {
        match latch {
            _ if self.banks & Self::LOCKED != 0 => {}
            Latch::Banks => self.banks = value,
        }
    }
}

/// A page of ROM and three banks of RAM.
fn rom_and_ram(page: usize, banks: [u8; 3]) -> [Chunk; 8] {
    std::array::from_fn(|slot| match (slot / 2, slot % 2) {
        (0, half) => Chunk::Rom { page, half },
        (quarter, half) => Chunk::Ram { bank: banks[quarter - 1], half },
    })
}

/// The 48K's three banks are numbered as the 128K first pages them.
pub const FIXED_48K: Paging = Paging {
    chunks: |_| rom_and_ram(0, [5, 2, 0]),
    with_rom: |_| Latches::default(),
    as_48k: Latches { banks: 0 },
};

pub const SINCLAIR_128K: Paging = Paging {
    chunks: |latches| {
        rom_and_ram((latches.banks & Latches::ROM != 0).into(), [5, 2, latches.top_bank()])
    },
    with_rom: |page| Latches { banks: page as u8 * Latches::ROM },
    as_48k: Latches { banks: Latches::ROM | Latches::LOCKED },
};
