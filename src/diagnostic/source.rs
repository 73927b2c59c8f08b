//! A named text that diagnostics point into.

use std::fmt;
use std::ops::Range;
use std::sync::Arc;

/// Lines end in LF, and places are byte offsets. A clone shares the text.
#[derive(Clone, Default, PartialEq, Eq)]
pub struct Source {
    pub name: String,
    pub text: Arc<str>,
    /// Its bytes could be read as other characters.
    pub is_encoding_guessed: bool,
    line_starts: Arc<[usize]>,
    /// Where its text came from, if it was put together from files.
    pieces: Arc<[Piece]>,
}

#[derive(PartialEq, Eq)]
struct Piece {
    /// Where it is in the whole.
    start: usize,
    file: Source,
    span: Range<usize>,
}

impl Source {
    pub fn new(name: impl Into<String>, text: String) -> Self {
        let breaks = text.match_indices('\n').map(|(at, _)| at + 1);
        let line_starts = [0].into_iter().chain(breaks).collect();
        Self {
            name: name.into(),
            line_starts,
            text: text.into(),
            pieces: Arc::new([]),
            is_encoding_guessed: false,
        }
    }

    /// One text made of stretches of files, each of which begins a line. The first is the main file's.
    pub fn spliced(name: &str, stretches: Vec<(Self, Range<usize>)>) -> Self {
        let mut text = String::new();
        let mut pieces = Vec::new();
        for (file, span) in stretches {
            text.extend((!text.is_empty() && !text.ends_with('\n')).then_some('\n'));
            let start = text.len();
            text += &file.text[span.clone()];
            pieces.push(Piece { start, file, span });
        }
        Self { pieces: pieces.into(), ..Self::new(name, text) }
    }

    /// As it would be if each of its files were changed. `change` gives the new text for a stretch of one.
    pub fn changed(&self, change: impl Fn(&Self, Range<usize>) -> String) -> Self {
        if !self.is_spliced() {
            return Self::new(&self.name, change(self, 0..self.text.len()));
        }
        let stretches = self.pieces.iter().map(|Piece { file, span, .. }| {
            let text = change(file, span.clone());
            let all = 0..text.len();
            (Self::new(&file.name, text), all)
        });
        Self::spliced(&self.name, stretches.collect())
    }

    /// Whether the files that it names have been looked for.
    pub fn is_spliced(&self) -> bool {
        !self.pieces.is_empty()
    }

    pub fn has_includes(&self) -> bool {
        self.pieces.len() > 1
    }

    /// The file that a span begins in, and the span there.
    pub fn in_file(&self, span: Range<usize>) -> (&Self, Range<usize>) {
        let after = self.pieces.partition_point(|piece| piece.start <= span.start);
        let Some(piece) = self.pieces[..after].last() else { return (self, span) };
        let moved = |at: usize| piece.span.end.min(piece.span.start + at - piece.start);
        (&piece.file, moved(span.start)..moved(span.end.max(span.start)))
    }

    /// The reverse of [`Self::in_file`], for the file that `is_it` picks.
    pub fn offset_in_whole(&self, is_it: impl Fn(&Self) -> bool, offset: usize) -> Option<usize> {
        let has_it =
            |it: &&Piece| is_it(&it.file) && (it.span.start..=it.span.end).contains(&offset);
        let piece = self.pieces.iter().find(has_it).map(|it| it.start + offset - it.span.start);
        piece.or((!self.is_spliced()).then_some(offset)).filter(|&it| it <= self.text.len())
    }

    /// The files that it was put together from, or else itself. A file may come more than once.
    pub fn files(&self) -> impl Iterator<Item = &Self> {
        self.pieces.iter().map(|piece| &piece.file).chain((!self.is_spliced()).then_some(self))
    }

    pub fn has_file(&self, name: &str) -> bool {
        self.files().any(|file| file.name == name)
    }

    pub fn is_included(&self, offset: usize) -> bool {
        self.in_file(offset..offset).0.name != self.name
    }

    /// The name of the file that an offset is in, and the line's number there.
    pub fn file_and_line(&self, offset: usize) -> (&str, usize) {
        let (file, span) = self.in_file(offset..offset);
        (&file.name, file.line_of(span.start))
    }

    /// `line 3 of the file`, or `line 3 of lib.bas` where there are several.
    pub fn describe_line(&self, offset: usize) -> String {
        let (name, line) = self.file_and_line(offset);
        format!("line {line} of {}", if self.has_includes() { name } else { "the file" })
    }

    /// Each line, without its end.
    pub fn lines(&self) -> impl Iterator<Item = Range<usize>> {
        (1..=self.line_starts.len()).map(|number| self.line(number))
    }

    /// Lines count from 1.
    pub fn line(&self, number: usize) -> Range<usize> {
        let end = self.line_starts.get(number).map_or(self.text.len(), |next| next - 1);
        self.line_starts[number - 1]..end
    }

    /// The line that an offset is in.
    pub fn line_around(&self, offset: usize) -> Range<usize> {
        self.line(self.line_of(offset))
    }

    pub fn line_of(&self, offset: usize) -> usize {
        self.line_starts.partition_point(|&start| start <= offset)
    }

    /// The line and the column, in characters from 1.
    pub fn position(&self, offset: usize) -> (usize, usize) {
        let line = self.line_of(offset);
        let before = &self.text[self.line_starts[line - 1]..self.text.floor_char_boundary(offset)];
        (line, before.chars().count() + 1)
    }
}

impl fmt::Debug for Source {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_struct("Source").field("name", &self.name).finish_non_exhaustive()
    }
}
