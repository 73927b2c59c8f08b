//! Reading the screen's cells as characters.

use std::cell::OnceCell;
use std::collections::HashMap;
use std::fmt;
use std::sync::LazyLock;

use crate::basic::charset::{self, FIRST_BLOCK, FIRST_UDG, UDG_COUNT};
use crate::basic::sysvar;
use crate::machine::{BASIC_ROM, Machine, ROM_FONT, bitmap_offset};

const UNKNOWN: char = '▒';
const ROWS: usize = 24;
const BITMAP_SIZE: usize = 6144;

/// A cell's eight bytes.
type Glyph = u64;

static FIXED_GLYPHS: LazyLock<HashMap<Glyph, u8>> = LazyLock::new(|| {
    let blocks = (0..16).map(|bits: u8| {
        let half = |bits: u8| [0x00, 0x0F, 0xF0, 0xFF][usize::from(bits & 3)];
        (
            Glyph::from_le_bytes(std::array::from_fn(|y| half(bits >> (y / 4 * 2)))),
            FIRST_BLOCK + bits,
        )
    });
    let font = BASIC_ROM[ROM_FONT..].as_chunks().0.iter().map(|&rows| Glyph::from_le_bytes(rows));
    blocks.chain(font.zip(b' '..)).collect()
});

/// 24 rows of 32 characters, or 64 in high resolution. It displays as 24 lines, with trailing spaces trimmed.
#[derive(Clone, PartialEq, Eq)]
pub struct ScreenText(Vec<char>);

impl ScreenText {
    pub fn of(machine: &Machine) -> Self {
        let screen = machine.screen_file();
        let own = OnceCell::new();
        let density = 1 + usize::from(machine.is_high_resolution());
        // The character, and whether it is in inverse.
        let read = |glyph: Glyph| {
            let fixed = |wanted| FIXED_GLYPHS.get(&wanted).copied();
            let own = |wanted| {
                let mut glyphs = own.get_or_init(|| own_glyphs(machine)).iter();
                glyphs.find(|(glyph, _)| *glyph == wanted).map(|&(_, code)| code)
            };
            let plain = if glyph == 0 { Some(b' ') } else { fixed(glyph).or_else(|| own(glyph)) };
            let code = plain.or_else(|| fixed(!glyph)).or_else(|| own(!glyph));
            (code.and_then(charset::to_unicode).unwrap_or(UNKNOWN), code != plain)
        };
        let row = |row: usize| {
            let cell = |column: usize| {
                let half = &screen[column % density * BITMAP_SIZE..];
                read(Glyph::from_le_bytes(std::array::from_fn(|y| {
                    half[bitmap_offset(8 * row + y, column / density)]
                })))
            };
            let mut cells: Vec<_> = (0..32 * density).map(cell).collect();
            // Among inverse letters, a full block is an inverse space.
            let is_dark = |&(character, is_inverse): &(char, bool)| is_inverse || character == '█';
            for run in
                cells.split_mut(|cell| !is_dark(cell)).filter(|run| run.iter().any(|cell| cell.1))
            {
                run.iter_mut().filter(|cell| cell.0 == '█').for_each(|cell| cell.0 = ' ');
            }
            cells.into_iter().map(|(character, _)| character)
        };
        Self((0..ROWS).flat_map(row).collect())
    }

    pub fn width(&self) -> usize {
        self.0.len() / ROWS
    }

    /// Text may run on from one row to the next, as PRINT does.
    pub fn contains(&self, text: &str) -> bool {
        let wanted = as_shown(text);
        String::from_iter(&self.0).contains(&wanted) || self.to_string().contains(&wanted)
    }

    /// The `length` characters from a row and a column. There are none past the last column.
    pub fn at(&self, (row, column): (u8, u8), length: usize) -> String {
        self.0
            .iter()
            .skip(self.width() * usize::from(row) + usize::from(column))
            .take(if usize::from(column) < self.width() { length } else { 0 })
            .collect()
    }

    pub fn has_at(&self, text: &str, place: (u8, u8)) -> bool {
        self.at(place, text.chars().count()) == as_shown(text)
    }
}

/// `^` and `↑` are one character to the Spectrum.
fn as_shown(text: &str) -> String {
    text.chars()
        .map(|it| charset::from_unicode(it).and_then(charset::to_unicode).unwrap_or(it))
        .collect()
}

/// The font that CHARS points to, the machine's own, and the UDGs.
fn own_glyphs(machine: &Machine) -> Vec<(Glyph, u8)> {
    let memory = machine.basic_memory();
    let glyph = |table: u16, index: u8| {
        let start = memory.peek_word(table).wrapping_add(8 * u16::from(index));
        Glyph::from_le_bytes(std::array::from_fn(|y| memory.peek(start.wrapping_add(y as u16))))
    };
    let font = (b' '..FIRST_BLOCK).map(|code| (glyph(sysvar::CHARS, code), code));
    // A few of the TS 2068's letters are not the Spectrum's.
    let rom = machine.memory.rom();
    let in_rom = if rom.is_recognised() { rom.basic_page()[ROM_FONT..].as_chunks().0 } else { &[] };
    let font = font.chain(in_rom.iter().map(|&rows| Glyph::from_le_bytes(rows)).zip(b' '..));
    font.chain((0..UDG_COUNT).map(|index| (glyph(sysvar::UDG, index), FIRST_UDG + index))).collect()
}

impl fmt::Display for ScreenText {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.0
            .chunks(self.width())
            .try_for_each(|row| writeln!(f, "{}", String::from_iter(row).trim_end()))
    }
}
