//! `typein convert`.

use std::path::Path;

use super::args::{Autostart, ConvertArgs};
use super::{Status, binaries, page, terminal};
use crate::basic::{self, Directives, Listing, Program, charset};
use crate::diagnostic::{Code, Diagnostic, Remedy, Setting};
use crate::driver::{ScreenFormat, Target};
use crate::error::{Error, Result};
use crate::files::{self, Plan};
use crate::formats::png;
use crate::formats::snapshot::SnapshotFormat;
use crate::formats::tape::{self, CodeFile, tap, tzx};
use crate::formats::{self, Content, Opened};
use crate::machine::{Model, Picture, SCREEN_SIZE};

pub fn convert(args: &ConvertArgs) -> Result<Status> {
    if let Some(output) = &args.games {
        return page::of_games(output).map(|()| Status::Done);
    }
    let (output, extension) = (&args.output, formats::extension(&args.output));
    let mut plan = Plan::new();
    plan.input(&args.input, "the file to convert");
    if output != Path::new("-") {
        plan.output(output, "the result").may_replace_program(true);
    }
    plan.check()?;
    let bytes = files::read(&args.input)?;
    if let Some(address) = args.code {
        return write_tape(
            output,
            &binaries::code_blocks(&bytes, address, args)?,
            args.reading.machine,
        )
        .map(|()| Status::Done);
    }
    let opened = binaries::open(&args.input, &bytes)?;
    plan.companions(&opened.companions);
    plan.check()?;
    terminal::report(&opened.notices);
    if let Content::Tape(file) = &opened.content {
        terminal::report(&file.faults(&opened.name));
    }
    match &extension[..] {
        _ if output == Path::new("-") => terminal::result(&listing_text(opened, args)?)?,
        "bas" | "txt" => files::write_result(output, listing_text(opened, args)?.as_bytes())?,
        "tap" | "tzx" => {
            let (blocks, model) = tape_blocks(opened, args)?;
            write_tape(output, &blocks, args.reading.machine.or(model))?;
        }
        "html" | "htm" => page::of_file(args, &bytes)?,
        "bin" => files::write_result(output, &binaries::code_on_tape(opened, args)?)?,
        "png" | "scr" => {
            let (screen, border) = screen(opened)?;
            let is_png = ScreenFormat::of(output) == Ok(ScreenFormat::Png);
            files::write_result(
                output,
                &if is_png { png::write(&Picture::of_screen(&screen, border)) } else { screen },
            )?;
        }
        _ if SnapshotFormat::of_name(output).is_ok() => snapshot(opened, args)?,
        _ => {
            return Err(Error::in_file(
                output.display(),
                "its name must end in .tap, .tzx, .bas, .txt, .szx, .z80, .sna, .png, .scr, .bin or .html",
            ));
        }
    }
    Ok(Status::Done)
}

fn listing_text(opened: Opened, args: &ConvertArgs) -> Result<String> {
    let mut files: String =
        opened.attachments.iter().filter_map(|it| Some(it.directive()? + "\n")).collect();
    let folder = |path: &Path| files::resolved(path).parent().map(Path::to_owned);
    if !files.is_empty() && folder(&args.input) != folder(&args.output) {
        let lost = Diagnostic::note(Code::Lost, "the `# screen:` and `# code:` lines are left out");
        terminal::report([&lost.with_help("their files are in another folder than the result")]);
        files.clear();
    }
    let (program, directives) = program(opened, args)?;
    Ok(basic::write_listing(&program, &directives).replacen('\n', &format!("\n{files}"), 1))
}

fn write_tape(path: &Path, blocks: &[Vec<u8>], model: Option<Model>) -> Result<()> {
    let blocks = blocks.iter().map(Vec::as_slice);
    match &formats::extension(path)[..] {
        "tap" => {
            if let Some(model) = model.filter(|&model| model != Model::default()) {
                let lost = Diagnostic::note(
                    Code::Lost,
                    format!("a .tap cannot say that it is for a {model}"),
                );
                let remedy = Remedy { setting: Setting::Machine(model), effect: "runs it on one" };
                terminal::report([&lost.with_remedy(remedy).with_help("a .tzx records it")]);
            }
            files::write_result(path, &tap::write(blocks))
        }
        "tzx" => files::write_result(path, &tzx::write(blocks, model)),
        _ => Err(Error::in_file(path.display(), "a tape's name must end in .tap or .tzx")),
    }
}

