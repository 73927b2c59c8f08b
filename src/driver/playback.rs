//! Playing an RZX recording. Until it ends or is taken over, nothing else touches the machine.

use std::sync::Arc;

use super::ending::OutOfStep;
use super::{Driver, hardware};
use crate::error::{Error, Result};
use crate::formats::rzx::{Part, RecordedSnapshot, Recording};
use crate::formats::{Content, Opened};
use crate::machine::{Machine, RecordedFrame};
use crate::setup::Setup;
use crate::z80::Previous;

/// Fuse gives the instruction after an EI a frame of its own, of at most so many fetches.
const AFTER_EI: u16 = 2;

#[derive(Clone)]
pub struct Playback {
    recording: Arc<Recording>,
    /// The machine and ROM that the user has asked for, which hold for every snapshot.
    setup: Arc<Setup>,
    /// The next frame: its part, and its place in that.
    part: usize,
    frame: usize,
    is_interrupt_due: bool,
    played: usize,
    total: usize,
}

fn open_snapshot(snapshot: &RecordedSnapshot, name: &str) -> Result<Opened> {
    let (extension, bytes) = match snapshot {
        RecordedSnapshot::Embedded { extension, bytes } => (extension, bytes),
        RecordedSnapshot::External { name: wanted } => {
            let message = format!("it needs the snapshot \"{wanted}\", which was not found");
            return Err(Error::in_file(name, message));
        }
    };
    let opened = Opened::of_bytes(&format!("{name}: its snapshot.{extension}"), bytes)?;
    if !matches!(opened.content, Content::Snapshot(_)) {
        return Err(Error::in_file(name, "what it has for a snapshot is not one"));
    }
    Ok(Opened { name: name.into(), ..opened })
}

impl Playback {
    /// Also returns its first snapshot, which it does not load itself.
    pub(super) fn of(recording: &Recording, asked: &Setup, name: &str) -> Result<(Self, Opened)> {
        let Some(Part::Snapshot(first)) = recording.parts.first() else {
            return Err(Error::in_file(name, "it has no snapshot to start from"));
        };
        let setup = Setup { model: asked.model, rom: asked.rom.clone(), ..Setup::default() };
        let playback = Self {
            recording: recording.clone().into(),
            setup: setup.into(),
            part: 1,
            frame: 0,
            is_interrupt_due: false,
            played: 0,
            total: recording.frame_count(),
        };
        for part in &recording.parts[1..] {
            if let Part::Snapshot(later) = part {
                playback.machine_of(later, name)?;
            }
        }
        Ok((playback, open_snapshot(first, name)?))
    }

    fn machine_of(&self, snapshot: &RecordedSnapshot, name: &str) -> Result<Machine> {
        let Content::Snapshot(snapshot) = open_snapshot(snapshot, name)?.content else {
            unreachable!("it has been opened as a snapshot");
        };
        hardware::resumed(&self.setup, &snapshot, name)
    }

    fn next_frame(&self) -> Option<&RecordedFrame> {
        let Part::Frames { frames, .. } = self.recording.parts.get(self.part)? else { return None };
        frames.get(self.frame)
    }

    /// Takes any snapshots that come before the next frame. Says whether there is such a frame.
    fn reach_frame(&mut self, machine: &mut Machine, name: &str) -> bool {
        while let Some(part) = self.recording.parts.get(self.part) {
            match part {
                Part::Frames { start_clock, frames } if self.frame < frames.len() => {
                    if !self.is_interrupt_due {
                        machine.clock = start_clock % machine.model().timing().frame;
                    }
                    return true;
                }
                Part::Frames { .. } => {}
                Part::Snapshot(snapshot) => {
                    let mut next = self.machine_of(snapshot, name).expect("it has been tried");
                    // Fuse takes its snapshots before the interrupt, and others take them after it.
                    let place = |it: &Machine| (it.cpu.pc, it.cpu.sp, it.cpu.r());
                    self.is_interrupt_due &= place(&next) == place(machine);
                    next.devices.frames = machine.devices.frames;
                    *machine = next;
                }
            }
            self.part += 1;
            self.frame = 0;
        }
        false
    }

    /// As much of the recording as has been played.
    pub(super) fn parts_played(&self) -> Vec<Part> {
        let mut parts = self.recording.parts[..self.part].to_vec();
        if let Some(Part::Frames { start_clock, frames }) = self.recording.parts.get(self.part)
            && self.frame > 0
        {
            let frames = frames[..self.frame].into();
            parts.push(Part::Frames { start_clock: *start_clock, frames });
        }
        parts
    }
}

impl Driver {
    /// How many frames of a recording have been played, and how many it has. None if it is live.
    pub fn playback_progress(&self) -> Option<(usize, usize)> {
        self.playback.as_ref().map(|it| (it.played, it.total))
    }

    pub(super) fn start_playback(&mut self, mut playback: Playback) {
        // On any other machine it would fall out of step.
        self.may_suggest_model = false;
        let has_frames = playback.reach_frame(&mut self.machine, &self.origin.name);
        self.playback = has_frames.then_some(playback);
        self.has_played_recording = !has_frames;
    }

    pub(super) fn cue_recorded_frame(&mut self) {
        let Some(playback) = &self.playback else { return };
        let frame = playback.next_frame().expect("a playback ends with its last frame");
        let is_put_off =
            self.machine.cpu.previous == Previous::EnabledInterrupts && frame.fetches <= AFTER_EI;
        self.machine.cue(frame, playback.is_interrupt_due && !is_put_off);
    }

    /// Returns the playback as it is now, even if this has ended it.
    pub(super) fn end_recorded_frame(&mut self) -> Option<Playback> {
        let mut playback = self.playback.take()?;
        let reads = self.machine.stop_port_log();
        let recorded = playback.next_frame().map_or(0, |frame| frame.reads.len());
        if self.ending.is_stuck() {
            return None;
        } else if reads != recorded {
            self.ending.fall_out_of_step(OutOfStep { frame: playback.played, reads, recorded });
            return None;
        }
        playback.frame += 1;
        playback.played += 1;
        playback.is_interrupt_due = true;
        if playback.reach_frame(&mut self.machine, &self.origin.name) {
            self.playback = Some(playback.clone());
        } else {
            self.has_played_recording = true;
        }
        Some(playback)
    }
}
