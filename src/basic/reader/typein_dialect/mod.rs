//! The `typein` dialect, which `convert` writes and which is read back with no guessing. It is a stored
//! format: `docs/formats.md` defines it, and whatever it has meant it must go on meaning.

mod reading;
mod writing;

pub use writing::{list, write_doubted_listing, write_listing};

/// A line that begins with this is stored as it stands, without asking the ROM.
const RAW: &str = "\\{raw}";
/// After this directive, a command for TR-DOS has keywords although it follows a REM.
const DOS_COMMANDS: (&str, &str) = ("commands", "tr-dos");
