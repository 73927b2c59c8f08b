//! Menus, dialogs, hints and buttons.

use crate::basic::Program;
use crate::driver::{GAMES, Target};
use crate::formats::tape::{program_blocks, tap};
use crate::machine::{Key, Model, Stick};
use crate::player::{
    Button, Command, Event, FileUse, HostKey, JoystickKind, MENU_TITLES, Situation,
};
use crate::player::{Notice, Panel, Request, SHORTCUTS, Side, Spot, Topic};
use crate::test_support::hosting::{TestHost, TestWindow};
use crate::test_support::listing;

fn tape_of(texts: &[(&str, &str)]) -> Vec<u8> {
    let blocks = texts.iter().flat_map(|&(name, text)| {
        program_blocks(&Program {
            name: Some(name.into()),
            autostart: Some(0),
            ..listing(text).program
        })
    });
    tap::write(blocks.collect::<Vec<_>>().iter().map(Vec::as_slice))
}

#[test]
fn the_menus_show_every_shortcut_are_worked_by_keys_and_pause_the_machine() {
    let mut window = TestWindow::running("10 GO TO 10");
    window.run(Command::Reset);
    let alt = HostKey::Alt(Side::Left);
    window.after(&[Event::Down(alt), Event::Down(HostKey::Plain(b'f')), Event::FocusLost], 0);
    let frames = window.player.driver().frames();
    let mut details = Vec::new();
    for _ in MENU_TITLES {
        let rows = &window.player.panel.as_deref().and_then(Panel::list).unwrap().rows;
        details.extend(rows.iter().map(|row| row.detail.replace("Hold ", "")));
        window.press(&[HostKey::Right]);
    }
    let missing =
        SHORTCUTS.iter().map(|&(.., name, _)| name).filter(|&name| !details.contains(&name.into()));
    assert_eq!(missing.collect::<Vec<_>>(), ["End", "Shift+F10"]);
    assert_eq!(window.player.driver().frames(), frames);
    window.press(&[HostKey::Up, HostKey::Enter]);
    assert_eq!(window.player.requests, [Request::Quit]);
}

#[test]
fn the_help_pauses_and_its_keys_can_be_clicked() {
    let mut window = TestWindow::editing(Model::Spectrum48);
    window.press(&[HostKey::Function(1)]);
    let frames = window.player.driver().frames();
    window.wait(10);
    assert_eq!(window.player.driver().frames(), frames);
    let key = |character| Key::typing(character).unwrap();
    for key in [key(b'p'), key(b'6'), Key::SYMBOL, key(b'b'), key(b'7'), Key::ENTER] {
        window.after(&[Event::Press(Button::Left, Spot::Key(key))], 2);
    }
    assert!(window.wait(200).starts_with("42\n"));
}

#[test]
fn frickes_cells_are_clicked_and_break_says_how_to_get_back() {
    let mut window = TestWindow::editing(Model::Spectrum48);
    window.run(Command::Open(Target::Game(&GAMES[0])));
    assert!(window.player.scene().notices.is_empty());
    window.type_text(" ");
    window.wait(400);
    let cell = Spot::Paper((8 * 15 + 4, 191 - 8 * 6 - 4));
    window.after(&[Event::Pointer(cell)], 1);
    assert_eq!(window.player.pointed_button().unwrap().keys, "2w");
    window.after(&[Event::Press(Button::Left, cell), Event::Release], 60);
    assert_ne!(window.player.driver().screen_text().at((6, 15), 1), " ");

    window.press(&[HostKey::Escape]);
    window.type_text("9000 rem\rcont");
    assert!(window.player.scene().situation == Situation::BrokenIn);
    window.type_text("inue\r");
    assert!(window.player.scene().situation == Situation::Playing);
}

#[test]
fn a_tape_is_turned_over_and_wound_without_a_reset() {
    let mut window = TestWindow::running("10 POKE 40000,7: LOAD \"\"");
    window.wait(1000);
    assert!(window.player.scene().situation == Situation::WantsTape);
    let side = tape_of(&[("one", "10 PRINT 1"), ("two", "10 CLS: PRINT PEEK 40000")]);
    window.run(Command::UseFile(FileUse::InsertTape, window.host.write("b.tap", side)));
    window.run(Command::Show(Topic::Tape));
    window.choose("Program \"two\"");
    assert!(window.wait(200).starts_with("7\n"));
    assert!(window.player.scene().situation == Situation::Editing);
}

#[test]
fn the_browser_saves_asks_before_replacing_and_opens() {
    let mut window = TestWindow::running("10 PRINT \"saved\"");
    let folder = window.host.folder.path().to_owned();
    for (purpose, name) in [
        (FileUse::SaveTape, "t\r"),
        (FileUse::SaveSnapshot, "s.z80\r"),
        (FileUse::SaveListing, "\r"),
    ] {
        window.run(Command::Choose(purpose));
        window.type_text(name);
    }
    assert!(!std::fs::read_to_string(folder.join("a.bas")).unwrap().contains("dialect"));
    window.choose("Replace it");
    assert!(std::fs::read_to_string(folder.join("a.bas")).unwrap().contains("dialect"));
    for (typed, stem) in [("t\r", "t"), ("s.\r", "s")] {
        window.run(Command::Browse(FileUse::Open, folder.clone()));
        window.type_text(typed);
        assert!(
            window.wait(200).starts_with("saved") && window.player.engine.file().stem() == stem
        );
    }
    window.run(Command::Show(Topic::RecentFiles));
    window.choose("a.bas");
    assert_eq!(window.player.engine.file().stem(), "a");
}

