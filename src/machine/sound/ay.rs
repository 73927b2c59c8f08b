//! The AY-3-8912: its registers, which are part of the machine, and its sound, which is not.

use aym::{AY_REGISTER_COUNT, AyMode, AymBackend, AymPrecise, SoundChip};

use super::steps::StepSynth;
use crate::machine::SoundChange;

const MIXER: usize = 7;
const VOLUMES: usize = 8;
const ENVELOPE_SHAPE: usize = 13;
const PORT_A: usize = 14;
/// The 8912 has no pins for this one, so as an input it reads high.
const PORT_B: usize = 15;
/// The synthesizer cannot keep up with the chip's clock below about 28 kHz. For a slower device
/// it runs at a multiple of the rate, at least this, and its sound is filtered down.
const LEAST_RATE: usize = 44_100;
/// The bits that each register has.
const MASKS: [u8; 16] = [255, 15, 255, 15, 255, 15, 31, 255, 31, 31, 31, 255, 255, 15, 255, 255];

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Ay {
    pub selected: u8,
    pub registers: [u8; 16],
}

impl Ay {
    /// The pitch, in hertz, of each channel that is sounding a tone.
    pub fn pitches(&self, hertz: u32) -> impl Iterator<Item = f64> {
        let is_sounding = |channel: &usize| {
            self.registers[MIXER] >> channel & 1 == 0 && self.registers[VOLUMES + channel] != 0
        };
        (0..3).filter(is_sounding).map(move |channel| {
            let period = u16::from_le_bytes([
                self.registers[2 * channel],
                self.registers[2 * channel + 1] & 15,
            ]);
            f64::from(hertz) / 16.0 / f64::from(period.max(1))
        })
    }

    pub(in crate::machine) fn is_at_port_a(&self) -> bool {
        usize::from(self.selected & 15) == PORT_A
    }

    /// `pins` are the levels on its I/O port.
    pub(in crate::machine) fn read(&self, pins: u8) -> u8 {
        match usize::from(self.selected & 15) {
            PORT_A if self.registers[MIXER] & 0x40 == 0 => pins,
            PORT_A => pins & self.registers[PORT_A],
            PORT_B if self.registers[MIXER] & 0x80 == 0 => 0xFF,
            register => self.registers[register] & MASKS[register],
        }
    }

    pub fn is_sounding(&self) -> bool {
        self.registers[VOLUMES..][..3] != [0; 3]
    }

    /// Writes the selected register, and says so if that can be heard, as if it were the first chip.
    pub fn write(&mut self, value: u8) -> Option<SoundChange> {
        let register = usize::from(self.selected & 15);
        let value = value & MASKS[register];
        let changed = std::mem::replace(&mut self.registers[register], value) != value;
        let audible = register < AY_REGISTER_COUNT && (changed || register == ENVELOPE_SHAPE);
        audible.then_some(SoundChange::Ay { chip: 0, register: register as u8, value })
    }
}

/// Where an AY's three channels are heard, from left to right.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, strum::EnumString, strum::Display)]
#[strum(serialize_all = "lowercase", ascii_case_insensitive)]
pub enum Stereo {
    #[default]
    Mono,
    Abc,
    Acb,
}

/// One side of the sound.
#[derive(Clone, Copy)]
pub enum Ear {
    Left(Stereo),
    Right(Stereo),
}

pub struct AySynth {
    chip: AymPrecise,
    /// What `chip` was last told.
    registers: [Option<u8>; AY_REGISTER_COUNT],
    pub hertz: u32,
    ear: Ear,
    rate: usize,
    /// How many of the chip's samples make one of the device's.
    oversampling: usize,
    filter: StepSynth,
    level: f32,
    filtered: Vec<f32>,
}

/// The chip's model cannot be copied, so a clone starts its tones and its envelope afresh.
impl Clone for AySynth {
    fn clone(&self) -> Self {
        Self::new(self.hertz, self.rate, self.ear)
    }
}

impl AySynth {
    pub fn new(hertz: u32, rate: usize, ear: Ear) -> Self {
        // Only the left of its sound is used, so the right ear gets the channels in reverse.
        let mode = match ear {
            Ear::Left(Stereo::Mono) | Ear::Right(Stereo::Mono) => AyMode::Mono,
            Ear::Left(Stereo::Abc) => AyMode::ABC,
            Ear::Right(Stereo::Abc) => AyMode::CBA,
            Ear::Left(Stereo::Acb) => AyMode::ACB,
            Ear::Right(Stereo::Acb) => AyMode::BCA,
        };
        let oversampling = LEAST_RATE.div_ceil(rate.max(1));
        Self {
            chip: AymPrecise::new(SoundChip::AY, mode, hertz as usize, rate * oversampling),
            registers: [None; AY_REGISTER_COUNT],
            hertz,
            ear,
            rate,
            oversampling,
            filter: StepSynth::default(),
            level: 0.0,
            filtered: Vec::new(),
        }
    }

    /// Adds a frame's sound to `samples`. Each of `writes` is a sample's index, a register and a
    /// value; `ay` is the chip at the frame's end.
    pub fn add_frame(
        &mut self,
        writes: impl Iterator<Item = (usize, u8, u8)> + Clone,
        ay: &Ay,
        volume: f32,
        samples: &mut [f32],
    ) {
        // A loaded state, or a frame that was not heard, leaves registers that the chip never got.
        for (register, &value) in (0..).zip(&ay.registers[..AY_REGISTER_COUNT]) {
            let is_stale = self.registers[usize::from(register)] != Some(value);
            if is_stale && !writes.clone().any(|write| write.1 == register) {
                self.write(register, value);
            }
        }
        let mut writes = writes.peekable();
        for (index, sample) in samples.iter_mut().enumerate() {
            while let Some((_, register, value)) = writes.next_if(|write| write.0 <= index) {
                self.write(register, value);
            }
            for part in 0..self.oversampling {
                let level = self.chip.next_sample().left as f32 * volume;
                if self.oversampling == 1 {
                    *sample += level;
                } else if level != self.level {
                    let place = index as f64 + part as f64 / self.oversampling as f64;
                    self.filter.add(place, level - std::mem::replace(&mut self.level, level));
                }
            }
        }
        self.filter.take(samples.len(), &mut self.filtered);
        samples.iter_mut().zip(&self.filtered).for_each(|(sample, level)| *sample += level);
        writes.for_each(|(_, register, value)| self.write(register, value));
    }

    fn write(&mut self, register: u8, value: u8) {
        self.registers[usize::from(register)] = Some(value);
        self.chip.write_register(register, value & MASKS[usize::from(register)]);
    }
}
