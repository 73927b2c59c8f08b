//! ROMs: a record for each that typein knows, and an image fitted to a machine.

mod record;
pub mod sinclair;

use std::borrow::Cow;

pub use record::{RomRecord, Stack, TapeRoutines};
pub use sinclair::BASIC_ROM;

use super::hooks::Hook;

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

    pub(crate) fn named(name: &str) -> Result<Self, String> {
        let found = [Self::None, Self::Screen].into_iter().find(|fix| fix.name() == name);
        found.ok_or("the corrections are `screen` and `none`".into())
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RomKind {
    /// The model's own.
    Stock,
    /// Patched, but not in any routine that typein depends on.
    Compatible,
    Unknown,
}

/// An image, and how far its record can be trusted to describe it.
pub struct Rom {
    pub record: &'static RomRecord,
    pub kind: RomKind,
    pub image: Cow<'static, [u8]>,
    /// The hook at each byte of the image. An unknown ROM has none.
    pub(super) hooks: Box<[Option<Hook>]>,
}

impl Rom {
    /// `image` must be of the record's size.
    pub fn new(record: &'static RomRecord, image: Cow<'static, [u8]>) -> Self {
        const COMPARED: usize = 6;
        let places = record.pages.iter().enumerate().flat_map(|(index, page)| {
            let start = record.offset_of(index);
            page.hooks.iter().map(move |&(address, hook)| (start + usize::from(address), hook))
        });
        let is_intact = |at: usize| image[at..][..COMPARED] == record.built_in[at..][..COMPARED];
        let kind = if image == record.built_in {
            RomKind::Stock
        } else if places.clone().all(|(at, hook)| is_intact(at) || !is_essential(hook)) {
            RomKind::Compatible
        } else {
            RomKind::Unknown
        };
        let mut hooks = vec![None; image.len()].into_boxed_slice();
        for (at, hook) in places.filter(|&(at, _)| kind != RomKind::Unknown && is_intact(at)) {
            hooks[at] = Some(hook);
        }
        Self { record, kind, image, hooks }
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
