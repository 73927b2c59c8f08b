//! ROM and RAM, and which of them is in each slot of the address space.
//!
//! All of it is in one array. Its first 64K are the BASIC ROM and banks 5, 2 and 0, which is all
//! that a 48K has. While exactly those are paged in, an address is its own place in the array.
//! After them come any other banks, any other pages of ROM, an empty slot's FFs, a cartridge, and
//! an add-on's ROM while that is paged in.

use std::sync::Arc;

use super::cartridge::{CartridgeBank, CartridgeChunk, EXTERNAL_CHUNKS};
use super::hooks::{Hook, IN_ADD_ON_ROM, IN_MISSING_ROM};
use super::model::Model;
use super::paging::{Chunk, Latches, PAGE_SIZE, SLOT_SIZE};
use super::rom::{Rom, RomFix};

/// The bitmap and the attributes.
pub const SCREEN_SIZE: usize = 6912;
/// The place of the first screen in the array, which is also its address.
pub const FIRST_SCREEN: usize = 0x4000;
const RET: u8 = 0xC9;

#[derive(Clone, PartialEq)]
pub struct Memory {
    pub(super) bytes: Vec<u8>,
    /// The bus writes these, and [`Self::follow_latches`] then brings `slots` into line.
    pub(super) latches: Latches,
    pub(super) slots: Slots,
    recent: RecentSlots,
    pub(super) rom: Arc<Rom>,
    model: Model,
    rom_fix: RomFix,
    /// For each chunk that a cartridge has, whether it is RAM.
    cartridge: [Option<bool>; EXTERNAL_CHUNKS],
    add_on_rom: Option<AddOnRom>,
}

/// Some programs change the paging hundreds of times a frame. These are not state.
#[derive(Clone, Default)]
struct RecentSlots(Vec<Slots>);
const MOST_RECENT: usize = 24;

impl PartialEq for RecentSlots {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

/// An add-on's ROM that is paged in.
#[derive(Clone, Copy, PartialEq)]
enum AddOnRom {
    Supplied,
    Missing,
}

/// Where in the array each slot's bytes are.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Slots {
    origins: [u32; 8],
    pub(super) contended: [bool; 8],
    /// A write from this offset on needs nothing done but storing the byte. Below it is a screen, or ROM.
    plain_from: [u16; 8],
    /// If it begins with a screen, the index of its first byte in the frame's log, where one screen follows the other.
    screens: [Option<u16>; 8],
    /// The page of ROM in the first slot, and how many of its bytes are paged in from there.
    rom_page: Option<(usize, usize)>,
    add_on_rom: Option<AddOnRom>,
    /// The place of the second screen, or one past any place.
    pub(super) second_screen: usize,
    /// Addresses need no look-up, and the first screen is on show.
    pub(super) is_flat: bool,
    latches: Latches,
}

#[inline(always)]
pub fn slot_of(address: u16) -> usize {
    usize::from(address) / SLOT_SIZE
}

impl Slots {
    #[inline(always)]
    pub fn locate(&self, address: u16) -> usize {
        self.origins[slot_of(address)] as usize + usize::from(address) % SLOT_SIZE
    }

    #[inline(always)]
    pub fn is_contended(&self, address: u16) -> bool {
        self.contended[slot_of(address)]
    }

    #[inline(always)]
    pub fn is_plain(&self, address: u16) -> bool {
        address % SLOT_SIZE as u16 >= self.plain_from[slot_of(address)]
    }

    /// For an address that is not plain. None if it is not in RAM.
    #[inline(always)]
    pub fn screen_index(&self, address: u16) -> Option<u16> {
        Some(self.screens[slot_of(address)]? + address % SLOT_SIZE as u16)
    }

    /// The hook at each address from 0, as far as the ROM goes.
    #[inline]
    pub(super) fn hooks<'a>(&self, rom: &'a Rom) -> &'a [Option<Hook>] {
        match (self.rom_page, self.add_on_rom) {
            (Some((page, size)), _) => &rom.hooks[page * PAGE_SIZE..][..size],
            (None, Some(AddOnRom::Supplied)) => &IN_ADD_ON_ROM,
            (None, Some(AddOnRom::Missing)) => &IN_MISSING_ROM,
            (None, None) => &[],
        }
    }
}

const fn bank_origin(bank: u8) -> usize {
    [3, 4, 2, 5, 6, 1, 7, 8][bank as usize] * PAGE_SIZE
}

/// The ROM's other pages come after the last bank of RAM.
fn rom_origin(model: Model, page: usize) -> usize {
    let basic_page = model.rom().basic_page;
    let earlier = page - usize::from(page > basic_page);
    if page == basic_page { 0 } else { (1 + model.banks().len().max(3) + earlier) * PAGE_SIZE }
}

fn empty_origin(model: Model) -> usize {
    (model.banks().len().max(3) + model.rom().pages.len()) * PAGE_SIZE
}

fn cartridge_origin(model: Model, index: usize) -> usize {
    empty_origin(model) + (1 + index) * SLOT_SIZE
}

