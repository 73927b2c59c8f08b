//! What the program is doing about input: waiting for it, polling for it, or neither.

use crate::basic::{self, console, sysvar};
use crate::machine::{Hooks, Machine, PAGE_SIZE, Stop, address};
use crate::z80::Access;

/// A program that polls for this many frames, and changes nothing, is idle.
const QUIET_FRAMES: u32 = 50;
/// More places than any input loop reads from.
const MOST_SITES: usize = 64;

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
        match machine.peek_word(machine.cpu.sp) {
            _ if !machine.memory.basic_rom_is_paged() => Self::Prompt,
            address::PO_SCR_AFTER_KEY => Self::Scroll,
            address::SA_CONTRL_AFTER_KEY => Self::StartTape,
            _ if machine.peek(sysvar::FLAGX) & sysvar::IN_INPUT != 0 => Self::Input,
            _ => Self::Prompt,
        }
    }

    pub fn is_editor(self) -> bool {
        matches!(self, Self::Prompt | Self::Input)
    }
}

/// What a poll looks at.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Source {
    /// What the ROM's interrupt routine has noted, such as LAST_K.
    Latch,
    /// The joystick or the mouse.
    Controller,
    /// INKEY$, which sees one key at a time.
    Inkey,
    /// The keyboard's ports, on which several keys make a chord.
    Matrix,
}

/// One INKEY$, IN or PEEK in a BASIC program, with its port or address.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Site {
    at: u16,
    argument: u16,
    pub source: Source,
}

impl Site {
    /// None for an IN or a PEEK that has nothing to do with input.
    pub fn at_poll(machine: &Machine) -> Option<Self> {
        let (source, argument) = match (machine.cpu.pc, machine.cpu.bc) {
            (address::INKEY_SCAN, _) => (Source::Inkey, 0),
            (address::IN_FUNCTION, port) if port & 1 == 0 => (Source::Matrix, port),
            (address::IN_FUNCTION, port) if machine.devices.has_controller_at(port) => {
                (Source::Controller, port)
            }
            (address::PEEK_FUNCTION, address) if is_latch(address) => (Source::Latch, address),
            _ => return None,
        };
        Some(Self { at: machine.peek_word(sysvar::CH_ADD), argument, source })
    }
}

fn is_latch(address: u16) -> bool {
    matches!(address, sysvar::KSTATE..=sysvar::LAST_K | sysvar::FLAGS)
}

#[derive(Clone, Default)]
pub struct Activity {
    pub wait: Option<Wait>,
    /// In a PAUSE that will end by itself.
    pub is_pausing: bool,
    /// Frames since the program last polled, and what at: 0 for the frame just ended.
    pub last_poll: Option<(u32, Source)>,
    /// Frames since it last read the keyboard's ports.
    pub since_matrix_read: Option<u32>,
    /// The places that it has polled from since the input last changed, and its variables then.
    sites: Vec<(Site, u64)>,
    /// How often since then it has come back to one; for machine code, in how many frames it polled.
    pub laps: u32,
    /// Frames since the first poll after the last change of screen, sound, variables or input.
    quiet: Option<u32>,
    /// Frames for which it has neither waited nor polled.
    pub busy: u32,
    pub code_is_polling: bool,
}

impl Activity {
    pub fn begin_frame(&mut self) {
        self.wait = None;
        let ages = [
            self.last_poll.as_mut().map(|poll| &mut poll.0),
            self.since_matrix_read.as_mut(),
            self.quiet.as_mut(),
        ];
        ages.into_iter().flatten().for_each(|age| *age = age.saturating_add(1));
    }

    pub fn sites(&self) -> impl Iterator<Item = Site> {
        self.sites.iter().map(|&(site, _)| site)
    }

    pub fn note_poll(&mut self, site: Site, machine: &Machine) {
        let variables = basic::fingerprint(machine);
        match self.sites.iter_mut().find(|(known, _)| *known == site) {
            Some((_, before)) => {
                self.laps = self.laps.saturating_add(1);
                if std::mem::replace(before, variables) != variables {
                    self.quiet = None;
                }
            }
            None => {
                self.sites.drain(..usize::from(self.sites.len() == MOST_SITES));
                self.sites.push((site, variables));
            }
        }
        self.code_is_polling = false;
        self.note_source(site.source);
    }

    fn note_source(&mut self, source: Source) {
        self.last_poll = Some((0, source));
        self.quiet.get_or_insert(0);
        if source == Source::Matrix {
            self.since_matrix_read = Some(0);
        }
    }

    pub fn note_input_change(&mut self) {
        self.sites.clear();
        (self.laps, self.quiet) = (0, None);
    }

    pub fn end_frame(&mut self, machine: &Machine, keys_are_queued: bool) {
        let (cpu, log) = (&machine.cpu, &machine.devices.log);
        let in_pause =
            cpu.halted && cpu.pc == address::PAUSE_AFTER_HALT && machine.memory.rom_is_recognised();
        self.is_pausing = in_pause && cpu.bc != 0;
        if in_pause && cpu.bc == 0 && !console::has_unread_key(machine) {
            self.wait = Some(Wait::Pause);
        }
        let by_code = match (log.code_read_keys, log.code_read_controller) {
            (true, _) => Some(Source::Matrix),
            (_, true) => Some(Source::Controller),
            _ => (keys_are_queued && self.wait.is_none() && self.may_watch_latch(machine))
                .then_some(Source::Latch),
        };
        if let Some(source) = by_code {
            (self.laps, self.code_is_polling) = (self.laps.saturating_add(1), true);
            self.note_source(source);
        }
        if self.wait.is_some() {
            self.note_input_change();
            (self.last_poll, self.since_matrix_read) = (None, None);
        }
        if !log.video.is_empty() || !log.sound.is_empty() {
            self.quiet = None;
        }
        self.busy = if self.wait.is_some() || self.has_just_polled() {
            0
        } else {
            self.busy.saturating_add(1)
        };
    }

    /// Machine code that waits on LAST_K reads no port, so the only way to know is to watch a copy
    /// of it run. Of a ROM that is not recognised, nothing can be known.
    fn may_watch_latch(&self, machine: &Machine) -> bool {
        const BOOT_AND_START: u64 = 25;
        if !machine.memory.rom_is_recognised() {
            return machine.devices.frames > BOOT_AND_START;
        }
        let is_worth_a_look = self.busy % 8 == 7 || self.last_poll == Some((1, Source::Latch));
        if usize::from(machine.cpu.pc) < PAGE_SIZE || !machine.cpu.iff1 || !is_worth_a_look {
            return false;
        }
        let (mut copy, mut found) = (machine.clone(), false);
        let stop = copy.run_observed(Hooks::NONE, &mut |instruction| {
            let reads_latch =
                |access: &Access| matches!(*access, Access::Read(address, _) if is_latch(address));
            found |= usize::from(instruction.before.pc) >= PAGE_SIZE
                && instruction.accesses.iter().any(reads_latch);
        });
        found && stop == Stop::FrameEnd
    }

    pub fn has_just_polled(&self) -> bool {
        matches!(self.last_poll, Some((0, _)))
    }

    pub fn has_polled_quietly(&self) -> bool {
        self.has_just_polled() && self.quiet >= Some(QUIET_FRAMES)
    }
}
