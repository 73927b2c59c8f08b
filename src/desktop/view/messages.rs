//! Hints, notices, offers and errors.

use super::canvas::{Colour, Rect};
use super::layout::Layout;
use super::painter::{
    ACCENT, Align, BACKGROUND, GAP, INK, LINE, MARGIN, MUTED, Painter, RAISED, RED, ROW, YELLOW,
};
use super::wording;
use crate::basic::Button;
use crate::diagnostic::{Diagnostic, Severity};
use crate::driver::key_names;
use crate::error::Error;
use crate::player::{Command, Notice, Offer, Scene, Spot, file_name, in_sentences, sentence};

/// The terminal has each diagnostic whole.
const MOST_LINES: usize = 5;

pub fn hints(painter: &mut Painter, area: Rect, scene: &Scene) {
    let area = area.inset(painter.px(GAP), 0);
    let mut lines = Vec::new();
    let (hints, first_colour) = match wording::hold_up(scene) {
        Some(hints) => (hints, YELLOW),
        None => (wording::hints(scene), INK),
    };
    for (index, hint) in hints.iter().enumerate() {
        let colour = if index == 0 { first_colour } else { MUTED };
        let room = (area.height / painter.px(LINE)) as usize - lines.len();
        lines.extend(painter.wrapped(hint, area.width, room).into_iter().map(|it| (it, colour)));
    }
    let mut area = area.centred((area.width, lines.len() as i32 * painter.px(LINE)));
    for (line, colour) in lines {
        painter.lines(&mut area, &[line], Align::Centre, colour);
    }
}

/// A label above the button that the mouse points at.
pub fn button_keys(painter: &mut Painter, layout: &Layout, button: &Button) {
    let keys = key_names(&button.keys).join("  ");
    let (x, top) = layout.point_at(button.middle().0.into(), 8 * i32::from(button.top_left.0));
    let width = (painter.width(&keys) + painter.px(3 * GAP)).min(layout.body.width);
    let height = painter.px(ROW);
    let corner =
        ((x - width / 2).clamp(0, layout.body.width - width), (top - height).max(layout.body.y));
    let label = Rect::new(corner, (width, height));
    painter.card(label);
    painter.text(label, &keys, Align::Centre, INK);
}

pub fn scan_progress(painter: &mut Painter, area: Rect, percent: u8) {
    let card = area.centred((painter.px(300).min(area.width), painter.px(2 * ROW + GAP)));
    painter.card(card);
    let mut inside = card.inset(painter.px(MARGIN), painter.px(GAP));
    painter.text(inside.take_top(painter.px(ROW)), "Reading the picture…", Align::Centre, INK);
    let mut track = inside.centred((inside.width, painter.px(GAP)));
    painter.rounded(track, BACKGROUND);
    painter.rounded(track.take_left(track.width * i32::from(percent) / 100), ACCENT);
}

/// A stack of cards at the top of `area`.
pub fn notices(painter: &mut Painter, area: Rect, offer: Option<&Offer>, notices: &[Notice]) {
    let mut area = area.inset(painter.px(GAP), painter.px(GAP));
    if let Some(Offer { text, action, .. }) = offer {
        let label = format!("{action} ({})", Command::AcceptOffer.shortcut().unwrap_or_default());
        let extra = painter.width(&label) + painter.px(5 * GAP + ROW);
        let rest = notice(painter, &mut area, text, INK, extra);
        let mut buttons =
            Rect { x: rest.x + painter.px(GAP), ..rest }.centred((rest.width, painter.px(ROW)));
        painter.spots.push((rest, Spot::Panel));
        painter.cross(&mut buttons, Spot::DeclineOffer);
        painter.button(&mut buttons, &label, ACCENT, Spot::AcceptOffer);
    }
    for it in notices {
        let (text, colour) = match it {
            Notice::Confirmation(it) => (wording::confirmation(it), INK),
            Notice::Diagnostic(it) => {
                let colour = if it.severity() == Severity::Note { INK } else { YELLOW };
                (in_sentences(&wording::with_menu_item(it)), colour)
            }
        };
        notice(painter, &mut area, &text, colour, 0);
    }
}

