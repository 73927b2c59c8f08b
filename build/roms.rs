//! Reads the ROMs out of `rustzx-core`, which keeps them private, by peeking at its machines.

use rustzx_core::host::{
    BufferCursor, Duration, FrameBuffer, FrameBufferSource, Host, HostContext, Snapshot, Stopwatch,
    StubDebugInterface, StubIoExtender,
};
use rustzx_core::zx::machine::ZXMachine;
use rustzx_core::zx::video::colors::{ZXBrightness, ZXColor};
use rustzx_core::{EmulationMode, Emulator, RustzxSettings};

pub fn spectrum_48() -> Vec<u8> {
    let mut rom = paged_rom(&emulator(ZXMachine::Sinclair48K));
    // That crate turned the NMI handler's JR NZ into JR Z.
    rom[0x006D] = 0x20;
    verified(rom, "5ea7c2b824672e914525d1d5c419d71b84a426a2")
}

/// The editor ROM, then the BASIC ROM.
pub fn spectrum_128() -> Vec<u8> {
    const SNA_LENGTH: usize = 131_103;
    const PAGING_BYTE: usize = 49_181;

    let mut machine = emulator(ZXMachine::Sinclair128K);
    let editor = verified(paged_rom(&machine), "4f4b11ec22326280bdb96e3baf9db4b4cb1d02c5");

    // A snapshot is the only way to ask for the other page.
    let mut snapshot = vec![0; SNA_LENGTH];
    snapshot[PAGING_BYTE] = 0x10;
    machine.load_snapshot(Snapshot::Sna(BufferCursor::new(snapshot))).expect("a blank snapshot");
    let basic = verified(paged_rom(&machine), "80080644289ed93d71a1103992a154cc9802b2fa");

    [editor, basic].concat()
}

fn verified(rom: Vec<u8>, sha1: &str) -> Vec<u8> {
    let found = sha1_smol::Sha1::from(&rom).digest().to_string();
    assert_eq!(found, sha1, "rustzx-core's ROM is not Sinclair's; see roms/README.md");
    rom
}

fn paged_rom(machine: &Emulator<Nothing>) -> Vec<u8> {
    (0..0x4000).map(|address| machine.peek(address)).collect()
}

fn emulator(machine: ZXMachine) -> Emulator<Nothing> {
    let settings = RustzxSettings {
        machine,
        emulation_mode: EmulationMode::Max,
        tape_fastload_enabled: false,
        kempston_enabled: false,
        mouse_enabled: false,
        load_default_rom: true,
    };
    Emulator::new(settings, Nothing).expect("a machine with its own ROM")
}

/// Every part of a host, for a machine that never runs.
struct Nothing;

impl Host for Nothing {
    type Context = Self;
    type TapeAsset = BufferCursor<Vec<u8>>;
    type FrameBuffer = Self;
    type EmulationStopwatch = Self;
    type IoExtender = StubIoExtender;
    type DebugInterface = StubDebugInterface;
}

impl HostContext<Self> for Nothing {
    fn frame_buffer_context(&self) {}
}

impl FrameBuffer for Nothing {
    type Context = ();

    fn new(_: usize, _: usize, _: FrameBufferSource, (): ()) -> Self {
        Self
    }

    fn set_color(&mut self, _: usize, _: usize, _: ZXColor, _: ZXBrightness) {}
}

impl Stopwatch for Nothing {
    fn new() -> Self {
        Self
    }

    fn measure(&self) -> Duration {
        Duration::ZERO
    }
}
