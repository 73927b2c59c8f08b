//! Sending each of the host's events to the panel that is open, or else to the Spectrum.

use super::keyboard::{self, Action, Context};
use super::{Button, Command, Event, Host, JoystickKind, Player, Spot};
use crate::driver::{Stroke, Wait, keys_of};
use crate::error::Error;
use crate::machine::{Keys, Mouse, Stick};

/// The editor is away for up to this many frames while it deals with a key.
const EDITOR_AWAY: u32 = 15;
/// Taking a line and listing a long program can last this many seconds.
const LONGEST_LISTING: u32 = 5;
/// What a click presses to end a PAUSE.
const ANY_KEY: Stroke = Stroke::Character(b' ');

impl Player {
    pub fn handle(&mut self, events: &[Event], host: &mut dyn Host) {
        self.keyboard.begin_batch();
        for (event, text) in keyboard::with_text(events) {
            for action in self.keyboard.translate(event, text, self.key_context()) {
                self.act(action, host);
            }
            self.handle_mouse(event, host);
            if matches!(event, Event::Gamepad(stick) if stick != Stick::default())
                && self.joystick() == JoystickKind::None
            {
                self.notices.confirm("To use the gamepad, choose a joystick in the Input menu");
            }
        }
        let context = self.key_context();
        let stick = self.keyboard.stick(context);
        self.driver.hold_shifts(self.keyboard.shifts(context));
        self.driver.set_stick(stick);
        self.driver.hold_keys(self.joystick().keys(stick));
    }

    /// Whether keys are going to the ROM's editor, at the prompt or in INPUT.
    pub(super) fn is_editing(&self) -> bool {
        self.frames_since_editor <= EDITOR_AWAY
            || self.frames_since_editor <= LONGEST_LISTING * self.model().second()
                && self.driver.is_taking_a_line()
    }

    /// The joystick that the user has asked for, or else the one that is remembered.
    pub(super) fn settings_joystick(&self) -> JoystickKind {
        self.asked_joystick.unwrap_or(self.settings.joystick)
    }

    pub fn joystick(&self) -> JoystickKind {
        match (self.driver.joystick(), self.settings_joystick()) {
            (Some(interface), _) => JoystickKind::Interface(interface),
            (None, keys @ JoystickKind::Keys(_)) => keys,
            (None, _) => JoystickKind::None,
        }
    }

    fn key_context(&self) -> Context {
        // The editor needs the arrows, and perhaps the fire key.
        let is_steering = self.joystick() != JoystickKind::None && !self.is_editing();
        Context {
            mode: self.settings.keyboard,
            fire_key: is_steering.then_some(self.settings.fire_key.key),
            is_editing: self.is_editing(),
            has_panel: self.panel.is_some(),
        }
    }

    fn act(&mut self, action: Action, host: &mut dyn Host) {
        match action {
            Action::Command(command) => self.run_command(command, host),
            Action::PanelKey(key, text) => self.panel_key(key, text, host),
            Action::Press(Stroke::Chord(Keys::BREAK)) if self.notices.error.is_some() => {
                self.notices.error = None;
            }
            Action::Press(stroke) if !self.is_paused => self.driver.finger_down(stroke),
            // The ROM repeats a key that is held, but a character handed to the editor is not one.
            Action::Repeat(stroke @ Stroke::Character(_))
                if self.driver.waiting().is_some_and(Wait::is_editor)
                    && self.driver.has_finished_typing() =>
            {
                self.driver.queue_strokes([stroke]);
            }
            Action::Release(stroke) => self.driver.finger_up(|held| held == stroke),
            Action::Press(_) | Action::Repeat(_) => {}
        }
    }

    fn handle_mouse(&mut self, event: Event, host: &mut dyn Host) {
        if let Event::Pointer(spot) | Event::Press(_, spot) = event {
            self.pointer = if let Spot::Paper(point) = spot { Some(point) } else { None };
        }
        let reaches_machine = self.panel.is_none() && !self.is_paused;
        match event {
            Event::Pointer(Spot::Paper(point) | Spot::Border(point)) if reaches_machine => {
                self.driver.move_pointer(point);
            }
            Event::Press(button, Spot::Paper(point) | Spot::Border(point)) if reaches_machine => {
                self.click(button, point, host);
            }
            Event::Press(Button::Left, Spot::AcceptOffer) => {
                self.run_command(Command::AcceptOffer, host);
            }
            Event::Press(Button::Left, Spot::DeclineOffer) => {
                self.run_command(Command::DeclineOffer, host);
            }
            Event::Pointer(spot) => self.point_in_panel(spot, host),
            Event::Press(Button::Left, spot) => self.click_in_panel(spot, host),
            Event::Release | Event::FocusLost => {
                self.driver.finger_up(|held| matches!(held, Stroke::Click(_)));
            }
            _ => {}
        }
    }

    fn click(&mut self, button: Button, (x, y): (u8, u8), host: &mut dyn Host) {
        let (left, right) = (button == Button::Left, button == Button::Right);
        let has_mouse = self.driver.input().mouse.is_some();
        match self.pointed_button().filter(|_| left).map(keys_of) {
            // A title is up, so the buttons are not yet drawn, and any key will do.
            _ if left && !has_mouse && self.driver.is_in_long_pause() => self.driver.tap(ANY_KEY),
            Some(Ok(strokes)) => strokes.into_iter().for_each(|stroke| self.driver.tap(stroke)),
            Some(Err(cause)) => self.fail(Error::in_file(&self.driver.origin().name, cause), host),
            None if has_mouse => {
                self.driver.finger_down(Stroke::Click(Mouse { x, y, left, right }));
            }
            None if left && self.driver.waiting() == Some(Wait::Pause) => self.driver.tap(ANY_KEY),
            None => {}
        }
    }
}
