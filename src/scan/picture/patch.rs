//! The ink in one cell, brought upright and to one size.

/// Two samples for each of the ROM's dots.
pub const SIDE: usize = 16;
const SAMPLES: usize = SIDE * SIDE;

/// Row by row. Paper is 0, and full ink is about 1.
#[derive(Clone)]
pub struct Patch(pub [f32; SAMPLES]);

pub type Sketch = [f32; SAMPLES / 4];

impl Patch {
    pub const BLANK: Self = Self([0.0; SAMPLES]);

    #[inline]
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

    pub fn dot(&self, other: &Self) -> f32 {
        dot(&self.0, &other.0)
    }

    /// At half the size, which is enough to find the likeliest glyph by, and four times as quick.
    pub fn sketch(&self) -> Sketch {
        let mut sketch = [0.0; SAMPLES / 4];
        for (at, sum) in sketch.iter_mut().enumerate() {
            let first = at / (SIDE / 2) * 2 * SIDE + at % (SIDE / 2) * 2;
            let below = first + SIDE;
            *sum = 0.5 * (self.0[first] + self.0[first + 1] + self.0[below] + self.0[below + 1]);
        }
        sketch
    }

    pub fn energy(&self) -> f32 {
        self.dot(self)
    }

    /// Their correlation, which is 1 if they differ only in darkness.
    pub fn likeness(&self, other: &Self) -> f32 {
        self.standardised().dot(&other.standardised())
    }

    /// With a mean of 0 and an energy of 1.
    pub fn standardised(&self) -> Self {
        let mean = self.mean();
        let scale = (self.energy() - mean * mean * SAMPLES as f32).max(1e-4).sqrt().recip();
        Self::from_fn(|x, y| (self.0[y * SIDE + x] - mean) * scale)
    }

    fn mean(&self) -> f32 {
        dot(&self.0, &[1.0; SAMPLES]) / SAMPLES as f32
    }

    pub fn add(&mut self, other: &Self, weight: f32) {
        for at in 0..SAMPLES {
            self.0[at] += weight * other.0[at];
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
        let mix = |before: f32, middle: f32, after: f32| 0.25 * (before + after) + 0.5 * middle;
        let last = SIDE - 1;
        let at = |patch: &Self, x: usize, y: usize| patch.0[y * SIDE + x];
        let wide = Self::from_fn(|x, y| {
            mix(at(self, x.max(1) - 1, y), at(self, x, y), at(self, last.min(x + 1), y))
        });
        Self::from_fn(|x, y| {
            mix(at(&wide, x, y.max(1) - 1), at(&wide, x, y), at(&wide, x, last.min(y + 1)))
        })
    }

    /// Takes off some of the least ink and of the mean, so that a stain counts for little. The rest
    /// is all that tells a black cell from a white one.
    pub fn levelled(mut self) -> Self {
        let mut least = 0.3;
        for &value in &self.0 {
            least = if value < least { value } else { least };
        }
        let lowering = 0.5 * (least + self.mean());
        self.0.iter_mut().for_each(|value| *value -= lowering);
        self
    }
}

/// Most of a scan's time is spent here. Separate sums let the processor work on several at once.
#[inline]
pub fn dot<const LENGTH: usize>(ours: &[f32; LENGTH], theirs: &[f32; LENGTH]) -> f32 {
    let mut sums = [0.0; SIDE];
    for row in 0..LENGTH / SIDE {
        for x in 0..SIDE {
            sums[x] += ours[row * SIDE + x] * theirs[row * SIDE + x];
        }
    }
    let four = |x: usize| (sums[x] + sums[x + 4]) + (sums[x + 8] + sums[x + 12]);
    (four(0) + four(2)) + (four(1) + four(3))
}
