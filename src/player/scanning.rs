//! Listings that are read from a picture, and the settling of their doubts. The host does the reading,
//! which takes seconds. What it reads is a guess, so that is written only to a new file.

use std::path::Path;
use std::sync::Arc;

use image::{GrayImage, imageops};

use super::host::{Host, Request, Storage};
use super::kept_file::KeptFile;
use super::panels::{Dialog, Row, Strip};
use super::{Command, Done, FileUse, Player, file_name, kept_programs, sentence};
use crate::basic::{Doubt, Listing};
use crate::diagnostic::{Code, Edit, Source};
use crate::driver::Target;
use crate::error::Result;
use crate::formats::{Content, Opened};
use crate::scan::{self, Page};
use crate::setup::Setup;

/// In pixels. A strip is shown no wider.
const WIDEST_STRIP: u32 = 720;
/// How many characters are shown on either side of a doubt.
const CONTEXT: usize = 12;

pub struct ScannedListing {
    pub text: String,
    /// One for each doubt that the text has, in order.
    pub strips: Vec<Arc<Strip>>,
}

/// One way to settle a doubt.
pub struct Reading {
    /// What comes before, the reading itself, and what comes after.
    pub excerpt: [String; 3],
    pub edit: Edit,
}

/// What the last picture gave.
pub struct Scanned {
    name: String,
    programs: Vec<(ScannedListing, KeptFile)>,
    /// The one that the dialogs are about.
    chosen: usize,
}

impl ScannedListing {
    /// One for each program in the pages.
    pub fn all_of(scan: &scan::Scan, pages: &[Page]) -> Vec<Self> {
        let listing = |program: &scan::ScannedProgram| {
            let doubts = program.lines.iter().flat_map(|line| &line.doubts);
            let strips = doubts.map(|doubt| {
                let (page, area) = (&pages[doubt.picture].grey, doubt.area);
                let part = imageops::crop_imm(page, area.x, area.y, area.width, area.height);
                Strip::of(part.to_image()).into()
            });
            Self { text: program.listing(), strips: strips.collect() }
        };
        scan.programs.iter().map(listing).collect()
    }

    pub fn read(&self, name: &str) -> Listing {
        Listing::read(Source::new(name, self.text.clone()), &forcing())
    }
}

/// A line that was misread must not keep the rest from being tried.
pub fn forcing() -> Setup {
    Setup { force: Some(true), ..Setup::default() }
}

impl Strip {
    fn of(mut grey: GrayImage) -> Self {
        if grey.width() > WIDEST_STRIP {
            let height = (grey.height() * WIDEST_STRIP).div_ceil(grey.width());
            grey = imageops::thumbnail(&grey, WIDEST_STRIP, height);
        }
        Self { width: grey.width().max(1) as usize, shades: grey.into_raw() }
    }
}

/// What the listing has now, and then any other reading.
pub fn readings(listing: &Listing, doubt: &Doubt) -> Vec<Reading> {
    let text = &listing.source.text;
    // A doubt whose characters have gone is about the whole line.
    let span = if doubt.span.start < doubt.line.start { &doubt.line } else { &doubt.span };
    let before = &text[doubt.line.start..span.start];
    let skipped = before.chars().count().saturating_sub(CONTEXT);
    let before: String = before.chars().skip(skipped).collect();
    let after = text[span.end..doubt.line.end].chars().take(CONTEXT);
    let after: String = after.collect();
    let reading = |middle: &str, edit: Edit| Reading {
        excerpt: [before.clone(), middle.into(), after.clone()],
        edit,
    };
    let other = doubt.readings.as_ref().zip(doubt.take(&listing.source));
    let other = other.map(|([_, other], edit)| reading(other, edit));
    [reading(&text[span.clone()], doubt.keep(&listing.source))].into_iter().chain(other).collect()
}

impl Scanned {
    pub fn listing(&self) -> &ScannedListing {
        &self.programs[self.chosen].0
    }

    pub fn stem(&self) -> String {
        let stem = Target::File(self.name.clone().into()).stem();
        if self.chosen == 0 { stem } else { format!("{stem}-{}", self.chosen + 1) }
    }

    fn keep(&mut self, storage: &dyn Storage) -> Result<()> {
        let stem = storage.data_folder()?.join(kept_programs::FOLDER).join(self.stem());
        let (listing, file) = &mut self.programs[self.chosen];
        file.write(&stem, "bas", listing.text.clone().into(), storage).map(drop)
    }

