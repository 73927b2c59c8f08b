//! Tapes that are sound: opening a WAV or a CSW, and writing a WAV.

use std::io::{Cursor, Read, Seek};

use hound::{SampleFormat, WavSpec, WavWriter};

use super::cassette::csw::{self, Csw};
use super::cassette::wav::Wav;
use super::cassette::{PULSE_RATE, Recovered, recover};
use super::{Header, TapeFile, TapeFormat, tzx};
use crate::formats::FileKind;
use crate::formats::bytes::Result;
use crate::formats::wav::RATE;
use crate::machine::tape::{Alphabet, Block, Segment, Tape};

const T_STATES: u64 = 3_500_000;
const NOTHING_FOUND: &str = "no Spectrum block can be heard in it";

impl TapeFile {
    /// Only a little of it is in memory at once.
    pub fn of_wav(input: impl Read + Seek) -> Result<Self> {
        let mut wav = Wav::open(input)?;
        let recovered = recover(&mut wav)?;
        match wav.failure {
            Some(error) => Err(format!("it cannot be read: {error}").into()),
            None if !recovered.has_data => Err(NOTHING_FOUND.into()),
            None => Self::of_recovered(recovered, TapeFormat::Wav),
        }
    }

    /// It is pulses already, so a loader may well understand one in which no block is found.
    pub(super) fn of_csw(file: &[u8]) -> Result<Self> {
        Self::of_recovered(recover(&mut Csw::read(file)?)?, TapeFormat::Csw)
    }

    fn of_recovered(mut recovered: Recovered, format: TapeFormat) -> Result<Self> {
        if recovered.blocks.is_empty() {
            return Err(NOTHING_FOUND.into());
        }
        let mut file =
            Self::read(&[tzx::MAGIC, &[1, 20], &recovered.tzx].concat(), TapeFormat::Tzx)?;
        for (heard, block) in recovered.blocks.iter().zip(&mut file.tape.blocks) {
            if let Some(bytes) = &heard.bytes {
                block.bytes = Some(bytes[..].into());
            }
        }
        for (at, header) in headers_with_no_data(&file.tape) {
            let what = header.kind.describe(&header.name, header.length.into());
            recovered.blocks[at].damage.get_or_insert(format!("the data of {what} is lost").into());
        }
        let mut warnings = Vec::new();
        for (number, heard) in (1_u32..).zip(&recovered.blocks) {
            let mut fault = heard.damage.clone();
            if heard.bytes.is_some() {
                fault.get_or_insert("its checksum is wrong, or is of its loader's own kind".into());
            }
            warnings
                .extend(fault.map(|it| it.within(format!("block {number}, at {}", heard.start))));
        }
        Ok(Self { format, warnings, heard: recovered.blocks, ..file })
    }

    /// A TZX may have sound in place of blocks. This is the tape that is heard when such a one is played.
    pub fn as_heard(&self) -> Option<Self> {
        let is_sound = |segment: &Segment| match segment {
            Segment::Coded { alphabet: Alphabet::Table { most_pulses, .. }, .. } => {
                *most_pulses == 1
            }
            other => matches!(other, Segment::Csw { .. }),
        };
        let has_sound = |block: &Block| block.bytes.is_none() && block.signal.iter().any(is_sound);
        if self.format != TapeFormat::Tzx || !self.tape.blocks.iter().any(has_sound) {
            return None;
        }
        let mut lengths = Vec::new();
        let mut start = 0;
        for (_, end) in edges(&self.tape).ok()? {
            let end = end * u64::from(PULSE_RATE) / T_STATES;
            csw::push_pulse(&mut lengths, (end - start) as u32);
            start = end;
        }
        let recovered =
            recover(&mut Csw::new(lengths, PULSE_RATE)).ok().filter(|it| it.has_data)?;
        let heard = Self::of_recovered(recovered, TapeFormat::Csw).ok()?;
        let tape = Tape { models: self.tape.models.clone(), ..heard.tape };
        Some(Self {
            tape,
            added_ay: self.added_ay,
            joystick: self.joystick,
            uses_mouse: self.uses_mouse,
            ..heard
        })
    }
}

/// Each with its block's index. A protected game may follow a header with a block of its own kind,
/// but only the ROM can load its first program.
fn headers_with_no_data(tape: &Tape) -> Vec<(usize, Header)> {
    let blocks = tape.blocks.iter().enumerate();
    let blocks: Vec<_> = blocks.filter_map(|(at, it)| Some((at, it.bytes.as_deref()?))).collect();
    let lone = |(index, &(at, bytes)): (usize, &(usize, &[u8]))| {
        let header = Header::of(bytes)?;
        let is_program = matches!(header.kind, FileKind::Program { .. });
        let is_data =
            |next: &[u8]| next.starts_with(&[0xFF]) || !is_program && Header::of(next).is_none();
        let has_data = blocks.get(index + 1).is_some_and(|next| is_data(next.1));
        (!has_data).then_some((at, header))
    };
    blocks.iter().enumerate().filter_map(lone).collect()
}

/// Each stretch at one level, and the T-state at which it ends.
fn edges(tape: &Tape) -> Result<impl Iterator<Item = (bool, u64)>> {
    const MOST_MINUTES: u64 = 60;
    /// More than an hour of the fastest loader's.
    const MOST_PULSES: usize = 60_000_000;
    let mut length = 0;
    for (index, (_, pulse)) in tape.levels().enumerate() {
        length += u64::from(pulse);
        if length > MOST_MINUTES * 60 * T_STATES || index > MOST_PULSES {
            return Err(
                format!("it plays for more than the limit of {MOST_MINUTES} minutes").into()
            );
        }
    }
    let mut pulses = tape.levels().filter(|it| it.1 > 0).peekable();
    let mut time = 0;
    Ok(std::iter::from_fn(move || {
        let level = pulses.peek()?.0;
        while let Some((_, length)) = pulses.next_if(|it| it.0 == level) {
            time += u64::from(length);
        }
        Some((level, time))
    }))
}

/// A loud square wave in 8 bits, with its edges softened so that they fall between samples.
pub fn write_wav(tape: &Tape) -> Result<Vec<u8>> {
    const LOUDNESS: f64 = 115.0;
    /// A player may swallow the start of a sound, or cut off its end.
    const SILENCE: u32 = RATE / 2;
    let spec = WavSpec {
        channels: 1,
        sample_rate: RATE,
        bits_per_sample: 8,
        sample_format: SampleFormat::Int,
    };
    let mut file = Cursor::new(Vec::new());
    let mut writer = WavWriter::new(&mut file, spec).expect("memory can be written to");
    let mut write = |level: f64| {
        writer.write_sample((level * LOUDNESS) as i8).expect("memory can be written to")
    };
    (0..SILENCE).for_each(|_| write(0.0));
    let mut time = 0.0;
    let mut sample = 0.0;
    let mut level = 0.0;
    for (is_high, end) in edges(tape)? {
        let end = end as f64 * f64::from(RATE) / T_STATES as f64;
        level = if is_high { 1.0 } else { -1.0 };
        while f64::floor(time) + 1.0 <= end {
            write(sample + level * (1.0 - f64::fract(time)));
            sample = 0.0;
            time = time.floor() + 1.0;
        }
        sample += level * (end - time);
        time = end;
    }
    // One more edge ends the last pulse.
    (0..SILENCE).for_each(|at| write(if at < RATE / 1000 { -level } else { 0.0 }));
    writer.finalize().expect("memory can be written to");
    Ok(file.into_inner())
}
