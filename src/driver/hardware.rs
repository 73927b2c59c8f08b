//! The machine that a setup asks for, with its ROM.

use crate::basic::console;
use crate::diagnostic::{Code, Diagnostic, Remedy, Setting, Severity};
use crate::error::{Error, Result};
use crate::formats::snapshot::Snapshot;
use crate::machine::{Machine, Model, RomKind, supply_rom};
use crate::setup::{NamedFile, Setup};

impl Setup {
    /// A machine at its prompt or its menu. `wanted` is the model that the file `name` asks for.
    pub(super) fn booted(&self, wanted: Option<Model>, name: &str) -> Result<Machine> {
        let mut machine = self.switched_on(wanted, name)?;
        match console::booted(machine.model()).filter(|_| self.rom.is_none() && !self.is_usr0()) {
            Some(booted) => machine.clone_from(booted),
            None => console::wait_for_editor(&mut machine),
        }
        Ok(machine)
    }

    /// The same, before its first instruction.
    pub(super) fn switched_on(&self, wanted: Option<Model>, name: &str) -> Result<Machine> {
        let wanted = wanted.filter(|model| model.has_banks() || !self.is_usr0());
        let wanted = wanted.or_else(|| Model::first(|it| it.has_banks() == self.is_usr0()));
        let wanted = wanted.unwrap_or_default();
        let model = self.model.or(self.model_of_rom(wanted)).unwrap_or(wanted);
        let mut machine = Machine::new(model);
        self.fit_rom(&mut machine)?;
        if machine.memory.rom().kind == RomKind::Incomplete {
            return Err(console::missing_rom(model).in_file(name).into());
        }
        if self.is_usr0() && !model.has_banks() {
            return Err(Error::input(format!(
                "USR 0 mode needs a 128K machine, and not a {model}"
            )));
        } else if self.is_usr0() {
            machine.memory.page_in_rom(model.rom().basic_page);
        }
        Ok(machine)
    }

    /// The model that the user's ROM is from, or else one that has a ROM of its size.
    fn model_of_rom(&self, wanted: Model) -> Option<Model> {
        let image = &self.rom.as_ref()?.bytes[..];
        supply_rom(image);
        let mut models = [wanted].into_iter().chain(Model::ALL);
        let own = models.clone().find(|model| model.rom().image().as_deref() == Some(image));
        // A ROM that is larger than the model's is for another model.
        own.or_else(|| models.find(|model| model.rom().size() == image.len()))
            .filter(|model| model.rom().size() >= wanted.rom().size())
    }

    fn fit_rom(&self, machine: &mut Machine) -> Result<()> {
        let Some(NamedFile { name, bytes: image }) = &self.rom else { return Ok(()) };
        supply_rom(image);
        machine.set_rom(image).map_err(|cause| Error::in_file(name, cause))
    }

    /// A snapshot's machine, on the model that is asked for.
    pub(super) fn resumed(
        &self,
        snapshot: &Snapshot,
        name: &str,
        will_run: bool,
        notices: &mut Vec<Diagnostic>,
    ) -> Result<Machine> {
        let own = snapshot.machine.model();
        let refusal = |message: String, effect| {
            let remedy = Remedy { setting: Setting::Machine(own), effect };
            Diagnostic::error(Code::File, message).in_file(name).with_remedy(remedy)
        };
        if let Some(lacked) = snapshot.lacked.filter(|_| self.model.is_none()) {
            let message = format!("it is a snapshot of a {lacked}, which typein lacks");
            if will_run {
                return Err(refusal(message, "tries it on the nearest model").into());
            }
            let message = format!("{message}, so only what a {own} has is kept");
            notices.push(Diagnostic::warning(Code::Lost, message).in_file(name));
        }
        let mut machine = match self.model.filter(|&wanted| wanted != own) {
            None => snapshot.machine.clone(),
            Some(wanted) => snapshot.machine.moved_to(wanted).ok_or_else(|| {
                refusal(
                    format!("it is a snapshot of a {own}, which a {wanted} cannot hold"),
                    "runs it",
                )
            })?,
        };
        self.fit_rom(&mut machine)?;
        let model = machine.model();
        if machine.memory.rom().kind == RomKind::Incomplete && will_run {
            let missing = console::missing_rom(model).in_file(name);
            if machine.is_in_missing_rom() || !model.rom().has_basic() {
                return Err(missing.into());
            }
            let message =
                format!("the {model}'s ROMs were not found, so the 128K's 48 BASIC stands in");
            notices.push(Diagnostic { severity: Severity::Note, message, ..missing });
        }
        Ok(machine)
    }
}

/// The notice for a file that asks for a model whose ROM is missing.
pub(super) fn stand_in_notice(wanted: Model, given: Model) -> Diagnostic {
    let message =
        format!("it asks for a {wanted}, whose ROMs were not found, so a {given} stands in");
    Diagnostic { severity: Severity::Note, message, ..console::missing_rom(wanted) }
}
