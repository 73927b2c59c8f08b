//! Each case is a listing as someone has it, and the same program as LIST shows it.

use crate::basic::{Dialect, Directives, Listing, Source, decode, write_listing};
use crate::machine::Model;
use crate::setup::Setup;
use crate::test_support::{finish, listing, start};

fn listed(listing: &Listing) -> String {
    assert!(!listing.has_errors(), "{}", listing.errors());
    let text = write_listing(&listing.program, &Directives::default());
    text.lines()
        .filter(|line| !line.starts_with('#'))
        .map(str::trim_start)
        .collect::<Vec<_>>()
        .join("\n")
}

fn assert_read_as(cases: &[(&str, &str)]) {
    for (text, expected) in cases {
        assert_eq!(listed(&listing(text)), *expected, "reading {text:?}");
    }
}

#[test]
fn the_3d_listing_is_stored_as_typing_it_would_store_it() {
    let read = listing(include_str!("../../../programs/3d-tic-tac-toe.bas"));
    assert_eq!(
        read.program.bytes,
        include_bytes!("../../../programs/screens/program-as-typed.bin")
    );
}

#[test]
fn missing_spaces() {
    assert_read_as(&[
        (
            "10 LETa=1:LETb=2:FORi=aTObSTEPa:IFaANDbTHENGOTO10",
            "10 LET a=1: LET b=2: FOR i=a TO b STEP a: IF a AND b THEN GO TO 10",
        ),
        (
            "10LETX=1:PRINTSINX;INTRND;ATX,X;CODEINKEY$",
            "10 LET X=1: PRINT SIN X;INT RND;AT X,X;CODE INKEY$",
        ),
        ("10 letx=1:ifx=1orx=2thenprintchr$x", "10 LET x=1: IF x=1 OR x=2 THEN PRINT CHR$ x"),
        (
            "10 DEFFNa(x)=x:PRINTFNa(2):OPEN#4,\"s\":GO  SUB10",
            "10 DEF FN a(x)=x: PRINT FN a(2): OPEN #4,\"s\": GO SUB 10",
        ),
        (
            "10 LET a$=\"x\":PRINT a$(1TO);LENa$:REMark",
            "10 LET a$=\"x\": PRINT a$(1 TO );LEN a$: REM ark",
        ),
    ]);
}

#[test]
fn names_that_are_or_contain_keywords() {
    assert_read_as(&[
        (
            "10 LET int=3: PRINT int+1;int (2.5);INT -1",
            "10 LET int=3: PRINT int+1;INT (2.5);INT -1",
        ),
        ("10 LET pi=3: PRINT pi;PI", "10 LET pi=3: PRINT pi;PI"),
        ("10 LET time to go=1: PRINT time to go", "10 LET time to go=1: PRINT time to go"),
        ("10 INPUT len,tab: FOR i=len TO tab", "10 INPUT len,tab: FOR i=len TO tab"),
        ("10 LET t=1: LET cost=2: PRINT cost;cos t", "10 LET t=1: LET cost=2: PRINT cost;COS t"),
        ("10 LET step=2: FOR i=1 TO 9 STEP step", "10 LET step=2: FOR i=1 TO 9 STEP step"),
        ("10 LET VAL=3: PRINT VAL+1", "10 LET \\{86}AL=3: PRINT \\{86}AL+1"),
        (
            "10 LET total=1: PRINT VAL \"total<=sqr 4\"",
            "10 LET total=1: PRINT VAL \"total\\{<=}\\{SQR}4\"",
        ),
    ]);
}

#[test]
fn keywords_as_the_keys_spell_them() {
    assert_read_as(&[
        (
            "10 RAND: rand 1: RANDUSR 0: IF 1 THEN CONT",
            "10 RANDOMIZE: RANDOMIZE 1: RANDOMIZE USR 0: IF 1 THEN CONTINUE",
        ),
        ("10 PRINT INV. 1;2", "10 PRINT INVERSE 1;2"),
        ("10 LET rand=1: PRINT rand;CONT", "10 LET rand=1: PRINT rand;CONT"),
    ]);
    assert!(listing("10 rand(1)=5").has_errors());
}

