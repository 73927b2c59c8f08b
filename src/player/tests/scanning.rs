//! What is done with a listing that has been read from a picture.

use crate::formats::png;
use crate::player::{Command, FileUse, Host, HostKey, Panel, Request, ScannedListing, Strip};
use crate::test_support::hosting::TestWindow;

const DOUBTED: &str = "# doubt: column 10: \"8\" may be \"31\"
# doubt: column 12: \"5\" may be \"6\"
10 PRINT 8+5
# doubt: the ROM refuses this line
20 PRINT 1+
";

fn having_scanned() -> TestWindow {
    let mut window = TestWindow::running("10 PAUSE 0");
    let strips = (1..=3).map(|width| Strip { width, shades: vec![0; 6] }.into()).collect();
    let name = window.host.folder.path().join("page.jpg").display().to_string();
    let listings = vec![ScannedListing { text: DOUBTED.into(), strips }];
    window.player.take_scan(name, Ok(listings), window.host.storage());
    window
}

#[test]
fn opening_a_picture_asks_for_a_scan_and_leaves_the_program_running() {
    let mut window = TestWindow::running("10 PRINT \"still here\": PAUSE 0");
    let picture = png::write_rgb(&[255; 640 * 240 * 3]);
    assert!(window.open("page.png", &picture).starts_with("still here"));
    assert!(matches!(&window.player.requests[..], [Request::Scan(_, file)] if *file == picture));
}

#[test]
fn each_doubt_is_shown_with_its_strip_and_its_reading_is_kept_and_run() {
    let mut window = having_scanned();
    let strip = |window: &TestWindow| match window.player.panel.as_deref() {
        Some(Panel::Dialog(dialog)) => dialog.strip.as_ref().map(|it| it.width),
        _ => None,
    };
    window.choose("Go through the doubts");
    assert_eq!(strip(&window), Some(1));
    window.choose("10 PRINT 31+5");
    assert_eq!(strip(&window), Some(2));
    window.choose("10 PRINT 31+6");
    window.choose("Leave it");
    assert_eq!(window.kept(), ["10 PRINT 31+6|20 PRINT 1+"]);
    window.choose("Run it");
    assert!(window.wait(50).starts_with("37\n"));
}

#[test]
fn a_scan_is_saved_with_its_doubts_and_never_over_a_file() {
    let mut window = having_scanned();
    let own = window.host.write("page.bas", "10 REM mine");
    window.choose("Save the listing");
    window.press(&[HostKey::Enter]);
    assert_eq!(std::fs::read_to_string(&own).unwrap(), "10 REM mine");
    window.type_text("other\r");
    assert_eq!(std::fs::read_to_string(own.with_file_name("other.bas")).unwrap(), DOUBTED);

    window.run(Command::RunScan);
    window.run(Command::UseFile(FileUse::SaveListing, own.with_file_name("run.bas")));
    assert_eq!(std::fs::read_to_string(own.with_file_name("run.bas")).unwrap(), DOUBTED);
}
