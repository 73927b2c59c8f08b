//! `# allow: CODE`, and comments that are nearly one of the directives that a remark can resemble.

use crate::basic::text::{FileDirective, directive, looks_like_file};
use crate::basic::{Diagnostic, Source};
use crate::diagnostic::Code;

/// Every warning and every piece of advice that a listing can get.
const CODES: [&str; 23] = [
    "missing-line",
    "past-the-end",
    "never-set",
    "next-without-for",
    "screen-bug",
    "spelt-keyword",
    "udg-is-keyword",
    "wrapping",
    "retyped",
    "empty-line",
    "order",
    "character",
    "directive",
    "fn-without-def",
    "fn-arguments",
    "read-without-data",
    "out-of-range",
    "sequence",
    "for-without-next",
    "no-return",
    "never-read",
    "swallowed-line",
    "unreachable",
];

fn words_allowed(row: &str) -> impl Iterator<Item = String> {
    let value =
        directive(row).filter(|(key, _)| key.eq_ignore_ascii_case("allow")).map_or("", |it| it.1);
    value.split([',', ' ']).filter(|word| !word.is_empty()).map(str::to_ascii_lowercase)
}

/// Drops the findings that the source allows. An error cannot be allowed.
pub fn drop_allowed(diagnostics: &mut Vec<Diagnostic>, source: &Source) {
    let rows =
        source.text.lines().filter(|row| words_allowed(row).all(|word| CODES.contains(&&word[..])));
    let allowed: std::collections::HashSet<String> = rows.flat_map(words_allowed).collect();
    diagnostics.retain(|it| it.is_error() || !allowed.contains(it.code.name()));
}

pub fn near_directives(source: &Source) -> Vec<Diagnostic> {
    let advice = source.lines().filter_map(|span| {
        let help = near_directive(&source.text[span.clone()])?;
        Some(Diagnostic::advice(Code::Directive, "this is only a comment").at(span).with_help(help))
    });
    advice.collect()
}

fn near_directive(row: &str) -> Option<String> {
    let nearest = |word: &str, known: &[&'static str]| {
        known
            .iter()
            .copied()
            .find(|it| word.len() < 20 && strsim::damerau_levenshtein(word, it) <= 1 + it.len() / 7)
    };
    if let Some(word) = words_allowed(row).find(|word| !CODES.contains(&&word[..])) {
        return nearest(&word, &CODES).map(|code| format!("did you mean `# allow: {code}`?"));
    }
    let (key, value) = directive(row).filter(|_| FileDirective::of(row).is_none())?;
    let key = nearest(&key.to_ascii_lowercase(), &["include", "screen", "code"])?;
    let file = value.split_whitespace().next().filter(|word| looks_like_file(word))?;
    Some(format!("did you mean `# {key}: {file}{}`?", if key == "code" { " ADDRESS" } else { "" }))
}
