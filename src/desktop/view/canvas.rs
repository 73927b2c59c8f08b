//! Pixels, boxes and pictures.

use image::GrayImage;
use image::imageops::{self, FilterType};

use crate::machine::Picture;
use crate::player::Strip;

/// 0RGB.
pub type Colour = u32;
pub type Point = (i32, i32);
pub type Size = (i32, i32);

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Rect {
    pub x: i32,
    pub y: i32,
    pub width: i32,
    pub height: i32,
}

impl Rect {
    pub fn new((x, y): Point, (width, height): Size) -> Self {
        Self { x, y, width: width.max(0), height: height.max(0) }
    }

    pub fn right(self) -> i32 {
        self.x + self.width
    }

    pub fn bottom(self) -> i32 {
        self.y + self.height
    }

    pub fn contains(self, (x, y): Point) -> bool {
        (self.x..self.right()).contains(&x) && (self.y..self.bottom()).contains(&y)
    }

    pub fn inset(self, across: i32, down: i32) -> Self {
        Self::new(
            (self.x + across, self.y + down),
            (self.width - 2 * across, self.height - 2 * down),
        )
    }

    /// A box of this size in its middle.
    pub fn centred(self, size @ (width, height): Size) -> Self {
        Self::new((self.x + (self.width - width) / 2, self.y + (self.height - height) / 2), size)
    }

    /// Cuts a strip from its top, and returns that.
    pub fn take_top(&mut self, height: i32) -> Self {
        let strip = Self { height: height.clamp(0, self.height), ..*self };
        self.y = strip.bottom();
        self.height -= strip.height;
        strip
    }

    pub fn take_bottom(&mut self, height: i32) -> Self {
        let rest = self.take_top(self.height - height);
        std::mem::replace(self, rest)
    }

    pub fn take_left(&mut self, width: i32) -> Self {
        let strip = Self { width: width.clamp(0, self.width), ..*self };
        self.x = strip.right();
        self.width -= strip.width;
        strip
    }

    pub fn take_right(&mut self, width: i32) -> Self {
        let rest = self.take_left(self.width - width);
        std::mem::replace(self, rest)
    }
}

/// `share` is the second colour's, out of 256.
pub fn mix(first: Colour, second: Colour, share: u32) -> Colour {
    let part = |mask: u32| ((first & mask) * (256 - share) + (second & mask) * share) >> 8 & mask;
    part(0xFF_00FF) | part(0x00_FF00)
}

#[derive(Default)]
pub struct Canvas {
    pub pixels: Vec<Colour>,
    pub size: Size,
}

impl Canvas {
    pub fn reset(&mut self, size: Size, colour: Colour) {
        self.size = size;
        self.pixels.clear();
        self.pixels.resize((size.0 * size.1) as usize, colour);
    }

    /// The part of a row that is on the canvas.
    fn row(&mut self, x: i32, y: i32, width: i32) -> &mut [Colour] {
        let (canvas_width, canvas_height) = self.size;
        if !(0..canvas_height).contains(&y) || width <= 0 {
            return &mut [];
        }
        let [start, end] =
            [x, x + width].map(|x| (y * canvas_width + x.clamp(0, canvas_width)) as usize);
        &mut self.pixels[start..end]
    }

    pub fn fill(&mut self, rect: Rect, colour: Colour) {
        (rect.y..rect.bottom()).for_each(|y| self.row(rect.x, y, rect.width).fill(colour));
    }

    /// Lays a colour over a box, with `share` out of 256.
    pub fn tint(&mut self, rect: Rect, colour: Colour, share: u32) {
        for y in rect.y..rect.bottom() {
            self.row(rect.x, y, rect.width).iter_mut().for_each(|it| *it = mix(*it, colour, share));
        }
    }

    pub fn blend(&mut self, (x, y): Point, colour: Colour, share: u32) {
        self.row(x, y, 1).iter_mut().for_each(|pixel| *pixel = mix(*pixel, colour, share));
    }

