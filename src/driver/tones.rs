//! The pitches that a program has played.

use crate::machine::{Machine, Model, SoundChange};

/// Fewer cycles than this are a click.
const SHORTEST_TONE: u32 = 3;
const MOST_TONES: usize = 1024;

#[derive(Clone, Default)]
pub struct Tones {
    /// In hertz, each once.
    pub heard: Vec<f64>,
    /// The speaker's, as a 48K would play them. BEEP counts T-states, so a faster clock is sharp.
    as_written: Vec<f64>,
    is_high: bool,
    /// A run of cycles of one length: when it began, when its last cycle ended, and how many.
    run: Option<(u64, u64, u32)>,
}

impl Tones {
    pub fn has(&self, hertz: f64) -> bool {
        self.heard.iter().chain(&self.as_written).any(|it| (it - hertz).abs() <= hertz / 100.0)
    }

    pub(super) fn listen(&mut self, machine: &Machine) {
        let timing = machine.model().timing();
        let frame_start = (machine.devices.frames - 1) * u64::from(timing.frame);
        for &(at, change) in &machine.devices.log.sound {
            if let SoundChange::Speaker { ear, .. } = change
                && ear != std::mem::replace(&mut self.is_high, ear)
                && ear
            {
                self.rise(frame_start + u64::from(at), timing.hertz);
            }
        }
        if let Some(hertz) = machine.devices.ay_hertz() {
            let pitches = machine.devices.ay_chips().flat_map(|ay| ay.pitches(hertz));
            pitches.for_each(|pitch| note(&mut self.heard, pitch));
        }
    }

    fn rise(&mut self, time: u64, clock_hertz: u32) {
        let (start, last, cycles) = self.run.unwrap_or((time, time, 0));
        let period = (time - last) as f64;
        let usual = (last - start) as f64 / f64::from(cycles);
        // Contention makes a cycle up to a dozen T-states longer or shorter.
        let is_steady = (period - usual).abs() <= usual / 200.0 + 16.0;
        let (start, cycles) =
            if is_steady { (start, cycles + 1) } else { (last, u32::from(time > last)) };
        self.run = Some((start, time, cycles));
        if cycles >= SHORTEST_TONE {
            let pitch = |clock: u32| f64::from(clock) * f64::from(cycles) / (time - start) as f64;
            note(&mut self.heard, pitch(clock_hertz));
            note(&mut self.as_written, pitch(Model::Spectrum48.timing().hertz));
        }
    }
}

fn note(pitches: &mut Vec<f64>, hertz: f64) {
    let is_new = !pitches.iter().any(|known| (known - hertz).abs() < hertz / 1000.0);
    if is_new && pitches.len() < MOST_TONES {
        pitches.push(hertz);
    }
}
