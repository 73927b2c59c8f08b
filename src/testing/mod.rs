//! The `.zxt` script language and its runner.

mod checking;
mod comparison;
mod coverage;
mod failure;
pub mod junit;
#[cfg(feature = "window")]
mod old_recorder;
mod parallel;
mod parser;
#[cfg(feature = "window")]
mod recorder;
mod runner;
mod screens;
mod script;
mod settings;
mod suite;
mod update;
mod words;

pub use checking::check;
#[cfg(feature = "window")]
pub use old_recorder::Recorder;
pub use parallel::Finished;
#[cfg(fuzzing)]
pub use parser::parse;
#[cfg(feature = "window")]
pub use recorder::record;
pub use suite::Suite;
