//! From an opened file to the bytes of one in another format. Every front end that writes a listing,
//! a tape or a disk does it here.

mod disks;
mod parts;
mod tapes;

use std::path::Path;
use std::sync::Arc;

use super::code_files::code_files;
use super::saved_file::SCREEN_START;
use super::{Content, NumberedFile, Opened, SavedFile, disk, extension, png, udgs};
use crate::basic::{self, Directives, LineName, Listing, Program, charset};
use crate::diagnostic::{Code, Diagnostic};
use crate::error::{Error, Result};
use crate::machine::disk::DiskFormat;
use crate::machine::tape::Tape;
use crate::machine::{AddedAy, Model, SCREEN_SIZE};
use crate::setup::Setup;

/// A snapshot is not among these, since only a driver can start a program.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum OutputFormat {
    #[default]
    Listing,
    Tap,
    Tzx,
    Wav,
    Disk(DiskFormat),
    Scr,
    Png,
    /// The bytes of one file on a tape or a disk.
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
    /// Which file of any kind to take, by a number that `typein info` gives it.
    pub block: Option<usize>,
    /// The tape that the program was taken from. What follows its first program is kept.
    pub original_tape: Option<Arc<Tape>>,
    /// A listing will be where the files that it names can be found.
    pub is_beside_files: bool,
}

pub struct Converted<T = Vec<u8>> {
    pub bytes: T,
    /// What was chosen, and what the format cannot hold.
    pub notices: Vec<Diagnostic>,
}

/// A program, and what it is to run on.
struct TakenProgram {
    program: Program,
    directives: Directives,
    added_ay: Option<AddedAy>,
    /// What it is on its tape or disk.
    file: Option<NumberedFile>,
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
            "wav" => Self::Wav,
            "scr" => Self::Scr,
            "png" => Self::Png,
            "bin" => Self::Bin,
            other => Self::Disk(disk::format_named(other)?),
        })
    }
}

impl Conversion {
    pub fn convert(&self, mut opened: Opened) -> Result<Converted> {
        if !matches!(self.format, OutputFormat::Tzx | OutputFormat::Wav) {
            self.listen_to(&mut opened);
        }
        let mut converter = Converter::new(self, &opened.name, opened.all_notices());
        if let (Content::Disk(it), OutputFormat::Listing) = (&opened.content, self.format)
            && disk::is_for_cpc(it)
        {
            return Err(converter.error("it is an Amstrad CPC disk, and has no Spectrum program"));
        }
        let bytes = match self.format {
            OutputFormat::Listing => converter.text(&opened)?.into(),
            OutputFormat::Tap | OutputFormat::Tzx | OutputFormat::Wav => converter.tape(opened)?,
            OutputFormat::Disk(format) => converter.disk(opened, format)?,
            OutputFormat::Scr => converter.screen(&opened.content)?.0,
            OutputFormat::Png => converter.picture(&opened.content)?,
            OutputFormat::Bin => converter.code(&opened.content)?,
        };
        Ok(converter.finish(bytes))
    }

    /// Finds the blocks in any sound that a TZX has. `typein info` does not, so their numbers differ.
    fn listen_to(&self, opened: &mut Opened) {
        if let (Content::Tape(file), None) = (&mut opened.content, self.block)
            && let Some(heard) = file.as_heard()
        {
            opened.notices.extend(file.faults(&opened.name));
            *file = heard;
        }
    }

    /// Puts bytes on a tape or a disk, as CODE for `address`.
    pub fn convert_code(&self, name: &str, bytes: &[u8], address: u16) -> Result<Converted> {
        let mut converter = Converter::new(self, name, Vec::new());
        // Given an address, it finds one file or fails.
        let code = code_files(name, bytes, Some(address)).map_err(|it| it.in_file(name))?.remove(0);
        let files = [converter.named(code)?];
        let bytes = match self.format {
            OutputFormat::Disk(format) => converter.disk_of(files.into(), format)?,
            _ => converter.tape_of(&files)?,
        };
        Ok(converter.finish(bytes))
    }
}

impl<'a> Converter<'a> {
    fn new(wanted: &'a Conversion, name: &str, notices: Vec<Diagnostic>) -> Self {
        Self { wanted, name: name.into(), notices }
    }