/// Takes its room from the top of `area`. Returns the room, `extra` wide, that is left beside the text.
fn notice(painter: &mut Painter, area: &mut Rect, text: &str, colour: Colour, extra: i32) -> Rect {
    let margin = painter.px(MARGIN);
    let gap = painter.px(GAP);
    let room = area.width.min(painter.px(720)) - 2 * margin - extra;
    let lines = painter.wrapped(text, room, MOST_LINES);
    let width = lines.iter().map(|line| painter.width(line)).max().unwrap_or(0);
    let text_height = lines.len() as i32 * painter.px(LINE);
    let height = text_height.max(if extra > 0 { painter.px(ROW) } else { 0 }) + 2 * gap;
    let card = area.take_top(height).centred((width + extra + 2 * margin, height));
    area.take_top(gap / 2);
    painter.card(card);
    let mut inside = card.inset(margin, gap);
    let rest = inside.take_right(extra);
    painter.lines(&mut inside.centred((width, text_height)), &lines, Align::Left, colour);
    rest
}

/// One fault, ready to be drawn.
struct Fault {
    message: Vec<String>,
    /// The line of the listing: before the fault, the fault, and after it.
    source: Option<[String; 3]>,
    help: Vec<String>,
}

impl Fault {
    fn of(painter: &Painter, diagnostic: &Diagnostic, width: i32) -> Self {
        let diagnostic = &wording::with_menu_item(diagnostic);
        let place = diagnostic.file().zip(diagnostic.position());
        let place = place.map(|(file, it)| format!("{}, row {}: ", file_name(file), it.start.0));
        let message = place.unwrap_or_default() + &sentence(diagnostic.message()) + ".";
        let help = diagnostic.help().map(sentence).unwrap_or_default();
        let source =
            diagnostic.source.as_ref().zip(diagnostic.span.as_ref()).map(|(source, span)| {
                let text = &source.text;
                let line = source.line(source.line_of(span.start));
                let [start, end] =
                    [span.start, span.end].map(|at| text.floor_char_boundary(at.min(line.end)));
                let mut before = text[line.start.min(start)..start].trim_start().to_owned();
                while painter.width(&before) > width / 2 && before.chars().count() > 1 {
                    before =
                        "…".chars().chain(before.chars().skip(2 + before.len() / 20)).collect();
                }
                [before, text[start..end].into(), text[end..line.end].into()]
            });
        let wrapped = |text: &str| painter.wrapped(text, width, MOST_LINES);
        Self { message: wrapped(&message), source, help: wrapped(&help) }
    }

    fn height(&self, painter: &Painter) -> i32 {
        let source = if self.source.is_some() { painter.px(ROW + GAP) } else { 0 };
        (self.message.len() + self.help.len()) as i32 * painter.px(LINE)
            + source
            + painter.px(MARGIN)
    }

    fn draw(&self, painter: &mut Painter, mut area: Rect) {
        painter.lines(&mut area, &self.message, Align::Left, INK);
        if let Some(parts) = &self.source {
            let line = area.take_top(painter.px(ROW + GAP)).inset(0, painter.px(GAP / 2));
            painter.rounded(line, BACKGROUND);
            let mut line = line.inset(painter.px(GAP), painter.px(3));
            for (part, colour) in parts.iter().zip([MUTED, RED, MUTED]) {
                // A fault at the end of the line has no text, but still gets its underline.
                let least = if colour == RED { painter.px(GAP) } else { 0 };
                let mut rect = line.take_left(painter.width(part).max(least));
                painter.text(rect, part, Align::Left, colour);
                painter.canvas.fill(rect.take_bottom(least / 4), RED);
            }
        }
        painter.lines(&mut area, &self.help, Align::Left, MUTED);
    }
}

pub fn error(painter: &mut Painter, area: Rect, error: &Error) {
    let all = error.diagnostics();
    let width = painter.dialog_width(area);
    let mut faults = Vec::new();
    let mut height = painter.px(ROW);
    for fault in all.iter().map(|diagnostic| Fault::of(painter, diagnostic, width)) {
        if !faults.is_empty() && height + fault.height(painter) > area.height - painter.px(100) {
            break;
        }
        height += fault.height(painter);
        faults.push(fault);
    }
    let title = all[0].file().map(|file| format!("A problem with {}", file_name(file)));
    let mut inside =
        painter.dialog(area, &title.unwrap_or("That cannot be done".into()), RED, height);
    let mut footer = inside.take_bottom(painter.px(ROW));
    painter.button(&mut footer, "Close (Esc)", RAISED, Spot::Close);
    if all.len() > faults.len() {
        painter.text(
            footer,
            &format!("And {} more.", all.len() - faults.len()),
            Align::Left,
            MUTED,
        );
    }
    for fault in faults {
        fault.draw(painter, inside.take_top(fault.height(painter)));
    }
}
