//! Nothing that the user has typed or saved is lost.

use crate::driver::Target;
use crate::formats::tape::tap;
use crate::machine::Model;
use crate::player::quick_saves::Slots;
use crate::player::{
    Command, Event, FileUse, Host, HostKey, KeyboardMode, Settings, StoredSettings,
};
use crate::test_support::BUILT_IN_MODELS;
use crate::test_support::hosting::{self, TestHost, TestWindow};

#[test]
fn each_line_is_kept_and_the_next_start_offers_it_back() {
    for model in BUILT_IN_MODELS {
        let mut window = TestWindow::editing(model);
        window.type_text("10 print 6*7\r");
        assert_eq!(window.kept(), ["10 PRINT 6*7"], "{model}");
        // The window closes while this line is still on its way in.
        let events: Vec<_> = "20 print 8\r".chars().flat_map(hosting::tap).collect();
        window.after(&events, 0);
        let mut window = window.restart();
        assert_eq!(window.kept(), ["10 PRINT 6*7|20 PRINT 8"], "{model}");

        window.press(&[HostKey::End]);
        assert!(window.wait(100).contains("PRINT 6*7"), "{model}");
        assert_eq!(window.player.driver().model(), model);
        window.player.paste("30 print 9\n40 stop", &mut window.host);
        assert_eq!(window.kept(), ["10 PRINT 6*7|20 PRINT 8|30 PRINT 9|40 STOP"]);
        let mut window = window.restart();
        window.run(Command::DeclineOffer);
        assert!(window.restart().player.scene().offer.is_none());
    }
}

