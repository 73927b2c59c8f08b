//! What minifb's keys need on macOS: the Command key, and letters that follow the layout's legends.

use std::ops::RangeInclusive;

use minifb::Key;

use crate::player::{Event, HostKey, with_text};

const COMMANDS: [HostKey; 2] =
    [HostKey::Silent(Key::LeftSuper as u32), HostKey::Silent(Key::RightSuper as u32)];
/// AppKit gives the arrows and the function keys these characters.
const NOT_TEXT: RangeInclusive<char> = '\u{F700}'..='\u{F8FF}';

#[derive(Default)]
pub struct Keyboard {
    /// Each key that is down, by its place and by its legend.
    held: Vec<(HostKey, HostKey)>,
}

impl Keyboard {
    pub fn translate(&mut self, events: &[Event]) -> Vec<Event> {
        let mut translated = Vec::new();
        for (event, text) in with_text(events) {
            let has_command = self.held.iter().any(|(place, _)| COMMANDS.contains(place));
            match event {
                // After Cmd+Tab, another program is told of the keys that come up.
                Event::Down(key) if COMMANDS.contains(&key) => {
                    self.held = vec![(key, key)];
                    translated.push(Event::FocusLost);
                }
                Event::Down(_) if has_command && text == Some('v') => {
                    translated.extend([Event::Down(HostKey::Insert), Event::Up(HostKey::Insert)]);
                }
                Event::Down(_) | Event::Text(_) if has_command => {}
                Event::Text(text) if NOT_TEXT.contains(&text) => {}
                Event::Down(place) => {
                    translated.push(Event::Down(self.hold(place, text)));
                    translated.extend(text.filter(|it| !NOT_TEXT.contains(it)).map(Event::Text));
                }
                Event::Up(key) => {
                    let released = self.held.extract_if(.., |(place, _)| *place == key);
                    translated.extend(released.map(|(_, legend)| Event::Up(legend)));
                }
                Event::FocusLost => {
                    self.held.clear();
                    translated.push(event);
                }
                _ => translated.push(event),
            }
        }
        translated
    }

    /// Returns the key by its legend.
    fn hold(&mut self, place: HostKey, text: Option<char>) -> HostKey {
        if let Some(&(_, legend)) = self.held.iter().find(|(held, _)| *held == place) {
            return legend;
        }
        let letter = text.filter(char::is_ascii_alphabetic).map(|it| it.to_ascii_lowercase());
        let legend = letter.map_or(place, |letter| HostKey::Plain(letter as u8));
        self.held.push((place, legend));
        legend
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use Event::{Down, FocusLost, Text, Up};

    #[test]
    fn command_and_v_pastes_and_types_nothing() {
        let v = HostKey::Plain(b'v');
        let events = [Down(COMMANDS[0]), Up(COMMANDS[1]), Down(v), Text('v'), Up(v)];
        let paste = [FocusLost, Down(HostKey::Insert), Up(HostKey::Insert)];
        assert_eq!(Keyboard::default().translate(&events), paste);
    }

    #[test]
    fn no_key_stays_down_after_command_and_tab() {
        let mut keyboard = Keyboard::default();
        let x = HostKey::Plain(b'x');
        let leaving =
            keyboard.translate(&[Down(HostKey::Left), Text('\u{F702}'), Down(COMMANDS[0])]);
        assert_eq!(leaving, [Down(HostKey::Left), FocusLost]);
        let returning = [FocusLost, Down(x), Text('x')];
        assert_eq!(keyboard.translate(&returning), returning);
    }

    #[test]
    fn a_french_a_is_where_an_american_q_is() {
        let [q, a] = [b'q', b'a'].map(HostKey::Plain);
        let events = Keyboard::default().translate(&[Down(q), Text('A'), Up(q)]);
        assert_eq!(events, [Down(a), Text('A'), Up(a)]);
    }
}
