//! Listings that are a little unlike the usual ones are kept from harm, and warned of, just the same.

use crate::common::Folder;

const MAIN: &str = "10 GO SUB 500\n20 STOP\n30 PRINT \"helper\": RETURN\n# include: lib.bas\n";

#[test]
fn a_main_listing_is_found_under_any_name_but_a_backup_is_left_alone() {
    for main in ["main.zxb", "main"] {
        let files = [
            (main, MAIN),
            ("main.bas~", MAIN),
            ("main.bak", MAIN),
            ("lib.bas", "500 GO SUB 30: RETURN"),
        ];
        let folder = Folder::with(&files);
        folder.typein("renumber lib.bas --start 1000 --write").gives(0, &[]);
        folder.typein(&format!("{main} --headless")).gives(0, &["helper"]);
        assert_eq!([folder.text("main.bas~"), folder.text("main.bak")], [MAIN; 2]);
    }
}

#[test]
fn renumber_refuses_a_jump_by_poke_however_its_address_is_written() {
    for jump in [
        "POKE VAL \"23618\",7",
        "POKE 23617+1,7",
        "LET p=23618: POKE p,7",
        "POKE 23662,7: POKE 23664,1: CONTINUE",
    ] {
        let folder = Folder::with(&[("a.bas", &format!("1 {jump}\n7 PRINT 1"))]);
        folder.typein("renumber a.bas --write").gives(2, &["a.bas:1", "the next line"]);
    }
    let folder = Folder::with(&[("a.bas", "1 LET p=40000: POKE p,PEEK 23618")]);
    folder.typein("renumber a.bas --write").gives(0, &[]);
}

#[test]
fn a_file_directive_with_a_bad_address_or_a_remark_is_not_dropped_in_silence() {
    let check = |line: &str| {
        let listing = format!("{line}\n10 CLEAR 39999: LOAD \"\" CODE");
        Folder::with(&[("a.bas", &listing), ("m.bin", "\u{1}")]).typein("check --strict a.bas")
    };
    for rest in ["9C40h", "#9C40", "70000", "at 40000", "40000 ; routine"] {
        check(&format!("# code: m.bin {rest}")).gives(2, &["a.bas:1", "only an address"]);
    }
    check("# include: lib.bas ; sound").gives(2, &["nothing may come after lib.bas"]);
    check("# code: m.asm is the source of all 3 routines").gives(0, &[]);
}

#[test]
fn a_block_must_miss_the_stack_and_fit_in_ram() {
    let check = |lines: &str| {
        let listing = format!("# code: m.bin 40000\n{lines}");
        Folder::with(&[("a.bas", &listing), ("m.bin", "\u{1}\u{2}")]).typein("check --strict a.bas")
    };
    check("10 CLEAR VAL \"40002\": LOAD \"\" CODE").gives(2, &["on the stack"]);
    check("10 CLEAR VAL \"39999\": LOAD \"\" CODE").gives(0, &[]);
    check("# machine: 16\n10 LOAD \"\" CODE").gives(2, &["past the end of the 16K's RAM"]);
}

#[test]
fn an_error_that_a_guessed_byte_causes_names_that_byte() {
    let folder = Folder::with(&[]);
    folder.write("a.bas", b"10 PRINT CODE \"\x93\"\n");
    folder.typein("a.bas --headless").gives(2, &["147", "# encoding:"]);
}

#[test]
#[ignore = "needs the +3's ROMs, in TYPEIN_ROMS"]
fn each_of_the_plus_3s_own_statements_names_it() {
    for statement in ["COPY EXP", "COPY EXP INVERSE", "CAT EXP", "CAT #3"] {
        let folder = Folder::with(&[("a.bas", &format!("10 {statement}"))]);
        let roms = std::env::var("TYPEIN_ROMS").unwrap();
        folder.shell(&format!("TYPEIN_ROMS='{roms}' typein check a.bas")).gives(0, &["for a +3"]);
    }
}

#[test]
fn a_text_that_only_mentions_a_listing_does_not_take_it_over() {
    for (name, text) in [
        (
            "README.md",
            "Add this:\n\n    # include: lib.bas\n\nThen:\n\n```\n5 GO SUB 100\n6 STOP\n```\n",
        ),
        ("notes.txt", "To use it, write\n# include: lib.bas\n# include: yours.bas\n"),
    ] {
        let folder = Folder::with(&[(name, text), ("lib.bas", "100 PRINT 1\n105 PRNT 2")]);
        folder.typein("check lib.bas").gives(2, &["lib.bas:2"]);
    }
}

#[test]
fn a_main_listing_that_is_full_of_colour_codes_is_found() {
    let folder = Folder::with(&[("lib.bas", "100 PRINT \"sub\"\n105 RETURN")]);
    let padding: String =
        (10..40).map(|line| format!("{line} REM padding padding padding\n")).collect();
    let colours = "\u{10}\u{2}a\u{11}\u{3}b".repeat(8);
    folder.write(
        "main.bas",
        format!("# include: lib.bas\n1 PRINT \"{colours}\"\n5 GO SUB 105: STOP\n{padding}"),
    );
    folder.typein("renumber lib.bas --write --start 200").gives(0, &[]);
    assert!(folder.text("main.bas").contains("GO SUB 210"));
}

#[test]
fn interface_1s_format_is_not_128_basic() {
    let folder =
        Folder::with(&[("one.bas", "10 FORMAT \"b\";9600"), ("128.bas", "10 FORMAT \"p\";9600")]);
    assert!(!folder.typein("convert one.bas - --force").gives(0, &[]).out.contains("# machine"));
    folder.typein("convert 128.bas -").gives(0, &["# machine: 128"]);
}
