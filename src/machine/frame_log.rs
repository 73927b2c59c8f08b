//! What changed during a frame, and at which T-state.

use super::memory::SCREEN_SIZE;

// Everything that the picture depends on is numbered as one array of bytes: the first screen,
// the second, the border's colour, and which of the two screens is shown.
pub const SECOND_SCREEN: u16 = SCREEN_SIZE as u16;
pub const BORDER: u16 = 2 * SECOND_SCREEN;
pub const SHOWN_SCREEN: u16 = BORDER + 1;
pub const VIDEO_STATE_SIZE: usize = SHOWN_SCREEN as usize + 1;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct VideoChange {
    pub at: u32,
    pub index: u16,
    pub old: u8,
    pub new: u8,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SoundChange {
    /// The ULA's two output bits.
    Speaker {
        ear: bool,
        mic: bool,
    },
    Tape {
        high: bool,
    },
    Ay {
        register: u8,
        value: u8,
    },
}

/// Writes that changed nothing are left out.
#[derive(Clone, Default, PartialEq)]
pub struct FrameLog {
    pub video: Vec<VideoChange>,
    pub sound: Vec<(u32, SoundChange)>,
}

impl FrameLog {
    #[cold]
    #[inline(never)]
    pub(super) fn video_changed(&mut self, at: u32, index: u16, old: u8, new: u8) {
        self.video.push(VideoChange { at, index, old, new });
    }

    pub(super) fn clear(&mut self) {
        self.video.clear();
        self.sound.clear();
    }
}