#[test]
fn zmakebas_numbers_lines_from_a_number_and_a_step() {
    assert_read_as(&[
        (
            "CLS\n9000+5 DATA 1\nDATA 2\n9100 DATA 3\nDATA 4",
            "10 CLS\n9000 DATA 1\n9005 DATA 2\n9100 DATA 3\n9105 DATA 4",
        ),
        ("GO SUB @a\n500+10 @a: CLS\nRETURN", "10 GO SUB 500\n500 CLS\n510 RETURN"),
    ]);
}

#[test]
fn basins_auto_line_is_read_in_any_case_and_anywhere() {
    for text in
        ["Auto @go\nCLS\n@go:\nSTOP", "10 CLS\nAuto 20\n20 STOP", "AUTO  20\n10 CLS\n20 STOP"]
    {
        let read = listing(text);
        assert_eq!((read.program.autostart, &listed(&read)[..]), (Some(20), "10 CLS\n20 STOP"));
    }
    assert!(listing("Auto @none\nCLS").errors().contains("no label @none"));
}

#[test]
fn prose_fences_and_retyped_lines() {
    assert_read_as(&[
        ("2 PLAYER GAME\n\n10 PRINT 1\n\n3 lives are given to you", "10 PRINT 1"),
        ("48K SPECTRUM\n10 LET a=1: PRINT a\nThe end", "10 LET a=1: PRINT a"),
        ("10 PRINT 1\n\n1 Load the tape first\n2 Run the program", "10 PRINT 1"),
        (
            "# Demo\nRun:\n```sh\ntypein x\n```\n```basic\n10 PRINT 1\n```\nGives\n```\n1\n0 OK, 10:1\n```",
            "10 PRINT 1",
        ),
        (
            "10>PRINT 1\n20 CLS\n\nNotes:\n\n10 prints a number\n20 clears screen",
            "10 PRINT 1\n20 CLS",
        ),
        ("20 STOP\n10 CLS\n30 NEW\n30", "10 CLS\n20 STOP"),
        ("0 REM a\n0 REM b\n5 CLS", "0 REM a\n0 REM b\n5 CLS"),
    ]);
}

#[test]
fn a_listing_cut_at_32_columns_anywhere_reads_as_the_whole_one() {
    let whole = include_str!("../../../programs/3d-tic-tac-toe.bas");
    let rows = whole
        .lines()
        .filter(|line| !line.starts_with('#'))
        .flat_map(|line| line.as_bytes().chunks(32));
    let cut: Vec<_> = rows.map(|row| str::from_utf8(row).unwrap()).collect();
    let read = listing(&cut.join("\n"));
    let expected = listing(whole);
    assert_eq!(listed(&read), listed(&expected));
    assert!(read.notice.unwrap().starts_with("joined lines "));
}

#[test]
fn continued_lines() {
    assert_read_as(&[
        (
            "10 PRINT \"wrapped by a mail\nprogram\": GO TO\n100\n100 STOP",
            "10 PRINT \"wrapped by a mail program\": GO TO 100\n100 STOP",
        ),
        ("10 PRINT\n   AT 1,1;\"a\":\n   CLS\n20 STOP", "10 PRINT AT 1,1;\"a\": CLS\n20 STOP"),
        ("  10 LET a=1: LET b=2: LET cc=10\n0: CLS", "10 LET a=1: LET b=2: LET cc=100: CLS"),
        ("  10 LET a=1: LET bb=22: PRINT \n#0;a", "10 LET a=1: LET bb=22: PRINT #0;a"),
        ("  10 PRINT \"aaaaaaaaaaaaaaaaaaaa\n#1 b\"", "10 PRINT \"aaaaaaaaaaaaaaaaaaaa#1 b\""),
        ("  10 LET a=1: LET bbb=222: PAPER\n 1: CLS", "10 LET a=1: LET bbb=222: PAPER 1: CLS"),
        ("10 OPEN\n#4,\"s\"", "10 OPEN #4,\"s\""),
        ("10 PRINT \"a\\\nb\"", "10 PRINT \"ab\""),
        ("10 REM a slope /\\\n20 STOP", "10 REM a slope /\\\\\n20 STOP"),
    ]);
}

