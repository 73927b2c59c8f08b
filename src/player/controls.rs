//! The host's keys and mouse as a Spectrum's input and nothing more, for a debugger's window. There
//! are no menus or shortcuts, since each of those could take the machine out of its history.

use super::keyboard::{self, Action, Context, Keyboard};
use super::{Button, Event, HostKey, Spot};
use crate::driver::{Driver, Input, Stroke, Wait, keys_of};
use crate::machine::{Keys, Mouse, Stick};

/// The editor is away for up to this many frames while it deals with a key.
const EDITOR_AWAY: u64 = 15;

#[derive(Default)]
pub struct Controls {
    keyboard: Keyboard,
    /// The frame in which the ROM's editor last waited for a key.
    last_editing: Option<u64>,
    held: (Keys, Stick),
    pointer: Option<(u8, u8)>,
}

impl Controls {
    pub fn inputs(&mut self, events: &[Event], driver: &Driver) -> Vec<Input> {
        let wants_character = driver.waiting().is_some_and(Wait::is_editor);
        self.last_editing = wants_character.then_some(driver.frames()).or(self.last_editing);
        let is_editing =
            self.last_editing.is_some_and(|it| driver.frames().abs_diff(it) <= EDITOR_AWAY);
        let fire_key = (driver.has_joystick() && !is_editing).then_some(HostKey::Tab);
        let context = Context { fire_key, is_editing, ..Context::default() };

        let mut inputs = Vec::new();
        self.keyboard.begin_batch();
        for (event, text) in keyboard::with_text(events) {
            let actions = self.keyboard.translate(event, text, context);
            inputs.extend(actions.into_iter().filter_map(|action| {
                match action {
                    Action::Press(stroke) => Some(Input::Press(stroke)),
                    Action::Release(stroke) => Some(Input::Release(stroke)),
                    Action::Repeat(stroke @ Stroke::Character(_)) => (wants_character
                        && driver.has_finished_typing())
                    .then(|| Input::Keys(vec![stroke])),
                    _ => None,
                }
            }));
            inputs.extend(self.mouse(event, driver));
        }
        let held = (self.keyboard.shifts(context), self.keyboard.stick(context));
        if std::mem::replace(&mut self.held, held) != held {
            inputs.extend([Input::Shifts(held.0), Input::Stick(held.1)]);
        }
        inputs
    }

    fn mouse(&mut self, event: Event, driver: &Driver) -> Option<Input> {
        let has_mouse = driver.input().mouse.is_some();
        match event {
            Event::Pointer(Spot::Paper(point) | Spot::Border(point)) if has_mouse => {
                (self.pointer.replace(point) != Some(point)).then_some(Input::Pointer(point))
            }
            Event::Press(button, Spot::Paper((x, y))) => {
                let (left, right) = (button == Button::Left, button == Button::Right);
                match driver.button_at((x, y)).filter(|_| left) {
                    Some(button) => keys_of(button).ok().map(Input::Keys),
                    None => has_mouse.then_some(Input::Press(Stroke::Click(Mouse {
                        x,
                        y,
                        left,
                        right,
                    }))),
                }
            }
            Event::Release | Event::FocusLost => has_mouse.then_some(Input::ReleaseButtons),
            _ => None,
        }
    }
}
