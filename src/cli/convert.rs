//! `typein convert`.

use std::path::Path;

use super::args::ConvertArgs;
use super::{Status, page, terminal};
use crate::diagnostic::{Code, Diagnostic};
use crate::driver::Target;
use crate::error::{Error, Result};
use crate::files::{self, Plan};
use crate::formats::convert::{Conversion, Converted, OutputFormat};
use crate::formats::snapshot::SnapshotFormat;
use crate::formats::{self, Content, Opened, png};
use crate::player::JoystickKind;
use crate::setup::Setup;

#[derive(Clone, Copy, PartialEq)]
enum Output {
    Converted(OutputFormat),
    Snapshot,
    Page,
}

pub fn convert(args: &ConvertArgs) -> Result<Status> {
    if let Some(output) = &args.games {
        return page::of_games(output).map(|()| Status::Done);
    }
    let output = Output::of_name(&args.output)?;
    let mut plan = Plan::new();
    plan.input(&args.input, "the file to convert");
    args.setup.add_inputs(&mut plan, "the tape");
    if args.output != Path::new("-") {
        let result = plan.output(&args.output, "the result").may_replace_program(true);
        if args.overwrite || matches!(output, Output::Converted(_)) {
            result.may_replace_source();
        }
    }
    plan.check()?;
    let setup = args.setup.setup()?;
    let bytes = files::read(&args.input)?;
    if let (Some(address), Output::Converted(format)) = (args.code, output) {
        refuse_unused_options(args, &setup, None, output)?;
        let name = args.input.display().to_string();
        return write(
            args,
            format,
            conversion(args, setup, format).convert_code(&name, &bytes, address)?,
        );
    }
    let opened = open(&args.input, &bytes)?;
    plan.companions(&opened.companions);
    plan.check()?;
    refuse_unused_options(args, &setup, Some(&opened.content), output)?;
    match output {
        Output::Converted(format) => {
            drop(bytes);
            let folder = |path: &Path| files::resolved(path).parent().map(Path::to_owned);
            let is_beside_files = folder(&args.input) == folder(&args.output) && !opened.is_packed;
            let conversion = Conversion { is_beside_files, ..conversion(args, setup, format) };
            return write(args, format, conversion.convert(opened)?);
        }
        Output::Snapshot => snapshot(&args.output, &setup, opened)?,
        Output::Page => page::of_file(args, &setup, opened, &bytes)?,
    }
    Ok(Status::Done)
}

impl Output {
    fn of_name(path: &Path) -> Result<Self> {
        const RULE: &str = "its name must end in .tap, .tzx, .bas, .txt, .szx, .z80, .sna, .png, .scr, .bin or .html";
        match &formats::extension(path)[..] {
            _ if path == Path::new("-") => Ok(Self::Converted(OutputFormat::Listing)),
            _ if SnapshotFormat::of_name(path).is_ok() => Ok(Self::Snapshot),
            "html" | "htm" => Ok(Self::Page),
            _ => OutputFormat::of_name(path)
                .map(Self::Converted)
                .ok_or(Error::in_file(path.display(), RULE)),
        }
    }
}

/// Anything that can be run, or a PNG as a screen.
fn open(path: &Path, bytes: &[u8]) -> Result<Opened> {
    if bytes.starts_with(png::MAGIC) {
        return Opened::of_picture(&path.display().to_string(), bytes);
    }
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
    use OutputFormat::{Bin, Listing, Png, Scr, Tap, Tzx};
    let to_tape = matches!(output, Output::Converted(Tap | Tzx));
    let to_part = matches!(output, Output::Converted(Bin | Png | Scr));
    let to_basic = to_tape || output == Output::Converted(Listing);
    let has_basic = !matches!(content, None | Some(Content::Screen(_) | Content::Cartridge(_)));
    let from_tape = matches!(content, Some(Content::Tape(_)));
    let of_program = "it is for making a tape or a listing of a BASIC program";
    let is_keys = matches!(args.setup.joystick, Some(JoystickKind::Keys(_)));
    // Each option, whether it is given, whether it applies, and why not.
    let mut options = vec![
        ("code", args.code.is_some(), to_tape, "it is for making a .tap or a .tzx"),
        ("autostart", args.autostart.is_some(), to_basic && has_basic, of_program),
        ("program", args.program.is_some(), to_basic && has_basic, of_program),
        ("name", args.name.is_some(), to_basic || output == Output::Page, "the result has no name"),
        (
            "file",
            args.file.is_some(),
            to_part && from_tape,
            "it is for taking a screen or CODE off a tape",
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
        Output::Converted(OutputFormat::Listing) => {
            Setup { rom: None, tape: None, ..setup.clone() }
        }
        Output::Converted(OutputFormat::Tzx) => Setup { model, rom_fix, joystick, mouse, ..none },
        Output::Converted(OutputFormat::Tap) => Setup { model, rom_fix, ..none },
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
        ..Conversion::default()
    }
}

fn write(args: &ConvertArgs, format: OutputFormat, converted: Converted) -> Result<Status> {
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
        let holds_work = is_listing || files::holds_source(&args.output);
        files::check_replacement(&args.output, &converted.bytes, args.overwrite || !holds_work)?;
        files::write_result(&args.output, &converted.bytes)?;
    }
    Ok(Status::Done)
}

/// The machine at frame 0, so that the program starts when the snapshot is opened.
fn snapshot(path: &Path, setup: &Setup, opened: Opened) -> Result<()> {
    if let Content::Tape(_) = opened.content {
        let cause = "a tape must be loaded first: use `typein run --headless --save`";
        return Err(Error::in_file(opened.name, cause));
    }
    let loaded = setup.load_to_convert(opened)?;
    terminal::report(&loaded.notices);
    terminal::report(&files::write_snapshot(path, &loaded.driver)?);
    Ok(())
}
