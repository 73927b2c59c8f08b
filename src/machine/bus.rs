//! The processor's view of the machine: memory and ports, with the ULA's contention.

use super::devices::Devices;
use super::frame_log::{SECOND_SCREEN, SHOWN_SCREEN};
use super::hooks::HookMap;
use super::memory::{Memory, PAGE_SIZE, Paging, View, bank_origin};
use super::model::{Delays, Model};
use super::video::SCREEN_SIZE;
use crate::z80::{Bus, Reader};

/// How addresses reach storage. The 48K has its own, because it needs no look-up at all.
pub trait AddressMap {
    fn is_contended(&self, address: u16) -> bool;
    /// The place of `address` in [`Self::bytes`].
    fn locate(&self, address: u16) -> usize;
    fn bytes(&self) -> &[u8];
    fn bytes_mut(&mut self) -> &mut [u8];
    fn paging(&self) -> Paging;
    fn set_paging(&mut self, paging: Paging);
}

pub struct Flat<'a>(&'a mut [u8; 0x10000]);

impl AddressMap for Flat<'_> {
    #[inline(always)]
    fn is_contended(&self, address: u16) -> bool {
        // 0x4000 to 0x7FFF, in one comparison.
        address.cast_signed() >= 0x4000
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
    fn paging(&self) -> Paging {
        Paging::FIXED
    }

    fn set_paging(&mut self, _: Paging) {}
}

pub struct Paged<'a> {
    bytes: &'a mut [u8],
    paging: &'a mut Paging,
    origins: [usize; 4],
    /// A bit for each quarter of the address space. Odd banks are contended wherever they are.
    contended: u8,
}

impl<'a> Paged<'a> {
    #[inline(always)]
    pub fn new(memory: &'a mut Memory) -> Self {
        let paging = memory.paging;
        let (bytes, origins) = (&mut memory.bytes[..], [0; 4]);
        let mut map = Self { bytes, paging: &mut memory.paging, origins, contended: 0 };
        map.set_paging(paging);
        map
    }
}

impl AddressMap for Paged<'_> {
    #[inline(always)]
    fn is_contended(&self, address: u16) -> bool {
        self.contended >> (address >> 14) & 1 != 0
    }

    #[inline(always)]
    fn locate(&self, address: u16) -> usize {
        self.origins[usize::from(address) / PAGE_SIZE] + usize::from(address) % PAGE_SIZE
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
    fn paging(&self) -> Paging {
        *self.paging
    }

    #[inline(always)]
    fn set_paging(&mut self, paging: Paging) {
        *self.paging = paging;
        self.origins = paging.origins();
        self.contended = 0b0010 | (paging.top_bank() & 1) << 3;
    }
}

/// Built afresh for each stretch of running. Its clock is copied back afterwards.
pub struct SystemBus<'a, Map> {
    pub map: Map,
    pub devices: &'a mut Devices,
    pub delays: &'static Delays,
    pub clock: u32,
    /// The stretch ends with the first instruction that reaches this T-state.
    pub deadline: u32,
}

impl<'a> SystemBus<'a, Flat<'a>> {
    /// A bus for the 48K.
    #[inline(always)]
    pub fn flat(
        memory: &'a mut Memory,
        devices: &'a mut Devices,
        clock: u32,
        deadline: u32,
    ) -> Self {
        let map = Flat(memory.bytes.first_chunk_mut().expect("every model has 64K"));
        Self { map, devices, delays: Model::Spectrum48.delays(), clock, deadline }
    }
}

impl<'a> SystemBus<'a, Paged<'a>> {
    /// A bus that serves either model.
    #[inline(always)]
    pub fn paged(memory: &'a mut Memory, devices: &'a mut Devices, clock: u32) -> Self {
        let delays = devices.model.delays();
        Self { map: Paged::new(memory), devices, delays, clock, deadline: clock }
    }
}

