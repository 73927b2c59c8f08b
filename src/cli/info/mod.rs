//! `typein info`.

mod machines;
mod media;

use std::path::Path;

use serde_json::{Value, json};

use super::args::{CheckFormat, InfoArgs};
use super::{Status, check, terminal};
use crate::basic::{Listing, Program, console};
use crate::diagnostic::Diagnostic;
use crate::error::{Error, Result};
use crate::files;
use crate::formats::Content;
use crate::machine::Model;

/// What there is to say of a file, for a person and for a program.
struct Description {
    /// The first says what it is.
    lines: Vec<String>,
    fields: Value,
}

pub fn info(args: &InfoArgs) -> Result<Status> {
    let mut status = Status::Done;
    let mut entries = Vec::new();
    for (index, path) in args.files.iter().enumerate() {
        let mut findings = Vec::new();
        let outcome = describe(path, args, &mut findings);
        let found =
            outcome.inspect_err(|error| findings.extend_from_slice(error.diagnostics())).ok();
        if findings.iter().any(Diagnostic::is_error) {
            status = Status::Unusable;
        }
        if args.format == CheckFormat::Json {
            let mut entry = found.map_or(json!({ "kind": null }), |(_, it)| it.fields);
            entry["file"] = path.to_string_lossy().into();
            entry["findings"] = findings.iter().map(check::to_json).collect();
            entries.push(entry);
            continue;
        }
        if let Some((name, Description { lines, .. })) = found {
            let gap = if index > 0 { "\n" } else { "" };
            terminal::result(&format!("{gap}{name}: {}\n", lines.join("\n")))?;
        }
        terminal::report(&findings);
    }
    if args.format == CheckFormat::Json {
        terminal::json(&entries.into())?;
    }
    Ok(status)
}

/// Its name, which may be that of an archive's member, and what it is.
fn describe(
    path: &Path,
    args: &InfoArgs,
    findings: &mut Vec<Diagnostic>,
) -> Result<(String, Description)> {
    let opened = files::open(path)?;
    if args.files.len() == 1 && !matches!(opened.content, Content::Text(_)) {
        let option = args.reading.setup().values().first().map(|it| it.name);
        let unused =
            option.map(|it| format!("`--{it}` does not apply here: it is for reading a listing"));
        unused.map_or(Ok(()), |it| Err(Error::input(it)))?;
    }
    findings.extend(opened.all_notices());
    let description = match &opened.content {
        Content::Text(source) => {
            let listing = Listing::read(source.clone(), &args.reading.setup());
            if let Err(error) = listing.require_no_errors() {
                findings.extend_from_slice(error.diagnostics());
            }
            text(listing, args.reading.machine)
        }
        Content::Program(it) => {
            let (lines, fields) = program(it, it.model());
            let lines = [vec!["tokenized BASIC program".into()], lines].concat();
            Description { lines, fields: json!({ "kind": "program", "program": fields }) }
        }
        Content::Tape(file) => media::tape(file),
        Content::Disk(disk) => media::disk(disk),
        Content::Recording(recording) => machines::recording(recording),
        Content::Snapshot(it) => machines::snapshot(it),
        Content::Cartridge(chunks) => machines::cartridge(chunks),
        Content::Screen(screen) => Description {
            lines: vec![format!("screen, {} bytes", screen.len())],
            fields: json!({ "kind": "screen", "length": screen.len() }),
        },
        Content::Picture(_) => Description {
            lines: vec!["picture, from which `typein scan` can read a listing".into()],
            fields: json!({ "kind": "picture" }),
        },
    };
    Ok((opened.name, description))
}

fn text(listing: Listing, named: Option<Model>) -> Description {
    let model =
        named.or(listing.directives.setup.model).or(listing.needed_model.map(|it| it.model));
    let (program_lines, program_fields) = program(&listing.program, listing.model);
    let mut lines = vec!["BASIC listing".into(), format!("dialect: {}", listing.dialect)];
    lines.extend(model.map(|model| format!("machine: {model}")));
    lines.extend(program_lines);
    lines.extend(listing.notice);
    let fields = json!({
        "kind": "listing",
        "dialect": listing.dialect.to_string(),
        "machine": model.map(Model::option_name),
        "program": program_fields,
    });
    Description { lines, fields }
}

fn program(program: &Program, model: Model) -> (Vec<String>, Value) {
    let numbers: Vec<u16> = program.lines().map(|line| line.number).collect();
    let range = numbers
        .first()
        .zip(numbers.last())
        .map(|(first, last)| format!(", from {first} to {last}"));
    let mut lines = vec![
        format!("lines: {}{}", numbers.len(), range.unwrap_or_default()),
        format!(
            "size: {} bytes, of the {} that there is room for",
            program.bytes.len(),
            console::room(model)
        ),
    ];
    lines.extend(program.longest_line().map(|(number, length)| {
        format!("longest line: {number}, {length} characters with its number, and a keyword as one")
    }));
    lines.extend(
        (!program.variables.is_empty())
            .then(|| format!("variables: {} bytes", program.variables.len())),
    );
    lines.extend(program.autostart.map(|line| format!("autostart: {line}")));
    let fields = json!({
        "lines": numbers.len(),
        "first_line": numbers.first(),
        "last_line": numbers.last(),
        "size": program.bytes.len(),
        "variables_size": program.variables.len(),
        "autostart": program.autostart,
    });
    (lines, fields)
}
