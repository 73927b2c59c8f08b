use std::cell::Cell;

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed, TestRunner};

use crate::common::{Folder, TYPEIN};

#[test]
fn renumber_follows_every_kind_of_target() {
    let old = "# allow: computed-line\n# autostart: 7\n5 goto 6: GO SUB VAL \"7\": REM GO TO 5\n# why\n7 RESTORE 8: RUN 0: LIST #2,7: GO TO 9\n8 SAVE \"a\" LINE 5: GO TO 5+2\n";
    let new = "# allow: computed-line\n# autostart: 20\n10 goto 20: GO SUB VAL \"20\": REM GO TO 5\n# why\n20 RESTORE 30: RUN 0: LIST #2,20: GO TO 40\n30 SAVE \"a\" LINE 10: GO TO 5+2\n";
    let folder = Folder::with(&[("a.bas", &old.replace('\n', "\r\n"))]);
    assert_eq!(folder.typein("renumber a.bas").gives(0, &[]).out, new);
    folder
        .typein("renumber a.bas --lines 7-8 --start 100 --step 5")
        .gives(0, &["\n5 goto 100", "\n105 SAVE \"a\" LINE 5"]);
    folder.typein("renumber a.bas --lines 5-5 --start 7").gives(2, &["collide"]);
    folder.typein("renumber a.bas --start 9990").gives(2, &["past 9999"]);
    folder.typein("renumber a.bas --write").gives(0, &[]);
    assert_eq!(folder.text("a.bas"), new.replace('\n', "\r\n"));
}

#[test]
fn renumber_keeps_labels_and_mends_included_jumps() {
    let folder = Folder::with(&[
        ("a.bas", "1 @top: GO SUB 900\n2 GO TO @top\n# include: b.bas\n"),
        ("b.bas", "900 GO TO 2"),
    ]);
    folder.typein("renumber a.bas --write").gives(0, &[]);
    assert_eq!(folder.text("a.bas"), "10 @top: GO SUB 900\n20 GO TO @top\n# include: b.bas\n");
    assert_eq!(folder.text("b.bas"), "900 GO TO 20\n");
}

#[test]
fn fmt_gives_one_spelling_and_the_same_program() {
    let old = "# a comment\n10   if a<>pi then goto 10:print at 1,2;\"goto\";int(rnd*6)  \n20 for i=1to 2:let a = 1:rem  goto\n";
    let new = "# a comment\n  10 IF a<>PI THEN GO TO 10: PRINT AT 1,2;\"goto\";INT (RND*6)\n  20 FOR i=1 TO 2: LET a = 1: REM  goto\n";
    let folder = Folder::with(&[("a.bas", old)]);
    let program = folder.typein("convert a.bas -").out;
    folder.typein("fmt --check a.bas").gives(1, &["not formatted"]);
    folder.typein("fmt a.bas").gives(0, &[]);
    assert_eq!((folder.text("a.bas"), folder.typein("convert a.bas -").out), (new.into(), program));
    folder.typein("fmt --check a.bas").gives(0, &[]);
}

#[test]
fn fmt_joins_a_wrapped_line_in_one_pass() {
    let folder = Folder::with(&[("a.bas", "10 print \"hello\";\nat 1,1\n20 stop")]);
    folder.typein("fmt a.bas").gives(0, &["joined line 2"]);
    assert_eq!(folder.text("a.bas"), "  10 PRINT \"hello\";AT 1,1\n  20 STOP\n");
}

/// The command is refused, and every file is as it was.
#[track_caller]
fn assert_refused(folder: &Folder, command: &str, texts: &[&str]) {
    let all = || folder.names().iter().map(|name| folder.read(name)).collect::<Vec<_>>();
    let before = all();
    assert_eq!(folder.typein(command).gives(2, texts).out, "");
    assert!(all() == before, "{command} changed a file");
}

#[test]
fn an_included_file_is_renumbered_as_part_of_its_program() {
    let main = "10 GO SUB 500\n20 GO TO 40\n30 RETURN\n40 STOP\n# include: lib/a.bas\n";
    let folder = Folder::with(&[("main.txt", main)]);
    std::fs::create_dir(folder.path("lib")).unwrap();
    folder.write("lib/a.bas", "# autostart: 510\n500 GO SUB 30\n510 RETURN\n");
    folder.typein("renumber lib/a.bas").gives(2, &["collide"]);
    let mut command = folder.command(TYPEIN);
    command
        .current_dir(folder.path("lib"))
        .args(["renumber", "a.bas", "--start", "1000", "--write"]);
    assert!(command.output().unwrap().status.success());
    assert_eq!(folder.text("lib/a.bas"), "# autostart: 1010\n1000 GO SUB 30\n1010 RETURN\n");
    assert_eq!(folder.text("main.txt"), main.replace("500", "1000"));
}

