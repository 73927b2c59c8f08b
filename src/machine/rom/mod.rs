//! ROMs: a record for each that typein knows, and an image fitted to a machine.

pub mod amstrad;
mod record;
pub mod sinclair;
mod supplied;
pub mod timex;
pub mod tr_dos;

pub use record::{RomFile, RomRecord, SavePrompt, Stack, TapeRoutines};
pub use sinclair::{BASIC_ROM, ROM_FONT};
pub use supplied::{LARGEST_ROM_FILE, supply};

use super::hooks::Hook;
use super::names::{self, UnknownName};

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

impl RomFix {
    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::None => "none",
            Self::Screen => "screen",
        }
    }

    pub(crate) fn named(name: &str) -> Result<Self, UnknownName> {
        names::find("corrections", &[Self::Screen, Self::None], Self::name, name)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RomKind {
    /// The model's own.
    Stock,
    /// Patched, but not in any routine that typein depends on.
    Compatible,
    /// The model's own has not been supplied, and built-in bytes stand in for some of it.
    Incomplete,
    Unknown,
}

/// An image, and how far its record can be trusted to describe it.
pub struct Rom {
    pub record: &'static RomRecord,
    pub kind: RomKind,
    pub image: Vec<u8>,
    /// The hook at each byte of the image. An unknown ROM has only those of add-ons.
    pub(super) hooks: Box<[Option<Hook>]>,
}

impl Rom {
    /// The record's own ROM, or as much of it as can be had.
    pub fn stock(record: &'static RomRecord) -> Self {
        let mut image = Vec::new();
        let mut hooks = Vec::new();
        for page in record.pages {
            let bytes = page.bytes().or(page.file().map(|file| file.stand_in)).unwrap_or_default();
            let start = hooks.len();
            hooks.resize(start + bytes.len(), None);
            for &(address, hook) in page.hooks.iter().filter(|it| usize::from(it.0) < bytes.len()) {
                hooks[start + usize::from(address)].get_or_insert(hook);
            }
            image.extend(bytes);
            let end = image.len() + page.size - bytes.len();
            hooks.resize(end, Some(Hook::MissingRom));
            image.resize(end, 0xFF);
        }
        let kind = if record.is_complete() { RomKind::Stock } else { RomKind::Incomplete };
        Self { record, kind, image, hooks: hooks.into() }.with_add_on_hooks()
    }

    /// `image` must be of the record's size.
    pub fn new(record: &'static RomRecord, image: Vec<u8>) -> Self {
        const COMPARED: usize = 6;
        let Self { image: stock, mut hooks, kind: stock_kind, .. } = Self::stock(record);
        let mut kind = match stock_kind {
            RomKind::Incomplete => RomKind::Unknown,
            _ if image == stock => RomKind::Stock,
            _ => RomKind::Compatible,
        };
        for (at, hook) in hooks.iter_mut().enumerate() {
            if kind != RomKind::Unknown
                && hook.is_some_and(|it| it != Hook::AddOnRom)
                && image[at..][..COMPARED] != stock[at..][..COMPARED]
                && hook.take().is_some_and(is_essential)
            {
                kind = RomKind::Unknown;
            }
        }
        if kind == RomKind::Unknown {
            hooks.fill(None);
        }
        Self { record, kind, image, hooks }.with_add_on_hooks()
    }

    /// They lie in the character set, so they cost nothing in a machine that has no such add-on.
    fn with_add_on_hooks(mut self) -> Self {
        let basic = &mut self.hooks[self.record.offset_of(self.record.basic_page)..];
        basic[tr_dos::ENTRIES].iter_mut().for_each(|hook| _ = hook.get_or_insert(Hook::AddOnRom));
        self
    }

    /// Whether it is the model's own, so that a snapshot need not hold it.
    pub fn is_stock(&self) -> bool {
        matches!(self.kind, RomKind::Stock | RomKind::Incomplete)
    }

    /// Whether hooks apply, and with them all that we know of what BASIC is doing.
    pub fn is_recognised(&self) -> bool {
        self.kind != RomKind::Unknown
    }

    pub fn page(&self, page: usize) -> &[u8] {
        &self.image[self.record.offset_of(page)..][..self.record.pages[page].size]
    }

    pub fn basic_page(&self) -> &[u8] {
        self.page(self.record.basic_page)
    }

    pub(super) fn basic_hooks(&self) -> &[Option<Hook>] {
        &self.hooks[self.record.offset_of(self.record.basic_page)..]
    }
}

impl PartialEq for Rom {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self, other) || self.image == other.image
    }
}

/// Patched ROMs often change the start-up, the keyboard scan or the loader's edge routine. They
/// lose only the hooks that were there.
fn is_essential(hook: Hook) -> bool {
    !matches!(hook, Hook::Reset | Hook::Restart | Hook::Usr | Hook::KeyScan | Hook::TapeRead)
}
