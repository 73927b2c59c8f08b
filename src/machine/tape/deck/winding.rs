//! Moving along the tape in no time. The deck ends up as playing would have left it, level and all.

use std::sync::Arc;

use super::{Deck, DeckPosition};
use crate::machine::Model;
use crate::machine::tape::rewinder::Request;
use crate::machine::tape::signal::LEAST_PILOT;
use crate::machine::tape::{Block, Edge, Segment};

impl Deck {
    /// In the order in which they play, with those that SAVE has added.
    pub fn blocks(&self) -> impl Iterator<Item = &Block> {
        (0..).map_while(|step| self.block_at(step))
    }

    /// Stops at the start of one of [`Self::blocks`].
    pub fn wind_to(&mut self, step: u32) {
        self.rewind();
        self.position.step = step;
    }

    /// The first step whose data has not all been played.
    pub fn next_step(&self) -> u32 {
        self.position.step + u32::from(self.is_between_blocks() || self.progress().2 == 100)
    }

    /// Whether only silence is left on the tape.
    pub fn has_played_everything(&self) -> bool {
        let mut rest = (self.next_step()..).map_while(|step| self.block_at(step));
        rest.all(|block| block.signal.iter().all(Segment::is_silent))
    }

    /// Winds past what the ROM would ignore while it listens for a pilot tone: silence, and the
    /// rest of a standard block whose data has begun.
    pub(in crate::machine::tape) fn wind_to_signal(&mut self, now: u64, model: Model) {
        let start = self.position;
        while let Some(block) = self.block_at(self.position.step) {
            let is_signal = match self.segment() {
                _ if block.is_standard => self.position.segment == 0,
                segment => segment.is_some_and(|segment| !segment.is_silent()),
            };
            if is_signal {
                break;
            }
            self.wind_past_segment(model);
        }
        if self.position != start {
            self.position.next_edge = start.next_edge.map(|_| now);
        }
    }

    /// If a standard block is next, with enough of its pilot tone left for the ROM to catch it,
    /// winds to its first bit and returns its bytes.
    pub(in crate::machine::tape) fn wind_to_data(&mut self, model: Model) -> Option<Arc<[u8]>> {
        let DeckPosition { step, segment, item, repeat, .. } = self.position;
        let block = self.block_at(step).filter(|block| block.is_standard && segment == 0)?;
        let Segment::Pulses(lead_in) = block.signal.first()? else { return None };
        let pilot_left = match lead_in.get(item as usize..)? {
            [pilot, _, _] => pilot.count.saturating_sub(repeat),
            [.., pilot, _, _] => pilot.count,
            _ => 0,
        };
        if pilot_left < LEAST_PILOT {
            return None;
        }
        let bytes = block.bytes.clone()?;
        while let Some(Segment::Pulses(_)) = self.segment() {
            self.wind_past_segment(model);
        }
        Some(bytes)
    }

    /// Plays on from a block's byte `count`, as if a loader had just heard those before it.
    pub(in crate::machine::tape) fn play_on_after(&mut self, count: usize, now: u64) {
        self.position.item = 8 * count as u32;
        self.position.level_is_set &= count == 0;
        self.position.next_edge = Some(now);
        self.by_hand = false;
        self.last_heard = Some(now);
    }

    pub(in crate::machine::tape) fn next_pulse_is_high(&self) -> bool {
        !self.position.high
    }

    /// Takes note of what the ROM is listening for, and winds back to it if the tape has ended.
    pub(in crate::machine::tape) fn note_request(&mut self, request: Request, is_new: bool) {
        if self.rewinder.has_rewound {
            return;
        }
        self.rewinder.note(request, self.position.step);
        self.rewinder.may_rewind |= is_new || !self.is_at_end();
        if self.is_at_end()
            && std::mem::take(&mut self.rewinder.may_rewind)
            && let Some(step) = self.rewinder.find(request, self.blocks())
        {
            self.position = DeckPosition { step, ..DeckPosition::START };
            self.rewinder.has_rewound = true;
            self.by_hand = false;
        }
    }

    /// The segment must be a list of pulses, a stop, or a standard block's data.
    fn wind_past_segment(&mut self, model: Model) {
        let mut position = self.position;
        match self.segment() {
            None => return self.move_to(position.step + 1, 0),
            Some(Segment::Pulses(pulses) | Segment::Pause(pulses)) => {
                for pulse in pulses.iter().skip(position.item as usize) {
                    let left = pulse.count.saturating_sub(std::mem::take(&mut position.repeat));
                    // Of many pulses alike, only whether they are odd or even matters.
                    (0..left.min(2 - left % 2)).for_each(|_| position.begin_pulse(pulse.edge));
                }
            }
            Some(stop @ Segment::Stop { .. }) => {
                if stop.stops(model) && position.owes_an_edge() {
                    position.begin_pulse(Edge::Flip);
                }
            }
            // Each bit is two pulses, so only half a bit changes the level.
            Some(_) if position.pulse == 1 => position.begin_pulse(Edge::Flip),
            Some(_) => {}
        }
        self.position = position;
        self.move_to(position.step, position.segment + 1);
    }
}
