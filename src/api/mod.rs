//! The library's public face.

mod options;
#[cfg(not(target_family = "wasm"))]
mod paths;
mod program;
mod spectrum;
mod stepping;
mod watching;

pub use options::Options;
pub use program::Program;
pub use spectrum::Spectrum;
pub use stepping::Registers;
