//! The header that the +3 and the Next put in front of what they save to disk.

use super::bytes::{Bytes, Result, words};
use super::{FileKind, SavedFile};

pub const MAGIC: &[u8] = b"PLUS3DOS\x1A";
const HEADER_SIZE: usize = 128;

/// The file has no name. If it is cut short, it has what is there, and that for its damage.
pub fn read(file: &[u8]) -> Result<SavedFile> {
    let mut bytes = Bytes::new(file);
    let mut header = bytes.section(HEADER_SIZE)?;
    let [.., number] = header.array::<16>()?;
    let [length, fields @ ..] = header.words::<3>()?;
    let (true, Some(kind)) = (file.starts_with(MAGIC), FileKind::of_fields(number, fields)) else {
        return Err("it has no +3DOS header of a program, an array or CODE".into());
    };
    let (data, damage) = match bytes.take(length.into()) {
        Ok(data) => (data, None),
        Err(fault) => (bytes.rest(), Some(fault)),
    };
    Ok(SavedFile { kind: Some(kind), damage, ..SavedFile::of_bytes(data.into()) })
}

pub fn write(file: &SavedFile) -> Vec<u8> {
    let Some((number, [first, second])) = file.kind.map(FileKind::fields) else {
        return file.data.clone();
    };
    let size = ((HEADER_SIZE + file.data.len()) as u32).to_le_bytes();
    let fields = words(&[file.data.len() as u16, first, second]);
    let mut bytes = [MAGIC, &[1, 0], &size, &[number], &fields].concat();
    bytes.resize(HEADER_SIZE - 1, 0);
    bytes.push(bytes.iter().fold(0, |sum: u8, &byte| sum.wrapping_add(byte)));
    bytes.extend(&file.data);
    bytes
}
