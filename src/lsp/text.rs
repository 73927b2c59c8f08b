//! One file as the editor has it, and as typein reads it.
//!
//! The editor counts UTF-16 units in lines that may end in CRLF. A [`Source`] counts bytes, has only
//! LF, and has lost any byte order mark.

use std::ops;

use lsp_types::{Position, Range, TextEdit, Uri};

use crate::basic;
use crate::diagnostic::Source;

/// The length of a text, as the editor counts it.
pub fn units(text: &str) -> u32 {
    text.encode_utf16().count() as u32
}

pub struct Text {
    pub uri: Uri,
    pub raw: String,
    pub source: Source,
    /// In `raw`, each of the editor's lines without its end.
    lines: Vec<ops::Range<usize>>,
    /// Where in `raw` each of the source's lines begins.
    rows: Vec<usize>,
    /// The end of each character outside ASCII, and how many more bytes than units come before that.
    wide: Vec<(usize, usize)>,
}

impl Text {
    pub fn new(uri: Uri, name: &str, raw: String) -> Self {
        let source = Source::new(name, basic::decode(raw.as_bytes()).unwrap_or_default());
        let mut lines = Vec::new();
        let mut wide = Vec::new();
        let mut start = 0;
        let mut excess = 0;
        for (at, character) in raw.char_indices() {
            if character == '\r' || character == '\n' {
                lines.extend((at >= start).then_some(start..at));
                start = at + if raw[at..].starts_with("\r\n") { 2 } else { 1 };
            } else if !character.is_ascii() {
                excess += character.len_utf8() - character.len_utf16();
                wide.push((at + character.len_utf8(), excess));
            }
        }
        lines.push(start..raw.len());

        let mut next = raw.len() - raw.strip_prefix('\u{FEFF}').unwrap_or(&raw).len();
        let row_start = |row: ops::Range<usize>| {
            let start = next;
            let rest = raw.get(next + row.len()..).unwrap_or_default();
            let long_end = ["\r\r\n", "\r\n"].into_iter().find(|end| rest.starts_with(end));
            next += row.len()
                + long_end.map_or_else(|| rest.chars().next().map_or(0, char::len_utf8), str::len);
            start
        };
        let rows = source.lines().map(row_start).collect();
        Self { uri, raw, source, lines, rows, wide }
    }

    /// With `text` in place of `range`, or of all of it.
    pub fn changed(&self, range: Option<Range>, text: &str) -> Self {
        let span = range.map_or(0..self.raw.len(), |Range { start, end }| {
            self.raw_offset(start.min(end))..self.raw_offset(end.max(start))
        });
        let raw = [&self.raw[..span.start], text, &self.raw[span.end..]].concat();
        Self::new(self.uri.clone(), &self.source.name, raw)
    }

    /// Empty if there is no such line.
    pub fn line(&self, number: u32) -> &str {
        self.lines.get(number as usize).map_or("", |span| &self.raw[span.clone()])
    }

    /// The part of its line that is before a position.
    pub fn before(&self, position: Position) -> &str {
        let line = self.line(position.line);
        let mut units = 0;
        let is_past = |&(_, character): &(usize, char)| {
            units += character.len_utf16();
            units > position.character as usize
        };
        &line[..line.char_indices().find(is_past).map_or(line.len(), |(at, _)| at)]
    }

    pub fn line_end(&self) -> &str {
        if self.raw.contains("\r\n") { "\r\n" } else { "\n" }
    }

    fn raw_offset(&self, position: Position) -> usize {
        let line = self.lines.get(position.line as usize);
        line.map_or(self.raw.len(), |line| line.start + self.before(position).len())
    }

    /// The offset in the source. None in the blank lines at the end, which the source leaves out.
    pub fn offset(&self, position: Position) -> Option<usize> {
        let raw = self.raw_offset(position);
        let number = self.rows.partition_point(|&start| start <= raw).max(1);
        let row = self.source.line(number);
        Some(row.start + raw.saturating_sub(self.rows[number - 1])).filter(|&it| it <= row.end)
    }

    /// Of an offset in the source.
    pub fn position(&self, offset: usize) -> Position {
        let number = self.source.line_of(offset);
        let raw = self.rows[number - 1] + offset - self.source.line(number).start;
        let raw = self.raw.floor_char_boundary(raw);
        let line = self.lines.partition_point(|line| line.start <= raw) - 1;
        let units = |at: usize| {
            at - self.wide[..self.wide.partition_point(|it| it.0 <= at)].last().map_or(0, |it| it.1)
        };
        Position::new(line as u32, (units(raw) - units(self.lines[line].start)) as u32)
    }

    pub fn range(&self, span: ops::Range<usize>) -> Range {
        Range { start: self.position(span.start), end: self.position(span.end) }
    }

    pub fn edit(&self, span: ops::Range<usize>, new_text: &str) -> TextEdit {
        TextEdit { range: self.range(span), new_text: new_text.into() }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_place_is_the_same_to_the_editor_and_in_the_source() {
        for (raw, line, character) in [
            ("£Ⓐ😀x", 0, 4),
            ("é\r\n\r\n😀x\r\n", 2, 2),
            ("a\rx", 1, 0),
            ("\u{FEFF}x", 0, 1),
            ("a\r\r\nx", 2, 0),
            ("a\x0Cb\u{2028}x", 0, 4),
        ] {
            let text = Text::new("untitled:a".parse().unwrap(), "", raw.into());
            let position = Position { line, character };
            let offset = text.source.text.find('x').unwrap();
            assert_eq!((text.position(offset), text.offset(position)), (position, Some(offset)));
        }
    }
}
