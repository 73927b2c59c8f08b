//! From an opened file to the bytes of one in another format. Every front end that writes a listing
//! or a tape does it here.

mod tapes;

use std::path::Path;
use std::sync::Arc;

use super::tape::{self, CodeFile, Header};
use super::{Content, Opened, extension, png};
use crate::basic::{self, Directives, LineName, Listing, Program, charset};
use crate::diagnostic::{Code, Diagnostic};
use crate::error::{Error, Result};
use crate::machine::tape::Tape;
use crate::machine::{AddedAy, Model, Picture, SCREEN_SIZE};
use crate::setup::Setup;

/// A snapshot is not among these, since only a driver can start a program.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum OutputFormat {
    #[default]
    Listing,
    Tap,
    Tzx,
    Scr,
    Png,
    /// The bytes of one of a tape's CODE files.
    Bin,
}

#[derive(Clone)]
pub enum Autostart {
    FirstLine,
    At(LineName),
}

/// What to make, and how.
#[derive(Clone, Default)]
pub struct Conversion {
    pub format: OutputFormat,
    /// What the user asks for. It overrules the file.
    pub setup: Setup,
    /// For a program that is not text: the directives of the listing that it came from.
    pub directives: Directives,
    /// What to call a tape's file that has no name.
    pub stem: String,
    /// What to call it even if it has one.
    pub name: Option<String>,
    pub autostart: Option<Autostart>,
    /// Which of a tape's programs to take by itself, counted from 1.
    pub program: Option<usize>,
    /// Which of a tape's screens or CODE files to take, counted from 1.
    pub file: Option<usize>,
    /// The tape that the program was taken from. What follows its first program is kept.
    pub original_tape: Option<Arc<Tape>>,
    /// A listing will be where the files that it names can be found.
    pub is_beside_files: bool,
}

pub struct Converted {
    pub bytes: Vec<u8>,
    /// What was chosen, and what the format cannot hold.
    pub notices: Vec<Diagnostic>,
}

/// A program, and what it is to run on.
struct TakenProgram {
    program: Program,
    directives: Directives,
    added_ay: Option<AddedAy>,
}

struct Converter<'a> {
    wanted: &'a Conversion,
    /// The input's.
    name: String,
    notices: Vec<Diagnostic>,
}

impl OutputFormat {
    /// The format that a file's name asks for.
    pub fn of_name(path: &Path) -> Option<Self> {
        Some(match &extension(path)[..] {
            "bas" | "txt" => Self::Listing,
            "tap" => Self::Tap,
            "tzx" => Self::Tzx,
            "scr" => Self::Scr,
            "png" => Self::Png,
            "bin" => Self::Bin,
            _ => return None,
        })
    }
}

impl Conversion {
    pub fn convert(&self, opened: Opened) -> Result<Converted> {
        let mut converter =
            Converter { wanted: self, name: opened.name.clone(), notices: opened.all_notices() };
        let bytes = match self.format {
            OutputFormat::Listing => converter.listing(&opened)?.into(),
            OutputFormat::Tap | OutputFormat::Tzx => converter.tape(opened)?,
            OutputFormat::Scr => converter.screen(opened.content)?.0,
            OutputFormat::Png => {
                let (screen, border) = converter.screen(opened.content)?;
                png::write(&Picture::of_screen(&screen, border))
            }
            OutputFormat::Bin => converter.code(&opened.content)?,
        };
        Ok(Converted { bytes, notices: converter.notices })
    }
}

