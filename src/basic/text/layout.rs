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
//! Where the text allows two readings, the likelier is taken and an [`Ambiguity`] is recorded:
//!
//! ```text
//! 20 PRINT "SCORE "        The row is not full, so `;score` is a comment. But the ROM would
//! ;score                   also accept it as the end of line 20.
//!
//! 30 PRINT "  LIVES        Cut between words and then trimmed. One space is put back, but
//! SCORE"                   there may have been more.
//! ```

use super::ambiguities::{self, Ambiguity};
use super::draft::{Entry, Grammar};
use super::joining::{JoinedLine, Joiner};
use super::page::{Page, RowKind};
use super::rows::Row;
use crate::basic::Source;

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
    pub ambiguities: Vec<(Ambiguity, usize)>,
}

impl Layout {
    /// Each row is a line by itself, as in a listing with labels.
    pub fn of_unnumbered(source: &Source, rows: &[Row], grammar: &mut impl Grammar) -> Self {
        let page = Page::unwrapped(source, rows, grammar);
        let mut layout = Self::default();
        for row in (0..rows.len()).filter(|&row| !page.is_comment(row)) {
            layout.add(JoinedLine::of_one_row(&page, row), &page, grammar);
        }
        layout
    }

    /// None if no row is, or is close to, a numbered line of BASIC.
    pub fn of_numbered(source: &Source, rows: &[Row], grammar: &mut impl Grammar) -> Option<Self> {
        let page = Page::read(source, rows, grammar)?;
        let (first, last) = page.program_rows()?.into_inner();
        let mut layout =
            Self { comments: page.comments(), margin: page.margin(), ..Self::default() };
        let mut next = first;
        while let Some(row) =
            (next..=last).find(|&it| matches!(page.kinds[it], RowKind::Line | RowKind::Other))
        {
            let line = Joiner { page: &page, grammar, first: row, last_numbered: last }.join();
            next = line.last_row() + 1;
            layout.add(line, &page, grammar);
        }
        for (row, kind) in page.kinds.iter().enumerate() {
            match kind {
                RowKind::Other if row < first || row >= next => {
                    layout.skipped.push(page.source_line(row))
                }
                RowKind::CommentTail => layout.joined.push(page.source_line(row)),
                _ => {}
            }
        }
        layout.ambiguities.extend(ambiguities::about_backslashes(&page));
        Some(layout)
    }

    fn add(&mut self, line: JoinedLine, page: &Page, grammar: &mut impl Grammar) {
        self.ambiguities.extend(ambiguities::about_joins(&line, page, grammar));
        self.ambiguities.extend(ambiguities::about_end(&line, page, grammar));
        self.joined.extend(line.rest.iter().map(|it| page.source_line(it.row)));
        self.entries.push(line.entry);
    }
}
