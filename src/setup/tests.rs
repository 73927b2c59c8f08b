//! Any set-up goes through each of its spellings, and comes back the same.

use std::path::Path;

use proptest::option::of;
use proptest::prelude::*;
use proptest::sample::select;

use super::{Dialect, Kind, NamedFile, Poke, Setup};
use crate::basic::Listing;
use crate::diagnostic::Source;
use crate::driver::{GAMES, Target};
use crate::machine::{Joystick, Model, RomFix};
use crate::test_support::seeded;
use crate::web::PageProject;
use crate::{Options, cli, dap, files, testing};

/// Any file will do, since nothing is run.
fn file(name: &str) -> NamedFile {
    files::read_named(&files::resolved(&Path::new(env!("CARGO_MANIFEST_DIR")).join(name))).unwrap()
}

/// The command line and the library have no way to say `off`, or to name a bank.
fn setups() -> impl Strategy<Value = Setup> {
    let joysticks = [Joystick::Kempston, Joystick::Sinclair, Joystick::Sinclair2];
    let poke = (Poke::FIRST_RAM.., any::<u8>());
    let poke = poke.prop_map(|(address, value)| Poke { bank: None, address, value });
    let words = (
        of(select(Dialect::NAMES.map(|it| it.1).to_vec())),
        of(select(Model::ALL.to_vec())),
        of(select(vec![RomFix::None, RomFix::Screen])),
        of(select(joysticks.map(Some).to_vec())),
    );
    let others = (any::<[bool; 11]>(), of(any::<u32>()), prop::collection::vec(poke, 0..3));
    (words, others).prop_map(|((dialect, model, rom_fix, joystick), (switches, seed, pokes))| {
        let [force, usr0, issue2, mouse, no_fast_load, late, ulaplus, turbosound, rom, tape, disk] =
            switches.map(|it| it.then_some(true));
        let rom = rom.map(|_| file("LICENSE"));
        let tape = tape.map(|_| file("clippy.toml"));
        let disk = disk.map(|_| file("rustfmt.toml"));
        let symbols = disk.iter().chain(&tape).cloned().collect();
        Setup {
            symbols,
            late,
            ulaplus,
            turbosound,
            disk,
            dialect,
            force,
            model,
            usr0,
            rom,
            rom_fix,
            issue2,
            mouse,
            joystick,
            tape,
            no_fast_load,
            seed,
            pokes,
        }
    })
}

fn by_command_line(setup: &Setup) -> Setup {
    let arguments = setup.values().into_iter().map(|it| match it.kind {
        Kind::Switch => format!("--{}", it.name),
        _ => format!("--{}={}", it.name, it.text),
    });
    cli::setup_of(arguments)
}

fn by_directives(setup: &Setup) -> Setup {
    let lines = setup.values().into_iter().map(|it| format!("# {}: {}\n", it.name, it.text));
    let source = Source::new("a", lines.collect());
    Listing::read(source, &Setup::default()).directives.setup
}

/// With no `..` here, the compiler asks for a new field's method.
fn by_library(setup: &Setup) -> Setup {
    let Setup {
        dialect,
        force,
        model,
        usr0,
        rom,
        rom_fix,
        issue2,
        mouse,
        joystick,
        tape,
        no_fast_load,
        seed,
        pokes,
        late,
        symbols,
        disk,
        ulaplus,
        turbosound,
    } = setup.clone();
    let mut options = Options::default();
    options = dialect.iter().fold(options, |it, name| it.dialect(&name.to_string()).unwrap());
    options = force.iter().fold(options, |it, _| it.force());
    options = model.into_iter().fold(options, Options::machine);
    options = usr0.iter().fold(options, |it, _| it.usr0());
    options = rom.iter().fold(options, |it, file| it.rom(&file.name, &file.bytes));
    options = rom_fix.into_iter().fold(options, Options::rom_fix);
    options = issue2.iter().fold(options, |it, _| it.issue2());
    options = mouse.iter().fold(options, |it, _| it.mouse());
    options = joystick.flatten().into_iter().fold(options, Options::joystick);
    options = tape.iter().fold(options, |it, file| it.tape(&file.name, &file.bytes));
    options = no_fast_load.iter().fold(options, |it, _| it.no_fast_load());
    options = late.iter().fold(options, |it, _| it.late());
    options = disk.iter().fold(options, |it, file| it.disk(&file.name, &file.bytes));
    options = symbols.iter().fold(options, |it, file| it.symbols(&file.name, &file.bytes));
    options = ulaplus.iter().fold(options, |it, _| it.ulaplus());
    options = turbosound.iter().fold(options, |it, _| it.turbosound());
    options = seed.into_iter().fold(options, Options::seed);
    pokes.iter().fold(options, |it, poke| it.poke(poke.address, poke.value)).setup
}

/// A file may be known by another name afterwards.
fn without_names(mut setup: Setup) -> Setup {
    setup.files_mut().for_each(|(_, file)| file.name.clear());
    setup
}

proptest! {
    #![proptest_config(seeded(64))]

    #[test]
    fn a_setup_comes_back_from_every_spelling(setup in setups()) {
        prop_assert_eq!(&by_command_line(&setup), &setup);
        prop_assert_eq!(&by_library(&setup), &setup);
        prop_assert_eq!(&dap::setup_of_launch(&setup.to_json().into()).unwrap(), &setup);
        let of_listing = Setup { rom: None, tape: None, disk: None, symbols: Vec::new(), ..setup.clone() };
        prop_assert_eq!(by_directives(&of_listing), of_listing);

        let page = serde_json::to_string(&PageProject::default().with_options(&setup)).unwrap();
        let in_page = serde_json::from_str::<PageProject>(&page).unwrap().setup().unwrap();
        let recorded = testing::recorded_setup(&Target::Game(&GAMES[0]), &setup);
        prop_assert_eq!([in_page, recorded].map(without_names), [&setup, &setup].map(|it| without_names(it.clone())));
    }
}
