//! The one error type that crosses the library's boundary.

use std::fmt;

use crate::diagnostic::{Code, Diagnostic};

/// Something that could not be done. It displays as a whole message, which names the file and the
/// place where there is one.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error {
    kind: ErrorKind,
    diagnostics: Vec<Diagnostic>,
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
    pub(crate) fn new(kind: ErrorKind, diagnostics: impl IntoIterator<Item = Diagnostic>) -> Self {
        Self { kind, diagnostics: diagnostics.into_iter().collect() }
    }

    pub(crate) fn input(message: impl fmt::Display) -> Self {
        Diagnostic::error(Code::Usage, message.to_string()).into()
    }

    pub(crate) fn in_file(name: impl fmt::Display, cause: impl fmt::Display) -> Self {
        Diagnostic::error(Code::File, cause.to_string()).in_file(name).into()
    }

    /// One error for all that failed, of the first one's kind. One that is repeated counts once.
    pub(crate) fn gather(outcomes: impl IntoIterator<Item = Result<()>>) -> Result<()> {
        let mut errors: Vec<_> = outcomes.into_iter().filter_map(Result::err).collect();
        errors.dedup();
        let Some(kind) = errors.first().map(Self::kind) else { return Ok(()) };
        Err(Self::new(kind, errors.into_iter().flat_map(|error| error.diagnostics)))
    }

    /// What kind of thing went wrong.
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }

    /// Each thing that is wrong, such as every bad line of a listing. There is at least one.
    pub fn diagnostics(&self) -> &[Diagnostic] {
        &self.diagnostics
    }

    /// Its first diagnostic, for a failure that the run can go on after.
    pub(crate) fn as_warning(&self) -> Diagnostic {
        Diagnostic { severity: crate::Severity::Warning, ..self.diagnostics[0].clone() }
    }
}

impl From<Diagnostic> for Error {
    fn from(diagnostic: Diagnostic) -> Self {
        Self::new(ErrorKind::Input, [diagnostic])
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match &self.diagnostics[..] {
            [only] if only.span.is_none() && only.notes.is_empty() => f.write_str(&only.summary()),
            all => {
                f.write_str(&all.iter().map(ToString::to_string).collect::<Vec<_>>().join("\n\n"))
            }
        }
    }
}

impl std::error::Error for Error {}
