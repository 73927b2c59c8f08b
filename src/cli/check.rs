//! `typein check`.

use std::path::Path;

use super::args::{CheckArgs, CheckFormat};
use super::{Status, terminal};
use crate::basic::{Diagnostic, Listing, Source};
use crate::error::Result;
use crate::files::{Content, Opened};

pub fn check(args: &CheckArgs) -> Result<Status> {
    let (mut status, mut json) = (Status::Done, Vec::new());
    for path in &args.files {
        let (source, diagnostics) = examine(path, args);
        if diagnostics.iter().any(|it| it.is_error() || args.strict) {
            status = Status::Unusable;
        }
        for diagnostic in &diagnostics {
            match args.format {
                CheckFormat::Text => _ = terminal::notice(&diagnostic.render(&source)),
                CheckFormat::Json => json.push(diagnostic.to_json(&source)),
            }
        }
    }
    if args.format == CheckFormat::Json {
        // JSON may hold these control characters raw, and a terminal may not.
        let escaped = |it: char| {
            if ('\x7F'..='\u{9F}').contains(&it) {
                format!("\\u{:04x}", u32::from(it))
            } else {
                it.into()
            }
        };
        terminal::result(
            &format!("{:#}\n", serde_json::Value::from(json))
                .chars()
                .map(escaped)
                .collect::<String>(),
        )?;
    }
    Ok(status)
}

/// Of anything but a listing, all that can be said is whether it is whole.
fn examine(path: &Path, args: &CheckArgs) -> (Source, Vec<Diagnostic>) {
    let name = path.display().to_string();
    let diagnostics = match Opened::open(path).map(|opened| opened.content) {
        Ok(Content::Text(source)) => {
            let listing = Listing::read(source, args.reading.setup().read_options());
            if let Some(notice) = &listing.notice {
                terminal::notice(&format!("note: {name}: {notice}"));
            }
            return (listing.source, listing.diagnostics);
        }
        Ok(Content::Tape(file)) => {
            let damage = file.damage.map(|it| Diagnostic::error("file", it));
            damage
                .into_iter()
                .chain(file.warnings.into_iter().map(|it| Diagnostic::warning("file", it)))
                .collect()
        }
        Ok(_) => Vec::new(),
        Err(error) => {
            let message = error.to_string();
            vec![Diagnostic::error(
                "file",
                message.strip_prefix(&format!("{name}: ")).unwrap_or(&message),
            )]
        }
    };
    (Source::new(name, String::new()), diagnostics)
}
