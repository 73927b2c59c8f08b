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

mod basic;
mod cli;
#[cfg(feature = "window")]
mod desktop;
mod diagnostic;
mod driver;
mod error;
mod files;
mod formats;
#[cfg(fuzzing)]
pub mod fuzzing;
mod machine;
mod spectrum;
#[cfg(test)]
mod test_support;
mod testing;
mod z80;

pub use basic::{Report, Value};
#[doc(hidden)]
pub use cli::main as command_line;
pub use diagnostic::{Diagnostic, Severity};
pub use error::{Error, ErrorKind, Result};
pub use machine::{Model, RomFix};
pub use spectrum::{Options, Spectrum};
