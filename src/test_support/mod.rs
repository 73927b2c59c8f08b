//! Helpers for the unit tests.

pub mod hosting;

use std::path::PathBuf;

use proptest::test_runner::{Config, RngSeed};

use crate::basic::Listing;
use crate::diagnostic::Source;
use crate::driver::{Driver, Input, Outcome, Probes, parse_keys};
use crate::formats::Opened;
use crate::machine::Model;
use crate::setup::Setup;

/// A property test that tries the same `cases` on every run.
pub fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(1982), failure_persistence: None, ..Config::default() }
}

/// A place in the folder of other people's files. See docs/figures.md.
pub fn public_path(path: &str) -> PathBuf {
    PathBuf::from(std::env::var_os("TYPEIN_PUBLIC").expect("TYPEIN_PUBLIC names the folder"))
        .join(path)
}

pub fn listing(text: &str) -> Listing {
    Listing::read(Source::new("test.bas", text.into()), &Setup::default())
}

pub fn load(setup: &Setup, bytes: &[u8]) -> Driver {
    setup.load(Opened::of_bytes("test", bytes).unwrap()).unwrap().driver
}

/// The models that need no ROM from the user.
pub const BUILT_IN_MODELS: [Model; 2] = [Model::Spectrum48, Model::Spectrum128];

pub fn start_on(model: Model, text: &str) -> Driver {
    load(&Setup { model: Some(model), ..Setup::default() }, text.as_bytes())
}

pub fn start(text: &str) -> Driver {
    load(&Setup::default(), text.as_bytes())
}

/// Presses `keys`, runs until idle, and returns the screen's lines that are not blank.
pub fn finish(driver: &mut Driver, keys: &str) -> Vec<String> {
    driver.apply(&Input::Keys(parse_keys(keys).unwrap())).unwrap();
    let outcome = driver.run_until_idle(30_000, &mut Probes::default());
    assert!(
        matches!(outcome, Outcome::Met | Outcome::Fault(_)),
        "{outcome:?}\n{}",
        driver.screen_text()
    );
    driver
        .screen_text()
        .to_string()
        .lines()
        .filter(|line| !line.is_empty())
        .map(Into::into)
        .collect()
}
