//! What a front end can see of a run.

use super::activity::State;
use super::{Driver, Fault, Origin, ScreenText, Stroke, Wait};
use crate::basic::{Program, Report, Variables};
use crate::machine::Model;

impl Driver {
    pub fn origin(&self) -> &Origin {
        &self.origin
    }

    pub fn model(&self) -> Model {
        self.machine.model()
    }

    /// Frames completed since the program started.
    pub fn frames(&self) -> u64 {
        self.frames
    }

    pub fn frames_in(&self, seconds: f64) -> u64 {
        (seconds * self.model().frames_per_second()).ceil() as u64
    }

    /// About how many bytes a clone takes.
    pub fn size(&self) -> usize {
        size_of::<Self>() + self.machine.memory.size()
    }

    /// A byte of memory, as BASIC's PEEK would give it.
    pub fn peek(&self, address: u16) -> u8 {
        self.machine.basic_memory().peek(address)
    }

    pub fn variables(&self) -> Variables {
        Variables::in_memory(&self.machine)
    }

    /// The BASIC program in memory; none if the system variables make no sense.
    pub fn program(&self) -> Option<Program> {
        Program::in_memory(&self.machine)
    }

    /// The report on the screen, if the program has ended.
    pub fn report(&self) -> Option<&Report> {
        self.ending.report()
    }

    /// The error report on the screen, or the crash that the machine is starting again after.
    pub fn fault(&self) -> Option<Fault> {
        self.ending.fault()
    }

    /// What the ROM is waiting for, if it is.
    pub fn waiting(&self) -> Option<Wait> {
        self.activity.wait()
    }

    /// Whether the program is in a PAUSE that will end by itself.
    pub fn is_pausing(&self) -> bool {
        self.activity.state == State::Pausing
    }

    pub fn has_queued_strokes(&self) -> bool {
        self.typist.has_queue()
    }

    /// Whether every stroke has been pressed and let go.
    pub fn has_finished_typing(&self) -> bool {
        self.typist.is_done()
    }

    /// The stroke that began in the last frame, and what the program was waiting for.
    pub fn delivered_stroke(&self) -> Option<(Stroke, Option<Wait>)> {
        self.typist.delivered
    }

    pub fn screen_text(&self) -> ScreenText {
        ScreenText::of(&self.machine)
    }

    /// Whether the last frame changed the screen or the border.
    pub fn screen_changed(&self) -> bool {
        !self.machine.devices.log.video.is_empty()
    }
}
