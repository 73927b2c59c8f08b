//! Tape files.

mod cassette;
mod flow;
mod header;
mod pzx;
mod sound_files;
pub mod tap;
#[cfg(test)]
mod tests;
pub mod tzx;
mod tzx_hardware;
mod tzx_signals;

use std::io::Cursor;
use std::ops::Range;

pub use cassette::HeardBlock;
pub use header::{
    Header, after_first_program, blocks_of, files, first_header, program_blocks, programs,
};
pub use sound_files::write_wav;

use super::bytes::{Bytes, Fault, Result};
use crate::diagnostic::{Code, Diagnostic};
use crate::machine::tape::{Block, Segment, Tape, parity};
use crate::machine::{AddedAy, Joystick, RomFix};
use crate::setup::Setup;

pub const MOST_BLOCKS: usize = 65_535;
/// Once the descriptions of its blocks come to this many bytes, the rest are cut short.
const MOST_TEXT: usize = 1 << 20;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TapeFormat {
    Tap,
    Tzx,
    Pzx,
    Wav,
    Csw,
}

/// A tape, as much of it as is whole.
pub struct TapeFile {
    pub format: TapeFormat,
    pub tape: Tape,
    /// Where each block is in the file. For a sound, that is the TZX that was made of it.
    pub offsets: Vec<usize>,
    /// For a sound, more about each block.
    pub heard: Vec<HeardBlock>,
    /// Where the last whole block ends.
    end: usize,
    /// The sound interface that it asks for, on a machine with no AY of its own.
    pub added_ay: Option<AddedAy>,
    joystick: Option<Joystick>,
    uses_mouse: bool,
    rom_fix: Option<RomFix>,
    /// Why the tape ends before the file does.
    pub damage: Option<Fault>,
    /// Faults that do not end it.
    pub warnings: Vec<Fault>,
}

impl TapeFormat {
    /// TAP has no signature, so it is known by a header, or by blocks that end where the file does.
    pub fn of(file: &[u8]) -> Option<Self> {
        if file.starts_with(tzx::MAGIC) {
            Some(Self::Tzx)
        } else if file.starts_with(pzx::MAGIC) {
            Some(Self::Pzx)
        } else if cassette::wav::has_signature(file) {
            Some(Self::Wav)
        } else if file.starts_with(cassette::csw::MAGIC) {
            Some(Self::Csw)
        } else {
            tap::is_likely(file).then_some(Self::Tap)
        }
    }
}

impl TapeFile {
    /// It is an error only if the damage leaves nothing to load.
    pub fn read(file: &[u8], format: TapeFormat) -> Result<Self> {
        let tape = Tape { file: file.into(), ..Tape::default() };
        let mut this = Self {
            format,
            tape,
            offsets: Vec::new(),
            heard: Vec::new(),
            end: 0,
            added_ay: None,
            joystick: None,
            uses_mouse: false,
            rom_fix: None,
            damage: None,
            warnings: Vec::new(),
        };
        let mut bytes = Bytes::new(file);
        match format {
            TapeFormat::Tap => this.read_blocks(&mut bytes, |bytes, _| tap::block(bytes)),
            TapeFormat::Tzx => tzx::read(&mut this, &mut bytes)?,
            TapeFormat::Pzx => pzx::read(&mut this, &mut bytes)?,
            TapeFormat::Wav => return Self::of_wav(Cursor::new(file)),
            TapeFormat::Csw => return Self::of_csw(file),
        }
        this.check_sums();
        let is_content = |block: &Block| {
            !block.signal.is_empty() && block.bytes.as_deref().and_then(Header::of).is_none()
        };
        match &this.damage {
            Some(damage) if !this.tape.blocks.iter().any(is_content) => Err(damage.clone()),
            _ if this.tape.blocks.is_empty() => Err("the tape has no blocks".into()),
            _ => Ok(this),
        }
    }

