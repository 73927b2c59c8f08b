//! Saying what is wrong with a line that the ROM refuses, or with a program that it accepts.

mod advice;
mod allowing;
mod causes;
mod confusions;
mod faulty;
mod flow;
mod graphics;
mod references;
mod screen_bug;
mod statements;
mod val_strings;

pub use advice::advice;
pub use allowing::{drop_allowed, near_directives};
pub use causes::explain_refusal;
pub use confusions::{Line, Mender, as_digits, created_variables, misread_command, misread_label};

use super::index::Index;
use super::scanner::{Statement, statements};
use super::source_map::{FaultyText, SourceLine};
use super::{Diagnostic, Program, Source, Variables, keyword};
use crate::machine::{Model, RomFix};
use faulty::Faulty;

/// Each warning shows its whole row, so a long row full of slips gets no more than this.
const MOST_FOR_A_ROW: usize = 20;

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
    let all: Vec<(&SourceLine, Statement)> = lines
        .iter()
        .flat_map(|line| statements(&line.text).into_iter().map(move |it| (line, it)))
        .collect();
    let saved = Variables(program.variables.clone());
    let defined = references::defined_variables(index, &saved);

    let mut warnings = val_strings::spelt_keywords(&all, &defined, surroundings.model, source);
    warnings.extend(graphics::udgs_that_are_keywords(&all, surroundings.model, source));
    let has_screen_bug = surroundings.model.rom().basic.screen_bug.is_some();
    if has_screen_bug && surroundings.rom_fix != Some(RomFix::Screen) {
        warnings.extend(all.iter().filter_map(|(line, it)| screen_bug::spoilt(line, it, source)));
    }
    warnings.extend(statements::out_of_range(&all, source));
    let merges = all.iter().any(|(_, it)| it.command() == Some(keyword::MERGE));
    if !merges && !surroundings.may_be_merged {
        warnings.extend(references::missing_lines(index, &faulty));
        warnings.extend(references::unset_variables(index, &defined, &faulty, source));
        warnings.extend(statements::bad_calls(&all, &faulty, source));
        warnings.extend(statements::read_without_data(&all, &faulty, source));
        warnings.extend(references::loops_without_for(index, &saved, &faulty));
    }

    let start = |warning: &Diagnostic| warning.span.as_ref().map_or(0, |span| span.start);
    warnings.retain(|warning| !faulty.contains(start(warning)));
    warnings.sort_by_key(start);
    let rows = warnings.chunk_by(|a, b| source.line_of(start(a)) == source.line_of(start(b)));
    rows.flat_map(|row| row.iter().take(MOST_FOR_A_ROW)).cloned().collect()
}
