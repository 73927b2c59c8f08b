//! One reading of a line, from left to right.

use super::spelling::{looks_like_assignment, word_length};
use super::vocabulary::{Habits, Vocabulary};
use super::words::{Wanted, Word, Words};
use crate::basic::keyword::{
    self, BIN, DEF_FN, DIM, FN, FOR, INPUT, LET, NEXT, READ, REM, THEN, VAL, VAL_STRING,
};
use crate::basic::syntax::{begins_dos_command, number_length, string_length};
use crate::basic::text::{Cell, CellKind};

/// A place at which there was more than one way to go on.
#[derive(Clone, Copy)]
pub struct Fork {
    pub cell: usize,
    pub options: usize,
}

/// A line as typing it would leave it in the editor.
#[derive(Default)]
pub struct Reading {
    pub bytes: Vec<u8>,
    /// The cell that each byte came from, and then the number of cells.
    cells: Vec<usize>,
    /// The cell at which a remark begins.
    pub remark: Option<usize>,
    pub(super) forks: Vec<Fork>,
    pub(super) habits: Habits,
}

impl Reading {
    /// `choices` says which way to go at each fork; after those, the likeliest is taken.
    pub(super) fn of(cells: &[Cell], vocabulary: &Vocabulary, choices: &[usize]) -> Self {
        Lexer::new(cells, vocabulary, choices, Wanted::Command).read()
    }

    /// The first reading that would be offered to the ROM.
    pub fn likeliest(cells: &[Cell], vocabulary: &Vocabulary) -> Self {
        Self::of(cells, vocabulary, &[])
    }

    /// The cell that a byte came from.
    pub fn cell_of(&self, byte: usize) -> usize {
        self.cells[byte.min(self.bytes.len())]
    }
}

struct Lexer<'a> {
    cells: &'a [Cell],
    /// The cells' codes, with 0 for each that an escape gave.
    text: Vec<u8>,
    vocabulary: &'a Vocabulary,
    choices: &'a [usize],
    at: usize,
    wanted: Wanted,
    command: u8,
    reading: Reading,
}

impl<'a> Lexer<'a> {
    fn new(
        cells: &'a [Cell],
        vocabulary: &'a Vocabulary,
        choices: &'a [usize],
        wanted: Wanted,
    ) -> Self {
        let mut text: Vec<u8> = cells
            .iter()
            .map(|cell| if cell.kind == CellKind::Escaped { 0 } else { cell.code })
            .collect();
        text.truncate(text.trim_ascii_end().len());
        let at =
            if wanted == Wanted::Command { text.len() - text.trim_ascii_start().len() } else { 0 };
        Self {
            cells,
            text,
            vocabulary,
            choices,
            at,
            wanted,
            command: 0,
            reading: Reading::default(),
        }
    }

    fn read(mut self) -> Reading {
        while let Some(&byte) = self.text.get(self.at) {
            match byte {
                0 => self.escaped(),
                _ if keyword::is_keyword(byte, self.vocabulary.model) => self.keyword(byte, 1),
                b' ' => self.copy(1),
                b'"' => self.string(),
                b'0'..=b'9' | b'.' => self.number(),
                b'$' | b'%'
                    if self.wanted == Wanted::Operand && self.vocabulary.has_basin_numbers =>
                {
                    self.number_in_base(1, if byte == b'$' { 16 } else { 2 });
                }
                _ if byte.is_ascii_alphabetic() => self.word(),
                _ => self.symbol(byte),
            }
        }
        self.reading.cells.push(self.text.len());
        self.reading
    }

    fn rest(&self) -> &[u8] {
        &self.text[self.at..]
    }

    fn emit(&mut self, byte: u8) {
        self.reading.bytes.push(byte);
        self.reading.cells.push(self.at);
    }

    fn copy(&mut self, count: usize) {
        for _ in 0..count {
            self.emit(self.cells[self.at].code);
            self.at += 1;
        }
    }

    fn escaped(&mut self) {
        match self.cells[self.at].code {
            token if keyword::is_keyword(token, self.vocabulary.model) => self.keyword(token, 1),
            _ => self.copy(1),
        }
    }

    fn symbol(&mut self, byte: u8) {
        let second = self.rest()[1..].trim_ascii_start();
        let comparison = [*b"<=", *b">=", *b"<>"]
            .iter()
            .position(|pair| second.first().is_some_and(|&it| *pair == [byte, it]));
        if let Some(index) = comparison {
            self.emit(keyword::LESS_OR_EQUAL + index as u8);
            self.at = self.text.len() - self.rest()[1..].trim_ascii_start().len() + 1;
        } else {
            self.copy(1);
        }
        self.wanted = match byte {
            b':' => Wanted::Command,
            b')' | b'$' => Wanted::Operator,
            _ => Wanted::Operand,
        };
    }

    fn number(&mut self) {
        let length = number_length(self.rest());
        let is_hex = self.rest()[0] == b'0' && matches!(self.rest().get(length), Some(b'x' | b'X'));
        if is_hex && self.reading.bytes.last() == Some(&BIN) {
            // This is zmakebas's `BIN 0x1F`.
            self.reading.bytes.pop();
            self.reading.cells.pop();
            return self.number_in_base(2, 16);
        }
        self.copy(length);
        self.wanted = Wanted::Operator;
    }

