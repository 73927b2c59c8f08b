//! The window itself.

use std::cell::RefCell;
use std::rc::Rc;

use minifb::{InputCallback, Key, MouseMode, ScaleMode, WindowOptions};

use super::canvas::Canvas;
use super::keys::host_key;
use super::layout::Layout;
use super::pointer::Buttons;
use crate::error::{Error, Result};
use crate::player::Event;

pub struct Window {
    window: minifb::Window,
    events: Rc<RefCell<Vec<Event>>>,
    buttons: Buttons,
    was_active: bool,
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

/// minifb crashes if XMODIFIERS names an input method that is not running. Xlib's own handles dead
/// keys, which is all that the Spectrum's characters need. Call this before any thread is started.
#[cfg(target_os = "linux")]
#[expect(unsafe_code)]
pub fn use_no_input_method() {
    // SAFETY: there is no other thread yet that could be reading the environment.
    unsafe { std::env::set_var("XMODIFIERS", "@im=none") };
}

impl Window {
    pub fn open(name: &str, (width, height): (usize, usize)) -> Result<Self> {
        let options = WindowOptions {
            resize: true,
            scale_mode: ScaleMode::UpperLeft,
            ..WindowOptions::default()
        };
        let mut window =
            minifb::Window::new("typein", width, height, options).map_err(|error| {
                Error::input(format!(
                    "{name}: a window cannot be opened ({error:?}); with no display, use --headless"
                ))
            })?;
        // Its own pacing takes whole numbers, and drifts.
        window.set_target_fps(0);
        let events = Rc::default();
        window.set_input_callback(Box::new(Listener(Rc::clone(&events))));
        Ok(Self {
            buttons: Buttons::of(&window),
            window,
            events,
            was_active: false,
            title: String::new(),
        })
    }

    pub fn is_open(&self) -> bool {
        self.window.is_open()
    }

    pub fn size(&self) -> (usize, usize) {
        self.window.get_size()
    }

    /// All that has happened since the last call.
    pub fn events(&mut self, layout: &Layout) -> Vec<Event> {
        self.window.update();
        let mut events = self.events.take();
        events.extend(self.buttons.events(&self.window, layout));
        events.extend(
            self.window
                .get_unscaled_mouse_pos(MouseMode::Discard)
                .map(|(x, y)| Event::Pointer(layout.on_paper(x as i32, y as i32))),
        );
        // No release comes for a key that is down as the focus goes.
        let is_active = self.window.is_active();
        if std::mem::replace(&mut self.was_active, is_active) && !is_active {
            events.push(Event::FocusLost);
        }
        events
    }

    pub fn set_title(&mut self, title: &str) {
        if self.title != title {
            self.title = title.into();
            self.window.set_title(&title.replace(char::is_control, " "));
        }
    }

    /// None when nothing has changed.
    pub fn show(&mut self, canvas: Option<&Canvas>) {
        if let Some(canvas) = canvas {
            // It fails only for a canvas of the wrong size, which the next frame mends.
            let _ = self.window.update_with_buffer(&canvas.pixels, canvas.width, canvas.height);
        }
    }
}
