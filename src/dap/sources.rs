//! Between places in the running program and places in the editor.
//!
//! A program that came from a tape, or that has been changed since it was read, has no file. The
//! editor is given a listing of it, by a `sourceReference`.

use std::ops::Range;
use std::path::{Path, PathBuf};

use lsp_types::Uri;
use serde::Deserialize;
use serde_json::{Value, json};

use super::protocol::{Answer, parse};
use crate::basic::{self, Listing, Place, Program};
use crate::diagnostic::Source;
use crate::driver::Driver;
use crate::files;
use crate::formats::symbols::{BankedAddress, SourceLine};
use crate::setup::Setup;
use crate::sorting::Sorting;

/// From here on, a `sourceReference` is that of an assembler's source, which may be in a zip.
const FIRST_CODE_REFERENCE: usize = 1_000_000;

fn code_source(driver: &Driver, reference: usize) -> Option<&Source> {
    driver.symbols().sources().nth(reference.checked_sub(FIRST_CODE_REFERENCE)?)
}

/// How the client counts lines and columns, and names files.
#[derive(Clone, Copy, Default)]
pub struct Conventions {
    lines_start_at_0: bool,
    columns_start_at_0: bool,
    has_uris: bool,
}

impl Conventions {
    pub fn of(arguments: &Value) -> Self {
        Self {
            lines_start_at_0: arguments["linesStartAt1"] == false,
            columns_start_at_0: arguments["columnsStartAt1"] == false,
            has_uris: arguments["pathFormat"] == "uri",
        }
    }

    /// A user may write a plain path in `launch`, whatever their editor does.
    pub fn path(self, name: &str) -> PathBuf {
        let uri = Uri::parse(name).ok().filter(|uri| self.has_uris && uri.scheme() == "file");
        uri.and_then(|uri| uri.to_file_path().ok()).unwrap_or(name.into())
    }

    fn name(self, path: &Path) -> String {
        match Uri::from_file_path(path) {
            Ok(uri) if self.has_uris => uri.into(),
            _ => path.display().to_string(),
        }
    }

    pub fn row(self, line: &SourceLine) -> usize {
        line.row - usize::from(self.lines_start_at_0)
    }

