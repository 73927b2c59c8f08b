//! Pictures, disks, recordings and stored work, in the real window.

use std::fs;

use super::{Desktop, eventually};
use crate::common::in_repository;

const BUSY_GREEN: u32 = 0x74D68C;

/// The listing on the screen, three times the size, with one digit halfway between two others.
fn photograph(desktop: &Desktop, listing: &str, digits: [&str; 2]) {
    let [first, second] = digits.map(|digit| {
        desktop.folder.write("listed.bas", listing.replace('?', digit));
        desktop.folder.run(&[
            "listed.bas",
            "--headless",
            "--keys",
            "k{ENTER}",
            "--screenshot",
            "listed.png",
        ]);
        image::load_from_memory(&desktop.folder.read("listed.png")).unwrap().into_luma8()
    });
    let blend = |x, y| first[(x / 3, y / 3)][0] / 2 + second[(x / 3, y / 3)][0] / 2;
    let picture = image::GrayImage::from_fn(960, 560, |x, y| [blend(x, y)].into());
    picture.save(desktop.folder.path("page.png")).unwrap();
}

#[test]
#[ignore = "needs Xvfb"]
fn a_picture_is_scanned_and_its_doubt_is_settled_and_it_runs() {
    let desktop = Desktop::with(&[]);
    let listing = "10 READ a: READ b\n20 LET total=a+b\n30 IF total=0 THEN GO TO 10\n\
        40 PRINT \"Total \";total\n50 DATA 100,2?";
    photograph(&desktop, listing, ["3", "8"]);
    let game = desktop.open(&["page.png", "--until", "Total 12", "--screenshot", "end.txt"]);
    let kept = "data/typein/kept-programs/page.bas";
    eventually(|| desktop.folder.path(kept).exists());
    let read = desktop.folder.text(kept);
    assert_eq!(read.matches("# doubt").count(), 1, "{read}");
    let other = if read.ends_with("23\n") { "8" } else { "3" };

    desktop.shell("xdotool key --delay 100 Down Return Down Return Return");
    desktop.ends(game);
    assert_eq!(desktop.folder.text(kept), format!("{}\n", listing.replace('?', other)));
    assert!(desktop.folder.text("end.txt").starts_with(&format!("Total 12{other}")));
}

#[test]
#[ignore = "needs Xvfb, and the +3's ROMs in TYPEIN_ROMS"]
fn a_disk_asks_for_its_rom_and_what_is_saved_on_it_outlasts_a_kill() {
    let game = "10 BORDER 2: INPUT LINE a$: IF a$=\"l\" THEN LOAD \"n\" CODE: PRINT \"got \";PEEK 40000: STOP
        20 POKE 40000,77: SAVE \"n\" CODE 40000,1: BORDER 4: PAUSE 0";
    let desktop = Desktop::with(&[("game.bas", game)]);
    desktop.folder.typein("convert game.bas game.dsk").gives(0, &[]);
    let image = desktop.folder.read("game.dsk");
    let roms = std::env::var("TYPEIN_ROMS").expect("TYPEIN_ROMS");

    let first = desktop.open(&["game.dsk", "--show-errors", "--no-fast-load"]);
    desktop.shell(&format!("xdotool key Return sleep 2 type --delay 20 '{roms}/plus3-0.rom'"));
    desktop.shell("xdotool key Return");
    eventually(|| desktop.shows(BUSY_GREEN));
    eventually(|| desktop.pixel(2, 400) == 0xD70000);
    desktop.shell("xdotool key s Return");
    eventually(|| desktop.pixel(2, 400) == 0x00D700 && !desktop.shows(BUSY_GREEN));
    drop(first);

    let second = desktop.open(&["game.dsk", "--until", "got 77"]);
    desktop.shell("xdotool key End sleep 1");
    eventually(|| desktop.pixel(2, 400) == 0xD70000);
    desktop.shell("xdotool key l Return");
    desktop.ends(second);
    assert!(desktop.folder.read("game.dsk") == image);
    assert!(desktop.folder.path("game-saved.dsk").exists());
}

#[test]
#[ignore = "needs Xvfb"]
fn the_menu_and_the_option_each_record_a_game_which_can_be_taken_over() {
    let program = "10 BORDER 2: PAUSE 0: PRINT \"first \";INKEY$: BORDER 4: PAUSE 250: BORDER 1
        20 PAUSE 0: PRINT \"then \";INKEY$";
    let desktop = Desktop::with(&[("a.bas", program)]);
    let game = desktop.open(&["a.bas", "--rzx", "whole.rzx", "--until", "then b"]);
    desktop.shell("xdotool key --delay 100 alt+v r r r Return a");
    eventually(|| desktop.pixel(2, 400) == 0x0000D7);
    desktop.shell("xdotool key b");
    desktop.ends(game);
    for name in ["whole.rzx", "a.rzx"] {
        desktop.folder.run(&[name, "--headless"]).gives(0, &["first a\nthen b"]);
    }

    let watched = desktop.open(&["a.rzx", "--until", "then z"]);
    eventually(|| desktop.pixel(2, 400) == 0x00D700);
    desktop.shell("xdotool key x");
    eventually(|| desktop.pixel(2, 400) == 0x0000D7);
    desktop.shell("xdotool key z");
    desktop.ends(watched);
}

#[test]
#[ignore = "needs Xvfb"]
fn the_work_and_the_settings_that_version_2_kept_come_back() {
    let desktop = Desktop::with(&[]);
    for (folder, name) in [
        ("data/typein/kept-programs", "offer.txt"),
        ("data/typein/kept-programs", "typein.bas"),
        ("data/typein/quick-saves", "prompt.szx"),
        ("config/typein", "settings.json"),
    ] {
        let folder = desktop.folder.path(folder);
        fs::create_dir_all(&folder).unwrap();
        fs::copy(in_repository("tests/stored/2").join(name), folder.join(name)).unwrap();
    }
    let game = desktop.open(&["--prompt", "--until", "42"]);
    desktop.shell("xdotool sleep 2 key --delay 80 End r u n Return");
    desktop.ends(game);

    // The quick save has k=9, and the volume was 6.
    let game = desktop.open(&["--prompt", "--until", "81"]);
    desktop
        .shell("xdotool sleep 2 key --delay 80 Page_Down F3 p r i n t space k asterisk k Return");
    desktop.ends(game);
    assert!(desktop.folder.text("config/typein/settings.json").contains("\"volume\": 5"));
}