    /// The options that it asks for.
    pub fn setup(&self) -> Setup {
        Setup {
            model: self.tape.models.first().copied(),
            rom_fix: self.rom_fix,
            joystick: self.joystick.map(Some),
            mouse: self.uses_mouse.then_some(true),
            ..Setup::default()
        }
    }

    /// Where a block is in the file.
    pub fn span(&self, index: usize) -> Range<usize> {
        self.offsets[index]..self.offsets.get(index + 1).copied().unwrap_or(self.end)
    }

    /// The damage and the warnings, for a file called `name`.
    pub fn faults(&self, name: &str) -> Vec<Diagnostic> {
        let faults = self.damage.iter().chain(&self.warnings);
        faults
            .map(|fault| Diagnostic::warning(Code::File, fault.to_string()).in_file(name))
            .collect()
    }

    /// Reads to the end, or to the first block that cannot be read.
    fn read_blocks(
        &mut self,
        bytes: &mut Bytes,
        mut read: impl FnMut(&mut Bytes, &mut Self) -> Result<Block>,
    ) {
        let mut text_left = MOST_TEXT;
        while !bytes.is_empty() {
            let index = self.offsets.len();
            let offset = bytes.offset;
            let block = if index < MOST_BLOCKS {
                read(bytes, self)
            } else {
                Err(format!("a tape may have {MOST_BLOCKS} blocks").into())
            };
            match block {
                Ok(mut block) => {
                    text_left = text_left.saturating_sub(block.description.len());
                    if text_left == 0 {
                        block.description = block.description.chars().take(32).collect();
                    }
                    block.signal.shrink_to_fit();
                    self.tape.push(block);
                }
                Err(cause) => return self.damage = Some(fault(index, offset, cause)),
            }
            self.offsets.push(offset);
            self.end = bytes.offset;
        }
    }

    /// Custom loaders have checksums of their own, so only headers and their data are checked.
    fn check_sums(&mut self) {
        let mut follows_header = false;
        for (index, block) in self.tape.blocks.iter().enumerate() {
            let Block { bytes: Some(bytes), is_standard: true, .. } = block else { continue };
            let is_header = Header::of(bytes).is_some();
            if (is_header || follows_header) && parity(bytes) != 0 && self.warnings.len() < 8 {
                self.warnings.push(fault(index, self.offsets[index], "its checksum is wrong"));
            }
            follows_header = is_header;
        }
    }
}

/// Blocks are numbered from 1.
fn fault(index: usize, offset: usize, cause: impl Into<Fault>) -> Fault {
    cause.into().within(format!("block {}, at offset {offset}", index + 1))
}

/// A TZX's text, which is in an 8-bit encoding.
fn label(bytes: &[u8]) -> String {
    one_line(&crate::basic::windows_1252(&bytes[..bytes.len().min(1000)]))
}

/// Text from a tape, on one line and with nothing that a terminal would obey.
fn one_line(text: &str) -> String {
    let start: String = text.chars().take(200).collect();
    start.replace(char::is_control, " ").trim().into()
}

/// The bytes of each block that plays, from the step `first`. It fails if a .tap cannot hold them.
pub(super) fn standard_blocks(tape: &Tape, first: usize) -> Result<Vec<Vec<u8>>> {
    let played = tape.order.iter().skip(first).map(|&index| (index, &tape.blocks[index as usize]));
    let mut blocks = Vec::new();
    let mut size = 0;
    for (index, block) in played.filter(|(_, block)| !block.signal.iter().all(Segment::is_silent)) {
        let bytes = match block.bytes.as_deref() {
            Some(bytes) if block.is_standard && bytes.len() <= 0xFFFF => bytes,
            _ => {
                let name = format!("block {} ({})", index + 1, block.description);
                return Err(format!("{name} is not a standard block, and would be lost").into());
            }
        };
        size += bytes.len();
        if size > super::MOST_BYTES {
            return Err("with its loops unrolled it is over the size limit".into());
        }
        blocks.push(bytes.into());
    }
    Ok(blocks)
}
