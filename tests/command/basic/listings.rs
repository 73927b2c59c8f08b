//! Listings as people have them, through `run`, `check`, `convert` and `info`.

use std::fs;

use crate::common::{Folder, in_repository};

/// `NAME.out` is the screen that the real ROM gives; `NAME.err` is what the refusal must mention.
#[test]
fn each_sample_runs_or_is_refused() {
    let folder = Folder::with(&[]);
    let files =
        fs::read_dir(in_repository("tests/listings")).unwrap().map(|entry| entry.unwrap().path());
    let samples: Vec<_> = files.filter(|path| path.extension().unwrap() == "bas").collect();
    assert!(samples.len() >= 37);
    for (sample, machine) in samples.iter().flat_map(|it| [(it, "48"), (it, "128")]) {
        let ran = folder.run(&["--headless", "--machine", machine, sample.to_str().unwrap()]);
        let expected = |extension: &str| fs::read_to_string(sample.with_extension(extension));
        match expected("out") {
            Ok(screen) => {
                let screen: Vec<_> = screen.lines().collect();
                assert_eq!(ran.lines(), screen, "{sample:?} on the {machine}K: {}", ran.err);
            }
            Err(_) => _ = ran.gives(2, &expected("err").unwrap().lines().collect::<Vec<_>>()),
        }
    }
}

#[test]
fn frickes_listing_is_unchanged_and_runs_below_an_articles_prose() {
    let ours = fs::read_to_string(in_repository("programs/3d-tic-tac-toe.bas")).unwrap();
    let listing = ours[ours.find("   2 REM").unwrap()..].trim_end().replace("\r\n", "\n");
    // The checksum is of the listing in the article that our user supplied.
    let checksum = sha1_smol::Sha1::from(&listing).digest().to_string();
    assert_eq!(checksum, "731a41b97fc347a08304010d7e4dbff91b44672d");

    let prose =
        "3-D Tic-Tac-Toe\n\nPlayers mark an “X” or an “O”. Lines 425 and 445 trap errors.\n\n";
    Folder::with(&[("article.txt", &format!("{prose}{listing}"))])
        .typein("--headless article.txt")
        .gives(0, &["PLAYER'S TURN", "skipped lines 1, 3", "--rom-fix screen"]);
}

