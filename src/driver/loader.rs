//! From an opened file, and what the user asks for, to a machine at frame 0.

use std::sync::Arc;

use super::hardware::stand_in_notice;
use super::{Driver, start};
use crate::basic::{Directives, Listing, Program, ReadOptions, console};
use crate::diagnostic::{Code, Diagnostic, Remedy, Setting};
use crate::error::{Error, Result};
use crate::formats::snapshot::Snapshot;
use crate::formats::{Content, Opened};
use crate::machine::{Machine, Model, Mouse, RomFix};
use crate::setup::Setup;

/// Where a program came from.
#[derive(Default)]
pub struct Origin {
    pub name: String,
    /// It came out of an archive.
    pub is_packed: bool,
    pub is_snapshot: bool,
    /// The user or a listing has said which machine it is for.
    pub names_its_model: bool,
    pub listing: Option<Listing>,
    /// Why its tape ends early.
    pub damage: Option<String>,
}

impl Origin {
    pub fn directives(&self) -> Directives {
        self.listing.as_ref().map(|listing| listing.directives.clone()).unwrap_or_default()
    }

    /// Why a loader found no more tape.
    pub fn out_of_tape(&self) -> Diagnostic {
        let cause = self.damage.as_ref().map_or("it has ended, or there is none", |damage| damage);
        Diagnostic::error(Code::Tape, format!("the program is waiting for more tape: {cause}"))
            .in_file(&self.name)
    }
}

pub struct Loaded {
    pub driver: Driver,
    pub notices: Vec<Diagnostic>,
}

impl Driver {
    /// Goes on from a saved state of the same program.
    pub fn resume(
        &mut self,
        Snapshot { mut machine, progress, .. }: Snapshot,
    ) -> std::result::Result<(), String> {
        machine.devices.deck.fast_load = self.machine.devices.deck.fast_load;
        let (frames, policy) = (self.frames, self.typist.policy);
        let mut resumed = Self { frames, ..Self::new(machine, self.origin.clone(), None) };
        resumed.read_progress(&progress)?;
        resumed.typist.policy = policy;
        *self = resumed;
        Ok(())
    }
}

impl Setup {
    pub fn read_options(&self) -> ReadOptions {
        ReadOptions {
            dialect: self.dialect,
            model: if self.is_usr0() { Some(Model::default()) } else { self.model },
            rom_fix: self.rom_fix,
            force: self.is_forced(),
        }
    }

    /// A snapshot that is only to be written again may lack its machine and its ROM.
    pub fn load_to_convert(&self, opened: Opened) -> Result<Loaded> {
        let Content::Snapshot(snapshot) = &opened.content else { return self.load(opened) };
        let origin = self.origin_of(&opened)?;
        let mut notices = opened.notices.clone();
        let machine = self.resumed(snapshot, &opened.name, false, &mut notices)?;
        let mut driver = Driver::new(machine, origin, None);
        driver.read_progress(&snapshot.progress).map_err(|it| Error::in_file(&opened.name, it))?;
        self.attach(&mut driver.machine, &Directives::default(), &mut notices)?;
        Ok(Loaded { driver, notices })
    }

    pub fn load(&self, opened: Opened) -> Result<Loaded> {
        /// A tape's loader is soon followed by its main program. Looking further would delay the start.
        const PROGRAMS_CHECKED: usize = 4;
        let options = self.read_options();
        let warnings = |model: Option<Model>| -> Vec<_> {
            let stored = opened.stored_listings(ReadOptions { model, ..options }, PROGRAMS_CHECKED);
            stored.flat_map(|listing| listing.notices()).collect()
        };
        let origin = self.origin_of(&opened)?;
        let listing_notices = origin.listing.iter().flat_map(Listing::notices);
        let mut notices: Vec<_> = opened.notices.iter().cloned().chain(listing_notices).collect();
        let mut loaded = self.start(&opened, &origin)?;
        if !origin.names_its_model && self.rom.is_none() && !origin.is_snapshot {
            loaded = self.on_best_machine(loaded, &opened)?;
        }
        let chosen =
            Some(loaded.driver.model()).filter(|&it| it != Model::default() && !self.is_usr0());
        notices.extend(warnings(options.model.or(chosen)));
        notices.extend(loaded.notices);
        Ok(Loaded { notices, ..loaded })
    }

    fn origin_of(&self, opened: &Opened) -> Result<Arc<Origin>> {
        let (name, is_packed) = (opened.name.clone(), opened.is_packed);
        let mut origin = Origin { name, is_packed, ..Origin::default() };
        match &opened.content {
            Content::Text(source) => {
                let mut listing = Listing::read(source.clone(), self.read_options());
                for refusal in listing.diagnostics.iter_mut().filter(|_| self.is_usr0()) {
                    if refusal.remedy.take().is_some() {
                        refusal.help = Some("USR 0 mode has only the 48K's keywords".into());
                    }
                }
                listing.require_no_errors()?;
                origin.listing = Some(listing);
            }
            Content::Tape(file) => origin.damage.clone_from(&file.damage),
            Content::Snapshot(_) => origin.is_snapshot = true,
            Content::Program(_) | Content::Screen(_) | Content::Cartridge(_) => {}
        }
        origin.names_its_model =
            self.model.or(origin.directives().model).is_some() || self.is_usr0();
        Ok(origin.into())
    }