#[test]
fn cheats_are_turned_on_and_off_and_a_bad_poke_is_explained() {
    let mut window =
        TestWindow::running("10 PRINT AT 0,0;PEEK 40000;\" \";PEEK 40001;\" \": GO TO 10");
    window.open("a.pok", "NOn\r\nZ 8 40000 9 0\r\nNLives\r\nZ 8 40001 256 0\r\nY\r\n");
    window.choose("On");
    window.choose("Lives");
    window.type_text("5\r");
    window.press(&[HostKey::Escape]);
    assert!(window.wait(10).starts_with("9 5\n"));
    window.run(Command::Show(Topic::Pokes));
    window.choose("On");
    window.type_text("40001,300\r");
    assert!(
        matches!(window.player.panel.as_deref(), Some(Panel::Dialog(it)) if it.problem.is_some())
    );
    window.press(&[HostKey::Backspace]);
    assert!(window.type_text("\r").starts_with("0 30\n"));
}

#[test]
fn the_arrows_and_a_gamepad_press_any_five_keys() {
    let mut window = TestWindow::running("10 PRINT AT 0,0;INKEY$: GO TO 10");
    window.run(Command::Show(Topic::JoystickKeys));
    window.type_text("wsadm\r");
    assert!(window.after(&[Event::Down(HostKey::Left)], 9).starts_with('a'));
    let fire = Event::Gamepad(Stick { fire: true, ..Stick::default() });
    assert!(window.after(&[Event::Up(HostKey::Left), fire], 9).starts_with('m'));
    window.run(Command::Joystick(JoystickKind::CURSOR));
    assert!(window.wait(9).starts_with('0'));
}

#[test]
fn a_remembered_machine_gives_way_to_a_directive() {
    let mut window = TestWindow::running("10 STOP");
    window.run(Command::ChooseMachine(Model::Spectrum128));
    assert_eq!(
        TestWindow::new(window.host.clone(), Default::default()).player.scene().model,
        Model::Spectrum128
    );
    window.open("b.bas", "# machine: 48\n10 STOP");
    assert_eq!(window.player.driver().model(), Model::Spectrum48);
    window.open("c.bas", "10 STOP");
    assert_eq!(window.player.driver().model(), Model::Spectrum128);
    window.host.write("c.bas", "# machine: 48\n10 STOP");
    window.run(Command::Reload);
    assert_eq!(window.player.driver().model(), Model::Spectrum48);
}

#[test]
fn the_french_digit_row_is_digits_for_a_game_and_symbols_for_the_editor() {
    let key = HostKey::Plain(b'3');
    let quote = [Event::Down(key), Event::Text('"')];
    let mut window = TestWindow::running("10 PRINT AT 0,0;INKEY$;\" \": GO TO 10");
    assert!(window.after(&quote, 100).starts_with('3'));
    window.after(&[Event::Up(key)], 1);
    window.open("b.bas", "10 INPUT LINE a$: PRINT a$");
    window.after(&[quote[0], quote[1], Event::Up(key)], 5);
    assert!(window.type_text("\r").starts_with("\"\n"));
}

#[test]
fn the_128ks_menu_is_told_from_its_editor() {
    let at_menu = TestWindow::at_prompt(TestHost::default(), Model::Spectrum128);
    assert!(at_menu.player.scene().situation == Situation::Choosing);
    assert!(TestWindow::editing(Model::Spectrum128).player.scene().situation == Situation::Editing);
}

#[test]
fn each_option_can_be_turned_on_and_off_in_its_dialog() {
    let mut window = TestWindow::running("# machine: 128\n10 PAUSE 0");
    let ticks = |window: &mut TestWindow| {
        window.run(Command::Show(Topic::Options));
        let rows = &window.player.panel.as_deref().and_then(Panel::list).unwrap().rows;
        Vec::from_iter(rows.iter().map(|row| (row.label.clone(), row.is_checked)))
    };
    let usual = ticks(&mut window);
    for (index, (label, _)) in usual.iter().enumerate() {
        let mut changed = usual.clone();
        changed[index].1 ^= true;
        for wanted in [&changed, &usual] {
            window.choose(label);
            assert_eq!(ticks(&mut window), *wanted);
        }
    }
}

#[test]
fn an_error_in_a_run_names_its_file_its_row_and_its_statement() {
    let window = TestWindow::running("# hint: Labels\n@start: LET a=0\nPRINT 1: PRINT 1/a");
    let [Notice::Diagnostic(error)] = &window.player.scene().notices[..] else { panic!() };
    let text = crate::player::in_sentences(error);
    assert!(text.starts_with("a.bas, row 3: ") && text.contains("in “PRINT 1/a”"), "{text}");
}

#[test]
fn the_panel_follows_the_line_and_the_variables() {
    let mut window = TestWindow::running("10 LET n=7: PAUSE 0\n20 IF n THEN LET n=8: PAUSE 0");
    window.run(Command::Inspect);
    window.type_text(" ");
    let seen = window.player.scene().inspection.unwrap();
    assert_eq!(seen.lines[seen.current.unwrap()], "20 IF n THEN LET n=8: PAUSE 0");
    assert_eq!(seen.variables, ["n = 8"]);
}

#[test]
fn the_arrows_press_the_keys_that_a_listing_names() {
    let mut window = TestWindow::running("# joystick: qaop\n10 PRINT AT 0,0;INKEY$: GO TO 10");
    assert!(window.after(&[Event::Down(HostKey::Right)], 20).starts_with("p\n"));
}
