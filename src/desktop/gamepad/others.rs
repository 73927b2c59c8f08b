//! Gamepads on Windows and macOS. On Linux, gilrs would need a development package.

use gilrs::{Axis, Button, Gamepad, Gilrs};

use crate::machine::Stick;

/// How far a stick must lean, as a share of the way.
const THRESHOLD: f32 = 0.35;
const FIRE_BUTTONS: [Button; 4] = [Button::South, Button::East, Button::West, Button::North];

/// Calls `on_change` from another thread, for as long as the program runs.
pub fn listen(on_change: impl Fn(Stick) + Send + 'static) {
    std::thread::spawn(move || {
        let Ok(mut gamepads) = Gilrs::new() else { return };
        let mut last = Stick::default();
        while let Some(event) = gamepads.next_event_blocking(None) {
            let stick = gamepads.connected_gamepad(event.id).map(stick_of).unwrap_or_default();
            if std::mem::replace(&mut last, stick) != stick {
                on_change(stick);
            }
        }
    });
}

fn stick_of(gamepad: Gamepad) -> Stick {
    let (x, y) = (gamepad.value(Axis::LeftStickX), gamepad.value(Axis::LeftStickY));
    Stick {
        left: x < -THRESHOLD || gamepad.is_pressed(Button::DPadLeft),
        right: x > THRESHOLD || gamepad.is_pressed(Button::DPadRight),
        down: y < -THRESHOLD || gamepad.is_pressed(Button::DPadDown),
        up: y > THRESHOLD || gamepad.is_pressed(Button::DPadUp),
        fire: FIRE_BUTTONS.into_iter().any(|button| gamepad.is_pressed(button)),
    }
}
