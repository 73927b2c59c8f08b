//! The picture as the beam drew it.

mod palettes;

use std::borrow::Cow;

pub use palettes::PALETTE;

use super::frame_log::{
    BORDER, Fault, Flake, SECOND_SCREEN, ULAPLUS, VIDEO_MODE, VIDEO_STATE_SIZE, VideoChange,
};
use super::memory::SCREEN_SIZE;
use super::model::Timing;
use super::screen::{ScreenMode, cell_offsets};
use super::{Machine, Model, UlaPlus};
use palettes::{ColourMode, nearest};

const COLOUR_MODE: u16 = ULAPLUS + UlaPlus::ENTRIES as u16;
/// In each quarter of the 64 colours, the eight inks come before the eight papers.
const PAPERS: usize = 8;

/// How to treat what a frame wrote behind the beam.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Exposure {
    /// As a television shows it: not until the next frame.
    Beam,
    /// Lasting changes are shown whole, so that the picture has all that the screen's text has.
    /// Effects that chase the beam end each frame as they began it, and so are kept.
    Settled,
}

/// One frame with its border, as indices into its palette.
#[derive(Clone, PartialEq, Eq)]
pub struct Picture {
    /// [`Self::HEIGHT`] rows. If any line is in the Timex's high resolution, every row has twice
    /// [`Self::WIDTH`] pixels, each half as wide.
    pub pixels: Vec<u8>,
    /// Red, green and blue of each colour.
    pub palette: Cow<'static, [[u8; 3]]>,
}

impl Picture {
    pub const WIDTH: usize = 320;
    pub const HEIGHT: usize = 240;
    pub const LEFT_BORDER: usize = 32;
    pub const TOP_BORDER: usize = 24;

    pub fn blank() -> Self {
        Self::of_pixels(vec![0; Self::WIDTH * Self::HEIGHT])
    }

    /// In the colours of [`PALETTE`].
    pub fn of_pixels(pixels: Vec<u8>) -> Self {
        Self { pixels, palette: Cow::Borrowed(&PALETTE) }
    }

    /// The frame that `machine` has just completed.
    pub fn of(machine: &Machine, exposure: Exposure) -> Self {
        let mut picture = Self::blank();
        picture.draw(machine, exposure, machine.flash_is_swapped());
        picture
    }

    /// A screen file, which nothing is changing.
    pub fn of_screen(file: &[u8], border: u8) -> Self {
        let mut machine = Machine::new(Model::for_screen(file));
        machine.show_screen_file(file);
        machine.devices.ula = border;
        machine.devices.log = Default::default();
        Self::of(&machine, Exposure::Beam)
    }

    pub fn width(&self) -> usize {
        self.pixels.len() / Self::HEIGHT
    }

    /// How many of its pixels are as wide as one of a Spectrum's: 1 or 2.
    pub fn density(&self) -> usize {
        self.width() / Self::WIDTH
    }

    /// The same picture with so many pixels to each of a Spectrum's.
    pub fn at_density(&self, density: usize) -> Self {
        let own = self.density();
        if own == density {
            return self.clone();
        }
        let pixels =
            (0..Self::WIDTH * Self::HEIGHT * density).map(|at| self.pixels[at * own / density]);
        Self { pixels: pixels.collect(), palette: self.palette.clone() }
    }

    /// The same picture in the nearest colours of another palette.
    pub fn in_palette(&self, palette: Cow<'static, [[u8; 3]]>) -> Self {
        let indices: Vec<_> = self.palette.iter().map(|&it| nearest(&palette, it)).collect();
        Self { pixels: self.pixels.iter().map(|&it| indices[usize::from(it)]).collect(), palette }
    }

    /// Which of the Spectrum's colours is most like this one.
    pub fn nearest_colour(colour: [u8; 3]) -> u8 {
        nearest(&PALETTE, colour)
    }

