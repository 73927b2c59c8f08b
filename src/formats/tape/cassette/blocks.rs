//! From a pilot tone to the bytes after it, trying one way of listening after another.

use super::bits::{Bit, Bits, Clocked, Timed, ZERO};
use super::pilots::Pilot;
use super::sound::{Filter, Mix, Signal, Sound};

/// More than a 128K's memory.
const MOST_BYTES: usize = 0x2_1000;
const HEADER_SIZE: usize = 19;
const FIRST_FEW: usize = 3;
/// A block has ended once this many bytes together make no sense.
const LONGEST_GAP: usize = 48;

/// What one way of listening made of a block. Times are in seconds.
#[derive(Clone)]
pub struct Hearing {
    pub bytes: Vec<u8>,
    /// The offsets of the bytes that were hard to make out.
    pub unclear: Vec<usize>,
    /// How many of those made no sense at all.
    lost: usize,
    /// How many bits were nearly the other.
    close_calls: usize,
    /// It ends on the last bit, and has the flag that it should. Bytes that are all a bit out of
    /// step have a checksum that holds every other time.
    is_aligned: bool,
    pub sync: [f64; 2],
    /// The pulses of a 0 and of a 1.
    pub pulses: [f64; 2],
    pub end: f64,
}

#[derive(Clone, Copy, PartialEq)]
struct Method {
    way: Way,
    tone: ToneControl,
    mix: Mix,
    shift: isize,
}

#[derive(Clone, Copy, PartialEq)]
enum Way {
    Clocked,
    Timed,
    Rehearsed,
}

/// Corners are multiples of the frequency of the ROM's short pulses.
#[derive(Clone, Copy, PartialEq)]
enum ToneControl {
    Flat,
    Treble { corner: f32, times: usize },
    Bass { corner: f32 },
}

/// Keeps what worked for the last block, which will most likely work for the next.
pub struct BlockReader<'a> {
    sound: &'a mut dyn Sound,
    last_method: Option<Method>,
    /// How many more seconds it may listen for, before each block gets only the first few methods.
    patience: f64,
}

impl Hearing {
    fn parity(&self) -> u8 {
        self.bytes.iter().fold(0, |parity, byte| parity ^ byte)
    }

    /// A checksum of one byte holds by chance once in 256 tries, so the bits must be clear too.
    pub fn is_whole(&self) -> bool {
        self.parity() == 0 && self.is_aligned && self.lost == 0 && self.close_calls <= 4
    }

    /// Whether it is what was saved, whatever its checksum says.
    pub fn is_clear(&self) -> bool {
        self.unclear.is_empty()
    }

    /// For how long it made sense. Bytes are no measure, as a wrong guess at the bits may make more of them.
    fn merit(&self, pilot: &Pilot) -> f64 {
        let faults = 2 * (self.lost + self.unclear.len());
        (self.end - pilot.end) * (1.0 - faults as f64 / self.bytes.len() as f64)
    }

    pub fn is_header(&self) -> bool {
        self.bytes.len() == HEADER_SIZE && self.bytes[0] == 0
    }

    /// Whether it has the length that it should, or else none of the others makes sense for much longer.
    fn is_complete(&self, expected: Option<usize>, others: &[Self], pilot: &Pilot) -> bool {
        self.is_header()
            || expected == Some(self.bytes.len())
            || others.iter().all(|it| it.merit(pilot) < self.end - pilot.end + 32.0 * pilot.pulse)
    }
}

impl<'a> BlockReader<'a> {
    pub fn new(sound: &'a mut dyn Sound) -> Self {
        let silent: f64 = sound.silences().iter().map(|it| it.end - it.start).sum();
        let patience = 2000.0 + 8.0 * (sound.frames() as f64 / sound.rate() - silent);
        Self { sound, last_method: None, patience }
    }

