//! The open texts, and the programs that they are parts of. An open text hides its file on disk.

use std::collections::{BTreeMap, HashMap};
use std::fs;
use std::ops;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use lsp_types::{
    Location, Position, Range, TextDocumentContentChangeEvent as Change, TextDocumentItem, Uri,
    VersionedTextDocumentIdentifier,
};

use super::text::Text;
use crate::basic::{Index, Listing, Occurrence, Symbol, Verdicts};
use crate::diagnostic::{Diagnostic, Source};
use crate::formats::{self, Content, Opened};
use crate::setup::Setup;
use crate::{files, testing};

/// A listing that includes a file is looked for this many folders up, among this many files in each.
const FOLDERS_SEARCHED: usize = 3;
const FILES_SEARCHED: usize = 200;

struct Document {
    text: Rc<Text>,
    version: i32,
    is_script: bool,
    /// The main listing of a program that includes it.
    includer: Option<PathBuf>,
}

/// A main listing and all that it includes.
pub struct Analysis {
    pub listing: Listing,
    pub index: Index,
    /// Each with the text that it is in.
    pub diagnostics: Vec<(Rc<Text>, Diagnostic)>,
    texts: BTreeMap<PathBuf, Rc<Text>>,
    /// Every file that it names, there or not.
    inputs: Vec<PathBuf>,
}

#[derive(Default)]
pub struct Workspace {
    documents: BTreeMap<PathBuf, Document>,
    analyses: HashMap<PathBuf, Rc<Analysis>>,
    verdicts: Verdicts,
    /// The files that each listing nearby names. One search for includers fills it for the next.
    named: HashMap<PathBuf, Vec<PathBuf>>,
    /// The texts that have been edited since diagnostics were published, if anything has happened.
    pub news: Option<Vec<Uri>>,
}

/// A text that is in no file, such as `untitled:1`, gets its URI as a path that is not absolute.
fn path_of(uri: &Uri) -> PathBuf {
    let path = uri.to_file_path().ok().filter(|_| uri.scheme() == "file");
    path.unwrap_or_else(|| uri.as_str().into())
}

impl Workspace {
    pub fn open(&mut self, TextDocumentItem { uri, language_id, version, text }: TextDocumentItem) {
        let path = path_of(&uri);
        self.note_edit(&uri);
        let text = Text::new(uri, &path.to_string_lossy(), text).into();
        let is_script = language_id.as_str() == "zxt" || formats::extension(&path) == "zxt";
        self.named.clear();
        let includer = if is_script { None } else { self.find_includer(&path) };
        self.documents.insert(path, Document { text, version, is_script, includer });
    }

    pub fn change(&mut self, named: &VersionedTextDocumentIdentifier, change: &Change) {
        let uri = &named.text_document_identifier.uri;
        let Some(document) = self.documents.get_mut(&path_of(uri)) else { return };
        let (range, text) = match change {
            Change::TextDocumentContentChangePartial(part) => (Some(part.range), &part.text),
            Change::TextDocumentContentChangeWholeDocument(whole) => (None, &whole.text),
        };
        document.text = document.text.changed(range, text).into();
        document.version = named.version;
        self.note_edit(uri);
    }

    pub fn close(&mut self, uri: &Uri) {
        self.documents.remove(&path_of(uri));
        self.analyses.clear();
        self.news.get_or_insert_default();
    }

    /// Files have changed on disk.
    pub fn look_again(&mut self) {
        self.named.clear();
        let paths: Vec<_> = self.documents.keys().cloned().collect();
        let includers: Vec<_> = paths.iter().map(|path| self.find_includer(path)).collect();
        self.documents.values_mut().zip(includers).for_each(|(it, found)| it.includer = found);
        self.analyses.clear();
        self.news.get_or_insert_default();
    }

    fn note_edit(&mut self, uri: &Uri) {
        let path = path_of(uri);
        self.analyses.retain(|main, analysis| *main != path && !analysis.inputs.contains(&path));
        self.news.get_or_insert_default().push(uri.clone());
    }

    pub fn version(&self, uri: &Uri) -> Option<i32> {
        Some(self.documents.get(&path_of(uri))?.version)
    }

    fn bytes(&self, path: &Path) -> Option<Vec<u8>> {
        self.documents.get(path).map(|document| document.text.raw.clone().into())
    }

    fn source(&self, path: &Path) -> crate::Result<Source> {
        let bytes = self.bytes(path).map_or_else(|| files::read(path), Ok)?;
        formats::text(&path.to_string_lossy(), &bytes)
    }

    /// Of the listings nearby that name `path`, the one that names most, which is the outermost.
    fn find_includer(&mut self, path: &Path) -> Option<PathBuf> {
        let folders = path.ancestors().skip(1).take(FOLDERS_SEARCHED).filter(|it| it.is_absolute());
        let nearby = folders.filter_map(|it| fs::read_dir(it).ok()).flat_map(|entries| {
            let paths = entries.flatten().map(|entry| entry.path());
            paths.filter(|it| formats::extension(it) == "bas" && it.is_file()).take(FILES_SEARCHED)
        });
        let open = self.documents.iter().filter(|it| !it.1.is_script).map(|it| it.0.clone());
        let mains: Vec<_> =
            nearby.chain(open).filter(|it| it != path && it.is_absolute()).collect();
        let includers = mains.into_iter().filter_map(|main| {
            if !self.named.contains_key(&main) {
                self.named.insert(main.clone(), self.files_named_by(&main));
            }
            let named = &self.named[&main];
            named.iter().any(|it| it == path).then_some((named.len(), main))
        });
        includers.max().map(|(_, main)| main)
    }

