//! The menu bar, with the machine's state at its right.

use super::canvas::Rect;
use super::painter::{
    Align, FAINT, GAP, GREEN, INK, MUTED, Painter, RAISED, RED, SURFACE, stripes,
};
use crate::player::{DiskLight, MENU_TITLES, Panel, Scene, Spot};

/// Returns where each title is.
pub fn draw(
    painter: &mut Painter,
    mut bar: Rect,
    scene: &Scene,
    is_silent: bool,
) -> [Rect; MENU_TITLES.len()] {
    painter.canvas.fill(bar, SURFACE);
    painter.spots.push((bar, Spot::Outside));
    bar.take_left(painter.px(4));
    let titles =
        MENU_TITLES.map(|title| bar.take_left(painter.width(title) + painter.px(2 * GAP + 2)));
    for (index, (&rect, title)) in titles.iter().zip(MENU_TITLES).enumerate() {
        if matches!(scene.panel.as_deref(), Some(&Panel::Menu(open, _)) if open == index) {
            painter.rounded(rect.inset(0, painter.px(3)), RAISED);
        }
        painter.text(rect, title, Align::Centre, INK);
        painter.spots.push((rect, Spot::MenuTitle(index)));
    }

    // In a narrow window, the light has the last of the room.
    let light_width = if scene.disk.is_some() { painter.px(3 * GAP) } else { 0 };
    let stripe = painter.px(7);
    let flash_width = 4 * stripe + bar.height / 2 + painter.px(GAP);
    if flash_width + light_width <= bar.width {
        stripes(painter.canvas, bar.take_right(flash_width), stripe);
    }
    if let Some(light) = scene.disk {
        let rect = bar.take_right(light_width).centred((painter.px(2 * GAP), painter.px(GAP)));
        painter.rounded(rect, if light == DiskLight::Busy { GREEN } else { FAINT });
    }

    let model = scene.model.to_string();
    let words = [
        (scene.is_capturing, "Recording", RED),
        (true, &model, MUTED),
        (is_silent, "No sound", MUTED),
    ];
    for (_, word, colour) in words.into_iter().filter(|word| word.0) {
        let width = painter.width(word) + painter.px(2 * GAP);
        if width <= bar.width {
            painter.text(bar.take_right(width), word, Align::Centre, colour);
        }
    }
    titles
}
