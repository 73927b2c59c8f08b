//! The two ways in which the bus finds an address in memory's array.

use super::memory::{FIRST_SCREEN, Slots};
use super::paging::{Latches, PAGE_SIZE};

pub trait AddressMap {
    fn is_contended(&self, address: u16) -> bool;
    fn is_writable(&self, address: u16) -> bool;
    /// The place of `address` in [`Self::bytes`].
    fn locate(&self, address: u16) -> usize;
    fn bytes(&self) -> &[u8];
    fn bytes_mut(&mut self) -> &mut [u8];
    /// The place of the second screen, if an address can reach it.
    fn second_screen(&self) -> Option<usize>;

    /// The screen on show, and whatever follows it.
    #[inline(always)]
    fn screen(&self, latches: Latches) -> &[u8] {
        let second = self.second_screen().filter(|_| latches.shows_second_screen());
        &self.bytes()[second.unwrap_or(FIRST_SCREEN)..]
    }
}

/// For any model while it is paged as a 48K is. It needs no look-up at all.
pub struct Flat<'a>(pub &'a mut [u8; 0x10000]);

impl AddressMap for Flat<'_> {
    #[inline(always)]
    fn is_contended(&self, address: u16) -> bool {
        // 0x4000 to 0x7FFF, in one comparison.
        address.cast_signed() >= 0x4000
    }

    #[inline(always)]
    fn is_writable(&self, address: u16) -> bool {
        usize::from(address) >= PAGE_SIZE
    }

    #[inline(always)]
    fn locate(&self, address: u16) -> usize {
        address.into()
    }

    #[inline(always)]
    fn bytes(&self) -> &[u8] {
        self.0
    }

    #[inline(always)]
    fn bytes_mut(&mut self) -> &mut [u8] {
        self.0
    }

    #[inline(always)]
    fn second_screen(&self) -> Option<usize> {
        None
    }
}

/// For any paging.
pub struct Paged<'a> {
    pub bytes: &'a mut [u8],
    pub slots: Slots,
}

impl AddressMap for Paged<'_> {
    #[inline(always)]
    fn is_contended(&self, address: u16) -> bool {
        self.slots.is_contended(address)
    }

    #[inline(always)]
    fn is_writable(&self, address: u16) -> bool {
        self.slots.is_writable(address)
    }

    #[inline(always)]
    fn locate(&self, address: u16) -> usize {
        self.slots.locate(address)
    }

    #[inline(always)]
    fn bytes(&self) -> &[u8] {
        self.bytes
    }

    #[inline(always)]
    fn bytes_mut(&mut self) -> &mut [u8] {
        self.bytes
    }

    #[inline(always)]
    fn second_screen(&self) -> Option<usize> {
        Some(self.slots.second_screen)
    }
}
