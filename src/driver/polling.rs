//! The ways in which a program looks at its input without waiting for it.

use crate::basic::sysvar;
use crate::machine::{Hook, Hooks, Machine, PAGE_SIZE, Stop};
use crate::z80::{Access, Instruction};

/// What a poll looks at.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum PollSource {
    /// What the ROM's interrupt routine has noted, such as LAST_K.
    KeyVariables,
    /// The joystick or the mouse.
    Controller,
    /// INKEY$, which sees one key at a time.
    #[default]
    Inkey,
    /// The keyboard's ports, on which several keys make a chord.
    Matrix,
}

/// One INKEY$, IN or PEEK in a BASIC program, with its port or address.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Site {
    at: u16,
    argument: u16,
    pub input: PollSource,
}

impl Site {
    /// None for an IN or a PEEK that has nothing to do with input.
    pub fn at_hook(hook: Hook, machine: &Machine) -> Option<Self> {
        let devices = &machine.devices;
        let (input, argument) = match (hook, machine.cpu.bc) {
            (Hook::Inkey, _) => (PollSource::Inkey, 0),
            (Hook::In, port) if devices.has_keyboard_at(port) => (PollSource::Matrix, port),
            (Hook::In, port) if devices.has_controller_at(port) => (PollSource::Controller, port),
            (Hook::Peek, address) if is_key_variable(address) => {
                (PollSource::KeyVariables, address)
            }
            _ => return None,
        };
        Some(Self { at: machine.peek_word(sysvar::CH_ADD), argument, input })
    }
}

fn is_key_variable(address: u16) -> bool {
    matches!(address, sysvar::KSTATE..=sysvar::LAST_K | sysvar::FLAGS)
}

/// Machine code that waits on LAST_K reads no port, so the only way to know is to watch a copy of
/// it run for a frame.
pub fn code_reads_key_variables(machine: &Machine) -> bool {
    let mut copy = machine.clone();
    let mut found = false;
    let reads_one =
        |access: &Access| matches!(*access, Access::Read(address, _) if is_key_variable(address));
    let observe = &mut |step: &Instruction| {
        found |= usize::from(step.before.pc) >= PAGE_SIZE && step.accesses.iter().any(reads_one);
    };
    copy.run_stepwise(Hooks::NONE, &|_| false, observe) == Stop::FrameEnd && found
}
