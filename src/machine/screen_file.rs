//! The bytes of a `.scr` file, in each of the screen modes.
//!
//! | Size | Mode | Content |
//! |---|---|---|
//! | 6,912 | The Spectrum's | Pixels, and then attributes |
//! | 12,288 | 8x1 colour | Pixels, and then an attribute for each of their bytes |
//! | 12,289 | 512x192 | The even columns, the odd columns, and the value of port FF |
//!
//! Each may be followed by the 64 entries of a ULAplus palette.

use super::screen::{ATTRIBUTES, ScreenMode, cell_offsets};
use super::{Latches, Machine, Model, SCREEN_SIZE, UlaPlus, bitmap_offset};

const FINE_COLOUR_SIZE: usize = 2 * ATTRIBUTES;
const HIGH_RESOLUTION_SIZE: usize = FINE_COLOUR_SIZE + 1;

const SIZES: [usize; 3] = [SCREEN_SIZE, FINE_COLOUR_SIZE, HIGH_RESOLUTION_SIZE];

pub fn is_screen_size(size: usize) -> bool {
    SIZES.iter().any(|&plain| size == plain || size == plain + UlaPlus::ENTRIES)
}

/// A screen file's screen, and any palette.
pub fn split_palette(file: &[u8]) -> (&[u8], Option<&[u8; UlaPlus::ENTRIES]>) {
    match file.split_last_chunk() {
        Some((screen, palette)) if SIZES.contains(&screen.len()) => (screen, Some(palette)),
        _ => (file, None),
    }
}

impl Model {
    /// The commonest model that can show a screen file.
    pub(crate) fn for_screen(file: &[u8]) -> Self {
        let can_show =
            |model: Self| split_palette(file).0.len() == SCREEN_SIZE || model.has_timex_video();
        Self::first(can_show).unwrap_or_default()
    }
}

impl Machine {
    /// Whether the screen has 512 pixels to a line.
    pub fn is_high_resolution(&self) -> bool {
        ScreenMode(self.memory.latches().video_mode()).is_high_resolution()
    }

    /// The screen on show.
    pub fn screen_file(&self) -> Vec<u8> {
        let mut file = self.screen_bytes();
        file.extend(self.devices.add_ons.ulaplus.iter().filter_map(UlaPlus::palette).flatten());
        file
    }

    fn screen_bytes(&self) -> Vec<u8> {
        let mode = ScreenMode(self.memory.latches().video_mode());
        if mode.is_spectrums() {
            return self.screen().into();
        }
        let screens = [self.memory.first_screen(), self.memory.second_screen().unwrap_or_default()];
        let screens = screens.concat();
        let mut file = vec![0; FINE_COLOUR_SIZE];
        for (y, column) in (0..192).flat_map(|y| (0..32).map(move |column| (y, column))) {
            let at = bitmap_offset(y, column);
            let [first, second] = cell_offsets(mode, y, column);
            (file[at], file[ATTRIBUTES + at]) = (screens[first], screens[second]);
        }
        file.extend(mode.is_high_resolution().then_some(mode.0 & 0x38 | ScreenMode::COLUMNS_64));
        file
    }

    /// Puts a file of one of those sizes on the screen of a model that can show it.
    pub fn show_screen_file(&mut self, file: &[u8]) {
        let (file, palette) = split_palette(file);
        if let Some(palette) = palette {
            self.devices.add_ons.ulaplus = Some(UlaPlus::showing(palette));
        }
        if file.len() == SCREEN_SIZE {
            return self.poke_bytes(0x4000, file);
        }
        self.poke_bytes(0x4000, &file[..ATTRIBUTES]);
        self.poke_bytes(0x6000, &file[ATTRIBUTES..FINE_COLOUR_SIZE]);
        let ink = file.get(FINE_COLOUR_SIZE).map(|port| port & 0x38);
        let timex = ink.map_or(ScreenMode::FINE_COLOUR, |ink| ink | ScreenMode::COLUMNS_64);
        self.memory.set_latches(Latches { timex, ..self.memory.latches() });
    }
}
