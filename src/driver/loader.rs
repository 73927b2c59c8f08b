//! From an opened file, and what the user asks for, to a machine at frame 0.

use std::sync::Arc;

use super::choosing::{Choice, Evidence, PROGRAMS_READ, Reason, choose_machine};
use super::playback::Playback;
use super::wanted_add_ons::WantedAddOns;
use super::{Driver, Input, Origin, disks, hardware, start, wrong_machine};
use crate::basic::{Listing, Program, console, sysvar};
use crate::diagnostic::{Code, Diagnostic, Remedy, Setting};
use crate::error::{Error, Result};
use crate::formats::snapshot::Snapshot;
use crate::formats::symbols::SymbolFile;
use crate::formats::udgs::UDG_BYTES;
use crate::formats::{Content, Opened, disk};
use crate::machine::disk::Disk;
use crate::machine::{Machine, Model};
use crate::setup::{NamedFile, Setup};

pub struct Loaded {
    pub driver: Driver,
    pub notices: Vec<Diagnostic>,
}

impl Setup {
    pub fn load(&self, opened: Opened) -> Result<Loaded> {
        self.load_or(Some(opened), Model::default())
    }

    /// A plain machine, at its copyright message or its menu.
    pub fn switch_on(&self) -> Result<Loaded> {
        self.load_or(None, Model::default())
    }

    /// The file, or else a plain machine. It is on `usual`, unless something asks for another.
    pub fn load_or(&self, opened: Option<Opened>, usual: Model) -> Result<Loaded> {
        let Some(opened) = opened else {
            let origin = Origin { name: "the prompt".into(), ..Origin::default() };
            return self.choose_and_start(None, origin, usual);
        };
        match &opened.content {
            Content::Recording(recording) => {
                let (playback, first) = Playback::of(recording, self, &opened.name)?;
                let first = Opened { is_packed: opened.is_packed, ..first };
                let mut loaded = self.load_or(Some(first), usual)?;
                loaded.driver.start_playback(playback);
                return Ok(Loaded { notices: [opened.notices, loaded.notices].concat(), ..loaded });
            }
            // A +3 can read its files, if it is put in the drive for another program.
            Content::Disk(it) if disk::is_for_cpc(it) => {
                let cause = "it is an Amstrad CPC disk, which typein cannot run";
                return Err(Error::in_file(&opened.name, cause));
            }
            _ => {}
        }
        if let Content::Snapshot(snapshot) = &opened.content
            && let Some(message) = why_unsupported(self, snapshot)
        {
            let setting = Setting::Machine(snapshot.machine.model());
            let remedy = Remedy { setting, effect: "tries it on the nearest model" };
            let error = Diagnostic::error(Code::File, message).in_file(&opened.name);
            return Err(error.with_remedy(remedy).into());
        }
        let origin = self.origin_of(&opened)?;
        let mut notices = opened.notices.clone();
        notices.extend(origin.listing.iter().flat_map(Listing::notices));
        let loaded = self.choose_and_start(Some(&opened), origin, usual)?;
        let machine = &loaded.driver.machine;
        let basic = if console::is_in_128_basic(machine) {
            machine.model()
        } else {
            machine.model().in_48_basic()
        };
        let reading = Self { model: Some(basic), ..self.clone() };
        let stored = opened.stored_listings(&reading, PROGRAMS_READ);
        notices.extend(stored.flat_map(|listing| listing.notices()));
        notices.extend(hardware::check_stand_in(machine, &opened.name)?);
        if let Content::Snapshot(snapshot) = &opened.content {
            let doubts =
                wrong_machine::of_snapshot(&snapshot.machine, machine, self.model.is_some());
            notices.extend(doubts.into_iter().map(|it| it.in_file(&opened.name)));
        }
        notices.extend(loaded.notices);
        Ok(Loaded { notices, ..loaded })
    }

    /// A snapshot that is only to be written again may lack its machine and its ROM.
    pub fn load_to_convert(&self, opened: Opened) -> Result<Loaded> {
        let Content::Snapshot(snapshot) = &opened.content else { return self.load(opened) };
        let mut loaded =
            self.choose_and_start(Some(&opened), self.origin_of(&opened)?, Model::default())?;
        if let Some(message) = why_unsupported(self, snapshot) {
            let message =
                format!("{message}, so only what a {} has is kept", loaded.driver.model());
            loaded.notices.push(Diagnostic::warning(Code::Lost, message).in_file(&opened.name));
        }
        Ok(Loaded { notices: [opened.notices, loaded.notices].concat(), ..loaded })
    }

