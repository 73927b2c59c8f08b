//! The sound device. The picture is paced by the clock, and the sound is stretched by a few parts in
//! a thousand to keep a short, steady queue in front of a card that has a clock of its own.
//!
//! The device lives on a thread of its own, because opening or closing a sick one can hang. When it
//! stalls, goes or stops being the default, another thread opens whatever is the default then.

use std::num::NonZero;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use rodio::cpal::traits::{DeviceTrait, HostTrait};
use rodio::cpal::{self, BufferSize};
use rodio::{ChannelCount, DeviceSinkBuilder, SampleRate, Source};
use rtrb::{Consumer, Producer, RingBuffer};

use crate::driver::Driver;
use crate::machine::{Ear, Mixer, Stereo};
use crate::player::Sound;

/// Seconds of sound that should still be queued when a frame's is added, and the most allowed.
const USUAL_QUEUE: f64 = 0.035;
const LONGEST_QUEUE: f64 = 0.07;
const DEVICE_BUFFER: u32 = 512;
/// The most that the sound is stretched by, which is a seventeenth of a semitone.
const MOST_STRETCH: f64 = 0.0035;
/// Frames in a row for which the device takes nothing, before it is given up.
const MOST_REFUSALS: u32 = 50;
/// How often to look for a device, or for another default.
const SEARCH_INTERVAL: Duration = Duration::from_secs(2);
/// A device that hangs every thread must not use up the system's.
const MOST_THREADS: usize = 4;

pub struct Audio {
    output: Option<Output>,
    /// The latest thread's answer.
    opened: Receiver<Output>,
    threads: Vec<JoinHandle<Option<()>>>,
    last_search: Instant,
}

struct Output {
    /// Left and right.
    queue: Producer<[f32; 2]>,
    stereo: Stereo,
    mixers: [Mixer; 2],
    rate: u32,
    /// The queue's length in seconds, smoothed.
    level: f64,
    refusals: u32,
    /// The device's thread ends when this is dropped.
    _keep_open: Sender<()>,
}

impl Audio {
    pub fn open() -> Self {
        #[cfg(target_os = "linux")]
        silence_alsa();
        let (answer, opened) = mpsc::channel();
        let threads = vec![thread::spawn(move || hold_device(&answer))];
        let output = opened.recv_timeout(Duration::from_secs(3)).ok();
        Self { output, opened, threads, last_search: Instant::now() }
    }

    pub fn is_silent(&self) -> bool {
        self.output.is_none()
    }

    /// Queues the frame that `driver` has just completed. It never waits.
    pub fn play(&mut self, driver: &Driver, sound: Sound) {
        if let Some(output) = &mut self.output {
            output.play(driver, sound);
            self.output.take_if(|it| it.refusals >= MOST_REFUSALS || it.queue.is_abandoned());
        } else if let Ok(output) = self.opened.try_recv() {
            self.output = Some(output);
        } else if self.last_search.elapsed() >= SEARCH_INTERVAL {
            self.last_search = Instant::now();
            self.threads.retain(|thread| !thread.is_finished());
            if self.threads.len() < MOST_THREADS {
                let answer;
                (answer, self.opened) = mpsc::channel();
                self.threads.push(thread::spawn(move || hold_device(&answer)));
            }
        }
    }
}

/// Opens the default device, and keeps it open for as long as it is wanted and is the default.
fn hold_device(answer: &Sender<Output>) -> Option<()> {
    let default_device = || cpal::default_host().default_output_device();
    let device = default_device()?;
    let id = device.id().ok();
    // The default callback prints every error, and a dead server gives them without end.
    let builder = DeviceSinkBuilder::from_device(device).ok()?.with_error_callback(|_| {});
    let builder = builder.with_buffer_size(BufferSize::Fixed(DEVICE_BUFFER));
    let mut sink = builder.open_sink_or_fallback().ok()?;
    sink.log_on_drop(false);
    let rate = sink.config().sample_rate();
    let (queue, samples) = RingBuffer::new(1 << 16);
    sink.mixer().add(Stream { samples, rate, last: [0.0; 2], is_at_right: true });
    let (_keep_open, closed) = mpsc::channel();
    let rate = rate.get();
    let stereo = Stereo::Mono;
    let mixers = mixers(rate, stereo);
    answer
        .send(Output { queue, stereo, mixers, rate, level: USUAL_QUEUE, refusals: 0, _keep_open })
        .ok()?;
    while closed.recv_timeout(SEARCH_INTERVAL) == Err(RecvTimeoutError::Timeout)
        && default_device()?.id().ok() == id
    {}
    Some(())
}

fn mixers(rate: u32, stereo: Stereo) -> [Mixer; 2] {
    [Ear::Left(stereo), Ear::Right(stereo)].map(|ear| Mixer::for_ear(rate, ear))
}

impl Output {
    fn play(&mut self, driver: &Driver, sound: Sound) {
        if std::mem::replace(&mut self.stereo, sound.stereo) != sound.stereo {
            self.mixers = mixers(self.rate, sound.stereo);
        }
        let rate = f64::from(self.rate);
        let queued = (self.queue.buffer().capacity() - self.queue.slots()) as f64 / rate;
        self.level += (queued - self.level) / 25.0;
        let stretch = MOST_STRETCH * 4.0 * (1.0 - self.level / USUAL_QUEUE);
        let stretch = 1.0 + stretch.clamp(-MOST_STRETCH, MOST_STRETCH);
        let [left, right] = &mut self.mixers;
        let left = left.mix(driver.machine(), stretch / sound.speed);
        let right = match sound.stereo {
            Stereo::Mono => left,
            _ => right.mix(driver.machine(), stretch / sound.speed),
        };
        if queued > LONGEST_QUEUE {
            self.refusals += 1;
            return;
        }
        self.refusals = 0;
        // After a pause or a stall, silence gives the queue its margin back.
        let margin = if queued == 0.0 { (USUAL_QUEUE * rate) as usize } else { 0 };
        let samples =
            left.iter().zip(right).map(|(left, right)| [left, right].map(|it| it * sound.level));
        for sample in std::iter::repeat_n([0.0; 2], margin).chain(samples) {
            let _ = self.queue.push(sample);
        }
    }
}

struct Stream {
    samples: Consumer<[f32; 2]>,
    rate: SampleRate,
    last: [f32; 2],
    /// Which half of that was given last.
    is_at_right: bool,
}

impl Iterator for Stream {
    type Item = f32;

    /// Starved, it fades, since a jump to zero would click.
    fn next(&mut self) -> Option<f32> {
        self.is_at_right = !self.is_at_right;
        if !self.is_at_right {
            let faded = self.last.map(|it| if it.abs() < 1e-5 { 0.0 } else { it * 0.99 });
            self.last = self.samples.pop().unwrap_or(faded);
        }
        Some(self.last[usize::from(self.is_at_right)])
    }
}

impl Source for Stream {
    fn current_span_len(&self) -> Option<usize> {
        None
    }

    fn channels(&self) -> ChannelCount {
        const { NonZero::new(2).unwrap() }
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
    type Text = *const c_char;
    type Handler = extern "C" fn(Text, c_int, Text, c_int, Text);
    extern "C" fn ignore(_: Text, _: c_int, _: Text, _: c_int, _: Text) {}
    unsafe extern "C" {
        fn snd_lib_error_set_handler(handler: Handler) -> c_int;
    }
    // SAFETY: the handler reads nothing, so the variable arguments after its five do no harm.
    unsafe { snd_lib_error_set_handler(ignore) };
}
