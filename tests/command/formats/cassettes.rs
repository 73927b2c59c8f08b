//! Tapes as sound.

use std::f32::consts::TAU;
use std::io::Write;

use serde_json::Value;

use super::tapes::zipped;
use crate::common::Folder;

const RATE: u32 = 44_100;

/// `a.tap` and `a.wav` are a program of 40 lines.
fn with_program() -> Folder {
    let lines: String =
        (1..=40).map(|line| format!("{line} PRINT AT 0,0;\"line {line}\"\n")).collect();
    let folder = Folder::with(&[("a.bas", &lines)]);
    folder.typein_each(&["convert a.bas a.tap --autostart", "convert a.tap a.wav"]).gives(0, &[]);
    folder
}

/// Those of a WAV that typein has written.
fn samples(folder: &Folder, name: &str) -> Vec<f32> {
    folder.read(name)[44..].iter().map(|&it| (f32::from(it) - 128.0) / 128.0).collect()
}

/// `width` is the bytes of a sample, and 4 means a float.
fn wav(rate: u32, channels: u16, width: u16, samples: &[f32]) -> Vec<u8> {
    let encoding: u16 = if width == 4 { 3 } else { 1 };
    let frame = channels * width;
    let rates = [rate, rate * u32::from(frame)].map(u32::to_le_bytes).concat();
    let format = [
        [encoding, channels].map(u16::to_le_bytes).concat(),
        rates,
        [frame, 8 * width].map(u16::to_le_bytes).concat(),
    ];
    let stored = |level: &f32| match width {
        4 => level.to_le_bytes().to_vec(),
        _ => ((level * i32::MAX as f32) as i32).to_le_bytes()[4 - usize::from(width)..].to_vec(),
    };
    // It has a chunk of an odd length, and no lengths, as if its recorder had been stopped.
    let start =
        [b"RIFF\0\0\0\0WAVEJUNK\x01\0\0\0..fmt \x10\0\0\0", &format.concat()[..], b"data\0\0\0\0"];
    start.concat().into_iter().chain(samples.iter().flat_map(stored)).collect()
}

fn hiss(seed: &mut u32) -> f32 {
    *seed = seed.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
    (*seed >> 8) as f32 / (1 << 23) as f32 - 1.0
}

#[test]
fn a_tape_comes_back_from_its_sound_and_runs() {
    let folder = with_program();
    folder.write("a.zip", zipped(&[("README", b"Side A"), ("side", &folder.read("a.wav"))]));
    for name in ["a.wav", "a.zip"] {
        folder.typein(&format!("{name} --headless")).gives(0, &["line 40"]);
    }
    folder.typein_each(&["convert a.wav b.tzx", "convert b.tzx b.tap"]).gives(0, &[]);
    assert_eq!(folder.read("b.tap"), folder.read("a.tap"));
    folder.typein("info a.wav").gives(
        0,
        &["WAV tape, 2 blocks", "0:00.5  standard, header: Program \"a\"", "checksum ok"],
    );
    let info: Value = serde_json::from_str(&folder.typein("info a.wav --format json").out).unwrap();
    // Half a second, 8063 pulses of 2168 T-states, a header, and a second.
    assert!((info[0]["blocks"][1]["time"].as_f64().unwrap() - 6.59).abs() < 0.03);
}

#[test]
fn a_worn_recording_is_recovered_whatever_its_form() {
    let folder = with_program();
    let clean = samples(&folder, "a.wav");
    for (rate, channels, width, speed) in
        [(22_050, 1, 2, 0.9), (96_000, 2, 3, 1.1), (48_000, 3, 4, 1.0)]
    {
        let mut worn = Vec::new();
        let (mut seed, mut place, mut muffled) = (1, 0.0, [0.0; 2]);
        while let Some(&[before, after]) =
            clean.get(place as usize..).and_then(<[f32]>::first_chunk)
        {
            let seconds = place as f32 / RATE as f32;
            let share = 1.0 - (-TAU * 1200.0 / rate as f32).exp();
            muffled[0] +=
                share * (before + (after - before) * f64::fract(place) as f32 - muffled[0]);
            muffled[1] += share * (muffled[0] - muffled[1]);
            worn.extend((1..channels).map(|_| 0.3 * hiss(&mut seed)));
            worn.push(
                0.1 - 0.02 * (muffled[1] + (TAU * 50.0 * seconds).sin() + 0.1 * hiss(&mut seed)),
            );
            place +=
                f64::from(speed * (1.0 + 0.04 * (3.0 * seconds).sin()) * RATE as f32 / rate as f32);
        }
        folder.write("worn.wav", wav(rate, channels, width, &worn));
        assert_eq!(folder.typein("convert worn.wav b.tap").gives(0, &[]).err, "");
        assert_eq!(folder.read("b.tap"), folder.read("a.tap"), "{rate}");
    }
}

