//! The files that shortcuts write. Each returns what to tell the player.

use std::path::PathBuf;

use directories::ProjectDirs;

use crate::basic::{self, Program};
use crate::driver::{Driver, ScreenFormat, Target};
use crate::error::{Error, Result};
use crate::files::{self, Content, Opened};
use crate::formats::snapshot::SnapshotFormat;
use crate::machine::Exposure;

/// Each program has its own. The name is a stored format: see `docs/window.md`.
fn quick_save_path(target: &Target) -> Result<PathBuf> {
    let folders = ProjectDirs::from("", "", "typein")
        .ok_or_else(|| Error::input("there is no home folder to keep quick saves in"))?;
    let name = match target {
        Target::Game(game) => format!("game-{}.szx", game.name),
        Target::File(path) => {
            let mut checksum = flate2::Crc::new();
            checksum.update(files::resolved(path).as_os_str().as_encoded_bytes());
            format!("{}-{:08x}.szx", target.stem(), checksum.sum())
        }
    };
    Ok(folders.data_dir().join("quick-saves").join(name))
}

pub fn quick_save(driver: &Driver, target: &Target) -> Result<String> {
    let snapshot = SnapshotFormat::Szx.write(&driver.machine).map_err(Error::input)?;
    files::write_with_folders(&quick_save_path(target)?, &snapshot)?;
    Ok("Saved. F3 comes back to here".into())
}

pub fn quick_load(driver: &mut Driver, target: &Target) -> Result<String> {
    let path = quick_save_path(target)?;
    if !path.exists() {
        return Ok("There is no quick save for this program yet. F2 makes one".into());
    }
    let Content::Snapshot(_, machine) = Opened::open(&path)?.content else {
        return Err(Error::in_file(path.display(), "it is not a snapshot"));
    };
    driver.resume(*machine);
    Ok("Back at the quick save".into())
}

pub fn screenshot(driver: &Driver, target: &Target) -> Result<String> {
    let path = files::write_new(
        &target.stem(),
        "png",
        &ScreenFormat::Png.capture(driver, Exposure::Settled),
    )?;
    Ok(format!("Saved the screen as {}", path.display()))
}

pub fn listing(driver: &Driver, target: &Target) -> Result<String> {
    let Some(program) =
        Program::in_memory(&driver.machine).filter(|program| !program.bytes.is_empty())
    else {
        return Ok("There is no BASIC program in memory".into());
    };
    let mut directives = driver.origin.directives();
    directives.rom_fix = Some(driver.machine.memory.rom_fix());
    let text = basic::write_listing(&Program { variables: Vec::new(), ..program }, &directives);
    Ok(format!(
        "Saved the program as {}",
        files::write_new(&target.stem(), "bas", text.as_bytes())?.display()
    ))
}
