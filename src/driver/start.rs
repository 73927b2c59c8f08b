//! Starting a program as a person would, with a command, and stopping at its first statement.

use super::editor_keys::CURSOR_DOWN;
use crate::basic::charset::ENTER;
use crate::basic::{self, Place, Program, console, keyword, sysvar};
use crate::diagnostic::{Code, Diagnostic};
use crate::error::{Error, Result};
use crate::formats::tape::{Header, TapeFile, first_header, programs};
use crate::formats::{FileKind, disk};
use crate::machine::disk::Disk;
use crate::machine::tape::Tape;
use crate::machine::{
    CartridgeChunk, Hook, Hooks, Machine, Model, SCREEN_SIZE, Stack, Stop, split_palette,
};

/// A machine at frame 0, and the hook that it stands at.
pub type Started = (Machine, Option<Hook>);

/// Time starts again, just past an interrupt, so that a frame is a whole frame.
pub fn prompt(mut machine: Machine) -> Started {
    machine.clock = machine.model().timing().interrupt;
    machine.devices.frames = 0;
    machine.devices.log = Default::default();
    (machine, None)
}

/// RUN would clear the variables that were saved with a program. Unlike RUN, GO TO would leave
/// itself on the 128K's screen.
pub fn program(mut machine: Machine, program: &Program) -> Started {
    open_editor(&mut machine);
    console::install(&mut machine, program);
    let verb = if program.variables.is_empty() { "RUN" } else { "CLS: GO TO" };
    enter(&mut machine, &format!("{verb} {}", program.autostart.unwrap_or(0)));
    run_to_start(machine, |place| place.line.is_some())
}

pub fn tape(mut machine: Machine, TapeFile { tape, added_ay, .. }: &TapeFile) -> Started {
    let command = load_command(tape, machine.model().record().ramtop.into());
    let starts_itself = command == "LOAD \"\"" && command_after_loading(tape).is_none();
    if let Some(ay) = *added_ay {
        machine.devices.add_ay(ay);
    }
    machine.devices.deck.insert(tape.clone().into());
    if console::is_in_128_basic(&machine) && starts_itself {
        // The menu's first choice is the Tape Loader.
        console::offer_key(&mut machine, ENTER);
    } else {
        open_editor(&mut machine);
        enter(&mut machine, &command);
    }
    run_to_start(machine, |_| true)
}

/// How a disk is started.
pub enum DiskStart {
    /// By the +3's menu.
    Loader,
    Program {
        name: Vec<u8>,
        program: Program,
    },
    Catalogue,
}

impl DiskStart {
    pub fn of(disk: &Disk) -> Self {
        let is_tr_dos = disk.format.is_tr_dos();
        let files = disk::files(disk);
        let is_start = |name: &[u8]| name.trim_ascii_end() == disk::start_name(disk.format);
        if !is_tr_dos && (disk::has_boot_sector(disk) || files.iter().any(|it| is_start(&it.name)))
        {
            return Self::Loader;
        }
        let mut programs: Vec<_> =
            files.iter().filter_map(|it| Some((it, it.program()?))).collect();
        if let Some(first) = programs.iter().position(|it| is_start(&it.0.name)) {
            programs = vec![programs.swap_remove(first)];
        }
        match <[_; 1]>::try_from(programs) {
            Ok([(file, program)]) => Self::Program { name: file.name.clone(), program },
            Err(_) => Self::Catalogue,
        }
    }

    /// TR-DOS's programs expect 48 BASIC, which is what a reset into TR-DOS gives them.
    pub fn needs_128_basic(&self) -> bool {
        matches!(self, Self::Program { program, .. } if program.model() == Model::Spectrum128)
    }
}

/// The disk is in the drive. Also returns what to type once its program has loaded.
pub fn disk(mut machine: Machine, disk: &Disk) -> Result<(Started, Option<&'static str>)> {
    let how = DiskStart::of(disk);
    if disk.format.is_tr_dos() {
        start_tr_dos(&mut machine, &how);
        return Ok((prompt(machine), None));
    } else if !console::is_in_128_basic(&machine) && machine.memory.rom().is_recognised() {
        return Err(Error::input("a +3 cannot start a disk from 48 BASIC"));
    }
    let (command, after_loading) = match how {
        DiskStart::Loader => {
            console::offer_key(&mut machine, ENTER);
            return Ok((prompt(machine), None));
        }
        DiskStart::Program { name, program } => {
            (format!("LOAD \"{}\"", String::from_utf8_lossy(&name)), command_to_run(&program))
        }
        DiskStart::Catalogue => ("CAT".into(), None),
    };
    open_editor(&mut machine);
    enter(&mut machine, &command);
    Ok((run_to_start(machine, |_| true), after_loading))
}

/// A program is run from BASIC, so that it ends with a report. The catalogue is shown at TR-DOS's
/// own prompt, where a program can be chosen.
fn start_tr_dos(machine: &mut Machine, how: &DiskStart) {
    open_editor(machine);
    let DiskStart::Program { name, .. } = how else {
        enter(machine, "RANDOMIZE USR 15616");
        console::wait_for_editor(machine);
        console::type_codes(machine, &[keyword::CAT]);
        return console::offer_key(machine, ENTER);
    };
    let name = name.trim_ascii_end().iter().flat_map(|&it| vec![it; 1 + usize::from(it == b'"')]);
    let name: Vec<_> = name.collect();
    if console::is_in_128_basic(machine) {
        console::type_codes(
            machine,
            &[b"RANDOMIZE USR 15619: REM: RUN \"", &name[..], b"\""].concat(),
        );
    } else {
        let call = basic::tokenize_command("RANDOMIZE USR 15619");
        let run = [b':', keyword::REM, b':', keyword::RUN, b'"'];
        console::set_edit_line(machine, &[&call[..], &run, &name, b"\""].concat());
    }
    console::offer_key(machine, ENTER);
}

