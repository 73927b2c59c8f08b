//! Getting everything off a tape, and `info` about many files.

use serde_json::{Value, json};

use crate::common::Folder;

const SAVER: &str = r#"10 DIM a(2,3): LET a(1,2)=1/3: LET a(2,3)=-7: DIM n$(2,4): LET n$(2)="a""b"
20 POKE USR "a",129: SAVE "../x/y" LINE 10: SAVE "con" DATA a(): SAVE "con" DATA n$()
30 SAVE "udg" CODE USR "a",16: PRINT "title": SAVE "-rf" SCREEN$"#;

/// Ten blocks as SAVE makes them, and then a turbo block with no header.
fn with_tape() -> Folder {
    let folder = Folder::with(&[("saver.bas", SAVER)]);
    folder
        .typein_each(&["saver.bas --headless --tape-out a.tap", "convert a.tap a.tzx"])
        .gives(0, &[]);
    let timing = [1000_u16, 300, 300, 400, 800, 3000].map(u16::to_le_bytes).concat();
    let turbo = [&[0x11], &timing[..], &[8, 0, 0, 5, 0, 0], &[0x42, 1, 2, 3, 0x42]].concat();
    folder.write("a.tzx", [folder.read("a.tzx"), turbo].concat());
    folder
}

#[test]
fn every_file_and_block_comes_off_a_tape_in_the_form_that_suits_it() {
    let folder = with_tape();
    let names = "01-x_y.bas 03-con.txt 05-con.txt 07-udg-65368.bin 07-udg.png 09-rf.png 09-rf.scr 11-headerless.bin";
    let ran = folder.typein("convert a.tzx new/out/").gives(0, &[]);
    assert_eq!(ran.lines().join(" ").replace("new/out/", ""), names);
    assert!(folder.text("new/out/01-x_y.bas").contains("# autostart: 10"));
    assert_eq!(folder.text("new/out/03-con.txt"), "DIM a(2,3)\n0,0.3333333333,0\n0,0,-7\n");
    assert_eq!(folder.text("new/out/05-con.txt"), "DIM n$(2,4)\n\"    \"\n\"a\"\"b \"\n");
    assert_eq!(folder.read("new/out/07-udg-65368.bin")[..2], [129, 60]);
    assert_eq!(folder.read("new/out/07-udg.png")[16..24], [0, 0, 0, 16, 0, 0, 0, 8]);
    assert_eq!(folder.read("new/out/11-headerless.bin"), [1, 2, 3]);

    folder.typein("convert a.tzx new/out").gives(0, &[]);
    folder.write("new/out/01-x_y.bas", "10 REM my changes");
    std::fs::remove_file(folder.path("new/out/03-con.txt")).unwrap();
    folder.typein("convert a.tzx new/out/").gives(2, &["01-x_y.bas", "--overwrite"]);
    assert!(!folder.path("new/out/03-con.txt").exists());
}

#[test]
fn one_block_is_picked_by_its_own_number_or_its_headers() {
    let folder = with_tape();
    folder.typein("convert a.tzx - --block 4").gives(0, &["DIM a(2,3)"]);
    folder.typein("convert a.tzx - --block 2").gives(0, &["20 POKE"]);
    folder.typein("convert a.tzx a.bin --block 11").gives(0, &[]);
    assert_eq!(folder.read("a.bin"), [1, 2, 3]);
    folder
        .typein_each(&["convert a.tzx b.tap --block 7", "info b.tap"])
        .gives(0, &["2 blocks", "CODE 65368,16"]);
    folder.typein("convert a.tzx a.scr --block 10").gives(0, &[]);
    folder.typein("convert a.tzx b.scr --block 11").gives(2, &["too short for a screen"]);
    folder.typein("convert a.tzx a.bas --block 8").gives(2, &["no BASIC program", "udg"]);
    folder.typein("convert a.tzx a.bin --block 12").gives(2, &["number 12"]);
    folder.typein("convert saver.bas a.bin --block 1").gives(2, &["does not apply"]);
}

#[test]
fn info_goes_on_past_a_file_that_it_cannot_read() {
    let folder = with_tape();
    folder
        .typein("info a.tap none.tap saver.bas")
        .gives(2, &["a.tap: TAP tape", "none.tap", "saver.bas: BASIC"]);
    let all: Value =
        serde_json::from_str(&folder.typein("info a.tap none.tap saver.bas --format json").out)
            .unwrap();
    assert_eq!(
        all[0]["blocks"][2]["header"],
        json!({ "type": "array", "name": "con", "variable": "a", "length": 35 })
    );
    assert_eq!(all[0]["blocks"][3]["checksum_ok"], true);
    assert_eq!(all[1]["findings"][0]["severity"], "error");
    assert_eq!(all[2]["program"]["lines"], 3);
}

#[test]
fn a_page_that_is_no_png_or_jpeg_is_told_how_to_become_one() {
    let folder = Folder::with(&[("a", "%PDF-1.4\n10 0 obj"), ("b", "\0\0\0\x18ftypheic\0\0\0\0")]);
    folder.typein("a --headless").gives(2, &["a PDF", "as a PNG or a JPEG"]);
    folder.typein("info b").gives(2, &["a HEIC", "as a PNG or a JPEG"]);
}
