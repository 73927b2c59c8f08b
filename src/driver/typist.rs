//! No keystroke is lost. Strokes queue, and each is played into the machine when the program can
//! take it and held until the program has seen it.

use std::collections::VecDeque;

use super::activity::{Activity, Site, Source, Wait};
use super::keys::{Stroke, chord_of};
use crate::basic::{console, sysvar};
use crate::machine::{Key, Keys, Machine, Mouse, PAGE_SIZE};

/// How long a person's quick press lasts, in frames.
const TAP: u32 = 5;
/// A press that has been seen ends before the ROM would repeat it, at 35 frames.
const LONGEST_SEEN: u32 = 30;
const LONGEST_UNSEEN: u32 = 250;
/// How long ago a program may have polled and still count as one that polls, and how long BREAK
/// waits for a busy one.
const A_WHILE: u32 = 50;

#[derive(Clone, Copy)]
struct Queued {
    stroke: Stroke,
    /// It came from the window, and not from a script.
    is_by_hand: bool,
    /// Someone's finger is still on it.
    is_held: bool,
}

#[derive(Clone)]
struct Press {
    queued: Queued,
    age: u32,
    /// The program was waiting, so the ROM's interrupt routine has the key at once.
    ended_wait: bool,
    /// The places that the program was polling from.
    loop_sites: Vec<Site>,
    seen_at: Option<u32>,
    is_done: bool,
}

#[derive(Clone, Default)]
pub struct Typist {
    queue: VecDeque<Queued>,
    presses: Vec<Press>,
    /// Frames in which the ROM could scan the keyboard, since a key was let go.
    since_release: u32,
    /// A person is at the keyboard: `scroll?` is theirs to answer, and input changes only between
    /// frames, so that a recording can repeat it.
    pub is_attended: bool,
    /// Keys that are simply down, with no queueing.
    forced: Keys,
    /// Shift keys by themselves, which matter only to a program that reads the keyboard's ports.
    shifts: Keys,
    applied: Keys,
    /// The stroke that began in this frame, and what the program was waiting for.
    pub delivered: Option<(Stroke, Option<Wait>)>,
    /// The edit line has letters that may spell keywords.
    pub(super) has_spelt: bool,
}

impl Typist {
    pub fn extend(&mut self, strokes: impl IntoIterator<Item = Stroke>) {
        self.queue.extend(strokes.into_iter().map(|stroke| Queued {
            stroke,
            is_by_hand: false,
            is_held: false,
        }));
    }

    pub(super) fn push_front(&mut self, strokes: Vec<Stroke>) {
        for stroke in strokes.into_iter().rev() {
            self.queue.push_front(Queued { stroke, is_by_hand: false, is_held: false });
        }
    }

    pub fn force(&mut self, keys: Keys) {
        self.forced = keys;
    }

    /// Hands the editor a character now.
    pub fn type_now(&mut self, machine: &mut Machine, code: u8) {
        let is_locked = machine.peek(sysvar::FLAGS2) & sysvar::CAPS_LOCK != 0;
        console::offer_key(machine, if is_locked { code.to_ascii_uppercase() } else { code });
        self.has_spelt = true;
    }

    /// Drops what was typed ahead, and lets go of everything.
    pub fn abandon(&mut self) {
        self.queue.clear();
        self.presses
            .iter_mut()
            .for_each(|press| (press.is_done, press.queued.is_held) = (true, false));
        self.shifts = Keys::NONE;
    }

    pub fn has_queue(&self) -> bool {
        !self.queue.is_empty()
    }

    pub fn is_done(&self) -> bool {
        self.queue.is_empty() && self.presses.is_empty()
    }

    /// Whether a frame can begin without it.
    pub(super) fn is_at_rest(&self) -> bool {
        self.is_done()
            && self.delivered.is_none()
            && self.since_release > A_WHILE
            && (self.forced | self.shifts | self.applied) == Keys::NONE
    }

