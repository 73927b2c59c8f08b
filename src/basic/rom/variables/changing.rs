//! What an assignment does to the bytes of the variables area.

use std::ops::Range;

use super::{LONG_NAME, NUMBER, STRING, Value, Variables, charset, number};
use crate::error::{Error, Result};

/// A value as the ROM holds it. Unlike a [`Value`], it keeps every code of a string.
#[derive(Clone, Debug, PartialEq)]
pub enum Constant {
    Number(number::Packed),
    Text(Vec<u8>),
}

impl Constant {
    pub fn of(value: &Value) -> Result<Self> {
        Ok(match value {
            Value::Number(number) => {
                Self::Number(number::pack(*number).ok_or(Error::input("the number is too big"))?)
            }
            Value::Text(text) => Self::Text(codes(text)?),
        })
    }

    pub fn value(self) -> Value {
        match self {
            Self::Number(packed) => Value::Number(number::unpack(packed)),
            Self::Text(codes) => Value::Text(charset::display(&codes)),
        }
    }
}

impl Variables {
    /// The bytes that `LET reference=value` replaces, and what it puts in their place.
    pub fn assignment(&self, reference: &str, value: &Constant) -> Result<(Range<usize>, Vec<u8>)> {
        let (name, subscripts) = Self::parse_reference(reference)?;
        let mut bytes = match (value, name.ends_with('$')) {
            (Constant::Number(packed), false) => packed.to_vec(),
            (Constant::Text(codes), true) => codes.clone(),
            (_, true) => return Err(Error::input(format!("{name} takes a string"))),
            (_, false) => return Err(Error::input(format!("{name} takes a number"))),
        };
        // Every part of a variable is a slice of the area.
        let span_of = |part: &[u8]| {
            let start = part.as_ptr().addr() - self.0.as_ptr().addr();
            start..start + part.len()
        };
        match self.find(&name, &subscripts) {
            Some(old) if old.kind == STRING && subscripts.is_empty() => {
                let content = span_of(old.content);
                Ok((content.start - 3..content.end, whole_variable(&name, &bytes)?))
            }
            Some(old) => {
                let element = old.element_bytes(&subscripts);
                let element = element
                    .ok_or_else(|| Error::input(format!("{} is out of range", reference.trim())))?;
                bytes.resize(element.len(), b' ');
                Ok((span_of(element), bytes))
            }
            None if subscripts.is_empty() => {
                let end = self.stored().last().map_or(0, |last| span_of(last.content).end);
                Ok((end..end, whole_variable(&name, &bytes)?))
            }
            None => Err(Error::input(format!("there is no array {name}"))),
        }
    }
}

fn codes(text: &str) -> Result<Vec<u8>> {
    let code = |it| {
        charset::from_unicode(it).ok_or_else(|| Error::input(format!("the Spectrum has no `{it}`")))
    };
    text.chars().map(code).collect()
}

/// A number or a string as it is stored, with its name.
pub fn whole_variable(name: &str, content: &[u8]) -> Result<Vec<u8>> {
    let first = |kind: u8| kind | name.as_bytes()[0] & 0x1F;
    let head = match name.as_bytes() {
        [_, b'$'] => {
            let length =
                u16::try_from(content.len()).map_err(|_| Error::input("the string is too long"))?;
            [&[first(STRING)][..], &length.to_le_bytes()].concat()
        }
        [.., b'$'] => return Err(Error::input("a string has a one-letter name")),
        [_, middle @ .., last] => [&[first(LONG_NAME)], middle, &[last | 0x80]].concat(),
        _ => vec![first(NUMBER)],
    };
    Ok([&head[..], content].concat())
}
