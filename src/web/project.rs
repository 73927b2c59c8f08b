//! A program with all its files, as a page holds it. Links and saved edits hold it in this form
//! too, so it is a stored format: see `docs/formats.md`.

use std::collections::BTreeMap;

use base64::prelude::{BASE64_STANDARD, Engine};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use crate::diagnostic::Source;
use crate::driver::Target;
use crate::error::{Error, Result};
use crate::formats::{self, Content, Folder, Opened};
use crate::setup::{NamedFile, Setup};

#[derive(Clone, Debug, Default, PartialEq, Deserialize, Serialize)]
#[serde(default, rename_all = "camelCase")]
pub struct PageProject {
    /// The file to run.
    pub name: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub title: Option<String>,
    /// Listings, by their paths.
    pub texts: BTreeMap<String, String>,
    /// All other files, in base64.
    pub binaries: BTreeMap<String, String>,
    /// The tape that the listing was taken from. The rest of it is in the deck.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub tape: Option<String>,
    /// The snapshot that the listing was taken from. The rest of its memory is kept.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub snapshot: Option<String>,

    /// Each option of the set-up under its own name, and any keys of a later version.
    #[serde(flatten)]
    pub options: Map<String, Value>,
}

/// The key `tape` has the meaning above, so the option of that name goes under this one.
const DECK: &str = "deck";

impl PageProject {
    /// A file, and those in its folder that it names.
    pub fn gather(name: &str, bytes: &[u8], folder: &mut dyn Folder) -> Result<Self> {
        let mut project = Self { name: name.into(), ..Self::default() };
        let opened = Opened::of_bytes(name, bytes)?;
        let Content::Text(source) = &opened.content else {
            // A recording's snapshot may be beside it.
            let mut copier = Copier { folder, copies: [(name.into(), bytes.into())].into() };
            opened.with_companions(name, &mut copier)?;
            let copies = copier.copies.into_iter();
            project.binaries =
                copies.map(|(path, it)| (path, BASE64_STANDARD.encode(it))).collect();
            return Ok(project);
        };
        if let [(main, bytes), others @ ..] = &opened.packed_files[..]
            && !others.is_empty()
        {
            let encoded =
                others.iter().map(|(path, it)| (path.clone(), BASE64_STANDARD.encode(it)));
            let archive = Self { binaries: encoded.collect(), ..Self::default() };
            return Self::gather(main, bytes, &mut &archive);
        }
        if opened.is_packed {
            project.name = format!("{}.bas", project.stem());
        }
        project.texts.insert(project.name.clone(), as_edited(source, bytes));
        let mut copier = Copier { folder, copies: BTreeMap::new() };
        let opened = opened.with_companions(name, &mut copier)?;
        for (path, bytes) in copier.copies {
            let is_attached = opened.attachments.iter().any(|it| it.path == path);
            match formats::text(&path, &bytes) {
                Ok(source) if !is_attached => {
                    project.texts.insert(path, as_edited(&source, &bytes))
                }
                _ => project.binaries.insert(path, BASE64_STANDARD.encode(bytes)),
            };
        }
        Ok(project)
    }

    /// The files that the options name go in too, without their folders.
    pub fn with_options(mut self, setup: &Setup) -> Self {
        let mut setup = setup.clone();
        for (option, file) in setup.files_mut() {
            let name = file.name.rsplit(['/', '\\']).next().unwrap_or_default();
            file.name = format!("{option}: {name}");
            self.binaries.insert(file.name.clone(), BASE64_STANDARD.encode(&file.bytes));
        }
        self.options = setup.to_json();
        if let Some(tape) = self.options.remove("tape") {
            self.options.insert(DECK.into(), tape);
        }
        self
    }

    pub fn setup(&self) -> Result<Setup> {
        let mut options = self.options.clone();
        if let Some(tape) = options.remove(DECK) {
            options.insert("tape".into(), tape);
        }
        let read =
            &mut |name: &str| Ok(NamedFile { name: name.into(), bytes: self.bytes(name)?.into() });
        Setup::from_json(&options, read).map_err(|cause| Error::in_file(&self.name, cause))
    }

    fn bytes(&self, name: &str) -> Result<Vec<u8>> {
        let bytes = Folder::read(&mut &*self, name).and_then(|it| it.ok_or("is missing".into()));
        bytes.map_err(|cause| Error::in_file(name, format!("it {cause}")))
    }

    pub fn stem(&self) -> String {
        Target::File(self.name.clone().into()).stem()
    }

    pub fn open(&self) -> Result<Opened> {
        self.open_file(&self.name)?.with_companions(&self.name, &mut &*self)
    }

    /// A listing is never taken for anything else, however little of it has been typed.
    pub(super) fn open_file(&self, name: &str) -> Result<Opened> {
        let bytes = self.bytes(name)?;
        if self.texts.contains_key(name) {
            Ok(Opened::new(name, Content::Text(formats::text(name, &bytes)?)))
        } else {
            Opened::of_bytes(name, &bytes)
        }
    }
}

/// Decoding drops the last line's end, which a download should have again.
fn as_edited(source: &Source, file: &[u8]) -> String {
    let has_end = file.ends_with(b"\n") && !source.text.ends_with('\n');
    format!("{}{}", source.text, if has_end { "\n" } else { "" })
}

impl Folder for &PageProject {
    fn read(&mut self, path: &str) -> crate::formats::bytes::Result<Option<Vec<u8>>> {
        let text = self.texts.get(path).map(|text| Ok(text.clone().into_bytes()));
        let bytes = text.or_else(|| self.binaries.get(path).map(|it| BASE64_STANDARD.decode(it)));
        bytes.transpose().map_err(|_| "is damaged".into())
    }

    fn name_of(&self, path: &str) -> String {
        path.into()
    }
}

/// A folder that keeps a copy of each file that is read from it.
struct Copier<'a> {
    folder: &'a mut dyn Folder,
    copies: BTreeMap<String, Vec<u8>>,
}

impl Folder for Copier<'_> {
    fn read(&mut self, path: &str) -> crate::formats::bytes::Result<Option<Vec<u8>>> {
        let bytes = self.folder.read(path)?;
        self.copies.extend(bytes.clone().map(|bytes| (path.into(), bytes)));
        Ok(bytes)
    }

    fn name_of(&self, path: &str) -> String {
        self.folder.name_of(path)
    }
}
