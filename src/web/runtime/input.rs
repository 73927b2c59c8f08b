//! From the browser's keys, pointers and gamepads to the player's events.

use serde::Deserialize;

use crate::driver::{chord, parse_keys};
use crate::machine::Stick;
use crate::player::{Button, Event, HostKey, Side, Spot};

#[derive(Deserialize)]
#[serde(rename_all = "camelCase", rename_all_fields = "camelCase")]
pub enum Input {
    /// As in a `KeyboardEvent`: `code` is the key's place, and `key` is what it means.
    KeyDown {
        code: String,
        key: String,
    },
    KeyUp {
        code: String,
    },
    /// It came with no key, as from a dead key or an input method.
    Text {
        text: String,
    },
    /// Keys of the page's own Spectrum keyboard, written as for `--keys`.
    Chord {
        keys: String,
        is_down: bool,
    },
    /// In the picture's pixels, from its top left.
    Pointer {
        x: f64,
        y: f64,
    },
    PointerLeft {},
    Press {
        x: f64,
        y: f64,
        is_right: bool,
    },
    Release {},
    Stick {
        left: bool,
        right: bool,
        up: bool,
        down: bool,
        fire: bool,
    },
    FocusLost {},
}

/// Events that the player has yet to be given.
#[derive(Default)]
pub struct Inputs {
    events: Vec<Event>,
    /// By place, because what a key means may change while it is down.
    held: Vec<(String, HostKey)>,
    other_keys: u32,
}

impl Inputs {
    pub fn add(&mut self, input: Input) {
        let spot_at = |x: f64, y: f64| Spot::in_picture(x.floor() as i32, y.floor() as i32);
        let button = |is_right| if is_right { Button::Right } else { Button::Left };
        match input {
            Input::KeyDown { code, key } => self.key_down(code, &key),
            Input::KeyUp { code } => {
                let released = self.held.extract_if(.., |(held, _)| *held == code);
                self.events.extend(released.map(|(_, key)| Event::Up(key)));
            }
            Input::Text { text } => self.events.extend(text.chars().map(Event::Text)),
            Input::Chord { keys, is_down } => {
                let event = if is_down { Event::ChordDown } else { Event::ChordUp };
                self.events.extend(parse_keys(&keys).map(|strokes| event(chord(&strokes))));
            }
            Input::Pointer { x, y } => self.events.push(Event::Pointer(spot_at(x, y))),
            Input::PointerLeft {} => self.events.push(Event::Pointer(Spot::Outside)),
            Input::Press { x, y, is_right } => {
                self.events.push(Event::Press(button(is_right), spot_at(x, y)));
            }
            Input::Release {} => self.events.push(Event::Release),
            Input::Stick { left, right, up, down, fire } => {
                self.events.push(Event::Gamepad(Stick { left, right, down, up, fire }));
            }
            Input::FocusLost {} => {
                self.held.clear();
                self.events.push(Event::FocusLost);
            }
        }
    }

    pub fn take(&mut self) -> Vec<Event> {
        std::mem::take(&mut self.events)
    }

    fn key_down(&mut self, code: String, meaning: &str) {
        let text = meaning.parse::<char>().ok();
        let key = match self.held.iter().find(|(held, _)| *held == code) {
            Some(&(_, key)) => key,
            None => {
                self.other_keys = self.other_keys.wrapping_add(1);
                let other = text.map(|_| HostKey::Other(self.other_keys));
                let Some(key) = host_key(&code, meaning).or(other) else { return };
                self.held.push((code, key));
                key
            }
        };
        self.events.extend([Some(Event::Down(key)), text.map(Event::Text)].into_iter().flatten());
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
