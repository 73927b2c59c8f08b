//! Gives `typein.exe` its icon. `packaging/icon` makes the two resources.

use std::env;
use std::path::Path;

pub fn link() {
    let target = env::var("TARGET").expect("cargo sets TARGET");
    // Microsoft's linker takes a resource file as it is. MinGW's needs an object for its processor.
    let resource = if target.ends_with("-windows-msvc") {
        "icon.res"
    } else if target.starts_with("x86_64-pc-windows-gnu") {
        "icon.o"
    } else {
        return;
    };
    let package = env::var("CARGO_MANIFEST_DIR").expect("cargo sets CARGO_MANIFEST_DIR");
    let path = Path::new(&package).join("build").join(resource);
    println!("cargo::rustc-link-arg-bins={}", path.display());
}
