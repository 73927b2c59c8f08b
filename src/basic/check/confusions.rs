//! Characters that a typist or OCR takes for one another, and the search for the one that was meant.

use std::collections::HashSet;
use std::ops::Range;

use crate::basic::keyword;
use crate::basic::rom::judge::{Judge, KnownLines};
use crate::basic::syntax::{Item, Role, items, statements};
use crate::basic::text::{Cell, CellKind, Labels, label_at};
use crate::basic::tokenizer::{Reading, Vocabulary, keywords_at};
use crate::basic::{Diagnostic, Source, charset};
use crate::diagnostic::Edit;
use crate::machine::Model;
use crate::sorting::Sorting;

/// How many characters the search may put through the ROM for one file.
const BUDGET: usize = 200_000;
/// It looks at no more than this many characters before the fault, and this many after.
const REACH: (usize, usize) = (60, 12);
/// One misreading is often made again nearby, as in `G0 T0`.
const NEARBY: usize = 4;

/// A likely cause. It has an edit if there is one sure repair.
pub struct Hint {
    pub help: String,
    pub edit: Option<Edit>,
    /// What it is about, in the source.
    pub span: Range<usize>,
}

impl Hint {
    pub fn add_to(&self, diagnostic: &mut Diagnostic) {
        *diagnostic = diagnostic.clone().with_help(&self.help).with_edit(self.edit.clone());
    }
}

/// What a character may have been misread for, likeliest first.
pub fn meant_by(written: char) -> &'static str {
    match written {
        '0' => "Oo",
        'O' | 'o' | 'Ø' | 'ø' | 'Q' => "0O",
        '1' => "Ili",
        'l' | '|' => "1Ii",
        'I' | 'i' => "1l",
        '5' => "Ss$",
        'S' | 's' => "5$",
        '$' => "S",
        '8' => "Bb",
        'B' => "8",
        '2' => "Zz",
        'Z' | 'z' => "2",
        '6' => "Gb",
        'G' | 'b' => "6",
        'x' | 'X' => "*",
        ':' => ";",
        ';' => ":,",
        '.' => ",",
        ',' => ".;",
        '[' | '{' => "(",
        ']' | '}' => ")",
        '_' | '~' => "-",
        _ => "",
    }
}

/// The digits that a word was meant to be, if each of its characters is a digit or can stand for one.
pub fn as_digits(word: &str) -> Option<String> {
    let digit = |it: char| [it].into_iter().chain(meant_by(it).chars()).find(char::is_ascii_digit);
    word.chars().map(digit).collect()
}

/// For a row with no number whose first word is a misread command, such as `1F` or `G0 TO`.
pub fn misread_command(source: &Source, start: usize, model: Model) -> Option<Hint> {
    let row = &source.text[start..source.text.floor_char_boundary(start + 2 * NEARBY + 2)];
    let command = |text: &str| {
        let keywords = keywords_at(text.as_bytes(), model).into_iter();
        keywords.filter(|&(token, _)| keyword::is_command(token)).max_by_key(|it| it.1)
    };
    let digits = row.match_indices(|it: char| it.is_ascii_digit()).take_while(|it| it.0 < NEARBY);
    let mut changes = digits.flat_map(|(at, digit)| {
        digit.chars().flat_map(move |it| meant_by(it).chars().map(move |meant| (at, it, meant)))
    });
    changes.find_map(|(at, written, meant)| {
        let mended = format!("{}{meant}{}", &row[..at], &row[at + 1..]);
        let spelling = keyword::spelling(command(&mended).filter(|it| it.1 > at)?.0)?;
        let help =
            format!("{} stands for {}: did you mean {spelling}?", named(written), named(meant));
        let span = start + at..start + at + 1;
        Some(Hint { help, edit: Some(Edit::new(span.clone(), meant)), span })
    })
}

/// For an `@name` at the offset `at` that is no label, but is close to one.
pub fn misread_label(source: &Source, at: usize, labels: &Labels) -> Option<Hint> {
    let written = label_at(source.text.get(at..)?)?;
    let mut near: Vec<_> =
        labels.keys().filter(|it| is_one_slip(it.as_bytes(), written.as_bytes())).collect();
    near.order_by(Ord::cmp);
    let meant = *near.first()?;
    let span = at + 1..at + 1 + written.len();
    // A digit in the label's own name may be the slip.
    let digits = |name: &str| name.matches(char::is_numeric).count();
    let is_sure = near.len() == 1 && digits(meant) < digits(written).max(1);
    let help = format!("there is no such label: did you mean @{meant}?");
    Some(Hint { help, edit: is_sure.then(|| Edit::new(span.clone(), meant)), span })
}

