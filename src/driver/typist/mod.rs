//! No keystroke is lost. Strokes queue, and each is played into the machine when the program can
//! take it and held until the program has seen it.

mod press;

use std::collections::VecDeque;

pub use press::Author;

use super::activity::{Activity, State, Wait};
use super::editor_keys;
use super::keys::{DELETE_FORWARD, Stroke};
use super::polling::{PollSource, Site};
use crate::basic::{console, sysvar};
use crate::machine::{Key, Keys, Machine, PAGE_SIZE};
use press::{Press, Progress, Queued, TAP};

/// Who is at the keyboard.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum InputPolicy {
    /// Nobody. `scroll?` and SAVE's prompt are answered by typein, and a key is let go in the middle
    /// of a frame if the program would otherwise read it twice.
    #[default]
    Scripted,
    /// A person, who answers the prompts. Input changes only between frames, so that a recording
    /// can repeat it.
    Attended,
}

#[derive(Clone, Default)]
pub struct Typist {
    pub policy: InputPolicy,
    /// Keys that are simply down, with no queueing.
    pub forced: Keys,
    /// Shift keys by themselves, which matter only to a program that reads the keyboard's ports.
    pub shifts: Keys,
    /// The stroke that began in this frame, and what the program was waiting for.
    pub delivered: Option<(Stroke, Option<Wait>)>,
    /// The edit line has letters that may spell keywords.
    pub has_spelt: bool,
    queue: VecDeque<Queued>,
    presses: Vec<Press>,
    /// Frames in which the ROM could scan the keyboard, since a key was let go.
    since_release: u32,
}

impl Typist {
    /// The loader's strokes go before all others.
    pub fn queue(&mut self, author: Author, strokes: impl IntoIterator<Item = Stroke>) {
        let waiting = self.queue.len();
        self.queue.extend(strokes.into_iter().map(|stroke| Queued { stroke, author }));
        if author == Author::Loader {
            self.queue.rotate_left(waiting);
        }
    }

    /// A person lets go of the strokes that `is_released` picks. Each lasts until it has been seen.
    pub fn release(&mut self, is_released: impl Fn(Stroke) -> bool) {
        let pressed = self.presses.iter_mut().map(|press| &mut press.queued);
        let all = self.queue.iter_mut().chain(pressed);
        all.filter(|queued| is_released(queued.stroke)).for_each(Queued::release);
    }

    /// Hands the editor a character now.
    pub fn type_now(&mut self, machine: &mut Machine, code: u8) {
        if code == DELETE_FORWARD {
            return editor_keys::delete_forward(machine);
        }
        let is_locked = machine.peek(sysvar::FLAGS2) & sysvar::CAPS_LOCK != 0;
        console::offer_key(machine, if is_locked { code.to_ascii_uppercase() } else { code });
        self.has_spelt = true;
    }

    /// Drops what the user typed ahead, and lets go of everything.
    pub fn abandon(&mut self) {
        self.queue.retain(|queued| queued.author == Author::Loader);
        self.release(|_| true);
        self.presses.iter_mut().for_each(|press| press.progress = Progress::Spent);
        self.shifts = Keys::NONE;
    }

    /// What the loader has still to type.
    pub fn loaders_characters(&self) -> Vec<u8> {
        let character = |queued: &Queued| match (queued.author, queued.stroke) {
            (Author::Loader, Stroke::Character(code)) => Some(code),
            _ => None,
        };
        self.queue.iter().filter_map(character).collect()
    }

    pub fn has_queue(&self) -> bool {
        !self.queue.is_empty()
    }

    pub fn has_loaders_strokes(&self) -> bool {
        self.queue.front().is_some_and(|queued| queued.author == Author::Loader)
    }

    pub fn is_done(&self) -> bool {
        self.queue.is_empty() && self.presses.is_empty()
    }

    /// Whether the pointer must stay where a click was made, because the program has yet to see it.
    pub fn pins_pointer(&self) -> bool {
        let lifted = self.presses.iter().map(|press| &press.queued).filter(|it| !it.is_held());
        self.queue.iter().chain(lifted).any(|queued| queued.is_click())
    }

    pub fn begin_frame(&mut self, machine: &mut Machine, activity: &mut Activity) {
        self.delivered = None;
        self.since_release = self.since_release.saturating_add(machine.cpu.iff1.into());
        if !self.is_done() {
            self.presses.iter_mut().for_each(|press| press.begin_frame(activity));
            // A held key gives way to the next, except where the program could read both.
            let gives_way = self.has_queue() && !activity.reads_chords();
            self.release_spent(machine, activity, |queued| gives_way || !queued.is_held());
            while let Some(&next) = self.queue.front()
                && self.try_to_begin(next, machine, activity)
            {}
        }
        self.set_keyboard(machine, activity);
    }

