//! The `.zxt` script language and its runner.

mod checking;
mod comparison;
mod coverage;
mod failure;
pub mod junit;
mod parallel;
mod parser;
#[cfg(feature = "window")]
mod recorder;
mod runner;
mod screens;
mod script;
mod suite;
mod update;
mod words;

pub use checking::check;
pub use parallel::Finished;
#[cfg(fuzzing)]
pub use parser::parse;
#[cfg(feature = "window")]
pub use recorder::Recorder;
pub use suite::Suite;
