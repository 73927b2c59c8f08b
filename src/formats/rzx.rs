//! RZX 0.13: snapshots, and for each frame after one, the opcode fetches and what IN read.

use std::sync::Arc;

use super::MOST_BYTES;
use super::bytes::{Bytes, Fault, Result, deflate, inflate, words};
use crate::machine::RecordedFrame;

pub const MAGIC: &[u8] = b"RZX!";
/// Eight hours.
pub const MOST_FRAMES: usize = 1_440_000;
const MOST_PARTS: usize = 65_535;
/// Of all the snapshots and frames.
const MOST_UNPACKED: usize = 2 * MOST_BYTES;

const CREATOR: u8 = 0x10;
const SNAPSHOT: u8 = 0x30;
const FRAMES: u8 = 0x80;
/// A block's length counts its kind and itself.
const BLOCK_HEADER: usize = 5;
/// In a snapshot's flags. In those of frames, the same bit says that they are encrypted.
const IS_ELSEWHERE: u32 = 1;
const IS_COMPRESSED: u32 = 2;
/// In place of a count, for a frame that read what the one before it did.
const REPEAT: u16 = 0xFFFF;

#[derive(Clone, Default, PartialEq)]
pub struct Recording {
    /// The program that made it.
    pub creator: String,
    pub parts: Vec<Part>,
}

#[derive(Clone, PartialEq)]
pub enum Part {
    Snapshot(RecordedSnapshot),
    Frames { start_clock: u32, frames: Arc<[RecordedFrame]> },
}

#[derive(Clone, PartialEq)]
pub enum RecordedSnapshot {
    Embedded {
        extension: String,
        bytes: Arc<[u8]>,
    },
    /// Opening a recording with its companions replaces each of these with the file that it names.
    External {
        name: String,
    },
}

impl Recording {
    pub fn frame_count(&self) -> usize {
        let count =
            |part: &Part| if let Part::Frames { frames, .. } = part { frames.len() } else { 0 };
        self.parts.iter().map(count).sum()
    }
}

struct Reader {
    recording: Recording,
    frames_left: usize,
    bytes_left: usize,
    /// What the last frame read.
    reads: Arc<[u8]>,
}

pub fn read(file: &[u8]) -> Result<Recording> {
    let mut bytes = Bytes::new(file);
    if !file.starts_with(MAGIC) {
        return Err("at offset 0: the signature of a .rzx file is not there".into());
    }
    let [_, _, _, _, major, minor, ..] = bytes.array::<10>()?;
    if major > 0 {
        return Err(format!("it is RZX {major}.{minor}, and typein reads version 0").into());
    }
    let mut reader = Reader {
        recording: Recording::default(),
        frames_left: MOST_FRAMES,
        bytes_left: MOST_UNPACKED,
        reads: Arc::default(),
    };
    for number in 1.. {
        if bytes.is_empty() {
            break;
        }
        let offset = bytes.offset;
        reader
            .block(&mut bytes)
            .map_err(|it| it.within(format!("block {number}, at offset {offset}")))?;
    }
    if reader.frames_left == MOST_FRAMES {
        Err("the recording has no frames".into())
    } else {
        Ok(reader.recording)
    }
}

impl Reader {
    fn block(&mut self, bytes: &mut Bytes) -> Result<()> {
        let kind = bytes.u8()?;
        let length = (bytes.u32()? as usize).checked_sub(BLOCK_HEADER);
        let mut block = bytes.section(length.ok_or("its length is less than its own header")?)?;
        let part = match kind {
            CREATOR => {
                self.recording.creator = text(block.take(20)?);
                return Ok(());
            }
            SNAPSHOT => Part::Snapshot(self.snapshot(block)?),
            FRAMES => self.frames(block)?,
            // A signature only says who made the recording.
            0x20 | 0x21 => return Ok(()),
            _ => return Err(format!("its kind, {kind:02X}, is unknown").into()),
        };
        if self.recording.parts.len() == MOST_PARTS {
            return Err(format!("a recording may have {MOST_PARTS} blocks").into());
        }
        self.recording.parts.push(part);
        Ok(())
    }

    fn unpacked(&mut self, stored: &[u8], flags: u32) -> Result<Vec<u8>> {
        let bytes = if flags & IS_COMPRESSED != 0 {
            inflate(stored, self.bytes_left)?
        } else {
            stored.into()
        };
        self.bytes_left = self.bytes_left.saturating_sub(bytes.len());
        Ok(bytes)
    }

