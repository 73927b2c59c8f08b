//! The command line: arguments, messages and exit statuses.

mod args;
mod check;
mod convert;
mod info;
mod interrupt;
mod outputs;
mod page;
mod profile;
mod rewrite;
mod roms;
mod run;
mod scan;
mod setup_args;
mod spelling;
mod terminal;
mod test;
mod tool_args;
#[cfg(windows)]
mod windows_console;

use std::process::ExitCode;

use clap::{CommandFactory, Parser};

use crate::error::{Error, ErrorKind, Result};
use crate::{dap, framing, lsp};
use args::{Cli, Command};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Status {
    Done = 0,
    /// An error report, or a failed test.
    Failed = 1,
    /// Wrong usage, or a file that cannot be used.
    Unusable = 2,
    TimedOut = 3,
    Interrupted = 130,
}

/// The whole of the `typein` command. It is not part of the library's API.
pub fn main() -> ExitCode {
    #[cfg(windows)]
    windows_console::go_to_dropped_file();
    let status = run_command();
    #[cfg(windows)]
    if status == Status::Unusable {
        windows_console::wait_before_closing();
    }
    ExitCode::from(status as u8)
}

fn run_command() -> Status {
    let arguments = spelling::with_explicit_autostart(std::env::args_os().collect());
    if let Err(error) = spelling::check_command(&arguments) {
        return fail(&error);
    }
    let cli = match Cli::try_parse_from(arguments) {
        Ok(cli) => cli,
        Err(message) => {
            let _ = print_usage(&message);
            return if message.use_stderr() { Status::Unusable } else { Status::Done };
        }
    };
    #[cfg(all(feature = "window", target_os = "linux"))]
    crate::desktop::use_no_input_method();
    interrupt::install();
    crate::files::roms::found();
    let outcome = match cli.command.unwrap_or(Command::Run(cli.run.into())) {
        Command::Run(args) => run::run(&args),
        Command::Check(args) => check::check(&args),
        Command::Convert(args) => convert::convert(&args),
        Command::Info(args) => info::info(&args),
        Command::Scan(args) => scan::scan(&args),
        Command::Fmt(args) => rewrite::fmt(&args),
        Command::Renumber(args) => rewrite::renumber(&args),
        Command::Test(args) => test::test(&args),
        Command::Roms(args) => roms::roms(&args),
        Command::Lsp { .. } => {
            let was_shut_down = lsp::serve(&framing::listen());
            Ok(if was_shut_down { Status::Done } else { Status::Failed })
        }
        Command::Dap => {
            dap::serve(&framing::listen());
            Ok(Status::Done)
        }
        Command::Completions { shell } => completions(shell),
        Command::Man => man_page(),
    };
    outcome.unwrap_or_else(|error| fail(&error))
}

/// Prints help, the version or an error in the arguments.
fn print_usage(message: &clap::Error) -> std::io::Result<()> {
    // Some consoles, such as Wine's, agree to take colour codes and then show them as text.
    #[cfg(windows)]
    if windows_console::print_in_colour(message).is_some() {
        return Ok(());
    }
    message.print()
}

fn fail(error: &Error) -> Status {
    terminal::report(error.diagnostics());
    match error.kind() {
        ErrorKind::Input => Status::Unusable,
        ErrorKind::Program => Status::Failed,
        ErrorKind::Timeout => Status::TimedOut,
    }
}

fn completions(shell: clap_complete::Shell) -> Result<Status> {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Cli::command(), "typein", &mut script);
    terminal::result(&String::from_utf8_lossy(&script)).map(|()| Status::Done)
}

/// One page, with the options of each subcommand after those of the command itself.
fn man_page() -> Result<Status> {
    let command = Cli::command();
    let mut page = Vec::new();
    let mut rendered = clap_mangen::Man::new(command.clone()).render(&mut page);
    for subcommand in command
        .get_subcommands()
        .filter(|it| it.get_name() != "run" && it.get_arguments().next().is_some())
    {
        let mut section = Vec::new();
        rendered = rendered
            .and(clap_mangen::Man::new(subcommand.clone()).render_options_section(&mut section));
        let heading = format!(".SH \"TYPEIN {}\"", subcommand.get_name().to_uppercase());
        page.extend(String::from_utf8_lossy(&section).replace(".SH OPTIONS", &heading).bytes());
    }
    rendered.expect("a page can be written to memory");
    terminal::result(&String::from_utf8_lossy(&page)).map(|()| Status::Done)
}

/// The set-up that these arguments of a run ask for.
#[cfg(test)]
pub fn setup_of(arguments: impl Iterator<Item = String>) -> crate::setup::Setup {
    Cli::parse_from([String::new()].into_iter().chain(arguments)).run.setup.setup().unwrap()
}
