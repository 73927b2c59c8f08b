//! The other files that a file names: a listing's includes and blocks, and a recording's snapshots.

use std::collections::HashSet;
use std::ops::Range;
use std::path::Path;

use super::code_files::{MOST_FILES, code_file, code_files};
use super::open::{MOST_TEXT, text};
use super::rzx::{Part, RecordedSnapshot, Recording};
use super::saved_file::SCREEN_START;
use super::tape::{TapeFile, TapeFormat, blocks_of, tap};
use super::{Content, MOST_BYTES, Opened, SavedFile, bytes, disk, extension, screens, udgs};
use crate::basic::{Block, FileDirective, FileRole, Findings, Listing, NamedLoad, Program};
use crate::diagnostic::{Code, Diagnostic, Source};
use crate::error::{Error, Result};
use crate::machine::disk::{Disk, DiskFormat};
use crate::machine::tape::Tape;

/// The folder that a listing is in.
pub trait Folder {
    /// `path` is relative, with `/` between its parts and no `..`. None if there is no such file.
    fn read(&mut self, path: &str) -> bytes::Result<Option<Vec<u8>>>;
    /// What to call that file in a message.
    fn name_of(&self, path: &str) -> String;
}

/// A file that follows a listing on its tape.
#[derive(Clone)]
pub struct Attachment {
    /// Within the listing's folder.
    pub path: String,
    pub code: SavedFile,
    /// It is in memory before the listing starts, and needs no LOAD.
    pub is_udgs: bool,
    /// The file and the line of the directive that asks for it. With none, a LOAD has its name.
    asked_for: Option<(Source, Range<usize>)>,
    /// Such a line for a listing in the main folder. Only the first block of a tape has one.
    directive: Option<String>,
}

impl Attachment {
    pub fn directive(&self) -> Option<String> {
        self.directive.clone()
    }
}

impl Opened {
    /// Reads the files that a listing names. `own_path` is the listing's, within `folder`.
    pub fn with_companions(mut self, own_path: &str, folder: &mut dyn Folder) -> Result<Self> {
        self.add_companions(own_path, folder).map(|()| self)
    }

    /// The same, but after an error it still has those that could be read.
    pub fn add_companions(&mut self, own_path: &str, folder: &mut dyn Folder) -> Result<()> {
        if let Content::Recording(recording) = &mut self.content {
            return add_snapshots(recording, own_path, folder).map_err(|it| it.in_file(&self.name));
        }
        let Content::Text(listing) = &self.content else { return Ok(()) };
        // One from an archive has its files from there, or has none.
        if self.is_packed {
            return Ok(());
        }
        let mut gatherer = Gatherer::default();
        gatherer.add_listing(folder, listing, own_path);
        let source = Source::spliced(&listing.name, std::mem::take(&mut gatherer.pieces));
        gatherer.find_named_loads(folder, &source);
        let (errors, notices): (Vec<_>, _) =
            gatherer.findings.placed_in(&source).into_iter().partition(Diagnostic::is_error);
        self.notices.extend(notices);
        self.content = Content::Text(source);
        self.attachments = gatherer.attachments;
        Error::gather(errors.into_iter().map(|error| Err(error.into())))
    }

    /// The attachments that a listing loads for itself.
    pub fn blocks(&self) -> impl Iterator<Item = &Attachment> {
        self.attachments.iter().filter(|it| !it.is_udgs)
    }

    pub fn udgs(&self) -> Option<&SavedFile> {
        self.attachments.iter().rfind(|it| it.is_udgs).map(|it| &it.code)
    }

    /// About the blocks that its directives ask for. `listing` is what its text reads as.
    pub fn block_warnings(&self, listing: &Listing) -> Vec<Diagnostic> {
        let mut blocks = Vec::new();
        for Attachment { code, asked_for, .. } in self.blocks() {
            let Some((file, row)) = asked_for.clone() else { continue };
            let start = code.start().unwrap_or_default();
            blocks.push(Block {
                name: code.name.clone(),
                start,
                length: code.data.len(),
                file,
                row,
            });
        }
        listing.block_warnings(&blocks)
    }

    /// The disk for the LOADs of a listing that was written for one. `program` is what it reads as.
    pub fn attached_disk(&self, program: &Program) -> Option<Disk> {
        let format = if program.uses_tr_dos() { DiskFormat::Trd } else { DiskFormat::Dsk };
        let names =
            program.loads().into_iter().filter(|it| it.is_for_disk).filter_map(|it| it.name);
        let mut files: Vec<SavedFile> = Vec::new();
        for name in names {
            let is_it = |it: &&Attachment| {
                it.code.name.eq_ignore_ascii_case(name[..name.len().min(10)].trim_ascii_end())
            };
            if let Some(attachment) = self.attachments.iter().find(is_it) {
                let name = disk::file_name(format, &name);
                files.retain(|it| it.name != name);
                files.push(SavedFile { name, ..attachment.code.clone() });
            }
        }
        if files.is_empty() { None } else { disk::of_files(format, "", &files).ok() }
    }

