//! From a picture to the bytes of the Spectrum's screen.

use std::cmp::Reverse;

use super::{bytes, plus3dos, png};
use crate::machine::{Picture, SCREEN_SIZE, attribute_offset, bitmap_offset};
use crate::sorting::Sorting;

const BRIGHT: u8 = 8;

/// The screen in a `.scr` or a PNG, and a sentence about any cells that could not be kept exactly.
pub(super) fn read(file: &[u8]) -> bytes::Result<(Vec<u8>, Option<String>)> {
    if file.starts_with(png::MAGIC) {
        let sizes = [(256, 192), (Picture::WIDTH, Picture::HEIGHT)];
        let (width, pixels) =
            png::read_colours(file, &sizes, "a screen is 256x192, or 320x240 with its border")?;
        let (left, top) =
            if width == 256 { (0, 0) } else { (Picture::LEFT_BORDER, Picture::TOP_BORDER) };
        return Ok(encode(|x, y| pixels[(top + y) * width + left + x]));
    }
    let data = if file.starts_with(plus3dos::MAGIC) {
        plus3dos::read(file)?.whole()?.data
    } else {
        file.into()
    };
    if data.len() != SCREEN_SIZE {
        return Err(format!("it is neither a PNG nor a screen of {SCREEN_SIZE} bytes").into());
    }
    Ok((data, None))
}

/// Each cell takes its commonest colour as paper, and the next as ink.
fn encode(colour_at: impl Fn(usize, usize) -> u8) -> (Vec<u8>, Option<String>) {
    let mut screen = vec![0; SCREEN_SIZE];
    let mut clashes = Vec::new();
    for (row, column) in (0..24).flat_map(|row| (0..32).map(move |column| (row, column))) {
        let cell: Vec<u8> =
            (0..64).map(|at| colour_at(8 * column + at % 8, 8 * row + at / 8)).collect();
        let count = |hue: u8| cell.iter().filter(|&&colour| colour % BRIGHT == hue).count();
        let mut hues = [0, 1, 2, 3, 4, 5, 6, 7];
        hues.order_by_key(|&hue| Reverse(count(hue)));
        let contrast = if hues[0] < 4 { 7 } else { 0 };
        let paper = hues[0];
        let ink = if count(hues[1]) > 0 { hues[1] } else { contrast };
        // Black is the same with BRIGHT and without.
        let bright = cell.iter().filter(|&&colour| colour > BRIGHT).count();
        let dull = cell.iter().filter(|colour| (1..BRIGHT).contains(colour)).count();
        if count(hues[2]) > 0 || bright > 0 && dull > 0 {
            clashes.push((row, column));
        }
        screen[attribute_offset(8 * row, column)] = u8::from(bright > dull) << 6 | paper << 3 | ink;
        // A hue's three bits are its green, red and blue.
        let distance = |colour: u8, hue: u8| ((colour % BRIGHT) ^ hue).count_ones();
        for (line, pixels) in cell.chunks(8).enumerate() {
            let bits = pixels.iter().map(|&it| u8::from(distance(it, ink) < distance(it, paper)));
            screen[bitmap_offset(8 * row + line, column)] =
                bits.fold(0, |byte, bit| byte << 1 | bit);
        }
    }
    let clash = clashes.first().map(|(row, column)| {
        format!(
            "a cell can show two colours of one brightness, so the nearest are used in {} of them, the first at {row},{column}",
            clashes.len()
        )
    });
    (screen, clash)
}
