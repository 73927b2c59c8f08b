//! Menus and dialogs, which are both lists of rows.

use super::canvas::{Rect, Size};
use super::painter::{
    ACCENT, Align, BACKGROUND, FAINT, GAP, INK, LINE, MUTED, Painter, RAISED, RED, ROW,
};
use crate::player::{Dialog, Field, List, Row, Spot};

const THUMBNAIL: (i32, i32) = (88, 66);
const TALLEST_STRIP: i32 = 150;
const TICK: i32 = 22;
const MOST_ROWS: i32 = 13;
const ROWS_IN_A_NOTCH: f32 = 3.0;

/// Which part of a long list is on show.
#[derive(Default)]
pub struct Scroll {
    first: usize,
    /// A trackpad scrolls by less than a row at a time.
    part_of_row: f32,
    /// The list's length and selection when it was last drawn.
    drawn: (usize, Option<usize>),
}

impl Scroll {
    pub fn turn(&mut self, notches: f32) {
        let rows = self.part_of_row + notches * ROWS_IN_A_NOTCH;
        self.first = self.first.saturating_add_signed(rows as isize);
        self.part_of_row = rows.fract();
    }

    /// Brings a new selection into view, and leaves no room empty. `fitting` gives the first row
    /// from which all fit, up to and including a given one.
    fn settle(&mut self, list: &List, fitting: impl Fn(usize) -> usize) {
        let (length, selected) =
            std::mem::replace(&mut self.drawn, (list.rows.len(), list.selected));
        if length != list.rows.len() {
            self.first = 0;
        }
        if let Some(index) = list.selected
            && (length, selected) != self.drawn
        {
            self.first = self.first.clamp(fitting(index), index);
        }
        self.first = self.first.min(list.rows.len().checked_sub(1).map_or(0, fitting));
    }
}

fn row_height(painter: &Painter, list: &List, index: usize) -> i32 {
    let row = &list.rows[index];
    let own = if row.thumbnail.is_some() { THUMBNAIL.1 + GAP } else { ROW };
    painter.px(own) + if row.begins_group && index > 0 { painter.px(GAP) } else { 0 }
}

fn list_height(painter: &Painter, list: &List) -> i32 {
    (0..list.rows.len()).map(|index| row_height(painter, list, index)).sum()
}

/// It hangs from its title.
pub fn menu(painter: &mut Painter, area: Rect, title: Rect, list: &List, scroll: &mut Scroll) {
    let padding = painter.px(5);
    let widths = list.rows.iter().map(|row| painter.width(&row.label) + painter.width(&row.detail));
    let width = (widths.max().unwrap_or(0) + painter.px(TICK + 7 * GAP)).min(area.width);
    let height = (list_height(painter, list) + 2 * padding).min(area.height - padding);
    let card = Rect::new((title.x.min(area.right() - width), area.y + 1), (width, height));
    painter.card(card);
    painter.spots.push((card, Spot::Panel));
    rows(painter, card.inset(padding, padding), list, true, scroll);
}

pub fn dialog(painter: &mut Painter, area: Rect, dialog: &Dialog, scroll: &mut Scroll) {
    let Dialog { title, text, strip, list, field, problem } = dialog;
    let (text, colour) = problem.as_ref().map_or((text, MUTED), |problem| (problem, RED));
    let text = painter.wrapped(text, painter.dialog_width(area), 5);
    let gap = painter.px(GAP);
    let text_height = if text.is_empty() { 0 } else { text.len() as i32 * painter.px(LINE) + gap };
    let field_height = if field.is_some() { painter.px(ROW + 4) + gap } else { 0 };
    let list_height = list_height(painter, list).min(MOST_ROWS * painter.px(ROW) + 2 * gap);
    let room = (painter.dialog_width(area), painter.px(TALLEST_STRIP).min(area.height / 4));
    let strip = strip.as_ref().map(|it| (it, fitted((it.width as i32, it.height() as i32), room)));
    let strip_height = strip.map_or(0, |(_, size)| size.1 + gap);
    let height = strip_height + text_height + field_height + list_height;
    let mut inside = painter.dialog(area, title, INK, height);
    if let Some((strip, size)) = strip {
        painter.canvas.strip(inside.take_top(strip_height).take_top(size.1).centred(size), strip);
    }
    painter.lines(&mut inside.take_top(text_height), &text, Align::Left, colour);
    if let Some(field) = field {
        text_field(painter, inside.take_top(field_height).take_top(field_height - gap), field);
    }
    let has_ticks = list.rows.iter().any(|row| row.is_checked);
    rows(painter, inside, list, has_ticks, scroll);
}

