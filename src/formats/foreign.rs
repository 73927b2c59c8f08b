//! Files that a Spectrum's owner may have, and that typein knows only well enough to name.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Foreign {
    pub kind: &'static str,
    /// What to do instead.
    pub help: Option<&'static str>,
}

impl Foreign {
    pub fn of(file: &[u8]) -> Option<Self> {
        const EXPORT: Option<&str> = Some("export or save the page as a PNG or a JPEG");
        const UNPACK: Option<&str> = Some("if it is a cassette, save it as a WAV");
        let (kind, help) = match file {
            [b'f', b'L', b'a', b'C', 0 | 0x80, ..] => ("a FLAC sound file", UNPACK),
            [b'I', b'D', b'3', 2..=4, 0, ..] => ("an MP3 sound file", UNPACK),
            [b'O', b'g', b'g', b'S', 0, ..] => ("an Ogg sound file", UNPACK),
            _ if file.starts_with(b"ZXAYEMUL") => ("an AY music file", None),
            _ if file.starts_with(b"NextV1.") => ("a program for the ZX Spectrum Next", None),
            _ if file.starts_with(b"%PDF-") => ("a PDF", EXPORT),
            _ if file.starts_with(b"II*\0") || file.starts_with(b"MM\0*") => {
                ("a TIFF picture", EXPORT)
            }
            [0, _, _, _, b'f', b't', b'y', b'p', brand @ ..] => match brand.get(..3)? {
                b"hei" | b"hev" | b"mif" | b"msf" => ("a HEIC picture", EXPORT),
                b"M4A" => ("an M4A sound file", UNPACK),
                b"avi" => ("an AVIF picture", EXPORT),
                _ => return None,
            },
            _ if file.starts_with(b"RIFF") && file.get(8..12) == Some(b"WEBP") => {
                ("a WebP picture", EXPORT)
            }
            _ if is_microdrive_cartridge(file) => ("a Microdrive cartridge", None),
            _ if is_zx81_program(file) => ("a ZX81 program", None),
            _ => return None,
        };
        Some(Self { kind, help })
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