    fn finish<T>(self, bytes: T) -> Converted<T> {
        Converted { bytes, notices: self.notices }
    }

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

    /// A listing, or the array that is asked for.
    fn text(&mut self, opened: &Opened) -> Result<String> {
        if let Content::Picture(file) = &opened.content
            && let Ok(bytes) = udgs::read(file)
        {
            return Ok(udgs::listing(&bytes));
        }
        if let Some((_, file)) = self.picked(&opened.content)?
            && let Some(text) = self.array(&file)
        {
            return Ok(text);
        }
        let TakenProgram { program, directives, added_ay, file } = self.program(&opened.content)?;
        if let Some(ay) = added_ay {
            self.note(Code::Lost, format!("a listing cannot ask for {}", ay.name()));
        }
        let has_other_blocks = match &opened.content {
            _ if self.wanted.block.is_some() => false,
            Content::Tape(_) | Content::Disk(_) => opened.content.files().any(|(numbers, it)| {
                it.program().is_none() && file.as_ref().is_none_or(|own| own.0 != numbers)
            }),
            Content::Snapshot(snapshot) => !snapshot.machine.devices.deck.has_played_everything(),
            _ => false,
        };
        if has_other_blocks {
            let others = if let Content::Disk(_) = opened.content {
                "disk's other files"
            } else {
                "tape's other blocks"
            };
            self.note(
                Code::Lost,
                format!("a listing holds only BASIC, so the {others} are left out"),
            );
        }
        file.iter().for_each(|(_, file)| self.note_extra(file));
        let mut files: String =
            opened.attachments.iter().filter_map(|it| Some(it.directive()? + "\n")).collect();
        if !files.is_empty() && !self.wanted.is_beside_files {
            let message = "the `# screen:` and `# code:` lines are left out, as their files are not beside the result";
            self.note(Code::Lost, message);
            files.clear();
        }
        let text = self.listing(&program, &directives, file.as_ref(), &opened.content);
        Ok(text.replacen('\n', &format!("\n{files}"), 1))
    }

    /// Damage is marked with doubts, so that `check` warns of it for as long as they are there.
    fn listing(
        &self,
        program: &Program,
        directives: &Directives,
        file: Option<&NumberedFile>,
        content: &Content,
    ) -> String {
        let mut doubts = Vec::new();
        if let Some((numbers, SavedFile { damage: Some(damage), data, .. })) = file {
            doubts
                .push((0, format!("this program is damaged, so any line may be wrong: {damage}")));
            if let Content::Tape(tape) = content
                && let Some(heard) = tape.heard.get(numbers.end() - 1)
            {
                let offsets = heard.unclear.iter().map(|it| it.saturating_sub(1));
                doubts.extend(offsets.map(|it| (it, "the recording is damaged here".into())));
            }
            if program.lines().map(|it| 4 + it.body.len()).sum::<usize>()
                < program.bytes.len().min(data.len())
            {
                doubts
                    .push((usize::MAX - 1, "the damaged program can be listed no further".into()));
            }
        }
        basic::write_doubted_listing(program, directives, &doubts)
    }

    /// The file that the wanted block is part of.
    fn picked(&mut self, content: &Content) -> Result<Option<NumberedFile>> {
        let Some(number) = self.wanted.block else { return Ok(None) };
        let Some(found) = content.files().find(|it| [*it.0.start(), *it.0.end()].contains(&number))
        else {
            return Err(self.missing("block of bytes", Some(number)));
        };
        self.note_damage(&found.1, content);
        Ok(Some(found))
    }

    /// A wrong checksum in a tape image may be a loader's own, and is only a warning.
    fn note_damage(&mut self, file: &SavedFile, content: &Content) {
        if file.damage.is_some() && !matches!(content, Content::Tape(it) if it.heard.is_empty()) {
            let message = format!("{} is damaged, so the result is not whole", file.place());
            let warning = Diagnostic::warning(Code::Damaged, message).in_file(&self.name);
            if self.notices.last() != Some(&warning) {
                self.notices.push(warning);
            }
        }
    }