    fn files_named_by(&self, main: &Path) -> Vec<PathBuf> {
        let Ok(source) = self.source(main) else { return Vec::new() };
        files::open_edited(main, source, &|path| self.bytes(path)).1
    }

    fn analysis(&mut self, main: &Path) -> Rc<Analysis> {
        if !self.analyses.contains_key(main) {
            self.analyses.insert(main.into(), self.analyse(main).into());
        }
        self.analyses[main].clone()
    }

    /// As `typein check --pedantic` would. If a file is missing, the main listing is still read.
    fn analyse(&self, main: &Path) -> Analysis {
        let read = self.source(main);
        let own = read.clone().unwrap_or(Source::new(main.to_string_lossy(), String::new()));
        let (opened, inputs) = match read {
            Ok(source) if main.is_absolute() => {
                files::open_edited(main, source, &|path| self.bytes(path))
            }
            read => (read.map(|it| Opened::new(&own.name, Content::Text(it))), Vec::new()),
        };
        let source = match &opened {
            Ok(Opened { content: Content::Text(whole), .. }) => whole.clone(),
            _ => own.clone(),
        };
        let listing = Listing::read_again(source, &Setup::default(), &self.verdicts);
        let findings = match opened {
            Ok(Opened { notices, .. }) => {
                let notes = listing.layout_note().into_iter().chain(listing.machine_note());
                [notices, notes.collect(), listing.diagnostics.clone(), listing.advice()].concat()
            }
            Err(error) => error.diagnostics().into(),
        };

        let mut texts = BTreeMap::new();
        let mut text_of = |file: &Source| -> Rc<Text> {
            texts.entry(PathBuf::from(&file.name)).or_insert_with(|| self.text_of(file)).clone()
        };
        listing.source.files().chain([&own]).for_each(|file| _ = text_of(file));
        let place = |it: Diagnostic| (text_of(it.source.as_deref().unwrap_or(&listing.source)), it);
        let diagnostics = findings.into_iter().map(place).collect();
        Analysis { index: listing.full_index(), listing, diagnostics, texts, inputs }
    }

    fn text_of(&self, file: &Source) -> Rc<Text> {
        let path = Path::new(&file.name);
        let on_disk = || {
            let uri = Uri::from_file_path(path).expect("only a whole path leads to other files");
            Text::new(uri, &file.name, file.text.to_string()).into()
        };
        self.documents.get(path).map_or_else(on_disk, |document| document.text.clone())
    }

    /// None unless it is an open listing.
    pub fn view(&mut self, uri: &Uri) -> Option<View> {
        let path = path_of(uri);
        let document = self.documents.get(&path).filter(|it| !it.is_script)?;
        let (text, includer) = (document.text.clone(), document.includer.clone());
        let whole = includer.map(|main| self.analysis(&main));
        let whole = whole.filter(|analysis| analysis.texts.contains_key(&path));
        Some(View { analysis: whole.unwrap_or_else(|| self.analysis(&path)), text })
    }

    /// What is wrong with the open texts and the files that they include.
    pub fn diagnostics(&mut self) -> Vec<(Rc<Text>, Diagnostic)> {
        let texts: Vec<_> = self.documents.values().map(|it| it.text.clone()).collect();
        let (mut found, mut seen) = (Vec::new(), Vec::new());
        for text in texts {
            match self.view(&text.uri) {
                Some(view) if seen.iter().any(|it| Rc::ptr_eq(it, &view.analysis)) => {}
                Some(view) => {
                    found.extend(view.analysis.diagnostics.iter().cloned());
                    seen.push(view.analysis);
                }
                None => {
                    let path = Path::new(&text.source.name);
                    let folder = path.parent().filter(|folder| folder.is_absolute());
                    let mistakes = match self.source(path) {
                        Ok(source) => testing::check(source, folder),
                        Err(error) => error.diagnostics().into(),
                    };
                    found.extend(mistakes.into_iter().map(|mistake| (text.clone(), mistake)));
                }
            }
        }
        found
    }
}

/// A program, seen from one of its files. Offsets and spans are in the program's whole source.
pub struct View {
    pub analysis: Rc<Analysis>,
    pub text: Rc<Text>,
}

impl View {
    pub fn listing(&self) -> &Listing {
        &self.analysis.listing
    }

    /// The text that includes all the others.
    pub fn main(&self) -> &Text {
        &self.analysis.texts[Path::new(&self.listing().source.name)]
    }

    pub fn offset(&self, position: Position) -> Option<usize> {
        let is_this = |file: &Source| Path::new(&file.name) == Path::new(&self.text.source.name);
        self.listing().source.offset_in_whole(is_this, self.text.offset(position)?)
    }

    /// The file that a span is in, and the span there.
    pub fn in_file(&self, span: ops::Range<usize>) -> (&Rc<Text>, ops::Range<usize>) {
        let (file, span) = self.listing().source.in_file(span);
        (&self.analysis.texts[Path::new(&file.name)], span)
    }

    /// None if it is in another file.
    pub fn range(&self, span: ops::Range<usize>) -> Option<Range> {
        let (text, span) = self.in_file(span);
        Rc::ptr_eq(text, &self.text).then(|| text.range(span))
    }

    pub fn location(&self, span: ops::Range<usize>) -> Location {
        let (text, span) = self.in_file(span);
        Location { uri: text.uri.clone(), range: text.range(span) }
    }

    /// The symbol that a position is in or just after.
    pub fn symbol_at(&self, position: Position) -> Option<(&Symbol, &Occurrence)> {
        self.analysis.index.at(self.offset(position)?)
    }
}
