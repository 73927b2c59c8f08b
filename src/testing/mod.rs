//! The `.zxt` script language and its runner.

mod checking;
mod comparison;
mod coverage;
mod failure;
pub mod junit;
mod parallel;
mod parser;
mod recorder;
mod runner;
mod screens;
mod script;
mod settings;
mod suite;
mod update;
mod words;

pub use checking::check;
pub use parallel::Finished;
#[cfg(fuzzing)]
pub use parser::parse;
pub use recorder::record;
pub use suite::Suite;

/// The set-up of a script that has the settings which the recorder would write.
#[cfg(test)]
pub fn recorded_setup(
    target: &crate::driver::Target,
    setup: &crate::setup::Setup,
) -> crate::setup::Setup {
    let folder = std::path::Path::new("src");
    let text = settings::write(target, setup, folder) + "test \"t\"";
    let (script, _) = parser::parse(crate::diagnostic::Source::new("a", text), folder);
    script.tests[0].settings.read_setup().unwrap()
}
