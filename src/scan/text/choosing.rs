//! Choosing among a line's readings by all that is known, and keeping those that come close.

use super::decoding::{Lattice, Reading};
use super::joining::Printed;
use super::known::Known;
use super::trouble::{FORCED, Trouble, troubles};
use super::verdict::{Judges, Verdict};
use crate::scan::letters::Cell;
use crate::sorting::Sorting;

/// Another reading that costs less than this much more is a doubt.
const CLOSE: f32 = 4.5;
const REFUSED: f32 = 11.0;
/// Other readings of a line are tried until this many cells have been read.
const MOST_CELLS_RETRIED: usize = 30_000;

pub struct Chosen {
    pub printed: Printed,
    pub reading: Reading,
    /// As the ROM would store it. None if it refuses the line.
    pub stored: Option<Vec<u8>>,
}

#[derive(Default)]
struct Chooser {
    judges: Judges,
    known: Known,
}

pub fn choose(lines: Vec<Printed>) -> Vec<Chosen> {
    let mut chooser = Chooser::default();
    let lattices: Vec<_> = lines.iter().map(|line| Lattice::of(&line.cells)).collect();
    let mut readings: Vec<_> = lattices.iter().map(Lattice::likeliest).collect();
    readings.iter().for_each(|reading| chooser.count(reading, 1));
    let mut others = vec![Vec::new(); lines.len()];
    // The second round has the first one's corrections to go by.
    for _ in 0..2 {
        chooser.known.survey(&readings);
        for (at, (line, lattice)) in lines.iter().zip(&lattices).enumerate() {
            // After a break, another program may begin.
            let out_of_order = |at: usize| if lines[at].follows_break { 3.0 } else { 10.0 };
            chooser.known.neighbours = [
                at.checked_sub(1).map(|before| (readings[before].number, out_of_order(at))),
                readings.get(at + 1).map(|after| (after.number, out_of_order(at + 1))),
            ];
            // A letter that has been learnt wrongly is wrong in every line, so they prove little by agreeing.
            let is_learnt = line.cells.iter().any(|it| it.cluster.is_some());
            chooser.known.strange_name = if is_learnt { 0.6 } else { 2.5 };
            chooser.count(&readings[at], -1);
            (readings[at], others[at]) = chooser.best(lattice, &line.cells);
            chooser.count(&readings[at], 1);
        }
    }
    let all = lines.into_iter().zip(readings).zip(others);
    all.map(|((printed, reading), others)| chooser.finish(printed, reading, &others)).collect()
}

impl Chooser {
    fn count(&mut self, reading: &Reading, change: i32) {
        self.known.count(self.judges.symbols(&reading.bytes), change);
    }

    /// The best reading, and those that come close to it, the closest first.
    fn best(&mut self, lattice: &Lattice, cells: &[Cell]) -> (Reading, Vec<Reading>) {
        let (best, others) = self.search(lattice, Vec::new());
        let is_added =
            |&at: &usize| cells[at].cost(b' ') == 0.0 && cells[at].cost(best.codes[at]) > FORCED;
        let spaces: Vec<_> = (0..cells.len()).filter(is_added).map(|at| (at, b' ')).collect();
        // A mark that the page does not show is supplied only if that mends the line.
        if !spaces.is_empty() && matches!(self.judges.verdict(&best.bytes), Verdict::Refused(_)) {
            return self.search(lattice, spaces);
        }
        (best, others)
    }

    /// Fixes one more cell at a time, for as long as that helps.
    fn search(
        &mut self,
        lattice: &Lattice,
        mut fixed: Vec<(usize, u8)>,
    ) -> (Reading, Vec<Reading>) {
        let mut best = lattice.read(&fixed).unwrap_or_else(|| lattice.likeliest());
        let mut least = self.cost(&best);
        let mut tries = MOST_CELLS_RETRIED / best.codes.len();
        loop {
            let mut changes = Vec::new();
            for (at, costs) in lattice.costs_with(&fixed).into_iter().enumerate() {
                let near = (0..=u8::MAX)
                    .zip(costs)
                    .filter(|&(code, cost)| code != best.codes[at] && cost < least + CLOSE);
                changes.extend(near.map(|(code, cost)| (cost, at, code)));
            }
            changes.order_by(|a, b| a.0.total_cmp(&b.0));
            changes.truncate(tries / 2);
            tries -= changes.len();

            let mut others = Vec::new();
            for (_, at, code) in changes {
                if let Some(other) = lattice.read(&[&fixed[..], &[(at, code)]].concat()) {
                    others.push((self.cost(&other), other, (at, code)));
                }
            }
            others.order_by(|a, b| a.0.total_cmp(&b.0));
            others.retain(|it| it.0 < least + CLOSE);
            if others.first().is_none_or(|it| it.0 >= least) || tries < 8 {
                return (best, others.into_iter().map(|it| it.1).collect());
            }
            let change;
            (least, best, change) = others.swap_remove(0);
            fixed.push(change);
        }
    }

    /// By its looks and its grammar, the ROM, and the rest of the listing.
    fn cost(&mut self, reading: &Reading) -> f32 {
        let refusal = match self.judges.verdict(&reading.bytes) {
            // Getting further is better, so that two faults in a line can be mended one at a time.
            Verdict::Refused(share) => REFUSED + 3.0 * (1.0 - share),
            _ => 0.0,
        };
        reading.cost + refusal + self.known.cost(reading, &self.judges.symbols(&reading.bytes))
    }

    fn finish(&mut self, mut printed: Printed, reading: Reading, others: &[Reading]) -> Chosen {
        printed.troubles.extend(troubles(&printed.cells, &reading, others));
        let mut stored = None;
        match self.judges.verdict(&reading.bytes) {
            Verdict::Accepted(bytes) => stored = Some(bytes),
            Verdict::Refused(_) => printed.troubles.push((0, Trouble::Refused)),
            Verdict::Unjudged => {}
        }
        Chosen { printed, reading, stored }
    }
}
