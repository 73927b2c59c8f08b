//! A BASIC program or a screen, as the +3 and the Next save them to disk.

use super::bytes::{Bytes, Result};
use crate::basic::Program;
use crate::machine::SCREEN_SIZE;

pub const MAGIC: &[u8] = b"PLUS3DOS\x1A";

pub enum DiskFile<'a> {
    Program(Program),
    Screen(&'a [u8]),
}

pub fn read(file: &[u8]) -> Result<DiskFile<'_>> {
    const PROGRAM: u8 = 0;
    const CODE: u8 = 3;
    let mut bytes = Bytes::new(file);
    let mut header = bytes.section(128)?;
    header.take(15)?;
    let kind = header.u8()?;
    let [length, autostart, program_length] = header.words()?;
    match (kind, usize::from(length)) {
        (PROGRAM, length) => Ok(DiskFile::Program(Program::from_saved(
            bytes.take(length)?,
            program_length,
            autostart,
        ))),
        (CODE, SCREEN_SIZE) => bytes.take(SCREEN_SIZE).map(DiskFile::Screen),
        _ => Err("this +3DOS file holds code or data, not a BASIC program or a screen".into()),
    }
}
