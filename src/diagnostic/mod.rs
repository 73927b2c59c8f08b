//! Errors, warnings and notices, as values. Only a front end turns them into text.

mod code;
mod render;
mod source;

use std::fmt;
use std::ops::Range;

pub use code::Code;
pub use source::Source;

use crate::machine::{Model, RomFix};

/// How much a [`Diagnostic`] matters.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Severity {
    /// What was asked for cannot be done.
    Error,
    /// It can be done, but the result may not be the one intended.
    Warning,
    /// Nothing is wrong, but typein has made a choice that the user should know of.
    Note,
    /// It may be a mistake, but is often harmless.
    Advice,
}

/// Something that typein has to say about a file or a run. It displays as a compiler's messages do.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Diagnostic {
    pub(crate) severity: Severity,
    pub(crate) code: Code,
    pub(crate) message: String,
    /// The file that it is about. One that is not text has only a name.
    pub(crate) source: Option<Box<Source>>,
    /// None when it is about the whole file.
    pub(crate) span: Option<Range<usize>>,
    pub(crate) help: Option<String>,
    pub(crate) remedy: Option<Remedy>,
    pub(crate) notes: Vec<String>,
    pub(crate) edit: Option<Box<Edit>>,
}

/// Text to put in place of a span.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Edit {
    pub span: Range<usize>,
    pub text: String,
}

impl Edit {
    pub fn new(span: Range<usize>, text: impl Into<String>) -> Self {
        Self { span, text: text.into() }
    }

    /// `edits` are in order, and do not overlap.
    pub fn apply_all<'a>(text: &str, edits: impl IntoIterator<Item = &'a Self>) -> String {
        let mut edited = String::new();
        let mut copied = 0;
        for edit in edits {
            edited.extend([&text[copied..edit.span.start], &edit.text]);
            copied = edit.span.end;
        }
        edited + &text[copied..]
    }
}

/// A setting that would help. Each front end has its own way to name one, such as an option.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Remedy {
    pub setting: Setting,
    /// What it does, as the rest of a sentence: "runs it as Sinclair made it".
    pub effect: &'static str,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Setting {
    Machine(Model),
    RomFix(RomFix),
    Rom,
    /// A set-up option that is on or off, by its name.
    Switch(&'static str),
    Overwrite,
    /// Files of ROMs that the user must supply.
    AddRoms,
}

impl Diagnostic {
    fn new(severity: Severity, code: Code, message: String) -> Self {
        Self {
            severity,
            code,
            message,
            source: None,
            span: None,
            help: None,
            remedy: None,
            notes: Vec::new(),
            edit: None,
        }
    }

    pub(crate) fn error(code: Code, message: impl Into<String>) -> Self {
        Self::new(Severity::Error, code, message.into())
    }

    pub(crate) fn warning(code: Code, message: impl Into<String>) -> Self {
        Self::new(Severity::Warning, code, message.into())
    }

    pub(crate) fn note(code: Code, message: impl Into<String>) -> Self {
        Self::new(Severity::Note, code, message.into())
    }

    pub(crate) fn at(self, span: Range<usize>) -> Self {
        Self { span: Some(span), ..self }
    }

    /// Gives it the text that its span is in. Of a text made of several files, it keeps that file.
    pub(crate) fn in_source(self, source: &Source) -> Self {
        let (file, span) = source.in_file(self.span.clone().unwrap_or_default());
        let edit = self.edit.and_then(|edit| {
            let (edited, span) = source.in_file(edit.span.clone());
            (edited.name == file.name).then(|| Edit { span, text: edit.text }.into())
        });
        Self { source: Some(file.clone().into()), span: self.span.map(|_| span), edit, ..self }
    }

    pub(crate) fn with_edit(self, edit: Option<Edit>) -> Self {
        Self { edit: edit.map(Box::new), ..self }
    }

    pub(crate) fn in_file(self, name: impl fmt::Display) -> Self {
        self.in_source(&Source::new(name.to_string(), String::new()))
    }

    pub(crate) fn with_help(self, help: impl Into<String>) -> Self {
        Self { help: Some(help.into()), ..self }
    }

    pub(crate) fn with_remedy(self, remedy: Remedy) -> Self {
        Self { remedy: Some(remedy), ..self }
    }

    pub(crate) fn is_error(&self) -> bool {
        self.severity == Severity::Error
    }

    /// How much it matters.
    pub fn severity(&self) -> Severity {
        self.severity
    }

    /// A lasting name for its kind, such as `syntax` or `missing-line`.
    pub fn code(&self) -> &'static str {
        self.code.name()
    }

    /// What it says, without the place.
    pub fn message(&self) -> &str {
        &self.message
    }

    /// The likely cause, or what to do.
    pub fn help(&self) -> Option<&str> {
        self.help.as_deref()
    }

    /// The name of the file that it is about.
    pub fn file(&self) -> Option<&str> {
        self.source.as_ref().map(|source| &source.name[..])
    }

    /// Where in a text it begins and ends, each as a line and a column in characters from 1.
    pub fn position(&self) -> Option<Range<(usize, usize)>> {
        let (source, span) = self.source.as_ref().zip(self.span.as_ref())?;
        Some(source.position(span.start)..source.position(span.end))
    }

    /// The repair, if there is one sure one: what to replace, as in [`Self::position`], and with what.
    pub fn edit(&self) -> Option<(Range<(usize, usize)>, &str)> {
        let (source, edit) = self.source.as_ref().zip(self.edit.as_ref())?;
        Some((source.position(edit.span.start)..source.position(edit.span.end), &edit.text))
    }
}

impl Remedy {
    pub const ADD_ROMS: Self =
        Self { setting: Setting::AddRoms, effect: "takes them from their files or their folder" };
    pub const OVERWRITE: Self = Self { setting: Setting::Overwrite, effect: "replaces it" };

    /// The line of a listing that asks for it, if one can.
    pub fn directive(self) -> Option<String> {
        match self.setting {
            Setting::Machine(model) => Some(format!("# machine: {}", model.option_name())),
            Setting::RomFix(fix) => Some(format!("# rom-fix: {}", fix.name())),
            Setting::Switch(name) => Some(format!("# {name}: on")),
            Setting::Rom | Setting::Overwrite | Setting::AddRoms => None,
        }
    }

    /// That line or else a command, and what it does, for someone who is in an editor.
    pub fn directive_help(self) -> Option<String> {
        let command = (self.setting == Setting::AddRoms).then(|| "typein roms add PATH".into());
        Some(format!("`{}` {}", self.directive().or(command)?, self.effect))
    }
}