/// Whether one character is added, lost or changed, or two are exchanged. Unlike a general distance,
/// this takes no longer than reading the two.
fn is_one_slip(a: &[u8], b: &[u8]) -> bool {
    let same = a.iter().zip(b).take_while(|(a, b)| a == b).count();
    let [a, b] = [a, b].map(|it| &it[same..]);
    let same = a.iter().rev().zip(b.iter().rev()).take_while(|(a, b)| a == b).count();
    match (&a[..a.len() - same], &b[..b.len() - same]) {
        ([_], [] | [_]) | ([], [_]) => true,
        ([first, second], other) => other == [*second, *first],
        _ => false,
    }
}

/// The same misreading, in one or more cells.
struct Change {
    cells: Vec<usize>,
    written: char,
    meant: char,
}

pub struct MisreadingSearch {
    /// Its own, so that the search cannot exhaust the one that reads the listing.
    judge: Judge,
    spent: usize,
}

impl MisreadingSearch {
    pub fn new(judge: Judge) -> Self {
        Self { judge, spent: 0 }
    }

    /// For a line that the ROM refuses at the byte `at` of `reading`.
    pub fn refusal(&mut self, line: &LineText, reading: &Reading, at: usize) -> Option<Hint> {
        let mut extents = statements(&reading.bytes).into_iter().map(|it| it.extent);
        let extent = extents.find(|extent| at <= extent.end).unwrap_or(at..at);
        let [start, fault, end] =
            [extent.start.saturating_sub(1), at, extent.end].map(|it| reading.cell_of(it));
        let cells = start.max(fault.saturating_sub(REACH.0))..(fault + REACH.1).min(end + 1);
        self.search(line, reading, cells, end)
    }

    /// For each name that the ROM accepts but that nothing assigns to, such as `CHRS 144`.
    pub fn unknown_names(&mut self, line: &LineText, reading: &Reading) -> Vec<Hint> {
        let hints = line.unknown_names(reading).into_iter().filter_map(|name| {
            // `lNK 2` is read as LN and a name, so the search takes in the whole word.
            let letters = line.cells[..name.start]
                .iter()
                .rev()
                .take(NEARBY)
                .take_while(|it| it.code.is_ascii_alphanumeric());
            let hint =
                self.search(line, reading, name.start - letters.count()..name.end, usize::MAX)?;
            Some(Hint { span: line.cells[name.start].at..line.cells[name.end - 1].at + 1, ..hint })
        });
        hints.collect()
    }

    /// None once the budget has gone. Even looking for changes takes time, in a very long line.
    fn spend_on_reading(&mut self, line: &LineText) -> Option<()> {
        self.spent += line.cells.len() / 8;
        (self.spent <= BUDGET).then_some(())
    }

    /// Tries each change within `cells`. One succeeds if the ROM then gets past the cell `goal`.
    fn search(
        &mut self,
        line: &LineText,
        reading: &Reading,
        cells: Range<usize>,
        goal: usize,
    ) -> Option<Hint> {
        let mut found = Vec::new();
        self.spend_on_reading(line)?;
        for change in line.changes(reading, cells) {
            self.spend_on_reading(line)?;
            let mended = Reading::likeliest(&line.with(&change), line.vocabulary);
            let unknown = line.unknown_names(&mended);
            // A change must not leave a name that means nothing, in it or beside it.
            let is_near = |name: &Range<usize>| {
                change.cells.iter().any(|&it| (name.start..=name.end).contains(&it))
            };
            if unknown.iter().any(is_near) {
                continue;
            }
            self.spent += line.cells.len();
            let stop =
                self.judge.check(&mended.bytes).err().map(|refusal| mended.cell_of(refusal.at));
            if stop.is_none_or(|stop| stop > goal) {
                // A change of punctuation can excuse almost anything, so it counts for less.
                let is_punctuation = ":;,.".contains(change.written);
                let likelihood = meant_by(change.written).find(change.meant);
                let rank =
                    (stop.is_some(), unknown.len(), change.cells.len(), is_punctuation, likelihood);
                found.push((rank, change, mended));
            }
        }
        found.order_by_key(|(rank, ..)| *rank);
        let (rank, change, mended) = found.first()?;
        let is_rival = |other: &Reading| !other.bytes.eq_ignore_ascii_case(&mended.bytes);
        let is_sure =
            !found.iter().any(|(other_rank, _, other)| other_rank == rank && is_rival(other));
        Some(line.hint(change, mended, is_sure))
    }
}

