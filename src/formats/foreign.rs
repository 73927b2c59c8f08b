//! Files that a Spectrum's owner may have, and that typein knows only well enough to name.

pub fn kind_of(file: &[u8]) -> Option<&'static str> {
    if file.starts_with(b"ZXAYEMUL") {
        Some("an AY music file")
    } else if file.starts_with(b"NextV1.") {
        Some("a program for the ZX Spectrum Next")
    } else if is_microdrive_cartridge(file) {
        Some("a Microdrive cartridge")
    } else {
        is_zx81_program(file).then_some("a ZX81 program")
    }
}

/// It is whole sectors and a byte for write protection. Each sector's header has a flag and a checksum.
fn is_microdrive_cartridge(file: &[u8]) -> bool {
    let (sectors, rest) = file.as_chunks::<543>();
    let has_header = |sector: &&[u8; 543]| {
        let sum: u32 = sector[..14].iter().copied().map(u32::from).sum();
        sector[0] & 1 != 0 && sum % 255 == u32::from(sector[14])
    };
    rest.len() <= 1 && sectors.iter().filter(has_header).count() >= 8
}

/// It is memory from 4009, whose system variables lead to a screen that begins with a NEWLINE.
fn is_zx81_program(file: &[u8]) -> bool {
    const PROGRAM: usize = 116;
    const NEWLINE: u8 = 0x76;
    let Some(variables) = file.first_chunk::<PROGRAM>() else { return false };
    let [screen, vars, edit_line] = [3, 7, 11].map(|at| {
        usize::from(u16::from_le_bytes([variables[at], variables[at + 1]]).wrapping_sub(0x4009))
    });
    [PROGRAM, screen, vars, edit_line, file.len() + 1].is_sorted()
        && [screen, vars - 1].iter().all(|&at| file.get(at) == Some(&NEWLINE))
}