    pub fn draw(&mut self, machine: &Machine, exposure: Exposure, flash_swapped: bool) {
        let (state, changes) = state_at_frame_start(machine, exposure);
        // Snow never settles, and no expected screen could match it.
        let snow = if exposure == Exposure::Beam { &machine.devices.log.snow[..] } else { &[] };
        let values_of = |index: u16| {
            let later = changes.iter().filter(move |it| it.index == index).map(|it| it.new);
            later.chain([state[usize::from(index)]])
        };
        // A frame in which the mode changes is drawn in the richest of its palettes.
        let colour_modes = values_of(COLOUR_MODE).map(ColourMode::of);
        let shown = colour_modes.max_by_key(|it| it.colours().len()).unwrap_or(ColourMode::of(0));
        self.palette = Cow::Borrowed(shown.colours());
        let mut modes = values_of(VIDEO_MODE).map(ScreenMode);
        let mut beam =
            Beam { state, changes: &changes, snow, flash_swapped, shown, colours: [0; _] };
        beam.update_colours(COLOUR_MODE);
        if modes.any(ScreenMode::is_high_resolution) {
            self.draw_cells::<16>(beam, &machine.devices.timing());
        } else {
            self.draw_cells::<8>(beam, &machine.devices.timing());
        }
    }

    /// `CELL` pixels are as wide as a character.
    fn draw_cells<const CELL: usize>(&mut self, mut beam: Beam, timing: &Timing) {
        const COLUMNS: usize = Picture::WIDTH / 8;
        self.pixels.resize(COLUMNS * CELL * Self::HEIGHT, 0);
        let top_left = timing.first_pixel - Self::TOP_BORDER as u32 * timing.line - 16;
        let rows = self.pixels.as_chunks_mut::<CELL>().0.as_chunks_mut::<COLUMNS>().0;
        for (row, cells) in rows.iter_mut().enumerate() {
            let time = top_left + row as u32 * timing.line;
            match row.checked_sub(Self::TOP_BORDER).filter(|&y| y < 192) {
                None => beam.draw_border(time, cells),
                Some(y) => {
                    beam.draw_border(time, &mut cells[..4]);
                    beam.draw_paper(time + 16, y, &mut cells[4..36]);
                    beam.draw_border(time + 144, &mut cells[36..]);
                }
            }
        }
    }

    /// Three bytes a pixel.
    pub fn rgb(&self) -> Vec<u8> {
        let palette = &*self.palette;
        self.pixels
            .iter()
            .map(|&colour| palette[usize::from(colour)])
            .collect::<Vec<_>>()
            .into_flattened()
    }
}

impl Machine {
    /// Whether FLASH had ink and paper swapped in the frame just completed.
    pub fn flash_is_swapped(&self) -> bool {
        self.devices.frames.saturating_sub(1) & 16 != 0
    }
}

/// Undoes the frame's changes, and returns those to be made again as the beam moves.
fn state_at_frame_start(
    machine: &Machine,
    exposure: Exposure,
) -> ([u8; VIDEO_STATE_SIZE], Vec<VideoChange>) {
    let mut state = [0; VIDEO_STATE_SIZE];
    state[..SCREEN_SIZE].copy_from_slice(machine.memory.first_screen());
    if let Some(second) = machine.memory.second_screen() {
        state[SECOND_SCREEN.into()..BORDER.into()].copy_from_slice(second);
    }
    state[usize::from(BORDER)] = machine.devices.border();
    state[usize::from(VIDEO_MODE)] = machine.memory.latches().video_mode();

    if let Some(ulaplus) = &machine.devices.add_ons.ulaplus {
        state[ULAPLUS.into()..].copy_from_slice(&ulaplus.registers);
    }

    let undone = |mut state: [u8; VIDEO_STATE_SIZE], changes: &[VideoChange]| {
        changes.iter().rev().for_each(|change| state[usize::from(change.index)] = change.old);
        state
    };
    let mut changes = machine.devices.log.video.clone();
    if exposure == Exposure::Settled {
        let start = undone(state, &changes);
        changes
            .retain(|change| start[usize::from(change.index)] == state[usize::from(change.index)]);
    }
    (undone(state, &changes), changes)
}

struct Beam<'a> {
    state: [u8; VIDEO_STATE_SIZE],
    changes: &'a [VideoChange],
    snow: &'a [Flake],
    flash_swapped: bool,
    /// The mode whose colours the picture has.
    shown: ColourMode,
    /// Which of those each ink and paper is now.
    colours: [u8; UlaPlus::ENTRIES],
}

