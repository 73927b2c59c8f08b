//! Nothing that the user has typed or saved is lost.

use super::Session;
use crate::driver::Target;
use crate::formats::tape::tap;
use crate::machine::Model;
use crate::player::{Command, Event, FileUse, HostKey, quick_saves};
use crate::test_support::BUILT_IN_MODELS;
use crate::test_support::hosting::{self, Quiet};

#[test]
fn each_line_is_kept_and_the_next_start_offers_it_back() {
    for model in BUILT_IN_MODELS {
        let mut session = Session::editing(model);
        session.type_text("10 print 6*7\r");
        assert_eq!(session.kept(), ["10 PRINT 6*7"], "{model}");
        // The window closes while this line is still on its way in.
        let events: Vec<_> = "20 print 8\r".chars().flat_map(hosting::tap).collect();
        session.after(&events, 0);
        let mut session = session.restart();
        assert_eq!(session.kept(), ["10 PRINT 6*7|20 PRINT 8"], "{model}");

        session.press(&[HostKey::End]);
        assert!(session.wait(100).contains("PRINT 6*7"), "{model}");
        assert_eq!(session.player.model(), model);
        session.player.paste("30 print 9\n40 stop", &mut session.host);
        assert_eq!(session.kept(), ["10 PRINT 6*7|20 PRINT 8|30 PRINT 9|40 STOP"]);
        let mut session = session.restart();
        session.run(Command::DeclineOffer);
        assert!(session.restart().player.offer().is_none());
    }
}

#[test]
fn work_outlasts_new_a_reset_and_another_file_and_a_mere_run_keeps_nothing() {
    let mut session = Session::running("10 DEF FN a(x)=x\n20 PRINT FN a(2)\n30 STOP");
    session.type_text("run\r");
    assert_eq!(session.kept(), [""; 0]);
    session.type_text("10\r20\rnew\r");
    session.type_text("1 rem b\r");
    session.run(Command::Reset);
    assert!(session.wait(10).contains("1982"));
    session.type_text("1 rem c\r");
    session.open("d.bas", "1 REM d");
    assert_eq!(session.kept(), ["1 REM b", "1 REM c", "30 STOP"]);
}

#[test]
fn a_paste_merges_wherever_the_128k_waits() {
    let places: [&[HostKey]; 4] = [
        &[],
        &[HostKey::Up],
        &[HostKey::Home, HostKey::Down],
        &[HostKey::Home, HostKey::Up, HostKey::Enter],
    ];
    for (keys, command) in places.into_iter().map(|keys| (keys, "")).chain([(&[][..], "run\r")]) {
        let mut session = Session::editing(Model::Spectrum128);
        session.type_text("10 print \"a\";\r25 print \"c\";\r");
        session.type_text(command);
        session.press(keys);
        session.wait(50);
        session.player.paste("20 print \"b\";\n30 play \"c\"", &mut session.host);
        let screen = session.wait(100);
        assert!(
            screen.contains("20 PRINT \"b\"") && screen.contains("25 PRINT"),
            "{keys:?}\n{screen}"
        );
        assert_eq!(session.kept(), [r#"10 PRINT "a";|20 PRINT "b";|25 PRINT "c";|30 PLAY "c""#]);
    }
}

#[test]
fn space_starts_a_whole_save_and_the_newest_of_two_is_offered() {
    for model in BUILT_IN_MODELS {
        let mut session = Session::editing(model);
        for word in ["old", "new"] {
            session.type_text(&format!("10 print \"{word}\"\rsave \"a\"\r"));
            session.after(&[Event::Down(HostKey::Plain(b' ')), Event::Text(' ')], 20);
            assert!(session.after(&[Event::Up(HostKey::Plain(b' '))], 100).contains("0 OK"));
        }
        assert_eq!(session.host.saved_blocks.len(), 4);
        assert!(session.player.offer().unwrap().text.contains("2 saves of \"a\""));

        let tape = tap::write(session.host.saved_blocks.iter().map(Vec::as_slice));
        session.open("a.tap", tape);
        assert!(session.wait(300).starts_with("old"));
        session.press(&[HostKey::End]);
        assert!(session.wait(300).starts_with("new"));
    }
}

#[test]
fn a_save_that_has_begun_is_finished_before_a_reset() {
    let mut session = Session::running("10 SAVE \"a\" CODE 0,1");
    session.press(&[HostKey::Enter]);
    assert_eq!(session.host.saved_blocks.len(), 1);
    session.run(Command::Reset);
    assert_eq!(session.host.saved_blocks.len(), 2);
}

#[test]
fn the_open_file_goes_back_with_a_rewind() {
    let mut session = Session::running("10 PRINT \"first\"");
    session.wait(300);
    session.open("b.bas", "10 PRINT \"second\"");
    session.run(Command::QuickSave(1));
    session.run(Command::StepBack);
    assert_eq!(session.player.stem(), "a");
    session.run(Command::QuickSave(1));
    session.run(Command::RunAgain);
    assert!(session.wait(20).starts_with("first"));
    session.open("b.bas", "10 REM");
    session.run(Command::QuickLoad(1));
    assert!(session.wait(5).starts_with("second"));
}

/// The checksum is Python's `zlib.crc32(b"/no/such/game.bas")`.
#[test]
fn quick_saves_keep_their_names() {
    let host = Quiet::default();
    let name =
        |target, slot| quick_saves::name(Some(&target), slot, crate::player::Host::storage(&host));
    assert_eq!(name(Target::Game(&crate::driver::GAMES[0]), 1), "game-3d.szx");
    assert_eq!(name(Target::File("/no/such/game.bas".into()), 1), "game-f4d169e6.szx");
    assert_eq!(name(Target::File("/no/such/game.bas".into()), 2), "game-f4d169e6.2.szx");
}

#[test]
fn f5_reads_the_file_again_and_an_error_goes_with_its_cause() {
    let mut session = Session::running("10 PRINT \"one\"");
    session.write("a.bas", "10 PRNT \"two\"");
    session.press(&[HostKey::Function(5)]);
    assert!(session.player.error().is_some() && session.wait(1).starts_with("one"));
    session.write("a.bas", "10 PRINT \"two\"");
    session.run(Command::Reload);
    assert!(session.player.error().is_none() && session.wait(20).starts_with("two"));
    std::fs::remove_file(session.write("a.bas", "")).unwrap();
    session.run(Command::RunAgain);
    assert!(session.player.error().unwrap().to_string().contains("cannot be read"));
}

#[test]
fn delete_deletes_forward_and_nothing_at_the_end() {
    for model in BUILT_IN_MODELS {
        let mut session = Session::editing(model);
        session.type_text("10 rem abcd");
        session.press(&[
            HostKey::Delete,
            HostKey::Left,
            HostKey::Left,
            HostKey::Left,
            HostKey::Delete,
        ]);
        session.type_text("\r");
        assert_eq!(session.kept(), ["10 REM acd"], "{model}");
    }
}

#[test]
fn a_program_that_typein_starts_after_loading_is_not_taken_for_typed_work() {
    let mut session = Session::running("10 PRINT \"loaded\"");
    let tape = session.host.folder.path().join("a.tap");
    session.run(Command::UseFile(FileUse::SaveTape, tape.clone()));
    session.run(Command::UseFile(FileUse::Open, tape));
    assert!(session.wait(300).starts_with("loaded"));
    assert_eq!(session.kept(), [""; 0]);
}
