//! Expected screens: comparing with them, and showing how a screen differs.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::script::ScreenFile;
use crate::driver::{Driver, ScreenFormat};
use crate::error::{Error, Result};
use crate::files;
use crate::formats;
use crate::formats::png;
use crate::machine::{
    Exposure, Picture, SCREEN_SIZE, attribute_offset, bitmap_offset, is_screen_size, split_palette,
};

/// The key of a PNG's text that has an `F` for each cell that flashes, and a `.` for each other.
const FLASH_NOTE: &str = "FLASH";

/// Screens that are being tried in place of their files, by resolved path.
pub type NewScreens = BTreeMap<PathBuf, Vec<u8>>;

pub enum Expected {
    /// Files from before FLASH was noted have no cells, and match in either of its phases.
    Picture(Picture, Option<Vec<bool>>),
    Bytes(Vec<u8>),
    Rows(Vec<Vec<char>>),
}

impl Expected {
    /// The error says why there is nothing to compare with.
    pub fn read(file: &ScreenFile, new_screens: &NewScreens) -> Result<Self> {
        let name = file.path.display().to_string();
        let bytes = match new_screens.get(&files::resolved(&file.path)) {
            Some(bytes) => bytes.clone(),
            None if !file.path.exists() => {
                return Err(Error::input(format!("the expected screen {name} is missing")));
            }
            None => files::read(&file.path)?,
        };
        match file.format {
            ScreenFormat::Png => {
                let picture = png::read(&bytes).map_err(|cause| Error::in_file(&name, cause))?;
                let note = png::note(&bytes, FLASH_NOTE);
                Ok(Self::Picture(
                    picture,
                    note.map(|it| {
                        it.bytes().filter(|&it| it != b'\n').map(|it| it == b'F').collect()
                    }),
                ))
            }
            ScreenFormat::Scr if is_screen_size(bytes.len()) => Ok(Self::Bytes(bytes)),
            ScreenFormat::Scr => {
                let size = bytes.len();
                Err(Error::in_file(
                    name,
                    format!("it is {size} bytes long, and a screen is {SCREEN_SIZE}"),
                ))
            }
            ScreenFormat::Txt => formats::text(&name, &bytes).map(|it| Self::Rows(rows(&it.text))),
        }
    }

    pub fn is_shown_by(&self, driver: &Driver) -> bool {
        match self {
            Self::Picture(expected, None) => {
                [false, true].into_iter().any(|flash| matches(expected, &picture(driver, flash)))
            }
            Self::Picture(expected, Some(cells)) => {
                matches(expected, &picture(driver, false)) && flashing_cells(driver) == *cells
            }
            Self::Bytes(expected) => *expected == driver.machine().screen_file(),
            Self::Rows(expected) => *expected == rows(&driver.screen_text().to_string()),
        }
    }

    /// For each pixel, whether it is wrong. Bytes and text are wrong a cell at a time.
    fn differences(&self, driver: &Driver) -> Vec<bool> {
        let screen = driver.machine().screen_file();
        let text = rows(&driver.screen_text().to_string());
        let flashing = flashing_cells(driver);
        let phases = [false, true].map(|flash| picture(driver, flash));
        let density = phases[0].density();
        let recoloured = match self {
            Self::Picture(expected, _) => expected.in_palette(phases[0].palette.clone()),
            _ => Picture::blank(),
        };
        // A pixel is wrong if either half of it is.
        let halves = |picture: &Picture, at: usize| {
            [0, 1].map(|half| picture.pixels[(2 * at + half) * picture.density() / 2])
        };
        let character = |rows: &[Vec<char>], y: usize, x: usize| {
            rows.get(y).and_then(|row| row.get(x)).map_or(' ', |&it| it)
        };
        let differs = |at: usize| {
            let x = (at % Picture::WIDTH).wrapping_sub(Picture::LEFT_BORDER);
            let y = (at / Picture::WIDTH).wrapping_sub(Picture::TOP_BORDER);
            let cell = y % 192 / 8 * 32 + x % 256 / 8;
            match self {
                Self::Picture(_, Some(cells))
                    if x < 256 && y < 192 && cells.get(cell) != flashing.get(cell) =>
                {
                    true
                }
                Self::Picture(..) => {
                    phases.iter().all(|phase| halves(phase, at) != halves(&recoloured, at))
                }
                _ if x >= 256 || y >= 192 => false,
                Self::Rows(expected) => {
                    let column = x * density / 8;
                    character(expected, y / 8, column) != character(&text, y / 8, column)
                }
                Self::Bytes(expected) if expected.len() != screen.len() => true,
                Self::Bytes(expected) if split_palette(expected).1 != split_palette(&screen).1 => {
                    true
                }
                Self::Bytes(expected) if split_palette(expected).0.len() != SCREEN_SIZE => {
                    let offset = bitmap_offset(y, x / 8);
                    [offset, attribute_offset(0, 0) + offset]
                        .iter()
                        .any(|&at| expected[at] != screen[at])
                        || expected.get(2 * attribute_offset(0, 0))
                            != screen.get(2 * attribute_offset(0, 0))
                }
                Self::Bytes(expected) => {
                    let mut offsets = (0..8)
                        .map(|line| bitmap_offset(y & !7 | line, x / 8))
                        .chain([attribute_offset(y, x / 8)]);
                    offsets.any(|offset| expected[offset] != screen[offset])
                }
            }
        };
        (0..Picture::WIDTH * Picture::HEIGHT).map(differs).collect()
    }
}

