//! Two ways to hear the bits after a pilot tone. A bit is two equal pulses, long for 1 and short for 0.

use super::pilots::Pilot;
use super::sound::Signal;
use crate::sorting::Sorting;

// The ROM's pulses, as shares of its pilot's.
const SYNC: [f64; 2] = [667.0 / 2168.0, 735.0 / 2168.0];
pub const ZERO: f64 = 855.0 / 2168.0;

#[derive(Clone, Copy)]
pub struct Bit {
    pub is_one: bool,
    /// How far it is from being the other bit, in any unit.
    pub margin: f32,
    pub level: f32,
    /// In seconds.
    pub end: f64,
}

pub trait Bits {
    fn next(&mut self) -> Bit;
    /// The two pulses between the pilot and the bits, in seconds.
    fn sync(&self) -> [f64; 2];
    fn is_past_end(&self) -> bool;
}

/// For pulses in the ROM's proportions. It keeps its own clock, and compares whole stretches of the
/// wave, so that hiss averages out and hum cancels.
pub struct Clocked<'a> {
    signal: Signal<'a>,
    /// 1 if a bit begins high, and otherwise -1.
    sign: f32,
    time: f64,
    /// The length of a short pulse, now and at the start.
    unit: f64,
    first_unit: f64,
    level: f32,
    /// What the wave round a bit counts for in deciding it. They start as suits a square wave, and
    /// learn how this recording has smeared it.
    weights: Weights,
}

/// One for each half of a short pulse, from two such pulses before the bit.
type Weights = [f32; 13];
/// The second short pulse's time is low in a 0 and high in a 1, and the third's is the opposite.
const SQUARE_WAVE: Weights = [0., 0., 0., 0., 0., 0., 0.25, 0.25, -0.25, -0.25, 0., 0., 0.];

impl<'a> Clocked<'a> {
    /// How much of the pilot it listens to, in pulses.
    pub const RUN_UP: f64 = 120.0;

    /// `shift` moves the place where the pilot seems to end by so many pulses.
    pub fn after(pilot: &Pilot, mut signal: Signal<'a>, shift: isize) -> Self {
        let mut pulse = pilot.pulse;
        let mut time = pilot.end - Self::RUN_UP * pulse;
        let cycle = |signal: &mut Signal, time: f64, pulse: f64| {
            (signal.mean(time, time + pulse) - signal.mean(time + pulse, time + 2.0 * pulse)) / 2.0
        };
        let mut at_phase = |phase: f64| -> f32 {
            (0..8)
                .map(|it| cycle(&mut signal, time + (f64::from(2 * it) + phase) * pulse, pulse))
                .sum::<f32>()
                / 8.0
        };
        let (in_phase, quadrature) = (at_phase(0.0), at_phase(0.5));
        time += f64::from(quadrature.atan2(in_phase)) / std::f64::consts::PI * pulse;
        let mut level = in_phase.hypot(quadrature);

        // Each pulse's start, and how well the sync would fit there.
        let mut starts = Vec::new();
        let mut sign = 1.0;
        let mut misses = 0;
        while misses < 12 && time < pilot.end + 1.0 && !signal.is_past_end(time) {
            let before = sign * cycle(&mut signal, time - 2.0 * pulse, pulse);
            let ends =
                [SYNC[0], SYNC[0] + SYNC[1], SYNC[0] + SYNC[1] + ZERO].map(|it| time + it * pulse);
            let sync = signal.mean(time, ends[0]) - 2.0 * signal.mean(ends[0], ends[1])
                + signal.mean(ends[1], ends[2]);
            let going_on = sign * cycle(&mut signal, time, pulse);
            starts.push((time, sign, before.min(level) + sign * sync / 4.0 - going_on / 2.0));
            if going_on > 0.6 * level {
                misses = 0.max(misses - 2);
                level += 0.05 * (going_on - level);
                let lateness = f64::from(
                    (sign * cycle(&mut signal, time - pulse / 2.0, pulse) / level).clamp(-1.0, 1.0),
                );
                // A cycle that begins half a pulse early is in balance if the clock is right.
                if misses == 0 {
                    time -= 0.05 * lateness * pulse;
                    pulse -= 0.001 * lateness * pulse;
                }
            } else {
                misses += 1;
            }
            time += pulse;
            sign = -sign;
        }
        let near_end = starts.len().saturating_sub(48)..starts.len();
        let best = near_end.max_by(|&a, &b| starts[a].2.total_cmp(&starts[b].2)).unwrap_or(0);
        let (time, sign, _) =
            starts.get(best.saturating_add_signed(shift)).copied().unwrap_or((time, sign, 0.0));
        let unit = ZERO * pulse;
        Self {
            signal,
            sign,
            time: time + (SYNC[0] + SYNC[1]) * pulse,
            unit,
            first_unit: unit,
            level,
            weights: SQUARE_WAVE,
        }
    }

