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
