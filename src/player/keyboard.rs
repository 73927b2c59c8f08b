//! From the host's keyboard to the Spectrum's.
//!
//! A symbol is taken from the character that the host's layout makes, never from the key's place, so
//! it comes out as on the keycap. Some keys of some layouts send only a character.

use super::events::{Event, HostKey, Side};
use super::shortcuts::Command;
use crate::basic::charset::{self, ENTER};
use crate::driver::{Stroke, chord_of};
use crate::machine::{self, Keys, Stick};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum KeyboardMode {
    Pc,
    /// A keyword to a key, with Shift as CAPS SHIFT and Ctrl as SYMBOL SHIFT.
    Spectrum,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Action {
    Press(Stroke),
    Repeat(Stroke),
    Release(Stroke),
    Command(Command),
}

pub struct Keyboard {
    pub mode: KeyboardMode,
    /// The arrows and Tab belong to the joystick.
    pub has_joystick: bool,
    /// The keys that are down, each with the stroke that it made.
    down: Vec<(HostKey, Option<Stroke>)>,
    /// Keys that went down in the last batch of events, however briefly.
    tapped: Vec<HostKey>,
}

const SHIFTS: [HostKey; 2] = [HostKey::Shift(Side::Left), HostKey::Shift(Side::Right)];
const CONTROLS: [HostKey; 2] = [HostKey::Control(Side::Left), HostKey::Control(Side::Right)];
const STICK: [HostKey; 5] =
    [HostKey::Left, HostKey::Right, HostKey::Down, HostKey::Up, HostKey::Tab];

impl Keyboard {
    pub fn new(mode: KeyboardMode) -> Self {
        Self { mode, has_joystick: false, down: Vec::new(), tapped: Vec::new() }
    }

    pub fn translate(&mut self, events: &[Event]) -> Vec<Action> {
        let (mut actions, mut events) = (Vec::new(), events.iter().copied().peekable());
        self.tapped.clear();
        while let Some(event) = events.next() {
            match event {
                Event::Down(key) => {
                    let text =
                        events.next_if(|next| matches!(next, Event::Text(_)) && makes_text(key));
                    actions.extend(self.key_down(
                        key,
                        if let Some(Event::Text(text)) = text { Some(text) } else { None },
                    ));
                }
                Event::Text(text) => {
                    actions.extend(
                        self.typed(text)
                            .into_iter()
                            .flat_map(|it| [Action::Press(it), Action::Release(it)]),
                    );
                }
                Event::Up(_) | Event::FocusLost => {
                    let released = self.down.extract_if(.., |(key, _)| {
                        event == Event::FocusLost || event == Event::Up(*key)
                    });
                    actions.extend(released.filter_map(|(_, stroke)| stroke.map(Action::Release)));
                }
                Event::Pointer(..) | Event::Press(..) | Event::Release(_) => {}
            }
        }
        actions
    }

    fn is_down(&self, keys: &[HostKey]) -> bool {
        self.down.iter().any(|(key, _)| keys.contains(key))
    }

    pub fn is_holding(&self, command: Command) -> bool {
        self.down
            .iter()
            .map(|(key, _)| key)
            .chain(&self.tapped)
            .any(|&key| Command::of(key, false) == Some(command))
    }

    pub fn shifts(&self) -> Keys {
        let held = [(SHIFTS, machine::Key::CAPS), (CONTROLS, machine::Key::SYMBOL)];
        held.into_iter().filter(|(keys, _)| self.is_down(keys)).map(|(_, shift)| shift).collect()
    }

    pub fn stick(&self) -> Stick {
        let [left, right, down, up, fire] = STICK
            .map(|key| self.has_joystick && (self.is_down(&[key]) || self.tapped.contains(&key)));
        Stick { left, right, down, up, fire }
    }

    fn key_down(&mut self, key: HostKey, text: Option<char>) -> Option<Action> {
        if let Some(&(_, stroke)) = self.down.iter().find(|(down, _)| *down == key) {
            return stroke.map(Action::Repeat);
        }
        self.down.push((key, None));
        self.tapped.push(key);
        let is_paste = key == HostKey::Plain(b'v')
            && self.mode == KeyboardMode::Pc
            && self.is_down(&CONTROLS)
            && text.is_none_or(char::is_control);
        if let Some(command) =
            Command::of(key, self.is_down(&SHIFTS)).or(is_paste.then_some(Command::Paste))
        {
            return Some(Action::Command(command));
        }
        let stroke = self.stroke(key, text)?;
        self.down.last_mut()?.1 = Some(stroke);
        Some(Action::Press(stroke))
    }

    fn stroke(&self, key: HostKey, text: Option<char>) -> Option<Stroke> {
        let with_caps = |digit| {
            Some(Stroke::Chord(Keys::from(machine::Key::typing(digit)?) | machine::Key::CAPS))
        };
        let (is_pc, printed) =
            (self.mode == KeyboardMode::Pc, text.filter(|text| !text.is_control()));
        match key {
            _ if self.has_joystick && STICK.contains(&key) => None,
            HostKey::Backspace | HostKey::Delete => with_caps(b'0'),
            HostKey::Home => with_caps(b'1'),
            HostKey::Left => with_caps(b'5'),
            HostKey::Down => with_caps(b'6'),
            HostKey::Up => with_caps(b'7'),
            HostKey::Right => with_caps(b'8'),
            HostKey::Escape => Some(Stroke::Chord(Keys::BREAK)),
            HostKey::Tab => {
                (!self.is_down(&[HostKey::Alt(Side::Left)])).then_some(Stroke::Chord(Keys::EXTEND))
            }
            HostKey::Enter if is_pc => Some(Stroke::Character(ENTER)),
            _ if SHIFTS.contains(&key) || CONTROLS.contains(&key) => {
                (!is_pc && self.shifts() == Keys::EXTEND).then_some(Stroke::Chord(Keys::EXTEND))
            }
            _ if is_pc && (printed.is_some() || !self.is_down(&CONTROLS)) => self.typed(printed?),
            _ => match keycap(key) {
                Some(key) => Some(Stroke::Chord(self.shifts() | key)),
                None => self.typed(printed?),
            },
        }
    }

    fn typed(&self, text: char) -> Option<Stroke> {
        let code = charset::from_unicode(text)?;
        match chord_of(code) {
            Some((keys, false)) if self.mode == KeyboardMode::Spectrum => Some(Stroke::Chord(keys)),
            _ => Some(Stroke::Character(code)),
        }
    }
}

/// A character after any other key came from a key that sent no event of its own.
fn makes_text(key: HostKey) -> bool {
    use HostKey::{Backspace, Delete, Enter, Escape, Other, Plain, Tab};
    matches!(key, Plain(_) | Other(_) | Enter | Tab | Escape | Backspace | Delete)
}

/// The Spectrum key with the same legend.
fn keycap(key: HostKey) -> Option<machine::Key> {
    match key {
        HostKey::Plain(legend) => machine::Key::typing(legend),
        HostKey::Enter => Some(machine::Key::ENTER),
        _ => None,
    }
}
