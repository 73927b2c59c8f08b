//! How well pictures are read, and how quickly, beside Tesseract.
//!
//! `TYPEIN_PICTURES` may name a folder of real pictures, each with its lines in a `.txt` beside it.
//! `TYPEIN_SEEDS` is how many pictures of each kind to make.

#[path = "../tests/command/scan/generator/mod.rs"]
#[allow(dead_code, unused_imports, reason = "the tests use the rest")]
mod generator;

use std::path::Path;
use std::process::Command;
use std::{env, fs};

use generator::{
    Camera, Kind, Random, Score, Sheet, Typeface, jpeg, listed, picture, png, wrapped,
};
use image::imageops;

const TYPEIN: &str = env!("CARGO_BIN_EXE_typein");
/// The tests have the seeds below this.
const FIRST_SEED: u64 = 1000;

fn main() {
    let folder = tempfile::tempdir().unwrap();
    let names = ["tic-tac-toe", "3d-tic-tac-toe", "3d-tic-tac-toe-plus"];
    let programs =
        names.map(|name| listed(&fs::read_to_string(format!("programs/{name}.bas")).unwrap()));
    let seeds = env::var("TYPEIN_SEEDS").map_or(12, |it| it.parse().unwrap());
    println!(
        "{:<24}{:>8}{:>10}{:>16}{:>16}{:>12}",
        "", "lines", "right", "wrong, doubted", "right, doubted", "Tesseract"
    );

    for kind in [Kind::Screen, Kind::FlatScan, Kind::Photograph, Kind::DaisyWheel, Kind::DotMatrix]
    {
        let mut tally = Tally::default();
        for seed in FIRST_SEED..FIRST_SEED + seeds {
            let (picture, lines) = picture(kind, &programs[seed as usize % 3], 80, seed);
            let path = folder.path().join("page");
            fs::write(&path, if kind == Kind::Screen { png(&picture) } else { jpeg(&picture) })
                .unwrap();
            tally.add(&path, &lines);
        }
        tally.print(&format!("{kind:?}"));
    }
    if let Some(real) = env::var_os("TYPEIN_PICTURES") {
        let mut paths: Vec<_> = fs::read_dir(real).unwrap().map(|it| it.unwrap().path()).collect();
        paths.sort();
        for path in paths.iter().filter(|it| it.extension().is_some_and(|it| it != "txt")) {
            let lines = fs::read_to_string(path.with_extension("txt")).unwrap();
            let mut tally = Tally::default();
            tally.add(path, &lines.lines().map(String::from).collect::<Vec<_>>());
            tally.print(&path.file_name().unwrap().to_string_lossy());
        }
    }
    time_a_photograph(&folder.path().join("large.jpg"), &programs[2]);
}

#[derive(Default)]
struct Tally {
    ours: Score,
    /// None if Tesseract is not installed.
    theirs: Option<usize>,
}

impl Tally {
    fn add(&mut self, picture: &Path, lines: &[String]) {
        let ours =
            Command::new(TYPEIN).args(["scan", "--format", "json"]).arg(picture).output().unwrap();
        self.ours.add(lines, &String::from_utf8_lossy(&ours.stdout));
        // It knows nothing of wrapping, so a line counts if it is there at all, whatever its spaces.
        let squeezed = |text: &str| text.split_whitespace().collect::<String>();
        if let Ok(theirs) =
            Command::new("tesseract").arg(picture).arg("-").env("OMP_THREAD_LIMIT", "1").output()
        {
            let text = squeezed(&String::from_utf8_lossy(&theirs.stdout));
            *self.theirs.get_or_insert(0) +=
                lines.iter().filter(|it| text.contains(&squeezed(it))).count();
        }
    }

    fn print(&self, name: &str) {
        let Score { printed, right, right_but_doubted, wrong, wrong_and_doubted } = self.ours;
        let share = |part: usize, whole: usize| {
            format!("{:.1}%", 100.0 * part as f64 / whole.max(1) as f64)
        };
        println!(
            "{name:<24}{printed:>8}{:>10}{:>16}{:>16}{:>12}",
            share(right, printed),
            format!("{wrong_and_doubted} of {wrong}"),
            share(right_but_doubted, right),
            self.theirs.map_or("-".into(), |it| share(it, printed)),
        );
    }
}

/// Three full columns, in a colour JPEG of 3000 by 4000 pixels. GNU time measures both programs.
fn time_a_photograph(path: &Path, program: &[String]) {
    let random = &mut Random(FIRST_SEED);
    let sheet = Sheet::magazine_page(&wrapped(program, 32)[..330], 3, Typeface::Rom, random);
    let camera = Camera { pitch: 24.0, tilt: 3.0, paper: 0.9, ink: 0.15, ..Camera::phone(random) };
    let picture = imageops::resize(&camera.take(&sheet, random), 3000, 4000, imageops::Triangle);
    image::DynamicImage::from(picture).into_rgb8().save(path).unwrap();

    println!("\n{:<24}{:>8}{:>10}", "12 megapixels", "seconds", "peak MB");
    let path = path.to_str().unwrap();
    for (name, command) in
        [("typein", [TYPEIN, "scan", path]), ("Tesseract", ["tesseract", path, "-"])]
    {
        let timed = Command::new("time")
            .args(["-f", "%e %M"])
            .args(command)
            .env("OMP_THREAD_LIMIT", "1")
            .output();
        let Some(timed) = timed.ok().filter(|it| it.status.success()) else { continue };
        let report = String::from_utf8_lossy(&timed.stderr);
        let (seconds, kilobytes) = report.lines().last().unwrap().split_once(' ').unwrap();
        println!("{name:<24}{seconds:>8}{:>10}", kilobytes.parse::<u64>().unwrap() / 1024);
    }
}
