//! Finding the user's ROM files. Their content decides, and not their names.

use std::env;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use walkdir::WalkDir;

use crate::machine::{LARGEST_ROM_FILE, RomFile, SLOT_SIZE, supply_rom};

/// A known ROM, and a file that has it.
pub struct Found {
    pub rom: &'static RomFile,
    pub bytes: &'static [u8],
    pub path: PathBuf,
}

/// Where `typein roms add` keeps its copies.
pub fn own_folder() -> Option<PathBuf> {
    Some(super::data_folder()?.join("roms"))
}

/// The folders to look in, in order.
pub fn folders() -> Vec<PathBuf> {
    let named = env::var_os("TYPEIN_ROMS").filter(|it| !it.is_empty()).map(PathBuf::from);
    named.into_iter().chain(own_folder()).chain(installed()).collect()
}

/// Where Fuse and Debian's `spectrum-roms` put theirs.
fn installed() -> Vec<PathBuf> {
    if cfg!(windows) {
        let programs = ["ProgramFiles", "ProgramFiles(x86)"].into_iter().filter_map(env::var_os);
        return programs.map(|it| Path::new(&it).join("Fuse").join("roms")).collect();
    }
    let shared = env::var_os("XDG_DATA_DIRS").filter(|it| !it.is_empty());
    let shared = shared.unwrap_or("/usr/local/share:/usr/share".into());
    let on_macos = ["/opt/homebrew/share/fuse", "/Applications/Fuse.app/Contents/Resources"];
    let others = if cfg!(target_os = "macos") { &on_macos[..] } else { &[] };
    env::split_paths(&shared)
        .flat_map(|folder| ["spectrum-roms", "fuse"].map(|name| folder.join(name)))
        .chain(others.iter().map(PathBuf::from))
        .collect()
}

/// Supplies the ROMs that are in those folders, the first time that it is called.
pub fn found() -> &'static [Found] {
    static FOUND: OnceLock<Vec<Found>> = OnceLock::new();
    FOUND.get_or_init(|| folders().iter().flat_map(|folder| in_folder(folder, 1)).collect())
}

/// Supplies the ROMs in a folder, and in those up to `depth` below it, counting itself.
pub fn in_folder(folder: &Path, depth: usize) -> Vec<Found> {
    let entries = WalkDir::new(folder).follow_links(true).max_depth(depth).sort_by_file_name();
    let could_be_rom =
        |size: usize| (1..=LARGEST_ROM_FILE).contains(&size) && size.is_multiple_of(SLOT_SIZE);
    let files = entries.into_iter().flatten().filter(|entry| {
        entry.metadata().is_ok_and(|it| it.is_file() && could_be_rom(it.len() as usize))
    });
    files
        .flat_map(|file| in_file(file.path(), &std::fs::read(file.path()).unwrap_or_default()))
        .collect()
}

pub fn in_file(path: &Path, bytes: &[u8]) -> Vec<Found> {
    supply_rom(bytes)
        .into_iter()
        .map(|(rom, bytes)| Found { rom, bytes, path: path.into() })
        .collect()
}