#[test]
fn check_fails_on_errors_and_under_strict_on_warnings() {
    let folder = Folder::with(&[
        ("good.bas", "10 STOP"),
        ("odd.bas", "10 GO TO 5"),
        ("bad.bas", "10 STOP\n20 PRINT \"£\";;1+"),
    ]);
    assert_eq!(folder.typein("check --strict good.bas").gives(0, &[]).err, "");
    folder.typein("check odd.bas").gives(0, &["odd.bas:1:10", "no line 5"]);
    folder.typein("check --strict odd.bas").gives(2, &[]);
    folder
        .typein("check bad.bas none.bas odd.bas")
        .gives(2, &["bad.bas:2:17", "none.bas", "odd.bas"]);
    folder.typein("check --force bad.bas").gives(0, &["warning"]);

    let json: serde_json::Value = serde_json::from_str(
        &folder.typein("check --format json bad.bas odd.bas").gives(2, &[]).out,
    )
    .unwrap();
    let summary = |it: &serde_json::Value| {
        format!("{} {} {} {}", it["file"], it["line"], it["column"], it["severity"])
    };
    assert_eq!(
        [summary(&json[0]), summary(&json[1])],
        [r#""bad.bas" 2 17 "error""#, r#""odd.bas" 1 10 "warning""#]
    );
}

#[test]
fn a_run_and_a_conversion_show_the_warnings_about_what_was_read() {
    let text = "# machin: 128\n10 LET s=7: PRINT \"Ⓣ\"\n;s\n20 GO TO 99";
    let folder = Folder::with(&[("a.bas", text)]);
    for command in ["--headless a.bas", "convert a.bas a.tap", "convert a.bas a.z80"] {
        let ran = folder.typein(&format!("{command} --machine 128"));
        let ran = ran.gives(0, &["`# machine: 128`", "taken for a comment", "prints as SPECTRUM"]);
        assert!(!ran.err.contains("past the last line"));
    }
}

#[test]
fn the_programs_in_tapes_and_snapshots_are_checked() {
    let spoilt = "10 PRINT \"a\"+SCREEN$ (0,0)";
    let folder = Folder::with(&[
        ("good.bas", "Var v: Num = 1\n10 PRINT v"),
        ("odd.bas", "10 CLS\n20 GO TO 55"),
        ("merges.bas", "10 MERGE \"\""),
        ("spoilt.bas", spoilt),
        ("fixed.bas", &format!("# rom-fix: screen\n{spoilt}")),
    ]);
    for name in ["good", "odd", "merges", "spoilt", "fixed"] {
        for format in ["tap", "szx"] {
            folder.typein(&format!("convert {name}.bas {name}.{format}")).gives(0, &[]);
        }
    }
    folder.write("two.tap", [folder.read("good.tap"), folder.read("odd.tap")].concat());
    folder.write("parts.tap", [folder.read("merges.tap"), folder.read("odd.tap")].concat());
    folder.typein("check --strict good.tap good.szx fixed.szx parts.tap").gives(0, &[]);
    folder.typein("check --strict odd.szx").gives(2, &["in line 20, line 55", "20 GO TO 55"]);
    folder.typein("check --strict two.tap").gives(2, &["two.tap, program 2:2:10"]);
    for name in ["spoilt.tap", "spoilt.szx"] {
        folder.typein(&format!("--headless {name}")).gives(0, &["in line 10, the ROM's bug"]);
        let corrected = folder.typein(&format!("--headless {name} --rom-fix screen"));
        assert!(!corrected.err.contains("will spoil"));
    }
}

#[test]
fn the_bundled_programs_pass_a_strict_check() {
    for name in ["3d-tic-tac-toe", "3d-tic-tac-toe-plus", "tic-tac-toe"] {
        Folder::with(&[])
            .run(&[
                "check",
                "--strict",
                in_repository(&format!("programs/{name}.bas")).to_str().unwrap(),
            ])
            .gives(0, &[]);
    }
}

#[test]
fn a_listing_goes_to_tape_and_back() {
    let folder = Folder::with(&[("a.bas", "10 print \"no\"\n20 let x=2: print x")]);
    for tape in ["a.tap", "a.tzx"] {
        folder.typein(&format!("convert a.bas {tape} --autostart 20 --name demo")).gives(0, &[]);
        folder.typein(&format!("info {tape}")).gives(0, &["2 blocks", "Program \"demo\" LINE 20"]);
        assert_eq!(
            folder.typein(&format!("--headless {tape}")).lines(),
            ["Program: demo", "2", "0 OK, 20:2"]
        );
        folder.typein(&format!("convert {tape} b.bas --overwrite")).gives(0, &[]);
        assert_eq!(
            folder.text("b.bas"),
            "# dialect: typein\n# name: demo\n# autostart: 20\n  10 PRINT \"no\"\n  20 LET x=2: PRINT x\n"
        );
        folder.typein("convert b.bas b.tap").gives(0, &[]);
        assert_eq!(folder.read("b.tap"), folder.read("a.tap"));
    }
    folder.typein("--headless a.tap --save a.z80").gives(0, &[]);
    folder.typein("convert a.z80 -").gives(0, &["20 LET x=2", "# variables: 78 00 00 02 00 00"]);
    folder.typein("info a.z80").gives(0, &["48K", "IY  5C3A"]);
    folder.typein("info a.bas").gives(0, &["dialect: plain", "size: 28 bytes"]);
    folder
        .typein("convert a.bas a.bas")
        .gives(2, &["it is the file to convert, and would be lost"]);
}

#[test]
fn a_plus3dos_program_runs() {
    let folder = Folder::with(&[]);
    let mut file = b"PLUS3DOS\x1A\x01\0\0\0\0\0\0\x09\0\x0A\0\x09\0".to_vec();
    file.resize(128, 0);
    folder.write("a.bas", [&file[..], b"\0\x0A\x05\0\xF5\"a\"\r"].concat());
    assert_eq!(folder.typein("--headless a.bas").lines(), ["a", "0 OK, 10:1"]);
}

#[test]
fn a_start_line_that_cannot_be_used_is_not_passed_over_in_silence() {
    let folder = Folder::with(&[
        ("a.bas", "10 PRINT 1\n100 PRINT 2"),
        ("b.bas", "# autostart: 500\n10 PRINT 1"),
    ]);
    folder.typein("convert a.bas a.szx --autostart 100").gives(2, &["does not apply"]);
    folder.typein("--headless b.bas").gives(0, &["line 500 is past the last line"]);
}

#[test]
fn a_listing_with_control_codes_is_rewritten_in_place_or_to_a_pipe() {
    let folder = Folder::with(&[("a.bas", "1 PRINT \"a\x10\x02b\"\n")]);
    assert_eq!(folder.typein("renumber a.bas").out, "10 PRINT \"a\x10\x02b\"\n");
    folder.typein("renumber a.bas --write").gives(0, &[]);
    assert!(folder.text("a.bas").contains("10 PRINT \"a\x10\x02b\""));
}

#[test]
fn usr_0_mode_says_why_it_refuses_play() {
    let folder = Folder::with(&[("a.bas", "10 PLAY \"a\"")]);
    folder.typein("--headless a.bas --usr0 --machine 128").gives(2, &["only the 48K's keywords"]);
}

#[test]
fn check_stops_in_a_tape_of_many_faulty_programs_and_counts_the_rest() {
    let folder = Folder::with(&[("a.bas", "10 GO TO 5")]);
    folder.typein("convert a.bas a.tap").gives(0, &[]);
    folder.write("many.tap", folder.read("a.tap").repeat(1100));
    folder.typein("check many.tap").gives(0, &["the last 99 programs are not checked"]);
}
