//! One pass over a whole recording, to find each steady tone that may be a block's pilot.

use super::sound::{Filter, Mix, Sound, mixed};
use crate::sorting::Sorting;

/// The ROM, too, wants 256 pulses.
const LEAST_CYCLES: u32 = 128;
/// The survey keeps one level for each stretch of this many seconds.
pub const STRETCH: f64 = 0.05;

/// Times are in seconds.
#[derive(Clone, Copy, Debug)]
pub struct Pilot {
    pub start: f64,
    pub end: f64,
    /// The length of a pulse, near the end.
    pub pulse: f64,
    pub channel: usize,
    /// How much its cycles differ, as a share of their length.
    pub jitter: f64,
}

pub struct Survey {
    /// In order, and apart.
    pub pilots: Vec<Pilot>,
    /// For each channel, the level of each stretch, among the frequencies that loaders use.
    pub levels: Vec<Vec<f32>>,
    /// The least of those.
    pub quietest: Vec<f32>,
    pub length: f64,
}

/// Follows one channel.
struct Listener {
    filters: [Filter; 3],
    last_sample: f32,
    last_rise: f64,
    cycles: u32,
    tone: Pilot,
    found: Vec<Pilot>,
    levels: Vec<f32>,
}

impl Survey {
    pub fn of(sound: &mut dyn Sound) -> Self {
        /// A pilot needs no higher rate, and most of the time goes on this pass.
        const ENOUGH: f64 = 11_025.0;
        let channels = sound.channels();
        let step = ((sound.rate() / ENOUGH) as usize).max(1);
        let rate = sound.rate() / step as f64;
        let mut listeners: Vec<_> =
            (0..channels).map(|channel| Listener::new(channel, rate as f32)).collect();
        let mut done = 0;
        for stretch in 1.. {
            let count = (f64::from(stretch) * STRETCH * rate) as usize - done;
            let silences = sound.silences();
            let next =
                silences.get(silences.partition_point(|it| it.end < f64::from(stretch) * STRETCH));
            if next.is_some_and(|it| it.start <= done as f64 / rate) {
                listeners.iter_mut().for_each(|it| it.levels.push(0.0));
                done += count;
                continue;
            }
            let frames = sound.read((done * step) as u64, count * step);
            for (channel, listener) in listeners.iter_mut().enumerate() {
                listener.hear(mixed(&frames, channels, Mix::Channel(channel), step), done, rate);
            }
            done += frames.len() / channels / step;
            if frames.len() < count * step * channels {
                break;
            }
        }
        listeners.iter_mut().for_each(Listener::end_tone);
        let mut pilots: Vec<Pilot> = listeners.iter().flat_map(|it| it.found.clone()).collect();
        pilots.order_by(|a, b| a.start.total_cmp(&b.start));
        // Of two channels that have one tone, the one that follows it further knows where it ends.
        pilots.dedup_by(|next, last| {
            let overlaps = next.start < last.end && last.is_like(next);
            let is_steadier = next.end > last.end - 0.01 && next.jitter < last.jitter;
            if overlaps && (is_steadier || next.end > last.end + 0.01) {
                *last = Pilot { start: last.start, ..*next };
            }
            overlaps
        });
        let levels: Vec<_> = listeners.into_iter().map(|it| it.levels).collect();
        let quietest =
            levels.iter().map(|it| it.iter().copied().fold(f32::MAX, f32::min)).collect();
        Self { pilots, levels, quietest, length: done as f64 / rate }
    }
}

impl Pilot {
    pub fn is_long(&self) -> bool {
        self.end - self.start > 0.5
    }

    /// Of the tape, if this is the ROM's pilot.
    pub fn speed(&self) -> f64 {
        2168.0 / 3_500_000.0 / self.pulse
    }

    pub fn is_near_roms(&self) -> bool {
        (0.8..1.22).contains(&self.speed())
    }

    pub fn is_like(&self, other: &Self) -> bool {
        (self.pulse / other.pulse - 1.0).abs() < 0.1
    }
}

impl Listener {
    fn new(channel: usize, rate: f32) -> Self {
        // Hum is below this band, and most of any hiss is above it.
        let high_pass = Filter::high_pass(450.0 / rate);
        Self {
            filters: [high_pass, high_pass, Filter::low_pass(1100.0 / rate)],
            last_sample: 0.0,
            last_rise: 0.0,
            cycles: 0,
            tone: Pilot { start: 0.0, end: 0.0, pulse: 0.0, channel, jitter: 0.0 },
            found: Vec::new(),
            levels: Vec::new(),
        }
    }

    /// `first` is the number of the first of the samples.
    fn hear(&mut self, mut samples: Vec<f32>, first: usize, rate: f64) {
        self.filters.iter_mut().for_each(|filter| filter.apply(&mut samples));
        self.levels
            .push(samples.iter().map(|it| it.abs()).sum::<f32>() / samples.len().max(1) as f32);
        for (index, sample) in (first..).zip(samples) {
            if self.last_sample < 0.0 && sample >= 0.0 {
                self.rise((index as f64 - f64::from(sample / (sample - self.last_sample))) / rate);
            }
            self.last_sample = sample;
        }
    }

    fn rise(&mut self, time: f64) {
        let pulse = (time - self.last_rise) / 2.0;
        let tone = &mut self.tone;
        // The ROM's longest bit is 21% shorter than its pilot.
        let difference = (pulse / tone.pulse - 1.0).abs();
        if difference < 0.16 {
            self.cycles += 1;
            let weight = 1.0 / f64::from(self.cycles.min(32));
            tone.pulse += weight * (pulse - tone.pulse);
            tone.jitter += weight * (difference - tone.jitter);
            tone.end = time;
        } else {
            self.end_tone();
            self.tone = Pilot { start: self.last_rise, end: time, pulse, jitter: 0.0, ..self.tone };
            self.cycles = 1;
        }
        self.last_rise = time;
    }

    fn end_tone(&mut self) {
        /// In seconds. The ROM's pulse is 0.0006.
        const PULSES: std::ops::Range<f64> = 0.000_12..0.001_2;
        if self.cycles >= LEAST_CYCLES && PULSES.contains(&self.tone.pulse) {
            self.found.push(self.tone);
        }
    }
}
