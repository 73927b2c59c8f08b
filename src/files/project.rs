//! A listing together with the files beside it. Listings are downloaded, so nothing outside the
//! main listing's folder is read for it.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::fs;
use std::path::{Path, PathBuf};

use super::read::{long_sound, read, start_of};
use super::{folder, relative, resolved};
use crate::basic::{self, FileDirective, FileRole, KnownLines, Listing};
use crate::diagnostic::{Code, Diagnostic, Source};
use crate::error::Result;
use crate::formats::{self, Content, Folder, Opened, bytes};
use crate::player::file_name;
use crate::setup::Setup;

/// A main listing with its included files, its labels and its blocks.
pub struct Project {
    /// If a file cannot be read, that is its only error, since any others might mislead.
    pub listing: Listing,
    /// What was chosen, guessed or left out in reading it.
    pub notices: Vec<Diagnostic>,
    /// Its errors and warnings.
    pub findings: Vec<Diagnostic>,
    /// Every file that it names, there or not.
    pub inputs: Vec<PathBuf>,
}

impl Project {
    pub fn listings(projects: &[Self]) -> Vec<&Listing> {
        projects.iter().map(|it| &it.listing).collect()
    }
}

/// Finds the projects that a file is part of, and reads them. In all of those, a file has one name.
#[derive(Default)]
pub struct Projects {
    setup: Setup,
    known: KnownLines,
    files: Files,
    /// The editor's texts that are in no file, each by its URI.
    without_folder: HashSet<PathBuf>,
    /// Each folder and file that has been looked at, with its links followed.
    searched: HashSet<PathBuf>,
    /// For each file with its links followed, the listings that name it in an `# include:`.
    includers: HashMap<PathBuf, BTreeSet<PathBuf>>,
}

#[derive(Default)]
struct Files {
    /// For each file with its links followed, the path by which it was first reached.
    paths: HashMap<PathBuf, PathBuf>,
    /// What stands in for a file: an editor's text, or one that cannot be read twice.
    held: HashMap<PathBuf, Vec<u8>>,
}

impl Files {
    fn known_as(&mut self, path: &Path) -> PathBuf {
        self.paths.entry(resolved(path)).or_insert_with(|| path.into()).clone()
    }

    fn bytes(&self, path: &Path) -> Result<Vec<u8>> {
        self.held.get(path).map_or_else(|| read(path), |bytes| Ok(bytes.clone()))
    }
}

impl Projects {
    pub fn new(setup: Setup) -> Self {
        Self { setup, ..Self::default() }
    }

    /// Reads a file that the user has named. It is returned if it is anything but a listing's text.
    pub fn open(&mut self, path: &Path) -> Result<Option<Opened>> {
        if let Some(tape) = long_sound(path)? {
            return Ok(Some(Opened::new(&path.display().to_string(), Content::Tape(tape))));
        }
        let bytes = read(path)?;
        let opened = Opened::of_bytes(&path.display().to_string(), &bytes)?;
        if opened.is_packed || !matches!(opened.content, Content::Text(_)) {
            return Ok(Some(opened));
        }
        let path = self.files.known_as(path);
        self.files.held.insert(path, bytes);
        Ok(None)
    }

    /// Takes an editor's text in place of a file, or with none goes back to the file.
    pub fn set_text(&mut self, path: &Path, text: Option<&str>) {
        let path = self.files.known_as(path);
        if !path.is_absolute() {
            self.without_folder.insert(path.clone());
        }
        let old = match text {
            Some(text) => self.files.held.insert(path, text.into()),
            None => self.files.held.remove(&path),
        };
        if old.map(|it| includes(&it)) != text.map(|it| includes(it.as_bytes())) {
            self.look_again();
        }
    }

    /// Files have changed on disk.
    pub fn look_again(&mut self) {
        self.searched.clear();
        self.includers.clear();
    }

    /// The path that all projects know a file by. Its source has that for a name.
    pub fn known_as(&mut self, path: &Path) -> PathBuf {
        self.files.known_as(path)
    }

    /// The path and the bytes of the file that a source has come from.
    pub fn file_of(&self, source: &Source) -> Result<(PathBuf, Vec<u8>)> {
        let path = self.files.paths.values().find(|it| it.to_string_lossy() == source.name);
        let path = path.map_or_else(|| PathBuf::from(&source.name), Clone::clone);
        self.files.bytes(&path).map(|bytes| (path, bytes))
    }