/// A line's text, and what is needed to read it again.
pub struct LineText<'a> {
    pub cells: &'a [Cell],
    pub vocabulary: &'a Vocabulary,
    /// Those that the listing creates, with `$` and `(`, which the vocabulary leaves out.
    pub variables: &'a HashSet<String>,
    pub known: &'a KnownLines,
    pub source: &'a Source,
}

impl LineText<'_> {
    /// None for a cell that is not simply a character of the source, such as a label's digit.
    fn written(&self, index: usize) -> Option<char> {
        let cell = self.cells.get(index)?;
        let character = self.source.text[cell.at..].chars().next()?;
        let is_itself = cell.kind == CellKind::Typed && character == char::from(cell.code);
        (is_itself || cell.kind == CellKind::Lacking(character)).then_some(character)
    }

    fn changes(&self, reading: &Reading, within: Range<usize>) -> Vec<Change> {
        let texts = items(&reading.bytes)
            .filter(|(item, _)| matches!(item, Item::String | Item::Keyword(keyword::REM)));
        let texts: Vec<_> = texts
            .map(|(_, bytes)| reading.cell_of(bytes.start + 1)..reading.cell_of(bytes.end))
            .collect();
        let code = |index: usize| {
            if texts.iter().any(|it| it.contains(&index)) { None } else { self.written(index) }
        };
        let mut changes = Vec::new();
        for (first, written) in within.filter_map(|index| Some((index, code(index)?))) {
            let next =
                |&last: &usize| (last + 1..=last + NEARBY).find(|&it| code(it) == Some(written));
            let run: Vec<_> = std::iter::successors(Some(first), next).take(NEARBY).collect();
            for meant in meant_by(written).chars() {
                changes.extend((1..=run.len()).map(|count| Change {
                    cells: run[..count].into(),
                    written,
                    meant,
                }));
            }
        }
        changes
    }

    /// The cells of each variable that the listing never creates.
    fn unknown_names(&self, reading: &Reading) -> Vec<Range<usize>> {
        let variables = self.known.variables(&reading.bytes);
        let unknown = variables
            .iter()
            .filter(|(name, role, _)| *role == Role::Reference && !self.variables.contains(name));
        unknown
            .map(|(.., bytes)| reading.cell_of(bytes.start)..reading.cell_of(bytes.end - 1) + 1)
            .collect()
    }

    fn with(&self, change: &Change) -> Vec<Cell> {
        let mut cells = self.cells.to_vec();
        for &index in &change.cells {
            cells[index] = Cell { code: change.meant as u8, kind: CellKind::Typed, ..cells[index] };
        }
        cells
    }

    fn hint(&self, change: &Change, mended: &Reading, is_sure: bool) -> Hint {
        let Change { ref cells, written, meant } = *change;
        let span =
            self.cells[cells[0]].at..self.cells[cells[cells.len() - 1]].at + written.len_utf8();
        let item = items(&mended.bytes)
            .take_while(|(_, bytes)| mended.cell_of(bytes.start) <= cells[0])
            .last();
        let shown = match item {
            Some((Item::Keyword(token), _)) => keyword::spelling(token).unwrap_or_default().into(),
            Some((Item::Name(_) | Item::Number(_), bytes)) => {
                charset::display(&mended.bytes[bytes])
            }
            _ => String::new(),
        };
        let help = match &shown[..] {
            "" => format!("did you mean {} in place of {}?", named(meant), named(written)),
            _ => format!("{} stands for {}: did you mean {shown}?", named(written), named(meant)),
        };
        let text = self.source.text[span.clone()].replace(written, meant.encode_utf8(&mut [0; 4]));
        Hint { help, edit: is_sure.then(|| Edit::new(span.clone(), text)), span }
    }
}

fn named(character: char) -> String {
    match character {
        '0'..='9' => format!("the digit {character}"),
        _ if character.is_alphabetic() => format!("the letter {character}"),
        _ => format!("`{character}`"),
    }
}
