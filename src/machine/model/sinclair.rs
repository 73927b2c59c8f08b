//! The machines that Sinclair made.

use super::record::{AyPorts, Contention, Decoding, ModelRecord, Ports, Timing};
use crate::machine::paging::{self, Latch};
use crate::machine::rom::sinclair::{ROM_48, ROM_128};

const PORT_FE: Decoding = Decoding::of("---- ---- ---- ---0");
const PORT_7FFD: Decoding = Decoding::of("0--- ---- ---- --0-");
const PORT_BFFD: Decoding = Decoding::of("10-- ---- ---- --0-");
const PORT_FFFD: Decoding = Decoding::of("11-- ---- ---- --0-");

pub const SPECTRUM_48: ModelRecord = ModelRecord {
    name: "48K",
    option_name: "48",
    timing: Timing {
        hertz: 3_500_000,
        line: 224,
        frame: 69_888,
        interrupt: 32,
        first_pixel: 14_336,
    },
    contention: Contention { start: 14_335, pattern: [6, 5, 4, 3, 2, 1, 0, 0], banks: &[5] },
    banks: &[5, 2, 0],
    paging: paging::FIXED_48K,
    ports: Ports { ula: PORT_FE, ay: None, latches: &[] },
    second_screen: None,
    rom: &ROM_48,
    ramtop: 65_367,
};

pub const SPECTRUM_128: ModelRecord = ModelRecord {
    name: "128K",
    option_name: "128",
    timing: Timing {
        hertz: 3_546_900,
        line: 228,
        frame: 70_908,
        interrupt: 36,
        first_pixel: 14_362,
    },
    contention: Contention { start: 14_361, banks: &[1, 3, 5, 7], ..SPECTRUM_48.contention },
    banks: &[0, 1, 2, 3, 4, 5, 6, 7],
    paging: paging::SINCLAIR_128K,
    ports: Ports {
        ay: Some(AyPorts { select: PORT_FFFD, write: PORT_BFFD, read: PORT_FFFD }),
        latches: &[(PORT_7FFD, Latch::Banks)],
        ..SPECTRUM_48.ports
    },
    second_screen: Some((7, 0)),
    rom: &ROM_128,
    ..SPECTRUM_48
};
