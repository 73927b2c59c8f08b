//! How long a contended access waits at each T-state of a frame.

use super::model::ModelRecord;

/// A power of two, so that a mask can stand in for a bounds check.
const LONGEST_FRAME: usize = 1 << 17;
/// The rows of internal T-states that have a table. Any other is made up of these.
const IDLE_ROWS: [u32; 3] = [5, 2, 1];

/// The wait of a memory access, and then the whole wait of each of `IDLE_ROWS`.
pub struct Waits(Box<[[u8; LONGEST_FRAME]; 1 + IDLE_ROWS.len()]>);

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
        let mut tables = vec![[0; LONGEST_FRAME]; line.len()];
        for (table, waits) in tables.iter_mut().zip(line) {
            for y in 0..PAPER_LINES {
                let paper = (start + y * model.timing.line) as usize;
                table[paper - LEAD..][..waits.len()].copy_from_slice(&waits);
            }
        }
        Self(tables.try_into().expect("there is a table for each kind of wait"))
    }

    #[inline(always)]
    pub fn at(&self, clock: u32) -> u32 {
        self.0[0][clock as usize % LONGEST_FRAME].into()
    }

    /// The clock after so many internal T-states, each of which can be held up.
    #[inline(always)]
    pub fn after_idle(&self, mut clock: u32, mut t_states: u32) -> u32 {
        for (table, row) in self.0[1..].iter().zip(IDLE_ROWS) {
            while t_states >= row {
                clock += row + u32::from(table[clock as usize % LONGEST_FRAME]);
                t_states -= row;
            }
        }
        clock
    }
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
