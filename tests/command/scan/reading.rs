//! What is read, what is chosen, and what is doubted.

use super::generator::{CELL, Kind, Score, Sheet, Typeface, jpeg, listed, picture, png, wrapped};
use super::{printout, scan, sheet_of};
use crate::common::{Folder, in_repository};

fn score(kind: Kind, seeds: std::ops::Range<u64>) -> Score {
    let program =
        listed(&std::fs::read_to_string(in_repository("programs/tic-tac-toe.bas")).unwrap());
    let folder = Folder::with(&[]);
    let mut score = Score::default();
    for seed in seeds {
        let (picture, lines) = picture(kind, &program, 30, seed);
        folder.write("page", if kind == Kind::Screen { png(&picture) } else { jpeg(&picture) });
        score.add(&lines, &folder.typein("scan page --format json").gives(0, &[]).out);
    }
    assert!(score.printed > 15, "{score:?}");
    score
}

#[test]
fn screen_captures_are_read_exactly() {
    let score = score(Kind::Screen, 0..5);
    assert_eq!((score.right, score.wrong), (score.printed, 0), "{score:?}");
}

#[test]
fn flat_scans_and_photographs_are_read_to_their_targets() {
    for (kind, percent) in [(Kind::FlatScan, 95), (Kind::Photograph, 90)] {
        let score = score(kind, 0..2);
        assert!(100 * score.right >= percent * score.printed, "{kind:?}: {score:?}");
        assert_eq!(score.wrong_and_doubted, score.wrong, "{kind:?}");
        assert!(5 * score.right_but_doubted <= score.right, "{kind:?}: {score:?}");
    }
}

#[test]
fn other_type_is_learnt_from_the_page() {
    for kind in [Kind::DaisyWheel, Kind::DotMatrix] {
        let score = score(kind, 0..2);
        assert!(100 * score.right >= 85 * score.printed, "{kind:?}: {score:?}");
    }
}

/// Each cell that is named is printed as a blend of its own character and another, so that its
/// looks cannot decide.
fn blended(listing: &str, cells: &[(u32, u32, char)]) -> Sheet {
    let mut sheet = printout(listing);
    for &(row, column, other) in cells {
        let other = sheet_of(&[other.into()], Typeface::Rom);
        for (x, y) in (72..72 + CELL).flat_map(|x| (72..72 + CELL).map(move |y| (x, y))) {
            let pixel = &mut sheet.ink[(x + column * CELL, y + row * CELL)][0];
            *pixel = pixel.midpoint(other.ink[(x, y)][0]);
        }
    }
    sheet
}

/// Each cell in question looks the same in both programs.
#[test]
fn what_is_known_decides_where_looks_cannot() {
    let first = "10 LET h=1\n20 PRINT h: GO SUB 60\n30 PRINT h;h\n40 STOP\n60 RETURN\n";
    let second = "10 LET b=1\n40 PRINT b: GO SUB 80\n50 PRINT b;b\n70 STOP\n80 RETURN\n";
    // A keyword, a name, a jump's target, and a line's number.
    for (listing, others) in [(first, ['F', 'b', '8', '5']), (second, ['F', 'h', '6', '3'])] {
        let places = [(1, 5), (1, 11), (1, 21), (2, 2)];
        let cells: Vec<_> = places.iter().zip(others).map(|(at, it)| (at.0, at.1, it)).collect();
        let ran = scan(&blended(listing, &cells));
        let lines: Vec<_> = ran.out.lines().filter(|line| !line.starts_with('#')).collect();
        assert_eq!(lines, listing.lines().collect::<Vec<_>>());
    }
}

#[test]
fn a_digit_in_data_that_may_be_another_is_doubted_with_its_column() {
    let ran = scan(&blended("10 READ a,b\n20 DATA 163,255\n30 PRINT a+b\n", &[(1, 11, '8')]));
    let doubted = "# doubt: column 10: \"6\" may be \"8\"\n20 DATA 163,255\n";
    assert_eq!(ran.out, format!("10 READ a,b\n{doubted}30 PRINT a+b\n"));
    let folder = Folder::with(&[("a.bas", &ran.out)]);
    folder.typein("check --strict a.bas").gives(2, &["doubt", "a.bas:3:10"]);
    folder.typein("a.bas --headless").gives(0, &["418"]);
}

#[test]
fn a_blot_is_doubted_and_a_misprint_is_kept_as_printed() {
    let rows = ["  10 PRINT \"hello there\"", "  20 PRNT 5", "  30 GO TO 10"].map(String::from);
    let mut sheet = sheet_of(&rows, Typeface::Rom);
    for character in ['@', 'W', '#'] {
        sheet.print((72 + 14 * CELL, 72), &[character.into()], Typeface::Rom, None);
    }
    scan(&sheet).gives(
        0,
        &["# doubt: column 13: ", "# doubt: the ROM refuses this line\n20 PRNT 5\n30 GO TO 10\n"],
    );
}

