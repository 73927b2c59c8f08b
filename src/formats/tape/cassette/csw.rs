//! CSW: a square wave, as the number of samples in each pulse. Each is a byte, or a zero and four bytes.

use std::ops::Range;

use super::sound::{MOST_HOURS, Sound};
use crate::formats::MOST_BYTES;
use crate::formats::bytes::{Bytes, Result, inflate};

pub const MAGIC: &[u8] = b"Compressed Square Wave\x1A";
/// The place of one pulse in so many is noted. It is even, so each of those has the same level.
const STRIDE: usize = 256;
/// In seconds. So long after an edge, and before the next, every filter has settled.
const SETTLING: f64 = 0.2;

pub struct Csw {
    lengths: Vec<u8>,
    /// That of the lengths.
    own_rate: u32,
    /// A pulse's first sample, and its offset.
    places: Vec<(u64, usize)>,
    samples: u64,
    /// Five bytes may stand for hours of these.
    silences: Vec<Range<f64>>,
}

/// Each pulse's samples, and the offset after it.
fn pulses(lengths: &[u8], mut offset: usize) -> impl Iterator<Item = (u64, usize)> {
    std::iter::from_fn(move || {
        let (samples, size) = match *lengths.get(offset..)? {
            [0, a, b, c, d, ..] => (u32::from_le_bytes([a, b, c, d]), 5),
            [samples, ..] => (samples.into(), 1),
            [] => return None,
        };
        offset += size;
        Some((samples.into(), offset))
    })
}

pub fn push_pulse(lengths: &mut Vec<u8>, samples: u32) {
    match u8::try_from(samples) {
        Ok(short @ 1..) => lengths.push(short),
        _ => lengths.extend([0].into_iter().chain(samples.to_le_bytes())),
    }
}

impl Csw {
    pub fn read(file: &[u8]) -> Result<Self> {
        let mut bytes = Bytes::new(file);
        let [.., major, minor] = bytes.array::<25>()?;
        let (rate, compression) = match major {
            1 => (bytes.u16()?.into(), bytes.array::<5>()?[0]),
            2 => {
                let [rate, _] = bytes.longs()?;
                let [compression, _, extension, ..] = bytes.array::<19>()?;
                bytes.take(extension.into())?;
                (rate, compression)
            }
            _ => {
                return Err(format!(
                    "it is CSW {major}.{minor:02}, and typein reads versions 1 and 2"
                )
                .into());
            }
        };
        let place = format!("the pulses, at offset {}", bytes.offset);
        let lengths = match compression {
            _ if rate == 0 => return Err("at offset 25: its sample rate is 0".into()),
            _ if bytes.is_empty() => Vec::new(),
            1 => bytes.rest().into(),
            2 => inflate(bytes.rest(), MOST_BYTES).map_err(|it| it.within(place))?,
            _ => return Err(format!("its compression, {compression}, is unknown").into()),
        };
        Ok(Self::new(lengths, rate))
    }

    pub fn new(lengths: Vec<u8>, own_rate: u32) -> Self {
        let mut places = vec![(0, 0)];
        let mut samples = 0;
        let mut silences = Vec::new();
        let time = |samples: u64| samples as f64 / f64::from(own_rate);
        for (count, (length, offset)) in (1..).zip(pulses(&lengths, 0)) {
            // A longer recording is refused.
            if time(length) > 3.0 * SETTLING && time(samples) < MOST_HOURS * 3600.0 {
                silences.push(time(samples) + SETTLING..time(samples + length) - SETTLING);
            }
            samples += length;
            if count % STRIDE == 0 {
                places.push((samples, offset));
            }
        }
        Self { lengths, own_rate, places, samples, silences }
    }

    /// How many of its own samples a frame is.
    fn scale(&self) -> f64 {
        f64::from(self.own_rate) / self.rate()
    }
}

impl Sound for Csw {
    fn rate(&self) -> f64 {
        self.own_rate.clamp(22_050, 87_500).into()
    }

    fn channels(&self) -> usize {
        1
    }

    fn frames(&self) -> u64 {
        (self.samples as f64 / self.scale()).ceil() as u64
    }

    fn silences(&self) -> &[Range<f64>] {
        &self.silences
    }

    fn read(&mut self, first: u64, count: usize) -> Vec<f32> {
        let scale = self.scale();
        let frame_at = |sample: u64| (sample as f64 / scale).ceil() as u64;
        let (mut end, offset) =
            self.places[self.places.partition_point(|it| frame_at(it.0) <= first) - 1];
        let mut levels = Vec::with_capacity(count);
        for ((length, _), level) in
            pulses(&self.lengths, offset).zip([0.5, -0.5].into_iter().cycle())
        {
            end += length;
            levels.resize(frame_at(end).saturating_sub(first).min(count as u64) as usize, level);
            if levels.len() == count {
                break;
            }
        }
        levels
    }
}
