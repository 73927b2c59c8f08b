//! A tokenized program, and its lines.

use super::charset::ENTER;
use super::keyword;
use super::parser::statements;
use super::scanner::without_hidden_numbers;
use super::tree::Statement;

pub const LAST_LINE: u16 = 9999;
/// The ROM takes any number from this up for something other than a line.
pub const LINE_LIMIT: u16 = 0x4000;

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
        let autostart = Some(autostart).filter(|&line| line < LINE_LIMIT);
        Self { bytes: bytes.into(), variables: variables.into(), autostart, name: None }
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

    /// The first of the longest lines, and its length as 10-liner contests count it: the digits of
    /// its number, and one for each character or keyword.
    pub fn longest_line(&self) -> Option<(u16, usize)> {
        let length = |line: Line| {
            line.number.to_string().len() + without_hidden_numbers(line.text()).0.len()
        };
        self.lines()
            .map(|line| (line.number, length(line)))
            .min_by_key(|it| std::cmp::Reverse(it.1))
    }

    pub fn statements(&self) -> impl Iterator<Item = Statement> {
        self.lines().flat_map(|line| statements(line.text()))
    }

    pub fn commands(&self) -> impl Iterator<Item = u8> {
        self.statements().filter_map(|it| it.command)
    }

    /// Whether it takes in more lines from a tape as it runs.
    pub fn merges(&self) -> bool {
        self.commands().any(|command| command == keyword::MERGE)
    }
}

impl<'a> Line<'a> {
    pub fn text(&self) -> &'a [u8] {
        self.body.strip_suffix(&[ENTER]).unwrap_or(self.body)
    }
}
