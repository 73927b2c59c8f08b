//! Band-limited steps. A jump in level is spread over a few samples, as a low-pass filter would
//! spread it, so that a square wave's harmonics do not fold back as noise.

use std::f64::consts::PI;
use std::sync::LazyLock;

const TAPS: usize = 32;
const PHASES: usize = 64;
/// The filter's cut-off, as a share of half the sample rate.
const CUTOFF: f64 = 0.8;

/// A Blackman-windowed sinc for each place between two samples, and for both ends.
static KERNELS: LazyLock<[[f32; TAPS]; PHASES + 1]> = LazyLock::new(|| {
    std::array::from_fn(|phase| {
        let kernel: [f64; TAPS] = std::array::from_fn(|tap| {
            let distance = tap as f64 + 1.0 - phase as f64 / PHASES as f64 - TAPS as f64 / 2.0;
            let x = PI * CUTOFF * distance;
            let turn = 2.0 * PI * distance / TAPS as f64;
            let sinc = if x == 0.0 { 1.0 } else { x.sin() / x };
            sinc * (0.42 + 0.5 * turn.cos() + 0.08 * (2.0 * turn).cos())
        });
        let area: f64 = kernel.iter().sum();
        kernel.map(|weight| (weight / area) as f32)
    })
});

#[derive(Clone, Default)]
pub struct StepSynth {
    /// How much the level changes at each coming sample.
    slopes: Vec<f32>,
    level: f32,
}

impl StepSynth {
    /// Adds a jump of `height`, `place` samples from now.
    pub fn add(&mut self, place: f64, height: f32) {
        let first = place as usize;
        let phase = (place.fract() * PHASES as f64) as f32;
        let index = (phase as usize).min(PHASES - 1);
        let early = &KERNELS[index];
        let late = &KERNELS[index + 1];
        let blend = phase - index as f32;
        if self.slopes.len() < first + TAPS {
            self.slopes.resize(first + TAPS, 0.0);
        }
        for ((slope, early), late) in self.slopes[first..].iter_mut().zip(early).zip(late) {
            *slope += height * (early + (late - early) * blend);
        }
    }

    /// Replaces `samples` with the next `count`.
    pub fn take(&mut self, count: usize, samples: &mut Vec<f32>) {
        samples.clear();
        samples.extend(self.slopes.drain(..count.min(self.slopes.len())).map(|slope| {
            self.level += slope;
            self.level
        }));
        samples.resize(count, self.level);
    }
}
