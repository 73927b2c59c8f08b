//! The player's own keys. The menus and the help are made from the table that they are looked up in.

use super::command::{Command, FileUse};
use super::events::HostKey::{self, Function};

/// Alt and a title's first letter opens its menu.
pub const MENU_TITLES: [&str; 6] = ["File", "Machine", "Tape", "Input", "View", "Help"];

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Modifier {
    None,
    Shift,
    Alt,
}

pub struct Shortcut {
    modifier: Modifier,
    key: HostKey,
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
    with(Modifier::None, key, command, name, meaning)
}

const fn with(
    modifier: Modifier,
    key: HostKey,
    command: Command,
    name: &'static str,
    meaning: &'static str,
) -> Shortcut {
    Shortcut { modifier, key, command, name, meaning }
}

pub static SHORTCUTS: [Shortcut; 21] = [
    plain(Function(1), Command::Help, "F1", "This help"),
    plain(Function(2), Command::QuickSave, "F2", "Quick save"),
    plain(Function(3), Command::QuickLoad, "F3", "Quick load"),
    plain(Function(4), Command::SwitchKeyboard, "F4", "Way of typing"),
    plain(Function(5), Command::RunAgain, "F5", "Run again"),
    plain(Function(6), Command::Pause, "F6", "Pause"),
    plain(Function(7), Command::Rewind, "F7", "Hold to rewind"),
    plain(Function(8), Command::FullSpeed, "F8", "Hold to hurry"),
    plain(Function(9), Command::Mute, "F9", "Mute"),
    plain(Function(10), Command::Choose(FileUse::Open), "F10", "Open a file"),
    plain(Function(11), Command::PlayTape, "F11", "Play or stop tape"),
    plain(Function(12), Command::Screenshot, "F12", "Screenshot"),
    plain(HostKey::Insert, Command::Paste, "Insert", "Paste"),
    plain(HostKey::End, Command::AcceptOffer, "End", "Accept an offer"),
    with(Modifier::Shift, Function(10), Command::Menu(0), "Shift+F10", "Menus"),
    with(Modifier::Shift, Function(11), Command::RewindTape, "Shift+F11", "Rewind tape"),
    with(Modifier::Shift, Function(12), Command::SaveListing, "Shift+F12", "Save listing"),
    plain(HostKey::PageUp, Command::Louder, "Page Up", "Louder"),
    plain(HostKey::PageDown, Command::Softer, "Page Down", "Softer"),
    with(Modifier::Alt, HostKey::Enter, Command::FullScreen, "Alt+Enter", "Full screen"),
    with(Modifier::Alt, HostKey::Plain(b'q'), Command::Quit, "Alt+Q", "Quit"),
];

impl Command {
    pub(super) fn of(key: HostKey, modifier: Modifier) -> Option<Self> {
        let has_initial = |title: &&str| key == HostKey::Plain(title.as_bytes()[0] | 0x20);
        let menu = MENU_TITLES.iter().position(has_initial);
        let (key, modifier) = match key {
            _ if modifier == Modifier::Alt && menu.is_some() => return menu.map(Self::Menu),
            HostKey::Menu => return Some(Self::Menu(0)),
            HostKey::Pause => (Function(6), Modifier::None),
            _ => (key, modifier),
        };
        let find = |modifier| SHORTCUTS.iter().find(|it| (it.key, it.modifier) == (key, modifier));
        find(modifier).or(find(Modifier::None)).map(|shortcut| shortcut.command.clone())
    }

    pub fn shortcut(&self) -> Option<&'static str> {
        SHORTCUTS.iter().find(|shortcut| shortcut.command == *self).map(|shortcut| shortcut.name)
    }
}
