//! Sound that can be read from any place, and the filters that it is heard through.

use std::f32::consts::{PI, SQRT_2};
use std::ops::Range;

pub const MOST_HOURS: f64 = 2.0;

/// A recording. It may be far larger than memory, and any part of it may be wanted again.
pub trait Sound {
    /// Frames a second.
    fn rate(&self) -> f64;
    fn channels(&self) -> usize;
    fn frames(&self) -> u64;
    /// Up to `count` frames from `first`, each with a sample for every channel. It has none after the end.
    fn read(&mut self, first: u64, count: usize) -> Vec<f32>;
    /// In seconds and in order, the stretches that are known to be silent without being read.
    fn silences(&self) -> &[Range<f64>] {
        &[]
    }
}

/// What to listen to.
#[derive(Clone, Copy, PartialEq)]
pub enum Mix {
    Channel(usize),
    /// The first channel, and this many times the second. One may be wired the other way round.
    Both(f32),
}

/// A filter of one or two poles.
#[derive(Clone, Copy)]
pub struct Filter {
    forward: [f32; 3],
    back: [f32; 2],
    state: [f32; 2],
}

impl Filter {
    /// Each frequency is a fraction of the rate.
    pub fn low_pass(corner: f32) -> Self {
        let k = Self::warped(corner);
        Self::two_poles(k, [k * k, 2.0 * k * k, k * k])
    }

    pub fn high_pass(corner: f32) -> Self {
        Self::two_poles(Self::warped(corner), [1.0, -2.0, 1.0])
    }

    /// It gives back treble that has been lost below its corner.
    pub fn brighten(corner: f32) -> Self {
        Self::one_pole(Self::warped(corner), [1.0, -1.0])
    }

    /// It gives back bass that has been lost above its corner.
    pub fn darken(corner: f32) -> Self {
        let k = Self::warped(corner);
        Self::one_pole(k, [k, k])
    }

    fn warped(corner: f32) -> f32 {
        (PI * corner.min(0.45)).tan()
    }

    fn one_pole(k: f32, [now, last]: [f32; 2]) -> Self {
        let scale = 1.0 + k;
        Self {
            forward: [now / scale, last / scale, 0.0],
            back: [(k - 1.0) / scale, 0.0],
            state: [0.0; 2],
        }
    }

    /// A Butterworth filter.
    fn two_poles(k: f32, forward: [f32; 3]) -> Self {
        let scale = 1.0 + SQRT_2 * k + k * k;
        let back = [2.0 * (k * k - 1.0) / scale, (1.0 - SQRT_2 * k + k * k) / scale];
        Self { forward: forward.map(|it| it / scale), back, state: [0.0; 2] }
    }

    pub fn apply(&mut self, samples: &mut [f32]) {
        /// It keeps silence from fading into numbers so small that arithmetic on them is slow.
        const FLOOR: f32 = 1e-20;
        let [mut first, mut second] = self.state;
        for sample in samples {
            let output = self.forward[0] * *sample + first;
            first = self.forward[1] * *sample + second - self.back[0] * output;
            second = self.forward[2] * *sample - self.back[1] * output + FLOOR;
            *sample = output;
        }
        self.state = [first, second];
    }
}

/// A mix of a sound through some filters, which is read as it is needed. Times are in seconds.
pub struct Signal<'a> {
    sound: &'a mut dyn Sound,
    mix: Mix,
    filters: Vec<Filter>,
    /// How many frames make one sample.
    step: usize,
    rate: f64,
    /// The sum of all the samples before each one, so that any stretch's is one subtraction.
    sums: Vec<f64>,
    /// The sample that `sums` begins at.
    first: u64,
    pub has_ended: bool,
}

impl<'a> Signal<'a> {
    /// How many samples are read at once, and how many at least are kept to look back at.
    const CHUNK: usize = 1 << 13;
    const KEPT: usize = 1 << 15;

    /// `filters` makes them for a rate.
    pub fn new(
        sound: &'a mut dyn Sound,
        mix: Mix,
        from: f64,
        filters: impl Fn(f32) -> Vec<Filter>,
    ) -> Self {
        /// No loader's pulses need a higher rate.
        const ENOUGH: f64 = 44_100.0;
        /// The filters have settled after this long.
        const RUN_UP: f64 = 0.05;
        let step = ((sound.rate() / ENOUGH) as usize).max(1);
        let rate = sound.rate() / step as f64;
        let first = ((from - RUN_UP) * rate) as u64;
        Self {
            sound,
            mix,
            filters: filters(rate as f32),
            step,
            rate,
            sums: vec![0.0],
            first,
            has_ended: false,
        }
    }

    pub fn sample_length(&self) -> f64 {
        1.0 / self.rate
    }

    /// The mean level between two times. After the end it is 0.
    pub fn mean(&mut self, from: f64, to: f64) -> f32 {
        ((self.sum_until(to) - self.sum_until(from)) / ((to - from) * self.rate)) as f32
    }

    fn sum_until(&mut self, time: f64) -> f64 {
        let place = time * self.rate;
        while place + 3.0 >= (self.first + self.sums.len() as u64) as f64 && !self.has_ended {
            self.read_more();
        }
        let place = (place - self.first as f64).max(1.0);
        let index = place as usize;
        let Some(&[a, b, c, d]) = self.sums.get(index - 1..index + 3) else {
            return self.sums[self.sums.len() - 1];
        };
        // A cubic through four sums follows the wave even where a pulse is only two samples long.
        let x = place - index as f64;
        b + 0.5 * x * (c - a + x * (2.0 * a - 5.0 * b + 4.0 * c - d + x * (3.0 * (b - c) + d - a)))
    }

    fn read_more(&mut self) {
        if self.sums.len() > 2 * Self::KEPT {
            self.sums.drain(..Self::KEPT);
            self.first += Self::KEPT as u64;
        }
        let next = self.first + self.sums.len() as u64 - 1;
        let frames = self.sound.read(next * self.step as u64, Self::CHUNK * self.step);
        let mut samples = mixed(&frames, self.sound.channels(), self.mix, self.step);
        self.has_ended = samples.len() < Self::CHUNK;
        self.filters.iter_mut().for_each(|filter| filter.apply(&mut samples));
        let mut sum = self.sums[self.sums.len() - 1];
        self.sums.extend(samples.into_iter().map(|sample| {
            sum += f64::from(sample);
            sum
        }));
    }

    pub fn is_past_end(&self, time: f64) -> bool {
        self.has_ended && time * self.rate >= (self.first + self.sums.len() as u64) as f64
    }
}

/// One sample for each `step` frames.
pub fn mixed(frames: &[f32], channels: usize, mix: Mix, step: usize) -> Vec<f32> {
    let sample = |frame: &[f32]| match mix {
        Mix::Channel(channel) => frame[channel],
        Mix::Both(weight) => frame[0] + weight * frame[1],
    };
    let mean = |some: &[f32]| some.chunks_exact(channels).map(sample).sum::<f32>() / step as f32;
    frames.chunks_exact(channels * step).map(mean).collect()
}
