//! ZIP and gzip.

use std::collections::HashSet;
use std::io::Read;
use std::path::Path;

use flate2::bufread::{DeflateDecoder, GzDecoder};
use rawzip::{CompressionMethod, ZipArchive, ZipFileHeaderRecord, ZipSliceArchive};

use super::bytes;
use super::companions::{Folder, path_from};
use super::detect::Format;
use super::foreign::Foreign;
use super::tape::TapeFormat;
use super::{Content, MOST_BYTES, Opened, extension, open};
use crate::basic::{FileDirective, FileRole, Listing};
use crate::diagnostic::{Code, Diagnostic, Source};
use crate::error::{Error, Result};
use crate::setup::Setup;
use crate::sorting::Sorting;

const GZIP_MAGIC: &[u8] = &[0x1F, 0x8B, 0x08];
/// This much of a member is enough to tell its format.
const SAMPLE_SIZE: u64 = 256 << 10;
/// How much may be unpacked from a zip in all, in choosing a member.
const MOST_UNPACKED: usize = 8 * MOST_BYTES;
const MOST_COMPANIONS: usize = 10_000;
const MOST_NAMES_SHOWN: usize = 20;

/// What an archive holds; none if it is not one.
pub fn open(name: &str, bytes: &[u8]) -> Option<Result<Opened>> {
    if bytes.starts_with(GZIP_MAGIC) {
        Some(open_gzip(name, bytes))
    } else if bytes.starts_with(b"PK\x03\x04") || bytes.starts_with(b"PK\x05\x06") {
        Some(open_zip(name, bytes))
    } else {
        None
    }
}

/// A file may be several streams, and may be padded to a round size.
fn open_gzip(name: &str, mut rest: &[u8]) -> Result<Opened> {
    let mut bytes = Vec::new();
    while rest.starts_with(GZIP_MAGIC) {
        unpack(GzDecoder::new(&mut rest), &mut bytes, MOST_BYTES).map_err(|it| it.in_file(name))?;
        rest = &rest[rest.iter().take_while(|&&byte| matches!(byte, 0 | 0x1A)).count()..];
    }
    bytes.shrink_to_fit();
    let mut opened = open::unpacked(name, &bytes)?;
    if !rest.is_empty() {
        let message = format!("the last {} bytes are not gzip data, and are ignored", rest.len());
        opened.notices.push(Diagnostic::note(Code::Archive, message).in_file(name));
    }
    Ok(opened)
}

fn open_zip(name: &str, bytes: &[u8]) -> Result<Opened> {
    let unreadable = |error| Error::in_file(name, format!("the archive cannot be read: {error}"));
    let archive = ZipArchive::from_slice(bytes).map_err(unreadable)?;
    let mut files = Vec::new();
    for record in archive.entries() {
        let record = record.map_err(unreadable)?;
        let path = String::from_utf8_lossy(record.file_path().as_bytes()).replace('\\', "/");
        if !path.ends_with('/') && !path.starts_with("__MACOSX") {
            files.push((path, record));
        }
    }
    Zip { name, archive: &archive, files: &files, unpacked: 0 }.open()
}

/// Adds to `bytes`, until they come to `most`.
fn unpack(unpacker: impl Read, bytes: &mut Vec<u8>, most: usize) -> bytes::Result<()> {
    let room = most - bytes.len();
    match unpacker.take(room as u64 + 1).read_to_end(bytes) {
        Ok(added) if added <= room => Ok(()),
        Ok(_) => {
            Err(format!("it unpacks to more than the limit of {} MiB", MOST_BYTES >> 20).into())
        }
        Err(error) => {
            Err(format!("the archive is damaged after {} unpacked bytes: {error}", bytes.len())
                .into())
        }
    }
}

/// What to take from a zip of several files, best first. Among equals, the archive's order decides.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Rank {
    Tape,
    /// Its snapshot may be beside it.
    Recording,
    Snapshot,
    Program,
    Disk,
    /// A text that has a line of BASIC, but is not called a listing and may be the instructions.
    LikelyListing,
    /// It may be a cassette, or only music.
    Sound,
    Screen,
    Foreign,
    /// One of the files that a listing names.
    Companion,
    Text,
    /// Most are covers and manuals.
    Picture,
    Unknown,
}

