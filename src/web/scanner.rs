//! What runs in the page's worker: reading pictures that the browser has decoded. It is linked as a
//! module of its own, which only the playground has.

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::{Value, json};

use super::runtime::wording::{in_words, notice_text};
use crate::error::Result;
use crate::player::ScannedListing;
use crate::scan::{self, Page};

/// In grey, row by row.
pub struct Decoded {
    pub width: u32,
    pub height: u32,
    pub shades: Vec<u8>,
}

/// `names` has a line for each picture. The reply holds either `value` or `error`: see `Scan` in
/// `web/src/types.js`.
pub fn answer(names: &str, pictures: Vec<Decoded>, progress: &mut dyn FnMut(f32)) -> String {
    match try_answer(names, pictures, progress) {
        Ok(value) => json!({ "value": value }).to_string(),
        Err(error) => json!({ "error": in_words(&error) }).to_string(),
    }
}

fn try_answer(names: &str, pictures: Vec<Decoded>, progress: &mut dyn FnMut(f32)) -> Result<Value> {
    let page = |(name, it): (_, Decoded)| Page::from_grey(name, it.width, it.height, it.shades);
    let pages = names.lines().zip(pictures).map(page).collect::<Result<Vec<_>>>()?;
    let scan = scan::read(&pages, progress)?;
    let listings = ScannedListing::all_of(&scan, &pages);
    let programs = scan.programs.iter().zip(listings).map(|(program, listing)| {
        let doubts = program.lines.iter().flat_map(|line| line.doubts.iter().map(move |it| (line, it)));
        let strips = doubts.zip(&listing.strips).map(|((line, doubt), strip)| {
            json!({
                "line": line.text,
                "comment": doubt.comment,
                "width": strip.width,
                "shades": BASE64_STANDARD.encode(&strip.shades),
            })
        });
        json!({ "text": listing.text, "summary": program.summary(), "strips": Value::from_iter(strips) })
    });
    let notices = Value::from_iter(scan.warnings.iter().map(notice_text));
    Ok(json!({ "programs": Value::from_iter(programs), "notices": notices }))
}
