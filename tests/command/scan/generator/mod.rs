//! Pictures of listings, made from a seed. It shares no code with the scanner, and only the ROM's
//! font: the lines are as the ROM's own LLIST prints them, and the other type is DejaVu.

mod camera;
mod score;
mod sheet;

use std::process::Command;

pub use camera::{Camera, jpeg, png};
use image::GrayImage;
pub use score::Score;
pub use sheet::{CELL, Sheet, Typeface};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    Screen,
    FlatScan,
    Photograph,
    DaisyWheel,
    DotMatrix,
}

/// A small generator of numbers, so that a seed gives the same picture for ever.
pub struct Random(pub u64);

impl Random {
    pub fn between(&mut self, least: f32, most: f32) -> f32 {
        self.0 =
            self.0.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        let mixed = (self.0 ^ self.0 >> 29).wrapping_mul(0xBF58_476D_1CE4_E5B9);
        least + (most - least) * (mixed >> 40) as f32 / (1 << 24) as f32
    }

    pub fn pick<T: Clone>(&mut self, options: &[T]) -> T {
        options[self.between(0.0, options.len() as f32) as usize % options.len()].clone()
    }
}

/// A listing's lines as the ROM lists them, each with its number in four columns.
pub fn listed(listing: &str) -> Vec<String> {
    let folder = tempfile::tempdir().unwrap();
    let text = typein::Program::from_text(listing).unwrap().to_text();
    let text: Vec<_> = text.lines().filter(|line| !line.starts_with("# autostart")).collect();
    std::fs::write(
        folder.path().join("a.bas"),
        text.join("\n") + "\n9999 LLIST\n# autostart: 9999\n",
    )
    .unwrap();
    let mut command = Command::new(env!("CARGO_BIN_EXE_typein"));
    command.args(["a.bas", "--headless", "--printer", "a.txt"]).current_dir(folder.path());
    command.env("TYPEIN_DATA", folder.path());
    assert!(command.output().unwrap().status.success());
    let printed = std::fs::read_to_string(folder.path().join("a.txt")).unwrap().replace('↑', "^");
    printed
        .lines()
        .filter(|line| !line.starts_with("9999"))
        .map(|it| it.trim_end().into())
        .collect()
}

/// Lines cut into rows of this width, as a printer cuts them.
pub fn wrapped(lines: &[String], width: usize) -> Vec<String> {
    let rows = |line: &String| -> Vec<String> {
        line.chars().collect::<Vec<_>>().chunks(width).map(String::from_iter).collect()
    };
    lines.iter().flat_map(rows).collect()
}

/// A picture of about `most_rows` rows from somewhere in a program, and the lines that it shows.
pub fn picture(
    kind: Kind,
    program: &[String],
    most_rows: usize,
    seed: u64,
) -> (GrayImage, Vec<String>) {
    let random = &mut Random(seed * 5 + kind as u64);
    let typeface = match kind {
        Kind::DaisyWheel => Typeface::DaisyWheel { is_bold: random.pick(&[false, true]) },
        Kind::DotMatrix => Typeface::DotMatrix,
        _ => Typeface::Rom,
    };
    let width = if typeface == Typeface::Rom { 32 } else { random.pick(&[32, 40, 48, 64, 80]) };
    let most_rows = if kind == Kind::Screen { most_rows.min(22) } else { most_rows };
    let first = random.between(0.0, program.len() as f32 / 2.0) as usize;
    let mut lines = Vec::new();
    // A UDG needs its program's DATA, and only the ROM's font has block graphics.
    let is_plain = |line: &&String| {
        line.chars()
            .all(|it| it.is_ascii() || typeface == Typeface::Rom && ('▀'..='▟').contains(&it))
    };
    for line in program[first..].iter().filter(is_plain) {
        lines.push(line.clone());
        if wrapped(&lines, width).len() > most_rows {
            lines.pop();
            break;
        }
    }
    let rows = wrapped(&lines, width);
    let picture = if kind == Kind::Screen {
        camera::capture(&Sheet::screen(&rows), random)
    } else {
        let columns = if width > 40 { 1 } else { rows.len().div_ceil(random.pick(&[45, 60])) };
        let sheet = Sheet::magazine_page(&rows, columns, typeface, random);
        let is_photograph = kind == Kind::Photograph || typeface != Typeface::Rom && seed % 4 == 3;
        let camera = if is_photograph { Camera::phone(random) } else { Camera::scanner(random) };
        camera.take(&sheet, random)
    };
    (picture, lines)
}
