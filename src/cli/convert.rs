//! `typein convert`.

use std::path::Path;

use super::args::ConvertArgs;
use super::{Status, page, terminal};
use crate::diagnostic::{Code, Diagnostic};
use crate::driver::{Loaded, Target};
use crate::error::{Error, Result};
use crate::files::{self, Plan};
use crate::formats::convert::{Conversion, Converted, OutputFormat};
use crate::formats::snapshot::SnapshotFormat;
use crate::formats::{self, Content, Opened};
use crate::machine::disk::DiskFormat;
use crate::player::JoystickKind;
use crate::setup::Setup;

#[derive(Clone, Copy, PartialEq)]
enum Output {
    Converted(OutputFormat),
    Snapshot,
    Page,
    Folder,
}

pub fn convert(args: &ConvertArgs) -> Result<Status> {
    if let Some(output) = &args.games {
        return page::of_games(output).map(|()| Status::Done);
    }
    let output = Output::of_name(&args.output)?;
    let mut plan = Plan::new();
    plan.input(&args.input, "the file to convert");
    args.setup.add_inputs(&mut plan, "the tape");
    if args.output != Path::new("-") && output != Output::Folder {
        let result = plan.output(&args.output, "the result").may_replace_program(true);
        if args.overwrite || matches!(output, Output::Converted(_)) {
            result.may_replace_source();
        }
    }
    plan.check()?;
    let setup = args.setup.setup()?;
    let long_sound = if args.code.is_some() { None } else { files::open_long_sound(&args.input)? };
    let bytes = match &long_sound {
        Some(Opened { content: Content::Tape(file), .. }) => file.tape.file.to_vec(),
        _ => files::read(&args.input)?,
    };
    if let (Some(address), Output::Converted(format)) = (args.code, output) {
        refuse_unused_options(args, &setup, None, output)?;
        let name = args.input.display().to_string();
        return write(
            args,
            format,
            conversion(args, setup, format).convert_code(&name, &bytes, address)?,
        );
    }
    let opened = long_sound.map_or_else(|| open(&args.input, &bytes), Ok)?;
    plan.companions(&opened.companions);
    plan.check()?;
    refuse_unused_options(args, &setup, Some(&opened.content), output)?;
    match output {
        Output::Converted(format @ OutputFormat::Png)
            if matches!(opened.content, Content::Text(_) | Content::Program(_)) =>
        {
            let Loaded { driver, notices } = setup.load(opened)?;
            let cause =
                "there is no screen in it, and it defines no UDGs; a run can take a screenshot";
            let own = driver.own_udgs().ok_or(Error::in_file(args.input.display(), cause))?;
            return write(args, format, Converted { bytes: formats::udgs::write(&own), notices });
        }
        Output::Converted(format) => {
            drop(bytes);
            let folder = |path: &Path| files::resolved(path).parent().map(Path::to_owned);
            let is_beside_files = folder(&args.input) == folder(&args.output) && !opened.is_packed;
            let conversion = Conversion { is_beside_files, ..conversion(args, setup, format) };
            return write(args, format, conversion.convert(opened)?);
        }
        Output::Snapshot => snapshot(&args.output, &setup, opened)?,
        Output::Page => page::of_file(args, &setup, opened, &bytes)?,
        Output::Folder => return into_folder(args, setup, opened, plan),
    }
    Ok(Status::Done)
}

impl Output {
    fn of_name(path: &Path) -> Result<Self> {
        const RULE: &str = "its name must end in .tap, .tzx, .wav, .dsk, .trd, .scl, .bas, .txt, .szx, .z80, .sna, .png, .scr, .bin or .html, or in / for a folder";
        match &formats::extension(path)[..] {
            _ if path == Path::new("-") => Ok(Self::Converted(OutputFormat::Listing)),
            _ if path.to_string_lossy().ends_with(std::path::is_separator) => Ok(Self::Folder),
            "" if path.is_dir() => Ok(Self::Folder),
            _ if SnapshotFormat::of_name(path).is_ok() => Ok(Self::Snapshot),
            "html" | "htm" => Ok(Self::Page),
            _ => OutputFormat::of_name(path)
                .map(Self::Converted)
                .ok_or(Error::in_file(path.display(), RULE)),
        }
    }
}

fn open(path: &Path, bytes: &[u8]) -> Result<Opened> {
    files::open_bytes(path, bytes).map_err(|error| match error.diagnostics() {
        [only] if formats::extension(path) == "bin" => {
            only.clone().with_help("`--code ADDRESS` puts plain bytes on a tape").into()
        }
        _ => error,
    })
}