    /// The tape for a listing's own LOADs. Files that are found by name may be wanted in any order
    /// and more than once, so they come round again.
    pub fn attached_tape(&self) -> Option<Tape> {
        const ROUNDS: usize = 64;
        const MOST_REPEATED: usize = 1 << 20;
        let write = |is_wanted: fn(&&Attachment) -> bool| {
            let wanted = self.blocks().filter(is_wanted);
            let blocks: Vec<_> = wanted.flat_map(|it| blocks_of(&it.code)).collect();
            tap::write(blocks.iter().map(Vec::as_slice))
        };
        let all = write(|_| true);
        let round = write(|it| it.asked_for.is_none());
        let rounds = round.repeat(ROUNDS.min(MOST_REPEATED / round.len().max(1)));
        Some(TapeFile::read(&[all, rounds].concat(), TapeFormat::Tap).ok()?.tape)
    }
}

/// A recording that does not begin with a snapshot starts from the one that has its own stem.
fn add_snapshots(
    recording: &mut Recording,
    own_path: &str,
    folder: &mut dyn Folder,
) -> bytes::Result<()> {
    let mut size = 0;
    let mut find = |name: Option<&str>| -> bytes::Result<Part> {
        let stem = own_path.rsplit_once('.').map_or(own_path, |it| it.0);
        // The rest of the name is a folder on the computer that recorded it.
        let named = name.and_then(|it| path_from(own_path, it.rsplit(['/', '\\', ':']).next()?));
        let alike =
            ["szx", "z80", "sna", "SZX", "Z80", "SNA"].map(|ending| format!("{stem}.{ending}"));
        for path in named.iter().chain(&alike) {
            if let Some(bytes) = folder.read(path).map_err(|it| it.within(path))? {
                size += bytes.len();
                if size > MOST_BYTES {
                    return Err(format!(
                        "its snapshots are over the limit of {} MiB",
                        MOST_BYTES >> 20
                    )
                    .into());
                }
                let extension = extension(path.as_ref());
                return Ok(Part::Snapshot(RecordedSnapshot::Embedded {
                    extension,
                    bytes: bytes.into(),
                }));
            }
        }
        let wanted = named.unwrap_or(format!("{stem}.szx, .z80 or .sna"));
        Err(format!("its snapshot is in another file, and {wanted} is not beside it").into())
    };
    if !matches!(recording.parts[0], Part::Snapshot(_)) {
        recording.parts.insert(0, find(None)?);
    }
    for part in &mut recording.parts {
        if let Part::Snapshot(RecordedSnapshot::External { name }) = part {
            *part = find(Some(name))?;
        }
    }
    Ok(())
}

#[derive(Default)]
struct Gatherer {
    /// The listings that are being read, outermost first.
    open: Vec<String>,
    included: Vec<String>,
    pieces: Vec<(Source, Range<usize>)>,
    /// Of all the listings.
    size: usize,
    attachments: Vec<Attachment>,
    /// Files that were found, and could not be used.
    failures: usize,
    /// The file and the line that are being followed.
    row: (Source, Range<usize>),
    findings: Findings,
}

impl Gatherer {
    fn add_listing(&mut self, folder: &mut dyn Folder, listing: &Source, path: &str) {
        self.open.push(path.into());
        self.included.push(path.into());
        self.size += listing.text.len();
        let mut copied = 0;
        for row in listing.lines() {
            let Some(directive) = FileDirective::of(&listing.text[row.clone()]) else { continue };
            self.row = (listing.clone(), row.clone());
            match self.take(folder, &directive, path) {
                Ok(None) => {}
                Ok(Some((other, other_path))) => {
                    self.pieces.push((listing.clone(), copied..row.end));
                    copied = listing.text.len().min(row.end + 1);
                    self.add_listing(folder, &other, &other_path);
                }
                // Such a line may be a remark about where the code came from.
                Err(cause) if directive.role == (FileRole::Code { address: None }) => {
                    let message = format!("this block has no address, and is not used: {cause}");
                    self.report(Diagnostic::warning(Code::Block, message));
                }
                Err(cause) => self.report(Diagnostic::error(Code::File, cause.to_string())),
            }
        }
        self.pieces.push((listing.clone(), copied..listing.text.len()));
        self.open.pop();
    }

    fn report(&mut self, finding: Diagnostic) {
        self.findings.push(finding.at(self.row.1.clone()).in_source(&self.row.0));
    }

