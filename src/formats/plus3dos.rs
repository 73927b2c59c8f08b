//! A BASIC program, a screen or code, as the +3 and the Next save them to disk.

use super::bytes::{Bytes, Result};
use crate::basic::Program;
use crate::machine::SCREEN_SIZE;

pub const MAGIC: &[u8] = b"PLUS3DOS\x1A";

pub enum DiskFile<'a> {
    Program(Program),
    Screen(&'a [u8]),
}

const PROGRAM: u8 = 0;
const CODE: u8 = 3;

/// Its kind, the two numbers that depend on that, and its data.
fn parts(file: &[u8]) -> Result<(u8, [u16; 2], &[u8])> {
    let mut bytes = Bytes::new(file);
    let mut header = bytes.section(128)?;
    let [.., kind] = header.array::<16>()?;
    let [length, numbers @ ..] = header.words::<3>()?;
    Ok((kind, numbers, bytes.take(length.into())?))
}

pub fn read(file: &[u8]) -> Result<DiskFile<'_>> {
    match parts(file)? {
        (PROGRAM, [autostart, length], data) => {
            Ok(DiskFile::Program(Program::from_saved(data, length, autostart)))
        }
        (CODE, _, data) if data.len() == SCREEN_SIZE => Ok(DiskFile::Screen(data)),
        _ => Err("this +3DOS file holds code or data, not a BASIC program or a screen".into()),
    }
}

/// The address and the bytes of a CODE file.
pub fn code(file: &[u8]) -> Result<(u16, &[u8])> {
    match parts(file)? {
        (CODE, [address, _], data) => Ok((address, data)),
        _ => Err("this +3DOS file is not CODE".into()),
    }
}
