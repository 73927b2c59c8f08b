//! Tells a tape loader from other code that reads the ULA's port.

use crate::machine::memory::{PAGE_SIZE, View};
use crate::z80::Reader;

/// Reads further apart than this are too slow to time a pulse.
const LONGEST_GAP: u64 = 500;
const CONVINCING_RUN: u8 = 8;

#[derive(Clone, Copy, Default, PartialEq)]
pub struct Listener {
    last_read: u64,
    last_pc: u16,
    last_b: u8,
    run: u8,
    /// Where the loader's IN is, once it has been recognised.
    loader_pc: Option<u16>,
    pub last_heard: Option<u64>,
}

impl Listener {
    pub fn is_in_rom(&self) -> bool {
        self.loader_pc.is_some_and(|pc| usize::from(pc) < PAGE_SIZE)
    }

    /// Whether this read is a loader's. A loader reads again and again from one place, and either
    /// counts in B, as the ROM's does, or goes straight on to test the EAR bit.
    pub fn notice(&mut self, now: u64, reader: Reader, memory: View) -> bool {
        let again = reader.pc == self.last_pc && now.wrapping_sub(self.last_read) <= LONGEST_GAP;
        self.run = if again { self.run.saturating_add(1) } else { 0 };
        let counts = matches!(reader.b.wrapping_sub(self.last_b), 1 | 255);
        (self.last_read, self.last_pc, self.last_b) = (now, reader.pc, reader.b);
        if self.run == CONVINCING_RUN {
            let code = std::array::from_fn(|at| memory.peek(reader.pc.wrapping_add(at as u16)));
            self.loader_pc = is_loader(code, counts).then_some(reader.pc);
        }
        let is_loader = self.loader_pc == Some(reader.pc) && self.run > 0;
        if is_loader {
            self.last_heard = Some(now);
        }
        is_loader
    }
}

fn is_loader(code: [u8; 10], counts: bool) -> bool {
    let has = |patterns: &[[u8; 2]]| code.windows(2).any(|pair| patterns.iter().any(|p| p == pair));
    // AND 20 after a rotation, AND 40, BIT 6,A, and two rotations to the left.
    let tests_ear = has(&[[0xE6, 0x20], [0xE6, 0x40], [0xCB, 0x77], [0x17, 0x17], [0x07, 0x07]]);
    // AND 1F and OR E0.
    let masks_keys = has(&[[0xE6, 0x1F], [0xF6, 0xE0]]);
    tests_ear || counts && !masks_keys
}
