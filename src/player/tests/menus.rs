//! Menus, dialogs, hints and buttons.

use super::Session;
use crate::basic::Program;
use crate::driver::{GAMES, Target};
use crate::formats::tape::{program_blocks, tap};
use crate::machine::{Key, Model, Stick};
use crate::player::{Button, Command, Event, FileUse, HostKey, JoystickKind, MENU_TITLES};
use crate::player::{Panel, SHORTCUTS, Side, Spot, Topic};
use crate::test_support::hosting::Quiet;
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
    let mut session = Session::running("10 GO TO 10");
    session.run(Command::Reset);
    let alt = HostKey::Alt(Side::Left);
    session.after(&[Event::Down(alt), Event::Down(HostKey::Plain(b'f')), Event::FocusLost], 0);
    let (frames, mut details) = (session.player.driver.frames(), Vec::new());
    for _ in MENU_TITLES {
        let rows = &session.player.panel().and_then(Panel::list).unwrap().rows;
        details.extend(rows.iter().map(|row| row.detail.replace("Hold ", "")));
        session.press(&[HostKey::Right]);
    }
    let missing =
        SHORTCUTS.iter().map(|it| it.name).filter(|&name| !details.contains(&name.into()));
    assert_eq!(missing.collect::<Vec<_>>(), ["End", "Shift+F10"]);
    assert_eq!(session.player.driver.frames(), frames);
    session.press(&[HostKey::Up, HostKey::Enter]);
    assert!(session.player.has_quit());
}

#[test]
fn the_help_pauses_and_its_keys_can_be_clicked() {
    let mut session = Session::editing(Model::default());
    session.press(&[HostKey::Function(1)]);
    let frames = session.player.driver.frames();
    session.wait(10);
    assert_eq!(session.player.driver.frames(), frames);
    let key = |character| Key::typing(character).unwrap();
    for key in [key(b'p'), key(b'6'), Key::SYMBOL, key(b'b'), key(b'7'), Key::ENTER] {
        session.after(&[Event::Press(Button::Left, Spot::Key(key))], 2);
    }
    assert!(session.wait(200).starts_with("42\n"));
}

#[test]
fn frickes_cells_are_clicked_and_break_says_how_to_get_back() {
    let mut session = Session::editing(Model::default());
    session.run(Command::Open(Target::Game(&GAMES[0])));
    assert!(session.player.notices().next().is_none());
    session.type_text(" ");
    session.wait(400);
    let cell = Spot::Paper((8 * 15 + 4, 191 - 8 * 6 - 4));
    session.after(&[Event::Pointer(cell)], 1);
    assert_eq!(session.player.pointed_button().unwrap().keys, "2w");
    session.after(&[Event::Press(Button::Left, cell), Event::Release], 60);
    assert_ne!(session.player.driver.screen_text().at((6, 15), 1), " ");

    session.press(&[HostKey::Escape]);
    session.type_text("9000 rem\rcont");
    assert!(session.player.hints().lines[1].contains("CONTINUE"));
    session.type_text("inue\r");
    assert!(session.player.hints().lines[0].starts_with("To move"));
}

#[test]
fn a_tape_is_turned_over_and_wound_without_a_reset() {
    let mut session = Session::running("10 POKE 40000,7: LOAD \"\"");
    session.wait(1000);
    assert!(session.player.hints().lines[0].starts_with("Waiting for a tape"));
    let side = tape_of(&[("one", "10 PRINT 1"), ("two", "10 CLS: PRINT PEEK 40000")]);
    session.run(Command::UseFile(FileUse::InsertTape, session.write("b.tap", side)));
    session.run(Command::Show(Topic::Tape));
    session.choose("Program \"two\"");
    assert!(session.wait(200).starts_with("7\n") && !session.player.hints().are_urgent);
}

