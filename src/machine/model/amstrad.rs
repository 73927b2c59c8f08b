//! The machines that Amstrad made.

use super::record::{
    AyWiring, Contention, Decoding, IdleBus, LatchRead, ModelRecord, Ports, Timing, UlaInput,
};
use super::sinclair::{AY_128, SPECTRUM_128};
use crate::machine::disk::DiskFormat;
use crate::machine::paging::Latch;
use crate::machine::rom::amstrad::{ROM_PLUS_2, ROM_PLUS_3};

pub const PORT_0FFD: Decoding = Decoding::of("0000 ---- ---- --0-");
const PORT_1FFD: Decoding = Decoding::of("0001 ---- ---- --0-");
const PORT_7FFD: Decoding = Decoding::of("01-- ---- ---- --0-");
const PORTS_BFFD_AND_FFFD: Decoding = Decoding::of("1--- ---- ---- --0-");

pub const PLUS_2: ModelRecord =
    ModelRecord { name: "+2", option_name: "+2", rom: &ROM_PLUS_2, ..SPECTRUM_128 };

pub const PLUS_2A: ModelRecord = ModelRecord {
    name: "+2A",
    option_name: "+2a",
    timing: Timing { interrupt: 32, first_pixel: 14_365, ..SPECTRUM_128.timing },
    contention: Contention {
        start: 14_361,
        pattern: [1, 0, 7, 6, 5, 4, 3, 2],
        banks: &[4, 5, 6, 7],
        is_memory_only: true,
        ports: &[],
        has_snow: false,
    },
    ports: Ports {
        ula_input: UlaInput::Fixed(0xA0),
        ay: Some(&AyWiring { read: PORTS_BFFD_AND_FFFD, ..AY_128 }),
        latches: &[(PORT_7FFD, Latch::Banks), (PORT_1FFD, Latch::Plus3)],
        latch_read: LatchRead::Nothing,
        idle_bus: IdleBus::Plus3,
        has_printer: true,
        ..SPECTRUM_128.ports
    },
    rom: &ROM_PLUS_3,
    ..SPECTRUM_128
};

pub const PLUS_3: ModelRecord = ModelRecord {
    name: "+3",
    option_name: "+3",
    ports: Ports { disk: Some(DiskFormat::Dsk), ..PLUS_2A.ports },
    ..PLUS_2A
};
