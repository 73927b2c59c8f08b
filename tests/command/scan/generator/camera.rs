//! From ink on paper to a picture, with all that a scanner or a phone does to it.

use std::io::Cursor;

use image::codecs::jpeg::JpegEncoder;
use image::imageops::{self, FilterType};
use image::{GrayImage, ImageFormat, Luma};

use super::Random;
use super::sheet::{CELL, Sheet};

pub struct Camera {
    /// The width of a character, in pixels. At 100 dots an inch, a magazine's is about 10.
    pub pitch: f32,
    /// In degrees.
    pub tilt: f32,
    /// How much nearer the right edge is than the left, and the foot than the head.
    pub slant: [f32; 2],
    /// How far the rows bow, as a share of the page's width.
    pub curl: f32,
    /// From 0 for black to 1 for white.
    pub paper: f32,
    pub ink: f32,
    /// How much light is lost across the page, and in a shadow with an edge.
    pub shading: f32,
    pub shadow: f32,
    pub show_through: f32,
    /// In pixels.
    pub blur: f32,
    pub noise: f32,
}

impl Camera {
    pub fn scanner(random: &mut Random) -> Self {
        let (paper, ink) =
            random.pick(&[(0.95, 0.1), (0.8, 0.2), (0.6, 0.1), (0.9, 0.35), (0.15, 0.85)]);
        Self {
            pitch: random.pick(&[9.0, 10.0, 12.0, 15.0, 20.0, 30.0]),
            tilt: random.between(-2.5, 2.5),
            slant: [0.0; 2],
            curl: 0.0,
            paper,
            ink,
            shading: 0.0,
            shadow: 0.0,
            show_through: random.between(0.0, 0.25),
            blur: 0.45,
            noise: random.between(0.01, 0.03),
        }
    }

    pub fn phone(random: &mut Random) -> Self {
        let pitch = random.between(15.0, 28.0);
        Self {
            pitch,
            tilt: random.between(-10.0, 10.0),
            slant: [random.between(-0.2, 0.2), random.between(-0.25, 0.25)],
            curl: random.between(-0.015, 0.015),
            shading: random.between(0.1, 0.45),
            shadow: random.pick(&[0.0, 0.3]),
            blur: random.between(0.6, pitch / 14.0),
            ..Self::scanner(random)
        }
    }

    pub fn take(&self, sheet: &Sheet, random: &mut Random) -> GrayImage {
        let [width, height] =
            [sheet.ink.width(), sheet.ink.height()].map(|it| it as f32 * self.pitch / CELL as f32);
        let front = imageops::resize(&sheet.ink, width as u32, height as u32, FilterType::Triangle);
        let front = imageops::blur(&front, self.blur);
        let back = imageops::blur(&imageops::flip_horizontal(&front), self.pitch / 10.0);
        let ink_at = |image: &GrayImage, x, y| {
            imageops::interpolate_bilinear(image, x, y).map(|it| f32::from(it[0]) / 255.0)
        };

        let (sine, cosine) = self.tilt.to_radians().sin_cos();
        let size = width.max(height);
        let room = size * (sine.abs() + 0.3 * (self.slant[0].abs() + self.slant[1].abs()));
        let phase = random.between(0.0, 6.0);
        GrayImage::from_fn((width + room) as u32, (height + room) as u32, |x, y| {
            let right = x as f32 - (width + room) / 2.0;
            let down = y as f32 - (height + room) / 2.0;
            let nearness = 1.0 + (self.slant[0] * right + self.slant[1] * down) / size;
            let x = (right * cosine + down * sine) / nearness + width / 2.0;
            let y = (down * cosine - right * sine) / nearness + height / 2.0;
            let y = y + self.curl * width * (4.0 * x / width + phase).sin() * (0.5 + y / height);

            let behind = ink_at(&back, x, y + 0.4 * self.pitch).unwrap_or(0.0);
            let cover = ink_at(&front, x, y).map(|it| it.max(self.show_through * behind));
            let shade = cover.map_or(0.3, |cover| self.paper + (self.ink - self.paper) * cover);
            let in_shadow = 0.5 + 0.5 * ((right + 0.4 * down) / (2.0 * self.pitch)).tanh();
            let light = (1.0 - self.shading * (0.5 + 0.5 * (down - 0.5 * right) / size))
                * (1.0 - self.shadow * in_shadow);
            let noise = self.noise * (random.between(-1.2, 1.2) + random.between(-1.2, 1.2));
            Luma([(255.0 * (shade * light + noise)) as u8])
        })
    }
}

/// As an emulator saves it, in one of the Spectrum's colours, with or without a border.
pub fn capture(screen: &Sheet, random: &mut Random) -> GrayImage {
    let (paper, ink, border) =
        random.pick(&[(205, 0, 205), (0, 205, 0), (255, 0, 24), (24, 230, 120)]);
    let edge = random.pick(&[0, 32]);
    let picture = GrayImage::from_fn(256 + 2 * edge, 192 + 2 * edge, |x, y| {
        let [x, y] = [x, y].map(|it| it.wrapping_sub(edge).saturating_mul(CELL / 8));
        Luma([screen
            .ink
            .get_pixel_checked(x, y)
            .map_or(border, |it| if it[0] > 0 { ink } else { paper })])
    });
    let (zoom, filter) = random.pick(&[
        (1.0, FilterType::Nearest),
        (2.0, FilterType::Nearest),
        (3.0, FilterType::Nearest),
        (2.5, FilterType::Triangle),
    ]);
    let [width, height] = [picture.width(), picture.height()].map(|it| (it as f32 * zoom) as u32);
    imageops::resize(&picture, width, height, filter)
}

pub fn png(picture: &GrayImage) -> Vec<u8> {
    let mut file = Cursor::new(Vec::new());
    picture.write_to(&mut file, ImageFormat::Png).unwrap();
    file.into_inner()
}

pub fn jpeg(picture: &GrayImage) -> Vec<u8> {
    let mut file = Vec::new();
    JpegEncoder::new_with_quality(&mut file, 80).encode_image(picture).unwrap();
    file
}