impl Converter<'_> {
    fn error(&self, cause: impl std::fmt::Display) -> Error {
        Error::in_file(&self.name, cause)
    }

    fn note(&mut self, code: Code, message: impl Into<String>) {
        self.notices.push(Diagnostic::note(code, message).in_file(&self.name));
    }

    fn missing(&self, what: &str, number: Option<usize>) -> Error {
        let which = number.map(|number| format!(" number {number}")).unwrap_or_default();
        self.error(format!("there is no {what}{which} in it"))
    }

    fn listing(&mut self, opened: &Opened) -> Result<String> {
        let TakenProgram { program, directives, added_ay } = self.program(&opened.content)?;
        if let Some(ay) = added_ay {
            self.note(Code::Lost, format!("a listing cannot ask for {}", ay.name()));
        }
        let has_other_blocks = match &opened.content {
            Content::Tape(file) => {
                file.tape.data().count() > 2 * tape::programs(&file.tape).count()
            }
            Content::Snapshot(snapshot) => !snapshot.machine.devices.deck.has_played_everything(),
            _ => false,
        };
        if has_other_blocks {
            self.note(
                Code::Lost,
                "a listing holds only BASIC, so the tape's other blocks are left out",
            );
        }
        let mut files: String =
            opened.attachments.iter().filter_map(|it| Some(it.directive()? + "\n")).collect();
        if !files.is_empty() && !self.wanted.is_beside_files {
            let message = "the `# screen:` and `# code:` lines are left out, as their files are not beside the result";
            self.note(Code::Lost, message);
            files.clear();
        }
        Ok(basic::write_listing(&program, &directives).replacen('\n', &format!("\n{files}"), 1))
    }

    fn program(&mut self, content: &Content) -> Result<TakenProgram> {
        let mut directives = self.wanted.directives.clone();
        let mut added_ay = None;
        let mut listing = None;
        let mut programs: Box<dyn Iterator<Item = Program>> = Box::new(content.programs());
        match content {
            Content::Text(source) => {
                let read = listing.insert(Listing::read(source.clone(), &self.wanted.setup));
                read.require_no_errors()?;
                self.notices.extend(read.notices());
                directives.setup = read.directives.setup.clone();
                directives.hints = read.directives.hints.clone();
                directives.buttons = read.directives.buttons.clone();
                directives.setup.model =
                    directives.setup.model.or(read.needed_model.map(|it| it.model));
                programs = Box::new([read.program.clone()].into_iter());
            }
            Content::Tape(file) => {
                directives.setup = file.setup();
                added_ay = file.added_ay;
                let count = content.programs().count();
                if count > 1 && self.wanted.program.is_none() {
                    self.note(Code::Choice, format!("this is the first of {count} programs"));
                }
            }
            Content::Snapshot(snapshot) => {
                directives.setup = snapshot.setup();
                // A snapshot can go on without its machine's ROMs, but a listing cannot be read.
                let own = snapshot.machine.model();
                if !own.has_rom()
                    && own.rom().editor.is_some()
                    && self.wanted.format == OutputFormat::Listing
                {
                    directives.setup.model = Some(Model::Spectrum128);
                    self.note(
                        Code::Machine,
                        format!("the {own}'s ROMs were not found, so the listing is for a 128K"),
                    );
                }
                added_ay = snapshot.machine.devices.add_ons.added_ay;
                if !snapshot.machine.memory.rom().is_stock() {
                    self.note(Code::Lost, "its ROM is not the machine's own, and is left out");
                }
                programs = Box::new(programs.filter(|program| !program.bytes.is_empty()));
            }
            Content::Program(_) | Content::Screen(_) | Content::Cartridge(_) => {}
        }
        // USR 0 mode belongs to the machine that the file had.
        if self.wanted.setup.model.is_some_and(|model| model.rom().editor.is_none()) {
            directives.setup.usr0 = None;
        }
        directives.setup = self.wanted.setup.or(&directives.setup);
        let program = programs.nth(self.wanted.program.unwrap_or(1) - 1);
        let program = program.ok_or_else(|| self.missing("BASIC program", self.wanted.program))?;
        Ok(TakenProgram {
            program: self.relabelled(program, listing.as_ref())?,
            directives,
            added_ay,
        })
    }

    /// The program with the name and the first line that are wanted.
    fn relabelled(&self, mut program: Program, listing: Option<&Listing>) -> Result<Program> {
        program.name = self.wanted_name()?.or(program.name);
        program.autostart = match &self.wanted.autostart {
            Some(Autostart::FirstLine) => Some(program.lines().next().map_or(0, |it| it.number)),
            Some(Autostart::At(line)) => Some(line.number(listing).map_err(|it| self.error(it))?),
            None => program.autostart,
        };
        Ok(program)
    }

    fn wanted_name(&self) -> Result<Option<Vec<u8>>> {
        let Some(name) = &self.wanted.name else { return Ok(None) };
        let codes = charset::tape_name(name);
        if codes.len() != name.chars().count() {
            let rule = "a name is up to 10 of the Spectrum's characters";
            return Err(Error::input(format!("{name:?} cannot go on a tape: {rule}")));
        }
        Ok(Some(codes))
    }

    /// A screen's bytes, and the border.
    fn screen(&mut self, content: Content) -> Result<(Vec<u8>, u8)> {
        const WHITE: u8 = 7;
        match content {
            Content::Screen(screen) => Ok((screen, WHITE)),
            Content::Snapshot(it) => Ok((it.machine.screen_file(), it.machine.devices.border())),
            Content::Tape(file) => {
                let screens =
                    CodeFile::all_on(&file.tape).filter(|it| it.bytes.len() == SCREEN_SIZE);
                Ok((self.choose("screen", screens.collect(), CodeFile::is_screen)?, WHITE))
            }
            Content::Text(_) | Content::Program(_) | Content::Cartridge(_) => {
                Err(self.error("there is no screen in it; a run can take a screenshot"))
            }
        }
    }

    fn code(&mut self, content: &Content) -> Result<Vec<u8>> {
        let Content::Tape(file) = content else {
            return Err(self.error("it is not a tape, so there is no CODE to take from it"));
        };
        self.choose("CODE file", CodeFile::all_on(&file.tape).collect(), |it| !it.is_screen())
    }

    /// The bytes of the file that is wanted, or else of the first likely one. A notice names it,
    /// unless it is a tape's only loading screen.
    fn choose(
        &mut self,
        what: &str,
        files: Vec<CodeFile>,
        is_likely: fn(&CodeFile) -> bool,
    ) -> Result<Vec<u8>> {
        let number = self.wanted.file.unwrap_or(1 + files.iter().position(is_likely).unwrap_or(0));
        let file = files.get(number - 1).ok_or_else(|| self.missing(what, self.wanted.file))?;
        if let Some(header) = Header::of(&file.blocks()[0])
            && (files.len() > 1 || !file.is_screen())
        {
            let code = if files.len() > 1 { Code::Choice } else { Code::File };
            self.note(code, format!("this is {what} {number} of {}: {header}", files.len()));
        }
        Ok(file.bytes.clone())
    }
}
