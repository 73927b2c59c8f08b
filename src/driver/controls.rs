//! All that a front end can do to the machine, apart from running it.

use std::sync::Arc;

use super::typist::Author;
use super::{Driver, Fault, InputPolicy, Stroke, keys_of};
use crate::basic::{Button, sysvar};
use crate::machine::tape::Tape;
use crate::machine::{Joystick, Keys, Mouse, Stick};
use crate::z80::Cpu;

impl Driver {
    pub fn set_input_policy(&mut self, policy: InputPolicy) {
        self.typist.policy = policy;
    }

    /// Each stroke is pressed when the program is ready for it.
    pub fn queue_strokes(&mut self, strokes: impl IntoIterator<Item = Stroke>) {
        self.typist.queue(Author::Script, strokes);
    }

    /// Drops what was typed ahead, and lets go of everything.
    pub fn abandon_strokes(&mut self) {
        self.typist.abandon();
    }

    /// A person presses a key or a button. BREAK also drops what they typed ahead.
    pub fn finger_down(&mut self, stroke: Stroke) {
        if stroke == Stroke::Chord(Keys::BREAK) {
            self.typist.abandon();
        }
        self.typist.queue(Author::PersonHolding, [stroke]);
    }

    /// They let go of the strokes that `is_released` picks. Each still lasts until it has been seen.
    pub fn finger_up(&mut self, is_released: impl Fn(Stroke) -> bool) {
        self.typist.release(is_released);
    }

    /// A person presses a key and lets it go.
    pub fn tap(&mut self, stroke: Stroke) {
        self.typist.queue(Author::Person, [stroke]);
    }

    /// The shift keys that a person is holding by themselves.
    pub fn hold_shifts(&mut self, shifts: Keys) {
        self.typist.shifts = shifts;
    }

    /// These keys are down from the next frame, whether or not the program is ready for them.
    pub fn hold_keys(&mut self, keys: Keys) {
        self.typist.forced = keys;
    }

    /// Hands the editor a character now.
    pub fn type_now(&mut self, code: u8) {
        self.typist.type_now(&mut self.machine, code);
    }

    pub fn attach_joystick(&mut self, joystick: Option<Joystick>) {
        self.machine.devices.add_ons.joystick = joystick;
    }

    pub fn set_stick(&mut self, stick: Stick) {
        self.machine.devices.stick = stick;
    }

    /// Moves the mouse and sets its buttons. Returns false if none is attached.
    pub fn set_mouse(&mut self, state: Mouse) -> bool {
        self.machine.devices.add_ons.mouse.as_mut().map(|mouse| *mouse = state).is_some()
    }

    /// The pointer stays where a click was made until the program has seen that click.
    pub fn move_pointer(&mut self, (x, y): (u8, u8)) {
        if let Some(mouse) =
            self.machine.devices.add_ons.mouse.filter(|_| !self.typist.pins_pointer())
        {
            self.set_mouse(Mouse { x, y, ..mouse });
        }
    }

    /// A left click in the middle of a character cell: the keys of the listing's button there, or
    /// else the mouse's own click.
    pub fn click_at(&self, (row, column): (u8, u8)) -> Result<Vec<Stroke>, String> {
        if row > 23 || column > 31 {
            return Err("rows go from 0 to 23, and columns from 0 to 31".into());
        }
        let x = 8 * column + 4;
        let y = 191 - (8 * row + 4);
        if let Some(button) = self.button_at((x, y)) {
            return keys_of(button);
        }
        if self.machine.devices.add_ons.mouse.is_none() {
            return Err("there is no mouse to click, and no `# button:` on that cell; \
                a `# mouse: on` line in the listing attaches a mouse"
                .into());
        }
        Ok(vec![Stroke::Click(Mouse { x, y, left: true, right: false })])
    }

    /// The listing's button at a place on the paper, with Y upward.
    pub fn button_at(&self, (x, y): (u8, u8)) -> Option<&Button> {
        Button::at(&self.origin.listing.as_ref()?.directives.buttons, x, 191_u8.checked_sub(y)?)
    }

    /// Writes to memory as BASIC's POKE would, which may give an idle program something to do.
    pub fn poke(&mut self, address: u16, value: u8) {
        self.machine.basic_poke(address, &[value]);
        self.wake();
    }

    /// Makes the program show afresh that it is idle.
    pub fn wake(&mut self) {
        self.activity.wake();
    }

    /// If PC changes, the processor leaves a HALT.
    pub fn change_cpu(&mut self, change: impl FnOnce(&mut Cpu)) {
        self.machine.change_cpu(change);
        self.wake();
    }

    /// The blocks that SAVE has made since this was last called, unless a probe collects them.
    pub fn take_saved_blocks(&mut self) -> Vec<Vec<u8>> {
        self.machine.devices.deck.take_saved()
    }

    /// Sets what RND and RANDOMIZE start from.
    pub fn seed(&mut self, seed: u32) {
        self.machine.poke_word(sysvar::SEED, seed as u16);
        self.machine.poke_bytes(sysvar::FRAMES, &seed.to_le_bytes()[..3]);
    }

    /// Pulls the NMI line. If the ROM then restarts, that is no crash.
    pub fn non_maskable_interrupt(&mut self) {
        self.ending.expect_reset(&self.machine);
        self.machine.non_maskable_interrupt();
        self.wake();
    }

    /// A fault, the first time that it is asked for.
    pub fn take_fault(&mut self) -> Option<Fault> {
        self.ending.take_fault()
    }

    /// Forgets what the last frame drew and played, which a copy that is only kept does not need.
    pub fn forget_last_frame(&mut self) {
        self.machine.devices.log = Default::default();
    }

    pub fn insert_tape(&mut self, tape: Arc<Tape>) {
        self.machine.devices.deck.insert(tape);
    }

    /// Presses PLAY if the deck is stopped, and STOP if it is playing.
    pub fn toggle_tape(&mut self) {
        let now = self.machine.now();
        self.machine.devices.deck.toggle(now);
    }

    pub fn rewind_tape(&mut self) {
        self.machine.devices.deck.rewind();
    }
}
