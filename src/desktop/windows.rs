//! What minifb leaves out on Windows: keys by their legends, quick clicks, Alt+F4, the screen's
//! scaling, the window's icon and least size, dropped files, and full screen.
#![expect(unsafe_code, reason = "these are system calls")]

use std::cell::RefCell;
use std::ffi::OsString;
use std::os::windows::ffi::OsStringExt;
use std::path::PathBuf;
use std::ptr::null_mut;

use windows_sys::Win32::Foundation::{HWND, LPARAM, LRESULT, RECT, WPARAM};
use windows_sys::Win32::Graphics::Gdi::{
    GetMonitorInfoW, MONITOR_DEFAULTTOPRIMARY, MONITORINFO, MonitorFromWindow,
};
use windows_sys::Win32::UI::Input::KeyboardAndMouse::{ReleaseCapture, SetCapture, VK_F4};
use windows_sys::Win32::UI::Shell::{
    DefSubclassProc, DragAcceptFiles, DragFinish, DragQueryFileW, HDROP, SetWindowSubclass,
};
use windows_sys::Win32::UI::WindowsAndMessaging::{
    CreateIcon, GWL_STYLE, GetWindowLongW, GetWindowRect, ICON_BIG, KF_ALTDOWN, KF_EXTENDED,
    MINMAXINFO, SWP_FRAMECHANGED, SWP_NOZORDER, SendMessageW, SetProcessDPIAware, SetWindowLongW,
    SetWindowPos, WHEEL_DELTA, WM_CHAR, WM_DEADCHAR, WM_DROPFILES, WM_GETMINMAXINFO, WM_KEYDOWN,
    WM_KEYUP, WM_LBUTTONDOWN, WM_LBUTTONUP, WM_MOUSEWHEEL, WM_RBUTTONDOWN, WM_RBUTTONUP,
    WM_SETICON, WM_SYSKEYDOWN, WM_SYSKEYUP, WS_OVERLAPPEDWINDOW,
};

use super::keys::windows::{KeyMessage, Keyboard};
use super::view::{self, Size, View};
use crate::player::{Button, Event};

const RIGHT_SHIFT_SCAN_CODE: u32 = 0x36;

thread_local! {
    /// The window's messages since they were last taken.
    static MESSAGES: RefCell<Vec<(u32, WPARAM, LPARAM)>> = const { RefCell::new(Vec::new()) };
}

#[derive(Default)]
pub struct System {
    window: HWND,
    keyboard: Keyboard,
    /// Where the window was before it filled the screen.
    old_place: RECT,
    wants_to_quit: bool,
    dropped: Option<PathBuf>,
}

/// Notes each message on its way to minifb.
unsafe extern "system" fn listen(
    window: HWND,
    message: u32,
    word: WPARAM,
    long: LPARAM,
    _: usize,
    _: usize,
) -> LRESULT {
    MESSAGES.with_borrow_mut(|messages| messages.push((message, word, long)));
    // SAFETY: these are the arguments that Windows has given us.
    unsafe {
        match message {
            // Without the capture, a button that is let go outside the window would stay down.
            WM_LBUTTONDOWN | WM_RBUTTONDOWN => _ = SetCapture(window),
            WM_LBUTTONUP | WM_RBUTTONUP => _ = ReleaseCapture(),
            WM_GETMINMAXINFO => {
                let least = &mut (*(long as *mut MINMAXINFO)).ptMinTrackSize;
                (least.x, least.y) = view::LEAST_SIZE;
            }
            _ => {}
        }
        DefSubclassProc(window, message, word, long)
    }
}

impl System {
    pub fn connect() -> Option<Self> {
        // Otherwise, at 150% scaling, Windows would stretch and blur the window.
        // SAFETY: it takes no arguments.
        unsafe { SetProcessDPIAware() };
        Some(Self::default())
    }

    /// Without the task bar.
    pub fn screen_size(&self) -> Size {
        size_of_rect(self.monitor().rcWork)
    }

    /// The one that has the window, or else the first.
    fn monitor(&self) -> MONITORINFO {
        let mut info =
            MONITORINFO { cbSize: size_of::<MONITORINFO>() as u32, ..Default::default() };
        // SAFETY: `info` gives its own size, and any handle leads to some monitor.
        unsafe {
            GetMonitorInfoW(MonitorFromWindow(self.window, MONITOR_DEFAULTTOPRIMARY), &mut info)
        };
        info
    }

