//! Reading BASIC listings from pictures. Each part uses only those before it:
//!
//! 1. `picture` finds each listing's grid of cells.
//! 2. `letters` says what each cell may be.
//! 3. `text` joins rows into lines, and chooses among their readings.
//! 4. `listing` writes them out, with the doubts.

mod letters;
mod listing;
mod page;
mod picture;
mod text;

pub use listing::{ScannedLine, ScannedProgram};
pub use page::Page;

use crate::diagnostic::{Code, Diagnostic};
use crate::error::{Error, ErrorKind, Result};
use letters::{Column, OtherType, read_rom_type};
use picture::{Face, Grid, find_grids};
use text::Chosen;

pub struct Scan {
    /// There is at least one.
    pub programs: Vec<ScannedProgram>,
    /// One for each picture that gave nothing.
    pub warnings: Vec<Diagnostic>,
}

/// One picture's grids. Those in other type than the ROM's are read only once.
struct Found {
    in_rom_type: Vec<Grid>,
    in_other_type: Vec<Column>,
    keywords: usize,
}

/// `pages` are in order. `progress` is told what share of the work is done.
pub fn read(pages: &[Page], progress: &mut dyn FnMut(f32)) -> Result<Scan> {
    let mut found = Vec::new();
    for (index, page) in pages.iter().enumerate() {
        let share = |done: f32| 0.8 * (index as f32 + 0.8 * done) / pages.len() as f32;
        let (grids, keywords) = find_grids(&page.grey, &mut |done| progress(share(done)));
        let (in_rom_type, others) = grids.into_iter().partition(|it| it.font.face == Face::Rom);
        found.push(Found { in_rom_type, in_other_type: read_other_type(others, index), keywords });
    }
    progress(0.8);
    let mut programs = read_programs(&mut found, &[]);
    let udgs_of = |programs: &[Vec<Chosen>]| -> Vec<_> {
        programs.iter().map(|it| text::defined_udgs(it)).collect()
    };
    let mut udgs = udgs_of(&programs);
    if udgs.iter().any(|it| !it.is_empty()) {
        progress(0.9);
        programs = read_programs(&mut found, &udgs.concat());
        udgs = udgs_of(&programs);
    }
    for (program, udgs) in programs.iter_mut().zip(udgs) {
        text::doubt_udgs(program, &udgs);
    }
    progress(1.0);

    let cells = || programs.iter().flatten().flat_map(|line| &line.printed.cells);
    let unused = (0..pages.len()).filter(|&index| cells().all(|it| it.picture != index));
    let failures = unused.map(|index| no_listing(&pages[index].name, found[index].keywords));
    if programs.is_empty() {
        return Err(Error::new(ErrorKind::Input, failures));
    }
    let warnings = failures.map(|it| Error::from(it).as_warning()).collect();
    let program = |lines: &Vec<Chosen>| ScannedProgram {
        lines: lines.iter().map(|line| ScannedLine::of(line, pages)).collect(),
    };
    Ok(Scan { programs: programs.iter().map(program).collect(), warnings })
}

/// Each round reads the lines, and learns from them what the letters are.
fn read_other_type(mut grids: Vec<Grid>, picture: usize) -> Vec<Column> {
    if grids.is_empty() {
        return Vec::new();
    }
    let mut letters = OtherType::of(&mut grids);
    let columns = |letters: &OtherType| -> Vec<_> {
        grids.iter().enumerate().map(|(index, grid)| letters.read(index, grid, picture)).collect()
    };
    for _ in 0..3 {
        let mut hints = Vec::new();
        for line in text::join_rows(&columns(&letters)) {
            let contexts = line.cells.iter().zip(text::contexts(&line.cells));
            hints.extend(contexts.filter_map(|(cell, costs)| Some((cell.cluster?, costs))));
        }
        letters.learn(&hints);
    }
    columns(&letters)
}

fn read_programs(found: &mut [Found], udgs: &[(u8, [u8; 8])]) -> Vec<Vec<Chosen>> {
    let mut columns = Vec::new();
    for (index, Found { in_rom_type, in_other_type, .. }) in found.iter_mut().enumerate() {
        let read = in_rom_type.iter_mut().map(|grid| read_rom_type(grid, index, udgs));
        columns.extend(text::in_reading_order(read.chain(in_other_type.clone()).collect()));
    }
    text::split_programs(text::choose(text::join_rows(&columns)))
}

fn no_listing(name: &str, keywords: usize) -> Diagnostic {
    let (code, message, help) = if keywords >= 6 {
        (
            Code::ProportionalType,
            "it has BASIC's keywords, but no numbered lines in fixed-pitch type",
            "a listing in proportional type needs a general OCR program, or typing in; `typein check` then finds the slips",
        )
    } else {
        (
            Code::NoListingInPicture,
            "no BASIC listing was found in it",
            "take it again from closer, sharp and well lit, with the line numbers in view; the type must be of fixed pitch",
        )
    };
    Diagnostic::error(code, message).with_help(help).in_file(name)
}
