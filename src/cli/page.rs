//! The part of `typein convert` that writes a web page.

use std::path::Path;

use super::args::ConvertArgs;
use super::terminal;
use crate::diagnostic::{Code, Diagnostic};
use crate::driver::{Driver, GAMES};
use crate::error::{Error, Result};
use crate::files::{self, DiskFolder};
use crate::formats::{self, Opened};
use crate::machine::disk::DiskFormat;
use crate::machine::tr_dos;
use crate::player::file_name;
use crate::setup::Setup;
use crate::web::{PageProject, page};

/// `bytes` are those of the input.
pub fn of_file(args: &ConvertArgs, setup: &Setup, opened: Opened, bytes: &[u8]) -> Result<()> {
    let parts = parts(&args.output)?;
    // A page whose program cannot start is of no use to whoever gets it.
    let roms = {
        let loaded = setup.load(opened)?;
        terminal::report(&loaded.notices);
        supplied_roms(&loaded.driver)
    };
    let name = if args.input == Path::new("-") { "program".into() } else { file_name(&args.input) };
    let project = PageProject::gather(&name, bytes, &mut DiskFolder::of(&args.input))?;
    let project = PageProject { title: args.name.clone(), ..project.with_options(setup) };
    files::write_result(&args.output, &page::write(&[project], &roms, &parts))
}

/// Those of the machine's ROMs that are not built in. The user is told, since a page is for giving away.
fn supplied_roms(driver: &Driver) -> Vec<&'static [u8]> {
    let model = driver.model();
    let supplied = model.rom().pages.iter().filter(|page| page.file().is_some());
    let mut roms: Vec<_> = supplied.filter_map(|page| page.bytes()).collect();
    if driver.disk_format().is_some_and(DiskFormat::is_tr_dos) {
        roms.extend(tr_dos::supplied().next().map(|(_, bytes)| bytes));
    }
    if !roms.is_empty() {
        let message =
            format!("the {model}'s ROMs, which you supplied, are being put into the page");
        let help = "whoever gets the page gets them too";
        terminal::report([&Diagnostic::note(Code::Rom, message).with_help(help)]);
    }
    roms
}

pub fn of_games(output: &Path) -> Result<()> {
    if !matches!(&*formats::extension(output), "html" | "htm") {
        return Err(Error::in_file(output.display(), "a page's name must end in .html"));
    }
    let parts = parts(output)?;
    let projects = GAMES.iter().map(|mut game| {
        let (name, text) = game.listing();
        let project = PageProject::gather(name, text.as_bytes(), &mut game)?;
        Ok::<_, Error>(PageProject { title: Some(game.title.into()), ..project })
    });
    let page = page::write(&projects.collect::<Result<Vec<_>>>()?, &[], &parts);
    files::write_result(output, &page)
}

fn parts(output: &Path) -> Result<page::Parts> {
    let message = "this typein was built without the `web` feature, so it cannot write a page";
    let help = "run `rustup target add wasm32-unknown-unknown`, and install typein again with \
        `--features web`: in its source folder, `cargo install --locked --path . --features web`";
    let error = Diagnostic::error(Code::Usage, message).in_file(output.display()).with_help(help);
    page::PARTS.ok_or(error.into())
}
