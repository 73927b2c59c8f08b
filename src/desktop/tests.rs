//! What the window draws and writes, with no window.

use minifb::Key;

use super::host::Desktop;
use super::keys::host_key;
use super::layout::Layout;
use super::view::{View, hint_lines};
use super::{Session, quick_saves};
use crate::diagnostic::Diagnostic;
use crate::driver::{Driver, GAMES, Probes, ScreenFormat, Setup, Target};
use crate::error::Result;
use crate::files;
use crate::machine::Exposure;
use crate::player::{self, Event, Host, HostKey, KeyboardMode, Player};
use crate::test_support::hosting::{after, after_in, player, tap};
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

    fn log(&mut self, _: &Diagnostic) {}
}

#[test]
fn keys_and_places_become_the_players() {
    let keys = [Key::Key0, Key::Z, Key::F1, Key::F12, Key::NumPadEnter].map(host_key);
    let (plain, function) = (HostKey::Plain, HostKey::Function);
    assert_eq!(keys, [plain(b'0'), plain(b'z'), function(1), function(12), HostKey::Enter]);
    // In 1000x800 the picture is 3x, at 20,40.
    assert_eq!(
        Layout::of((1000, 800), 0).on_paper(20 + 3 * (32 + 100), 40 + 3 * (24 + 11)),
        (100, 180)
    );
}

/// The checksum is Python's `zlib.crc32(b"/no/such/game.bas")`.
#[test]
fn quick_saves_keep_their_names() {
    assert_eq!(quick_saves::name(&Target::Game(&GAMES[0])), "game-3d.szx");
    assert_eq!(quick_saves::name(&Target::File("/no/such/game.bas".into())), "game-f4d169e6.szx");
}

#[test]
fn only_changes_are_drawn_and_hints_stay_off_the_screen() {
    let mut player = player(start("# hint: Press a key\n10 BORDER 2: PAUSE 0"), KeyboardMode::Pc);
    let (mut view, hints) = (View::default(), hint_lines(&player).len());
    let layout = Layout::of(Layout::natural_size(2, hints), hints);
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
    after(&mut player, &[Event::Down(HostKey::Function(1)), Event::Up(HostKey::Function(1))], 1);
    assert_ne!(render(&mut player).unwrap(), plain);
    after(&mut player, &[Event::Down(HostKey::Escape)], 1);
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
        let loaded = Setup::default().load(files::open(&listing).unwrap()).unwrap();
        let (target, keyboard) = (Target::File(listing), KeyboardMode::Pc);
        let options = player::Options { target, setup: Setup::default(), speed: 1.0, keyboard };
        let session = &mut NoOutputs;
        let desktop = &mut Desktop::new(session, Some(script.clone()));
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
