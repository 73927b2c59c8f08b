//! The other emulators, each started from an SNA.

use std::hint::black_box;

use rustzx_core::host::{
    BufferCursor, Duration, FrameBuffer, FrameBufferSource, Host, HostContext, Snapshot, Stopwatch,
    StubDebugInterface, StubIoExtender,
};
use rustzx_core::zx::machine::ZXMachine;
use rustzx_core::zx::video::colors::{ZXBrightness, ZXColor};
use rustzx_core::{EmulationMode, Emulator, RustzxSettings};
use typein::Spectrum;
use z80::{Z80, Z80_io};

use crate::Contestant;

/// The `z80` crate on flat memory, with an interrupt each frame and nothing else.
pub struct BareZ80 {
    cpu: Z80,
    memory: Flat,
    clock: u32,
}

struct Flat(Box<[u8; 0x10000]>);

impl Z80_io for Flat {
    fn read_byte(&self, address: u16) -> u8 {
        self.0[usize::from(address)]
    }

    fn write_byte(&mut self, address: u16, value: u8) {
        if address >= 0x4000 {
            self.0[usize::from(address)] = value;
        }
    }
}

impl BareZ80 {
    pub fn new(spectrum: &Spectrum, sna: &[u8]) -> Self {
        // Its registers are private, so a short program pops them from the SNA's header.
        const POP_ALL: [u8; 13] =
            [0xE1, 0xD1, 0xC1, 0xF1, 0xD9, 0x08, 0xE1, 0xD1, 0xC1, 0xFD, 0xE1, 0xDD, 0xE1];
        let (mut cpu, mut memory) = (Z80::new(), Flat(Box::new([0; 0x10000])));
        let code = [&POP_ALL[..], &[0x33, 0x33, 0xF1]].concat();
        memory.0[..code.len()].copy_from_slice(&code);
        memory.0[0x100..][..27].copy_from_slice(&sna[..27]);
        cpu.sp = 0x101;
        while usize::from(cpu.pc) < code.len() {
            cpu.step(&mut memory);
        }
        (0..0x4000).for_each(|address| memory.0[usize::from(address)] = spectrum.peek(address));
        memory.0[0x4000..].copy_from_slice(&sna[27..]);
        let sp = u16::from_le_bytes([sna[23], sna[24]]);
        (cpu.pc, cpu.sp) =
            (u16::from_le_bytes([memory.read_byte(sp), memory.read_byte(sp + 1)]), sp + 2);
        (cpu.i, cpu.iff1, cpu.iff2, cpu.interrupt_mode) =
            (sna[0], sna[19] != 0, sna[19] != 0, sna[25]);
        Self { cpu, memory, clock: 0 }
    }

    fn run_to(&mut self, t_state: u32) {
        while self.clock < t_state {
            self.clock += self.cpu.step(&mut self.memory);
        }
    }
}

impl Contestant for BareZ80 {
    fn run(&mut self, frames: u64) {
        for _ in 0..frames {
            self.cpu.assert_irq(0xFF);
            self.run_to(32);
            self.cpu.clr_irq();
            self.run_to(69_888);
            self.clock -= 69_888;
        }
    }

    fn peek(&self, address: u16) -> u8 {
        self.memory.read_byte(address)
    }
}

/// rustzx-core, drawing a byte a pixel and making sound at our rate.
pub struct Rustzx(Emulator<Bench>);

impl Rustzx {
    pub fn new(sna: Vec<u8>) -> Self {
        let settings = RustzxSettings {
            machine: ZXMachine::Sinclair48K,
            emulation_mode: EmulationMode::FrameCount(1),
            tape_fastload_enabled: false,
            kempston_enabled: false,
            mouse_enabled: false,
            beeper_enabled: true,
            sound_enabled: true,
            sound_volume: 100,
            sound_sample_rate: Spectrum::SAMPLE_RATE as usize,
            load_default_rom: true,
        };
        let mut emulator = Emulator::new(settings, Bench).unwrap();
        emulator.load_snapshot(Snapshot::Sna(BufferCursor::new(sna))).unwrap();
        Self(emulator)
    }
}

impl Contestant for Rustzx {
    fn run(&mut self, frames: u64) {
        for _ in 0..frames {
            self.0.emulate_frames(Duration::MAX).unwrap();
            black_box(self.0.screen_buffer());
            assert!(std::iter::from_fn(|| self.0.next_audio_sample()).map(black_box).count() > 800);
        }
    }

    fn peek(&self, address: u16) -> u8 {
        self.0.peek(address)
    }
}

struct Bench;

impl Host for Bench {
    type Context = Self;
    type TapeAsset = BufferCursor<Vec<u8>>;
    type FrameBuffer = Pixels;
    type EmulationStopwatch = Self;
    type IoExtender = StubIoExtender;
    type DebugInterface = StubDebugInterface;
}

impl HostContext<Self> for Bench {
    fn frame_buffer_context(&self) {}
}

impl Stopwatch for Bench {
    fn new() -> Self {
        Self
    }

    fn measure(&self) -> Duration {
        Duration::ZERO
    }
}

struct Pixels {
    width: usize,
    colours: Vec<u8>,
}

impl FrameBuffer for Pixels {
    type Context = ();

    fn new(width: usize, height: usize, _: FrameBufferSource, (): ()) -> Self {
        Self { width, colours: vec![0; width * height] }
    }

    fn set_color(&mut self, x: usize, y: usize, colour: ZXColor, brightness: ZXBrightness) {
        self.colours[y * self.width + x] = colour as u8 | (brightness as u8) << 3;
    }
}
