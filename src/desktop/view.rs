//! What the window shows: the picture in whole pixels, with hints below it and notices over it.

use super::canvas::{Canvas, Colour, Font};
use super::help;
use super::layout::{LINE, Layout, panel_height};
use crate::machine::{PALETTE, Picture};
use crate::player::{KeyboardMode, Notice, Player};

const COLUMNS: usize = 76;
const MOST_NOTICE_LINES: usize = 3;
const MOST_ERROR_LINES: usize = 24;
const MOST_HINTS: usize = 3;
/// The window does not say when it has been uncovered, so it is drawn this often regardless.
const REFRESH_FRAMES: usize = 25;
const BACKGROUND: Colour = 0x10_1010;
const TEXT: Colour = 0xF0_F0F0;
const ERROR: Colour = 0x60_0808;

/// All that is drawn besides the picture.
#[derive(Default, PartialEq)]
struct Scene {
    layout: Layout,
    hints: Vec<String>,
    notices: Vec<String>,
    error: Vec<String>,
    help: Option<KeyboardMode>,
}

#[derive(Default)]
pub struct View {
    canvas: Canvas,
    scene: Scene,
    frames_unchanged: usize,
}

pub fn hint_lines(player: &Player) -> Vec<String> {
    let hints = player.hints().iter().take(MOST_HINTS);
    hints.flat_map(|hint| wrapped(hint)).take(MOST_HINTS).collect()
}

/// The terminal has each diagnostic whole, so a summary is enough here.
fn notice_lines(player: &Player) -> Vec<String> {
    let text = |notice: &Notice| match notice {
        Notice::Confirmation(text) => text.clone(),
        Notice::Diagnostic(diagnostic) => diagnostic.summary(),
    };
    let lines =
        player.notices().flat_map(|it| wrapped(&text(it)).into_iter().take(MOST_NOTICE_LINES));
    let mut lines: Vec<_> = lines.collect();
    lines.split_off(lines.len().saturating_sub(MOST_NOTICE_LINES))
}

fn error_lines(player: &Player) -> Vec<String> {
    let Some(error) = player.error() else { return Vec::new() };
    let texts = error.diagnostics().iter().map(|diagnostic| format!("{diagnostic}\n\n"));
    let lines = texts.flat_map(|text| text.lines().flat_map(wrapped).collect::<Vec<_>>());
    lines.take(MOST_ERROR_LINES - 1).chain(["Esc closes this.".into()]).collect()
}

fn wrapped(text: &str) -> Vec<String> {
    let (mut lines, mut rest) = (Vec::new(), text.trim_end());
    while let Some((limit, _)) = rest.char_indices().nth(COLUMNS) {
        let end = rest[..limit].rfind(' ').filter(|&space| space > COLUMNS / 2).unwrap_or(limit);
        lines.push(rest[..end].into());
        rest = rest[end..].trim_start();
    }
    lines.push(rest.into());
    lines
}

impl View {
    /// None if the window already shows it.
    pub fn render(&mut self, player: &mut Player, layout: Layout) -> Option<&Canvas> {
        let scene = Scene {
            layout,
            hints: hint_lines(player),
            notices: notice_lines(player),
            error: error_lines(player),
            help: player.help(),
        };
        self.frames_unchanged += 1;
        if player.update_picture() || scene != self.scene {
            self.scene = scene;
            self.draw(player.picture());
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
        let columns = picture.pixels.len() / Picture::HEIGHT;
        for (y, row) in picture.pixels.chunks(columns).enumerate() {
            for (x, pixel) in scaled.iter_mut().enumerate() {
                *pixel = colours[usize::from(row[x * columns / (Picture::WIDTH * scale)])];
            }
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
            .min(window.1.saturating_sub(panel_height(self.scene.hints.len()) * scale));
        panel(&mut self.canvas, layout, hints_top, &self.scene.hints, BACKGROUND);
        panel(&mut self.canvas, layout, top, &self.scene.notices, BACKGROUND);
        panel(
            &mut self.canvas,
            layout,
            top + Picture::TOP_BORDER * scale,
            &self.scene.error,
            ERROR,
        );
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
            (Picture::WIDTH * scale, panel_height(lines.len()) * scale),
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
