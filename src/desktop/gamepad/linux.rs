//! Gamepads, through Linux's joystick devices, which need no library.

use std::fs::File;
use std::io::Read;
use std::time::Duration;

use crate::machine::Stick;

/// How often to look for a gamepad that has been plugged in.
const SEARCH_INTERVAL: Duration = Duration::from_secs(2);
const MOST_DEVICES: usize = 4;
/// The kinds of event. Those that only tell the state at the start have another bit too.
const BUTTON: u8 = 1;
const AXIS: u8 = 2;
/// How far a stick must lean, out of 32767.
const THRESHOLD: i16 = 12_000;

/// Calls `on_change` from other threads, for as long as the program runs.
pub fn listen(on_change: impl Fn(Stick) + Clone + Send + 'static) {
    for number in 0..MOST_DEVICES {
        let on_change = on_change.clone();
        std::thread::spawn(move || {
            loop {
                if let Ok(device) = File::open(format!("/dev/input/js{number}")) {
                    follow(device, &on_change);
                }
                std::thread::sleep(SEARCH_INTERVAL);
            }
        });
    }
}

/// Reads events until the device is unplugged.
pub fn follow(mut device: impl Read, mut on_change: impl FnMut(Stick)) {
    let (mut axes, mut buttons, mut last) = ([0; 8], [false; 4], Stick::default());
    let mut event = [0; 8];
    while device.read_exact(&mut event).is_ok() {
        // The first four bytes are the time.
        let [.., low, high, kind, number] = event;
        let (value, number) = (i16::from_le_bytes([low, high]), usize::from(number));
        match kind {
            AXIS if number < axes.len() => axes[number] = value,
            BUTTON if number < buttons.len() => buttons[number] = value != 0,
            _ => {}
        }
        let [x, y, .., cross_x, cross_y] = axes;
        let stick = Stick {
            left: x.min(cross_x) < -THRESHOLD,
            right: x.max(cross_x) > THRESHOLD,
            up: y.min(cross_y) < -THRESHOLD,
            down: y.max(cross_y) > THRESHOLD,
            fire: buttons.contains(&true),
        };
        if std::mem::replace(&mut last, stick) != stick {
            on_change(stick);
        }
    }
    on_change(Stick::default());
}
