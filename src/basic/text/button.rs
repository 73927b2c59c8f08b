//! `# button: 4,5 1q`: a click on a cell, or on a box of them such as `20,0-21,9`, presses keys.

use std::fmt;

/// A row and a column, as in PRINT AT.
type Cell = (u8, u8);

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Button {
    pub top_left: Cell,
    pub bottom_right: Cell,
    /// A key string, as `--keys` takes.
    pub keys: String,
}

impl Button {
    pub(super) fn parse(value: &str) -> Result<Self, &'static str> {
        let usage = "write ROW,COLUMN or ROW,COLUMN-ROW,COLUMN, then the keys: `# button: 4,5 1q`";
        let cell = |text: &str| -> Option<Cell> {
            let (row, column) = text.split_once(',')?;
            row.parse().ok().zip(column.parse().ok())
        };
        let (cells, keys) = value.split_once(char::is_whitespace).ok_or(usage)?;
        let (first, last) = cells.split_once('-').unwrap_or((cells, cells));
        let (first, last) = cell(first).zip(cell(last)).ok_or(usage)?;
        let bottom_right = (first.0.max(last.0), first.1.max(last.1));
        if bottom_right.0 > 23 || bottom_right.1 > 31 {
            return Err("rows go from 0 to 23, and columns from 0 to 31");
        }
        let top_left = (first.0.min(last.0), first.1.min(last.1));
        Ok(Self { top_left, bottom_right, keys: keys.trim().into() })
    }

    /// The button at a pixel, counted from the paper's top left. Where several overlap, it is the
    /// one whose middle is nearest.
    pub fn at(buttons: &[Self], x: u8, y: u8) -> Option<&Self> {
        let covers = |button: &&Self| {
            (button.top_left.0..=button.bottom_right.0).contains(&(y / 8))
                && (button.top_left.1..=button.bottom_right.1).contains(&(x / 8))
        };
        buttons.iter().filter(covers).min_by_key(|button| {
            let (middle_x, middle_y) = button.middle();
            u32::from(middle_x.abs_diff(x)).pow(2) + u32::from(middle_y.abs_diff(y)).pow(2)
        })
    }

    /// In pixels across and down from the paper's top left.
    pub fn middle(&self) -> (u8, u8) {
        let between = |first: u8, last: u8| 4 * (first + last + 1);
        (
            between(self.top_left.1, self.bottom_right.1),
            between(self.top_left.0, self.bottom_right.0),
        )
    }
}

impl fmt::Display for Button {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Self { top_left: (top, left), bottom_right: (bottom, right), keys } = self;
        write!(f, "{top},{left}-{bottom},{right} {keys}")
    }
}
