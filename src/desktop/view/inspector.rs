//! The panel of the listing and its variables.

use super::canvas::Rect;
use super::painter::{ACCENT, Align, GAP, INK, LINE, MUTED, Painter, RAISED, SURFACE};
use crate::player::{Inspection, Spot};

/// For one line of the listing.
const MOST_ROWS: usize = 8;

pub fn draw(painter: &mut Painter, area: Rect, inspection: &Inspection) {
    let Inspection { lines, current, variables } = inspection;
    let (gap, height) = (painter.px(GAP), painter.px(LINE));
    painter.canvas.fill(area, SURFACE);
    painter.spots.push((area, Spot::Outside));
    let mut listing = area.inset(gap, gap);
    let wanted = variables.len().max(1) as i32 * height + gap;
    let mut below = listing.take_bottom(wanted.min(listing.height * 2 / 5));
    painter.canvas.fill(below.take_top(gap).centred((below.width, 1)), RAISED);

    let indent = 2 * gap;
    let room = (listing.height / height).max(1) as usize;
    let mut page = Vec::new();
    let mut rows_used = 0;
    for (index, line) in lines.iter().enumerate() {
        let rows = painter.wrapped(line, listing.width - gap - indent, MOST_ROWS.min(room));
        if rows_used + rows.len() > room {
            if current.is_none_or(|current| current < index) {
                break;
            }
            // It turns a page at a time, or a loop would keep it moving.
            page.clear();
            rows_used = 0;
        }
        rows_used += rows.len();
        page.push((index, rows));
    }
    for (index, rows) in page {
        let area = listing.take_top(rows.len() as i32 * height);
        if Some(index) == *current {
            painter.rounded(area, ACCENT);
        }
        let mut area = area.inset(gap / 2, 0);
        let (first, others) = rows.split_at(rows.len().min(1));
        painter.lines(&mut area, first, Align::Left, INK);
        area.take_left(indent);
        painter.lines(&mut area, others, Align::Left, INK);
    }
    if variables.is_empty() {
        painter.text(below.take_top(height), "There are no variables.", Align::Left, MUTED);
    }
    // Short ones stand side by side.
    let widest = variables.iter().map(|it| painter.width(it) + 2 * gap).max().unwrap_or(1);
    let columns = (below.width / widest.min(painter.px(150))).max(1);
    let rows = (below.height / height).max(1) as usize;
    let width = if variables.len() > rows { below.width / columns } else { below.width };
    for column in variables.chunks(rows) {
        let mut area = below.take_left(width);
        column.iter().for_each(|it| {
            painter.text(area.take_top(height).inset(gap / 2, 0), it, Align::Left, INK)
        });
    }
}
