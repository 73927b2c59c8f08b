//! The part of `typein convert` that puts pictures and plain bytes on a tape, and takes bytes off one.

use std::path::Path;

use super::args::ConvertArgs;
use super::terminal;
use crate::basic::charset;
use crate::diagnostic::{Code, Diagnostic};
use crate::driver::Target;
use crate::error::{Error, Result};
use crate::files;
use crate::formats::tape::{CodeFile, Header};
use crate::formats::{self, Content, Opened, png, screens};

/// Anything that can be run, or a PNG as a screen.
pub fn open(path: &Path, bytes: &[u8]) -> Result<Opened> {
    if bytes.starts_with(png::MAGIC) {
        let (screen, clash) =
            screens::read(bytes).map_err(|it| Error::in_file(path.display(), it))?;
        let mut opened = Opened::new(&path.display().to_string(), Content::Screen(screen));
        opened
            .notices
            .extend(clash.map(|it| Diagnostic::warning(Code::File, it).in_file(path.display())));
        return Ok(opened);
    }
    files::open_bytes(path, bytes).map_err(|error| match error.diagnostics() {
        [only] if formats::extension(path) == "bin" => {
            only.clone().with_help("`--code ADDRESS` puts plain bytes on a tape").into()
        }
        _ => error,
    })
}

pub fn checked_name(name: &str) -> Result<Vec<u8>> {
    let codes: Option<Vec<u8>> = name.chars().map(charset::from_unicode).collect();
    codes.filter(|codes| codes.len() <= 10).ok_or_else(|| {
        Error::input(format!("--name {name:?}: a name is up to 10 of the Spectrum's characters"))
    })
}

pub fn code_blocks(bytes: &[u8], address: u16, args: &ConvertArgs) -> Result<Vec<Vec<u8>>> {
    let code = CodeFile::of_file(bytes, Some(address));
    named_blocks(code.map_err(|cause| Error::in_file(args.input.display(), cause))?, args)
}

pub fn named_blocks(code: CodeFile, args: &ConvertArgs) -> Result<Vec<Vec<u8>>> {
    args.name.as_deref().map(checked_name).transpose()?;
    let name = args.name.clone().unwrap_or_else(|| Target::File(args.input.clone()).stem());
    Ok(code.named(&name).blocks().into())
}

/// The bytes of one of a tape's CODE files. Their address would be lost, so a notice gives it.
pub fn code_on_tape(Opened { name, content, .. }: Opened, args: &ConvertArgs) -> Result<Vec<u8>> {
    let Content::Tape(file) = content else {
        return Err(Error::in_file(name, "it is not a tape, so there is no CODE to take from it"));
    };
    let all = || CodeFile::all_on(&file.tape);
    let usual = || all().position(|code| !code.is_screen()).unwrap_or(0);
    let index = args.file.map_or_else(usual, |number| usize::from(number) - 1);
    let which = args.file.map(|number| format!(" number {number}")).unwrap_or_default();
    let code = all().nth(index);
    let code =
        code.ok_or_else(|| Error::in_file(&name, format!("there is no CODE file{which} in it")))?;
    let header = Header::of(&code.blocks()[0]).map(|it| it.to_string()).unwrap_or_default();
    let message = format!("this is CODE file {} of {}: {header}", index + 1, all().count());
    let note = Diagnostic::note(Code::Choice, message).in_file(&name);
    terminal::report([&if all().count() > 1 {
        note.with_help("`--file N` takes another")
    } else {
        note
    }]);
    Ok(code.bytes)
}