    /// The main listing of each project that has the file. If nothing includes it, it is its own.
    pub fn mains_of(&mut self, path: &Path) -> Vec<PathBuf> {
        let path = self.files.known_as(path);
        if self.without_folder.contains(&path) {
            return vec![path];
        }
        // No file can be outside its main listing's folder, so that is one of these.
        let target = resolved(&path);
        let whole = if path.is_absolute() { &path } else { &resolved(folder(&path)).join("_") };
        for folder in whole.ancestors().skip(1).chain(target.ancestors().skip(1)) {
            let shown = if path.is_absolute() { folder } else { &relative(folder, Path::new("")) };
            if self.searched.insert(folder.into()) {
                self.search(shown);
            }
        }
        let mut above = BTreeSet::from([path.clone()]);
        let mut waiting = vec![path.clone()];
        while let Some(file) = waiting.pop() {
            for includer in self.includers_of(&file) {
                if above.insert(includer.clone()) {
                    waiting.push(includer);
                }
            }
        }
        above.retain(|it| !self.includers_of(it).is_empty() || !self.only_mentions(it, &path));
        let mut mains = Vec::from_iter(above.iter().cloned());
        mains.retain(|it| !self.includers_of(it).iter().any(|other| above.contains(other)));
        if mains.is_empty() { vec![path] } else { mains }
    }

    fn includers_of(&mut self, file: &Path) -> Vec<PathBuf> {
        let includers = self.includers.get(&resolved(file)).into_iter().flatten();
        includers.map(|it| self.files.known_as(it)).collect()
    }

    fn only_mentions(&mut self, text: &Path, file: &Path) -> bool {
        text != file
            && formats::extension(text) != "bas"
            && self.read(text).listing.only_mentions(&file.to_string_lossy())
    }

    /// The projects that have the file, and then those that share any other file with one of them.
    pub fn around(&mut self, path: &Path) -> Vec<Project> {
        let mut mains = self.mains_of(path);
        let mut projects: Vec<_> = mains.iter().map(|main| self.read(main)).collect();
        let shared: BTreeSet<_> = projects.iter().flat_map(|it| &it.inputs).cloned().collect();
        for file in shared {
            for main in self.mains_of(&file) {
                if main != file && !mains.contains(&main) {
                    projects.push(self.read(&main));
                    mains.push(main);
                }
            }
        }
        projects
    }

    fn search(&mut self, folder: &Path) {
        let entries = fs::read_dir(Path::new(".").join(folder)).into_iter().flatten().flatten();
        let on_disk = entries.map(|entry| folder.join(entry.file_name()));
        let held = self.files.held.keys().filter(|it| it.parent() == Some(folder)).cloned();
        let paths: BTreeSet<_> = on_disk.filter(|it| may_be_listing(it)).chain(held).collect();
        let whole_folder = resolved(&Path::new(".").join(folder));
        let mut waiting = Vec::from_iter(paths);
        while let Some(path) = waiting.pop() {
            let target = resolved(&path);
            let path = self.files.paths.get(&target).cloned().unwrap_or(path);
            if !self.searched.insert(target) {
                continue;
            }
            for written in includes(&self.files.bytes(&path).unwrap_or_default()) {
                let included = path.with_file_name("").join(written.replace('\\', "/"));
                let target = resolved(&included);
                // Nothing outside a main listing's folder is read for it.
                if target.starts_with(&whole_folder) && target.is_file() {
                    waiting.push(included);
                }
                self.includers.entry(target).or_default().insert(path.clone());
            }
        }
    }

    /// As much as can be read, what went wrong, and the paths of the files that were asked for.
    fn gather(&mut self, main: &Path) -> (Opened, Result<()>, Vec<PathBuf>) {
        let name = main.display().to_string();
        let text = self.files.bytes(main).and_then(|bytes| formats::text(&name, &bytes));
        let source = text.clone().unwrap_or_else(|_| Source::new(&name, String::new()));
        let mut opened = Opened::new(&name, Content::Text(source));
        let mut folder =
            DiskFolder { files: std::mem::take(&mut self.files), ..DiskFolder::of(main) };
        let outcome = match text {
            Ok(_) if !self.without_folder.contains(main) => {
                opened.add_companions(&file_name(main), &mut folder)
            }
            other => other.map(drop),
        };
        self.files = folder.files;
        (opened, outcome, folder.asked_for)
    }

