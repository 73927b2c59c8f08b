use crate::test_support::{finish, listing, start};

fn codes(text: &str) -> Vec<&'static str> {
    listing(text).diagnostics.iter().map(|it| it.code()).collect()
}

#[test]
fn a_refusal_comes_with_its_likely_cause() {
    let cases = [
        ("10 x=3", "needs LET"),
        ("10 printer=5", "needs LET"),
        ("10 remainder=5", "needs LET"),
        ("10 a(2)=5", "needs LET"),
        ("10 PRNT \"a\"", "did you mean PRINT"),
        ("10 FOR i=1 TO 9 STPE 2", "did you mean STEP"),
        ("10 IF a=b THNE STOP", "did you mean THEN"),
        ("10 GO TO 1O0", "did you mean 100"),
        ("10 PAUSE 5l", "the letter l stands for the digit 1"),
        ("10 PRINT \"a: STOP", "not closed"),
        ("10 PRINT (1+2", "`)` is missing"),
        ("10 IF a THEN 20", "needs GO TO"),
        ("10 LET name$=\"a\"", "one-letter names"),
        ("10 PRINT 1 PRINT 2", "`:`"),
        ("10 PRINT AT 1;2", "`,`"),
        ("10 LET a=LEN b", "where a string is wanted"),
        ("10 CLS screen", "complete before this"),
        ("10 STOP\n2O STOP", "did you mean 20"),
        ("l0 STOP\n20 STOP", "did you mean 10"),
        ("10 REM a\nl5 LET a=5\n20 STOP", "did you mean 15"),
        ("10 PRINT \"a\";\n\"b\": PRNT 1", "did you mean PRINT"),
        ("10 PRINT 1e99", "too big"),
        ("10 REM\nPRINT 2\n30 STOP", "no number"),
    ];
    for (text, cause) in cases {
        let errors = listing(text).errors();
        assert!(errors.contains(cause), "{text}: {errors}");
    }
}

#[test]
fn a_faulty_line_is_never_prose_or_part_of_a_remark() {
    for text in [
        "10 PRNT 1\n\n20 STOP",
        "10 STOP\n\n20 x=3",
        "5 xyzzy\n10 STOP",
        "10 STOP\n\n20 xyzzy\n\n30 STOP",
        "10 REM thirty-two columns wide!!\n20 PRNT 1\n30 STOP",
    ] {
        assert_eq!(codes(text), ["syntax"], "{text}");
    }
}

#[test]
fn other_basics_are_refused_by_name() {
    let cases = [
        ("10 DIM x AS UBYTE", "Boriel"),
        ("10 LAYER 2,1\n20 LET %a=1", "NextBASIC"),
        ("10 RAND\n20 SCROLL", "ZX81"),
        ("10 PRINT \"\\!!\\##\"", "ZX81"),
        ("10 A=1\n20 IF A THEN 10\n30 END", "Microsoft"),
    ];
    for (text, name) in cases {
        assert!(listing(text).errors().contains(name), "{text}");
    }
    assert_eq!(codes("10 PRINT 1\n20 END"), ["syntax"]);
    assert_eq!(codes("10 a=1\n20 IF a THEN 10\n30 BORDER 1"), ["syntax"; 2]);
}

#[test]
fn warnings() {
    assert_eq!(codes("10 GO TO 15\n20 IF 1 THEN GO SUB 99"), ["missing-line", "past-the-end"]);
    assert_eq!(codes("10 PRINT a;a;b(1);c$: LET b=1"), ["never-set"; 3]);
    assert_eq!(codes("10 LET i=1: NEXT i"), ["next-without-for"]);
    assert_eq!(codes("10 STOP\n10 CLS"), ["retyped"]);
    assert_eq!(codes("10 REM café"), ["character"]);
}

#[test]
fn an_include_line_alone_is_not_another_basic() {
    assert_eq!(codes("#include \"a.bas\"\n10 CLS"), ["directive"]);
    assert_eq!(codes("#include <a.bas>\n10 CLS\n20 PRNT 1"), ["directive", "syntax"]);
}

#[test]
fn a_faulty_line_hides_no_warning_and_causes_none() {
    assert_eq!(codes("10 PRNT 1\n20 GO TO 15: PRINT z"), ["syntax", "missing-line", "never-set"]);
    for faulty in [
        "20 LETT a=1: FRO i=1 TO 2: DIMM b(3): IMPUT c$",
        "20 PRINT \"x: LET a=1: FOR i=1 TO 2: DIM b(3): INPUT c$: GO TO 7",
        "2O LET a=1: FOR i=1 TO 2: DIM b(3): INPUT c$",
        "LET a=1: FOR i=1 TO 2: DIM b(3): INPUT c$",
        "15 LET a=1: FOR i=1 TO 2 20 DIM b(3): INPUT c$",
    ] {
        for header in ["", "# dialect: typein\n"] {
            let read =
                listing(&format!("{header}10 GO TO 20\n{faulty}\n30 PRINT a;b(1);c$: NEXT i"));
            assert_eq!(
                read.diagnostics.iter().map(|it| it.is_error()).collect::<Vec<_>>(),
                [true],
                "{faulty}"
            );
        }
    }
}

#[test]
fn a_misspelt_directive_is_told_from_a_comment_by_its_value() {
    for line in [
        "# machin: 128",
        "# machine 128",
        "# romfix: screen",
        "# issue2: yes",
        "#Joystik = kempston",
    ] {
        assert_eq!(codes(&format!("{line}\n10 CLS")), ["directive"], "{line}");
    }
    for line in [
        "# house: a big one",
        "# machine code",
        "# seed: the start of RND",
        "# hints: none",
        "# screen: the title, 32x24",
        "# code: J. Smith 1984",
        "# include: https://example.org/a.bas",
    ] {
        assert_eq!(codes(&format!("{line}\n10 CLS")), [""; 0], "{line}");
    }
}

