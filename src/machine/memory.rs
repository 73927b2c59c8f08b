//! ROM, RAM and the 128K's paging.

use super::Model;
use super::hooks::{BASIC_MAP, EDITOR_MAP, HookMap};
use super::rom::{RET, RomFix, RomKind, SCREEN_FAULT, stock_image};

pub const PAGE_SIZE: usize = 0x4000;

// Pages are stored so that the first four are the 48K's whole address space.
const BASIC_PAGE: usize = 0;
const EDITOR_PAGE: usize = 4;
const BANK_PAGES: [usize; 8] = [3, 5, 2, 6, 7, 1, 8, 9];

/// The byte last written to port 7FFD.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Paging(pub u8);

impl Paging {
    /// What a 48K is: BASIC and bank 0, for good.
    pub const FIXED: Self = Self(0x30);

    pub fn top_bank(self) -> u8 {
        self.0 & 7
    }

    pub fn shows_bank_7(self) -> bool {
        self.0 & 0x08 != 0
    }

    pub fn has_basic_rom(self) -> bool {
        self.0 & 0x10 != 0
    }

    pub fn is_locked(self) -> bool {
        self.0 & 0x20 != 0
    }

    /// Where in storage each quarter of the address space begins.
    pub fn origins(self) -> [usize; 4] {
        let rom = if self.has_basic_rom() { BASIC_PAGE } else { EDITOR_PAGE };
        let top = BANK_PAGES[usize::from(self.top_bank())];
        [rom * PAGE_SIZE, bank_origin(5), bank_origin(2), top * PAGE_SIZE]
    }

    pub fn hook_map(self) -> &'static HookMap {
        if self.has_basic_rom() { &BASIC_MAP } else { &EDITOR_MAP }
    }
}

pub const fn bank_origin(bank: u8) -> usize {
    BANK_PAGES[bank as usize] * PAGE_SIZE
}

#[derive(Clone, PartialEq)]
pub struct Memory {
    pub(super) bytes: Vec<u8>,
    pub(super) paging: Paging,
    model: Model,
    pub(super) rom_kind: RomKind,
    /// The ROM's own byte, while the SCREEN$ correction lies over it.
    corrected: Option<u8>,
}

impl Memory {
    pub fn new(model: Model) -> Self {
        let (pages, paging) = match model {
            Model::Spectrum48 => (4, Paging::FIXED),
            Model::Spectrum128 => (10, Paging(0)),
        };
        let bytes = vec![0; pages * PAGE_SIZE];
        let mut memory = Self { bytes, paging, model, rom_kind: RomKind::Stock, corrected: None };
        memory.store_rom(stock_image(model));
        memory
    }

    /// Fits another ROM, with no correction.
    pub fn set_rom(&mut self, image: &[u8]) -> Result<(), String> {
        let (model, size) = (self.model, stock_image(self.model).len());
        if image.len() != size {
            return Err(format!("it is {} bytes long, and a {model} ROM is {size}", image.len()));
        }
        self.store_rom(image);
        self.rom_kind = RomKind::of(image, model);
        self.corrected = None;
        Ok(())
    }

    fn rom_pages(&self) -> &'static [usize] {
        if self.model == Model::Spectrum48 { &[BASIC_PAGE] } else { &[EDITOR_PAGE, BASIC_PAGE] }
    }

    fn store_rom(&mut self, image: &[u8]) {
        for (page, bytes) in self.rom_pages().iter().zip(image.chunks(PAGE_SIZE)) {
            self.bytes[page * PAGE_SIZE..][..PAGE_SIZE].copy_from_slice(bytes);
        }
    }

    /// The ROM, uncorrected, unless it is Sinclair's.
    pub fn custom_rom(&self) -> Option<Vec<u8>> {
        if self.rom_kind == RomKind::Stock {
            return None;
        }
        let mut plain = self.clone();
        plain.set_rom_fix(RomFix::None);
        let page = |page: &usize| &plain.bytes[page * PAGE_SIZE..][..PAGE_SIZE];
        Some(self.rom_pages().iter().flat_map(page).copied().collect())
    }

    /// Whether hooks apply, and with them all that we know of what BASIC is doing.
    pub fn rom_is_recognised(&self) -> bool {
        self.rom_kind != RomKind::Unknown
    }

    pub fn basic_rom_is_paged(&self) -> bool {
        self.paging.has_basic_rom()
    }

    pub fn rom_fix(&self) -> RomFix {
        if self.corrected.is_some() { RomFix::Screen } else { RomFix::None }
    }

    /// An unrecognised ROM is never corrected.
    pub fn set_rom_fix(&mut self, fix: RomFix) {
        if let Some(original) = self.corrected.take() {
            self.bytes[SCREEN_FAULT] = original;
        }
        if fix == RomFix::Screen && self.rom_is_recognised() {
            self.corrected = Some(std::mem::replace(&mut self.bytes[SCREEN_FAULT], RET));
        }
    }

    pub fn paging(&self) -> u8 {
        self.paging.0
    }

    /// Sets port 7FFD's latch, locked or not. A 48K has none.
    pub fn set_paging(&mut self, value: u8) {
        if self.model == Model::Spectrum128 {
            self.paging = Paging(value);
        }
    }

    #[cfg(all(test, feature = "window"))]
    pub fn size(&self) -> usize {
        self.bytes.capacity()
    }

    /// The bank at C000.
    pub fn top_bank(&self) -> u8 {
        self.paging.top_bank()
    }

    pub(super) fn screen_bank(&self) -> u8 {
        if self.paging.shows_bank_7() { 7 } else { 5 }
    }

    /// One of [`Model::banks`].
    pub fn bank(&self, bank: u8) -> &[u8] {
        &self.bytes[bank_origin(bank)..][..PAGE_SIZE]
    }

    pub fn bank_mut(&mut self, bank: u8) -> &mut [u8] {
        &mut self.bytes[bank_origin(bank)..][..PAGE_SIZE]
    }

    pub(super) fn view(&self) -> View<'_> {
        View { bytes: &self.bytes, paging: self.paging }
    }
}

/// Memory to look at.
#[derive(Clone, Copy)]
pub struct View<'a> {
    pub bytes: &'a [u8],
    pub paging: Paging,
}

impl View<'_> {
    #[inline]
    pub fn peek(self, address: u16) -> u8 {
        let address = usize::from(address);
        if self.paging == Paging::FIXED {
            return self.bytes[address];
        }
        self.bytes[self.paging.origins()[address / PAGE_SIZE] + address % PAGE_SIZE]
    }

    #[inline]
    pub fn peek_word(self, address: u16) -> u16 {
        u16::from_le_bytes([self.peek(address), self.peek(address.wrapping_add(1))])
    }

    pub fn screen_byte(self, offset: usize) -> u8 {
        self.bytes[bank_origin(if self.paging.shows_bank_7() { 7 } else { 5 }) + offset]
    }
}
