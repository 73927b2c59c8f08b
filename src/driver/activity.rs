//! What the program is doing about input: waiting for it, polling for it, or neither.
//!
//! Each frame begins in [`State::Running`], and may end in another state:
//!
//! ```text
//! Running --- the ROM looks for a key and finds none ---> Waiting(Prompt, Input, Scroll or StartTape)
//! Running --- the frame ends in PAUSE 0 ----------------> Waiting(Pause)
//! Running --- the frame ends in a timed PAUSE ----------> Pausing
//! ```
//!
//! A poll takes no time, so it is not a state. [`Polls`] is the history of those since the last wait.

use super::polling::{self, PollSource, Site};
use super::port_reads::PortReads;
use crate::basic::{self, console, sysvar};
use crate::machine::{Machine, PAGE_SIZE, SavePrompt};

/// More places than any input loop reads from.
const MOST_SITES: usize = 64;
/// Watching a copy of the machine is slow, so it is done only once in this many frames.
const WATCH_INTERVAL: u32 = 8;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum State {
    Running,
    /// In a PAUSE that will end by itself.
    Pausing,
    /// Nothing will happen until a key is pressed.
    Waiting(Wait),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Wait {
    /// PAUSE 0.
    Pause,
    Prompt,
    Input,
    Scroll,
    /// SAVE's "Start tape, then press any key".
    StartTape,
}

impl Wait {
    pub(super) fn at_key_wait(machine: &Machine) -> Self {
        let routines = machine.model().rom().basic;
        let caller = machine.peek_word(machine.cpu.sp);
        match () {
            () if console::is_polling_to_save(machine) => Self::StartTape,
            () if !machine.memory.basic_rom_is_paged() => Self::Prompt,
            () if caller == routines.after_scroll_key => Self::Scroll,
            () if matches!(routines.save_prompt, SavePrompt::ReturnsTo(places) if places.contains(&caller)) => {
                Self::StartTape
            }
            () if machine.peek(sysvar::FLAGX) & sysvar::IN_INPUT != 0 => Self::Input,
            () => Self::Prompt,
        }
    }

    pub fn is_editor(self) -> bool {
        matches!(self, Self::Prompt | Self::Input)
    }
}

#[derive(Clone, Default)]
pub struct Polls {
    /// What the last one looked at.
    pub input: PollSource,
    /// The last one was by machine code, and not by BASIC.
    pub is_by_code: bool,
    /// Frames since the last one: 0 for the frame just ended.
    pub age: u32,
    /// Frames since the last one that read the keyboard's ports.
    matrix_age: Option<u32>,
    /// The places that BASIC has polled from since the input last changed, and its variables then.
    sites: Vec<(Site, u64)>,
    /// How often since then it has come back to one; for machine code, in how many frames it polled.
    pub laps: u32,
    /// Frames since the first poll after the last change of screen, sound, variables or input.
    quiet: Option<u32>,
}

#[derive(Clone)]
pub struct Activity {
    pub state: State,
    /// None if the program has not polled since it last waited.
    pub polls: Option<Polls>,
    /// Frames for which it has neither waited nor polled.
    busy: u32,
    /// In frames. It is how long a program is watched before it is judged.
    pub second: u32,
}

impl Activity {
    pub fn new(second: u32) -> Self {
        Self { state: State::Running, polls: None, busy: 0, second }
    }

    pub fn begin_frame(&mut self) {
        self.state = State::Running;
        if let Some(Polls { age, matrix_age, quiet, .. }) = &mut self.polls {
            let ages = [Some(age), matrix_age.as_mut(), quiet.as_mut()];
            ages.into_iter().flatten().for_each(|age| *age = age.saturating_add(1));
        }
    }

    pub fn begin_wait(&mut self, wait: Wait) {
        self.state = State::Waiting(wait);
        self.polls = None;
    }

    /// The program may have something to do now, so it must show afresh that it is idle.
    pub fn wake(&mut self) {
        if self.wait().is_some() {
            self.state = State::Running;
        }
        self.note_input_change();
    }

    pub fn note_input_change(&mut self) {
        if let Some(polls) = &mut self.polls {
            polls.sites.clear();
            polls.laps = 0;
            polls.quiet = None;
        }
    }

    pub fn note_basic_poll(&mut self, site: Site, machine: &Machine) {
        let variables = basic::fingerprint(machine);
        let polls = self.note_poll(site.input, false);
        match polls.sites.iter_mut().find(|(known, _)| *known == site) {
            Some((_, before)) => {
                polls.laps = polls.laps.saturating_add(1);
                if std::mem::replace(before, variables) != variables {
                    polls.quiet = Some(0);
                }
            }
            None => {
                polls.sites.drain(..usize::from(polls.sites.len() == MOST_SITES));
                polls.sites.push((site, variables));
            }
        }
    }

    fn note_poll(&mut self, input: PollSource, is_by_code: bool) -> &mut Polls {
        let polls = self.polls.get_or_insert_default();
        polls.input = input;
        polls.is_by_code = is_by_code;
        polls.age = 0;
        polls.quiet.get_or_insert(0);
        if input == PollSource::Matrix {
            polls.matrix_age = Some(0);
        }
        polls
    }

    pub fn end_frame(&mut self, machine: &Machine, reads: &PortReads, keys_are_queued: bool) {
        let Machine { cpu, devices, .. } = machine;
        let is_in_pause = cpu.halted
            && cpu.pc == machine.model().rom().basic.after_pause_halt
            && machine.memory.is_system_code(cpu.pc);
        if is_in_pause && cpu.bc != 0 {
            self.state = State::Pausing;
        } else if is_in_pause && !console::has_unread_key(machine) {
            self.state = State::Waiting(Wait::Pause);
        }
        if self.wait().is_some() {
            self.polls = None;
            self.busy = 0;
            return;
        }

        let by_code = match (reads.code_read_keys(machine), reads.code_read_controller()) {
            (true, _) => Some(PollSource::Matrix),
            (_, true) => Some(PollSource::Controller),
            _ => (keys_are_queued && self.code_waits_for_key(machine))
                .then_some(PollSource::KeyVariables),
        };
        if let Some(input) = by_code {
            let polls = self.note_poll(input, true);
            polls.laps = polls.laps.saturating_add(1);
        }
        if let Some(polls) = &mut self.polls
            && !(devices.log.video.is_empty() && devices.log.sound.is_empty())
        {
            polls.quiet = None;
        }
        self.busy = if self.has_just_polled() { 0 } else { self.busy.saturating_add(1) };
    }

    /// Of a ROM that is not recognised nothing can be known, so it is taken always to want keys.
    fn code_waits_for_key(&self, machine: &Machine) -> bool {
        if !machine.memory.rom().is_recognised() {
            return machine.devices.frames > (self.second / 2).into();
        }
        let did_last_frame =
            |polls: &Polls| (polls.age, polls.input) == (1, PollSource::KeyVariables);
        let is_due = self.busy % WATCH_INTERVAL == WATCH_INTERVAL - 1
            || self.polls.as_ref().is_some_and(did_last_frame);
        is_due
            && usize::from(machine.cpu.pc) >= PAGE_SIZE
            && machine.cpu.iff1
            && polling::code_reads_key_variables(machine)
    }

    pub fn wait(&self) -> Option<Wait> {
        if let State::Waiting(wait) = self.state { Some(wait) } else { None }
    }

    pub fn sites(&self) -> impl Iterator<Item = Site> {
        self.polls.iter().flat_map(|polls| &polls.sites).map(|&(site, _)| site)
    }

    pub fn has_just_polled(&self) -> bool {
        self.polls.as_ref().is_some_and(|polls| polls.age == 0)
    }

    pub fn has_polled_quietly(&self) -> bool {
        self.polls.as_ref().is_some_and(|it| it.age == 0 && it.quiet >= Some(self.second))
    }

    pub fn has_polled_after_change(&self) -> bool {
        self.polls.as_ref().is_some_and(|it| it.age == 0 && it.quiet <= Some(0))
    }

    /// Whether the program could see several keys at once.
    pub fn reads_chords(&self) -> bool {
        let age = self.polls.as_ref().and_then(|polls| polls.matrix_age);
        age.is_some_and(|age| age < self.second)
    }

    pub fn is_long_busy(&self) -> bool {
        self.busy >= self.second
    }
}
