//! The symbol files that lie beside a program, in a folder or in a zip.

use super::SymbolFile;
use super::sources::{folder_of, is_absolute};
use crate::basic;
use crate::diagnostic::Severity;
use crate::error::Result;
use crate::formats::{Folder, Opened};

/// The most telling first. `sld.txt` is what sjasmplus chooses by itself.
const EXTENSIONS: [&str; 7] = ["sld", "sld.txt", "map", "mmap", "sym", "symbol", "symbols"];

impl SymbolFile {
    /// With its sources. `path` is where it is in `folder`.
    pub fn in_folder(
        name: &str,
        bytes: &[u8],
        folder: &mut dyn Folder,
        path: &str,
    ) -> Result<Self> {
        let own_folder = folder_of(path);
        Self::read(name, bytes, &mut |source| {
            let path =
                if is_absolute(source) { source.into() } else { format!("{own_folder}{source}") };
            let bytes = folder.read(&path).ok()??;
            basic::read_text(&folder.name_of(&path), &bytes).ok()
        })
    }
}

impl Opened {
    /// For each of its blocks and then for itself, the paths at which symbols are looked for.
    pub fn symbol_paths(&self, own_path: &str) -> Vec<Vec<String>> {
        let own_folder = folder_of(own_path);
        let blocks = self.attachments.iter().map(|it| format!("{own_folder}{}", it.path));
        let mut all = Vec::new();
        for owner in blocks.chain([own_path.trim_end_matches(".gz").into()]) {
            let stem = owner.rsplit_once('.').filter(|(_, end)| !end.contains('/'));
            let stem = stem.map_or(&owner[..], |(stem, _)| stem);
            let paths = EXTENSIONS.map(|extension| format!("{stem}.{extension}")).into();
            if !all.contains(&paths) {
                all.push(paths);
            }
        }
        all
    }

    /// Adds the first that can be read of each of those.
    pub fn find_symbols(&mut self, own_path: &str, folder: &mut dyn Folder) {
        for paths in self.symbol_paths(own_path) {
            for path in paths {
                let Ok(Some(bytes)) = folder.read(&path) else { continue };
                let name = folder.name_of(&path);
                match SymbolFile::in_folder(&name, &bytes, folder, &path) {
                    Ok(file) => {
                        self.symbols.push(file.into());
                        break;
                    }
                    // A game's .map may be any other kind of map.
                    Err(_) if path.ends_with(".map") => {}
                    Err(error) => {
                        let mut warning = error.diagnostics()[0].clone();
                        warning.severity = Severity::Warning;
                        warning.message.insert_str(0, "these symbols are not used: ");
                        self.notices.push(warning);
                    }
                }
            }
        }
    }
}
