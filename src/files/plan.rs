//! All that one command will read and write, checked against each other before any work is done.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use super::resolved;
use super::source::{check_loss, check_replacement, holds_source};
use super::write::{check_writable, is_stream};
use crate::diagnostic::{Code, Diagnostic, Remedy};
use crate::error::{Error, Result};
use crate::formats::extension;

/// A file with one of these endings holds someone's work, even if this command does not read it.
const PROGRAM_EXTENSIONS: [&str; 21] = [
    "bas", "zxt", "tap", "tzx", "pzx", "szx", "z80", "sna", "dck", "rom", "scr", "zip", "gz",
    "dsk", "trd", "scl", "rzx", "csw", "wav", "jpg", "jpeg",
];

pub struct Plan {
    /// Whether the user allows listings to be replaced, for a command that lets them say.
    pub overwrite: Option<bool>,
    /// What each file is to the command, such as "the tape".
    inputs: HashMap<Identity, Vec<&'static str>>,
    outputs: Vec<Output>,
    /// The roles of the outputs, by file.
    writers: HashMap<Identity, Vec<&'static str>>,
}

pub struct Output {
    path: PathBuf,
    /// As it was when planned, before the file may have been made.
    identity: Identity,
    role: &'static str,
    updated_roles: &'static [&'static str],
    is_program: bool,
    replacing: Replacing,
    makes_folders: bool,
    is_optional: bool,
}

/// What an output does about a file that is in its place, unless the user allows overwriting.
enum Replacing {
    /// It keeps people's work. With what the output will be like, if that is known.
    KeepsWork(Vec<u8>),
    KeepsAnything,
    /// Its writer decides, by the new contents.
    Later,
}

/// Equal for any two paths that lead to one file.
#[derive(Clone, PartialEq, Eq, Hash)]
enum Identity {
    #[cfg(unix)]
    Inode(u64, u64),
    Path(PathBuf),
}

impl Identity {
    fn of(path: &Path) -> Self {
        #[cfg(unix)]
        if let Ok(found) = path.metadata() {
            use std::os::unix::fs::MetadataExt;
            return Self::Inode(found.dev(), found.ino());
        }
        Self::Path(resolved(path))
    }
}

impl Plan {
    /// Replacing the file that standard output or error goes to would lose what is printed.
    pub fn new() -> Self {
        let mut plan = Self {
            overwrite: None,
            inputs: HashMap::new(),
            outputs: Vec::new(),
            writers: HashMap::new(),
        };
        plan.input("/dev/stdout".as_ref(), "where standard output goes");
        plan.input("/dev/stderr".as_ref(), "where standard error goes");
        plan
    }

    pub fn input(&mut self, path: &Path, role: &'static str) {
        let path = if path == Path::new("-") { Path::new("/dev/stdin") } else { path };
        self.inputs.entry(Identity::of(path)).or_default().push(role);
    }

    /// The other files of a listing.
    pub fn companions(&mut self, paths: &[PathBuf]) {
        paths.iter().for_each(|path| self.input(path, "one of the listing's files"));
    }

    /// One file may be named twice in the same role, but not in two.
    pub fn output(&mut self, path: &Path, role: &'static str) -> &mut Output {
        let identity = Identity::of(path);
        self.writers.entry(identity.clone()).or_default().push(role);
        self.outputs.push_mut(Output {
            path: path.into(),
            identity,
            role,
            updated_roles: &[],
            is_program: false,
            replacing: Replacing::KeepsWork(Vec::new()),
            makes_folders: false,
            is_optional: false,
        })
    }

    /// Fails with every output that clashes with another file, or cannot be written.
    pub fn check(&self) -> Result<()> {
        Error::gather(self.outputs.iter().map(|output| self.check_output(output)))
    }

    /// The same for the outputs at one path.
    pub fn check_path(&self, path: &Path) -> Result<()> {
        self.outputs.iter().filter(|it| it.path == path).try_for_each(|it| self.check_output(it))
    }

    fn check_output(&self, output: &Output) -> Result<()> {
        let Output { path, identity, role, .. } = output;
        if is_stream(path) {
            return Ok(());
        }
        let clash = |message| Diagnostic::error(Code::Clash, message).in_file(path.display());
        let mut readers = self.inputs.get(identity).into_iter().flatten();
        if let Some(input) = readers.find(|input| !output.updated_roles.contains(input)) {
            let message = format!("it is {input}, and would be lost if {role} were written there");
            return Err(clash(message).into());
        }
        let first_role = self.writers[identity][0];
        if let Some(other) = self.writers[identity].iter().find(|&&other| other != first_role) {
            return Err(
                clash(format!("{first_role} and {other} cannot both be written there")).into()
            );
        }
        if !output.is_program
            && path.is_file()
            && PROGRAM_EXTENSIONS.contains(&&extension(path)[..])
        {
            let message = format!("it would be lost if {role} were written there");
            return Err(clash(message)
                .with_help(format!("is the name for {role} missing?"))
                .into());
        }
        match &output.replacing {
            _ if self.overwrite == Some(true) => {}
            Replacing::Later => {}
            Replacing::KeepsAnything => check_replacement(path, &[], false)?,
            Replacing::KeepsWork(_) if holds_source(path) => {
                let message = format!(
                    "it is a listing or a script, and would be lost if {role} were written there"
                );
                let remedy = self.overwrite.map(|_| Remedy::OVERWRITE);
                return Err(Diagnostic { remedy, ..clash(message) }.into());
            }
            // An input that is brought up to date loses nothing.
            Replacing::KeepsWork(_) if self.inputs.contains_key(identity) => {}
            Replacing::KeepsWork(like) => check_loss(path, like, false)?,
        }
        if output.is_optional { Ok(()) } else { check_writable(path, output.makes_folders) }
    }
}

impl Output {
    /// It is meant to replace or add to an input in one of these roles.
    pub fn updates(&mut self, roles: &'static [&'static str]) -> &mut Self {
        self.updated_roles = roles;
        self
    }

    /// It is a listing, tape, snapshot, screen or script, and so may replace an older one.
    pub fn may_replace_program(&mut self, is_program: bool) -> &mut Self {
        self.is_program = is_program;
        self
    }

    /// It may be a listing itself, so its writer compares the old text with the new.
    pub fn may_replace_source(&mut self) -> &mut Self {
        self.replacing = Replacing::Later;
        self
    }

    /// It is a disk that has at least the files of this image.
    pub fn will_be_like(&mut self, image: Vec<u8>) -> &mut Self {
        self.replacing = Replacing::KeepsWork(image);
        self
    }

    pub fn replaces_nothing(&mut self) -> &mut Self {
        self.replacing = Replacing::KeepsAnything;
        self
    }

    pub fn makes_folders(&mut self) -> &mut Self {
        self.makes_folders = true;
        self
    }

    /// It is seldom written, and the command can do without it.
    pub fn optional(&mut self) -> &mut Self {
        self.is_optional = true;
        self
    }
}
