//! A ZX Spectrum that runs BASIC listings straight from text, under the real ROM.
//!
//! The library does what a `.zxt` test script does, with Rust's loops and conditions around it:
//!
//! ```
//! use typein::{Spectrum, Value};
//!
//! let mut asking = Spectrum::load_listing("10 INPUT n\n20 LET s=n*n: PRINT \"Square: \";s")?;
//! asking.wait_idle()?;
//!
//! for (keys, square) in [("7{ENTER}", 49.0), ("12{ENTER}", 144.0)] {
//!     let mut spectrum = asking.clone();
//!     spectrum.keys(keys)?;
//!     spectrum.wait_text("0 OK")?;
//!     assert!(spectrum.screen_text().starts_with(&format!("Square: {square}\n")));
//!     assert_eq!(spectrum.variable("s"), Some(Value::Number(square)));
//! }
//! # Ok::<(), typein::Error>(())
//! ```

// A build that leaves a front end out has no use for some of the core. The whole build is checked.
#![cfg_attr(any(target_family = "wasm", not(feature = "window")), allow(dead_code, unused_imports))]

// These touch no file, clock, thread or terminal.
mod api;
mod basic;
mod debugger;
mod diagnostic;
mod driver;
mod error;
mod formats;
mod machine;
mod player;
mod scan;
mod setup;
mod sorting;
mod timeline;
mod web;
mod z80;

#[cfg(not(target_family = "wasm"))]
mod cli;
#[cfg(not(target_family = "wasm"))]
mod dap;
#[cfg(all(feature = "window", not(target_family = "wasm")))]
mod desktop;
#[cfg(not(target_family = "wasm"))]
mod files;
#[cfg(not(target_family = "wasm"))]
mod framing;
#[cfg(fuzzing)]
pub mod fuzzing;
#[cfg(not(target_family = "wasm"))]
mod lsp;
#[cfg(test)]
mod test_support;
#[cfg(not(target_family = "wasm"))]
mod testing;

pub use api::{Options, Program, Registers, Spectrum, add_rom};
pub use basic::{Report, Value};
#[cfg(not(target_family = "wasm"))]
#[doc(hidden)]
pub use cli::main as command_line;
pub use diagnostic::{Diagnostic, Severity};
pub use driver::ScreenFormat;
pub use error::{Error, ErrorKind, Result};
pub use formats::snapshot::SnapshotFormat;
pub use machine::{Joystick, Model, Mouse, RomFix, Stick};
