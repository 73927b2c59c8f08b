//! Keys, the mouse, pacing and rewind.

use crate::driver::{Probes, Stroke};
use crate::machine::Model;
use crate::player::keyboard::{Action, Context, Keyboard, with_text};
use crate::player::rewind::Rewind;
use crate::player::{Button, Command, Event, HostKey as Key, KeyboardMode, Notice, Side, Spot};
use crate::setup::Setup;
use crate::test_support::hosting::{Quiet, after, game, player, type_fast};
use crate::test_support::{load, start};

#[test]
fn fast_typing_skips_the_title_and_loses_no_move() {
    let mut player = game(KeyboardMode::Pc);
    type_fast(&mut player, " 1q2s3c1q2a");
    after(&mut player, &[], 600);
    let screens = [
        include_bytes!("../../../programs/screens/moves.left.scr"),
        include_bytes!("../../../programs/screens/moves.right.scr"),
    ];
    assert!(screens.iter().any(|&screen| screen == player.driver.screen_bytes()));
}

#[test]
fn fast_typing_loses_nothing_to_a_program_that_polls() {
    let program = "10 IF INKEY$<>\"\" THEN GO TO 10\n20 LET k$=INKEY$: IF k$=\"\" THEN GO TO 20\n30 PRINT k$;: BEEP .1,0: GO TO 10";
    let mut player = player(start(program), KeyboardMode::Pc);
    type_fast(&mut player, "Hello, 1+1");
    assert!(after(&mut player, &[], 200).starts_with("Hello, 1+1\n"));
}

#[test]
fn keywords_are_typed_letter_by_letter_at_the_prompt() {
    let mut player = player(start("10 REM"), KeyboardMode::Pc);
    type_fast(&mut player, "20 print \"hello: \";int (7/2)<=3\rrun\r");
    assert!(after(&mut player, &[], 100).starts_with("hello: 1\n"));
}

#[test]
fn spectrum_typing_has_a_keyword_to_a_key() {
    let mut player = player(start("10 REM"), KeyboardMode::Spectrum);
    let tap = |key, text| [Event::Down(key), Event::Text(text), Event::Up(key)];
    let plus = [
        &[Event::Down(Key::Control(Side::Left))][..],
        &tap(Key::Plain(b'k'), '\x0B'),
        &[Event::Up(Key::Control(Side::Left))],
    ]
    .concat();
    let events = [
        &tap(Key::Plain(b'p'), 'p')[..],
        &tap(Key::Plain(b'1'), '1'),
        &plus,
        &tap(Key::Plain(b'2'), '2'),
        &tap(Key::Enter, '\r'),
    ]
    .concat();
    assert!(after(&mut player, &events, 100).starts_with("3\n"));
}

#[test]
fn symbols_come_from_the_layout_and_not_from_the_key() {
    use Event::{Down, Text, Up};
    let typed = |events: &[Event]| -> Vec<u8> {
        let pressed = |action| {
            if let Action::Press(Stroke::Character(code)) = action { Some(code) } else { None }
        };
        let (mut keyboard, context) = (Keyboard::default(), Context::default());
        let actions =
            with_text(events).flat_map(|(it, text)| keyboard.translate(it, text, context));
        actions.filter_map(pressed).collect()
    };
    assert_eq!(
        typed(&[Down(Key::Shift(Side::Left)), Down(Key::Other(39)), Text('"')]),
        b"\"",
        "US"
    );
    assert_eq!(
        typed(&[Text('#'), Down(Key::Shift(Side::Left)), Down(Key::Plain(b'3')), Text('£')]),
        b"#`",
        "UK"
    );
    assert_eq!(
        typed(&[Text('ö'), Down(Key::Plain(b'q')), Text('@'), Up(Key::Plain(b' ')), Text('^')]),
        b"@^",
        "German"
    );
    assert_eq!(typed(&[Down(Key::Shift(Side::Left)), Text('2')]), b"2", "French");
}

#[test]
fn held_chords_arrive_within_a_frame_and_do_not_stick() {
    let mut player = player(start("10 LET a=IN 64510+IN 57342: GO TO 10"), KeyboardMode::Pc);
    after(
        &mut player,
        &[
            Event::Down(Key::Plain(b'q')),
            Event::Text('q'),
            Event::Down(Key::Plain(b'p')),
            Event::Text('p'),
        ],
        1,
    );
    let held = player.driver.input().keys;
    assert_eq!(crate::driver::write_chord(held), "{q+p}");
    after(&mut player, &[], 100);
    assert_eq!(player.driver.input().keys, held);
    after(&mut player, &[Event::FocusLost], 1);
    assert_eq!(player.driver.input().keys, crate::machine::Keys::NONE);
}

