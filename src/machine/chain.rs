//! The bus, for instructions that the interpreter runs one after another.
//!
//! Only a port makes it call a function, so most handlers save none of the host's registers.

use std::hint::cold_path;

use super::address_map::SlotBytes;
use super::bus::SystemBus;
use super::contention::{END_MOMENT, Stretch};
use super::frame_log::VideoChange;
use super::memory::slot_of;
use super::paging::SLOT_SIZE;
use crate::z80::{Bus, Read};

/// The moment in a chain's stretch, and above it a count of opcode fetches. One addition serves for both.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Time(u32);

impl Time {
    /// No chain comes to this.
    pub const NEVER: Self = Self(0);

    #[inline(always)]
    pub fn with_left(t_states: u32) -> Self {
        Self(u32::from(END_MOMENT) - t_states)
    }

    #[inline(always)]
    fn moment(self) -> u16 {
        self.0 as u16
    }

    #[inline(always)]
    pub fn is_up(self) -> bool {
        self.moment() >= END_MOMENT
    }

    #[inline(always)]
    pub fn left(self) -> u32 {
        END_MOMENT.saturating_sub(self.moment()).into()
    }

    #[inline(always)]
    pub fn fetches(self) -> u32 {
        self.0 >> 16
    }

    #[inline(always)]
    pub fn pass(&mut self, t_states: u32) {
        self.0 += t_states;
    }

    #[inline(always)]
    pub fn count_fetches(&mut self, fetches: u32) {
        self.0 += fetches << 16;
    }
}

/// Changes to a screen that are not yet in the frame's log. Each has a [`Time`] for its T-state.
pub type Changes = [VideoChange; 256];

/// What a chain's instructions share. The bus's own clock is set only when the bus is used.
pub struct Chain<'a> {
    pub bus: SystemBus<'a>,
    pub stretch: Stretch<'a>,
    /// These are all false in a stretch in which nothing waits.
    pub contended_slots: [bool; 8],
    pub is_code_contended: bool,
    pub is_refresh_contended: bool,
    pub changes: &'a mut Changes,
    pub change_count: u8,
}

impl Chain<'_> {
    #[inline(always)]
    pub fn clock_at(&self, time: Time) -> u32 {
        self.stretch.end + u32::from(time.moment()) - u32::from(END_MOMENT)
    }

    #[inline(always)]
    pub fn is_contended(&self, address: u16) -> bool {
        self.contended_slots[slot_of(address)]
    }

    #[inline(always)]
    pub fn has_room_for_changes(&self) -> bool {
        // An instruction makes at most two.
        self.change_count < u8::MAX - 1
    }

    /// Brings the bus's clock and the frame's log up to date.
    #[inline(always)]
    pub fn catch_up(&mut self, time: Time) {
        self.bus.clock = self.clock_at(time);
        if self.change_count != 0 {
            self.log_changes();
        }
    }

    #[inline(never)]
    fn log_changes(&mut self) {
        let changes = &self.changes[..usize::from(std::mem::take(&mut self.change_count))];
        let start = self.stretch.end.wrapping_sub(END_MOMENT.into());
        let timed = |&it: &VideoChange| VideoChange {
            at: start.wrapping_add(Time(it.at).moment().into()),
            ..it
        };
        self.bus.devices.log.video.extend(changes.iter().map(timed));
    }
}

/// For one instruction, which lies wholly in `code`. Unless it is `CAREFUL`, neither that nor the
/// refresh address is contended.
pub struct ChainBus<'a, 'b, const CAREFUL: bool> {
    pub chain: &'a mut Chain<'b>,
    pub code: &'a SlotBytes,
    /// Where its next byte is.
    pub offset: usize,
    pub time: Time,
    pub has_used_port: bool,
    pub has_used_screen: bool,
}

impl<const CAREFUL: bool> ChainBus<'_, '_, CAREFUL> {
    #[inline(always)]
    fn wait(&mut self) {
        self.time.pass(self.chain.stretch.wait_at(self.time.moment()));
    }

    #[inline(always)]
    fn contend(&mut self, address: u16) {
        if self.chain.is_contended(address) {
            cold_path();
            self.wait();
        }
    }

