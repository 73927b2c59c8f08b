//! All that reaches the terminal goes through here, so that no control code from a file does.

use std::io::{self, Write};

use crate::error::{Error, Result};
use crate::files;

/// To standard output. A reader that has gone, as `head` does, is no error.
pub fn result(text: &str) -> Result<()> {
    let mut output = io::stdout().lock();
    match output.write_all(harmless(text).as_bytes()).and_then(|()| output.flush()) {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => Err(Error::in_file(
            "standard output",
            format!("cannot be written: {}", files::reason(&error)),
        )),
        _ => Ok(()),
    }
}

/// To standard error, with a line end. Says whether anyone is still reading.
pub fn notice(text: &str) -> bool {
    io::stderr().write_all((harmless(text.trim_end()) + "\n").as_bytes()).is_ok()
}

pub fn error(error: &Error) {
    notice(&error.with_severity());
}

fn harmless(text: &str) -> String {
    let is_harmful = |character: char| character.is_control() && !matches!(character, '\n' | '\t');
    if !text.contains(is_harmful) {
        return text.into();
    }
    text.chars()
        .map(|it| if is_harmful(it) { format!("\\{{{}}}", u32::from(it)) } else { it.into() })
        .collect()
}
