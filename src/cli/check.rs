//! `typein check`.

use std::path::Path;

use super::args::{CheckArgs, CheckFormat};
use super::{Status, terminal};
use crate::basic::Listing;
use crate::diagnostic::{Code, Diagnostic};
use crate::error::Result;
use crate::files;
use crate::formats::{Content, Opened};

/// A tape can hold a million programs, and each warning keeps the text of its own.
const MOST_WARNINGS: usize = 1000;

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

fn examine(path: &Path, args: &CheckArgs) -> Vec<Diagnostic> {
    let options = args.reading.setup().read_options();
    let findings = |listing: Listing| {
        let advice = if args.pedantic { listing.advice() } else { Vec::new() };
        [listing.diagnostics, advice].concat()
    };
    let opened = match files::open(path).inspect(|opened| terminal::report(&opened.notices)) {
        Ok(Opened { content: Content::Text(source), .. }) => {
            let listing = Listing::read(source, &args.reading.setup());
            terminal::report(listing.layout_note().iter().chain(&listing.machine_note()));
            return findings(listing);
        }
        Ok(opened) => opened,
        Err(error) => return error.diagnostics().into(),
    };
    let mut diagnostics = Vec::new();
    if let Content::Tape(file) = &opened.content {
        let damage = file.damage.iter().map(|it| Diagnostic::error(Code::File, it));
        let warnings = file.warnings.iter().map(|it| Diagnostic::warning(Code::File, it));
        diagnostics.extend(damage.chain(warnings).map(|it| it.in_file(path.display())));
    }
    for listing in opened.stored_listings(options, usize::MAX) {
        if diagnostics.len() > MOST_WARNINGS {
            let message = "there are too many warnings; this program and the rest are not checked";
            diagnostics.push(Diagnostic::warning(Code::TooBig, message).in_source(&listing.source));
            break;
        }
        diagnostics.extend(findings(listing));
    }
    diagnostics
}

fn to_json(diagnostic: &Diagnostic) -> serde_json::Value {
    let position = diagnostic.position().unwrap_or((1, 1)..(1, 1));
    let edit = diagnostic.edit().map(|(place, text)| {
        serde_json::json!({
            "line": place.start.0,
            "column": place.start.1,
            "end_line": place.end.0,
            "end_column": place.end.1,
            "text": text,
        })
    });
    serde_json::json!({
        "file": diagnostic.file(),
        "line": position.start.0,
        "column": position.start.1,
        "end_line": position.end.0,
        "end_column": position.end.1,
        "severity": diagnostic.severity.to_string(),
        "code": diagnostic.code(),
        "message": diagnostic.message,
        "help": terminal::with_option(diagnostic).help,
        "edit": edit,
    })
}
