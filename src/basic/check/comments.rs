//! Comments that are nearly one of the directives that a remark can resemble.

use strum::IntoEnumIterator;

use crate::basic::text::{FileDirective, directive, looks_like_file, words_allowed};
use crate::basic::{Diagnostic, Source};
use crate::diagnostic::Code;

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
    if let Some((word, _)) = words_allowed(row).find(|(_, code)| code.is_none()) {
        let codes: Vec<_> = Code::iter().filter(|it| it.can_be_allowed()).map(Code::name).collect();
        return nearest(&word, &codes).map(|code| format!("did you mean `# allow: {code}`?"));
    } else if FileDirective::of(row).is_some_and(|it| it.is_certain) {
        return None;
    }
    let (key, value) = directive(row)?;
    let key = nearest(&key.to_ascii_lowercase(), &["include", "screen", "code"])?;
    let file = value.split_whitespace().next().filter(|word| looks_like_file(word))?;
    Some(format!("did you mean `# {key}: {file}{}`?", if key == "code" { " ADDRESS" } else { "" }))
}