    /// Where a span of a listing is in its own file. Columns count UTF-16 units.
    pub fn extent(self, listing: &Listing, span: Range<usize>) -> Extent {
        let (file, span) = listing.source.in_file(span);
        let [(line, column), (end_line, end_column)] = [span.start, span.end].map(|offset| {
            let line = file.line_of(offset);
            let before = &file.text[file.line(line).start..offset];
            let column = before.encode_utf16().count() + usize::from(!self.columns_start_at_0);
            (line - usize::from(self.lines_start_at_0), column)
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
    path: Option<String>,
    source_reference: Option<usize>,
}

impl ClientSource {
    pub fn reference(&self) -> Option<usize> {
        self.source_reference.filter(|&reference| reference > 0)
    }

    pub fn is_same(&self, other: &Self) -> bool {
        self.reference() == other.reference()
            && (self.reference().is_some() || self.path == other.path)
    }

    /// None if it is known by its reference.
    pub fn file(&self, conventions: Conventions) -> Option<PathBuf> {
        let path = conventions.path(self.path.as_ref()?);
        self.reference().is_none().then(|| files::resolved(&path))
    }

    /// Whether its file has been saved with another text since the program was read.
    pub fn has_changed(&self, driver: &Driver, conventions: Conventions) -> bool {
        let Some(path) = self.file(conventions).filter(|it| it.is_file()) else { return false };
        let now = files::read(&path).and_then(|bytes| basic::read_text("", &bytes));
        let listed = driver.origin().listing.iter().flat_map(|it| it.source.files());
        let mut read = listed
            .chain(driver.symbols().sources())
            .filter(|it| files::resolved(it.name.as_ref()) == path);
        read.any(|file| now.as_ref().is_ok_and(|now| now.text != file.text))
    }

    /// The lines of machine code that are in it, each with its address.
    pub fn instructions(
        &self,
        driver: &Driver,
        conventions: Conventions,
    ) -> Vec<(usize, BankedAddress)> {
        let path = self.file(conventions);
        let is_it = |it: &&Source| Some(files::resolved(it.name.as_ref())) == path;
        let wanted = match self.reference() {
            Some(reference) => code_source(driver, reference),
            None => driver.symbols().sources().find(is_it),
        };
        let Some(wanted) = wanted else { return Vec::new() };
        let own = driver.symbols().line_starts().filter(|(_, it)| it.source.name == wanted.name);
        own.map(|(place, line)| (conventions.row(line), place)).collect()
    }

    /// The statements of `listing` that are in it, in the text's order.
    pub fn statements(&self, listing: &Listing, conventions: Conventions) -> Vec<(Place, Extent)> {
        let wanted = self.file(conventions);
        let is_wanted = |name: &str| {
            self.reference().is_some() || Some(files::resolved(Path::new(name))) == wanted
        };
        let names: Vec<_> =
            listing.source.files().map(|it| &it.name).filter(|it| is_wanted(it)).collect();
        let own = listing
            .statements()
            .filter(|(_, span)| names.contains(&&listing.source.in_file(span.clone()).0.name));
        let mut found: Vec<_> =
            own.map(|(place, span)| (place, conventions.extent(listing, span))).collect();
        found.order_by_key(|(_, extent)| (extent.line, extent.column));
        found
    }
}

pub struct Sources {
    conventions: Conventions,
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
    pub fn new(conventions: Conventions) -> Self {
        Self { conventions, stored: Vec::new() }
    }

    pub fn listing<'a>(&'a self, named: &ClientSource, driver: &'a Driver) -> Option<&'a Listing> {
        match named.reference() {
            // A restart may have brought another program.
            Some(reference) => {
                self.stored.get(reference - 1).filter(|it| it.source.name == driver.origin().name)
            }
            None => driver.origin().listing.as_ref(),
        }
    }

    /// The source and the line of an instruction.
    pub fn find_code(&self, driver: &Driver, place: BankedAddress) -> Option<(Value, usize)> {
        let line = driver.symbols().line_at(place)?;
        let path = files::resolved(line.source.name.as_ref());
        let name = path.file_name().unwrap_or_default().display().to_string();
        let source = if path.is_file() {
            json!({ "name": name, "path": self.conventions.name(&path) })
        } else {
            let index = driver.symbols().sources().position(|it| it.name == line.source.name)?;
            json!({ "name": name, "sourceReference": FIRST_CODE_REFERENCE + index })
        };
        Some((source, self.conventions.row(line)))
    }

    /// `running` is the driver's program.
    pub fn find<'a>(
        &'a mut self,
        driver: &'a Driver,
        running: &Program,
        place: Place,
    ) -> Option<Found<'a>> {
        let origin = driver.origin();
        let conventions = self.conventions;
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
            None => json!({ "name": name.to_string(), "path": conventions.name(path) }),
        };
        let text = &listing.source.text[span.clone()];
        Some(Found { source, extent: conventions.extent(listing, span), text })
    }

    fn list(&mut self, driver: &Driver, running: &Program) -> usize {
        let name = &driver.origin().name;
        let is_same = |it: &Listing| it.program.bytes == running.bytes && it.source.name == *name;
        if let Some(index) = self.stored.iter().position(is_same) {
            return index + 1;
        }
        let setup = Setup { model: Some(driver.model()), ..Setup::default() };
        let listing = Listing::of_program(name, running.clone(), &setup, true);
        // Calling an FN changes the bytes of its DEF FN, and not its text.
        match self.stored.iter().position(|it| it.source == listing.source) {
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

    pub fn content(&self, driver: &Driver, arguments: &Value) -> Answer {
        let inner = arguments["source"].get("sourceReference");
        let reference: usize = parse(inner.unwrap_or(&arguments["sourceReference"]))?;
        let listed = self.stored.get(reference.wrapping_sub(1)).map(|it| &it.source);
        let source = listed.or(code_source(driver, reference));
        Ok(json!({ "content": *source.ok_or("there is no such source")?.text }))
    }
}