impl<Map: AddressMap> SystemBus<'_, Map> {
    #[inline(always)]
    fn wait_for_ula(&mut self) {
        self.clock += u32::from(self.delays[self.clock as usize % self.delays.len()]);
    }

    #[inline(always)]
    fn contend(&mut self, address: u16) {
        if self.map.is_contended(address) {
            self.wait_for_ula();
        }
    }

    #[inline(always)]
    pub fn hook_map(&self) -> &'static HookMap {
        self.map.paging().hook_map()
    }

    /// A write, without its time.
    #[inline(always)]
    pub fn store(&mut self, address: u16, value: u8) {
        if usize::from(address) < PAGE_SIZE {
            return;
        }
        let place = self.map.locate(address);
        let old = std::mem::replace(&mut self.map.bytes_mut()[place], value);
        for (bank, first_index) in [(5, 0), (7, SECOND_SCREEN)] {
            let offset = place.wrapping_sub(bank_origin(bank));
            if offset < SCREEN_SIZE && old != value {
                self.devices.log.video_changed(self.clock, first_index + offset as u16, old, value);
            }
        }
    }

    /// The first T-state of a port access, after which a write takes effect.
    #[inline(always)]
    fn begin_port_cycle(&mut self, port: u16) {
        self.contend(port);
        self.clock += 1;
    }

    /// Up to the last T-state, at whose start a read is sampled.
    #[inline(always)]
    fn continue_port_cycle(&mut self, port: u16) {
        if port & 1 == 0 {
            self.wait_for_ula();
            self.clock += 2;
        } else {
            self.idle(port, 2);
            self.contend(port);
        }
    }

    /// The 128K latches the data bus when A15 and A1 are low, on a read as well as a write.
    #[inline(always)]
    fn latch_paging(&mut self, port: u16, value: u8) {
        let (old, new) = (self.map.paging(), Paging(value));
        if port & 0x8002 == 0 && !old.is_locked() {
            self.map.set_paging(new);
            if old.shows_bank_7() != new.shows_bank_7() {
                let [old, new] = [old, new].map(|paging| u8::from(paging.shows_bank_7()));
                self.devices.log.video_changed(self.clock, SHOWN_SCREEN, old, new);
            }
        }
    }
}

#[cold]
#[inline(never)]
fn after_contended_idle(delays: &Delays, clock: u32, t_states: u32) -> u32 {
    (0..t_states)
        .fold(clock, |clock, _| clock + u32::from(delays[clock as usize % delays.len()]) + 1)
}

impl<Map: AddressMap> Bus for SystemBus<'_, Map> {
    #[inline(always)]
    fn fetch(&mut self, address: u16) -> u8 {
        self.contend(address);
        self.clock += 4;
        self.peek(address)
    }

    #[inline(always)]
    fn read(&mut self, address: u16) -> u8 {
        self.contend(address);
        self.clock += 3;
        self.peek(address)
    }

    #[inline(always)]
    fn write(&mut self, address: u16, value: u8) {
        self.contend(address);
        self.store(address, value);
        self.clock += 3;
    }

    #[inline(always)]
    fn idle(&mut self, address: u16, t_states: u32) {
        if self.map.is_contended(address) {
            self.clock = after_contended_idle(self.delays, self.clock, t_states);
        } else {
            self.clock += t_states;
        }
    }

    #[inline(always)]
    fn input(&mut self, port: u16, reader: Reader) -> u8 {
        self.begin_port_cycle(port);
        self.continue_port_cycle(port);
        let memory = View { bytes: self.map.bytes(), paging: self.map.paging() };
        let value = self.devices.read(port, self.clock, reader, memory);
        self.latch_paging(port, value);
        self.clock += 1;
        value
    }

    #[inline(always)]
    fn output(&mut self, port: u16, value: u8) {
        self.begin_port_cycle(port);
        self.devices.write(port, value, self.clock);
        self.latch_paging(port, value);
        self.continue_port_cycle(port);
        self.clock += 1;
    }

    /// Nothing drives the data bus, so it floats high.
    #[inline(always)]
    fn acknowledge(&mut self) -> u8 {
        self.clock += 7;
        0xFF
    }

    #[inline(always)]
    fn has_time(&self) -> bool {
        self.clock < self.deadline
    }

    #[inline(always)]
    fn unhindered_time(&self, addresses: [u16; 3]) -> u32 {
        let is_hindered = addresses.into_iter().any(|address| self.map.is_contended(address));
        if is_hindered { 0 } else { self.deadline.saturating_sub(self.clock) }
    }

    #[inline(always)]
    fn halt(&mut self) {
        self.deadline = 0;
    }

    #[inline(always)]
    fn peek(&self, address: u16) -> u8 {
        self.map.bytes()[self.map.locate(address)]
    }
}
