//! One type that runs a program, presses its keys and looks at its screen.

use std::fmt;

use super::Program;
use crate::basic::{Report, Value};
use crate::diagnostic::{Code, Diagnostic};
use crate::driver::{self, Driver, GiveUp, Input, Outcome, Probes, ScreenFormat};
use crate::error::{Error, ErrorKind, Result};
use crate::formats::snapshot::SnapshotFormat;
use crate::formats::tape::tap;
use crate::formats::wav;
use crate::machine::{Exposure, Mixer, Model, Mouse, PALETTE, Picture, Stick};
use crate::setup::Poke;

/// A Spectrum with a program on it. It runs only inside its methods, and the same calls always give
/// the same results. A clone is a separate machine, and takes microseconds.
///
/// Any method that runs it fails with [`ErrorKind::Program`] when the program stops with an error
/// report or crashes, and with [`ErrorKind::Timeout`] when what it waits for does not come.
#[derive(Clone)]
pub struct Spectrum {
    pub(super) driver: Driver,
    /// In frames.
    pub(super) timeout: u64,
    pub(super) warnings: Vec<Diagnostic>,
    pub(super) mixer: Mixer,
    pub(super) probes: Probes,
}

impl fmt::Debug for Spectrum {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_struct("Spectrum")
            .field("name", &self.driver.origin().name)
            .field("model", &self.model())
            .field("frames", &self.frames())
            .field("report", &self.report())
            .finish_non_exhaustive()
    }
}

impl Spectrum {
    /// Samples a second in [`Self::play`].
    pub const SAMPLE_RATE: u32 = wav::RATE;

    /// What was doubtful, or was guessed, in loading the program or in running it so far.
    pub fn warnings(&self) -> &[Diagnostic] {
        &self.warnings
    }

    /// Which Spectrum it is.
    pub fn model(&self) -> Model {
        self.driver.model()
    }

    /// Holds these keys down together from the next frame, as in `qp` or `{CAPS}{SPACE}`, in place
    /// of any that were held. It waits for nothing. The empty string lets them all go.
    pub fn hold_keys(&mut self, keys: &str) -> Result<()> {
        let strokes = driver::parse_keys(keys).map_err(|(_, cause)| cause)?;
        self.driver.apply(&Input::Hold(driver::chord(&strokes)))
    }

    /// Holds the joystick so, until this is called again. Fails if none is attached.
    pub fn set_stick(&mut self, stick: Stick) -> Result<()> {
        if self.driver.machine().devices.add_ons.joystick.is_none() {
            return Err(Error::input("there is no joystick; `Options::joystick` attaches one"));
        }
        self.driver.apply(&Input::Stick(stick))
    }

    /// Puts the mouse and its buttons so, until this is called again. Fails if none is attached.
    pub fn set_mouse(&mut self, mouse: Mouse) -> Result<()> {
        let outcome = self.driver.apply(&Input::Mouse(mouse));
        outcome.map_err(|cause| Error::input(format!("{cause}; `Options::mouse` attaches one")))
    }

    /// Presses keys, as in `42{ENTER}` or `{CAPS+5}`, each when the program is ready for it.
    pub fn keys(&mut self, keys: &str) -> Result<()> {
        let strokes = driver::parse_keys(keys).map_err(|(_, cause)| cause)?;
        self.run("the program to take the keys", |driver, timeout, probes| {
            driver.press(strokes, timeout, probes)
        })
    }

    /// Types a line of BASIC at the prompt, or an answer to INPUT, letter by letter, and ENTER.
    pub fn command(&mut self, line: &str) -> Result<()> {
        let strokes = driver::spelt_out(line).map_err(|(_, cause)| cause)?;
        self.run("the prompt", |driver, timeout, probes| driver.command(strokes, timeout, probes))
    }

    /// Clicks the middle of a character cell, counted as in PRINT AT.
    pub fn click(&mut self, row: u8, column: u8) -> Result<()> {
        let strokes = self.driver.click_at((row, column))?;
        self.run("the program to take the click", |driver, timeout, probes| {
            driver.press(strokes, timeout, probes)
        })
    }

    /// Runs until the program waits for a key, or has polled for a second and changed nothing.
    pub fn wait_idle(&mut self) -> Result<()> {
        self.run("the program to be idle", Driver::run_until_idle)
    }

    /// Runs until the screen shows `text`.
    pub fn wait_text(&mut self, text: &str) -> Result<()> {
        let is_shown = driver::when_screen_changes(|driver| driver.screen_text().contains(text));
        self.run(&format!("the text {text:?}"), |driver, timeout, probes| {
            driver.run_until(timeout, GiveUp::WhenWaiting, probes, is_shown)
        })
    }

