//! A GIF or a WAV of a run, which grows by a frame at a time.

use std::fs::File;
use std::io::BufWriter;
use std::path::PathBuf;

use super::write::Spool;
use crate::driver::Driver;
use crate::error::Result;
use crate::formats::gif::GifRecorder;
use crate::formats::wav::{self, WavRecorder};
use crate::machine::{Exposure, Mixer, Picture};
use crate::player::Medium;

enum Recorder {
    Gif(Box<GifRecorder<BufWriter<File>>>),
    Wav(WavRecorder<BufWriter<File>>, Box<Mixer>),
}

pub struct Capture {
    pub medium: Medium,
    pub path: PathBuf,
    spool: Spool,
    recorder: Recorder,
}

impl Capture {
    /// Nothing is at `path` until it is finished.
    pub fn start(medium: Medium, path: PathBuf) -> Result<Self> {
        let spool = Spool::new(&path)?;
        let recorder = match medium {
            Medium::Gif => Recorder::Gif(GifRecorder::new(spool.writer()?).into()),
            Medium::Wav => {
                let recorder = spool.check(WavRecorder::new(spool.writer()?))?;
                Recorder::Wav(recorder, Mixer::new(wav::RATE).into())
            }
        };
        Ok(Self { medium, path, spool, recorder })
    }

    pub fn add_frame(&mut self, driver: &Driver) -> Result<()> {
        self.spool.check(match &mut self.recorder {
            Recorder::Gif(gif) => {
                gif.add(&Picture::of(driver.machine(), Exposure::Beam), driver.model())
            }
            Recorder::Wav(wav, mixer) => wav.add(mixer.mix(driver.machine(), 1.0)),
        })
    }

    /// The last picture is the one that people look at, so a GIF can be given a whole one.
    pub fn end_on(&mut self, driver: &Driver, exposure: Exposure) -> Result<()> {
        let Recorder::Gif(gif) = &mut self.recorder else { return Ok(()) };
        self.spool.check(gif.show(&Picture::of(driver.machine(), exposure), driver.model()))
    }

    pub fn finish(self) -> Result<PathBuf> {
        self.spool.check(match self.recorder {
            Recorder::Gif(gif) => gif.finish(),
            Recorder::Wav(wav, _) => wav.finish(),
        })?;
        self.spool.finish().map(|()| self.path)
    }
}
