//! Reading a WAV a piece at a time. This is not `hound`, which refuses the files of a recorder that
//! was stopped before it wrote their lengths, and cannot go back in them.

use std::io::{self, Read, Seek, SeekFrom};

use super::sound::Sound;
use crate::formats::bytes::{Bytes, Result};

const INTEGERS: u16 = 1;
const FLOATS: u16 = 3;
/// The real encoding comes later in the chunk.
const EXTENSIBLE: u16 = 0xFFFE;
const MOST_CHANNELS: u16 = 8;
const MOST_CHUNKS: usize = 1000;

pub fn has_signature(file: &[u8]) -> bool {
    matches!(file.get(..4), Some(b"RIFF" | b"RF64")) && file.get(8..12) == Some(b"WAVE")
}

pub struct Wav<R> {
    input: R,
    layout: Layout,
    /// Where the frames begin.
    start: u64,
    frames: u64,
    /// Why some of it could not be read.
    pub failure: Option<io::Error>,
}

#[derive(Clone, Copy)]
struct Layout {
    rate: u32,
    channels: usize,
    /// The bytes of a sample.
    width: usize,
    is_float: bool,
}

impl Layout {
    fn read(mut bytes: Bytes) -> Result<Self> {
        let [mut encoding, channels] = bytes.words()?;
        let [rate, _] = bytes.longs()?;
        let [frame_size, _] = bytes.words()?;
        if encoding == EXTENSIBLE {
            [.., encoding] = bytes.words::<5>()?;
        }
        if !(1..=MOST_CHANNELS).contains(&channels) {
            return Err(format!(
                "it has {channels} channels, and a recording may have 1 to {MOST_CHANNELS}"
            )
            .into());
        } else if !(6000..=384_000).contains(&rate) {
            return Err(
                format!("its rate is {rate} Hz, and a recording's is from 6000 to 384000").into()
            );
        }
        match (encoding, frame_size / channels) {
            (INTEGERS, width @ 1..=4) | (FLOATS, width @ (4 | 8))
                if width * channels == frame_size =>
            {
                Ok(Self {
                    rate,
                    channels: channels.into(),
                    width: width.into(),
                    is_float: encoding == FLOATS,
                })
            }
            _ => Err(format!(
                "its sound is compressed or unusual (encoding {encoding}); save it as plain PCM"
            )
            .into()),
        }
    }

    fn frame_size(self) -> u64 {
        (self.channels * self.width) as u64
    }

    fn samples(self, bytes: &[u8]) -> Vec<f32> {
        fn each<const N: usize>(bytes: &[u8], level: impl Fn([u8; N]) -> f32) -> Vec<f32> {
            bytes.as_chunks().0.iter().map(|&sample| level(sample)).collect()
        }
        let whole = |bytes| i32::from_le_bytes(bytes) as f32 / i32::MAX as f32;
        // One sample that is no number would spoil every filter after it.
        let finite = |level: f32| if level.abs() < 1e10 { level } else { 0.0 };
        match (self.width, self.is_float) {
            (1, _) => each(bytes, |[a]| whole([0, 0, 0, a ^ 0x80])),
            (2, _) => each(bytes, |[a, b]| whole([0, 0, a, b])),
            (3, _) => each(bytes, |[a, b, c]| whole([0, a, b, c])),
            (4, false) => each(bytes, whole),
            (4, true) => each(bytes, |it| finite(f32::from_le_bytes(it))),
            _ => each(bytes, |it| finite(f64::from_le_bytes(it) as f32)),
        }
    }
}

fn read_at(input: &mut (impl Read + Seek), offset: u64, count: u64) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::with_capacity(count as usize);
    input.seek(SeekFrom::Start(offset))?;
    input.take(count).read_to_end(&mut bytes).map(|_| bytes)
}

impl<R: Read + Seek> Wav<R> {
    pub fn open(mut input: R) -> Result<Self> {
        let unreadable = |error| format!("it cannot be read: {error}");
        let size = input.seek(SeekFrom::End(0)).map_err(unreadable)?;
        let mut layout = None;
        let mut offset = 12;
        for _ in 0..MOST_CHUNKS {
            let start = read_at(&mut input, offset, 48).map_err(unreadable)?;
            let Some((&[a, b, c, d, length @ ..], content)) = start.split_first_chunk::<8>() else {
                break;
            };
            let length = u64::from(u32::from_le_bytes(length));
            match (&[a, b, c, d], layout) {
                (b"fmt ", _) => {
                    let place = format!("the format chunk, at offset {offset}");
                    layout =
                        Some(Layout::read(Bytes::new(content)).map_err(|it| it.within(place))?);
                }
                (b"data", Some(layout)) => {
                    let there = size - offset - 8;
                    let is_unknown = length == 0 || length == u64::from(u32::MAX);
                    let frames =
                        if is_unknown { there } else { there.min(length) } / layout.frame_size();
                    return Ok(Self { input, layout, start: offset + 8, frames, failure: None });
                }
                _ => {}
            }
            offset += 8 + length.next_multiple_of(2);
        }
        let missing = if layout.is_none() { "format" } else { "data" };
        Err(format!("at offset {}: it ends with no {missing} chunk", offset.min(size)).into())
    }
}

impl<R: Read + Seek> Sound for Wav<R> {
    fn rate(&self) -> f64 {
        self.layout.rate.into()
    }

    fn channels(&self) -> usize {
        self.layout.channels
    }

    fn frames(&self) -> u64 {
        self.frames
    }

    fn read(&mut self, first: u64, count: usize) -> Vec<f32> {
        let size = self.layout.frame_size();
        let count = self.frames.saturating_sub(first).min(count as u64);
        match read_at(&mut self.input, self.start + first * size, count * size) {
            Ok(bytes) => self.layout.samples(&bytes),
            Err(error) => {
                self.failure = Some(error);
                Vec::new()
            }
        }
    }
}
