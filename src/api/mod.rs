//! The library's public face.

mod loading;
mod machine_code;
mod options;
#[cfg(not(target_family = "wasm"))]
mod paths;
mod program;
mod spectrum;
mod stepping;
mod watching;

pub use options::{Options, add_rom};
pub use program::Program;
pub use spectrum::Spectrum;
pub use stepping::Registers;

/// A web page has no folders to look in.
fn find_roms() {
    #[cfg(not(target_family = "wasm"))]
    crate::files::roms::found();
}
