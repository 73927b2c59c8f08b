//! The help: the shortcuts, and the Spectrum's keyboard with the legends that the ROM gives it.

use super::canvas::{Colour, Rect};
use super::painter::{ACCENT, Align, GREEN, INK, MUTED, Painter, RAISED, RED, YELLOW};
use crate::basic::{charset, keyword};
use crate::driver::Legends;
use crate::machine::{Key, Keys, Model, Picture};
use crate::player::{KeyboardMode, SHORTCUTS, Scene, Spot};

/// The page is laid out at one of these sizes, in points, and then scaled to fill the window.
const PAGE: (i32, i32) = (800, 640);
const SMALL_PAGE: (i32, i32) = (440, 400);
/// Below this many pixels to a point, the full page could not be read.
const LEAST_UNIT: f32 = 0.7;

const ROWS: [&str; 4] = ["1234567890", "qwertyuiop", "asdfghjkl\r", "^zxcvbnm$ "];
/// What CAPS SHIFT makes of the digits, from 1.
const SHIFTED_DIGITS: [&str; 10] =
    ["EDIT", "CAPS LOCK", "TRUE VID", "INV VID", "←", "↓", "↑", "→", "GRAPHICS", "DELETE"];
const LEGEND: i32 = 14;

pub fn draw(painter: &mut Painter, area: Rect, scene: &Scene, shifts: Keys, screen: &Picture) {
    let fit = |(width, height)| {
        (area.width as f32 / width as f32).min(area.height as f32 / height as f32)
    };
    let is_small = fit(PAGE) < LEAST_UNIT;
    let size = if is_small { SMALL_PAGE } else { PAGE };
    painter.spots.push((area, Spot::Panel));
    painter.unit = fit(size);
    let page = area.centred((painter.px(size.0), painter.px(size.1)));
    let mut page = page.inset(painter.px(if is_small { 6 } else { 20 }), painter.px(10));

    let mut heading = page.take_top(painter.px(34));
    painter.cross(&mut heading, Spot::Close);
    painter.sized_text(heading, "Keys and shortcuts", 24, Align::Left, INK);
    let keyboard = page.take_bottom(painter.px(if is_small { 190 } else { 304 }));
    let mut top =
        page.take_top(painter.px(if is_small { 150 } else { 170 })).inset(0, painter.px(6));
    let preview = top.take_right(top.height * 4 / 3);
    painter.canvas.thumbnail(preview, screen);
    top.take_right(painter.px(10));
    if is_small {
        let text = "Click a key to press it. The menus show the shortcuts, and a larger window shows more.";
        let lines = painter.wrapped(text, top.width, 6);
        painter.lines(&mut top, &lines, Align::Left, MUTED);
    } else {
        shortcuts(painter, top);
        explanation(painter, page.inset(0, painter.px(8)), scene.settings.keyboard);
    }
    for (row, keys) in (0..).zip(ROWS) {
        for (column, legend) in (0..).zip(keys.bytes()) {
            let size = (keyboard.width / 10, keyboard.height / 4);
            let corner = (keyboard.x + keyboard.width * column / 10, keyboard.y + row * size.1);
            key(painter, Rect::new(corner, size), legend, shifts, scene.model, is_small);
        }
    }
}

fn shortcuts(painter: &mut Painter, mut area: Rect) {
    let rows = SHORTCUTS.len().div_ceil(3);
    let columns = [&SHORTCUTS[..7], &SHORTCUTS[7..14], &SHORTCUTS[14..]];
    for (shortcuts, (key_width, width)) in
        columns.into_iter().zip([(30, 155), (52, 190), (92, 195)])
    {
        let mut column = area.take_left(painter.px(width));
        let height = area.height / rows as i32;
        for (.., name, meaning) in shortcuts {
            let mut line = column.take_top(height);
            painter.text(line.take_left(painter.px(key_width)), name, Align::Left, YELLOW);
            painter.text(line, meaning, Align::Left, INK);
        }
    }
}

