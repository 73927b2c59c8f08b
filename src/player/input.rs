//! Sending each of the host's events to the panel that is open, or else to the Spectrum.

use std::rc::Rc;

use super::clicks::as_buttons_have_it;
use super::keyboard::{self, Action, Context};
use super::{Button, Command, Event, Host, JoystickKind, PaperPoint, Player, Spot};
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
            self.give_mouse(event);
            if let Some(command) = self.mouse_command(event) {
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
        if stick != Stick::default() && !self.is_paused && self.panel.is_none() {
            self.take_over();
        }
        let shifts = Input::Shifts(self.keyboard.shifts(context));
        let held = vec![shifts, Input::Stick(stick), Input::Hold(self.joystick().keys(stick))];
        for change in held.iter().filter(|it| !self.held.contains(it)) {
            self.engine.give(change.clone());
        }
        self.held = held;
    }

    pub(super) fn joystick(&self) -> JoystickKind {
        let attached = self.driver().machine().devices.add_ons.joystick;
        let listing = self.driver().origin().listing.as_ref();
        let own = listing.and_then(|it| it.directives.joystick_keys).map(JoystickKind::Keys);
        match (attached, self.asked_joystick.or(own).unwrap_or(self.settings.joystick)) {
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
                self.take_over();
                // BREAK lets go of the shifts.
                if stroke == Stroke::Chord(Keys::BREAK) {
                    self.held.retain(|it| !matches!(it, Input::Shifts(_)));
                }
                let is_editing = self.editor.is_editing(self.driver());
                let stroke =
                    if is_editing { stroke } else { as_buttons_have_it(stroke, self.driver()) };
                self.clicks.note_key(stroke, self.engine.driver());
                self.engine.give(Input::Press(stroke));
            }
            // The ROM repeats a key that is held, but a character handed to the editor is not one.
            Action::Repeat(stroke @ Stroke::Character(_))
                if self.driver().waiting().is_some_and(Wait::is_editor)
                    && self.driver().has_finished_typing() =>
            {
                self.engine.give(Input::Keys(vec![stroke]));
            }
            Action::Release(stroke) => {
                self.engine.give(Input::Release(stroke));
                let small = as_buttons_have_it(stroke, self.driver());
                if small != stroke {
                    self.engine.give(Input::Release(small));
                }
            }
            Action::Press(_) | Action::Repeat(_) => {}
        }
        None
    }

    fn mouse_command(&mut self, event: Event) -> Option<Command> {
        match (event, &mut self.panel) {
            (Event::Pointer(Spot::Paper(_) | Spot::Border(_)), _) => None,
            (Event::Pointer(spot), Some(panel)) => Rc::make_mut(panel).point(spot),
            (Event::Press(Button::Left, spot), Some(panel)) => Rc::make_mut(panel).click(spot),
            (Event::Press(Button::Left, Spot::MenuTitle(index)), _) => Some(Command::Menu(index)),
            (Event::Press(Button::Left, Spot::AcceptOffer), _) => Some(Command::AcceptOffer),
            (Event::Press(Button::Left, Spot::DeclineOffer), _) => Some(Command::DeclineOffer),
            (Event::Press(Button::Left, Spot::Close), _) => Some(Command::Close),
            _ => None,
        }
    }

    /// A click that presses keys.
    fn click(&mut self, point: PaperPoint, strokes: Vec<Stroke>) {
        if !self.clicks.counts(point, &strokes) {
            return;
        }
        let begun = self.clicks.take_begun(self.engine.driver());
        if let Ok(timeline) = self.engine.timeline()
            && begun > 0
        {
            (0..begun).for_each(|_| _ = timeline.undo());
            self.follow_rewind();
        }
        strokes.into_iter().for_each(|stroke| self.engine.give(Input::Tap(stroke)));
    }

    fn give_mouse(&mut self, event: Event) {
        if let Event::Pointer(spot) | Event::Press(_, spot) = event {
            self.pointer = if let Spot::Paper(point) = spot { Some(point) } else { None };
        }
        let mouse = self.driver().machine().devices.add_ons.mouse;
        let inputs = match event {
            Event::Release | Event::FocusLost if mouse.is_some() => vec![Input::ReleaseButtons],
            _ if self.is_paused || self.panel.is_some() || self.playback().is_some() => return,
            Event::Pointer(Spot::Paper(point) | Spot::Border(point))
                if mouse.is_some_and(|it| (it.x, it.y) != point) =>
            {
                vec![Input::Pointer(point)]
            }
            Event::Press(button, Spot::Paper((x, y)) | Spot::Border((x, y))) => {
                let left = button == Button::Left;
                match self.pointed_button().map(keys_of) {
                    // A title is up, so the buttons are not yet drawn, and any key will do.
                    _ if left && mouse.is_none() && self.driver().is_in_long_pause() => {
                        return self.click((x, y), vec![ANY_KEY]);
                    }
                    Some(Ok(strokes)) if left => return self.click((x, y), strokes),
                    Some(Err(cause)) if left => {
                        let error = Error::in_file(&self.driver().origin().name, cause);
                        return self.notices.conclude(Err(error));
                    }
                    _ if mouse.is_some() => {
                        vec![Input::Press(Stroke::Click(Mouse { x, y, left, right: !left }))]
                    }
                    _ if left && self.driver().waiting() == Some(Wait::Pause) => {
                        return self.click((x, y), vec![ANY_KEY]);
                    }
                    _ => return,
                }
            }
            _ => return,
        };
        inputs.into_iter().for_each(|input| self.engine.give(input));
    }
}
