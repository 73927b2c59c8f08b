//! A listing's other files: the listings that it includes, and the blocks that follow it on tape.

use std::ops::Range;
use std::path::Path;

use super::tape::{CodeFile, TapeFile, TapeFormat, tap};
use super::{Content, Opened, open, screens};
use crate::basic::{FileDirective, FileRole, NamedLoad, parse_address};
use crate::diagnostic::{Code, Diagnostic, Source};
use crate::error::{Error, Result};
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
pub struct Attachment {
    /// Within the listing's folder.
    pub path: String,
    pub code: CodeFile,
    /// No directive asks for it, but a LOAD has its name.
    pub is_found_by_name: bool,
}

impl Attachment {
    /// The line that asks for it, if one is needed.
    pub fn directive(&self) -> Option<String> {
        let path =
            if self.path.contains(' ') { format!("\"{}\"", self.path) } else { self.path.clone() };
        (!self.is_found_by_name).then(|| match self.code.is_screen() {
            true => format!("# screen: {path}"),
            false => format!("# code: {path} {}", self.code.start),
        })
    }
}

impl Opened {
    /// Reads the files that a listing names. `own_path` is the listing's, within `folder`.
    pub fn with_companions(mut self, own_path: &str, folder: &mut dyn Folder) -> Result<Self> {
        let Content::Text(listing) = &self.content else { return Ok(self) };
        if self.is_packed {
            return Ok(self);
        }
        let mut gatherer = Gatherer {
            folder,
            open: Vec::new(),
            included: Vec::new(),
            pieces: Vec::new(),
            size: 0,
            attachments: Vec::new(),
            diagnostics: Vec::new(),
        };
        gatherer.add_listing(listing, own_path);
        let source = Source::spliced(&listing.name, std::mem::take(&mut gatherer.pieces));
        gatherer.find_named_loads(&source);
        let (errors, notices): (Vec<_>, _) =
            gatherer.diagnostics.into_iter().partition(Diagnostic::is_error);
        Error::gather(errors.into_iter().map(|error| Err(error.into())))?;
        self.notices.extend(notices);
        (self.content, self.attachments) = (Content::Text(source), gatherer.attachments);
        Ok(self)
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
        let (all, round) = (write(|_| true), write(|it| it.is_found_by_name));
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
    attachments: Vec<Attachment>,
    diagnostics: Vec<Diagnostic>,
}

type Taken<T> = std::result::Result<T, String>;

impl Gatherer<'_> {
    fn add_listing(&mut self, listing: &Source, path: &str) {
        self.open.push(path.into());
        self.included.push(path.into());
        self.size += listing.text.len();
        let mut copied = 0;
        for row in listing.lines() {
            let Some(directive) = FileDirective::of(&listing.text[row.clone()]) else { continue };
            let first_new = self.diagnostics.len();
            let included = self.take(&directive, path).unwrap_or_else(|message| {
                self.diagnostics.push(Diagnostic::error(Code::File, message));
                None
            });
            self.place_from(first_new, row.clone(), listing);
            if let Some((other, other_path)) = included {
                self.pieces.push((listing.clone(), copied..row.end));
                copied = listing.text.len().min(row.end + 1);
                self.add_listing(&other, &other_path);
            }
        }
        self.pieces.push((listing.clone(), copied..listing.text.len()));
        self.open.pop();
    }

    /// Points the newest diagnostics at the row that caused them.
    fn place_from(&mut self, first: usize, row: Range<usize>, source: &Source) {
        for diagnostic in &mut self.diagnostics[first..] {
            *diagnostic = diagnostic.clone().at(row.clone()).in_source(source);
        }
    }

