//! Making an RZX recording, and watching it.

use crate::player::{Command, Situation};
use crate::test_support::hosting::TestWindow;

const ECHO: &str = "10 PAUSE 0: PRINT INKEY$;: GO TO 10";

/// A window that has just opened a recording of `a`, and some seconds later `c`. A `b` between them
/// was rewound, and so was a `z` before the recording began.
fn watching() -> TestWindow {
    let mut window = TestWindow::running(ECHO);
    window.wait(100);
    window.type_text("z");
    window.run(Command::RecordRzx);
    window.run(Command::StepBack);
    window.wait(60);
    window.type_text("a");
    window.wait(300);
    window.type_text("b");
    window.run(Command::StepBack);
    window.wait(500);
    assert!(window.type_text("c").starts_with("ac\n"));
    // A recording is saved when its program is replaced, while the next one runs.
    window.run(Command::PlainMachine);
    // This host has time for one of its frames in each turn.
    let path = window.host.folder.path().join("a.rzx");
    assert!(window.wait(100).contains("Sinclair"));
    assert!(std::fs::read(&path).unwrap().is_empty());
    window.wait(1500);
    let file = std::fs::read(path).unwrap();
    window.open("played.rzx", file);
    window
}

#[test]
fn a_recording_lacks_what_was_rewound_and_pauses_at_its_end() {
    let mut window = watching();
    assert!(window.player.scene().situation == Situation::Watching);
    assert!(window.wait(2000).starts_with("ac\n"));
    assert!(window.player.scene().situation == Situation::Paused);
    assert!(window.player.notices.log.is_empty());
    window.run(Command::Pause);
    assert!(window.type_text("d").starts_with("acd\n"));
}

#[test]
fn a_key_takes_over_and_rewinding_takes_that_back() {
    let mut window = watching();
    window.wait(300);
    window.type_text("x");
    assert!(window.player.scene().playback.is_none());
    assert!(window.wait(0).starts_with("ax\n"));
    window.run(Command::StepBack);
    assert!(window.wait(2000).starts_with("ac\n"));

    window.run(Command::Seek(0));
    assert!(window.player.scene().playback.is_some_and(|it| it.played == 0));
    assert!(window.wait(0).starts_with('\n'));
}