#[test]
fn the_arrows_drive_a_joystick_when_there_is_one() {
    let mut player = player(
        start("# joystick: kempston\n10 PRINT AT 0,0;IN 31;\" \": GO TO 10"),
        KeyboardMode::Pc,
    );
    assert!(
        after(&mut player, &[Event::Down(Key::Up), Event::Down(Key::Tab)], 9).starts_with("24\n")
    );
}

#[test]
fn a_click_within_one_frame_is_seen_where_it_was_made() {
    let program = "# mouse: on\n10 LET x=IN 64479: FOR d=1 TO 50: NEXT d: IF IN 64223=255 THEN GO TO 10\n20 PRINT x;\" \";IN 65503";
    let mut player = player(start(program), KeyboardMode::Pc);
    let events = [
        Event::Press(Button::Left, Spot::Paper((100, 180))),
        Event::Release,
        Event::Pointer(Spot::Paper((0, 0))),
    ];
    assert!(after(&mut player, &events, 200).starts_with("100 180\n"));
}

#[test]
fn rewinding_takes_a_move_back() {
    let mut player = game(KeyboardMode::Pc);
    type_fast(&mut player, " ");
    let empty = after(&mut player, &[], 500);
    type_fast(&mut player, "1q");
    assert_ne!(after(&mut player, &[], 50), empty);
    after(&mut player, &[Event::Down(Key::Function(7))], 40);
    assert_eq!(after(&mut player, &[Event::Up(Key::Function(7))], 100), empty);
}

#[test]
fn a_minute_can_be_rewound_within_64_mb_on_either_machine() {
    for model in [Model::Spectrum48, Model::Spectrum128] {
        let (mut driver, mut rewind) = (
            load(&Setup { model: Some(model), ..Setup::default() }, b"10 PAUSE 0"),
            Rewind::default(),
        );
        let mut running = player(driver.clone(), KeyboardMode::Pc).running;
        for _ in 0..5000 {
            rewind.before_frame(&driver, &running);
            driver.run(&mut Probes::default());
        }
        assert!(rewind.bytes() < 40_000_000);
        while rewind.step_back(&mut driver, &mut running) {}
        assert!(driver.frames() < 5000 - 60 * 51, "{}", driver.frames());
    }
}

#[test]
fn pasted_lines_join_the_program_and_other_text_is_typed() {
    let mut player = player(start("10 PRINT \"a\";"), KeyboardMode::Pc);
    player.paste("20 print \"b\";\r\n30 input c$: print c$", &mut Quiet::default());
    player.paste("run\nhello\n", &mut Quiet::default());
    assert!(after(&mut player, &[], 200).starts_with("abhello\n"));
    player.paste("20 prnt 1\n30 stop", &mut Quiet::default());
    assert!(player.error().unwrap().to_string().contains("did you mean PRINT"));
}

#[test]
fn a_quick_load_comes_back_to_the_quick_save() {
    let (mut player, host) =
        (player(start("10 INPUT a$: PRINT a$"), KeyboardMode::Pc), &mut Quiet::default());
    type_fast(&mut player, "one");
    let saved = after(&mut player, &[], 20);
    player.run_command(Command::QuickSave(1), host);
    type_fast(&mut player, "two\r");
    assert!(after(&mut player, &[], 30).starts_with("onetwo\n"));
    player.run_command(Command::QuickLoad(1), host);
    assert_eq!(after(&mut player, &[], 5), saved);
}

#[test]
fn a_crash_is_shown_as_a_notice() {
    let player = player(start("10 POKE 40000,199: RANDOMIZE USR 40000"), KeyboardMode::Pc);
    assert!(
        player.notices().any(|it| matches!(it, Notice::Diagnostic(it) if it.code() == "crash"))
    );
}

#[test]
fn a_click_ends_a_pause_and_presses_no_button_behind_a_title() {
    let program = "# button: 0,0-21,31 12\n10 PAUSE 500\n20 INPUT LINE a$: PRINT \"<\";a$;\">\"";
    let mut session = super::Session::running(program);
    let click = [Event::Press(Button::Left, Spot::Paper((100, 100))), Event::Release];
    session.after(&click, 30);
    assert!(session.type_text("x\r").starts_with("<x>"));
}
