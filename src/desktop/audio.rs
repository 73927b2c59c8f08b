//! The sound device. The picture is paced by the clock, and the sound is stretched by a few parts in
//! a thousand to keep a short, steady queue in front of a card that has a clock of its own.

#[cfg(feature = "audio")]
pub use device::Audio;

#[cfg(not(feature = "audio"))]
pub enum Audio {}

#[cfg(not(feature = "audio"))]
impl Audio {
    pub fn open() -> Result<Self, String> {
        Err("this typein was built without it".into())
    }

    pub fn play(
        &mut self,
        _: &crate::driver::Driver,
        _: crate::player::Sound,
    ) -> Result<(), String> {
        match *self {}
    }
}

#[cfg(feature = "audio")]
mod device {
    use std::num::NonZero;
    use std::sync::mpsc;
    use std::thread;
    use std::time::Duration;

    use rodio::cpal::BufferSize;
    use rodio::{ChannelCount, DeviceSinkBuilder, SampleRate, Source};
    use rtrb::{Consumer, Producer, RingBuffer};

    use crate::driver::Driver;
    use crate::machine::Mixer;
    use crate::player::Sound;

    /// Seconds of sound that should still be queued when a frame's is added, and the most allowed.
    const USUAL_QUEUE: f64 = 0.035;
    const LONGEST_QUEUE: f64 = 0.07;
    const DEVICE_BUFFER: u32 = 512;
    /// The most that the sound is stretched by, which is a seventeenth of a semitone.
    const MOST_STRETCH: f64 = 0.0035;
    /// Frames in a row for which the device takes nothing, before it is given up.
    const MOST_REFUSALS: u32 = 100;

    pub struct Audio {
        queue: Producer<f32>,
        mixer: Mixer,
        rate: f64,
        /// The queue's length in seconds, smoothed.
        level: f64,
        refusals: u32,
        /// The device's thread ends when this is dropped.
        _keep_open: mpsc::Sender<()>,
    }

    impl Audio {
        /// The device lives on a thread of its own, because opening or closing a sick one can hang.
        pub fn open() -> Result<Self, String> {
            silence_alsa();
            let (queue, samples) = RingBuffer::new(1 << 16);
            let ((answer, opened), (keep_open, closed)) = (mpsc::channel(), mpsc::channel::<()>());
            thread::spawn(move || {
                // The default callback prints every error, and a dead server gives them without end.
                let sink = DeviceSinkBuilder::from_default_device().and_then(|device| {
                    device
                        .with_buffer_size(BufferSize::Fixed(DEVICE_BUFFER))
                        .with_error_callback(|_| {})
                        .open_sink_or_fallback()
                });
                let Ok(mut sink) = sink else { return };
                sink.log_on_drop(false);
                let rate = sink.config().sample_rate();
                sink.mixer().add(Stream { samples, rate, last: 0.0 });
                let _ = answer.send(rate.get());
                let _ = closed.recv();
            });
            let rate = opened
                .recv_timeout(Duration::from_secs(3))
                .map_err(|_| "the default device cannot be opened")?;
            Ok(Self {
                queue,
                mixer: Mixer::new(rate),
                rate: rate.into(),
                level: USUAL_QUEUE,
                refusals: 0,
                _keep_open: keep_open,
            })
        }

        /// Queues the frame that `driver` has just completed. It fails when the device has died.
        pub fn play(&mut self, driver: &Driver, sound: Sound) -> Result<(), String> {
            let queued = (self.queue.buffer().capacity() - self.queue.slots()) as f64 / self.rate;
            self.level += (queued - self.level) / 25.0;
            let stretch = 1.0
                + (MOST_STRETCH * 4.0 * (1.0 - self.level / USUAL_QUEUE))
                    .clamp(-MOST_STRETCH, MOST_STRETCH);
            let samples = driver.mix(&mut self.mixer, stretch / sound.speed);
            if queued > LONGEST_QUEUE {
                self.refusals += 1;
                return if self.refusals < MOST_REFUSALS {
                    Ok(())
                } else {
                    Err("the sound device has stopped".into())
                };
            }
            self.refusals = 0;
            // After a pause or a stall, silence gives the queue its margin back.
            let margin = if queued == 0.0 { (USUAL_QUEUE * self.rate) as usize } else { 0 };
            for sample in std::iter::repeat_n(0.0, margin)
                .chain(samples.iter().map(|sample| sample * sound.level))
            {
                let _ = self.queue.push(sample);
            }
            Ok(())
        }
    }

    struct Stream {
        samples: Consumer<f32>,
        rate: SampleRate,
        last: f32,
    }

    impl Iterator for Stream {
        type Item = f32;

        /// Starved, it fades, since a jump to zero would click.
        fn next(&mut self) -> Option<f32> {
            self.last = self.samples.pop().unwrap_or(if self.last.abs() < 1e-5 {
                0.0
            } else {
                self.last * 0.99
            });
            Some(self.last)
        }
    }

    impl Source for Stream {
        fn current_span_len(&self) -> Option<usize> {
            None
        }

        fn channels(&self) -> ChannelCount {
            NonZero::<u16>::MIN
        }

        fn sample_rate(&self) -> SampleRate {
            self.rate
        }

        fn total_duration(&self) -> Option<Duration> {
            None
        }
    }

    /// ALSA prints its own complaints, eight lines of them for a missing card.
    #[cfg(target_os = "linux")]
    #[expect(unsafe_code)]
    fn silence_alsa() {
        use std::ffi::{c_char, c_int};
        type Handler = extern "C" fn(*const c_char, c_int, *const c_char, c_int, *const c_char);
        extern "C" fn ignore(
            _: *const c_char,
            _: c_int,
            _: *const c_char,
            _: c_int,
            _: *const c_char,
        ) {
        }
        unsafe extern "C" {
            fn snd_lib_error_set_handler(handler: Handler) -> c_int;
        }
        // SAFETY: the handler reads nothing, so the variable arguments after its five do no harm.
        unsafe { snd_lib_error_set_handler(ignore) };
    }

    #[cfg(not(target_os = "linux"))]
    fn silence_alsa() {}
}
