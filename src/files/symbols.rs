//! Reading an assembler's symbol files, and the sources that they lead to.

use std::path::Path;

use super::read::read;
use super::{relative, resolved};
use crate::error::Result;
use crate::formats::symbols::SymbolFile;
use crate::formats::{Folder, Opened, bytes};
use crate::player::file_name;
use crate::setup::{NamedFile, Setup};

/// The folder of this file. Unlike a listing's files, sources may be outside it.
struct FolderOf<'a>(&'a Path);

impl Folder for FolderOf<'_> {
    fn read(&mut self, path: &str) -> bytes::Result<Option<Vec<u8>>> {
        let path = self.0.with_file_name(path);
        Ok(if path.is_file() { read(&path).ok() } else { None })
    }

    fn name_of(&self, path: &str) -> String {
        relative(&self.0.with_file_name(path), Path::new("")).display().to_string()
    }
}

/// Adds those that lie beside the program or one of its blocks, with its stem.
pub(super) fn add_found_symbols(opened: &mut Opened, program: &Path) {
    opened.find_symbols(&file_name(program), &mut FolderOf(program));
    opened.companions.extend(opened.symbols.iter().map(|it| it.name.clone().into()));
}

/// Adds those that the set-up names. Loading would find no sources for them.
pub fn with_symbols(mut opened: Opened, setup: &Setup) -> Result<Opened> {
    for NamedFile { name, bytes } in &setup.symbols {
        let path = Path::new(name);
        opened.symbols.retain(|found| resolved(found.name.as_ref()) != resolved(path));
        opened.symbols.push(SymbolFile::in_folder(name, bytes, &mut FolderOf(path), "")?.into());
    }
    Ok(opened)
}
