//! For the `web` feature: compiles this same package to WebAssembly, and lists the page's scripts.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs, io};

const TARGET: &str = "wasm32-unknown-unknown";
/// A machine is a large value, and WebAssembly's usual stack is 1 MiB.
const STACK_BYTES: usize = 4 << 20;
/// Each module, and what it exports. The linker keeps only the code that those lead to, so one
/// compilation serves them all.
const MODULES: [(&str, &[&str]); 2] = [
    ("player", &["request_buffer", "answer", "reply_address", "pixels_address", "samples_address"]),
    ("scanner", &["request_buffer", "add_picture", "scan_pictures", "reply_address"]),
];

pub fn build(out: &Path) -> io::Result<()> {
    for path in ["src", "programs", "web/src", "Cargo.toml", "Cargo.lock"] {
        println!("cargo::rerun-if-changed={path}");
    }
    fs::write(out.join("scripts.rs"), list_of_scripts()?)?;
    if !libraries_of(&["--target", TARGET])?.is_dir() {
        println!("cargo::error=the `web` feature needs a target: run `rustup target add {TARGET}`");
        return Ok(());
    }
    // Builds for several systems can share one module.
    let folder = env::var_os("TYPEIN_WASM_DIR").map_or_else(|| out.join("wasm"), PathBuf::from);
    let library = compile(&folder)?;
    MODULES.iter().try_for_each(|(name, exports)| {
        link(&library, exports, &out.join(name).with_extension("wasm"))
    })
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

/// The folder of Rust's own libraries, for the host unless `target` names another.
fn libraries_of(target: &[&str]) -> io::Result<PathBuf> {
    let mut rustc = Command::new(from_cargo("RUSTC"));
    let printed = rustc.args(["--print", "target-libdir"]).args(target).output()?.stdout;
    Ok(String::from_utf8_lossy(&printed).trim().into())
}

/// Returns a static library. The outer build holds a lock on its own folder, so this has another.
fn compile(folder: &Path) -> io::Result<PathBuf> {
    // Panic messages hold the paths of source files, and a page is given to other people.
    let flag = env::home_dir().map(|home| format!("--remap-path-prefix={}=~", home.display()));
    run(Command::new(from_cargo("CARGO"))
        .args(["rustc", "--locked", "--lib", "--crate-type", "staticlib", "--target", TARGET])
        .args(["--no-default-features", "--features", "web", "--profile", "web"])
        .env("CARGO_TARGET_DIR", folder)
        .env("CARGO_BUILD_BUILD_DIR", folder)
        .env("CARGO_ENCODED_RUSTFLAGS", flag.unwrap_or_default())
        .env_remove("RUSTC_WORKSPACE_WRAPPER"))?;
    Ok(folder.join(TARGET).join("web/libtypein.a"))
}

fn link(library: &Path, exports: &[&str], module: &Path) -> io::Result<()> {
    run(Command::new(libraries_of(&[])?.with_file_name("bin").join("rust-lld"))
        .args(["-flavor", "wasm", "--no-entry", "--gc-sections", "--stack-first", "-O2"])
        .args(["--strip-all", "--compress-relocations", &format!("-zstack-size={STACK_BYTES}")])
        .args(exports.iter().map(|name| format!("--export={name}")))
        .arg(library)
        .arg("-o")
        .arg(module))
}

fn run(command: &mut Command) -> io::Result<()> {
    if command.status()?.success() {
        Ok(())
    } else {
        Err(io::Error::other("the page's modules could not be built"))
    }
}
