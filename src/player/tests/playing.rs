//! Keys, the mouse, pacing and rewind.

use crate::driver::{GAMES, Stroke, Target};
use crate::player::keyboard::{Action, Context, Keyboard, with_text};
use crate::player::{Button, Command, Event, HostKey as Key, Notice, Options, Side, Spot};
use crate::test_support::BUILT_IN_MODELS;
use crate::test_support::hosting::{TestHost, TestWindow};

fn game() -> TestWindow {
    let options = Options { target: Some(Target::Game(&GAMES[0])), ..Options::default() };
    let mut window = TestWindow::new(TestHost::default(), options);
    window.wait(20);
    window
}

#[test]
fn fast_typing_skips_the_title_and_loses_no_move() {
    let mut window = game();
    window.type_text(" 1q2s3c1q2a");
    window.wait(600);
    let screens = [
        include_bytes!("../../../programs/screens/moves.left.scr"),
        include_bytes!("../../../programs/screens/moves.right.scr"),
    ];
    assert!(screens.iter().any(|&screen| screen == window.player.driver().machine().screen()));
}

#[test]
fn fast_typing_loses_nothing_to_a_program_that_polls() {
    let program = "10 IF INKEY$<>\"\" THEN GO TO 10\n20 LET k$=INKEY$: IF k$=\"\" THEN GO TO 20\n30 PRINT k$;: BEEP .1,0: GO TO 10";
    let mut window = TestWindow::running(program);
    window.type_text("Hello, 1+1");
    assert!(window.wait(200).starts_with("Hello, 1+1\n"));
}

#[test]
fn keywords_are_typed_letter_by_letter_at_the_prompt() {
    let mut window = TestWindow::running("10 REM");
    window.type_text("20 print \"hello: \";int (7/2)<=3\rrun\r");
    assert!(window.wait(100).starts_with("hello: 1\n"));
}

#[test]
fn spectrum_typing_has_a_keyword_to_a_key() {
    let mut window = TestWindow::running("10 REM");
    window.run(Command::SwitchKeyboard);
    let tap = |key, text| [Event::Down(key), Event::Text(text), Event::Up(key)];

    let events = [
        &tap(Key::Plain(b'p'), 'p')[..],
        &tap(Key::Plain(b'1'), '1'),
        &[Event::Down(Key::Control(Side::Left))],
        &tap(Key::Plain(b'k'), '\x0B'),
        &[Event::Up(Key::Control(Side::Left))],
        &tap(Key::Plain(b'2'), '2'),
        &tap(Key::Enter, '\r'),
    ]
    .concat();
    assert!(window.after(&events, 100).starts_with("3\n"));
}

