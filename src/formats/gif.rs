//! The picture as an animated GIF. Only what changes is stored.

use std::io::{self, Write};

use gif::{DisposalMethod, Encoder, Frame, Repeat};

use crate::machine::{Model, PALETTE, Picture};

/// Bright black is black, which frees its index to mean "as before".
const UNCHANGED: u8 = 8;
/// In hundredths of a second. Viewers slow anything shorter right down.
const SHORTEST_DELAY: u64 = 2;
const LONGEST_DELAY: u64 = 60_000;
/// The last picture stays long enough to be read before the animation starts again.
const SHORTEST_LAST_DELAY: u64 = 200;

pub struct GifRecorder<W: Write> {
    output: W,
    /// It begins with the first picture, whose machine decides the size.
    encoder: Option<Encoder<Vec<u8>>>,
    /// How many of its pixels, each way, make one of a Spectrum's.
    density: usize,
    written: Option<Picture>,
    /// A picture is held until the next one shows how long it lasts.
    pending: Option<Picture>,
    seconds: f64,
    hundredths_written: u64,
}

impl<W: Write> GifRecorder<W> {
    pub fn new(output: W) -> Self {
        Self {
            output,
            encoder: None,
            density: 1,
            written: None,
            pending: None,
            seconds: 0.0,
            hundredths_written: 0,
        }
    }

    /// Adds one frame. A model that has a high resolution is recorded at twice the size throughout.
    pub fn add(&mut self, picture: &Picture, model: Model) -> io::Result<()> {
        self.show(picture, model)?;
        self.seconds += 1.0 / model.frames_per_second();
        Ok(())
    }

    /// Puts a picture up, and lets no time pass.
    pub fn show(&mut self, picture: &Picture, model: Model) -> io::Result<()> {
        if self.encoder.is_none() {
            self.density = if model.has_timex_video() { 2 } else { 1 };
            let [width, height] =
                [Picture::WIDTH, Picture::HEIGHT].map(|it| (it * self.density) as u16);
            let encoder = Encoder::new(Vec::new(), width, height, PALETTE.as_flattened());
            let encoder = self.encoder.insert(encoder.map_err(io::Error::other)?);
            encoder.set_repeat(Repeat::Infinite).map_err(io::Error::other)?;
        }
        if self.pending.as_ref() != Some(picture) || self.delay() >= LONGEST_DELAY {
            if self.delay() >= SHORTEST_DELAY {
                self.write_pending(SHORTEST_DELAY)?;
            }
            self.pending = Some(picture.clone());
        }
        Ok(())
    }

    pub fn finish(mut self) -> io::Result<()> {
        if self.encoder.is_none() {
            self.show(&Picture::blank(), Model::Spectrum48)?;
        }
        self.write_pending(SHORTEST_LAST_DELAY)?;
        let end = self.encoder.map(Encoder::into_inner).transpose().map_err(io::Error::other)?;
        self.output.write_all(&end.unwrap_or_default())?;
        self.output.flush()
    }

    /// Rounding the total, not each delay, keeps the recording from drifting.
    fn delay(&self) -> u64 {
        ((self.seconds * 100.0).round() as u64).saturating_sub(self.hundredths_written)
    }

    fn write_pending(&mut self, least_delay: u64) -> io::Result<()> {
        let Some(picture) = self.pending.take() else { return Ok(()) };
        let picture = picture.at_density(self.density);
        let width = picture.width();
        let height = Picture::HEIGHT * self.density;
        // A picture with colours of its own may have no index to spare, so all that lies between its
        // changes is stored too.
        let is_usual = *picture.palette == PALETTE;
        self.written.take_if(|old| old.palette != picture.palette);
        let place = |x: usize, y: usize| y / self.density * width + x;
        let is_new = |at: usize| {
            self.written.as_ref().is_none_or(|old| old.pixels[at] != picture.pixels[at])
        };
        let extent = |length: usize, has_change: &dyn Fn(usize) -> bool| {
            let first = (0..length).find(|&at| has_change(at)).unwrap_or(0);
            first..(first..length).rfind(|&at| has_change(at)).unwrap_or(first) + 1
        };
        let rows = extent(height, &|y| (0..width).any(|x| is_new(place(x, y))));
        let columns = extent(width, &|x| rows.clone().any(|y| is_new(place(x, y))));
        let delay = self.delay().max(least_delay);
        let frame = Frame {
            delay: delay as u16,
            dispose: DisposalMethod::Keep,
            transparent: is_usual.then_some(UNCHANGED),
            palette: (!is_usual).then(|| picture.palette.as_flattened().into()),
            left: columns.start as u16,
            top: rows.start as u16,
            width: columns.len() as u16,
            height: rows.len() as u16,
            buffer: rows
                .flat_map(|y| columns.clone().map(move |x| place(x, y)))
                .map(|at| if is_usual && !is_new(at) { UNCHANGED } else { picture.pixels[at] })
                .collect(),
            ..Frame::default()
        };
        self.hundredths_written += delay;
        self.written = Some(picture);
        self.encoder.iter_mut().try_for_each(|encoder| {
            encoder.write_frame(&frame).map_err(io::Error::other)?;
            self.output.write_all(&std::mem::take(encoder.get_mut()))
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_picture_keeps_its_own_palette() {
        let own = Picture { palette: vec![[1, 2, 3]; 64].into(), ..Picture::blank() };
        let mut file = Vec::new();
        let mut recorder = GifRecorder::new(&mut file);
        for picture in [&Picture::blank(), &own, &Picture::blank()] {
            (0..5).for_each(|_| recorder.add(picture, Model::Spectrum48).unwrap());
        }
        recorder.finish().unwrap();
        let mut options = gif::DecodeOptions::new();
        options.set_color_output(gif::ColorOutput::RGBA);
        let frames = options.read_info(&file[..]).unwrap().into_iter();
        let last_pixels: Vec<_> =
            frames.map(|it| *it.unwrap().buffer.last_chunk().unwrap()).collect();
        assert_eq!(last_pixels, [[0, 0, 0, 255], [1, 2, 3, 255], [0, 0, 0, 255]]);
        assert_eq!(own.rgb()[..3], [1, 2, 3]);
    }
}
