//! The window's logic, fed the events that minifb gives on X11.

use std::time::Instant;

use minifb::Key;

use super::errands::Arrival;
use super::input::{Action, Button, Event, Keyboard};
use super::player::Player;
use super::rewind::Rewind;
use super::view::View;
use super::{Host, KeyboardMode, Options};
use crate::diagnostic::Diagnostic;
use crate::driver::{Driver, GAMES, Probes, Setup, Stroke, Target};
use crate::error::Result;
use crate::machine::Model;
use crate::test_support::{load, start};
use crate::testing::Suite;

struct Quiet;

impl Host for Quiet {
    fn frame(&mut self, driver: &mut Driver) -> Result<Vec<Diagnostic>> {
        driver.frame(&mut Probes::default());
        Ok(Vec::new())
    }

    fn has_ended(&mut self, _: &Driver) -> bool {
        false
    }

    fn notice(&mut self, _: &Diagnostic) {}
}

fn options(keyboard: KeyboardMode) -> Options {
    let (target, setup) = (Target::Game(&GAMES[0]), Setup::default());
    Options {
        target,
        setup,
        reseeds: false,
        scale: 3,
        speed: 1.0,
        keyboard,
        watch: false,
        record: None,
    }
}

fn player(driver: Driver, options: Options) -> Player<'static> {
    let mut player = Player::new(driver, options, Box::leak(Box::new(Quiet))).unwrap();
    after(&mut player, &[], 20);
    player
}

fn game(options: Options) -> Player<'static> {
    player(Setup::default().load(options.target.open().unwrap()).unwrap().driver, options)
}

fn after(player: &mut Player, events: &[Event], frames: usize) -> String {
    player.handle(events, &View::default().layout((1000, 800)));
    for _ in 0..frames {
        player.tick(Instant::now());
        player.handle(&[], &View::default().layout((1000, 800)));
    }
    player.driver.screen_text().to_string()
}

/// A key a frame, as `xdotool type --delay 15` gives them. Which key sends a character is no matter.
fn type_fast(player: &mut Player, text: &str) {
    for character in text.chars() {
        let key = if character == '\r' { Key::Enter } else { Key::A };
        after(player, &[Event::Down(key), Event::Text(character), Event::Up(key)], 1);
    }
}

#[test]
fn fast_typing_skips_the_title_and_loses_no_move() {
    let mut player = game(options(KeyboardMode::Pc));
    type_fast(&mut player, " 1q2s3c1q2a");
    after(&mut player, &[], 600);
    let screens = [
        include_bytes!("../../programs/screens/moves.left.scr"),
        include_bytes!("../../programs/screens/moves.right.scr"),
    ];
    assert!(screens.iter().any(|&screen| screen == player.driver.machine.screen()));
}

#[test]
fn fast_typing_loses_nothing_to_a_program_that_polls() {
    let program = "10 IF INKEY$<>\"\" THEN GO TO 10\n20 LET k$=INKEY$: IF k$=\"\" THEN GO TO 20\n30 PRINT k$;: BEEP .1,0: GO TO 10";
    let mut player = player(start(program), options(KeyboardMode::Pc));
    type_fast(&mut player, "Hello, 1+1");
    assert!(after(&mut player, &[], 200).starts_with("Hello, 1+1\n"));
}

#[test]
fn keywords_are_typed_letter_by_letter_at_the_prompt() {
    let mut player = player(start("10 REM"), options(KeyboardMode::Pc));
    type_fast(&mut player, "20 print \"hello: \";int (7/2)<=3\rrun\r");
    assert!(after(&mut player, &[], 100).starts_with("hello: 1\n"));
}

#[test]
fn spectrum_typing_has_a_keyword_to_a_key() {
    let mut player = player(start("10 REM"), options(KeyboardMode::Spectrum));
    let tap = |key, text| [Event::Down(key), Event::Text(text), Event::Up(key)];
    let plus =
        [&[Event::Down(Key::LeftCtrl)][..], &tap(Key::K, '\x0B'), &[Event::Up(Key::LeftCtrl)]]
            .concat();
    let events = [
        &tap(Key::P, 'p')[..],
        &tap(Key::Key1, '1'),
        &plus,
        &tap(Key::Key2, '2'),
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
        Keyboard::new(KeyboardMode::Pc).translate(events).into_iter().filter_map(pressed).collect()
    };
    assert_eq!(typed(&[Down(Key::LeftShift), Down(Key::Apostrophe), Text('"')]), b"\"", "US");
    assert_eq!(typed(&[Text('#'), Down(Key::LeftShift), Down(Key::Key3), Text('£')]), b"#`", "UK");
    assert_eq!(
        typed(&[Text('ö'), Down(Key::Q), Text('@'), Up(Key::Space), Text('^')]),
        b"@^",
        "German"
    );
    assert_eq!(typed(&[Down(Key::LeftShift), Text('2')]), b"2", "French");
}

#[test]
fn held_chords_arrive_within_a_frame_and_do_not_stick() {
    let mut player =
        player(start("10 LET a=IN 64510+IN 57342: GO TO 10"), options(KeyboardMode::Pc));
    after(
        &mut player,
        &[Event::Down(Key::Q), Event::Text('q'), Event::Down(Key::P), Event::Text('p')],
        1,
    );
    let held = player.driver.machine.devices.keys;
    assert_eq!(crate::driver::write_chord(held), "{q+p}");
    after(&mut player, &[], 100);
    assert_eq!(player.driver.machine.devices.keys, held);
    after(&mut player, &[Event::FocusLost], 1);
    assert_eq!(player.driver.machine.devices.keys, crate::machine::Keys::NONE);
}

