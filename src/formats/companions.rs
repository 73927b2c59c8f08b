//! A listing's other files: the listings that it includes, and the blocks that follow it on tape.

use std::ops::Range;
use std::path::Path;

use super::tape::{CodeFile, TapeFile, TapeFormat, tap};
use super::{Content, Opened, extension, open, screens};
use crate::basic::{
    self, Block, FileDirective, FileRole, Findings, Listing, NamedLoad, parse_address,
};
use crate::diagnostic::{Code, Diagnostic, Source};
use crate::error::{Error, ErrorKind, Result};
use crate::machine::tape::Tape;

const MOST_FILES: usize = 200;

/// The folder that a listing is in.
pub trait Folder {
    /// `path` is relative, with `/` between its parts and no `..`. None if there is no such file.
    fn read(&mut self, path: &str) -> std::result::Result<Option<Vec<u8>>, String>;
    /// What to call that file in a message.
    fn name_of(&self, path: &str) -> String;
}

/// A file that follows a listing on its tape.
#[derive(Clone)]
pub struct Attachment {
    /// Within the listing's folder.
    pub path: String,
    pub code: CodeFile,
    /// The file and the line of the directive that asks for it. With none, a LOAD has its name.
    asked_for: Option<(Source, Range<usize>)>,
    /// It is one of several on a tape, and so many come before it.
    place_on_tape: Option<usize>,
}

impl Attachment {
    /// The line that asks for it, if one is needed.
    pub fn directive(&self) -> Option<String> {
        self.asked_for.as_ref()?;
        let path =
            if self.path.contains(' ') { format!("\"{}\"", self.path) } else { self.path.clone() };
        match self.place_on_tape {
            Some(place) => (place == 0).then(|| format!("# code: {path}")),
            None if self.code.is_screen() && !is_tape_name(&self.path) => {
                Some(format!("# screen: {path}"))
            }
            None => Some(format!("# code: {path} {}", self.code.start)),
        }
    }
}

impl Opened {
    /// Reads the files that a listing names. `own_path` is the listing's, within `folder`.
    pub fn with_companions(mut self, own_path: &str, folder: &mut dyn Folder) -> Result<Self> {
        self.add_companions(own_path, folder).map(|()| self)
    }

    /// The same, but after an error it still has those that could be read.
    pub fn add_companions(&mut self, own_path: &str, folder: &mut dyn Folder) -> Result<()> {
        let Content::Text(listing) = &self.content else { return Ok(()) };
        // One from an archive has its files from there, or has none.
        if self.is_packed {
            return Ok(());
        }
        let mut gatherer = Gatherer {
            folder,
            open: Vec::new(),
            included: Vec::new(),
            pieces: Vec::new(),
            size: 0,
            reads: 0,
            attachments: Vec::new(),
            findings: Findings::default(),
        };
        gatherer.add_listing(listing, own_path);
        let source = Source::spliced(&listing.name, std::mem::take(&mut gatherer.pieces));
        gatherer.find_named_loads(&source);
        let (errors, notices): (Vec<_>, _) =
            gatherer.findings.placed_in(&source).into_iter().partition(Diagnostic::is_error);
        self.notices.extend(notices);
        self.content = Content::Text(source);
        self.attachments = gatherer.attachments;
        if errors.is_empty() { Ok(()) } else { Err(Error::new(ErrorKind::Input, errors)) }
    }

    /// About the blocks that its directives ask for. `listing` is what its text reads as.
    pub fn block_warnings(&self, listing: &Listing) -> Vec<Diagnostic> {
        let blocks =
            self.attachments.iter().filter_map(|Attachment { code, asked_for, .. }| {
                let (file, row) = asked_for.as_ref()?;
                let name = code.blocks()[0][2..12].trim_ascii_end().into();
                Some(Block {
                    name,
                    start: code.start,
                    length: code.bytes.len(),
                    file,
                    row: row.clone(),
                })
            });
        listing.block_warnings(&blocks.collect::<Vec<_>>())
    }

    /// The tape for a listing's own LOADs. Files that are found by name may be wanted in any order
    /// and more than once, so they come round again.
    pub fn attached_tape(&self) -> Option<Tape> {
        const ROUNDS: usize = 64;
        const MOST_BYTES: usize = 1 << 20;
        let write = |is_wanted: fn(&&Attachment) -> bool| {
            let wanted = self.attachments.iter().filter(is_wanted);
            let blocks: Vec<_> = wanted.flat_map(|it| it.code.blocks()).collect();
            tap::write(blocks.iter().map(Vec::as_slice))
        };
        let all = write(|_| true);
        let round = write(|it| it.asked_for.is_none());
        let rounds = round.repeat(ROUNDS.min(MOST_BYTES / round.len().max(1)));
        Some(TapeFile::read(&[all, rounds].concat(), TapeFormat::Tap).ok()?.tape)
    }
}