impl Rank {
    /// The name counts only where the content leaves a doubt.
    fn of(format: Option<Format>, name: &str) -> Self {
        match (format, &extension(Path::new(name))[..]) {
            (Some(Format::Tape(TapeFormat::Wav | TapeFormat::Csw)), _) => Self::Sound,
            (Some(Format::Tape(_)), _) | (None, "tap" | "tzx" | "pzx") => Self::Tape,
            (Some(Format::Snapshot(_) | Format::Cartridge), _)
            | (None, "szx" | "z80" | "sna" | "dck") => Self::Snapshot,
            (Some(Format::Recording), _) | (None, "rzx") => Self::Recording,
            (Some(Format::Disk(_)), _) | (None, "dsk" | "trd" | "scl") => Self::Disk,
            (Some(Format::Picture | Format::Foreign(Foreign { help: Some(_), .. })), _) => {
                Self::Picture
            }
            (Some(Format::Screen), _) | (None | Some(Format::Plus3Dos), "scr") => Self::Screen,
            (Some(Format::Plus3Dos | Format::Tokenized), _) | (_, "bas") => Self::Program,
            (Some(Format::Listing), _) => Self::LikelyListing,
            (Some(Format::Foreign(_)), _) => Self::Foreign,
            (Some(Format::Text), _) => Self::Text,
            (None, _) => Self::Unknown,
        }
    }
}

struct Zip<'a> {
    name: &'a str,
    archive: &'a ZipSliceArchive<&'a [u8]>,
    /// The members that are files, with their names.
    files: &'a [(String, ZipFileHeaderRecord<'a>)],
    unpacked: usize,
}

/// The folder that one of a zip's listings is in.
struct ZipFolder<'a, 'b> {
    zip: &'a mut Zip<'b>,
    /// Empty, or with a `/` at its end.
    prefix: &'a str,
    read: Vec<(String, Vec<u8>)>,
}

impl Folder for ZipFolder<'_, '_> {
    fn read(&mut self, path: &str) -> bytes::Result<Option<Vec<u8>>> {
        let Some(name) = path_from(self.prefix, path) else { return Ok(None) };
        // An archive may have been made where the case of a name does not matter.
        let exact = self.zip.files.iter().position(|it| it.0 == name);
        let alike = || self.zip.files.iter().position(|it| it.0.eq_ignore_ascii_case(&name));
        let Some(index) = exact.or_else(alike) else {
            return Ok(None);
        };
        let room = MOST_BYTES - self.read.iter().map(|it| it.1.len()).sum::<usize>();
        let bytes = self.zip.unpack(index, room).map_err(|it| it.within("cannot be read"))?;
        self.read.push((path.into(), bytes.clone()));
        Ok(Some(bytes))
    }

    fn name_of(&self, path: &str) -> String {
        format!("{}/{}", self.zip.name, path_from(self.prefix, path).unwrap_or_default())
    }
}

impl<'a> Zip<'a> {
    /// Opens the best member that can be opened.
    fn open(mut self) -> Result<Opened> {
        let companions = self.companions();
        let mut failures = Vec::new();
        let mut ranked = Vec::new();
        // Nothing outranks a tape, so the members after one need not be looked at.
        for (index, (name, _)) in self.files.iter().enumerate() {
            self.check_limit()?;
            let rank = match self.sample(index) {
                _ if companions.contains(&name.to_ascii_lowercase()) => Rank::Companion,
                sample => Rank::of(sample.and_then(|it| Format::of(&it)), name),
            };
            if rank != Rank::Tape {
                ranked.push((rank, index));
            } else if let Some(opened) = self.try_member(index, &mut failures) {
                return Ok(opened);
            }
        }
        ranked.order_by(Ord::cmp);
        for (rank, index) in ranked {
            // A cover or the instructions are no stand-in for a program that is damaged.
            if rank > Rank::Disk && !failures.is_empty() {
                break;
            }
            self.check_limit()?;
            if let Some(opened) = self.try_member(index, &mut failures) {
                return Ok(opened);
            }
        }
        let empty = || Error::in_file(self.name, "the archive is empty");
        Err(failures.into_iter().next().unwrap_or_else(empty))
    }

    /// The members that its listings name, in lower case.
    fn companions(&mut self) -> HashSet<String> {
        let mut named = HashSet::new();
        for (index, (name, _)) in self.files.iter().enumerate() {
            if matches!(&*extension(name.as_ref()), "bas" | "txt")
                && self.unpacked < MOST_UNPACKED / 4
                && let Some(source) = self.sample(index).and_then(|it| open::text("", &it).ok())
            {
                let directives: Vec<_> =
                    source.text.lines().filter_map(FileDirective::of).collect();
                let mut includes = directives.iter().filter(|it| it.role == FileRole::Include);
                if !includes.next().is_some_and(|it| self.only_mentions(name, &source, it.path)) {
                    let paths = directives.iter().filter_map(|it| path_from(name, it.path));
                    let paths = paths.map(|path| path.to_ascii_lowercase());
                    named.extend(paths.take(MOST_COMPANIONS - named.len()));
                }
            }
        }
        named
    }

