//! One stroke, from being queued to being let go.
//!
//! ```text
//! queued --- the program can take it ---> Unseen --- the program polls ---> Seen
//! Unseen or Seen --- it has lasted long enough, or would be read twice ---> Spent
//! Spent --- no finger is on it, or the next stroke is waiting ---> let go
//! ```

use crate::driver::activity::{Activity, State};
use crate::driver::keys::{Stroke, chord_of};
use crate::driver::polling::{PollSource, Site};
use crate::machine::Keys;

/// A person's quick press, in frames. The ROM also remembers a key for this many of its scans.
pub const TAP: u32 = 5;
/// How long a key stays down after machine code has first read it.
const HOLD_FOR_CODE: u32 = 3;
/// The same for BASIC. It ends before the ROM would repeat the key, at 35 scans.
const HOLD_FOR_BASIC: u32 = 30;

/// Who made a stroke.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Author {
    /// typein itself, to start a program that has been loaded.
    Loader,
    Script,
    /// A person, whose finger is still on the key.
    PersonHolding,
    /// A person, who has let it go.
    Person,
}

#[derive(Clone, Copy)]
pub struct Queued {
    pub stroke: Stroke,
    pub author: Author,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Progress {
    Unseen,
    /// The program first polled at this age of the press.
    Seen(u32),
    Spent,
}

#[derive(Clone)]
pub struct Press {
    pub queued: Queued,
    pub progress: Progress,
    /// In frames.
    age: u32,
    /// The program was waiting, so the ROM's interrupt routine has the key at once.
    ended_wait: bool,
    /// The places that the program was polling from.
    loop_sites: Vec<Site>,
}

impl Queued {
    pub fn is_held(self) -> bool {
        self.author == Author::PersonHolding
    }

    pub fn is_by_hand(self) -> bool {
        matches!(self.author, Author::PersonHolding | Author::Person)
    }

    pub fn is_break(self) -> bool {
        self.stroke == Stroke::Chord(Keys::BREAK)
    }

    pub fn is_click(self) -> bool {
        matches!(self.stroke, Stroke::Click(_))
    }

    pub fn keys(self) -> Keys {
        match self.stroke {
            Stroke::Chord(keys) => keys,
            Stroke::Character(code) => chord_of(code).map_or(Keys::NONE, |(keys, _)| keys),
            Stroke::Click(_) => Keys::NONE,
        }
    }

    pub fn release(&mut self) {
        if self.is_held() {
            self.author = Author::Person;
        }
    }
}

impl Press {
    pub fn new(queued: Queued, activity: &Activity) -> Self {
        let ended_wait = activity.state != State::Running;
        Self {
            queued,
            progress: Progress::Unseen,
            age: 0,
            ended_wait,
            loop_sites: activity.sites().collect(),
        }
    }

    pub fn begin_frame(&mut self, activity: &Activity) {
        self.age += 1;
        let by_code = activity.polls.as_ref().filter(|polls| polls.is_by_code);
        if self.progress == Progress::Unseen
            && by_code
                .is_some_and(|polls| polls.age == 0 || polls.input == PollSource::KeyVariables)
        {
            self.progress = Progress::Seen(self.age);
        }
        let lifetime = match self.progress {
            // The ROM looks for it only between statements.
            _ if self.queued.is_break() => activity.second,
            Progress::Seen(at) if by_code.is_some() => at + HOLD_FOR_CODE,
            _ if self.ended_wait => TAP,
            Progress::Seen(at) => at + HOLD_FOR_BASIC,
            Progress::Unseen | Progress::Spent => 5 * activity.second,
        };
        if self.age >= lifetime || activity.wait().is_some() {
            self.progress = Progress::Spent;
        }
    }

    /// A key is spent when the program is about to read it for the second time, or from somewhere
    /// new long after taking it. BREAK is not, because the ROM looks for it between statements.
    pub fn at_poll(&mut self, site: Site, is_repeat: bool) {
        let has_moved_on = matches!(self.progress, Progress::Seen(at) if self.age >= at + TAP)
            && !self.loop_sites.contains(&site);
        if (is_repeat || has_moved_on) && !self.queued.is_break() {
            self.progress = Progress::Spent;
        } else if self.progress == Progress::Unseen {
            self.progress = Progress::Seen(self.age);
        }
    }
}