    pub fn dialog(&self) -> Dialog {
        let listing = self.listing().read(&self.name);
        let doubts = self.listing().strips.len();
        let text = format!(
            "Lines read: {}. Doubts: {doubts}. The listing is among the File menu's kept programs.",
            listing.lines.len()
        );
        let mut rows = vec![
            Row::new("Run it", Command::RunScan),
            Row::new("Go through the doubts…", Command::ShowDoubt(0)).enabled(doubts > 0),
            Row::new("Save the listing…", Command::Choose(FileUse::SaveScan)),
        ];
        if self.programs.len() > 1 {
            rows.extend((0..self.programs.len()).map(|index| {
                Row {
                    begins_group: index == 0,
                    ..Row::new(format!("Program {}", index + 1), Command::ShowScan(index))
                        .checked(index == self.chosen)
                }
            }));
        }
        let mut dialog = Dialog::new(&file_name(&self.name), &text, rows);
        dialog.list.selected = Some(0);
        dialog
    }

    /// Past the last doubt, it is the scan's own dialog.
    pub fn doubt_dialog(&self, index: usize) -> Dialog {
        let listing = self.listing().read(&self.name);
        let doubts = listing.doubts();
        let Some(doubt) = doubts.get(index) else { return self.dialog() };
        let choices = readings(&listing, doubt).into_iter().enumerate().map(|(choice, it)| {
            Row::new(it.excerpt.concat(), Command::SettleDoubt(index, choice))
                .with_detail(if choice == 0 { "As it was read" } else { "The other reading" })
        });
        let later = Row::new("Leave it for later", Command::ShowDoubt(index + 1)).with_separator();
        let line = listing.source.text[doubt.line.clone()].split_whitespace().next();
        let title =
            format!("Line {}: doubt {} of {}", line.unwrap_or("?"), index + 1, doubts.len());
        let dialog = Dialog::new(&title, &sentence(&doubt.comment), choices.chain([later]));
        Dialog { strip: self.listing().strips.get(index).cloned(), ..dialog }
    }
}

impl Player {
    /// Asks the host to read a picture's file. The program goes on meanwhile.
    pub fn scan(&mut self, name: String, file: Vec<u8>) {
        self.requests.push(Request::Scan(name, file));
    }

    /// The host's answer.
    pub fn take_scan(
        &mut self,
        name: String,
        read: Result<Vec<ScannedListing>>,
        storage: &dyn Storage,
    ) {
        let listings = match read {
            Ok(listings) => listings,
            Err(error) => return self.notices.conclude(Err(error)),
        };
        let programs: Vec<_> = listings.into_iter().map(|it| (it, KeptFile::default())).collect();
        let mut scanned = Scanned { name, programs, chosen: 0 };
        for index in (0..scanned.programs.len()).rev() {
            scanned.chosen = index;
            self.notices.tell(&scanned.keep(storage).err().map(|it| it.as_warning()));
        }
        self.notices.error = None;
        self.show(scanned.dialog());
        self.scanned = Some(scanned);
    }

    pub(super) fn show_scan(&mut self, program: usize) {
        if let Some(scanned) = &mut self.scanned {
            scanned.chosen = program;
            let dialog = scanned.dialog();
            self.show(dialog);
        }
    }

    pub(super) fn show_doubt(&mut self, index: usize) {
        if let Some(scanned) = &self.scanned {
            self.show(scanned.doubt_dialog(index));
        }
    }

    /// The next doubt then has its index.
    pub(super) fn settle_doubt(
        &mut self,
        index: usize,
        choice: usize,
        storage: &dyn Storage,
    ) -> Result<()> {
        let Some(scanned) = &mut self.scanned else { return Ok(()) };
        let listing = scanned.listing().read(&scanned.name);
        let reading = &readings(&listing, &listing.doubts()[index])[choice];
        let ScannedListing { text, strips } = &mut scanned.programs[scanned.chosen].0;
        *text = Edit::apply_all(text, [&reading.edit]);
        strips.remove(index);
        let kept = scanned.keep(storage);
        self.show_doubt(index);
        kept
    }

    pub(super) fn run_scan(&mut self, host: &mut dyn Host) -> Done {
        let Some(scanned) = &self.scanned else { return Ok(None) };
        let name = Path::new(&scanned.name).with_file_name(format!("{}.bas", scanned.stem()));
        let name = name.display().to_string();
        let source = Source::new(&name, scanned.listing().text.clone());
        let setup = forcing().or(&Setup { dialect: None, ..self.setup.clone() });
        let opened = Opened::new(&name, Content::Text(source));
        let mut loaded = setup.load_or(Some(opened), self.settings.machine)?;
        // The dialogs have shown the doubts.
        loaded.notices.retain(|it| it.code != Code::Doubt);
        self.replace_program(None, &setup, loaded, host).map(|()| None)
    }
}