    pub(super) fn begin_frame(&mut self, machine: &mut Machine, activity: &mut Activity) {
        self.delivered = None;
        self.since_release = self.since_release.saturating_add(machine.cpu.iff1.into());
        self.presses.iter_mut().for_each(|press| press.grow_older(activity));
        // A held key gives way to the next, except where the program could read both.
        let gives_way = self.has_queue() && !reads_chords(activity);
        self.release(machine, activity, |press| {
            press.is_done && (!press.queued.is_held || gives_way)
        });
        while let Some(&next) = self.queue.front() {
            if !self.try_to_begin(next, machine, activity) {
                break;
            }
        }
        self.apply(machine, activity);
    }

    /// A key is let go just before the program would read it for the second time, or from somewhere
    /// new long after taking it.
    pub(super) fn at_poll(&mut self, machine: &mut Machine, activity: &mut Activity) {
        let Some(site) = Site::at_poll(machine) else { return };
        let is_repeat = activity.sites().any(|known| known == site);
        for press in &mut self.presses {
            let has_moved_on = press.seen_at.is_some_and(|at| press.age >= at + TAP)
                && !press.loop_sites.contains(&site);
            press.is_done |= (is_repeat || has_moved_on) && !press.is_break();
            press.seen_at.get_or_insert(press.age);
        }
        if !self.is_attended {
            self.release(machine, activity, |press| press.is_done);
            self.apply(machine, activity);
        }
        activity.note_poll(site, machine);
    }