    /// The time of two accesses to one slot.
    #[inline(always)]
    fn pass_word(&mut self, address: u16) {
        if self.chain.is_contended(address) {
            cold_path();
            self.wait();
            self.time.pass(3);
            self.wait();
            self.time.pass(3);
        } else {
            self.time.pass(6);
        }
    }

    #[inline(always)]
    fn pass_idle(&mut self, is_contended: bool, t_states: u32) {
        if is_contended {
            self.time.pass(self.chain.stretch.idle_time(self.time.moment(), t_states));
        } else {
            self.time.pass(t_states);
        }
    }

    #[inline(always)]
    fn use_port<T>(&mut self, act: impl FnOnce(&mut SystemBus) -> T) -> T {
        self.chain.catch_up(self.time);
        let start = self.chain.bus.clock;
        let result = act(&mut self.chain.bus);
        self.time.pass(self.chain.bus.clock - start);
        self.has_used_port = true;
        result
    }
}

impl<const CAREFUL: bool> Bus for ChainBus<'_, '_, CAREFUL> {
    const HIDES_MASK: bool = true;
    const COUNTS_FETCHES: bool = true;

    #[inline(always)]
    fn read(&mut self, address: u16, purpose: Read) -> u8 {
        if matches!(purpose, Read::Data) {
            self.contend(address);
            self.time.pass(3);
            return self.peek(address);
        }
        if CAREFUL && self.chain.is_code_contended {
            self.wait();
        }
        self.time.pass(purpose.t_states());
        self.time.count_fetches(matches!(purpose, Read::Opcode).into());
        self.offset += 1;
        self.code[self.offset - 1].get()
    }

    #[inline(always)]
    fn write(&mut self, address: u16, value: u8) {
        self.contend(address);
        if let Some((index, old)) = self.chain.bus.map.put(address, value) {
            let Chain { changes, change_count, .. } = self.chain;
            changes[usize::from(*change_count)] =
                VideoChange { at: self.time.0, index, old, new: value };
            // The host could not predict a branch on this.
            *change_count += u8::from(old != value);
            self.has_used_screen = true;
        }
        self.time.pass(3);
    }

    #[inline(always)]
    fn read_stack(&mut self, address: u16) -> u16 {
        let (slot, offset) = self.chain.bus.map.find(address);
        if offset < SLOT_SIZE - 1 {
            self.pass_word(address);
            return u16::from_le_bytes([slot[offset].get(), slot[offset + 1].get()]);
        }
        cold_path();
        let low = self.read(address, Read::Data);
        u16::from_le_bytes([low, self.read(address.wrapping_add(1), Read::Data)])
    }

    #[inline(always)]
    fn write_stack(&mut self, address: u16, value: u16) {
        let [low, high] = value.to_le_bytes();
        let (slot, offset) = self.chain.bus.map.find(address);
        if offset < SLOT_SIZE - 1 && self.chain.bus.map.slots.is_plain(address) {
            self.pass_word(address);
            slot[offset].set(low);
            slot[offset + 1].set(high);
        } else {
            cold_path();
            self.write(address.wrapping_add(1), high);
            self.write(address, low);
        }
    }

    #[inline(always)]
    fn idle(&mut self, address: u16, t_states: u32) {
        self.pass_idle(self.chain.is_contended(address), t_states);
    }

    #[inline(always)]
    fn idle_on_code(&mut self, _: u16, t_states: u32) {
        self.pass_idle(CAREFUL && self.chain.is_code_contended, t_states);
    }

    #[inline(always)]
    fn idle_on_refresh(&mut self, _: u16, t_states: u32) {
        self.pass_idle(CAREFUL && self.chain.is_refresh_contended, t_states);
    }

    #[inline(always)]
    fn input(&mut self, port: u16) -> u8 {
        self.use_port(|bus| bus.input(port))
    }

    #[inline(always)]
    fn output(&mut self, port: u16, value: u8) {
        self.use_port(|bus| bus.output(port, value));
    }

    fn acknowledge(&mut self) -> u8 {
        unreachable!("an interrupt is taken between chains")
    }

    #[inline(always)]
    fn peek(&self, address: u16) -> u8 {
        self.chain.bus.peek(address)
    }
}