    /// Returns a listing to include, and its path.
    fn take(&mut self, directive: &FileDirective, from: &str) -> Taken<Option<(Source, String)>> {
        let written = directive.path;
        let found = path_from(from, written)
            .ok_or_else(|| "is outside the listing's folder".to_owned())
            .and_then(|path| Ok((self.read(&path)?.ok_or("is missing")?, path)));
        let (bytes, path) = match found {
            Ok(found) => found,
            Err(cause) if directive.is_certain => return Err(format!("{written} {cause}")),
            Err(_) => return Ok(None),
        };
        let code = match directive.role {
            FileRole::Include => return self.listing(path, &bytes),
            FileRole::Screen => self.screen(&path, &bytes),
            FileRole::Code { address } => CodeFile::of_file(&bytes, Some(address)),
        };
        let stem = Path::new(&path).file_stem().unwrap_or_default().to_string_lossy();
        let code = code.map_err(|cause| format!("{written}: {cause}"))?.named(&stem);
        self.attachments.push(Attachment { path, code, is_found_by_name: false });
        Ok(None)
    }

    fn read(&mut self, path: &str) -> Taken<Option<Vec<u8>>> {
        if self.included.len() + self.attachments.len() >= MOST_FILES {
            return Err(format!("is one too many: a program may have {MOST_FILES} files"));
        }
        self.folder.read(path)
    }

    /// A listing that several others include is read once.
    fn listing(&mut self, path: String, bytes: &[u8]) -> Taken<Option<(Source, String)>> {
        if let Some(first) = self.open.iter().position(|open| *open == path) {
            return Err(format!(
                "the includes make a cycle: {} -> {path}",
                self.open[first..].join(" -> ")
            ));
        } else if self.included.contains(&path) {
            return Ok(None);
        } else if self.size + bytes.len() > open::MOST_TEXT {
            return Err(format!(
                "with {path}, the text is over the limit of {} MiB",
                open::MOST_TEXT >> 20
            ));
        }
        let source = open::text(&self.folder.name_of(&path), bytes).map_err(|it| it.to_string())?;
        Ok(Some((source, path)))
    }

    fn screen(&mut self, path: &str, bytes: &[u8]) -> Taken<CodeFile> {
        let (screen, clash) = screens::read(bytes)?;
        self.diagnostics
            .extend(clash.map(|it| Diagnostic::warning(Code::File, format!("{path}: {it}"))));
        Ok(CodeFile::of_screen(screen))
    }

    fn find_named_loads(&mut self, source: &Source) {
        let mut seen = Vec::new();
        for row in source.lines() {
            for load in NamedLoad::all_in(&source.text[row.clone()]) {
                if seen.len() == MOST_FILES || seen.contains(&load.name) {
                    continue;
                }
                seen.push(load.name);
                let first_new = self.diagnostics.len();
                // The file may be on a tape that the user supplies, so this is no error.
                if let Err(cause) = self.find(&load) {
                    let message = format!("the file for this LOAD is not used: {cause}");
                    self.diagnostics.push(Diagnostic::warning(Code::File, message));
                }
                self.place_from(first_new, row.clone(), source);
            }
        }
    }

    /// BASin adds `.bsc` or `.scr` to a name that has no ending.
    fn find(&mut self, load: &NamedLoad) -> Taken<()> {
        if self.attachments.iter().any(|it| it.code.is_named(load.name)) {
            return Ok(());
        }
        let endings = if load.is_screen { [".scr", ".bsc", ""] } else { [".bsc", ".bin", ""] };
        let names = endings.map(|ending| format!("{}{ending}", load.name.trim_end()));
        for path in names.iter().filter_map(|name| path_from("", name)) {
            if let Some(attached) = self.attachments.iter_mut().find(|it| it.path == path) {
                attached.code = attached.code.clone().named(load.name);
                return Ok(());
            }
            let Some(bytes) = self.read(&path).map_err(|cause| format!("{path} {cause}"))? else {
                continue;
            };
            // Where the LOAD computes an address, the header's does not matter.
            let address = parse_address(load.address).or((!load.address.is_empty()).then_some(0));
            let code = match load.is_screen {
                true => self
                    .screen(&path, &bytes)
                    .or_else(|it| CodeFile::of_file(&bytes, None).or(Err(it))),
                false => CodeFile::of_file(&bytes, address),
            };
            let code = code.map_err(|cause| format!("{path}: {cause}"))?.named(load.name);
            self.attachments.push(Attachment { path, code, is_found_by_name: true });
            break;
        }
        Ok(())
    }
}

/// Where `written` leads from the file `from`. None if that is outside the folder.
fn path_from(from: &str, written: &str) -> Option<String> {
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
