//! The machine code or data in a file that a user offers as such.

use std::path::Path;

use super::bytes::Result;
use super::open::text;
use super::tape::{self, TapeFile, TapeFormat};
use super::{SavedFile, extension, plus3dos};
use crate::basic::is_assembly;

/// The most that one program may have.
pub const MOST_FILES: usize = 200;

/// Plain bytes, or each CODE file on a tape. An assembler may put a loader there too, which is left out.
pub fn code_files(path: &str, bytes: &[u8], address: Option<u16>) -> Result<Vec<SavedFile>> {
    let one = |bytes| code_file(bytes, address).map(|it| vec![it]);
    let tape = TapeFormat::of(bytes).and_then(|format| TapeFile::read(bytes, format).ok());
    let on_tape = tape
        .iter()
        .flat_map(|it| tape::files(&it.tape))
        .map(|it| it.1)
        .filter(|it| it.start().is_some());
    let on_tape: Vec<_> = on_tape.take(MOST_FILES + 1).collect();
    let ending = &extension(Path::new(path))[..];
    let is_source = ending == "asm" || text(path, bytes).is_ok_and(|it| is_assembly(&it.text));
    let cause = match (&on_tape[..], tape.and_then(|it| it.damage)) {
        ([], _) if matches!(ending, "tap" | "tzx" | "pzx") => {
            "it is not a tape with a CODE file on it"
        }
        ([], _) if is_source => "it is assembly source; name what an assembler makes of it",
        ([], _) => return one(bytes),
        (_, Some(damage)) => return Err(damage),
        _ if on_tape.len() > MOST_FILES => &format!("it has more than {MOST_FILES} CODE files"),
        _ if address.is_none() => return Ok(on_tape),
        ([only], _) => return one(&only.data),
        _ => "it has several CODE files, so leave the address out, and each keeps its own",
    };
    Err(cause.into())
}

/// Plain bytes, or those after a header that has their address: +3DOS's, or a tape's as in BASin's `.bsc`.
pub fn code_file(file: &[u8], address: Option<u16>) -> Result<SavedFile> {
    const CODE: u8 = 3;
    let is_hex_record = |row: &[u8]| match row.trim_ascii() {
        [b':', digits @ ..] => digits.len() >= 10 && digits.iter().all(u8::is_ascii_hexdigit),
        _ => false,
    };
    if file.split(|&byte| byte == b'\n').next().is_some_and(is_hex_record) {
        return Err("it is Intel HEX text; have the assembler write plain bytes".into());
    } else if file.starts_with(b"\x1F\x8B\x08") || file.starts_with(b"PK\x03\x04") {
        return Err("it is an archive; unpack it first".into());
    }
    let (own_address, bytes) = match file.split_first_chunk::<17>() {
        _ if file.starts_with(plus3dos::MAGIC) => {
            let saved = plus3dos::read(file)?.whole()?;
            (Some(saved.start().ok_or("this +3DOS file is not CODE")?), saved.data)
        }
        Some((&[CODE, .., l0, l1, a0, a1, _, _], rest))
            if usize::from(u16::from_le_bytes([l0, l1])) == rest.len() =>
        {
            (Some(u16::from_le_bytes([a0, a1])), rest.into())
        }
        _ => (None, file.into()),
    };
    let start = address.or(own_address).ok_or("it does not say which address it is for")?;
    match bytes.len() {
        0 => Err("the file is empty".into()),
        // A block's length counts its flag and checksum too.
        length if usize::from(start) + length > 0x10000 || length > 0xFFFD => {
            Err(format!("its {length} bytes do not fit in memory from address {start}").into())
        }
        _ => Ok(SavedFile::of_code(start, bytes)),
    }
}