    /// Learns from the first bits, which even a header has, and then goes back to them.
    pub fn rehearsed(mut self) -> Self {
        let start = self.time;
        for _ in 0..3 {
            (0..144).for_each(|_| _ = self.next());
            self.time = start;
            self.unit = self.first_unit;
        }
        self
    }

    /// From so many short pulses after the bit's start.
    fn mean(&mut self, from: f64, to: f64) -> f32 {
        self.sign * self.signal.mean(self.time + from * self.unit, self.time + to * self.unit)
    }
}

impl Bits for Clocked<'_> {
    fn next(&mut self) -> Bit {
        let wave: Weights =
            std::array::from_fn(|at| self.mean(at as f64 / 2.0 - 2.0, at as f64 / 2.0 - 1.5));
        let sum: f32 = wave.iter().zip(&self.weights).map(|(level, weight)| level * weight).sum();
        let is_one = sum > 0.0;
        let length = if is_one { 2 } else { 1 };
        let mean =
            |from: usize, count: usize| wave[from..][..count].iter().sum::<f32>() / count as f32;
        let level = (mean(4, 2 * length) - mean(4 + 2 * length, 2 * length)) / 2.0;
        self.level += 0.1 * (sum.abs() - self.level);

        let power: f32 = wave.iter().map(|it| it * it).sum();
        let error = self.level.copysign(sum) - sum;
        if power > 0.0 {
            let step = 0.02 * error / power;
            self.weights.iter_mut().zip(wave).for_each(|(weight, level)| *weight += step * level);
        }

        // The wave is in balance round each edge if the clock is right.
        let lateness =
            (mean(3 + 4 * length, 2) - mean(3 + 2 * length, 2)) / (2.0 * level.max(self.level));
        let lateness =
            if lateness.is_finite() { f64::from(lateness.clamp(-1.0, 1.0)) } else { 0.0 };
        self.time += (2.0 * length as f64 - 0.15 * lateness) * self.unit;
        self.unit = (self.unit * (1.0 - 0.003 * lateness))
            .clamp(0.75 * self.first_unit, 1.3 * self.first_unit);
        Bit { is_one, margin: sum.abs(), level, end: self.time }
    }

    fn sync(&self) -> [f64; 2] {
        SYNC.map(|it| it * self.first_unit / ZERO)
    }

    fn is_past_end(&self) -> bool {
        self.signal.is_past_end(self.time)
    }
}

/// The times at which a signal changes sides.
pub struct Edges<'a> {
    signal: Signal<'a>,
    pub time: f64,
    is_high: bool,
    /// The mean of the recent pulses' peaks.
    peak: f32,
    last_edge: f64,
}

impl<'a> Edges<'a> {
    pub fn new(signal: Signal<'a>, time: f64) -> Self {
        Self { signal, time, is_high: false, peak: 0.0, last_edge: time }
    }

    /// A pulse's length and its peak. Silence ends one after `longest` seconds, and has no peak.
    pub fn pulse(&mut self, longest: f64) -> (f64, f32) {
        /// The signal must go this share of its usual peak to the other side, so that hiss makes no edge.
        const HYSTERESIS: f32 = 0.15;
        let step = self.signal.sample_length().min(1.0 / 40_000.0);
        let sign = if self.is_high { 1.0 } else { -1.0 };
        let mut crossing = None;
        let mut peak = 0_f32;
        let mut last = 0.0;
        let (edge, is_silence) = loop {
            let level = sign * self.signal.mean(self.time, self.time + step);
            if level < 0.0 && last >= 0.0 {
                crossing = Some(self.time - step * f64::from(level / (level - last)));
            }
            self.time += step;
            peak = peak.max(level);
            last = level;
            if level < -HYSTERESIS * self.peak {
                break (crossing.unwrap_or(self.time), false);
            } else if self.time > self.last_edge + longest {
                break (self.time, true);
            }
        };
        self.is_high = !self.is_high;
        self.peak += 0.1 * (peak - self.peak);
        (edge - std::mem::replace(&mut self.last_edge, edge), if is_silence { 0.0 } else { peak })
    }
}

