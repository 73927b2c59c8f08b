//! Puts the Spectrum's ROMs, which are not in the repository, where the crate can embed them, and
//! lists the paths through the 48K's that are worth compiling. For the `web` feature, it also builds the page's module.

mod instructions;
mod roms;
mod routes;
mod traces;
mod web;

use std::path::PathBuf;
use std::{env, fs, io};

fn main() -> io::Result<()> {
    println!("cargo::rerun-if-changed=build");
    let out = PathBuf::from(env::var_os("OUT_DIR").expect("cargo sets OUT_DIR"));
    if cfg!(feature = "web") && env::var_os("CARGO_CFG_TARGET_FAMILY").is_none_or(|it| it != "wasm")
    {
        web::build(&out)?;
    }
    let basic = roms::spectrum_48();
    fs::write(out.join("traces.rs"), traces::generate(&basic))?;
    fs::write(out.join("48.rom"), basic)?;
    fs::write(out.join("128.rom"), roms::spectrum_128())
}
