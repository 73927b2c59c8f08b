//! UDGs to and from pictures, and the other things that a game's author meets.

use crate::common::Folder;

const DEFINES: &str = "10 FOR n=0 TO 15: POKE USR \"a\"+n,n*n+1: NEXT n";
const SUMS: &str =
    "20 LET s=0: FOR n=0 TO 16: LET s=s+PEEK (USR \"a\"+n): NEXT n: PRINT \"sum \";s";

#[test]
fn udgs_go_to_a_picture_and_come_back_as_a_directive_or_as_data() {
    let folder = Folder::with(&[("a.bas", DEFINES), ("b.bas", &format!("# udg: u.png\n{SUMS}"))]);
    folder.typein("convert a.bas u.png").gives(0, &[]);
    assert_eq!(folder.typein("check b.bas").err, "");
    folder
        .typein_each(&["convert b.bas b.tap", "convert b.bas b.szx", "convert u.png u.bas"])
        .gives(0, &[]);
    folder.write("c.bas", folder.text("u.bas") + "99" + SUMS);
    for name in ["b.bas", "b.tap", "b.szx", "c.bas"] {
        folder.typein(&format!("{name} --headless")).gives(0, &["sum 1256"]);
    }
    folder.write("b.bas", SUMS);
    folder.typein("convert b.bas v.png").gives(2, &["defines no UDGs"]);
}

#[test]
fn ink_is_whatever_is_dark_or_else_opaque_in_each_kind_of_png() {
    use png::ColorType::{Grayscale, GrayscaleAlpha, Rgb, Rgba};
    let kinds: [(_, &[u8], &[u8]); 5] = [
        (Grayscale, &[0], &[255]),
        (GrayscaleAlpha, &[255, 255], &[0, 0]),
        (Rgb, &[255, 255, 0], &[255; 3]),
        (Rgba, &[255; 4], &[0; 4]),
        (Rgba, &[0, 0, 0, 255], &[255; 4]),
    ];
    let folder = Folder::with(&[]);
    for (kind, ink, paper) in kinds {
        let mut file = Vec::new();
        let mut encoder = png::Encoder::new(&mut file, 8, 8);
        encoder.set_color(kind);
        let pixels = [ink, &paper.repeat(62), ink].concat();
        encoder.write_header().unwrap().write_image_data(&pixels).unwrap();
        folder.write("u.png", file);
        folder.typein("convert u.png -").gives(0, &["DATA 128,0,0,0,0,0,0,1"]);
    }
}

#[test]
fn a_script_takes_the_listings_escapes() {
    let script = "load \"a.bas\"\ntest \"t\"\nexpect text \"\\a!\"\nexpect var a$ = \"\\a!\"\n\
        set var a$ = \"\\b\"\ncommand \"PRINT CODE a$+CODE \"\"\\c\"\"\"\nexpect text \"291\"";
    let folder = Folder::with(&[
        ("a.bas", "10 POKE USR \"a\",255: LET a$=\"\\a!\": PRINT a$"),
        ("a.zxt", script),
    ]);
    folder.typein("test").gives(0, &["1 passed"]);
}

#[test]
fn the_screen_bug_is_told_once_and_a_tzx_keeps_its_correction() {
    let folder = Folder::with(&[(
        "a.bas",
        "10 PRINT \"x\": PRINT \"a\"+SCREEN$ (0,0): PRINT \"b\"+SCREEN$ (0,0)",
    )]);
    let findings = folder
        .typein("check a.bas --format json")
        .gives(0, &["and 1 more", "# rom-fix: screen\\n"])
        .out;
    assert_eq!(findings.matches("screen-bug").count(), 1);
    folder
        .typein_each(&["convert a.bas a.tzx --rom-fix screen", "a.tzx --headless"])
        .gives(0, &["ax", "bx"]);
}

#[test]
fn a_bad_answer_is_blamed_and_a_call_is_no_unused_variable() {
    let folder = Folder::with(&[("a.bas", "10 INPUT n: LET t=USR n")]);
    assert_eq!(folder.typein("check a.bas --pedantic").err, "");
    let ran = folder.typein("a.bas --headless --keys zz{ENTER}").gives(1, &["the answer `zz`"]);
    assert!(!ran.err.contains("n is not set"));
}

#[test]
fn a_tape_with_no_screen_gives_its_udgs_as_a_picture() {
    let folder = Folder::with(&[("a.bas", DEFINES), ("b.bas", &format!("# udg: u.png\n{SUMS}"))]);
    for files in ["a.bas u.png", "b.bas b.tap", "b.tap v.png"] {
        folder.typein(&format!("convert {files}")).gives(0, &[]);
    }
    assert_eq!(folder.read("v.png"), folder.read("u.png"));
}
