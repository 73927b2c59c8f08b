//! The one place that chooses a machine. `docs/machines.md` gives the rules, in this order.

use super::Driver;
use super::start::DiskStart;
use super::trial::Trial;
use crate::basic::{ForeignKeyword, Listing, Program, console, keyword};
use crate::diagnostic::{Code, Diagnostic, Remedy, Setting, Severity};
use crate::error::{Error, Result};
use crate::formats::{Content, tape};
use crate::machine::disk::Disk;
use crate::machine::{Model, supply_rom};
use crate::setup::Setup;

/// A tape's loader is soon followed by its main program. Looking further would delay the start.
pub const PROGRAMS_READ: usize = 4;

#[derive(Clone, Copy)]
pub struct Choice {
    pub model: Model,
    pub is_usr0: bool,
    pub reason: Reason,
}

#[derive(Clone, Copy)]
pub enum Reason {
    /// The user or the listing has said so.
    Named,
    /// The file is made for it.
    OfFile,
    /// The file wants this other model, whose ROMs are missing.
    StandsInFor(Model),
    Keyword(ForeignKeyword),
    PagesMemory,
    UsesTrDos,
    /// It uses the chosen model's ports, and fails on this one.
    FailsOn(Model),
    /// Nothing asks for any other.
    Usual,
}

/// What is known before a machine is chosen.
pub struct Evidence<'a> {
    pub asked: &'a Setup,
    /// None for a plain machine.
    pub content: Option<&'a Content>,
    pub listing: Option<&'a Listing>,
    /// What is to be in the drive.
    pub disk: Option<&'a Disk>,
    /// The machine for a file that asks for none.
    pub usual: Model,
}

/// `start` gives the program at frame 0 on a machine, for a trial.
pub fn choose_machine(
    evidence: &Evidence,
    start: impl Fn(Choice) -> Result<Driver>,
) -> Result<Choice> {
    let choice = by_what_is_stated(evidence)?;
    if !matches!(choice.reason, Reason::Usual) {
        return Ok(choice);
    }
    let programs = match (evidence.content, evidence.listing) {
        (_, Some(listing)) => vec![listing.program.clone()],
        (Some(Content::Tape(file)), _) => tape::programs(&file.tape).take(PROGRAMS_READ).collect(),
        (Some(Content::Program(program)), _) => vec![program.clone()],
        _ => Vec::new(),
    };
    if programs.iter().any(Program::uses_tr_dos) {
        return Ok(Choice { model: Model::Pentagon, reason: Reason::UsesTrDos, ..choice });
    }
    by_trial(choice, &programs, start)
}

fn by_what_is_stated(evidence: &Evidence) -> Result<Choice> {
    let &Evidence { asked, content, listing, disk, usual } = evidence;
    let of_listing = listing.map(|it| it.directives.setup.clone()).unwrap_or_default();
    let lacks_banks = |model: Option<Model>| model.is_some_and(|it| !it.has_banks());
    // The user's machine overrules the listing's USR 0, as the user's USR 0 does its machine.
    let starts_tr_dos = matches!(content, Some(Content::Disk(_)))
        && disk.is_some_and(|it| it.format.is_tr_dos() && !DiskStart::of(it).needs_128_basic());
    let prefers_usr0 = of_listing.is_usr0() || starts_tr_dos;
    let is_usr0 = asked.usr0.unwrap_or(prefers_usr0 && !lacks_banks(asked.model));
    let choice = |model, reason| Ok(Choice { model, is_usr0, reason });

    if let Some(Content::Snapshot(snapshot)) = content {
        if is_usr0 {
            return Err(Error::input(
                "USR 0 mode does not apply to a snapshot, which is in its own",
            ));
        }
        let own = snapshot.machine.model();
        return asked.model.map_or(choice(own, Reason::OfFile), |it| choice(it, Reason::Named));
    }
    if let Some(model) = asked.model {
        if is_usr0 && !model.has_banks() {
            return Err(Error::input(format!(
                "USR 0 mode needs a 128K machine, and not a {model}"
            )));
        }
        return choice(model, Reason::Named);
    }
    let named = of_listing.model.or(listing.and_then(|it| Some(it.needed_model?.model)));
    let mut wanted = named.or(content.and_then(model_of_file));
    if let Some(disk) = disk
        && of_listing.model.is_none_or(|it| it == Model::Spectrum128 && !it.takes(disk.format))
    {
        wanted = Some(Model::for_disk(disk.format));
    }
    if is_usr0 && (wanted.is_none() || lacks_banks(wanted)) {
        wanted = Some(Model::Spectrum128);
    }
    if let Some(rom) = &asked.rom {
        let wanted = wanted.unwrap_or_default();
        return choice(model_of_rom(&rom.bytes, wanted).unwrap_or(wanted), Reason::OfFile);
    }
    let best = match content {
        Some(Content::Tape(file)) => file.tape.models.first().copied(),
        _ => None,
    };
    match (wanted, best) {
        (None, _) => choice(usual, Reason::Usual),
        (Some(model), Some(best)) if !best.has_rom() => choice(model, Reason::StandsInFor(best)),
        (Some(model), _) if named.is_some() || is_usr0 && !starts_tr_dos => {
            choice(model, Reason::Named)
        }
        (Some(model), _) => choice(model, Reason::OfFile),
    }
}

