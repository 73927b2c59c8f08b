//! `typein check`.

use std::collections::HashSet;
use std::ops::Range;
use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use super::args::{CheckArgs, CheckFormat};
use super::{Status, terminal};
use crate::basic::Listing;
use crate::diagnostic::{Code, Diagnostic, Severity};
use crate::error::Result;
use crate::files::{Project, Projects};
use crate::formats::{Content, Opened, disk};

/// A tape can hold a million programs, and each warning keeps the text of its own.
const MOST_WARNINGS: usize = 1000;

pub fn check(args: &CheckArgs) -> Result<Status> {
    let mut status = Status::Done;
    let mut json = Vec::new();
    let mut checker = Checker {
        args,
        projects: Projects::new(args.reading.setup()),
        checked: HashSet::new(),
        has_seen_listing: false,
    };
    for path in &args.files {
        let diagnostics = checker.file(path);
        if diagnostics.iter().any(|it| it.is_error() || args.strict) {
            status = Status::Unusable;
        }
        match args.format {
            CheckFormat::Text => terminal::report(&diagnostics),
            CheckFormat::Json => json.extend(diagnostics.iter().map(to_json)),
        }
    }
    if !checker.has_seen_listing && status == Status::Done {
        args.reading.require_none_for_listings()?;
    }
    if args.format == CheckFormat::Json {
        terminal::json(&json.into())?;
    }
    Ok(status)
}

struct Checker<'a> {
    args: &'a CheckArgs,
    projects: Projects,
    /// The main listings so far. Naming several files of one program checks it once.
    checked: HashSet<PathBuf>,
    has_seen_listing: bool,
}

impl Checker<'_> {
    fn file(&mut self, path: &Path) -> Vec<Diagnostic> {
        match self.projects.open(path) {
            Ok(None) => self.listing(path),
            Ok(Some(opened)) => match self.projects.of_opened(&opened) {
                Some(project) => self.project(&project),
                None => stored_programs(&opened, self.args),
            },
            Err(error) => error.diagnostics().into(),
        }
    }

    fn listing(&mut self, path: &Path) -> Vec<Diagnostic> {
        let mut findings = Vec::new();
        for main in self.projects.mains_of(path) {
            if !self.checked.insert(main.clone()) {
                continue;
            } else if main != self.projects.known_as(path) && !self.args.files.contains(&main) {
                let message = format!("it is checked as part of {}", main.display());
                terminal::report([
                    &Diagnostic::note(Code::Included, message).in_file(path.display())
                ]);
            }
            let project = self.projects.read(&main);
            findings.extend(self.project(&project));
        }
        findings
    }

    fn project(&mut self, project: &Project) -> Vec<Diagnostic> {
        self.has_seen_listing = true;
        terminal::report(&project.notices);
        [project.findings.clone(), advice(&project.listing, self.args)].concat()
    }
}

fn advice(listing: &Listing, args: &CheckArgs) -> Vec<Diagnostic> {
    if args.pedantic { listing.advice() } else { Vec::new() }
}

fn stored_programs(opened: &Opened, args: &CheckArgs) -> Vec<Diagnostic> {
    let (mut diagnostics, notices): (Vec<_>, Vec<_>) =
        opened.notices.iter().cloned().partition(|it| it.code == Code::Disk);
    terminal::report(&notices);
    if let Content::Picture(_) = opened.content {
        let error = Diagnostic::error(Code::File, "it is a picture").in_file(&opened.name);
        diagnostics.push(error.with_help("`typein scan` reads a listing from one"));
    }
    if let Content::Tape(file) = &opened.content {
        let damage = file.damage.iter().map(|it| Diagnostic::error(Code::File, it.to_string()));
        let is_damaged = file.heard.iter().any(|it| it.damage.is_some());
        let severity = if is_damaged { Severity::Error } else { Severity::Warning };
        let warnings = file
            .warnings
            .iter()
            .map(|it| Diagnostic { severity, ..Diagnostic::note(Code::File, it.to_string()) });
        diagnostics.extend(damage.chain(warnings).map(|it| it.in_file(&opened.name)));
    }
    if let Content::Disk(it) = &opened.content {
        if disk::is_for_cpc(it) {
            diagnostics.push(
                Diagnostic::error(Code::Disk, "it is an Amstrad CPC disk").in_file(&opened.name),
            );
        }
        diagnostics.extend(
            disk::faults(it).into_iter().map(|it| Diagnostic { severity: Severity::Error, ..it }),
        );
    }
    for (index, listing) in opened.stored_listings(&args.reading.setup(), usize::MAX).enumerate() {
        if diagnostics.len() > MOST_WARNINGS {
            let rest = opened.content.programs().count() - index;
            let message =
                format!("there are too many warnings, so the last {rest} programs are not checked");
            diagnostics.push(Diagnostic::warning(Code::TooBig, message).in_file(&opened.name));
            break;
        }
        diagnostics.extend([listing.diagnostics.clone(), advice(&listing, args)].concat());
    }
    diagnostics
}

pub fn to_json(diagnostic: &Diagnostic) -> Value {
    let place = |Range { start, end }: Range<(usize, usize)>| json!({ "line": start.0, "column": start.1, "end_line": end.0, "end_column": end.1 });
    let mut entry = place(diagnostic.position().unwrap_or((1, 1)..(1, 1)));
    entry["file"] = diagnostic.file().into();
    entry["severity"] = diagnostic.severity.to_string().into();
    entry["code"] = diagnostic.code().into();
    entry["message"] = diagnostic.message().into();
    entry["help"] = terminal::with_option(diagnostic).help.into();
    entry["edit"] = Value::Null;
    if let Some((span, text)) = diagnostic.edit() {
        entry["edit"] = place(span);
        entry["edit"]["text"] = text.into();
    }
    entry
}
