//! From the host's keyboard to the Spectrum's.
//!
//! A symbol is taken from the character that the host's layout makes, never from the key's place, so
//! it comes out as on the keycap. Some keys of some layouts send only a character.

use super::Command;
use super::events::{Event, HostKey, Side};
use super::settings::KeyboardMode;
use super::shortcuts::Modifier;
use crate::basic::charset::{self, ENTER};
use crate::driver::{DELETE_FORWARD, Stroke, chord_of};
use crate::machine::{self, Keys, Stick};

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Action {
    Press(Stroke),
    Repeat(Stroke),
    Release(Stroke),
    Command(Command),
    /// A key, a character or both, for the menu or dialog that is open.
    PanelKey(Option<HostKey>, Option<char>),
}

/// What decides a key's meaning, besides the other keys.
#[derive(Clone, Copy, Default)]
pub struct Context {
    pub mode: KeyboardMode,
    /// If there is one, it and the arrows belong to the joystick.
    pub fire_key: Option<HostKey>,
    pub is_editing: bool,
    pub has_panel: bool,
}

#[derive(Default)]
pub struct Keyboard {
    /// The keys that are down, each with the stroke that it made.
    down: Vec<(HostKey, Option<Stroke>)>,
    /// Keys that went down since the last frame, however briefly.
    tapped: Vec<HostKey>,
    gamepad: Stick,
}

const SHIFTS: [HostKey; 2] = [HostKey::Shift(Side::Left), HostKey::Shift(Side::Right)];
const CONTROLS: [HostKey; 2] = [HostKey::Control(Side::Left), HostKey::Control(Side::Right)];
const ARROWS: [HostKey; 4] = [HostKey::Left, HostKey::Right, HostKey::Down, HostKey::Up];
/// The right one is AltGr on many layouts.
const ALT: [HostKey; 1] = [HostKey::Alt(Side::Left)];

/// Each event, and with a key's the character that it typed.
pub fn with_text(events: &[Event]) -> impl Iterator<Item = (Event, Option<char>)> {
    let mut events = events.iter().copied().peekable();
    std::iter::from_fn(move || match (events.next()?, events.peek()) {
        (event @ Event::Down(key), Some(&Event::Text(text))) if key.makes_text() => {
            events.next().map(|_| (event, Some(text)))
        }
        (event, _) => Some((event, None)),
    })
}

impl Keyboard {
    pub fn forget_taps(&mut self) {
        self.tapped.clear();
    }

    pub fn translate(&mut self, event: Event, text: Option<char>, context: Context) -> Vec<Action> {
        match event {
            Event::Down(key) => self.key_down(key, text, context).into_iter().collect(),
            Event::Text(text) if context.has_panel => vec![Action::PanelKey(None, Some(text))],
            Event::Text(text) => typed(text, context.mode)
                .map_or(Vec::new(), |it| vec![Action::Press(it), Action::Release(it)]),
            Event::Up(_) | Event::FocusLost => {
                let released = self.down.extract_if(.., |(key, _)| {
                    event == Event::FocusLost || event == Event::Up(*key)
                });
                released.filter_map(|(_, stroke)| stroke.map(Action::Release)).collect()
            }
            Event::ChordDown(keys) => vec![Action::Press(Stroke::Chord(keys))],
            Event::ChordUp(keys) => vec![Action::Release(Stroke::Chord(keys))],
            Event::Gamepad(stick) => {
                self.gamepad = stick;
                Vec::new()
            }
            Event::Pointer(..) | Event::Press(..) | Event::Release => Vec::new(),
        }
    }

    fn is_down(&self, keys: &[HostKey]) -> bool {
        self.down.iter().any(|(key, _)| keys.contains(key))
    }

    pub fn is_holding(&self, command: &Command) -> bool {
        let mut keys = self.down.iter().map(|(key, _)| key).chain(&self.tapped);
        keys.any(|&key| Command::of(key, Modifier::Alone).as_ref() == Some(command))
    }

    pub fn shifts(&self, context: Context) -> Keys {
        let is_held = |key: &HostKey| Some(*key) != context.fire_key && self.is_down(&[*key]);
        let held = [(SHIFTS, machine::Key::CAPS), (CONTROLS, machine::Key::SYMBOL)];
        held.into_iter().filter(|(keys, _)| keys.iter().any(is_held)).map(|it| it.1).collect()
    }

    pub fn stick(&self, context: Context) -> Stick {
        let Some(fire_key) = context.fire_key else { return Stick::default() };
        let is_held = |key| self.is_down(&[key]) || self.tapped.contains(&key);
        let [left, right, down, up] = ARROWS.map(is_held);
        let pad = self.gamepad;
        Stick {
            left: left || pad.left,
            right: right || pad.right,
            down: down || pad.down,
            up: up || pad.up,
            fire: is_held(fire_key) || pad.fire,
        }
    }