    /// The block ends before `until`. Its header, if it has one, gives `expected` bytes.
    pub fn read(&mut self, pilot: &Pilot, until: f64, expected: Option<usize>) -> Option<Hearing> {
        let mut heard: Vec<Hearing> = Vec::new();
        for (tried, method) in self.methods(pilot).into_iter().enumerate() {
            // A short tone of any other pitch than the ROM's is most likely a run of equal bits.
            if tried >= FIRST_FEW
                && (self.patience < 0.0 || !pilot.is_long() && !pilot.is_near_roms())
            {
                break;
            }
            let Some(mut hearing) = self.listen(pilot, method, until, expected) else { continue };
            let repeats = heard.iter().filter(|it| it.bytes == hearing.bytes).count();
            // A custom loader may have any flag, and anything after its block.
            hearing.is_aligned |= method.shift == 0 && hearing.is_clear() && repeats >= 4;
            let is_expected =
                hearing.is_header() || expected.is_none_or(|it| it == hearing.bytes.len());
            let repeats_needed = match (hearing.is_whole() && is_expected, hearing.is_clear()) {
                // A few bytes that stop short may well seem whole.
                _ if hearing.bytes.len() < HEADER_SIZE => usize::MAX,
                (true, true) => 0,
                (true, false) => 1,
                (false, true) => 4,
                (false, false) => usize::MAX,
            };
            if repeats >= repeats_needed && hearing.is_complete(expected, &heard, pilot) {
                self.last_method = Some(method);
                return Some(hearing);
            }
            heard.push(hearing);
        }
        let rank = |it: &Hearing| {
            let repeats = heard.iter().filter(|other| other.bytes == it.bytes).count();
            let is_whole = it.is_whole() && it.is_complete(expected, &heard, pilot);
            (is_whole, if is_whole { repeats } else { 0 }, (it.merit(pilot) * 1e4) as i64)
        };
        heard
            .iter()
            .max_by_key(|it| rank(it))
            .filter(|it| it.bytes.len() >= 2 && it.merit(pilot) > 0.0)
            .cloned()
    }

    /// The likeliest come first.
    fn methods(&self, pilot: &Pilot) -> Vec<Method> {
        use ToneControl::{Bass, Flat, Treble};
        const TONES: [ToneControl; 7] = [
            Flat,
            Treble { corner: 0.3, times: 1 },
            Treble { corner: 1.0, times: 1 },
            Treble { corner: 1.0, times: 2 },
            Bass { corner: 0.5 },
            Treble { corner: 1.5, times: 3 },
            Bass { corner: 0.1 },
        ];
        let channels = self.sound.channels();
        let mut mixes = vec![Mix::Channel(pilot.channel)];
        if channels > 1 {
            mixes.extend([
                Mix::Channel(usize::from(pilot.channel == 0)),
                Mix::Both(1.0),
                Mix::Both(-1.0),
            ]);
        }
        let mut methods = Vec::from_iter(self.last_method);
        for (index, &mix) in mixes.iter().enumerate() {
            for shift in if index == 0 { &[0, 1, -1, -2][..] } else { &[0] } {
                let ways = TONES.iter().flat_map(|&tone| {
                    [Way::Clocked, Way::Timed, Way::Rehearsed].map(|way| Method {
                        way,
                        tone,
                        mix,
                        shift: *shift,
                    })
                });
                methods.extend(ways.filter(|&it| Some(it) != self.last_method));
            }
        }
        methods
    }

    fn listen(
        &mut self,
        pilot: &Pilot,
        method: Method,
        until: f64,
        expected: Option<usize>,
    ) -> Option<Hearing> {
        let from = pilot.end - (Clocked::RUN_UP + 2.0) * pilot.pulse;
        let frequency = (0.5 / (ZERO * pilot.pulse)) as f32;
        let signal =
            Signal::new(self.sound, method.mix, from, |rate| method.filters(frequency / rate));
        let bits: &mut dyn Bits = match method.way {
            Way::Clocked => &mut Clocked::after(pilot, signal, method.shift),
            Way::Timed => &mut Timed::after(pilot, signal, method.shift),
            Way::Rehearsed => &mut Clocked::after(pilot, signal, method.shift).rehearsed(),
        };
        let hearing = gather(bits, until, expected);
        self.patience -= 0.5 + hearing.as_ref().map_or(0.0, |it| it.end - pilot.end);
        hearing
    }
}

impl Method {
    /// `frequency` is that of the ROM's short pulses, as a fraction of the rate.
    fn filters(self, frequency: f32) -> Vec<Filter> {
        let mut filters = vec![Filter::high_pass(frequency / 16.0)];
        match self.tone {
            ToneControl::Flat => {}
            ToneControl::Treble { corner, times } => {
                filters.extend(vec![Filter::brighten(corner * frequency); times])
            }
            ToneControl::Bass { corner } => filters.push(Filter::darken(corner * frequency)),
        }
        if self.way == Way::Timed && self.tone != ToneControl::Flat {
            filters.push(Filter::low_pass(1.5 * frequency));
        }
        filters
    }
}

/// Eight bits, and how well they were heard.
struct Byte {
    bits: [Bit; 8],
    value: u8,
    level: f32,
    /// The least of the bits' margins, as a share of their mean.
    clarity: f32,
    makes_sense: bool,
    end: f64,
}