/// The ROM itself says which need the warning: those that it stops in.
#[test]
fn a_keyword_in_letters_is_followed_to_val() {
    for program in [
        "10 LET f$=\"SQR 16\": PRINT VAL f$",
        "10 LET f$=\"1<=2\": LET g$=f$: PRINT VAL (\"1+\"+g$)",
        "10 LET x=1: READ f$: PRINT VAL f$: DATA \"2*sin x\"",
        "10 LET f$=\"CHR$ 65\": PRINT VAL$ f$",
        "10 LET f$=\"\"+CHR$ 187+\" 16\": PRINT VAL f$",
        "10 LET f$=\"SQR 16\": LET g$=\"4\": PRINT VAL g$;f$",
        "10 LET pi=3: LET f$=\"pi*2\": PRINT VAL f$",
        "10 READ f$,f$,f$: PRINT VAL f$: DATA \"CAT AND MOUSE\",\"IN\",\"1e3\"",
    ] {
        let fails = !finish(&mut start(program), "").last().unwrap().starts_with("0 OK");
        assert_eq!(codes(program), Vec::from_iter(fails.then_some("spelt-keyword")), "{program}");
    }
}

#[test]
fn udgs_t_and_u_get_a_warning_only_on_the_128k() {
    let program = "10 POKE USR \"Ⓤ\",0: PRINT \"ⓈⓉⓉ\": REM Ⓤ\n20 PRINT CHR$ 164";
    assert_eq!(codes(program), [""; 0]);
    let read = listing(&format!("# machine: 128\n{program}"));
    let found: Vec<_> =
        read.notices().into_iter().map(|it| (it.position().unwrap().start, it.message)).collect();
    assert_eq!(
        found,
        [
            ((2, 28), "on the 128K, UDG T prints as SPECTRUM".into()),
            ((3, 15), "on the 128K, UDG U prints as PLAY".into())
        ]
    );
}

#[test]
fn an_ordinary_program_gets_no_warning() {
    let program =
        "10 DEF FN f(x,s$)=x+LEN s$: DIM a(3): DIM b$(2,2): READ c,d$,a(1): LOAD \"\" DATA e()
20 INPUT AT 0,0;(c);\"?\";g, LINE h$: FOR i=1 TO 2: PRINT FN f(g,h$);a(i);b$(i);d$;e(1): NEXT i
30 GO TO 10+c: GO TO 0: RUN: RESTORE 25: LOAD \"\" SCREEN$: DATA 1,\"a\",c";
    assert_eq!(codes(program), [""; 0]);
}

/// The ROM itself says which are spoilt: those that print something else once it is corrected.
#[test]
fn the_screen_warning_is_given_just_when_the_bug_bites() {
    let statements = [
        "PRINT SCREEN$ (0,0)",
        "PRINT SCREEN$ (0,0)=\"a\"",
        "PRINT SCREEN$ (0,0)+\"x\"",
        "PRINT \"x\";SCREEN$ (0,0),SCREEN$ (0,1)",
        "LET s$=SCREEN$ (0,0): PRINT s$",
        "LET n=-CODE (SCREEN$ (0,0))+1: PRINT n",
        "IF SCREEN$ (0,0)=\"a\" AND 1 THEN PRINT 1",
        "PRINT \"x\"+SCREEN$ (0,0)",
        "PRINT \"b\"=SCREEN$ (0,0)",
        "PRINT 1+CODE SCREEN$ (0,0)",
        "LET n=\"b\"=SCREEN$ (0,0): PRINT n",
        "IF SCREEN$ (0,0)=\"z\" AND SCREEN$ (0,1)=\"b\" THEN PRINT 1",
        "PRINT AT 5,LEN SCREEN$ (0,0);1",
        "POKE 30000,CODE SCREEN$ (0,0): PRINT PEEK 30000",
    ];
    for statement in statements {
        let program = format!("10 PRINT \"ab\": {statement}");
        let screens = ["", "# rom-fix: screen\n"].map(|fix| {
            let mut driver = start(&format!("{fix}{program}"));
            finish(&mut driver, "");
            driver.screen_text().to_string()
        });
        assert_eq!(
            codes(&program).contains(&"screen-bug"),
            screens[0] != screens[1],
            "{statement}"
        );
    }
}

#[test]
fn a_program_that_just_fits_runs_and_one_byte_more_is_told_its_size() {
    let program = |length: usize| format!("10 CLS\n20 REM {}", "x".repeat(length - 12));
    assert_eq!(finish(&mut start(&program(41_472)), ""), ["0 OK, 20:1"]);
    assert!(
        listing(&program(41_473))
            .errors()
            .contains("takes 41473 bytes, and there is room for 41472")
    );
}

#[test]
fn variables_are_read_as_the_rom_stored_them() {
    let mut driver = start(
        "10 LET long name=-1/3: DIM b(2,3): LET b(2,1)=-7: DIM s$(2,2): LET s$(2)=\"hi\": FOR i=5 TO 9: LET t$=\"x\"\"\"",
    );
    finish(&mut driver, "");
    let get = |name| driver.variables().get(name).map(|value| value.to_string());
    let values =
        ["Long Name", "b(2,1)", "s$(2)", "s$(2,2)", "i", "t$"].map(|name| get(name).unwrap());
    assert_eq!(values, ["-0.33333333", "-7", "\"hi\"", "\"i\"", "5", "\"x\"\"\""]);
    assert!(["b", "b(3,1)", "b(0,1)", "b(1)", "z", "9"].into_iter().all(|name| get(name).is_err()));
}
