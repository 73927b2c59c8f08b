//! typein's speed as a multiple of Fuse's, on the same snapshots.
//!
//! It needs Linux, `fuse-sdl`, and the repositories that docs/figures.md names in `TYPEIN_PUBLIC`.
//! Both sides are measured in processor time, in turns. A breakpoint would slow Fuse down, so its
//! progress is read from outside: the ROM's FRAMES counter, in our own child's memory.

use std::fs::{self, File};
use std::io::{Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::thread::sleep;
use std::time::Duration;

use typein::{Model, Options, Spectrum};

const TURNS: usize = 5;
const FRAMES_A_TURN: u64 = 15_000;
const FRAMES: u16 = 23672;
const PROG: u16 = 23635;

const MODELS: [Model; 9] = [
    Model::Spectrum48,
    Model::Spectrum128,
    Model::Spectrum16,
    Model::Plus2,
    Model::Plus2A,
    Model::Plus3,
    Model::Pentagon,
    Model::Tc2048,
    Model::Ts2068,
];
const OUR_WORK: [&str; 2] = ["benches/workloads/busy.bas", "benches/workloads/sieve.bas"];
/// Each of these runs for ever with no key, and lets the ROM count frames.
const REAL_WORK: [(&str, &str); 6] = [
    ("nodeus/white-stars-zx-basic-demo", "bas/polar.bas"),
    ("nodeus/white-stars-zx-basic-demo", "bas/color tunnel.bas"),
    ("nodeus/white-stars-zx-basic-demo", "bas/moving lines.bas"),
    ("yonailo/spectrum-basic", "01-PACMAN.BAS"),
    ("yonailo/spectrum-basic", "19-SQUASH.BAS"),
    ("chernandezba/zesarux-extras", "extras/media/spectrum/rainbow/nirvana/nirvana.tap"),
];
/// Fuse's options for the ROMs that it does not find by itself. The last stands in for TR-DOS.
const ROM_OPTIONS: [&str; 6] = [
    "--rom-pentagon-0",
    "128-0.rom",
    "--rom-pentagon-1",
    "128-1.rom",
    "--rom-pentagon-2",
    "48.rom",
];

fn main() {
    let Some(public) = std::env::var_os("TYPEIN_PUBLIC").map(PathBuf::from) else {
        return println!("The race with Fuse is left out, because TYPEIN_PUBLIC is not set.");
    };
    let roms = public.join("speccytools/fuse/roms");
    for file in fs::read_dir(&roms).expect("Fuse's ROMs are in TYPEIN_PUBLIC") {
        typein::add_rom(&fs::read(file.unwrap().path()).unwrap());
    }
    let mut races = Vec::new();
    for model in MODELS {
        // The sieve is at an address that a 16K lacks.
        let works = if model == Model::Spectrum16 { &OUR_WORK[..1] } else { &OUR_WORK };
        races.extend(works.iter().map(|work| (model, PathBuf::from(work))));
    }
    for model in [Model::Spectrum48, Model::Spectrum128] {
        races.extend(
            REAL_WORK.map(|(repository, path)| (model, public.join(repository).join(path))),
        );
    }
    println!("{:<32}{:>10}{:>10}{:>8}", "frames a millisecond", "typein", "Fuse", "ratio");
    for (model, work) in races {
        let [ours, theirs] = race(model, &work, &roms).map(|speed| speed / 1000.0);
        let name = format!("{model}, {}", work.file_name().unwrap().display());
        println!("{name:<32}{ours:>10.1}{theirs:>10.1}{:>8.2}", ours / theirs);
    }
}

/// Our frames a second and Fuse's, from the turn with the median ratio.
fn race(model: Model, work: &Path, roms: &Path) -> [f64; 2] {
    let mut spectrum = Options::default().model(model).load(work).unwrap();
    spectrum.wait_frames(1000).unwrap();
    let folder = tempfile::tempdir().unwrap();
    let snapshot = folder.path().join("work.szx");
    spectrum.save(&snapshot).unwrap();
    // A Fuse that is left to run so fast can crash, on some programs in most turns.
    let turn = |_| Some([our_speed(&snapshot), Fuse::start(&snapshot, roms).speed(&spectrum)?]);
    let mut turns: Vec<[f64; 2]> = (0..20 * TURNS).filter_map(turn).take(TURNS).collect();
    assert_eq!(turns.len(), TURNS, "Fuse does not run {}", work.display());
    turns.sort_by(|a, b| (a[0] / a[1]).total_cmp(&(b[0] / b[1])));
    turns[TURNS / 2]
}

fn our_speed(snapshot: &Path) -> f64 {
    let mut spectrum = Spectrum::load(snapshot).unwrap();
    let (counted, began) = (word(&spectrum, FRAMES), processor_seconds("self"));
    spectrum.wait_frames(FRAMES_A_TURN).unwrap();
    let seconds = processor_seconds("self") - began;
    // The ROM misses frames during a BEEP. Fuse is measured by that count, so we are too.
    let counted = word(&spectrum, FRAMES).wrapping_sub(counted);
    assert!((FRAMES_A_TURN / 4..=FRAMES_A_TURN).contains(&counted.into()), "{counted} frames");
    f64::from(counted) / seconds
}

fn word(spectrum: &Spectrum, address: u16) -> u16 {
    u16::from_le_bytes([spectrum.peek(address), spectrum.peek(address + 1)])
}

fn processor_seconds(process: &str) -> f64 {
    // The kernel brings our own figure up to date when we give way.
    std::thread::yield_now();
    let figures = fs::read_to_string(format!("/proc/{process}/schedstat")).unwrap();
    figures.split(' ').next().unwrap().parse::<f64>().unwrap() / 1e9
}

struct Fuse(Child);

impl Fuse {
    /// It draws one frame in fifty, and makes no sound.
    fn start(snapshot: &Path, roms: &Path) -> Self {
        let child = Command::new("fuse-sdl")
            .args(["--no-sound", "--speed", "1000000", "--rate", "50"])
            .args(ROM_OPTIONS)
            .arg(snapshot)
            .current_dir(roms)
            .env("SDL_VIDEODRIVER", "dummy")
            .env("HOME", snapshot.parent().unwrap())
            .stdin(Stdio::null())
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .spawn();
        Self(child.expect("fuse-sdl is installed"))
    }

    /// Frames a second. Its RAM is found by the first bytes of the program in `spectrum`.
    fn speed(&self, spectrum: &Spectrum) -> Option<f64> {
        sleep(Duration::from_millis(500));
        let (process, program) = (self.0.id().to_string(), word(spectrum, PROG));
        let mark: Vec<u8> = (program..program + 16).map(|address| spectrum.peek(address)).collect();
        let marks = self.find(&mark)?;
        let sample = || -> Option<(f64, Vec<u32>)> {
            let count = |&at: &u64| {
                let bytes = self.read(at - u64::from(program - FRAMES), 3)?;
                Some(u32::from_le_bytes([bytes[0], bytes[1], bytes[2], 0]))
            };
            Some((processor_seconds(&process), marks.iter().map(count).collect::<Option<_>>()?))
        };
        let (began, before) = sample()?;
        sleep(Duration::from_millis(800));
        let (ended, after) = sample()?;
        let counted = after.iter().zip(before).map(|(now, then)| now.saturating_sub(then)).max()?;
        (counted > 0).then(|| f64::from(counted) / (ended - began))
    }

    /// Each place of `mark` in its writable memory.
    fn find(&self, mark: &[u8]) -> Option<Vec<u64>> {
        let maps = fs::read_to_string(format!("/proc/{}/maps", self.0.id())).ok()?;
        let mut places = Vec::new();
        for line in maps.lines().filter(|line| line.contains(" rw")) {
            let mut bounds = line.split(['-', ' ']).map(|it| u64::from_str_radix(it, 16).ok());
            let (start, end) = (bounds.next()??, bounds.next()??);
            if end - start < 64 << 20 {
                let bytes = self.read(start, (end - start) as usize)?;
                places.extend(
                    (start..)
                        .zip(bytes.windows(mark.len()))
                        .filter(|it| it.1 == mark)
                        .map(|it| it.0),
                );
            }
        }
        Some(places)
    }

    fn read(&self, address: u64, length: usize) -> Option<Vec<u8>> {
        let (mut memory, mut bytes) =
            (File::open(format!("/proc/{}/mem", self.0.id())).ok()?, vec![0; length]);
        memory.seek(SeekFrom::Start(address)).ok()?;
        memory.read_exact(&mut bytes).ok().map(|()| bytes)
    }
}

impl Drop for Fuse {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}
