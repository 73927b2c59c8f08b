//! Places in a picture.

use crate::sorting::Sorting;
use std::ops::{Add, Mul, Sub};

/// In pixels, from the top left corner.
#[derive(Clone, Copy, Debug, Default)]
pub struct Point {
    pub x: f32,
    pub y: f32,
}

impl Point {
    #[inline]
    pub fn dot(self, other: Self) -> f32 {
        self.x * other.x + self.y * other.y
    }

    #[inline]
    pub fn length(self) -> f32 {
        self.dot(self).sqrt()
    }

    pub fn unit(self) -> Self {
        self * self.length().recip()
    }

    /// A quarter turn clockwise, which takes the direction of reading to that of the next row.
    pub fn turned(self) -> Self {
        Self { x: -self.y, y: self.x }
    }
}

impl Add for Point {
    type Output = Self;

    #[inline]
    fn add(self, other: Self) -> Self {
        Self { x: self.x + other.x, y: self.y + other.y }
    }
}

impl Sub for Point {
    type Output = Self;

    #[inline]
    fn sub(self, other: Self) -> Self {
        Self { x: self.x - other.x, y: self.y - other.y }
    }
}

impl Mul<f32> for Point {
    type Output = Self;

    #[inline]
    fn mul(self, factor: f32) -> Self {
        Self { x: self.x * factor, y: self.y * factor }
    }
}

/// Where one character's cell is. Each cell has its own, so that a page may be slanted or curled.
#[derive(Clone, Copy, Debug)]
pub struct Frame {
    pub centre: Point,
    /// To the next cell of the row.
    pub across: Point,
    /// From the cell's top edge to its bottom edge.
    pub down: Point,
    /// How dark a letter is here, beside the font's own.
    pub darkness: f32,
}

impl Frame {
    /// A point that is so many cells from the centre.
    #[inline]
    pub fn at(&self, across: f32, down: f32) -> Point {
        self.centre + self.across * across + self.down * down
    }

    pub fn moved(&self, across: f32, down: f32) -> Self {
        Self { centre: self.at(across, down), ..*self }
    }

    pub fn scaled(&self, factor: f32) -> Self {
        let Self { centre, across, down, darkness } = *self;
        Self { centre: centre * factor, across: across * factor, down: down * factor, darkness }
    }

    /// Whether a point is in the cell, or in the space between it and the next row.
    pub fn holds(&self, point: Point) -> bool {
        let is_within = |side: Point, reach: f32| {
            (point - self.centre).dot(side).abs() < reach * side.dot(side)
        };
        is_within(self.across, 0.6) && is_within(self.down, 0.7)
    }

    pub fn corners(&self) -> [Point; 4] {
        [self.at(-0.5, -0.5), self.at(0.5, -0.5), self.at(0.5, 0.5), self.at(-0.5, 0.5)]
    }
}

/// A rectangle of a picture that has been turned as its EXIF data says.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Area {
    pub x: u32,
    pub y: u32,
    pub width: u32,
    pub height: u32,
}

impl Area {
    /// The least that holds as much of these cells as is in a picture of this size.
    pub fn around(frames: impl IntoIterator<Item = Frame>, (width, height): (u32, u32)) -> Self {
        let corners: Vec<_> = frames.into_iter().flat_map(|frame| frame.corners()).collect();
        let span = |coordinate: fn(&Point) -> f32, limit: u32| {
            let values = corners.iter().map(|it| (coordinate(it).round() as u32).min(limit));
            let start = values.clone().min().unwrap_or(0);
            (start, values.max().unwrap_or(0) - start)
        };
        let (x, width) = span(|it| it.x, width);
        let (y, height) = span(|it| it.y, height);
        Self { x, y, width, height }
    }
}

/// The first of the evenly spaced points that come nearest to these, and the step from one to the next.
pub fn straight_line(points: &[Point]) -> (Point, Point) {
    let middle = (points.len() - 1) as f32 / 2.0;
    let mut sum = Point::default();
    let mut moment = Point::default();
    let mut spread = 0.0;
    for (at, &point) in points.iter().enumerate() {
        let arm = at as f32 - middle;
        sum = sum + point;
        moment = moment + (point - points[0]) * arm;
        spread += arm * arm;
    }
    let step = moment * spread.recip();
    (sum * (points.len() as f32).recip() - step * middle, step)
}

/// 0 if there are none.
pub fn median(mut values: Vec<f32>) -> f32 {
    values.order_by(f32::total_cmp);
    values.get(values.len() / 2).copied().unwrap_or(0.0)
}