    /// BASIC is about to poll from `site`.
    pub fn at_poll(&mut self, site: Site, machine: &mut Machine, activity: &mut Activity) {
        let is_repeat = activity.sites().any(|known| known == site);
        self.presses.iter_mut().for_each(|press| press.at_poll(site, is_repeat));
        if self.policy == InputPolicy::Scripted {
            self.release_spent(machine, activity, |_| true);
            self.set_keyboard(machine, activity);
        }
    }

    fn release_spent(
        &mut self,
        machine: &mut Machine,
        activity: &mut Activity,
        may_go: impl Fn(Queued) -> bool,
    ) {
        for press in
            self.presses.extract_if(.., |it| it.progress == Progress::Spent && may_go(it.queued))
        {
            if let Some(mouse) = machine.devices.add_ons.mouse.as_mut()
                && press.queued.is_click()
            {
                (mouse.left, mouse.right) = (false, false);
            }
            self.since_release = 0;
            activity.note_input_change();
        }
    }

    /// Says whether the stroke after it might begin in the same frame.
    fn try_to_begin(
        &mut self,
        next: Queued,
        machine: &mut Machine,
        activity: &mut Activity,
    ) -> bool {
        // SAVE takes no time here, so a SPACE that started it would still be down when the ROM
        // looks for BREAK after the header, and the data would never be saved.
        let next = if activity.wait() == Some(Wait::StartTape) && next.keys().contains(Key::SPACE) {
            let mut enter = Queued { stroke: Stroke::Chord(Key::ENTER.into()), ..next };
            enter.release();
            enter
        } else {
            next
        };
        let in_editor = activity.wait().is_some_and(Wait::is_editor);
        match (next.stroke, &mut machine.devices.add_ons.mouse) {
            (Stroke::Character(code), _) if in_editor => {
                if self.presses.is_empty() && !console::has_unread_key(machine) {
                    self.queue.pop_front();
                    self.type_now(machine, code);
                    self.delivered = Some((next.stroke, activity.wait()));
                }
                return false;
            }
            // The program must have the pointer's new place before it sees the button.
            (Stroke::Click(at), Some(mouse))
                if (mouse.x, mouse.y) != (at.x, at.y) && self.presses.is_empty() =>
            {
                (mouse.x, mouse.y) = (at.x, at.y);
                activity.note_input_change();
                return false;
            }
            _ => {}
        }
        let is_chord = next.is_held()
            && activity.reads_chords()
            && self.presses.iter().all(|press| press.queued.is_held());
        if !(is_chord || self.presses.is_empty() && self.program_can_take(next, machine, activity))
        {
            return false;
        }
        if let (Stroke::Click(at), Some(mouse)) = (next.stroke, &mut machine.devices.add_ons.mouse)
        {
            *mouse = at;
        }
        self.queue.pop_front();
        self.presses.push(Press::new(next, activity));
        self.delivered = Some((next.stroke, activity.wait()));
        activity.note_input_change();
        is_chord
    }

    fn program_can_take(&self, next: Queued, machine: &Machine, activity: &Activity) -> bool {
        // The ROM keeps a key in one of two slots for five frames after it is let go. A key that
        // comes sooner goes in the other slot, where a program may not look, or is taken for a repeat.
        let is_free = |slot: u16| machine.peek(slot) & 0x80 != 0;
        let rom_is_ready = is_free(sysvar::KSTATE) && is_free(sysvar::KSTATE + 4)
            || self.since_release > activity.second;
        match (activity.state, &activity.polls) {
            (State::Waiting(_), _) => rom_is_ready,
            // A script lets a timed PAUSE run out.
            (State::Pausing, _) if next.is_by_hand() => rom_is_ready,
            _ if next.is_break() && (next.is_by_hand() || activity.is_long_busy()) => true,
            (_, Some(polls)) if polls.input == PollSource::KeyVariables => {
                polls.age == 0 && polls.laps > 0 && rom_is_ready
            }
            // An action game gets a held key as soon as it has seen the last one go.
            (_, Some(polls))
                if polls.age < activity.second && next.is_held() && !polls.is_by_code =>
            {
                let reads_it =
                    |site: Site| (site.input == PollSource::Controller) == next.is_click();
                polls.laps > 0 || activity.sites().any(reads_it)
            }
            // Until it comes round again, the program may only be making sure that no key is down.
            (_, Some(polls)) if polls.age == 0 => {
                polls.laps >= if polls.is_by_code { TAP } else { 1 }
            }
            // Machine code may have a way of reading keys that we do not know.
            _ => {
                next.is_held()
                    && activity.is_long_busy()
                    && usize::from(machine.cpu.pc) >= PAGE_SIZE
            }
        }
    }

    fn set_keyboard(&self, machine: &mut Machine, activity: &Activity) {
        let pressed: Keys = self.presses.iter().map(|press| press.queued.keys()).collect();
        let has_shifts = activity.reads_chords() && !pressed.contains(Key::SYMBOL);
        machine.devices.keys =
            pressed | self.forced | if has_shifts { self.shifts } else { Keys::NONE };
    }
}
