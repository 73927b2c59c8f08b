//! The machine's part in an RZX recording: noting what its ports give, and being given that again.
//!
//! A recorded frame lasts for so many opcode fetches, whatever the clock says. An interrupt comes
//! between one frame and the next.

use std::sync::Arc;

use super::Machine;

/// A frame that overruns by less than this many T-states passes them on, as a live one does.
const MOST_CARRIED: u32 = 64;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct RecordedFrame {
    pub fetches: u16,
    /// What each read of a port gave.
    pub reads: Arc<[u8]>,
}

#[derive(Clone, PartialEq)]
pub enum PortLog {
    Noting {
        reads: Vec<u8>,
        /// The stop for this frame's interrupt has been made.
        has_stopped: bool,
    },
    Playing {
        reads: Arc<[u8]>,
        taken: usize,
        /// The processor's count of fetches when the frame ends.
        end: u32,
        is_interrupt_due: bool,
    },
}

impl PortLog {
    /// What a read gives, if the port itself gives `value`.
    #[inline(never)]
    pub(super) fn pass(&mut self, value: u8) -> u8 {
        match self {
            Self::Noting { reads, .. } => *reads.push_mut(value),
            Self::Playing { reads, taken, .. } => {
                *taken += 1;
                reads.get(*taken - 1).copied().unwrap_or(value)
            }
        }
    }
}

impl Machine {
    /// Returns what the ports have given since this was last called. From the first call on, the
    /// machine stops with [`Hook::Interrupt`](super::Hook::Interrupt) after each recorded frame.
    pub fn take_port_reads(&mut self) -> Vec<u8> {
        let noting = PortLog::Noting { reads: Vec::new(), has_stopped: false };
        match self.devices.port_log.get_or_insert(noting) {
            PortLog::Noting { reads, .. } => std::mem::take(reads),
            PortLog::Playing { .. } => Vec::new(),
        }
    }

    /// Makes the next frame a recorded one, which may begin with the interrupt.
    pub fn cue(&mut self, frame: &RecordedFrame, is_interrupt_due: bool) {
        let end = self.cpu.refresh.fetches.wrapping_add(frame.fetches.into());
        let reads = frame.reads.clone();
        self.devices.port_log = Some(PortLog::Playing { reads, taken: 0, end, is_interrupt_due });
    }

    /// Frames are live again. Returns how many reads the cued one has made.
    pub fn stop_port_log(&mut self) -> usize {
        match self.devices.port_log.take() {
            Some(PortLog::Playing { taken, .. }) => taken,
            _ => 0,
        }
    }

    pub(super) fn is_playing(&self) -> bool {
        matches!(self.devices.port_log, Some(PortLog::Playing { .. }))
    }

    /// A recording's interrupt comes whatever the time, and even straight after an EI.
    pub fn take_recorded_interrupt(&mut self) {
        if self.cpu.iff1 && self.memory.latches.allows_interrupts() {
            self.execute(|executor| executor.interrupt());
        }
    }

    /// The latest deadline that cannot overrun the cued frame, since a fetch takes at least 4 T.
    /// None if it has ended, and the clock is then at the end of a frame.
    #[inline(never)]
    pub(super) fn played_deadline(&mut self) -> Option<u32> {
        let Some(PortLog::Playing { end, is_interrupt_due, .. }) = &mut self.devices.port_log
        else {
            return None;
        };
        let left = end.wrapping_sub(self.cpu.refresh.fetches).cast_signed();
        if std::mem::take(is_interrupt_due) {
            self.take_recorded_interrupt();
        }
        let frame = self.model().timing().frame;
        self.clock = self.clock.min(frame + MOST_CARRIED);
        if left > 0 {
            return Some((self.clock + 4 * left.cast_unsigned()).min(frame + MOST_CARRIED + 1));
        }
        self.clock = self.clock.max(frame);
        let log = &mut self.devices.log;
        log.video.iter_mut().for_each(|change| change.at = change.at.min(frame));
        log.sound.iter_mut().for_each(|change| change.0 = change.0.min(frame));
        None
    }

    /// Whether a frame that is being noted ends here, where an interrupt has just been `taken` or
    /// is being ignored. One that is only put off by an EI ends no frame, as players differ over that.
    #[inline(never)]
    pub(super) fn ends_noted_frame(&mut self, is_taken: bool) -> bool {
        let is_ignored = !self.cpu.iff1 || !self.memory.latches.allows_interrupts();
        let is_early = self.clock < self.devices.timing().interrupt;
        let Some(PortLog::Noting { has_stopped, .. }) = &mut self.devices.port_log else {
            return false;
        };
        let ends = is_taken || is_early && is_ignored && !*has_stopped;
        *has_stopped = is_early && (*has_stopped || ends);
        ends
    }
}