fn model_of_file(content: &Content) -> Option<Model> {
    // What a 48K can take, any machine can.
    let if_special = |model| (model != Model::Spectrum48).then_some(model);
    match content {
        Content::Program(program) => if_special(program.model()),
        Content::Screen(screen) => if_special(Model::for_screen(screen)),
        Content::Tape(file) => file.tape.model(),
        Content::Cartridge(_) => Model::first(|it| it.record().paging.takes_cartridges),
        Content::Snapshot(snapshot) => Some(snapshot.machine.model()),
        _ => None,
    }
}

/// The model that the user's ROM is from, or else one that has a ROM of its size.
fn model_of_rom(image: &[u8], wanted: Model) -> Option<Model> {
    supply_rom(image);
    let mut models = [wanted].into_iter().chain(Model::ALL);
    let own = models.clone().find(|model| model.rom().image().as_deref() == Some(image));
    // A ROM that is larger than the model's is for another model.
    own.or_else(|| models.find(|model| model.rom().size() == image.len()))
        .filter(|model| model.rom().size() >= wanted.rom().size())
}

/// A program stays on the usual machine unless a trial shows that it cannot work there.
fn by_trial(
    usual: Choice,
    programs: &[Program],
    start: impl Fn(Choice) -> Result<Driver>,
) -> Result<Choice> {
    let keywords = programs.iter().flat_map(|it| it.foreign_keywords(usual.model));
    let keyword = keywords.min_by_key(|it| it.is_guarded);
    if keyword.is_none() && !programs.iter().any(can_page) {
        return Ok(usual);
    }
    let trial = Trial::of(start(usual)?);

    if let Some(keyword) = keyword {
        let has_stopped_at_it = trial.fault.is_some() && trial.wanted_model == Some(keyword.model);
        let is_bound_to_come =
            !keyword.is_guarded && !programs.iter().any(Program::looks_at_its_machine);
        if has_stopped_at_it || is_bound_to_come && !trial.has_finished {
            // Where it cannot work at all, the missing ROM is the error to give.
            if keyword.model.has_rom() || trial.fault.is_some() {
                let reason = Reason::Keyword(keyword);
                return Ok(Choice { model: keyword.model, reason, ..usual });
            }
            return Ok(Choice { reason: Reason::StandsInFor(keyword.model), ..usual });
        }
    }
    let (model, reason) = match trial.wanted_model {
        _ if trial.needs_banks() && !usual.model.has_banks() => {
            (Model::Spectrum128, Reason::PagesMemory)
        }
        Some(model) if trial.fault.is_some() => (model, Reason::FailsOn(usual.model)),
        _ => return Ok(usual),
    };
    // 128 BASIC undoes an OUT that it has not been told of, and keeps code in the printer buffer.
    // A program that does not allow for those needs USR 0 mode.
    let has_out = programs.iter().flat_map(Program::commands).any(|it| it == keyword::OUT);
    let prefers_usr0 = has_out && trial.needs_banks() && !trial.has_set_bank_m;
    let modes = [prefers_usr0, !prefers_usr0].into_iter().filter(|&it| !it || model.has_banks());
    let mut choices = modes.map(|is_usr0| Choice { model, is_usr0, reason });
    let works = |&choice: &Choice| start(choice).is_ok_and(|it| Trial::of(it).fault.is_none());
    Ok(choices.find(works).unwrap_or(usual))
}

/// Any other program has no way to reach a port or a bank, and needs no trial.
fn can_page(program: &Program) -> bool {
    let has = |token| program.bytes.contains(&token);
    has(keyword::USR) || has(keyword::OUT) || has(keyword::POKE) && has(keyword::LOAD)
}

impl Choice {
    /// What the user must be told of a choice that nobody asked for.
    pub fn notice(self, usual: Model) -> Option<Diagnostic> {
        let model = self.model;
        let cause = match self.reason {
            Reason::Named | Reason::OfFile | Reason::Usual => return None,
            Reason::StandsInFor(wanted) => {
                let message = format!(
                    "it asks for a {wanted}, whose ROMs were not found, so a {model} stands in"
                );
                let missing = console::missing_rom(wanted);
                return Some(Diagnostic { severity: Severity::Note, message, ..missing });
            }
            Reason::Keyword(it) => format!("line {} has {}", it.line, it.spelling),
            Reason::UsesTrDos => "it has commands for TR-DOS".into(),
            Reason::PagesMemory => "it pages memory between its loads".into(),
            Reason::FailsOn(other) => {
                format!("it fails on a {other} after using the {model}'s ports")
            }
        };
        let mode = if self.is_usr0 { " in USR 0 mode" } else { "" };
        let message = format!("{cause}, so it is run on a {model}{mode}");
        let remedy = Remedy { setting: Setting::Machine(usual), effect: "overrules that" };
        Some(Diagnostic::note(Code::Machine, message).with_remedy(remedy))
    }
}
