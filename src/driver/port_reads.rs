//! What machine code means by reading a port: to load a tape, or to poll for input.
//!
//! The machine can stop after each read, but that is slow for code that does nothing else. So only
//! the first few reads of a frame are looked at, and only until they have shown what they are for.

use crate::machine::{Hook, Hooks, Machine};

/// Enough for two keyboard scans, and then a loader's convincing run.
const MOST_READS_A_FRAME: u8 = 32;
/// Reads further apart than this, in T-states, are too slow to time a pulse.
const LONGEST_GAP: u64 = 500;
const CONVINCING_RUN: u8 = 8;
/// The ROM's loader lies within this many bytes of its IN.
const LOADER_SIZE: u16 = 0xA0;

#[derive(Clone, Default)]
pub struct PortReads {
    /// The address after a loader's IN, once the loader has been recognised.
    pub loader: Option<u16>,
    frame: FrameReads,
}

/// What has been seen in this frame.
#[derive(Clone, Default)]
struct FrameReads {
    count: u8,
    last: Option<Read>,
    /// How many reads in a row have come quickly from one place.
    run: u8,
    loader_listened: bool,
    keys_were_read: bool,
    controller_was_read: bool,
}

#[derive(Clone, Copy)]
struct Read {
    time: u64,
    pc: u16,
    b: u8,
}

impl PortReads {
    pub fn begin_frame(&mut self) {
        self.frame = FrameReads::default();
    }

    /// Adds the hooks that could still tell something about this frame.
    pub fn hooks(&self, hooks: Hooks) -> Hooks {
        let frame = &self.frame;
        let may_find_loader = frame.count < MOST_READS_A_FRAME && !frame.loader_listened;
        hooks
            .with(Hook::UlaRead, may_find_loader)
            .with(Hook::TapeRead, may_find_loader)
            .with(Hook::KeyScan, !frame.keys_were_read)
            .with(Hook::ControllerRead, !frame.controller_was_read)
    }

    pub fn at_hook(&mut self, hook: Hook, machine: &mut Machine) {
        let is_in_ram = |address: u16| !machine.memory.is_rom(address);
        let pc = machine.cpu.pc;
        let frame = &mut self.frame;
        match hook {
            // The ROM's scan is a program's own when the program called it.
            Hook::KeyScan => frame.keys_were_read |= is_in_ram(machine.peek_word(machine.cpu.sp)),
            Hook::ControllerRead => frame.controller_was_read |= is_in_ram(pc),
            _ => {
                frame.count += 1;
                // INI and its kin move data, and neither poll nor time pulses.
                let opcode = machine.peek_word(pc.wrapping_sub(2)).to_le_bytes();
                if !matches!(opcode, [0xED, 0xA2..=0xBA]) {
                    frame.keys_were_read |= is_in_ram(pc);
                    self.look_for_loader(machine);
                }
            }
        }
    }

    /// A loader reads again and again from one place, and either counts in B, as the ROM's does, or
    /// goes straight on to test the EAR bit.
    fn look_for_loader(&mut self, machine: &mut Machine) {
        let [b, _] = machine.cpu.bc.to_be_bytes();
        let read = Read { time: machine.now() - 1, pc: machine.cpu.pc, b };
        let frame = &mut self.frame;
        let last = frame.last.replace(read);
        let last = last.filter(|last| last.pc == read.pc && read.time - last.time <= LONGEST_GAP);
        frame.run = if last.is_some() { frame.run + 1 } else { 0 };
        let Some(last) = last else { return };
        if frame.run == CONVINCING_RUN {
            let code = std::array::from_fn(|at| machine.peek(read.pc.wrapping_add(at as u16)));
            let counts = matches!(read.b.wrapping_sub(last.b), 1 | 255);
            self.loader = is_loader(code, counts).then_some(read.pc);
        }
        if self.loader == Some(read.pc) {
            // Other code may have been loaded over the loader since it was recognised.
            let code = std::array::from_fn(|at| machine.peek(read.pc.wrapping_add(at as u16)));
            frame.loader_listened = is_loader(code, true);
        }
        if frame.loader_listened {
            machine.devices.deck.hear_loader(read.time);
        }
    }

    /// Whether the program's own machine code read the keyboard in this frame.
    pub fn code_read_keys(&self, machine: &Machine) -> bool {
        let was_loading = self.frame.loader_listened && machine.devices.deck.is_playing();
        self.frame.keys_were_read && !was_loading
    }

    pub fn code_read_controller(&self) -> bool {
        self.frame.controller_was_read
    }

    /// Whether the ROM's loader is running. Other code that looks like a loader may have a way out.
    pub fn is_in_rom_loader(&self, machine: &Machine) -> bool {
        self.loader.is_some_and(|loader| {
            machine.memory.is_rom(loader) && machine.cpu.pc.abs_diff(loader) < LOADER_SIZE
        })
    }
}

/// `code` follows the IN.
fn is_loader(code: [u8; 10], counts: bool) -> bool {
    let has = |patterns: &[[u8; 2]]| code.windows(2).any(|pair| patterns.iter().any(|p| p == pair));
    // AND 20 after a rotation, AND 40, BIT 6,A, and two rotations to the left.
    let tests_ear = has(&[[0xE6, 0x20], [0xE6, 0x40], [0xCB, 0x77], [0x17, 0x17], [0x07, 0x07]]);
    // AND 1F and OR E0.
    let masks_keys = has(&[[0xE6, 0x1F], [0xF6, 0xE0]]);
    tests_ear || counts && !masks_keys
}
