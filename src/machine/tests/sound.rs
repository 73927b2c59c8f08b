use std::f64::consts::TAU;

use crate::driver::Probes;
use crate::machine::{Ear, Mixer, Stereo};
use crate::test_support::{finish, start};

const RATE: f64 = 44_100.0;

fn recording(program: &str, frames: usize) -> Vec<f32> {
    recording_at(RATE as u32, program, frames)
}

fn recording_at(rate: u32, program: &str, frames: usize) -> Vec<f32> {
    recording_by(Mixer::new(rate), program, frames)
}

fn recording_by(mut mixer: Mixer, program: &str, frames: usize) -> Vec<f32> {
    let mut driver = start(program);
    let frame = |_| {
        driver.run(&mut Probes::default());
        mixer.mix(driver.machine(), 1.0).to_vec()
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

#[test]
fn the_ay_has_the_same_pitch_and_level_on_any_device() {
    // Channel A alone, at full volume, with a period of 252: 1,773,450 / 16 / 252 hertz.
    let program = "# machine: 128
        10 FOR i=1 TO 3: READ r,v: OUT 65533,r: OUT 49149,v: NEXT i: PAUSE 0: DATA 0,252,7,62,8,15";
    let strengths = [44_100, 8000, 11_025, 16_000, 22_050, 32_000, 96_000, 192_000].map(|rate| {
        let samples = recording_at(rate, program, 25);
        // Heard at the usual rate, it would have this pitch.
        strength(&samples[samples.len() / 2..], 439.84 * RATE / f64::from(rate))
    });
    assert!(strengths[0] > 0.1, "{strengths:?}");
    assert!(strengths.iter().all(|it| (it / strengths[0] - 1.0).abs() < 0.02), "{strengths:?}");
}

#[test]
fn the_ays_second_port_reads_high_as_an_input() {
    let program = "# machine: 128
        10 FOR m=63 TO 191 STEP 128: OUT 65533,7: OUT 49149,m
        20 OUT 65533,15: OUT 49149,42: PRINT IN 65533: NEXT m: PAUSE 0";
    assert_eq!(finish(&mut start(program), ""), ["255", "42"]);
}

#[test]
fn each_ear_hears_its_own_channels_of_both_chips() {
    // A of the first chip, and B and C of the second, at a Melodik's clock.
    let program = "# turbosound: on
        10 FOR i=1 TO 9: READ c,r,v: OUT 65533,c: OUT 65533,r: OUT 49149,v: NEXT i: PAUSE 0
        20 DATA 255,0,252,255,7,62,255,8,15,254,2,200,254,4,150,254,7,57,254,9,15,254,10,15,254,8,0";
    let heard = |ear| {
        let samples = recording_by(Mixer::for_ear(RATE as u32, ear), program, 50);
        let strength =
            |period| strength(&samples[samples.len() / 2..], 1_750_000.0 / 16.0 / period);
        [252.0, 200.0, 150.0].map(|period| strength(period) > 0.05)
    };
    assert_eq!(heard(Ear::Right(Stereo::Mono)), [true; 3]);
    let sides = |stereo| [heard(Ear::Left(stereo)), heard(Ear::Right(stereo))];
    assert_eq!(sides(Stereo::Abc), [[true, true, false], [false, true, true]]);
    assert_eq!(sides(Stereo::Acb), [[true, false, true], [false, true, true]]);
}
