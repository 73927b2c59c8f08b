//! Sound as 16-bit PCM.

use std::io::{self, Seek, Write};

use hound::{SampleFormat, WavSpec, WavWriter};

pub const RATE: u32 = 44_100;
/// The format counts bytes in 32 bits, which is enough for 13 hours.
const MOST_SAMPLES: u32 = u32::MAX / 2 - RATE;

pub struct WavRecorder<W: Write + Seek>(WavWriter<W>);

impl<W: Write + Seek> WavRecorder<W> {
    pub fn new(output: W) -> io::Result<Self> {
        let spec = WavSpec {
            channels: 1,
            sample_rate: RATE,
            bits_per_sample: 16,
            sample_format: SampleFormat::Int,
        };
        WavWriter::new(output, spec).map(Self).map_err(io::Error::other)
    }

    pub fn add(&mut self, samples: &[f32]) -> io::Result<()> {
        if self.0.len() > MOST_SAMPLES {
            return Err(io::Error::other("a WAV file holds no more than 4 GiB"));
        }
        let mut writer = self.0.get_i16_writer(samples.len() as u32);
        samples
            .iter()
            .for_each(|sample| writer.write_sample((sample * f32::from(i16::MAX)).round() as i16));
        writer.flush().map_err(io::Error::other)
    }

    pub fn finish(self) -> io::Result<()> {
        self.0.finalize().map_err(io::Error::other)
    }
}
