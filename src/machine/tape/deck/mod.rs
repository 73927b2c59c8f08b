//! The tape deck. It starts when a loader listens, and stops after a pause if none does.

mod winding;

use std::sync::Arc;

use super::recording::Recording;
use super::rewinder::Rewinder;
use super::signal::{Cursor, MILLISECOND};
use super::{Block, Edge, Pulse, Segment, Symbols, Tape};
use crate::machine::Model;

/// A loader that has not read the port for this long has gone.
const LOADER_TIMEOUT: u64 = 100 * MILLISECOND as u64;
/// The deck is told of a loader once in each frame, so one that it was told of this recently is
/// still listening.
const A_FRAME_AGO: u64 = 25 * MILLISECOND as u64;

/// A place on the tape, and the signal there.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct DeckPosition {
    /// An index into [`Tape::order`], and past its end into the blocks that SAVE has added.
    pub step: u32,
    pub segment: u32,
    pub item: u32,
    pub repeat: u16,
    pub pulse: u16,
    /// The opposite of what the next ordinary pulse will be.
    pub high: bool,
    /// The tape has given the next pulse's level, so the signal is there already and that pulse
    /// makes no edge. Otherwise the signal is at `high`.
    pub level_is_set: bool,
    /// While playing, when the current pulse ends.
    pub next_edge: Option<u64>,
}

impl DeckPosition {
    /// A tape begins low.
    const START: Self = Self {
        step: 0,
        segment: 0,
        item: 0,
        repeat: 0,
        pulse: 0,
        high: true,
        level_is_set: true,
        next_edge: None,
    };

    fn signal_is_high(&self) -> bool {
        self.high != self.level_is_set
    }

    fn begin_pulse(&mut self, edge: Edge) {
        (self.high, self.level_is_set) = match edge {
            Edge::Flip => (!self.high, false),
            Edge::Keep => (self.signal_is_high(), false),
            Edge::Low => (false, false),
            Edge::High => (true, false),
            Edge::NextLow => (true, true),
            Edge::NextHigh => (false, true),
            Edge::NextSame => (!self.signal_is_high(), true),
        };
    }

    /// Before the deck stops, one more edge must end the last pulse. Item 1 means that it has.
    fn owes_an_edge(&self) -> bool {
        self.item == 0 && !self.level_is_set
    }
}

#[derive(Clone, PartialEq)]
pub struct Deck {
    tape: Arc<Tape>,
    /// What SAVE has added to the tape, for VERIFY and LOAD to find.
    recording: Recording,
    pub position: DeckPosition,
    pub rewinder: Rewinder,
    /// Whether standard blocks are loaded and saved at once.
    pub fast_load: bool,
    /// Someone pressed PLAY or STOP, so the deck does not second-guess them.
    pub by_hand: bool,
    /// When a loader last listened.
    pub last_heard: Option<u64>,
    /// Blocks that have been saved and not yet collected.
    uncollected: Recording,
}

impl Default for Deck {
    fn default() -> Self {
        Self {
            tape: Arc::default(),
            recording: Recording::default(),
            position: DeckPosition::START,
            rewinder: Rewinder::default(),
            fast_load: true,
            by_hand: false,
            last_heard: None,
            uncollected: Recording::default(),
        }
    }
}

impl Tape {
    /// Each pulse's level and length, as a deck plays them if PLAY is pressed whenever it stops.
    pub fn levels(&self) -> impl Iterator<Item = (bool, u32)> + use<> {
        let mut deck = Deck { tape: self.clone().into(), ..Deck::default() };
        std::iter::from_fn(move || {
            if !deck.is_playing() {
                deck.toggle(0);
            }
            deck.position.next_edge?;
            let pulse = deck.begin_next_pulse(0, Model::Spectrum128);
            Some((deck.position.signal_is_high(), pulse.length))
        })
    }
}

impl Deck {
    pub fn insert(&mut self, tape: Arc<Tape>) {
        self.tape = tape;
        self.recording = Recording::default();
        self.rewind();
    }

    pub fn tape(&self) -> &Arc<Tape> {
        &self.tape
    }

    pub fn rewind(&mut self) {
        self.position = DeckPosition::START;
        self.rewinder = Rewinder::default();
        self.by_hand = false;
    }

    /// Whether there is no tape, and nothing has been saved.
    pub fn is_empty(&self) -> bool {
        self.block_count() == 0
    }

    fn block_count(&self) -> usize {
        self.tape.order.len() + self.recording.len()
    }

    /// Presses PLAY if it is stopped, and STOP if it is playing.
    pub fn toggle(&mut self, now: u64) {
        self.position.next_edge = (!self.is_playing() && !self.is_at_end()).then_some(now);
        self.by_hand = true;
    }

    #[inline]
    pub fn is_playing(&self) -> bool {
        self.position.next_edge.is_some()
    }

    pub fn is_high(&self) -> bool {
        self.is_playing() && self.position.signal_is_high()
    }

    /// The level that the loudspeaker gets. A block that loads at once makes no click as it ends.
    pub fn sounds_high(&self) -> bool {
        self.is_high() && !(self.fast_load && self.is_between_blocks())
    }

    /// Whether it is playing anything but a gap that no loader is waiting through.
    pub fn is_loading(&self, now: u64) -> bool {
        self.is_playing() && (!self.is_between_blocks() || self.is_heard(now, A_FRAME_AGO))
    }

    fn is_between_blocks(&self) -> bool {
        let Some(block) = self.block_at(self.position.step) else { return true };
        let rest = block.signal.get(self.position.segment as usize..).unwrap_or_default();
        matches!(rest, [Segment::Pause(_)])
            || block.is_standard && matches!(rest, [Segment::Pulses(_)])
    }

