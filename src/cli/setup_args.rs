//! A set-up, as the command line spells it.

use std::path::{Path, PathBuf};

use clap::Args;
use clap::builder::{PossibleValuesParser, TypedValueParser};

use super::terminal;
use crate::diagnostic::{Code, Diagnostic};
use crate::error::{Error, Result};
use crate::files;
use crate::formats::{self, pok};
use crate::machine::{Model, RomFix};
use crate::player::JoystickKind;
use crate::setup::{Dialect, Poke, Setup};

/// What a plan of files calls it.
pub const DISK: &str = "the disk";

#[derive(Args)]
#[command(next_help_heading = "Set-up")]
pub struct SetupArgs {
    /// Start a 128K in 48 BASIC, with its paging and AY still on
    #[arg(long)]
    pub usr0: bool,
    /// Run another ROM, with its pages joined in one file
    #[arg(long, value_name = "FILE")]
    pub rom: Option<PathBuf>,
    /// Put a tape in the deck, for the program to LOAD, MERGE or VERIFY from
    #[arg(long, value_name = "FILE")]
    pub tape: Option<PathBuf>,
    /// Put a .dsk, .trd or .scl in the drive, for the program to use
    #[arg(long, value_name = "FILE")]
    pub disk: Option<PathBuf>,
    /// An assembler's symbols or source map; repeatable [default: one beside the code]
    #[arg(long, value_name = "FILE")]
    pub symbols: Vec<PathBuf>,
    /// Play every pulse of the tape, and let the drive take its true time
    #[arg(long)]
    pub no_fast_load: bool,
    /// Give the early keyboard that some programs need
    #[arg(long)]
    pub issue2: bool,
    /// Give a 16K, 48K, 128K or +2 late timing
    #[arg(long)]
    pub late: bool,
    /// Attach a joystick, driven by the arrows and Tab
    #[arg(long, value_name = "KIND", num_args = 0..=1, default_missing_value = "kempston", value_parser = one_of(["kempston", "sinclair", "sinclair1", "sinclair2", "cursor", "qaop", "none"], JoystickKind::named))]
    pub joystick: Option<JoystickKind>,
    /// Attach a Kempston mouse
    #[arg(long)]
    pub mouse: bool,
    /// Attach ULAplus [default: if the program needs it]
    #[arg(long)]
    pub ulaplus: bool,
    /// Attach TurboSound's second AY chip [default: if the program needs it]
    #[arg(long)]
    pub turbosound: bool,
    /// SEED and FRAMES at the program's start [default: 0, or random in a window]
    #[arg(long, value_name = "N")]
    pub seed: Option<u32>,
    /// ADDRESS,VALUE or FILE.pok, applied once the program has loaded; repeatable
    #[arg(long, value_name = "POKE", value_parser = poke)]
    pub poke: Vec<PokeArg>,
    #[command(flatten)]
    pub reading: ReadingArgs,
}

/// The options that decide how a listing is read.
#[derive(Args)]
#[command(next_help_heading = "Reading")]
pub struct ReadingArgs {
    /// Which Spectrum [default: 48, unless the file needs another]
    #[arg(long, value_name = "MODEL", value_parser = one_of(Model::ALL.map(Model::option_name), Model::named))]
    pub machine: Option<Model>,
    /// Correct the ROM's SCREEN$ bug, or overrule a listing that asks for that
    #[arg(long, value_name = "FIX", value_parser = one_of(["screen", "none"], RomFix::named))]
    pub rom_fix: Option<RomFix>,
    /// The listing's dialect [default: by its content]
    #[arg(long, value_name = "NAME", value_parser = one_of(Dialect::NAMES.map(|it| it.0), Dialect::named))]
    pub dialect: Option<Dialect>,
    /// Keep lines that the ROM refuses
    #[arg(long)]
    pub force: bool,
}

#[derive(Clone)]
pub enum PokeArg {
    One(Poke),
    File(PathBuf),
}

