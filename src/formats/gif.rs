//! The picture as an animated GIF. Only what changes is stored.

use std::io::{self, Write};

use gif::{DisposalMethod, Encoder, Frame, Repeat};

use crate::machine::{PALETTE, Picture};

/// Bright black is black, which frees its index to mean "as before".
const UNCHANGED: u8 = 8;
/// In hundredths of a second. Viewers slow anything shorter right down.
const SHORTEST_DELAY: u64 = 2;
const LONGEST_DELAY: u64 = 60_000;
/// The last picture stays long enough to be read before the animation starts again.
const SHORTEST_LAST_DELAY: u64 = 200;

pub struct GifRecorder<W: Write> {
    encoder: Encoder<W>,
    written: Option<Picture>,
    /// A picture is held until the next one shows how long it lasts.
    pending: Option<Picture>,
    seconds: f64,
    hundredths_written: u64,
}

impl<W: Write> GifRecorder<W> {
    pub fn new(output: W) -> io::Result<Self> {
        let (width, height) = (Picture::WIDTH as u16, Picture::HEIGHT as u16);
        let mut encoder = Encoder::new(output, width, height, PALETTE.as_flattened())
            .map_err(io::Error::other)?;
        encoder.set_repeat(Repeat::Infinite).map_err(io::Error::other)?;
        Ok(Self { encoder, written: None, pending: None, seconds: 0.0, hundredths_written: 0 })
    }

    pub fn add(&mut self, picture: &Picture, seconds: f64) -> io::Result<()> {
        if self.pending.as_ref() != Some(picture) || self.delay() >= LONGEST_DELAY {
            if self.delay() >= SHORTEST_DELAY {
                self.write_pending(SHORTEST_DELAY)?;
            }
            self.pending = Some(picture.clone());
        }
        self.seconds += seconds;
        Ok(())
    }

    pub fn finish(mut self) -> io::Result<()> {
        self.write_pending(SHORTEST_LAST_DELAY)?;
        self.encoder.into_inner().map_err(io::Error::other)?.flush()
    }

    /// Rounding the total, not each delay, keeps the recording from drifting.
    fn delay(&self) -> u64 {
        ((self.seconds * 100.0).round() as u64).saturating_sub(self.hundredths_written)
    }

    fn write_pending(&mut self, least_delay: u64) -> io::Result<()> {
        let Some(picture) = self.pending.take() else { return Ok(()) };
        let index_at = |x: usize, y: usize| {
            let at = y * Picture::WIDTH + x;
            let is_same =
                self.written.as_ref().is_some_and(|old| old.pixels[at] == picture.pixels[at]);
            if is_same { UNCHANGED } else { picture.pixels[at] }
        };
        let extent = |length: usize, has_change: &dyn Fn(usize) -> bool| {
            let first = (0..length).find(|&at| has_change(at)).unwrap_or(0);
            first..(first..length).rfind(|&at| has_change(at)).unwrap_or(first) + 1
        };
        let rows =
            extent(Picture::HEIGHT, &|y| (0..Picture::WIDTH).any(|x| index_at(x, y) != UNCHANGED));
        let columns =
            extent(Picture::WIDTH, &|x| rows.clone().any(|y| index_at(x, y) != UNCHANGED));
        let delay = self.delay().max(least_delay);
        let frame = Frame {
            delay: delay as u16,
            dispose: DisposalMethod::Keep,
            transparent: Some(UNCHANGED),
            left: columns.start as u16,
            top: rows.start as u16,
            width: columns.len() as u16,
            height: rows.len() as u16,
            buffer: rows
                .flat_map(|y| columns.clone().map(move |x| (x, y)))
                .map(|(x, y)| index_at(x, y))
                .collect(),
            ..Frame::default()
        };
        self.hundredths_written += delay;
        self.written = Some(picture);
        self.encoder.write_frame(&frame).map_err(io::Error::other)
    }
}
