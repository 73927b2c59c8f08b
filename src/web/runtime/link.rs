//! A project in a link's fragment: `v1.`, and then its JSON in zlib's format, in base64url.

use std::io::Read;

use base64::prelude::{BASE64_URL_SAFE_NO_PAD, Engine};
use flate2::read::ZlibDecoder;

use crate::error::{Error, Result};
use crate::web::PageProject;

const VERSION: u32 = 1;
/// In characters. Every browser takes this many, and the largest listings need under half.
const LONGEST_LINK: usize = 64_000;
const LARGEST_PROJECT: usize = 2 << 20;

pub fn write(project: &PageProject) -> Result<String> {
    let json = serde_json::json!(project).to_string();
    let packed = crate::formats::bytes::deflate(json.as_bytes());
    let link = format!("v{VERSION}.{}", BASE64_URL_SAFE_NO_PAD.encode(packed));
    if link.len() > LONGEST_LINK || json.len() > LARGEST_PROJECT {
        return Err(Error::input("this program is too large for a link; download it as a page"));
    }
    Ok(link)
}

/// None for a fragment that is not meant to hold a program.
pub fn read(link: &str) -> Result<Option<PageProject>> {
    let damaged = || {
        Error::input("this link is damaged, or was cut short; ask for all of it to be sent again")
    };
    let too_large = || Error::input("this link holds more than a page will take");
    let (head, packed) = link.split_once('.').unwrap_or((link, ""));
    match head.strip_prefix('v').and_then(|digits| digits.parse::<u32>().ok()) {
        None => return Ok(None),
        Some(VERSION) if link.len() > LONGEST_LINK => return Err(too_large()),
        Some(VERSION) => {}
        Some(_) => return Err(Error::input("this link needs a page made by a later typein")),
    }
    let packed = BASE64_URL_SAFE_NO_PAD.decode(packed).map_err(|_| damaged())?;
    let mut json = Vec::new();
    let mut unpacked = ZlibDecoder::new(&packed[..]).take(LARGEST_PROJECT as u64 + 1);
    unpacked.read_to_end(&mut json).map_err(|_| damaged())?;
    if json.len() > LARGEST_PROJECT {
        return Err(too_large());
    }
    let project: PageProject = serde_json::from_slice(&json).map_err(|_| damaged())?;
    let has_program = [&project.texts, &project.binaries].map(|it| it.contains_key(&project.name));
    has_program.contains(&true).then_some(Some(project)).ok_or_else(damaged)
}
