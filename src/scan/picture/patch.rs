//! The ink in one cell, brought upright and to one size.

/// Two samples for each of the ROM's dots.
pub const SIDE: usize = 16;
const SAMPLES: usize = SIDE * SIDE;

/// Row by row. Paper is 0, and full ink is about 1.
#[derive(Clone)]
pub struct Patch(pub [f32; SAMPLES]);

impl Patch {
    pub const BLANK: Self = Self([0.0; SAMPLES]);

    pub fn from_fn(mut sample: impl FnMut(usize, usize) -> f32) -> Self {
        let mut patch = Self::BLANK;
        for (y, row) in patch.0.as_chunks_mut::<SIDE>().0.iter_mut().enumerate() {
            for (x, value) in row.iter_mut().enumerate() {
                *value = sample(x, y);
            }
        }
        patch
    }

    /// Past an edge is the edge's own value.
    #[inline]
    pub fn at(&self, x: isize, y: isize) -> f32 {
        let last = SIDE as isize - 1;
        self.0[y.clamp(0, last) as usize * SIDE + x.clamp(0, last) as usize]
    }

    /// Most of a scan's time is spent here. Separate sums let the processor work on several at once.
    pub fn dot(&self, other: &Self) -> f32 {
        let mut sums = [0.0; SIDE];
        for (ours, theirs) in self.0.as_chunks::<SIDE>().0.iter().zip(other.0.as_chunks::<SIDE>().0)
        {
            for x in 0..SIDE {
                sums[x] += ours[x] * theirs[x];
            }
        }
        sums.iter().sum()
    }

    pub fn energy(&self) -> f32 {
        self.dot(self)
    }

    /// 1 if they differ only in darkness.
    pub fn likeness(&self, other: &Self) -> f32 {
        self.dot(other) / (self.energy() * other.energy()).sqrt().max(1e-6)
    }

    pub fn add(&mut self, other: &Self, weight: f32) {
        for (ours, theirs) in self.0.iter_mut().zip(&other.0) {
            *ours += weight * theirs;
        }
    }

    pub fn times(&self, factor: f32) -> Self {
        let mut product = Self::BLANK;
        product.add(self, factor);
        product
    }

    /// By whole samples, to the right and down.
    pub fn shifted(&self, right: isize, down: isize) -> Self {
        Self::from_fn(|x, y| self.at(x as isize - right, y as isize - down))
    }

    /// How fast the ink grows to the right, and downward.
    pub fn slopes(&self) -> [Self; 2] {
        [(1, 0), (0, 1)].map(|(right, down)| {
            let mut slope = self.shifted(-right, -down).times(0.5);
            slope.add(&self.shifted(right, down), -0.5);
            slope
        })
    }

    pub fn blurred(&self) -> Self {
        let mut wide = Self::BLANK;
        for (to, row) in
            wide.0.as_chunks_mut::<SIDE>().0.iter_mut().zip(self.0.as_chunks::<SIDE>().0)
        {
            for x in 0..SIDE {
                to[x] = row[x.saturating_sub(1)] + 2.0 * row[x] + row[(x + 1).min(SIDE - 1)];
            }
        }
        let rows = wide.0.as_chunks::<SIDE>().0;
        Self::from_fn(|x, y| {
            (rows[y.saturating_sub(1)][x] + 2.0 * rows[y][x] + rows[(y + 1).min(SIDE - 1)][x])
                / 16.0
        })
    }

    /// Takes off most of the mean, so that a stain counts for little. Some is left, which is all
    /// that tells a black cell from a white one.
    pub fn levelled(mut self) -> Self {
        let lowering = 0.6 * self.0.iter().sum::<f32>() / SAMPLES as f32;
        self.0.iter_mut().for_each(|value| *value -= lowering);
        self
    }
}
