//! The Spectrum's characters in Unicode.

use super::keyword;

pub const ENTER: u8 = 0x0D;
/// Introduces the five hidden bytes after a number.
pub const NUMBER: u8 = 0x0E;
pub const FIRST_BLOCK: u8 = 128;
pub const FIRST_UDG: u8 = 144;
pub const UDG_COUNT: u8 = 21;

const BLOCKS: [char; 16] =
    [' ', '▝', '▘', '▀', '▗', '▐', '▚', '▜', '▖', '▞', '▌', '▛', '▄', '▟', '▙', '█'];

/// Control codes and keywords have no character.
pub fn to_unicode(code: u8) -> Option<char> {
    match code {
        0x5E => Some('↑'),
        0x60 => Some('£'),
        0x7F => Some('©'),
        0x20..0x7F => Some(code.into()),
        128..144 => Some(BLOCKS[usize::from(code - FIRST_BLOCK)]),
        144..=164 => char::from_u32(u32::from('Ⓐ') + u32::from(code - FIRST_UDG)),
        _ => None,
    }
}

/// `^` and the backquote are what ASCII has in the places of `↑` and `£`.
pub fn from_unicode(character: char) -> Option<u8> {
    match character {
        ' '..='~' => Some(character as u8),
        '↑' => Some(0x5E),
        '£' => Some(0x60),
        '©' => Some(0x7F),
        'Ⓐ'..='Ⓤ' => Some(FIRST_UDG + (u32::from(character) - u32::from('Ⓐ')) as u8),
        _ => BLOCKS.iter().position(|&block| block == character).map(|at| FIRST_BLOCK + at as u8),
    }
}

/// The UDG for a letter from A to U, in either case.
pub fn udg(letter: char) -> Option<u8> {
    let index = u32::from(letter.to_ascii_lowercase()).checked_sub('a'.into())?;
    (index < UDG_COUNT.into()).then(|| FIRST_UDG + index as u8)
}

/// How many bytes after a control code belong to it.
pub fn operand_count(code: u8) -> usize {
    match code {
        16..=21 => 1,
        22 | 23 => 2,
        _ => 0,
    }
}

/// Bytes as readable text, with `\{13}` or `\{PRINT}` for what has no character.
pub fn display(bytes: &[u8]) -> String {
    let shown = |&code: &u8| match (to_unicode(code), keyword::spelling(code)) {
        (Some(character), _) => character.to_string(),
        (None, Some(spelling)) if code >= FIRST_UDG => format!("\\{{{spelling}}}"),
        (None, _) => format!("\\{{{code}}}"),
    };
    bytes.iter().map(shown).collect()
}

/// The first ten characters of `text` that the Spectrum has.
pub fn tape_name(text: &str) -> Vec<u8> {
    text.chars().filter_map(from_unicode).take(10).collect()
}
