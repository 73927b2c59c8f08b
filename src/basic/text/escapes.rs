//! From a line's characters to the Spectrum's: escapes, labels and typography.

use std::collections::HashMap;

use super::encoding::raw_byte;
use crate::basic::charset::{self, FIRST_BLOCK};
use crate::basic::keyword;
use crate::setup::Dialect;

/// One Spectrum character of a line.
#[derive(Clone, Copy, Debug)]
pub struct Cell {
    pub code: u8,
    pub kind: CellKind,
    /// Its offset in the source.
    pub at: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CellKind {
    Typed,
    /// Given by an escape, so it is never a quote, a space or part of a keyword.
    Escaped,
    /// A question mark in place of a character that the Spectrum lacks.
    Lacking(char),
}

/// The line number of each label.
pub type Labels = HashMap<String, usize>;

/// The bytes that an escape stands for, and its length in characters.
type Escape = Option<(Vec<u8>, usize)>;

/// Text that is not part of a listing, with each escape of this dialect as its character.
pub fn unescaped(text: &str, dialect: Dialect) -> String {
    let characters: Vec<char> = text.chars().collect();
    let mut plain = String::new();
    let mut rest = &characters[..];
    while let [first, ..] = rest {
        let escape =
            if dialect == Dialect::Bas2tap { brace_escape(rest) } else { backslash_escape(rest) };
        let (part, length) =
            escape.map_or((first.to_string(), 1), |it| (charset::display(&it.0), it.1));
        plain += &part;
        rest = &rest[length..];
    }
    plain
}

/// `places` has the source offset of each of `characters`.
pub fn cells(
    characters: &[char],
    places: &[usize],
    dialect: Dialect,
    labels: &Labels,
) -> Vec<Cell> {
    let mut cells = Vec::with_capacity(characters.len());
    let mut index = 0;
    let mut quotes = Quotes::Outside;
    while let rest @ [character, ..] = &characters[index..] {
        let at = places[index];
        // Most characters are themselves in every dialect.
        if matches!(character, ' '..='~') && !matches!(character, '\\' | '{' | '@' | '"') {
            cells.push(Cell { code: *character as u8, kind: CellKind::Typed, at });
            index += 1;
            continue;
        }
        let mut push =
            |codes: &[u8], kind| cells.extend(codes.iter().map(|&code| Cell { code, kind, at }));
        let escape = match dialect {
            Dialect::Bas2tap if *character == '\t' && quotes != Quotes::Outside => {
                Some((vec![6], 1))
            }
            Dialect::Bas2tap => brace_escape(rest),
            _ if dialect.has_backslash_escapes() => backslash_escape(rest),
            _ => None,
        };
        index += if let Some((codes, length)) = escape {
            push(&codes, CellKind::Escaped);
            length
        } else if let Some((number, length)) = label_use(rest, labels) {
            push(number.to_string().as_bytes(), CellKind::Typed);
            length
        } else {
            match (
                quotes.take(rest).or_else(|| plain_form(*character)),
                charset::from_unicode(*character),
            ) {
                (Some(text), _) => push(text.as_bytes(), CellKind::Typed),
                (None, Some(code)) => push(&[code], CellKind::Typed),
                (None, None) => match raw_byte(*character)
                    .or(u8::try_from(*character).ok().filter(u8::is_ascii))
                {
                    Some(code) => push(&[code], CellKind::Escaped),
                    None => push(b"?", CellKind::Lacking(*character)),
                },
            }
            1
        };
    }
    cells
}

/// The kind of quotation that a place in a line is in.
#[derive(Clone, Copy, PartialEq)]
enum Quotes {
    Outside,
    Straight,
    Curly,
    /// In a curly quotation within a straight string.
    Nested,
}

impl Quotes {
    /// What the quotation mark that `rest` begins with, if any, stands for.
    fn take(&mut self, rest: &[char]) -> Option<&'static str> {
        let next_marks = || rest[1..].iter().filter(|mark| matches!(mark, '"' | '“' | '”')).take(2);
        let (state, text) = match (*self, rest[0]) {
            (Self::Straight, '“') if next_marks().eq(&['”', '"']) => (Self::Nested, "\"\""),
            (Self::Nested, '”') => (Self::Straight, "\"\""),
            (Self::Outside, '"') => (Self::Straight, "\""),
            (Self::Outside, '“' | '”' | '„' | '″' | '«' | '＂') => (Self::Curly, "\""),
            (_, '"' | '“' | '”' | '„' | '″' | '»' | '＂') => (Self::Outside, "\""),
            (Self::Outside, 'π') => (Self::Outside, " PI "),
            _ => return None,
        };
        *self = state;
        Some(text)
    }
}

/// The plain characters that a word processor or a web page has turned into this one.
fn plain_form(character: char) -> Option<&'static str> {
    Some(match character {
        '‘' | '’' | '‚' | '′' | '´' => "'",
        '‐'..='―' | '−' => "-",
        '≠' => "<>",
        '≤' | '⩽' => "<=",
        '≥' | '⩾' => ">=",
        '×' | '∗' => "*",
        '÷' | '∕' => "/",
        '…' => "...",
        '\u{AD}' | '\u{200B}'..='\u{200F}' | '\u{2060}' | '\u{FEFF}' => "",
        space if space.is_whitespace() => " ",
        _ => return None,
    })
}

