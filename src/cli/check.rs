//! `typein check`.

use std::path::Path;

use super::args::{CheckArgs, CheckFormat};
use super::{Status, terminal};
use crate::basic::Listing;
use crate::diagnostic::Diagnostic;
use crate::error::Result;
use crate::files::{Content, Opened};

pub fn check(args: &CheckArgs) -> Result<Status> {
    let (mut status, mut json) = (Status::Done, Vec::new());
    for path in &args.files {
        let diagnostics = examine(path, args);
        if diagnostics.iter().any(|it| it.is_error() || args.strict) {
            status = Status::Unusable;
        }
        match args.format {
            CheckFormat::Text => terminal::report(&diagnostics),
            CheckFormat::Json => json.extend(diagnostics.iter().map(to_json)),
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
fn examine(path: &Path, args: &CheckArgs) -> Vec<Diagnostic> {
    let name = path.display();
    let opened = Opened::open(path).inspect(|opened| terminal::report(&opened.notices));
    match opened.map(|opened| opened.content) {
        Ok(Content::Text(source)) => {
            let listing = Listing::read(source, args.reading.setup().read_options());
            terminal::report(&listing.layout_note());
            listing.diagnostics
        }
        Ok(Content::Tape(file)) => {
            let damage = file.damage.map(|it| Diagnostic::error("file", it));
            let warnings = file.warnings.into_iter().map(|it| Diagnostic::warning("file", it));
            damage.into_iter().chain(warnings).map(|it| it.in_file(&name)).collect()
        }
        Ok(_) => Vec::new(),
        Err(error) => error.diagnostics().into(),
    }
}

fn to_json(diagnostic: &Diagnostic) -> serde_json::Value {
    let position = diagnostic.position().unwrap_or((1, 1)..(1, 1));
    serde_json::json!({
        "file": diagnostic.file(),
        "line": position.start.0,
        "column": position.start.1,
        "end_line": position.end.0,
        "end_column": position.end.1,
        "severity": diagnostic.severity.to_string(),
        "code": diagnostic.code,
        "message": diagnostic.message,
        "help": terminal::with_option(diagnostic).help,
    })
}