/// `content` is none for plain bytes.
fn refuse_unused_options(
    args: &ConvertArgs,
    setup: &Setup,
    content: Option<&Content>,
    output: Output,
) -> Result<()> {
    use OutputFormat::{Bin, Disk, Listing, Png, Scr, Tap, Tzx, Wav};
    let to_tape = matches!(output, Output::Converted(Tap | Tzx | Wav | Disk(_)));
    let to_part = matches!(output, Output::Converted(Bin | Png | Scr));
    let to_basic = to_tape || output == Output::Converted(Listing);
    let has_basic = !matches!(content, None | Some(Content::Screen(_) | Content::Cartridge(_)));
    let from_tape = matches!(content, Some(Content::Tape(_) | Content::Disk(_)));
    let copies_disk =
        matches!((content, output), (Some(Content::Disk(_)), Output::Converted(Disk(_))))
            && args.program.or(args.block).is_none();
    let has_name = match output {
        Output::Converted(Disk(format)) => {
            !copies_disk && (format == DiskFormat::Trd || !has_basic)
        }
        _ => to_basic || output == Output::Page,
    };
    let of_program = "it is for making a tape, a disk or a listing of a BASIC program";
    let is_keys = matches!(args.setup.joystick, Some(JoystickKind::Keys(_)));
    // Each option, whether it is given, whether it applies, and why not.
    let mut options = vec![
        ("code", args.code.is_some(), to_tape, "it is for making a tape or a disk"),
        ("autostart", args.autostart.is_some(), to_basic && has_basic && !copies_disk, of_program),
        ("program", args.program.is_some(), to_basic && has_basic, of_program),
        ("name", args.name.is_some(), has_name, "the result has no name"),
        (
            "block",
            args.block.is_some(),
            from_tape && !matches!(output, Output::Snapshot | Output::Page),
            "it is for taking one file off a tape or a disk",
        ),
        (
            "file",
            args.file.is_some(),
            to_part && from_tape,
            "it is for taking a screen or CODE off a tape or a disk",
        ),
        ("joystick", is_keys, false, "a joystick that presses keys is a setting of the window"),
    ];
    let used = used_options(setup, content, output).values();
    for value in setup.values() {
        options.push((
            value.name,
            true,
            used.contains(&value),
            "the result cannot keep it, or it is for reading a listing",
        ));
    }
    let unused = options.into_iter().filter(|&(_, is_given, applies, _)| is_given && !applies);
    Error::gather(unused.map(|(name, _, _, reason)| {
        Err(Error::input(format!("`--{name}` does not apply here: {reason}")))
    }))
}

/// The part of `setup` that the result keeps, or that decides how the input is read.
fn used_options(setup: &Setup, content: Option<&Content>, output: Output) -> Setup {
    let Setup { model, rom_fix, joystick, mouse, dialect, force, .. } = *setup;
    let none = Setup::default();
    let used = match output {
        Output::Page => return setup.clone(),
        Output::Snapshot => Setup { no_fast_load: None, ..setup.clone() },
        Output::Converted(OutputFormat::Listing) | Output::Folder => {
            Setup { rom: None, tape: None, disk: None, ..setup.clone() }
        }
        Output::Converted(OutputFormat::Tzx) => Setup { model, rom_fix, joystick, mouse, ..none },
        Output::Converted(OutputFormat::Tap | OutputFormat::Wav) => {
            Setup { model, rom_fix, ..none }
        }
        Output::Converted(OutputFormat::Disk(_)) => Setup { model, ..none },
        Output::Converted(_) => none,
    };
    match content {
        Some(Content::Text(_)) => Setup { dialect, force, ..used },
        _ => Setup { dialect: None, force: None, ..used },
    }
}

fn conversion(args: &ConvertArgs, setup: Setup, format: OutputFormat) -> Conversion {
    Conversion {
        format,
        setup,
        stem: Target::File(args.input.clone()).stem(),
        name: args.name.clone(),
        autostart: args.autostart.clone(),
        program: args.program.map(usize::from),
        file: args.file.map(usize::from),
        block: args.block.map(usize::from),
        ..Conversion::default()
    }
}

fn write(args: &ConvertArgs, format: OutputFormat, converted: Converted) -> Result<Status> {
    let status = status_after(&converted.notices);
    let is_listing = format == OutputFormat::Listing;
    let with_option = |notice: Diagnostic| match notice.code {
        Code::Autostart if !is_listing => notice.with_help("`--autostart` makes it start"),
        Code::Choice if is_listing => notice.with_help("`--program 2` takes the next"),
        Code::Choice => notice.with_help("`--file N` takes another"),
        _ => notice,
    };
    terminal::report(&converted.notices.into_iter().map(with_option).collect::<Vec<_>>());
    if args.output == Path::new("-") {
        terminal::result(&String::from_utf8_lossy(&converted.bytes))?;
    } else {
        // Any text may have been edited since it was written.
        let check = if is_listing { files::check_replacement } else { files::check_loss };
        check(&args.output, &converted.bytes, args.overwrite)?;
        files::write_result(&args.output, &converted.bytes)?;
    }
    Ok(status)
}

/// What could be saved from damage is written, but no script should take it for the whole.
fn status_after(notices: &[Diagnostic]) -> Status {
    if notices.iter().any(|it| it.code == Code::Damaged) { Status::Failed } else { Status::Done }
}

/// Nothing is written unless all of it can be.
fn into_folder(args: &ConvertArgs, setup: Setup, opened: Opened, mut plan: Plan) -> Result<Status> {
    let converted = conversion(args, setup, OutputFormat::Listing).take_apart(opened)?;
    terminal::report(&converted.notices);
    let status = status_after(&converted.notices);
    let parts: Vec<_> =
        converted.bytes.into_iter().map(|(name, bytes)| (args.output.join(name), bytes)).collect();
    for (path, _) in &parts {
        plan.output(path, "one of its files")
            .may_replace_program(true)
            .may_replace_source()
            .makes_folders();
    }
    plan.check()?;
    Error::gather(
        parts.iter().map(|(path, bytes)| files::check_replacement(path, bytes, args.overwrite)),
    )?;
    for (path, bytes) in &parts {
        files::write_with_folders(path, bytes)?;
        terminal::result(&format!("{}\n", path.display()))?;
    }
    Ok(status)
}

/// The machine at frame 0, so that the program starts when the snapshot is opened.
fn snapshot(path: &Path, setup: &Setup, opened: Opened) -> Result<()> {
    if let Content::Tape(_) | Content::Disk(_) = opened.content {
        let cause = "a tape or a disk must be loaded first: use `typein run --headless --save`";
        return Err(Error::in_file(opened.name, cause));
    }
    let loaded = setup.load_to_convert(opened)?;
    terminal::report(&loaded.notices);
    terminal::report(&files::write_snapshot(path, &loaded.driver)?);
    Ok(())
}
