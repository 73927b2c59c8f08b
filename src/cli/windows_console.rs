//! Windows' console. A start from Explorer, by a double click or by dropping a file on `typein.exe`,
//! gives typein one of its own, which vanishes when it ends.
#![expect(unsafe_code, reason = "these are system calls")]

use std::io::{self, IsTerminal, Write};
use std::os::windows::io::AsRawHandle;
use std::path::PathBuf;

use anstream::stream::{AsLockedWrite, RawStream};
use anstream::{AutoStream, ColorChoice, WinconStream};
use windows_sys::Win32::System::Console::{FreeConsole, GetConsoleMode, GetConsoleProcessList};

use super::terminal;

fn has_own_console() -> bool {
    let mut processes = [0; 2];
    // SAFETY: it is told the length of the list.
    let count = unsafe { GetConsoleProcessList(processes.as_mut_ptr(), processes.len() as u32) };
    count == 1 && io::stdin().is_terminal() && io::stderr().is_terminal()
}

/// Explorer may start typein in a system folder, where SAVE and F12 could write nothing.
pub fn go_to_dropped_file() {
    let arguments: Vec<_> = std::env::args_os().skip(1).map(PathBuf::from).collect();
    if let [file] = &arguments[..]
        && let Some(folder) = file.parent()
        && file.is_absolute()
        && has_own_console()
    {
        // If the folder cannot be entered, opening the file gives the error.
        let _ = std::env::set_current_dir(folder);
    }
}

/// From now on the window shows all that there is to say.
pub fn close_console() {
    if has_own_console() {
        // SAFETY: it takes no arguments, and Rust ignores writes to a console that has gone.
        unsafe { FreeConsole() };
    }
}

/// Gives the user time to read an error.
pub fn wait_before_closing() {
    if has_own_console() {
        terminal::log("Press Enter to close this window.");
        let _ = io::stdin().read_line(&mut String::new());
    }
}

/// Sets the colours by the console's own calls. None if there is no console, or no colour is wanted.
pub fn print_in_colour(message: &clap::Error) -> Option<()> {
    fn print(stream: impl RawStream + AsLockedWrite + AsRawHandle, text: &str) -> Option<()> {
        // SAFETY: it only fills the mode.
        let is_console = unsafe { GetConsoleMode(stream.as_raw_handle(), &mut 0) } != 0;
        (is_console && AutoStream::choice(&stream) != ColorChoice::Never).then_some(())?;
        WinconStream::new(stream).write_all(text.as_bytes()).ok()
    }
    let text = message.render().ansi().to_string();
    if message.use_stderr() { print(io::stderr(), &text) } else { print(io::stdout(), &text) }
}
