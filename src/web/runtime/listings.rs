//! From files to a project, from a tape or a snapshot to a listing, and from a listing to a tape.

use std::collections::BTreeMap;
use std::io::Write;
use std::sync::Arc;

use super::snapshot_memory;
use crate::basic::Listing;
use crate::diagnostic::{Code, Diagnostic};
use crate::driver::{Input, Loaded};
use crate::error::{Error, Result};
use crate::formats::convert::{Conversion, Converted, OutputFormat};
use crate::formats::{Content, Folder, Opened, extension, tape};
use crate::machine::Model;
use crate::machine::tape::Tape;
use crate::setup::Setup;
use crate::web::PageProject;

/// `files` are in base64. Of several, the program is the one that needs the most of the others.
/// The notices name any that it does not need.
pub fn gather(files: BTreeMap<String, String>) -> Result<(PageProject, Vec<Diagnostic>)> {
    const MOST_NAMED: usize = 5;
    let all = PageProject { binaries: files, ..PageProject::default() };
    let gathered = all.binaries.keys().map(|name| {
        let bytes = (&all).read(name).map_err(|cause| Error::in_file(name, cause))?;
        Ok((name, PageProject::gather(name, &bytes.unwrap_or_default(), &mut &all)?))
    });
    let rank = |gathered: &Result<(_, PageProject)>| match gathered {
        // A folder may have a README or a cover too.
        Ok((_, project)) => {
            let is_aside =
                matches!(&*extension(project.name.as_ref()), "md" | "txt" | "zxt" | "png" | "jpg");
            2 * (project.texts.len() + project.binaries.len()) + usize::from(!is_aside)
        }
        // A row of a listing names a file that is not there.
        Err(error) if error.diagnostics()[0].position().is_some() => usize::MAX,
        Err(_) => 0,
    };
    let (chosen, project) =
        gathered.rev().max_by_key(rank).unwrap_or(Err(Error::input("no file was chosen")))?;

    // A listing has left its archive behind, and with it what was said of that.
    let mut notices = Vec::new();
    if !project.binaries.contains_key(chosen) {
        notices = all.open_file(chosen).map(|it| it.notices).unwrap_or_default();
        notices.retain(|it| it.code == Code::Archive);
    }
    let is_used = |name| {
        name == chosen || project.texts.contains_key(name) || project.binaries.contains_key(name)
    };
    let unused: Vec<_> =
        all.binaries.keys().filter(|&name| !is_used(name)).map(String::as_str).collect();
    if !unused.is_empty() {
        let named = unused[..unused.len().min(MOST_NAMED)].join(", ");
        let more = match unused.len().saturating_sub(MOST_NAMED) {
            0 => String::new(),
            count => format!(" and {count} more"),
        };
        notices.push(Diagnostic::note(
            Code::Archive,
            format!("took {chosen}, and passed over {named}{more}"),
        ));
    }
    Ok((project, notices))
}

/// What to call it in the list of programs, unless it is a listing.
pub fn kind(project: &PageProject) -> Option<&'static str> {
    match project.open_file(&project.name).ok()?.content {
        Content::Tape(_) => Some("tape"),
        Content::Disk(_) => Some("disk"),
        Content::Snapshot(_) => Some("snapshot"),
        Content::Recording(_) => Some("recording"),
        _ => None,
    }
}

/// A listing and the files that it names, with the listing first.
pub fn zip_of(project: &PageProject) -> Result<Vec<u8>> {
    let mut folder = project;
    let bytes = folder.read(&project.name).unwrap_or_default().unwrap_or_default();
    let needed = PageProject::gather(&project.name, &bytes, &mut folder)?;
    let others =
        needed.texts.keys().chain(needed.binaries.keys()).filter(|&it| *it != project.name);
    let write = || -> std::result::Result<_, rawzip::Error> {
        let mut archive = rawzip::ZipArchiveWriter::new(Vec::new());
        for name in [&project.name].into_iter().chain(others) {
            let (mut entry, config) = archive.new_file(name.as_str()).start()?;
            let mut writer = config.wrap(&mut entry);
            writer.write_all(&(&needed).read(name).unwrap_or_default().unwrap_or_default())?;
            let (_, descriptor) = writer.finish()?;
            entry.finish(descriptor)?;
        }
        archive.finish()
    };
    write().map_err(|cause| Error::in_file(&project.name, cause))
}