#[test]
fn dialects_are_told_by_their_content() {
    let cases = [
        ("10 PRINT \"\\a\\ :\\{0x10}\\{2}`\"", Dialect::Zmakebas, "Ⓐ▐\\{16}\\{2}£"),
        ("   10 PRINT \"\\b\\*\"", Dialect::Listbasic, "Ⓑ©"),
        ("10 PRINT \"\\{vi}\\#065\\{a3,4}\"", Dialect::Basin, "\\{20}\\{1}A\\{22}\\{3}\\{4}"),
        ("10 PRINT \"{-1}{AT 1,2}{7F}{b}\\\"", Dialect::Bas2tap, "▝\\{22}\\{1}\\{2}©Ⓑ\\\\"),
        ("10 PRINT \"{UDG-C}{0x1002}\"", Dialect::Bas2tap, "Ⓒ\\{16}\\{2}"),
        ("10 PRINT \"▚\\a\"", Dialect::Unicode, "▚\\\\a"),
        ("10 PRINT \"A\\OS {CNSR} /\\\"", Dialect::Plain, "A\\\\OS {CNSR} /\\\\"),
        ("10 PRINT \"{A} or {10}\"", Dialect::Plain, "{A} or {10}"),
        ("#autoline 10,10\nPRINT \"a\"", Dialect::Txt2bas, "a"),
    ];
    for (text, dialect, string) in cases {
        let read = listing(text);
        assert_eq!(
            (read.dialect, listed(&read)),
            (dialect, format!("10 PRINT \"{string}\"")),
            "{text}"
        );
    }
    let overruled = &Setup { dialect: Some(Dialect::Plain), ..Setup::default() };
    assert_eq!(
        listed(&Listing::read(Source::new("", "10 PRINT \"\\a\"".into()), overruled)),
        "10 PRINT \"\\\\a\""
    );
}

#[test]
fn every_kind_of_basin_variable_is_one_that_the_rom_can_read() {
    let header = "Auto 10\nVar big one: Num = -17.25\nVar b: NumArray(2, 2) = 1, 2, 3, 0.5\n\
        Var n: NumFOR = 3, 9, 1, 10, 2\nVar t$: StrArray(2, 3) = \"abcd\\a\"\"\"\n";
    let screen = finish(&mut start(&format!("{header}10 PRINT big one;b(2,2);n;t$(2);$FF")), "");
    assert_eq!(screen[0], "-17.250.53dA\"255");
}

#[test]
fn encodings() {
    let utf_16_be: Vec<u8> = "10 PRINT \"£\"".encode_utf16().flat_map(u16::to_be_bytes).collect();
    assert_eq!(decode(&utf_16_be).unwrap(), "10 PRINT \"£\"");
    assert_eq!(decode(b"\x93a\x94\r\n\x96").unwrap(), "“a”\n–");
    assert_eq!(listed(&listing(&decode(b"10 PRINT \"\x90\x8F\"\r").unwrap())), "10 PRINT \"Ⓐ█\"");
    assert_eq!(listed(&listing("10 PRINT \"say “hi” now\"")), "10 PRINT \"say \"\"hi\"\" now\"");
}

#[test]
fn play_is_a_keyword_only_on_the_128k() {
    assert_eq!(listing("# machine: 128\n10 play \"a\",\"b\"").program.model(), Model::Spectrum128);
    assert!(listing("# machine: 128\n10 PLAY 1").has_errors());
    assert!(listing("# machine: 48\n10 PLAY \"a\"").errors().contains("`# machine: 128`"));
    assert_eq!(listing("10 PLAY \"a\"").model, Model::Spectrum128);
    assert_eq!(listing("10 LET play=1: LET sound=play: PRINT sound").model, Model::Spectrum48);
}

#[test]
fn a_forced_line_runs_as_far_as_it_is_sound() {
    let setup = Setup { force: Some(true), ..Default::default() };
    let mut driver =
        crate::test_support::load(&setup, b"10 PRINT 1.5e1: MOVE \"a\" AT \"b\"\n27392");
    assert_eq!(finish(&mut driver, ""), ["15", "C Nonsense in BASIC, 10:2"]);
}
