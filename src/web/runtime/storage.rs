//! The player's data folder, in memory. The page copies it to and from the browser's storage.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::time::Duration;

use base64::prelude::{BASE64_STANDARD, Engine};

use crate::driver::Target;
use crate::error::{Error, Result};
use crate::formats::{self, Opened};
use crate::machine::supply_rom;
use crate::player::{Entry, ROM_FOLDER, Storage};
use crate::web::PageProject;

const DATA_FOLDER: &str = "data";
/// A browser has room for only a few whole disks, so they are stored deflated, with this after the name.
const PACKED: &str = ".zlib";

#[derive(Default)]
pub struct Memory {
    /// What any path outside the data folder leads to.
    pub project: PageProject,
    files: RefCell<BTreeMap<PathBuf, Vec<u8>>>,
    /// In base64, until the page takes them.
    written: RefCell<BTreeMap<String, String>>,
}

impl Memory {
    /// A damaged file stays, empty, so that whatever reads it says so and nothing takes its name.
    pub fn take_in(&mut self, files: BTreeMap<String, String>) {
        for (key, text) in files {
            let mut bytes = BASE64_STANDARD.decode(text).unwrap_or_default();
            let path = Path::new(key.strip_suffix(PACKED).unwrap_or(&key));
            if key.ends_with(PACKED) {
                bytes = formats::bytes::inflate(&bytes, formats::MOST_BYTES).unwrap_or_default();
            }
            if path.starts_with(Path::new(DATA_FOLDER).join(ROM_FOLDER)) {
                supply_rom(&bytes);
            }
            self.files.get_mut().insert(path.into(), bytes);
        }
    }

    pub fn take_written(&self) -> BTreeMap<String, String> {
        self.written.take()
    }
}

impl Storage for Memory {
    fn data_folder(&self) -> Result<&Path> {
        Ok(Path::new(DATA_FOLDER))
    }

    fn settings_file(&self) -> Option<&Path> {
        None
    }

    fn open(&self, target: &Target) -> Result<Opened> {
        match target {
            Target::File(path) if self.is_file(path) => {
                Opened::of_bytes(&path.to_string_lossy(), &self.read(path)?)
            }
            _ => self.project.open(),
        }
    }

    fn read(&self, path: &Path) -> Result<Vec<u8>> {
        let bytes = self.files.borrow().get(path).cloned();
        bytes.ok_or_else(|| Error::in_file(path.display(), "it is no longer in this browser"))
    }

    fn is_file(&self, path: &Path) -> bool {
        self.files.borrow().contains_key(path)
    }

    fn is_stream(&self, _: &Path) -> bool {
        false
    }

    fn resolve(&self, path: &Path) -> PathBuf {
        path.into()
    }

    fn list(&self, folder: &Path) -> Result<Vec<Entry>> {
        let entry =
            |path: &PathBuf| Entry { path: path.clone(), is_folder: false, age: Duration::ZERO };
        Ok(self.files.borrow().keys().filter(|it| it.parent() == Some(folder)).map(entry).collect())
    }

    fn write(&self, path: &Path, bytes: &[u8]) -> Result<()> {
        self.files.borrow_mut().insert(path.into(), bytes.into());
        let (ending, stored) = match formats::disk::format_named(&formats::extension(path)) {
            Some(_) => (PACKED, &formats::bytes::deflate(bytes)[..]),
            None => ("", bytes),
        };
        let key = format!("{}{ending}", path.display());
        self.written.borrow_mut().insert(key, BASE64_STANDARD.encode(stored));
        Ok(())
    }

    fn replace(&self, path: &Path, expected: &[u8], bytes: &[u8]) -> Result<bool> {
        // A page has no menu of slots, so the newest quick save must take the one that it can load.
        let is_quick_save = formats::extension(path) == "szx";
        if !is_quick_save && self.read(path).unwrap_or_default() != expected {
            return Ok(false);
        }
        self.write(path, bytes).map(|()| true)
    }

    fn write_new(&self, stem: &Path, extension: &str, bytes: &[u8]) -> Result<PathBuf> {
        let mut path = PathBuf::from(format!("{}.{extension}", stem.display()));
        let mut number = 1;
        while self.is_file(&path) {
            number += 1;
            path = format!("{}-{number}.{extension}", stem.display()).into();
        }
        self.write(&path, bytes).map(|()| path)
    }
}
