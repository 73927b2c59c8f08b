//! The library's face: one type that loads a program, presses its keys and looks at its screen.

use std::path::Path;

use crate::basic::{Report, Value};
use crate::diagnostic::Diagnostic;
use crate::driver::{self, Driver, Outcome, Patience, Probes, Setup};
use crate::error::{Error, ErrorKind, Result};
use crate::files::{self, Content, Opened};
use crate::formats::wav;
use crate::machine::{Exposure, Mixer, Model, PALETTE, Picture, RomFix};

/// How to set the machine up. Whatever is left open, the file decides.
#[derive(Clone, Default)]
pub struct Options {
    setup: Setup,
    timeout: Option<f64>,
}

impl Options {
    /// Which Spectrum to run on.
    pub fn model(mut self, model: Model) -> Self {
        self.setup.model = Some(model);
        self
    }

    /// Overrules a listing's `# rom-fix:` line.
    pub fn rom_fix(mut self, fix: RomFix) -> Self {
        self.setup.rom_fix = Some(fix);
        self
    }

    /// SEED and FRAMES at the program's start, and so what RND gives. It is 0 unless set.
    pub fn seed(mut self, seed: u32) -> Self {
        self.setup.seed = Some(seed);
        self
    }

    /// Attaches a Kempston mouse.
    pub fn mouse(mut self) -> Self {
        self.setup.mouse = true;
        self
    }

    /// The emulated seconds after which any one wait gives up. It is 600 unless set.
    pub fn timeout(mut self, seconds: f64) -> Self {
        self.timeout = Some(seconds);
        self
    }

    /// Opens a listing, tape, snapshot or screen, ready to run from its start.
    pub fn load(&self, path: impl AsRef<Path>) -> Result<Spectrum> {
        self.start(Opened::open(path.as_ref())?)
    }

    /// The same for a listing that is not in a file.
    pub fn load_listing(&self, text: &str) -> Result<Spectrum> {
        const NAME: &str = "listing";
        self.start(Opened::new(NAME, Content::Text(files::text(NAME, text.as_bytes())?)))
    }

    fn start(&self, opened: Opened) -> Result<Spectrum> {
        let driver = self.setup.load(opened)?.driver;
        Ok(Spectrum {
            timeout: driver.frames_in(self.timeout.unwrap_or(driver::DEFAULT_TIMEOUT)),
            driver,
        })
    }
}

/// A Spectrum with a program on it. It runs only inside its methods, and the same calls always give
/// the same results. A clone is a separate machine, and takes microseconds.
///
/// Any method that runs it fails with [`ErrorKind::Program`] when the program stops with an error
/// report, and with [`ErrorKind::Timeout`] when what it waits for does not come.
#[derive(Clone)]
pub struct Spectrum {
    driver: Driver,
    timeout: u64,
}

impl Spectrum {
    /// Samples a second in [`Self::play`].
    pub const SAMPLE_RATE: u32 = wav::RATE;

    /// [`Options::load`], with the default options.
    pub fn load(path: impl AsRef<Path>) -> Result<Self> {
        Options::default().load(path)
    }

    /// [`Options::load_listing`], with the default options.
    pub fn load_listing(text: &str) -> Result<Self> {
        Options::default().load_listing(text)
    }

    /// Presses keys, as in `42{ENTER}` or `{CAPS+5}`, each when the program is ready for it.
    pub fn keys(&mut self, keys: &str) -> Result<()> {
        let strokes = driver::parse_keys(keys).map_err(|(_, cause)| Error::input(cause))?;
        let outcome = self.driver.press(strokes, self.timeout, &mut Probes::default());
        self.verdict(outcome, "the program to take the keys")
    }

    /// Types a line of BASIC at the prompt, or an answer to INPUT, letter by letter, and ENTER.
    pub fn command(&mut self, line: &str) -> Result<()> {
        let strokes = driver::spelt_out(line).map_err(|(_, cause)| Error::input(cause))?;
        let outcome = self.driver.command(strokes, self.timeout, &mut Probes::default());
        self.verdict(outcome, "the prompt")
    }

