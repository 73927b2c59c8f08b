//! The player's own keys. The help is drawn from the same table that they are looked up in.

use super::events::HostKey::{self, Function};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Command {
    Help,
    QuickSave,
    QuickLoad,
    SwitchKeyboard,
    Reset,
    Pause,
    Rewind,
    FullSpeed,
    Mute,
    Louder,
    Softer,
    Open,
    PlayTape,
    RewindTape,
    Screenshot,
    SaveListing,
    Paste,
}

pub struct Shortcut {
    key: HostKey,
    needs_shift: bool,
    command: Command,
    /// The key, and what it does, as the help puts them.
    pub name: &'static str,
    pub meaning: &'static str,
}

const fn plain(
    key: HostKey,
    command: Command,
    name: &'static str,
    meaning: &'static str,
) -> Shortcut {
    Shortcut { key, needs_shift: false, command, name, meaning }
}

const fn shifted(
    key: HostKey,
    command: Command,
    name: &'static str,
    meaning: &'static str,
) -> Shortcut {
    Shortcut { key, needs_shift: true, command, name, meaning }
}

pub const SHORTCUTS: [Shortcut; 17] = [
    plain(Function(1), Command::Help, "F1", "this help"),
    plain(Function(2), Command::QuickSave, "F2", "quick save"),
    plain(Function(3), Command::QuickLoad, "F3", "quick load"),
    plain(Function(4), Command::SwitchKeyboard, "F4", "PC or Spectrum typing"),
    plain(Function(5), Command::Reset, "F5", "reset and run again"),
    plain(Function(6), Command::Pause, "F6", "pause"),
    plain(Function(7), Command::Rewind, "F7", "hold to rewind"),
    plain(Function(8), Command::FullSpeed, "F8", "hold for full speed"),
    plain(Function(9), Command::Mute, "F9", "mute"),
    plain(Function(10), Command::Open, "F10", "open a file"),
    plain(Function(11), Command::PlayTape, "F11", "play or stop the tape"),
    shifted(Function(11), Command::RewindTape, "Shift+F11", "rewind the tape"),
    plain(Function(12), Command::Screenshot, "F12", "save a screenshot"),
    shifted(Function(12), Command::SaveListing, "Shift+F12", "save the program as .bas"),
    plain(HostKey::PageUp, Command::Louder, "Page Up", "louder"),
    plain(HostKey::PageDown, Command::Softer, "Page Down", "softer"),
    plain(HostKey::Insert, Command::Paste, "Insert", "paste (or Ctrl+V, as on a PC)"),
];

impl Command {
    pub fn of(key: HostKey, is_shifted: bool) -> Option<Self> {
        let key = if key == HostKey::Pause { Function(6) } else { key };
        let mut on_key = SHORTCUTS.iter().rev().filter(|shortcut| shortcut.key == key);
        on_key.find(|shortcut| is_shifted || !shortcut.needs_shift).map(|shortcut| shortcut.command)
    }
}