impl Beam<'_> {
    #[inline]
    fn catch_up(&mut self, time: u32) {
        while let [change, later @ ..] = self.changes
            && change.at < time
        {
            self.state[usize::from(change.index)] = change.new;
            self.changes = later;
            if change.index >= ULAPLUS {
                self.update_colours(change.index);
            }
        }
    }

    #[inline(never)]
    fn update_colours(&mut self, changed: u16) {
        let entry = usize::from(changed - ULAPLUS);
        for entry in if changed == COLOUR_MODE { 0..UlaPlus::ENTRIES } else { entry..entry + 1 } {
            let value = self.state[usize::from(ULAPLUS) + entry];
            self.colours[entry] = self.colour_mode().index(entry, value, self.shown);
        }
    }

    #[inline]
    fn colour_mode(&self) -> ColourMode {
        ColourMode::of(self.state[usize::from(COLOUR_MODE)])
    }

    #[inline]
    fn mode(&self) -> ScreenMode {
        ScreenMode(self.state[usize::from(VIDEO_MODE)])
    }

    /// The border's colour is latched once for every eight pixels, which take 4 T.
    #[inline]
    fn draw_border<const CELL: usize>(&mut self, time: u32, cells: &mut [[u8; CELL]]) {
        for (index, cell) in (1..).zip(cells) {
            self.catch_up(time + 4 * index);
            let is_paper = CELL > 8 && self.mode().is_high_resolution();
            let paper = || self.paint(0, self.mode().attribute())[0];
            let own = self.colours[PAPERS + usize::from(self.state[usize::from(BORDER)] & 7)];
            *cell = [if is_paper { paper() } else { own }; CELL];
        }
    }

    /// The paper is fetched two cells at a time.
    #[inline]
    fn draw_paper<const CELL: usize>(&mut self, time: u32, y: usize, cells: &mut [[u8; CELL]]) {
        for (pair, cells) in cells.as_chunks_mut::<2>().0.iter_mut().enumerate() {
            self.catch_up(time + 8 * pair as u32);
            let mode = self.mode();
            let mut offsets =
                [cell_offsets(mode, y, 2 * pair), cell_offsets(mode, y, 2 * pair + 1)];
            while let [flake, later @ ..] = self.snow
                && usize::from(flake.pair) == 16 * y + pair
            {
                match flake.fault {
                    Fault::Misread(r) => {
                        offsets[0] = offsets[0].map(|at| at & !0x7F | usize::from(r))
                    }
                    Fault::Repeat => offsets[1] = offsets[0],
                }
                self.snow = later;
            }
            for index in 0..2 {
                let [first, second] = offsets[index];
                cells[index] = self.cell(mode, self.state[first], self.state[second]);
            }
        }
    }

    #[inline(always)]
    fn cell<const CELL: usize>(&self, mode: ScreenMode, bits: u8, second: u8) -> [u8; CELL] {
        let mut cell = [0; CELL];
        if CELL > 8 && mode.is_high_resolution() {
            cell[..8].copy_from_slice(&self.paint(bits, mode.attribute()));
            cell[8..].copy_from_slice(&self.paint(second, mode.attribute()));
            return cell;
        }
        let is_swapped =
            second & 0x80 != 0 && self.flash_swapped && !self.colour_mode().has_palette();
        let pixels = self.paint(if is_swapped { !bits } else { bits }, second);
        for (x, pixel) in cell.iter_mut().enumerate() {
            *pixel = pixels[x * 8 / CELL];
        }
        cell
    }

    #[inline(always)]
    fn paint(&self, bits: u8, attribute: u8) -> [u8; 8] {
        const EVERY_BYTE: u64 = 0x0101_0101_0101_0101;
        let quarter = 16 * usize::from(attribute >> 6);
        let ink = self.colours[quarter + usize::from(attribute & 7)];
        let paper = self.colours[quarter + PAPERS + usize::from(attribute >> 3 & 7)];
        // The multiplication copies each bit to the top of a byte of its own, leftmost first.
        let inked = u64::from(bits).wrapping_mul(0x8040_2010_0804_0201) >> 7 & EVERY_BYTE;
        ((u64::from(paper) * EVERY_BYTE) ^ (inked * u64::from(ink ^ paper))).to_le_bytes()
    }
}