#[test]
fn the_arrows_drive_a_joystick_when_there_is_one() {
    let mut player = player(
        start("# joystick: kempston\n10 PRINT AT 0,0;IN 31;\" \": GO TO 10"),
        options(KeyboardMode::Pc),
    );
    assert!(
        after(&mut player, &[Event::Down(Key::Up), Event::Down(Key::Tab)], 9).starts_with("24\n")
    );
}

#[test]
fn a_click_within_one_frame_is_seen_where_it_was_made() {
    let program = "# mouse: on\n10 LET x=IN 64479: FOR d=1 TO 50: NEXT d: IF IN 64223=255 THEN GO TO 10\n20 PRINT x;\" \";IN 65503";
    let mut player = player(start(program), options(KeyboardMode::Pc));
    // In 1000x800 the picture is 3x, at 20,40.
    let (x, y) = (20 + 3 * (32 + 100), 40 + 3 * (24 + 11));
    let events =
        [Event::Press(Button::Left, x, y), Event::Release(Button::Left), Event::Pointer(0, 0)];
    assert!(after(&mut player, &events, 200).starts_with("100 180\n"));
}

#[test]
fn rewinding_takes_a_move_back() {
    let mut player = game(options(KeyboardMode::Pc));
    type_fast(&mut player, " ");
    let empty = after(&mut player, &[], 500);
    type_fast(&mut player, "1q");
    assert_ne!(after(&mut player, &[], 50), empty);
    after(&mut player, &[Event::Down(Key::F7)], 40);
    assert_eq!(after(&mut player, &[Event::Up(Key::F7)], 100), empty);
}

#[test]
fn a_minute_can_be_rewound_within_64_mb_on_either_machine() {
    for model in [Model::Spectrum48, Model::Spectrum128] {
        let (mut driver, mut rewind) = (
            load(&Setup { model: Some(model), ..Setup::default() }, b"10 PAUSE 0"),
            Rewind::default(),
        );
        for _ in 0..5000 {
            rewind.note(&driver);
            driver.frame(&mut Probes::default());
        }
        assert!(rewind.bytes() < 40_000_000);
        while rewind.step_back(&mut driver) {}
        assert!(driver.frames < 5000 - 60 * 51, "{}", driver.frames);
    }
}

#[test]
fn pasted_lines_join_the_program_and_other_text_is_typed() {
    let mut player = player(start("10 PRINT \"a\";"), options(KeyboardMode::Pc));
    player.receive(Arrival::Clipboard(Some("20 print \"b\";\r\n30 input c$: print c$".into())));
    player.receive(Arrival::Clipboard(Some("run\nhello\n".into())));
    assert!(after(&mut player, &[], 200).starts_with("abhello\n"));
    player.receive(Arrival::Clipboard(Some("20 prnt 1\n30 stop".into())));
    assert!(player.messages.fault.as_ref().unwrap().contains("did you mean PRINT"));
}

#[test]
fn only_changes_are_drawn_and_hints_stay_off_the_screen() {
    let mut player =
        player(start("# hint: Press a key\n10 BORDER 2: PAUSE 0"), options(KeyboardMode::Pc));
    let mut view = View::new(&player.hints);
    let layout = view.layout(view.natural_size(2));
    let mut render =
        |player: &mut Player| view.render(player, layout).map(|canvas| canvas.pixels.clone());
    let plain = render(&mut player).unwrap();
    let (picture, strip) = plain.split_at(640 * 480);
    assert!(
        picture.iter().all(|&pixel| pixel == 0xD7_0000 || pixel == 0xD7_D7D7)
            && strip.contains(&0xF0_F0F0)
    );
    after(&mut player, &[], 16);
    assert!(render(&mut player).is_none());
    after(&mut player, &[Event::Down(Key::F1), Event::Up(Key::F1)], 1);
    assert_ne!(render(&mut player).unwrap(), plain);
    after(&mut player, &[Event::Down(Key::Escape)], 1);
    assert_eq!(render(&mut player).unwrap(), plain);
}

#[test]
fn a_recording_passes_and_ends_on_the_screen_that_was_played_to() {
    let folder = tempfile::tempdir().unwrap();
    let programs = [
        ("10 INPUT a$: PAUSE 0: PRINT a$;INKEY$", "command \"hi\""),
        ("10 INPUT a$: PAUSE 0: PRINT PEEK 23672: PRINT 1/0", "expect report"),
    ];
    for (program, step) in programs {
        let (listing, script) = (folder.path().join("a.bas"), folder.path().join("a.zxt"));
        std::fs::write(&listing, program).unwrap();
        let mut player = game(Options {
            target: Target::File(listing),
            record: Some(script.clone()),
            ..options(KeyboardMode::Pc)
        });
        type_fast(&mut player, "hi\r");
        after(&mut player, &[], 37);
        type_fast(&mut player, "x");
        after(&mut player, &[], 50);
        let (played, outcome) = player.finish();
        outcome.unwrap();
        assert!(std::fs::read_to_string(&script).unwrap().contains(step));
        let expected = std::fs::read(folder.path().join("a.screen.png")).unwrap();
        assert!(
            expected
                == crate::driver::ScreenFormat::Png
                    .capture(&played, crate::machine::Exposure::Settled)
        );
        Suite::load(&[script], None, false)
            .unwrap()
            .run(|test| assert_eq!(test.failure, None))
            .unwrap();
    }
}