    /// On the machine that this setup or the file names.
    pub(super) fn start(&self, opened: &Opened, origin: &Arc<Origin>) -> Result<Loaded> {
        let (name, mut notices) = (&origin.name, Vec::new());
        let (mut after_loading, mut progress) = (None, &[][..]);
        let booted = |model| self.booted(model, name);
        let with_program = |machine: Machine, program: &Program| -> Result<_> {
            console::check_room(&machine, program).map_err(|cause| Error::in_file(name, cause))?;
            Ok(start::program(machine, program))
        };
        let (machine, first_hook) = match (&opened.content, &origin.listing) {
            (_, Some(listing)) => {
                with_program(booted(listing.directives.model)?, &listing.program)?
            }
            (Content::Text(_), None) => unreachable!("a text has been read as a listing"),
            (Content::Program(program), _) => {
                with_program(booted(Some(program.model()))?, program)?
            }
            (Content::Tape(file), _) => {
                notices.extend(file.faults(name));
                notices.extend(start::autostart_notice(&file.tape).map(|it| it.in_file(name)));
                after_loading = start::command_after_loading(&file.tape).map(String::from);
                let mut machine = booted(file.tape.model())?;
                let best =
                    file.tape.models.first().filter(|it| !it.has_rom() && self.model.is_none());
                notices
                    .extend(best.map(|&best| stand_in_notice(best, machine.model()).in_file(name)));
                if machine.devices.ay_wiring().is_none() {
                    machine.devices.added_ay = file.tape.added_ay;
                }
                start::tape(machine, file.tape.clone())
            }
            (Content::Snapshot(snapshot), _) => {
                progress = &snapshot.progress;
                (self.resumed(snapshot, name, true, &mut notices)?, None)
            }
            (Content::Screen(screen), _) => {
                let machine = booted(Some(Model::for_screen(screen)))?;
                start::screen(machine, screen).map_err(|cause| Error::in_file(name, cause))?
            }
            (Content::Cartridge(chunks), _) => {
                let model = Model::first(|it| it.record().paging.takes_cartridges);
                let machine = self.switched_on(model, name)?;
                start::cartridge(machine, chunks).map_err(|cause| Error::in_file(name, cause))?
            }
        };

        let mut driver =
            Driver { after_loading, ..Driver::new(machine, origin.clone(), first_hook) };
        let damaged = |cause| Error::in_file(name, format!("block CRTR: {cause}"));
        driver.read_progress(progress).map_err(damaged)?;
        if let Some(seed) = self.seed.or((!origin.is_snapshot).then_some(0)) {
            driver.seed(seed);
        }
        if let Some(tape) = opened.attached_tape() {
            driver.insert_tape(tape.into());
        }
        self.attach(&mut driver.machine, &origin.directives(), &mut notices)?;
        driver.poke_when_loaded(&self.pokes);
        Ok(Loaded { driver, notices })
    }

    pub(super) fn attach(
        &self,
        machine: &mut Machine,
        directives: &Directives,
        notices: &mut Vec<Diagnostic>,
    ) -> Result<()> {
        let devices = &mut machine.devices;
        devices.issue2 = self.issue2.unwrap_or(devices.issue2);
        devices.joystick = self.joystick.unwrap_or(directives.joystick.or(devices.joystick));
        if self.mouse.unwrap_or(directives.mouse) {
            devices.mouse.get_or_insert_with(Mouse::default);
        }
        devices.deck.fast_load = self.no_fast_load != Some(true);
        if let Some(file) = &self.tape {
            let (tape, about_it) = Opened::of_bytes(&file.name, &file.bytes)?.into_tape()?;
            devices.deck.insert(tape);
            notices.extend(about_it);
        }
        if let Some(fix) = self.rom_fix.or(directives.rom_fix) {
            machine.memory.set_rom_fix(fix);
        }
        if machine.memory.rom_fix() == RomFix::Screen {
            const UNCORRECT: Remedy = Remedy {
                setting: Setting::RomFix(RomFix::None),
                effect: "runs it as Sinclair made it",
            };
            let notice = Diagnostic::note(Code::RomFix, "the ROM's SCREEN$ bug is corrected");
            notices.push(notice.with_remedy(UNCORRECT));
        }
        if let Some(part) = machine.model().record().left_out {
            notices.push(Diagnostic::note(
                Code::Machine,
                format!("this {} has no {part}", machine.model()),
            ));
        }
        if !machine.memory.rom().is_recognised() {
            let message = "this ROM is not recognised, so it is not corrected, tapes play in full, \
                and typein cannot tell when the program is idle or has ended";
            notices.push(Diagnostic::note(Code::UnknownRom, message));
        }
        Ok(())
    }
}
