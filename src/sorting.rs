//! A stable sort that is compiled once. The standard one is compiled again for every call, and those
//! copies were a large part of a release build.

use std::cmp::Ordering;

pub trait Sorting<T> {
    fn order_by(&mut self, compare: impl Fn(&T, &T) -> Ordering);

    fn order_by_key<K: Ord>(&mut self, key: impl Fn(&T) -> K) {
        self.order_by(|a, b| key(a).cmp(&key(b)));
    }
}

impl<T> Sorting<T> for [T] {
    fn order_by(&mut self, compare: impl Fn(&T, &T) -> Ordering) {
        for (a, b) in swaps(self.len(), &|a, b| compare(&self[a], &self[b])) {
            self.swap(a, b);
        }
    }
}

/// Those that put so many items in order.
#[inline(never)]
fn swaps(count: usize, compare: &dyn Fn(usize, usize) -> Ordering) -> Vec<(usize, usize)> {
    let mut swaps = Vec::new();
    if (1..count).all(|at| compare(at - 1, at).is_le()) {
        return swaps;
    }
    // For each place, where its item comes from. Each cycle of those is followed once.
    let mut sources: Vec<_> = (0..count).collect();
    sources.sort_by(|&a, &b| compare(a, b));
    for start in 0..count {
        let mut place = start;
        while sources[place] != start {
            let source = std::mem::replace(&mut sources[place], place);
            swaps.push((place, source));
            place = source;
        }
        sources[place] = place;
    }
    swaps
}

#[cfg(test)]
mod tests {
    use super::Sorting;
    use crate::test_support::seeded;

    proptest::proptest! {
        #![proptest_config(seeded(64))]

        #[test]
        fn it_agrees_with_the_standard_sort(mut ours: Vec<(u8, u8)>) {
            let mut standard = ours.clone();
            standard.sort_by_key(|it| it.0 % 8);
            ours.order_by_key(|it| it.0 % 8);
            assert_eq!(ours, standard);
        }
    }
}
