//! Errors and warnings that point into a text.

use std::ops::Range;

use annotate_snippets::{AnnotationKind, Level, Renderer, Snippet};

/// A named text, with LF line ends. Places in it are byte offsets.
#[derive(Clone, Debug)]
pub struct Source {
    pub name: String,
    pub text: String,
    line_starts: Vec<usize>,
}

impl Source {
    pub fn new(name: impl Into<String>, text: String) -> Self {
        let breaks = text.match_indices('\n').map(|(at, _)| at + 1);
        Self { name: name.into(), line_starts: [0].into_iter().chain(breaks).collect(), text }
    }

    /// Each line, without its end.
    pub fn lines(&self) -> impl Iterator<Item = Range<usize>> {
        (1..=self.line_starts.len()).map(|number| self.line(number))
    }

    /// Lines count from 1.
    pub fn line(&self, number: usize) -> Range<usize> {
        let end = self.line_starts.get(number).map_or(self.text.len(), |next| next - 1);
        self.line_starts[number - 1]..end
    }

    pub fn line_of(&self, offset: usize) -> usize {
        self.line_starts.partition_point(|&start| start <= offset)
    }

    /// The line and the column, in characters from 1.
    pub fn position(&self, offset: usize) -> (usize, usize) {
        let line = self.line_of(offset);
        let before = &self.text[self.line_starts[line - 1]..self.text.floor_char_boundary(offset)];
        (line, before.chars().count() + 1)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Severity {
    Error,
    Warning,
}

#[derive(Clone, Debug)]
pub struct Diagnostic {
    pub severity: Severity,
    /// A lasting name for this kind of fault, for editors.
    pub code: &'static str,
    pub message: String,
    /// None when the fault is the whole file's.
    pub span: Option<Range<usize>>,
    /// The likely cause, or what to do.
    pub help: Option<String>,
    pub notes: Vec<String>,
}

impl Diagnostic {
    pub fn error(code: &'static str, message: impl Into<String>) -> Self {
        let (severity, message) = (Severity::Error, message.into());
        Self { severity, code, message, span: None, help: None, notes: Vec::new() }
    }

    pub fn warning(code: &'static str, message: impl Into<String>) -> Self {
        Self { severity: Severity::Warning, ..Self::error(code, message) }
    }

    pub fn at(self, span: Range<usize>) -> Self {
        Self { span: Some(span), ..self }
    }

    pub fn help(self, help: impl Into<String>) -> Self {
        Self { help: Some(help.into()), ..self }
    }

    pub fn is_error(&self) -> bool {
        self.severity == Severity::Error
    }

    /// As a compiler shows it: FILE:LINE:COLUMN, the source, and a caret.
    pub fn render(&self, source: &Source) -> String {
        let level = if self.is_error() { Level::ERROR } else { Level::WARNING };
        let mut group = match &self.span {
            None => annotate_snippets::Group::with_title(
                level.primary_title(format!("{}: {}", source.name, self.message)),
            ),
            Some(span) => {
                let text = &source.text;
                let span = text.floor_char_boundary(span.start)..text.ceil_char_boundary(span.end);
                let (first, last) = (source.line_of(span.start), source.line_of(span.end));
                let shown = source.line(first).start..source.line(last).end;
                let marked = span.start - shown.start..span.end - shown.start;
                let snippet = Snippet::source(&text[shown]).line_start(first).path(&source.name);
                let snippet = snippet.annotation(AnnotationKind::Primary.span(marked));
                level.primary_title(&self.message).element(snippet)
            }
        };
        group = group.elements(self.notes.iter().map(|note| Level::NOTE.message(note)));
        group = group.elements(self.help.iter().map(|help| Level::HELP.message(help)));
        Renderer::plain().render(&[group])
    }

    pub fn render_all<'a>(
        diagnostics: impl IntoIterator<Item = &'a Self>,
        source: &Source,
    ) -> String {
        let rendered: Vec<_> = diagnostics.into_iter().map(|it| it.render(source)).collect();
        rendered.join("\n\n")
    }

    pub fn to_json(&self, source: &Source) -> serde_json::Value {
        let span = self.span.clone().unwrap_or(0..0);
        let ((line, column), (end_line, end_column)) =
            (source.position(span.start), source.position(span.end));
        serde_json::json!({
            "file": source.name,
            "line": line,
            "column": column,
            "end_line": end_line,
            "end_column": end_column,
            "severity": if self.is_error() { "error" } else { "warning" },
            "code": self.code,
            "message": self.message,
            "help": self.help,
        })
    }
}