/// For any lengths of pulse. It times each bit from edge to edge, as the Spectrum does.
pub struct Timed<'a> {
    edges: Edges<'a>,
    /// The first bits' lengths and levels, which were read to learn what is long and short. The next is last.
    ahead: Vec<(f64, f32)>,
    sync: [f64; 2],
    /// Of a whole 0 and a whole 1.
    lengths: [f64; 2],
    pilot_pulse: f64,
    time: f64,
}

impl<'a> Timed<'a> {
    /// `shift` is as for [`Clocked::after`].
    pub fn after(pilot: &Pilot, signal: Signal<'a>, shift: isize) -> Self {
        const LEARNT_FROM: usize = 2000;
        let longest = 4.0 * pilot.pulse;
        let mut edges = Edges::new(signal, pilot.end - Clocked::RUN_UP * pilot.pulse);
        let mut pulses = [pilot.pulse; 3];
        // High and low pulses may differ, so it is two together that are short.
        while edges.time < pilot.end + 1.0
            && (edges.time < pilot.end - 16.0 * pilot.pulse
                || pulses[1] > 0.7 * pilot.pulse
                || pulses[1] + pulses[2] > 1.2 * pilot.pulse)
        {
            pulses = [pulses[1], pulses[2], edges.pulse(longest).0];
        }
        let sync = [pulses[1], pulses[2]];
        let mut carried = None;
        match shift {
            ..0 => carried = Some((sync[1], edges.peak)),
            0 => {}
            _ => _ = edges.pulse(longest),
        }
        let time = edges.last_edge - carried.map_or(0.0, |it| it.0);
        let level = edges.peak;
        let mut ahead = Vec::new();
        while ahead.len() < LEARNT_FROM
            && ahead.last().is_none_or(|it: &(f64, f32)| it.0 < longest && it.1 > level / 8.0)
        {
            let first = carried.take().unwrap_or_else(|| edges.pulse(longest));
            let second = edges.pulse(longest);
            ahead.push((first.0 + second.0, first.1.max(second.1)));
        }
        let lengths = short_and_long(&ahead, pilot.pulse);
        ahead.reverse();
        Self { edges, ahead, sync, lengths, pilot_pulse: pilot.pulse, time }
    }
}

/// Even a header has 150 bits, and its first 64 are seldom all alike.
fn short_and_long(bits: &[(f64, f32)], pilot_pulse: f64) -> [f64; 2] {
    let near = |length: f64| move |it: &&(f64, f32)| (it.0 / length - 1.0).abs() < 0.2;
    let mean_near = |length: f64| {
        let (count, sum) = bits
            .iter()
            .filter(near(length))
            .fold((0.0, 0.0), |(count, sum), it| (count + 1.0, sum + it.0));
        (count, if count > 0.0 { sum / count } else { length })
    };
    let mut first: Vec<f64> = bits.iter().take(32).map(|it| it.0).collect();
    first.order_by(f64::total_cmp);
    let common = mean_near(first[first.len() / 2]).1;
    // The other is about half or twice as long. With no other, the ROM's proportions say which this is.
    let commonest = |ratios: [f64; 3]| {
        ratios
            .map(|it| mean_near(common * it))
            .into_iter()
            .max_by(|a, b| a.0.total_cmp(&b.0))
            .unwrap_or_default()
    };
    let (shorter, longer) = (commonest([0.36, 0.6, 0.5]), commonest([2.8, 1.65, 2.0]));
    let is_long = if shorter.0 == longer.0 {
        common > 3.0 * ZERO * pilot_pulse
    } else {
        shorter.0 > longer.0
    };
    if is_long { [shorter.1, common] } else { [common, longer.1] }
}

impl Bits for Timed<'_> {
    fn next(&mut self) -> Bit {
        let (length, level) = self.ahead.pop().unwrap_or_else(|| {
            let [first, second] = [(); 2].map(|()| self.edges.pulse(4.0 * self.pilot_pulse));
            (first.0 + second.0, first.1.max(second.1))
        });
        let [zero, one] = self.lengths;
        let is_one = length > (zero + one) / 2.0;
        let expected = self.lengths[usize::from(is_one)];
        let margin = (1.0 - (length - expected).abs() / ((one - zero) / 2.0)).max(0.0);
        if margin > 0.3 {
            self.lengths = self.lengths.map(|it| it * (1.0 + 0.02 * (length / expected - 1.0)));
        }
        self.time += length;
        Bit { is_one, margin: margin as f32 * level, level, end: self.time }
    }

    fn sync(&self) -> [f64; 2] {
        self.sync
    }

    fn is_past_end(&self) -> bool {
        self.edges.signal.is_past_end(self.time)
    }
}
