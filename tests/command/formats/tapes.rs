//! Tapes, archives and the telling of formats, through the command.

use std::io::{Cursor, Write};

use crate::common::Folder;
use flate2::Compression;
use flate2::write::GzEncoder;
use zip::write::SimpleFileOptions;

#[cfg(target_os = "linux")]
const TZX: &[u8] = b"ZXTape!\x1A\x01\x14";
const PZX: &[u8] = b"PZXT\x02\0\0\0\x01\0";

fn gzipped(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = GzEncoder::new(Vec::new(), Compression::fast());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

pub fn zipped(members: &[(&str, &[u8])]) -> Vec<u8> {
    let options = SimpleFileOptions::default().compression_method(zip::CompressionMethod::Stored);
    let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in members {
        archive.start_file(*name, options).unwrap();
        archive.write_all(bytes).unwrap();
    }
    archive.finish().unwrap().into_inner()
}

/// A program that prints `text`, in the format of `extension`.
fn printing(folder: &Folder, text: &str, extension: &str) -> Vec<u8> {
    folder.write("made.bas", format!("10 PRINT \"{text}\""));
    folder.typein(&format!("convert made.bas made.{extension}")).gives(0, &[]);
    folder.read(&format!("made.{extension}"))
}

fn counted(bytes: &[u8]) -> Vec<u8> {
    [&(bytes.len() as u32).to_le_bytes(), bytes].concat()
}

#[test]
fn every_format_is_known_under_every_name() {
    let folder = Folder::with(&[]);
    let dither = [[0xAA, 0x55].repeat(3072), vec![b'8'; 768]].concat();
    let mut plus3 = b"PLUS3DOS\x1A\x01\0\x80\x1B\0\0\x03\0\x1B\0\x40".to_vec();
    plus3.resize(128, 0);
    // As a tape, this would be one sound block and then empty ones.
    let sparse = [&[4, 0, 255, 1, 1, 255][..], &[0; 6906]].concat();
    let files = [
        (printing(&folder, "a", "tap"), "TAP tape"),
        (vec![3, 0, 255, 1, 7], "TAP tape"),
        (printing(&folder, "a", "tzx"), "TZX tape"),
        ([PZX, b"BRWS", &counted("Misión".as_bytes())].concat(), "text: Misión"),
        (printing(&folder, "a", "z80"), "Z80 snapshot"),
        (printing(&folder, "a", "sna"), "SNA snapshot"),
        (printing(&folder, "a", "szx"), "SZX snapshot"),
        (b"\0\x0A\x06\0\xF5\"ok\"\r".into(), "tokenized BASIC"),
        (format!("{:x<6912}", "10 REM ").into(), "BASIC listing"),
        ([&plus3[..], &dither].concat(), "screen, 6912"),
        (dither, "screen, 6912"),
        (sparse, "screen, 6912"),
        (vec![b' '; 6912], "screen, 6912"),
        (vec![0; 6912], "screen, 6912"),
    ];
    for (bytes, found) in files {
        for extension in ["tap", "tzx", "pzx", "z80", "sna", "szx", "scr", "bas", "zip", "gz"] {
            folder.write(&format!("a.{extension}"), &bytes);
            folder.typein(&format!("info a.{extension}")).gives(0, &[found]);
        }
    }
}

#[test]
fn a_zip_gives_its_first_tape_and_names_the_rest() {
    let folder = Folder::with(&[]);
    let (first, second) = (printing(&folder, "first", "tap"), printing(&folder, "second", "tzx"));
    folder.write("a.zip", zipped(&[("a.scr", &[0; 6912]), ("z.dat", &first), ("b.tzx", &second)]));
    let notice = "took \"z.dat\", and passed over \"a.scr\", \"b.tzx\"";
    folder.typein("--headless a.zip").gives(0, &["first", notice]);
    for command in [
        "check --strict a.zip",
        "info a.zip",
        "convert a.zip -",
        "--headless made.bas --tape a.zip",
    ] {
        assert_eq!(folder.typein(command).gives(0, &[]).err.matches(notice).count(), 1);
    }

    let names: Vec<_> = (0..1000).map(|number| format!("{number}.txt")).collect();
    let mut members: Vec<_> = names.iter().map(|name| (&name[..], &b"Read me"[..])).collect();
    members.push(("last", b"10 PRINT \"found\""));
    folder.write("a.zip", zipped(&members));
    folder.typein("--headless a.zip").gives(0, &["found", "and 980 more"]);
}

#[test]
fn an_unreadable_member_gives_way_to_another_program_but_not_to_a_cover() {
    let folder = Folder::with(&[]);
    let tape = printing(&folder, "sound", "tap");
    let spoilt = |members: &[(&str, &[u8])]| {
        let mut zip = zipped(members);
        let at = zip.windows(5).position(|it| it == b"spoil").unwrap();
        zip[at] ^= 1;
        folder.write("a.zip", zip);
        folder.typein("--headless a.zip")
    };
    spoilt(&[("README", b"spoil"), ("b.tap", &tape)]).gives(0, &["sound", "README"]);
    spoilt(&[("a.tap", b"spoil"), ("b.tap", &tape)]).gives(0, &["sound", "a.tap: the archive is"]);
    spoilt(&[("a.tap", b"spoil"), ("b.scr", &[0; 6912])]).gives(2, &["a.tap: the archive is"]);
}

#[test]
fn a_zips_main_listing_is_chosen_and_finds_its_files_there() {
    let folder = Folder::with(&[("m.bin", "*"), ("lib.bas", "500 PRINT \"outside\": RETURN")]);
    folder.typein("convert m.bin m.tap --code 40000").gives(0, &[]);
    let main =
        b"# code: m.tap\n10 CLEAR 39999: LOAD \"\" CODE: GO SUB 500: STOP\n# include: lib.bas";
    let members = [
        ("g/m.tap", &folder.read("m.tap")[..]),
        ("g/lib.bas", b"500 PRINT \"packed \";PEEK 40000: RETURN"),
        ("g/main.bas", main),
    ];
    folder.write("g.zip", zipped(&members));
    assert_eq!(folder.typein("g.zip --headless").gives(0, &["packed 42"]).err, "");
    folder.typein("convert g.zip g.tap").gives(0, &[]);
    folder.typein("g.tap --headless").gives(0, &["packed 42"]);
    folder.write("g.zip", zipped(&[members[0], ("g/LIB.BAS", members[1].1), members[2]]));
    assert_eq!(folder.typein("g.zip --headless").gives(0, &["packed 42"]).err, "");
    let notes =
        ("g/notes.txt", &b"To use it, write\n# include: main.bas\nin a listing of yours."[..]);
    folder.write("g.zip", zipped(&[notes, members[0], members[1], members[2]]));
    folder.typein("g.zip --headless").gives(0, &["packed 42"]);
    folder.write("g.zip", zipped(&[members[0], members[2]]));
    folder.typein("g.zip --headless").gives(2, &["g.zip/g/main.bas:3", "lib.bas is missing"]);
}

#[test]
fn files_for_other_machines_are_refused_by_their_own_names() {
    // An empty program, a collapsed screen, and the end of the variables.
    let mut zx81 = [&[0; 116][..], &[0x76; 25], &[0x80]].concat();
    zx81[3..13].copy_from_slice(&[0x7D, 0x40, 0x7E, 0x40, 0x96, 0x40, 0, 0, 0x97, 0x40]);
    let sector = [&[1, 9][..], &[0; 12], &[10], &[0; 528]].concat();
    let folder = Folder::with(&[]);
    for (bytes, name) in [
        (zx81, "a ZX81 program"),
        ([sector.repeat(254), vec![0]].concat(), "a Microdrive cartridge"),
        (b"ZXAYEMUL\0\x03".into(), "an AY music file"),
        (b"NextV1.2\0\x01".into(), "Spectrum Next"),
    ] {
        folder.write("a", &bytes);
        folder.write("a.zip", zipped(&[("README", b"Read me"), ("a", &bytes)]));
        for file in ["a", "a.zip"] {
            folder.typein(&format!("{file} --headless")).gives(2, &[name]);
        }
    }
}

#[test]
fn gzip_may_be_in_parts_and_padded() {
    let folder = Folder::with(&[]);
    let tape = printing(&folder, "whole", "tap");
    let parts = [gzipped(&tape[..9]), gzipped(&tape[9..])].concat();
    folder.write("a.gz", [&parts[..], &[0; 500]].concat());
    assert_eq!(folder.typein("--headless a.gz").gives(0, &["whole"]).err, "");
    folder.write("a.gz", [&parts[..], b"junk"].concat());
    folder.typein("--headless a.gz").gives(0, &["whole", "last 4 bytes"]);
}

#[test]
fn verify_finds_each_of_many_saves() {
    let program =
        "10 FOR i=1 TO 200: POKE 4e4,i: SAVE \"x\" CODE 4e4,1: CLS: VERIFY \"x\" CODE: NEXT i";
    Folder::with(&[("a.bas", program)])
        .typein("--headless a.bas --timeout 3000")
        .gives(0, &["0 OK"]);
}

#[test]
fn a_gif_rests_on_its_last_picture() {
    let folder = Folder::with(&[("a.bas", "10 PAUSE 50: PRINT \"the result\"")]);
    folder.typein("--headless a.bas --gif a.gif").gives(0, &[]);
    let file = folder.read("a.gif");
    let last = gif::Decoder::new(&file[..]).unwrap().into_iter().last().unwrap().unwrap();
    assert_eq!(last.delay, 200);
}

#[test]
#[cfg(target_os = "linux")]
fn the_largest_tapes_fit_in_256_mb() {
    let folder = Folder::with(&[]);
    let filled = |start: &[u8], block: &[u8]| {
        [start, &block.repeat((33_000_000 / block.len()).min(65_000))].concat()
    };
    // One run of one symbol, from an alphabet of 256 with a pulse each.
    let alphabet =
        [&[0, 0, 1, 0, 0, 0, 1, 0, 0, 0, 0, 0, 0, 0][..], &[0, 9, 0].repeat(256), &[0, 1, 0]];
    let tapes = [
        filled(TZX, &[&[0x19][..], &counted(&alphabet.concat())].concat()),
        filled(TZX, &[&[0x13, 255][..], &[9; 510]].concat()),
        filled(PZX, &[&b"PULS"[..], &counted(&vec![9; 32_000_000])].concat()),
    ];
    for tape in tapes {
        folder.write("a", tape);
        folder.shell("ulimit -d 250000; typein --headless a --frames 5").gives(0, &[]);
    }
}

#[test]
fn a_hardware_block_that_a_jump_counts_is_never_taken_out() {
    let folder = Folder::with(&[("a.bas", "10 PRINT \"loaded\"")]);
    folder.typein("convert a.bas a.tzx --autostart").gives(0, &[]);
    let tape = folder.read("a.tzx");
    // A jump over a hardware block that asks for a Kempston.
    folder.write("jump.tzx", [&tape[..10], &[0x23, 2, 0, 0x33, 1, 4, 0, 1], &tape[10..]].concat());
    folder.typein("convert jump.tzx b.tzx --joystick none").gives(0, &[]);
    folder.typein("b.tzx --headless").gives(0, &["loaded"]);
}

#[test]
fn a_snapshots_listing_can_be_used_without_its_machines_roms() {
    let folder = Folder::with(&[("a.bas", "10 PRINT \"kept\"")]);
    folder.typein("convert a.bas a.szx --machine 128").gives(0, &[]);
    let mut snapshot = folder.read("a.szx");
    // The SZX number of the +2.
    snapshot[6] = 3;
    folder.write("plus2.szx", snapshot);
    folder.typein("convert plus2.szx b.bas").gives(0, &["+2's ROMs were not found"]);
    folder.typein("b.bas --headless").gives(0, &["kept"]);
}