    pub fn read(&mut self, main: &Path) -> Project {
        let (opened, outcome, inputs) = self.gather(main);
        let mut project = Project { inputs, ..self.of_opened(&opened).expect("it is a text") };
        if let Err(error) = outcome {
            project.notices.clear();
            project.findings = error.diagnostics().into();
            project.listing.diagnostics = error.diagnostics().into();
        }
        project
    }

    /// For a listing that has its files already. None if it is not a listing.
    pub fn of_opened(&self, opened: &Opened) -> Option<Project> {
        let Content::Text(source) = &opened.content else { return None };
        let listing = Listing::read_again(source.clone(), &self.setup, &self.known);
        let mut notices = listing.shown(opened.notices.clone());
        let unused = notices.extract_if(.., |it| it.code == Code::Block).collect();
        let findings =
            [listing.diagnostics.clone(), unused, opened.block_warnings(&listing)].concat();
        notices.extend(listing.layout_note().into_iter().chain(listing.machine_note()));
        Some(Project { listing, notices, findings, inputs: Vec::new() })
    }
}

/// Content decides, except that a hidden file or a backup is nobody's program, and must not be edited.
fn may_be_listing(path: &Path) -> bool {
    const BACKUPS: [&str; 4] = ["bak", "old", "orig", "swp"];
    let name = file_name(path);
    let is_backup = name.ends_with('~') || BACKUPS.contains(&&formats::extension(path)[..]);
    let is_small = fs::metadata(path).is_ok_and(|it| it.is_file() && it.len() <= 1 << 20);
    if is_backup || name.starts_with(['.', '#']) || !is_small {
        return false;
    }
    if matches!(&formats::extension(path)[..], "bas" | "txt") {
        return true;
    }
    // A folder may hold thousands of pictures, so only the start of each is read.
    let start = start_of(path, 256);
    !start.contains(&0) || basic::decode(&start).is_some()
}

/// The paths in a text's `# include:` lines, as they are written.
fn includes(bytes: &[u8]) -> Vec<String> {
    let ends_with_word = |part: &[u8]| {
        part.trim_ascii_end()
            .last_chunk::<7>()
            .is_some_and(|it| it.eq_ignore_ascii_case(b"include"))
    };
    // Most texts nearby have none, and are not worth decoding. UTF-16 is full of zeros.
    if !bytes.contains(&0) && !bytes.split(|&it| it == b':').any(ends_with_word) {
        return Vec::new();
    }
    let text = basic::decode(bytes).unwrap_or_default();
    let directives = text.lines().filter_map(FileDirective::of);
    directives.filter(|it| it.role == FileRole::Include).map(|it| it.path.into()).collect()
}

pub struct DiskFolder<'a> {
    listing: &'a Path,
    files: Files,
    /// Every file that was asked for, there or not.
    pub(super) asked_for: Vec<PathBuf>,
}

impl<'a> DiskFolder<'a> {
    pub fn of(listing: &'a Path) -> Self {
        Self { listing, files: Files::default(), asked_for: Vec::new() }
    }

    fn path_of(&self, path: &str) -> PathBuf {
        self.listing.parent().unwrap_or(Path::new("")).join(path)
    }
}

impl Folder for DiskFolder<'_> {
    fn read(&mut self, path: &str) -> bytes::Result<Option<Vec<u8>>> {
        let path = self.path_of(path);
        let target = resolved(&path);
        if target.exists() && !target.starts_with(resolved(folder(self.listing))) {
            return Err("is a link that leads outside the listing's folder".into());
        }
        let path = self.asked_for.push_mut(self.files.known_as(&path));
        let held = self.files.held.get(path).cloned().map(Ok);
        let bytes = held.or_else(|| target.is_file().then(|| read(&target))).transpose();
        bytes.map_err(|error| error.diagnostics()[0].message().into())
    }

    fn name_of(&self, path: &str) -> String {
        let path = self.path_of(path);
        self.files.paths.get(&resolved(&path)).unwrap_or(&path).display().to_string()
    }
}
