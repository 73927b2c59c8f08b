//! Finding whose BASIC a listing is in, when it names no machine.

use super::Listing;
use crate::basic::{Diagnostic, ForeignKeyword, Verdicts, console, keyword};
use crate::diagnostic::{Code, Setting};
use crate::machine::Model;
use crate::setup::Setup;

impl Listing {
    /// The same text as another model reads it, if only that model's keywords make sense of it.
    pub(super) fn in_best_basic(mut self, verdicts: Option<&Verdicts>) -> Self {
        let mut best: Option<Self> = None;
        let others: Vec<_> = Model::ALL.into_iter().filter(|&model| self.hints_at(model)).collect();
        for model in others {
            if !model.has_rom() {
                let needed = console::missing_rom(model).in_source(&self.source);
                let is_refused = |it: &Diagnostic| it.is_error() && it.remedy.is_some();
                self.diagnostics.extend(self.diagnostics.iter().any(is_refused).then_some(needed));
                continue;
            }
            let setup = Setup { model: Some(model), ..self.setup.clone() };
            let mut other = Self::read_with(self.source.clone(), &setup, verdicts);
            let Some(found) = other.program.foreign_keywords(self.model).next() else { continue };
            if other.fault_count() < best.as_ref().unwrap_or(&self).fault_count() {
                other.directives.model = Some(model);
                let needed_model = Some(ForeignKeyword { model, ..found });
                best = Some(Self { setup: self.setup.clone(), needed_model, ..other });
            }
        }
        best.unwrap_or(self)
    }

    /// Why it was read for a machine that nothing named.
    pub fn machine_note(&self) -> Option<Diagnostic> {
        let ForeignKeyword { line, spelling, model, .. } = self.needed_model?;
        let message = format!("line {line} has {spelling}, so this is for a {model}");
        let help = format!("a `# machine: {}` line says so", model.option_name());
        Some(Diagnostic::note(Code::Machine, message).with_help(help).in_source(&self.source))
    }

    /// Whether a line was refused for one of the model's keywords, or has one as a name that is never set.
    fn hints_at(&self, model: Model) -> bool {
        let mut keywords = keyword::missing_from(self.model).filter(|it| it.2 == model);
        self.diagnostics
            .iter()
            .any(|it| it.remedy.is_some_and(|it| it.setting == Setting::Machine(model)))
            || keywords
                .any(|(_, spelling, _)| self.diagnostics.iter().any(|it| is_unset(it, spelling)))
    }

    fn fault_count(&self) -> usize {
        let is_fault =
            |it: &&Diagnostic| it.is_error() || matches!(it.code, Code::Syntax | Code::NeverSet);
        self.diagnostics.iter().filter(is_fault).count()
    }
}

fn is_unset(finding: &Diagnostic, name: &str) -> bool {
    let place = finding.source.as_ref().zip(finding.span.clone());
    finding.code == Code::NeverSet
        && place.is_some_and(|(source, span)| source.text.get(span) == Some(name))
}