#[test]
fn work_outlasts_new_a_reset_and_another_file_and_a_mere_run_keeps_nothing() {
    let mut window = TestWindow::running("10 DEF FN a(x)=x\n20 PRINT FN a(2)\n30 STOP");
    window.type_text("run\r");
    assert_eq!(window.kept(), [""; 0]);
    window.type_text("10\r20\rnew\r");
    window.type_text("1 rem b\r");
    window.run(Command::Reset);
    assert!(window.wait(10).contains("1982"));
    window.type_text("1 rem c\r");
    window.open("d.bas", "1 REM d");
    assert_eq!(window.kept(), ["1 REM b", "1 REM c", "30 STOP"]);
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
        let mut window = TestWindow::editing(Model::Spectrum128);
        window.type_text("10 print \"a\";\r25 print \"c\";\r");
        window.type_text(command);
        window.press(keys);
        window.wait(50);
        window.player.paste("20 print \"b\";\n30 play \"c\"", &mut window.host);
        let screen = window.wait(100);
        assert!(
            screen.contains("20 PRINT \"b\"") && screen.contains("25 PRINT"),
            "{keys:?}\n{screen}"
        );
        assert_eq!(window.kept(), [r#"10 PRINT "a";|20 PRINT "b";|25 PRINT "c";|30 PLAY "c""#]);
    }
}

#[test]
fn space_starts_a_whole_save_and_the_newest_of_two_is_offered() {
    for model in BUILT_IN_MODELS {
        let mut window = TestWindow::editing(model);
        for word in ["old", "new"] {
            window.type_text(&format!("10 print \"{word}\"\rsave \"a\"\r"));
            window.after(&[Event::Down(HostKey::Plain(b' ')), Event::Text(' ')], 20);
            assert!(window.after(&[Event::Up(HostKey::Plain(b' '))], 100).contains("0 OK"));
        }
        assert_eq!(window.host.saved_blocks.len(), 4);
        assert!(window.player.scene().offer.unwrap().text.contains("2 saves of \"a\""));

        let tape = tap::write(window.host.saved_blocks.iter().map(Vec::as_slice));
        window.open("a.tap", tape);
        assert!(window.wait(300).starts_with("old"));
        window.press(&[HostKey::End]);
        assert!(window.wait(300).starts_with("new"));
    }
}

#[test]
fn a_save_that_has_begun_is_finished_before_a_reset() {
    let mut window = TestWindow::running("10 SAVE \"a\" CODE 0,1");
    window.press(&[HostKey::Enter]);
    assert_eq!(window.host.saved_blocks.len(), 1);
    window.run(Command::Reset);
    assert_eq!(window.host.saved_blocks.len(), 2);
}

#[test]
fn the_open_file_goes_back_with_a_rewind() {
    let mut window = TestWindow::running("10 PRINT \"first\"");
    window.wait(300);
    window.open("b.bas", "10 PRINT \"second\"");
    window.run(Command::QuickSave);
    window.run(Command::StepBack);
    assert_eq!(window.player.engine.file().stem(), "a");
    window.run(Command::QuickSave);
    window.run(Command::RunAgain);
    assert!(window.wait(20).starts_with("first"));
    window.open("b.bas", "10 REM");
    window.run(Command::QuickLoad);
    assert!(window.wait(5).starts_with("second"));
}

/// The checksum is Python's `zlib.crc32(b"/no/such/game.bas")`.
#[test]
fn quick_saves_keep_their_names() {
    let host = TestHost::default();
    let name = |target, slot| {
        let path = Slots { target: Some(&target), storage: host.storage() }.path(slot);
        crate::player::file_name(&path.unwrap())
    };
    assert_eq!(name(Target::Game(&crate::driver::GAMES[0]), 1), "game-3d.szx");
    assert_eq!(name(Target::File("/no/such/game.bas".into()), 1), "game-f4d169e6.szx");
    assert_eq!(name(Target::File("/no/such/game.bas".into()), 2), "game-f4d169e6.2.szx");
}

#[test]
fn f5_reads_the_file_again_and_an_error_goes_with_its_cause() {
    let mut window = TestWindow::running("10 PRINT \"one\"");
    window.host.write("a.bas", "10 PRNT \"two\"");
    window.press(&[HostKey::Function(5)]);
    assert!(window.player.scene().error.is_some() && window.wait(1).starts_with("one"));
    window.host.write("a.bas", "10 PRINT \"two\"");
    window.run(Command::Reload);
    assert!(window.player.scene().error.is_none() && window.wait(20).starts_with("two"));
    std::fs::remove_file(window.host.write("a.bas", "")).unwrap();
    window.run(Command::RunAgain);
    assert!(window.player.scene().error.unwrap().to_string().contains("cannot be read"));
}

#[test]
fn delete_deletes_forward_and_nothing_at_the_end() {
    for model in BUILT_IN_MODELS {
        let mut window = TestWindow::editing(model);
        window.type_text("10 rem abcd");
        window.press(&[
            HostKey::Delete,
            HostKey::Left,
            HostKey::Left,
            HostKey::Left,
            HostKey::Delete,
        ]);
        window.type_text("\r");
        assert_eq!(window.kept(), ["10 REM acd"], "{model}");
    }
}

#[test]
fn a_program_that_typein_starts_after_loading_is_not_taken_for_typed_work() {
    let mut window = TestWindow::running("10 PRINT \"loaded\"");
    let tape = window.host.folder.path().join("a.tap");
    window.run(Command::UseFile(FileUse::SaveTape, tape.clone()));
    window.run(Command::UseFile(FileUse::Open, tape));
    assert!(window.wait(300).starts_with("loaded"));
    assert_eq!(window.kept(), [""; 0]);
}

#[test]
fn two_windows_keep_each_others_settings_quick_saves_and_programs() {
    let mut one = TestWindow::editing(Model::Spectrum48);
    let mut two = one.another();
    for (window, line) in [(&mut one, "20 rem one\r"), (&mut two, "20 rem two\r")] {
        window.type_text(line);
        window.run(Command::QuickSave);
    }

    // A third takes the first slot for an earlier run's.
    let mut three = one.another();
    three.run(Command::QuickSave);
    three.run(Command::LoadSlot(2));
    assert!(three.wait(5).contains("two"));
    for (window, word) in [(&mut one, "one"), (&mut two, "two")] {
        window.run(Command::Reset);
        window.run(Command::QuickLoad);
        assert!(window.wait(5).contains(word));
    }

    // Both bring back the program that was typed last, and go on with it.
    let mut both = [one.another(), one.another()];
    both.iter_mut().for_each(|window| window.press(&[HostKey::End]));
    both[0].type_text("30 rem a\r");
    both[1].type_text("30 rem b\r");
    assert_eq!(one.kept(), ["20 REM one", "20 REM two|30 REM a", "20 REM two|30 REM b"]);

    one.run(Command::Mute);
    two.run(Command::SwitchKeyboard);
    let both = Settings { is_muted: true, keyboard: KeyboardMode::Spectrum, ..Settings::default() };
    assert_eq!(StoredSettings::read(one.host.storage()), (both, None));
}

#[test]
fn unknown_settings_are_kept_and_a_file_that_cannot_be_used_is_left_alone() {
    let mut window = TestWindow::editing(Model::Spectrum48);
    let path = window
        .host
        .write("settings.json", r#"{"volume": 3, "joystick": "keys:qaopm", "later": 5}"#);
    window.run(Command::Speed(50));
    let joystick = crate::player::JoystickKind::Keys(*b"qaopm");
    let settings = Settings { volume: 3, joystick, speed: 0.5, ..Settings::default() };
    assert_eq!(StoredSettings::read(window.host.storage()), (settings, None));
    assert!(std::fs::read_to_string(&path).unwrap().contains("later"));

    for (text, cause) in [
        ("{\n\"volume\" 3", "line 2"),
        (r#"{"volume": 11}"#, "volume"),
        (r#"{"version": 2}"#, "later"),
    ] {
        std::fs::write(&path, text).unwrap();
        let (read, warning) = StoredSettings::read(window.host.storage());
        assert!(read == Settings::default() && warning.unwrap().message().contains(cause));
        window.run(Command::Mute);
        assert_eq!(std::fs::read_to_string(&path).unwrap(), text);
    }
}

#[test]
fn a_saved_tape_or_listing_has_the_programs_code_blocks() {
    let mut window = TestWindow::editing(Model::Spectrum48);
    window.host.write("m.bin", [1, 7, 0, 201]);
    window.open("a.bas", "# code: m.bin 40000\n# autostart: 10\n10 CLEAR 39999: LOAD \"\" CODE: CLS: PRINT USR 40000");
    window.type_text("20 print 8\r");
    let path = window.host.folder.path().join("b");
    let paths =
        [(FileUse::SaveTape, "tap"), (FileUse::SaveTape, "tzx"), (FileUse::SaveListing, "bas")]
            .map(|(purpose, extension)| {
                window.run(Command::UseFile(purpose, path.with_extension(extension)));
                path.with_extension(extension)
            });
    for path in paths {
        window.run(Command::UseFile(FileUse::Open, path));
        assert!(window.wait(300).starts_with("7\n8\n"));
    }
}

#[test]
fn a_program_that_is_typed_after_new_owes_nothing_to_the_open_file() {
    for model in ["48", "128"] {
        let mut window = TestWindow::editing(Model::Spectrum48);
        window.host.write("m.bin", [201]);
        window.open(
            "a.bas",
            format!("# machine: {model}\n# code: m.bin 40000\n# autostart: 10\n# seed: 7\n10 NEW"),
        );
        window.wait(200);
        if model == "128" {
            window.press(&[HostKey::Down, HostKey::Enter]);
            window.wait(100);
        }
        window.type_text("1 print 2\r");
        window.wait(100);
        let path = window.host.folder.path().join("mine.bas");
        window.run(Command::UseFile(FileUse::SaveListing, path.clone()));
        let text = std::fs::read_to_string(path).unwrap();
        assert!(text.contains("1 PRINT 2"), "{text}");
        assert!(["code", "autostart", "seed"].iter().all(|it| !text.contains(it)), "{text}");
    }
}

#[test]
fn a_listings_own_seed_is_not_replaced_by_a_random_one() {
    for directives in ["# seed: 7", "# poke: 23670,7\n# poke: 23671,0"] {
        let mut window = TestWindow::editing(Model::Spectrum48);
        window.open("a.bas", format!("{directives}\n10 PRINT PEEK 23670;PEEK 23671"));
        assert!(window.wait(20).starts_with("70\n"));
    }
}
