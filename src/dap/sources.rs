//! Between places in the running program and places in the editor.
//!
//! A program that came from a tape, or that has been changed since it was read, has no file. The
//! editor is given a listing of it, by a `sourceReference`.

use std::ops::Range;
use std::path::{Path, PathBuf};

use serde::Deserialize;
use serde_json::{Value, json};

use super::session::Session;
use super::{Answer, parse};
use crate::basic::{Listing, Place, Program, ReadOptions};
use crate::driver::Driver;
use crate::files;

/// What the client calls the first line and the first column.
#[derive(Clone, Copy)]
pub struct Counting {
    pub first_line: usize,
    pub first_column: usize,
}

impl Default for Counting {
    fn default() -> Self {
        Self { first_line: 1, first_column: 1 }
    }
}

impl Counting {
    pub fn of(arguments: &Value) -> Self {
        let first = |name: &str| usize::from(arguments[name] != false);
        Self { first_line: first("linesStartAt1"), first_column: first("columnsStartAt1") }
    }

    /// Where a span of a listing is in its own file. Columns count UTF-16 units.
    pub fn extent(self, listing: &Listing, span: Range<usize>) -> Extent {
        let (file, span) = listing.source.in_file(span);
        let [(line, column), (end_line, end_column)] = [span.start, span.end].map(|offset| {
            let line = file.line_of(offset);
            let before = &file.text[file.line(line).start..offset];
            (line - 1 + self.first_line, before.encode_utf16().count() + self.first_column)
        });
        Extent { line, column, end_line, end_column }
    }
}

#[derive(Clone, Copy, serde::Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Extent {
    pub line: usize,
    pub column: usize,
    pub end_line: usize,
    pub end_column: usize,
}

/// A source, as the client names it.
#[derive(Clone, PartialEq, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct ClientSource {
    pub path: Option<PathBuf>,
    pub source_reference: Option<usize>,
}

impl ClientSource {
    pub fn reference(&self) -> Option<usize> {
        self.source_reference.filter(|&reference| reference > 0)
    }

    pub fn is_same(&self, other: &Self) -> bool {
        self.reference() == other.reference()
            && (self.reference().is_some() || self.path == other.path)
    }

    /// The statements of `listing` that are in it, in the text's order.
    pub fn statements(&self, listing: &Listing, counting: Counting) -> Vec<(Place, Extent)> {
        let wanted = self.path.as_deref().map(files::resolved);
        let is_wanted = |name: &str| {
            self.reference().is_some() || Some(files::resolved(Path::new(name))) == wanted
        };
        let names: Vec<_> =
            listing.source.files().map(|it| &it.name).filter(|it| is_wanted(it)).collect();
        let own = listing
            .statements()
            .filter(|(_, span)| names.contains(&&listing.source.in_file(span.clone()).0.name));
        let mut found: Vec<_> =
            own.map(|(place, span)| (place, counting.extent(listing, span))).collect();
        found.sort_by_key(|(_, extent)| (extent.line, extent.column));
        found
    }
}

pub struct Sources {
    pub counting: Counting,
    /// By `sourceReference`, from 1.
    stored: Vec<Listing>,
}

/// Where a statement is written.
pub struct Found<'a> {
    pub source: Value,
    pub extent: Extent,
    pub text: &'a str,
}

impl Sources {
    pub fn new(counting: Counting) -> Self {
        Self { counting, stored: Vec::new() }
    }

    pub fn listing<'a>(&'a self, named: &ClientSource, driver: &'a Driver) -> Option<&'a Listing> {
        match named.reference() {
            Some(reference) => self.stored.get(reference - 1),
            None => driver.origin().listing.as_ref(),
        }
    }

    /// `running` is the driver's program.
    pub fn find<'a>(
        &'a mut self,
        driver: &'a Driver,
        running: &Program,
        place: Place,
    ) -> Option<Found<'a>> {
        let (origin, counting) = (driver.origin(), self.counting);
        place.line?;
        let own =
            origin.listing.as_ref().filter(|it| !origin.is_packed && it.still_has(running, place));
        let (listing, reference) = match own {
            Some(listing) => (listing, None),
            None => {
                let reference = self.list(driver, running);
                (&self.stored[reference - 1], Some(reference))
            }
        };
        let (_, span) = listing.statement(place)?;
        let path = Path::new(&listing.source.in_file(span.clone()).0.name);
        let name = path.file_name().unwrap_or_default().display();
        let source = match reference {
            Some(reference) => {
                json!({ "name": format!("{name}.bas"), "sourceReference": reference })
            }
            None => json!({ "name": name.to_string(), "path": path }),
        };
        let text = &listing.source.text[span.clone()];
        Some(Found { source, extent: counting.extent(listing, span), text })
    }

    fn list(&mut self, driver: &Driver, running: &Program) -> usize {
        if let Some(index) = self.stored.iter().position(|it| it.program.bytes == running.bytes) {
            return index + 1;
        }
        let options = ReadOptions { model: Some(driver.model()), ..ReadOptions::default() };
        let listing = Listing::of_program(&driver.origin().name, running.clone(), options, true);
        // Calling an FN changes the bytes of its DEF FN, and not its text.
        match self.stored.iter().position(|it| it.source.text == listing.source.text) {
            Some(index) => {
                self.stored[index] = listing;
                index + 1
            }
            None => {
                self.stored.push(listing);
                self.stored.len()
            }
        }
    }
}

pub fn content(session: &mut Session, arguments: &Value) -> Answer {
    let inner = arguments["source"].get("sourceReference");
    let reference: usize = parse(inner.unwrap_or(&arguments["sourceReference"]))?;
    let listing = session.sources.stored.get(reference.wrapping_sub(1));
    Ok(json!({ "content": *listing.ok_or("there is no such source")?.source.text }))
}
