//! `typein scan`.

use std::path::{Path, PathBuf};

use clap::{Args, ValueEnum};
use serde_json::{Value, json};

use super::{Status, terminal};
use crate::diagnostic::{Code, Diagnostic};
use crate::error::{Error, Result};
use crate::files::{self, Plan};
use crate::formats;
use crate::scan::{self, Page, ScannedLine, ScannedProgram};

#[derive(Args)]
pub struct ScanArgs {
    /// PNG or JPEG files, in the order of their pages
    #[arg(required = true, value_name = "PICTURE")]
    pictures: Vec<PathBuf>,
    /// Write the listing here, and any second program to FILE-2.bas, and so on
    #[arg(short, long, value_name = "FILE.bas")]
    output: Option<PathBuf>,
    /// With json, an entry for each line on standard output, with its place in the picture
    #[arg(long, default_value = "text")]
    format: ScanFormat,
    /// Replace a listing that differs from the new one
    #[arg(long)]
    overwrite: bool,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum ScanFormat {
    Text,
    Json,
}

pub fn scan(args: &ScanArgs) -> Result<Status> {
    let output = args.output.as_deref().filter(|&path| path != Path::new("-"));
    if let Some(path) = output
        && !["bas", "txt"].contains(&&formats::extension(path)[..])
    {
        let cause = "its name must end in .bas or .txt; `typein convert` makes other files of that";
        return Err(Error::in_file(path.display(), cause));
    }
    check_plan(args, output)?;
    let open = |path: &PathBuf| Page::decode(&path.display().to_string(), &files::read(path)?);
    let pages = args.pictures.iter().map(open).collect::<Result<Vec<_>>>()?;
    let scan = scan::read(&pages, &mut |_| ())?;
    terminal::report(&scan.warnings);

    let written = output.map(|path| write(args, path, &scan.programs)).transpose()?;
    if args.format == ScanFormat::Json {
        let programs = scan.programs.iter().enumerate();
        let lines =
            programs.flat_map(|(at, it)| it.lines.iter().map(move |line| to_json(line, at)));
        terminal::json(&lines.collect())?;
    } else if written.is_none() {
        print(&scan.programs)?;
    }
    for (at, program) in scan.programs.iter().enumerate() {
        let note = Diagnostic::note(Code::Doubt, program.summary());
        let path = written.as_ref().map(|paths| paths[at].display());
        terminal::report(&[if let Some(path) = path { note.in_file(path) } else { note }]);
    }
    Ok(Status::Done)
}

fn check_plan<'a>(args: &ScanArgs, outputs: impl IntoIterator<Item = &'a Path>) -> Result<()> {
    let mut plan = Plan::new();
    for picture in &args.pictures {
        plan.input(picture, "a picture to scan");
    }
    for path in outputs {
        plan.output(path, "the listing").may_replace_program(true).may_replace_source();
    }
    plan.check()
}

/// Returns the programs' files. None is written unless all of them may be.
fn write(args: &ScanArgs, first: &Path, programs: &[ScannedProgram]) -> Result<Vec<PathBuf>> {
    let numbered = |number: usize| {
        let mut name = first.file_stem().unwrap_or_default().to_owned();
        name.push(format!("-{number}."));
        name.push(first.extension().unwrap_or_default());
        first.with_file_name(name)
    };
    let paths: Vec<_> =
        [first.into()].into_iter().chain((2..=programs.len()).map(numbered)).collect();
    check_plan(args, paths.iter().map(PathBuf::as_path))?;
    let texts = programs.iter().map(|it| it.listing().into_bytes());
    let all: Vec<_> = paths.iter().cloned().zip(texts).collect();
    Error::gather(
        all.iter().map(|(path, text)| files::check_replacement(path, text, args.overwrite)),
    )?;
    all.iter().try_for_each(|(path, text)| files::write(path, text))?;
    Ok(paths)
}

fn print(programs: &[ScannedProgram]) -> Result<()> {
    let count = programs.len();
    if let [only] = programs {
        return terminal::result(&only.listing());
    }
    let headed =
        (1..).zip(programs).map(|(at, it)| format!("# Program {at} of {count}\n{}", it.listing()));
    terminal::result(&headed.collect::<Vec<_>>().join("\n"))?;
    let message = format!("these are {count} programs, and must not be run as one");
    let warning = Diagnostic::warning(Code::SeveralPrograms, message);
    terminal::report(&[warning.with_help("`-o FILE.bas` gives each a file of its own")]);
    Ok(())
}

fn to_json(line: &ScannedLine, program: usize) -> Value {
    let ScannedLine { text, picture, area, doubts } = line;
    json!({
        "text": text,
        "doubtful": !doubts.is_empty(),
        "doubts": doubts.iter().map(|it| &it.comment[..]).collect::<Value>(),
        "program": program,
        "picture": picture,
        "box": [area.x, area.y, area.width, area.height],
    })
}
