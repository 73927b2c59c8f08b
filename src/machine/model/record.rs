//! What one model's hardware is, as data.

use crate::machine::disk::DiskFormat;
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
    /// Only reads and writes of memory wait. Internal cycles and ports do not.
    pub is_memory_only: bool,
    /// Other ports that wait as the ULA's does.
    pub ports: &'static [Decoding],
    /// A refresh of shared memory disturbs the picture.
    pub has_snow: bool,
}

/// A device answers a port if the address lines in `mask` are as in `value`.
#[derive(Clone, Copy)]
pub struct Decoding {
    pub mask: u16,
    pub value: u16,
}

pub struct Ports {
    pub ula: Decoding,
    /// What the ULA's port gives in bits 5 to 7, with no tape playing.
    pub ula_input: UlaInput,
    pub ay: Option<&'static AyWiring>,
    pub latches: &'static [(Decoding, Latch)],
    pub latch_read: LatchRead,
    pub idle_bus: IdleBus,
    /// A Kempston joystick's port of its own.
    pub kempston: Option<Decoding>,
    /// A parallel port, on which there is always a printer.
    pub has_printer: bool,
    /// A drive of its own, for this kind of disk.
    pub disk: Option<DiskFormat>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum UlaInput {
    /// Bit 6 follows what was last written to the speaker.
    Echo,
    /// The same, but on an issue 2 board it follows MIC as well.
    EchoByIssue,
    Fixed(u8),
}

/// What reading a latch's port does.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum LatchRead {
    Nothing,
    /// The latch cannot tell a read from a write, and takes whatever is on the bus.
    Writes,
    GivesValue,
}

/// What a port that nothing answers reads as.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum IdleBus {
    High,
    /// Whatever the ULA is fetching from the screen.
    Floating,
    /// The same with bit 0 set, but only on the printer's ports, and only until paging is locked.
    Plus3,
}

/// How an AY chip is connected.
pub struct AyWiring {
    pub hertz: u32,
    pub select: Decoding,
    pub write: Decoding,
    pub read: Decoding,
    /// Its I/O port reads two joysticks, and not the serial line and keypad.
    pub has_joysticks: bool,
}

impl Decoding {
    /// From a picture of address lines 15 to 0, in which `-` is a line that the device ignores.
    pub const fn of(lines: &str) -> Self {
        let mut decoding = Self { mask: 0, value: 0 };
        let mut rest = lines.as_bytes();
        while let [line, after @ ..] = rest {
            if *line != b' ' {
                decoding.mask = decoding.mask << 1 | (*line != b'-') as u16;
                decoding.value = decoding.value << 1 | (*line == b'1') as u16;
            }
            rest = after;
        }
        decoding
    }

    /// For a device that decodes the whole low byte, and none of the high one.
    pub const fn low_byte(port: u8) -> Self {
        Self { mask: 0xFF, value: port as u16 }
    }

    #[inline(always)]
    pub fn answers(self, port: u16) -> bool {
        port & self.mask == self.value
    }
}
