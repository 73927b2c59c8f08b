//! From files to a project, from a tape or a snapshot to a listing, and from a listing to a tape.

use std::collections::BTreeMap;
use std::sync::Arc;

use crate::basic::{self, Directives, Listing, Program, charset};
use crate::diagnostic::Diagnostic;
use crate::error::{Error, Result};
use crate::formats::tape::{self, Header, HeaderKind, tap};
use crate::formats::{Content, Folder, Opened};
use crate::machine::Model;
use crate::machine::tape::{Block, Tape};
use crate::web::Project;

/// A tape, and the place on it just after its first program.
pub struct RestOfTape {
    pub tape: Arc<Tape>,
    pub position: usize,
}

/// `files` are in base64. Of several, the program is the one that needs the most of the others.
pub fn gather(files: BTreeMap<String, String>) -> Result<Project> {
    let all = Project { binaries: files, ..Project::default() };
    let gathered = all.binaries.keys().map(|name| {
        let bytes = (&all).read(name).map_err(|cause| Error::in_file(name, cause))?;
        Project::gather(name, &bytes.unwrap_or_default(), &mut &all)
    });
    let rank = |gathered: &Result<Project>| match gathered {
        Ok(project) => project.texts.len() + project.binaries.len(),
        // A row of a listing names a file that is not there.
        Err(error) if error.diagnostics()[0].position().is_some() => usize::MAX,
        Err(_) => 0,
    };
    gathered.rev().max_by_key(rank).unwrap_or(Err(Error::input("no file was chosen")))
}

/// The same program as a listing. That is empty if the file has no BASIC in it.
pub fn editable(project: &Project) -> Result<Project> {
    if project.texts.contains_key(&project.name) {
        return Ok(project.clone());
    }
    let mut directives = Directives::default();
    let mut listing =
        Project { name: format!("{}.bas", project.stem()), dialect: None, ..project.clone() };
    let program = match project.open()?.content {
        Content::Program(program) => Some(program),
        Content::Tape(file) => {
            directives.model = file.tape.model();
            let has_more = after_first_program(&file.tape) < file.tape.order.len();
            listing.tape = has_more.then(|| project.name.clone());
            tape::programs(&file.tape).next()
        }
        Content::Snapshot(snapshot) => {
            directives.model = Some(snapshot.machine.model()).filter(|model| model.has_rom());
            directives.rom_fix = Some(snapshot.machine.memory.rom_fix());
            Program::in_memory(&snapshot.machine)
        }
        Content::Text(_) | Content::Screen(_) | Content::Cartridge(_) => None,
    };
    let program = program.filter(|program| !program.bytes.is_empty());
    let text = program.map(|program| basic::write_listing(&program, &directives));
    listing.binaries.retain(|name, _| Some(name) == listing.tape.as_ref());
    // A tape may itself be called `.bas`.
    if listing.binaries.contains_key(&listing.name) {
        listing.name += ".txt";
    }
    listing.texts.insert(listing.name.clone(), text.unwrap_or_default());
    Ok(listing)
}

fn played(tape: &Tape) -> impl Iterator<Item = &Block> {
    tape.order.iter().map(|&index| &tape.blocks[index as usize])
}

fn after_first_program(tape: &Tape) -> usize {
    let is_program = |header: Header| matches!(header.kind, HeaderKind::Program { .. });
    let with_bytes =
        played(tape).enumerate().filter_map(|(at, it)| Some((at, it.bytes.as_deref()?)));
    let mut from_header = with_bytes.skip_while(|(_, it)| !Header::of(it).is_some_and(is_program));
    from_header.nth(1).map_or(0, |(data, _)| data + 1)
}

pub fn rest_of_tape(project: &Project) -> Result<Option<RestOfTape>> {
    let Some(name) = &project.tape else { return Ok(None) };
    let (tape, _) = project.open_file(name)?.into_tape()?;
    Ok(Some(RestOfTape { position: after_first_program(&tape), tape }))
}

/// The machine that typein chooses for the tape that the listing was taken from, unless the listing
/// names its own. The listing alone may give no sign that the rest of the tape needs a 128K.
pub fn model_for_tape(project: &Project) -> Result<Option<Model>> {
    let Some(name) = &project.tape else { return Ok(None) };
    if read(project)?.0.directives.model.is_some() {
        return Ok(None);
    }
    let model = project.setup()?.load(project.open_file(name)?)?.driver.model();
    Ok(Some(model).filter(|&it| it != Model::default()))
}

/// Also gives the file, with the others that it names.
pub fn read(project: &Project) -> Result<(Listing, Opened)> {
    let opened = project.open()?;
    let Content::Text(source) = &opened.content else {
        return Err(Error::in_file(&project.name, "it is not a listing"));
    };
    Ok((Listing::read(source.clone(), project.setup()?.read_options()), opened))
}

/// A listing as a `.tap` file, and notices of what that cannot hold.
pub fn tape_of(project: &Project) -> Result<(Vec<u8>, Vec<Diagnostic>)> {
    let (listing, opened) = read(project)?;
    listing.require_no_errors()?;
    let Listing { mut program, directives, .. } = listing;
    let name = charset::tape_name(&project.stem());
    program.name.get_or_insert(name);
    let attached = opened.attachments.iter().flat_map(|it| it.code.blocks());
    let mut blocks: Vec<_> = tape::program_blocks(&program).into_iter().chain(attached).collect();
    if let Some(RestOfTape { tape, position }) = rest_of_tape(project)? {
        let lost = |cause| Error::input(format!("a .tap file cannot hold this tape: {cause}"));
        blocks.extend(tape::standard_blocks(&tape, position).map_err(lost)?);
    }
    let lost = directives.rom_fix.and_then(tape::lost_rom_fix);
    let notices = lost.map(|it| it.with_help("on a real 48K, this program meets the ROM's bug"));
    Ok((tap::write(blocks.iter().map(Vec::as_slice)), notices.into_iter().collect()))
}
