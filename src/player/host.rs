//! What a player needs from whatever it runs in: a window, or a web page.

use crate::diagnostic::Diagnostic;
use crate::driver::{Driver, Probes, Setup, Target};
use crate::error::Result;
use crate::formats::Opened;

/// How a frame's sound is to be played.
#[derive(Clone, Copy)]
pub struct Sound {
    /// As a multiple of a real Spectrum's.
    pub speed: f64,
    /// From 0 to 1.
    pub level: f32,
}

pub trait Host {
    /// A frame has ended. `sound` is none if it is not to be heard. Returns notices.
    fn after_frame(
        &mut self,
        driver: &Driver,
        probes: &mut Probes,
        sound: Option<Sound>,
    ) -> Vec<Diagnostic>;

    /// Whether the run is over, so that no more frames are wanted.
    fn has_ended(&mut self, driver: &Driver) -> bool;

    /// Whether another frame can be run before the next picture is due.
    fn has_time(&self) -> bool;

    fn random_seed(&mut self) -> u16;

    /// Keeps a diagnostic where it can be read in full, such as a terminal.
    fn log(&mut self, diagnostic: &Diagnostic);

    /// A program is at its first frame.
    fn program_started(&mut self, target: &Target, setup: &Setup);

    /// Something is about to happen that a script has no verb for. Returns notices.
    fn end_recording(&mut self, driver: &Driver) -> Vec<Diagnostic>;

    fn write_quick_save(&mut self, target: &Target, snapshot: &[u8]) -> Result<()>;

    /// None if the program has no quick save.
    fn read_quick_save(&mut self, target: &Target) -> Result<Option<Opened>>;

    /// Gives the user a new file, and returns the name that it got.
    fn export(&mut self, stem: &str, extension: &str, bytes: &[u8]) -> Result<String>;

    /// Lets the user choose a file, which then goes to [`super::Player::open`].
    fn choose_file(&mut self);

    /// Fetches the clipboard's text, which then goes to [`super::Player::paste`].
    fn read_clipboard(&mut self);
}
