mod command;
mod generator;
mod layouts;
mod reading;

use generator::{Camera, Random, Sheet, Typeface, listed, png, wrapped};

use crate::common::{Folder, Ran};

/// A good flat scan.
fn scanned(sheet: &Sheet) -> Vec<u8> {
    let random = &mut Random(1);
    let camera = Camera {
        pitch: 14.0,
        tilt: 1.0,
        paper: 0.9,
        ink: 0.1,
        show_through: 0.1,
        ..Camera::scanner(random)
    };
    png(&camera.take(sheet, random))
}

/// A sheet that has only these rows on it.
fn sheet_of(rows: &[String], typeface: Typeface) -> Sheet {
    let width = rows.iter().map(|row| row.chars().count() as u32).max().unwrap().max(32);
    let mut sheet = Sheet::new(width + 6, rows.len() as u32 * typeface.row_height() / 24 + 6);
    sheet.print((72, 72), rows, typeface, None);
    sheet
}

/// As the ZX Printer lists it.
fn printout(listing: &str) -> Sheet {
    sheet_of(&wrapped(&listed(listing), 32), Typeface::Rom)
}

fn scan(sheet: &Sheet) -> Ran {
    let folder = Folder::with(&[]);
    folder.write("page.png", scanned(sheet));
    folder.typein("scan page.png")
}
