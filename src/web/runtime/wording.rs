//! Diagnostics, in the page's words.

use crate::diagnostic::{Code, Diagnostic};
use crate::error::Error;
use crate::player::{file_name, in_sentences, sentence};

/// In the page, missing ROMs are supplied by opening them.
pub fn for_page(diagnostic: &Diagnostic) -> Diagnostic {
    if diagnostic.code != Code::MissingRom {
        return diagnostic.clone();
    }
    let how = "open the ROM files here, or drop them on the page, and this browser keeps them";
    let which = diagnostic.help().map(|help| format!(". {}", sentence(help)));
    diagnostic.clone().with_help(format!("{how}{}", which.unwrap_or_default()))
}

pub fn notice_text(diagnostic: &Diagnostic) -> String {
    in_sentences(&for_page(diagnostic))
}

/// The first thing that is wrong, in plain sentences.
pub fn in_words(error: &Error) -> String {
    let first = for_page(&error.diagnostics()[0]);
    let row = first.position().map(|it| format!(", row {}", it.start.0)).unwrap_or_default();
    let place = first.file().map(|file| format!("{}{row}: ", file_name(file)));
    let parts = [Some(first.message()), first.help()].into_iter().flatten().map(sentence);
    let parts = parts.map(|it| if it.ends_with('?') { it } else { it + "." });
    place.unwrap_or_default() + &parts.collect::<Vec<_>>().join(" ")
}
