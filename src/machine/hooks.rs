//! The events at which a running machine can stop. A ROM's record says at which address each is.

use std::ops::BitOr;

use super::paging::PAGE_SIZE;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u8)]
pub enum Hook {
    /// A statement is about to be run, or checked.
    Statement = 1,
    /// A run has ended, and its report is about to be printed.
    Report,
    /// The editor, INPUT or a prompt has looked for a key, and found none.
    KeyWait,
    /// ENTER has ended a line in an editor that takes a keyword to a key.
    LineEntered,
    /// The character in A is about to go to the screen or the ZX Printer.
    Print,
    /// The character in A is about to go to the serial or parallel printer.
    SerialPrint,
    /// BASIC is about to evaluate INKEY$.
    Inkey,
    /// BASIC is about to evaluate IN, of the port in BC.
    In,
    /// BASIC is about to evaluate PEEK, of the address in BC.
    Peek,
    /// BASIC is about to call the machine code at BC.
    Usr,
    /// The ROM is about to restart the machine, because the user chose that from a menu.
    Restart,
    /// The ROM is starting as it does when the machine is switched on.
    Reset,
    /// The ROM's keyboard scan has been called.
    KeyScan,
    /// The ROM's loader has just read the tape's level.
    TapeRead,
    /// The ROM is listening for a tape block. The machine deals with this itself.
    Load,
    /// The ROM is about to save a block. The machine deals with this itself.
    Save,
    /// The +3's Loader is about to jump past the disk, if Z is set. The machine deals with this itself.
    DiskLoader,
    /// The instruction is in a part of the ROM that the user has not supplied.
    MissingRom,
    /// An add-on may page its ROM in or out before this instruction. The machine deals with this
    /// itself, and stops only if there is no such add-on.
    AddOnRom,
    /// A compiled trace begins here. The machine deals with this itself.
    Trace,
    /// A frame that is being recorded has ended, and its interrupt has been taken or ignored.
    Interrupt,
    /// Code outside a recognised ROM has just read the keyboard's port, which is also the tape's.
    UlaRead,
    /// Code outside a recognised ROM has just read a joystick or the mouse.
    ControllerRead,
}

/// The hook at each address while an add-on's ROM is paged in, and while a missing one is.
pub(super) static IN_ADD_ON_ROM: [Option<Hook>; 0x10000] = with_add_on_rom(None);
pub(super) static IN_MISSING_ROM: [Option<Hook>; 0x10000] = with_add_on_rom(Some(Hook::MissingRom));

const fn with_add_on_rom(in_rom: Option<Hook>) -> [Option<Hook>; 0x10000] {
    let mut table = [Some(Hook::AddOnRom); 0x10000];
    table.split_at_mut(PAGE_SIZE).0.copy_from_slice(&[in_rom; PAGE_SIZE]);
    table
}

/// A set of hooks.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Hooks(u32);

impl Hooks {
    pub const NONE: Self = Self(0);

    /// This set, with `hook` if it is `wanted`.
    #[inline(always)]
    pub fn with(self, hook: Hook, wanted: bool) -> Self {
        Self(self.0 | u32::from(wanted) << hook as u8)
    }

    /// No hook has the number 0, so None is in no set.
    #[inline(always)]
    pub fn contains(self, hook: Option<Hook>) -> bool {
        self.0 >> hook.map_or(0, |hook| hook as u8) & 1 != 0
    }

    /// Whether `table`, which has the hook at each address from 0, has one of these at `address`.
    #[inline(always)]
    pub(super) fn has_one_at(self, address: u16, table: &[Option<Hook>]) -> bool {
        table.get(usize::from(address)).is_some_and(|&hook| hook.is_some() && self.contains(hook))
    }
}

impl BitOr<Hook> for Hooks {
    type Output = Self;

    #[inline(always)]
    fn bitor(self, hook: Hook) -> Self {
        self.with(hook, true)
    }
}
