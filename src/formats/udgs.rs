//! UDGs as a picture of 8x8 cells, from left to right and then down.

use png::{BitDepth, ColorType, Encoder};

use super::SavedFile;
use super::bytes::Result;
use crate::basic::charset::UDG_COUNT;
use crate::basic::{Program, tokenize_command};

pub const UDG_BYTES: usize = UDG_COUNT as usize * 8;
/// Where they are on a 48K.
pub const UDG_START: u16 = 65368;

/// Dark pixels are ink. If any are transparent, all the others are.
pub fn read(file: &[u8]) -> Result<Vec<u8>> {
    const MOST_CELLS: usize = 64;
    let (width, pixels) = super::png::read_rgba(file, |width, height| {
        let cells = (width / 8).saturating_mul(height / 8);
        if width % 8 != 0 || height % 8 != 0 || cells > MOST_CELLS {
            let rule = format!("UDGs are up to {UDG_COUNT} cells of 8x8");
            return Err(format!("it is {width}x{height}, and {rule}").into());
        }
        Ok(())
    })?;
    let is_clear = |pixel: &[u8; 4]| pixel[3] < 128;
    let is_dark = |pixel: &[u8; 4]| pixel[..3].iter().any(|&it| it < 128);
    let has_clear = pixels.iter().any(is_clear);
    let is_ink = |pixel| if has_clear { !is_clear(pixel) } else { is_dark(pixel) };
    let row = |at: usize| {
        let (cell, line) = (at / 8, at % 8);
        let first = (cell / (width / 8) * 8 + line) * width + cell % (width / 8) * 8;
        pixels[first..][..8].iter().fold(0, |byte, pixel| byte << 1 | u8::from(is_ink(pixel)))
    };
    let mut bytes: Vec<u8> = (0..pixels.len() / 8).map(row).collect();
    if bytes.iter().skip(UDG_BYTES).any(|&it| it != 0) {
        return Err(format!("it has more than the {UDG_COUNT} UDGs that there are").into());
    }
    bytes.truncate(UDG_BYTES);
    Ok(bytes)
}

/// One row of cells, in black on white. There must be at least one.
pub fn write(bytes: &[u8]) -> Vec<u8> {
    let cells = bytes.as_chunks::<8>().0;
    let rows: Vec<u8> = (0..8).flat_map(|row| cells.iter().map(move |cell| !cell[row])).collect();
    let mut picture = Vec::new();
    let mut encoder = Encoder::new(&mut picture, 8 * cells.len() as u32, 8);
    encoder.set_color(ColorType::Grayscale);
    encoder.set_depth(BitDepth::One);
    let written = encoder.write_header().and_then(|mut it| it.write_image_data(&rows));
    written.expect("a whole picture can be written to memory");
    picture
}

/// Lines that define them.
pub fn listing(bytes: &[u8]) -> String {
    let last = bytes.len() - 1;
    let mut text =
        format!("9000 RESTORE 9010: FOR n=0 TO {last}: READ b: POKE USR \"a\"+n,b: NEXT n\n");
    for (index, cell) in bytes.chunks(8).enumerate() {
        let numbers: Vec<_> = cell.iter().map(u8::to_string).collect();
        text += &format!(
            "{} DATA {}: REM {}\n",
            9010 + 10 * index,
            numbers.join(","),
            char::from(b'A' + index as u8)
        );
    }
    text
}

/// A program that loads the UDGs and then the next program, so that no line is added to that one.
pub(super) fn loader(name: Vec<u8>) -> SavedFile {
    let mut loader = Program { name: Some(name), autostart: Some(1), ..Program::default() };
    loader.push_line(1, &tokenize_command("LOAD \"\" CODE USR \"a\""));
    loader.push_line(2, &tokenize_command("LOAD \"\""));
    SavedFile::of_program(&loader)
}
