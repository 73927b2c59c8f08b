//! Which columns of a grid are one listing's. Its line numbers show the left edge.

use std::collections::BTreeMap;
use std::ops::Range;

use super::row::Row;
use super::typefaces::Face;
use crate::basic::keyword;
use crate::machine::Model;

/// A listing is at most this many characters wide.
pub const WIDEST: i32 = 140;
pub const ROM_WIDTH: i32 = 32;
/// LIST gives a line's number this many columns.
const NUMBER_WIDTH: i32 = 4;

/// The columns of the listing that the seed is in. None if no row begins a BASIC line.
pub fn margins(rows: &[Row], face: Face) -> Option<Range<i32>> {
    let numbers: Vec<_> = rows.iter().flat_map(line_numbers).collect();
    let mut votes = BTreeMap::<i32, usize>::new();
    for number in &numbers {
        *votes.entry(number.end).or_default() += 1;
    }
    let most = *votes.values().max()?;
    let ends = votes.iter().filter(|(_, votes)| **votes * 4 >= most).map(|(&end, _)| end);
    let end = ends.filter(|&end| end <= NUMBER_WIDTH).max()?;
    let ours = || numbers.iter().filter(|it| (it.end - end).abs() < NUMBER_WIDTH);

    let inked_rows = |column: i32| {
        rows.iter().filter(|row| row.at_column(column).is_some_and(|it| it.is_dark)).count()
    };
    let is_clear = |column: i32| inked_rows(column) * 12 < rows.len();
    let has_gutter = |end: i32| (end - NUMBER_WIDTH - 2..end - 1).any(is_clear);
    let mut others = votes.range(end + 4 * NUMBER_WIDTH..);
    let next_listing = others.find(|&(&end, &votes)| votes > 1 && has_gutter(end));
    let limit = next_listing.map_or(end + WIDEST, |(other, _)| other - NUMBER_WIDTH);
    let start = commonest(ours().map(|it| it.start))?;
    let end = commonest(ours().map(|it| it.end))?;
    let is_padded =
        ours().filter(|it| it.end == end).count() >= ours().filter(|it| it.start == start).count();
    let listed = end - NUMBER_WIDTH;
    if face == Face::Rom && is_padded && (is_clear(listed + ROM_WIDTH) || !is_clear(listed)) {
        let is_wider =
            (ROM_WIDTH..ROM_WIDTH + 2).all(|at| inked_rows(listed + at) * 4 > rows.len());
        if !is_wider || limit <= listed + ROM_WIDTH + 2 {
            return Some(listed..listed + ROM_WIDTH);
        }
    }
    // Wrapped rows may begin to the left of every number.
    let left = if is_padded {
        (listed - 1..start).find(|&it| inked_rows(it) > 0 && (it >= listed || !is_clear(it)))
    } else {
        None
    };
    let left = left.unwrap_or(start);
    // Past a gutter that no row crosses, whatever is printed is something else.
    let is_gutter = |&column: &i32| (column..column + 2).all(|it| inked_rows(it) == 0);
    let gutter = (end + 8..limit).find(is_gutter).unwrap_or(limit);
    let is_last = (gutter..limit).all(is_clear);
    Some(left..if is_last { limit } else { gutter })
}

/// The least of those that come most often.
fn commonest(values: impl Iterator<Item = i32> + Clone) -> Option<i32> {
    values.clone().max_by_key(|&value| (values.clone().filter(|&it| it == value).count(), -value))
}

/// The columns of each number that stands clear, and has something like a command after it.
fn line_numbers(row: &Row) -> Vec<Range<i32>> {
    let is_digit =
        |column| row.code(column).is_ascii_digit() || b"OlIBSZDQG|".contains(&row.code(column));
    let is_command = |column: i32| {
        let commands = keyword::all(Model::Spectrum128).filter(|it| keyword::is_command(it.0));
        commands.map(|it| it.1.bytes().take(5)).any(|letters| {
            let allowed = letters.len() * 2 / 5;
            (column..).zip(letters).filter(|&(at, it)| row.code(at) != it).count() <= allowed
        })
    };
    let number_before = |end: i32| {
        let start = (end - NUMBER_WIDTH..end).rev().take_while(|&it| is_digit(it)).last()?;
        let has_digit = (start..end).any(|it| row.code(it).is_ascii_digit());
        // The screen marks the current line with `>`.
        let is_followed = b" >".contains(&row.code(end))
            && (is_command(end + 1) || row.code(end + 1) == b' ' && is_command(end + 2));
        let is_clear = row.code(start - 1) == b' '
            && (row.code(start - 2) == b' ' || end - start == NUMBER_WIDTH);
        (has_digit && is_followed && is_clear).then_some(start..end)
    };
    row.columns().filter_map(number_before).collect()
}
