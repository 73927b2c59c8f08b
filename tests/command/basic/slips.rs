use typein::{Diagnostic, Program, Spectrum};

use crate::common::{Folder, in_repository};

fn findings(text: &str) -> Vec<Diagnostic> {
    Program::from_text(text)
        .map_or_else(|error| error.diagnostics().into(), |it| it.warnings().into())
}

/// The text with the first edit that is offered for it.
fn repaired(text: &str) -> Option<String> {
    let findings = findings(text);
    let (place, new) = findings.iter().find_map(Diagnostic::edit)?;
    let offset = |(line, column): (usize, usize)| {
        let row: usize = text.split_inclusive('\n').take(line - 1).map(str::len).sum();
        row + text[row..].chars().take(column - 1).map(char::len_utf8).sum::<usize>()
    };
    Some([&text[..offset(place.start)], new, &text[offset(place.end)..]].concat())
}

#[test]
fn a_sure_hint_carries_its_repair() {
    let cases = [
        ("G0 T0 10", "GO TO 10", "GO TO"),
        ("lNK 2", "INK 2", "INK"),
        ("PRINT lNK 2;1", "PRINT INK 2;1", "INK"),
        ("PRINT CHRS 144", "PRINT CHR$ 144", "CHR$"),
        ("DATA 4B,76", "DATA 48,76", "48"),
        ("PAUSE 8ØØ", "PAUSE 800", "800"),
        ("PRINT AT 0,0:\"HI\"", "PRINT AT 0,0;\"HI\"", "`;`"),
        ("BORDER 1; PAPER 6", "BORDER 1: PAPER 6", "`:`"),
        ("PRINT 8x(3-1)", "PRINT 8*(3-1)", "`*`"),
        ("PRINT INT(RND(1)*6)", "PRINT INT(RND*6)", "no argument"),
        ("PRINT 1: a=1", "PRINT 1: LET a=1", "LET"),
        ("PRNT 1", "PRINT 1", "PRINT"),
        ("LET sc0re=1: PRINT score;score", "LET score=1: PRINT score;score", "`score`"),
        ("CLS\n2S0 STOP", "CLS\n250 STOP", "250"),
    ];
    for (typed, meant, help) in cases {
        let typed = format!("10 {typed}");
        assert_eq!(repaired(&typed), Some(format!("10 {meant}")), "{:?}", findings(&typed));
        assert!(findings(&typed)[0].help().unwrap().contains(help), "{:?}", findings(&typed));
    }
    for typed in ["@top: CLS\n1F 1 THEN CLS", "@top: CLS\nG0 TO @top", "@top: GO TO @t0p"] {
        let meant = typed.replace("1F", "IF").replace("G0", "GO").replace("t0p", "top");
        assert_eq!(repaired(typed), Some(meant));
    }
    assert_eq!(repaired("10 PRINT RND(6)"), None);
    Folder::with(&[("a.bas", "10 lNK 2")])
        .typein("check --format json a.bas")
        .gives(2, &["\"text\": \"I\""]);
}

/// The ROM itself says which need a warning: those that it stops in.
#[test]
fn a_sure_fault_gets_a_warning_and_nothing_else_does() {
    let statements = "INK 9|INK 10|PAPER -1|INK 10-3|BORDER 7.4|BORDER 8|FLASH 8|BRIGHT 2|OVER 8|PRINT INK 10;1|\
        PRINT AT 21,31;1|PRINT AT 22,5;1|PRINT AT 0,32;1|PRINT AT -1,0;1|PRINT #0;AT 1,0;1|PLOT 255,175|PLOT 0,176|\
        POKE 40000,-255|POKE 40000,256|PRINT CHR$ 256|PRINT CHR$ 65;300|BEEP .01,69|BEEP .01,71|BEEP 12,0|PAUSE 65536|\
        READ a|READ a: DATA 1|PRINT FN a(1)|DEF FN a(x,y$)=x: PRINT FN a(1)|DEF FN a()=1: PRINT FN a()|\
        DEF FN a(x,y)=x: PRINT FN a(FN a(1,2),ATTR (0,0))";
    for statement in statements.split('|') {
        let text = format!("10 {statement}");
        let fails = Spectrum::load_listing(&text).unwrap().wait_idle().is_err();
        assert_eq!(findings(&text).len(), usize::from(fails), "{statement}");
    }
}

