//! From the sound of a cassette to a TZX.
//!
//! 1. `pilots` goes through the sound once, and finds each steady tone.
//! 2. `blocks` listens to what follows each tone, in one of the ways of `bits` and through some of the
//!    filters of `sound`. It tries others until it has a block that is clear and whose checksum holds.
//! 3. Each block is written as a standard or a turbo block. Any other sound is kept as its pulses, for
//!    a custom loader to make what it can of.

mod bits;
mod blocks;
pub mod csw;
mod pilots;
mod sound;
pub mod wav;

use std::fmt;

pub use sound::Sound;

use crate::formats::bytes::{Fault, Result, deflate, words};
use crate::machine::tape::parity;
use bits::Edges;
use blocks::{BlockReader, Hearing};
use pilots::{Pilot, STRETCH, Survey};
use sound::{Filter, MOST_HOURS, Mix, Signal};

/// Far more than two hours of real blocks. Each tone may have to be listened to a hundred times.
const MOST_TONES: usize = 5000;
const T_STATES: f64 = 3_500_000.0;
/// That of the pulses which are kept as they are.
pub const PULSE_RATE: u32 = 140_000;
/// A TZX may have twice as many bytes of them.
const MOST_PULSE_BYTES: usize = 16 << 20;

/// Seconds from the start of a recording.
#[derive(Clone, Copy)]
pub struct Time(pub f64);

impl fmt::Display for Time {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let tenths = (self.0 * 10.0) as u64;
        write!(f, "{}:{:02}.{}", tenths / 600, tenths / 10 % 60, tenths % 10)
    }
}

/// What a recording says of a block, beside its bytes.
pub struct HeardBlock {
    pub start: Time,
    /// The offsets of the bytes that were hard to make out.
    pub unclear: Vec<usize>,
    pub damage: Option<Fault>,
    /// What could be made of a block that is kept as its pulses.
    pub bytes: Option<Vec<u8>>,
}

#[derive(Default)]
pub struct Recovered {
    /// The blocks of a TZX, without its header.
    pub tzx: Vec<u8>,
    /// One for each of those.
    pub blocks: Vec<HeardBlock>,
    /// Whether any block is surely a Spectrum's.
    pub has_data: bool,
}

struct Found {
    pilot: Pilot,
    hearing: Hearing,
    /// What its header says that its length is.
    expected: Option<usize>,
}

pub fn recover(sound: &mut dyn Sound) -> Result<Recovered> {
    if sound.frames() as f64 / sound.rate() > MOST_HOURS * 3600.0 {
        return Err(format!("it is over the limit of {MOST_HOURS} hours for a recording").into());
    }
    let survey = Survey::of(sound);
    if survey.pilots.len() > MOST_TONES {
        return Err(format!("it is over the limit of {MOST_TONES} tones for a recording").into());
    }
    let found = find_blocks(sound, &survey);
    let mut writer = Writer {
        sound,
        survey: &survey,
        recovered: Recovered::default(),
        speed: 1.0,
        pulse_bytes: 0,
    };
    let first = found.first().map(|it| &it.pilot);
    if let Some(span) = writer.loud_span(0.0, first.map_or(survey.length, |it| it.start), first) {
        writer.pulses(span, first, first.map_or(survey.length, |it| it.start));
    }
    for (index, block) in found.iter().enumerate() {
        let end = block.hearing.end;
        let next = found.get(index + 1).map(|it| it.pilot.start);
        let loud = writer.loud_span(end, next.unwrap_or(survey.length), Some(&block.pilot));
        if block.is_custom() {
            let span = (block.pilot.start, loud.map_or(end + 0.01, |it| it.1));
            writer.pulses(span, Some(&block.pilot), next.unwrap_or(survey.length)).bytes =
                Some(block.hearing.bytes.clone());
            continue;
        }
        writer.block(block, loud.map(|it| it.0).or(next).map_or(1.0, |it| it - end));
        if let Some(span) = loud {
            writer.pulses(span, Some(&block.pilot), next.unwrap_or(survey.length));
        }
    }
    Ok(writer.recovered)
}

