//! Errors, warnings and advice, and the actions that go with them.

use std::collections::BTreeMap;
use std::ops;
use std::rc::Rc;

use lsp_types::{
    CodeAction, CodeActionKind, CodeActionParams, Command, Diagnostic as Finding,
    DiagnosticSeverity, PublishDiagnosticsNotification, PublishDiagnosticsParams, Range, Uri,
    WorkspaceEdit,
};
use serde_json::json;

use super::RENUMBER;
use super::editing::numbers_in;
use super::messages::{Answer, message, notify};
use super::text::Text;
use super::workspace::{View, Workspace};
use crate::diagnostic::{Code, Diagnostic, Remedy, Severity};

/// What the editor is showing.
#[derive(Default)]
pub struct Published(BTreeMap<Uri, Vec<Finding>>);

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
                notify::<PublishDiagnosticsNotification>(PublishDiagnosticsParams {
                    uri: uri.clone(),
                    version: workspace.version(uri),
                    diagnostics: diagnostics.clone(),
                });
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
    text.range(if diagnostic.code == Code::Syntax {
        whole_word(&text.source.text, span)
    } else {
        span
    })
}

fn finding(text: &Text, diagnostic: &Diagnostic) -> Finding {
    let severity = match diagnostic.severity {
        Severity::Error => DiagnosticSeverity::Error,
        Severity::Warning => DiagnosticSeverity::Warning,
        Severity::Note | Severity::Advice => DiagnosticSeverity::Information,
    };
    Finding {
        range: range(text, diagnostic),
        severity: Some(severity),
        code: Some(diagnostic.code().into()),
        source: Some("typein".into()),
        message: message(diagnostic).into(),
        ..Default::default()
    }
}

/// Quick fixes for the findings on the lines that are asked about, and renumbering.
pub fn actions(view: &View, params: CodeActionParams) -> Answer<Vec<CodeAction>> {
    let Range { start, end } = params.range;
    let text = &view.text;
    let own = view.analysis.diagnostics.iter().filter(|(its, _)| Rc::ptr_eq(its, text));
    let mut actions = Vec::new();
    for (_, diagnostic) in own {
        let marked = range(text, diagnostic);
        if marked.start.line <= end.line && marked.end.line >= start.line {
            actions.extend(quick_fixes(text, diagnostic));
        }
    }
    let renumbering = |title: &str, kind, arguments| {
        let command = Command {
            title: title.into(),
            command: RENUMBER.into(),
            arguments: Some(arguments),
            tooltip: None,
        };
        CodeAction {
            title: title.into(),
            kind: Some(kind),
            command: Some(command),
            ..Default::default()
        }
    };
    if !numbers_in(view, None).is_empty() {
        actions.push(renumbering(
            "Renumber the lines",
            CodeActionKind::Source,
            vec![json!(text.uri)],
        ));
    }
    if numbers_in(view, Some(params.range)).len() > 1 {
        let arguments = vec![json!(text.uri), json!({ "range": params.range })];
        actions.push(renumbering(
            "Renumber the selected lines",
            CodeActionKind::Refactor,
            arguments,
        ));
    }
    if let Some(kinds) = params.context.only.filter(|kinds| !kinds.is_empty()) {
        actions.retain(|action| action.kind.as_ref().is_some_and(|kind| kinds.contains(kind)));
    }
    Ok(actions)
}

fn quick_fixes(text: &Text, diagnostic: &Diagnostic) -> Vec<CodeAction> {
    let fix = |title: String, span, new: &str, is_preferred: bool| {
        let changes = Some([(text.uri.clone(), vec![text.edit(span, new)])].into());
        CodeAction {
            title,
            kind: Some(CodeActionKind::QuickFix),
            diagnostics: Some(vec![finding(text, diagnostic)]),
            is_preferred: Some(is_preferred),
            edit: Some(WorkspaceEdit { changes, ..Default::default() }),
            ..Default::default()
        }
    };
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
        fix(title, edit.span.clone(), &edit.text, true)
    });
    let is_advice = diagnostic.severity == Severity::Advice;
    let allowance = is_advice.then(|| format!("# allow: {}", diagnostic.code()));
    let lines = diagnostic.remedy.and_then(Remedy::directive).into_iter().chain(allowance);
    let additions = lines.map(|line| {
        fix(format!("Add `{line}`"), 0..0, &format!("{line}{}", text.line_end()), false)
    });
    repair.chain(additions).collect()
}
