//! The open texts, and the programs that they are parts of. An open text hides its file on disk.

use std::collections::{BTreeMap, HashMap};
use std::ops;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use lsp_types::{
    Location, Position, Range, TextDocumentContentChangeEvent as Change, TextDocumentItem, Uri,
    VersionedTextDocumentIdentifier,
};

use super::text::Text;
use crate::basic::{Index, Listing, Occurrence, Symbol};
use crate::diagnostic::{Diagnostic, Source};
use crate::files::{Project, Projects};
use crate::formats;
use crate::testing;

struct Document {
    text: Rc<Text>,
    version: i32,
    is_script: bool,
}

/// A project, as the editor is shown it.
pub struct Analysis {
    project: Project,
    pub index: Index,
    /// Each with the text that it is in.
    pub diagnostics: Vec<(Rc<Text>, Diagnostic)>,
    /// By the name of each file.
    texts: BTreeMap<String, Rc<Text>>,
}

#[derive(Default)]
pub struct Workspace {
    /// By the path that projects know each by.
    documents: BTreeMap<PathBuf, Document>,
    projects: Projects,
    /// By the path of each main listing.
    analyses: HashMap<PathBuf, Rc<Analysis>>,
    /// The texts that have been edited since diagnostics were published, if anything has happened.
    pub news: Option<Vec<Uri>>,
}

impl Workspace {
    /// A text that is in no file, such as `untitled:1`, gets its URI as a path that is not absolute.
    fn path_of(&mut self, uri: &Uri) -> PathBuf {
        match uri.to_file_path() {
            Ok(path) if uri.scheme() == "file" => self.projects.known_as(&path),
            _ => uri.as_str().into(),
        }
    }

    pub fn open(&mut self, TextDocumentItem { uri, language_id, version, text }: TextDocumentItem) {
        let path = self.path_of(&uri);
        let text = Text::new(uri, &path.to_string_lossy(), text).into();
        let is_script = language_id.as_str() == "zxt" || formats::extension(&path) == "zxt";
        self.documents.insert(path.clone(), Document { text, version, is_script });
        self.note_edit(&path);
    }

    pub fn change(&mut self, named: &VersionedTextDocumentIdentifier, change: &Change) {
        let path = self.path_of(&named.text_document_identifier.uri);
        let Some(document) = self.documents.get_mut(&path) else { return };
        let (range, text) = match change {
            Change::TextDocumentContentChangePartial(part) => (Some(part.range), &part.text),
            Change::TextDocumentContentChangeWholeDocument(whole) => (None, &whole.text),
        };
        document.text = document.text.changed(range, text).into();
        document.version = named.version;
        self.note_edit(&path);
    }

    pub fn close(&mut self, uri: &Uri) {
        let path = self.path_of(uri);
        self.documents.remove(&path);
        self.projects.set_text(&path, None);
        self.look_again();
    }

    /// Files may have changed on disk.
    pub fn look_again(&mut self) {
        self.projects.look_again();
        self.analyses.clear();
        self.news.get_or_insert_default();
    }

    /// Whether a change to a file on disk can change any answer. What a script names is not known.
    pub fn depends_on(&mut self, uri: &Uri) -> bool {
        let Ok(path) = uri.to_file_path() else { return false };
        let mut inputs =
            self.analyses.iter().flat_map(|(main, it)| it.project.inputs.iter().chain([main]));
        matches!(&formats::extension(&path)[..], "bas" | "txt")
            || self.documents.values().any(|it| it.is_script)
            || inputs.any(|input| input.starts_with(&path))
    }

    fn note_edit(&mut self, path: &PathBuf) {
        let Document { text, is_script, .. } = &self.documents[path];
        if !is_script {
            self.projects.set_text(path, Some(&text.raw));
        }
        self.analyses.retain(|main, it| main != path && !it.project.inputs.contains(path));
        self.news.get_or_insert_default().push(text.uri.clone());
    }

    pub fn version(&mut self, uri: &Uri) -> Option<i32> {
        let path = self.path_of(uri);
        Some(self.documents.get(&path)?.version)
    }

    /// Every project that a change to a text could alter, as it is now.
    pub fn projects_around(&mut self, text: &Text) -> Vec<Project> {
        let path = self.path_of(&text.uri);
        self.projects.look_again();
        self.projects.around(&path)
    }

    /// As `typein check --pedantic` would.
    fn analyse(&mut self, main: &Path) -> Analysis {
        let project = self.projects.read(main);
        let listing = &project.listing;
        let mut texts = BTreeMap::new();
        let mut text_of = |file: &Source| -> Rc<Text> {
            texts.entry(file.name.clone()).or_insert_with(|| self.text_of(file)).clone()
        };
        listing.source.files().for_each(|file| _ = text_of(file));
        let findings = [&project.notices[..], &project.findings, &listing.advice()].concat();
        let place = |it: Diagnostic| (text_of(it.source.as_deref().unwrap_or(&listing.source)), it);
        let diagnostics = findings.into_iter().map(place).collect();
        Analysis { index: listing.full_index(), project, diagnostics, texts }
    }

    pub fn text_of(&self, file: &Source) -> Rc<Text> {
        let path = Path::new(&file.name);
        let on_disk = || {
            let uri = Uri::from_file_path(path).expect("only a whole path leads to other files");
            Text::new(uri, &file.name, file.text.to_string()).into()
        };
        self.documents.get(path).map_or_else(on_disk, |document| document.text.clone())
    }

    fn analysis(&mut self, main: &Path) -> Rc<Analysis> {
        if !self.analyses.contains_key(main) {
            let analysis = self.analyse(main).into();
            self.analyses.insert(main.into(), analysis);
        }
        self.analyses[main].clone()
    }

    /// None unless it is an open listing. Of several programs that have it, this is the first.
    pub fn view(&mut self, uri: &Uri) -> Option<View> {
        let path = self.path_of(uri);
        let text = self.documents.get(&path).filter(|it| !it.is_script)?.text.clone();
        let main = self.projects.mains_of(&path).swap_remove(0);
        let analysis = self.analysis(&main);
        // The file may have been taken out of that program since it was looked for.
        let has_it = analysis.texts.contains_key(&text.source.name);
        Some(View { analysis: if has_it { analysis } else { self.analysis(&path) }, text })
    }

    /// What is wrong with the open texts and the files that they include.
    pub fn diagnostics(&mut self) -> Vec<(Rc<Text>, Diagnostic)> {
        let texts: Vec<_> = self.documents.values().map(|it| it.text.clone()).collect();
        let mut found = Vec::new();
        let mut seen = Vec::new();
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
                    let mistakes = match formats::text(&text.source.name, text.raw.as_bytes()) {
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
        &self.analysis.project.listing
    }

    /// The text that includes all the others.
    pub fn main(&self) -> &Text {
        &self.analysis.texts[&self.listing().source.name]
    }

    pub fn offset(&self, position: Position) -> Option<usize> {
        let is_this = |file: &Source| file.name == self.text.source.name;
        self.listing().source.offset_in_whole(is_this, self.text.offset(position)?)
    }

    /// The file that a span is in, and the span there.
    pub fn in_file(&self, span: ops::Range<usize>) -> (&Rc<Text>, ops::Range<usize>) {
        let (file, span) = self.listing().source.in_file(span);
        (&self.analysis.texts[&file.name], span)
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
