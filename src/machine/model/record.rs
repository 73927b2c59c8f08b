//! What one model's hardware is, as data.

use crate::machine::paging::{Latch, Paging};
use crate::machine::rom::RomRecord;

pub struct ModelRecord {
    /// As people write it: `48K`.
    pub name: &'static str,
    /// As options, directives and scripts name it: `48`.
    pub option_name: &'static str,
    pub timing: Timing,
    pub contention: Contention,
    /// The RAM banks that it has.
    pub banks: &'static [u8],
    pub paging: Paging,
    pub ports: Ports,
    /// The bank, and the offset in it, of a second screen that can be shown in place of the first.
    pub second_screen: Option<(u8, usize)>,
    pub rom: &'static RomRecord,
    /// RAMTOP, once the ROM has started.
    pub ramtop: u16,
}

/// A model's clock and raster. Times are T-states from the start of the interrupt.
#[derive(Clone, Copy)]
pub struct Timing {
    pub hertz: u32,
    pub line: u32,
    pub frame: u32,
    pub interrupt: u32,
    /// When the beam reaches the paper's top left pixel.
    pub first_pixel: u32,
}

/// How the video hardware holds the processor up while it fetches the picture.
pub struct Contention {
    /// The first T-state at which an access waits.
    pub start: u32,
    /// The wait at each T-state of a group of eight, which repeats along the paper.
    pub pattern: [u8; 8],
    /// The RAM banks that it shares, wherever they are paged.
    pub banks: &'static [u8],
}

/// A device answers a port if the address lines in `mask` are as in `value`.
#[derive(Clone, Copy)]
pub struct Decoding {
    pub mask: u16,
    pub value: u16,
}

pub struct Ports {
    pub ula: Decoding,
    pub ay: Option<AyPorts>,
    pub latches: &'static [(Decoding, Latch)],
}

#[derive(Clone, Copy)]
pub struct AyPorts {
    pub select: Decoding,
    pub write: Decoding,
    pub read: Decoding,
}

impl Decoding {
    /// From a picture of address lines 15 to 0, in which `-` is a line that the device ignores.
    pub const fn of(lines: &str) -> Self {
        let (mut decoding, mut rest) = (Self { mask: 0, value: 0 }, lines.as_bytes());
        while let [line, after @ ..] = rest {
            if *line != b' ' {
                decoding.mask = decoding.mask << 1 | (*line != b'-') as u16;
                decoding.value = decoding.value << 1 | (*line == b'1') as u16;
            }
            rest = after;
        }
        decoding
    }

    #[inline(always)]
    pub fn answers(self, port: u16) -> bool {
        port & self.mask == self.value
    }
}
