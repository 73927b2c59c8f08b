//! LD-BYTES and SA-BYTES in no time, leaving the registers as the ROM's own routines do.

use super::{framed, parity};
use crate::machine::{Machine, address};
use crate::z80::{CARRY, ZERO};

impl Machine {
    /// At LD-START: IX is the address, DE the length, A' the flag wanted, and carry' is set for
    /// LOAD and clear for VERIFY. Anything unusual is left to real pulses.
    pub(in crate::machine) fn load_block_at_once(&mut self) {
        let [wanted_flag, mode] = self.cpu.alt_af.to_be_bytes();
        let Some((step, bytes)) = self.devices.deck.next_standard_block() else { return };
        let Some((&flag, rest)) = bytes.split_first() else {
            return self.devices.deck.skip_past(step);
        };
        let length = usize::from(self.cpu.de);
        // With D = FF the ROM takes the flag for data, and a loader may want a long block's tail.
        if mode & ZERO != 0 || length == 0 || flag == wanted_flag && rest.len() > length + 1 {
            return;
        }
        self.devices.deck.skip_past(step);
        if flag != wanted_flag {
            return self.fail_load(flag ^ wanted_flag);
        }
        for &byte in rest.iter().take(length) {
            if mode & CARRY != 0 {
                self.poke(self.cpu.ix, byte);
            } else if self.peek(self.cpu.ix) != byte {
                return self.fail_load(self.peek(self.cpu.ix) ^ byte);
            }
            self.cpu.ix = self.cpu.ix.wrapping_add(1);
            self.cpu.de -= 1;
        }
        let Some(&checksum) = rest.get(length) else { return self.fail_load(0) };
        self.cpu.hl = u16::from_be_bytes([parity(&bytes), checksum]);
        self.cpu.bc = 0xB001;
        self.cpu.pc = address::LD_CHECK_PARITY;
    }

    fn fail_load(&mut self, difference: u8) {
        self.cpu.a = difference;
        self.cpu.f = if difference == 0 { ZERO } else { 0 };
        self.cpu.pc = address::LD_BYTES_RET;
    }

    /// At SA-FLAG: IX is the address, DE the length, and A the flag.
    pub(in crate::machine) fn save_block(&mut self) {
        let (start, length) = (self.cpu.ix, self.cpu.de);
        let data: Vec<u8> =
            (0..length).map(|offset| self.peek(start.wrapping_add(offset))).collect();
        self.devices.deck.record(framed(self.cpu.a, &data));
        if self.devices.deck.fast_load {
            (self.cpu.ix, self.cpu.de) = (start.wrapping_add(length).wrapping_add(1), 0xFFFF);
            (self.cpu.bc, self.cpu.hl, self.cpu.f) = (0x000E, 0, ZERO | CARRY);
            self.cpu.pc = address::SA_BYTES_RET;
        }
    }
}
