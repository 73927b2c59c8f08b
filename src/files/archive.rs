//! ZIP and gzip.

use std::io::{Cursor, Read};
use std::path::Path;

use flate2::read::MultiGzDecoder;
use zip::ZipArchive;

use super::extension;
use crate::formats::MOST_BYTES;
use crate::formats::tape::TapeFormat;

/// What to take from an archive of several files, best first.
const WANTED: [&str; 8] = ["tzx", "tap", "pzx", "szx", "z80", "sna", "bas", "scr"];

/// The name and bytes of what an archive holds; none if it is not one.
pub fn unpack(name: &str, bytes: &[u8]) -> Result<Option<(String, Vec<u8>)>, String> {
    if bytes.starts_with(&[0x1F, 0x8B, 0x08]) {
        Ok(Some((name.into(), within_limit(MultiGzDecoder::new(bytes))?)))
    } else if bytes.starts_with(b"PK\x03\x04") || bytes.starts_with(b"PK\x05\x06") {
        zip_member(bytes).map(|(member, bytes)| Some((format!("{name}/{member}"), bytes)))
    } else {
        Ok(None)
    }
}

fn zip_member(bytes: &[u8]) -> Result<(String, Vec<u8>), String> {
    const MOST_MEMBERS_TRIED: usize = 200;
    let damaged = |error| format!("the archive cannot be read: {error}");
    let mut archive = ZipArchive::new(Cursor::new(bytes)).map_err(damaged)?;
    let mut members = Vec::new();
    for index in 0..archive.len().min(MOST_MEMBERS_TRIED) {
        let mut member = archive.by_index(index).map_err(damaged)?;
        let name = String::from_utf8_lossy(member.name_raw()).into_owned();
        if member.is_dir() || name.starts_with("__MACOSX") {
            continue;
        }
        let mut start = Vec::new();
        member.by_ref().take(32).read_to_end(&mut start).map_err(|error| damaged(error.into()))?;
        let by_name = WANTED.iter().position(|&wanted| wanted == extension(Path::new(&name)));
        members.push((
            TapeFormat::of(&start).is_none(),
            by_name.unwrap_or(WANTED.len()),
            name,
            index,
        ));
    }
    let (.., name, index) = members.into_iter().min().ok_or("the archive is empty")?;
    Ok((name, within_limit(archive.by_index(index).map_err(damaged)?)?))
}

fn within_limit(unpacker: impl Read) -> Result<Vec<u8>, String> {
    let mut bytes = Vec::new();
    match unpacker.take(MOST_BYTES as u64 + 1).read_to_end(&mut bytes) {
        Ok(..=MOST_BYTES) => Ok(bytes),
        Ok(_) => Err(format!("it unpacks to more than the limit of {} MiB", MOST_BYTES >> 20)),
        Err(error) => {
            Err(format!("the archive is damaged after {} unpacked bytes: {error}", bytes.len()))
        }
    }
}
