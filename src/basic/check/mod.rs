//! Saying what is wrong with a line that the ROM refuses, or with a program that it accepts.

mod advice;
mod blocks;
mod causes;
mod comments;
mod confusions;
mod faulty;
mod flow;
mod graphics;
mod references;
mod screen_bug;
mod statements;
mod val_strings;

pub use advice::advice;
pub use blocks::{Block, block_warnings};
pub use causes::explain_refusal;
pub use confusions::{
    LineText, MisreadingSearch, as_digits, created_variables, misread_command, misread_label,
};

use super::index::Index;
use super::source_map::{FaultyText, SourceLine};
use super::{Diagnostic, Program, Source, Variables};
use crate::machine::{Model, RomFix};
use faulty::Faulty;

/// What a program will run on, and with.
#[derive(Clone, Copy)]
pub struct Surroundings {
    pub model: Model,
    pub rom_fix: Option<RomFix>,
    /// Another program may MERGE this one, and so supply lines and variables.
    pub may_be_merged: bool,
}

/// The warnings about a program, in the source's order. Faulty lines get none, and cause none.
pub fn lint(
    source: &Source,
    program: &Program,
    lines: &[SourceLine],
    index: &Index,
    faulty: &[FaultyText],
    surroundings: Surroundings,
) -> Vec<Diagnostic> {
    let faulty = Faulty::of(faulty, source);
    let saved = Variables(program.variables.clone());
    let defined = references::defined_variables(index, &saved);

    let mut warnings = val_strings::spelt_keywords(lines, &defined, surroundings.model, source);
    warnings.extend(graphics::udgs_that_are_keywords(lines, surroundings.model, source));
    let has_screen_bug = surroundings.model.rom().basic.screen_bug.is_some();
    if has_screen_bug && surroundings.rom_fix != Some(RomFix::Screen) {
        warnings.extend(screen_bug::spoilt(lines, source));
    }
    warnings.extend(statements::out_of_range(lines, source));
    if !program.merges() && !surroundings.may_be_merged {
        warnings.extend(references::missing_lines(index, &faulty));
        warnings.extend(references::unset_variables(index, &defined, &faulty, source));
        warnings.extend(statements::bad_calls(lines, &faulty, source));
        warnings.extend(statements::read_without_data(lines, &faulty, source));
        warnings.extend(references::loops_without_for(index, &saved, &faulty));
    }

    let start = |warning: &Diagnostic| warning.span.as_ref().map_or(0, |span| span.start);
    warnings.retain(|warning| !faulty.contains(start(warning)));
    warnings.sort_by_key(start);
    warnings
}