impl SetupArgs {
    /// It reads the files that the options name.
    pub fn setup(&self) -> Result<Setup> {
        let Setup { model, rom_fix, dialect, force, .. } = self.reading.setup();
        let mut pokes = Vec::new();
        for arg in &self.poke {
            match arg {
                PokeArg::One(poke) => pokes.push(*poke),
                PokeArg::File(path) => pokes.extend(read_pokes(path)?),
            }
        }
        // With no `..` here, the compiler asks for a new field's option.
        Ok(Setup {
            dialect,
            force,
            model,
            usr0: self.usr0.then_some(true),
            rom: self.rom.as_deref().map(files::read_named).transpose()?,
            rom_fix,
            issue2: self.issue2.then_some(true),
            late: self.late.then_some(true),
            mouse: self.mouse.then_some(true),
            ulaplus: self.ulaplus.then_some(true),
            turbosound: self.turbosound.then_some(true),
            joystick: self.joystick.map(JoystickKind::interface),
            tape: self.tape.as_deref().map(files::read_named).transpose()?,
            disk: self.disk.as_deref().map(files::read_named).transpose()?,
            symbols: self.symbols.iter().map(|it| files::read_named(it)).collect::<Result<_>>()?,
            no_fast_load: self.no_fast_load.then_some(true),
            seed: self.seed,
            pokes,
        })
    }

    /// Tells `plan` of those files. `tape_role` is what it is to call the tape.
    pub fn add_inputs(&self, plan: &mut files::Plan, tape_role: &'static str) {
        self.tape.iter().for_each(|path| plan.input(path, tape_role));
        self.disk.iter().for_each(|path| plan.input(path, DISK));
        self.symbols.iter().for_each(|path| plan.input(path, "the symbols"));
        self.rom.iter().for_each(|path| plan.input(path, "the ROM"));
        for poke in &self.poke {
            if let PokeArg::File(path) = poke {
                plan.input(path, "the POKEs");
            }
        }
    }
}

impl ReadingArgs {
    pub fn setup(&self) -> Setup {
        let Self { machine: model, rom_fix, dialect, force } = *self;
        Setup { model, rom_fix, dialect, force: force.then_some(true), ..Setup::default() }
    }

    /// For a command that has been given no listing.
    pub fn require_none_for_listings(&self) -> Result<()> {
        if self.force || self.dialect.is_some() {
            return Err(Error::input("--dialect and --force apply only to a listing"));
        }
        Ok(())
    }
}

pub fn one_of<T, E, const N: usize>(
    names: [&'static str; N],
    named: fn(&str) -> std::result::Result<T, E>,
) -> impl TypedValueParser<Value = T>
where
    T: Clone + Send + Sync + 'static,
    E: std::error::Error + Send + Sync + 'static,
{
    PossibleValuesParser::new(names).try_map(move |name| named(&name))
}

fn poke(text: &str) -> Result<PokeArg> {
    if formats::extension(text.as_ref()) == "pok" {
        return Ok(PokeArg::File(text.into()));
    }
    let poke = Poke::parse(text).map(PokeArg::One);
    poke.map_err(|cause| Error::input(format!("{cause}, or name a .pok file")))
}

/// Every cheat is taken that needs no value from the player.
fn read_pokes(path: &Path) -> Result<Vec<Poke>> {
    let source = formats::text(&path.display().to_string(), &files::read(path)?)?;
    let mut pokes = Vec::new();
    for trainer in pok::read(&source)? {
        let Some(asked) = trainer.asked.first() else {
            pokes.extend(trainer.pokes);
            continue;
        };
        let message = format!("\"{}\" is left out, because it asks for a value", trainer.name);
        let help = format!("give one with `--poke {},VALUE`", asked.address);
        terminal::report([&Diagnostic::note(Code::Poke, message)
            .in_source(&source)
            .with_help(help)]);
    }
    Ok(pokes)
}
