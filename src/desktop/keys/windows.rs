//! From Windows' keyboard messages to the player's events. minifb names a key by its place, but a
//! virtual-key code follows the legend that the layout gives it.

use super::NAMED;
use crate::player::{Event, HostKey, Side};

#[derive(Clone, Copy)]
pub enum KeyMessage {
    /// `is_right` tells the two Shift, Ctrl or Alt keys apart.
    Key {
        code: u8,
        is_right: bool,
        is_down: bool,
    },
    Character(char),
    /// The accent of a dead key.
    Accent(char),
}

#[derive(Default)]
pub struct Keyboard {
    /// It has been typed already, and Windows will join it to the next character.
    accent: Option<char>,
}

impl Keyboard {
    pub fn add(&mut self, message: KeyMessage, events: &mut Vec<Event>) {
        match message {
            KeyMessage::Key { code, is_right, is_down } => {
                match (host_key(code, if is_right { Side::Right } else { Side::Left }), is_down) {
                    // AltGr comes as the left Ctrl and then the right Alt.
                    (key @ HostKey::Alt(Side::Right), true) => {
                        events.pop_if(|last| *last == Event::Down(HostKey::Control(Side::Left)));
                        events.push(Event::Down(key));
                    }
                    // Of two Shifts that are down, only the last is reported to come up.
                    (HostKey::Shift(_), false) => {
                        events.extend([Side::Left, Side::Right].map(HostKey::Shift).map(Event::Up));
                    }
                    (key, true) => events.push(Event::Down(key)),
                    (key, false) => events.push(Event::Up(key)),
                }
            }
            KeyMessage::Accent(accent) => {
                self.accent = Some(accent);
                events.push(Event::Text(match accent {
                    '´' => '\'',
                    '¨' => '"',
                    other => other,
                }));
            }
            KeyMessage::Character(text) => match (self.accent.take(), events.last()) {
                (Some(accent), _) if text == accent || text == ' ' => {}
                // The Spectrum has no `ê`, so that was `^` and then `e`.
                (Some(_), Some(&Event::Down(HostKey::Plain(letter @ b'a'..=b'z')))) => {
                    let capital = letter.to_ascii_uppercase();
                    events.push(Event::Text(
                        if text.is_uppercase() { capital } else { letter }.into(),
                    ));
                }
                _ => events.push(Event::Text(text)),
            },
        }
    }
}

/// The codes are the `VK_` constants of `winuser.h`.
fn host_key(code: u8, side: Side) -> HostKey {
    match code {
        b'0'..=b'9' | b'A'..=b'Z' => HostKey::Plain(code.to_ascii_lowercase()),
        0x70..=0x7E => HostKey::Function(code - 0x6F),
        0x10 => HostKey::Shift(side),
        0x11 => HostKey::Control(side),
        0x12 => HostKey::Alt(side),
        // Caps Lock, the two Windows keys, and Num Lock.
        0x14 | 0x5B | 0x5C | 0x90 => HostKey::Silent(code.into()),
        _ => NAMED.iter().find(|it| it.2 == code).map_or(HostKey::Other(code.into()), |it| it.0),
    }
}

#[cfg(test)]
mod tests {
    use super::KeyMessage::{Accent, Character};
    use super::*;

    fn down(code: u8, is_right: bool) -> KeyMessage {
        KeyMessage::Key { code, is_right, is_down: true }
    }

    fn events_of(messages: &[KeyMessage]) -> Vec<Event> {
        let mut keyboard = Keyboard::default();
        let mut events = Vec::new();
        messages.iter().for_each(|&message| keyboard.add(message, &mut events));
        events
    }

    #[test]
    fn a_dead_key_loses_no_character_and_adds_none() {
        let dead = [down(0xDD, false), Accent('^')];
        let cases = [
            (vec![down(b'N', false), Character('^'), Character('n')], "^n"),
            (vec![down(b'E', false), Character('Ê')], "^E"),
            (vec![down(b' ', false), Character('^'), down(b'X', false), Character('x')], "^x"),
        ];
        for (rest, expected) in cases {
            let events = events_of(&[&dead[..], &rest].concat());
            let text = |event| if let Event::Text(text) = event { Some(text) } else { None };
            assert_eq!(events.into_iter().filter_map(text).collect::<String>(), expected);
        }
    }

    #[test]
    fn alt_gr_is_not_symbol_shift() {
        let events =
            events_of(&[down(0x11, false), down(0x12, true), down(b'Q', false), Character('@')]);
        let keys = [HostKey::Alt(Side::Right), HostKey::Plain(b'q')].map(Event::Down);
        assert_eq!(events, [keys[0], keys[1], Event::Text('@')]);
    }
}
