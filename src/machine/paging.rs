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
    ///       |  +-------------- the ROM page, or the low bit of its number
    ///       +----------------- ignore this port, and 1FFD's paging, until a reset
    /// ```
    pub banks: u8,
    /// Port 1FFD.
    ///
    /// ```text
    /// 7  6  5  4  3  2  1  0
    ///          |  |  |  |  +-- there is RAM in every slot
    ///          |  |  +--+----- which four banks those are
    ///          |  |  +-------- or else, the high bit of the ROM page's number
    ///          |  +----------- the disk's motor
    ///          +-------------- the printer's strobe
    /// ```
    pub plus3: u8,
    /// Port F4. Each bit gives one slot to the cartridge dock or the EXROM.
    pub dock: u8,
    /// Port FF.
    ///
    /// ```text
    /// 7  6  5  4  3  2  1  0
    /// |  |  +--+--+  |  |  +-- show the screen at 6000
    /// |  |     |     |  +----- give each byte of pixels its own attribute
    /// |  |     |     +-------- 512 pixels to a line
    /// |  |     +-------------- their ink
    /// |  +-------------------- no interrupts
    /// +----------------------- port F4 pages the EXROM, and not the dock
    /// ```
    pub timex: u8,
}

/// Which latch a port writes.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Latch {
    Banks,
    Plus3,
    Dock,
    Timex,
}

/// What is in a slot. A `half` is the lower or upper 8K of a page.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Chunk {
    Rom {
        page: usize,
        half: usize,
    },
    Ram {
        bank: u8,
        half: usize,
    },
    /// Nothing answers, so it reads as FF.
    Empty,
    /// One of a cartridge's chunks. If there is none, a page of the ROM may show through.
    Cartridge {
        index: usize,
        rom_page: Option<usize>,
    },
}

/// How a model pages its memory.
pub struct Paging {
    pub chunks: fn(Latches) -> [Chunk; 8],
    /// The latches that select a page of the ROM, with the usual RAM.
    pub with_rom: fn(usize) -> Latches,
    /// A slot can be given to a cartridge that is not there.
    pub has_gaps: bool,
    pub takes_cartridges: bool,
}

impl Latches {
    const TOP_BANK: u8 = 0x07;
    const SECOND_SCREEN: u8 = 0x08;
    const ROM: u8 = 0x10;
    const LOCKED: u8 = 0x20;
    const ALL_RAM: u8 = 0x01;
    const HIGH_ROM: u8 = 0x04;
    const MOTOR: u8 = 0x08;
    const PLUS3_PAGING: u8 = 0x07;
    const VIDEO: u8 = 0x3F;
    const NO_INTERRUPTS: u8 = 0x40;
    const EXROM: u8 = 0x80;

    pub fn top_bank(self) -> u8 {
        self.banks & Self::TOP_BANK
    }

    pub fn with_top_bank(self, bank: u8) -> Self {
        Self { banks: self.banks & !Self::TOP_BANK | bank, ..self }
    }

    /// The same paging, for good.
    pub fn locked(self) -> Self {
        Self { banks: self.banks | Self::LOCKED, ..self }
    }

    pub fn is_locked(self) -> bool {
        self.banks & Self::LOCKED != 0
    }

    /// In the form of port FF's low six bits, of which the 128K has only the first.
    pub fn video_mode(self) -> u8 {
        u8::from(self.banks & Self::SECOND_SCREEN != 0) | self.timex & Self::VIDEO
    }

    pub fn shows_second_screen(self) -> bool {
        self.video_mode() & 1 != 0
    }

    pub fn is_motor_on(self) -> bool {
        self.plus3 & Self::MOTOR != 0
    }

    pub fn allows_interrupts(self) -> bool {
        self.timex & Self::NO_INTERRUPTS == 0
    }

    /// The page of ROM that ports 7FFD and 1FFD choose between them.
    pub fn rom_page(self) -> usize {
        usize::from(self.banks & Self::ROM != 0) + 2 * usize::from(self.plus3 & Self::HIGH_ROM != 0)
    }

    pub fn get(&mut self, latch: Latch) -> &mut u8 {
        match latch {
            Latch::Banks => &mut self.banks,
            Latch::Plus3 => &mut self.plus3,
            Latch::Dock => &mut self.dock,
            Latch::Timex => &mut self.timex,
        }
    }

    pub fn write(&mut self, latch: Latch, value: u8) {
        let held = match latch {
            Latch::Banks if self.is_locked() => 0xFF,
            Latch::Plus3 if self.is_locked() => Self::PLUS3_PAGING,
            _ => 0,
        };
        let byte = self.get(latch);
        *byte = *byte & held | value & !held;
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
    has_gaps: false,
    takes_cartridges: false,
};

pub const FIXED_16K: Paging = Paging {
    chunks: |latches| {
        let mut chunks = (FIXED_48K.chunks)(latches);
        chunks[4..].fill(Chunk::Empty);
        chunks
    },
    ..FIXED_48K
};

/// The 128K's, and the +2A's and +3's, which add port 1FFD.
pub const BANKED: Paging = Paging {
    chunks: |latches| {
        const ALL_RAM: [[u8; 4]; 4] = [[0, 1, 2, 3], [4, 5, 6, 7], [4, 5, 6, 3], [4, 7, 6, 3]];
        if latches.plus3 & Latches::ALL_RAM == 0 {
            return rom_and_ram(latches.rom_page(), [5, 2, latches.top_bank()]);
        }
        let banks = ALL_RAM[usize::from(latches.plus3 >> 1 & 3)];
        std::array::from_fn(|slot| Chunk::Ram { bank: banks[slot / 2], half: slot % 2 })
    },
    with_rom: |page| Latches {
        banks: (page as u8 & 1) * Latches::ROM,
        plus3: (page as u8 >> 1) * Latches::HIGH_ROM,
        ..Latches::default()
    },
    ..FIXED_48K
};

/// A 48K's memory, which Timex calls HOME, with any of its slots given to another bank.
fn home_or_other(latches: Latches, exrom_page: Option<usize>) -> [Chunk; 8] {
    let home = (FIXED_48K.chunks)(latches);
    std::array::from_fn(|slot| match latches.timex & Latches::EXROM {
        _ if latches.dock >> slot & 1 == 0 => home[slot],
        0 => Chunk::Cartridge { index: slot, rom_page: None },
        _ => Chunk::Cartridge { index: 8 + slot, rom_page: exrom_page },
    })
}

/// The TC2048 has the 2068's paging, but nothing to page in.
pub const TIMEX_2048: Paging =
    Paging { chunks: |latches| home_or_other(latches, None), has_gaps: true, ..FIXED_48K };

pub const TIMEX_2068: Paging = Paging {
    chunks: |latches| home_or_other(latches, Some(1)),
    with_rom: |page| Latches {
        dock: page as u8,
        timex: page as u8 * Latches::EXROM,
        ..Latches::default()
    },
    has_gaps: true,
    takes_cartridges: true,
};
