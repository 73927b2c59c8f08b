//! minifb reports a key only if a US keyboard has its symbol. Of the French `é` it gives just the
//! character, so nobody can tell when it is let go, and of a dead key it gives nothing. The server's
//! own events fill those gaps.

use std::collections::{HashMap, HashSet, VecDeque};

use crate::player::{Event, HostKey};

/// Each keycode's symbols: plain, shifted, two for a second layout, and two with AltGr.
pub type Keymap = HashMap<u8, Vec<u32>>;

const SHIFT: u16 = 1;
const ALT_GR: u16 = 0x80;
/// The dead keys whose accents the Spectrum has: acute, circumflex, tilde and diaeresis.
const ACCENTS: [(u32, char); 4] = [(0xFE51, '\''), (0xFE52, '^'), (0xFE53, '~'), (0xFE57, '"')];
/// Added to a keycode, it makes a number that is none of minifb's.
const FIRST_UNNAMED: u32 = 1000;

#[derive(Clone, Copy, PartialEq)]
enum Change {
    /// With the batches of events that it has waited for its character.
    Down {
        code: u8,
        age: u8,
    },
    Dead(char),
    Up {
        code: u8,
        time: u32,
    },
}

#[derive(Default)]
pub struct Keyboard {
    pub keymap: Keymap,
    changes: VecDeque<Change>,
    /// The keys that the server has said are down.
    down: HashSet<u8>,
    /// The keys that we have reported as down.
    held: HashMap<u8, HostKey>,
    /// People follow a dead key with a space, to get the accent by itself.
    follows_accent: bool,
}

impl Keyboard {
    pub fn press(&mut self, code: u8, modifiers: u16, time: u32) {
        self.down.insert(code);
        // A held key repeats as a release and a press at the same instant.
        let is_repeat =
            self.changes.pop_back_if(|last| *last == Change::Up { code, time }).is_some();
        let level = usize::from(modifiers & SHIFT) + if modifiers & ALT_GR == 0 { 0 } else { 4 };
        match ACCENTS.iter().find(|it| self.symbols(code).get(level) == Some(&it.0)) {
            Some(_) if is_repeat => {}
            Some(&(_, accent)) => self.changes.push_back(Change::Dead(accent)),
            None => self.changes.push_back(Change::Down { code, age: 0 }),
        }
    }

    pub fn release(&mut self, code: u8, time: u32) {
        // The server may send a release just before a first press too, which is no repeat.
        if self.down.remove(&code) {
            self.changes.push_back(Change::Up { code, time });
        }
    }

    fn symbols(&self, code: u8) -> &[u32] {
        self.keymap.get(&code).map_or(&[], Vec::as_slice)
    }

    /// minifb's events, with the missing ones in their places.
    pub fn merge(&mut self, events: Vec<Event>) -> Vec<Event> {
        let mut merged = Vec::new();
        for event in events {
            match event {
                Event::Text(text) => self.add_text(text, &mut merged),
                _ => merged.push(event),
            }
        }
        // A press may have reached us before minifb, so it waits one batch for its character.
        let is_fresh = |change: &Change| matches!(change, Change::Down { age: 0, .. });
        let fresh = self.changes.iter().position(is_fresh).unwrap_or(self.changes.len());
        self.report(fresh, &mut merged);
        for change in &mut self.changes {
            if let Change::Down { age, .. } = change {
                *age = 1;
            }
        }
        merged
    }

    fn add_text(&mut self, text: char, merged: &mut Vec<Event>) {
        let named = merged.pop_if(|last| matches!(last, Event::Down(key) if key.makes_text()));
        // Latin-1 symbols are numbered as their characters, and Enter's and the like from FF00.
        let symbol = u32::from(text) + if text.is_control() { 0xFF00 } else { 0 };
        let typist = self.changes.iter().enumerate().find_map(|(index, change)| match *change {
            Change::Down { code, .. } if self.symbols(code).contains(&symbol) => {
                Some((index, code))
            }
            _ => None,
        });
        let Some((index, code)) = typist else {
            return merged.extend(named.into_iter().chain([Event::Text(text)]));
        };
        self.report(index, merged);
        self.changes.pop_front();
        if std::mem::take(&mut self.follows_accent) && text == ' ' {
            return;
        }
        let ours = match (self.symbols(code), named) {
            (&[_, digit @ 0x30..=0x39, ..], None | Some(Event::Down(HostKey::Other(_))))
                if code < 20 =>
            {
                Some(HostKey::Plain(digit as u8))
            }
            (_, None) => Some(HostKey::Other(FIRST_UNNAMED + u32::from(code))),
            (_, Some(_)) => None,
        };
        self.held.extend(ours.map(|key| (code, key)));
        merged.extend(ours.map(Event::Down).or(named).into_iter().chain([Event::Text(text)]));
    }

    /// Takes so many changes from the front, and reports those that minifb knows nothing of.
    fn report(&mut self, count: usize, merged: &mut Vec<Event>) {
        for change in self.changes.drain(..count) {
            match change {
                // Pressed twice, a dead key gives its accent once.
                Change::Dead(_) if std::mem::take(&mut self.follows_accent) => {}
                Change::Dead(accent) => {
                    self.follows_accent = true;
                    merged.push(Event::Text(accent));
                }
                Change::Up { code, .. } => merged.extend(self.held.remove(&code).map(Event::Up)),
                Change::Down { .. } => {}
            }
        }
    }
}