fn find_blocks(sound: &mut dyn Sound, survey: &Survey) -> Vec<Found> {
    let mut reader = BlockReader::new(sound);
    let mut found: Vec<Found> = Vec::new();
    // The last tone that led to nothing. It may be the start of a pilot that has a drop-out in it.
    let mut broken: Option<Pilot> = None;
    // The end of the last run of bits that was no block.
    let mut passed = 0.0;
    for (index, &(mut pilot)) in survey.pilots.iter().enumerate() {
        let last = found.last().map(|it| &it.hearing);
        // A run of equal bits is a tone too.
        if last.is_some_and(|it| (pilot.start + pilot.end) / 2.0 < it.end)
            || !pilot.is_long() && pilot.end < passed
        {
            continue;
        }
        let header =
            last.filter(|it| it.is_header() && it.is_whole() && pilot.start < it.end + 10.0);
        let expected =
            header.map(|it| usize::from(u16::from_le_bytes([it.bytes[12], it.bytes[13]])) + 2);
        let next = survey.pilots[index + 1..].iter().find(|it| it.is_like(&pilot) && it.is_long());
        let hearing =
            reader.read(&pilot, next.map_or(survey.length, |it| it.start) + 0.01, expected);
        let start = broken
            .filter(|it| it.is_like(&pilot) && pilot.start < it.end + 0.5)
            .map_or(pilot.start, |it| it.start);
        passed = hearing.as_ref().filter(|it| it.bytes.len() > 64).map_or(passed, |it| it.end);
        let block = hearing.map(|hearing| Found { pilot, hearing, expected });
        match block.filter(Found::is_block) {
            Some(mut block) => {
                if block.is_standard() {
                    block.pilot.start = start;
                }
                found.push(block);
                broken = None;
            }
            None => {
                pilot.start = start;
                broken = Some(pilot);
            }
        }
    }
    found
}

impl Found {
    fn is_standard(&self) -> bool {
        let [zero, one] = self.hearing.pulses;
        self.pilot.is_near_roms()
            && (0.91..1.1).contains(&((zero + one) / (3.0 * bits::ZERO * self.pilot.pulse)))
    }

    /// What is not sure to be a block is better kept as pulses.
    fn is_block(&self) -> bool {
        let Hearing { bytes, pulses, .. } = &self.hearing;
        let has_own_pilot = (pulses[1] / self.pilot.pulse - 1.0).abs() > 0.1;
        let is_long = self.pilot.is_long() && bytes.len() >= 8;
        self.hearing.is_whole() && bytes.len() > 2 && (has_own_pilot || self.is_standard())
            || is_long && (self.is_standard() || has_own_pilot && self.hearing.is_clear())
    }

    /// It was heard clearly, but is not made as the ROM's are. Only its loader knows what in it matters.
    fn is_custom(&self) -> bool {
        let is_like_roms = self.is_standard() && matches!(self.hearing.bytes[0], 0x00 | 0xFF);
        self.hearing.is_clear() && !self.hearing.is_whole() && !is_like_roms
    }

    fn damage(&self) -> Option<Fault> {
        let Hearing { bytes, unclear, .. } = &self.hearing;
        let length = bytes.len();
        let cause = match (self.expected, unclear.first()) {
            (Some(expected), _) if length < expected && bytes[0] == 0xFF => {
                format!("it is cut short after {} of its {} bytes", length - 1, expected - 2)
            }
            _ if self.hearing.is_whole() => return None,
            (_, Some(first)) => format!(
                "{} of its bytes are unclear, the first at offset {}",
                unclear.len(),
                first.saturating_sub(1)
            ),
            (_, None) => "its checksum is wrong".into(),
        };
        Some(cause.into())
    }
}

struct Writer<'a> {
    sound: &'a mut dyn Sound,
    survey: &'a Survey,
    recovered: Recovered,
    /// The tape's, as the last standard block showed it.
    speed: f64,
    pulse_bytes: usize,
}

fn milliseconds(seconds: f64) -> u16 {
    (seconds * 1000.0).round() as u16
}

