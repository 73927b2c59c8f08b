//! Whatever users stored with a release opens whole in every later one. `tests/stored/N` holds files
//! that version 0.N.0 wrote, and the scripts and listings that it ran. They must never be rewritten.

use std::fs;

use crate::common::{Folder, in_repository};

fn stored_by(version: u8) -> Folder {
    let folder = Folder::with(&[]);
    let stored = in_repository(&format!("tests/stored/{version}"));
    for entry in fs::read_dir(stored).unwrap().map(Result::unwrap) {
        folder.write(entry.file_name().to_str().unwrap(), fs::read(entry.path()).unwrap());
    }
    folder
}

#[test]
fn snapshots_and_tapes_go_on_from_where_they_were() {
    let folder = stored_by(1);
    let snapshots = ["48", "128"].into_iter().flat_map(|machine| {
        ["szx", "z80", "sna.gz"].map(|format| format!("waiting-{machine}.{format}"))
    });
    let tapes = ["waiting.tap", "waiting.tzx", "loading.szx", "loading.szx --no-fast-load"];
    for name in snapshots.chain(tapes.map(String::from)) {
        folder
            .typein(&format!("--headless {name} --keys k"))
            .gives(0, &["A▚£\nkept7k\n", "0 OK, 20:2"]);
    }
    folder.typein("info waiting-128.szx").gives(0, &["128K", "border: 2"]);
}

#[test]
fn a_snapshot_keeps_its_correction_and_its_mouse() {
    stored_by(1).typein("--headless extras.szx --keys {SPACE}").gives(0, &["a42xa0"]);
}

#[test]
fn the_typein_dialect_gives_the_same_bytes() {
    let folder = stored_by(1);
    folder.typein("convert dialect.bas again.tap").gives(0, &[]);
    assert_eq!(folder.read("again.tap"), folder.read("dialect.tap"));
    for name in ["dialect.bas", "dialect-after-running.bas"] {
        let ran = folder.typein(&format!("--headless {name}"));
        assert_eq!(ran.lines(), ["7 ▚A\\5", "43", "9 STOP statement, 30:2"], "{}", ran.err);
    }
}

#[test]
fn a_script_with_every_verb_passes_on_its_screens() {
    let folder = stored_by(1);
    folder.typein("test verbs.zxt").gives(0, &["3 passed, 0 failed"]);
    assert_eq!(folder.text("shot.txt"), folder.text("verbs.txt"));
}

#[test]
fn a_snapshot_keeps_its_saved_blocks_its_joystick_and_its_report() {
    let folder = stored_by(2);
    // The program saved a byte of 77, and loads it back after a key.
    for name in ["saved-48.szx", "saved-128.szx"] {
        folder.typein(&format!("--headless {name} --keys k")).gives(0, &["got77port0!"]);
    }
    folder.typein("--headless ended.szx").gives(0, &["done\n", "9 STOP statement, 10:2"]);
}

#[test]
fn the_other_models_go_on_from_where_they_were() {
    let folder = stored_by(2);
    let snapshots = ["16", "pentagon", "tc2048"]
        .into_iter()
        .flat_map(|machine| ["szx", "z80"].map(|format| format!("waiting-{machine}.{format}")));
    for name in snapshots.chain(["waiting.bas", "waiting.tap", "waiting.tzx"].map(String::from)) {
        folder.typein(&format!("--headless {name} --keys k")).gives(0, &["A▚£\nkept7k\n"]);
    }
    folder.typein("info waiting.tzx").gives(0, &["TC2048"]);
}

#[test]
fn later_scripts_listings_and_quick_saves_give_the_same() {
    let folder = stored_by(2);
    folder.typein("test verbs.zxt recorded.zxt").gives(0, &["2 passed, 0 failed"]);
    folder.typein("convert dialect.bas again.tap").gives(0, &[]);
    assert_eq!(folder.read("again.tap"), folder.read("dialect.tap"));
    folder.typein("--headless prompt.szx --keys pk{ENTER}").gives(0, &["9\n", "0 OK"]);
}
