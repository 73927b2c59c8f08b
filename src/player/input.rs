//! Sending each of the host's events to the panel that is open, or else to the Spectrum.

use std::rc::Rc;

use super::keyboard::{self, Action, Context, Held};
use super::{Button, Command, Event, Host, JoystickKind, Panel, Player, Spot};
use crate::basic;
use crate::driver::{Input, Stroke, Wait, keys_of};
use crate::error::Error;
use crate::machine::{Keys, Mouse, Stick};

/// What a click presses to end a PAUSE.
const ANY_KEY: Stroke = Stroke::Character(b' ');

impl Player {
    pub fn handle(&mut self, events: &[Event], host: &mut dyn Host) {
        for (event, text) in keyboard::with_text(events) {
            for action in self.keyboard.translate(event, text, self.key_context()) {
                if let Some(command) = self.act(action) {
                    self.run_command(command, host);
                }
            }
            if let Some(command) = self.handle_mouse(event) {
                self.run_command(command, host);
            }
            if matches!(event, Event::Gamepad(stick) if stick != Stick::default())
                && self.joystick() == JoystickKind::None
            {
                self.notices.confirm("To use the gamepad, choose a joystick in the Input menu");
            }
        }
    }

    /// Tells the machine of any change in what is simply held down. Call before a frame.
    pub(super) fn hold_keys(&mut self) {
        let context = self.key_context();
        let stick = self.keyboard.stick(context);
        let now = Held {
            shifts: self.keyboard.shifts(context),
            stick,
            keys: self.joystick().keys(stick),
        };
        let before = std::mem::replace(&mut self.keyboard.held, now);
        if now.shifts != before.shifts {
            self.engine.give(Input::Shifts(now.shifts));
        }
        if now.stick != before.stick {
            self.engine.give(Input::Stick(now.stick));
        }
        if now.keys != before.keys {
            self.engine.give(Input::Hold(now.keys));
        }
    }

    pub(super) fn joystick(&self) -> JoystickKind {
        match (
            self.driver().machine().devices.add_ons.joystick,
            self.asked_joystick.unwrap_or(self.settings.joystick),
        ) {
            (None, keys @ JoystickKind::Keys(_)) => keys,
            (interface, _) => JoystickKind::of_interface(interface),
        }
    }

    /// The listing's button that the mouse points at. At the prompt, its keys would only be typed.
    pub(super) fn pointed_button(&self) -> Option<&basic::Button> {
        let is_in_basic = self.editor.has_broken_in || self.driver().is_at_prompt();
        if self.panel.is_some() || self.is_paused || is_in_basic {
            return None;
        }
        self.driver().button_at(self.pointer?)
    }

    fn key_context(&self) -> Context {
        let is_editing = self.editor.is_editing(self.driver());
        // The editor needs the arrows, and perhaps the fire key.
        let is_steering = self.joystick() != JoystickKind::None && !is_editing;
        Context {
            mode: self.settings.keyboard,
            fire_key: is_steering.then_some(self.settings.fire_key.key),
            is_editing,
            has_panel: self.panel.is_some(),
        }
    }

    fn act(&mut self, action: Action) -> Option<Command> {
        match action {
            Action::Command(command) => return Some(command),
            Action::PanelKey(key, text) => {
                return Rc::make_mut(self.panel.as_mut()?).press(key, text);
            }
            Action::Press(Stroke::Chord(Keys::BREAK)) if self.notices.error.is_some() => {
                self.notices.error = None;
            }
            Action::Press(stroke) if !self.is_paused => {
                // BREAK lets go of the shifts.
                if stroke == Stroke::Chord(Keys::BREAK) {
                    self.keyboard.held.shifts = Keys::NONE;
                }
                self.engine.give(Input::Press(stroke));
            }
            // The ROM repeats a key that is held, but a character handed to the editor is not one.
            Action::Repeat(stroke @ Stroke::Character(_))
                if self.driver().waiting().is_some_and(Wait::is_editor)
                    && self.driver().has_finished_typing() =>
            {
                self.engine.give(Input::Keys(vec![stroke]));
            }
            Action::Release(stroke) => self.engine.give(Input::Release(stroke)),
            Action::Press(_) | Action::Repeat(_) => {}
        }
        None
    }

    fn handle_mouse(&mut self, event: Event) -> Option<Command> {
        if let Event::Pointer(spot) | Event::Press(_, spot) = event {
            self.pointer = if let Spot::Paper(point) = spot { Some(point) } else { None };
        }
        let mouse = self.driver().machine().devices.add_ons.mouse;
        match (event, &mut self.panel) {
            (Event::Release | Event::FocusLost, _) if mouse.is_some() => {
                self.engine.give(Input::ReleaseButtons);
            }
            (Event::Pointer(spot @ (Spot::Row(_) | Spot::MenuTitle(_))), Some(panel)) => {
                return Rc::<Panel>::make_mut(panel).point(spot);
            }
            (Event::Press(Button::Left, spot), Some(panel)) => {
                return Rc::make_mut(panel).click(spot);
            }
            (Event::Press(Button::Left, Spot::MenuTitle(index)), None) => {
                return Some(Command::Menu(index));
            }
            (Event::Press(Button::Left, Spot::AcceptOffer), None) => {
                return Some(Command::AcceptOffer);
            }
            (Event::Press(Button::Left, Spot::DeclineOffer), None) => {
                return Some(Command::DeclineOffer);
            }
            (Event::Press(Button::Left, Spot::Close), None) => return Some(Command::CloseError),
            _ if self.is_paused => {}
            (Event::Pointer(Spot::Paper(point) | Spot::Border(point)), None)
                if mouse.is_some_and(|it| (it.x, it.y) != point) =>
            {
                self.engine.give(Input::Pointer(point));
            }
            (Event::Press(button, Spot::Paper(point) | Spot::Border(point)), None) => {
                self.click(button, point);
            }
            _ => {}
        }
        None
    }

    fn click(&mut self, button: Button, (x, y): (u8, u8)) {
        let left = button == Button::Left;
        let has_mouse = self.driver().machine().devices.add_ons.mouse.is_some();
        let keys = if left { self.pointed_button().map(keys_of) } else { None };
        match keys {
            // A title is up, so the buttons are not yet drawn, and any key will do.
            _ if left && !has_mouse && self.driver().is_in_long_pause() => {
                self.engine.give(Input::Tap(ANY_KEY));
            }
            Some(Ok(strokes)) => {
                strokes.into_iter().for_each(|it| self.engine.give(Input::Tap(it)))
            }
            Some(Err(cause)) => {
                self.notices.conclude(Err(Error::in_file(&self.driver().origin().name, cause)));
            }
            None if has_mouse => {
                self.engine.give(Input::Press(Stroke::Click(Mouse { x, y, left, right: !left })));
            }
            None if left && self.driver().waiting() == Some(Wait::Pause) => {
                self.engine.give(Input::Tap(ANY_KEY));
            }
            None => {}
        }
    }
}