#[test]
fn a_damaged_program_is_listed_as_far_as_it_goes_and_marked() {
    let folder = with_program();
    let mut sound = samples(&folder, "a.wav");
    sound[12 * RATE as usize..][..RATE as usize / 20].fill(0.0);
    folder.write("b.wav", wav(RATE, 1, 2, &sound));
    folder.typein("convert b.wav b.bas").gives(1, &["block 2, at 0:06.5", "not whole"]);
    let listing = folder.text("b.bas");
    assert!(
        listing.contains("# doubt: this program is damaged") && listing.contains("\"line 15\"")
    );
    assert!(listing.find("the recording is damaged here") > listing.find("\"line 15\""));
    folder.typein("check b.wav").gives(2, &["block 2"]);
    folder.typein("convert b.wav b.tap").gives(1, &["could not be recovered"]);
    folder.typein("b.tap --headless").gives(1, &["Tape loading error"]);

    folder.write("c.wav", wav(RATE, 1, 2, &samples(&folder, "a.wav")[6 * RATE as usize..]));
    folder.typein("convert c.wav -").gives(1, &["its header is missing", "\"line 40\""]);
}

#[test]
fn a_turbo_block_keeps_its_timing_and_other_sound_its_pulses() {
    let folder = with_program();
    let timing = [1500_u16, 400, 400, 450, 900, 3000].map(u16::to_le_bytes).concat();
    let data: Vec<u8> = (0..=255).collect();
    let turbo = [&[0x11], &timing[..], &[8, 0xE8, 3, 0, 1, 0], &data].concat();
    let pure_data = [
        &[0x14],
        &[700_u16, 2100].map(u16::to_le_bytes).concat()[..],
        &[8, 0xE8, 3, 0, 1, 0],
        &data,
    ]
    .concat();
    folder.typein("convert a.tap a.tzx").gives(0, &[]);
    folder.write("a.tzx", [folder.read("a.tzx"), turbo, pure_data].concat());
    folder
        .typein_each(&["convert a.tzx b.wav", "convert b.wav b.tzx", "convert b.wav out/"])
        .gives(0, &[]);
    folder
        .typein("info b.tzx")
        .gives(0, &["4 blocks", "turbo, flag 0, 254 bytes", "CSW recording"]);
    assert_eq!(folder.read("out/03-headerless.bin"), data[1..255]);
    let tzx = folder.read("b.tzx");
    let bits = &tzx[tzx.windows(256).position(|it| it == data).unwrap() - 12..];
    let [zero, one] = [0, 2].map(|at| u16::from_le_bytes([bits[at], bits[at + 1]]));
    assert!(zero.abs_diff(450) < 15 && one.abs_diff(900) < 15, "{zero} {one}");
}

#[test]
fn a_custom_block_that_follows_with_no_gap_is_kept_apart_and_as_sound() {
    let folder = with_program();
    folder.typein("convert a.tap a.tzx").gives(0, &[]);
    let mut tzx = folder.read("a.tzx");
    // The pause after the program.
    tzx[35..37].fill(0);
    let timing = [1710_u16, 400, 400, 450, 900, 3000].map(u16::to_le_bytes).concat();
    let data: Vec<u8> = (7..=106).collect();
    folder.write("a.tzx", [&tzx, &[0x11][..], &timing, &[8, 0xE8, 3, 100, 0, 0], &data].concat());
    folder.typein("convert a.tzx b.wav").gives(0, &[]);
    folder
        .typein("convert b.wav b.tap")
        .gives(0, &["its loader's own kind", "block 3 (CSW recording) loses its timing"]);
    assert_eq!(folder.read("b.tap"), [folder.read("a.tap"), vec![100, 0], data].concat());
}

#[test]
fn csw_is_read_by_itself_and_inside_a_tzx() {
    let folder = with_program();
    let sound = samples(&folder, "a.wav");
    let runs =
        sound.chunk_by(|a, b| (*a > 0.0) == (*b > 0.0)).map(|run| match u8::try_from(run.len()) {
            Ok(short) => vec![short],
            Err(_) => [&[0], &(run.len() as u32).to_le_bytes()[..]].concat(),
        });
    let pulses = runs.collect::<Vec<_>>().concat();
    let mut packer = flate2::write::ZlibEncoder::new(Vec::new(), Default::default());
    packer.write_all(&pulses).unwrap();
    let magic = b"Compressed Square Wave\x1A";
    folder.write("1.csw", [&magic[..], b"\x01\x01\x44\xAC\x01\0\0\0\0", &pulses].concat());
    folder.write(
        "2.csw",
        [&magic[..], b"\x02\0\x44\xAC\0\0\0\0\0\0\x02", &[0; 18], &packer.finish().unwrap()]
            .concat(),
    );
    let length = (10 + pulses.len() as u32).to_le_bytes();
    folder.write(
        "3.tzx",
        [&b"ZXTape!\x1A\x01\x14\x18"[..], &length, b"\0\0\x44\xAC\0\x01\0\0\0\0", &pulses].concat(),
    );
    for name in ["1.csw", "2.csw", "3.tzx"] {
        folder.typein(&format!("{name} --headless")).gives(0, &["line 40"]);
        folder.typein(&format!("convert {name} b.tap")).gives(0, &[]);
        assert_eq!(folder.read("b.tap"), folder.read("a.tap"), "{name}");
    }
}