impl Memory {
    pub(super) fn new(model: Model, rom: Arc<Rom>) -> Self {
        let gap = if model.record().paging.has_gaps { SLOT_SIZE } else { 0 };
        let mut memory = Self {
            bytes: vec![0xFF; empty_origin(model) + gap],
            cartridge: [None; _],
            add_on_rom: None,
            latches: Latches::default(),
            slots: Slots::default(),
            recent: RecentSlots::default(),
            rom: rom.clone(),
            model,
            rom_fix: RomFix::None,
        };
        model.banks().iter().for_each(|&bank| memory.bank_mut(bank).fill(0));
        memory.set_rom(rom);
        memory
    }

    pub(super) fn set_rom(&mut self, rom: Arc<Rom>) {
        for page in 0..rom.record.pages.len() {
            let image = rom.page(page);
            self.bytes[rom_origin(self.model, page)..][..image.len()].copy_from_slice(image);
        }
        self.rom = rom;
        self.rom_fix = RomFix::None;
        self.find_slots();
    }

    pub fn rom(&self) -> &Rom {
        &self.rom
    }

    pub fn rom_fix(&self) -> RomFix {
        self.rom_fix
    }

    /// A ROM that is not recognised, or that does not have the bug, is never corrected.
    pub fn set_rom_fix(&mut self, fix: RomFix) {
        if let Some(at) = self.rom.record.basic.screen_bug.map(usize::from)
            && self.rom.is_recognised()
        {
            self.bytes[at] = if fix == RomFix::Screen { RET } else { self.rom.basic_page()[at] };
            self.rom_fix = fix;
        }
    }

    pub fn latches(&self) -> Latches {
        self.latches
    }

    /// Sets the latches that the model has, even if they are locked.
    pub fn set_latches(&mut self, mut latches: Latches) {
        for &(_, latch) in self.model.record().ports.latches {
            *self.latches.get(latch) = *latches.get(latch);
        }
        self.follow_latches();
    }

    /// `index` is the slot, and 8 more for the EXROM's bank.
    pub(super) fn plug_in(&mut self, index: usize, chunk: &CartridgeChunk) {
        self.bytes.resize(cartridge_origin(self.model, EXTERNAL_CHUNKS), 0xFF);
        let origin = cartridge_origin(self.model, index);
        self.bytes[origin..][..SLOT_SIZE].copy_from_slice(&*chunk.bytes);
        self.cartridge[index] = Some(chunk.is_ram);
        self.find_slots();
    }

    /// The cartridge's chunks, as they are now.
    pub fn cartridge(&self) -> impl Iterator<Item = CartridgeChunk> {
        self.cartridge.iter().enumerate().filter_map(|(index, &is_ram)| {
            Some(CartridgeChunk {
                bank: if index < 8 { CartridgeBank::Dock } else { CartridgeBank::Exrom },
                slot: index % 8,
                is_ram: is_ram?,
                bytes: (*self.bytes[cartridge_origin(self.model, index)..].first_chunk()?).into(),
            })
        })
    }

    /// Puts an add-on's ROM in place of the machine's, or takes it away. A missing one is empty.
    pub(super) fn page_add_on_rom(&mut self, image: Option<&[u8]>) {
        let start = self.bytes.len() - self.add_on_rom.map_or(0, |_| PAGE_SIZE);
        self.bytes.truncate(start);
        if let Some(image) = image {
            self.bytes.extend(image);
            self.bytes.resize(start + PAGE_SIZE, 0xFF);
        }
        self.add_on_rom =
            image.map(|it| if it.is_empty() { AddOnRom::Missing } else { AddOnRom::Supplied });
        self.find_slots();
    }

    pub fn has_add_on_rom(&self) -> bool {
        self.add_on_rom.is_some()
    }

    /// Pages in a page of the ROM, with the usual RAM.
    pub fn page_in_rom(&mut self, page: usize) {
        self.set_latches((self.model.record().paging.with_rom)(page));
    }

    #[inline]
    pub(super) fn follow_latches(&mut self) {
        if self.latches != self.slots.latches {
            let known = self.recent.0.iter().find(|it| it.latches == self.latches);
            match known {
                Some(slots) => self.slots = *slots,
                None => self.remember_slots(),
            }
        }
    }

    #[cold]
    fn remember_slots(&mut self) {
        self.slots = self.slots_for(self.latches);
        if self.recent.0.len() == MOST_RECENT {
            self.recent.0.clear();
        }
        self.recent.0.push(self.slots);
    }

    /// For when something other than the latches has changed.
    fn find_slots(&mut self) {
        self.slots = self.slots_for(self.latches);
        self.recent.0.clear();
    }

