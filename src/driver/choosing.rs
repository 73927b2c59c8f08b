//! Choosing the machine when nothing names one. A program stays on the 48K unless a trial shows that
//! it cannot work there.

use super::Loaded;
use super::hardware::stand_in_notice;
use super::trial::Trial;
use crate::basic::{ForeignKeyword, Program, console, keyword};
use crate::diagnostic::{Code, Diagnostic, Remedy, Setting};
use crate::error::Result;
use crate::formats::{Content, Opened, tape};
use crate::machine::Model;
use crate::setup::Setup;

const PROGRAMS_READ: usize = 4;

/// Any other program has no way to reach a port or a bank, and needs no trial.
fn can_page(program: &Program) -> bool {
    let has = |token| program.bytes.contains(&token);
    has(keyword::USR) || has(keyword::OUT) || has(keyword::POKE) && has(keyword::LOAD)
}

impl Setup {
    /// `loaded` is on the model that the file's own content asks for, or else on the 48K.
    pub(super) fn on_best_machine(&self, mut loaded: Loaded, opened: &Opened) -> Result<Loaded> {
        let origin = loaded.driver.origin.clone();
        let programs: Vec<Program> = match (&opened.content, &origin.listing) {
            (_, Some(listing)) => vec![listing.program.clone()],
            (Content::Tape(file), _) if file.tape.models.is_empty() => {
                tape::programs(&file.tape).take(PROGRAMS_READ).collect()
            }
            (Content::Program(program), _) => vec![program.clone()],
            _ => return Ok(loaded),
        };
        let keywords = programs.iter().flat_map(|it| it.foreign_keywords(loaded.driver.model()));
        let keyword = keywords.min_by_key(|it| it.is_guarded);
        if loaded.driver.model() != Model::default()
            || keyword.is_none() && !programs.iter().any(can_page)
        {
            return Ok(loaded);
        }

        let trial = Trial::of(&loaded.driver);
        let is_certain = |it: &ForeignKeyword| {
            let is_bound_to_come =
                !it.is_guarded && !programs.iter().any(Program::looks_at_its_machine);
            trial.fault.is_some() && trial.suspected == Some(it.model)
                || is_bound_to_come && !trial.has_finished
        };
        let on = |model, is_usr0| {
            Self { model: Some(model), usr0: Some(is_usr0), ..self.clone() }.start(opened, &origin)
        };
        // 128 BASIC undoes an OUT that it has not been told of, and keeps code in the printer buffer.
        // A program that does not allow for those needs USR 0 mode.
        let has_out = programs.iter().flat_map(Program::commands).any(|it| it == keyword::OUT);
        let prefers_usr0 = has_out && trial.needs_banks() && !trial.has_set_bank_m;
        let working_on = |model| {
            let mut tries = [prefers_usr0, !prefers_usr0]
                .into_iter()
                .filter_map(|is_usr0| on(model, is_usr0).ok());
            tries.find(|it| Trial::of(&it.driver).fault.is_none())
        };
        let found = match (keyword.filter(is_certain), trial.suspected) {
            (Some(ForeignKeyword { model, line, spelling, .. }), _) => match on(model, false) {
                Ok(other) => Some((other, format!("line {line} has {spelling}"))),
                Err(error) if trial.fault.is_some() => return Err(error),
                Err(_) => {
                    loaded
                        .notices
                        .push(stand_in_notice(model, Model::default()).in_file(&origin.name));
                    None
                }
            },
            (None, _) if trial.needs_banks() => Model::first(Model::has_banks)
                .and_then(working_on)
                .map(|other| (other, "it pages memory between its loads".into())),
            (None, Some(model)) if trial.fault.is_some() => {
                let reason =
                    format!("it fails on a {} after using the {model}'s ports", Model::default());
                working_on(model).map(|other| (other, reason))
            }
            _ => None,
        };
        let Some((mut other, reason)) = found else { return Ok(loaded) };
        let model = other.driver.model();
        let is_usr0 = model.has_banks() && !console::is_in_128_basic(&other.driver.machine);
        let message = format!(
            "{reason}, so it is run on a {model}{}",
            if is_usr0 { " in USR 0 mode" } else { "" }
        );
        let remedy =
            Remedy { setting: Setting::Machine(Model::default()), effect: "overrules that" };
        other.notices.push(
            Diagnostic::note(Code::Machine, message).in_file(&origin.name).with_remedy(remedy),
        );
        Ok(other)
    }
}