    pub fn attach(mut self, window: &minifb::Window) -> Option<Self> {
        const ICON_SIZE: i32 = 64;
        self.window = window.get_window_handle();
        let colours = view::icon(ICON_SIZE);
        let mask = [0; (ICON_SIZE * ICON_SIZE / 8) as usize];
        // SAFETY: the window is open and is this thread's, and both bitmaps are of the size given.
        let is_listening = unsafe {
            let mask = mask.as_ptr();
            let colours = colours.as_ptr().cast();
            let icon = CreateIcon(null_mut(), ICON_SIZE, ICON_SIZE, 1, 32, mask, colours);
            SendMessageW(self.window, WM_SETICON, ICON_BIG as WPARAM, icon as LPARAM);
            DragAcceptFiles(self.window, 1);
            SetWindowSubclass(self.window, Some(listen), 0, 0) != 0
        };
        // Windows puts each new window lower than the last, even if it then runs off the screen.
        let room = self.monitor().rcWork;
        let (width, height) = size_of_rect(self.place());
        let left = room.left + (size_of_rect(room).0 - width).max(0) / 2;
        let top = room.top + (size_of_rect(room).1 - height).max(0) / 2;
        self.move_to(RECT { left, top, right: left + width, bottom: top + height });
        is_listening.then_some(self)
    }

    fn place(&self) -> RECT {
        let mut place = RECT::default();
        // SAFETY: it only fills `place`.
        unsafe { GetWindowRect(self.window, &mut place) };
        place
    }

    fn move_to(&self, place: RECT) -> bool {
        let (width, height) = size_of_rect(place);
        let flags = SWP_NOZORDER | SWP_FRAMECHANGED;
        // SAFETY: it takes no pointer but the window's handle.
        unsafe {
            SetWindowPos(self.window, null_mut(), place.left, place.top, width, height, flags) != 0
        }
    }

    /// The events since the last call. minifb's own have keys by their places, and are not used.
    pub fn complete(&mut self, _: Vec<Event>, _: &minifb::Window, view: &mut View) -> Vec<Event> {
        let mut events = Vec::new();
        for (message, word, long) in MESSAGES.take() {
            let flags = long as u32 >> 16;
            let text = char::from_u32(word as u32).unwrap_or_default();
            let spot = || view.spot_at(((long as i16).into(), (flags as i16).into()));
            match message {
                WM_SYSKEYDOWN if word == WPARAM::from(VK_F4) && flags & KF_ALTDOWN != 0 => {
                    self.wants_to_quit = true;
                }
                WM_KEYDOWN | WM_SYSKEYDOWN | WM_KEYUP | WM_SYSKEYUP => {
                    let is_right =
                        flags & KF_EXTENDED != 0 || flags & 0xFF == RIGHT_SHIFT_SCAN_CODE;
                    let is_down = matches!(message, WM_KEYDOWN | WM_SYSKEYDOWN);
                    let key = KeyMessage::Key { code: word as u8, is_right, is_down };
                    self.keyboard.add(key, &mut events);
                }
                WM_CHAR => self.keyboard.add(KeyMessage::Character(text), &mut events),
                WM_DEADCHAR => self.keyboard.add(KeyMessage::Accent(text), &mut events),
                WM_LBUTTONDOWN => events.push(Event::Press(Button::Left, spot())),
                WM_RBUTTONDOWN => events.push(Event::Press(Button::Right, spot())),
                WM_LBUTTONUP | WM_RBUTTONUP => events.push(Event::Release),
                WM_DROPFILES => self.dropped = first_file(word as HDROP),
                WM_MOUSEWHEEL => view.scroll(-f32::from((word >> 16) as i16) / WHEEL_DELTA as f32),
                _ => {}
            }
        }
        events
    }

    pub fn wants_to_quit(&self) -> bool {
        self.wants_to_quit
    }

    /// minifb knows.
    pub fn has_focus(&self) -> Option<bool> {
        None
    }

    pub fn take_dropped_file(&mut self) -> Option<PathBuf> {
        self.dropped.take()
    }

    /// Windows has no switch of its own.
    pub fn fills_screen(&self) -> Option<bool> {
        None
    }

    pub fn set_full_screen(&mut self, is_on: bool) -> Option<()> {
        if is_on {
            self.old_place = self.place();
        }
        let frame = WS_OVERLAPPEDWINDOW as i32;
        // SAFETY: they take no pointer but the window's handle.
        unsafe {
            let style = GetWindowLongW(self.window, GWL_STYLE);
            SetWindowLongW(
                self.window,
                GWL_STYLE,
                if is_on { style & !frame } else { style | frame },
            );
        }
        self.move_to(if is_on { self.monitor().rcMonitor } else { self.old_place }).then_some(())
    }
}

fn first_file(files: HDROP) -> Option<PathBuf> {
    let mut name = vec![0; 0x8000];
    // SAFETY: Windows has given us the handle, which is freed only here, and `name` is of the size given.
    let length = unsafe {
        let length = DragQueryFileW(files, 0, name.as_mut_ptr(), name.len() as u32);
        DragFinish(files);
        length as usize
    };
    (length > 0).then(|| OsString::from_wide(&name[..length]).into())
}

fn size_of_rect(rect: RECT) -> Size {
    (rect.right - rect.left, rect.bottom - rect.top)
}
