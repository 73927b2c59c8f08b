//! What typein infers about a text is right, or it says so.

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use typein::Program;

use crate::common::Folder;

/// As a mail program does it: rows are as full as they can be, and the spaces at a break are dropped.
fn wrap_between_words(line: &str, width: usize) -> String {
    let mut rest = line;
    let mut rows = Vec::new();
    while rest.len() > width {
        let (row, after) = rest.split_at(rest[..=width].rfind(' ').unwrap());
        rows.push(row.trim_end());
        rest = after.trim_start();
    }
    rows.push(rest);
    rows.join("\n")
}

proptest! {
    #![proptest_config(Config { cases: 400, rng_seed: RngSeed::Fixed(1982), failure_persistence: None, ..Config::default() })]

    #[test]
    fn a_listing_wrapped_between_words_is_the_same_or_gets_a_warning(
        strings in prop::collection::vec("([a-z]{1,7}( | | | |   )){3,16}[a-z]", 1..7),
        width in prop::sample::select(&[31, 32, 32, 33, 39, 40, 64][..]),
    ) {
        let lines = strings.iter().zip(1..).map(|(text, n)| format!("{n}0 PRINT AT {n},0;\"{text}\": PAUSE {n}"));
        let lines: Vec<_> = lines.collect();
        let wrapped: Vec<_> = lines.iter().map(|line| wrap_between_words(line, width)).collect();
        let [whole, read] = [&lines, &wrapped].map(|it| Program::from_text(&it.join("\n")).unwrap());
        let is_doubted = read.warnings().iter().any(|it| it.code() == "wrapping");
        prop_assert!(is_doubted || read.bytes() == whole.bytes(), "{}", wrapped.join("\n"));
    }
}

#[test]
fn ragged_rows_are_joined_with_one_space() {
    let text = "10 PRINT \"Press   any key   to\nstart the   game now please\nok\"\n\
        30 PRINT \"a line that is quite a\nbit longer than the screen is\nwide\"";
    Folder::with(&[("a.bas", text)]).typein("check --strict a.bas").gives(2, &["is a guess"]);
}

#[test]
fn a_byte_that_reads_two_ways_is_named_until_a_directive_settles_it() {
    let folder = Folder::with(&[("main.bas", "# include: a.bas")]);
    let program = b"10 PRINT CODE \"\x91\"\n";
    folder.write("a.bas", program);
    for name in ["a.bas", "main.bas"] {
        folder
            .typein(&format!("--headless {name}"))
            .gives(0, &["a.bas:1:16", "145 (0x91)", "Ⓑ", "# encoding:"]);
    }
    for (encoding, code) in [("spectrum", "145"), ("windows-1252", "39")] {
        folder.write("a.bas", [format!("# encoding: {encoding}\n").as_bytes(), program].concat());
        let ran = folder.typein("--headless main.bas");
        assert_eq!((ran.lines()[0], &ran.err[..]), (code, ""));
    }
    folder.write("a.bas", b"# caf\xE9\n10 CLS");
    folder.typein("check --strict a.bas").gives(0, &[]);
}

#[test]
fn a_nul_is_shown_where_it_is_unless_it_belongs_to_a_control_code() {
    let folder = Folder::with(&[
        ("a.bas", "10 PRINT \"one\"\n20 PRINT \0\"two\"\n"),
        ("b.bas", "10 PRINT \"\x10\0black\""),
    ]);
    folder.typein("--headless a.bas").gives(2, &["a.bas:2:10", "NUL"]);
    folder.typein("--headless b.bas").gives(0, &["black"]);
}

#[test]
fn a_statement_of_128_or_plus_3_basic_chooses_or_names_its_machine() {
    let folder = Folder::with(&[
        ("ram.bas", "10 SAVE ! \"v\" CODE 16384,9\n20 CAT ! : PAUSE 0"),
        ("disk.bas", "10 COPY \"a\" TO \"b\""),
    ]);
    folder.typein("--headless ram.bas").gives(0, &["line 10 has SAVE !", "128K"]);
    folder.typein("check ram.bas --machine 48").gives(2, &["CAT ! is the 128K's"]);
    folder.typein("convert ram.bas ram.tap").gives(0, &[]);
    folder.typein("--headless ram.tap").gives(0, &["line 10 has SAVE !", "128K"]);
    folder.typein("check disk.bas").gives(2, &["COPY ... TO is the +3's", "+3's ROMs are needed"]);
    folder.typein("convert disk.bas disk.tap --force").gives(0, &[]);
    folder.typein("--headless disk.tap").gives(2, &["+3's ROMs are needed"]);
}

fn codes(folder: &Folder, name: &str) -> Vec<String> {
    let json = folder.typein(&format!("check --format json {name}")).out;
    let findings: Vec<serde_json::Value> = serde_json::from_str(&json).unwrap();
    findings.iter().map(|it| it["code"].as_str().unwrap().into()).collect()
}

#[test]
fn one_foreign_word_is_one_finding_and_hides_no_others() {
    let folder = Folder::with(&[
        ("a.bas", "10 LET a=1\n20 LET h=RND(6)+1\n30 PRONT h\n40 END"),
        ("b.bas", "10 SCROLL\n20 PRONT 1\n30 GO TO 25"),
        ("c.bas", &"10 A=RND(1)\n20 END\n".repeat(4)),
    ]);
    folder
        .typein("check a.bas")
        .gives(2, &["Microsoft", "RND takes no", "mean PRINT", "STOP for END"]);
    assert_eq!(codes(&folder, "b.bas"), ["other-basic", "syntax", "missing-line"]);
    assert_eq!(codes(&folder, "c.bas"), ["other-basic"]);
}

#[test]
fn assembly_source_is_refused_by_its_own_name() {
    for text in [
        " org 32768\n ld a,2\n ret\nsprite_a: defb 24",
        "10 ORG 40000\n20 LOOP DJNZ LOOP ;wait\n30 RET",
    ] {
        let ran = Folder::with(&[("a.z80", text)])
            .typein("--headless a.z80")
            .gives(2, &["assembly source"]);
        assert_eq!(ran.err.matches("error").count(), 1);
    }
}

#[test]
fn findings_of_one_kind_stop_at_a_hundred_and_hide_no_others() {
    let text = "10 PRINT 1\n".repeat(251) + "20 PRNT 1\n30 GO TO 25";
    let folder = Folder::with(&[("a.bas", &text), ("b.bas", &"# include: gone.bas\n".repeat(103))]);
    folder.typein("check a.bas").gives(2, &["not the other 150", "mean PRINT", "no line 25"]);
    assert_eq!(codes(&folder, "a.bas").len(), 103);
    folder.typein("check b.bas").gives(2, &["not the other 3"]);
}

#[test]
fn every_set_up_option_that_names_no_file_is_a_directive() {
    let text = "# usr0: on\n# issue2: on\n# poke: 40000,7\n# tape: side A\n10 PRINT PEEK 40000";
    let folder = Folder::with(&[("a.bas", text), ("b.bas", "# usr0: on\n10 PLAY \"a\"")]);
    assert_eq!(folder.typein("--headless a.bas").lines()[0], "7");
    folder.typein("convert a.bas -").gives(0, &["# usr0: on\n# issue2: on\n# poke: 40000,7\n"]);
    folder.typein("check b.bas").gives(2, &["only the 48K's keywords"]);
}
