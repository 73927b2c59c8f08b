//! Diagnostics as text, for the front ends to share.

use std::fmt;

use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};

use super::{Diagnostic, Severity};

impl fmt::Display for Severity {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(match self {
            Self::Error => "error",
            Self::Warning => "warning",
            Self::Note => "note",
            Self::Advice => "advice",
        })
    }
}

impl Diagnostic {
    /// The file, the message and the help, on one line.
    pub(crate) fn summary(&self) -> String {
        let help = self.help.as_ref().map(|help| format!("; {help}")).unwrap_or_default();
        format!("{}{help}", self.title())
    }

    fn title(&self) -> String {
        match self.file() {
            Some(name) => format!("{name}: {}", self.message),
            None => self.message.clone(),
        }
    }

    /// The title, and if there is a place, FILE:LINE:COLUMN, the source and a caret.
    fn heading(&self) -> Group<'_> {
        let level = match self.severity {
            Severity::Error => Level::ERROR,
            Severity::Warning => Level::WARNING,
            Severity::Note => Level::NOTE,
            Severity::Advice => Level::NOTE.with_name("advice"),
        };
        let (Some(source), Some(span)) = (&self.source, &self.span) else {
            return Group::with_title(level.primary_title(self.title()));
        };
        let text = &source.text;
        let span = text.floor_char_boundary(span.start)..text.ceil_char_boundary(span.end);
        let [first, last] = [span.start, span.end].map(|at| source.line_of(at));
        let shown = source.line(first).start..source.line(last).end;
        let marked = span.start - shown.start..span.end - shown.start;
        let snippet = Snippet::source(&text[shown]).line_start(first).path(&source.name);
        let snippet = snippet.annotation(AnnotationKind::Primary.span(marked));
        level.primary_title(&self.message).element(snippet)
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        if self.span.is_none() && self.notes.is_empty() {
            return write!(f, "{}: {}", self.severity, self.summary());
        }
        let notes = self.notes.iter().map(|note| Level::NOTE.message(note));
        let help = self.help.iter().map(|help| Level::HELP.message(help));
        f.write_str(&Renderer::plain().render(&[self.heading().elements(notes.chain(help))]))
    }
}
