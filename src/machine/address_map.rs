//! How the bus finds an address in memory's array.

use std::cell::Cell;

use super::memory::{FIRST_SCREEN, Slots, slot_of};
use super::paging::{Latches, SLOT_SIZE};

/// These are cells because one bank can be in two slots.
pub type SlotBytes = [Cell<u8>; SLOT_SIZE];

pub struct AddressMap<'a> {
    in_slots: [&'a SlotBytes; 8],
    pub slots: Slots,
    /// The start of the array, which is the whole address space while it is paged as a 48K's is.
    pub flat: &'a [Cell<u8>; 0x10000],
    bytes: &'a [Cell<u8>],
}

impl<'a> AddressMap<'a> {
    #[inline(always)]
    pub fn new(bytes: &'a mut [u8], slots: &Slots) -> Self {
        let bytes = Cell::from_mut(bytes).as_slice_of_cells();
        let slot = |index: usize| {
            let origin = slots.locate((index * SLOT_SIZE) as u16);
            bytes[origin..].first_chunk().expect("every slot is in the array")
        };
        Self {
            in_slots: [slot(0), slot(1), slot(2), slot(3), slot(4), slot(5), slot(6), slot(7)],
            slots: *slots,
            flat: bytes.first_chunk().expect("every model's memory is at least 64K"),
            bytes,
        }
    }

    /// The slot that has `address`, and its place there.
    #[inline(always)]
    pub fn find(&self, address: u16) -> (&'a SlotBytes, usize) {
        (self.in_slots[slot_of(address)], usize::from(address) % SLOT_SIZE)
    }

    #[inline(always)]
    pub fn cell(&self, address: u16) -> &'a Cell<u8> {
        let (slot, offset) = self.find(address);
        &slot[offset]
    }

    /// Writes to RAM. For a screen, it gives the byte's index in the frame's log, and its old value.
    #[inline(always)]
    pub fn put(&self, address: u16, value: u8) -> Option<(u16, u8)> {
        let cell = self.cell(address);
        if self.slots.is_plain(address) {
            cell.set(value);
            return None;
        }
        std::hint::cold_path();
        Some((self.slots.screen_index(address)?, cell.replace(value)))
    }

    /// The screen on show, and whatever follows it.
    #[inline(always)]
    pub fn screen(&self, latches: Latches) -> &'a [Cell<u8>] {
        let second = self.slots.second_screen;
        &self.bytes[if latches.shows_second_screen() { second } else { FIRST_SCREEN }..]
    }
}
