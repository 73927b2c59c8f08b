//! The order in which a picture's columns are read.

use crate::scan::letters::Column;
use crate::scan::picture::Point;
use crate::sorting::Sorting;

/// Down each column of the page, from the left. The page may lie at any angle.
pub fn in_reading_order(columns: Vec<Column>) -> Vec<Column> {
    let top_left = |column: &Column| column.rows[0][0].frame;
    let is_before = |ours: &Column, theirs: &Column| {
        let frame = top_left(ours);
        // A slanted page's columns are not upright, so this goes by the line of our own margin.
        let last = ours.rows[ours.rows.len() - 1][0].frame;
        let down: Point = (last.at(0.0, 5.0) - frame.centre).unit();
        let right = down.turned() * -1.0;
        let offset = top_left(theirs).centre - frame.centre;
        let is_same_column = offset.dot(right).abs() < 14.0 * frame.across.length();
        offset.dot(if is_same_column { down } else { right }) > 0.0
    };
    // This is not quite an order in the sense that sorting needs, so each is ranked by a count.
    let rank = |ours: &Column| columns.iter().filter(|theirs| is_before(theirs, ours)).count();
    let ranks: Vec<_> = columns.iter().map(rank).collect();
    let mut ranked: Vec<_> = ranks.into_iter().zip(columns).collect();
    ranked.order_by_key(|it| it.0);
    ranked.into_iter().map(|it| it.1).collect()
}
