//! Finding the listings on a page, and putting their rows in order.

use image::imageops;

use super::generator::{CELL, Sheet, Typeface, listed, png, wrapped};
use super::{printout, scan, scanned, sheet_of};
use crate::common::Folder;

const TYPED: Typeface = Typeface::DaisyWheel { is_bold: false };

const GAME: &str = "10 BORDER 1: PAPER 7: INK 0: CLS\n\
    20 PRINT \"Spaces      at the         end of a row,                                                                  and a blank row\"\n\
    30 FOR n=1 TO 10: PRINT AT n,n;\"*\": BEEP .1,n: NEXT n\n\
    40 INPUT \"Again? \";a$\n\
    50 IF a$=\"y\" OR a$=\"Y\" THEN GO TO 10\n\
    60 PRINT \"Now choose from here   1 LOAD or 2 SAVE\"\n\
    70 STOP\n";

fn rows(listing: &str) -> Vec<String> {
    wrapped(&listed(listing), 32)
}

#[test]
fn wrapped_rows_are_joined_with_their_exact_spaces() {
    assert!(rows(GAME).iter().any(|row| row.trim().is_empty()));
    assert!(rows(GAME).iter().any(|row| row.starts_with("   1 LOAD")));
    assert_eq!(scan(&printout(GAME)).out, GAME);
}

#[test]
fn a_line_goes_on_from_column_to_column_and_from_page_to_page() {
    let rows = rows(GAME);
    let cut = |text: &str| rows.iter().position(|row| row.contains(text)).unwrap() + 1;
    let (left, right, next) =
        (&rows[..cut("30 FOR")], &rows[cut("30 FOR")..cut("60 PRINT")], &rows[cut("60 PRINT")..]);
    let mut sheet = Sheet::new(74, 16);
    sheet.print((60, 100), left, Typeface::Rom, None);
    sheet.print((60 + 34 * CELL + 9, 70), right, Typeface::Rom, None);
    let folder = Folder::with(&[]);
    folder.write("1.png", scanned(&sheet));
    folder.write("2.png", scanned(&sheet_of(next, Typeface::Rom)));
    assert_eq!(folder.typein("scan 1.png 2.png").out, GAME);
}

#[test]
fn two_programs_on_one_page_get_a_file_each() {
    let other = "10 CLEAR 29999\n20 LOAD \"\"CODE\n30 RANDOMIZE USR 30000\n";
    let mut sheet = Sheet::new(74, 22);
    sheet.print((60, 70), &rows(other), Typeface::Rom, None);
    sheet.write((60, 200), "Now type in this one, and RUN it.");
    sheet.print((60 + 35 * CELL, 70), &rows(GAME), Typeface::Rom, None);
    let folder = Folder::with(&[]);
    folder.write("page.png", scanned(&sheet));
    folder.typein("scan page.png -o a.bas").gives(0, &["a.bas: 3 lines", "a-2.bas: 7 lines"]);
    assert_eq!([folder.text("a.bas"), folder.text("a-2.bas")], [other, GAME]);
    folder
        .typein("scan page.png")
        .gives(0, &["# Program 2 of 2\n10 BORDER", "must not be run as one"]);
}

#[test]
fn a_page_may_be_any_way_up() {
    let upright = image::load_from_memory(&scanned(&printout(GAME))).unwrap().into_luma8();
    let folder = Folder::with(&[]);
    for turned in [imageops::rotate90(&upright), imageops::rotate180(&upright)] {
        folder.write("page.png", png(&turned));
        assert_eq!(folder.typein("scan page.png").out, GAME);
    }
}

#[test]
fn our_own_screenshots_are_read_on_the_48k_and_in_the_128ks_editor() {
    let listing =
        format!("5 LIST : STOP\n{}", GAME.replace("                                 and", " and"));
    let script = "machine 128\nload \"a.bas\"\ntest \"t\"\nwait idle\nkeys \"{ENTER}\"\nwait idle\nscreenshot \"128.png\"\n";
    let folder = Folder::with(&[("a.bas", &listing), ("a.zxt", script)]);
    folder.typein("a.bas --headless --screenshot 48.png").gives(0, &["9 STOP statement"]);
    assert_eq!(folder.typein("scan 48.png").out, listing);
    folder.typein("test a.zxt").gives(0, &[]);
    assert_eq!(folder.typein("scan 128.png").out, listing);
}

#[test]
fn lines_that_two_screens_share_are_given_once() {
    let rows = rows(GAME);
    let start = |text: &str| rows.iter().position(|row| row.contains(text)).unwrap();
    let folder = Folder::with(&[]);
    folder.write("1.png", png(&Sheet::screen(&rows[..start("50 IF") + 1]).ink));
    folder.write("2.png", png(&Sheet::screen(&rows[start("40 INPUT")..]).ink));
    assert_eq!(folder.typein("scan 1.png 2.png").out, GAME);
}

#[test]
fn rows_that_are_broken_between_words_are_joined_and_their_strings_doubted() {
    let rows = [
        "  10 BORDER 1: PAPER 7: INK 0: BRIGHT 1:",
        "     CLS : RANDOMIZE",
        "  20 FOR n=1 TO 10: PRINT AT n,n;",
        "     INVERSE 1;n: NEXT n",
        "  30 PRINT \"That is the end of the",
        "     demonstration\"",
        "  40 GO TO 10",
    ];
    let ran = scan(&sheet_of(&rows.map(String::from), TYPED));
    ran.gives(
        0,
        &[
            "10 BORDER 1: PAPER 7: INK 0: BRIGHT 1: CLS : RANDOMIZE\n",
            "20 FOR n=1 TO 10: PRINT AT n,n; INVERSE 1;n: NEXT n\n",
            "check the spaces\n30 PRINT \"That is the end of the demonstration\"\n",
        ],
    );
}

#[test]
fn a_row_that_runs_off_the_picture_is_doubted() {
    let mut sheet = printout("10 READ a\n20 DATA 1,2,3,4,5,6,7,8,9,10\n30 PRINT a\n");
    sheet.ink =
        imageops::crop_imm(&sheet.ink, 0, 0, 72 + 19 * CELL + 2, sheet.ink.height()).to_image();
    imageops::invert(&mut sheet.ink);
    let folder = Folder::with(&[]);
    folder.write("page.png", png(&sheet.ink));
    let expected = "10 READ a\n# doubt: the line may be cut short\n20 DATA 1,2,3,4,5\n30 PRINT a\n";
    assert_eq!(folder.typein("scan page.png").out, expected);
}