#[test]
fn the_browser_saves_asks_before_replacing_and_opens() {
    let mut session = Session::running("10 PRINT \"saved\"");
    let folder = session.host.folder.path().to_owned();
    for (purpose, name) in [
        (FileUse::SaveTape, "t\r"),
        (FileUse::SaveSnapshot, "s.z80\r"),
        (FileUse::SaveListing, "\r"),
    ] {
        session.run(Command::Choose(purpose));
        session.type_text(name);
    }
    assert!(!std::fs::read_to_string(folder.join("a.bas")).unwrap().contains("dialect"));
    session.choose("Replace it");
    assert!(std::fs::read_to_string(folder.join("a.bas")).unwrap().contains("dialect"));
    for (typed, stem) in [("t\r", "t"), ("s.\r", "s")] {
        session.run(Command::Browse(FileUse::Open, folder.clone()));
        session.type_text(typed);
        assert!(session.wait(200).starts_with("saved") && session.player.stem() == stem);
    }
    session.run(Command::Show(Topic::RecentFiles));
    session.choose("a.bas");
    assert_eq!(session.player.stem(), "a");
}

#[test]
fn cheats_are_turned_on_and_off_and_a_bad_poke_is_explained() {
    let mut session =
        Session::running("10 PRINT AT 0,0;PEEK 40000;\" \";PEEK 40001;\" \": GO TO 10");
    session.open("a.pok", "NOn\r\nZ 8 40000 9 0\r\nNLives\r\nZ 8 40001 256 0\r\nY\r\n");
    session.choose("On");
    session.choose("Lives");
    session.type_text("5\r");
    session.press(&[HostKey::Escape]);
    assert!(session.wait(10).starts_with("9 5\n"));
    session.run(Command::Show(Topic::Pokes));
    session.choose("On");
    session.type_text("40001,300\r");
    assert!(matches!(session.player.panel(), Some(Panel::Dialog(it)) if it.problem.is_some()));
    session.press(&[HostKey::Backspace]);
    assert!(session.type_text("\r").starts_with("0 30\n"));
}

#[test]
fn the_arrows_and_a_gamepad_press_any_five_keys() {
    let mut session = Session::running("10 PRINT AT 0,0;INKEY$: GO TO 10");
    session.run(Command::Show(Topic::JoystickKeys));
    session.type_text("wsadm\r");
    assert!(session.after(&[Event::Down(HostKey::Left)], 9).starts_with('a'));
    let fire = Event::Gamepad(Stick { fire: true, ..Stick::default() });
    assert!(session.after(&[Event::Up(HostKey::Left), fire], 9).starts_with('m'));
    session.run(Command::Joystick(JoystickKind::CURSOR));
    assert!(session.wait(9).starts_with('0'));
}

#[test]
fn a_remembered_machine_gives_way_to_a_directive() {
    let mut session = Session::running("10 STOP");
    session.run(Command::ChooseMachine(Model::Spectrum128));
    assert_eq!(session.host.settings.machine, Model::Spectrum128);
    session.open("b.bas", "# machine: 48\n10 STOP");
    assert_eq!(session.player.model(), Model::Spectrum48);
    session.open("c.bas", "10 STOP");
    assert_eq!(session.player.model(), Model::Spectrum128);
    session.write("c.bas", "# machine: 48\n10 STOP");
    session.run(Command::Reload);
    assert_eq!(session.player.model(), Model::Spectrum48);
}

#[test]
fn the_french_digit_row_is_digits_for_a_game_and_symbols_for_the_editor() {
    let key = HostKey::Plain(b'3');
    let quote = [Event::Down(key), Event::Text('"')];
    let mut session = Session::running("10 PRINT AT 0,0;INKEY$;\" \": GO TO 10");
    assert!(session.after(&quote, 100).starts_with('3'));
    session.after(&[Event::Up(key)], 1);
    session.open("b.bas", "10 INPUT LINE a$: PRINT a$");
    session.after(&[quote[0], quote[1], Event::Up(key)], 5);
    assert!(session.type_text("\r").starts_with("\"\n"));
}

#[test]
fn the_hint_tells_the_128ks_menu_from_its_editor() {
    let hint = |session: Session| session.player.hints().lines.remove(0);
    assert!(hint(Session::at_prompt(Model::Spectrum128, Quiet::default())).contains("arrows"));
    assert!(hint(Session::editing(Model::Spectrum128)).contains("spell the keywords"));
}