    /// The ROM has no hexadecimal or `%` numbers, so they are written out in decimal.
    fn number_in_base(&mut self, prefix: usize, base: u32) {
        let digits: String = self.rest()[prefix..]
            .iter()
            .map(|&it| char::from(it))
            .take_while(|it| it.is_digit(base))
            .collect();
        let Ok(value) = u32::from_str_radix(&digits, base) else { return self.copy(prefix) };
        value.to_string().bytes().for_each(|digit| self.emit(digit));
        self.at += prefix + digits.len();
        self.wanted = Wanted::Operator;
    }

    fn string(&mut self) {
        let before = self.reading.bytes.iter().rfind(|&&byte| byte != b'(' && byte != b' ');
        match (string_length(self.rest()), before) {
            (Some(length), Some(&VAL | &VAL_STRING)) => self.expression_in_string(length),
            (length, _) => self.copy(length.unwrap_or(self.rest().len())),
        }
        self.wanted = Wanted::Operator;
    }

    /// VAL scans its string as BASIC, and so needs tokens in it.
    fn expression_in_string(&mut self, length: usize) {
        let end = self.at + length - 1;
        self.copy(1);
        let mut second_quote = true;
        let single = (self.at..end).filter(|&at| {
            self.text[at] != b'"' || {
                second_quote ^= true;
                !second_quote
            }
        });
        let inner: Vec<Cell> = single.map(|at| self.cells[at]).collect();
        let expression = Lexer::new(&inner, self.vocabulary, &[], Wanted::Operand).read();
        if expression.bytes.iter().any(|&byte| keyword::is_keyword(byte, self.vocabulary.model)) {
            for byte in expression.bytes {
                (0..=u8::from(byte == b'"')).for_each(|_| self.emit(byte));
            }
            self.at = end;
        }
        self.copy(end + 1 - self.at);
    }

    fn word(&mut self) {
        let wanted = if self.is_input_variable() { Wanted::Variable } else { self.wanted };
        let words = Words { text: &self.text[self.at..], vocabulary: self.vocabulary };
        let readings = words.readings(wanted);
        let mut choice = 0;
        if readings.len() > 1 {
            choice = self
                .choices
                .get(self.reading.forks.len())
                .map_or(0, |&it| it.min(readings.len() - 1));
            self.reading.forks.push(Fork { cell: self.at, options: readings.len() });
        }
        match readings[choice] {
            Word::Keyword(token, length) => {
                if wanted == Wanted::Command && keyword::is_command(token) {
                    let runs_into_letter = words.runs_into_letter(length);
                    let in_capitals = words.text[1].is_ascii_uppercase();
                    // Prose, too, begins with such words as "Read" and "Format".
                    self.reading.habits.capitals += isize::from(in_capitals)
                        - isize::from(words.text[0].is_ascii_lowercase() && !runs_into_letter);
                    self.reading.habits.omits_spaces |= runs_into_letter
                        && token != REM
                        && (in_capitals
                            || !self.vocabulary.writes_capitals()
                                && words.text[0].is_ascii_lowercase())
                        && !looks_like_assignment(words.text);
                }
                self.keyword(token, length);
            }
            Word::Name(length) => {
                if wanted == Wanted::Variable || self.command == DEF_FN && length == 1 {
                    self.reading.habits.assigned.push(words.text[..length].to_vec());
                }
                self.copy(length);
                self.wanted = Wanted::Operator;
            }
        }
    }

    /// In READ and INPUT, a word that is a whole item is a variable, whatever else it spells.
    fn is_input_variable(&self) -> bool {
        if !matches!(self.command, READ | INPUT) || self.wanted != Wanted::Operand {
            return false;
        }
        let word = word_length(self.rest());
        let after = self.rest()[word..].trim_ascii_start().first();
        let before = self.reading.bytes.trim_ascii_end().last();
        matches!(before, Some(&READ | &INPUT | &keyword::LINE | b',' | b';' | b'\''))
            && (matches!(after, None | Some(b':' | b',' | b';')) || word == 1)
    }

    /// The spaces that LIST puts around a keyword are not stored.
    fn keyword(&mut self, token: u8, length: usize) {
        while self.reading.bytes.last() == Some(&b' ')
            && self.text[self.reading.cells[self.reading.bytes.len() - 1]] == b' '
        {
            self.reading.bytes.pop();
            self.reading.cells.pop();
        }
        let is_remark =
            token == REM && !begins_dos_command(&self.reading.bytes, &self.rest()[length..]);
        self.emit(token);
        self.at += length;
        if is_remark {
            self.at += usize::from(self.rest().starts_with(b" "));
            self.reading.remark = Some(self.at);
            return self.copy(self.rest().len());
        }
        self.at = self.text.len() - self.rest().trim_ascii_start().len();
        if self.wanted == Wanted::Command {
            self.command = token;
        }
        self.wanted = match token {
            THEN | keyword::ON_ERR => Wanted::Command,
            LET | FOR | NEXT | DIM | FN | DEF_FN => Wanted::Variable,
            _ if keyword::is_value(token) => Wanted::Operator,
            _ => Wanted::Operand,
        };
    }
}
