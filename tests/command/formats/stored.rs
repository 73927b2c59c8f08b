//! Whatever users stored with a release opens whole in every later one. `tests/stored/1` holds files
//! that version 0.1.0 wrote, and the scripts and listings that it ran. They must never be rewritten.

use std::fs;

use crate::common::{Folder, in_repository};

fn version_1() -> Folder {
    let folder = Folder::with(&[]);
    for entry in fs::read_dir(in_repository("tests/stored/1")).unwrap().map(Result::unwrap) {
        folder.write(entry.file_name().to_str().unwrap(), fs::read(entry.path()).unwrap());
    }
    folder
}

#[test]
fn snapshots_and_tapes_go_on_from_where_they_were() {
    let folder = version_1();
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
    version_1().typein("--headless extras.szx --keys {SPACE}").gives(0, &["a42xa0"]);
}

#[test]
fn the_typein_dialect_gives_the_same_bytes() {
    let folder = version_1();
    folder.typein("convert dialect.bas again.tap").gives(0, &[]);
    assert_eq!(folder.read("again.tap"), folder.read("dialect.tap"));
    for name in ["dialect.bas", "dialect-after-running.bas"] {
        let ran = folder.typein(&format!("--headless {name}"));
        assert_eq!(ran.lines(), ["7 ▚A\\5", "43", "9 STOP statement, 30:2"], "{}", ran.err);
    }
}

#[test]
fn a_script_with_every_verb_passes_on_its_screens() {
    let folder = version_1();
    folder.typein("test verbs.zxt").gives(0, &["3 passed, 0 failed"]);
    assert_eq!(folder.text("shot.txt"), folder.text("verbs.txt"));
}