    /// A README may show how to include the very listing that is to be run.
    fn only_mentions(&mut self, member: &str, source: &Source, included: &str) -> bool {
        if extension(member.as_ref()) == "bas" {
            return false;
        }
        // Reading a listing takes as long as unpacking a great deal.
        self.unpacked += MOST_UNPACKED / 64;
        let mut opened = Opened::new(member, Content::Text(source.clone()));
        let mut folder = ZipFolder { zip: self, prefix: "", read: Vec::new() };
        let included = folder.name_of(&path_from(member, included).unwrap_or_default());
        // A file that is missing leaves a listing without its lines, and that is the answer.
        let _ = opened.add_companions(member, &mut folder);
        let Content::Text(whole) = opened.content else { return false };
        Listing::read(whole, &Setup::default()).only_mentions(&included)
    }

    fn reader(&self, index: usize) -> bytes::Result<Box<dyn Read + 'a>> {
        let record = &self.files[index].1;
        let member = self.archive.get_entry(record.wayfinder());
        let member = member.map_err(|error| format!("it cannot be unpacked: {error}"))?;
        let packed = member.data();
        match record.compression_method() {
            _ if record.flags().is_encrypted() => Err("it needs a password".into()),
            CompressionMethod::STORE => Ok(Box::new(member.verifying_reader(packed))),
            CompressionMethod::DEFLATE => {
                Ok(Box::new(member.verifying_reader(DeflateDecoder::new(packed))))
            }
            other => Err(format!("it is packed by a method that typein lacks: {other}").into()),
        }
    }

    fn sample(&mut self, index: usize) -> Option<Vec<u8>> {
        let mut sample = Vec::new();
        let outcome = self.reader(index).ok()?.take(SAMPLE_SIZE).read_to_end(&mut sample);
        self.unpacked += sample.len();
        outcome.ok().map(|_| sample)
    }

    fn check_limit(&self) -> Result<()> {
        if self.unpacked <= MOST_UNPACKED {
            return Ok(());
        }
        let cause =
            format!("its members unpack to more than the limit of {} MiB", MOST_UNPACKED >> 20);
        Err(Error::in_file(self.name, cause))
    }

    fn unpack(&mut self, index: usize, most: usize) -> bytes::Result<Vec<u8>> {
        if self.check_limit().is_err() {
            return Err("too much of the archive has been unpacked already".into());
        }
        let mut bytes = Vec::new();
        let outcome = unpack(self.reader(index)?, &mut bytes, most);
        self.unpacked += bytes.len();
        bytes.shrink_to_fit();
        outcome.map(|()| bytes)
    }

    /// The member with notices of what was passed over, or else one more of `failures`.
    fn try_member(&mut self, index: usize, failures: &mut Vec<Error>) -> Option<Opened> {
        match self.open_member(index) {
            Ok(mut opened) => {
                let notices =
                    failures.iter().map(|it| Diagnostic::note(Code::Archive, it.to_string()));
                opened.notices.extend(notices);
                Some(opened)
            }
            Err(error) => {
                failures.push(error);
                failures.truncate(MOST_NAMES_SHOWN);
                None
            }
        }
    }

    fn open_member(&mut self, index: usize) -> Result<Opened> {
        let name = &self.files[index].0;
        let whole_name = format!("{}/{name}", self.name);
        let bytes = self.unpack(index, MOST_BYTES).map_err(|it| it.in_file(&whole_name))?;
        let mut opened = open::unpacked(&whole_name, &bytes)?;
        let (prefix, own_path) = name.split_at(name.rfind('/').map_or(0, |slash| slash + 1));
        if let Content::Text(_) | Content::Recording(_) = opened.content {
            let mut folder = ZipFolder { zip: self, prefix, read: vec![(own_path.into(), bytes)] };
            opened = opened.with_companions(own_path, &mut folder)?;
            opened.packed_files = folder.read;
        }
        let mut folder = ZipFolder { zip: self, prefix, read: Vec::new() };
        opened.find_symbols(own_path, &mut folder);

        let taken = opened.packed_files.iter().chain(&folder.read);
        let taken =
            taken.filter_map(|(path, _)| Some(path_from(prefix, path)?.to_ascii_lowercase()));
        let taken: HashSet<_> = taken.collect();
        let mut others = self
            .files
            .iter()
            .filter(|it| it.0 != *name && !taken.contains(&it.0.to_ascii_lowercase()));
        let names: Vec<_> =
            others.by_ref().take(MOST_NAMES_SHOWN).map(|it| format!("\"{}\"", it.0)).collect();
        if !names.is_empty() {
            let more = match others.count() {
                0 => String::new(),
                count => format!(" and {count} more"),
            };
            let message = format!("took \"{name}\", and passed over {}{more}", names.join(", "));
            opened.notices.push(Diagnostic::note(Code::Archive, message).in_file(self.name));
        }
        Ok(opened)
    }
}
