//! From an opened file, and what the user asks for, to a machine at frame 0.

use std::sync::Arc;

use super::{Driver, start};
use crate::basic::{Dialect, Directives, Listing, ReadOptions, console};
use crate::diagnostic::{Diagnostic, Remedy, Setting};
use crate::error::{Error, Result};
use crate::files::{Content, Opened};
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
    pub listing: Option<Listing>,
    /// Why its tape ends early.
    pub damage: Option<String>,
}

impl Origin {
    pub fn directives(&self) -> Directives {
        self.listing.as_ref().map(|listing| listing.directives.clone()).unwrap_or_default()
    }

    /// Why a loader found no more tape.
    pub fn starvation(&self) -> Diagnostic {
        let cause = self.damage.as_ref().map_or("it has ended, or there is none", |damage| damage);
        Diagnostic::error("tape", format!("the program is waiting for more tape: {cause}"))
            .in_file(&self.name)
    }
}

pub struct Loaded {
    pub driver: Driver,
    pub notices: Vec<Diagnostic>,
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
        let Opened { name, content, mut notices } = opened;
        notices.extend(warnings);
        let mut origin = Origin { name, ..Origin::default() };
        let is_snapshot = matches!(content, Content::Snapshot(..));
        let mut after_loading = None;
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
                after_loading = start::command_after_loading(&file.tape);
                start::tape(self.booted(file.tape.model)?, file.tape)
            }
            Content::Snapshot(_, machine) => (self.resumed(*machine, &origin.name)?, None),
            Content::Screen(screen) => start::screen(self.booted(None)?, &screen),
        };

        let mut driver =
            Driver { after_loading, ..Driver::new(machine, Arc::new(origin), first_hook) };
        if let Some(seed) = self.seed.or((!is_snapshot).then_some(0)) {
            driver.seed(seed);
        }
        self.attach(&mut driver.machine, &driver.origin.directives(), &mut notices);
        Ok(Loaded { driver, notices })
    }

    fn booted(&self, wanted: Option<Model>) -> Result<Machine> {
        let by_rom = self
            .rom
            .as_ref()
            .filter(|(_, image)| image.len() == 0x8000)
            .map(|_| Model::Spectrum128);
        let model = self.model.or(by_rom).or(wanted).unwrap_or_default();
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
        machine.memory.set_rom(image).map_err(|cause| Error::in_file(name, cause))
    }

    fn resumed(&self, machine: Machine, name: &str) -> Result<Machine> {
        let mut machine = match (machine.model(), self.model) {
            (Model::Spectrum48, Some(Model::Spectrum128)) => machine.moved_to_128(),
            (Model::Spectrum128, Some(Model::Spectrum48)) => {
                const OWN_MACHINE: Remedy =
                    Remedy { setting: Setting::Machine(Model::Spectrum128), effect: "runs it" };
                let error = Diagnostic::error(
                    "file",
                    "it is a snapshot of a 128K, which a 48K cannot hold",
                );
                return Err(error.in_file(name).with_remedy(&OWN_MACHINE).into());
            }
            _ => machine,
        };
        self.fit_rom(&mut machine)?;
        Ok(machine)
    }

    fn attach(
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
            notices.push(notice.with_remedy(&UNCORRECT));
        }
        if !machine.memory.rom_is_recognised() {
            let message = "this ROM is not recognised, so it is not corrected, tapes play in full, \
                and typein cannot tell when the program is idle or has ended";
            notices.push(Diagnostic::note("unknown-rom", message));
        }
    }
}