#[test]
fn a_wav_may_be_longer_than_other_files() {
    let folder = with_program();
    let mut long = wav(RATE, 1, 4, &samples(&folder, "a.wav"));
    long.resize(34 << 20, 0);
    folder.write("long.wav", long);
    folder.write("loader.bas", "10 LOAD \"\"");
    folder.typein("loader.bas --headless --tape long.wav").gives(0, &["line 40"]);
    folder.typein("info long.wav").gives(0, &["WAV tape, 2 blocks"]);
    folder.typein("convert a.bas long.wav").gives(2, &["would be lost", "--overwrite"]);
    folder.typein("convert loader.bas a.wav").gives(0, &[]);
}

#[test]
fn a_sound_that_cannot_be_used_gets_its_cause() {
    let folder = Folder::with(&[("a.flac", "fLaC\0\0\0\"")]);
    let mut seed = 1;
    let noise = wav(RATE, 1, 2, &Vec::from_iter((0..RATE).map(|_| hiss(&mut seed))));
    folder.write("noise.wav", &noise);
    folder.write("cut.wav", &noise[..36]);
    folder.write("adpcm.wav", [&noise[..30], &[2], &noise[31..]].concat());
    for (name, cause) in [
        ("noise.wav", "no Spectrum block"),
        ("cut.wav", "at offset 22"),
        ("adpcm.wav", "plain PCM"),
        ("a.flac", "save it as a WAV"),
    ] {
        folder.typein(&format!("info {name}")).gives(2, &[name, cause]);
    }
}

#[test]
#[ignore = "needs libspectrum's tools"]
fn libspectrum_reads_our_sound_and_we_read_its() {
    let folder = with_program();
    folder.shell("audio2tape -r a.wav theirs.tzx && tapeconv theirs.tzx theirs.tap").gives(0, &[]);
    folder.shell("tape2wav a.tap theirs.wav && typein convert theirs.wav b.tap").gives(0, &[]);
    folder.shell("tapeconv a.tap theirs.csw && typein convert theirs.csw c.tap").gives(0, &[]);
    for name in ["theirs.tap", "b.tap", "c.tap"] {
        assert_eq!(folder.read(name), folder.read("a.tap"), "{name}");
    }
}

#[test]
fn a_header_whose_data_is_lost_is_damage() {
    let folder = with_program();
    let mut sound = samples(&folder, "a.wav");
    // The header and its pilot tone take about five and a half seconds.
    sound.truncate(6 * RATE as usize);
    folder.write("gone.wav", wav(RATE, 1, 2, &sound));
    folder.typein("check gone.wav").gives(2, &["block 1", "the data of Program \"a\""]);
    folder.typein("convert gone.wav gone.tap").gives(1, &["is lost"]);
}

#[test]
fn no_output_of_a_run_replaces_a_cassette_or_a_photograph() {
    let folder = with_program();
    let cassette = folder.read("a.wav");
    folder.write("page.png", b"\x89PNG");
    for output in ["--wav a.wav", "--rzx a.wav", "--gif a.wav", "--rzx page.png"] {
        folder.typein(&format!("a.bas --headless {output}")).gives(2, &["would be lost"]);
    }
    assert_eq!(folder.read("a.wav"), cassette);
    for _ in 0..2 {
        folder.typein("a.bas --headless --wav own.wav --rzx own.rzx").gives(0, &[]);
    }
}

#[test]
fn a_long_silence_after_a_pilot_is_no_block() {
    let folder = Folder::with(&[]);
    let header = b"Compressed Square Wave\x1A\x01\x01\x44\xAC\x01\0\0\0\0";
    let silence = [&[0], &(44_100_u32 * 7000).to_le_bytes()[..]].concat();
    folder.write("a.csw", [&header[..], &[27; 900], &silence, &[27; 900]].concat());
    let ran = folder.typein("info a.csw").gives(0, &["CSW recording"]);
    assert!(!ran.out.contains("bytes of data"), "{}", ran.out);
}