#[test]
fn a_shared_file_is_changed_only_in_ways_that_suit_all_its_programs() {
    let main = "1 GO SUB 500: STOP\n7 RETURN\n# include: lib.bas\n";
    let folder =
        Folder::with(&[("one.bas", main), ("two.bas", main), ("lib.bas", "500 GO SUB 7: RETURN")]);
    assert_refused(&folder, "renumber one.bas --write", &["lib.bas:1:12", "two.bas"]);
    folder.typein("renumber lib.bas --start 900 --write").gives(0, &["one.bas", "two.bas"]);
    assert_eq!(
        [folder.text("one.bas"), folder.text("two.bas")],
        [(); 2].map(|()| main.replace("500", "900"))
    );
}

#[test]
fn a_computed_target_stops_renumbering_until_it_is_allowed() {
    for statement in ["GO TO n*100", "RESTORE 100+n", "MERGE \"\"", "POKE 23618,100"] {
        let text = format!("1 LET n=1: {statement}\n100 STOP\n");
        let folder = Folder::with(&[("a.bas", &text)]);
        assert_refused(&folder, "renumber a.bas --write", &["a.bas:1:", "# allow: computed-line"]);
        folder.typein("renumber a.bas --start 1 --step 99").gives(0, &[&text]);
        folder.write("a.bas", format!("# allow: computed-line\n{text}"));
        folder.typein("renumber a.bas").gives(0, &["20 STOP"]);
    }
}

#[test]
fn a_target_is_followed_however_its_number_is_written() {
    for (old, new) in [
        ("1E3", "20"),
        ("(1000)", "(20)"),
        ("VAL \"1e3\"", "VAL \"20\""),
        ("BIN 111", "20"),
        ("999.6", "20"),
    ] {
        let folder = Folder::with(&[("a.bas", &format!("1 GO SUB {old}: STOP\n1000 RETURN"))]);
        assert_eq!(
            folder.typein("renumber a.bas").out,
            format!("10 GO SUB {new}: STOP\n20 RETURN\n")
        );
    }
}

#[test]
fn an_included_file_is_formatted_and_checked_with_its_programs_names() {
    let folder = Folder::with(&[
        ("main.bas", "10 LET pi=3: LET a=1\n# include: lib.bas\n"),
        ("lib.bas", "20 print pi*a"),
    ]);
    folder.typein("check --strict lib.bas").gives(0, &["as part of main.bas"]);
    folder.typein("fmt lib.bas").gives(0, &[]);
    assert_eq!(folder.text("lib.bas"), "  20 PRINT pi*a\n");
    assert!(folder.text("main.bas").starts_with("10 LET"));
}

#[test]
fn a_guess_is_never_written_and_several_files_change_together_or_not_at_all() {
    let wrapped =
        "# allow: wrapping\n10 PRINT \"the quick brown fox jumps over the\nlazy dog\"\n20 print 1";
    let folder =
        Folder::with(&[("a.bas", wrapped), ("good.bas", "1 print 1"), ("bad.bas", "1 PRNT")]);
    folder.write("byte.bas", b"1 print CODE \"\x91\"");
    for command in ["fmt good.bas", "fmt", "renumber", "renumber --write"] {
        assert_refused(&folder, &format!("{command} a.bas"), &["a.bas:3:1", "guess"]);
        assert_refused(&folder, &format!("{command} byte.bas"), &["byte.bas:1:15", "0x91"]);
        assert_refused(&folder, &format!("{command} bad.bas"), &["bad.bas:1:"]);
    }
}

