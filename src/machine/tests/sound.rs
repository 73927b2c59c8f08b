use std::f64::consts::TAU;

use crate::driver::Probes;
use crate::machine::Mixer;
use crate::test_support::start;

const RATE: f64 = 44_100.0;

fn recording(program: &str, frames: usize) -> Vec<f32> {
    let (mut driver, mut mixer) = (start(program), Mixer::new(RATE as u32));
    let frame = |_| {
        driver.frame(&mut Probes::default());
        mixer.mix(&driver.machine, 1.0).to_vec()
    };
    (0..frames).flat_map(frame).collect()
}

/// The amplitude at one frequency, through a Hann window.
fn strength(samples: &[f32], hertz: f64) -> f64 {
    let length = samples.len() as f64;
    let sum = |wave: fn(f64) -> f64| -> f64 {
        (0..)
            .zip(samples)
            .map(|(at, &it)| {
                f64::from(it)
                    * (1.0 - (TAU * f64::from(at) / length).cos())
                    * wave(TAU * hertz * f64::from(at) / RATE)
            })
            .sum()
    };
    2.0 * sum(f64::sin).hypot(sum(f64::cos)) / length
}

fn pitch(samples: &[f32], near: f64) -> f64 {
    let candidates = (-100..=100).map(|step| near * (1.0 + f64::from(step) / 2000.0));
    candidates.map(|it| (strength(samples, it), it)).max_by(|a, b| a.0.total_cmp(&b.0)).unwrap().1
}

#[test]
fn beep_0_is_middle_c_with_no_offset_and_silence_after() {
    let samples = recording("10 BEEP 1,0", 100);
    let tone = &samples[10_000..40_000];
    assert!((pitch(tone, 260.0) / 261.63 - 1.0).abs() < 0.005);
    assert!(strength(tone, 261.63) > 0.2 && strength(tone, 0.0) < 0.001);
    assert!(samples[0] == 0.0 && samples[70_000..].iter().all(|sample| sample.abs() < 1e-4));
    assert_eq!(samples.len(), (100.0 * 69_888.0 / 3.5e6 * RATE) as usize);
}

#[test]
fn harmonics_above_half_the_rate_do_not_fold_back() {
    let samples = recording("10 BEEP 1,54", 45);
    let tone = &samples[8_000..12_000];
    let hertz = pitch(tone, 5_920.0);
    // A bare square wave would put its fifth harmonic there, at a fifth of the strength.
    assert!(strength(tone, RATE - 5.0 * hertz) < strength(tone, hertz) / 300.0);
}

#[test]
fn play_sounds_the_ay_at_concert_pitch() {
    let samples = recording("# machine: 128\n10 PLAY \"9a\"", 60);
    let tone = &samples[15_000..40_000];
    assert!(
        (pitch(tone, 440.0) / 440.0 - 1.0).abs() < 0.015
            && strength(tone, pitch(tone, 440.0)) > 0.05
    );
}