    fn key_down(&mut self, key: HostKey, text: Option<char>, context: Context) -> Option<Action> {
        let held = self.down.iter().find(|(down, _)| *down == key).map(|&(_, stroke)| stroke);
        if held.is_none() {
            self.down.push((key, None));
            self.tapped.push(key);
        }
        let moves_in_list = matches!(key, HostKey::PageUp | HostKey::PageDown | HostKey::End);
        let command = if context.has_panel && moves_in_list {
            None
        } else {
            self.command(key, text, context)
        };
        match (held, command) {
            (None, Some(command)) => Some(Action::Command(command)),
            (Some(_), Some(_)) => None,
            // Or one press would go through a whole chain of dialogs.
            (Some(_), None) if context.has_panel && key == HostKey::Enter => None,
            _ if context.has_panel => Some(Action::PanelKey(Some(key), text)),
            (Some(stroke), None) => stroke.map(Action::Repeat),
            (None, None) => {
                let stroke = self.stroke(key, text, context)?;
                self.down.last_mut()?.1 = Some(stroke);
                Some(Action::Press(stroke))
            }
        }
    }

    fn command(&self, key: HostKey, text: Option<char>, context: Context) -> Option<Command> {
        let is_paste = key == HostKey::Plain(b'v')
            && (context.mode == KeyboardMode::Pc || context.has_panel)
            && self.shifts(context).contains(machine::Key::SYMBOL)
            && text.is_none_or(char::is_control);
        let modifier = match () {
            () if self.is_down(&ALT) => Modifier::Alt,
            () if self.is_down(&SHIFTS) => Modifier::Shift,
            () => Modifier::Alone,
        };
        Command::of(key, modifier).or(is_paste.then_some(Command::Paste))
    }

    fn stroke(&self, key: HostKey, text: Option<char>, context: Context) -> Option<Stroke> {
        let with_caps = |digit| {
            Some(Stroke::Chord(Keys::from(machine::Key::typing(digit)?) | machine::Key::CAPS))
        };
        let mode = context.mode;
        let is_pc = mode == KeyboardMode::Pc;
        let shifts = self.shifts(context);
        let printed = text.filter(|text| !text.is_control());
        match key {
            _ if context.fire_key.is_some_and(|fire| key == fire || ARROWS.contains(&key)) => None,
            HostKey::Delete => Some(Stroke::Character(DELETE_FORWARD)),
            HostKey::Backspace => with_caps(b'0'),
            HostKey::Home => with_caps(b'1'),
            HostKey::Left => with_caps(b'5'),
            HostKey::Down => with_caps(b'6'),
            HostKey::Up => with_caps(b'7'),
            HostKey::Right => with_caps(b'8'),
            HostKey::Escape => Some(Stroke::Chord(Keys::BREAK)),
            HostKey::Tab => (!self.is_down(&ALT)).then_some(Stroke::Chord(Keys::EXTEND)),
            HostKey::Enter if is_pc => Some(Stroke::Character(ENTER)),
            _ if SHIFTS.contains(&key) || CONTROLS.contains(&key) => {
                (!is_pc && shifts == Keys::EXTEND).then_some(Stroke::Chord(Keys::EXTEND))
            }
            // The French digit row types symbols unless it is shifted. Only an editor wants those.
            HostKey::Plain(digit @ b'0'..=b'9') if is_pc && shifts == Keys::NONE => {
                match printed.and_then(|it| typed(it, mode)) {
                    Some(symbol) if context.is_editing => Some(symbol),
                    _ => Some(Stroke::Character(digit)),
                }
            }
            _ if is_pc && (printed.is_some() || !shifts.contains(machine::Key::SYMBOL)) => {
                // A fire key of Ctrl turns a letter into a control code.
                let legend =
                    if let HostKey::Plain(it) = key { text.and(Some(it.into())) } else { None };
                typed(printed.or(legend)?, mode)
            }
            _ => match keycap(key) {
                Some(key) => Some(Stroke::Chord(shifts | key)),
                None => typed(printed?, mode),
            },
        }
    }
}

fn typed(text: char, mode: KeyboardMode) -> Option<Stroke> {
    let code = charset::from_unicode(text)?;
    match chord_of(code) {
        Some((keys, false)) if mode == KeyboardMode::Spectrum => Some(Stroke::Chord(keys)),
        _ => Some(Stroke::Character(code)),
    }
}

/// The Spectrum key with the same legend.
fn keycap(key: HostKey) -> Option<machine::Key> {
    match key {
        HostKey::Plain(legend) => machine::Key::typing(legend),
        HostKey::Enter => Some(machine::Key::ENTER),
        _ => None,
    }
}
