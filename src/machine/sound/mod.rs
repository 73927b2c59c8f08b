//! From a frame's sound changes to samples.

mod ay;
mod steps;

pub use ay::{Ay, Ear, Stereo};

use super::Machine;
use super::frame_log::SoundChange;
use ay::AySynth;
use steps::StepSynth;

/// The speaker's swing, as a share of full scale, leaving room for the AY and for overshoot.
const SPEAKER_VOLUME: f32 = 0.5;
const TAPE_VOLUME: f32 = 0.15;
const AY_VOLUME: f32 = 0.3;
/// Slow enough to leave the lowest BEEP square, and quick enough to settle in a few frames.
const DC_CUTOFF_HERTZ: f32 = 15.0;

/// Makes one channel of band-limited sound. It must be shown each frame that is to be heard.
#[derive(Clone)]
pub struct Mixer {
    /// Samples for each second of emulated time.
    rate: f64,
    steps: StepSynth,
    /// The speaker's and the tape's levels, once a first frame has shown them.
    levels: Option<(f32, f32)>,
    ear: Ear,
    /// One for each chip.
    synths: Vec<AySynth>,
    /// The share of a sample that the last frame left over.
    carried: f64,
    dc: f32,
    samples: Vec<f32>,
}

impl Mixer {
    pub fn new(rate: u32) -> Self {
        Self::for_ear(rate, Ear::Left(Stereo::Mono))
    }

    pub fn for_ear(rate: u32, ear: Ear) -> Self {
        Self {
            rate: rate.into(),
            steps: StepSynth::default(),
            levels: None,
            ear,
            synths: Vec::new(),
            carried: 0.0,
            dc: 0.0,
            samples: Vec::new(),
        }
    }

    /// The samples of the frame that `machine` has just completed, between -1 and 1. A `stretch`
    /// just off 1 makes a few more or fewer, to keep in step with a sound card's clock.
    pub fn mix(&mut self, machine: &Machine, stretch: f64) -> &[f32] {
        let timing = machine.model().timing();
        let changes = &machine.devices.log.sound;
        let per_t_state = self.rate * stretch / f64::from(timing.hertz);
        let start = self.carried;
        let place = |at: u32| start + f64::from(at) * per_t_state;
        let end = place(timing.frame);
        self.carried = end.fract();

        // A loaded state can differ from the last frame with no change logged, so end as it ends.
        let tape = SoundChange::Tape { high: machine.devices.deck.sounds_high() };
        let closing = [machine.devices.speaker(), tape].map(|change| (timing.frame, change));
        let levels = self.levels.get_or_insert_with(|| opening_levels(machine));
        for &(at, change) in changes.iter().chain(&closing) {
            let (old, new) = match change {
                SoundChange::Speaker { ear, mic } => (&mut levels.0, speaker_level(ear, mic)),
                SoundChange::Tape { high } => (&mut levels.1, f32::from(high) * TAPE_VOLUME),
                SoundChange::Ay { .. } => continue,
            };
            if new != *old {
                self.steps.add(place(at), new - std::mem::replace(old, new));
            }
        }
        self.steps.take(end as usize, &mut self.samples);

        if let Some(hertz) = machine.devices.ay_hertz() {
            self.synths.retain(|synth| synth.hertz == hertz);
            for (index, ay) in machine.devices.ay_chips().enumerate() {
                if index == self.synths.len() {
                    self.synths.push(AySynth::new(hertz, self.rate as usize, self.ear));
                }
                let writes = changes.iter().filter_map(|&(at, change)| match change {
                    SoundChange::Ay { chip, register, value } if usize::from(chip) == index => {
                        Some((place(at) as usize, register, value))
                    }
                    _ => None,
                });
                self.synths[index].add_frame(writes, ay, AY_VOLUME, &mut self.samples);
            }
        }
        self.remove_dc();
        &self.samples
    }

    fn remove_dc(&mut self) {
        let pull = std::f32::consts::TAU * DC_CUTOFF_HERTZ / self.rate as f32;
        for sample in &mut self.samples {
            let offset = *sample - self.dc;
            // Snapping ends the decay, which would otherwise stall or go denormal.
            self.dc = if offset.abs() < 1e-4 { *sample } else { self.dc + offset * pull };
            *sample = offset.clamp(-1.0, 1.0);
        }
    }
}

/// From the voltages measured on an issue 3 board.
fn speaker_level(ear: bool, mic: bool) -> f32 {
    SPEAKER_VOLUME * [[0.0, 0.095], [0.958, 1.0]][usize::from(ear)][usize::from(mic)]
}

/// Whatever level the sound starts at counts as silence, so that it opens without a click.
fn opening_levels(machine: &Machine) -> (f32, f32) {
    match machine.devices.speaker() {
        SoundChange::Speaker { ear, mic } if machine.devices.log.sound.is_empty() => {
            (speaker_level(ear, mic), 0.0)
        }
        _ => (0.0, 0.0),
    }
}
