//! typein beside the `z80` crate and rustzx-core, on the same work. Machines are noisy, so the
//! contestants take turns, and each ratio is the median over the turns.

mod rivals;
mod scaling;

use std::hint::black_box;
use std::time::Instant;

use rivals::{BareZ80, Rustzx};
use typein::Spectrum;

const TURNS: usize = 9;
const FRAMES_PER_SECOND: f64 = 50.08;

trait Contestant {
    fn run(&mut self, frames: u64);
    fn peek(&self, address: u16) -> u8;

    fn word(&self, address: u16) -> u16 {
        u16::from_le_bytes([self.peek(address), self.peek(address + 1)])
    }
}

struct Headless(Spectrum);
struct Watched(Spectrum);

impl Contestant for Headless {
    fn run(&mut self, frames: u64) {
        self.0.wait_frames(frames).unwrap();
    }

    fn peek(&self, address: u16) -> u8 {
        self.0.peek(address)
    }
}

impl Contestant for Watched {
    fn run(&mut self, frames: u64) {
        let mut samples = 0;
        self.0
            .play(frames, |picture, sound| samples += black_box((picture, sound)).1.len() as u64)
            .unwrap();
        assert!(samples > frames * 870);
    }

    fn peek(&self, address: u16) -> u8 {
        self.0.peek(address)
    }
}

struct Work {
    name: &'static str,
    listing: &'static str,
    frames: u64,
    /// The address of a word that counts the work done.
    counter: u16,
}

const BUSY: Work = Work {
    name: "busy BASIC",
    listing: include_str!("../workloads/busy.bas"),
    frames: 3000,
    counter: 65_000,
};
const SIEVE: Work = Work {
    name: "machine code",
    listing: include_str!("../workloads/sieve.bas"),
    frames: 3000,
    counter: 65_000,
};
const PAUSE: Work = Work {
    name: "pause.bas",
    listing: include_str!("../workloads/pause.bas"),
    frames: 6000,
    counter: 23_672,
};

fn main() {
    println!(
        "{:<42}{:>10}{:>10}{:>9}{:>8}",
        "times real time", "typein", "rival", "ratio", "target"
    );
    for (work, target) in [(BUSY, 1.6), (SIEVE, 1.6), (PAUSE, 100.0)] {
        let (spectrum, snapshot) = started(&work);
        let mut rival = BareZ80::new(&spectrum, &snapshot);
        race(&work, "headless, z80 crate", target, [&mut Headless(spectrum), &mut rival]);
    }
    for work in [BUSY, SIEVE] {
        let (spectrum, snapshot) = started(&work);
        let work = Work { frames: 1000, ..work };
        race(
            &work,
            "drawn and heard, rustzx",
            8.0,
            [&mut Watched(spectrum), &mut Rustzx::new(snapshot)],
        );
    }
    scaling::report();
}

/// The work under way, and the same as an SNA for the rivals.
fn started(work: &Work) -> (Spectrum, Vec<u8>) {
    let mut spectrum = Spectrum::load_listing(work.listing).unwrap();
    spectrum.wait_frames(100).unwrap();
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("work.sna");
    spectrum.save(&path).unwrap();
    (spectrum, std::fs::read(path).unwrap())
}

fn race(work: &Work, manner: &str, target: f64, mut contestants: [&mut dyn Contestant; 2]) {
    let turns: Vec<[f64; 2]> = (0..TURNS)
        .map(|_| contestants.each_mut().map(|it| seconds(|| it.run(work.frames))))
        .collect();

    // With no contention, the `z80` crate gets through up to a quarter more in the same frames.
    let [ours, theirs] = contestants.each_ref().map(|it| f64::from(it.word(work.counter)));
    assert!(
        ours > 10.0 && (0.95..1.25).contains(&(theirs / ours)),
        "{}: {ours} against {theirs}",
        work.name
    );
    assert!(work.listing != SIEVE.listing || contestants.iter().all(|it| it.word(65_002) == 564));

    let speed = |who: usize| {
        work.frames as f64 / FRAMES_PER_SECOND / median(turns.iter().map(|turn| turn[who]))
    };
    let ratio = median(turns.iter().map(|[ours, theirs]| theirs / ours));
    println!(
        "{:<42}{:>10.0}{:>10.0}{ratio:>9.2}{target:>8}",
        format!("{}, {manner}", work.name),
        speed(0),
        speed(1)
    );
}

fn seconds(work: impl FnOnce()) -> f64 {
    let start = Instant::now();
    work();
    start.elapsed().as_secs_f64()
}

fn median(values: impl Iterator<Item = f64>) -> f64 {
    let mut values: Vec<f64> = values.collect();
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}
