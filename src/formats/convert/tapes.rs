//! The conversions that make a tape.

use super::{Converter, OutputFormat, TakenProgram, udg_files};
use crate::basic::charset;
use crate::diagnostic::{Code, Diagnostic, Remedy, Setting};
use crate::error::Result;
use crate::formats::tape::{self, Header, TapeFile, TapeFormat, tap, tzx};
use crate::formats::{Content, MOST_BYTES, Opened, SavedFile, disk};
use crate::machine::disk::Disk;
use crate::machine::tape::{Block, Segment};
use crate::machine::{AddedAy, Model, RomFix};
use crate::setup::Setup;
use crate::sorting::Sorting;

impl Converter<'_> {
    pub(super) fn tape(&mut self, opened: Opened) -> Result<Vec<u8>> {
        if let Some((numbers, file)) = self.picked(&opened.content)?
            && file.program().is_none()
        {
            let Content::Tape(TapeFile { tape, .. }) = &opened.content else {
                return self.tape_of(&[file]);
            };
            let blocks = tape.blocks[numbers.start() - 1..*numbers.end()].iter();
            let blocks: Vec<_> =
                blocks.filter_map(|it| it.bytes.as_deref()).map(Vec::from).collect();
            return self.write(&blocks, &self.wanted.setup, None);
        }
        let is_whole = self.wanted.program.or(self.wanted.block).is_none();
        match opened.content {
            Content::Tape(file) if is_whole => self.whole_tape(file),
            Content::Disk(ref disk) if is_whole => self.whole_disk(disk, &opened.content),
            Content::Screen(screen) => self.tape_of(&[self.screen_file(screen)?]),
            ref content => {
                let TakenProgram { mut program, directives, added_ay, file } =
                    self.program(content)?;
                program.name.get_or_insert_with(|| charset::tape_name(&self.wanted.stem));
                let first = udg_files(&opened, &mut program);
                self.note_start(program.autostart);
                let damage = file.and_then(|it| it.1.damage);
                let mut blocks =
                    tape::blocks_of(&SavedFile { damage, ..SavedFile::of_program(&program) });
                blocks.splice(..0, first.iter().flat_map(tape::blocks_of));
                blocks.extend(opened.blocks().flat_map(|it| tape::blocks_of(&it.code)));
                let rest = match (content, &self.wanted.original_tape) {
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

    pub(super) fn tape_of(&mut self, files: &[SavedFile]) -> Result<Vec<u8>> {
        files.iter().for_each(|file| self.note_extra(file));
        self.write(
            &files.iter().flat_map(tape::blocks_of).collect::<Vec<_>>(),
            &self.wanted.setup,
            None,
        )
    }

    /// The program that the disk starts comes first.
    fn whole_disk(&mut self, disk: &Disk, content: &Content) -> Result<Vec<u8>> {
        let mut files = disk::catalogue(disk).map_err(|it| self.error(it))?.files;
        for file in files.extract_if(.., |it| it.kind.is_none()) {
            self.note(Code::Lost, format!("{} has no header, and is left out", file.place()));
        }
        files.order_by_key(|it| it.name != disk::start_name(disk.format));
        if let Some((file, program)) =
            files.iter_mut().find_map(|it| it.program().map(|program| (it, program)))
        {
            let SavedFile { name, kind, .. } =
                SavedFile::of_program(&self.relabelled(program, None)?);
            file.name = name;
            file.kind = kind;
        } else if files.is_empty() {
            return Err(self.missing("file with a header", None));
        }
        files.iter().for_each(|file| self.note_damage(file, content));
        self.note(
            Code::Lost,
            "a program that asks its disk for files will not find them on a tape",
        );
        self.tape_of(&files)
    }

    fn whole_tape(&mut self, mut file: TapeFile) -> Result<Vec<u8>> {
        self.note_unheard(&file);
        let is_sound = !file.heard.is_empty();
        if is_sound {
            file.format = TapeFormat::Tzx;
        }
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
        if self.wanted.format == OutputFormat::Wav {
            self.note_lost_options(&self.wanted.setup.or(&file.setup()), file.added_ay);
            return tape::write_wav(&file.tape).map_err(|it| self.error(it));
        } else if is_sound {
            return self.bytes_of_sound(&file);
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

    /// A side may have speech or a protected game on it, which is no reason to refuse the rest.
    fn bytes_of_sound(&mut self, file: &TapeFile) -> Result<Vec<u8>> {
        let mut blocks = Vec::new();
        for (number, block) in (1_u32..).zip(&file.tape.blocks) {
            let bytes = block.bytes.as_deref().filter(|it| it.len() <= 0xFFFF);
            blocks.extend(bytes.map(Vec::from));
            let loss = match bytes {
                Some(_) if block.is_standard => continue,
                Some(_) => "loses its timing, so its loader may not read it",
                None => "is left out",
            };
            let lost = Diagnostic::warning(
                Code::Lost,
                format!("block {number} ({}) {loss}", block.description),
            );
            self.notices.push(lost.in_file(&self.name).with_help("a .tzx keeps it"));
        }
        self.write(&blocks, &self.wanted.setup.or(&file.setup()), file.added_ay)
    }

    pub(super) fn note_unheard(&mut self, file: &TapeFile) {
        let count = file.heard.iter().filter(|it| it.damage.is_some()).count();
        if count > 0 {
            let message =
                format!("{count} of its {} blocks could not be recovered whole", file.heard.len());
            self.notices.push(Diagnostic::warning(Code::Damaged, message).in_file(&self.name));
        }
    }

    /// The same file, but for its first program's header.
    fn with_new_header(&self, file: &TapeFile) -> Result<Vec<u8>> {
        let missing = || self.missing("BASIC program", None);
        let mut programs =
            tape::files(&file.tape).filter_map(|(at, it)| Some((*at.start(), it.program()?)));
        let (index, program) = programs.next().ok_or_else(missing)?;
        let old = file.tape.blocks[index].bytes.as_deref().ok_or_else(missing)?;
        let new = Header::of(old)
            .ok_or_else(missing)?
            .relabelled(&self.relabelled(program, None)?)
            .block();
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
        if self.wanted.format != OutputFormat::Wav {
            return self.within_limits(file, blocks.len());
        }
        TapeFile::read(&file, TapeFormat::Tap)
            .and_then(|it| tape::write_wav(&it.tape))
            .map_err(|it| self.error(it))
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
        let kind = if self.wanted.format == OutputFormat::Wav { ".wav" } else { ".tap" };
        let mut rest = Setup { dialect: None, force: None, ..setup.clone() };
        if let Some(model) = rest.model.take()
            && model != Model::Spectrum48
            && !is_tzx
        {
            let lost = Diagnostic::note(
                Code::Lost,
                format!("a {kind} cannot say that it is for a {model}"),
            );
            let remedy = Remedy { setting: Setting::Machine(model), effect: "runs it on one" };
            self.notices.push(lost.with_remedy(remedy).with_help("a .tzx records it"));
        }
        if rest.rom_fix.take() == Some(RomFix::Screen) && !is_tzx {
            let lost = Diagnostic::note(
                Code::Lost,
                format!("a {kind} cannot ask for the SCREEN$ correction"),
            );
            let remedy = Remedy { setting: Setting::RomFix(RomFix::Screen), effect: "makes it" };
            self.notices.push(
                lost.with_remedy(remedy)
                    .with_help("a .tzx records it, but on a real 48K it meets the bug"),
            );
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
