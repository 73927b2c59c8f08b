//! The tape deck. It starts when a loader listens, and stops after a pause if none does.

use std::sync::Arc;

use super::listener::Listener;
use super::signal::{Cursor, MILLISECOND, Symbols};
use super::{Block, Edge, Pulse, Segment, Tape};
use crate::machine::Model;
use crate::machine::memory::View;
use crate::z80::Reader;

/// A loader that has not read the port for this long has gone.
const PATIENCE: u64 = 100 * MILLISECOND as u64;
/// The ROM's loader never goes this long without a read while it finds no signal.
const BETWEEN_READS: u64 = 600;
/// Saved blocks are added to the tape, for VERIFY and LOAD to find, until it has this many.
const MOST_BLOCKS_WITH_SAVED: usize = 256;

/// All that a snapshot needs to put the deck back as it was.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct DeckPosition {
    /// An index into [`Tape::order`].
    pub step: u32,
    pub segment: u32,
    pub item: u32,
    pub repeat: u16,
    pub pulse: u16,
    pub high: bool,
    /// While playing, when the current pulse ends.
    pub next_edge: Option<u64>,
}

#[derive(Clone, PartialEq)]
pub struct Deck {
    tape: Arc<Tape>,
    pub position: DeckPosition,
    /// Whether standard blocks are loaded and saved at once.
    pub fast_load: bool,
    /// Someone pressed PLAY or STOP, so the deck does not second-guess them.
    by_hand: bool,
    listener: Listener,
    /// Blocks that have been saved and not yet collected.
    pub saved: Vec<Vec<u8>>,
}

impl Default for Deck {
    fn default() -> Self {
        Self {
            tape: Arc::default(),
            position: DeckPosition::default(),
            fast_load: true,
            by_hand: false,
            listener: Listener::default(),
            saved: Vec::new(),
        }
    }
}

impl Deck {
    pub fn insert(&mut self, tape: Arc<Tape>) {
        self.tape = tape;
        self.rewind();
    }

    pub fn tape(&self) -> &Arc<Tape> {
        &self.tape
    }

    pub fn rewind(&mut self) {
        // The first pulse flips this to low.
        self.position = DeckPosition { high: true, ..DeckPosition::default() };
        self.by_hand = false;
    }

    /// Presses PLAY if it is stopped, and STOP if it is playing.
    #[cfg(feature = "window")]
    pub fn toggle(&mut self, now: u64) {
        self.position.next_edge = (!self.is_playing() && !self.is_at_end()).then_some(now);
        self.by_hand = true;
    }

    #[inline]
    pub fn is_playing(&self) -> bool {
        self.position.next_edge.is_some()
    }

    pub fn is_high(&self) -> bool {
        self.is_playing() && self.position.high
    }

    pub fn is_at_end(&self) -> bool {
        self.block_at(self.position.step).is_none()
    }

    /// Whether the ROM's loader is listening, with nothing left to play to it. Other code that looks
    /// like a loader may have a way out.
    pub fn is_starved(&self, now: u64) -> bool {
        self.listener.is_in_rom() && self.is_at_end() && self.is_heard(now, BETWEEN_READS)
    }

    fn is_heard(&self, now: u64, within: u64) -> bool {
        self.listener.last_heard.is_some_and(|heard| now.saturating_sub(heard) < within)
    }

    /// The block being played, counted from 1; how many there are; and the percentage of its data.
    #[cfg_attr(not(feature = "window"), expect(dead_code))]
    pub fn progress(&self) -> (u32, usize, u64) {
        let percent = match self.segment() {
            Some(Segment::Coded { symbols: Symbols::Packed { count, .. }, .. }) => {
                u64::from(self.position.item) * 100 / u64::from(*count).max(1)
            }
            Some(Segment::Pause(_)) => 100,
            _ => 0,
        };
        (self.position.step + 1, self.tape.order.len(), percent)
    }

    fn block_at(&self, step: u32) -> Option<&Block> {
        self.tape.blocks.get(*self.tape.order.get(step as usize)? as usize)
    }

    fn segment(&self) -> Option<&Segment> {
        self.block_at(self.position.step)?.signal.get(self.position.segment as usize)
    }

    /// Takes note of a read of the ULA's port, and says whether it is loading from the tape.
    pub(in crate::machine) fn notice_read(
        &mut self,
        now: u64,
        reader: Reader,
        memory: View,
    ) -> bool {
        let is_loader = self.listener.notice(now, reader, memory);
        if is_loader && !self.is_playing() && !self.by_hand && !self.is_at_end() {
            self.position.next_edge = Some(now);
        }
        is_loader && self.is_playing()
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
            let pulse = self.next_pulse(time, model);
            let position = &mut self.position;
            position.high = match pulse.edge {
                Edge::Flip => !position.high,
                Edge::Keep => position.high,
                Edge::Low => false,
                Edge::High => true,
            };
            // Time must pass even on a tape of nothing but empty pulses.
            timeless = if pulse.length == 0 { timeless + 1 } else { 0 };
            let length = if timeless > 64 { MILLISECOND } else { pulse.length };
            position.next_edge = position.next_edge.map(|_| time + u64::from(length));
            if length > 0 {
                on_pulse(time, position.high);
            }
        }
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
            Some(&Segment::Stop { only_48k }) => (None, !only_48k || model == Model::Spectrum48),
            Some(segment) => {
                let unheard = !self.by_hand && !self.is_heard(time, PATIENCE);
                (segment.next(&mut cursor), matches!(segment, Segment::Pause(_)) && unheard)
            }
        };
        let position = &mut self.position;
        if let Some(found) = found {
            (position.item, position.repeat, position.pulse) =
                (cursor.item, cursor.repeat, cursor.pulse);
            return found;
        }
        let after_silence = matches!(self.segment(), Some(Segment::Pause(_)));
        if stops && !after_silence && item == 0 {
            // One more edge ends the last pulse.
            self.position.item = 1;
            return Pulse::once(Edge::Flip, MILLISECOND);
        }
        self.move_to(step, self.position.segment.saturating_add(1));
        if stops {
            (self.position.next_edge, self.by_hand) = (None, false);
        }
        Pulse::once(Edge::Keep, 0)
    }

    fn move_to(&mut self, step: u32, segment: u32) {
        self.position =
            DeckPosition { step, segment, item: 0, repeat: 0, pulse: 0, ..self.position };
    }

    /// The block that a loader would hear next, if it is standard and its data has not begun.
    pub(super) fn next_standard_block(&self) -> Option<(u32, Arc<[u8]>)> {
        let (mut step, mut segment) = (self.position.step, self.position.segment as usize);
        loop {
            let block = self.block_at(step)?;
            if block.is_standard && segment == 0 {
                return Some((step, block.bytes.clone()?));
            }
            if !block.signal.iter().skip(segment).all(Segment::is_silent) {
                return None;
            }
            (step, segment) = (step + 1, 0);
        }
    }

    /// Winds on past a block that has been loaded at once, and stops.
    pub(super) fn skip_past(&mut self, step: u32) {
        self.move_to(step + 1, 0);
        (self.position.next_edge, self.by_hand) = (None, false);
    }

    pub(super) fn record(&mut self, bytes: Vec<u8>) {
        if self.tape.blocks.len() < MOST_BLOCKS_WITH_SAVED {
            if self.is_at_end() {
                self.move_to(self.tape.order.len() as u32, 0);
            }
            Arc::make_mut(&mut self.tape).push(Block::standard(&bytes, 1000));
        }
        self.saved.push(bytes);
    }
}
