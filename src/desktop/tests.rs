//! What the window draws and writes, with no window.

use minifb::Key;

use super::host::Desktop;
use super::keys::host_key;
use super::view::{Status, View};
use super::{Session, SettingsFile};
use crate::diagnostic::Diagnostic;
use crate::driver::{Driver, Probes, ScreenFormat, Target};
use crate::error::Result;
use crate::files::{self, Disk};
use crate::machine::Exposure;
use crate::player::{self, Command, Event, FileUse, Host, HostKey, JoystickKind, KeyboardMode};
use crate::player::{Player, Settings, Spot, Topic};
use crate::setup::Setup;
use crate::test_support::hosting::{Quiet, after, after_in, player, tap};
use crate::test_support::start;
use crate::testing::{Finished, Suite};

struct NoOutputs;

impl Session for NoOutputs {
    fn add_frame(&mut self, _: &Driver, _: &mut Probes) -> Result<Vec<Diagnostic>> {
        Ok(Vec::new())
    }

    fn has_ended(&mut self, _: &Driver) -> bool {
        false
    }

    fn name_saves(&mut self, _: String) -> Result<Vec<Diagnostic>> {
        Ok(Vec::new())
    }

    fn log(&mut self, _: &Diagnostic) {}
}

#[test]
fn keys_become_the_players() {
    let keys = [Key::Key0, Key::Z, Key::F1, Key::F12, Key::NumPadEnter].map(host_key);
    let (plain, function) = (HostKey::Plain, HostKey::Function);
    assert_eq!(keys, [plain(b'0'), plain(b'z'), function(1), function(12), HostKey::Enter]);
}

#[test]
fn only_changes_are_drawn_and_the_picture_is_whole_at_its_scale() {
    let mut player = player(start("# hint: Press a key\n10 BORDER 2: PAUSE 0"), KeyboardMode::Pc);
    let mut view = View::default();
    let size = view.first_size(Some(2), None, player.listing_hints());
    let mut render = |player: &mut Player| {
        view.render(player, size, &Status::default()).map(|canvas| canvas.pixels.clone())
    };
    let plain = render(&mut player).unwrap();
    let count = |colour| plain.iter().filter(|&&pixel| pixel == colour).count();
    assert_eq!([count(0xD7_D7D7), count(0xD7_0000)], [512 * 384, 640 * 480 - 512 * 384]);
    after(&mut player, &[], 16);
    assert!(render(&mut player).is_none());
    after(&mut player, &[Event::Down(HostKey::Function(1)), Event::Up(HostKey::Function(1))], 1);
    assert_ne!(render(&mut player).unwrap(), plain);
    after(&mut player, &[Event::Down(HostKey::Escape)], 1);
    assert_eq!(render(&mut player).unwrap(), plain);
}

#[test]
fn the_first_size_suits_the_screen() {
    let width = |screen| View::default().first_size(None, Some(screen), &[]).0;
    assert_eq!(
        [(640, 480), (1366, 768), (1920, 1080), (2560, 1440)].map(width),
        [320, 640, 960, 1280]
    );
}

#[test]
fn every_panel_is_drawn_in_a_window_of_any_shape() {
    let (mut player, host) = (player(start("10 PAUSE 0"), KeyboardMode::Pc), &mut Quiet::default());
    let bad = host.folder.path().join("bad.bas");
    std::fs::write(&bad, "10 PRNT \"£é\"\n20 PRINT 1+").unwrap();
    let commands = [
        Command::UseFile(FileUse::Open, bad),
        Command::Help,
        Command::Menu(4),
        Command::Show(Topic::SaveSlot),
        Command::Show(Topic::KeptPrograms),
        Command::Choose(FileUse::SaveListing),
    ];
    let mut view = View::default();
    for command in commands {
        player.run_command(command.clone(), host);
        for size in [(1, 1), (40, 900), (900, 40), (320, 240), (777, 555)] {
            assert_eq!(view.render(&mut player, size, &Status::default()).unwrap().size, size);
        }
        let is_menu = command == Command::Menu(4);
        assert_eq!(matches!(view.spot_at((388, 277)), Spot::Paper(_)), is_menu, "{command:?}");
    }
}

#[test]
fn settings_come_back_and_a_file_that_cannot_be_used_is_left_alone() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("settings.json");
    let file = SettingsFile(Some(path.clone()));
    let settings =
        Settings { volume: 3, joystick: JoystickKind::Keys(*b"qaopm"), ..Settings::default() };
    std::fs::write(&path, r#"{"version": 1, "volume": 3, "joystick": "keys:qaopm", "later": 5}"#)
        .unwrap();
    assert_eq!(file.read(), (settings.clone(), None));
    let settings = Settings { speed: 0.5, is_full_screen: true, ..settings };
    file.write(&settings).unwrap();
    assert_eq!(file.read(), (settings.clone(), None));
    assert!(std::fs::read_to_string(&path).unwrap().contains("later"));

    for (text, cause) in [
        ("{\n\"volume\" 3", "line 2"),
        (r#"{"volume": 11}"#, "volume"),
        (r#"{"version": 2}"#, "later"),
    ] {
        std::fs::write(&path, text).unwrap();
        let (read, warning) = file.read();
        assert!(read == Settings::default() && warning.unwrap().message().contains(cause));
        file.write(&settings).unwrap();
        assert_eq!(std::fs::read_to_string(&path).unwrap(), text);
    }
}

/// The layout of an event is that of `struct js_event` in `linux/joystick.h`.
#[cfg(target_os = "linux")]
#[test]
fn a_gamepads_events_become_a_stick_which_is_let_go_when_it_is_unplugged() {
    let event =
        |value: i16, kind, number| [&[0; 4][..], &value.to_le_bytes(), &[kind, number]].concat();
    let events = [event(-32767, 0x82, 1), event(3000, 2, 0), event(-30_000, 2, 0), event(1, 1, 2)];
    let mut sticks = Vec::new();
    super::gamepad::linux::follow(&events.concat()[..], |it| {
        sticks.push((it.left, it.up, it.fire))
    });
    assert_eq!(sticks, [(true, false, false), (true, false, true), (false, false, false)]);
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
        let loaded = Setup::default().load(files::open(&listing).unwrap()).unwrap();
        let options = player::Options { target: Some(Target::File(listing)), ..Default::default() };
        let session = &mut NoOutputs;
        let desktop = &mut Desktop::new(
            session,
            Disk::default(),
            SettingsFile::default(),
            Some(script.clone()),
        );
        let mut player = Player::new(loaded, Probes::default(), options, desktop);
        after_in(desktop, &mut player, &[], 20);
        for (character, frames) in [('h', 1), ('i', 1), ('\r', 38), ('x', 51)] {
            after_in(desktop, &mut player, &tap(character), frames);
        }
        desktop.end_recording(player.driver());
        assert_eq!(desktop.failure, None);
        assert!(std::fs::read_to_string(&script).unwrap().contains(step));
        let expected = std::fs::read(folder.path().join("a.screen.png")).unwrap();
        assert!(expected == ScreenFormat::Png.capture(player.driver(), Exposure::Settled));
        let passes = |test: Finished| assert!(test.failure.is_none());
        Suite::load(&[script], None).run(false, false, passes).unwrap();
    }
}
