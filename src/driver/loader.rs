//! From an opened file, and what the user asks for, to a machine at frame 0.

use std::sync::Arc;

use super::{Driver, start};
use crate::basic::{Dialect, Directives, Listing, ReadOptions, console};
use crate::diagnostic::{Diagnostic, Remedy, Setting};
use crate::error::{Error, Result};
use crate::formats::snapshot::Snapshot;
use crate::formats::{Content, Opened};
use crate::machine::tape::Tape;
use crate::machine::{Joystick, Machine, Model, Mouse, RomFix};

/// What the user has asked for. Whatever is left open, the file decides.
#[derive(Clone, Default)]
pub struct Setup {
    pub model: Option<Model>,
    pub rom_fix: Option<RomFix>,
    /// A file's name and bytes.
    pub rom: Option<(String, Vec<u8>)>,
    /// A snapshot keeps its own, and anything else starts from 0.
    pub seed: Option<u32>,
    pub issue2: bool,
    pub joystick: Option<Joystick>,
    pub mouse: bool,
    pub plays_every_pulse: bool,
    /// A tape to put in the deck, in place of the file's own.
    pub tape: Option<Arc<Tape>>,
    pub dialect: Option<Dialect>,
    pub force: bool,
}

/// Where a program came from.
#[derive(Default)]
pub struct Origin {
    pub name: String,
    /// It came out of an archive.
    pub is_packed: bool,
    pub is_snapshot: bool,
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
        Diagnostic::error("tape", format!("the program is waiting for more tape: {cause}"))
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
            model: self.model,
            rom_fix: self.rom_fix,
            force: self.force,
        }
    }

    pub fn load(&self, opened: Opened) -> Result<Loaded> {
        /// A tape's loader is soon followed by its main program. Looking further would delay the start.
        const PROGRAMS_CHECKED: usize = 4;
        let stored = opened.stored_listings(self.read_options(), PROGRAMS_CHECKED);
        let warnings: Vec<_> = stored.flat_map(|listing| listing.notices()).collect();
        let attached_tape = opened.attached_tape();
        let Opened { name, content, is_packed, mut notices, .. } = opened;
        notices.extend(warnings);
        let is_snapshot = matches!(content, Content::Snapshot(_));
        let mut origin = Origin { name, is_packed, is_snapshot, ..Origin::default() };
        let (mut after_loading, mut progress) = (None, Vec::new());
        let (machine, first_hook) = match content {
            Content::Text(source) => {
                let listing = Listing::read(source, self.read_options());
                listing.require_no_errors()?;
                notices.extend(listing.notices());
                let started =
                    start::program(self.booted(listing.directives.model)?, &listing.program);
                origin.listing = Some(listing);
                started
            }
            Content::Program(program) => {
                let machine = self.booted(Some(program.model()))?;
                console::check_room(&machine, &program)
                    .map_err(|cause| Error::in_file(&origin.name, cause))?;
                start::program(machine, &program)
            }
            Content::Tape(file) => {
                notices.extend(file.faults(&origin.name));
                notices
                    .extend(start::autostart_notice(&file.tape).map(|it| it.in_file(&origin.name)));
                origin.damage = file.damage;
                after_loading = start::command_after_loading(&file.tape).map(String::from);
                start::tape(self.booted(file.tape.model)?, file.tape)
            }
            Content::Snapshot(snapshot) => {
                progress = snapshot.progress;
                (self.resumed(snapshot.machine, &origin.name)?, None)
            }
            Content::Screen(screen) => start::screen(self.booted(None)?, &screen),
        };

        let mut driver =
            Driver { after_loading, ..Driver::new(machine, Arc::new(origin), first_hook) };
        let damaged = |cause| format!("block CRTR: {cause}");
        driver
            .read_progress(&progress)
            .map_err(|it| Error::in_file(&driver.origin.name, damaged(it)))?;
        if let Some(seed) = self.seed.or((!is_snapshot).then_some(0)) {
            driver.seed(seed);
        }
        if let Some(tape) = attached_tape {
            driver.insert_tape(tape.into());
        }
        self.attach(&mut driver.machine, &driver.origin.directives(), &mut notices);
        Ok(Loaded { driver, notices })
    }

    pub(super) fn booted(&self, wanted: Option<Model>) -> Result<Machine> {
        let wanted = wanted.unwrap_or_default();
        let fits =
            |model: &Model| self.rom.as_ref().is_none_or(|it| it.1.len() == model.rom().size());
        // A ROM that is larger than the model's is for another model.
        let by_rom = [wanted].into_iter().chain(Model::ALL).find(fits);
        let by_rom = by_rom.filter(|model| model.rom().size() >= wanted.rom().size());
        let model = self.model.or(by_rom).unwrap_or(wanted);
        if self.rom.is_none() {
            return Ok(console::booted(model).clone());
        }
        let mut machine = Machine::new(model);
        self.fit_rom(&mut machine)?;
        console::wait_for_editor(&mut machine);
        Ok(machine)
    }

    fn fit_rom(&self, machine: &mut Machine) -> Result<()> {
        let Some((name, image)) = &self.rom else { return Ok(()) };
        machine.set_rom(image).map_err(|cause| Error::in_file(name, cause))
    }

    fn resumed(&self, machine: Machine, name: &str) -> Result<Machine> {
        let own = machine.model();
        let mut machine = match self.model.filter(|&wanted| wanted != own) {
            None => machine,
            Some(wanted) => machine.moved_to(wanted).ok_or_else(|| {
                let message = format!("it is a snapshot of a {own}, which a {wanted} cannot hold");
                let remedy = Remedy { setting: Setting::Machine(own), effect: "runs it" };
                Diagnostic::error("file", message).in_file(name).with_remedy(remedy)
            })?,
        };
        self.fit_rom(&mut machine)?;
        Ok(machine)
    }

    pub(super) fn attach(
        &self,
        machine: &mut Machine,
        directives: &Directives,
        notices: &mut Vec<Diagnostic>,
    ) {
        let devices = &mut machine.devices;
        devices.issue2 |= self.issue2;
        devices.joystick = self.joystick.or(directives.joystick).or(devices.joystick);
        if self.mouse || directives.mouse {
            devices.mouse.get_or_insert_with(Mouse::default);
        }
        devices.deck.fast_load = !self.plays_every_pulse;
        if let Some(tape) = &self.tape {
            devices.deck.insert(tape.clone());
        }
        if let Some(fix) = self.rom_fix.or(directives.rom_fix) {
            machine.memory.set_rom_fix(fix);
        }
        if machine.memory.rom_fix() == RomFix::Screen {
            const UNCORRECT: Remedy = Remedy {
                setting: Setting::RomFix(RomFix::None),
                effect: "runs it as Sinclair made it",
            };
            let notice = Diagnostic::note("rom-fix", "the ROM's SCREEN$ bug is corrected");
            notices.push(notice.with_remedy(UNCORRECT));
        }
        if !machine.memory.rom().is_recognised() {
            let message = "this ROM is not recognised, so it is not corrected, tapes play in full, \
                and typein cannot tell when the program is idle or has ended";
            notices.push(Diagnostic::note("unknown-rom", message));
        }
    }
}