    /// A machine with the listing in its editor, as if it had just been typed.
    pub fn load_into_editor(&self, listing: Listing) -> Result<Loaded> {
        let name = listing.source.name.clone();
        let lines = Input::Lines(listing.program.clone());
        let origin = Origin { name: name.clone(), listing: Some(listing), ..Origin::default() };
        let mut loaded = self.choose_and_start(None, origin, Model::default())?;
        loaded.driver.apply(&lines).map_err(|cause| Error::in_file(name, cause))?;
        Ok(loaded)
    }

    fn origin_of(&self, opened: &Opened) -> Result<Origin> {
        let mut origin =
            Origin { name: opened.name.clone(), is_packed: opened.is_packed, ..Origin::default() };
        match &opened.content {
            Content::Text(source) => {
                let listing = Listing::read(source.clone(), self);
                listing.require_no_errors()?;
                origin.listing = Some(listing);
                origin.attachments.clone_from(&opened.attachments);
            }
            Content::Tape(file) => origin.damage = file.damage.as_ref().map(ToString::to_string),
            Content::Snapshot(_) => origin.is_snapshot = true,
            Content::Disk(_) => origin.is_disk = true,
            _ => {}
        }
        Ok(origin)
    }

    fn choose_and_start(
        &self,
        opened: Option<&Opened>,
        mut origin: Origin,
        usual: Model,
    ) -> Result<Loaded> {
        let files = &mut origin.symbols.files;
        files.extend(opened.iter().flat_map(|it| it.symbols.clone()));
        for NamedFile { name, bytes } in &self.symbols {
            if files.iter().all(|it| it.name != *name) {
                files.push(SymbolFile::read(name, bytes, &mut |_| None)?.into());
            }
        }
        let origin = Arc::new(origin);
        let content = opened.map(|opened| &opened.content);
        let setup = match (content, &origin.listing) {
            (_, Some(listing)) => self.or(&listing.directives.setup),
            (Some(Content::Tape(file)), _) => self.or(&file.setup()),
            _ => self.clone(),
        };
        let (disk, about_disk) = disks::first_disk(&setup, opened, &origin)?;
        let disk = disk.as_ref();
        let start_on = |choice: Choice| {
            let chosen =
                Self { model: Some(choice.model), usr0: Some(choice.is_usr0), ..setup.clone() };
            start(&chosen, opened, disk, &origin)
        };
        let evidence =
            Evidence { asked: self, content, listing: origin.listing.as_ref(), disk, usual };
        let choice = choose_machine(&evidence, |choice| Ok(start_on(choice)?.driver))?;
        let mut loaded = start_on(choice)?;
        loaded.notices.extend(about_disk);
        loaded.notices.extend(origin.symbols.files.iter().filter_map(|it| it.missing_source()));
        loaded.notices.extend(choice.notice(usual).map(|it| it.in_file(&origin.name)));
        loaded.driver.may_suggest_model = !matches!(choice.reason, Reason::Named);
        loaded.driver.wanted_add_ons = WantedAddOns::of(&setup, &loaded.driver.machine);
        Ok(loaded)
    }
}

/// Why a snapshot cannot be resumed as it is, unless the user has chosen another machine for it.
fn why_unsupported(asked: &Setup, snapshot: &Snapshot) -> Option<String> {
    match (snapshot.unsupported_model, asked.model) {
        (Some(name), None) => Some(format!("it is a snapshot of a {name}, which typein lacks")),
        _ => None,
    }
}

