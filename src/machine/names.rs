//! Finding one of a few things by the name that a user gives it.

use std::fmt;

/// A name that is none of those that it may be. It displays as the list of them.
#[derive(Debug)]
pub struct UnknownName {
    /// In the plural.
    kind: &'static str,
    known: Vec<&'static str>,
}

pub fn find<T: Copy>(
    kind: &'static str,
    all: &[T],
    name_of: fn(T) -> &'static str,
    name: &str,
) -> Result<T, UnknownName> {
    let found = all.iter().copied().find(|&it| name_of(it).eq_ignore_ascii_case(name));
    found.ok_or_else(|| UnknownName { kind, known: all.iter().copied().map(name_of).collect() })
}

impl fmt::Display for UnknownName {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "the {} are {}", self.kind, self.known.join(", "))
    }
}

impl std::error::Error for UnknownName {}
