//! The `.zxt` script language and its runner.

mod coverage;
mod failure;
mod junit;
mod parser;
#[cfg(feature = "window")]
mod recorder;
mod runner;
mod screens;
mod script;
mod suite;
mod words;

pub use junit::junit;
#[cfg(fuzzing)]
pub use parser::parse;
#[cfg(feature = "window")]
pub use recorder::Recorder;
pub use suite::{Finished, Suite};
