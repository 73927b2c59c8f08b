//! A file of bytes, as SAVE CODE and SAVE SCREEN$ put it on a tape.

use super::header::{Header, HeaderKind, files};
use crate::basic::charset;
use crate::formats::bytes::Result;
use crate::formats::plus3dos;
use crate::machine::SCREEN_SIZE;
use crate::machine::tape::{Tape, framed};

const SCREEN_START: u16 = 0x4000;
/// The first byte of its header.
const KIND: u8 = 3;

#[derive(Clone)]
pub struct CodeFile {
    name: [u8; 10],
    pub start: u16,
    pub bytes: Vec<u8>,
}

impl CodeFile {
    pub fn of_screen(bytes: Vec<u8>) -> Self {
        Self { name: tape_name(""), start: SCREEN_START, bytes }
    }

    /// Plain bytes, or those after a header that has their address: +3DOS's, or a tape's as in BASin's `.bsc`.
    pub fn of_file(file: &[u8], address: Option<u16>) -> Result<Self> {
        let is_hex_record = |row: &[u8]| matches!(row.trim_ascii(), [b':', digits @ ..] if digits.len() >= 10 && digits.iter().all(u8::is_ascii_hexdigit));
        if file.split(|&byte| byte == b'\n').next().is_some_and(is_hex_record) {
            return Err("it is Intel HEX text; have the assembler write plain bytes".into());
        } else if file.starts_with(b"\x1F\x8B\x08") || file.starts_with(b"PK\x03\x04") {
            return Err("it is an archive; unpack it first".into());
        }
        let (own_address, bytes) = match file.split_first_chunk::<17>() {
            _ if file.starts_with(plus3dos::MAGIC) => {
                plus3dos::code(file).map(|(address, bytes)| (Some(address), bytes))?
            }
            Some((&[KIND, .., l0, l1, a0, a1, _, _], rest))
                if usize::from(u16::from_le_bytes([l0, l1])) == rest.len() =>
            {
                (Some(u16::from_le_bytes([a0, a1])), rest)
            }
            _ => (None, file),
        };
        let start = address.or(own_address).ok_or("it does not say which address it is for")?;
        match bytes.len() {
            0 => Err("the file is empty".into()),
            // A block's length counts its flag and checksum too.
            length if usize::from(start) + length > 0x10000 || length > 0xFFFD => {
                Err(format!("its {length} bytes do not fit in memory from address {start}").into())
            }
            _ => Ok(Self { name: tape_name(""), start, bytes: bytes.into() }),
        }
    }

    /// Each such file on a tape, in order.
    pub fn all_on(tape: &Tape) -> impl Iterator<Item = Self> {
        files(tape).filter_map(|(_, header, data)| {
            let HeaderKind::Code { start } = header.kind else { return None };
            Some(Self { name: header.name, start, bytes: data.into() })
        })
    }

    pub fn named(self, name: &str) -> Self {
        Self { name: tape_name(name), ..self }
    }

    pub fn is_named(&self, name: &str) -> bool {
        self.name == tape_name(name)
    }

    pub fn is_screen(&self) -> bool {
        self.start == SCREEN_START && self.bytes.len() == SCREEN_SIZE
    }

    /// The header and the data.
    pub fn blocks(&self) -> [Vec<u8>; 2] {
        let kind = HeaderKind::Code { start: self.start };
        let header = Header { name: self.name, length: self.bytes.len() as u16, kind };
        [header.block(), framed(0xFF, &self.bytes)]
    }
}

/// LOAD, too, looks only at the first ten characters of a name.
fn tape_name(name: &str) -> [u8; 10] {
    let mut codes = name.chars().filter_map(charset::from_unicode);
    std::array::from_fn(|_| codes.next().unwrap_or(b' '))
}
