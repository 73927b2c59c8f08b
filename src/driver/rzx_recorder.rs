//! Making an RZX recording of a run.
//!
//! A recording has only what the ports gave, but typein also changes memory from outside, as when
//! it types a character or loads a block. So a second machine plays each frame as it is recorded,
//! and where that ends up anywhere else, a snapshot takes the frame's place.

use super::playback::Playback;
use crate::diagnostic::{Code, Diagnostic};
use crate::formats::MOST_BYTES;
use crate::formats::rzx::{self, MOST_FRAMES, Part, RecordedSnapshot, Recording};
use crate::formats::snapshot::for_recording;
use crate::machine::{Hooks, Machine, RecordedFrame, RomFix};

/// What is left of a file's limit is enough for the frames' own bytes, which pack well.
const MOST_SNAPSHOT_BYTES: usize = MOST_BYTES / 2;
const MOST_READS: usize = MOST_BYTES;

#[derive(Default)]
pub struct RzxRecorder {
    /// The recording that the run has been playing, with which this one begins.
    played: Option<Playback>,
    parts: Vec<Part>,
    stretch: Option<Stretch>,
    frames: usize,
    snapshot_bytes: usize,
    reads: usize,
}

/// A snapshot, and the frames since.
struct Stretch {
    snapshot: Vec<u8>,
    start_clock: u32,
    frames: Vec<RecordedFrame>,
    /// It has played those frames.
    player: Machine,
}

impl RzxRecorder {
    pub(super) fn follow(&mut self, playback: Playback) {
        self.played = Some(playback);
    }

    /// Call before a live machine runs.
    pub(super) fn listen_to(&mut self, machine: &mut Machine) {
        if self.stretch.is_none() {
            self.begin_stretch(machine);
        }
    }

    fn is_full(&self) -> bool {
        self.frames >= MOST_FRAMES
            || self.snapshot_bytes > MOST_SNAPSHOT_BYTES
            || self.reads > MOST_READS
    }

    fn begin_stretch(&mut self, machine: &mut Machine) {
        // One with no frames would only be replaced at once.
        self.stretch.take_if(|it| it.frames.is_empty());
        self.end_stretch();
        machine.take_port_reads();
        self.stretch = Some(Stretch {
            snapshot: for_recording(machine),
            start_clock: machine.clock,
            frames: Vec::new(),
            player: machine.clone(),
        });
    }

    fn end_stretch(&mut self) {
        let Some(Stretch { snapshot, start_clock, frames, .. }) = self.stretch.take() else {
            return;
        };
        self.snapshot_bytes += snapshot.len();
        let bytes = snapshot.into();
        self.parts
            .push(Part::Snapshot(RecordedSnapshot::Embedded { extension: "szx".into(), bytes }));
        if !frames.is_empty() {
            self.parts.push(Part::Frames { start_clock, frames: frames.into() });
        }
    }

    /// `has_interrupt` is false only for the last frame.
    pub(super) fn end_frame(&mut self, machine: &mut Machine, has_interrupt: bool) {
        let reads = machine.take_port_reads();
        if self.is_full() {
            return;
        }
        let Some(Stretch { player, frames, .. }) = &mut self.stretch else { return };
        let fetches = machine.cpu.refresh.fetches.wrapping_sub(player.cpu.refresh.fetches);
        let reads = match frames.last() {
            Some(last) if *last.reads == *reads => last.reads.clone(),
            _ => {
                self.reads += reads.len();
                reads.into()
            }
        };
        let frame = RecordedFrame { fetches: fetches.try_into().unwrap_or(0), reads };
        // Other emulators know nothing of a correction to the ROM, so no frame may rely on one.
        let fix = player.memory.rom_fix();
        player.memory.set_rom_fix(RomFix::None);
        player.cue(&frame, false);
        player.run(Hooks::NONE);
        player.memory.set_rom_fix(fix);
        let has_read_all = player.stop_port_log() == frame.reads.len();
        if has_interrupt {
            player.take_recorded_interrupt();
        }
        let is_same = has_read_all && player.cpu == machine.cpu && player.memory == machine.memory;
        // Players differ over a frame with no fetches.
        if is_same && frame.fetches > 0 {
            frames.push(frame);
            self.frames += 1;
        } else if has_interrupt || !is_same {
            self.begin_stretch(machine);
        }
    }

    /// The file, for a run that has ended with this machine, and a warning if it stops short.
    pub fn finish(mut self, machine: &Machine) -> (Vec<u8>, Option<Diagnostic>) {
        let machine = &mut machine.clone();
        if self.played.is_none() {
            self.listen_to(machine);
        }
        let warning = self.is_full().then(|| {
            let message = format!("it ends after {} frames, at the limit of its size", self.frames);
            Diagnostic::warning(Code::Recording, message)
        });
        self.end_frame(machine, false);
        self.end_stretch();
        let played = self.played.iter().flat_map(Playback::parts_played);
        let parts = played.chain(self.parts).collect();
        (rzx::write(&Recording { creator: "typein".into(), parts }), warning)
    }
}
