//! The player's own keys. The menus and the help are made from the table that they are looked up in.

use super::command::{Command, FileUse};
use super::events::HostKey::{self, End, Enter, Function, Insert, PageDown, PageUp, Plain};
use Modifier::{Alone, Alt, Shift};

/// Alt and a title's first letter opens its menu.
pub const MENU_TITLES: [&str; 7] = ["File", "Machine", "Tape", "Disk", "Input", "View", "Help"];

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Modifier {
    Alone,
    Shift,
    Alt,
}

/// The last two are the key's name and what it does, as the help puts them.
pub static SHORTCUTS: [(Modifier, HostKey, Command, &str, &str); 22] = [
    (Alone, Function(1), Command::Help, "F1", "This help"),
    (Alone, Function(2), Command::QuickSave, "F2", "Quick save"),
    (Alone, Function(3), Command::QuickLoad, "F3", "Quick load"),
    (Alone, Function(4), Command::SwitchKeyboard, "F4", "Way of typing"),
    (Alone, Function(5), Command::RunAgain, "F5", "Run again"),
    (Alone, Function(6), Command::Pause, "F6", "Pause"),
    (Alone, Function(7), Command::Rewind, "F7", "Hold to rewind"),
    (Alone, Function(8), Command::FullSpeed, "F8", "Hold to hurry"),
    (Alone, Function(9), Command::Mute, "F9", "Mute"),
    (Alone, Function(10), Command::Choose(FileUse::Open), "F10", "Open a file"),
    (Alone, Function(11), Command::PlayTape, "F11", "Play or stop tape"),
    (Alone, Function(12), Command::Export(FileUse::SavePicture), "F12", "Screenshot"),
    (Alone, Insert, Command::Paste, "Insert", "Paste"),
    (Alone, End, Command::AcceptOffer, "End", "Accept an offer"),
    (Shift, Function(10), Command::Menu(0), "Shift+F10", "Menus"),
    (Shift, Function(11), Command::WindTape(0), "Shift+F11", "Rewind tape"),
    (Shift, Function(12), Command::Export(FileUse::SaveListing), "Shift+F12", "Save listing"),
    (Alone, PageUp, Command::ChangeVolume(1), "Page Up", "Louder"),
    (Alone, PageDown, Command::ChangeVolume(-1), "Page Down", "Softer"),
    (Alt, Enter, Command::FullScreen, "Alt+Enter", "Full screen"),
    (Alt, Plain(b'z'), Command::Undo, "Alt+Z", "Undo a key"),
    (Alt, Plain(b'q'), Command::Quit, "Alt+Q", "Quit"),
];

impl Command {
    pub(super) fn of(key: HostKey, modifier: Modifier) -> Option<Self> {
        let has_initial = |title: &&str| key == Plain(title.as_bytes()[0].to_ascii_lowercase());
        let find = |modifier| SHORTCUTS.iter().find(|it| (it.0, it.1) == (modifier, key));
        match (key, MENU_TITLES.iter().position(has_initial)) {
            (_, Some(menu)) if modifier == Alt => Some(Self::Menu(menu)),
            (HostKey::Menu, _) => Some(Self::Menu(0)),
            (HostKey::Pause, _) => Some(Self::Pause),
            _ => find(modifier).or(find(Alone)).map(|(_, _, command, ..)| command.clone()),
        }
    }

    pub fn shortcut(&self) -> Option<&'static str> {
        SHORTCUTS.iter().find(|(_, _, command, ..)| command == self).map(|&(.., name, _)| name)
    }
}
