//! A listing that has been wrapped gives the same program, or a warning.

use proptest::prelude::*;

use crate::basic::{Listing, decode};
use crate::diagnostic::Code;
use crate::test_support::{listing, seeded};

const PROGRAMS: [&str; 3] = [
    include_str!("../../../programs/3d-tic-tac-toe.bas"),
    include_str!("../../../programs/3d-tic-tac-toe-plus.bas"),
    include_str!("../../../programs/tic-tac-toe.bas"),
];

/// As `fold -w`, or with `between_words` as `fold -s -w`. A unit is a byte or a character.
fn fold<T: Copy + PartialEq>(line: &[T], width: usize, between_words: Option<T>) -> Vec<Vec<T>> {
    let mut rows = Vec::new();
    let mut rest = line;
    while rest.len() > width {
        let space = rest[..width].iter().rposition(|&it| Some(it) == between_words);
        let (row, after) = rest.split_at(space.map_or(width, |at| at + 1));
        rows.push(row.to_vec());
        rest = after;
    }
    rows.push(rest.to_vec());
    rows
}

#[derive(Clone, Copy, Debug)]
struct Folding {
    width: usize,
    between_words: bool,
    trimmed: bool,
    by_bytes: bool,
}

impl Folding {
    fn apply(self, text: &str) -> String {
        let rows = text.lines().flat_map(|line| -> Vec<Vec<u8>> {
            if self.by_bytes {
                return fold(line.as_bytes(), self.width, self.between_words.then_some(b' '));
            }
            let line: Vec<char> = line.chars().collect();
            let rows = fold(&line, self.width, self.between_words.then_some(' '));
            rows.into_iter().map(|row| String::from_iter(row).into()).collect()
        });
        let rows: Vec<_> =
            rows.map(|row| if self.trimmed { row.trim_ascii_end().into() } else { row }).collect();
        decode(&rows.join(&b'\n')).unwrap()
    }
}

fn is_doubted(listing: &Listing) -> bool {
    listing.notices().iter().any(|it| it.code == Code::Wrapping)
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn a_folded_program_is_the_same_or_gets_a_warning(
        whole in prop::sample::select(&PROGRAMS[..]),
        width in 32..=80_usize,
        [between_words, trimmed, by_bytes, has_comments] in any::<[bool; 4]>(),
    ) {
        let lines = whole.lines().filter(|line| has_comments || !line.starts_with('#'));
        let text = lines.collect::<Vec<_>>().join("\n");
        let folded = listing(&Folding { width, between_words, trimmed, by_bytes }.apply(&text));
        prop_assert_eq!(folded.errors(), "");
        let is_same = folded.program == listing(&text).program;
        // Only trimming loses anything, so without it a warning is no excuse.
        prop_assert!(is_same || trimmed && is_doubted(&folded));
    }
}

#[test]
fn the_usual_widths_need_no_warning_and_keep_the_hints() {
    for (whole, width) in PROGRAMS.into_iter().flat_map(|it| [(it, 32), (it, 40), (it, 64)]) {
        let folding = Folding { width, between_words: false, trimmed: true, by_bytes: false };
        let folded = listing(&folding.apply(whole));
        let whole = listing(whole);
        assert_eq!(folded.diagnostics, [], "at {width}");
        assert!(folded.program == whole.program, "at {width}");
        assert_eq!(folded.directives.lines(), whole.directives.lines());
    }
}

#[test]
fn the_example_that_explains_layout() {
    let rows = [
        "10 PRINT AT 10,4;\"Your score is\"",
        ";score: PAUSE 50: IF score>hi TH",
        "EN LET hi=score: GO SUB 9000+100",
        "0: CLS",
    ];
    let text = |rows: String| format!("MY GAME\n\n{rows}\n; The main loop\n20 GO TO 10");
    let read = listing(&text(rows.join("\n")));
    let whole = listing(&text(rows.concat()));
    assert!(!read.has_errors() && !is_doubted(&read) && read.program == whole.program);
}

#[test]
fn rows_that_mislead_by_chance() {
    let folded = |program: usize, width, between_words, trimmed| {
        let folding = Folding { width, between_words, trimmed, by_bytes: true };
        (listing(&folding.apply(PROGRAMS[program])), listing(PROGRAMS[program]))
    };
    // A REM goes on with `8   A version`, one with `2 for b$`, and a PRINT with `INVERSE 1`.
    for (read, whole) in
        [folded(0, 41, false, false), folded(1, 36, false, false), folded(2, 73, true, false)]
    {
        assert!(
            read.diagnostics.is_empty() && read.program == whole.program,
            "{:?}",
            read.diagnostics
        );
    }
    // Nine lines that are much alike all break at one column, though between words.
    assert!(is_doubted(&folded(0, 72, true, true).0));
}

#[test]
fn escapes_and_saved_variables_may_be_cut_anywhere() {
    let lines = (1..9).map(|n| format!("{n}0 PRINT {n};\"{}\"\n", "\\a\\b".repeat(14 + n)));
    let whole = format!(
        "Var a: NumArray(16) = {}1\n# End\n{}",
        "-12.5, ".repeat(15),
        String::from_iter(lines)
    );
    for width in 32..36 {
        let folded =
            Folding { width, between_words: false, trimmed: true, by_bytes: false }.apply(&whole);
        assert_eq!(listing(&folded).program, listing(&whole).program, "{folded}");
    }
}

#[test]
fn what_is_doubtful_gets_a_warning() {
    for text in [
        "10 LET score=7\n20 PRINT AT 0,0;\"SCORE \"\n;score\n30 STOP",
        "LET a=1\n@top: PRINT\n#0;a",
        "50 CLS: CIRCLE INK 2;24,16,10: DRAW 0,-1\n40: CLS",
        "10 PRINT \"  LIVES\nSCORE\"",
        "10 PRINT \"this might have been cut in the mid\ndle of a word\"",
        "10 REM a remark\n# and a comment which may have been\nwrapped\n20 STOP",
        "10 PRINT \"\\a\\a\\a\\a\\a\\a\\a\\a\\a\\a\\a\\a\\\nb\"",
    ] {
        assert!(is_doubted(&listing(text)), "{text}");
    }
}

#[test]
fn plain_comments_get_none() {
    let text = "10 LET a=1: PRINT\n# 2 players\n20 PRINT a\n; show the total\n30 PRINT a\n;40 PRINT a\n50 PRINT\n;\n#\n60 REM a\n; a";
    assert_eq!(listing(text).diagnostics, []);
    assert_eq!(listing(text).lines.len(), 5);
}