    fn release(
        &mut self,
        machine: &mut Machine,
        activity: &mut Activity,
        is_over: impl Fn(&Press) -> bool,
    ) {
        for press in self.presses.extract_if(.., |press| is_over(press)) {
            if let (Stroke::Click(_), Some(mouse)) =
                (press.queued.stroke, &mut machine.devices.mouse)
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
        let in_editor = activity.wait.is_some_and(Wait::is_editor);
        match (next.stroke, &mut machine.devices.mouse) {
            (Stroke::Character(code), _) if in_editor => {
                if self.presses.is_empty() && !console::has_unread_key(machine) {
                    self.queue.pop_front();
                    self.type_now(machine, code);
                    self.delivered = Some((next.stroke, activity.wait));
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
        let is_chord = next.is_held
            && reads_chords(activity)
            && self.presses.iter().all(|press| press.queued.is_held);
        if !(is_chord || self.presses.is_empty() && self.program_can_take(next, machine, activity))
        {
            return false;
        }
        if let (Stroke::Click(at), Some(mouse)) = (next.stroke, &mut machine.devices.mouse) {
            *mouse = at;
        }
        self.queue.pop_front();
        let (ended_wait, loop_sites) =
            (activity.wait.is_some() || activity.is_pausing, activity.sites().collect());
        self.presses.push(Press {
            queued: next,
            age: 0,
            ended_wait,
            loop_sites,
            seen_at: None,
            is_done: false,
        });
        self.delivered = Some((next.stroke, activity.wait));
        activity.note_input_change();
        is_chord
    }

    fn program_can_take(&self, next: Queued, machine: &Machine, activity: &Activity) -> bool {
        // The ROM keeps a key in one of two slots for five frames after it is let go. A key that
        // comes sooner goes in the other slot, where a program may not look, or is taken for a repeat.
        let is_free = |slot: u16| machine.peek(slot) & 0x80 != 0;
        let rom_is_ready =
            is_free(sysvar::KSTATE) && is_free(sysvar::KSTATE + 4) || self.since_release > A_WHILE;
        if activity.wait.is_some() || activity.is_pausing && next.is_by_hand {
            return rom_is_ready;
        }
        if next.stroke == Stroke::Chord(Keys::BREAK)
            && (next.is_by_hand || activity.busy >= A_WHILE)
        {
            return true;
        }
        match activity.last_poll {
            Some((age, Source::Latch)) => age == 0 && activity.laps > 0 && rom_is_ready,
            // An action game gets a held key as soon as it has seen the last one go.
            Some((..A_WHILE, _)) if next.is_held && !activity.code_is_polling => {
                let is_click = matches!(next.stroke, Stroke::Click(_));
                activity.laps > 0
                    || activity.sites().any(|site| (site.source == Source::Controller) == is_click)
            }
            // Until it comes round again, the program may only be making sure that no key is down.
            Some((0, _)) => activity.laps >= if activity.code_is_polling { TAP } else { 1 },
            // Machine code may have a way of reading keys that we do not know.
            _ => {
                next.is_held && activity.busy >= A_WHILE && usize::from(machine.cpu.pc) >= PAGE_SIZE
            }
        }
    }

    fn apply(&mut self, machine: &mut Machine, activity: &Activity) {
        let pressed: Keys = self.presses.iter().map(Press::keys).collect();
        let is_symbol = pressed.contains(Key::SYMBOL);
        let shifts = if reads_chords(activity) && !is_symbol { self.shifts } else { Keys::NONE };
        self.applied = pressed | shifts | self.forced;
        machine.devices.keys = self.applied;
    }
}

/// For a person at a window.
#[cfg_attr(not(feature = "window"), expect(dead_code))]
impl Typist {
    pub fn key_down(&mut self, stroke: Stroke) {
        if stroke == Stroke::Chord(Keys::BREAK) {
            self.abandon();
        }
        self.queue.push_back(Queued { stroke, is_by_hand: true, is_held: true });
    }

    /// Lets go of the strokes that `is_released` picks. Each still lasts until it has been seen.
    pub fn key_up(&mut self, is_released: impl Fn(Stroke) -> bool) {
        let all =
            self.queue.iter_mut().chain(self.presses.iter_mut().map(|press| &mut press.queued));
        all.filter(|queued| is_released(queued.stroke)).for_each(|queued| queued.is_held = false);
    }

    pub fn hold_shifts(&mut self, shifts: Keys) {
        self.shifts = shifts;
    }

    /// The pointer stays where a click was made until that click has begun.
    pub fn move_pointer(&self, machine: &mut Machine, (x, y): (u8, u8)) {
        let all = self
            .queue
            .iter()
            .chain(self.presses.iter().map(|press| &press.queued).filter(|it| !it.is_held));
        let is_pinned = all.into_iter().any(|queued| matches!(queued.stroke, Stroke::Click(_)));
        if let Some(mouse) = machine.devices.mouse.as_mut().filter(|_| !is_pinned) {
            *mouse = Mouse { x, y, ..*mouse };
        }
    }
}

fn reads_chords(activity: &Activity) -> bool {
    activity.since_matrix_read.is_some_and(|age| age < A_WHILE)
}

impl Press {
    fn keys(&self) -> Keys {
        match self.queued.stroke {
            Stroke::Chord(keys) => keys,
            Stroke::Character(code) => chord_of(code).map_or(Keys::NONE, |(keys, _)| keys),
            Stroke::Click(_) => Keys::NONE,
        }
    }

    /// The ROM looks for BREAK between statements, and not where the program polls.
    fn is_break(&self) -> bool {
        self.queued.stroke == Stroke::Chord(Keys::BREAK)
    }

    fn grow_older(&mut self, activity: &Activity) {
        self.age += 1;
        let by_code = activity.code_is_polling
            && (activity.has_just_polled()
                || activity.last_poll.is_some_and(|it| it.1 == Source::Latch));
        if by_code {
            self.seen_at.get_or_insert(self.age);
        }
        let limit = match self.seen_at {
            _ if self.is_break() => A_WHILE,
            Some(at) if activity.code_is_polling => at + TAP - 2,
            Some(at) if !self.ended_wait => at + LONGEST_SEEN,
            _ if self.ended_wait => TAP,
            _ => LONGEST_UNSEEN,
        };
        self.is_done |= self.age >= limit || activity.wait.is_some();
    }
}
