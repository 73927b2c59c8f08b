//! `typein roms`, and `typein roms add`.

use std::path::{Path, PathBuf};

use super::args::{RomsArgs, RomsCommand};
use super::{Status, terminal};
use crate::diagnostic::{Code, Diagnostic};
use crate::error::{Error, Result};
use crate::files::{self, roms};
use crate::machine::{Model, tr_dos};

/// Enough for an emulator's whole folder, and not for a whole disk.
const DEEPEST_FOLDER: usize = 4;

pub fn roms(args: &RomsArgs) -> Result<Status> {
    match &args.command {
        None => list()?,
        Some(RomsCommand::Add { paths }) => add(paths)?,
    }
    Ok(Status::Done)
}

fn list() -> Result<()> {
    let mut lines: Vec<_> =
        Model::ALL.map(|model| format!("{:9} {}", model.option_name(), state(model))).into();
    let mut wanted: Vec<_> = Model::ALL.into_iter().filter(|model| !model.has_rom()).collect();
    wanted.dedup_by_key(|model| model.rom().where_to_get);
    let mut versions = tr_dos::VERSIONS.iter();
    let tr_dos = versions.find_map(|file| roms::found().iter().find(|it| it.rom.sha1 == file.sha1));
    lines.push(match tr_dos {
        Some(found) => {
            format!("tr-dos    {} found as {}", found.rom.usual_name, found.path.display())
        }
        None => "tr-dos    missing; only the Pentagon's disks need it".into(),
    });
    if !wanted.is_empty() || tr_dos.is_none() {
        lines.push("\nLooked in:".into());
        for folder in roms::folders() {
            let remark = if folder.is_dir() { "" } else { " (no such folder)" };
            lines.push(format!("  {}{remark}", folder.display()));
        }
        lines.push(String::new());
        lines.extend(wanted.iter().map(|model| {
            let source = model.rom().where_to_get;
            let models = Model::ALL.into_iter().filter(|it| it.rom().where_to_get == source);
            let names: Vec<_> = models.map(Model::option_name).collect();
            format!("{}: {source}.", names.join(", "))
        }));
        if tr_dos.is_none() {
            lines.push(format!("tr-dos: {}.", tr_dos::WHERE_TO_GET));
        }
        lines.push(
            "`typein roms add PATH` keeps copies of the files, or of a folder of them.".into(),
        );
    }
    terminal::result(&(lines.join("\n") + "\n"))
}

fn state(model: Model) -> String {
    let mut folders = Vec::new();
    let mut missing = Vec::new();
    for file in model.rom().files() {
        match roms::found().iter().find(|found| found.rom.sha1 == file.sha1) {
            Some(found) => folders.extend(found.path.parent().map(|it| it.display().to_string())),
            None => missing.push(file.usual_name),
        }
    }
    folders.dedup();
    match (&folders[..], &missing[..]) {
        ([], []) => "built in".into(),
        (_, []) => format!("found in {}", folders.join(" and ")),
        _ => format!("missing {}", missing.join(", ")),
    }
}

/// Keeps all that it can, and then fails with the paths that had none.
fn add(paths: &[PathBuf]) -> Result<()> {
    let folder = roms::own_folder()
        .ok_or_else(|| Error::input("there is no home folder to keep ROMs in"))?;
    let outcomes: Vec<_> = paths.iter().map(|path| add_from(path, &folder)).collect();
    Error::gather(outcomes)
}

fn add_from(path: &Path, folder: &Path) -> Result<()> {
    let bytes = if path.is_dir() { Vec::new() } else { files::read(path)? };
    let found = if path.is_dir() {
        roms::in_folder(path, DEEPEST_FOLDER)
    } else {
        roms::in_file(path, &bytes)
    };
    let is_built_in = |model: Model| {
        model.rom().files().next().is_none()
            && (model.rom().image().as_ref() == Some(&bytes)
                || model.rom().pages.iter().any(|page| page.bytes() == Some(&bytes)))
    };
    if let Some(model) = Model::first(is_built_in) {
        let note = Diagnostic::note(Code::Rom, format!("the {model}'s ROM is built in"));
        terminal::report([&note.in_file(path.display())]);
    } else if found.is_empty() {
        let message = "it holds none of the ROMs that typein knows by checksum";
        let help = "`typein roms` names those that are wanted, and `--rom FILE` runs any other";
        let error = Diagnostic::error(Code::File, message).with_help(help);
        return Err(error.in_file(path.display()).into());
    }
    found.iter().try_for_each(|found| {
        let mut copy = folder.join(found.rom.usual_name);
        if !copy.exists() {
            files::write_with_folders(&copy, found.bytes)?;
        } else if files::read(&copy)? != found.bytes {
            copy = files::write_new(copy.with_extension(""), "rom", found.bytes)?;
        }
        terminal::result(&format!("{}: kept as {}\n", found.path.display(), copy.display()))
    })
}
