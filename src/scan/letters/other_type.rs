//! Reading type that we have never seen. Cells that look alike are one letter. Which letter is
//! first guessed from other typefaces, and then learnt from the keywords that it is found in.

use super::clusters::{self, Cluster};
use super::outline::costs_by_outline;
use super::{CODES, Column, Costs, NEVER, Print, cost_of_fit, sharpened};
use crate::scan::picture::{Face, Font, Glyph, Grid, Patch};
use crate::sorting::Sorting;

const SHARPNESS: f32 = 12.0;
const LOOK_ALIKES: [&[u8]; 2] = [b"O0", b"1lI"];
/// A shape that is less like any known letter than this may be none.
const LEAST_LIKENESS: f32 = 0.8;

/// The letters of one picture.
pub struct OtherType {
    /// For each cluster, by its looks alone; and whether it is like any letter at all.
    by_looks: Vec<(Costs, bool)>,
    /// For each cluster, with what has been learnt.
    names: Vec<Costs>,
    /// For each two clusters.
    bonds: Vec<Vec<f32>>,
    cells: Options,
}

impl OtherType {
    pub fn of(grids: &mut [Grid]) -> Self {
        // The page's own letters show where its cells are better than another typeface's can.
        let common = Gathered::of(grids).means.into_iter().filter(|it| it.1 > 2.0);
        let glyphs = common.map(|it| Glyph::new(b'a', it.0));
        let glyphs = [Glyph::new(b' ', Patch::BLANK)].into_iter().chain(glyphs).collect();
        let font = Font { face: Face::Other, glyphs, usual_likeness: 0.95 };
        grids.iter_mut().for_each(|grid| grid.refit(&font));

        let Gathered { clusters, noise, means, cells } = Gathered::of(grids);
        let looks = means.iter().map(|it| costs_by_outline(&it.0));
        let by_looks: Vec<_> =
            looks.map(|(costs, likeness)| (costs, likeness > LEAST_LIKENESS)).collect();
        let bonds = clusters
            .iter()
            .map(|ours| clusters.iter().map(|theirs| bond(ours, theirs, noise)).collect())
            .collect();
        // At first, looks count for less, so that the lines can try more names.
        Self {
            names: by_looks.iter().map(|it| it.0.map(|cost| 0.6 * cost)).collect(),
            bonds,
            by_looks,
            cells,
        }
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
            let is_unread = options[0].0.is_some_and(|cluster| !self.by_looks[cluster].1);
            (costs, if is_unread { Print::Unread } else { Print::Plain })
        };
        let mut column = Column::of(grid, picture, self.cells[index].iter().map(read));
        for (cell, options) in column.rows.iter_mut().flatten().zip(&self.cells[index]) {
            cell.cluster = options[0].0;
        }
        column
    }

    /// Each hint is a cluster, and what the rest of a line has against each code in one of its cells.
    pub fn learn(&mut self, hints: &[(usize, Costs)]) {
        /// Less than this only shows that one character is commoner than another.
        const LEAST_HINT: f32 = 0.8;
        const MOST_FROM_HINTS: f32 = 16.0;
        let mut against = vec![[0.0; CODES]; self.names.len()];
        for (cluster, costs) in hints {
            for (sum, cost) in against[*cluster].iter_mut().zip(costs) {
                *sum += (cost - LEAST_HINT).clamp(0.0, 8.0);
            }
        }
        let with_hints = |((looks, _), against): (&(Costs, bool), Costs)| {
            let against = from_least(against);
            // The root stops a slight leaning from adding up to a certainty.
            from_least(std::array::from_fn(|code| {
                looks[code] + (2.0 * (1.0 + against[code]).sqrt() - 2.0).min(MOST_FROM_HINTS)
            }))
        };
        let alone: Vec<Costs> = self.by_looks.iter().zip(against).map(with_hints).collect();

        // Two clusters that look alike are one letter, and two that do not are not.
        self.names = alone.clone();
        let shares = |names: &Costs| {
            let weights = names.map(|cost| (-cost).exp());
            let total: f32 = weights.iter().sum();
            weights.map(|weight| weight / total)
        };
        let mut beliefs: Vec<_> = self.names.iter().map(shares).collect();
        for ours in (0..alone.len()).cycle().take(3 * alone.len()) {
            let mut apart = [0.0_f32; CODES];
            let mut together = [0.0_f32; CODES];
            for (belief, &bond) in beliefs.iter().zip(&self.bonds[ours]) {
                for code in 0..CODES {
                    apart[code] = apart[code].max(belief[code] * bond);
                    together[code] = together[code].min(belief[code] * bond);
                }
            }
            self.names[ours] = from_least(std::array::from_fn(|code| {
                alone[ours][code] + apart[code] + together[code]
            }));
            beliefs[ours] = shares(&self.names[ours]);
        }
        // A cluster may hold two characters, such as O and 0, and a line must be able to say so.
        for (names, (looks, _)) in self.names.iter_mut().zip(&self.by_looks) {
            for (name, looks) in names.iter_mut().zip(looks) {
                *name = name.min(6.0 + looks);
            }
            for group in LOOK_ALIKES {
                if group.iter().any(|&code| names[usize::from(code)] == 0.0) {
                    for code in group.iter().map(|&code| usize::from(code)) {
                        names[code] = names[code].min(3.0 + looks[code]);
                    }
                }
            }
        }
    }
}

