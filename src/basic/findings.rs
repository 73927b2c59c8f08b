//! Gathering findings, up to a limit.

use crate::diagnostic::{Code, Diagnostic, Severity, Source};
use crate::sorting::Sorting;

/// A limit for each kind, and not for all, lets no flood of one kind hide another.
const MOST_OF_A_KIND: usize = 100;

/// Keeps the first findings of each kind, and counts the rest.
#[derive(Default)]
pub struct Findings {
    kept: Vec<Diagnostic>,
    counts: Vec<(Code, Severity, usize)>,
}

impl Findings {
    pub fn push(&mut self, finding: Diagnostic) {
        let code = finding.code;
        let severity = finding.severity;
        let count = match self.counts.iter_mut().find(|it| it.0 == code && it.1 == severity) {
            Some((.., count)) => count,
            None => &mut self.counts.push_mut((code, severity, 0)).2,
        };
        *count += 1;
        if *count <= MOST_OF_A_KIND {
            self.kept.push(finding);
        }
    }

    pub fn extend(&mut self, findings: impl IntoIterator<Item = Diagnostic>) {
        findings.into_iter().for_each(|finding| self.push(finding));
    }

    /// Whether another of this kind would only be counted, and so is not worth explaining.
    pub fn is_full(&self, code: Code) -> bool {
        self.counts.iter().any(|it| it.0 == code && it.2 >= MOST_OF_A_KIND)
    }

    pub fn errors(&mut self) -> impl Iterator<Item = &mut Diagnostic> {
        self.kept.iter_mut().filter(|it| it.is_error())
    }

    pub fn has_errors(&self) -> bool {
        self.kept.iter().any(Diagnostic::is_error)
    }

    /// Their spans are in `source`. They come in its order and each in its own file, and then the
    /// counts of the rest.
    pub fn placed_in(mut self, source: &Source) -> Vec<Diagnostic> {
        self.kept.order_by_key(|it| it.span.as_ref().map(|span| span.start));
        for (code, severity, count) in self.counts.into_iter().filter(|it| it.2 > MOST_OF_A_KIND) {
            let more = count - MOST_OF_A_KIND;
            let name = code.name();
            let message = format!(
                "only the first {MOST_OF_A_KIND} `{name}` findings are shown, and not the other {more}"
            );
            self.kept.push(Diagnostic { severity, ..Diagnostic::note(code, message) });
        }
        let placed = |it: Diagnostic| if it.source.is_some() { it } else { it.in_source(source) };
        self.kept.into_iter().map(placed).collect()
    }
}
