//! What the window shows: the picture in whole pixels, with hints below it and messages over it.

use super::canvas::{Canvas, Colour, Font};
use super::help;
use super::input::KeyboardMode;
use super::messages::wrapped;
use super::player::Player;
use crate::machine::{PALETTE, Picture};

/// A line of text, in the Spectrum's pixels.
pub const LINE: usize = 7;
const MOST_HINTS: usize = 3;
/// The window does not say when it has been uncovered, so it is drawn this often regardless.
const REFRESH_FRAMES: usize = 25;
const BACKGROUND: Colour = 0x10_1010;
const TEXT: Colour = 0xF0_F0F0;
const FAULT: Colour = 0x60_0808;

/// Where the picture is in the window.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Layout {
    window: (usize, usize),
    pub scale: usize,
    pub left: usize,
    pub top: usize,
}

impl Layout {
    /// The nearest place on the paper, with Y upward, as the mouse gives it.
    pub fn on_paper(&self, x: i32, y: i32) -> (u8, u8) {
        let along = |at: i32, edge: usize, border: usize| {
            (at - edge as i32).div_euclid(self.scale as i32) - border as i32
        };
        let (x, y) =
            (along(x, self.left, Picture::LEFT_BORDER), along(y, self.top, Picture::TOP_BORDER));
        (x.clamp(0, 255) as u8, 191 - y.clamp(0, 191) as u8)
    }
}

/// All that is drawn besides the picture.
#[derive(Default, PartialEq)]
struct Scene {
    layout: Layout,
    hints: Vec<String>,
    messages: Vec<String>,
    fault: Option<String>,
    help: Option<KeyboardMode>,
}

#[derive(Default)]
pub struct View {
    canvas: Canvas,
    scene: Scene,
    frames_unchanged: usize,
}

fn hint_lines(hints: &[String]) -> Vec<String> {
    hints.iter().take(MOST_HINTS).flat_map(|hint| wrapped(hint)).take(MOST_HINTS).collect()
}

impl View {
    pub fn new(hints: &[String]) -> Self {
        Self { scene: Scene { hints: hint_lines(hints), ..Scene::default() }, ..Self::default() }
    }

    /// In the Spectrum's pixels.
    fn strip_height(&self) -> usize {
        if self.scene.hints.is_empty() { 0 } else { LINE * self.scene.hints.len() + 3 }
    }

    pub fn natural_size(&self, scale: usize) -> (usize, usize) {
        (Picture::WIDTH * scale, (Picture::HEIGHT + self.strip_height()) * scale)
    }

    /// In a window with no room for them below, hints go over the bottom border.
    pub fn layout(&self, (width, height): (usize, usize)) -> Layout {
        let scale = (width / Picture::WIDTH).min(height / Picture::HEIGHT).max(1);
        let (used_width, used_height) = self.natural_size(scale);
        Layout {
            window: (width.max(1), height.max(1)),
            scale,
            left: width.saturating_sub(used_width) / 2,
            top: height.saturating_sub(used_height) / 2,
        }
    }

    /// None if the window already shows it.
    pub fn render(&mut self, player: &mut Player, layout: Layout) -> Option<&Canvas> {
        let scene = Scene {
            layout,
            hints: hint_lines(&player.hints),
            messages: player.messages.lines(),
            fault: player.messages.fault.clone(),
            help: player.shows_help.then_some(player.keyboard.mode),
        };
        self.frames_unchanged += 1;
        if player.update_picture() || scene != self.scene {
            self.scene = scene;
            self.draw(&player.picture);
        } else if self.frames_unchanged < REFRESH_FRAMES {
            return None;
        }
        self.frames_unchanged = 0;
        Some(&self.canvas)
    }

    fn draw(&mut self, picture: &Picture) {
        let layout @ Layout { window, scale, left, top } = self.scene.layout;
        self.canvas.reset(window, BACKGROUND);
        let colours =
            PALETTE.map(|[red, green, blue]| Colour::from_be_bytes([0, red, green, blue]));
        let mut scaled = vec![0; Picture::WIDTH * scale];
        for (y, row) in picture.pixels.chunks(Picture::WIDTH).enumerate() {
            scaled
                .chunks_mut(scale)
                .zip(row)
                .for_each(|(pixels, &colour)| pixels.fill(colours[usize::from(colour)]));
            for repeat in 0..scale {
                let target = self.canvas.row(left, top + y * scale + repeat, scaled.len());
                target.copy_from_slice(&scaled[..target.len()]);
            }
        }
        if let Some(mode) = self.scene.help {
            self.canvas.darken();
            return help::draw(&mut self.canvas, layout, mode);
        }
        let hints_top = (top + Picture::HEIGHT * scale)
            .min(window.1.saturating_sub(self.strip_height() * scale));
        panel(&mut self.canvas, layout, hints_top, &self.scene.hints, BACKGROUND);
        panel(&mut self.canvas, layout, top, &self.scene.messages, BACKGROUND);
        let fault: Vec<_> = self
            .scene
            .fault
            .iter()
            .flat_map(|text| text.lines())
            .take(24)
            .flat_map(wrapped)
            .take(24)
            .collect();
        panel(&mut self.canvas, layout, top + Picture::TOP_BORDER * scale, &fault, FAULT);
    }
}

fn panel(
    canvas: &mut Canvas,
    Layout { scale, left, .. }: Layout,
    top: usize,
    lines: &[String],
    colour: Colour,
) {
    if !lines.is_empty() {
        canvas.fill(
            (left, top),
            (Picture::WIDTH * scale, (LINE * lines.len() + 3) * scale),
            colour,
        );
    }
    for (index, line) in lines.iter().enumerate() {
        canvas.text(
            (left + 6 * scale, top + (LINE * index + 2) * scale),
            line,
            Font::for_scale(scale),
            TEXT,
        );
    }
}