    /// Returns a listing to include, and its path. One that several others include is read once.
    fn take(
        &mut self,
        folder: &mut dyn Folder,
        directive: &FileDirective,
        from: &str,
    ) -> bytes::Result<Option<(Source, String)>> {
        let FileDirective { role, path: written, is_certain } = *directive;
        let unread = |cause: &str| {
            if is_certain { Err(format!("{written} {cause}").into()) } else { Ok(None) }
        };
        let Some(path) = path_from(from, written) else {
            return unread("is outside the listing's folder");
        };
        if role == FileRole::Include && self.included.contains(&path) {
            let Some(first) = self.open.iter().position(|open| *open == path) else {
                return Ok(None);
            };
            let cycle = self.open[first..].join(" -> ");
            return Err(format!("the includes make a cycle: {cycle} -> {path}").into());
        }
        let bytes = match self.read(folder, &path) {
            Ok(Some(bytes)) => bytes,
            Ok(None) => return unread("is missing"),
            Err(cause) => return unread(&cause.to_string()),
        };
        let outcome = match role {
            FileRole::Include if self.size + bytes.len() > MOST_TEXT => {
                Err(format!("with it, the text is over the limit of {} MiB", MOST_TEXT >> 20)
                    .into())
            }
            FileRole::Include => match text(&folder.name_of(&path), &bytes) {
                Ok(source) => return Ok(Some((source, path))),
                Err(error) => Err(error.diagnostics()[0].message().into()),
            },
            FileRole::Screen => self.screen(&path, &bytes).map(|screen| vec![screen]),
            FileRole::Udgs => {
                udgs::read(&bytes).map(|it| vec![SavedFile::of_code(udgs::UDG_START, it)])
            }
            FileRole::Code { address } => code_files(&path, &bytes, address),
        };
        self.failures += usize::from(outcome.is_err());
        self.attach(outcome.map_err(|it| it.within(written))?, path, role);
        Ok(None)
    }

    /// A lone block is named after its file.
    fn attach(&mut self, mut blocks: Vec<SavedFile>, path: String, role: FileRole) {
        let written = if path.contains(' ') { format!("\"{path}\"") } else { path.clone() };
        let mut directive = Some(match role {
            FileRole::Code { address: Some(address) } => format!("# code: {written} {address}"),
            FileRole::Code { address: None } => format!("# code: {written}"),
            FileRole::Udgs => format!("# udg: {written}"),
            _ => format!("# screen: {written}"),
        });
        if let [only] = &mut blocks[..] {
            *only = only
                .clone()
                .named(&Path::new(&path).file_stem().unwrap_or_default().to_string_lossy());
        }
        for code in blocks {
            let asked_for = Some(self.row.clone());
            self.attachments.push(Attachment {
                is_udgs: role == FileRole::Udgs,
                path: path.clone(),
                code,
                asked_for,
                directive: directive.take(),
            });
        }
    }

    fn read(&mut self, folder: &mut dyn Folder, path: &str) -> bytes::Result<Option<Vec<u8>>> {
        if self.included.len() + self.attachments.len() + self.failures >= MOST_FILES {
            return Err(format!("is one too many: a program may have {MOST_FILES} files").into());
        }
        folder.read(path)
    }

    fn screen(&mut self, path: &str, bytes: &[u8]) -> bytes::Result<SavedFile> {
        let (screen, clash) = screens::read(bytes)?;
        if let Some(clash) = clash {
            self.report(Diagnostic::warning(Code::File, format!("{path}: {clash}")));
        }
        Ok(SavedFile::of_code(SCREEN_START, screen))
    }

    fn find_named_loads(&mut self, folder: &mut dyn Folder, source: &Source) {
        let mut seen = HashSet::new();
        for row in source.lines() {
            for load in NamedLoad::all_in(&source.text[row.clone()]) {
                self.row = (source.clone(), row.clone());
                // The file may be on a tape that the user supplies, so this is no error.
                if seen.len() < MOST_FILES
                    && seen.insert(load.name.clone())
                    && let Err(cause) = self.find(folder, &load)
                {
                    let message = format!("the file for this LOAD is not used: {cause}");
                    self.report(Diagnostic::warning(Code::File, message));
                }
            }
        }
    }

    /// BASin adds `.bsc` or `.scr` to a name that has no ending.
    fn find(&mut self, folder: &mut dyn Folder, load: &NamedLoad) -> bytes::Result<()> {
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
            let bytes = self.read(folder, &path).map_err(|cause| format!("{path} {cause}"))?;
            let Some(bytes) = bytes else { continue };
            let mut code = code_file(&bytes, load.address);
            if load.is_screen {
                code = self.screen(&path, &bytes).or_else(|cause| code.or(Err(cause)));
            }
            let code = code.map_err(|it| it.within(&path))?.named(&load.name);
            self.attachments.push(Attachment {
                is_udgs: false,
                path,
                code,
                asked_for: None,
                directive: None,
            });
            break;
        }
        Ok(())
    }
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
