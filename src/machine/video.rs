//! The picture as the beam drew it.

use super::frame_log::{BORDER, SECOND_SCREEN, SHOWN_SCREEN, VIDEO_STATE_SIZE, VideoChange};
use super::memory::SCREEN_SIZE;
use super::screen::{attribute_offset, bitmap_offset};
use super::{Machine, Model};

/// Red, green and blue of the eight colours, and then of the same eight with BRIGHT.
pub const PALETTE: [[u8; 3]; 16] = {
    let mut palette = [[0; 3]; 16];
    let mut colour = 0;
    while colour < 16 {
        let level = if colour < 8 { 0xD7 } else { 0xFF };
        palette[colour as usize] =
            [(colour >> 1 & 1) * level, (colour >> 2 & 1) * level, (colour & 1) * level];
        colour += 1;
    }
    palette
};

/// How to treat what a frame wrote behind the beam.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Exposure {
    /// As a television shows it: not until the next frame.
    Beam,
    /// Lasting changes are shown whole, so that the picture has all that the screen's text has.
    /// Effects that chase the beam end each frame as they began it, and so are kept.
    Settled,
}

/// One frame with its border, as indices into [`PALETTE`].
#[derive(Clone, PartialEq, Eq)]
pub struct Picture {
    pub pixels: Box<[u8; Self::WIDTH * Self::HEIGHT]>,
}

impl Picture {
    pub const WIDTH: usize = 320;
    pub const HEIGHT: usize = 240;
    pub const LEFT_BORDER: usize = 32;
    pub const TOP_BORDER: usize = 24;

    pub fn blank() -> Self {
        Self { pixels: Box::new([0; Self::WIDTH * Self::HEIGHT]) }
    }

    /// The frame that `machine` has just completed.
    pub fn of(machine: &Machine, exposure: Exposure) -> Self {
        let mut picture = Self::blank();
        picture.draw(machine, exposure, machine.flash_is_swapped());
        picture
    }

    /// A screen that nothing is changing.
    pub fn of_screen(screen: &[u8], border: u8) -> Self {
        let mut machine = Machine::new(Model::default());
        machine.memory.bank_mut(5)[..SCREEN_SIZE].copy_from_slice(screen);
        machine.devices.ula = border;
        Self::of(&machine, Exposure::Beam)
    }

    pub fn draw(&mut self, machine: &Machine, exposure: Exposure, flash_swapped: bool) {
        let timing = machine.model().timing();
        let (state, changes) = state_at_frame_start(machine, exposure);
        let mut beam = Beam { state, changes: &changes, flash_swapped };
        let top_left = timing.first_pixel - Self::TOP_BORDER as u32 * timing.line - 16;
        for (row, pixels) in self.pixels.as_chunks_mut::<{ Self::WIDTH }>().0.iter_mut().enumerate()
        {
            let (time, cells) = (top_left + row as u32 * timing.line, pixels.as_chunks_mut().0);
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
        self.pixels.iter().flat_map(|&colour| PALETTE[usize::from(colour)]).collect()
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
    state[usize::from(SHOWN_SCREEN)] = machine.memory.latches().shows_second_screen().into();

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
    flash_swapped: bool,
}

impl Beam<'_> {
    #[inline]
    fn catch_up(&mut self, time: u32) {
        while let [change, later @ ..] = self.changes
            && change.at < time
        {
            self.state[usize::from(change.index)] = change.new;
            self.changes = later;
        }
    }

    /// The border's colour is latched once for every eight pixels, which take 4 T.
    #[inline]
    fn draw_border(&mut self, time: u32, cells: &mut [[u8; 8]]) {
        for (index, cell) in (1..).zip(cells) {
            self.catch_up(time + 4 * index);
            *cell = [self.state[usize::from(BORDER)]; 8];
        }
    }

    /// The paper is fetched two cells at a time.
    #[inline]
    fn draw_paper(&mut self, time: u32, y: usize, cells: &mut [[u8; 8]]) {
        for (pair, cells) in cells.as_chunks_mut::<2>().0.iter_mut().enumerate() {
            self.catch_up(time + 8 * pair as u32);
            let shown = usize::from(self.state[usize::from(SHOWN_SCREEN)]);
            let screen = &self.state[shown * SCREEN_SIZE..][..SCREEN_SIZE];
            for (column, cell) in (2 * pair..).zip(cells) {
                let (bits, attribute) =
                    (screen[bitmap_offset(y, column)], screen[attribute_offset(y, column)]);
                *cell = paint(
                    if attribute & 0x80 != 0 && self.flash_swapped { !bits } else { bits },
                    attribute,
                );
            }
        }
    }
}

#[inline]
fn paint(bits: u8, attribute: u8) -> [u8; 8] {
    const EVERY_BYTE: u64 = 0x0101_0101_0101_0101;
    let bright = attribute >> 3 & 8;
    // Bright black is black, and is numbered so, so that equal pictures have equal pixels.
    let [ink, paper] =
        [attribute & 7, attribute >> 3 & 7].map(|it| if it == 0 { 0 } else { it | bright });
    // The multiplication copies each bit to the top of a byte of its own, leftmost first.
    let inked = u64::from(bits).wrapping_mul(0x8040_2010_0804_0201) >> 7 & EVERY_BYTE;
    ((u64::from(paper) * EVERY_BYTE) ^ (inked * u64::from(ink ^ paper))).to_le_bytes()
}
