//! The ROM files that the user has supplied. They are known by checksum, so wherever one came from,
//! it is the same bytes, and the whole process can share one copy.

use std::collections::BTreeMap;
use std::sync::{PoisonError, RwLock};

use super::record::{PageBytes, RomFile, RomPage, RomRecord};
use crate::machine::paging::SLOT_SIZE;

/// No file of ROMs is longer than this.
pub const LARGEST_ROM_FILE: usize = 0x1_0000;

/// By checksum.
static SUPPLIED: RwLock<BTreeMap<&str, &[u8]>> = RwLock::new(BTreeMap::new());

/// Keeps each of the `known` files that is in `file`, alone or joined to others, and returns those.
pub fn supply(file: &[u8], known: &[&'static RomFile]) -> Vec<(&'static RomFile, &'static [u8])> {
    let mut found = Vec::new();
    if file.len() > LARGEST_ROM_FILE || !file.len().is_multiple_of(SLOT_SIZE) {
        return found;
    }
    let parts = [2 * SLOT_SIZE, SLOT_SIZE].into_iter().flat_map(|size| file.chunks_exact(size));
    for part in parts {
        let sha1 = sha1_smol::Sha1::from(part).digest().to_string();
        if let Some(&known) = known.iter().find(|known| known.sha1 == sha1) {
            let mut supplied = SUPPLIED.write().unwrap_or_else(PoisonError::into_inner);
            found
                .push((known, *supplied.entry(known.sha1).or_insert_with(|| part.to_vec().leak())));
        }
    }
    found
}

impl RomFile {
    /// None until the user has supplied it.
    pub fn bytes(&self) -> Option<&'static [u8]> {
        SUPPLIED.read().unwrap_or_else(PoisonError::into_inner).get(self.sha1).copied()
    }
}

impl RomPage {
    /// None until the user has supplied it.
    pub fn bytes(&self) -> Option<&'static [u8]> {
        match &self.bytes {
            PageBytes::BuiltIn(bytes) => Some(bytes),
            PageBytes::File(file) => file.bytes(),
        }
    }
}

impl RomRecord {
    pub fn is_complete(&self) -> bool {
        self.pages.iter().all(|page| page.bytes().is_some())
    }

    /// Whether 48 BASIC can be run, if only from a stand-in.
    pub fn has_basic(&self) -> bool {
        let page = &self.pages[self.basic_page];
        page.bytes().is_some() || page.file().is_some_and(|file| !file.stand_in.is_empty())
    }

    /// All its pages, joined.
    pub fn image(&self) -> Option<Vec<u8>> {
        Some(self.pages.iter().map(RomPage::bytes).collect::<Option<Vec<_>>>()?.concat())
    }
}