    fn program(&mut self, content: &Content) -> Result<TakenProgram> {
        let mut directives = self.wanted.directives.clone();
        let mut added_ay = None;
        let mut listing = None;
        let mut found = None;
        let mut file = None;
        match content {
            Content::Text(source) => {
                let read = listing.insert(Listing::read(source.clone(), &self.wanted.setup));
                read.require_no_errors()?;
                self.notices.extend(read.notices());
                directives.setup = read.directives.setup.clone();
                directives.hints = read.directives.hints.clone();
                directives.joystick_keys = read.directives.joystick_keys;
                directives.buttons = read.directives.buttons.clone();
                directives.setup.model =
                    directives.setup.model.or(read.needed_model.map(|it| it.model));
                found = Some(read.program.clone());
            }
            Content::Tape(it) => {
                directives.setup = it.setup();
                added_ay = it.added_ay;
                file = Some(self.program_file(content)?);
            }
            Content::Disk(_) => file = Some(self.program_file(content)?),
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
                found = content.programs().find(|program| !program.bytes.is_empty());
            }
            Content::Program(program) => found = Some(program.clone()),
            Content::Picture(file) => {
                let mut error =
                    Diagnostic::error(Code::File, "it is a picture").in_file(&self.name);
                if file.starts_with(png::MAGIC)
                    && let Err(cause) = udgs::read(file)
                {
                    error.notes.push(format!("it gives no DATA lines for UDGs, because {cause}"));
                }
                return Err(error.with_help("`typein scan` reads a listing from one").into());
            }
            Content::Screen(_) | Content::Cartridge(_) | Content::Recording(_) => {}
        }
        // USR 0 mode belongs to the machine that the file had.
        if self.wanted.setup.model.is_some_and(|model| model.rom().editor.is_none()) {
            directives.setup.usr0 = None;
        }
        directives.setup = self.wanted.setup.or(&directives.setup);
        let program = match (&file, found, self.wanted.program) {
            (Some((_, file)), ..) => file.program(),
            (_, found, None | Some(1)) => found,
            _ => None,
        };
        let program = program.ok_or_else(|| self.missing("BASIC program", self.wanted.program))?;
        let program = self.relabelled(program, listing.as_ref())?;
        Ok(TakenProgram { program, directives, added_ay, file })
    }

    /// The one that is wanted, or else the first.
    fn program_file(&mut self, content: &Content) -> Result<NumberedFile> {
        if let Some((numbers, file)) = self.picked(content)? {
            let file = file.as_program_with_no_header().unwrap_or(file);
            let other =
                self.error(format!("block {} is no BASIC program, but {file}", numbers.end()));
            return if file.program().is_some() { Ok((numbers, file)) } else { Err(other) };
        }
        let count = content.programs().count();
        if count == 0
            && let Some((numbers, file)) =
                content.files().find_map(|(at, it)| Some((at, it.as_program_with_no_header()?)))
        {
            self.note_damage(&file, content);
            return Ok((numbers, file));
        } else if count > 1 && self.wanted.program.is_none() {
            self.note(Code::Choice, format!("this is the first of {count} programs"));
        }
        let mut programs = content.files().filter(|it| it.1.program().is_some());
        let found = programs.nth(self.wanted.program.unwrap_or(1) - 1);
        let found = found.ok_or_else(|| self.missing("BASIC program", self.wanted.program))?;
        self.note_damage(&found.1, content);
        Ok(found)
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

    /// A file that has no name of its own.
    fn named(&self, file: SavedFile) -> Result<SavedFile> {
        self.wanted_name()?;
        Ok(file.named(self.wanted.name.as_ref().unwrap_or(&self.wanted.stem)))
    }

    fn screen_file(&self, screen: Vec<u8>) -> Result<SavedFile> {
        if screen.len() != SCREEN_SIZE {
            let cause = "it is in a Timex screen mode or has a ULAplus palette, which LOAD SCREEN$ cannot set";
            return Err(self.error(cause));
        }
        self.named(SavedFile::of_code(SCREEN_START, screen))
    }
}

/// What goes before a program that has a `# udg:` line: a loader, and the UDGs. The program must then
/// start by itself.
fn udg_files(opened: &Opened, program: &mut Program) -> Vec<SavedFile> {
    let Some(code) = opened.udgs() else { return Vec::new() };
    let first_line = program.lines().next().map(|it| it.number);
    program.autostart = program.autostart.or(first_line);
    vec![udgs::loader(program.name.clone().unwrap_or_default()), code.clone()]
}