#[test]
fn letters_in_inverse_video_are_read_and_doubted() {
    let mut sheet = printout("10 CLS\n20 PRINT \"Press ENTER now\"\n30 PAUSE 0\n");
    for (x, y) in (72 + 18 * CELL..72 + 23 * CELL).flat_map(|x| (96..120).map(move |y| (x, y))) {
        sheet.ink[(x, y)][0] ^= 255;
    }
    scan(&sheet)
        .gives(0, &["# doubt: column 17: it is in inverse video", "20 PRINT \"Press ENTER now\""]);
}

const GRAPHICS: &str = "10 PRINT \"Press P\"\n20 IF INKEY$<>\"p\" THEN GO TO 20\n30 RESTORE 60\n\
    40 FOR i=0 TO 15: READ a: POKE USR \"c\"+i,a: NEXT i\n50 PRINT \"ⒸⒹ ▛▀▜▗▞█ Ⓒ\"\n\
    60 DATA 24,60,126,219,255,36,90,165\n70 DATA BIN 00111100,66,165,129,165,153,66,60\n";

#[test]
fn udgs_are_matched_to_the_programs_own_data_by_shape_or_underline() {
    let rows = wrapped(&listed(GRAPHICS), 32);
    let mut shaped = Sheet::new(38, rows.len() as u32 + 6);
    shaped.udgs.insert('Ⓒ', [24, 60, 126, 219, 255, 36, 90, 165]);
    shaped.udgs.insert('Ⓓ', [60, 66, 165, 129, 165, 153, 66, 60]);
    shaped.print((72, 72), &rows, Typeface::Rom, None);
    assert_eq!(scan(&shaped).out, GRAPHICS);
    assert_eq!(scan(&printout(GRAPHICS)).out, GRAPHICS);

    let without_blocks = GRAPHICS.replace("▛▀▜▗▞█", "and");
    let typed =
        sheet_of(&wrapped(&listed(&without_blocks), 40), Typeface::DaisyWheel { is_bold: false });
    scan(&typed).gives(0, &["50 PRINT \"ⒸⒹ and Ⓒ\"\n"]);
}

#[test]
fn a_udg_with_no_data_is_a_doubt() {
    let listing = "10 CLS\n20 PRINT \"aⒸb\"\n30 PAUSE 0\n";
    scan(&printout(listing))
        .gives(0, &["# doubt: column 12: no DATA was found for this UDG\n20 PRINT \"aⒸb\""]);
    let mut shaped = Sheet::new(38, 9);
    shaped.udgs.insert('Ⓒ', [129, 90, 60, 231, 231, 60, 90, 129]);
    shaped.print((72, 72), &listed(listing), Typeface::Rom, None);
    scan(&shaped).gives(0, &["10 CLS\n# doubt: column 12: "]);
}

#[test]
fn capitals_that_may_be_udgs_not_yet_defined_are_doubted() {
    let listed_before_running = GRAPHICS.replace("ⒸⒹ ▛▀▜▗▞█ Ⓒ", "CD");
    scan(&printout(&listed_before_running))
        .gives(0, &["# doubt: column 11: \"CD\" may be \"ⒸⒹ\"\n50 "]);
}

#[test]
fn characters_that_are_escapes_elsewhere_stay_as_printed() {
    let listing = "# dialect: unicode\n10 PRINT \"\\a{A}@x £©\";2^3\n20 PRINT USR \"a\"\n";
    let ran = scan(&printout(listing));
    assert_eq!(ran.out, listing);
    Folder::with(&[("a.bas", &ran.out)]).typein("a.bas --headless").gives(0, &["\\a{A}@x £©8"]);
}

/// The program's own check is that its DATA add up to 10806.
#[test]
#[ignore = "needs other people's files in TYPEIN_PUBLIC"]
fn public_files_with_real_print_are_read() {
    let public = std::env::var("TYPEIN_PUBLIC").expect("TYPEIN_PUBLIC names the folder");
    let folder = Folder::with(&[]);
    let magazine = format!("{public}/ZXSpectrumVault/your-sinclair/articles/ys94pics/listing.jpg");
    folder.run(&["scan", &magazine, "-o", "mower.bas"]).gives(0, &["80 lines were read"]);
    folder.typein("mower.bas --headless --frames 100").gives(0, &["LAWN MOWER SIMULATOR"]);

    let manual =
        format!("{public}/chernandezba/zesarux-extras/extras/docs/transtape/transtape3.pdf");
    let pdf = std::fs::read(manual).unwrap();
    // Each page has a thumbnail in it, which is a JPEG too.
    let fourth_jpeg =
        (0..pdf.len()).filter(|&at| pdf[at..].starts_with(b"\xFF\xD8\xFF\xE0")).nth(6).unwrap();
    folder.write("page.jpg", &pdf[fourth_jpeg..]);
    folder
        .typein("scan page.jpg -o loader.bas")
        .gives(0, &["10 lines were read", "15 lines were read"]);
    let second = folder.text("loader-2.bas");
    let data =
        second.lines().filter_map(|line| line.split_once(" DATA ")).flat_map(|it| it.1.split(','));
    assert_eq!(data.map(|it| it.parse::<u32>().unwrap()).sum::<u32>(), 10806);
}