/// The blocks, and the machine that they are for.
fn tape_blocks(opened: Opened, args: &ConvertArgs) -> Result<(Vec<Vec<u8>>, Option<Model>)> {
    let takes_one_program =
        args.program.is_some() || args.autostart.is_some() || args.name.is_some();
    if let (Content::Tape(file), false) = (&opened.content, takes_one_program) {
        let blocks = tape::standard_blocks(&file.tape, 0)
            .map_err(|cause| Error::in_file(&opened.name, cause))?;
        return Ok((blocks, file.tape.models.first().copied()));
    }
    if let (Content::Tape(file), None) = (&opened.content, args.program)
        && file.tape.data().count() > 2
    {
        let message = "only its BASIC program is kept, and its other blocks are left out";
        let lost = Diagnostic::warning(Code::Lost, message).in_file(&opened.name);
        terminal::report([&lost.with_help("without --autostart and --name, all are copied")]);
    }
    if let Content::Screen(screen) = opened.content {
        if screen.len() != SCREEN_SIZE {
            return Err(Error::in_file(
                opened.name,
                "it is in a Timex screen mode, which LOAD SCREEN$ cannot set",
            ));
        }
        return Ok((binaries::named_blocks(CodeFile::of_screen(screen), args)?, None));
    }
    let attached: Vec<_> = opened.attachments.iter().flat_map(|it| it.code.blocks()).collect();
    let (mut program, directives) = program(opened, args)?;
    if let Some(lost) = directives.rom_fix.and_then(tape::lost_rom_fix) {
        terminal::report([&lost.with_help("run it with `--rom-fix screen`")]);
    }
    let stem = Target::File(args.input.clone()).stem();
    program.name.get_or_insert_with(|| charset::tape_name(&stem));
    Ok((tape::program_blocks(&program).into_iter().chain(attached).collect(), directives.model))
}

fn program(
    Opened { name, content, .. }: Opened,
    args: &ConvertArgs,
) -> Result<(Program, Directives)> {
    let (mut directives, wanted) = (Directives::default(), usize::from(args.program.unwrap_or(1)));
    let mut listing = None;
    let found = match content {
        Content::Text(source) => {
            let listing =
                listing.insert(Listing::read(source, args.reading.setup().read_options()));
            listing.require_no_errors()?;
            terminal::report(&listing.notices());
            directives = listing.directives.clone();
            Some(listing.program.clone()).filter(|_| wanted == 1)
        }
        Content::Program(program) => Some(program).filter(|_| wanted == 1),
        Content::Tape(file) => {
            directives.model = file.tape.models.first().copied();
            let count = tape::programs(&file.tape).count();
            if count > 1 && args.program.is_none() {
                let choice = format!("this is the first of {count} programs");
                let choice = Diagnostic::note(Code::Choice, choice).in_file(&name);
                terminal::report([&choice.with_help("`--program 2` takes the next")]);
            }
            tape::programs(&file.tape).nth(wanted - 1)
        }
        Content::Snapshot(snapshot) => {
            let machine = snapshot.machine;
            directives.rom_fix = Some(machine.memory.rom_fix());
            // Its listing runs on a 48K, unless it needs the Timex's BASIC or screen.
            directives.model = Some(machine.model()).filter(|model| model.has_timex_video());
            Program::in_memory(&machine).filter(|program| !program.bytes.is_empty() && wanted == 1)
        }
        Content::Screen(_) | Content::Cartridge(_) => None,
    };
    directives.model = args.reading.machine.or(directives.model);
    let which = args.program.map(|number| format!(" number {number}")).unwrap_or_default();
    let mut program = found
        .ok_or_else(|| Error::in_file(&name, format!("there is no BASIC program{which} in it")))?;
    program.autostart = match &args.autostart {
        Some(Autostart::FirstLine) => Some(program.lines().next().map_or(0, |first| first.number)),
        Some(Autostart::At(line)) => {
            Some(line.number(listing.as_ref()).map_err(|it| Error::in_file(&name, it))?)
        }
        None => program.autostart,
    };
    if let Some(wanted) = &args.name {
        program.name = Some(binaries::checked_name(wanted)?);
    }
    Ok((program, directives))
}

/// A screen's bytes, and the border.
fn screen(Opened { name, content, .. }: Opened) -> Result<(Vec<u8>, u8)> {
    const WHITE: u8 = 7;
    let found = match content {
        Content::Screen(screen) => Some((screen, WHITE)),
        Content::Snapshot(it) => Some((it.machine.screen_file(), it.machine.devices.border())),
        Content::Tape(file) => {
            CodeFile::all_on(&file.tape).find(CodeFile::is_screen).map(|it| (it.bytes, WHITE))
        }
        Content::Text(_) | Content::Program(_) | Content::Cartridge(_) => None,
    };
    found.ok_or_else(|| {
        Error::in_file(
            name,
            "there is no screen in it; `typein run --headless --screenshot` takes one from a run",
        )
    })
}

/// The machine at frame 0, so that the program starts when the snapshot is opened.
fn snapshot(opened: Opened, args: &ConvertArgs) -> Result<()> {
    if let Content::Tape(_) = opened.content {
        return Err(Error::in_file(
            opened.name,
            "a tape must be loaded first: use `typein run --headless --save`",
        ));
    }
    if let Some(Autostart::At(_)) = args.autostart {
        let ignored = Diagnostic::warning(Code::Usage, "--autostart is ignored for a snapshot");
        terminal::report([&ignored.with_help("put `# autostart: LINE` in the listing")]);
    }
    let loaded = args.reading.setup().load_to_convert(opened)?;
    terminal::report(&loaded.notices);
    terminal::report(&files::write_snapshot(&args.output, &loaded.driver)?);
    Ok(())
}