fn explanation(painter: &mut Painter, mut area: Rect, mode: KeyboardMode) {
    let typing = match mode {
        KeyboardMode::Pc => {
            "You are typing as on a PC, so spell keywords out. After F4, each key is a keyword, as below."
        }
        KeyboardMode::Spectrum => {
            "You are typing as on a Spectrum, with the keys below. After F4, you spell keywords out."
        }
    };
    let more = [
        "Shift is CAPS SHIFT. Ctrl is SYMBOL SHIFT, for the red on a key. Esc is BREAK, and Home is EDIT.",
        "Press both shifts, or Tab, and then a key for the green above it, or Ctrl and the key for the red below.",
        "You can also click these keys. Esc or F1 closes this page.",
    ];
    painter.lines(&mut area, &[typing.into()], Align::Left, INK);
    painter.lines(&mut area, &more.map(Into::into), Align::Left, MUTED);
}

/// `legend` is as in [`ROWS`]. A small key has only its letter and its symbol.
fn key(painter: &mut Painter, cell: Rect, legend: u8, shifts: Keys, model: Model, is_small: bool) {
    let spelling = |code| spelling(code, model);
    let (key, name, colour) = match legend {
        b'^' => (Key::CAPS, ["CAPS", "SHIFT"], INK),
        b'$' => (Key::SYMBOL, [if is_small { "SYM" } else { "SYMBOL" }, "SHIFT"], RED),
        b' ' => (Key::SPACE, ["BREAK", "SPACE"], INK),
        _ => (Key::typing(legend).unwrap_or(Key::ENTER), ["", "ENTER"], INK),
    };
    painter.spots.push((cell, Spot::Key(key)));
    let mut cap = cell.inset(painter.px(if is_small { 1 } else { 3 }), painter.px(2));
    let edge = if is_small { 0 } else { painter.px(15) };
    let above = cap.take_top(edge);
    let below = cap.take_bottom(edge);
    painter.rounded(cap, if shifts.contains(key) { ACCENT } else { RAISED });
    let mut lower = cap.inset(if is_small { 0 } else { painter.px(5) }, painter.px(2));
    let mut upper = lower.take_top(lower.height * 11 / 20);
    let mut write = |rect, text: &str, size, align, colour: Colour| {
        painter.sized_text(rect, text, size, align, colour);
    };
    let Some(legends) = Legends::of(legend) else {
        let size = if is_small { 13 } else { LEGEND };
        write(upper, name[0], size, Align::Centre, colour);
        return write(lower, name[1], size, Align::Centre, colour);
    };
    let letter = char::from(legend.to_ascii_uppercase()).to_string();
    if is_small {
        write(upper, &letter, 20, Align::Centre, INK);
        return write(lower, &spelling(legends.symbol), LEGEND, Align::Centre, RED);
    }
    write(upper.take_left(upper.width / 3), &letter, 21, Align::Left, INK);
    write(upper, &spelling(legends.symbol), LEGEND + 1, Align::Right, RED);
    write(below, &spelling(legends.extended_symbol), LEGEND - 1, Align::Centre, RED);
    match legends.keyword.zip(legends.extended) {
        Some((keyword, extended)) => {
            write(above, &spelling(extended), LEGEND - 1, Align::Centre, GREEN);
            write(lower, &spelling(keyword), LEGEND, Align::Right, INK);
        }
        None => {
            let shifted = SHIFTED_DIGITS[usize::from(legend - b'0' + 9) % 10];
            write(above, shifted, LEGEND - 1, Align::Centre, MUTED);
        }
    }
}

/// The two longest keywords are cut short, as on the real keys.
fn spelling(code: u8, model: Model) -> String {
    let own = model.rom().extra_keywords.iter().find(|it| it.0 == code).map(|it| it.1);
    match if code >= keyword::RND { keyword::spelling(code) } else { own } {
        Some(long) if long.len() > 7 => long[..4].into(),
        Some(spelling) => spelling.into(),
        None => charset::display(&[code]),
    }
}
