//! A BASIC program as the +3 and the Next save it to disk.

use super::bytes::{Bytes, Result};
use crate::basic::Program;

pub const MAGIC: &[u8] = b"PLUS3DOS\x1A";

pub fn read(file: &[u8]) -> Result<Program> {
    let mut bytes = Bytes::new(file);
    let mut header = bytes.section(128)?;
    header.take(15)?;
    if header.u8()? != 0 {
        return Err("this +3DOS file holds code or data, not a BASIC program".into());
    }
    let [length, autostart, program_length] = header.words()?;
    Ok(Program::from_saved(bytes.take(length.into())?, program_length, autostart))
}
