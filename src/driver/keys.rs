//! Key strings such as `42{ENTER}`, and which keys type which character.

use crate::basic::Button;
use crate::basic::charset::{self, ENTER};
use crate::error::Error;
use crate::machine::{BASIC_ROM, Key, Keys, Mouse};

/// One thing that a person does.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stroke {
    Chord(Keys),
    /// A character as a PC types it. The editor gets the character, whatever mode its cursor is in;
    /// anything else gets the keys.
    Character(u8),
    /// The mouse's place, with a button down.
    Click(Mouse),
}

/// As a [`Stroke::Character`], it deletes the character after the editor's cursor. Anything but the
/// editor gets the keys for DELETE.
pub const DELETE_FORWARD: u8 = 0x1F;

/// Names for what CAPS SHIFT makes of a key.
const SHIFTED: [(&str, u8); 7] = [
    ("DELETE", b'0'),
    ("BREAK", b' '),
    ("EDIT", b'1'),
    ("UP", b'7'),
    ("DOWN", b'6'),
    ("LEFT", b'5'),
    ("RIGHT", b'8'),
];
const NAMED: [(&str, Key); 4] =
    [("CAPS", Key::CAPS), ("SYMBOL", Key::SYMBOL), ("ENTER", Key::ENTER), ("SPACE", Key::SPACE)];

/// What a letter or digit key types in each mode, from the ROM's tables.
pub struct Legends {
    pub keyword: Option<u8>,
    pub symbol: u8,
    pub extended: Option<u8>,
    pub extended_symbol: u8,
}

impl Legends {
    pub fn of(key: u8) -> Option<Self> {
        let from = |first: u8, table: usize| BASIC_ROM[table + usize::from(key - first)];
        match key {
            b'a'..=b'z' => Some(Self {
                keyword: Some(key - b'a' + 0xE6),
                symbol: from(b'a', 0x026A),
                extended: Some(from(b'a', 0x022C)),
                extended_symbol: from(b'a', 0x0246),
            }),
            b'0'..=b'9' => Some(Self {
                keyword: None,
                symbol: b"_!@#$%&'()"[usize::from(key - b'0')],
                extended: None,
                extended_symbol: from(b'0', 0x0284),
            }),
            _ => None,
        }
    }
}

/// The keys that type a character, and whether they need extended mode first.
pub fn chord_of(code: u8) -> Option<(Keys, bool)> {
    if code == DELETE_FORWARD {
        return Some((Keys::from(Key::typing(b'0')?) | Key::CAPS, false));
    }
    if let Some(key) = Key::typing(code.to_ascii_lowercase()) {
        return Some((
            if code.is_ascii_uppercase() { Keys::from(key) | Key::CAPS } else { key.into() },
            false,
        ));
    }
    (b'0'..=b'z').find_map(|key| {
        let legends =
            Legends::of(key).filter(|it| code == it.symbol || code == it.extended_symbol)?;
        Some((Keys::from(Key::typing(key)?) | Key::SYMBOL, code != legends.symbol))
    })
}

/// The error is the offset of the fault in `text`, and what it is.
pub fn parse_keys(text: &str) -> Result<Vec<Stroke>, (usize, Error)> {
    let mut chords = Vec::new();
    let mut rest = text;
    while let Some(character) = rest.chars().next() {
        let at = text.len() - rest.len();
        if character == '{' && !rest.starts_with("{{") {
            let unclosed = || (at, Error::input("this `{` is not closed; `{{` is a brace"));
            let (names, after) = rest[1..].split_once('}').ok_or_else(unclosed)?;
            chords.push(
                names
                    .split('+')
                    .map(named)
                    .collect::<Result<_, _>>()
                    .map_err(|cause| (at, cause))?,
            );
            rest = after;
        } else {
            let (keys, is_extended) =
                code_of(character).and_then(chord_of).ok_or_else(|| (at, no_key(character)))?;
            chords.extend(is_extended.then_some(Keys::EXTEND).into_iter().chain([keys]));
            rest = &rest[if character == '{' { 2 } else { character.len_utf8() }..];
        }
    }
    Ok(chords.into_iter().map(Stroke::Chord).collect())
}

/// What a listing's button presses.
pub fn keys_of(button: &Button) -> crate::error::Result<Vec<Stroke>> {
    parse_keys(&button.keys)
        .map_err(|(_, cause)| Error::input(format!("in `# button: {button}`, {cause}")))
}

/// The keys of a key string, as a person would name them: `1q{ENTER}` is 1, Q and ENTER.
pub fn key_names(text: &str) -> Vec<String> {
    let name = |stroke| match write_chord(chord(&[stroke])) {
        name if name == " " => "SPACE".into(),
        name if name.len() == 1 => name.to_uppercase(),
        name => name.replace(['{', '}'], "").to_uppercase(),
    };
    parse_keys(text).map_or(vec![text.into()], |strokes| strokes.into_iter().map(name).collect())
}

/// All the keys of a key string, held together.
pub fn chord(strokes: &[Stroke]) -> Keys {
    strokes.iter().map(|&it| if let Stroke::Chord(keys) = it { keys } else { Keys::NONE }).collect()
}

fn named(name: &str) -> Result<Keys, Error> {
    let wanted = name.trim().to_ascii_uppercase();
    let shifted = SHIFTED.iter().find(|it| it.0 == wanted).and_then(|it| Key::typing(it.1));
    let plain = match wanted.as_bytes() {
        [single] => Key::typing(single.to_ascii_lowercase()),
        _ => NAMED.iter().find(|it| it.0 == wanted).map(|it| it.1),
    };
    plain.map(Keys::from).or(shifted.map(|key| Keys::from(key) | Key::CAPS)).ok_or_else(|| {
        let names: Vec<_> =
            NAMED.iter().map(|it| it.0).chain(SHIFTED.iter().map(|it| it.0)).collect();
        Error::input(format!(
            "no key is called `{name}`; there are the letters, the digits, and {}",
            names.join(", ")
        ))
    })
}

fn code_of(character: char) -> Option<u8> {
    if character == '\n' { Some(ENTER) } else { charset::from_unicode(character) }
}

fn no_key(character: char) -> Error {
    Error::input(format!("no Spectrum key types `{}`", character.escape_debug()))
}

/// A line typed letter by letter, and ENTER. The error is as for [`parse_keys`].
pub fn spelt_out(line: &str) -> Result<Vec<Stroke>, (usize, Error)> {
    let strokes = line
        .char_indices()
        .map(|(at, it)| code_of(it).map(Stroke::Character).ok_or_else(|| (at, no_key(it))));
    strokes.chain([Ok(Stroke::Character(ENTER))]).collect()
}

/// A key string that presses `keys`.
pub fn write_chord(keys: Keys) -> String {
    let typed = (b' '..0x7F).find(|&code| chord_of(code) == Some((keys, false)));
    if let Some(character) = typed.and_then(charset::to_unicode) {
        return character.into();
    }
    let name = |key: Key| match NAMED.iter().find(|it| it.1 == key) {
        Some((name, _)) => name.to_string(),
        None => char::from(key.character().unwrap_or(b'?')).into(),
    };
    format!("{{{}}}", keys.iter().map(name).collect::<Vec<_>>().join("+"))
}
