//! A tokenized program, and how to walk its lines, statements and items.

use std::ops::Range;

use super::charset::{ENTER, NUMBER, operand_count};
use super::number::Packed;
use super::{keyword, sysvar};
use crate::machine::{Machine, Model};

pub const LAST_LINE: u16 = 9999;

/// What SAVE puts on a tape.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Program {
    /// Memory from PROG to VARS.
    pub bytes: Vec<u8>,
    /// The variables, without their end marker.
    pub variables: Vec<u8>,
    pub autostart: Option<u16>,
    /// Up to ten Spectrum characters.
    pub name: Option<Vec<u8>>,
}

/// A line without its header. `body` ends with ENTER, unless someone has tampered with it.
#[derive(Clone, Copy)]
pub struct Line<'a> {
    pub number: u16,
    pub body: &'a [u8],
}

impl Program {
    /// From a saved file's data and the two numbers in its header.
    pub fn from_saved(data: &[u8], program_length: u16, autostart: u16) -> Self {
        let (bytes, variables) = data.split_at(data.len().min(program_length.into()));
        // The ROM starts a program only if the top two bits of its LINE are clear.
        let autostart = Some(autostart).filter(|&line| line < 0x4000);
        Self { bytes: bytes.into(), variables: variables.into(), autostart, name: None }
    }

    /// The program in a machine's memory; none if the system variables make no sense.
    pub fn in_memory(machine: &Machine) -> Option<Self> {
        // The 128K's editor keeps its own bank on top, where a long program's end is.
        if machine.memory.top_bank() == 7 {
            let mut paged = machine.clone();
            paged.memory.set_paging(0);
            return Self::in_memory(&paged);
        }
        let [start, variables, edit_line] =
            [sysvar::PROG, sysvar::VARS, sysvar::E_LINE].map(|at| machine.peek_word(at));
        (start > sysvar::RAMTOP && start <= variables && variables < edit_line).then(|| Self {
            bytes: machine.peek_between(start, variables),
            variables: machine.peek_between(variables, edit_line - 1),
            ..Self::default()
        })
    }

    pub fn size(&self) -> usize {
        self.bytes.len() + self.variables.len()
    }

    /// `text` is the line without its ENTER, and shorter than 64K.
    pub fn push_line(&mut self, number: u16, text: &[u8]) {
        self.bytes.extend(number.to_be_bytes());
        self.bytes.extend((text.len() as u16 + 1).to_le_bytes());
        self.bytes.extend(text);
        self.bytes.push(ENTER);
    }

    /// The lines, for as long as each one's length fits in the program.
    pub fn lines(&self) -> impl Iterator<Item = Line<'_>> {
        let mut rest = &self.bytes[..];
        std::iter::from_fn(move || {
            let (&[high @ ..0x40, low, length @ ..], after) = rest.split_first_chunk::<4>()? else {
                return None;
            };
            let body;
            (body, rest) = after.split_at_checked(u16::from_le_bytes(length).into())?;
            Some(Line { number: u16::from_be_bytes([high, low]), body })
        })
    }

    /// The 128K, if a statement is PLAY or SPECTRUM.
    pub fn model(&self) -> Model {
        let mut commands = self.lines().flat_map(|line| {
            statements(line.text()).into_iter().filter_map(|statement| statement.command())
        });
        let needs_128 = commands.any(|command| command < keyword::RND);
        if needs_128 { Model::Spectrum128 } else { Model::Spectrum48 }
    }
}

impl<'a> Line<'a> {
    pub fn text(&self) -> &'a [u8] {
        self.body.strip_suffix(&[ENTER]).unwrap_or(self.body)
    }
}

#[derive(Clone, Debug, PartialEq)]
pub enum Item {
    Keyword(u8),
    /// In lower case and without spaces, as the ROM compares names. A string's ends in `$`.
    Name(String),
    /// The hidden value, which is the one that counts.
    Number(Packed),
    Text,
    Symbol(u8),
}

/// The items of one statement, each with its bytes in the line.
pub struct Statement {
    pub items: Vec<(Item, Range<usize>)>,
}

impl Statement {
    pub fn command(&self) -> Option<u8> {
        match self.items.first()? {
            &(Item::Keyword(token), _) => Some(token),
            _ => None,
        }
    }

    pub fn item(&self, index: usize) -> Option<&Item> {
        self.items.get(index).map(|(item, _)| item)
    }

    pub fn span(&self) -> Option<Range<usize>> {
        Some(self.items.first()?.1.start..self.items.last()?.1.end)
    }
}

/// A line's statements as the ROM counts them: THEN ends one, as a colon does.
pub fn statements(text: &[u8]) -> Vec<Statement> {
    let mut statements = Vec::new();
    let (mut items, mut at) = (Vec::new(), 0);
    while let Some(&byte) = text.get(at) {
        let (item, length) = item_at(&text[at..]);
        let end = text.len().min(at + length);
        if byte != b':' {
            items.extend(item.map(|item| (item, at..end)));
        }
        if byte == b':' || byte == keyword::THEN {
            statements.push(Statement { items: std::mem::take(&mut items) });
        }
        at = end;
    }
    statements.push(Statement { items });
    statements
}

/// The item that `text` begins with, none for what the ROM skips, and its length.
fn item_at(text: &[u8]) -> (Option<Item>, usize) {
    let run = |is_part: fn(&u8) -> bool| text.iter().take_while(|byte| is_part(byte)).count();
    match text[0] {
        keyword::REM => (Some(Item::Keyword(keyword::REM)), text.len()),
        b'"' => {
            let closing = text[1..].iter().position(|&byte| byte == b'"');
            (Some(Item::Text), closing.map_or(text.len(), |at| at + 2))
        }
        b'0'..=b'9' | b'.' | NUMBER | keyword::BIN => {
            let digits = run(|&byte| b"0123456789.eE+- ".contains(&byte) || byte == keyword::BIN);
            match text[digits..] {
                [NUMBER, a, b, c, d, e, ..] => (Some(Item::Number([a, b, c, d, e])), digits + 6),
                _ => (Some(Item::Symbol(text[0])), 1),
            }
        }
        letter if letter.is_ascii_alphabetic() => {
            let spaced = run(|&byte| byte.is_ascii_alphanumeric() || byte == b' ');
            let name =
                text[..spaced + usize::from(text.get(spaced) == Some(&b'$'))].trim_ascii_end();
            let letters = name.iter().filter(|&&byte| byte != b' ');
            (
                Some(Item::Name(
                    letters.map(|&byte| char::from(byte.to_ascii_lowercase())).collect(),
                )),
                name.len(),
            )
        }
        token @ keyword::SPECTRUM.. => (Some(Item::Keyword(token)), 1),
        skipped @ ..=b' ' => (None, 1 + operand_count(skipped)),
        symbol => (Some(Item::Symbol(symbol)), 1),
    }
}

/// A line as it was typed, and each hidden number with the offset in that at which it belongs.
pub fn without_hidden_numbers(text: &[u8]) -> (Vec<u8>, Vec<(usize, Packed)>) {
    let (mut typed, mut hidden, mut copied) = (Vec::new(), Vec::new(), 0);
    for (item, span) in statements(text).into_iter().flat_map(|statement| statement.items) {
        if let Item::Number(value) = item {
            typed.extend(&text[copied..span.end - 6]);
            hidden.push((typed.len(), value));
            copied = span.end;
        }
    }
    typed.extend(&text[copied..]);
    (typed, hidden)
}
