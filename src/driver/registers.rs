//! The processor's registers and flags, by name.

use std::fmt;
use std::str::FromStr;

use crate::error::{Error, Result};
use crate::z80::Cpu;

/// For each: its name, the pair that holds it, and its bits there.
#[rustfmt::skip]
const ALL: [(&str, &str, u16); 30] = [
    ("af", "af", 0xFFFF), ("bc", "bc", 0xFFFF), ("de", "de", 0xFFFF), ("hl", "hl", 0xFFFF),
    ("ix", "ix", 0xFFFF), ("iy", "iy", 0xFFFF), ("sp", "sp", 0xFFFF), ("pc", "pc", 0xFFFF),
    ("af'", "af'", 0xFFFF), ("bc'", "bc'", 0xFFFF), ("de'", "de'", 0xFFFF), ("hl'", "hl'", 0xFFFF),
    ("a", "af", 0xFF00), ("f", "af", 0x00FF), ("b", "bc", 0xFF00), ("c", "bc", 0x00FF),
    ("d", "de", 0xFF00), ("e", "de", 0x00FF), ("h", "hl", 0xFF00), ("l", "hl", 0x00FF),
    ("ixh", "ix", 0xFF00), ("ixl", "ix", 0x00FF), ("iyh", "iy", 0xFF00), ("iyl", "iy", 0x00FF),
    ("i", "ir", 0xFF00), ("r", "ir", 0x00FF),
    ("cf", "af", 0x0001), ("pf", "af", 0x0004), ("zf", "af", 0x0040), ("sf", "af", 0x0080),
];
/// The first of those are shown at a breakpoint.
const SHOWN: usize = 8;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Register(usize);

impl FromStr for Register {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        ALL.iter().position(|it| it.0.eq_ignore_ascii_case(name)).map(Self).ok_or_else(|| {
            Error::input(
                "expected a register such as `a`, `hl` or `bc'`, or `cf`, `zf`, `sf` or `pf`",
            )
        })
    }
}

impl fmt::Display for Register {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&ALL[self.0].0.to_ascii_uppercase())
    }
}

impl Register {
    /// The greatest value that it holds.
    pub fn most(self) -> u16 {
        let bits = ALL[self.0].2;
        bits >> bits.trailing_zeros()
    }

    pub fn get(self, mut cpu: Cpu) -> u16 {
        self.exchange(&mut cpu, 0)
    }

    pub fn set(self, mut cpu: Cpu, value: u16) -> Result<Cpu> {
        if value > self.most() {
            return Err(Error::input(format!("{value} does not fit in {self}")));
        }
        self.exchange(&mut cpu, value);
        Ok(cpu)
    }

    /// Returns what it held.
    fn exchange(self, cpu: &mut Cpu, value: u16) -> u16 {
        let (_, pair, bits) = ALL[self.0];
        let mut af = cpu.af();
        let mut ir = u16::from_be_bytes([cpu.i, cpu.r()]);
        let pair = match pair {
            "ir" => &mut ir,
            "bc" => &mut cpu.bc,
            "de" => &mut cpu.de,
            "hl" => &mut cpu.hl,
            "ix" => &mut cpu.ix,
            "iy" => &mut cpu.iy,
            "sp" => &mut cpu.sp,
            "pc" => &mut cpu.pc,
            "af'" => &mut cpu.alt_af,
            "bc'" => &mut cpu.alt_bc,
            "de'" => &mut cpu.alt_de,
            "hl'" => &mut cpu.alt_hl,
            _ => &mut af,
        };
        let old = std::mem::replace(pair, *pair & !bits | value << bits.trailing_zeros() & bits);
        cpu.set_af(af);
        cpu.i = (ir >> 8) as u8;
        cpu.set_r(ir as u8);
        (old & bits) >> bits.trailing_zeros()
    }

    /// Such as `AF=$0044 BC=$EA60`.
    pub fn show_all(cpu: Cpu) -> String {
        let shown = (0..SHOWN).map(Self).map(|it| format!("{it}=${:04X}", it.get(cpu)));
        shown.collect::<Vec<_>>().join(" ")
    }
}
