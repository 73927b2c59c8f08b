//! What changed during a frame, and at which T-state.

use super::memory::SCREEN_SIZE;
use super::model::{AY_128, Model};

// Everything that the picture depends on is numbered as one array of bytes: the first screen,
// the second, the border's colour, the video mode, and the 65 registers of ULAplus.
pub const SECOND_SCREEN: u16 = SCREEN_SIZE as u16;
pub const BORDER: u16 = 2 * SECOND_SCREEN;
pub const VIDEO_MODE: u16 = BORDER + 1;
pub const ULAPLUS: u16 = VIDEO_MODE + 1;
pub const VIDEO_STATE_SIZE: usize = ULAPLUS as usize + 65;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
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
    /// The chips are counted from 0.
    Ay {
        chip: u8,
        register: u8,
        value: u8,
    },
}

/// A fetch by the ULA that snow has spoilt.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Flake {
    /// Which pair of cells, counted in the order in which the beam draws them.
    pub pair: u16,
    pub fault: Fault,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fault {
    /// The first cell comes from an address whose low seven bits are these, from R.
    Misread(u8),
    /// The second cell is not fetched, so the first is shown twice.
    Repeat,
}

/// A use of the AY's ports.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum AyAccess {
    Select(u8),
    Write(u8),
    Read,
}

/// A write to a port at which this model has nothing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct StrayWrite {
    pub port: u16,
    pub value: u8,
    /// How many blocks of the tape had been played by then.
    pub tape_step: u32,
}

impl StrayWrite {
    /// What it would have been to a 128K's AY chip.
    pub fn ay_access(self) -> Option<AyAccess> {
        if AY_128.select.answers(self.port) {
            Some(AyAccess::Select(self.value))
        } else {
            AY_128.write.answers(self.port).then_some(AyAccess::Write(self.value))
        }
    }

    /// The bank that it would have paged in on a 128K.
    pub fn bank(self) -> Option<u8> {
        (self.port & 0x80FF == 0x00FD).then_some(self.value & 7)
    }
}

impl Model {
    /// The model that a program has in mind when it makes this write, for which this one has nothing.
    pub(crate) fn hinted_at_by(self, write: StrayWrite) -> Option<Self> {
        match (write.port as u8, write.value) {
            (0xFD, _) if !self.has_banks() => Some(Self::Spectrum128),
            // Other values are most often written only to pass the time.
            (0xFF, ..0x40) if matches!(write.value & 7, 1 | 2 | 6) => Some(Self::Tc2048),
            (0xF5, ..16) => Some(Self::Ts2068),
            _ => None,
        }
    }
}

/// Writes that changed nothing are left out.
#[derive(Clone, Default, PartialEq)]
pub struct FrameLog {
    pub video: Vec<VideoChange>,
    pub sound: Vec<(u32, SoundChange)>,
    pub stray_writes: Vec<StrayWrite>,
    /// These two show whether a program wants an add-on that is not attached.
    pub ay_accesses: Vec<AyAccess>,
    pub has_read_ulaplus: bool,
    /// Snow is looked for only in a frame that begins with its cause in place.
    pub(super) is_snowing: bool,
    pub(super) snow: Vec<Flake>,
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
        self.stray_writes.clear();
        self.ay_accesses.clear();
        self.has_read_ulaplus = false;
        self.snow.clear();
    }
}
