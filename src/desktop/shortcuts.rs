//! The window's own keys. The help screen is drawn from the same table that they are looked up in.

use minifb::Key;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shortcut {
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

/// The key, whether with Shift, what it does, and how the help puts those.
pub const SHORTCUTS: [(Key, bool, Shortcut, &str, &str); 17] = [
    (Key::F1, false, Shortcut::Help, "F1", "this help"),
    (Key::F2, false, Shortcut::QuickSave, "F2", "quick save"),
    (Key::F3, false, Shortcut::QuickLoad, "F3", "quick load"),
    (Key::F4, false, Shortcut::SwitchKeyboard, "F4", "PC or Spectrum typing"),
    (Key::F5, false, Shortcut::Reset, "F5", "reset and run again"),
    (Key::F6, false, Shortcut::Pause, "F6", "pause"),
    (Key::F7, false, Shortcut::Rewind, "F7", "hold to rewind"),
    (Key::F8, false, Shortcut::FullSpeed, "F8", "hold for full speed"),
    (Key::F9, false, Shortcut::Mute, "F9", "mute"),
    (Key::F10, false, Shortcut::Open, "F10", "open a file"),
    (Key::F11, false, Shortcut::PlayTape, "F11", "play or stop the tape"),
    (Key::F11, true, Shortcut::RewindTape, "Shift+F11", "rewind the tape"),
    (Key::F12, false, Shortcut::Screenshot, "F12", "save a screenshot"),
    (Key::F12, true, Shortcut::SaveListing, "Shift+F12", "save the program as .bas"),
    (Key::PageUp, false, Shortcut::Louder, "Page Up", "louder"),
    (Key::PageDown, false, Shortcut::Softer, "Page Down", "softer"),
    (Key::Insert, false, Shortcut::Paste, "Insert", "paste (or Ctrl+V, as on a PC)"),
];

impl Shortcut {
    pub fn of(key: Key, is_shifted: bool) -> Option<Self> {
        let key = if key == Key::Pause { Key::F6 } else { key };
        let mut on_key = SHORTCUTS.iter().rev().filter(|entry| entry.0 == key);
        on_key.find(|entry| is_shifted || !entry.1).map(|entry| entry.2)
    }
}
