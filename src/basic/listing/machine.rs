//! Finding the machine for a listing that names none.

use super::{Listing, ReadOptions};
use crate::basic::{Diagnostic, Verdicts, console, keyword};
use crate::diagnostic::{Code, Setting};
use crate::machine::Model;

impl Listing {
    /// The same text as another model reads it, if only that model's keywords make sense of it.
    pub(super) fn on_best_machine(
        mut self,
        options: ReadOptions,
        verdicts: Option<&Verdicts>,
    ) -> Self {
        let others: Vec<_> = Model::ALL.into_iter().filter(|&model| self.hints_at(model)).collect();
        for model in others {
            if !model.has_rom() {
                let needed = console::missing_rom(model).in_source(&self.source);
                let is_refused = |it: &Diagnostic| it.is_error() && it.remedy.is_some();
                self.diagnostics.extend(self.diagnostics.iter().any(is_refused).then_some(needed));
                continue;
            }
            let mut other = Self::read_with(
                self.source.clone(),
                ReadOptions { model: Some(model), ..options },
                verdicts,
            );
            let found = other.program.foreign_keywords(Model::default()).next();
            if let Some(found) = found.filter(|_| other.fault_count() < self.fault_count()) {
                let (line, spelling) = (found.line, found.spelling);
                let message = format!("line {line} has {spelling}, so this is for a {model}");
                let help = format!("a `# machine: {}` line says so", model.option_name());
                other.machine_note = Some(
                    Diagnostic::note(Code::Machine, message)
                        .with_help(help)
                        .in_source(&other.source),
                );
                other.directives.model = Some(model);
                return other;
            }
        }
        self
    }

    /// Whether a line was refused for one of the model's keywords, or has one as a name that is never set.
    fn hints_at(&self, model: Model) -> bool {
        let mut keywords = keyword::lacked_by(Model::default()).filter(|it| it.2 == model);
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
