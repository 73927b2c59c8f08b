//! The files that were opened lately.

use std::path::{Path, PathBuf};

use super::host::Storage;

/// In the data folder: a whole path on each line, the latest first.
const FILE: &str = "recent-files.txt";
const MOST_FILES: usize = 12;

/// Those that still exist, the latest first.
pub fn all(storage: &dyn Storage) -> Vec<PathBuf> {
    let list = storage.data_folder().and_then(|folder| storage.read(&folder.join(FILE)));
    let list = String::from_utf8(list.unwrap_or_default()).unwrap_or_default();
    list.lines().map(PathBuf::from).filter(|path| storage.is_file(path)).collect()
}

pub fn add(path: &Path, storage: &dyn Storage) {
    let Ok(folder) = storage.data_folder() else { return };
    let latest = storage.resolve(path);
    let mut files = all(storage);
    if storage.is_file(path) && files.first() != Some(&latest) {
        files.retain(|file| *file != latest);
        files.insert(0, latest);
        let lines = files.iter().take(MOST_FILES).filter_map(|file| file.to_str());
        let text: String = lines.flat_map(|line| [line, "\n"]).collect();
        // The list is only a convenience, so a failure to write it is not worth a notice.
        let _ = storage.write(&folder.join(FILE), text.as_bytes());
    }
}
