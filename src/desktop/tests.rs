//! What the window draws and writes, with no window.

use minifb::Key;

use super::keys::host_key;
use super::view::{Size, View};
use crate::player::{Command, Event, FileUse, HostKey, Spot, Topic};
use crate::test_support::hosting::TestWindow;

fn render(view: &mut View, window: &mut TestWindow, size: Size) -> Option<Vec<u32>> {
    let canvas = view.render(window.player.scene(), window.player.picture(), size, false)?;
    assert_eq!(canvas.size, size);
    Some(canvas.pixels.clone())
}

#[test]
fn keys_become_the_players() {
    let keys = [Key::Key0, Key::Z, Key::F1, Key::F12, Key::NumPadEnter].map(host_key);
    let plain = HostKey::Plain;
    let function = HostKey::Function;
    assert_eq!(keys, [plain(b'0'), plain(b'z'), function(1), function(12), HostKey::Enter]);
}

#[test]
fn only_changes_are_drawn_and_the_picture_is_whole_at_its_scale() {
    let mut window = TestWindow::running("# hint: Press a key\n10 BORDER 2: PAUSE 0");
    let mut view = View::default();
    let size = view.first_size(Some(2), None, &window.player.scene().listing_hints);
    let plain = render(&mut view, &mut window, size).unwrap();
    let count = |colour| plain.iter().filter(|&&pixel| pixel == colour).count();
    assert_eq!([count(0xD7_D7D7), count(0xD7_0000)], [512 * 384, 640 * 480 - 512 * 384]);
    window.after(&[], 16);
    assert!(render(&mut view, &mut window, size).is_none());
    window.after(&[Event::Down(HostKey::Function(1)), Event::Up(HostKey::Function(1))], 1);
    assert_ne!(render(&mut view, &mut window, size).unwrap(), plain);
    window.after(&[Event::Down(HostKey::Escape)], 1);
    assert_eq!(render(&mut view, &mut window, size).unwrap(), plain);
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
    let mut window = TestWindow::running("10 PAUSE 0");
    let bad = window.host.write("bad.bas", "10 PRNT \"£é\"\n20 PRINT 1+");
    let commands = [
        Command::UseFile(FileUse::Open, bad),
        Command::Help,
        Command::Menu(5),
        Command::Show(Topic::SaveSlot),
        Command::Show(Topic::KeptPrograms),
        Command::Choose(FileUse::SaveListing),
    ];
    let mut view = View::default();
    for command in commands {
        window.run(command.clone());
        for size in [(1, 1), (40, 900), (900, 40), (320, 240), (777, 555)] {
            render(&mut view, &mut window, size).unwrap();
        }
        let is_menu = command == Command::Menu(5);
        assert_eq!(matches!(view.spot_at((388, 277)), Spot::Paper(_)), is_menu, "{command:?}");
    }
}

/// The layout of an event is that of `struct js_event` in `linux/joystick.h`.
#[cfg(target_os = "linux")]
#[test]
fn a_gamepads_events_become_a_stick_by_what_its_axes_are() {
    use super::gamepad::linux::{Layout, follow};
    let event =
        |value: i16, kind, number| [&[0; 4][..], &value.to_le_bytes(), &[kind, number]].concat();
    // The first tells of the state at the start, and the third is of a trigger.
    let events = [
        event(-32767, 0x82, 1),
        event(3000, 2, 0),
        event(-32767, 2, 2),
        event(-30_000, 2, 3),
        event(1, 1, 1),
    ];
    let sticks = |buttons: &[u16]| {
        let layout = Layout { axes: vec![0x00, 0x01, 0x02, 0x10, 0x11], buttons: buttons.into() };
        let mut sticks = Vec::new();
        follow(&events.concat()[..], &layout, |it| sticks.push((it.left, it.up, it.fire)));
        sticks
    };
    let unplugged = (false, false, false);
    assert_eq!(sticks(&[0x130, 0x131]), [(true, false, false), (true, false, true), unplugged]);
    assert_eq!(sticks(&[]), [], "an accelerometer");
    assert_eq!(sticks(&[0x110, 0x111]), [], "a virtual machine's mouse");
}
