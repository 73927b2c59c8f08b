//! From minifb's keys to the player's.

#[cfg(any(target_os = "macos", test))]
pub mod macos;
#[cfg(any(windows, test))]
pub mod windows;

use minifb::Key;

use crate::player::{HostKey, Side};

/// The keys that have names, each as minifb calls it and by its `VK_` code in Windows' `winuser.h`.
const NAMED: [(HostKey, Key, u8); 17] = [
    (HostKey::Plain(b' '), Key::Space, 0x20),
    (HostKey::Enter, Key::Enter, 0x0D),
    (HostKey::Tab, Key::Tab, 0x09),
    (HostKey::Escape, Key::Escape, 0x1B),
    (HostKey::Backspace, Key::Backspace, 0x08),
    (HostKey::Delete, Key::Delete, 0x2E),
    (HostKey::Insert, Key::Insert, 0x2D),
    (HostKey::Home, Key::Home, 0x24),
    (HostKey::End, Key::End, 0x23),
    (HostKey::Menu, Key::Menu, 0x5D),
    (HostKey::PageUp, Key::PageUp, 0x21),
    (HostKey::PageDown, Key::PageDown, 0x22),
    (HostKey::Pause, Key::Pause, 0x13),
    (HostKey::Left, Key::Left, 0x25),
    (HostKey::Up, Key::Up, 0x26),
    (HostKey::Right, Key::Right, 0x27),
    (HostKey::Down, Key::Down, 0x28),
];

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
        Key::LeftShift => HostKey::Shift(Side::Left),
        Key::RightShift => HostKey::Shift(Side::Right),
        Key::LeftCtrl => HostKey::Control(Side::Left),
        Key::RightCtrl => HostKey::Control(Side::Right),
        Key::LeftAlt => HostKey::Alt(Side::Left),
        Key::RightAlt => HostKey::Alt(Side::Right),
        Key::NumPadEnter => HostKey::Enter,
        Key::LeftSuper | Key::RightSuper | Key::CapsLock | Key::NumLock => HostKey::Silent(number),
        _ => NAMED.iter().find(|it| it.1 == key).map_or(HostKey::Other(number), |it| it.0),
    }
}
