//! The machine code or data in a file that a user offers as such.

use std::path::Path;

use super::bytes::Result;
use super::extension;
use super::open::text;
use super::tape::{CodeFile, TapeFile, TapeFormat};
use crate::basic::is_assembly;

/// The most that one program may have.
pub const MOST_FILES: usize = 200;

/// Plain bytes, or each CODE file on a tape. An assembler may put a loader there too, which is left out.
pub fn code_files(path: &str, bytes: &[u8], address: Option<u16>) -> Result<Vec<CodeFile>> {
    let one = |bytes| CodeFile::of_file(bytes, address).map(|it| vec![it]);
    let tape = TapeFormat::of(bytes).and_then(|format| TapeFile::read(bytes, format).ok());
    let on_tape = tape.iter().flat_map(|it| CodeFile::all_on(&it.tape));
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
        ([only], _) => return one(&only.bytes),
        _ => "it has several CODE files, so leave the address out, and each keeps its own",
    };
    Err(cause.into())
}