/// The largest size of that shape for which there is room.
fn fitted((width, height): Size, room: Size) -> Size {
    let shown = room.0.min(room.1 * width / height.max(1)).max(0);
    (shown, shown * height / width)
}

fn text_field(painter: &mut Painter, mut rect: Rect, field: &Field) {
    painter.button(&mut rect, field.action, ACCENT, Spot::Submit);
    painter.rounded(rect, BACKGROUND);
    let inside = rect.inset(painter.px(GAP), painter.px(5));
    // The end of a long text is where the typing is.
    let mut shown = &field.text[..];
    let mut width = painter.width(&field.text);
    while width > inside.width && !shown.is_empty() {
        shown = &shown[shown.ceil_char_boundary(1 + shown.len() / 50)..];
        width = painter.width(shown);
    }
    if field.is_selected {
        painter.canvas.fill(Rect { width, ..inside }, ACCENT);
    }
    painter.text(inside, shown, Align::Left, INK);
    painter.canvas.fill(Rect { x: inside.x + width + 1, width: painter.px(1), ..inside }, INK);
}

fn rows(painter: &mut Painter, mut area: Rect, list: &List, has_ticks: bool, scroll: &mut Scroll) {
    scroll.settle(list, |last| {
        let mut room = area.height;
        let fitting = (0..=last).rev().take_while(|&index| {
            room -= row_height(painter, list, index);
            room >= 0
        });
        fitting.last().unwrap_or(last)
    });
    let is_long = list_height(painter, list) > area.height;
    let mut track = area.take_right(if is_long { painter.px(GAP) } else { 0 });
    let mut index = scroll.first;
    while index < list.rows.len() && row_height(painter, list, index) <= area.height {
        let mut rect = area.take_top(row_height(painter, list, index));
        if list.rows[index].begins_group && index > 0 {
            let gap = rect.take_top(painter.px(GAP));
            painter.canvas.fill(gap.centred((gap.width - painter.px(2 * GAP), 1)), RAISED);
        }
        painter.spots.push((rect, Spot::Row(index)));
        row(painter, rect, &list.rows[index], list.selected == Some(index), has_ticks);
        index += 1;
    }
    let along = |index: usize| (track.height as usize * index / list.rows.len().max(1)) as i32;
    let top = along(scroll.first);
    let height = along(index - scroll.first).max(painter.px(GAP));
    track.take_top(top);
    painter.rounded(track.take_top(height).take_right(painter.px(4)), FAINT);
}

fn row(painter: &mut Painter, rect: Rect, row: &Row, is_selected: bool, has_tick: bool) {
    let (label, detail) = match (is_selected, &row.command) {
        (true, _) => (INK, INK),
        (false, Some(_)) => (INK, MUTED),
        (false, None) => (FAINT, FAINT),
    };
    if is_selected {
        painter.rounded(rect, ACCENT);
    }
    let mut rect = rect.inset(painter.px(GAP), 0);
    if has_tick {
        let tick = rect.take_left(painter.px(TICK));
        painter.text(tick, if row.is_checked { "✓" } else { "" }, Align::Left, label);
    }
    if let Some(picture) = &row.thumbnail {
        let size = (painter.px(THUMBNAIL.0), painter.px(THUMBNAIL.1));
        painter.canvas.thumbnail(rect.take_left(size.0).centred(size), picture);
        rect.take_left(painter.px(2 * GAP));
    }
    let width = painter.width(&row.detail).min(rect.width / 2);
    painter.text(rect.take_right(width), &row.detail, Align::Right, detail);
    rect.take_right(painter.px(GAP));
    painter.text(rect, &row.label, Align::Left, label);
}
