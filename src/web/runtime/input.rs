//! From the browser's keys, pointers and gamepads to the player's events.

use std::collections::HashMap;

use serde::Deserialize;

use crate::driver::{chord, parse_keys};
use crate::machine::Stick;
use crate::player::{Button, Event, HostKey, Side, Spot};

/// As in a `KeyboardEvent`, `code` is a key's place and `key` is what it means. `Text` came with no
/// key, as from a dead key. A `Chord` is of the page's own Spectrum keyboard, written as for
/// `--keys`. Places are in the picture's pixels, from its top left.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase", rename_all_fields = "camelCase")]
pub enum Input {
    KeyDown { code: String, key: String },
    KeyUp { code: String },
    Text { text: String },
    Chord { keys: String, is_down: bool },
    Pointer { x: f64, y: f64 },
    PointerLeft {},
    Press { x: f64, y: f64, is_right: bool },
    Release {},
    Stick { left: bool, right: bool, up: bool, down: bool, fire: bool },
    FocusLost {},
}

#[derive(Default)]
pub struct Keyboard {
    /// By place, because what a key means may change while it is down.
    held: HashMap<String, HostKey>,
    other_keys: u32,
}

impl Keyboard {
    pub fn events(&mut self, input: Input) -> Vec<Event> {
        let spot_at = |x: f64, y: f64| Spot::in_picture(x.floor() as i32, y.floor() as i32);
        match input {
            Input::KeyDown { code, key } => self.key_down(code, &key),
            Input::KeyUp { code } => Vec::from_iter(self.held.remove(&code).map(Event::Up)),
            Input::Text { text } => text.chars().map(Event::Text).collect(),
            Input::Chord { keys, is_down } => {
                let event = if is_down { Event::ChordDown } else { Event::ChordUp };
                Vec::from_iter(parse_keys(&keys).map(|strokes| event(chord(&strokes))))
            }
            Input::Pointer { x, y } => vec![Event::Pointer(spot_at(x, y))],
            Input::PointerLeft {} => vec![Event::Pointer(Spot::Outside)],
            Input::Press { x, y, is_right } => {
                vec![Event::Press(
                    if is_right { Button::Right } else { Button::Left },
                    spot_at(x, y),
                )]
            }
            Input::Release {} => vec![Event::Release],
            Input::Stick { left, right, up, down, fire } => {
                vec![Event::Gamepad(Stick { left, right, down, up, fire })]
            }
            Input::FocusLost {} => {
                self.held.clear();
                vec![Event::FocusLost]
            }
        }
    }

    fn key_down(&mut self, code: String, meaning: &str) -> Vec<Event> {
        let text = meaning.parse::<char>().ok();
        self.other_keys = self.other_keys.wrapping_add(1);
        let other = text.map(|_| HostKey::Other(self.other_keys));
        let Some(key) = self.held.get(&code).copied().or(host_key(&code, meaning)).or(other) else {
            return Vec::new();
        };
        self.held.insert(code, key);
        [Event::Down(key)].into_iter().chain(text.map(Event::Text)).collect()
    }
}

/// The keys that would open the window's menus and dialogs are left out.
fn host_key(code: &str, meaning: &str) -> Option<HostKey> {
    let side = if code.ends_with("Right") { Side::Right } else { Side::Left };
    Some(match (code.strip_prefix("Digit").map(str::as_bytes), meaning) {
        (Some(&[digit]), _) => HostKey::Plain(digit),
        (_, "Shift") => HostKey::Shift(side),
        (_, "Control") => HostKey::Control(side),
        (_, "Enter") => HostKey::Enter,
        (_, "Escape") => HostKey::Escape,
        (_, "Backspace") => HostKey::Backspace,
        (_, "Delete") => HostKey::Delete,
        (_, "Home") => HostKey::Home,
        (_, "ArrowLeft") => HostKey::Left,
        (_, "ArrowRight") => HostKey::Right,
        (_, "ArrowUp") => HostKey::Up,
        (_, "ArrowDown") => HostKey::Down,
        (_, "F7") => HostKey::Function(7),
        (_, "F8") => HostKey::Function(8),
        _ => match meaning.as_bytes() {
            &[plain] if plain == b' ' || plain.is_ascii_alphabetic() => {
                HostKey::Plain(plain.to_ascii_lowercase())
            }
            _ => return None,
        },
    })
}