#[test]
fn a_file_keeps_its_encoding_and_its_line_ends() {
    let utf_16 = |text: &str| text.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>();
    let cases = [
        (
            b"# encoding: spectrum\r1 print \"\x91\"\r".to_vec(),
            b"# encoding: spectrum\r   1 PRINT \"\x91\"\r".to_vec(),
        ),
        (b"1 print \x93\xA3\x94\r\n".into(), b"   1 PRINT \x93\xA3\x94\r\n".into()),
        (utf_16("\u{FEFF}1 print \"£\"\r\n"), utf_16("\u{FEFF}   1 PRINT \"£\"\r\n")),
    ];
    let folder = Folder::with(&[]);
    for (old, new) in cases {
        folder.write("a.bas", old);
        folder.typein("fmt a.bas").gives(0, &[]);
        assert_eq!(folder.read("a.bas"), new);
    }
    folder.write("a.bas", b"\xEF\xBB\xBF# caf\xE9\n1 print 1");
    assert_refused(&folder, "fmt a.bas", &["would be lost"]);
}

/// Every jump leads forwards, so that every program ends. Many lead between lines, or past the end.
fn statement(number: u16, kind: u8, distance: u16) -> String {
    let to = number + distance;
    match kind {
        0 => format!("goto {to}"),
        1 => format!("gosub {to}: print \"back\""),
        2 => format!("GO SUB VAL \"{to}\""),
        3 => format!("if pi>3.1 then go to {to}e0"),
        4 => format!("restore {to}: read a: print a"),
        5 => format!("data {number}"),
        6 => "return".into(),
        7 => "LET pi=3".into(),
        8 if distance < 12 => format!("go to {number}+{distance}"),
        _ => format!("print {number};\" \";int pi*2"),
    }
}

#[test]
fn rewriting_any_one_file_leaves_every_program_behaving_as_before() {
    const FILES: [(&str, &str); 4] = [
        ("one.bas", "# include: lib.bas\n"),
        ("two.bas", "# include: lib.bas\n"),
        ("lib.bas", "# include: inner.bas\n"),
        ("inner.bas", ""),
    ];
    let lines = || prop::collection::btree_map(1..60_u16, (0..13_u8, 1..250_u16), 2..6);
    let cases = (
        [lines(), lines(), lines(), lines()],
        0..4_usize,
        prop::option::weighted(0.7, (1..40_u16, 1..6_u16)),
    );
    let changed = Cell::new(0);
    let config = Config {
        cases: 60,
        rng_seed: RngSeed::Fixed(1982),
        failure_persistence: None,
        ..Config::default()
    };
    let outcome = TestRunner::new(config).run(&cases, |(files, chosen, numbering)| {
        let folder = Folder::with(&[]);
        let firsts = [0, 0, 100, 200];
        for ((lines, (name, ending)), first) in files.iter().zip(FILES).zip(firsts) {
            let rows = lines.iter().map(|(number, &(kind, distance))| {
                format!("{} {}\n", first + number, statement(first + number, kind, distance))
            });
            folder.write(name, String::from_iter(rows) + ending);
        }
        let texts = || FILES.map(|(name, _)| folder.text(name));
        // A report ends with its line's number.
        let screens = || {
            FILES.map(|(name, _)| {
                let screen = folder.typein(&format!("--headless {name}")).out;
                screen.rsplit_once(", ").unwrap().0.to_owned()
            })
        };
        let (texts_before, screens_before) = (texts(), screens());
        let name = FILES[chosen].0;
        let ran = folder.typein(&match numbering {
            Some((start, step)) => {
                format!("renumber --write {name} --start {} --step {step}", firsts[chosen] + start)
            }
            None => format!("fmt {name}"),
        });
        if texts() != texts_before {
            changed.set(changed.get() + 1);
            prop_assert_eq!(ran.status, 0);
            prop_assert_eq!(screens(), screens_before);
        }
        Ok(())
    });
    outcome.unwrap();
    assert!(changed.get() >= 30, "only {} were changed", changed.get());
}

#[test]
fn a_line_that_is_only_bytes_stops_renumbering() {
    let folder = Folder::with(&[("a.bas", "# dialect: typein\n1 CLS\n# bytes: 00 02 02 00 E2 0D")]);
    assert_refused(&folder, "renumber a.bas --write", &["`# bytes:`"]);
}

#[test]
fn a_listing_that_another_only_loads_as_bytes_is_a_program_of_its_own() {
    let main = "# code: a.bas 40000\n# include: b.bas";
    let folder = Folder::with(&[("main.bas", main), ("a.bas", "1 GO TO 1"), ("b.bas", "1 CLS")]);
    assert_eq!(folder.typein("renumber a.bas").out, "10 GO TO 10\n");
}
