//! Gamepads, through Linux's joystick devices, which need no library. The numbers are those of
//! `linux/joystick.h` and `linux/input-event-codes.h`.

use std::fs::File;
use std::io::Read;
use std::ops::RangeInclusive;
use std::os::fd::AsRawFd;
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

/// The axes of the left stick, and of the cross.
const ACROSS: [u8; 2] = [0x00, 0x10];
const DOWNWARD: [u8; 2] = [0x01, 0x11];
/// Every button of a joystick or a gamepad. An accelerometer or a mouse has none of them.
const PAD_BUTTONS: RangeInclusive<u16> = 0x120..=0x13F;
/// A joystick's first four, and those on a gamepad's face.
const FIRE_BUTTONS: [u16; 9] = [0x120, 0x121, 0x122, 0x123, 0x130, 0x131, 0x132, 0x133, 0x134];
/// Up, down, left and right, on a cross that is made of buttons.
const CROSS_BUTTONS: [u16; 4] = [0x220, 0x221, 0x222, 0x223];

/// What each of a device's numbered axes and buttons is.
pub struct Layout {
    pub axes: Vec<u8>,
    pub buttons: Vec<u16>,
}

/// Calls `on_change` from other threads, for as long as the program runs.
pub fn listen(on_change: impl Fn(Stick) + Clone + Send + 'static) {
    for number in 0..MOST_DEVICES {
        let on_change = on_change.clone();
        std::thread::spawn(move || {
            loop {
                if let Ok(device) = File::open(format!("/dev/input/js{number}"))
                    && let Some(layout) = Layout::of(&device)
                {
                    follow(device, &layout, &on_change);
                }
                std::thread::sleep(SEARCH_INTERVAL);
            }
        });
    }
}

impl Layout {
    fn of(device: &File) -> Option<Self> {
        let [axis_count] = ask::<u8, 1>(device, 0x11)?;
        let [button_count] = ask::<u8, 1>(device, 0x12)?;
        Some(Self {
            axes: ask::<u8, 64>(device, 0x32)?.get(..axis_count.into())?.into(),
            buttons: ask::<u16, 512>(device, 0x34)?.get(..button_count.into())?.into(),
        })
    }
}

/// Makes one of the joystick interface's requests, whose answer is `N` numbers.
#[expect(unsafe_code, reason = "it is a system call")]
fn ask<T: Copy + From<u8>, const N: usize>(device: &File, number: u8) -> Option<[T; N]> {
    let mut answer = [T::from(0); N];
    let request = libc::_IOR::<[T; N]>(b'j'.into(), number.into());
    // SAFETY: the request carries the size of `answer`, and the system writes no more than that.
    let status = unsafe { libc::ioctl(device.as_raw_fd(), request, answer.as_mut_ptr()) };
    (status >= 0).then_some(answer)
}

/// Reads events until the device is unplugged. One that is no pad is ignored.
pub fn follow(mut device: impl Read, layout: &Layout, mut on_change: impl FnMut(Stick)) {
    if !layout.buttons.iter().any(|code| PAD_BUTTONS.contains(code)) {
        return;
    }
    let mut axes: Vec<_> = layout.axes.iter().map(|&code| (code, 0)).collect();
    let mut buttons: Vec<_> = layout.buttons.iter().map(|&code| (code, false)).collect();
    let mut last = Stick::default();
    let mut event = [0; 8];
    while device.read_exact(&mut event).is_ok() {
        // The first four bytes are the time.
        let [.., low, high, kind, number] = event;
        let value = i16::from_le_bytes([low, high]);
        match (kind, usize::from(number)) {
            (AXIS, number) if number < axes.len() => axes[number].1 = value,
            (BUTTON, number) if number < buttons.len() => buttons[number].1 = value != 0,
            _ => {}
        }
        let leans = |codes: [u8; 2], sign: i16| {
            axes.iter()
                .any(|(code, value)| codes.contains(code) && value.saturating_mul(sign) > THRESHOLD)
        };
        let is_down = |code| buttons.contains(&(code, true));
        let [up, down, left, right] = CROSS_BUTTONS.map(is_down);
        let stick = Stick {
            left: left || leans(ACROSS, -1),
            right: right || leans(ACROSS, 1),
            up: up || leans(DOWNWARD, -1),
            down: down || leans(DOWNWARD, 1),
            fire: FIRE_BUTTONS.into_iter().any(is_down),
        };
        if std::mem::replace(&mut last, stick) != stick {
            on_change(stick);
        }
    }
    on_change(Stick::default());
}
