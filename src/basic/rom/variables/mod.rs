//! The variables area.

mod changing;
mod inspecting;
mod listing;

pub use changing::{Constant, whole_variable};
pub use inspecting::Loop;

use std::fmt;
use std::hash::{DefaultHasher, Hash, Hasher};

use super::sysvar;
use crate::basic::charset;
use crate::basic::syntax::number::{self, Packed};
use crate::error::{Error, Result};
use crate::machine::Machine;

/// The value of a BASIC variable, or of an element of an array.
#[derive(Clone, Debug, PartialEq)]
pub enum Value {
    /// A number.
    Number(f64),
    /// A string, in the characters that screen text uses. A code that has none appears as `\{13}`.
    Text(String),
}

impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Number(value) => f.write_str(&number::display(*value)),
            Self::Text(text) => write!(f, "\"{}\"", text.replace('"', "\"\"")),
        }
    }
}

// The top three bits of a variable's first byte.
const STRING: u8 = 0x40;
const NUMBER: u8 = 0x60;
pub const NUMBER_ARRAY: u8 = 0x80;
const LONG_NAME: u8 = 0xA0;
pub const STRING_ARRAY: u8 = 0xC0;
pub const LOOP: u8 = 0xE0;

/// One variable as it is stored.
#[derive(Hash)]
struct Stored<'a> {
    kind: u8,
    /// In lower case, without `$`.
    name: String,
    content: &'a [u8],
}

/// A copy of a variables area.
pub struct Variables(pub Vec<u8>);

impl Variables {
    pub fn in_memory(machine: &Machine) -> Self {
        let [start, end] = [sysvar::VARS, sysvar::E_LINE].map(|at| machine.peek_word(at));
        Self(machine.basic_memory().between(start, end))
    }

    /// Each variable, up to the end marker or to anything that makes no sense.
    fn stored(&self) -> impl Iterator<Item = Stored<'_>> {
        let mut rest = &self.0[..];
        std::iter::from_fn(move || {
            let (&first, mut after) = rest.split_first().filter(|(first, _)| *first & 0x1F != 0)?;
            let kind = first & 0xE0;
            let mut name = String::from(char::from(first & 0x1F | 0x60));
            if kind == LONG_NAME {
                let tail = after.split_off(..=after.iter().position(|byte| byte & 0x80 != 0)?)?;
                name.extend(tail.iter().map(|byte| char::from(byte & 0x7F)));
            }
            let length = match kind {
                NUMBER | LONG_NAME => 5,
                LOOP => 18,
                ..STRING => return None,
                _ => word(after.split_off(..2)?),
            };
            let content;
            (content, rest) = after.split_at_checked(length)?;
            Some(Stored { kind, name, content })
        })
    }

    /// Each name as a program reads it: `a`, `a$`, and `a(` for an array of numbers.
    pub fn names(&self) -> impl Iterator<Item = String> {
        self.stored().map(|variable| match variable.kind {
            STRING | STRING_ARRAY => variable.name + "$",
            NUMBER_ARRAY => variable.name + "(",
            _ => variable.name,
        })
    }

    /// The value of `a`, `a$`, `b(2,1)` or `b$(3)`. The error says why there is none.
    pub fn get(&self, reference: &str) -> Result<Value> {
        let (name, subscripts) = Self::parse_reference(reference)?;
        let variable = self.find(&name, &subscripts);
        let variable = variable
            .ok_or_else(|| Error::input(format!("there is no variable {}", reference.trim())))?;
        variable
            .element(&subscripts)
            .ok_or_else(|| Error::input(format!("{} is out of range", reference.trim())))
    }

    fn find(&self, name: &str, subscripts: &[usize]) -> Option<Stored<'_>> {
        let kinds: &[u8] = match (name.ends_with('$'), subscripts.is_empty()) {
            (true, _) => &[STRING, STRING_ARRAY],
            (false, true) => &[NUMBER, LONG_NAME, LOOP],
            (false, false) => &[NUMBER_ARRAY],
        };
        self.stored().find(|it| kinds.contains(&it.kind) && it.name == name.trim_end_matches('$'))
    }

    /// The name, in lower case, and the subscripts.
    pub fn parse_reference(reference: &str) -> Result<(String, Vec<usize>)> {
        let compact = reference.replace(' ', "").to_ascii_lowercase();
        let (name, subscripts) = match compact.strip_suffix(')').and_then(|it| it.split_once('(')) {
            Some((name, list)) => (name, list.split(',').map(|it| it.parse().ok()).collect()),
            None => (&compact[..], Some(Vec::new())),
        };
        let letters = name.strip_suffix('$').unwrap_or(name);
        let is_name = letters.starts_with(|first: char| first.is_ascii_alphabetic())
            && letters.bytes().all(|byte| byte.is_ascii_alphanumeric());
        match subscripts {
            Some(subscripts) if is_name => Ok((name.into(), subscripts)),
            _ => Err(Error::input(format!(
                "`{}` is not a variable such as a, a$ or b(2,1)",
                reference.trim()
            ))),
        }
    }
}

impl Stored<'_> {
    /// The sizes and the elements. A string is an array of characters.
    fn dimensions(&self) -> Option<(Vec<usize>, &[u8])> {
        match self.kind {
            STRING => Some((vec![self.content.len()], self.content)),
            STRING_ARRAY | NUMBER_ARRAY => {
                let (&count, rest) = self.content.split_first()?;
                let (sizes, elements) = rest.split_at_checked(2 * usize::from(count))?;
                Some((sizes.chunks(2).map(word).collect(), elements))
            }
            _ => Some((Vec::new(), self.content)),
        }
    }

    /// The bytes of a number, a character or a row of characters.
    fn element_bytes(&self, subscripts: &[usize]) -> Option<&[u8]> {
        let (sizes, elements) = self.dimensions()?;
        let index =
            subscripts.iter().zip(&sizes).try_fold(0_usize, |index, (&subscript, &size)| {
                index
                    .checked_mul(size)?
                    .checked_add(subscript.checked_sub(1).filter(|&it| it < size)?)
            })?;
        let part = |length: usize| elements.get(index.checked_mul(length)?..)?.get(..length);
        match (self.kind, sizes.get(subscripts.len()..)?) {
            (STRING | STRING_ARRAY, []) => part(1),
            (STRING | STRING_ARRAY, &[length]) => part(length),
            (_, []) => part(5),
            _ => None,
        }
    }

    fn element(&self, subscripts: &[usize]) -> Option<Value> {
        let bytes = self.element_bytes(subscripts)?;
        Some(match self.kind {
            STRING | STRING_ARRAY => Value::Text(charset::display(bytes)),
            _ => Value::Number(number::unpack(Packed::try_from(bytes).ok()?)),
        })
    }
}

fn word(bytes: &[u8]) -> usize {
    usize::from(bytes[0]) | usize::from(bytes[1]) << 8
}

/// A number that changes when any variable does. It ignores their order, because assigning to a
/// string moves it to the end even when its value stays the same.
pub fn fingerprint(machine: &Machine) -> u64 {
    let hash = |variable: Stored| {
        let mut hasher = DefaultHasher::new();
        variable.hash(&mut hasher);
        hasher.finish()
    };
    Variables::in_memory(machine).stored().map(hash).fold(0, u64::wrapping_add)
}
