//! Taking files off a tape or a disk, each in the form that suits it.

use super::{Conversion, Converted, Converter};
use crate::basic::{Directives, Variables};
use crate::diagnostic::Code;
use crate::error::Result;
use crate::formats::udgs::{self, UDG_BYTES, UDG_START};
use crate::formats::{self, Content, FileKind, NumberedFile, Opened, SavedFile, screens};
use crate::machine::tape::Segment;
use crate::machine::{Picture, SCREEN_SIZE};

const WHITE: u8 = 7;
/// Where the UDGs are on a 48K and on a 16K.
const UDG_STARTS: [u16; 2] = [UDG_START, 32600];

/// A name that is safe in any folder, and the bytes for it.
type Part = (String, Vec<u8>);

impl Conversion {
    /// Every file and block, or only the one that is wanted.
    pub fn take_apart(&self, mut opened: Opened) -> Result<Converted<Vec<Part>>> {
        self.listen_to(&mut opened);
        let mut converter = Converter::new(self, &opened.name, opened.all_notices());
        let content = &opened.content;
        let files = match converter.picked(content)? {
            Some(file) => vec![file],
            None => converter.all_files(content)?,
        };
        let digits = files.last().map_or(0, |it| it.0.start().to_string().len()).max(2);
        let mut parts = Vec::new();
        for file in &files {
            converter.note_damage(&file.1, content);
            let damaged = if file.1.damage.is_some() { "-damaged" } else { "" };
            let stem = format!("{:0digits$}-{}{damaged}", file.0.start(), safe_name(&file.1));
            let program = file.1.as_program_with_no_header().map(|it| (file.0.clone(), it));
            let forms =
                [file].into_iter().chain(&program).flat_map(|it| converter.forms(it, content));
            parts.extend(forms.map(|(ending, bytes)| (format!("{stem}{ending}"), bytes)));
        }
        Ok(converter.finish(parts))
    }
}

