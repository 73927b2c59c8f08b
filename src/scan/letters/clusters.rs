//! Gathering the cells that look alike, before it is known what they are.

use super::median;
use crate::scan::picture::{Glyph, Patch};
use crate::sorting::Sorting;

/// Far more than a typeface has letters. It bounds the time that a page of noise can take.
const MOST_CLUSTERS: usize = 400;

pub struct Cluster {
    /// The mean of its cells.
    pub glyph: Glyph,
    pub size: f32,
}

/// How much of a patch a glyph leaves unexplained, after bending to fit it.
pub fn rest(glyph: &Glyph, patch: &Patch) -> f32 {
    (patch.energy() - glyph.explains(patch) - glyph.bend_to(patch).1).max(0.0)
}

/// The few clusters that are nearest, each with what it leaves unexplained. The nearest is first.
pub fn nearest(clusters: &[Cluster], patch: &Patch, count: usize) -> Vec<(usize, f32)> {
    let sketch = patch.sketch();
    let mut fits: Vec<_> =
        clusters.iter().map(|it| it.glyph.roughly_explains(&sketch)).enumerate().collect();
    if fits.len() > count {
        fits.select_nth_unstable_by(count, |a, b| b.1.total_cmp(&a.1));
        fits.truncate(count);
    }
    fits.iter_mut().for_each(|(index, fit)| *fit = rest(&clusters[*index].glyph, patch));
    fits.order_by(|a, b| a.1.total_cmp(&b.1));
    fits
}

/// The clusters, and how much of a cell its own cluster usually leaves unexplained.
pub fn gather(patches: &[Patch]) -> (Vec<Cluster>, f32) {
    let single = |patch: &Patch| Cluster { glyph: Glyph::new(b'?', patch.clone()), size: 1.0 };
    // Most letters come twice among a hundred or two, and each of a pair has its own noise.
    let some: Vec<_> = patches.iter().step_by(patches.len() / 150 + 1).map(single).collect();
    let twins = some.iter().filter_map(|it| Some(nearest(&some, &it.glyph.patch, 4).get(1)?.1));
    let noise = 0.7 * median(twins.collect()) + 0.01;

    let mut clusters = Vec::new();
    for _ in 0..2 {
        let mut sums = vec![(Patch::BLANK, 0.0); clusters.len()];
        for patch in patches {
            // A large letter has more ink to vary.
            let allowed = 3.0 * noise * (0.4 + 0.6 * patch.energy() / 25.0);
            let index = match nearest(&clusters, patch, 3).first() {
                Some(&(index, rest)) if rest < allowed || clusters.len() >= MOST_CLUSTERS => index,
                _ => {
                    clusters.push(single(patch));
                    sums.push((Patch::BLANK, 0.0));
                    clusters.len() - 1
                }
            };
            sums[index].0.add(patch, 1.0);
            sums[index].1 += 1.0;
        }
        clusters = merged(sums, noise);
    }
    (clusters, noise)
}

/// The means of the sums, with those that differ by no more than their noise made one.
fn merged(mut sums: Vec<(Patch, f32)>, noise: f32) -> Vec<Cluster> {
    sums.order_by(|a, b| b.1.total_cmp(&a.1));
    let mut clusters: Vec<Cluster> = Vec::new();
    for (mut sum, mut size) in sums.into_iter().filter(|it| it.1 > 0.0) {
        let mean = sum.times(size.recip());
        let allowed = noise * (0.4 + 2.0 / size) * (0.4 + 0.6 * mean.energy() / 25.0);
        if let Some(&(index, rest)) = nearest(&clusters, &mean, 3).first()
            && rest < allowed
        {
            let other = clusters.remove(index);
            sum.add(&other.glyph.patch, other.size);
            size += other.size;
        }
        clusters.push(Cluster { glyph: Glyph::new(b'?', sum.times(size.recip())), size });
    }
    clusters
}