    pub(super) fn slots_for(&self, latches: Latches) -> Slots {
        let record = self.model.record();
        let chunks = (record.paging.chunks)(latches);
        let second_screen = record.second_screen.map(|(bank, offset)| bank_origin(bank) + offset);
        let mut slots = Slots {
            second_screen: second_screen.unwrap_or(self.bytes.len()),
            latches,
            add_on_rom: self.add_on_rom,
            ..Slots::default()
        };
        let mut rom_pages = [None; 8];
        for (slot, chunk) in chunks.into_iter().enumerate() {
            let mut is_writable = false;
            let mut is_contended = false;
            slots.origins[slot] = match chunk {
                _ if self.add_on_rom.is_some() && slot < 2 => {
                    self.bytes.len() - PAGE_SIZE + slot * SLOT_SIZE
                }
                Chunk::Rom { page, half } => {
                    rom_pages[slot] = Some((page, half));
                    rom_origin(self.model, page) + half * SLOT_SIZE
                }
                Chunk::Ram { bank, half } => {
                    is_writable = true;
                    is_contended = record.contention.banks.contains(&bank);
                    bank_origin(bank) + half * SLOT_SIZE
                }
                // A 16K's array has the place of the missing RAM, full of FFs.
                Chunk::Empty => slot * SLOT_SIZE,
                Chunk::Cartridge { index, rom_page } => {
                    // The Timex's video chip sees only the address.
                    is_contended = slot * SLOT_SIZE / PAGE_SIZE == 1;
                    is_writable = self.cartridge[index] == Some(true);
                    match (self.cartridge[index], rom_page) {
                        (Some(_), _) => cartridge_origin(self.model, index),
                        (None, None) => empty_origin(self.model),
                        (None, Some(page)) => {
                            rom_pages[slot] = Some((page, 0));
                            rom_origin(self.model, page)
                        }
                    }
                }
            } as u32;
            slots.contended[slot] = is_contended;
            slots.screens[slot] = match slots.origins[slot] as usize {
                FIRST_SCREEN => Some(0),
                origin if origin == slots.second_screen => Some(SCREEN_SIZE as u16),
                _ => None,
            };
            slots.plain_from[slot] = match slots.screens[slot] {
                Some(_) => SCREEN_SIZE as u16,
                None if is_writable => 0,
                None => SLOT_SIZE as u16,
            };
        }
        slots.rom_page = rom_pages[0].map(|(page, _)| {
            (page, if rom_pages[1] == Some((page, 1)) { PAGE_SIZE } else { SLOT_SIZE })
        });
        slots.is_flat = slots.origins == std::array::from_fn(|slot| (slot * SLOT_SIZE) as u32)
            && !latches.shows_second_screen();
        slots
    }

    /// The page of ROM at the bottom of the address space.
    pub fn paged_rom(&self) -> Option<usize> {
        self.slots.rom_page.map(|(page, _)| page)
    }

    pub fn basic_rom_is_paged(&self) -> bool {
        self.paged_rom() == Some(self.rom.record.basic_page)
    }

    /// Whether `address` is in the machine's own ROM, or in an add-on's.
    pub fn is_rom(&self, address: u16) -> bool {
        let size = self.add_on_rom.map(|_| PAGE_SIZE).or(self.slots.rom_page.map(|it| it.1));
        size.is_some_and(|size| usize::from(address) < size)
    }

    /// Whether `address` is in a ROM that typein recognises, and so not the program's own code.
    pub fn is_system_code(&self, address: u16) -> bool {
        self.is_rom(address) && self.rom.is_recognised()
    }

    /// The bytes that a copy of it takes.
    pub fn size(&self) -> usize {
        self.bytes.len()
    }

    /// One of [`Model::banks`]. A 16K's banks 2 and 0 can be had too, and are all FF.
    pub fn bank(&self, bank: u8) -> &[u8] {
        &self.bytes[bank_origin(bank)..][..PAGE_SIZE]
    }

    pub fn bank_mut(&mut self, bank: u8) -> &mut [u8] {
        &mut self.bytes[bank_origin(bank)..][..PAGE_SIZE]
    }

    pub fn first_screen(&self) -> &[u8] {
        &self.bytes[FIRST_SCREEN..][..SCREEN_SIZE]
    }

    pub fn second_screen(&self) -> Option<&[u8]> {
        self.bytes[self.slots.second_screen..].get(..SCREEN_SIZE)
    }

    /// The bitmap and attributes on show.
    pub fn screen(&self) -> &[u8] {
        match self.second_screen() {
            Some(second) if self.latches.shows_second_screen() => second,
            _ => self.first_screen(),
        }
    }
}

/// Memory as some paging shows it.
#[derive(Clone, Copy)]
pub struct View<'a> {
    pub(super) bytes: &'a [u8],
    pub(super) slots: Slots,
}

impl View<'_> {
    pub fn peek(&self, address: u16) -> u8 {
        self.bytes[self.slots.locate(address)]
    }

    pub fn peek_word(&self, address: u16) -> u16 {
        u16::from_le_bytes([self.peek(address), self.peek(address.wrapping_add(1))])
    }

    /// The bytes from `start` up to `end`; none if they are the wrong way round.
    pub fn between(&self, start: u16, end: u16) -> Vec<u8> {
        (start..end).map(|address| self.peek(address)).collect()
    }
}
