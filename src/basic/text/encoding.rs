//! Encodings and line ends.

use encoding_rs::{Encoding, UTF_16BE, UTF_16LE, WINDOWS_1252};

/// A raw Spectrum byte in an 8-bit file is decoded as this plus the byte, in Unicode's private use area.
const RAW_BYTES: u32 = 0xE000;

pub fn raw_byte(character: char) -> Option<u8> {
    u8::try_from(u32::from(character).checked_sub(RAW_BYTES)?).ok()
}

/// Decodes a text and gives it LF line ends. None if the bytes are not text.
pub fn decode(bytes: &[u8]) -> Option<String> {
    let text = match Encoding::for_bom(bytes).or_else(|| bare_utf_16(bytes)) {
        Some((encoding, mark)) => {
            encoding.decode_without_bom_handling(&bytes[mark..]).0.into_owned()
        }
        None => {
            String::from_utf8(with_whole_characters(bytes)).unwrap_or_else(|_| decode_8_bit(bytes))
        }
    };
    // DOS and CP/M end a file with ^Z, and may pad it after that.
    let text = text.trim_end_matches(['\x1A', '\0', '\r', '\n']);
    let is_odd =
        |character: &char| character.is_ascii_control() && !character.is_ascii_whitespace();
    let is_binary =
        text.contains('\0') || text.chars().filter(is_odd).count() > 8 + text.len() / 20;
    let text = text.replace("\r\r\n", "\n").replace("\r\n", "\n");
    (!is_binary).then(|| text.replace(['\r', '\x0C', '\u{85}', '\u{2028}', '\u{2029}'], "\n"))
}

/// `fold` counts bytes, and so may break a line inside a character of UTF-8. This moves such a
/// break to before the character.
fn with_whole_characters(bytes: &[u8]) -> Vec<u8> {
    let mut bytes = bytes.to_vec();
    for at in 1..bytes.len().saturating_sub(1) {
        if bytes[at] == b'\n' && (0x80..0xC0).contains(&bytes[at + 1]) {
            let first = (at.saturating_sub(3)..at).rfind(|&before| bytes[before] >= 0xC0);
            bytes[first.unwrap_or(at)..=at].rotate_right(1);
        }
    }
    bytes
}

/// Without a byte-order mark, UTF-16 shows by every other byte being zero.
fn bare_utf_16(bytes: &[u8]) -> Option<(&'static Encoding, usize)> {
    let pairs = bytes.as_chunks::<2>().0;
    let mostly = |zero: usize| {
        pairs.iter().filter(|pair| pair[zero] == 0 && pair[1 - zero] != 0).count() * 4
            > pairs.len() * 3
    };
    [(UTF_16LE, 1), (UTF_16BE, 0)]
        .into_iter()
        .find(|&(_, zero)| mostly(zero))
        .map(|(it, _)| (it, 0))
}

/// The Next's tools write UDGs and blocks as the Spectrum's own bytes.
fn decode_8_bit(bytes: &[u8]) -> String {
    const NOT_IN_1252: [u8; 5] = [0x81, 0x8D, 0x8F, 0x90, 0x9D];
    let has_graphics = bytes.iter().any(|byte| (0x80..0xA3).contains(byte));
    let is_spectrum = bytes.iter().any(|byte| NOT_IN_1252.contains(byte))
        || has_graphics
            && (!bytes.contains(&b'\n') && bytes.contains(&b'\r')
                || bytes.starts_with(b"#program"));
    if !is_spectrum {
        return WINDOWS_1252.decode_without_bom_handling(bytes).0.into_owned();
    }
    let base = |byte: u8| if byte < 0x80 { 0 } else { RAW_BYTES };
    bytes.iter().filter_map(|&byte| char::from_u32(base(byte) + u32::from(byte))).collect()
}