impl Converter<'_> {
    fn all_files(&mut self, content: &Content) -> Result<Vec<NumberedFile>> {
        match content {
            Content::Tape(file) => {
                self.note_unheard(file);
                let blocks = (1..).zip(&file.tape.blocks).filter(|it| it.1.bytes.is_none());
                let mut signals = blocks.filter(|it| !it.1.signal.iter().all(Segment::is_silent));
                if let Some((number, block)) = signals.next() {
                    let count = 1 + signals.count();
                    let first =
                        format!("the first of which is block {number} ({})", block.description);
                    self.note(
                        Code::Lost,
                        format!("no bytes were found in {count} blocks of sound, {first}"),
                    );
                }
            }
            Content::Disk(disk) => {
                drop(formats::disk::catalogue(disk).map_err(|it| self.error(it))?)
            }
            _ => {
                return Err(
                    self.error("it is not a tape or a disk, so there are no files to take from it")
                );
            }
        }
        let files: Vec<_> = content.files().collect();
        if files.is_empty() { Err(self.missing("file", None)) } else { Ok(files) }
    }

    /// Each as the end of a name, and its bytes. What a picture cannot hold is kept beside it.
    fn forms(&mut self, numbered: &NumberedFile, content: &Content) -> Vec<Part> {
        let file = &numbered.1;
        let data = &file.data;
        let mut forms = Vec::new();
        if let Some(program) = file.program() {
            let setup =
                if let Content::Tape(tape) = content { tape.setup() } else { Default::default() };
            let mut directives = Directives::default();
            directives.setup = self.wanted.setup.or(&setup);
            forms.push((
                ".bas".into(),
                self.listing(&program, &directives, Some(numbered), content).into(),
            ));
        } else if let Some(text) = self.array(file) {
            forms.push((".txt".into(), text.into()));
        } else if data.len() == SCREEN_SIZE {
            forms.push((".png".into(), formats::png::write(&Picture::of_screen(data, WHITE))));
            forms.push((".scr".into(), data.clone()));
        } else if let Some(start) = file.start() {
            forms.push((format!("-{start}.bin"), data.clone()));
            forms.extend(udg_picture(file).map(|png| (".png".into(), png)));
        } else {
            forms.push((".bin".into(), data.clone()));
        }
        if !file.extra.is_empty() {
            forms.push(("-rest.bin".into(), file.extra.clone()));
        }
        forms
    }

    /// None if it is no array, or if its sizes do not match its length.
    pub(super) fn array(&self, file: &SavedFile) -> Option<String> {
        let kind @ FileKind::Array { .. } = file.kind? else { return None };
        let name = kind.fields().1[0].to_le_bytes()[1];
        let length = u16::try_from(file.data.len()).ok()?.to_le_bytes();
        let table = Variables([&[name], &length[..], &file.data].concat()).table()?;
        let damage = file.damage.iter().map(|it| format!("# This array is damaged: {it}\n"));
        Some(damage.chain([table]).collect())
    }

    /// A screen's bytes, and the border.
    pub(super) fn screen(&mut self, content: &Content) -> Result<(Vec<u8>, u8)> {
        match content {
            Content::Screen(screen) => Ok((screen.clone(), WHITE)),
            Content::Snapshot(it) => Ok((it.machine.screen_file(), it.machine.devices.border())),
            Content::Tape(_) | Content::Disk(_) => {
                // A loader may take the screen and what follows it as one block.
                if let Some((numbers, mut file)) = self.picked(content)? {
                    if file.data.len() < SCREEN_SIZE {
                        return Err(self.error(format!(
                            "block {} is too short for a screen: {file}",
                            numbers.end()
                        )));
                    } else if file.data.len() > SCREEN_SIZE {
                        self.note(
                            Code::Lost,
                            format!("this is the first {SCREEN_SIZE} bytes of {file}"),
                        );
                    }
                    file.data.truncate(SCREEN_SIZE);
                    return Ok((file.data, WHITE));
                }
                let is_sized = |it: &SavedFile| it.data.len() == SCREEN_SIZE;
                let has_header =
                    content.files().any(|(_, it)| is_sized(&it) && it.start().is_some());
                let is_screen = |it: &SavedFile| {
                    is_sized(it)
                        && if has_header { it.start().is_some() } else { it.kind.is_none() }
                };
                Ok((self.choose("screen", content, is_screen, SavedFile::is_screen)?, WHITE))
            }
            Content::Picture(file) if file.starts_with(formats::png::MAGIC) => {
                Ok((screens::read(file).map_err(|it| self.error(it))?.0, WHITE))
            }
            Content::Picture(_) => Err(self.error("only a PNG can be taken as a screen")),
            _ => Err(self.error("there is no screen in it; a run can take a screenshot")),
        }
    }

    /// Of the wanted block, or else of a screen, or else of any UDGs.
    pub(super) fn picture(&mut self, content: &Content) -> Result<Vec<u8>> {
        if let Some(picture) = self.picked(content)?.and_then(|(_, file)| udg_picture(&file)) {
            return Ok(picture);
        }
        match self.screen(content) {
            Ok((screen, border)) => Ok(formats::png::write(&Picture::of_screen(&screen, border))),
            Err(error) if self.wanted.block.or(self.wanted.file).is_some() => Err(error),
            Err(error) => content.files().find_map(|(_, file)| udg_picture(&file)).ok_or(error),
        }
    }

    pub(super) fn code(&mut self, content: &Content) -> Result<Vec<u8>> {
        if !matches!(content, Content::Tape(_) | Content::Disk(_)) {
            return Err(
                self.error("it is not a tape or a disk, so there is no CODE to take from it")
            );
        }
        match self.picked(content)? {
            Some((_, file)) => Ok(self.data_of(file)),
            None => {
                self.choose("CODE file", content, |it| it.start().is_some(), |it| !it.is_screen())
            }
        }
    }

    fn data_of(&mut self, file: SavedFile) -> Vec<u8> {
        self.note_extra(&file);
        file.data
    }

    pub(super) fn note_extra(&mut self, file: &SavedFile) {
        if !file.extra.is_empty() {
            let message = format!(
                "{} has {} more bytes past its length, which are left out",
                file.place(),
                file.extra.len()
            );
            self.note(Code::Lost, message);
        }
    }

    /// The bytes of the file of some kind that is wanted, or else of the first likely one. A notice
    /// names it, unless it is the only loading screen.
    fn choose(
        &mut self,
        what: &str,
        content: &Content,
        is_of_kind: impl Fn(&SavedFile) -> bool,
        is_likely: fn(&SavedFile) -> bool,
    ) -> Result<Vec<u8>> {
        let files: Vec<_> = content.files().map(|it| it.1).filter(is_of_kind).collect();
        let count = files.len();
        let number = self.wanted.file.unwrap_or(1 + files.iter().position(is_likely).unwrap_or(0));
        let file = files
            .into_iter()
            .nth(number - 1)
            .ok_or_else(|| self.missing(what, self.wanted.file))?;
        if count > 1 || !file.is_screen() {
            let code = if count > 1 { Code::Choice } else { Code::File };
            self.note(code, format!("this is {what} {number} of {count}: {file}"));
        }
        self.note_damage(&file, content);
        Ok(self.data_of(file))
    }
}

/// Only letters, digits and underscores, so that no name can lead out of a folder or be an option.
fn safe_name(file: &SavedFile) -> String {
    let words = file.name.split(|it| !it.is_ascii_alphanumeric()).filter(|it| !it.is_empty());
    let name = words.map(String::from_utf8_lossy).collect::<Vec<_>>().join("_");
    match (name.is_empty(), file.kind) {
        (false, _) => name,
        (true, Some(_)) => "unnamed".into(),
        (true, None) => "headerless".into(),
    }
}

/// A row of 8x8 cells in black on white, for CODE that was saved from the UDGs or has their size.
fn udg_picture(file: &SavedFile) -> Option<Vec<u8>> {
    let start = file.start()?;
    let length = file.data.len();
    let is_among_udgs = UDG_STARTS
        .iter()
        .filter_map(|&first| start.checked_sub(first))
        .any(|offset| offset % 8 == 0 && usize::from(offset) + length <= UDG_BYTES);
    (length >= 8 && is_among_udgs || length == UDG_BYTES).then(|| udgs::write(&file.data))
}