impl Writer<'_> {
    fn block(&mut self, found: &Found, pause: f64) {
        let Found { pilot, hearing, .. } = found;
        let damage = found.damage();
        let mut bytes = hearing.bytes.clone();
        // In no file that is made of it may a damaged block load as if it were whole.
        if damage.is_some() && parity(&bytes) == 0 {
            bytes[hearing.bytes.len() - 1] ^= 0xFF;
        }
        let length = (bytes.len() as u32).to_le_bytes();
        let pause = milliseconds(pause).to_le_bytes();
        let header = if found.is_standard() && bytes.len() <= 0xFFFF {
            self.speed = pilot.speed();
            [&[0x10], &pause[..], &length[..2]].concat()
        } else {
            let [first, second] = hearing.sync;
            let pulses = [pilot.pulse, first, second, hearing.pulses[0], hearing.pulses[1]];
            let pulses = words(&pulses.map(|it| (it * self.speed * T_STATES).round() as u16));
            let count = ((pilot.end - pilot.start) / pilot.pulse) as u16;
            [&[0x11], &pulses[..], &count.to_le_bytes(), &[8], &pause, &length[..3]].concat()
        };
        self.recovered.has_data |= damage.is_none() || found.is_standard();
        self.recovered.tzx.extend([header, bytes].concat());
        self.recovered.blocks.push(HeardBlock {
            start: Time(pilot.start),
            unclear: hearing.unclear.clone(),
            bytes: None,
            damage,
        });
    }

    /// The part of a gap that has sound about as loud as a pilot in it.
    fn loud_span(&self, from: f64, to: f64, near: Option<&Pilot>) -> Option<(f64, f64)> {
        const LEAST_STRETCHES: usize = 6;
        let channel = near.map_or(0, |it| it.channel);
        let levels = &self.survey.levels[channel];
        let stretch = |time: f64| ((time / STRETCH) as usize).min(levels.len() - 1);
        let reference = match near {
            Some(pilot) => levels[stretch((pilot.start + pilot.end) / 2.0)],
            None => levels.iter().copied().fold(0.0, f32::max),
        };
        // A block's short pulses are partly outside the band in which levels are measured.
        let is_loud = |&at: &usize| levels[at] > 0.25 * reference;
        let inside = stretch(from) + 2..stretch(to);
        let first = inside.clone().find(is_loud)?;
        let last = inside.clone().rfind(is_loud)?;
        let quietest = self.survey.quietest[channel];
        let count = inside.filter(|&at| is_loud(&at) && levels[at] > 2.5 * quietest).count();
        let start = if first <= stretch(from) + 2 { from } else { (first - 1) as f64 * STRETCH };
        (count >= LEAST_STRETCHES).then_some((start, to.min((last + 2) as f64 * STRETCH)))
    }

    /// As a CSW block. The next block is at `next`.
    fn pulses(
        &mut self,
        (start, end): (f64, f64),
        near: Option<&Pilot>,
        next: f64,
    ) -> &mut HeardBlock {
        const LONGEST_PULSE: f64 = 0.05;
        let mix = Mix::Channel(near.map_or(0, |it| it.channel));
        let mut lengths = Vec::new();
        let mut count = 0_u32;
        // It says whether there is room for more.
        let mut push = |seconds: f64| {
            let length = seconds * self.speed * f64::from(PULSE_RATE);
            csw::push_pulse(&mut lengths, (length.round() as u32).max(1));
            count += 1;
            self.pulse_bytes + lengths.len() < MOST_PULSE_BYTES
        };
        let silences = self.sound.silences().iter().filter(|it| start < it.start && it.end < end);
        let silences: Vec<_> = silences.cloned().collect();
        let mut from = start;
        for silence in silences.into_iter().chain(std::iter::once(end..end)) {
            let filters = |rate| vec![Filter::high_pass(100.0 / rate)];
            let mut edges = Edges::new(Signal::new(self.sound, mix, from, filters), from);
            while edges.time < silence.start && push(edges.pulse(LONGEST_PULSE).0) {}
            if !silence.is_empty() && !push(silence.end - edges.time) {
                break;
            }
            from = silence.end;
        }
        self.pulse_bytes += lengths.len();
        let fields = [
            &milliseconds(next - end).to_le_bytes(),
            &PULSE_RATE.to_le_bytes()[..3],
            &[2],
            &count.to_le_bytes(),
        ];
        let block = [fields.concat(), deflate(&lengths)].concat();
        self.recovered
            .tzx
            .extend([&[0x18], &(block.len() as u32).to_le_bytes()[..], &block].concat());

        let is_lost = |it: &&Pilot| {
            let is_another = near.is_none_or(|near| near.is_like(it) && near.end != it.end);
            // A protected loader's pilot is often shorter than the ROM's, and followed by no plain sync.
            it.end - it.start > 1.5 && is_another && (start..end).contains(&it.end)
        };
        let lost = self.survey.pilots.iter().find(is_lost).map(|it| Time(it.end));
        let damage = lost.map(|it| {
            format!("no bytes could be made out after the pilot tone that ends at {it}").into()
        });
        self.recovered.blocks.push_mut(HeardBlock {
            start: Time(start),
            unclear: Vec::new(),
            damage,
            bytes: None,
        })
    }
}
