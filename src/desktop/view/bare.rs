//! The picture and its hints, with no menus: a debugger's window.

use super::layout::Layout;
use super::painter::{BACKGROUND, Painter};
use super::{Canvas, REFRESH_FRAMES, Size, View, messages};
use crate::machine::Picture;
use crate::player::Hints;

impl View {
    /// There is room below the picture for `listing_hints`. None if the window already shows it.
    pub fn render_bare(
        &mut self,
        picture: Picture,
        hints: Hints,
        listing_hints: &[String],
        size: Size,
    ) -> Option<&Canvas> {
        let Self { canvas, font, scene, spots, bare_picture, frames_unchanged, .. } = self;
        let layout = Layout::of(size, listing_hints, true, font);
        *frames_unchanged += 1;
        let is_same = (&scene.layout, &scene.hints, bare_picture.as_ref())
            == (&layout, &hints, Some(&picture));
        if is_same && *frames_unchanged < REFRESH_FRAMES {
            return None;
        }
        canvas.reset(layout.window, BACKGROUND);
        canvas.picture(layout.picture, &picture);
        messages::hints(
            &mut Painter { canvas, font, spots, unit: layout.unit },
            layout.hints,
            &hints,
        );
        (scene.layout, scene.hints, *bare_picture, *frames_unchanged) =
            (layout, hints, Some(picture), 0);
        Some(canvas)
    }
}