    pub fn is_at_end(&self) -> bool {
        self.block_at(self.position.step).is_none()
    }

    /// Whether a loader is listening, with nothing left to play to it.
    pub fn has_run_out(&self, now: u64) -> bool {
        self.is_at_end() && !self.rewinder.may_rewind && self.is_heard(now, A_FRAME_AGO)
    }

    fn is_heard(&self, now: u64, within: u64) -> bool {
        self.last_heard.is_some_and(|heard| now.saturating_sub(heard) < within)
    }

    /// The block being played, counted from 1; how many there are; and the percentage of its data.
    pub fn progress(&self) -> (u32, usize, u64) {
        let percent = match self.segment() {
            Some(Segment::Coded { symbols: Symbols::Packed { count, .. }, .. }) => {
                u64::from(self.position.item) * 100 / u64::from(*count).max(1)
            }
            Some(Segment::Pause(_)) => 100,
            _ => 0,
        };
        (self.position.step + 1, self.block_count(), percent)
    }

    fn block_at(&self, step: u32) -> Option<&Block> {
        match self.tape.order.get(step as usize) {
            Some(&index) => self.tape.blocks.get(index as usize),
            None => self.recording.get(step as usize - self.tape.order.len()),
        }
    }

    fn segment(&self) -> Option<&Segment> {
        self.block_at(self.position.step)?.signal.get(self.position.segment as usize)
    }

    /// A loader is listening, so the deck starts, unless someone has stopped it.
    pub fn hear_loader(&mut self, now: u64) {
        self.last_heard = Some(now);
        if !self.is_playing() && !self.by_hand && !self.is_at_end() {
            self.position.next_edge = Some(now);
        }
    }

    /// Plays up to `now`, giving `on_pulse` the time and level of each pulse that begins.
    pub(in crate::machine) fn play_until(
        &mut self,
        now: u64,
        model: Model,
        mut on_pulse: impl FnMut(u64, bool),
    ) {
        let mut timeless = 0;
        while let Some(time) = self.position.next_edge.filter(|&time| time <= now) {
            let pulse = self.begin_next_pulse(time, model);
            let position = &mut self.position;
            // Time must pass even on a tape of nothing but empty pulses.
            timeless = if pulse.length == 0 { timeless + 1 } else { 0 };
            let length = if timeless > 64 { MILLISECOND } else { pulse.length };
            position.next_edge = position.next_edge.map(|_| time + u64::from(length));
            if length > 0 {
                on_pulse(time, self.sounds_high());
            }
        }
    }

    #[inline]
    fn begin_next_pulse(&mut self, time: u64, model: Model) -> Pulse {
        let pulse = self.next_pulse(time, model);
        // An empty pulse that makes no edge is only a step along the tape.
        if (pulse.edge, pulse.length) != (Edge::Keep, 0) {
            self.position.begin_pulse(pulse.edge);
        }
        pulse
    }

    /// One small step along the tape, which may stop the deck.
    fn next_pulse(&mut self, time: u64, model: Model) -> Pulse {
        let DeckPosition { step, item, repeat, pulse, .. } = self.position;
        let mut cursor = Cursor { item, repeat, pulse };
        let (found, stops) = match self.segment() {
            None if self.is_at_end() => (None, true),
            None => {
                self.move_to(step + 1, 0);
                return Pulse::once(Edge::Keep, 0);
            }
            Some(stop @ Segment::Stop { .. }) => (None, stop.stops(model)),
            Some(segment) => {
                let unheard = !self.by_hand && !self.is_heard(time, LOADER_TIMEOUT);
                (segment.next(&mut cursor), matches!(segment, Segment::Pause(_)) && unheard)
            }
        };
        let position = &mut self.position;
        if let Some(found) = found {
            Cursor { item: position.item, repeat: position.repeat, pulse: position.pulse } = cursor;
            return found;
        }
        let after_silence = matches!(self.segment(), Some(Segment::Pause(_)));
        if stops && !after_silence && self.position.owes_an_edge() {
            self.position.item = 1;
            return Pulse::once(Edge::Flip, MILLISECOND);
        }
        self.move_to(step, self.position.segment.saturating_add(1));
        if stops {
            self.position.next_edge = None;
            self.by_hand = false;
        }
        Pulse::once(Edge::Keep, 0)
    }

    fn move_to(&mut self, step: u32, segment: u32) {
        self.position =
            DeckPosition { step, segment, item: 0, repeat: 0, pulse: 0, ..self.position };
    }

    /// Adds a block to the end of the tape, as SAVE does.
    pub fn record(&mut self, bytes: &[u8]) {
        let first = self.tape.order.len() as u32;
        let block = Arc::new(Block::standard(bytes, 1000));
        if self.is_at_end() {
            let step = self.block_count() as u32;
            self.position = DeckPosition { step, ..DeckPosition::START };
        }
        self.uncollected.push(block.clone());
        let forgotten = self.recording.push(block) as u32;
        match self.position.step.checked_sub(first) {
            Some(index) if index >= forgotten => self.position.step -= forgotten,
            Some(_) => self.position = DeckPosition { step: first, ..DeckPosition::START },
            None => {}
        }
    }

    /// The blocks that SAVE has added to the tape, in order.
    pub fn recorded(&self) -> impl Iterator<Item = &[u8]> {
        self.recording.data()
    }

    /// The blocks saved since this was last called.
    pub fn take_saved(&mut self) -> Vec<Vec<u8>> {
        if self.uncollected.len() == 0 {
            return Vec::new();
        }
        std::mem::take(&mut self.uncollected).data().map(Into::into).collect()
    }
}