/// It does not matter which program's palette drew the expected picture.
fn matches(expected: &Picture, actual: &Picture) -> bool {
    expected.in_palette(actual.palette.clone()) == *actual
}

/// Without the spaces and blank lines at the ends, which editors trim.
fn rows(text: &str) -> Vec<Vec<char>> {
    text.trim_end().lines().map(|line| line.trim_end().chars().collect()).collect()
}

fn picture(driver: &Driver, flash_swapped: bool) -> Picture {
    let mut picture = Picture::blank();
    picture.draw(driver.machine(), Exposure::Settled, flash_swapped);
    picture
}

/// For each cell, whether the two phases of FLASH differ in it.
fn flashing_cells(driver: &Driver) -> Vec<bool> {
    let [first, second] = [false, true].map(|flash| picture(driver, flash).at_density(1).pixels);
    let mut cells = vec![false; 32 * 24];
    for at in (0..first.len()).filter(|&at| first[at] != second[at]) {
        let x = at % Picture::WIDTH - Picture::LEFT_BORDER;
        let y = at / Picture::WIDTH - Picture::TOP_BORDER;
        cells[y / 8 * 32 + x / 8] = true;
    }
    cells
}

/// FLASH is always in its first phase, so that the file does not depend on the moment.
pub fn capture(format: ScreenFormat, driver: &Driver) -> Vec<u8> {
    if format == ScreenFormat::Png {
        let cells = flashing_cells(driver);
        let row = |row: &[bool]| row.iter().map(|&it| if it { 'F' } else { '.' }).collect();
        let rows: Vec<String> = cells.chunks(32).map(row).collect();
        png::write_noted(&picture(driver, false), FLASH_NOTE, &rows.join("\n"))
    } else {
        format.capture(driver, Exposure::Settled)
    }
}

/// A screen that was not the expected one.
#[derive(Clone)]
pub struct Mismatch {
    pub path: PathBuf,
    pub actual: Vec<u8>,
    /// A PNG of the actual screen, pale, with what differs in red. All of a missing screen differs.
    pub difference: Vec<u8>,
    first_difference: Option<usize>,
}

impl Mismatch {
    pub fn of(file: &ScreenFile, expected: Option<&Expected>, driver: &Driver) -> Self {
        let wrong = expected.map(|expected| expected.differences(driver));
        let actual = picture(driver, false).at_density(1);
        let rgb = actual.pixels.iter().enumerate().flat_map(|(at, &colour)| {
            let [red, green, blue] = actual.palette[usize::from(colour)];
            let light = red / 4 + green / 2 + blue / 8;
            if wrong.as_ref().is_none_or(|wrong| wrong[at]) {
                [150 + light / 3, light / 3, light / 3]
            } else {
                [170 + light / 3; 3]
            }
        });
        let difference = png::write_rgb(&rgb.collect::<Vec<_>>());
        let first_difference = wrong.and_then(|wrong| wrong.iter().position(|&it| it));
        Self {
            path: file.path.clone(),
            actual: capture(file.format, driver),
            difference,
            first_difference,
        }
    }

    pub fn actual_path(&self) -> PathBuf {
        leftovers(&self.path)[0].clone()
    }

    pub fn notes(&self) -> Vec<String> {
        let place = self.first_difference.map(|at| {
            let column = (at % Picture::WIDTH / 8).wrapping_sub(4);
            let row = (at / Picture::WIDTH / 8).wrapping_sub(3);
            if column < 32 && row < 24 {
                format!("the first difference is at {row},{column}")
            } else {
                "the border differs".into()
            }
        });
        let advice = format!(
            "see {}; `--update` accepts the actual screen",
            leftovers(&self.path)[1].display()
        );
        place.into_iter().chain([advice]).collect()
    }
}

/// Where a failure leaves the actual screen, and the picture of the difference.
pub fn leftovers(expected: &Path) -> [PathBuf; 2] {
    [format!("actual.{}", formats::extension(expected)), "diff.png".into()]
        .map(|ending| expected.with_extension(ending))
}
