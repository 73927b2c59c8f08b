//! The Pentagon, a Soviet copy of the 128K whose processor never waits.

use super::record::{
    AyWiring, Contention, IdleBus, LatchRead, ModelRecord, Ports, Timing, UlaInput,
};
use super::sinclair::{AY_128, SPECTRUM_128};
use crate::machine::disk::DiskFormat;

pub const PENTAGON: ModelRecord = ModelRecord {
    name: "Pentagon",
    option_name: "pentagon",
    timing: Timing {
        hertz: 3_584_000,
        line: 224,
        frame: 71_680,
        interrupt: 36,
        first_pixel: 17_988,
    },
    contention: Contention {
        pattern: [0; 8],
        banks: &[],
        has_snow: false,
        ..SPECTRUM_128.contention
    },
    ports: Ports {
        ula_input: UlaInput::Fixed(0xA0),
        ay: Some(&AyWiring { hertz: 1_792_000, ..AY_128 }),
        latch_read: LatchRead::Nothing,
        idle_bus: IdleBus::High,
        disk: Some(DiskFormat::Trd),
        ..SPECTRUM_128.ports
    },
    ..SPECTRUM_128
};