/// The same program as a listing. That is empty if the file has no BASIC in it.
pub fn editable(project: &PageProject) -> Result<PageProject> {
    if project.texts.contains_key(&project.name) {
        return Ok(project.clone());
    }
    let mut listing = PageProject { name: format!("{}.bas", project.stem()), ..project.clone() };
    listing.options.remove("dialect");
    let opened = project.open()?;
    let mut conversion = Conversion::default();
    match &opened.content {
        Content::Tape(file) if tape::after_first_program(&file.tape) < file.tape.order.len() => {
            listing.tape = Some(project.name.clone());
        }
        Content::Snapshot(snapshot) => {
            let model = snapshot.machine.model();
            // A page that lacks the TS 2068's ROMs can still run the listing on a 48K.
            conversion.setup.model =
                (!model.has_rom() && model.rom().editor.is_none()).then_some(Model::Spectrum48);
            let has_program = opened.content.programs().any(|it| !it.bytes.is_empty());
            listing.snapshot = has_program.then(|| project.name.clone());
        }
        Content::Disk(_) => {
            _ = listing.options.entry("disk").or_insert(project.name.clone().into())
        }
        _ => {}
    }
    let is_disk = matches!(opened.content, Content::Disk(_));
    if listing.tape.is_none() && listing.snapshot.is_none() && !is_disk {
        listing.binaries.remove(&project.name);
    }
    // A tape may itself be called `.bas`.
    if listing.binaries.contains_key(&listing.name) {
        listing.name += ".txt";
    }
    let text = conversion.convert(opened).map(|it| it.bytes).unwrap_or_default();
    listing.texts.insert(listing.name.clone(), String::from_utf8_lossy(&text).into());
    Ok(listing)
}

fn original_tape(project: &PageProject) -> Result<Option<Arc<Tape>>> {
    project.tape.as_ref().map(|name| Ok(project.open_file(name)?.into_tape()?.0)).transpose()
}

/// A listing that was taken from a tape or a snapshot gets the rest of that too.
pub fn load(project: &PageProject, setup: &Setup) -> Result<Loaded> {
    // The listing alone may give no sign that the rest of its tape needs a 128K.
    let usual = match &project.tape {
        Some(name) => setup.load(project.open_file(name)?)?.driver.model(),
        None => Model::Spectrum48,
    };
    let mut loaded = setup.load_or(Some(project.open()?), usual)?;
    if let Some(tape) = original_tape(project)? {
        let position = tape::after_first_program(&tape);
        loaded.driver.apply(&Input::InsertTape(tape))?;
        loaded.driver.apply(&Input::WindTape(position))?;
    }
    if let Some(name) = &project.snapshot
        && let Content::Snapshot(snapshot) = project.open_file(name)?.content
        && loaded.driver.program().is_some_and(|program| !program.bytes.is_empty())
    {
        snapshot_memory::restore(&mut loaded.driver, &snapshot.machine)?;
    }
    Ok(loaded)
}

/// Also gives the file, with the others that it names.
pub fn read(project: &PageProject) -> Result<(Listing, Opened)> {
    let opened = project.open()?;
    let Content::Text(source) = &opened.content else {
        return Err(Error::in_file(&project.name, "it is not a listing"));
    };
    Ok((Listing::read(source.clone(), &project.setup()?), opened))
}

/// A listing as `convert` would write it on a tape.
pub fn tape_of(project: &PageProject, format: OutputFormat) -> Result<Converted> {
    let conversion = Conversion {
        format,
        setup: project.setup()?,
        stem: project.stem(),
        original_tape: original_tape(project)?,
        ..Conversion::default()
    };
    let mut converted = conversion.convert(project.open()?)?;
    // The editor shows these.
    converted.notices.retain(|notice| notice.position().is_none());
    if project.snapshot.is_some() {
        let message =
            "the tape holds only the BASIC program, and not the rest of the snapshot's memory";
        converted.notices.push(Diagnostic::note(Code::Lost, message));
    }
    Ok(converted)
}