/// `setup` names the machine.
fn start(
    setup: &Setup,
    opened: Option<&Opened>,
    disk: Option<&Disk>,
    origin: &Arc<Origin>,
) -> Result<Loaded> {
    let name = &origin.name;
    let in_file = |cause| Error::in_file(name, cause);
    let booted = || hardware::booted(setup, name);
    let with_program = |machine: Machine, program: &Program| -> Result<_> {
        console::check_room(&machine, program).map_err(in_file)?;
        Ok(start::program(machine, program))
    };
    let content = opened.map(|opened| &opened.content);
    let mut after_loading = None;
    let (machine, first_hook) = match (content, &origin.listing) {
        (None, _) => start::prompt(booted()?),
        (_, Some(listing)) => with_program(booted()?, &listing.program)?,
        (Some(Content::Text(_)), None) => unreachable!("a text has been read as a listing"),
        (Some(Content::Program(program)), _) => with_program(booted()?, program)?,
        (Some(Content::Tape(file)), _) => start::tape(booted()?, file),
        (Some(Content::Disk(own)), _) => {
            let disk = disk.unwrap_or(own);
            let mut machine = booted()?;
            disks::insert(&mut machine, disk.clone())?;
            let started;
            (started, after_loading) = start::disk(machine, disk).map_err(in_file)?;
            started
        }
        (Some(Content::Snapshot(it)), _) => (hardware::resumed(setup, it, name)?, None),
        (Some(Content::Screen(screen)), _) => start::screen(booted()?, screen).map_err(in_file)?,
        (Some(Content::Cartridge(chunks)), _) => {
            start::cartridge(hardware::switched_on(setup, name)?, chunks).map_err(in_file)?
        }
        (Some(Content::Recording(_)), _) => unreachable!("a recording starts as its snapshot"),
        (Some(Content::Picture(_)), _) => {
            let error =
                Diagnostic::error(Code::File, "it is a picture, and not a Spectrum's screen");
            return Err(error
                .with_help("`typein scan` reads a listing from one")
                .in_file(name)
                .into());
        }
    };

    let mut driver = Driver::new(machine, origin.clone(), first_hook);
    driver.after_loading = after_loading.map(String::from);
    if let Some(disk) = disk {
        disks::insert(&mut driver.machine, disk.clone())?;
    }
    let mut notices = Vec::new();
    match content {
        Some(Content::Tape(file)) => {
            driver.after_loading = start::command_after_loading(&file.tape).map(String::from);
            notices.extend(file.faults(name));
            notices.extend(start::autostart_notice(&file.tape).map(|it| it.in_file(name)));
        }
        Some(Content::Snapshot(snapshot)) => {
            driver.read_progress(&snapshot.progress, name)?;
            driver.check_symbols(None);
            notices.append(&mut driver.notices);
        }
        _ => {}
    }
    if setup.seed.is_some() || !origin.is_snapshot {
        driver.apply(&Input::Seed(setup.seed.unwrap_or(0)))?;
    }
    if let Some(udgs) = opened.and_then(Opened::udgs) {
        let start = driver.machine.peek_word(sysvar::UDG);
        driver.machine.basic_poke(start, &udgs.data);
    }
    if let Some(tape) = opened.and_then(Opened::attached_tape) {
        driver.machine.devices.deck.insert(tape.into());
    }
    notices.extend(hardware::attach_devices(setup, &mut driver.machine)?);
    notices.extend(driver.poke_when_loaded(&setup.pokes));
    Ok(Loaded { driver, notices })
}

impl Driver {
    /// The UDGs that the program has made by the time that it comes to rest, up to the last one.
    pub fn own_udgs(mut self) -> Option<Vec<u8>> {
        const MOST_SECONDS: f64 = 120.0;
        self.run_until_idle(self.frames_in(MOST_SECONDS), &mut Default::default());
        let udgs = |machine: &Machine| {
            let start = machine.peek_word(sysvar::UDG);
            Vec::from_iter(
                (0..UDG_BYTES as u16).map(|at| machine.basic_memory().peek(start.wrapping_add(at))),
            )
        };
        let own = udgs(&self.machine);
        let letters = udgs(console::booted(Model::Spectrum48)?);
        let last = own.chunks(8).zip(letters.chunks(8)).rposition(|(own, letter)| own != letter)?;
        Some(own[..8 * (last + 1)].into())
    }

    /// Goes on from a saved state of the same program, which is in the file `name`.
    pub fn resume_from(&mut self, snapshot: Snapshot, name: &str) -> Result<()> {
        let mut resumed = Self::new(snapshot.machine, self.origin.clone(), None);
        resumed.read_progress(&snapshot.progress, name)?;
        resumed.machine.devices.deck.fast_load = self.machine.devices.deck.fast_load;
        resumed.machine.devices.drive.takes_true_time = self.machine.devices.drive.takes_true_time;
        resumed.frames = self.frames;
        resumed.typist.policy = self.typist.policy;
        resumed.may_suggest_model = self.may_suggest_model;
        resumed.wanted_add_ons = self.wanted_add_ons.clone();
        *self = resumed;
        Ok(())
    }
}
