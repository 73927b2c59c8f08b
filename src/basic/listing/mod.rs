//! A text listing, read: the program, where each part of it came from, and what is wrong with it.

mod compiler;
mod reader;

use std::ops::Range;

use super::check::lint;
use super::program::{statements, without_hidden_numbers};
use super::text::{directive, foreign_basic};
use super::{Diagnostic, Dialect, Directives, Place, Program, Source, console, exact, keyword};
use crate::error::{Error, ErrorKind, Result};
use crate::machine::{Model, RomFix};

/// What the user has said, which overrules what the listing says or suggests.
#[derive(Clone, Copy, Default)]
pub struct ReadOptions {
    pub dialect: Option<Dialect>,
    pub model: Option<Model>,
    pub rom_fix: Option<RomFix>,
    /// Keep the lines that the ROM refuses, with a warning.
    pub force: bool,
}

/// A line of the program as it is stored, without its ENTER.
pub struct SourceLine {
    pub number: u16,
    /// Where it begins in the source.
    pub start: usize,
    pub text: Vec<u8>,
    /// The source offset of each byte of `text`, and then that of the line's end.
    pub origins: Vec<usize>,
}

impl SourceLine {
    /// Whether running it does anything. REM, DATA and DEF FN are passed over.
    pub fn is_executable(&self) -> bool {
        let mut commands = statements(&self.text).into_iter().filter_map(|it| it.command());
        commands.any(|command| !matches!(command, keyword::REM | keyword::DATA | keyword::DEF_FN))
    }

    /// The source of some of its bytes.
    pub fn span(&self, bytes: Range<usize>, source: &Source) -> Range<usize> {
        let (start, end) = (self.origins[bytes.start], self.origins[bytes.end]);
        start..start + source.text[start..end.max(start)].trim_end().len()
    }
}

pub struct Listing {
    pub source: Source,
    pub dialect: Dialect,
    pub directives: Directives,
    pub program: Program,
    /// In the program's order.
    pub lines: Vec<SourceLine>,
    /// In the source's order. The program is of no use if any is an error.
    pub diagnostics: Vec<Diagnostic>,
    /// What was skipped or joined.
    pub notice: Option<String>,
}

impl Listing {
    pub fn read(source: Source, options: ReadOptions) -> Self {
        let mut listing = Self::read_lines(source, options);
        let diagnostics = listing.diagnostics.drain(..).map(|it| it.in_source(&listing.source));
        listing.diagnostics = diagnostics.collect();
        listing
    }

    fn read_lines(source: Source, options: ReadOptions) -> Self {
        let mut diagnostics = Vec::new();
        let directives = Directives::read(&source, &mut diagnostics);
        let dialect =
            options.dialect.or(directives.dialect).unwrap_or_else(|| Dialect::of(&source.text));
        let model = options.model.or(directives.model).unwrap_or_default();
        let program = Program {
            autostart: directives.autostart,
            name: directives.name.clone(),
            ..Program::default()
        };
        let mut listing = Self {
            source,
            dialect,
            directives,
            program,
            lines: Vec::new(),
            diagnostics,
            notice: None,
        };

        if let Some(span) = listing.later_dialect() {
            let error =
                Diagnostic::error("directive", "this listing was written by a later typein");
            listing.diagnostics = vec![error.at(span).help("upgrade typein to read it")];
            return listing;
        }
        match dialect {
            Dialect::Typein => exact::read(&mut listing, model),
            _ => reader::read(&mut listing, model, options.force),
        }
        if dialect != Dialect::Typein && !options.force {
            listing.refuse_other_basics();
        }
        if !listing.has_errors() {
            listing.check_size();
            let corrected = options.rom_fix.or(listing.directives.rom_fix) == Some(RomFix::Screen);
            let warnings = lint(&listing, corrected);
            listing.diagnostics.extend(warnings);
        }
        listing.diagnostics.sort_by_key(|it| it.span.as_ref().map(|span| span.start));
        listing
    }

    pub fn has_errors(&self) -> bool {
        self.diagnostics.iter().any(Diagnostic::is_error)
    }

    /// Fails with all its errors.
    pub fn require_no_errors(&self) -> Result<()> {
        let errors = self.diagnostics.iter().filter(|it| it.is_error()).cloned();
        if self.has_errors() { Err(Error::new(ErrorKind::Input, errors)) } else { Ok(()) }
    }

    /// Its errors, as a terminal shows them.
    #[cfg(test)]
    pub fn errors(&self) -> String {
        self.require_no_errors().err().map(|error| error.to_string()).unwrap_or_default()
    }

    /// What was skipped or joined.
    pub fn layout_note(&self) -> Option<Diagnostic> {
        Some(Diagnostic::note("layout", self.notice.as_ref()?).in_source(&self.source))
    }

    /// Whether the line at `place` in a running program is still this listing's, and not one that
    /// has been typed or loaded since. Running changes only the hidden values in DEF FN.
    pub fn still_has(&self, running: &Program, place: Place) -> bool {
        let typed = |program: &Program| {
            let line = program.lines().find(|line| Some(line.number) == place.line)?;
            Some(without_hidden_numbers(line.text()).0)
        };
        typed(running) == typed(&self.program)
    }

    /// The line and the source of the statement at `place`.
    pub fn statement(&self, place: Place) -> Option<(&SourceLine, Range<usize>)> {
        let line = self.lines.iter().find(|line| Some(line.number) == place.line)?;
        let statement =
            statements(&line.text).into_iter().nth(usize::from(place.statement).checked_sub(1)?);
        let bytes = statement.and_then(|it| it.span()).unwrap_or(0..line.text.len());
        Some((line, line.span(bytes, &self.source)))
    }

    /// A `# dialect: typein 2` line: such a text must not be guessed at.
    fn later_dialect(&self) -> Option<Range<usize>> {
        self.source.lines().find(|span| {
            matches!(directive(&self.source.text[span.clone()]), Some(("dialect", name)) if name.starts_with("typein") && name != "typein")
        })
    }

    fn refuse_other_basics(&mut self) {
        let errors = self.diagnostics.iter().filter(|it| it.is_error());
        let mut faulty: Vec<_> =
            errors.filter_map(|it| Some(self.source.line_of(it.span.as_ref()?.start))).collect();
        if self.lines.is_empty() {
            faulty = (1..=self.source.lines().count()).collect();
        }
        faulty.sort_unstable();
        if let Some((name, span)) = foreign_basic(&self.source, &faulty) {
            let error = Diagnostic::error("other-basic", format!("this looks like {name}"));
            self.diagnostics =
                vec![error.at(span).help("typein runs the BASIC of the 48K and 128K ZX Spectrum")];
            self.notice = None;
        }
    }

    fn check_size(&mut self) {
        if self.program.size() > console::ROOM {
            self.diagnostics.push(too_big(&self.program.size().to_string()));
        }
    }
}

pub fn too_big(size: &str) -> Diagnostic {
    let message =
        format!("the program takes {size} bytes, and there is room for {}", console::ROOM);
    Diagnostic::error("too-big", message)
}
