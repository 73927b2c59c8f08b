//! For the `web` feature: compiles this same package to WebAssembly, and lists the page's scripts.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs, io};

const TARGET: &str = "wasm32-unknown-unknown";
/// A machine is a large value, and WebAssembly's usual stack is 1 MiB.
const STACK_BYTES: usize = 4 << 20;

pub fn build(out: &Path) -> io::Result<()> {
    for path in ["src", "programs", "web/src", "Cargo.toml", "Cargo.lock"] {
        println!("cargo::rerun-if-changed={path}");
    }
    fs::write(out.join("scripts.rs"), list_of_scripts()?)?;
    if !has_target()? {
        println!("cargo::error=the `web` feature needs a target: run `rustup target add {TARGET}`");
        return Ok(());
    }
    // Builds for several systems can share one module.
    let folder = env::var_os("TYPEIN_WASM_DIR").map_or_else(|| out.join("wasm"), PathBuf::from);
    fs::copy(compile(&folder)?, out.join("typein.wasm")).map(drop)
}

fn from_cargo(variable: &str) -> PathBuf {
    env::var_os(variable).unwrap_or_else(|| panic!("cargo sets {variable}")).into()
}

/// An array of each script's name and text, in Rust.
fn list_of_scripts() -> io::Result<String> {
    let entries = fs::read_dir(from_cargo("CARGO_MANIFEST_DIR").join("web/src"))?;
    let mut paths = entries.map(|entry| Ok(entry?.path())).collect::<io::Result<Vec<_>>>()?;
    paths.retain(|path| path.extension().is_some_and(|it| it == "js"));
    paths.sort();
    let entry = |path: &PathBuf| {
        format!("({:?}, include_str!({path:?})),", path.file_name().unwrap_or_default())
    };
    Ok(format!("[{}]", paths.iter().map(entry).collect::<String>()))
}

fn has_target() -> io::Result<bool> {
    let arguments = ["--print", "target-libdir", "--target", TARGET];
    let printed = Command::new(from_cargo("RUSTC")).args(arguments).output()?.stdout;
    Ok(Path::new(String::from_utf8_lossy(&printed).trim()).is_dir())
}

/// Returns the module. The outer build holds a lock on its own folder, so this has another.
fn compile(folder: &Path) -> io::Result<PathBuf> {
    let profile = if from_cargo("PROFILE") == Path::new("release") { "web" } else { "dev" };
    let mut flags = vec![format!("-Clink-arg=-zstack-size={STACK_BYTES}")];
    // Panic messages hold the paths of source files, and a page is given to other people.
    flags.extend(env::home_dir().map(|home| format!("--remap-path-prefix={}=~", home.display())));
    let status = Command::new(from_cargo("CARGO"))
        .args(["rustc", "--locked", "--lib", "--crate-type", "cdylib", "--target", TARGET])
        .args(["--no-default-features", "--features", "web", "--profile", profile])
        .env("CARGO_TARGET_DIR", folder)
        .env("CARGO_BUILD_BUILD_DIR", folder)
        .env("CARGO_ENCODED_RUSTFLAGS", flags.join("\x1F"))
        .env_remove("RUSTC_WORKSPACE_WRAPPER")
        .status()?;
    if !status.success() {
        return Err(io::Error::other("the page's module could not be compiled"));
    }
    Ok(folder.join(TARGET).join(profile.replace("dev", "debug")).join("typein.wasm"))
}
