//! A GIF or a WAV that the user starts and stops while playing.

use std::fs::File;
use std::io::BufWriter;
use std::path::PathBuf;

use crate::driver::Driver;
use crate::error::Result;
use crate::files::{self, Spool};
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
    /// It goes to a new file in the current folder.
    pub fn start(medium: Medium, stem: &str) -> Result<Self> {
        let extension = if medium == Medium::Gif { "gif" } else { "wav" };
        let path = files::write_new(stem, extension, &[])?;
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

    pub fn finish(self) -> Result<PathBuf> {
        self.spool.check(match self.recorder {
            Recorder::Gif(gif) => gif.finish(),
            Recorder::Wav(wav, _) => wav.finish(),
        })?;
        self.spool.finish().map(|()| self.path)
    }
}