impl Byte {
    /// `usual` is the level of the block so far.
    fn of(bits: [Bit; 8], usual: f32) -> Self {
        let mean = |of: &dyn Fn(&Bit) -> f32| bits.iter().map(of).sum::<f32>() / 8.0;
        let margin = mean(&|it| it.margin);
        let spread = mean(&|it| (it.margin - margin).abs());
        let level = mean(&|it| it.level);
        Self {
            bits,
            value: bits.iter().fold(0, |byte, bit| byte << 1 | u8::from(bit.is_one)),
            level,
            clarity: bits.iter().map(|it| it.margin / margin).fold(1.0, f32::min),
            makes_sense: spread < 0.4 * margin && level > usual / 30.0 && margin > level / 4.0,
            end: bits[7].end,
        }
    }
}

/// Whether a block that seems to have `heard` bytes may well have the `length` that its header says.
fn may_end_at(length: usize, heard: usize, bytes: &[Byte]) -> bool {
    if length > bytes.len() {
        false
    } else if length.abs_diff(heard) <= 1 {
        true
    } else if length > heard {
        bytes[heard..length].iter().all(|it| it.makes_sense)
    } else {
        // The next block's pilot may follow with no gap, and sound like a run of 1s.
        bytes[..length].iter().fold(0, |parity, it| parity ^ it.value) == 0
            && bytes[length + 1..heard].iter().take(32).all(|it| it.value == 0xFF)
    }
}

/// Reads bytes until the block has clearly ended.
fn gather(bits: &mut dyn Bits, until: f64, expected: Option<usize>) -> Option<Hearing> {
    let mut bytes: Vec<Byte> = Vec::new();
    let mut usual = 0.0;
    // The count and the total length of the 0s, and of the 1s.
    let mut totals = [(0.0, 0.0); 2];
    // Hiss makes a byte that seems sound now and then, so the end is where such bytes last outweighed the rest.
    let mut score = 0;
    let mut best = (0, 0);
    while bytes.len() < best.1 + LONGEST_GAP && bytes.len() < MOST_BYTES && !bits.is_past_end() {
        let eight = [(); 8].map(|()| bits.next());
        let byte = Byte::of(eight, usual);
        if byte.end > until {
            break;
        }
        let is_strong = byte.makes_sense && byte.level > 0.35 * usual;
        if byte.makes_sense && (is_strong || bytes.iter().rev().take(3).all(|it| it.makes_sense)) {
            usual += (byte.level - usual) / (1 + bytes.len()).min(8) as f32;
            for pair in eight.windows(2) {
                let (count, total) = &mut totals[usize::from(pair[1].is_one)];
                *count += 2.0;
                *total += pair[1].end - pair[0].end;
            }
        }
        score += if is_strong { 1 } else { -1 };
        score = score.max(best.0 - 6);
        bytes.push(byte);
        if score >= best.0 {
            best = (score, bytes.len());
        }
    }
    let length = expected.filter(|&it| may_end_at(it, best.1, &bytes)).unwrap_or(best.1);
    let next = bytes.get(length).map(|it| it.bits[0]);
    bytes.truncate(length);
    let strength = |bit: Bit, of: fn(Bit) -> f32| {
        let alike = bytes.iter().rev().flat_map(|it| it.bits).filter(|it| it.is_one == bit.is_one);
        let usual: Vec<_> = alike.take(16).map(of).collect();
        of(bit) * usual.len() as f32 / usual.iter().sum::<f32>()
    };
    let has_its_flag = match expected {
        Some(_) => bytes.first()?.value == 0xFF || length == HEADER_SIZE,
        None => bytes.first()?.value == 0x00 || length != HEADER_SIZE,
    };
    let goes_on =
        next.is_some_and(|it| strength(it, |it| it.level).min(strength(it, |it| it.margin)) > 0.8);
    let is_aligned =
        has_its_flag && strength(bytes.last()?.bits[7], |it| it.level) > 0.6 && !goes_on;
    let mean = |(count, total): (f64, f64)| (count > 0.0).then(|| total / count);
    let [zero, one] = totals.map(mean);
    let zero = zero.or(one.map(|it| it / 2.0))?;
    let unclear = bytes.iter().enumerate().filter(|(_, it)| !it.makes_sense || it.clarity < 0.3);
    Some(Hearing {
        bytes: bytes.iter().map(|it| it.value).collect(),
        unclear: unclear.map(|it| it.0).collect(),
        lost: bytes.windows(2).filter(|it| !it[0].makes_sense && !it[1].makes_sense).count(),
        close_calls: bytes.iter().filter(|it| it.clarity < 0.12).count(),
        is_aligned,
        sync: bits.sync(),
        pulses: [zero, one.unwrap_or(2.0 * zero)],
        end: bytes.last()?.end,
    })
}
