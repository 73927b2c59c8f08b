//! How long a contended access waits at each T-state of a frame.

use super::model::ModelRecord;

pub struct Waits {
    /// The length is a power of two, so that a mask can stand in for a bounds check.
    table: [u8; 1 << 17],
    is_memory_only: bool,
}

impl Waits {
    pub fn of(model: &ModelRecord) -> Self {
        const PAPER_LINES: u32 = 192;
        const PAPER_T_STATES: usize = 128;
        let mut table = [0; 1 << 17];
        for line in 0..PAPER_LINES {
            let start = (model.contention.start + line * model.timing.line) as usize;
            table[start..][..PAPER_T_STATES].as_chunks_mut().0.fill(model.contention.pattern);
        }
        Self { table, is_memory_only: model.contention.is_memory_only }
    }

    #[inline(always)]
    pub fn at(&self, clock: u32) -> u32 {
        self.table[clock as usize % self.table.len()].into()
    }

    /// The clock after so many internal T-states, each of which can be held up.
    #[cold]
    #[inline(never)]
    pub fn after_idle(&self, clock: u32, t_states: u32) -> u32 {
        if self.is_memory_only {
            return clock + t_states;
        }
        (0..t_states).fold(clock, |clock, _| clock + self.at(clock) + 1)
    }
}
