//! LD-BYTES and SA-BYTES in no time, leaving all else as the ROM's own routines do.

use super::framed;
use super::rewinder::Request;
use crate::machine::rom::TapeRoutines;
use crate::machine::{Hooks, Machine};
use crate::z80::{Cpu, SUBTRACT};

// Places in LD-BYTES, counted from its start.
/// Where it begins to listen for a byte.
const LD_MARKER: u16 = 0x72;
/// Where it has a byte in L.
const LD_BYTE_HEARD: u16 = 0x82;
const LD_CHECK_PARITY: u16 = 0x89;
/// The return addresses that timing an edge leaves under the stack.
const LD_EDGE_RETURNS: [u16; 2] = [0x90, 0x77];
/// The RET of SA-BYTES, counted from its start.
const SA_BYTES_RET: u16 = 0x7C;
/// T-states, on average, from a byte's last edge until the ROM has it in L.
const BYTE_LATENCY: u32 = 150;

impl Machine {
    fn tape_routines(&self) -> &'static TapeRoutines {
        &self.model().rom().tape
    }

    fn in_loader(&self, offset: u16) -> u16 {
        self.tape_routines().load_bytes + offset
    }

    /// At LD-START, to which the ROM comes back for as long as it finds no pilot tone. IX is the
    /// address, DE the length, and A' the flag wanted.
    pub(in crate::machine) fn listen_for_block(&mut self) {
        let now = self.now();
        let model = self.model();
        let request = self.tape_request();
        let deck = &mut self.devices.deck;
        if deck.fast_load {
            deck.wind_to_signal(now, model);
        }
        // The routine's opening ends with a comparison, and a wait in vain with an addition.
        deck.note_request(request, self.cpu.f & SUBTRACT != 0);
        if deck.fast_load
            && let Some(bytes) = deck.wind_to_data(model)
        {
            let (count, since_edge) = self.load_at_once(&bytes);
            self.devices.deck.play_on_after(count, now.saturating_sub(since_edge.into()));
        }
    }

    fn tape_request(&self) -> Request {
        match self.peek_word(self.cpu.sp.wrapping_add(2)) {
            caller if caller == self.tape_routines().after_header => {
                // BASIC keeps the header that it wants just before the one that it loads.
                let wanted = self.cpu.ix.wrapping_sub(17);
                let [kind, name @ ..]: [u8; 11] =
                    std::array::from_fn(|at| self.peek(wanted.wrapping_add(at as u16)));
                Request::Header { kind, name: Some(name).filter(|name| name[0] != 0xFF) }
            }
            caller if caller == self.tape_routines().after_data => Request::Data,
            _ => Request::Block { flag: self.cpu.alt_af.to_be_bytes()[0], length: self.cpu.de },
        }
    }

    /// Hands bytes to the ROM as if it had heard them. Its own code checks the flag, stores or
    /// verifies, so no register can differ. If it wants more bytes than there are, it is left
    /// listening for the next. Returns how many it took, and how long ago the last would have ended.
    fn load_at_once(&mut self, bytes: &[u8]) -> (usize, u32) {
        // The ROM inverts C at each edge, so that bit 5 follows the signal; the low bits are the
        // border's stripes, which change colour after the sync pulses.
        let [_, c] = self.cpu.bc.to_be_bytes();
        let hears_high = self.devices.deck.next_pulse_is_high() != self.devices.ear_rests_high(8);
        let c = if (c & 0x20 != 0) == hears_high { c } else { !c } ^ 3;
        self.devices.write_ula(c & 7 | 8, self.clock);
        self.cpu.bc = u16::from_be_bytes([0xB0, c]);
        self.cpu.hl &= 0xFF;
        let marker = self.in_loader(LD_MARKER);
        let byte_heard = self.in_loader(LD_BYTE_HEARD);
        let returns = LD_EDGE_RETURNS.map(|offset| self.in_loader(offset).to_le_bytes());
        self.cpu.pc = marker;
        let mut count = 0;
        let mut since_edge = BYTE_LATENCY;
        while self.cpu.pc == marker
            && let Some(&byte) = bytes.get(count)
        {
            self.poke_bytes(self.cpu.sp.wrapping_sub(4), returns.as_flattened());
            self.cpu.bc = 0xB000 | self.cpu.bc & 0xFF;
            self.cpu.hl = self.cpu.hl & 0xFF00 | u16::from(byte);
            self.cpu.pc = byte_heard;
            count += 1;
            since_edge = BYTE_LATENCY + self.take_byte();
        }
        (count, since_edge)
    }

    /// Runs the ROM, with the clock stopped, until it has dealt with the byte in L. Returns
    /// the T-states that this would have taken.
    fn take_byte(&mut self) -> u32 {
        /// Far more than the ROM needs, in case it has been patched.
        const MOST_INSTRUCTIONS: usize = 64;
        let Cpu { refresh, sp, .. } = self.cpu;
        let clock = self.clock;
        let ends = [LD_MARKER, LD_CHECK_PARITY].map(|offset| self.in_loader(offset));
        let mut elapsed = 0;
        for _ in 0..MOST_INSTRUCTIONS {
            self.run_batch(0, Hooks::NONE);
            elapsed += std::mem::replace(&mut self.clock, clock) - clock;
            self.cpu.refresh = refresh;
            if self.cpu.sp != sp || ends.contains(&self.cpu.pc) {
                break;
            }
        }
        elapsed
    }

    /// At SA-FLAG: IX is the address, DE the length, and A the flag.
    pub(in crate::machine) fn save_block(&mut self) {
        let Cpu { ix: start, de: length, a: flag, .. } = self.cpu;
        let data: Vec<u8> =
            (0..length).map(|offset| self.peek(start.wrapping_add(offset))).collect();
        self.devices.deck.record(&framed(flag, &data));
        if !self.devices.deck.fast_load {
            return;
        }
        self.cpu.pc = self.tape_routines().save_bytes + SA_BYTES_RET;
        let cpu = &mut self.cpu;
        // The ROM stops when D is FF, which for the longest blocks is straight after the flag.
        if length < 0xFF00 {
            cpu.ix = start.wrapping_add(length + 1);
            cpu.de = 0xFFFF;
            cpu.hl = 0;
        } else {
            cpu.hl = u16::from_be_bytes([flag, 0]);
        }
        // AF is from the test of D, and AF' from the end of the pilot tone.
        cpu.set_af(0x0051);
        cpu.alt_af = 0x0DBA;
        cpu.bc = 0x000E;
        cpu.iff1 = false;
        cpu.iff2 = false;
    }
}
