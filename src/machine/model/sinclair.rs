//! The machines that Sinclair made.

use super::record::{
    AyWiring, Contention, Decoding, IdleBus, LatchRead, ModelRecord, Ports, Timing, UlaInput,
};
use crate::machine::paging::{self, Latch};
use crate::machine::rom::sinclair::{ROM_48, ROM_128};

const PORT_FE: Decoding = Decoding::of("---- ---- ---- ---0");
const PORT_7FFD: Decoding = Decoding::of("0--- ---- ---- --0-");
const PORT_BFFD: Decoding = Decoding::of("10-- ---- ---- --0-");
const PORT_FFFD: Decoding = Decoding::of("11-- ---- ---- --0-");

pub const AY_128: AyWiring = AyWiring {
    hertz: 1_773_450,
    select: PORT_FFFD,
    write: PORT_BFFD,
    read: PORT_FFFD,
    has_joysticks: false,
};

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
    contention: Contention {
        start: 14_335,
        pattern: [6, 5, 4, 3, 2, 1, 0, 0],
        banks: &[5],
        is_memory_only: false,
        ports: &[],
        has_snow: true,
    },
    banks: &[5, 2, 0],
    paging: paging::FIXED_48K,
    ports: Ports {
        ula: PORT_FE,
        ula_input: UlaInput::EchoByIssue,
        ay: None,
        latches: &[],
        latch_read: LatchRead::Nothing,
        idle_bus: IdleBus::Floating,
        kempston: None,
        has_printer: false,
        disk: None,
    },
    second_screen: None,
    rom: &ROM_48,
    ramtop: 65_367,
};

pub const SPECTRUM_16: ModelRecord = ModelRecord {
    name: "16K",
    option_name: "16",
    banks: &[5],
    paging: paging::FIXED_16K,
    ramtop: 32_599,
    ..SPECTRUM_48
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
    paging: paging::BANKED,
    ports: Ports {
        ula_input: UlaInput::Echo,
        ay: Some(&AY_128),
        latches: &[(PORT_7FFD, Latch::Banks)],
        latch_read: LatchRead::Writes,
        ..SPECTRUM_48.ports
    },
    second_screen: Some((7, 0)),
    rom: &ROM_128,
    ..SPECTRUM_48
};
