//! Errors, warnings and advice, and the actions that go with them.

use std::collections::BTreeMap;
use std::ops;
use std::rc::Rc;

use lsp_types::{DiagnosticSeverity, Range, Uri};
use serde_json::{Value, json};

use super::RENUMBER;
use super::editing::numbers_in;
use super::messages::{message, notify};
use super::text::Text;
use super::workspace::{View, Workspace};
use crate::basic::Doubt;
use crate::diagnostic::{Code, Diagnostic, Edit, Remedy, Severity};

/// A selection may have thousands, and a menu cannot show them.
const MOST_DOUBTS: usize = 50;

/// What the editor is showing.
#[derive(Default)]
pub struct Published(BTreeMap<Uri, Vec<Value>>);

impl Published {
    /// Every edit gets an answer, even if it is the same as the last.
    pub fn update(&mut self, workspace: &mut Workspace) {
        let Some(edited) = workspace.news.take() else { return };
        let uris = self.0.keys().chain(&edited);
        let mut now: BTreeMap<_, _> = uris.map(|uri| (uri.clone(), Vec::new())).collect();
        for (text, diagnostic) in workspace.diagnostics() {
            now.entry(text.uri.clone()).or_default().push(finding(&text, &diagnostic));
        }
        for (uri, diagnostics) in &now {
            if edited.contains(uri) || self.0.get(uri) != Some(diagnostics) {
                let mut params = json!({ "uri": uri, "diagnostics": diagnostics });
                if let Some(version) = workspace.version(uri) {
                    params["version"] = version.into();
                }
                notify("textDocument/publishDiagnostics", params);
            }
        }
        now.retain(|_, diagnostics| !diagnostics.is_empty());
        self.0 = now;
    }
}

/// A span, with the rest of any word that it begins in. One character is easy to miss or misread.
fn whole_word(all: &str, span: ops::Range<usize>) -> ops::Range<usize> {
    let is_in_word = |it: char| it.is_alphanumeric() || "$@_".contains(it);
    if !all[span.start..].starts_with(is_in_word) {
        return span;
    }
    let start = all[..span.start].trim_end_matches(is_in_word).len();
    start..all.len() - all[span.end..].trim_start_matches(is_in_word).len()
}

fn range(text: &Text, diagnostic: &Diagnostic) -> Range {
    let span = diagnostic.span.clone().unwrap_or_default();
    let is_at_one_character = diagnostic.code == Code::Syntax;
    text.range(if is_at_one_character { whole_word(&text.source.text, span) } else { span })
}

fn finding(text: &Text, diagnostic: &Diagnostic) -> Value {
    let severity = match diagnostic.severity {
        Severity::Error => DiagnosticSeverity::Error,
        Severity::Warning => DiagnosticSeverity::Warning,
        Severity::Note | Severity::Advice => DiagnosticSeverity::Information,
    };
    json!({
        "range": range(text, diagnostic),
        "severity": severity,
        "code": diagnostic.code(),
        "source": "typein",
        "message": message(diagnostic),
    })
}

/// Quick fixes for the findings on the lines that are asked about, and renumbering.
pub fn actions(view: &View, range: Range, kinds: &Value) -> Vec<Value> {
    let Range { start, end } = range;
    let text = &view.text;
    let own = view.analysis.diagnostics.iter().filter(|(its, _)| Rc::ptr_eq(its, text));
    let is_asked_about = |span| {
        let marked = text.range(span);
        marked.start.line <= end.line && marked.end.line >= start.line
    };
    let mut actions = Vec::new();
    for (_, diagnostic) in own {
        if is_asked_about(diagnostic.span.clone().unwrap_or_default()) {
            actions.extend(quick_fixes(text, diagnostic));
        }
    }
    for doubt in Doubt::all_in(&text.source)
        .iter()
        .filter(|it| is_asked_about(it.row.clone()) || is_asked_about(it.line.clone()))
        .take(MOST_DOUBTS)
    {
        actions.extend(settlements(text, doubt));
    }
    let mut offer = |title: &str, kind: &str, arguments: Value| {
        let command = json!({ "title": title, "command": RENUMBER, "arguments": arguments });
        actions.push(json!({ "title": title, "kind": kind, "command": command }));
    };
    if !numbers_in(view, None).is_empty() {
        offer("Renumber the lines", "source", json!([text.uri]));
    }
    if numbers_in(view, Some(range)).len() > 1 {
        let arguments = json!([text.uri, { "range": range }]);
        offer("Renumber the selected lines", "refactor", arguments);
    }
    if let Some(kinds) = kinds.as_array().filter(|kinds| !kinds.is_empty()) {
        actions.retain(|action| kinds.contains(&action["kind"]));
    }
    actions
}

fn quick_fix(
    text: &Text,
    diagnostic: &Diagnostic,
    title: String,
    edit: &Edit,
    is_preferred: bool,
) -> Value {
    let new = edit.text.replace('\n', text.line_end());
    json!({
        "title": title,
        "kind": "quickfix",
        "diagnostics": [finding(text, diagnostic)],
        "isPreferred": is_preferred,
        "edit": { "changes": { text.uri.as_str(): [text.edit(edit.span.clone(), &new)] } },
    })
}

/// Neither is preferred, since only a look at the original can decide.
fn settlements(text: &Text, doubt: &Doubt) -> Vec<Value> {
    let fix = |title, edit| quick_fix(text, &doubt.warning(), title, &edit, false);
    let (keep, take) = match doubt.readings.as_ref().map(|[ours, other]| (&ours[..], &other[..])) {
        Some(("", other)) => (format!("Leave out `{other}`"), format!("Insert `{other}`")),
        Some((ours, "")) => (format!("Keep `{ours}`"), format!("Remove `{ours}`")),
        Some((ours, other)) => (format!("Keep `{ours}`"), format!("Change `{ours}` to `{other}`")),
        None => (format!("Keep the line, and remove the doubt: {}", doubt.comment), String::new()),
    };
    let kept = fix(keep, doubt.keep(&text.source));
    [kept].into_iter().chain(doubt.take(&text.source).map(|edit| fix(take, edit))).collect()
}

fn quick_fixes(text: &Text, diagnostic: &Diagnostic) -> Vec<Value> {
    let fix =
        |title, edit: &Edit, is_preferred| quick_fix(text, diagnostic, title, edit, is_preferred);
    let repair = diagnostic.edit.iter().map(|edit| {
        let all = &text.source.text;
        let span = &edit.span;
        let word = if span.is_empty() { span.clone() } else { whole_word(all, span.clone()) };
        let new = [&all[word.start..span.start], &edit.text, &all[span.end..word.end]].concat();
        let title = match (&all[word], new.trim()) {
            ("", new) => format!("Insert `{new}`"),
            (old, "") => format!("Remove `{old}`"),
            (old, new) => format!("Change `{old}` to `{new}`"),
        };
        fix(title, edit, true)
    });
    let is_advice = diagnostic.severity == Severity::Advice;
    let allowance = is_advice.then(|| format!("# allow: {}", diagnostic.code()));
    let remedy = diagnostic.remedy.and_then(Remedy::directive);
    let is_repair =
        |line: &String| diagnostic.edit.as_ref().is_some_and(|it| it.text.trim() == line);
    let lines = remedy.into_iter().chain(allowance).filter(|it| !is_repair(it));
    let additions = lines
        .map(|line| fix(format!("Add `{line}`"), &Edit::new(0..0, format!("{line}\n")), false));
    repair.chain(additions).collect()
}
