//! Reading type that we have never seen. Cells that look alike are one letter. Which letter is
//! first guessed from other typefaces, and then learnt from the keywords that it is found in.

use super::clusters::{self, Cluster};
use super::outline::costs_by_outline;
use super::{CODES, Column, Costs, NEVER, cost_of_fit};
use crate::scan::picture::{Face, Font, Glyph, Grid, Patch};

const SHARPNESS: f32 = 12.0;
/// A shape that is less like any known letter than this may be none.
const LEAST_LIKENESS: f32 = 0.8;

/// The letters of one picture.
pub struct OtherType {
    clusters: Vec<Cluster>,
    noise: f32,
    /// For each cluster, by its looks alone; and whether it is like any letter at all.
    by_looks: Vec<(Costs, bool)>,
    /// For each cluster, with what has been learnt.
    names: Vec<Costs>,
    /// For each cell of each grid, what it may be, the likeliest first. None is a space.
    cells: Vec<Vec<Vec<(Option<usize>, f32)>>>,
}

impl OtherType {
    pub fn of(grids: &mut [Grid]) -> Self {
        let gather = |grids: &[Grid]| {
            let patches: Vec<_> = grids.iter().map(|grid| grid.patches()).collect();
            let is_inked = |patch: &&Patch| grids[0].font.nearest(patch) != 0;
            let inked: Vec<_> = patches.iter().flatten().filter(is_inked).collect();
            let (clusters, noise) = clusters::gather(&inked);
            (clusters, noise, patches)
        };
        // The page's own letters show where its cells are better than another typeface's can.
        let common = gather(grids).0.into_iter().filter(|it| it.size > 2.0);
        let glyphs = common.map(|it| Glyph::new(b'?', it.glyph.patch.blurred()));
        let glyphs = [Glyph::new(b' ', Patch::BLANK)].into_iter().chain(glyphs).collect();
        let font = Font { face: Face::Other, glyphs };
        grids.iter_mut().for_each(|grid| grid.refit(&font));

        let (clusters, noise, patches) = gather(grids);
        let looks = clusters.iter().map(|it| costs_by_outline(&it.glyph.patch));
        let by_looks: Vec<_> =
            looks.map(|(costs, likeness)| (costs, likeness > LEAST_LIKENESS)).collect();
        let options = |patch: &Patch| {
            let near = clusters::nearest(&clusters, patch, 6).into_iter();
            // A cell is part of its own cluster, and must not count as evidence for itself.
            let near = near.map(|(index, rest)| (Some(index), rest + noise / clusters[index].size));
            let mut options: Vec<_> = near.chain([(None, 0.6 * patch.energy())]).collect();
            options.sort_by(|a, b| a.1.total_cmp(&b.1));
            let least = options[0].1;
            options.iter_mut().for_each(|it| it.1 = cost_of_fit(it.1, least, noise, SHARPNESS));
            options
        };
        let cells = patches.iter().map(|grid| grid.iter().map(options).collect()).collect();
        Self { names: by_looks.iter().map(|it| it.0).collect(), clusters, noise, by_looks, cells }
    }

    /// `index` counts the grids that it was made of.
    pub fn read(&self, index: usize, grid: &Grid, picture: usize) -> Column {
        let read = |options: &Vec<(Option<usize>, f32)>| {
            let mut costs = [NEVER; CODES];
            for &(cluster, fit) in options {
                let Some(cluster) = cluster else {
                    costs[usize::from(b' ')] = fit;
                    continue;
                };
                for (cost, name) in
                    costs.iter_mut().zip(self.names[cluster]).skip(usize::from(b'!'))
                {
                    *cost = cost.min(fit + name);
                }
            }
            (costs, options[0].0.is_some_and(|cluster| !self.by_looks[cluster].1))
        };
        let mut column = Column::of(grid, picture, self.cells[index].iter().map(read));
        for (cell, options) in column.rows.iter_mut().flatten().zip(&self.cells[index]) {
            cell.cluster = options[0].0;
        }
        column
    }

    /// Each vote is a cluster, the code that one of its cells has been read as, and how surely.
    pub fn learn(&mut self, votes: impl Iterator<Item = (usize, u8, f32)>) {
        let mut tallies = vec![[0.0; CODES]; self.clusters.len()];
        for (cluster, code, weight) in votes {
            tallies[cluster][usize::from(code)] += weight;
        }
        self.names = self.by_looks.iter().map(|it| it.0).collect();
        for code in usize::from(b'!')..CODES {
            // A few of a cluster's cells may have been forced to be something that they are not.
            let support = |cluster: usize| {
                let tally: &Costs = &tallies[cluster];
                tally[code] * tally[code] / tally.iter().sum::<f32>().max(1e-6)
            };
            let claim =
                |cluster: usize| 3.0 * support(cluster).ln_1p() - self.by_looks[cluster].0[code];
            let claimants = (0..self.clusters.len()).filter(|&it| support(it) > 0.05);
            let Some(owner) = claimants.max_by(|&a, &b| claim(a).total_cmp(&claim(b))) else {
                continue;
            };
            let sureness = 1.0 - (-support(owner)).exp();
            for (cluster, names) in self.names.iter_mut().enumerate() {
                // What looks like the owner is this letter, and what does not is not.
                let [ours, theirs] = [cluster, owner].map(|it| &self.clusters[it]);
                let by_chance = self.noise * (0.5 + ours.size.recip() + theirs.size.recip());
                let unlike = clusters::rest(&theirs.glyph, &ours.glyph.patch) / by_chance;
                let learnt = (5.0 * (unlike / 2.5).ln()).clamp(-6.0, 8.0);
                names[code] += sureness * learnt - 2.0 * support(cluster).ln_1p();
            }
        }
        for names in &mut self.names {
            let least = names.iter().copied().fold(f32::MAX, f32::min);
            names.iter_mut().for_each(|cost| *cost -= least);
        }
    }
}
