//! The items of a tokenized line. It reads a line as typed, or as stored with hidden numbers.

use std::ops::Range;

use super::charset::{NUMBER, operand_count};
use super::keyword;
use super::number::Packed;

/// The marker and the five bytes of a hidden number.
pub const HIDDEN_LENGTH: usize = 6;

#[derive(Clone, Debug, PartialEq)]
pub enum Item {
    /// REM's item takes in the remark too.
    Keyword(u8),
    /// In lower case and without spaces, as the ROM compares names. A string's name ends in `$`.
    Name(String),
    /// The hidden value, which is the one that counts. A line as typed has none.
    Number(Option<Packed>),
    /// With its quotes. One that is not closed runs to the end of the line.
    String,
    Symbol(u8),
}

/// Each item of a line, with its bytes. Spaces and control codes are skipped, as the ROM skips them.
pub fn items(line: &[u8]) -> impl Iterator<Item = (Item, Range<usize>)> {
    let mut scanner = Scanner { line, at: 0, digits_end: 0 };
    std::iter::from_fn(move || scanner.next_item())
}

struct Scanner<'a> {
    line: &'a [u8],
    at: usize,
    /// The end of the last run of bytes that can be part of a number, such as `1+2+3`.
    digits_end: usize,
}

impl Scanner<'_> {
    fn next_item(&mut self) -> Option<(Item, Range<usize>)> {
        while let &skipped @ ..=b' ' = self.line.get(self.at)?
            && !matches!(skipped, NUMBER | keyword::DELETE)
        {
            self.at += 1 + operand_count(skipped);
        }
        let start = self.at;
        let rest = &self.line[self.at..];
        let (item, length) = match rest[0] {
            keyword::REM => (Item::Keyword(keyword::REM), rest.len()),
            b'"' => (Item::String, string_length(rest).unwrap_or(rest.len())),
            b'0'..=b'9' | b'.' | NUMBER | keyword::BIN => self.number(rest),
            letter if letter.is_ascii_alphabetic() => name(rest),
            token if keyword::spelling(token).is_some() => (Item::Keyword(token), 1),
            symbol => (Item::Symbol(symbol), 1),
        };
        self.at += length;
        Some((item, start..self.at))
    }

    /// A running ROM skips to the hidden number, whatever the digits before it are.
    fn number(&mut self, rest: &[u8]) -> (Item, usize) {
        if self.digits_end <= self.at {
            let is_part = |byte: &u8| b"0123456789.eE+- ".contains(byte) || *byte == keyword::BIN;
            self.digits_end = self.at + run(rest, is_part);
        }
        let digits = self.digits_end - self.at;
        match (rest[0], &rest[digits..]) {
            (_, &[NUMBER, a, b, c, d, e, ..]) => {
                (Item::Number(Some([a, b, c, d, e])), digits + HIDDEN_LENGTH)
            }
            (NUMBER, _) => (Item::Symbol(NUMBER), 1),
            (keyword::BIN, _) => (Item::Number(None), 1 + number_length(&rest[1..])),
            _ => (Item::Number(None), number_length(rest)),
        }
    }
}

fn run(text: &[u8], is_part: impl Fn(&u8) -> bool) -> usize {
    text.iter().take_while(|byte| is_part(byte)).count()
}

fn name(text: &[u8]) -> (Item, usize) {
    let spaced = run(text, |&byte| byte.is_ascii_alphanumeric() || byte == b' ');
    let name = text[..spaced + usize::from(text.get(spaced) == Some(&b'$'))].trim_ascii_end();
    let letters = name.iter().filter(|&&byte| byte != b' ');
    (Item::Name(letters.map(|&byte| char::from(byte.to_ascii_lowercase())).collect()), name.len())
}

/// The length of the decimal number, such as `1.5e-3`, that `text` begins with.
pub fn number_length(text: &[u8]) -> usize {
    let digits_from = |at: usize| at + run(&text[at..], |&it| it.is_ascii_digit() || it == b'.');
    let mantissa = digits_from(0);
    match text[mantissa..] {
        [b'e' | b'E', b'0'..=b'9', ..] => digits_from(mantissa + 1),
        [b'e' | b'E', b'+' | b'-', b'0'..=b'9', ..] => digits_from(mantissa + 2),
        _ => mantissa,
    }
}

/// The length of the string that `text` begins with, in which `""` is a quote. None if it is not closed.
pub fn string_length(text: &[u8]) -> Option<usize> {
    let mut length = 0;
    while text.get(length) == Some(&b'"') {
        length += 2 + text[length + 1..].iter().position(|&byte| byte == b'"')?;
    }
    Some(length)
}

/// A line as it was typed, and each hidden number with the offset in that at which it belongs.
pub fn without_hidden_numbers(line: &[u8]) -> (Vec<u8>, Vec<(usize, Packed)>) {
    let mut typed = Vec::new();
    let mut hidden = Vec::new();
    let mut copied = 0;
    for (item, span) in items(line) {
        if let Item::Number(Some(value)) = item {
            typed.extend(&line[copied..span.end - HIDDEN_LENGTH]);
            hidden.push((typed.len(), value));
            copied = span.end;
        }
    }
    typed.extend(&line[copied..]);
    (typed, hidden)
}
