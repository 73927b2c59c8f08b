//! How to set the machine up.

use crate::error::Result;
use crate::machine::{Joystick, Model, RomFix, supply_rom};
use crate::setup::{Dialect, NamedFile, Poke, Setup};

/// Supplies the bytes of a ROM file to every machine that is made from now on. The file is known by
/// its checksum, and may be several ROMs joined. Returns the usual name of each one that is in it.
pub fn add_rom(file: &[u8]) -> Vec<&'static str> {
    supply_rom(file).into_iter().map(|(known, _)| known.usual_name).collect()
}

/// How to set the machine up. Whatever is left open, the file decides.
#[derive(Clone, Debug, Default)]
pub struct Options {
    pub(crate) setup: Setup,
    pub(super) timeout: Option<f64>,
}

impl Options {
    /// Which Spectrum to run on. ROMs that are not built in are looked for as `typein roms` does;
    /// see also [`add_rom`].
    pub fn machine(mut self, model: Model) -> Self {
        self.setup.model = Some(model);
        self
    }

    /// The same as [`Self::machine`].
    pub fn model(self, model: Model) -> Self {
        self.machine(model)
    }

    /// Runs another ROM, with its pages joined. `name` is only for messages.
    pub fn rom(mut self, name: &str, bytes: &[u8]) -> Self {
        self.setup.rom = Some(NamedFile { name: name.into(), bytes: bytes.into() });
        self
    }

    /// Puts the bytes of a tape file in the deck, for the program to load from.
    pub fn tape(mut self, name: &str, bytes: &[u8]) -> Self {
        self.setup.tape = Some(NamedFile { name: name.into(), bytes: bytes.into() });
        self
    }

    /// Puts the bytes of a disk image in the drive, for the program to use.
    pub fn disk(mut self, name: &str, bytes: &[u8]) -> Self {
        self.setup.disk = Some(NamedFile { name: name.into(), bytes: bytes.into() });
        self
    }

    /// Adds the bytes of an assembler's symbol file. [`Self::load`] also finds one that lies beside
    /// the code, and takes `name` for a path, from which to find the sources.
    pub fn symbols(mut self, name: &str, bytes: &[u8]) -> Self {
        self.setup.symbols.push(NamedFile { name: name.into(), bytes: bytes.into() });
        self
    }

    /// Gives a 16K, 48K, 128K or +2 late timing.
    pub fn late(mut self) -> Self {
        self.setup.late = Some(true);
        self
    }

    /// Plays every pulse of the tape, and lets the drive take its true time.
    pub fn no_fast_load(mut self) -> Self {
        self.setup.no_fast_load = Some(true);
        self
    }

    /// Gives the early keyboard that some programs need.
    pub fn issue2(mut self) -> Self {
        self.setup.issue2 = Some(true);
        self
    }

    /// Adds a POKE, which is made once the program has loaded.
    pub fn poke(mut self, address: u16, value: u8) -> Self {
        self.setup.pokes.push(Poke { bank: None, address, value });
        self
    }

    /// Reads a listing in the dialect of this name, such as `zmakebas`. Fails if there is none.
    pub fn dialect(mut self, name: &str) -> Result<Self> {
        self.setup.dialect = Some(Dialect::named(name)?);
        Ok(self)
    }

    /// Keeps the lines of a listing that the ROM refuses.
    pub fn force(mut self) -> Self {
        self.setup.force = Some(true);
        self
    }

    /// Starts a 128K in 48 BASIC with its paging and AY still on, as `USR 0` leaves it.
    pub fn usr0(mut self) -> Self {
        self.setup.usr0 = Some(true);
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
        self.setup.mouse = Some(true);
        self
    }

    /// Attaches ULAplus. A program that turns its palette on gets it anyway.
    pub fn ulaplus(mut self) -> Self {
        self.setup.ulaplus = Some(true);
        self
    }

    /// Attaches TurboSound's second AY chip. A program that plays on it gets it anyway.
    pub fn turbosound(mut self) -> Self {
        self.setup.turbosound = Some(true);
        self
    }

    /// Attaches a joystick.
    pub fn joystick(mut self, kind: Joystick) -> Self {
        self.setup.joystick = Some(Some(kind));
        self
    }

    /// The emulated seconds after which any one wait gives up. It is 600 unless set.
    pub fn timeout(mut self, seconds: f64) -> Self {
        self.timeout = Some(seconds);
        self
    }
}
