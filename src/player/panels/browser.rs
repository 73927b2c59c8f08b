//! Choosing a file, to open or to save, where the host has no dialog for that.

use std::path::{Path, PathBuf};

use super::{Dialog, Field, FieldUse, Panel, Row, age_in_words};
use crate::driver::Target;
use crate::error::Error;
use crate::formats::extension;
use crate::player::commands::Done;
use crate::player::{Command, Host, Player, file_name};

/// What a file is being chosen for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FileUse {
    Open,
    InsertTape,
    Pokes,
    SaveListing,
    SaveTape,
    SaveSnapshot,
    SavePicture,
}

impl FileUse {
    pub fn title(self) -> &'static str {
        match self {
            Self::Open => "Open a listing, tape or snapshot",
            Self::InsertTape => "Insert a tape",
            Self::Pokes => "Open a .pok file",
            Self::SaveListing => "Save as a listing",
            Self::SaveTape => "Save as a tape",
            Self::SaveSnapshot => "Save as a snapshot",
            Self::SavePicture => "Save as a picture",
        }
    }

    /// What a saved file's name may end in, the usual ending first. Any file may be opened.
    pub(in crate::player) fn extensions(self) -> &'static [&'static str] {
        match self {
            Self::Open | Self::InsertTape | Self::Pokes => &[],
            Self::SaveListing => &["bas", "txt"],
            Self::SaveTape => &["tap"],
            Self::SaveSnapshot => &["szx", "z80", "sna"],
            Self::SavePicture => &["png", "scr"],
        }
    }

    pub(super) fn endings(self) -> String {
        self.extensions().iter().map(|it| format!(".{it}")).collect::<Vec<_>>().join(" ")
    }

    fn is_saving(self) -> bool {
        !self.extensions().is_empty()
    }
}

impl Player {
    /// It begins in the open file's folder, unless that is one of typein's own.
    pub(in crate::player) fn choose_file(&mut self, purpose: FileUse, host: &mut dyn Host) -> Done {
        let storage = host.storage();
        let is_own = |path: &Path| storage.data_folder().is_ok_and(|data| path.starts_with(data));
        let folder = match self.target() {
            Some(Target::File(path)) if storage.is_file(path) && !is_own(path) => {
                storage.resolve(path).with_file_name("")
            }
            _ => ".".into(),
        };
        let folder = storage.resolve(&folder);
        if purpose.is_saving() {
            return self.browse(purpose, &folder, host);
        }
        host.choose_file(purpose, &folder);
        Ok(None)
    }

    pub(in crate::player) fn browse(
        &mut self,
        purpose: FileUse,
        folder: &Path,
        host: &mut dyn Host,
    ) -> Done {
        let folder = host.storage().resolve(folder);
        let mut entries = host.storage().list(&folder)?;
        entries.retain(|entry| {
            let suits =
                !purpose.is_saving() || purpose.extensions().contains(&&*extension(&entry.path));
            !file_name(&entry.path).starts_with('.') && (entry.is_folder || suits)
        });
        entries.sort_by_cached_key(|it| (!it.is_folder, file_name(&it.path).to_lowercase()));
        let up = folder.parent().map(|parent| {
            Row::new("../", Command::Browse(purpose, parent.into())).with_detail("Up one folder")
        });
        let rows =
            entries.into_iter().map(|entry| match (file_name(&entry.path), entry.is_folder) {
                (name, true) => Row::new(name + "/", Command::Browse(purpose, entry.path)),
                (name, false) => Row::new(name, Command::UseFile(purpose, entry.path))
                    .with_detail(age_in_words(entry.age)),
            });
        let text = format!("In {}", file_name(&folder));
        let dialog = Dialog::new(purpose.title(), &text, up.into_iter().chain(rows));
        let name = FieldUse::File(purpose, folder);
        self.show(Panel::Dialog(dialog.with_field(match purpose.extensions().first() {
            Some(usual) => Field::new(name, "Save", &format!("{}.{usual}", self.stem())),
            None => Field::new(name, "Open", ""),
        })));
        Ok(None)
    }

    /// A name or a path has been typed.
    pub(super) fn take_file_name(
        &mut self,
        purpose: FileUse,
        mut path: PathBuf,
        host: &mut dyn Host,
    ) -> Done {
        if host.storage().list(&path).is_ok() {
            return self.browse(purpose, &path, host);
        }
        match purpose.extensions() {
            [usual, ..] if path.extension().is_none() => _ = path.set_extension(usual),
            [] if !host.storage().is_file(&path) => {
                return Err(Error::input("there is no file of that name"));
            }
            allowed @ [_, ..] if !allowed.contains(&&*extension(&path)) => {
                return Err(Error::input(format!(
                    "end the name with one of {}",
                    purpose.endings()
                )));
            }
            _ => {}
        }
        self.use_file(purpose, path, host)
    }

    pub(in crate::player) fn use_file(
        &mut self,
        purpose: FileUse,
        path: PathBuf,
        host: &mut dyn Host,
    ) -> Done {
        match purpose {
            FileUse::Open if extension(&path) == "pok" => self.open_pokes(&path, host),
            FileUse::Pokes => self.open_pokes(&path, host),
            FileUse::Open => self.open(Target::File(path), host),
            FileUse::InsertTape => {
                self.insert_tape(host.storage().open(&Target::File(path))?, host).map(|()| None)
            }
            _ if host.storage().is_file(&path) => {
                let title = format!("Replace {}?", file_name(&path));
                let rows = [
                    Row::new(
                        "Choose another name",
                        Command::Browse(purpose, path.with_file_name("")),
                    ),
                    Row::new("Replace it", Command::Replace(purpose, path)),
                ];
                self.show(Panel::Dialog(Dialog::new(
                    &title,
                    "What it holds now will be lost.",
                    rows,
                )));
                Ok(None)
            }
            _ => self.save_as(purpose, &path, host),
        }
    }
}

/// The row that typing in the browser's field leads to. A name to save under is taken as typed.
pub(super) fn row_named(field: &Field, rows: &[Row]) -> Option<usize> {
    let is_opening = matches!(field.purpose, FieldUse::File(purpose, _) if !purpose.is_saving());
    let typed = Some(field.text.to_lowercase()).filter(|text| is_opening && !text.is_empty())?;
    let exact = rows.iter().position(|row| row.label == field.text);
    exact.or_else(|| rows.iter().position(|row| row.label.to_lowercase().starts_with(&typed)))
}
