//! Finding whose BASIC a listing is in, when it names no machine.

use crate::basic::{Diagnostic, ForeignKeyword, Listing, Verdicts, console, keyword};
use crate::diagnostic::{Code, Setting};
use crate::machine::Model;
use crate::setup::Setup;

impl Listing {
    /// The same text as another model reads it, if only that model's keywords make sense of it.
    pub(super) fn in_best_basic(mut self, verdicts: &Verdicts) -> Self {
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
            let other = Self::read_again(self.source.clone(), &setup, verdicts);
            let Some(found) = other.program.foreign_keywords(self.model).next() else { continue };
            if other.fault_count() < best.as_ref().unwrap_or(&self).fault_count() {
                let needed_model = Some(ForeignKeyword { model, ..found });
                best = Some(Self { setup: self.setup.clone(), needed_model, ..other });
            }
        }
        best.unwrap_or(self)
    }

    /// Whether a line was refused for one of the model's keywords, or has one as a name that is never set.
    fn hints_at(&self, model: Model) -> bool {
        let is_its_keyword =
            |name: &str| keyword::missing_from(self.model).any(|it| it.1 == name && it.2 == model);
        self.diagnostics.iter().any(|it| match (it.code, it.source.as_ref().zip(it.span.clone())) {
            (Code::NeverSet, Some((source, span))) => {
                source.text.get(span).is_some_and(is_its_keyword)
            }
            _ => it.remedy.is_some_and(|it| it.setting == Setting::Machine(model)),
        })
    }

    fn fault_count(&self) -> usize {
        let is_fault =
            |it: &&Diagnostic| it.is_error() || matches!(it.code, Code::Syntax | Code::NeverSet);
        self.diagnostics.iter().filter(is_fault).count()
    }
}
