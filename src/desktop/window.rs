//! The window itself.

use std::cell::RefCell;
use std::path::PathBuf;
use std::rc::Rc;
use std::time::{Duration, Instant};

use minifb::{InputCallback, Key, MouseButton, MouseMode, ScaleMode, WindowOptions};

use super::keys::host_key;
use super::system::System;
use super::view::{Canvas, Size, View};
use crate::error::{Error, Result};
use crate::player::{Button, Event, Spot};

/// A click this soon after the focus has come back is the one that brought it.
const FOCUSING_CLICK: Duration = Duration::from_millis(250);

pub struct Window {
    window: minifb::Window,
    /// It makes up for what minifb leaves out.
    system: Option<System>,
    events: Rc<RefCell<Vec<Event>>>,
    pointer: Option<(i32, i32)>,
    buttons_down: [bool; 2],
    was_active: bool,
    /// When it was last seen without the focus, once it has had that.
    last_away: Option<Instant>,
    /// As it was last asked for, and as the system last had it.
    is_full_screen: bool,
    pub fills_screen: bool,
    title: String,
}

/// Polling would miss a key that goes down and up between two frames.
struct Listener(Rc<RefCell<Vec<Event>>>);

impl InputCallback for Listener {
    fn add_char(&mut self, code: u32) {
        self.0.borrow_mut().extend(char::from_u32(code).map(Event::Text));
    }

    fn set_key_state(&mut self, key: Key, is_down: bool) {
        let key = host_key(key);
        self.0.borrow_mut().push(if is_down { Event::Down(key) } else { Event::Up(key) });
    }
}

/// minifb crashes if XMODIFIERS names an input method that is not running. Xlib's own would swallow
/// a dead key and the letter after it, as in `x^n`, so it is given nothing to compose. Call this
/// before any thread is started.
#[cfg(target_os = "linux")]
#[expect(unsafe_code)]
pub fn use_no_input_method() {
    // SAFETY: there is no other thread yet that could be reading the environment.
    unsafe {
        std::env::set_var("XMODIFIERS", "@im=none");
        std::env::set_var("XCOMPOSEFILE", "/dev/null");
    }
}

impl Window {
    /// `size_for` is given the screen's size, where that is known.
    pub fn open(name: &str, size_for: impl FnOnce(Option<Size>) -> Size) -> Result<Self> {
        let system = System::connect();
        let (width, height) = size_for(system.as_ref().map(System::screen_size));
        let options = WindowOptions {
            resize: true,
            scale_mode: ScaleMode::UpperLeft,
            ..WindowOptions::default()
        };
        let opened = minifb::Window::new("typein", width as usize, height as usize, options);
        let mut window = opened.map_err(|error| {
            Error::input(format!(
                "{name}: a window cannot be opened ({error:?}); with no display, use --headless"
            ))
        })?;
        // Its own pacing takes whole numbers, and drifts.
        window.set_target_fps(0);
        let events = Rc::default();
        window.set_input_callback(Box::new(Listener(Rc::clone(&events))));
        Ok(Self {
            system: system.and_then(|system| system.attach(&window)),
            window,
            events,
            pointer: None,
            buttons_down: [false; 2],
            was_active: false,
            last_away: None,
            is_full_screen: false,
            fills_screen: false,
            title: String::new(),
        })
    }

    pub fn is_open(&self) -> bool {
        self.window.is_open() && !self.system.as_ref().is_some_and(System::wants_to_quit)
    }

    pub fn size(&self) -> Size {
        let (width, height) = self.window.get_size();
        (width.max(1) as i32, height.max(1) as i32)
    }

    /// All that has happened since the last call. The wheel goes straight to the view.
    pub fn events(&mut self, view: &mut View) -> Vec<Event> {
        self.window.update();
        let mut events = self.with_buttons(self.events.take(), view);
        let pointer = self.window.get_unscaled_mouse_pos(MouseMode::Discard);
        let pointer = pointer.map(|(x, y)| (x as i32, y as i32));
        let spot = pointer.map_or(Spot::Outside, |point| view.spot_at(point));
        // A mouse at rest must not undo what the keys select in a menu.
        let has_moved = std::mem::replace(&mut self.pointer, pointer) != pointer;
        if has_moved {
            view.note_pointer_motion();
        }
        if has_moved || matches!(spot, Spot::Paper(_) | Spot::Border(_)) {
            events.push(Event::Pointer(spot));
        }
        // No release comes for a key that is down as the focus goes.
        let has_focus = self.system.as_ref().and_then(System::has_focus);
        let is_active = has_focus.unwrap_or_else(|| self.window.is_active());
        if !is_active && (self.was_active || self.last_away.is_some()) {
            self.last_away = Some(Instant::now());
        }
        if self.last_away.is_some_and(|it| it.elapsed() < FOCUSING_CLICK) {
            events.retain(|it| !matches!(it, Event::Press(_, Spot::Paper(_) | Spot::Border(_))));
        }
        if std::mem::replace(&mut self.was_active, is_active) && !is_active {
            events.push(Event::FocusLost);
        }
        events
    }

    /// minifb gives only the buttons' state at each frame, which misses a quick click, so the
    /// system is asked where it can be.
    fn with_buttons(&mut self, mut events: Vec<Event>, view: &mut View) -> Vec<Event> {
        if let Some(system) = &mut self.system {
            return system.complete(events, &self.window, view);
        }
        let (x, y) = self.window.get_unscaled_mouse_pos(MouseMode::Pass).unwrap_or_default();
        let buttons = [(MouseButton::Left, Button::Left), (MouseButton::Right, Button::Right)];
        for ((polled, button), was_down) in buttons.into_iter().zip(&mut self.buttons_down) {
            let is_down = self.window.get_mouse_down(polled);
            match (std::mem::replace(was_down, is_down), is_down) {
                (false, true) => {
                    events.push(Event::Press(button, view.spot_at((x as i32, y as i32))))
                }
                (true, false) => events.push(Event::Release),
                _ => {}
            }
        }
        if let Some((_, up)) = self.window.get_scroll_wheel().filter(|&(_, up)| up != 0.0) {
            view.scroll(-up.signum());
        }
        events
    }

    /// Whether it has had the focus, and lost it.
    pub fn is_left(&self) -> bool {
        !self.was_active && self.last_away.is_some()
    }

    pub fn take_dropped_file(&mut self) -> Option<PathBuf> {
        self.system.as_mut()?.take_dropped_file()
    }

    /// Says whether the system's own switch has turned full screen on or off.
    pub fn take_full_screen_switch(&mut self) -> bool {
        let Some(now) = self.system.as_ref().and_then(System::fills_screen) else { return false };
        std::mem::replace(&mut self.fills_screen, now) != now
            && std::mem::replace(&mut self.is_full_screen, now) != now
    }

    /// None if this system cannot be asked.
    pub fn set_full_screen(&mut self, is_on: bool) -> Option<()> {
        if std::mem::replace(&mut self.is_full_screen, is_on) == is_on {
            return Some(());
        }
        self.system.as_mut()?.set_full_screen(is_on)
    }

    pub fn set_title(&mut self, title: &str) {
        if self.title != title {
            self.title = title.into();
            self.window.set_title(&title.replace(char::is_control, " "));
        }
    }

    /// None when nothing has changed.
    pub fn show(&mut self, canvas: Option<&Canvas>) {
        if let Some(Canvas { pixels, size: (width, height) }) = canvas {
            // It fails only for a canvas of the wrong size, which the next frame mends.
            let _ = self.window.update_with_buffer(pixels, *width as usize, *height as usize);
        }
    }
}