    /// Clicks the middle of a character cell, counted as in PRINT AT.
    pub fn click(&mut self, row: u8, column: u8) -> Result<()> {
        let stroke = self.driver.click_at((row, column)).map_err(Error::input)?;
        let outcome = self.driver.press(vec![stroke], self.timeout, &mut Probes::default());
        self.verdict(outcome, "the program to take the click")
    }

    /// Runs until the program waits for a key, or has polled for a second and changed nothing.
    pub fn wait_idle(&mut self) -> Result<()> {
        let outcome = self.driver.settle(self.timeout, &mut Probes::default());
        self.verdict(outcome, "the program to be idle")
    }

    /// Runs until the screen shows `text`.
    pub fn wait_text(&mut self, text: &str) -> Result<()> {
        let is_shown = driver::when_screen_changes(|driver| driver.screen_text().contains(text));
        let outcome = self.driver.run_until(
            self.timeout,
            Patience::UntilWaiting,
            &mut Probes::default(),
            is_shown,
        );
        self.verdict(outcome, &format!("the text {text:?}"))
    }

    /// Runs for so many frames, of which there are about 50 in a second.
    pub fn wait_frames(&mut self, frames: u64) -> Result<()> {
        let outcome = self.driver.run_frames(frames, &mut Probes::default());
        self.verdict(outcome, "the frames")
    }

    /// As [`Self::wait_frames`], giving `output` each frame's picture and sound. The picture is 320
    /// by 240 indices into [`Self::palette`]; the sound is one channel, between -1 and 1.
    pub fn play(&mut self, frames: u64, mut output: impl FnMut(&[u8], &[f32])) -> Result<()> {
        let (mut picture, mut mixer) = (Picture::blank(), Mixer::new(Self::SAMPLE_RATE));
        for _ in 0..frames {
            self.wait_frames(1)?;
            let machine = &self.driver.machine;
            picture.draw(machine, Exposure::Beam, machine.flash_is_swapped());
            output(&picture.pixels[..], mixer.mix(machine, 1.0));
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
        self.driver.machine.screen()
    }

    /// The value of `a`, `a$` or `b(2,1)`; none if there is no such variable or element.
    pub fn variable(&self, name: &str) -> Option<Value> {
        self.driver.variables().get(name).ok()
    }

    /// The report on the screen, if the program has ended.
    pub fn report(&self) -> Option<&Report> {
        self.driver.report()
    }

    /// Frames since the program started.
    pub fn frames(&self) -> u64 {
        self.driver.frames
    }

    /// A byte of memory.
    pub fn peek(&self, address: u16) -> u8 {
        self.driver.machine.peek(address)
    }

    /// Changes a byte of RAM.
    pub fn poke(&mut self, address: u16, value: u8) {
        self.driver.poke(address, value);
    }

    /// Pulls the NMI line. Sinclair's ROM restarts, unless NMIADD is not zero.
    pub fn nmi(&mut self) {
        self.driver.machine.non_maskable_interrupt();
        self.driver.stir();
    }

    /// Writes the screen (`.png`, `.scr` or `.txt`) or a snapshot (`.szx`, `.z80` or `.sna`).
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        let path = path.as_ref();
        match driver::ScreenFormat::of(path) {
            Ok(format) => files::write(path, &format.capture(&self.driver, Exposure::Settled)),
            Err(_) => self.driver.save_snapshot(path).map(drop),
        }
    }

    fn verdict(&self, outcome: Outcome, awaited: &str) -> Result<()> {
        let kind = match outcome {
            Outcome::Met => return Ok(()),
            Outcome::Error(report) => {
                return Err(Error::new(ErrorKind::Program, [self.driver.explain(&report)]));
            }
            Outcome::Refused(_) => ErrorKind::Program,
            _ => ErrorKind::Timeout,
        };
        let message = format!("waiting for {awaited}: {}", self.driver.describe(&outcome));
        Err(Error::new(kind, [Diagnostic::error("wait", message)]))
    }
}
