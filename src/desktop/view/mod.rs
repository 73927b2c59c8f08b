//! What the window shows: a menu bar, the picture and its hints, and over them whatever is open.

mod bar;
mod canvas;
mod font;
mod help;
mod inspector;
mod layout;
mod lists;
mod messages;
mod painter;
mod wording;

pub use canvas::{Canvas, Size};
pub use wording::title;

use crate::machine::Picture;
use crate::player::{Panel, Scene, Spot};
use canvas::{Point, Rect};
use font::Font;
use layout::Layout;
use lists::Scroll;
use painter::{BACKGROUND, Painter};

/// The window does not say when it has been uncovered, so it is drawn this often regardless.
const REFRESH_FRAMES: usize = 25;
/// In full screen, the bar and the hints stay for so many frames after the pointer has moved.
const BAR_FRAMES: usize = 125;
/// The smallest window in which the menus and the help can be used.
pub const LEAST_SIZE: Size = (320, 300);

#[derive(Default)]
pub struct View {
    canvas: Canvas,
    font: Font,
    layout: Layout,
    /// What was drawn last, and whether there was no sound then.
    shown: Option<(Scene, bool)>,
    spots: Vec<(Rect, Spot)>,
    scroll: Scroll,
    /// Something that is not in the scene has changed.
    is_stale: bool,
    frames_pointer_rested: usize,
    frames_unchanged: usize,
}

impl View {
    /// The window's size at the start: that of `scale`, or else the largest that suits the screen.
    pub fn first_size(&self, scale: Option<u8>, screen: Option<Size>, hints: &[String]) -> Size {
        /// The rest is for the desktop's own bars and frames.
        const PERCENT_OF_SCREEN: i32 = 85;
        let size = |scale| Layout::natural_size(scale, hints, &self.font);
        let (width, height) = screen.unwrap_or((1920, 1080));
        let fits = |it: &Size| it.0 <= width && 100 * it.1 <= PERCENT_OF_SCREEN * height;
        let largest = || (2..=12).rev().map(size).find(fits).unwrap_or_else(|| size(1));
        scale.map_or_else(largest, |scale| size(scale.into()))
    }

    pub fn spot_at(&self, point: Point) -> Spot {
        let hit = self.spots.iter().rev().find(|(rect, _)| rect.contains(point));
        hit.map_or_else(|| self.layout.spot_at(point), |&(_, spot)| spot)
    }

    /// Turns the wheel so many notches down.
    pub fn scroll(&mut self, notches: f32) {
        self.scroll.turn(notches);
        self.is_stale = true;
    }

    pub fn note_pointer_motion(&mut self) {
        self.is_stale |= std::mem::take(&mut self.frames_pointer_rested) >= BAR_FRAMES;
    }

    /// None if the window already shows it.
    pub fn render(
        &mut self,
        scene: Scene,
        (picture, has_changed): (&Picture, bool),
        size: Size,
        is_silent: bool,
    ) -> Option<&Canvas> {
        let layout = Layout::of(size, &scene, &self.font);
        self.frames_pointer_rested += 1;
        self.is_stale |= scene.settings.is_full_screen && self.frames_pointer_rested == BAR_FRAMES;
        let shown = (scene, is_silent);
        let is_new = has_changed || layout != self.layout || self.shown.as_ref() != Some(&shown);
        self.frames_unchanged += 1;
        if std::mem::take(&mut self.is_stale) || is_new {
            self.layout = layout;
            self.draw(&shown.0, picture, is_silent);
            self.shown = Some(shown);
        } else if self.frames_unchanged < REFRESH_FRAMES {
            return None;
        }
        self.frames_unchanged = 0;
        Some(&self.canvas)
    }

    fn draw(&mut self, scene: &Scene, picture: &Picture, is_silent: bool) {
        let is_bare = scene.settings.is_full_screen
            && self.frames_pointer_rested >= BAR_FRAMES
            && scene.panel.is_none()
            && wording::hold_up(scene).is_none();
        let Self { canvas, font, layout, spots, scroll, .. } = self;
        canvas.reset(layout.window, BACKGROUND);
        spots.clear();
        let painter = &mut Painter { canvas, font, spots, unit: layout.unit };
        if let Some(&Panel::Help { shifts }) = scene.panel.as_deref() {
            bar::draw(painter, layout.bar, scene, is_silent);
            return help::draw(painter, layout.body, scene, shifts, picture);
        }
        painter.canvas.picture(layout.picture, picture);
        scene.inspection.iter().for_each(|it| inspector::draw(painter, layout.inspector, it));
        let mut titles = [Rect::default(); _];
        if !is_bare {
            titles = bar::draw(painter, layout.bar, scene, is_silent);
            painter.canvas.fill(layout.hints, BACKGROUND);
            messages::hints(painter, layout.hints, scene);
        }
        scene.button.iter().for_each(|button| messages::button_keys(painter, layout, button));
        match scene.panel.as_deref() {
            Some(Panel::Menu(index, list)) => {
                lists::menu(painter, layout.body, titles[*index], list, scroll)
            }
            Some(Panel::Dialog(dialog)) => lists::dialog(painter, layout.body, dialog, scroll),
            _ => {
                *scroll = Scroll::default();
                let stage =
                    Rect { width: layout.body.width - layout.inspector.width, ..layout.body };
                messages::notices(painter, stage, scene.offer.as_ref(), &scene.notices);
                if let Some(percent) = scene.scan_progress {
                    messages::scan_progress(painter, layout.picture, percent);
                }
                scene.error.iter().for_each(|error| messages::error(painter, layout.body, error));
            }
        }
    }
}

/// The window's icon, as ARGB: a key with the Spectrum's stripes.
#[cfg(not(target_os = "macos"))]
pub fn icon(size: i32) -> Vec<u32> {
    let whole = Rect::new((0, 0), (size, size));
    let mut colours = Canvas::default();
    colours.reset((size, size), painter::SURFACE);
    let stripes = Rect::new((size / 4, size / 8), (size * 9 / 8, size * 7 / 8));
    painter::stripes(&mut colours, stripes, size / 8);
    Font::default().draw(&mut colours, (size / 6, size * 7 / 10), "t", size, painter::INK);
    let mut shape = Canvas::default();
    shape.reset((size, size), 0);
    shape.rounded(whole.inset(size / 32, size / 32), size / 5, 0xFF);
    colours.pixels.iter().zip(shape.pixels).map(|(colour, alpha)| alpha << 24 | colour).collect()
}
