//! Puts the Spectrum's ROMs, which are not in the repository, where the crate can embed them.

mod roms;

use std::path::PathBuf;
use std::{env, fs, io};

fn main() -> io::Result<()> {
    println!("cargo::rerun-if-changed=build");
    let out = PathBuf::from(env::var_os("OUT_DIR").expect("cargo sets OUT_DIR"));
    fs::write(out.join("48.rom"), roms::spectrum_48())?;
    fs::write(out.join("128.rom"), roms::spectrum_128())
}
