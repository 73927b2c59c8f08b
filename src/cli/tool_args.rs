//! The arguments of every command but `run`. They are a contract too.

use std::ops::RangeInclusive;
use std::path::PathBuf;

use clap::builder::ArgPredicate;
use clap::{Args, ValueEnum};

use super::args::{ReadingArgs, SetupArgs};
use crate::basic::{LineName, parse_address};
use crate::formats::convert::Autostart;

#[derive(Args)]
pub struct CheckArgs {
    /// The listings
    #[arg(required = true, value_name = "FILE")]
    pub files: Vec<PathBuf>,
    /// Fail on warnings too
    #[arg(long)]
    pub strict: bool,
    /// Also give advice: findings that may be harmless
    #[arg(long)]
    pub pedantic: bool,
    /// With json, one array on standard output, for editors
    #[arg(long, default_value = "text")]
    pub format: CheckFormat,
    #[command(flatten)]
    pub reading: ReadingArgs,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum CheckFormat {
    Text,
    Json,
}

#[derive(Args)]
pub struct ConvertArgs {
    /// A listing, tape, sound of a cassette, disk, snapshot, screen or PNG; with --code, plain bytes
    #[arg(
        value_name = "IN",
        required = false,
        required_unless_present = "games",
        default_value_if("games", ArgPredicate::IsPresent, "-")
    )]
    pub input: PathBuf,
    /// .tap, .tzx, .wav, .dsk, .trd, .scl, .bas, .txt, .szx, .z80, .sna, .png, .scr, .bin or .html; `-` is the listing on standard output; FOLDER/ gets every file of a tape or a disk
    #[arg(
        value_name = "OUT",
        required = false,
        required_unless_present = "games",
        default_value_if("games", ArgPredicate::IsPresent, "-")
    )]
    pub output: PathBuf,
    /// In place of IN and OUT: write a web page with all the built-in games
    #[arg(long, value_name = "OUT.html", exclusive = true)]
    pub games: Option<PathBuf>,
    /// Make the program start by itself, at a line or @label, or else at its first line
    #[arg(long, value_name = "LINE", num_args = 0..=1, default_missing_value = FIRST_LINE, value_parser = autostart)]
    pub autostart: Option<Autostart>,
    /// Put IN's bytes on the tape or disk as CODE for this address
    #[arg(long, visible_alias = "address", value_name = "ADDRESS", value_parser = address)]
    pub code: Option<u16>,
    /// Which of a tape's or a disk's screens to take [default: the first], or for .bin which of its CODE files [default: the first that is not a screen]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..))]
    pub file: Option<u16>,
    /// Take the block or file that `typein info` gives this number, whatever its kind
    #[arg(long, value_name = "N", conflicts_with_all = ["file", "program", "code"], value_parser = clap::value_parser!(u16).range(1..))]
    pub block: Option<u16>,
    /// The program's name on the tape, of up to 10 characters, a .trd's label, or a page's title [default: IN's]
    #[arg(long)]
    pub name: Option<String>,
    /// Take only this one of a tape's or a disk's programs [default: the first, or for a tape or a disk all]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..))]
    pub program: Option<u16>,
    /// Replace OUT even if it is a listing with other text, a disk with other files, or a file in FOLDER/
    #[arg(long)]
    pub overwrite: bool,
    #[command(flatten)]
    pub setup: SetupArgs,
}

#[derive(Args)]
pub struct FmtArgs {
    /// The listings
    #[arg(required = true, value_name = "FILE")]
    pub files: Vec<PathBuf>,
    /// Change nothing, and give status 1 if any file would change
    #[arg(long)]
    pub check: bool,
    #[command(flatten)]
    pub reading: ReadingArgs,
}

#[derive(Args)]
pub struct RenumberArgs {
    /// The listing
    pub file: PathBuf,
    /// The first new number [default: 10, or the A of --lines]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=9999))]
    pub start: Option<u16>,
    /// The gap between the new numbers
    #[arg(long, value_name = "N", default_value_t = 10, value_parser = clap::value_parser!(u16).range(1..=9999))]
    pub step: u16,
    /// Renumber only these lines; A or B may be left out
    #[arg(long, value_name = "A-B", allow_hyphen_values = true, value_parser = line_range)]
    pub lines: Option<RangeInclusive<u16>>,
    /// Change the file, in place of printing the result
    #[arg(long)]
    pub write: bool,
    #[command(flatten)]
    pub reading: ReadingArgs,
}

#[derive(Args)]
pub struct InfoArgs {
    /// Listings, tapes, disks, snapshots, recordings or screens
    #[arg(required = true, value_name = "FILE")]
    pub files: Vec<PathBuf>,
    /// With json, one array on standard output, with an entry for each file
    #[arg(long, default_value = "text")]
    pub format: CheckFormat,
    #[command(flatten)]
    pub reading: ReadingArgs,
}

#[derive(Args)]
pub struct TestArgs {
    /// Scripts, or folders to search for them
    #[arg(value_name = "PATH", default_value = ".")]
    pub paths: Vec<PathBuf>,
    /// Run only the tests whose names contain TEXT
    #[arg(long, value_name = "TEXT")]
    pub filter: Option<String>,
    /// Run the tests again whenever a script, a program or an expected screen is saved
    #[arg(long)]
    pub watch: bool,
    /// Accept new and changed screens
    #[arg(long)]
    pub update: bool,
    /// Write the results as JUnit XML
    #[arg(long, value_name = "FILE")]
    pub junit: Option<PathBuf>,
    /// Write lcov for the listings, and print the lines that never ran
    #[arg(long, value_name = "FILE")]
    pub coverage: Option<PathBuf>,
}

/// What `--autostart` by itself stands for.
pub const FIRST_LINE: &str = "first";

fn autostart(text: &str) -> Result<Autostart, String> {
    match text.parse() {
        _ if text == FIRST_LINE => Ok(Autostart::FirstLine),
        Ok(LineName::Number(10_000..)) => Err("line numbers go up to 9999".into()),
        name => name.map(Autostart::At).map_err(|it| it.to_string()),
    }
}

fn line_range(text: &str) -> Result<RangeInclusive<u16>, String> {
    let (first, last) = text.split_once('-').unwrap_or((text, text));
    let number = |text: &str, open| if text.is_empty() { Some(open) } else { text.parse().ok() };
    let range = number(first, 0).zip(number(last, 9999)).map(|(first, last)| first..=last);
    range
        .filter(|range| !range.is_empty())
        .ok_or("it is two line numbers in order, as in 100-250".into())
}

fn address(text: &str) -> Result<u16, String> {
    parse_address(text).ok_or("it is a number up to 65535, or hexadecimal after 0x".into())
}
