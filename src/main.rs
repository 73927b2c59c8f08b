//! The `typein` command.

fn main() -> std::process::ExitCode {
    typein::command_line()
}
