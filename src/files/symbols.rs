//! Finding an assembler's symbol files, and the sources that they lead to.

use std::path::{Path, PathBuf};

use super::read::read;
use super::{folder, relative};
use crate::error::Result;
use crate::formats::symbols::{EXTENSIONS, SymbolFile};
use crate::formats::{self, Opened};
use crate::setup::Setup;

fn with_sources(name: &str, bytes: &[u8]) -> Result<SymbolFile> {
    SymbolFile::read(name, bytes, &mut |source| {
        let path = folder(name.as_ref()).join(source.replace('\\', "/"));
        let bytes = path.is_file().then(|| read(&path).ok())??;
        formats::text(&relative(&path, Path::new("")).display().to_string(), &bytes).ok()
    })
}

/// Adds those that lie beside the program or one of its blocks, with its stem. Returns their paths.
pub(super) fn add_found_symbols(opened: &mut Opened, program: &Path) -> Vec<PathBuf> {
    let blocks = opened.attachments.iter().map(|it| program.with_file_name(&it.path));
    let owners: Vec<_> = blocks.chain([program.into()]).collect();
    let mut found = Vec::new();
    for owner in owners {
        let paths = EXTENSIONS.into_iter().map(|extension| owner.with_extension(extension));
        // A game's .map may be any other kind of map.
        let first = paths.filter(|path| path.is_file()).find_map(|path| {
            Some((with_sources(&path.display().to_string(), &read(&path).ok()?).ok()?, path))
        });
        if let Some((file, path)) = first.filter(|(_, path)| !found.contains(path)) {
            opened.symbols.push(file.into());
            found.push(path);
        }
    }
    found
}

/// Adds those that the set-up names. Loading would find no sources for them.
pub fn with_symbols(mut opened: Opened, setup: &Setup) -> Result<Opened> {
    for file in &setup.symbols {
        let same =
            |name: &str| super::resolved(name.as_ref()) == super::resolved(file.name.as_ref());
        opened.symbols.retain(|found| !same(&found.name));
        opened.symbols.push(with_sources(&file.name, &file.bytes)?.into());
    }
    Ok(opened)
}
