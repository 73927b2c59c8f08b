//! How long keys are held, and how long a program is watched before it is judged. All are in frames.

use crate::machine::Model;

#[derive(Clone, Copy)]
pub struct Timings {
    /// A person's quick press. The ROM also remembers a key for this many of its scans.
    pub tap: u32,
    /// How long a key stays down after machine code has first read it.
    pub hold_for_code: u32,
    /// The same for BASIC. It ends before the ROM would repeat the key, at 35 scans.
    pub hold_for_basic: u32,
    /// How long a key stays down for a program that never looks at it.
    pub hold_unseen: u32,
    /// How long BREAK stays down, since the ROM looks for it only between statements.
    pub hold_break: u32,
    /// A program that has polled this recently counts as one that polls.
    pub recent_poll: u32,
    /// A program that has neither waited nor polled for this long counts as busy.
    pub long_busy: u32,
    /// A program that polls for this long, and changes nothing, is idle.
    pub quiet: u32,
    /// The ROM has surely forgotten a key this long after its release, whatever its variables say.
    pub key_forgotten: u32,
    /// An unknown ROM is taken to want keys this long after the program's start.
    pub unknown_rom_start: u32,
}

impl Timings {
    pub fn of(model: Model) -> Self {
        let second = model.second();
        Self {
            tap: 5,
            hold_for_code: 3,
            hold_for_basic: 30,
            hold_unseen: 5 * second,
            hold_break: second,
            recent_poll: second,
            long_busy: second,
            quiet: second,
            key_forgotten: second,
            unknown_rom_start: second / 2,
        }
    }
}