struct Gatherer<'a> {
    folder: &'a mut dyn Folder,
    /// The listings that are being read, outermost first.
    open: Vec<String>,
    included: Vec<String>,
    pieces: Vec<(Source, Range<usize>)>,
    /// Of all the listings.
    size: usize,
    /// How many files have been found.
    reads: usize,
    attachments: Vec<Attachment>,
    findings: Findings,
}

/// A file, and the line of it that names another.
type Row<'a> = (&'a Source, Range<usize>);
type OrCause<T> = std::result::Result<T, String>;

impl Gatherer<'_> {
    fn add_listing(&mut self, listing: &Source, path: &str) {
        self.open.push(path.into());
        self.included.push(path.into());
        self.size += listing.text.len();
        let mut copied = 0;
        for row in listing.lines() {
            let Some(directive) = FileDirective::of(&listing.text[row.clone()]) else { continue };
            let place = (listing, row.clone());
            let included = self.take(&directive, path, &place).unwrap_or_else(|message| {
                self.report(Diagnostic::error(Code::File, message), &place);
                None
            });
            if let Some((other, other_path)) = included {
                self.pieces.push((listing.clone(), copied..row.end));
                copied = listing.text.len().min(row.end + 1);
                self.add_listing(&other, &other_path);
            }
        }
        self.pieces.push((listing.clone(), copied..listing.text.len()));
        self.open.pop();
    }

    fn report(&mut self, finding: Diagnostic, (file, row): &Row) {
        self.findings.push(finding.at(row.clone()).in_source(file));
    }

    /// Returns a listing to include, and its path.
    fn take(
        &mut self,
        directive: &FileDirective,
        from: &str,
        place: &Row,
    ) -> OrCause<Option<(Source, String)>> {
        let written = directive.path;
        let path = path_from(from, written);
        if directive.role == FileRole::Include
            && let Some(path) = &path
            && self.is_read(path)?
        {
            return Ok(None);
        }
        let found = path
            .ok_or_else(|| "is outside the listing's folder".to_owned())
            .and_then(|path| Ok((self.read(&path)?.ok_or("is missing")?, path)));
        let lacks_address = directive.role == FileRole::Code { address: None };
        let (bytes, path) = match found {
            Ok(found) => found,
            Err(_) if !directive.is_certain => return Ok(None),
            // Such a line may be a remark about where the code came from.
            Err(cause) if lacks_address => {
                let message = format!("this block has no address, and {written} {cause}");
                self.report(Diagnostic::warning(Code::Block, message), place);
                return Ok(None);
            }
            Err(cause) => return Err(format!("{written} {cause}")),
        };
        let blocks = match directive.role {
            FileRole::Include => return self.listing(path, &bytes).map(Some),
            FileRole::Screen => self.screen(&path, &bytes, place).map(|screen| vec![screen]),
            FileRole::Code { address } => code_blocks(&path, &bytes, address),
        };
        let blocks = match blocks {
            Ok(blocks) => blocks,
            Err(cause) if lacks_address => {
                let warning =
                    Diagnostic::warning(Code::Block, format!("{written} is not used: {cause}"));
                self.report(
                    warning.with_help("plain bytes need an address after their file's name"),
                    place,
                );
                return Ok(None);
            }
            Err(cause) => return Err(format!("{written}: {cause}")),
        };
        let is_one = blocks.len() == 1;
        let stem = Path::new(&path).file_stem().unwrap_or_default().to_string_lossy();
        for (index, code) in blocks.into_iter().enumerate() {
            self.attachments.push(Attachment {
                path: path.clone(),
                code: if is_one { code.named(&stem) } else { code },
                asked_for: Some((place.0.clone(), place.1.clone())),
                place_on_tape: (!is_one).then_some(index),
            });
        }
        Ok(None)
    }

    fn read(&mut self, path: &str) -> OrCause<Option<Vec<u8>>> {
        if 1 + self.reads >= MOST_FILES {
            return Err(format!("is one too many: a program may have {MOST_FILES} files"));
        }
        let bytes = self.folder.read(path);
        self.reads += usize::from(bytes != Ok(None));
        bytes
    }

    /// A listing that several others include is read once.
    fn is_read(&self, path: &String) -> OrCause<bool> {
        match self.open.iter().position(|open| open == path) {
            Some(first) => Err(format!(
                "the includes make a cycle: {} -> {path}",
                self.open[first..].join(" -> ")
            )),
            None => Ok(self.included.contains(path)),
        }
    }

    fn listing(&mut self, path: String, bytes: &[u8]) -> OrCause<(Source, String)> {
        if self.size + bytes.len() > open::MOST_TEXT {
            return Err(format!(
                "with {path}, the text is over the limit of {} MiB",
                open::MOST_TEXT >> 20
            ));
        }
        let source = open::text(&self.folder.name_of(&path), bytes).map_err(|it| it.to_string())?;
        Ok((source, path))
    }

    fn screen(&mut self, path: &str, bytes: &[u8], place: &Row) -> OrCause<CodeFile> {
        let (screen, clash) = screens::read(bytes).map_err(|it| it.to_string())?;
        if let Some(clash) = clash {
            self.report(Diagnostic::warning(Code::File, format!("{path}: {clash}")), place);
        }
        Ok(CodeFile::of_screen(screen))
    }

    fn find_named_loads(&mut self, source: &Source) {
        let mut seen = Vec::new();
        for row in source.lines() {
            for load in NamedLoad::all_in(&source.text[row.clone()]) {
                if seen.len() == MOST_FILES || seen.contains(&load.name) {
                    continue;
                }
                let place = (source, row.clone());
                // The file may be on a tape that the user supplies, so this is no error.
                if let Err(cause) = self.find(&load, &place) {
                    let message = format!("the file for this LOAD is not used: {cause}");
                    self.report(Diagnostic::warning(Code::File, message), &place);
                }
                seen.push(load.name);
            }
        }
    }

    /// BASin adds `.bsc` or `.scr` to a name that has no ending.
    fn find(&mut self, load: &NamedLoad, place: &Row) -> OrCause<()> {
        if self.attachments.iter().any(|it| it.code.is_named(&load.name)) {
            return Ok(());
        }
        let endings = if load.is_screen { [".scr", ".bsc", ""] } else { [".bsc", ".bin", ""] };
        let names = endings.map(|ending| format!("{}{ending}", load.name.trim_end()));
        for path in names.iter().filter_map(|name| path_from("", name)) {
            if let Some(attached) = self.attachments.iter_mut().find(|it| it.path == path) {
                attached.code = attached.code.clone().named(&load.name);
                return Ok(());
            }
            let Some(bytes) = self.read(&path).map_err(|cause| format!("{path} {cause}"))? else {
                continue;
            };
            // Where the LOAD computes an address, the header's does not matter.
            let address = load.address.as_deref().map(|it| parse_address(it.trim()).unwrap_or(0));
            let code = CodeFile::of_file(&bytes, address).map_err(|it| it.to_string());
            let code = match load.is_screen {
                true => self.screen(&path, &bytes, place).or_else(|cause| code.or(Err(cause))),
                false => code,
            };
            let code = code.map_err(|cause| format!("{path}: {cause}"))?.named(&load.name);
            self.attachments.push(Attachment { path, code, asked_for: None, place_on_tape: None });
            break;
        }
        Ok(())
    }
}

