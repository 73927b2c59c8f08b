//! Diagnostics, in the page's words.

use crate::diagnostic::{Code, Diagnostic};
use crate::error::Error;
use crate::player::{file_name, in_sentences, sentence};

/// The usual help for a missing ROM names a command, which a visitor does not have.
pub fn for_page(diagnostic: &Diagnostic) -> Diagnostic {
    match diagnostic.code {
        Code::MissingRom => diagnostic.clone().with_help(
            "open the ROM files here, or drop them on the page, and this browser keeps them",
        ),
        _ => diagnostic.clone(),
    }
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
