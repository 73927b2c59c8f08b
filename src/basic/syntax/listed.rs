//! Stored bytes as LIST shows them, with an escape for whatever would not read back the same.

use super::charset;
use super::keyword::{self, REM};
use super::number::Packed;
use super::parser::{begins_dos_command, statements};
use super::scanner::without_hidden_numbers;
use crate::machine::Model;

/// The statement that `bytes` begin with, as LIST would show it.
pub fn write_statement(bytes: &[u8], model: Model) -> String {
    let span = statements(bytes)[0].span().unwrap_or_default();
    write_typed(&without_hidden_numbers(&bytes[span]).0, &[], model).0
}

pub fn hex(bytes: &[u8]) -> String {
    bytes.iter().map(|byte| format!("{byte:02X}")).collect::<Vec<_>>().join(" ")
}

/// `numbers` are the hidden numbers to show, each after so many bytes of `typed`. Also returns where
/// each byte is in the text.
pub fn write_typed(
    typed: &[u8],
    numbers: &[(usize, Packed)],
    model: Model,
) -> (String, Vec<usize>) {
    let mut writer = ListWriter { model, ..ListWriter::default() };
    let mut numbers = numbers.iter().peekable();
    let mut places = Vec::new();
    for at in 0..=typed.len() {
        while let Some((_, value)) = numbers.next_if(|number| number.0 == at) {
            let shown = match *value {
                [0, 0, low, high, 0] => u16::from_le_bytes([low, high]).to_string(),
                _ => hex(value),
            };
            writer.text += &format!("\\{{={shown}}}");
        }
        let before = writer.text.len();
        if at < typed.len() {
            writer.byte(&typed[..at], &typed[at..]);
        }
        let is_spaced_keyword = writer.text[before..].starts_with(' ') && typed[at] != b' ';
        places.push(before + usize::from(is_spaced_keyword));
    }
    (writer.text, places)
}

/// In a string, a remark or a name.
pub fn write_character(code: u8) -> String {
    match code {
        b'\\' => "\\\\".into(),
        // The empty block would read back as a space.
        charset::FIRST_BLOCK => format!("\\{{{code}}}"),
        _ => charset::display(&[code]),
    }
}

#[derive(Default)]
struct ListWriter {
    text: String,
    model: Model,
    in_string: bool,
    in_remark: bool,
    /// How many of the next bytes belong to a control code.
    operands: usize,
    /// The text ends with a keyword's own space.
    after_keyword: bool,
}

impl ListWriter {
    /// Writes the first byte of `rest`.
    fn byte(&mut self, before: &[u8], rest: &[u8]) {
        let code = rest[0];
        let is_code = !self.in_string && !self.in_remark;
        let after_keyword = std::mem::take(&mut self.after_keyword);
        let after_word = self.text.ends_with(|last: char| last.is_ascii_alphanumeric());
        if self.operands > 0 && code != b'"' {
            self.operands -= 1;
            self.escape(code);
        } else if is_code && keyword::is_keyword(code, self.model) {
            self.keyword(code, rest.get(1).copied(), after_keyword);
            self.in_remark = code == REM && !begins_dos_command(before, &rest[1..]);
        } else if rest == b" " || is_code && keyword_at(rest, after_word, self.model).is_some() {
            self.escape(code);
        } else {
            self.operands = charset::operand_count(code);
            self.in_string ^= code == b'"';
            self.text += &write_character(code);
        }
    }

    fn keyword(&mut self, token: u8, next: Option<u8>, after_keyword: bool) {
        let is_word = !keyword::is_comparison(token);
        let wants_space = |last: char| last.is_ascii_alphanumeric() || " \")$:}".contains(last);
        if is_word && !after_keyword && self.text.ends_with(wants_space) {
            self.text.push(' ');
        }
        self.text += keyword::spelling(token).unwrap_or_default();
        let runs_on =
            |next: u8| next.is_ascii_alphanumeric() && self.text.ends_with(char::is_alphabetic);
        let is_open = !keyword::is_value(token)
            && !self.text.ends_with('#')
            && (next != Some(b':') || token == REM);
        self.after_keyword =
            is_word && next.is_some_and(|next| is_open || next == b' ' || runs_on(next));
        self.text.extend(self.after_keyword.then_some(' '));
    }

    fn escape(&mut self, code: u8) {
        self.text += &format!("\\{{{code}}}");
    }
}

/// The keyword that `text` begins with, and its length. It must be in capitals, and a whole word.
pub fn keyword_at(text: &[u8], after_word: bool, model: Model) -> Option<(u8, usize)> {
    text.first().filter(|first| matches!(first, b'A'..=b'Z' | b'<' | b'>'))?;
    let is_spelt = |&(token, spelling): &(u8, &str)| {
        let runs_on = || {
            spelling.ends_with(char::is_alphabetic)
                && text.get(spelling.len()).is_some_and(u8::is_ascii_alphanumeric)
        };
        text.starts_with(spelling.as_bytes())
            && (keyword::is_comparison(token) || !after_word && !runs_on())
    };
    let found = keyword::all(model).filter(is_spelt).max_by_key(|(_, spelling)| spelling.len());
    found.map(|(token, spelling)| (token, spelling.len()))
}
