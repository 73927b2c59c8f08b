//! The program and its variables, for a panel beside the picture.

use crate::basic::{self, Place};
use crate::driver::Driver;

/// A long program is taken in parts of so many lines.
const MOST_LINES: usize = 240;
/// No window has room for more variables, or for more characters in a row.
const MOST_VARIABLES: usize = 200;
const LONGEST_ROW: usize = 200;

#[derive(PartialEq, Eq)]
pub struct Inspection {
    pub lines: Vec<String>,
    /// Which of them is running, or ran last.
    pub current: Option<usize>,
    pub variables: Vec<String>,
}

impl Inspection {
    pub fn of(driver: &Driver) -> Self {
        let program = driver.program().unwrap_or_default();
        let number = Place::current(driver.machine()).line;
        let current = program.lines().position(|line| Some(line.number) == number);
        let first = current.unwrap_or(0) / MOST_LINES * MOST_LINES;
        let lines = program.lines().skip(first).take(MOST_LINES).map(|line| {
            let text = line.text();
            let spans = basic::statements(text).into_iter().filter_map(|it| it.span());
            let written = spans.map(|span| basic::write_statement(&text[span], driver.model()));
            let mut row = line.number.to_string();
            for statement in written.take(LONGEST_ROW / 4) {
                row += if row.ends_with("THEN") || !row.contains(' ') { " " } else { ": " };
                row += statement.trim();
            }
            shortened(&row)
        });
        let variables = driver.variables().list();
        Self {
            lines: lines.collect(),
            current: current.map(|index| index - first),
            variables: variables.iter().take(MOST_VARIABLES).map(|it| shortened(it)).collect(),
        }
    }
}

fn shortened(row: &str) -> String {
    row.chars().take(LONGEST_ROW).collect()
}