    /// Runs for so many frames, of which [`Model::frames_per_second`] make a second.
    pub fn wait_frames(&mut self, frames: u64) -> Result<()> {
        self.run("the frames", |driver, _, probes| driver.run_frames(frames, probes))
    }

    /// As [`Self::wait_frames`], giving `output` each frame's picture and sound. The picture is 320
    /// by 240 indices into [`Self::palette`]; the sound is one channel, between -1 and 1. Of a
    /// Timex's 512 columns it has every other one, and [`Self::screenshot`] has them all. ULAplus's
    /// colours come as the nearest of the Spectrum's.
    pub fn play(&mut self, frames: u64, mut output: impl FnMut(&[u8], &[f32])) -> Result<()> {
        let mut picture = Picture::blank();
        for _ in 0..frames {
            self.wait_frames(1)?;
            let machine = self.driver.machine();
            picture.draw(machine, Exposure::Beam, machine.flash_is_swapped());
            if picture.density() != 1 {
                picture = picture.at_density(1);
            }
            if *picture.palette != PALETTE {
                picture = picture.in_palette(PALETTE[..].into());
            }
            output(&picture.pixels[..], self.mixer.mix(machine, 1.0));
        }
        Ok(())
    }

    /// Red, green and blue of colours 0 to 7, and then of the same with BRIGHT.
    pub fn palette() -> [[u8; 3]; 16] {
        PALETTE
    }

    /// The screen as 24 lines of text, with trailing spaces trimmed.
    pub fn screen_text(&self) -> String {
        self.driver.screen_text().to_string()
    }

    /// The 6,912 bytes of the screen's bitmap and attributes, as in a `.scr` file.
    pub fn screen_bytes(&self) -> &[u8] {
        self.driver.machine().screen()
    }

    /// The value of `a`, `a$` or `b(2,1)`; none if there is no such variable or element.
    pub fn variable(&self, name: &str) -> Option<Value> {
        self.driver.variables().get(name).ok()
    }

    /// The BASIC program in memory, with its variables; none if the system variables make no sense.
    pub fn program(&self) -> Option<Program> {
        self.driver.program().map(Program::of_stored)
    }

    /// The report on the screen, if the program has ended.
    pub fn report(&self) -> Option<&Report> {
        self.driver.report()
    }

    /// Frames since the program started.
    pub fn frames(&self) -> u64 {
        self.driver.frames()
    }

    /// A byte of memory, as BASIC's PEEK would give it.
    pub fn peek(&self, address: u16) -> u8 {
        self.driver.peek(address)
    }

    /// Changes a byte of RAM. As with BASIC's POKE, nothing happens where there is none.
    pub fn poke(&mut self, address: u16, value: u8) {
        let _ = self.driver.apply(&Input::Poke(Poke { bank: None, address, value }));
    }

    /// Pulls the NMI line. Sinclair's ROM restarts, unless NMIADD is not zero.
    pub fn nmi(&mut self) {
        let _ = self.driver.apply(&Input::Nmi);
    }

    /// The screen as the bytes of a file.
    pub fn screenshot(&self, format: ScreenFormat) -> Vec<u8> {
        format.capture(&self.driver, Exposure::Settled)
    }

    /// The whole machine as the bytes of a file. Only `.sna` can fail, when the stack is in ROM.
    pub fn snapshot(&self, format: SnapshotFormat) -> Result<Vec<u8>> {
        Ok(self.driver.save(format)?.0)
    }

    /// What SAVE has saved since this was last called, as the bytes of a `.tap` file.
    pub fn take_saved_tape(&mut self) -> Vec<u8> {
        tap::write(self.driver.take_saved_blocks().iter().map(Vec::as_slice))
    }

    /// `wait` is given the driver, the timeout and the probes.
    pub(super) fn run(
        &mut self,
        awaited: &str,
        wait: impl FnOnce(&mut Driver, u64, &mut Probes) -> Outcome,
    ) -> Result<()> {
        let outcome = wait(&mut self.driver, self.timeout, &mut self.probes);
        self.warnings.extend(self.driver.take_notices());
        let kind = match outcome {
            Outcome::Met | Outcome::Breakpoint => return Ok(()),
            Outcome::Fault(fault) => {
                return Err(Error::new(fault.kind(), [self.driver.explain(&fault)]));
            }
            Outcome::Refused(_) => ErrorKind::Program,
            _ => ErrorKind::Timeout,
        };
        let message = format!("waiting for {awaited}: {}", self.driver.describe(&outcome));
        Err(Error::new(kind, [Diagnostic::error(Code::Wait, message)]))
    }
}
