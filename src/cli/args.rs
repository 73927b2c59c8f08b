//! The arguments. They are a contract: what is here keeps working in every later release.

use std::path::PathBuf;

use clap::{Args, Parser, Subcommand};

use super::setup_args::one_of;
pub use super::setup_args::{ReadingArgs, SetupArgs};
pub use super::tool_args::*;
use crate::basic::LineName;
use crate::driver::{GAMES, Game, ScreenFormat, Stroke, parse_keys};
use crate::error::{Error, Result};
use crate::files::DiskOut;
use crate::formats::snapshot::SnapshotFormat;
use crate::formats::symbols::AddressName;
use crate::player::KeyboardMode;

const STATUSES: &str = "Exit status: 0 done; 1 an error report, a failed test or a recording out of step; 2 wrong usage or a file \
that cannot be used; 3 the timeout ran out or --until or --break was never met.";

/// A ZX Spectrum that runs BASIC listings straight from text. With no FILE, it plays Warren Fricke's
/// 3-D Tic-Tac-Toe.
#[derive(Parser)]
#[command(name = "typein", version, args_conflicts_with_subcommands = true, after_help = STATUSES, max_term_width = 100)]
pub struct Cli {
    #[command(subcommand)]
    pub command: Option<Command>,
    #[command(flatten)]
    pub run: RunArgs,
}

#[derive(Subcommand)]
pub enum Command {
    /// Run a listing, tape, disk, snapshot, recording or screen (the default)
    Run(Box<RunArgs>),
    /// Find errors and likely mistakes in listings, without running them
    Check(CheckArgs),
    /// Turn a listing into a tape, a tape or snapshot into a listing, and more
    Convert(Box<ConvertArgs>),
    /// Show a tape's blocks, a disk's files, a snapshot's registers, or a listing's dialect and size
    Info(InfoArgs),
    /// Read a listing from a photograph, a scan or a screen capture
    Scan(super::scan::ScanArgs),
    /// Give listings one spelling and spacing, in place, without changing their programs
    Fmt(FmtArgs),
    /// Renumber a listing's lines, and the jumps to them
    Renumber(RenumberArgs),
    /// Run .zxt test scripts
    Test(TestArgs),
    /// Show which machines' ROMs were found, or add some
    Roms(RomsArgs),
    /// Be an editor's language server, on standard input and output
    Lsp {
        /// Some editors pass this, and it changes nothing
        #[arg(long)]
        stdio: bool,
    },
    /// Be an editor's debug adapter, on standard input and output
    Dap,
    /// Print a shell's completion script
    Completions {
        /// The shell
        shell: clap_complete::Shell,
    },
    /// Print the manual page
    Man,
}

#[derive(Args)]
pub struct RomsArgs {
    #[command(subcommand)]
    pub command: Option<RomsCommand>,
}

#[derive(Subcommand)]
pub enum RomsCommand {
    /// Recognise ROM files by their checksums, and keep copies
    Add {
        /// ROM files, joined or in parts, or folders of them
        #[arg(required = true, value_name = "PATH")]
        paths: Vec<PathBuf>,
    },
}

#[derive(Args)]
pub struct RunArgs {
    /// A listing, tape, disk, snapshot, recording, cartridge or screen; its content decides, not its name
    pub file: Option<PathBuf>,
    /// Play a built-in game
    #[arg(long, value_name = "NAME", conflicts_with = "file", value_parser = one_of(GAMES.each_ref().map(|game| game.name), Game::named))]
    pub game: Option<&'static Game>,
    /// Start a plain machine, at its copyright message or menu
    #[arg(long, conflicts_with_all = ["file", "game", "record"])]
    pub prompt: bool,
    /// No window or sound device, full speed; print the last screen as text
    #[arg(long)]
    pub headless: bool,
    /// Keys to press when the program wants them: 1q2s, 42{ENTER}, {CAPS+5}
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true, value_parser = key_string)]
    pub keys: Option<KeyString>,
    /// Stop exactly N frames after the program starts
    #[arg(long, value_name = "N")]
    pub frames: Option<u64>,
    /// Stop when the screen shows TEXT
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true, value_parser = clap::builder::NonEmptyStringValueParser::new())]
    pub until: Option<String>,
    /// Stop before this line, @label, symbol or 0xADDRESS runs; repeatable
    #[arg(long = "break", value_name = "PLACE", value_parser = place)]
    pub breaks: Vec<BreakArg>,
    /// Emulated seconds before a headless run gives up [default: 600]
    #[arg(long, value_name = "SECONDS", value_parser = seconds, requires = "headless")]
    pub timeout: Option<f64>,
    #[command(flatten)]
    pub outputs: OutputArgs,
    #[command(flatten)]
    pub window: WindowArgs,
    #[command(flatten)]
    pub setup: SetupArgs,
}

