//! What differs between the models, as data.

use std::fmt;

/// Which Spectrum.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Model {
    /// The 48K of 1982.
    #[default]
    Spectrum48,
    /// The 128K of 1986, with paged memory and the AY sound chip.
    Spectrum128,
}

/// A model's clock and raster. Times are T-states from the start of the interrupt.
#[derive(Clone, Copy)]
pub struct Timing {
    pub hertz: u32,
    pub line: u32,
    pub frame: u32,
    pub interrupt: u32,
    /// When the beam reaches the paper's top left pixel.
    pub first_pixel: u32,
}

const TIMING_48: Timing =
    Timing { hertz: 3_500_000, line: 224, frame: 69_888, interrupt: 32, first_pixel: 14_336 };
const TIMING_128: Timing =
    Timing { hertz: 3_546_900, line: 228, frame: 70_908, interrupt: 36, first_pixel: 14_362 };

/// How long the ULA holds up a contended access that begins at each T-state. The length is a power
/// of two, so that a mask can stand in for a bounds check.
pub type Delays = [u8; 1 << 17];

static DELAYS_48: Delays = delays(TIMING_48);
static DELAYS_128: Delays = delays(TIMING_128);

const fn delays(timing: Timing) -> Delays {
    let mut table = [0; 1 << 17];
    let mut line = 0;
    while line < 192 {
        let start = (timing.first_pixel - 1 + line * timing.line) as usize;
        let mut t_state = 0;
        while t_state < 128 {
            table[start + t_state] = [6, 5, 4, 3, 2, 1, 0, 0][t_state % 8];
            t_state += 1;
        }
        line += 1;
    }
    table
}

impl Model {
    pub(crate) fn timing(self) -> &'static Timing {
        match self {
            Self::Spectrum48 => &TIMING_48,
            Self::Spectrum128 => &TIMING_128,
        }
    }

    pub(crate) fn delays(self) -> &'static Delays {
        match self {
            Self::Spectrum48 => &DELAYS_48,
            Self::Spectrum128 => &DELAYS_128,
        }
    }

    /// The RAM banks it has. The 48K's three are numbered as the 128K first pages them.
    pub(crate) fn banks(self) -> &'static [u8] {
        match self {
            Self::Spectrum48 => &[5, 2, 0],
            Self::Spectrum128 => &[0, 1, 2, 3, 4, 5, 6, 7],
        }
    }

    pub(crate) fn frames_per_second(self) -> f64 {
        f64::from(self.timing().hertz) / f64::from(self.timing().frame)
    }

    pub(crate) fn option_name(self) -> &'static str {
        match self {
            Self::Spectrum48 => "48",
            Self::Spectrum128 => "128",
        }
    }

    /// `48` or `128`, as options, scripts and listings name it.
    pub(crate) fn named(name: &str) -> Result<Self, String> {
        match name.trim_end_matches(['k', 'K']) {
            "48" => Ok(Self::Spectrum48),
            "128" => Ok(Self::Spectrum128),
            _ => Err("the machines are 48 and 128".into()),
        }
    }
}

impl fmt::Display for Model {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(if *self == Self::Spectrum48 { "48K" } else { "128K" })
    }
}
