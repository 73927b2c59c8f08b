//! Bad input gets a message with the file, the place and the cause; a bad day loses nothing.

use std::io::Write;

use crate::common::Folder;
use crate::formats::tapes::zipped;
use flate2::Compression;
use flate2::write::GzEncoder;

fn with_tape() -> (Folder, Vec<u8>) {
    let folder = Folder::with(&[("a.bas", "10 PRINT \"hello\"")]);
    folder.typein("convert a.bas a.tap --autostart").gives(0, &[]);
    let tape = folder.read("a.tap");
    (folder, tape)
}

fn gzipped(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = GzEncoder::new(Vec::new(), Compression::fast());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

#[test]
fn content_decides_the_format_even_inside_an_archive() {
    let (folder, tape) = with_tape();
    folder.write("tape.bas", &tape);
    folder.write("packed", gzipped(&tape));
    folder.write("many.z80", zipped(&[("README.txt", b"Enjoy"), ("game/a.dat", &tape)]));
    folder.write("text.tap", folder.read("a.bas"));
    for name in ["tape.bas", "packed", "many.z80", "text.tap"] {
        folder.typein(&format!("--headless {name}")).gives(0, &["hello"]);
    }
}

#[test]
fn files_that_cannot_be_used() {
    let (folder, tape) = with_tape();
    folder.write("cut.tap", &tape[..30]);
    folder.write("short.rom", [0; 100]);
    folder.write("noise", [0, 1, 2, 250, 0, 9]);
    folder.write("cut.gz", &gzipped(&tape)[..20]);
    folder.write("cut.szx", b"ZXST\x01\x04\x01\0Z80R\x25\0\0\0abc");
    let cases = [
        ("none.bas", "none.bas: cannot be read"),
        (".", ".: cannot be read"),
        ("a.bas --rom short.rom", "short.rom: it is 100 bytes long, and a 48K ROM is 16384"),
        ("cut.tap", "cut.tap: block 2, at offset 21: it is cut short"),
        ("a.bas --wav ./a.bas", "a.bas: it is the file to run, and would be lost"),
        ("noise", "noise: it is not a listing"),
        ("cut.gz", "cut.gz: the archive is damaged"),
        ("cut.szx", "cut.szx: block Z80R, at offset 8: it is cut short"),
        ("a.bas --screenshot no/where.png", "no/where.png: cannot be written"),
    ];
    for (arguments, message) in cases {
        folder.typein(&format!("--headless {arguments}")).gives(2, &[message]);
    }
    // Only X11's display can be taken away.
    #[cfg(target_os = "linux")]
    folder.typein("a.bas").gives(2, &["--headless"]);
}

#[test]
fn a_png_with_part_of_a_colour_is_refused_by_every_reader() {
    let folder = Folder::with(&[
        ("a.bas", "10 STOP"),
        ("udgs.bas", "# udg: cell.png\n10 STOP"),
        ("a.zxt", "load \"a.bas\"\ntest \"t\"\nexpect screen \"screen.png\""),
    ]);
    for palette_size in [4, 5] {
        for (name, width, height) in [("cell.png", 8, 8), ("screen.png", 320, 240)] {
            let mut file = Vec::new();
            let mut encoder = png::Encoder::new(&mut file, width, height);
            encoder.set_color(png::ColorType::Indexed);
            encoder.set_palette(vec![0; palette_size]);
            let pixels = vec![0; (width * height) as usize];
            encoder.write_header().unwrap().write_image_data(&pixels).unwrap();
            folder.write(name, file);
        }
        for (arguments, status, name) in [
            ("udgs.bas --headless", 2, "cell.png"),
            ("convert screen.png a.scr", 2, "screen.png"),
            ("scan screen.png", 2, "screen.png"),
            ("test a.zxt", 1, "screen.png"),
        ] {
            folder.typein(arguments).gives(status, &[name, "in the middle of a colour"]);
        }
    }
}

#[test]
fn a_wrong_checksum_is_a_warning_and_then_the_roms_error() {
    let (folder, mut tape) = with_tape();
    tape[30] ^= 1;
    folder.write("a.tap", tape);
    folder
        .typein("--headless a.tap")
        .gives(1, &["block 2, at offset 21: its checksum is wrong", "R Tape loading error"]);
}

#[test]
#[cfg(target_os = "linux")]
fn the_size_limits_hold_under_a_memory_cap() {
    let folder = Folder::with(&[("long.bas", &"10 REM a long listing\n".repeat(50_000))]);
    let zeros = vec![0; 33 << 20];
    folder.write("bomb.gz", gzipped(&zeros).repeat(30));
    folder.write("bomb.zip", zipped(&[("a.tap", &zeros)]));
    folder.write("false.tzx", b"ZXTape!\x1A\x01\x14\x19\xFF\xFF\xFF\xFF");
    folder.write("blocks.tap", &zeros[..32 << 20]);
    let cases = [
        ("long.bas", "1 MiB"),
        ("bomb.gz", "32 MiB"),
        ("bomb.zip", "32 MiB"),
        ("/dev/zero", "32 MiB"),
        ("false.tzx", "cut short"),
        ("blocks.tap", "65535 blocks"),
    ];
    for (name, limit) in cases {
        folder.shell(&format!("ulimit -v 400000; typein check {name}")).gives(2, &[name, limit]);
    }
}

#[test]
#[cfg_attr(windows, ignore = "needs bash")]
fn control_codes_never_reach_the_terminal() {
    let folder = Folder::with(&[
        ("a.bas", "# dialect: typein\n# name: \\{27}[2J\\{7}\n10 REM \\{27}[31m"),
        ("b.bas", "10 PRNT \"\x1B[31m\u{9B}\""),
    ]);
    let ran = folder.shell("typein convert a.bas a.tap; typein info a.tap; typein convert a.tap -; typein --headless --trace a.tap; typein check b.bas $'\\e.bas'; typein check --format json b.bas");
    assert!(
        !format!("{}{}", ran.out, ran.err).contains(|it: char| it.is_control() && it != '\n'),
        "{ran:?}"
    );
    ran.gives(2, &["\\{27}[2J"]);
}

#[test]
#[cfg(target_os = "linux")]
fn a_full_disk_or_a_closed_pipe_ends_cleanly_and_spoils_nothing() {
    let folder =
        Folder::with(&[("a.bas", "10 BEEP 1,0"), ("old.wav", "precious"), ("old.sna", "precious")]);
    for (option, name) in [("--wav", "old.wav"), ("--save", "old.sna")] {
        folder
            .shell(&format!("trap '' XFSZ; ulimit -f 8; typein --headless a.bas {option} {name}"))
            .gives(2, &[name, "cannot be written"]);
        assert_eq!(folder.text(name), "precious");
    }
    folder.shell("typein --headless a.bas >/dev/full").gives(2, &["standard output"]);
    folder
        .shell("set -o pipefail; (sleep .2; typein --headless --trace 2>&1) | true")
        .gives(0, &[]);
    assert_eq!(folder.names(), ["a.bas", "old.sna", "old.wav"]);
}

#[test]
#[cfg(unix)]
fn a_save_that_cannot_be_written_is_reported_once() {
    let folder = Folder::with(&[("a.bas", "10 SAVE \"all\" CODE 0,30000")]);
    let ran = folder
        .shell("trap '' XFSZ; ulimit -f 8; typein --headless a.bas --keys x --tape-out a.tap")
        .gives(2, &["a.tap"]);
    assert_eq!(ran.err.matches("cannot be written").count(), 1, "{}", ran.err);
}

#[test]
#[cfg(unix)]
fn ctrl_c_ends_a_run_with_its_files_whole() {
    let folder = Folder::with(&[("a.bas", "10 BEEP .1,0: GO TO 10")]);
    let script = "mkfifo log; typein --headless a.bas --frames 9999999 --trace --wav a.wav 2>log & \
        { read -r; kill -INT $!; cat >/dev/null; } <log; rm log; wait $!";
    folder.shell(&format!("set -m; {script}")).gives(130, &[]);
    assert!(
        hound::WavReader::open(folder.path("a.wav"))
            .unwrap()
            .samples::<i16>()
            .all(|sample| sample.is_ok())
    );
    assert_eq!(folder.names(), ["a.bas", "a.wav"]);
}