#[test]
fn symbols_come_from_the_layout_and_not_from_the_key() {
    use Event::{Down, Text, Up};
    let typed = |events: &[Event]| -> Vec<u8> {
        let pressed = |action| {
            if let Action::Press(Stroke::Character(code)) = action { Some(code) } else { None }
        };
        let mut keyboard = Keyboard::default();
        let actions = with_text(events)
            .flat_map(|(it, text)| keyboard.translate(it, text, Context::default()));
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
    let mut window = TestWindow::running("10 LET a=IN 64510+IN 57342: GO TO 10");
    window.after(
        &[
            Event::Down(Key::Plain(b'q')),
            Event::Text('q'),
            Event::Down(Key::Plain(b'p')),
            Event::Text('p'),
        ],
        1,
    );
    let held = window.player.driver().machine().devices.keys;
    assert_eq!(crate::driver::write_chord(held), "{q+p}");
    window.wait(100);
    assert_eq!(window.player.driver().machine().devices.keys, held);
    window.after(&[Event::FocusLost], 1);
    assert_eq!(window.player.driver().machine().devices.keys, crate::machine::Keys::NONE);
}

#[test]
fn the_arrows_drive_a_joystick_when_there_is_one() {
    let mut window =
        TestWindow::running("# joystick: kempston\n10 PRINT AT 0,0;IN 31;\" \": GO TO 10");
    assert!(window.after(&[Event::Down(Key::Up), Event::Down(Key::Tab)], 9).starts_with("24\n"));
}

#[test]
fn a_click_within_one_frame_is_seen_where_it_was_made() {
    let program = "# mouse: on\n10 LET x=IN 64479: FOR d=1 TO 50: NEXT d: IF IN 64223=255 THEN GO TO 10\n20 PRINT x;\" \";IN 65503";
    let mut window = TestWindow::running(program);
    let events = [
        Event::Press(Button::Left, Spot::Paper((100, 180))),
        Event::Release,
        Event::Pointer(Spot::Paper((0, 0))),
    ];
    assert!(window.after(&events, 200).starts_with("100 180\n"));
}

#[test]
fn rewinding_takes_a_move_back() {
    let mut window = game();
    window.type_text(" ");
    let empty = window.wait(500);
    window.type_text("1q");
    assert_ne!(window.wait(5000), empty);
    window.after(&[Event::Down(Key::Function(7))], 0);
    assert!((0..100).any(|_| window.wait(1) == empty));
    // A person takes a moment to let go.
    window.wait(10);
    assert_eq!(window.after(&[Event::Up(Key::Function(7))], 100), empty);
}

#[test]
fn a_minute_can_be_rewound_within_64_mb_on_either_machine() {
    for model in BUILT_IN_MODELS {
        let mut window = TestWindow::at_prompt(TestHost::default(), model);
        window.wait(5000);
        assert!(window.player.engine.timeline().unwrap().bytes() < 40_000_000);
        window.after(&[Event::Down(Key::Function(7))], 2500);
        assert!(window.player.driver().frames() < 5000 - 60 * 51);
    }
}

#[test]
fn a_recording_repeats_what_was_played_less_what_was_rewound() {
    let mut window = TestWindow::running("10 INPUT a$: PRINT a$;RND;PEEK 23672: GO TO 10");
    window.type_text("before running again\r");
    window.run(Command::RunAgain);
    window.type_text("long ago\r");
    window.wait(4000);
    window.type_text("taken back\r");
    window.open("b.bas", "10 REM");
    window.run(Command::StepBack);
    let screen = window.type_text("last\r");
    assert!(screen.starts_with("long ago") && !screen.contains("taken"), "{screen}");
    let played = window.player.driver().clone();
    window.open("b.bas", "10 REM");

    let recording = window.player.engine.timeline().unwrap().recording();
    let mut driver = recording.start.driver.clone();
    for frame in 0..recording.end {
        recording
            .inputs
            .iter()
            .filter(|it| it.0 == frame)
            .for_each(|it| driver.apply(&it.1).unwrap());
        driver.run(&mut Default::default());
    }
    assert!(driver.machine() == played.machine());
}

#[test]
fn pasted_lines_join_the_program_and_other_text_is_typed() {
    let mut window = TestWindow::running("10 PRINT \"a\";");
    window.player.paste("20 print \"b\";\r\n30 input c$: print c$", &mut window.host);
    window.player.paste("run\nhello\n", &mut window.host);
    assert!(window.wait(200).starts_with("abhello\n"));
    window.player.paste("20 prnt 1\n30 stop", &mut window.host);
    assert!(window.player.scene().error.unwrap().to_string().contains("did you mean PRINT"));
}

#[test]
fn a_quick_load_comes_back_to_the_quick_save() {
    let mut window = TestWindow::running("10 INPUT a$: PRINT a$");
    window.type_text("one");
    let saved = window.wait(20);
    window.run(Command::QuickSave);
    window.type_text("two\r");
    assert!(window.wait(30).starts_with("onetwo\n"));
    window.run(Command::QuickLoad);
    assert_eq!(window.wait(5), saved);
}

#[test]
fn a_crash_is_shown_as_a_notice() {
    let window = TestWindow::running("10 POKE 40000,199: RANDOMIZE USR 40000");
    assert!(
        window
            .player
            .scene()
            .notices
            .iter()
            .any(|it| matches!(it, Notice::Diagnostic(it) if it.code() == "crash"))
    );
}

#[test]
fn a_click_ends_a_pause_and_presses_no_button_behind_a_title() {
    let program = "# button: 0,0-21,31 12\n10 PAUSE 500\n20 INPUT LINE a$: PRINT \"<\";a$;\">\"";
    let mut window = TestWindow::running(program);
    let click = [Event::Press(Button::Left, Spot::Paper((100, 100))), Event::Release];
    window.after(&click, 30);
    assert!(window.type_text("x\r").starts_with("<x>"));
}
