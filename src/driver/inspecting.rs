//! All that a front end can see of the machine.

use super::activity::State;
use super::{Driver, Fault, Origin, ScreenText, Stroke, Wait, ending};
use crate::basic::{Program, Report, Variables};
use crate::machine::{
    Exposure, Joystick, Keys, Mixer, Model, Mouse, Picture, RomFix, Stick, attribute_offset,
};
use crate::z80::Cpu;

/// What the input devices are showing the program.
#[derive(Clone, Copy, PartialEq)]
pub struct InputState {
    pub keys: Keys,
    /// None if there is no mouse.
    pub mouse: Option<Mouse>,
    pub stick: Stick,
}

/// What the tape deck is doing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TapeState {
    NoTape,
    Stopped,
    AtEnd,
    /// The block is counted from 1, and the percentage is of its data.
    Playing {
        block: usize,
        blocks: usize,
        percent: u64,
    },
}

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

    /// T-states since the program started, or since the machine was switched on in a snapshot.
    pub fn t_states(&self) -> u64 {
        self.machine.now()
    }

    /// About how many bytes a clone takes.
    pub fn size(&self) -> usize {
        size_of::<Self>() + self.machine.memory.size()
    }

    pub fn cpu(&self) -> &Cpu {
        &self.machine.cpu
    }

    pub fn rom_fix(&self) -> RomFix {
        self.machine.memory.rom_fix()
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

    /// Whether the program has ended, and the ROM is still printing its report.
    pub fn is_reporting(&self) -> bool {
        matches!(self.ending.end, ending::End::Printing(_))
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

    /// Whether the ROM's loader is listening to a tape that has run out.
    pub fn is_out_of_tape(&self) -> bool {
        self.machine.devices.deck.has_run_out(self.machine.now())
            && self.port_reads.is_in_rom_loader(&self.machine)
    }

    pub fn tape_state(&self) -> TapeState {
        let deck = &self.machine.devices.deck;
        let (block, blocks, percent) = deck.progress();
        match () {
            () if deck.is_empty() => TapeState::NoTape,
            () if deck.is_playing() => {
                TapeState::Playing { block: blocks.min(block as usize), blocks, percent }
            }
            () if deck.is_at_end() => TapeState::AtEnd,
            () => TapeState::Stopped,
        }
    }

    /// Whether a tape is loading by its pulses, though the user has not asked to sit through them.
    pub fn is_loading_slowly(&self) -> bool {
        let deck = &self.machine.devices.deck;
        deck.fast_load && deck.is_loading(self.machine.now())
    }

    pub fn input(&self) -> InputState {
        let devices = &self.machine.devices;
        InputState { keys: devices.keys, mouse: devices.add_ons.mouse, stick: devices.stick }
    }

    pub fn has_joystick(&self) -> bool {
        self.joystick().is_some()
    }

    pub fn joystick(&self) -> Option<Joystick> {
        self.machine.devices.add_ons.joystick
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

    /// The bitmap and attributes on show.
    pub fn screen_bytes(&self) -> &[u8] {
        self.machine.screen()
    }

    /// The screen as a `.scr` file holds it, which is larger in a Timex mode.
    pub fn screen_file(&self) -> Vec<u8> {
        self.machine.screen_file()
    }

    /// The colours of the cell at a row and a column.
    pub fn attribute(&self, (row, column): (u8, u8)) -> u8 {
        self.screen_bytes()[attribute_offset(8 * usize::from(row), column.into())]
    }

    pub fn screen_text(&self) -> ScreenText {
        ScreenText::of(&self.machine)
    }

    /// Whether the last frame changed the screen or the border.
    pub fn screen_changed(&self) -> bool {
        !self.machine.devices.log.video.is_empty()
    }

    /// Whether FLASH had ink and paper swapped in the last frame.
    pub fn flash_is_swapped(&self) -> bool {
        self.machine.flash_is_swapped()
    }

    /// The last frame's picture.
    pub fn picture(&self, exposure: Exposure) -> Picture {
        Picture::of(&self.machine, exposure)
    }

    /// The same, into a picture that is there already, and in either phase of FLASH.
    pub fn draw(&self, picture: &mut Picture, exposure: Exposure, flash_swapped: bool) {
        picture.draw(&self.machine, exposure, flash_swapped);
    }

    /// The last frame's sound. See [`Mixer::mix`].
    pub fn mix<'a>(&self, mixer: &'a mut Mixer, stretch: f64) -> &'a [f32] {
        mixer.mix(&self.machine, stretch)
    }
}