    fn snapshot(&mut self, mut block: Bytes) -> Result<RecordedSnapshot> {
        let flags = block.u32()?;
        let extension = text(block.take(4)?).to_ascii_lowercase();
        let _length = block.u32()?;
        let bytes = self.unpacked(block.rest(), flags)?;
        if flags & IS_ELSEWHERE == 0 {
            return Ok(RecordedSnapshot::Embedded { extension, bytes: bytes.into() });
        }
        // A checksum comes first, which few programs fill in.
        Ok(RecordedSnapshot::External {
            name: text(bytes.get(4..).ok_or("its snapshot has no name")?),
        })
    }

    fn frames(&mut self, mut block: Bytes) -> Result<Part> {
        let count = block.u32()? as usize;
        block.u8()?;
        let [start_clock, flags] = block.longs()?;
        if flags & IS_ELSEWHERE != 0 {
            return Err("its frames are encrypted".into());
        }
        let too_many =
            || format!("a recording may have {MOST_FRAMES} frames, which is eight hours");
        self.frames_left = self.frames_left.checked_sub(count).ok_or_else(too_many)?;
        let stored = self.unpacked(block.rest(), flags)?;
        let mut bytes = Bytes::new(&stored);
        let frames = (0..count).map(|index| {
            self.frame(&mut bytes)
                .map_err(|_| Fault::from(format!("it ends after {index} of its {count} frames")))
        });
        Ok(Part::Frames { start_clock, frames: frames.collect::<Result<_>>()? })
    }

    fn frame(&mut self, bytes: &mut Bytes) -> Result<RecordedFrame> {
        let [fetches, count] = bytes.words()?;
        if count != REPEAT {
            let reads = bytes.take(count.into())?;
            if *self.reads != *reads {
                self.reads = reads.into();
            }
        }
        Ok(RecordedFrame { fetches, reads: self.reads.clone() })
    }
}

/// It ends at a zero, or is padded with spaces.
fn text(bytes: &[u8]) -> String {
    let end = bytes.iter().take(1024).take_while(|&&it| it != 0).count();
    String::from_utf8_lossy(&bytes[..end]).replace(char::is_control, " ").trim().into()
}

fn field<const N: usize>(text: &str) -> [u8; N] {
    std::array::from_fn(|at| text.as_bytes().get(at).copied().unwrap_or(0))
}

/// It names typein as its creator.
pub fn write(recording: &Recording) -> Vec<u8> {
    let version = [env!("CARGO_PKG_VERSION_MAJOR"), env!("CARGO_PKG_VERSION_MINOR")];
    let creator =
        [&field::<20>("typein")[..], &words(&version.map(|it| it.parse().unwrap_or(0)))].concat();
    let blocks = recording.parts.iter().map(|part| match part {
        Part::Snapshot(snapshot) => (SNAPSHOT, write_snapshot(snapshot)),
        Part::Frames { start_clock, frames } => (FRAMES, write_frames(*start_clock, frames)),
    });
    // Version 0.13 adds only signatures.
    let mut file = [MAGIC, &[0, 12, 0, 0, 0, 0]].concat();
    for (kind, block) in [(CREATOR, creator)].into_iter().chain(blocks) {
        file.push(kind);
        file.extend(((BLOCK_HEADER + block.len()) as u32).to_le_bytes());
        file.extend(block);
    }
    file
}

fn write_snapshot(snapshot: &RecordedSnapshot) -> Vec<u8> {
    let (flags, extension, length, stored) = match snapshot {
        RecordedSnapshot::Embedded { extension, bytes } => {
            (IS_COMPRESSED, &extension[..], bytes.len(), deflate(bytes))
        }
        RecordedSnapshot::External { name } => {
            let stored = [&[0; 4], name.as_bytes(), &[0]].concat();
            (IS_ELSEWHERE, name.rsplit('.').next().unwrap_or_default(), stored.len(), stored)
        }
    };
    [&flags.to_le_bytes()[..], &field::<4>(extension), &(length as u32).to_le_bytes(), &stored]
        .concat()
}

fn write_frames(start_clock: u32, frames: &[RecordedFrame]) -> Vec<u8> {
    let mut stored = Vec::new();
    let mut last: &[u8] = &[];
    for RecordedFrame { fetches, reads } in frames {
        if !reads.is_empty() && **reads == *last {
            stored.extend(words(&[*fetches, REPEAT]));
        } else {
            stored.extend(words(&[*fetches, reads.len() as u16]));
            stored.extend(reads.iter());
        }
        last = reads;
    }
    let count = (frames.len() as u32).to_le_bytes();
    [&count[..], &[0], &start_clock.to_le_bytes(), &IS_COMPRESSED.to_le_bytes(), &deflate(&stored)]
        .concat()
}