#[test]
fn advice_is_given_only_on_request_and_can_be_allowed() {
    let cases = [
        ("110 CLS\n720 CLS\n130 CLS", "sequence"),
        ("10 FOR i=1 TO 2: PRINT i", "for-without-next"),
        ("10 GO SUB 20: STOP\n20 CLS", "no-return"),
        ("10 LET a=1", "never-read"),
        ("10 REM start 20 PRINT 1\n30 CLS", "swallowed-line"),
        ("10 GO TO 30\n20 CLS\n30 CLS", "unreachable"),
        ("# cod: a.bin\n10 CLS", "directive"),
    ];
    for (text, code) in cases {
        let folder =
            Folder::with(&[("a.bas", text), ("b.bas", &format!("# allow: {code}\n{text}"))]);
        folder.typein("check --strict --format json a.bas").gives(0, &["[]"]);
        folder.typein("check --pedantic a.bas").gives(0, &["advice: "]);
        folder
            .typein("check --pedantic --strict --format json a.bas")
            .gives(2, &[&format!("\"{code}\"")]);
        folder.typein("check --pedantic --strict b.bas").gives(0, &[]);
    }
    let sound = "10 LET a=1: GO SUB 40: IF VAL \"a\" THEN GO TO 30\n20 GO TO 10\n30 STOP\n40 GO TO 50\n50 RETURN";
    Folder::with(&[("a.bas", sound)]).typein("check --pedantic --strict a.bas").gives(0, &[]);
}

/// The places outside strings, remarks and comments.
fn code_offsets(text: &str) -> Vec<usize> {
    let (mut offsets, mut start) = (Vec::new(), 0);
    for row in text.split_inclusive('\n') {
        let code = if row.starts_with('#') { "" } else { row.split("REM").next().unwrap() };
        offsets.extend(
            (0..code.len())
                .filter(|&at| code.bytes().take(at).filter(|&it| it == b'"').count() % 2 == 0)
                .map(|at| start + at),
        );
        start += row.len();
    }
    offsets
}

/// `-- --ignored --nocapture` prints the figures in `docs/figures.md`.
#[test]
#[ignore = "reads 800 listings"]
fn most_misreadings_that_are_caught_get_their_true_repair() {
    const CONFUSIONS: [&str; 22] = [
        "0O", "0Ø", "O0", "o0", "1l", "1I", "l1", "Il", "I1", "5S", "S5", "8B", "B8", "2Z", "6G",
        "G6", "$S", ";:", ":;", ",.", ".,", "*x",
    ];
    const TRIALS: u32 = 200;
    let (mut seed, mut caught, mut mended, mut wrong) = (128_u64, 0, 0, 0);
    let read =
        |name| std::fs::read_to_string(in_repository(&format!("programs/{name}.bas"))).unwrap();
    let meteors = read("meteors/meteors") + &read("meteors/graphics");
    // As one text, it has no folder to find its other files in.
    let meteors = meteors.split_inclusive('\n').filter(|row| !row.starts_with('#')).collect();
    let games = ["3d-tic-tac-toe", "tic-tac-toe", "3d-tic-tac-toe-plus"].map(read);
    for text in games.into_iter().chain([meteors]) {
        let original = Program::from_text(&text).unwrap();
        let text = &text;
        let slips_at = |at: usize| {
            CONFUSIONS
                .iter()
                .filter(move |it| it.as_bytes()[0] == text.as_bytes()[at])
                .map(move |it| (at, &it[1..]))
        };
        let slips: Vec<_> = code_offsets(text).into_iter().flat_map(slips_at).collect();
        for _ in 0..TRIALS {
            seed = seed.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
            let (at, misread) = slips[(seed >> 33) as usize % slips.len()];
            let damaged = [&text[..at], misread, &text[at + 1..]].concat();
            if findings(&damaged).iter().filter(|it| it.code() != "layout").count()
                > original.warnings().len()
            {
                let repair = repaired(&damaged);
                let is_true = repair.as_ref().is_some_and(|it| it.eq_ignore_ascii_case(text));
                (caught, mended) = (caught + 1, mended + u32::from(is_true));
                wrong += u32::from(repair.is_some() && !is_true);
                if !is_true {
                    println!(
                        "missed: {:?}",
                        damaged.get(at.saturating_sub(20)..damaged.len().min(at + 12))
                    );
                }
            }
        }
    }
    println!(
        "{} slips: {caught} caught, {mended} with the true repair, {wrong} with a wrong one",
        4 * TRIALS
    );
    assert!(100 * caught >= 85 * 4 * TRIALS, "too few are caught");
    assert!(10 * mended >= 9 * caught, "too few get their true repair");
}