#[derive(Args)]
#[command(next_help_heading = "Output")]
pub struct OutputArgs {
    /// Write the last screen: .png (320x240, with border), .scr or .txt; repeatable
    #[arg(long, value_name = "FILE", value_parser = screen_path)]
    pub screenshot: Vec<(PathBuf, ScreenFormat)>,
    /// Write everything that the program printed, scrolled-off lines included
    #[arg(long, value_name = "FILE")]
    pub transcript: Option<PathBuf>,
    /// Write the text of LPRINT and LLIST
    #[arg(long, value_name = "FILE")]
    pub printer: Option<PathBuf>,
    /// Record the sound
    #[arg(long, value_name = "FILE")]
    pub wav: Option<PathBuf>,
    /// Record the picture
    #[arg(long, value_name = "FILE")]
    pub gif: Option<PathBuf>,
    /// Write a snapshot at the end: .szx, .z80 or .sna
    #[arg(long, value_name = "FILE", value_parser = snapshot_path)]
    pub save: Option<PathBuf>,
    /// The .tap that SAVE appends to [default: a new one in the current folder]
    #[arg(long, value_name = "FILE")]
    pub tape_out: Option<PathBuf>,
    /// Write the disk as it is at the end; it may be the disk itself [default: a new file, if it changed]
    #[arg(long, value_name = "FILE", value_parser = disk_path)]
    pub disk_out: Option<PathBuf>,
    /// Record the run, for typein or another emulator to play
    #[arg(long, value_name = "FILE")]
    pub rzx: Option<PathBuf>,
    /// Let an output, such as that of --record, replace a listing or script that differs
    #[arg(long)]
    pub overwrite: bool,
    /// List BASIC's variables at the end
    #[arg(long)]
    pub vars: bool,
    /// Log each BASIC statement as it runs, and the values that it assigns
    #[arg(long)]
    pub trace: bool,
    /// Print the emulated time and count of each BASIC line and subroutine, slowest first
    #[arg(long)]
    pub profile: bool,
    /// Run the `z80` crate in lockstep, and stop at the first unexplained difference
    #[arg(long)]
    pub cross_check: bool,
}

#[derive(Args)]
#[command(next_help_heading = "Window")]
pub struct WindowArgs {
    /// The size of a pixel [default: the largest that suits the screen]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u8).range(1..=12), conflicts_with = "headless")]
    pub scale: Option<u8>,
    /// Fill the screen
    #[arg(long, conflicts_with = "headless")]
    pub fullscreen: bool,
    /// How fast to run, as a multiple of a real Spectrum: 0.1 to 100 [default: 1, or as last chosen]
    #[arg(long, value_name = "TIMES", value_parser = speed, conflicts_with = "headless")]
    pub speed: Option<f64>,
    /// Type as on a PC, or a keyword to a key as on the Spectrum [default: pc, or as last chosen]
    #[arg(long, value_name = "MODE", value_parser = one_of(["pc", "spectrum"], str::parse::<KeyboardMode>), conflicts_with = "headless")]
    pub keyboard: Option<KeyboardMode>,
    /// Run FILE again whenever it is saved
    #[arg(long, requires = "file", conflicts_with = "headless")]
    pub watch: bool,
    /// If FILE cannot be run, say why in the window; for launchers, which have no terminal
    #[arg(long, conflicts_with = "headless")]
    pub show_errors: bool,
    /// Turn the game into a .zxt script that passes when replayed
    #[arg(long, value_name = "FILE", conflicts_with = "headless")]
    pub record: Option<PathBuf>,
}

#[derive(Clone)]
pub struct KeyString(pub Vec<Stroke>);

fn key_string(text: &str) -> Result<KeyString> {
    let place = |offset: usize| text[..offset].chars().count() + 1;
    parse_keys(text)
        .map(KeyString)
        .map_err(|(offset, cause)| Error::input(format!("at character {}: {cause}", place(offset))))
}

#[derive(Clone)]
pub enum BreakArg {
    Line(LineName),
    Code(AddressName),
}

/// A decimal number is a line's.
fn place(text: &str) -> crate::Result<BreakArg> {
    match (text.parse(), text.parse()) {
        (Ok(line), _) => Ok(BreakArg::Line(line)),
        (_, Ok(address)) if !text.bytes().all(|it| it.is_ascii_digit()) => {
            Ok(BreakArg::Code(address))
        }
        _ => {
            Err(crate::Error::input("expected a line's number, a @label, a symbol or a 0xADDRESS"))
        }
    }
}

impl std::fmt::Display for BreakArg {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        match self {
            Self::Line(name) => name.fmt(f),
            Self::Code(name) => name.fmt(f),
        }
    }
}

fn seconds(text: &str) -> Result<f64> {
    let value = text
        .trim_end_matches('s')
        .parse()
        .ok()
        .filter(|value: &f64| value.is_finite() && *value >= 0.0);
    value.ok_or(Error::input("it is a number of seconds"))
}

fn speed(text: &str) -> Result<f64> {
    let value = match text.strip_suffix('%') {
        Some(percent) => percent.parse().map(|percent: f64| percent / 100.0),
        None => text.trim_end_matches('x').parse(),
    };
    value
        .ok()
        .filter(|value| (0.1..=100.0).contains(value))
        .ok_or(Error::input("it is a multiple from 0.1 to 100, or a percentage such as 200%"))
}

fn screen_path(text: &str) -> Result<(PathBuf, ScreenFormat)> {
    Ok((text.into(), ScreenFormat::of(text.as_ref())?))
}

fn snapshot_path(text: &str) -> Result<PathBuf> {
    SnapshotFormat::of_name(text.as_ref()).map(|_| text.into())
}

fn disk_path(text: &str) -> Result<PathBuf> {
    DiskOut::format_of(text.as_ref()).map(|_| text.into())
}
