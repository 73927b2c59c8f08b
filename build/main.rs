//! Puts the Spectrum's ROMs, which are not in the repository, where the crate can embed them, and
//! lists the paths through the 48K's that are worth compiling. For the `web` feature, it also builds the page's module.

mod icon;
mod instructions;
mod roms;
mod routes;
mod traces;
mod web;

use std::path::PathBuf;
use std::{env, fs, io};

fn main() -> io::Result<()> {
    println!("cargo::rerun-if-changed=build");
    icon::link();
    let out = PathBuf::from(env::var_os("OUT_DIR").expect("cargo sets OUT_DIR"));
    let is_module = env::var_os("CARGO_CFG_TARGET_FAMILY").is_some_and(|it| it == "wasm");
    if cfg!(feature = "web") && !is_module {
        web::build(&out)?;
    }
    let basic = roms::spectrum_48();
    let busy = match env::var("PROFILE").as_deref() {
        // Traces would add half as much again to a page, which is fast enough without them.
        _ if is_module => &[][..],
        Ok("release") => &routes::BUSY,
        _ => &routes::BUSIEST,
    };
    fs::write(out.join("traces.rs"), traces::generate(&basic, routes::plan(&basic, busy)))?;
    fs::write(out.join("48.rom"), basic)?;
    fs::write(out.join("128.rom"), roms::spectrum_128())
}
