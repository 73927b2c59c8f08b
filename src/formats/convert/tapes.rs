//! The conversions that make a tape.

use super::{Conversion, Converted, Converter, OutputFormat, TakenProgram};
use crate::basic::charset;
use crate::diagnostic::{Code, Diagnostic, Remedy, Setting};
use crate::error::Result;
use crate::formats::code_files::code_files;
use crate::formats::tape::{self, CodeFile, Header, HeaderKind, TapeFile, TapeFormat, tap, tzx};
use crate::formats::{Content, MOST_BYTES, Opened};
use crate::machine::tape::{Block, Segment};
use crate::machine::{AddedAy, Model, RomFix, SCREEN_SIZE};
use crate::setup::Setup;

impl Conversion {
    /// Puts bytes on a tape, as CODE for `address`.
    pub fn convert_code(&self, name: &str, bytes: &[u8], address: u16) -> Result<Converted> {
        let mut converter = Converter { wanted: self, name: name.into(), notices: Vec::new() };
        // Given an address, it finds one file or fails.
        let code =
            code_files(name, bytes, Some(address)).map_err(|it| converter.error(it))?.remove(0);
        Ok(Converted { bytes: converter.tape_of_code(code)?, notices: converter.notices })
    }
}

impl Converter<'_> {
    pub(super) fn tape(&mut self, opened: Opened) -> Result<Vec<u8>> {
        match opened.content {
            Content::Tape(file) if self.wanted.program.is_none() => self.whole_tape(file),
            Content::Screen(screen) if screen.len() == SCREEN_SIZE => {
                self.tape_of_code(CodeFile::of_screen(screen))
            }
            Content::Screen(_) => {
                Err(self.error("it is in a Timex screen mode or has a ULAplus palette, which LOAD SCREEN$ cannot set"))
            }
            content => {
                let TakenProgram { mut program, directives, added_ay } = self.program(&content)?;
                program.name.get_or_insert_with(|| charset::tape_name(&self.wanted.stem));
                self.note_start(program.autostart);
                let mut blocks = tape::program_blocks(&program).to_vec();
                blocks.extend(opened.attachments.iter().flat_map(|it| it.code.blocks()));
                let rest = match (&content, &self.wanted.original_tape) {
                    (Content::Snapshot(snapshot), _) => {
                        let deck = &snapshot.machine.devices.deck;
                        tape::standard_blocks(deck.tape(), deck.next_step() as usize)
                    }
                    (_, Some(tape)) => tape::standard_blocks(tape, tape::after_first_program(tape)),
                    _ => Ok(Vec::new()),
                };
                match rest {
                    Ok(rest) => blocks.extend(rest),
                    Err(cause) => {
                        self.note(Code::Lost, format!("the rest of its tape is left out: {cause}"))
                    }
                }
                self.write(&blocks, &directives.setup, added_ay)
            }
        }
    }

    fn tape_of_code(&mut self, code: CodeFile) -> Result<Vec<u8>> {
        self.wanted_name()?;
        let name = self.wanted.name.as_ref().unwrap_or(&self.wanted.stem);
        self.write(&code.named(name).blocks(), &self.wanted.setup, None)
    }

    fn whole_tape(&mut self, mut file: TapeFile) -> Result<Vec<u8>> {
        if self.wanted.autostart.is_some() || self.wanted.name.is_some() {
            let bytes = self.with_new_header(&file)?;
            let format = file.format;
            drop(file);
            file = TapeFile::read(&bytes, format).map_err(|it| self.error(it))?;
        }
        if let Some(program) = tape::programs(&file.tape).next() {
            self.note_start(program.autostart);
        }
        if file.format == TapeFormat::Tzx && self.wanted.format == OutputFormat::Tzx {
            self.note_lost_options(&self.wanted.setup, None);
            return self.within_limits(tzx::copy(&file, &self.wanted.setup), file.offsets.len());
        }
        let blocks = tape::standard_blocks(&file.tape, 0).map_err(|it| self.error(it))?;
        let is_note = |block: &Block| matches!(block.signal[..], [] | [Segment::Stop { .. }]);
        let mut notes =
            (1..).zip(&file.tape.blocks).filter(|it| is_note(it.1) && !it.1.is_preamble);
        if let Some((number, Block { description, .. })) = notes.next() {
            let count = 1 + notes.count();
            let first = format!("the first of which is block {number} ({description})");
            self.note(
                Code::Lost,
                format!("only data is kept, and not the {count} other blocks, {first}"),
            );
        }
        self.write(&blocks, &self.wanted.setup.or(&file.setup()), file.added_ay)
    }

    /// The same file, but for its first program's header.
    fn with_new_header(&self, file: &TapeFile) -> Result<Vec<u8>> {
        let missing = || self.missing("BASIC program", None);
        let is_program = |it: &(usize, Header, _)| matches!(it.1.kind, HeaderKind::Program { .. });
        let (index, header, _) = tape::files(&file.tape).find(is_program).ok_or_else(missing)?;
        let program =
            self.relabelled(tape::programs(&file.tape).next().ok_or_else(missing)?, None)?;
        let old = file.tape.blocks[index].bytes.as_deref().ok_or_else(missing)?;
        let new = header.relabelled(&program).block();
        let mut bytes = file.tape.file.to_vec();
        let block = &mut bytes[file.span(index)];
        let at = block.windows(old.len()).rposition(|it| it == old).ok_or_else(missing)?;
        block[at..][..new.len()].copy_from_slice(&new);
        Ok(bytes)
    }

    fn write(&mut self, blocks: &[Vec<u8>], setup: &Setup, ay: Option<AddedAy>) -> Result<Vec<u8>> {
        self.note_lost_options(setup, ay);
        let data = blocks.iter().map(Vec::as_slice);
        let is_tzx = self.wanted.format == OutputFormat::Tzx;
        let file = if is_tzx { tzx::write(data, setup, ay) } else { tap::write(data) };
        self.within_limits(file, blocks.len())
    }

    /// A TZX may have gained a block for its hardware.
    fn within_limits(&self, file: Vec<u8>, block_count: usize) -> Result<Vec<u8>> {
        if file.len() > MOST_BYTES {
            let limit = MOST_BYTES >> 20;
            return Err(self.error(format!("the new tape would be over the limit of {limit} MiB")));
        } else if block_count >= tape::MOST_BLOCKS {
            return Err(self.error("the new tape would have more blocks than a tape may"));
        }
        Ok(file)
    }

    fn note_start(&mut self, autostart: Option<u16>) {
        if autostart.is_none() {
            let message = "the tape will not start by itself: in other emulators, type RUN";
            self.note(Code::Autostart, message);
        }
    }

    fn note_lost_options(&mut self, setup: &Setup, added_ay: Option<AddedAy>) {
        let is_tzx = self.wanted.format == OutputFormat::Tzx;
        let mut rest = Setup { dialect: None, force: None, ..setup.clone() };
        if let Some(model) = rest.model.take()
            && model != Model::Spectrum48
            && !is_tzx
        {
            let lost =
                Diagnostic::note(Code::Lost, format!("a .tap cannot say that it is for a {model}"));
            let remedy = Remedy { setting: Setting::Machine(model), effect: "runs it on one" };
            self.notices.push(lost.with_remedy(remedy).with_help("a .tzx records it"));
        }
        if rest.rom_fix.take() == Some(RomFix::Screen) {
            let lost = Diagnostic::note(Code::Lost, "a tape cannot ask for the SCREEN$ correction");
            let remedy = Remedy { setting: Setting::RomFix(RomFix::Screen), effect: "makes it" };
            self.notices
                .push(lost.with_remedy(remedy).with_help("on a real 48K, it meets the bug"));
        }
        if is_tzx {
            rest = Setup { joystick: None, mouse: None, ..rest };
        }
        let mut lost: Vec<_> =
            rest.values().iter().map(|it| format!("`{}: {}`", it.name, it.text)).collect();
        if let Some(ay) = added_ay
            && !is_tzx
        {
            lost.push(ay.name().into());
        }
        if !lost.is_empty() {
            self.note(
                Code::Lost,
                format!("this kind of tape cannot ask for {}", lost.join(" or ")),
            );
        }
    }
}
