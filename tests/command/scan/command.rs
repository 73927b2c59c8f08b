//! The command's files, formats and refusals.

use image::{GrayImage, Luma, imageops};
use serde_json::{Value, json};

use super::generator::{Random, Sheet, jpeg, png};
use super::{printout, scan, scanned};
use crate::common::Folder;

const LISTING: &str = "10 PRINT \"hello\"\n20 FOR n=1 TO 3: PRINT n;\" and then \";: NEXT n\n";

/// Black on white, with each cell 24 pixels square and the first at (72, 72).
fn exact_picture() -> GrayImage {
    let mut picture = printout(LISTING).ink;
    imageops::invert(&mut picture);
    picture
}

#[test]
fn json_gives_each_lines_box_in_the_picture_as_exif_turns_it() {
    let mut file = jpeg(&imageops::rotate270(&exact_picture()));
    // One entry: the orientation, 6, which is a quarter turn clockwise.
    let exif =
        b"\xFF\xE1\0\x22Exif\0\0MM\0\x2A\0\0\0\x08\0\x01\x01\x12\0\x03\0\0\0\x01\0\x06\0\0\0\0\0\0";
    file.splice(2..2, *exif);
    let folder = Folder::with(&[]);
    folder.write("blank.png", png(&GrayImage::new(90, 90)));
    folder.write("page.jpg", file);
    let ran = folder
        .typein("scan blank.png page.jpg --format json")
        .gives(0, &["blank.png: no BASIC listing"]);
    let lines: Vec<Value> = serde_json::from_str(&ran.out).unwrap();
    assert_eq!(lines.len(), 2);
    let boxes = [[72, 72, 18 * 24, 24], [72, 96, 32 * 24, 48]];
    for ((line, text), expected) in lines.iter().zip(LISTING.lines()).zip(boxes) {
        assert_eq!(
            [&line["text"], &line["doubtful"], &line["picture"]],
            [&json!(text), &json!(false), &json!(1)]
        );
        let is_near = |at: usize| line["box"][at].as_i64().unwrap().abs_diff(expected[at]) <= 3;
        assert!((0..4).all(is_near), "{line}");
    }
}

#[test]
fn a_clear_background_is_white_paper() {
    let ink = printout(LISTING).ink;
    let clear = image::RgbaImage::from_fn(ink.width(), ink.height(), |x, y| {
        [0, 0, 0, ink[(x, y)][0]].into()
    });
    let folder = Folder::with(&[]);
    clear.save(folder.path("page.png")).unwrap();
    assert_eq!(folder.typein("scan page.png").out, LISTING);
}

#[test]
fn a_scan_never_replaces_a_persons_work_unasked() {
    let folder = Folder::with(&[("game.bas", "10 REM mended by hand\n")]);
    folder.write("page.png", scanned(&printout(LISTING)));
    folder.typein("scan page.png -o game.bas").gives(2, &["game.bas", "--overwrite"]);
    assert_eq!(folder.text("game.bas"), "10 REM mended by hand\n");
    folder.typein("scan page.png -o page.png").gives(2, &["must end in .bas"]);
    assert_eq!(folder.typein("scan page.png -o game.bas --overwrite").gives(0, &[]).out, "");
    assert_eq!(folder.text("game.bas"), LISTING);
    folder.typein("scan page.png -o game.bas").gives(0, &["2 lines were read, with no doubts"]);
    assert_eq!(folder.names(), ["game.bas", "page.png"]);
}

#[test]
fn what_has_no_listing_that_we_can_read_gets_what_to_do_instead() {
    let mut prose = Sheet::new(50, 12);
    prose.write((50, 50), "Type in the program on the next page, and");
    prose.write((50, 100), "then RUN it. You have 10 lives.");
    scan(&prose).gives(2, &["page.png: no BASIC listing", "take it again"]);

    let mut typeset = Sheet::new(50, 26);
    let lines = [
        "BORDER 1: PAPER 7: INK 0",
        "PRINT \"Hello\"",
        "FOR n=1 TO 10",
        "READ a: POKE 30000+n,a",
        "NEXT n",
        "INPUT a$",
        "PAUSE 50: BEEP 1,1",
        "DATA 1,2,3",
        "PRINT a$",
        "STOP",
    ];
    for (at, line) in (1..).zip(lines) {
        typeset.write((50, 48 * at), &format!("{at}0 {line}"));
    }
    scan(&typeset).gives(2, &["proportional type", "typein check"]);

    let folder = Folder::with(&[("a.pdf", "%PDF-1.4\n"), ("a.bas", LISTING)]);
    folder.write("a.heic", b"\0\0\0\x18ftypheic\0\0\0\0mif1heic");
    for name in ["a.pdf", "a.heic"] {
        folder.run(&["scan", name]).gives(2, &[name, "as PNG or JPEG"]);
    }
    folder.typein("scan a.bas").gives(2, &["a.bas: it is not a PNG or JPEG picture"]);
}

#[test]
fn a_picture_past_the_limit_is_refused_by_its_header() {
    let mut file = jpeg(&GrayImage::new(16, 16));
    let size = file.windows(2).position(|it| it == b"\xFF\xC0").unwrap() + 5;
    file[size..size + 4].copy_from_slice(&[0x27, 0x10, 0x27, 0x10]);
    let folder = Folder::with(&[]);
    folder.write("huge.jpg", file);
    folder
        .typein("scan huge.jpg")
        .gives(2, &["huge.jpg: it is 10000 by 10000 pixels", "64 million"]);
}

#[test]
fn damaged_and_odd_pictures_get_an_error_and_no_lines() {
    let folder = Folder::with(&[]);
    let whole = png(&exact_picture());
    folder.write("cut.png", &whole[..whole.len() / 2]);
    folder.typein("scan cut.png").gives(2, &["cut.png: ", "cannot be read"]);
    let whole = jpeg(&exact_picture());
    folder.write("cut.jpg", &whole[..whole.len() * 3 / 4]);
    folder.typein("scan cut.jpg").gives(2, &["cut.jpg: ", "cut short"]);

    let random = &mut Random(7);
    for (width, height) in [(1, 1), (9, 9), (3000, 2), (10, 700), (300, 300)] {
        let noise = GrayImage::from_fn(width, height, |_, _| Luma([random.pick(&[0, 255])]));
        folder.write("noise.png", png(&imageops::blur(&noise, 0.8)));
        assert_eq!(folder.typein("scan noise.png").gives(2, &["no BASIC listing"]).out, "");
    }
}
