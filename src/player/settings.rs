//! The choices that are remembered from one run to the next.

use super::events::{HostKey, Side};
use crate::error::{Error, Result};
use crate::machine::{Joystick, Key, Keys, Model, Stereo, Stick};

pub const LOUDEST: u8 = 10;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, strum::EnumString, strum::Display)]
#[strum(serialize_all = "lowercase", ascii_case_insensitive)]
pub enum KeyboardMode {
    #[default]
    Pc,
    /// A keyword to a key, with Shift as CAPS SHIFT and Ctrl as SYMBOL SHIFT.
    Spectrum,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Settings {
    /// For files that do not ask for a machine.
    pub machine: Model,
    /// As a multiple of a real Spectrum's.
    pub speed: f64,
    pub volume: u8,
    pub is_muted: bool,
    pub stereo: Stereo,
    pub keyboard: KeyboardMode,
    pub joystick: JoystickKind,
    pub fire_key: FireKey,
    pub is_full_screen: bool,
    /// The picture grows only by whole multiples, and so may not fill the window.
    pub has_whole_pixels: bool,
    /// In pixels, once the user has resized it.
    pub window_size: Option<(u16, u16)>,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            machine: Model::Spectrum48,
            speed: 1.0,
            volume: 7,
            is_muted: false,
            stereo: Stereo::Mono,
            keyboard: KeyboardMode::Pc,
            joystick: JoystickKind::None,
            fire_key: FireKey::ALL[0],
            is_full_screen: false,
            has_whole_pixels: false,
            window_size: None,
        }
    }
}

impl Settings {
    /// From 0 to 1. Ears hear in ratios, so equal steps of volume are not equal steps of level.
    pub fn sound_level(&self) -> f32 {
        let volume = if self.is_muted { 0 } else { self.volume };
        (f32::from(volume) / f32::from(LOUDEST)).powi(2)
    }
}

/// What the arrows, the fire key and a gamepad work.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum JoystickKind {
    None,
    Interface(Joystick),
    /// What the keys for up, down, left, right and fire type.
    Keys([u8; 5]),
}

impl JoystickKind {
    pub const CURSOR: Self = Self::Keys(*b"76580");
    pub const QAOP: Self = Self::Keys(*b"qaop ");

    /// Each with its name in options and settings, and its name in the menu.
    pub const NAMED: [(Self, &str, &str); 6] = [
        (Self::None, "none", "No joystick"),
        (Self::Interface(Joystick::Kempston), "kempston", "Kempston"),
        (Self::Interface(Joystick::Sinclair), "sinclair", "Sinclair, keys 6 to 0"),
        (Self::Interface(Joystick::Sinclair2), "sinclair2", "Sinclair, keys 1 to 5"),
        (Self::CURSOR, "cursor", "Cursor"),
        (Self::QAOP, "qaop", "Q, A, O, P and Space"),
    ];

    pub fn named(name: &str) -> Result<Self> {
        if let Some(keys) = name.strip_prefix("keys:") {
            return Self::of_keys(keys);
        }
        let known = Self::NAMED.iter().find(|it| it.1 == name).map(|it| it.0);
        known.or(Joystick::named(name).ok().map(Self::Interface)).ok_or_else(|| {
            let names = Self::NAMED.map(|it| it.1).join(", ");
            Error::input(format!("the joysticks are {names}, and five keys such as keys:qaopm"))
        })
    }

    pub fn of_keys(text: &str) -> Result<Self> {
        let keys = <[u8; 5]>::try_from(text.to_ascii_lowercase().as_bytes()).ok();
        let keys = keys.filter(|keys| keys.iter().all(|&key| Key::typing(key).is_some()));
        let usage = "give five letters, digits or spaces: up, down, left, right and fire";
        keys.map(Self::Keys).ok_or(Error::input(usage))
    }

    pub fn name(self) -> String {
        match (Self::NAMED.iter().find(|it| it.0 == self), self) {
            (None, Self::Keys(keys)) => format!("keys:{}", String::from_utf8_lossy(&keys)),
            (known, _) => known.map_or("none", |it| it.1).into(),
        }
    }

    pub(super) fn of_interface(interface: Option<Joystick>) -> Self {
        interface.map_or(Self::None, Self::Interface)
    }

    pub fn interface(self) -> Option<Joystick> {
        if let Self::Interface(joystick) = self { Some(joystick) } else { None }
    }

    /// The keys that the stick holds down. An interface presses its own.
    pub(super) fn keys(self, Stick { left, right, down, up, fire }: Stick) -> Keys {
        let Self::Keys(keys) = self else { return Keys::NONE };
        let closed = keys.into_iter().zip([up, down, left, right, fire]).filter(|it| it.1);
        closed.filter_map(|(key, _)| Key::typing(key)).collect()
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct FireKey {
    pub(super) key: HostKey,
    pub name: &'static str,
}

impl FireKey {
    pub const Z: Self = Self { key: HostKey::Plain(b'z'), name: "Z" };
    pub const ALL: [Self; 5] = [
        Self { key: HostKey::Tab, name: "Tab" },
        Self { key: HostKey::Plain(b' '), name: "Space" },
        Self { key: HostKey::Control(Side::Left), name: "Left Ctrl" },
        Self { key: HostKey::Control(Side::Right), name: "Right Ctrl" },
        Self::Z,
    ];
}