    pub fn rounded(&mut self, rect: Rect, radius: i32, colour: Colour) {
        let radius = radius.min(rect.width / 2).min(rect.height / 2);
        self.fill(rect.inset(radius, 0), colour);
        self.fill(rect.inset(0, radius), colour);
        for (across, down) in (0..radius).flat_map(|x| (0..radius).map(move |y| (x, y))) {
            let distance = ((radius - across) as f32 - 0.5).hypot((radius - down) as f32 - 0.5);
            let share = (256.0 * (radius as f32 + 0.5 - distance).clamp(0.0, 1.0)) as u32;
            for x in [rect.x + across, rect.right() - 1 - across] {
                self.blend((x, rect.y + down), colour, share);
                self.blend((x, rect.bottom() - 1 - down), colour, share);
            }
        }
    }

    /// Pixels stay sharp and even at any size: only one that straddles two of the picture's is a blend.
    pub fn picture(&mut self, rect: Rect, picture: &Picture) {
        let columns = picture.pixels.len() / Picture::HEIGHT;
        let packed = |&[red, green, blue]: &[u8; 3]| Colour::from_be_bytes([0, red, green, blue]);
        let colours: Vec<_> = picture.palette.iter().map(packed).collect();
        let across: Vec<_> = sources(columns, rect.width).collect();
        let stretch = |y: usize, into: &mut Vec<Colour>| {
            let row = &picture.pixels[y * columns..][..columns];
            let colour = |x: usize| colours[usize::from(row[x])];
            into.clear();
            into.extend(across.iter().map(|&(x, share)| match share {
                0 => colour(x),
                _ => mix(colour(x), colour(x + 1), share),
            }));
        };
        let mut upper = Vec::new();
        let mut lower = Vec::new();
        let mut stretched = None;
        for (y, (source, share)) in (rect.y..).zip(sources(Picture::HEIGHT, rect.height)) {
            if stretched.replace(source) != Some(source) {
                stretch(source, &mut upper);
            }
            let row = self.row(rect.x, y, rect.width);
            row.copy_from_slice(&upper[..row.len()]);
            if share > 0 {
                stretch(source + 1, &mut lower);
                row.iter_mut()
                    .zip(&lower)
                    .for_each(|(pixel, &below)| *pixel = mix(*pixel, below, share));
            }
        }
    }

    pub fn strip(&mut self, rect: Rect, strip: &Strip) {
        let whole =
            GrayImage::from_raw(strip.width as u32, strip.height() as u32, strip.shades.clone());
        let [width, height] = [rect.width, rect.height].map(|it| it as u32);
        let resized =
            imageops::resize(&whole.unwrap_or_default(), width, height, FilterType::Triangle);
        for (x, y, shade) in resized.enumerate_pixels() {
            let point = (rect.x + x as i32, rect.y + y as i32);
            self.blend(point, Colour::from(shade[0]) * 0x01_0101, 256);
        }
    }

    /// A picture made smaller. Each pixel is the mean of sixteen, so that thin lines still show.
    pub fn thumbnail(&mut self, rect: Rect, picture: &Picture) {
        let mut large = Self::default();
        large.reset((4 * rect.width, 4 * rect.height), 0);
        large.picture(Rect::new((0, 0), large.size), picture);
        let mean =
            |four: [Colour; 4]| mix(mix(four[0], four[1], 128), mix(four[2], four[3], 128), 128);
        let narrow: Vec<_> = large.pixels.as_chunks().0.iter().copied().map(mean).collect();
        for (y, rows) in (rect.y..).zip(narrow.chunks(4 * rect.width.max(1) as usize)) {
            for (x, pixel) in self.row(rect.x, y, rect.width).iter_mut().enumerate() {
                *pixel = mean(std::array::from_fn(|row| rows[row * rect.width as usize + x]));
            }
        }
    }
}

/// For each of `length` pixels, the one of `count` that it begins in, and the next one's share of it.
fn sources(count: usize, length: i32) -> impl Iterator<Item = (usize, u32)> {
    let length = length as usize;
    (0..length).map(move |at| {
        let source = at * count / length;
        let beyond = ((at + 1) * count).saturating_sub((source + 1) * length);
        (source, (256 * beyond / count) as u32)
    })
}
