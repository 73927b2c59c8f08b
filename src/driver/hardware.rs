//! The machine that a set-up asks for, with its ROM and its devices.

use super::{MissingRom, disks};
use crate::basic::console;
use crate::diagnostic::{Code, Diagnostic, Remedy, Setting, Severity};
use crate::error::{Error, Result};
use crate::formats::Opened;
use crate::formats::snapshot::Snapshot;
use crate::machine::{AddedAy, Machine, RomFix, RomKind, supply_rom};
use crate::setup::Setup;

/// A machine at its prompt or its menu. `name` is the file that it is for.
pub fn booted(setup: &Setup, name: &str) -> Result<Machine> {
    let mut machine = switched_on(setup, name)?;
    match console::booted(machine.model()) {
        Some(booted) if setup.rom.is_none() && !setup.is_usr0() => machine.clone_from(booted),
        _ => console::wait_for_editor(&mut machine),
    }
    disks::prefer_tape(&mut machine);
    Ok(machine)
}

/// The same, before its first instruction.
pub fn switched_on(setup: &Setup, name: &str) -> Result<Machine> {
    let model = setup.model.unwrap_or_default();
    let mut machine = Machine::new(model);
    fit_rom(setup, &mut machine)?;
    if machine.memory.rom().kind == RomKind::Incomplete {
        return Err(console::missing_rom(model).in_file(name).into());
    }
    if setup.is_usr0() {
        machine.memory.page_in_rom(model.rom().basic_page);
    }
    Ok(machine)
}

fn fit_rom(setup: &Setup, machine: &mut Machine) -> Result<()> {
    let Some(rom) = &setup.rom else { return Ok(()) };
    supply_rom(&rom.bytes);
    machine.set_rom(&rom.bytes).map_err(|cause| Error::in_file(&rom.name, cause))
}

/// A snapshot's machine, on the model that is asked for.
pub fn resumed(setup: &Setup, snapshot: &Snapshot, name: &str) -> Result<Machine> {
    let own = snapshot.machine.model();
    let mut machine = match setup.model {
        Some(wanted) if wanted != own => snapshot.machine.moved_to(wanted).ok_or_else(|| {
            let message = format!("it is a snapshot of a {own}, which a {wanted} cannot hold");
            let remedy = Remedy { setting: Setting::Machine(own), effect: "runs it" };
            Diagnostic::error(Code::File, message).in_file(name).with_remedy(remedy)
        })?,
        _ => snapshot.machine.clone(),
    };
    fit_rom(setup, &mut machine)?;
    Ok(machine)
}

/// A resumed machine whose ROMs are missing runs only for as long as it stays in 48 BASIC.
pub fn check_stand_in(machine: &Machine, name: &str) -> Result<Option<Diagnostic>> {
    if machine.memory.has_add_on_rom() && machine.is_in_missing_rom() {
        return Err(MissingRom::TrDos.error().in_file(name).into());
    } else if machine.memory.rom().kind != RomKind::Incomplete {
        return Ok(None);
    }
    let model = machine.model();
    let missing = console::missing_rom(model).in_file(name);
    if machine.is_in_missing_rom() || !model.rom().has_basic() {
        return Err(missing.into());
    }
    let message = format!("the {model}'s ROMs were not found, so the 128K's 48 BASIC stands in");
    Ok(Some(Diagnostic { severity: Severity::Note, message, ..missing }))
}

fn attach<T: Default>(add_on: &mut Option<T>, is_wanted: Option<bool>) {
    if let Some(is_wanted) = is_wanted {
        *add_on = is_wanted.then(|| add_on.take().unwrap_or_default());
    }
}

/// Whatever the set-up leaves open stays as a snapshot had it. Returns notices.
pub fn attach_devices(setup: &Setup, machine: &mut Machine) -> Result<Vec<Diagnostic>> {
    let mut notices = Vec::new();
    let devices = &mut machine.devices;
    devices.issue2 = setup.issue2.unwrap_or(devices.issue2);
    devices.add_ons.joystick = setup.joystick.unwrap_or(devices.add_ons.joystick);
    attach(&mut devices.add_ons.mouse, setup.mouse);
    attach(&mut devices.add_ons.ulaplus, setup.ulaplus);
    attach(&mut devices.add_ons.turbosound, setup.turbosound);
    if setup.turbosound == Some(true) {
        devices.add_ay(AddedAy::Melodik);
    }
    devices.deck.fast_load = setup.no_fast_load != Some(true);
    devices.drive.takes_true_time = !devices.deck.fast_load;
    if let Some(file) = &setup.tape {
        let (tape, about_it) = Opened::of_bytes(&file.name, &file.bytes)?.into_tape()?;
        devices.deck.insert(tape);
        notices.extend(about_it);
    }
    if let Some(fix) = setup.rom_fix {
        machine.memory.set_rom_fix(fix);
    }

    if machine.memory.rom_fix() == RomFix::Screen {
        let setting = Setting::RomFix(RomFix::None);
        let notice = Diagnostic::note(Code::RomFix, "the ROM's SCREEN$ bug is corrected");
        notices.push(notice.with_remedy(Remedy { setting, effect: "runs it as Sinclair made it" }));
    }
    let model = machine.model();
    machine.set_late(setup.late.unwrap_or(machine.devices.is_late()));
    if setup.late == Some(true) && !model.can_be_late() {
        let message = format!("no {model} had late timing, so it keeps its own");
        notices.push(Diagnostic::note(Code::Machine, message));
    }
    if !machine.memory.rom().is_recognised() {
        let message = "this ROM is not recognised, so it is not corrected, tapes play in full, \
            and typein cannot tell when the program is idle or has ended";
        notices.push(Diagnostic::note(Code::UnknownRom, message));
    }
    Ok(notices)
}
