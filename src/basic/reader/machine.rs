//! Finding whose BASIC a listing is in, when it names no machine.

use crate::basic::{Diagnostic, ForeignKeyword, KnownLines, Listing, Source, console, keyword};
use crate::diagnostic::{Code, Setting};
use crate::machine::Model;
use crate::setup::Setup;

/// Whether it seems to have `PLAY "c"` or `PLAY a$`.
fn mentions_play(text: &str) -> bool {
    let text = text.to_ascii_uppercase();
    let mut afters = text.split("PLAY").skip(1).map(|it| it.trim_start_matches(' ').as_bytes());
    afters.any(|it| matches!(it, [b'"', ..] | [_, b'$', ..]))
}

impl Listing {
    /// PLAY is by far the commonest sign of another model, and the 48K always refuses it. So a text
    /// that has it is read as the 128K's straight away, and only once unless it wants a third model.
    pub(super) fn with_music(source: &Source, setup: &Setup, known: &KnownLines) -> Option<Self> {
        let model = Model::Spectrum128;
        if !mentions_play(&source.text) {
            return None;
        }
        let named = Setup { model: Some(model), ..setup.clone() };
        let listing = Self::read_again(source.clone(), &named, known);
        let plays = listing.each_statement().any(|(_, it)| it.command == Some(keyword::PLAY));
        if !plays || Model::ALL.into_iter().any(|other| listing.hints_at(other)) {
            return None;
        }
        let found = listing.program.foreign_keywords(Model::Spectrum48).next()?;
        let needed_model = Some(ForeignKeyword { model, ..found });
        Some(Self { setup: setup.clone(), needed_model, ..listing })
    }

    /// The same text as another model reads it, if only that model's keywords make sense of it.
    pub(super) fn in_best_basic(mut self, known: &KnownLines) -> Self {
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
            let other = Self::read_again(self.source.clone(), &setup, known);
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
