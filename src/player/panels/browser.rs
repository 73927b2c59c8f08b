//! Choosing a file, to open or to save, where the host has no dialog for that.

use std::path::{Path, PathBuf};

use super::{Dialog, Field, FieldUse, Row, age_in_words};
use crate::driver::Target;
use crate::error::{Error, Result};
use crate::formats::extension;
use crate::player::{Command, FileUse, Storage, file_name};

/// The open file's folder, unless that is one of typein's own.
pub fn first_folder(target: Option<&Target>, storage: &dyn Storage) -> PathBuf {
    let folder = match target {
        Some(Target::File(path)) if storage.is_file(path) && !storage.is_own(path) => {
            storage.resolve(path).with_file_name("")
        }
        _ => ".".into(),
    };
    storage.resolve(&folder)
}

/// `name` is suggested for a file that is to be saved.
pub fn dialog(
    purpose: FileUse,
    folder: &Path,
    name: &str,
    storage: &dyn Storage,
) -> Result<Dialog> {
    let folder = storage.resolve(folder);
    let mut entries = storage.list(&folder)?;
    entries.retain(|entry| {
        let suits =
            !purpose.is_saving() || purpose.extensions().contains(&&*extension(&entry.path));
        !file_name(&entry.path).starts_with('.') && (entry.is_folder || suits)
    });
    entries.sort_by_cached_key(|it| (!it.is_folder, file_name(&it.path).to_lowercase()));
    let up = folder.parent().map(|parent| {
        Row::new("../", Command::Browse(purpose, parent.into())).with_detail("Up one folder")
    });
    let rows = entries.into_iter().map(|entry| match (file_name(&entry.path), entry.is_folder) {
        (name, true) => Row::new(name + "/", Command::Browse(purpose, entry.path)),
        (name, false) => Row::new(name, Command::UseFile(purpose, entry.path))
            .with_detail(age_in_words(entry.age)),
    });
    let text = format!("In {}", file_name(&folder));
    let dialog = Dialog::new(purpose.title(), &text, up.into_iter().chain(rows));
    let action = if purpose.is_saving() { "Save" } else { "Open" };
    Ok(dialog.with_field(Field::new(FieldUse::File(purpose, folder), action, name)))
}

/// What is meant by a name or a path that has been typed.
pub fn command_for(purpose: FileUse, mut path: PathBuf, storage: &dyn Storage) -> Result<Command> {
    if storage.list(&path).is_ok() {
        return Ok(Command::Browse(purpose, path));
    }
    match purpose.extensions() {
        [usual, ..] if path.extension().is_none() => _ = path.set_extension(usual),
        [] if !storage.is_file(&path) => return Err(Error::input("there is no file of that name")),
        allowed @ [_, ..] if !allowed.contains(&&*extension(&path)) => {
            return Err(Error::input(format!("end the name with one of {}", purpose.endings())));
        }
        _ => {}
    }
    Ok(Command::UseFile(purpose, path))
}

pub fn question_to_replace(purpose: FileUse, path: PathBuf) -> Dialog {
    let title = format!("Replace {}?", file_name(&path));
    let rows = [
        Row::new("Choose another name", Command::Browse(purpose, path.with_file_name(""))),
        Row::new("Replace it", Command::Replace(purpose, path)),
    ];
    Dialog::new(&title, "What it holds now will be lost.", rows)
}

/// The row that typing in the browser's field leads to. A name to save under is taken as typed.
pub(super) fn row_named(field: &Field, rows: &[Row]) -> Option<usize> {
    let is_opening = matches!(field.purpose, FieldUse::File(purpose, _) if !purpose.is_saving());
    if !is_opening || field.text.is_empty() {
        return None;
    }
    let typed = field.text.to_lowercase();
    let exact = rows.iter().position(|row| row.label == field.text);
    exact.or_else(|| rows.iter().position(|row| row.label.to_lowercase().starts_with(&typed)))
}
