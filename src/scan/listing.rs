//! What a scan gives: programs as text, with what is doubtful in them.

use super::Page;
use super::letters::FULL_BLOCK;
use super::picture::Area;
use super::text::{Chosen, Part, Trouble};
use crate::basic::charset;
use crate::sorting::Sorting;

pub struct ScannedProgram {
    pub lines: Vec<ScannedLine>,
}

pub struct ScannedLine {
    pub text: String,
    /// The picture that it begins in.
    pub picture: usize,
    /// Of its rows in that picture.
    pub area: Area,
    /// From left to right, after any about the whole line.
    pub doubts: Vec<Doubt>,
}

pub struct Doubt {
    /// What follows `# doubt: `.
    pub comment: String,
    pub picture: usize,
    /// The cells in doubt, with a few on either side.
    pub area: Area,
}

impl ScannedProgram {
    /// Such as `12 lines were read, and 1 is in doubt`.
    pub fn summary(&self) -> String {
        let read = match self.lines.len() {
            1 => "1 line was read".into(),
            count => format!("{count} lines were read"),
        };
        match self.lines.iter().filter(|it| !it.doubts.is_empty()).count() {
            0 => format!("{read}, with no doubts"),
            1 => format!("{read}, and 1 is in doubt"),
            count => format!("{read}, and {count} are in doubt"),
        }
    }

    pub fn listing(&self) -> String {
        // In any other dialect, these characters might be taken for an escape or a label.
        let is_odd = self.lines.iter().any(|line| line.text.contains(['\\', '{', '@']));
        let mut text = String::from(if is_odd { "# dialect: unicode\n" } else { "" });
        for line in &self.lines {
            for doubt in &line.doubts {
                text += &format!("# doubt: {}\n", doubt.comment);
            }
            text += &line.text;
            text.push('\n');
        }
        text
    }
}

impl ScannedLine {
    pub(super) fn of(line: &Chosen, pages: &[Page]) -> Self {
        let Chosen { printed, reading, .. } = line;
        let cells = &printed.cells;
        // The screen's cursor and its mark of the current line are no part of the line.
        let is_mark = |at: usize| {
            matches!(
                (reading.parts[at], reading.codes[at]),
                (Part::LineNumber, b'>') | (Part::LineNumber | Part::Code, FULL_BLOCK)
            )
        };
        let codes: Vec<_> =
            (0..cells.len()).map(|at| if is_mark(at) { b' ' } else { reading.codes[at] }).collect();
        let margin = codes.len() - codes.trim_ascii_start().len();
        let end = codes.trim_ascii_end().len();

        let area = |near: usize, reach: usize| {
            let picture = cells[near].picture;
            let some =
                &cells[near.saturating_sub(reach)..cells.len().min(near.saturating_add(reach))];
            let frames = some.iter().filter(|it| it.picture == picture).map(|it| it.frame);
            (picture, Area::around(frames, pages[picture].grey.dimensions()))
        };
        let doubt = |(at, trouble): &(usize, Trouble)| {
            let column = at.saturating_sub(margin) + 1;
            let comment = match trouble {
                Trouble::Other(other) => {
                    // Spaces at either end of the line are not in its text.
                    let ours =
                        &codes[(*at).clamp(margin, end)..(at + other.len()).clamp(margin, end)];
                    let other = if *at < margin { other.trim_ascii_start() } else { other };
                    format!("column {column}: {} may be {}", quoted(ours), quoted(other))
                }
                Trouble::Inverse => {
                    format!("column {column}: it is in inverse video, which needs colour codes")
                }
                Trouble::Unread => format!("column {column}: cannot be read"),
                Trouble::Spaces => {
                    format!("column {column}: the row ends here, so check the spaces")
                }
                Trouble::UndefinedUdg => format!("column {column}: no DATA was found for this UDG"),
                Trouble::Refused => "the ROM refuses this line".into(),
                Trouble::OutOfOrder => "the line's number is out of order".into(),
                Trouble::StrayRow => "the row below this line could not be read".into(),
                Trouble::CutShort => "the line may be cut short".into(),
            };
            let (picture, area) =
                area(*at, if comment.starts_with("column") { 10 } else { usize::MAX });
            Doubt { comment, picture, area }
        };
        let mut troubles = printed.troubles.clone();
        troubles.order_by_key(|it| it.0);
        troubles.dedup();
        let (picture, area) = area(0, usize::MAX);
        let doubts = troubles.iter().map(doubt).collect();
        Self { text: written(codes.trim_ascii()), picture, area, doubts }
    }
}

/// One character for each code.
fn written(codes: &[u8]) -> String {
    charset::display(codes).replace('↑', "^")
}

fn quoted(codes: &[u8]) -> String {
    format!("\"{}\"", written(codes).replace('"', "\"\""))
}
