//! All that reaches the terminal goes through here, so that no control code from a file does.

use std::io::{self, Write};

use crate::diagnostic::{Diagnostic, Remedy, Setting};
use crate::error::{Error, Result};
use crate::files;

/// To standard output. A reader that has gone, as `head` does, is no error.
pub fn result(text: &str) -> Result<()> {
    bytes(harmless(text).as_bytes())
}

pub fn json(value: &serde_json::Value) -> Result<()> {
    // JSON may hold these control characters raw, and a terminal may not.
    let mut text = format!("{value:#}\n");
    for control in '\x7F'..='\u{9F}' {
        text = text.replace(control, &format!("\\u{:04x}", u32::from(control)));
    }
    result(&text)
}

/// To standard output, unchanged. It is only for output that goes to a file or a pipe.
pub fn bytes(bytes: &[u8]) -> Result<()> {
    let mut output = io::stdout().lock();
    match output.write_all(bytes).and_then(|()| output.flush()) {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => Err(Error::in_file(
            "standard output",
            format!("cannot be written: {}", files::reason(&error)),
        )),
        _ => Ok(()),
    }
}

/// To standard error, with a line end. Says whether anyone is still reading.
pub fn log(text: &str) -> bool {
    io::stderr().write_all((harmless(text.trim_end()) + "\n").as_bytes()).is_ok()
}

/// To standard error, with a blank line after each that takes several.
pub fn report<'a>(diagnostics: impl IntoIterator<Item = &'a Diagnostic>) {
    let mut gap = "";
    for diagnostic in diagnostics {
        log(&format!("{gap}{}", with_option(diagnostic)));
        gap = if diagnostic.span.is_some() { "\n" } else { "" };
    }
}

/// On the command line, a remedy is an option.
pub fn with_option(diagnostic: &Diagnostic) -> Diagnostic {
    let Some(Remedy { setting, effect }) = diagnostic.remedy else { return diagnostic.clone() };
    let option = match setting {
        Setting::Machine(model) => format!("--machine {}", model.option_name()),
        Setting::RomFix(fix) => format!("--rom-fix {}", fix.name()),
        Setting::Rom => "--rom".into(),
        Setting::Switch(name) => format!("--{name}"),
        Setting::AddRoms => "typein roms add PATH".into(),
        Setting::Overwrite => "--overwrite".into(),
    };
    let other_help = diagnostic.help.iter().map(|help| format!("; {help}")).collect::<String>();
    diagnostic.clone().with_help(format!("`{option}` {effect}{other_help}"))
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