/// Of there being any character in a cell, and not a space. What shows through from the back of
/// the page has letters' shapes, but is never as dark.
fn ink_cost(patch: &Patch) -> f32 {
    const FAINTEST_MARK: f32 = 0.27;
    let darkest = patch.0.into_iter().fold(0.0, f32::max);
    // A black cell has been levelled, and has only its energy to show.
    let darkest = darkest.max(patch.energy().sqrt() / 10.0);
    (80.0 * (FAINTEST_MARK - darkest)).clamp(-NEVER, NEVER)
}

fn from_least(costs: Costs) -> Costs {
    let least = costs.into_iter().fold(f32::MAX, f32::min);
    costs.map(|cost| cost - least)
}

/// The cost to one cluster of having the same name as another. It is below 0 if they look alike.
fn bond(ours: &Cluster, theirs: &Cluster, noise: f32) -> f32 {
    if std::ptr::eq(ours, theirs) {
        return 0.0;
    }
    let by_chance = noise * (0.5 + ours.size.recip() + theirs.size.recip());
    let unlike = clusters::rest(&theirs.glyph, &ours.glyph.patch) / by_chance;
    // A cell or two that are odd must not take a name from a letter that is all over the page.
    let weight = theirs.size / (theirs.size + 0.5 + 0.1 * ours.size);
    weight * (5.0 * (unlike / 2.5).ln()).clamp(-6.0, 7.0)
}

/// For each cell of each grid, the clusters that it may be in, the likeliest first. None is a space.
type Options = Vec<Vec<Vec<(Option<usize>, f32)>>>;

struct Gathered {
    /// Of sharpened cells.
    clusters: Vec<Cluster>,
    noise: f32,
    /// For each cluster, the mean of its cells as they are, and how many they are.
    means: Vec<(Patch, f32)>,
    cells: Options,
}

impl Gathered {
    fn of(grids: &[Grid]) -> Self {
        let patches: Vec<_> = grids.iter().map(Grid::patches).collect();
        let cells = patches.iter().flatten().zip(grids.iter().flat_map(Grid::sure_cells));
        let inked = cells.filter(|(patch, is_sure)| *is_sure && ink_cost(patch) < 0.0);
        let (clusters, noise) =
            clusters::gather(&inked.map(|it| sharpened(it.0)).collect::<Vec<_>>());
        let mut means = vec![(Patch::BLANK, 0.0); clusters.len()];
        let mut options = |patch: &Patch| {
            let ink_cost = ink_cost(patch);
            let mut options = vec![(None, (-ink_cost).max(0.0))];
            let mut near = clusters::nearest(&clusters, &sharpened(patch), 6);
            // A cell is part of its own cluster, and must not count as evidence for itself.
            near.iter_mut().for_each(|(index, rest)| *rest += noise / clusters[*index].size);
            let least = near.iter().map(|it| it.1).fold(f32::MAX, f32::min);
            let cost = |rest| cost_of_fit(rest, least, noise, SHARPNESS) + ink_cost.max(0.0);
            options.extend(near.iter().map(|&(index, rest)| (Some(index), cost(rest))));
            options.order_by(|a, b| a.1.total_cmp(&b.1));
            if let Some(&(index, rest)) = near.first()
                && ink_cost < 0.0
                && rest < 8.0 * noise
            {
                let (mean, count) = &mut means[index];
                *count += 1.0;
                *mean = mean.times(1.0 - 1.0 / *count);
                mean.add(patch, 1.0 / *count);
            }
            options
        };
        let cells = patches.iter().map(|grid| grid.iter().map(&mut options).collect()).collect();
        Self { clusters, noise, means, cells }
    }
}
