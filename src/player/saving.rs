//! Saving the program, the machine or the screen as a file.

use std::path::Path;

use super::FileUse;
use super::engine::Engine;
use super::host::Storage;
use crate::basic::{self, Program};
use crate::diagnostic::Diagnostic;
use crate::driver::{Driver, Origin, ScreenFormat, Target};
use crate::error::{Error, Result};
use crate::formats::convert::{Conversion, Converted, OutputFormat};
use crate::formats::{Content, Opened, disk, extension, tape};
use crate::machine::Exposure;
use crate::setup::Setup;

/// Where the program in memory came from. One that was typed after NEW owes nothing to any file.
fn origin_of(driver: &Driver) -> Option<&Origin> {
    if driver.was_cleared { None } else { Some(driver.origin()) }
}

/// The program in memory, with the directives that would run it in the same way.
pub fn listing_of(driver: &Driver) -> Option<String> {
    let program = driver.program().filter(|program| !program.bytes.is_empty())?;
    let mut directives = origin_of(driver).map(Origin::directives).unwrap_or_default();
    if driver.model().rom().editor.is_none() {
        directives.setup.usr0 = None;
    }
    directives.setup = setup_of(driver).or(&directives.setup);
    Some(basic::write_listing(&Program { variables: Vec::new(), ..program }, &directives))
}

/// The bytes, and notices of what the format cannot hold.
pub fn file_for(
    purpose: FileUse,
    path: &Path,
    engine: &Engine,
    storage: &dyn Storage,
) -> Result<(Vec<u8>, Vec<Diagnostic>)> {
    let driver = engine.driver();
    match purpose {
        FileUse::SaveSnapshot => driver.snapshot_for(path),
        FileUse::SavePicture => {
            let format =
                ScreenFormat::of(path).map_err(|cause| Error::in_file(path.display(), cause))?;
            Ok((format.capture(driver, Exposure::Settled), Vec::new()))
        }
        FileUse::SaveDisk => {
            let disk = driver.disk().ok_or(Error::input("there is no disk in the drive"))?;
            let format = disk::format_named(&extension(path)).unwrap_or(disk.format);
            let bytes =
                disk::write(disk, format).map_err(|it| Error::in_file(path.display(), it))?;
            Ok((bytes, Vec::new()))
        }
        _ => converted(path, engine, storage).map(|it| (it.bytes, it.notices)),
    }
}

/// What `convert` would write, had the open file held the program that is in memory now.
fn converted(path: &Path, engine: &Engine, storage: &dyn Storage) -> Result<Converted> {
    let driver = engine.driver();
    let format = OutputFormat::of_name(path).unwrap_or_default();
    let program = driver.program().filter(|program| !program.bytes.is_empty());
    let mut program = program.ok_or(Error::input("there is no BASIC program in memory"))?;
    // A tape has the variables too, as SAVE would give it.
    if format == OutputFormat::Listing {
        program.variables.clear();
    }
    let stem = Target::File(path.into()).stem();
    let alone = Conversion { format, setup: setup_of(driver), stem, ..Conversion::default() };
    let opened = |program| Opened::new(&driver.origin().name, Content::Program(program));
    let Some(origin) = origin_of(driver) else { return alone.convert(opened(program)) };

    if let Some(listing) = &origin.listing
        && format == OutputFormat::Listing
        && listing.program.bytes == program.bytes
        && !listing.doubts().is_empty()
    {
        // Only its own text has the doubts.
        return Ok(Converted { bytes: listing.source.text.as_bytes().into(), notices: Vec::new() });
    }

    // Of a tape with several programs, nobody can say which blocks go with the one in memory.
    let file = engine.file();
    let tape = file.start.machine().devices.deck.tape();
    let is_from_tape = origin.listing.is_none() && !origin.is_snapshot && file.setup.tape.is_none();
    let on_tape: Vec<_> = tape::programs(tape).take(2).collect();
    let original_tape = (is_from_tape && on_tape.len() == 1).then(|| tape.clone());
    let from_listing = origin.listing.as_ref().map(|listing| &listing.program);
    if let Some(original) = from_listing.or(original_tape.as_ref().and(on_tape.first())) {
        program.name = original.name.clone();
        program.autostart = original.autostart;
    }

    let folder = |path: &Path| storage.resolve(&Path::new(".").join(path).with_file_name(""));
    let conversion = Conversion {
        setup: alone.setup.or(&file.setup),
        directives: origin.directives(),
        stem: file.target.as_ref().map_or(alone.stem.clone(), Target::stem),
        original_tape,
        is_beside_files: matches!(&file.target, Some(Target::File(own)) if folder(own) == folder(path)),
        ..alone
    };
    conversion.convert(Opened { attachments: origin.attachments.clone(), ..opened(program) })
}

/// What the user may have changed since the program was started.
fn setup_of(driver: &Driver) -> Setup {
    Setup {
        model: Some(driver.model()),
        rom_fix: Some(driver.machine().memory.rom_fix()),
        ..Setup::default()
    }
}
