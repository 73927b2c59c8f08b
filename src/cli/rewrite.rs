//! `typein fmt` and `typein renumber`.

use std::collections::BTreeSet;
use std::io::IsTerminal;
use std::path::{Path, PathBuf};

use super::args::{FmtArgs, RenumberArgs};
use super::{Status, terminal};
use crate::basic::{self, Numbering, Rewrite};
use crate::diagnostic::{Code, Diagnostic, Source};
use crate::error::{Error, Result};
use crate::files::{self, Project, Projects};

pub fn fmt(args: &FmtArgs) -> Result<Status> {
    let mut projects = Projects::new(args.reading.setup());
    Error::gather(args.files.iter().map(|path| open(&mut projects, path)))?;
    let mains: BTreeSet<_> = args.files.iter().flat_map(|path| projects.mains_of(path)).collect();
    let programs: Vec<_> = mains.iter().map(|main| projects.read(main)).collect();
    let names: Vec<_> =
        args.files.iter().map(|path| projects.known_as(path).display().to_string()).collect();
    let rewrite =
        basic::format(&Project::listings(&programs), &names.iter().map(String::as_str).collect())?;
    report_joins(&programs);

    if args.check {
        let error = Diagnostic::error(Code::Format, "it is not formatted");
        let errors: Vec<_> =
            rewrite.files().map(|(file, _)| error.clone().in_source(file)).collect();
        terminal::report(&errors);
        return Ok(if errors.is_empty() { Status::Done } else { Status::Failed });
    }
    write(&rewrite, &projects)?;
    for (_, name) in args.files.iter().zip(&names).filter(|(path, _)| is_stream(path)) {
        print(&rewrite, &programs, name)?;
    }
    Ok(Status::Done)
}

pub fn renumber(args: &RenumberArgs) -> Result<Status> {
    let mut projects = Projects::new(args.reading.setup());
    open(&mut projects, &args.file)?;
    let first = args.lines.as_ref().map(|lines| *lines.start()).filter(|&first| first > 0);
    let numbering = Numbering {
        start: args.start.or(first).unwrap_or(10),
        step: args.step,
        lines: args.lines.clone().unwrap_or(0..=u16::MAX),
    };
    let name = args.file.display().to_string();
    let programs = projects.around(&args.file);
    let rewrite = basic::renumber(&Project::listings(&programs), &name, &numbering)?;
    report_joins(&programs[..1]);

    let other = if args.write && !is_stream(&args.file) {
        write(&rewrite, &projects)?;
        Diagnostic::note(Code::Included, "it has been changed too")
    } else {
        print(&rewrite, &programs, &name)?;
        Diagnostic::warning(Code::Included, "it must change too, and is not shown")
            .with_help("`--write` changes every file")
    };
    let others = rewrite.files().filter(|(file, _)| file.name != name);
    terminal::report(&others.map(|(file, _)| other.clone().in_source(file)).collect::<Vec<_>>());
    Ok(Status::Done)
}

fn open(projects: &mut Projects, path: &Path) -> Result<()> {
    let cause = "it is not the text of a listing; `typein convert` makes that";
    projects.open(path)?.map_or(Ok(()), |_| Err(Error::in_file(path.display(), cause)))
}

fn is_stream(path: &Path) -> bool {
    path == Path::new("-") || files::is_stream(path)
}

fn report_joins(programs: &[Project]) {
    terminal::report(
        programs.iter().flat_map(|it| &it.notices).filter(|it| it.code == Code::Layout),
    );
}

/// Control codes are part of the program, so only a terminal gets them spelt out.
fn print(rewrite: &Rewrite, programs: &[Project], name: &str) -> Result<()> {
    let file = programs.iter().flat_map(|it| it.listing.source.files()).find(|it| it.name == name);
    let text = file.map(|file| rewrite.new_text(file)).unwrap_or_default() + "\n";
    if std::io::stdout().is_terminal() {
        terminal::result(&text)
    } else {
        terminal::bytes(text.as_bytes())
    }
}

/// Each file keeps its encoding and its line ends. None is written unless all can be.
fn write(rewrite: &Rewrite, projects: &Projects) -> Result<()> {
    let encoded = |file: &Source| -> Result<(PathBuf, Vec<u8>)> {
        let (path, old) = projects.file_of(file)?;
        Ok((path, basic::encode_like(&file.name, &rewrite.new_text(file), &old)?))
    };
    let mut new = rewrite.files().map(|(file, _)| encoded(file)).collect::<Result<Vec<_>>>()?;
    new.retain(|(path, _)| !is_stream(path));
    files::write_all(&new)
}
