//! Checks on the arguments before clap parses them: a misspelt command, and a bare `--autostart`.

use std::ffi::OsString;
use std::path::Path;

use clap::CommandFactory;

use super::args::{Cli, FIRST_LINE};
use crate::basic::LineName;
use crate::diagnostic::{Code, Diagnostic};
use crate::error::Result;

/// A mistyped command would be taken for the name of a file to run.
pub fn check_command(arguments: &[OsString]) -> Result<()> {
    let is_bare = |word: &&str| word.chars().all(char::is_alphabetic) && !Path::new(word).is_file();
    let Some(word) = arguments.get(1).and_then(|it| it.to_str()).filter(is_bare) else {
        return Ok(());
    };
    let cli = Cli::command();
    let commands = cli.get_subcommands().map(|it| it.get_name()).chain(["help"]);
    let distances =
        commands.map(|name| (strsim::damerau_levenshtein(&word.to_lowercase(), name), name));
    match distances.min() {
        Some((distance, name)) if name != word && distance <= 1 + word.len() / 5 => {
            let error =
                Diagnostic::error(Code::Usage, format!("`{word}` is neither a command nor a file"));
            Err(error.with_help(format!("did you mean `typein {name}`?")).into())
        }
        _ => Ok(()),
    }
}

/// In `convert --autostart a.bas a.tap`, the option would take the first file for its line.
pub fn with_explicit_autostart(mut arguments: Vec<OsString>) -> Vec<OsString> {
    let is_line = |word: &str| {
        word.parse::<LineName>().is_ok() || word.parse::<i64>().is_ok() || word == FIRST_LINE
    };
    for index in 1..arguments.len().saturating_sub(1) {
        if arguments[index] == "--autostart" && !arguments[index + 1].to_str().is_some_and(is_line)
        {
            arguments[index].push(format!("={FIRST_LINE}"));
        }
    }
    arguments
}
