//! A BASIC program's bytes with no header, as `zmakebas -r` writes them.

use crate::basic::Program;
use crate::basic::charset::ENTER;

/// None unless it is whole lines from end to end, and could fit in memory.
pub fn read(file: &[u8]) -> Option<Program> {
    const MOST_BYTES: usize = 0xC000;
    /// A copy of memory may run on to the marker that ends the variables.
    const END_MARKER: u8 = 0x80;
    let bytes = file.strip_suffix(&[END_MARKER]).unwrap_or(file);
    if bytes.last() != Some(&ENTER) || bytes.len() > MOST_BYTES {
        return None;
    }
    let program = Program { bytes: bytes.into(), ..Program::default() };
    let whole_lines = program.lines().take_while(|line| line.body.ends_with(&[ENTER]));
    let size: usize = whole_lines.map(|line| 4 + line.body.len()).sum();
    (size == bytes.len()).then_some(program)
}