pub fn screen(mut machine: Machine, screen: &[u8]) -> Result<Started> {
    let model = machine.model();
    // The TS 2068 keeps its stack where the second screen is.
    let has_room = model.has_timex_video() && matches!(model.rom().stack, Stack::BelowRamtop);
    if split_palette(screen).0.len() != SCREEN_SIZE && !has_room {
        return Err(Error::input(format!(
            "it is in a Timex screen mode, which only a {} can show by itself",
            Model::for_screen(screen)
        )));
    }
    open_editor(&mut machine);
    enter(&mut machine, "PAUSE 0");
    let (mut machine, hook) = run_to_start(machine, |_| true);
    machine.show_screen_file(screen);
    machine.devices.log = Default::default();
    Ok((machine, hook))
}

/// The machine has only just been switched on. Its ROM finds the cartridge, and starts it.
pub fn cartridge(mut machine: Machine, chunks: &[CartridgeChunk]) -> Result<Started> {
    if !machine.model().record().paging.takes_cartridges {
        return Err(Error::input(format!(
            "it is a cartridge, and a {} has no slot for one",
            machine.model()
        )));
    }
    chunks.iter().for_each(|chunk| machine.plug_in(chunk));
    Ok((machine, None))
}

/// What to type to start a program that the ROM will only load.
pub fn command_after_loading(tape: &Tape) -> Option<&'static str> {
    command_to_run(&programs(tape).next()?)
}

fn command_to_run(program: &Program) -> Option<&'static str> {
    let only_loads = program.autostart.is_none() || starts_past_its_end(program);
    let command = if program.variables.is_empty() { "RUN" } else { "CLS: GO TO 0" };
    (only_loads && !program.bytes.is_empty()).then_some(command)
}

/// Why a tape's program is not started where its header says.
pub fn autostart_notice(tape: &Tape) -> Option<Diagnostic> {
    let line = programs(tape).next().filter(starts_past_its_end)?.autostart?;
    let message =
        format!("its program starts at LINE {line}, after its last, so it is run from the top");
    Some(Diagnostic::note(Code::Autostart, message))
}

/// The ROM then reports 0 OK, having run nothing. Of a program whose lines have been tampered
/// with, nothing can be said.
fn starts_past_its_end(program: &Program) -> bool {
    let size: usize = program.lines().map(|line| 4 + line.body.len()).sum();
    size > 0
        && size == program.bytes.len()
        && program.autostart.is_some_and(|start| program.lines().all(|line| line.number < start))
}

/// With no program on the tape, each of its files is loaded in turn.
fn load_command(tape: &Tape, ramtop: u32) -> String {
    const MOST_FILES: usize = 16;
    if first_header(tape).is_none_or(|header| matches!(header.kind, FileKind::Program { .. })) {
        return "LOAD \"\"".into();
    }
    let headers: Vec<_> = tape.data().filter_map(Header::of).take(MOST_FILES).collect();
    let mut statements = Vec::new();
    let code = headers.iter().filter_map(|header| match header.kind {
        FileKind::Code { start: start @ 24_100.. } => {
            Some((u32::from(start), u32::from(start) + u32::from(header.length)))
        }
        _ => None,
    });
    // The stack is just below RAMTOP, unless CLEAR moves it.
    if code.clone().any(|(start, end)| start <= ramtop && end > ramtop - 100) {
        statements.extend(code.map(|(start, _)| start - 1).min().map(|top| format!("CLEAR {top}")));
    }
    statements.extend(headers.iter().map(|header| match header.kind {
        FileKind::Array { letter, is_string } => {
            format!("LOAD \"\" DATA {letter}{}()", if is_string { "$" } else { "" })
        }
        _ if header.is_screen() => "LOAD \"\" SCREEN$".into(),
        _ => "LOAD \"\" CODE".into(),
    }));
    // A report would wipe the bottom of the picture.
    if headers.last().is_some_and(Header::is_screen) {
        statements.push("PAUSE 0".into());
    }
    statements.join(": ")
}

/// Chooses 128 BASIC from the menu. A 48K is in its editor already.
fn open_editor(machine: &mut Machine) {
    if console::is_in_128_basic(machine) {
        console::type_codes(machine, &[CURSOR_DOWN, ENTER]);
    }
}

fn enter(machine: &mut Machine, command: &str) {
    if console::is_in_128_basic(machine) {
        console::type_codes(machine, command.as_bytes());
    } else {
        console::set_edit_line(machine, &basic::tokenize_command(command));
        // Printing the line takes the keyboard out of K mode, which programs that read it rely on.
        machine.poke(sysvar::TV_FLAG, machine.peek(sysvar::TV_FLAG) | sysvar::REPRINT_LINE);
    }
    console::offer_key(machine, ENTER);
}

fn run_to_start(mut machine: Machine, is_first: impl Fn(Place) -> bool) -> Started {
    let most_frames = 5 * machine.model().second();
    let mut frames = 0;
    let hook = loop {
        if frames == most_frames || !machine.memory.rom().is_recognised() {
            break None;
        }
        match machine.run(Hooks::NONE | Hook::Statement | Hook::Report) {
            Stop::FrameEnd => frames += 1,
            Stop::Hook(Hook::Statement) => {
                if console::is_running(&machine) && is_first(Place::current(&machine)) {
                    break Some(Hook::Statement);
                }
            }
            Stop::Hook(hook) => break Some(hook),
            Stop::Breakpoint => unreachable!("there are no breakpoints"),
        }
    };
    (prompt(machine).0, hook)
}
