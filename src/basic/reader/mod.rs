//! Making a [`Listing`] of a text, or of a stored program.

mod as_typed;
mod compiler;
mod editor;
mod expression;
mod machine;
mod named_loads;
mod notes;
mod refusing;
mod typein_dialect;

pub use named_loads::NamedLoad;
pub use typein_dialect::{write_doubted_listing, write_listing};

use super::check::{self, FaultyText, Hint};
use super::rom::judge::{Judge, KnownLines};
use super::{
    Diagnostic, Dialect, Directives, Doubt, Findings, Index, Listing, Program, Source, console,
};
use crate::diagnostic::Code;
use crate::machine::Model;
use crate::setup::Setup;

/// Past this many bytes a program is too big, however many of its lines are retyped later.
const HOPELESS_SIZE: usize = 4 * console::ROOM;

/// A listing that is being read.
#[derive(Default)]
struct Reader {
    listing: Listing,
    /// The user's, and then the directives'.
    setup: Setup,
    findings: Findings,
    /// For each name that is never set, the text that it may be a misreading of.
    hints: Vec<Hint>,
    faulty: Vec<FaultyText>,
    /// Reading gave up before the end of the text.
    is_cut_short: bool,
}

impl Listing {
    pub fn read(source: Source, setup: &Setup) -> Self {
        Self::read_again(source, setup, &KnownLines::default())
    }

    /// The same, but quicker for a text that is much like one that has been read before.
    pub fn read_again(source: Source, setup: &Setup, known: &KnownLines) -> Self {
        let mut reader = Reader::default();
        let directives = Directives::read(&source, &mut reader.findings);
        reader.setup = setup.or(&directives.setup);
        let named = named_basic(&reader.setup);
        if named.is_none()
            && let Some(listing) = Self::with_music(&source, setup, known)
        {
            return listing;
        }
        reader.listing = Self {
            setup: setup.clone(),
            dialect: reader.setup.dialect.unwrap_or_else(|| Dialect::of(&source.text)),
            model: named.unwrap_or(Model::Spectrum48),
            source,
            directives,
            ..Self::default()
        };
        reader.read(known);
        let listing = reader.finish();
        if named.is_some() { listing } else { listing.in_best_basic(known) }
    }

    /// A program that is already tokenized, as LIST would show it. The ROM is not asked about it.
    pub fn of_program(name: &str, program: Program, setup: &Setup, may_be_merged: bool) -> Self {
        let model = named_basic(setup).unwrap_or_else(|| program.model());
        let listed = typein_dialect::list(name, program, model);
        let listing = Self { may_be_merged, is_stored: true, ..listed };
        Reader { listing, setup: setup.clone(), ..Reader::default() }.finish()
    }
}

/// The model whose keywords a set-up has, if it says. USR 0 mode has the 48K's.
fn named_basic(setup: &Setup) -> Option<Model> {
    if setup.is_usr0() { Some(Model::Spectrum48) } else { setup.model }
}

impl Reader {
    fn read(&mut self, known: &KnownLines) {
        let Listing { source, model, directives, program, .. } = &mut self.listing;
        let model = *model;
        if let Some(error) = refusing::later_dialect(source) {
            return self.refuse(error);
        } else if !model.has_rom() {
            return self.refuse(console::missing_rom(model));
        }
        program.autostart = directives.autostart;
        program.name = directives.name.clone();
        let mut judge = Judge::new(model);
        judge.known = known.clone();
        judge.is_usr0 = self.setup.is_usr0();
        if self.listing.dialect == Dialect::Typein {
            self.read_typein_dialect(judge);
        } else {
            self.read_as_typed(judge);
            self.name_other_language();
        }
        if !self.is_cut_short {
            self.note_odd_bytes();
            self.findings.extend(Doubt::all_in(&self.listing.source).iter().map(Doubt::warning));
            self.find_start();
        }
        let size = self.listing.program.size();
        if size > console::room(model) && !self.findings.has_errors() {
            self.findings.push(too_big(&size.to_string(), model));
        }
    }

    /// Gives the program the line of the label that it starts at, and checks that there is such a line.
    fn find_start(&mut self) {
        let Listing { directives, label_lines, lines, program, source, .. } = &mut self.listing;
        if let Some((label, span)) = &directives.autostart_label {
            program.autostart = label_lines.get(label).and_then(|&line| line.try_into().ok());
            let error = Diagnostic::error(Code::Label, format!("there is no label @{label}"));
            self.findings.extend(program.autostart.is_none().then(|| error.at(span.clone())));
        }
        let own = directives.autostarts.iter().rfind(|(_, span)| !source.is_included(span.start));
        let last = lines.iter().map(|line| line.number).max();
        if let Some((start, span)) = own.filter(|(start, _)| last.is_some_and(|last| last < *start))
        {
            let message = format!("line {start} is past the last line, so nothing will run");
            self.findings.push(Diagnostic::warning(Code::Directive, message).at(span.clone()));
        }
    }

    fn finish(self) -> Listing {
        let Self { mut listing, mut findings, .. } = self;
        listing.index = Index::of(&listing);
        if !self.is_cut_short {
            findings.extend(check::lint(&listing, self.faulty, &self.hints, self.setup.rom_fix));
        }
        let findings = findings.placed_in(&listing.source);
        listing.guesses = findings.iter().filter(|it| it.code.is_guess()).cloned().collect();
        listing.diagnostics = listing.shown(findings);
        listing
    }
}

fn too_big(size: &str, model: Model) -> Diagnostic {
    let room = console::room(model);
    Diagnostic::error(
        Code::TooBig,
        format!("the program takes {size} bytes, and there is room for {room}"),
    )
}
