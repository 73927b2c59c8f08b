//! The models. All that differs between them is in their records.

mod amstrad;
mod pentagon;
mod record;
mod sinclair;
mod timex;

use std::fmt;

pub use amstrad::PORT_0FFD;
pub use record::{Decoding, IdleBus, LatchRead, ModelRecord, Timing, UlaInput};
pub use sinclair::AY_128;

use super::disk::DiskFormat;
use super::names::{self, UnknownName};
use super::paging::Latch;
use super::rom::{self, RomFile, RomRecord};

/// Which Spectrum.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Model {
    /// The 48K of 1982.
    #[default]
    Spectrum48,
    /// The 128K of 1986, with paged memory and the AY sound chip.
    Spectrum128,
    /// The 48K with only its first 16K of RAM.
    Spectrum16,
    /// The grey +2: a 128K with Amstrad's ROMs, which the user supplies.
    Plus2,
    /// The black +2A, which has the +3's ROMs. The user supplies them.
    Plus2A,
    /// The +3: a +2A with a disk drive.
    Plus3,
    /// The Pentagon 128. For its disk drive, the user supplies TR-DOS.
    Pentagon,
    /// The Timex TC2048: a 48K with more screen modes.
    Tc2048,
    /// The Timex Sinclair 2068, whose ROMs the user supplies.
    Ts2068,
}

impl Model {
    pub(crate) const ALL: [Self; 9] = [
        Self::Spectrum48,
        Self::Spectrum128,
        Self::Spectrum16,
        Self::Plus2,
        Self::Plus2A,
        Self::Plus3,
        Self::Pentagon,
        Self::Tc2048,
        Self::Ts2068,
    ];

    #[inline]
    pub(crate) const fn record(self) -> &'static ModelRecord {
        match self {
            Self::Spectrum48 => &sinclair::SPECTRUM_48,
            Self::Spectrum128 => &sinclair::SPECTRUM_128,
            Self::Spectrum16 => &sinclair::SPECTRUM_16,
            Self::Plus2 => &amstrad::PLUS_2,
            Self::Plus2A => &amstrad::PLUS_2A,
            Self::Plus3 => &amstrad::PLUS_3,
            Self::Pentagon => &pentagon::PENTAGON,
            Self::Tc2048 => &timex::TC_2048,
            Self::Ts2068 => &timex::TS_2068,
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

    /// Whether its ROM is built in, or has been supplied.
    pub(crate) fn has_rom(self) -> bool {
        self.rom().is_complete()
    }

    /// The first model that passes a test. The commonest come first.
    pub(crate) fn first(test: impl Fn(Self) -> bool) -> Option<Self> {
        Self::ALL.into_iter().find(|&model| test(model))
    }

    /// The model that has this one's BASIC, without any full-screen editor.
    pub(crate) fn in_48_basic(self) -> Self {
        if self.rom().editor.is_some() { Self::Spectrum48 } else { self }
    }

    /// Whether it has the Timex's screen modes.
    pub(crate) fn has_timex_video(self) -> bool {
        self.record().ports.latches.iter().any(|it| it.1 == Latch::Timex)
    }

    /// Whether it has Ferranti's ULA, some of which run a T-state late.
    pub(crate) fn can_be_late(self) -> bool {
        self.record().contention.has_snow
    }

    /// Whether it has a drive for such a disk, or can be given a Beta 128.
    pub(crate) fn takes(self, disk: DiskFormat) -> bool {
        match disk {
            DiskFormat::Dsk => self.record().ports.disk == Some(disk),
            DiskFormat::Trd | DiskFormat::Scl => !self.has_port_1ffd() && !self.has_timex_video(),
        }
    }

    /// The model that such a disk is made for.
    pub(crate) fn for_disk(disk: DiskFormat) -> Self {
        if disk.is_tr_dos() { Self::Pentagon } else { Self::Plus3 }
    }

    /// The commonest model that has a keyword for `token`.
    pub(crate) fn with_keyword(token: u8) -> Option<Self> {
        Self::first(|model| model.rom().extra_keywords.iter().any(|it| it.0 == token))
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

    pub(crate) fn named(name: &str) -> Result<Self, UnknownName> {
        names::find("machines", &Self::ALL, |model| model.record().name, name)
            .or_else(|_| names::find("machines", &Self::ALL, Self::option_name, name))
    }

    pub(crate) fn has_port_1ffd(self) -> bool {
        self.record().ports.latches.iter().any(|it| it.1 == Latch::Plus3)
    }
}

/// Keeps each page of any model's ROM, and each TR-DOS, that is in `file`, and returns those.
pub fn supply_rom(file: &[u8]) -> Vec<(&'static RomFile, &'static [u8])> {
    let pages = Model::ALL.into_iter().flat_map(|model| model.rom().files());
    rom::supply(file, &pages.chain(&rom::tr_dos::VERSIONS).collect::<Vec<_>>())
}

impl fmt::Display for Model {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(self.record().name)
    }
}
