//! The web page. `page` writes it; the rest is compiled to WebAssembly and runs inside it, where
//! the scripts of the `web` folder send it requests.

#[cfg(all(feature = "web", target_family = "wasm"))]
mod exports;
#[cfg(not(target_family = "wasm"))]
pub mod page;
mod project;
#[allow(dead_code, reason = "only the module's exports call it, but every build checks it")]
mod runtime;
#[allow(dead_code, reason = "only the module's exports call it, but every build checks it")]
mod scanner;

pub use project::PageProject;
#[cfg(fuzzing)]
pub use runtime::{Runtime, link};
