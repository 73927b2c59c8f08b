//! Places in the ROMs at which the machine can stop. They apply only while a recognised ROM is
//! paged in.

use std::ops::BitOr;

use super::memory::PAGE_SIZE;

/// ROM addresses, under their customary names. Those in the 128K's editor ROM begin `EDITOR`.
pub mod address {
    pub const KEY_SCAN_AFTER_IN: u16 = 0x0298;
    pub const KEYBOARD_AFTER_SCAN: u16 = 0x02C2;
    pub const SA_FLAG: u16 = 0x04D0;
    pub const SA_BYTES_RET: u16 = 0x053E;
    pub const LD_START: u16 = 0x056C;
    pub const LD_CHECK_PARITY: u16 = 0x05DF;
    pub const SA_CONTRL_AFTER_KEY: u16 = 0x0984;
    pub const PRINT_OUT: u16 = 0x09F4;
    pub const PO_SCR_AFTER_KEY: u16 = 0x0CB6;
    pub const ED_ERROR: u16 = 0x107F;
    pub const ED_FULL: u16 = 0x1167;
    pub const MAIN_AFTER_EDITOR: u16 = 0x12B4;
    pub const MAIN_4: u16 = 0x1303;
    pub const WAIT_KEY_AGAIN: u16 = 0x15E2;
    pub const LINE_SCAN: u16 = 0x1B17;
    pub const STATEMENT_FOUND: u16 = 0x1B3D;
    pub const PAUSE_AFTER_HALT: u16 = 0x1F3E;
    pub const INKEY_SCAN: u16 = 0x2646;
    pub const IN_FUNCTION: u16 = 0x34A8;
    pub const PEEK_FUNCTION: u16 = 0x34AF;

    pub const EDITOR_REPORT: u16 = 0x032C;
    pub const EDITOR_SERIAL_OUT: u16 = 0x08A3;
    pub const EDITOR_LINE_SCAN: u16 = 0x17AF;
    pub const EDITOR_STATEMENT_FOUND: u16 = 0x17D6;
    pub const EDITOR_REPORT_KEY_AGAIN: u16 = 0x25E5;
    pub const EDITOR_WAIT_KEY_AGAIN: u16 = 0x3685;
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u8)]
pub enum Hook {
    /// A statement is about to be run, or checked.
    Statement = 1,
    /// A run has ended, and its report is about to be printed.
    Report = 2,
    /// The editor, INPUT or a prompt has looked for a key in vain.
    KeyWait = 4,
    /// The character in A is about to be printed.
    Print = 8,
    /// BASIC is about to evaluate INKEY$, IN or PEEK.
    Poll = 16,
    /// ENTER has ended a line at the 48K prompt.
    LineEntered = 32,
    /// The ROM is listening for a tape block. The machine deals with this itself.
    Load = 64,
    /// The ROM is about to save a block. The machine deals with this itself.
    Save = 128,
}

pub const BASIC_HOOKS: [(u16, Hook); 10] = [
    (address::SA_FLAG, Hook::Save),
    (address::LD_START, Hook::Load),
    (address::PRINT_OUT, Hook::Print),
    (address::MAIN_AFTER_EDITOR, Hook::LineEntered),
    (address::MAIN_4, Hook::Report),
    (address::WAIT_KEY_AGAIN, Hook::KeyWait),
    (address::STATEMENT_FOUND, Hook::Statement),
    (address::INKEY_SCAN, Hook::Poll),
    (address::IN_FUNCTION, Hook::Poll),
    (address::PEEK_FUNCTION, Hook::Poll),
];

pub const EDITOR_HOOKS: [(u16, Hook); 5] = [
    (address::EDITOR_REPORT, Hook::Report),
    (address::EDITOR_SERIAL_OUT, Hook::Print),
    (address::EDITOR_STATEMENT_FOUND, Hook::Statement),
    (address::EDITOR_REPORT_KEY_AGAIN, Hook::KeyWait),
    (address::EDITOR_WAIT_KEY_AGAIN, Hook::KeyWait),
];

/// The hook, if any, at each address of one ROM.
pub type HookMap = [Option<Hook>; PAGE_SIZE];

pub static BASIC_MAP: HookMap = map(&BASIC_HOOKS);
pub static EDITOR_MAP: HookMap = map(&EDITOR_HOOKS);

const fn map(hooks: &[(u16, Hook)]) -> HookMap {
    let mut map = [None; PAGE_SIZE];
    let mut index = 0;
    while index < hooks.len() {
        map[hooks[index].0 as usize] = Some(hooks[index].1);
        index += 1;
    }
    map
}

/// A set of hooks.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Hooks(u8);

impl Hooks {
    pub const NONE: Self = Self(0);

    /// This set, with `hook` if it is `wanted`.
    pub fn with(self, hook: Hook, wanted: bool) -> Self {
        if wanted { self | hook } else { self }
    }

    /// The hook at an address of the BASIC ROM, as a set.
    pub(super) const fn of_address(pc: u16) -> Self {
        match BASIC_MAP[pc as usize] {
            Some(hook) => Self(hook as u8),
            None => Self::NONE,
        }
    }

    #[inline(always)]
    pub(super) fn meets(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }

    /// The hook at `pc`, if it is in this set.
    #[inline(always)]
    pub(super) fn at(self, pc: u16, map: &HookMap) -> Option<Hook> {
        let hook = *map.get(usize::from(pc))?;
        if hook.map_or(0, |hook| hook as u8) & self.0 == 0 { None } else { hook }
    }
}

impl BitOr<Hook> for Hooks {
    type Output = Self;

    fn bitor(self, hook: Hook) -> Self {
        Self(self.0 | hook as u8)
    }
}
