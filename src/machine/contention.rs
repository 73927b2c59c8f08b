//! How long a contended access waits at each T-state of a frame.

use std::ops::Range;

use super::model::ModelRecord;

/// A power of two, so that a mask can stand in for a bounds check.
const LONGEST_FRAME: usize = 1 << 17;
/// The rows of internal T-states that have a table. Any other is made up of these.
const IDLE_ROWS: [u32; 3] = [5, 2, 1];

/// A [`Stretch`] counts moments, not T-states of the frame. This is the moment at which it ends.
pub const END_MOMENT: u16 = 0x8000;
/// A table has this many empty entries before the frame's, so that any moment of any stretch is in it.
const BEFORE: usize = END_MOMENT as usize;
const TABLE: usize = BEFORE + LONGEST_FRAME;
/// In T-states, with no contention.
pub const LONGEST_INSTRUCTION: u32 = 23;

pub struct Waits {
    /// A table of the wait of a memory access, and then one for the whole wait of each of `IDLE_ROWS`.
    tables: Box<[u8; (1 + IDLE_ROWS.len()) * TABLE]>,
    /// An instruction that begins outside these T-states never waits.
    paper: Range<u32>,
}

/// Some T-states, in which either any instruction may wait or none does.
#[derive(Clone, Copy)]
pub struct Stretch<'a> {
    pub end: u32,
    pub may_wait: bool,
    /// The tables, from the entry for moment 0.
    tables: &'a [u8; IDLE_ROWS.len() * TABLE + 0x10000],
}

impl Waits {
    pub fn of(model: &ModelRecord, is_late: bool) -> Self {
        const PAPER_LINES: u32 = 192;
        const PAPER_T_STATES: usize = 128;
        // A row that begins just before the paper runs into it.
        const LEAD: usize = 8;
        let mut line = [[0; LEAD + PAPER_T_STATES]; 1 + IDLE_ROWS.len()];
        let [access, idle @ ..] = &mut line;
        access[LEAD..].as_chunks_mut().0.fill(model.contention.pattern);
        if !model.contention.is_memory_only {
            let pass = |clock, _| clock + access.get(clock).map_or(0, |&it| usize::from(it)) + 1;
            for (waits, row) in idle.iter_mut().zip(IDLE_ROWS) {
                *waits = std::array::from_fn(|at| ((0..row).fold(at, pass) - at) as u8 - row as u8);
            }
        }
        let start = model.contention.start + u32::from(is_late);
        let mut tables = vec![0; line.len() * TABLE];
        for (table, waits) in tables.chunks_mut(TABLE).zip(line) {
            for y in 0..PAPER_LINES {
                let paper = BEFORE + (start + y * model.timing.line) as usize;
                table[paper - LEAD..][..waits.len()].copy_from_slice(&waits);
            }
        }
        Self {
            tables: tables.try_into().expect("there is a table for each kind of wait"),
            paper: start.saturating_sub(LONGEST_INSTRUCTION)
                ..start + PAPER_LINES * model.timing.line,
        }
    }

    #[inline(always)]
    pub fn at(&self, clock: u32) -> u32 {
        self.tables[BEFORE + clock as usize % LONGEST_FRAME].into()
    }

    /// The clock after so many internal T-states, each of which can be held up.
    #[inline(always)]
    pub fn after_idle(&self, clock: u32, t_states: u32) -> u32 {
        let wait = |table: usize, after: u32| {
            self.tables[table * TABLE + BEFORE + (clock + after) as usize % LONGEST_FRAME]
        };
        clock + idle_time(t_states, wait)
    }

    /// The longest stretch that begins at `clock`, and goes no further than `limit`.
    #[inline(always)]
    pub fn stretch(&self, clock: u32, limit: u32) -> Stretch<'_> {
        let end = if clock < self.paper.start {
            limit.min(self.paper.start)
        } else if clock < self.paper.end {
            limit.min(self.paper.end)
        } else {
            limit
        };
        let tables = self.tables[end as usize..].first_chunk();
        Stretch {
            end,
            may_wait: self.paper.contains(&clock),
            tables: tables.expect("no frame is so long"),
        }
    }
}

impl Stretch<'_> {
    #[inline(always)]
    pub fn wait_at(self, moment: u16) -> u32 {
        self.tables[usize::from(moment)].into()
    }

    /// How long so many internal T-states take, if each can be held up.
    #[inline(always)]
    pub fn idle_time(self, moment: u16, t_states: u32) -> u32 {
        idle_time(t_states, |table, after| {
            self.tables[table * TABLE + usize::from(moment.wrapping_add(after as u16))]
        })
    }
}

/// `wait` looks in a table, so many T-states after the first.
#[inline(always)]
fn idle_time(mut t_states: u32, wait: impl Fn(usize, u32) -> u8) -> u32 {
    let mut time = 0;
    for (index, &row) in IDLE_ROWS.iter().enumerate() {
        while t_states >= row {
            time += row + u32::from(wait(1 + index, time));
            t_states -= row;
        }
    }
    time
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::machine::Model;

    #[test]
    fn a_row_of_internal_t_states_waits_as_they_would_one_by_one() {
        for model in Model::ALL {
            let waits = Waits::of(model.record(), false);
            let contention = &model.record().contention;
            let pass =
                |clock, _| clock + 1 + if contention.is_memory_only { 0 } else { waits.at(clock) };
            for clock in 0..model.timing().frame {
                for row in 1..=7 {
                    assert_eq!(waits.after_idle(clock, row), (0..row).fold(clock, pass), "{model}");
                }
            }
        }
    }
}
