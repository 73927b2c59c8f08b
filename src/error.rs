//! The one error type that crosses the library's boundary.

use std::fmt;

/// Something that could not be done. It displays as a whole message, which names the file and the
/// place where there is one.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error {
    kind: ErrorKind,
    message: String,
}

/// What kind of thing went wrong.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// A file, a listing or an argument cannot be used.
    Input,
    /// The program stopped with an error report, or did not do what was expected.
    Program,
    /// What was waited for did not happen in time, or can no longer happen.
    Timeout,
}

/// What the library's fallible methods return.
pub type Result<T> = std::result::Result<T, Error>;

impl Error {
    pub(crate) fn new(kind: ErrorKind, message: impl Into<String>) -> Self {
        Self { kind, message: message.into() }
    }

    pub(crate) fn input(message: impl Into<String>) -> Self {
        Self::new(ErrorKind::Input, message)
    }

    pub(crate) fn in_file(name: impl fmt::Display, cause: impl fmt::Display) -> Self {
        Self::input(format!("{name}: {cause}"))
    }

    /// As a terminal shows it. A rendered diagnostic has its own heading.
    pub(crate) fn with_severity(&self) -> String {
        let heading = if self.message.starts_with("error: ") { "" } else { "error: " };
        format!("{heading}{}", self.message)
    }

    /// What kind of thing went wrong.
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.message)
    }
}

impl std::error::Error for Error {}