/// The line number for the `@label` that `rest` begins with, and the length of the label.
fn label_use(rest: &[char], labels: &Labels) -> Option<(usize, usize)> {
    let ['@', after @ ..] = rest else { return None };
    let name: String =
        after.iter().take_while(|&&it| it.is_ascii_alphanumeric() || it == '_').collect();
    Some((*labels.get(&name)?, 1 + name.len()))
}

/// The text between the braces that `rest` begins with.
fn braced(rest: &[char]) -> Option<String> {
    let ['{', inside @ ..] = rest else { return None };
    let length = inside.iter().take(32).position(|&it| it == '}')?;
    Some(inside[..length].iter().collect::<String>()).filter(|text| text.is_ascii())
}

/// The escape that `rest` begins with, in the forms of zmakebas, BASin and listbasic. They do not clash.
pub fn backslash_escape(rest: &[char]) -> Escape {
    let column = |mark| " '.:".find(mark).map(|halves| [0, 1, 4, 5][halves]);
    let (code, length) = match *rest {
        ['\\', literal @ ('\\' | '@' | '`'), ..] => (literal as u8, 2),
        ['\\', '*', ..] => (0x7F, 2),
        ['\\', '#', a, b, c, ..] => (String::from_iter([a, b, c]).parse().ok()?, 5),
        ['\\', '{', ..] => {
            let inside = braced(&rest[1..])?;
            let codes =
                c_number(&inside).map(|code| vec![code]).or_else(|| basin_controls(&inside))?;
            return Some((codes, inside.len() + 3));
        }
        ['\\', letter, ..] if letter.is_ascii_alphabetic() => (charset::udg(letter)?, 2),
        ['\\', left, right, ..] => (FIRST_BLOCK + 2 * column(left)? + column(right)?, 3),
        _ => return None,
    };
    Some((vec![code], length))
}

/// A byte written as in C: `16`, `0x10` or `020`.
fn c_number(text: &str) -> Option<u8> {
    match text.strip_prefix("0x").or(text.strip_prefix("0X")) {
        Some(hex) => u8::from_str_radix(hex, 16).ok(),
        None => u8::from_str_radix(text, if text.starts_with('0') { 8 } else { 10 }).ok(),
    }
}

/// The control codes for BASin's `i2`, `p7i2b0`, `vi` or `a3,4`.
fn basin_controls(text: &str) -> Option<Vec<u8>> {
    let text = text.to_ascii_lowercase().replace("vi", "v1").replace("vn", "v0");
    let mut codes = Vec::new();
    let mut rest = &text[..];
    while let Some(letter) = rest.chars().next() {
        codes.push(16 + "ipfbvoat".find(letter)? as u8);
        let end = rest[1..].find(char::is_alphabetic).map_or(rest.len(), |at| at + 1);
        for operand in rest[1..end].split(',') {
            codes.push(operand.trim().parse().ok()?);
        }
        rest = &rest[end..];
    }
    Some(codes).filter(|codes| !codes.is_empty())
}

/// The escape that `rest` begins with, in the forms of bas2tap and of SkoolKit's `tapinfo.py`.
pub fn brace_escape(rest: &[char]) -> Escape {
    const CONTROLS: [&str; 8] = ["INK", "PAPER", "FLASH", "BRIGHT", "INVERSE", "OVER", "AT", "TAB"];
    let inside = braced(rest)?.to_ascii_uppercase();
    let hex = |digits: &str| -> Option<Vec<u8>> {
        let pairs = (0..digits.len()).step_by(2).map(|at| digits.get(at..at + 2));
        pairs.map(|pair| u8::from_str_radix(pair?, 16).ok()).collect()
    };
    let codes = match inside.strip_prefix("UDG-").unwrap_or(&inside).as_bytes() {
        b"(C)" => vec![0x7F],
        b"CODE" => vec![keyword::CODE],
        b"CAT" => vec![keyword::CAT],
        &[letter] => vec![charset::udg(letter.into())?],
        // The digit is the key in graphics mode, and + means with shift.
        [b'-', key @ b'1'..=b'8'] => vec![FIRST_BLOCK + key % 8],
        [b'+', key @ b'1'..=b'8'] => vec![FIRST_BLOCK + 15 - key % 8],
        [first, _] if first.is_ascii_hexdigit() => hex(&inside)?,
        [b'0', b'X', _, ..] => hex(&inside[2..])?,
        _ => {
            let (code, operands) = (16..)
                .zip(CONTROLS)
                .find_map(|(code, name)| Some((code, inside.strip_prefix(name)?)))?;
            let operands = operands.split(',').map(|operand| operand.trim().parse().ok());
            let mut codes: Vec<u8> =
                [Some(code)].into_iter().chain(operands).collect::<Option<_>>()?;
            codes.resize(1 + charset::operand_count(code), 0);
            codes
        }
    };
    Some((codes, inside.len() + 2))
}
