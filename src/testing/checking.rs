//! A script's mistakes, for an editor. Nothing is run.

use std::path::Path;

use super::parser::parse;
use crate::diagnostic::{Code, Diagnostic, Source};
use crate::driver::Target;

/// The files that it loads are looked for if it has a `folder`.
pub fn check(source: Source, folder: Option<&Path>) -> Vec<Diagnostic> {
    let (script, validity) = parse(source, folder.unwrap_or(Path::new("")));
    let programs = script.loads.iter().filter_map(|(target, span)| match target {
        Target::File(path) => Some((path, span)),
        Target::Game(_) => None,
    });
    let named = programs.chain(script.files.iter().map(|(path, span)| (path, span)));
    let missing = named.filter(|(path, _)| folder.is_some() && !path.exists()).map(|(_, span)| {
        let error = Diagnostic::error(Code::Script, "this file is missing");
        error.at(span.clone()).in_source(&script.source)
    });
    let mistakes = validity.err().map(|error| error.diagnostics().to_vec());
    mistakes.into_iter().flatten().chain(missing).collect()
}
