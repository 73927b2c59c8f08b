//! From minifb's keys to the player's.

#[cfg(any(target_os = "macos", test))]
pub mod macos;
#[cfg(any(windows, test))]
pub mod windows;

use minifb::Key;

use crate::player::{HostKey, Side};

pub fn host_key(key: Key) -> HostKey {
    // minifb numbers the digits, the letters and the function keys in that order, from 0.
    let number = key as u32;
    if let Some(legend) = char::from_digit(number, 36) {
        return HostKey::Plain(legend as u8);
    }
    if (Key::F1..=Key::F15).contains(&key) {
        return HostKey::Function((1 + number - Key::F1 as u32) as u8);
    }
    match key {
        Key::Space => HostKey::Plain(b' '),
        Key::LeftShift => HostKey::Shift(Side::Left),
        Key::RightShift => HostKey::Shift(Side::Right),
        Key::LeftCtrl => HostKey::Control(Side::Left),
        Key::RightCtrl => HostKey::Control(Side::Right),
        Key::LeftAlt => HostKey::Alt(Side::Left),
        Key::RightAlt => HostKey::Alt(Side::Right),
        Key::Enter | Key::NumPadEnter => HostKey::Enter,
        Key::Tab => HostKey::Tab,
        Key::Escape => HostKey::Escape,
        Key::Backspace => HostKey::Backspace,
        Key::Delete => HostKey::Delete,
        Key::Insert => HostKey::Insert,
        Key::Home => HostKey::Home,
        Key::End => HostKey::End,
        Key::Menu => HostKey::Menu,
        Key::PageUp => HostKey::PageUp,
        Key::PageDown => HostKey::PageDown,
        Key::Pause => HostKey::Pause,
        Key::Left => HostKey::Left,
        Key::Right => HostKey::Right,
        Key::Up => HostKey::Up,
        Key::Down => HostKey::Down,
        Key::LeftSuper | Key::RightSuper | Key::CapsLock | Key::NumLock => HostKey::Silent(number),
        _ => HostKey::Other(number),
    }
}
