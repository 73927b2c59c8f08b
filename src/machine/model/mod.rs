//! The models. All that differs between them is in their records.

mod record;
mod sinclair;

use std::fmt;

pub use record::{ModelRecord, Timing};

use super::rom::RomRecord;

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

impl Model {
    pub(crate) const ALL: [Self; 2] = [Self::Spectrum48, Self::Spectrum128];

    #[inline]
    pub(crate) const fn record(self) -> &'static ModelRecord {
        match self {
            Self::Spectrum48 => &sinclair::SPECTRUM_48,
            Self::Spectrum128 => &sinclair::SPECTRUM_128,
        }
    }

    #[inline]
    pub(crate) fn timing(self) -> &'static Timing {
        &self.record().timing
    }

    pub(crate) fn banks(self) -> &'static [u8] {
        self.record().banks
    }

    pub(crate) fn rom(self) -> &'static RomRecord {
        self.record().rom
    }

    /// Whether it has more RAM than fits in its address space, as the 128K has.
    pub(crate) fn has_banks(self) -> bool {
        self.banks().len() > 3
    }

    /// The bytes from PROG to RAMTOP, once the ROM has started.
    pub(crate) const fn basic_space(self) -> usize {
        (self.record().ramtop - self.record().rom.program_start) as usize
    }

    /// How many frames it shows in a second.
    pub fn frames_per_second(self) -> f64 {
        f64::from(self.timing().hertz) / f64::from(self.timing().frame)
    }

    /// The whole number of frames that is nearest to a second.
    pub(crate) fn second(self) -> u32 {
        let Timing { hertz, frame, .. } = *self.timing();
        (hertz + frame / 2) / frame
    }

    /// As options, scripts and listings name it.
    pub(crate) fn option_name(self) -> &'static str {
        self.record().option_name
    }

    pub(crate) fn named(name: &str) -> Result<Self, String> {
        let is_named = |model: &Self| {
            [model.option_name(), model.record().name]
                .iter()
                .any(|it| it.eq_ignore_ascii_case(name))
        };
        let names = || Self::ALL.map(Self::option_name).join(", ");
        Self::ALL.into_iter().find(is_named).ok_or_else(|| format!("the machines are {}", names()))
    }
}

impl fmt::Display for Model {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(self.record().name)
    }
}
