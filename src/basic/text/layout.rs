//! Which rows of a text are the program, and which of them make up each BASIC line.
//!
//! A *row* is a line of the file, and a *line* is a line of BASIC. Take this text:
//!
//! ```text
//! MY GAME                              prose: it comes before the first numbered line
//!
//! 10 PRINT AT 10,4;"Your score is"     line 10, which fills a row of 32 columns
//! ;score: PAUSE 50: IF score>hi TH     more of it, though it begins like a comment
//! EN LET hi=score: GO SUB 9000+100     more of it, cut in the middle of THEN
//! 0: CLS                               more of it, though it begins like line 0
//! ; The main loop                      a comment: the row above is not full
//! 20 GO TO 10                          line 20
//! ```
//!
//! Appearances suggest an answer, and the ROM confirms it, in four steps:
//!
//! 1. [`Page::program_rows`] finds the first and last rows that are numbered BASIC, or nearly.
//! 2. [`Wrap`](super::wrap::Wrap) finds the margin. Here every row that an unnumbered one follows
//!    is 32 wide, so the text was cut at column 32, and `TH` joins `EN` with no space. Had those
//!    rows been ragged, each too full for the next word, they would be joined with a space.
//! 3. [`Page::read`] sets the comments aside. `;score: ...` is not one of them, because it follows
//!    a full row and reads like code.
//! 4. [`Joiner`] offers the ROM each numbered row with all the rows that may continue it, and then
//!    with fewer, until the ROM accepts one.
//!
//! Where the text allows two readings, the likelier is taken and a [`Doubt`] is recorded:
//!
//! ```text
//! 20 PRINT "SCORE "        The row is not full, so `;score` is a comment. But the ROM would
//! ;score                   also accept it as the end of line 20.
//!
//! 30 PRINT "  LIVES        Cut between words and then trimmed. One space is put back, but
//! SCORE"                   there may have been more.
//! ```

use std::ops::Range;

use super::joining::Joiner;
use super::page::Page;
use super::rows::{Row, split_number, split_step};
use crate::basic::Source;

/// What laying out a text needs to know about BASIC.
pub trait Grammar {
    /// Whether the ROM accepts the line.
    fn is_valid(&mut self, draft: &Draft) -> bool;
    /// Whether so much has been checked that the file should be given up on.
    fn is_exhausted(&self) -> bool;
    fn opening(&self, text: &str) -> Opening;
    /// Whether `word` is a keyword, or a variable of this listing.
    fn knows(&self, word: &str) -> bool;
    /// Whether this listing has its keywords in capitals.
    fn writes_capitals(&self) -> bool;
}

/// What a row of text begins like.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Opening {
    Command,
    Remark,
    /// A misspelt command, or an assignment without LET.
    NearMiss,
    /// It could be the middle of a statement.
    Fragment,
    Prose,
}

/// The text of one BASIC line, after its number.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Draft {
    /// Stretches of the source, each with how many spaces go before it.
    pub pieces: Vec<(usize, Range<usize>)>,
}

impl Draft {
    /// Its characters, and the source offset of each.
    pub fn characters(&self, source: &Source) -> (Vec<char>, Vec<usize>) {
        let pieces = self.pieces.iter().flat_map(|(spaces, span)| {
            let text =
                source.text[span.clone()].char_indices().map(|(at, it)| (it, span.start + at));
            std::iter::repeat_n((' ', span.start), *spaces).chain(text)
        });
        pieces.unzip()
    }

    pub fn span(&self) -> Range<usize> {
        self.pieces[0].1.start..self.pieces[self.pieces.len() - 1].1.end
    }
}

/// A line as it would be entered at the prompt.
pub struct Entry {
    /// Where its number is, if it has one.
    pub number: Option<Range<usize>>,
    /// The 5 of `9000+5`: how far apart the unnumbered lines after it are.
    pub step: Option<usize>,
    pub draft: Draft,
}

impl Entry {
    pub fn of(source: &Source, row: &Row) -> Self {
        let mut pieces: Vec<_> = row.pieces.iter().map(|span| (0, span.clone())).collect();
        let first = &mut pieces[0].1;
        let (start, text) = (first.start, &source.text[first.clone()]);
        let (number, step) = (split_number(text), split_step(text));
        first.start += step.map(|it| it.1).or(number.as_ref().map(|it| it.1)).unwrap_or(0);
        Self {
            number: number.map(|(digits, _)| start + digits.start..start + digits.end),
            step: step.map(|(step, _)| step),
            draft: Draft { pieces },
        }
    }
}

/// A reading of a row that may be wrong.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Doubt {
    /// It is taken for a comment, and may be more of the line above.
    MayContinue,
    /// It is joined to the line above, and may be a comment or a part of one.
    MayBeComment,
    /// It is joined to the REM above, and may be a line of its own.
    MayBeLine,
    /// The backslash before it is taken to continue a line, and may be half of an escape.
    MayBeEscape,
    /// It is taken for a new line, and may be more of the REM above.
    MayBeRemark,
    /// It is joined in a string or a REM, where the number of spaces is not known.
    Spacing,
}

#[derive(Default)]
pub struct Layout {
    pub entries: Vec<Entry>,
    /// The text of each comment, with any rows that it was wrapped onto.
    pub comments: Vec<String>,
    /// The width at which the text was clearly wrapped.
    pub margin: Option<usize>,
    /// Lines of the source, by number.
    pub skipped: Vec<usize>,
    pub joined: Vec<usize>,
    pub doubts: Vec<(Doubt, usize)>,
}

impl Layout {
    /// Each row is a line by itself, as in a listing with labels.
    pub fn of_unnumbered(source: &Source, rows: &[Row], grammar: &mut impl Grammar) -> Self {
        let page = Page::unwrapped(source, rows, grammar);
        Joiner::new(&page, grammar).keep_rows_apart()
    }

    /// None if no row is, or is close to, a numbered line of BASIC.
    pub fn of_numbered(source: &Source, rows: &[Row], grammar: &mut impl Grammar) -> Option<Self> {
        let page = Page::read(source, rows, grammar)?;
        Some(Joiner::new(&page, grammar).join_rows(page.program_rows()?))
    }
}