fn is_tape_name(path: &str) -> bool {
    matches!(&extension(Path::new(path))[..], "tap" | "tzx" | "pzx")
}

/// Plain bytes, or each CODE file on a tape. An assembler may put a loader there too, which is left out.
fn code_blocks(path: &str, bytes: &[u8], address: Option<u16>) -> OrCause<Vec<CodeFile>> {
    let tape = TapeFormat::of(bytes).and_then(|format| TapeFile::read(bytes, format).ok());
    let on_tape: Vec<_> =
        tape.iter().flat_map(|it| CodeFile::all_on(&it.tape)).take(MOST_FILES + 1).collect();
    let is_source = || {
        bytes.len() <= open::MOST_TEXT
            && basic::decode(bytes).is_some_and(|it| basic::is_assembly(&it))
    };
    let code = match (&on_tape[..], address, tape.and_then(|it| it.damage)) {
        ([_, ..], _, Some(damage)) => return Err(damage),
        ([], ..) if is_tape_name(path) => {
            return Err("it is not a tape with a CODE file on it".into());
        }
        ([], ..) if extension(Path::new(path)) == "asm" || is_source() => {
            return Err(
                "it is assembly source; name the tape or the bytes that an assembler makes of it"
                    .into(),
            );
        }
        ([], ..) => CodeFile::of_file(bytes, address),
        ([only], Some(_), _) => CodeFile::of_file(&only.bytes, address),
        _ if on_tape.len() > MOST_FILES => {
            return Err(format!("it has more than {MOST_FILES} CODE files"));
        }
        (_, Some(_), _) => {
            return Err(
                "it has several CODE files, so leave the address out, and each keeps its own"
                    .into(),
            );
        }
        (_, None, _) => return Ok(on_tape),
    };
    Ok(vec![code.map_err(|it| it.to_string())?])
}

/// Where `written` leads from the file `from`. None if that is outside the folder.
pub(super) fn path_from(from: &str, written: &str) -> Option<String> {
    if written.starts_with(['/', '\\']) || written.contains(':') {
        return None;
    }
    let mut parts: Vec<&str> = from.split('/').collect();
    parts.pop();
    for part in written.split(['/', '\\']) {
        match part {
            "" | "." => {}
            ".." => _ = parts.pop()?,
            name => parts.push(name),
        }
    }
    Some(parts.join("/"))
}
