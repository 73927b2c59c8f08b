//! The two ways in which the bus finds an address in memory's array.

use std::cell::Cell;

use super::frame_log::SECOND_SCREEN;
use super::hooks::{Hook, Hooks};
use super::memory::{FIRST_SCREEN, SCREEN_SIZE, Slots};
use super::paging::{Latches, PAGE_SIZE, SLOT_SIZE};
use super::rom::Rom;

pub trait AddressMap {
    /// The refresh address may be in contended memory.
    const CONTENDS_REFRESH: bool;

    /// Whether the interpreter must hand back before the instruction at `pc`.
    fn stops_at(&self, pc: u16, hooks: Hooks) -> bool;
    fn is_contended(&self, address: u16) -> bool;
    fn get(&self, address: u16) -> u8;
    /// Writes to RAM. If that changes a screen, it gives the byte's index there and its old value.
    fn put(&mut self, address: u16, value: u8) -> Option<(u16, u8)>;
    /// The screen on show, and whatever follows it.
    fn screen(&mut self, latches: Latches) -> &[Cell<u8>];
}

/// For any model while it is paged as a 48K is, and I is uncontended. It needs no look-up at all.
pub struct Flat<'a> {
    pub bytes: &'a mut [u8; 0x10000],
    /// The addresses in ROM that have a hook or a trace.
    rom_stops: &'a [bool; PAGE_SIZE],
    /// The RAM above the screens, as its first address and the distance to its last.
    plain: (u16, u16),
}

impl<'a> Flat<'a> {
    #[inline(always)]
    pub fn new(bytes: &'a mut [u8], slots: &Slots, rom_stops: &'a [bool; PAGE_SIZE]) -> Self {
        let last_screen =
            if slots.second_screen < 0x10000 { slots.second_screen } else { FIRST_SCREEN };
        let first = (last_screen + SCREEN_SIZE) as u16;
        let last = if slots.is_writable(0xFFFF) { 0xFFFF } else { 0x7FFF };
        let bytes = bytes.first_chunk_mut().expect("every model's memory is at least 64K");
        Self { bytes, rom_stops, plain: (first, last - first) }
    }

    /// Whether a write there needs nothing done but storing the byte.
    #[inline(always)]
    pub fn is_plain(&self, address: u16) -> bool {
        address.wrapping_sub(self.plain.0) <= self.plain.1
    }
}

impl AddressMap for Flat<'_> {
    const CONTENDS_REFRESH: bool = false;

    #[inline(always)]
    fn stops_at(&self, pc: u16, _: Hooks) -> bool {
        self.rom_stops.get(usize::from(pc)).is_some_and(|&stops| stops)
    }

    #[inline(always)]
    fn is_contended(&self, address: u16) -> bool {
        // 0x4000 to 0x7FFF, in one comparison.
        address.cast_signed() >= 0x4000
    }

    #[inline(always)]
    fn get(&self, address: u16) -> u8 {
        self.bytes[usize::from(address)]
    }

    #[inline(always)]
    fn put(&mut self, address: u16, value: u8) -> Option<(u16, u8)> {
        let place = usize::from(address);
        if self.is_plain(address) {
            self.bytes[place] = value;
            return None;
        }
        // What is left of RAM is the first screen, and a Timex's second in the next slot.
        let (slot, offset) = (place.wrapping_sub(FIRST_SCREEN) / SLOT_SIZE, place % SLOT_SIZE);
        let first = *[0, SECOND_SCREEN].get(slot)?;
        let old = std::mem::replace(&mut self.bytes[place], value);
        (offset < SCREEN_SIZE && old != value).then_some((first + offset as u16, old))
    }

    #[inline(always)]
    fn screen(&mut self, _: Latches) -> &[Cell<u8>] {
        Cell::from_mut(&mut self.bytes[FIRST_SCREEN..]).as_slice_of_cells()
    }
}

/// For any paging. Its bytes are cells because one bank can be in two slots.
pub struct Paged<'a> {
    slots: [Slot<'a>; 8],
    bytes: &'a [Cell<u8>],
    second_screen: usize,
    rom_hooks: &'a [Option<Hook>],
}

struct Slot<'a> {
    bytes: &'a [Cell<u8>; SLOT_SIZE],
    is_contended: bool,
    is_writable: bool,
    /// The index of its first byte, if it begins with a screen.
    screen: Option<u16>,
}

impl<'a> Paged<'a> {
    #[inline]
    pub fn new(bytes: &'a mut [u8], slots: &Slots, rom: &'a Rom) -> Self {
        let bytes = Cell::from_mut(bytes).as_slice_of_cells();
        let second_screen = slots.second_screen;
        let rom_hooks = slots.hooks(rom);
        let slot = |index: usize| {
            let address = (index * SLOT_SIZE) as u16;
            let origin = slots.locate(address);
            Slot {
                bytes: bytes[origin..].first_chunk().expect("every slot is in the array"),
                is_contended: slots.is_contended(address),
                is_writable: slots.is_writable(address),
                screen: match origin {
                    FIRST_SCREEN => Some(0),
                    _ => (origin == second_screen).then_some(SECOND_SCREEN),
                },
            }
        };
        let slots = [slot(0), slot(1), slot(2), slot(3), slot(4), slot(5), slot(6), slot(7)];
        Self { slots, bytes, second_screen, rom_hooks }
    }

    #[inline(always)]
    fn slot(&self, address: u16) -> &Slot<'a> {
        &self.slots[usize::from(address) / SLOT_SIZE]
    }
}

impl AddressMap for Paged<'_> {
    const CONTENDS_REFRESH: bool = true;

    #[inline(always)]
    fn stops_at(&self, pc: u16, hooks: Hooks) -> bool {
        hooks.has_one_at(pc, self.rom_hooks)
    }

    #[inline(always)]
    fn is_contended(&self, address: u16) -> bool {
        self.slot(address).is_contended
    }

    #[inline(always)]
    fn get(&self, address: u16) -> u8 {
        self.slot(address).bytes[usize::from(address) % SLOT_SIZE].get()
    }

    #[inline(always)]
    fn put(&mut self, address: u16, value: u8) -> Option<(u16, u8)> {
        let (slot, offset) = (self.slot(address), usize::from(address) % SLOT_SIZE);
        let old = slot.is_writable.then(|| slot.bytes[offset].replace(value))?;
        let first = slot.screen?;
        (offset < SCREEN_SIZE && old != value).then_some((first + offset as u16, old))
    }

    #[inline(always)]
    fn screen(&mut self, latches: Latches) -> &[Cell<u8>] {
        &self.bytes[if latches.shows_second_screen() { self.second_screen } else { FIRST_SCREEN }..]
    }
}
