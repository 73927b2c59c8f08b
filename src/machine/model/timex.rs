//! The machines that Timex made.

use super::record::{
    AyWiring, Contention, Decoding, IdleBus, LatchRead, ModelRecord, Ports, Timing, UlaInput,
};
use super::sinclair::SPECTRUM_48;
use crate::machine::paging::{self, Latch};
use crate::machine::rom::timex::{ROM_2048, ROM_2068};

const PORT_F4: Decoding = Decoding::low_byte(0xF4);
const PORT_F5: Decoding = Decoding::low_byte(0xF5);
const PORT_F6: Decoding = Decoding::low_byte(0xF6);
const PORT_FE: Decoding = Decoding::low_byte(0xFE);
const PORT_FF: Decoding = Decoding::low_byte(0xFF);

pub const TC_2048: ModelRecord = ModelRecord {
    name: "TC2048",
    option_name: "tc2048",
    timing: Timing { first_pixel: 14_321, ..SPECTRUM_48.timing },
    contention: Contention {
        start: 14_320,
        ports: &[PORT_F4, PORT_FF],
        has_snow: false,
        ..SPECTRUM_48.contention
    },
    paging: paging::TIMEX_2048,
    ports: Ports {
        ula: PORT_FE,
        ula_input: UlaInput::Fixed(0x40),
        ay: None,
        latches: &[(PORT_F4, Latch::Dock), (PORT_FF, Latch::Timex)],
        latch_read: LatchRead::GivesValue,
        idle_bus: IdleBus::High,
        kempston: Some(Decoding::of("---- ---- --0- ----")),
        has_printer: false,
        disk: None,
    },
    second_screen: Some((5, 0x2000)),
    rom: &ROM_2048,
    ..SPECTRUM_48
};

pub const TS_2068: ModelRecord = ModelRecord {
    name: "TS 2068",
    option_name: "ts2068",
    timing: Timing { hertz: 3_528_000, line: 224, frame: 58_688, interrupt: 32, first_pixel: 9169 },
    // Its pattern has only ever been measured on a TC2048.
    contention: Contention { start: 9168, ..TC_2048.contention },
    paging: paging::TIMEX_2068,
    ports: Ports {
        ay: Some(&AyWiring {
            hertz: 1_764_000,
            select: PORT_F5,
            write: PORT_F6,
            read: PORT_F6,
            has_joysticks: true,
        }),
        kempston: None,
        ..TC_2048.ports
    },
    rom: &ROM_2068,
    ..TC_2048
};
