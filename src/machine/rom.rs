//! Sinclair's ROMs, and how far another image can be trusted to behave like them.

use super::Model;
use super::hooks::{BASIC_HOOKS, EDITOR_HOOKS};
use super::memory::PAGE_SIZE;

/// The 48K's ROM. See `roms/README.md`.
pub static BASIC_ROM: &[u8; PAGE_SIZE] = include_bytes!(concat!(env!("OUT_DIR"), "/48.rom"));
static ROMS_128: &[u8; 2 * PAGE_SIZE] = include_bytes!(concat!(env!("OUT_DIR"), "/128.rom"));

/// A model's ROM as a file holds it: for the 128K, the editor and then BASIC.
pub fn stock_image(model: Model) -> &'static [u8] {
    match model {
        Model::Spectrum48 => BASIC_ROM,
        Model::Spectrum128 => ROMS_128,
    }
}

/// A correction laid over the ROM in emulated memory.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum RomFix {
    /// The ROM as Sinclair shipped it.
    #[default]
    None,
    /// SCREEN$ leaves its result on the calculator stack once, not twice.
    Screen,
}

/// SCREEN$ ends here with `JP STK-STO-$`, where `RET` was meant.
pub const SCREEN_FAULT: usize = 0x257D;
pub const RET: u8 = 0xC9;

impl RomFix {
    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::None => "none",
            Self::Screen => "screen",
        }
    }

    pub(crate) fn named(name: &str) -> Result<Self, String> {
        match name {
            "none" => Ok(Self::None),
            "screen" => Ok(Self::Screen),
            _ => Err("the corrections are `screen` and `none`".into()),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RomKind {
    Stock,
    /// Patched, but not in any routine that is hooked.
    Compatible,
    Unknown,
}

impl RomKind {
    /// `image` must be as long as the model's own.
    pub fn of(image: &[u8], model: Model) -> Self {
        const COMPARED: usize = 6;
        let stock = stock_image(model);
        let basic_start = stock.len() - PAGE_SIZE;
        let in_basic = BASIC_HOOKS.iter().map(|&(at, _)| basic_start + usize::from(at));
        let in_editor = EDITOR_HOOKS.iter().filter(|_| basic_start > 0).map(|&(at, _)| at.into());
        if image == stock {
            Self::Stock
        } else if in_basic
            .chain(in_editor)
            .all(|at| image[at..][..COMPARED] == stock[at..][..COMPARED])
        {
            Self::Compatible
        } else {
            Self::Unknown
        }
    }
}
