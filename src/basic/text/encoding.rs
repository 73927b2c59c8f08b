//! Encodings and line ends. A crate for these would put tables of Chinese and Japanese in every page.

use super::context::Context;
use super::line_start::{directive, has_number_and_word, label_of};
use crate::diagnostic::{Code, Diagnostic, Source};
use crate::error::{Error, Result};

/// A raw Spectrum byte in an 8-bit file is decoded as this plus the byte, in Unicode's private use area.
const RAW_BYTES: u32 = 0xE000;
/// The values of `# encoding:`.
pub const ENCODINGS: [&str; 2] = ["windows-1252", "spectrum"];

pub fn raw_byte(character: char) -> Option<u8> {
    u8::try_from(u32::from(character).checked_sub(RAW_BYTES)?).ok()
}

/// Windows-1252 is Latin-1, but for these from 0x80.
const WINDOWS_EXTRAS: &str = "€\u{81}‚ƒ„…†‡ˆ‰Š‹Œ\u{8D}Ž\u{8F}\u{90}‘’“”•–—˜™š›œ\u{9D}žŸ";

pub fn windows_1252(bytes: &[u8]) -> String {
    let extra = |byte: u8| WINDOWS_EXTRAS.chars().nth(byte.checked_sub(0x80)?.into());
    bytes.iter().map(|&byte| extra(byte).unwrap_or(byte.into())).collect()
}

fn windows_1252_byte(character: char) -> u8 {
    let extra = WINDOWS_EXTRAS.chars().position(|it| it == character);
    extra.map_or(u8::try_from(character).unwrap_or(b'?'), |at| 0x80 + at as u8)
}

#[derive(Clone, Copy)]
enum Encoding {
    Utf8,
    Utf16Le,
    Utf16Be,
    Windows1252,
    Spectrum,
}

/// How a file's bytes stand for characters.
struct Form {
    encoding: Encoding,
    /// The length of its byte order mark.
    mark: usize,
    is_guessed: bool,
}

impl Form {
    fn of(bytes: &[u8]) -> Self {
        let is_utf_8 = || String::from_utf8(with_whole_characters(bytes)).is_ok();
        let (encoding, mark) = match (bytes, bare_utf_16(bytes)) {
            ([0xEF, 0xBB, 0xBF, ..], _) => (Encoding::Utf8, 3),
            ([0xFF, 0xFE, ..], _) => (Encoding::Utf16Le, 2),
            ([0xFE, 0xFF, ..], _) => (Encoding::Utf16Be, 2),
            (_, Some(encoding)) => (encoding, 0),
            _ if is_utf_8() => (Encoding::Utf8, 0),
            _ => return Self::of_8_bit(bytes),
        };
        Self { encoding, mark, is_guessed: false }
    }

    /// The Next's tools write UDGs and blocks as the Spectrum's own bytes.
    fn of_8_bit(bytes: &[u8]) -> Self {
        const NOT_IN_1252: [u8; 5] = [0x81, 0x8D, 0x8F, 0x90, 0x9D];
        let text = windows_1252(bytes);
        let rows = || text.split(['\r', '\n']);
        let says = |name: &str| {
            let mut directives = rows().filter_map(directive);
            directives
                .any(|it| it.0.eq_ignore_ascii_case("encoding") && it.1.eq_ignore_ascii_case(name))
        };
        // As the Spectrum's code, the same byte would be a UDG outside any string.
        let has_curly_string = |row| {
            Context::split(row).iter().any(|it| it.0 == Context::String && it.1.starts_with('“'))
        };
        let has_graphics = bytes.iter().any(|byte| (0x80..0xA3).contains(byte));
        let (encoding, is_guessed) = if says(ENCODINGS[0]) {
            (Encoding::Windows1252, false)
        } else if says(ENCODINGS[1])
            || bytes.iter().any(|byte| NOT_IN_1252.contains(byte))
            || has_graphics && bytes.starts_with(b"#program")
        {
            (Encoding::Spectrum, false)
        } else if rows().any(has_curly_string) {
            (Encoding::Windows1252, false)
        } else if has_graphics && bytes.contains(&b'\r') && !bytes.contains(&b'\n') {
            (Encoding::Spectrum, true)
        } else {
            (Encoding::Windows1252, true)
        };
        Self { encoding, mark: 0, is_guessed }
    }

    /// Also says whether any bytes were malformed, and have been replaced.
    fn decode(&self, bytes: &[u8]) -> (String, bool) {
        let bytes = &bytes[self.mark..];
        let utf_16 = |unit: fn([u8; 2]) -> u16| {
            let (pairs, odd) = bytes.as_chunks();
            let units: Vec<_> = pairs.iter().copied().map(unit).collect();
            let text = String::from_utf16_lossy(&units) + &"\u{FFFD}".repeat(odd.len());
            (text, !odd.is_empty() || String::from_utf16(&units).is_err())
        };
        match self.encoding {
            Encoding::Utf8 => {
                let bytes = with_whole_characters(bytes);
                (String::from_utf8_lossy(&bytes).into(), str::from_utf8(&bytes).is_err())
            }
            Encoding::Utf16Le => utf_16(u16::from_le_bytes),
            Encoding::Utf16Be => utf_16(u16::from_be_bytes),
            Encoding::Windows1252 => (windows_1252(bytes), false),
            Encoding::Spectrum => {
                let code = |byte: u8| if byte < 0x80 { 0 } else { RAW_BYTES } + u32::from(byte);
                (bytes.iter().filter_map(|&byte| char::from_u32(code(byte))).collect(), false)
            }
        }
    }

    fn encode(&self, text: &str) -> Vec<u8> {
        match self.encoding {
            Encoding::Utf8 => text.into(),
            Encoding::Utf16Le => text.encode_utf16().flat_map(u16::to_le_bytes).collect(),
            Encoding::Utf16Be => text.encode_utf16().flat_map(u16::to_be_bytes).collect(),
            Encoding::Windows1252 => text.chars().map(windows_1252_byte).collect(),
            Encoding::Spectrum => text.chars().map(|it| raw_byte(it).unwrap_or(it as u8)).collect(),
        }
    }
}

/// Decodes a text and gives it LF line ends. None if the bytes are not text.
pub fn decode(bytes: &[u8]) -> Option<String> {
    Some(read_text("", bytes).ok()?.text.to_string())
}

/// The same, as a source that knows whether its encoding is a guess.
pub fn read_text(name: &str, bytes: &[u8]) -> Result<Source> {
    /// A listing with no more than these is damaged, and reading it says where.
    const MOST_RUNS_OF_NULS: usize = 8;
    let form = Form::of(bytes);
    let (text, _) = form.decode(bytes);
    // DOS and CP/M end a file with ^Z, and may pad it after that.
    let text = text.trim_end_matches(['\x1A', '\0', '\r', '\n']);
    let is_odd = |it: &char| it.is_ascii_control() && !it.is_ascii_whitespace() && *it != '\0';
    if text.chars().filter(is_odd).count() > 8 + text.len() / 20 {
        return Err(Error::in_file(name, "it is not text"));
    }
    let text = text.replace("\r\r\n", "\n").replace("\r\n", "\n");
    let text = text.replace(['\r', '\x0C', '\u{85}', '\u{2028}', '\u{2029}'], "\n");
    let mut source = Source::new(name, text);
    source.is_encoding_guessed = form.is_guessed;

    let text = &source.text;
    if let Some(at) = text.find('\0') {
        let runs = text.split('\0').skip(1).filter(|after| !after.is_empty()).count();
        let is_listing =
            text.lines().any(|row| has_number_and_word(row) || label_of(row).is_some());
        if runs > MOST_RUNS_OF_NULS || !is_listing {
            let cause = format!("it is not text: line {} has a NUL byte", source.line_of(at));
            return Err(Error::in_file(name, cause));
        }
    }
    Ok(source)
}

/// `text`, with the encoding, the byte order mark and the line ends of the file `old`.
pub fn encode_like(name: &str, text: &str, old: &[u8]) -> Result<Vec<u8>> {
    let form = Form::of(old);
    let (old_text, is_damaged) = form.decode(old);
    if is_damaged {
        return Err(Error::in_file(
            name,
            "some of its bytes are not characters, and would be lost",
        ));
    }
    let line_end = ["\r\n", "\n", "\r"].into_iter().find(|&it| old_text.contains(it));
    let text = format!("{text}\n").replace('\n', line_end.unwrap_or("\n"));
    Ok([&old[..form.mark], &form.encode(&text)].concat())
}

/// The warning for a character, at the offset `at`, of a file whose encoding is a guess.
pub fn two_readings(character: char, at: usize) -> Diagnostic {
    let byte = raw_byte(character).unwrap_or(windows_1252_byte(character));
    let windows = windows_1252(&[byte]);
    let spectrum = crate::basic::charset::display(&[byte]);
    let taken = if raw_byte(character).is_some() { "second" } else { "first" };
    let message = format!(
        "byte {byte} (0x{byte:02X}) is `{windows}` in Windows-1252 and `{spectrum}` on the Spectrum; it is taken for the {taken}"
    );
    Diagnostic::warning(Code::Encoding, message).at(at..at + character.len_utf8()).with_help(
        "a line `# encoding: windows-1252` or `# encoding: spectrum` says which is meant",
    )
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
fn bare_utf_16(bytes: &[u8]) -> Option<Encoding> {
    let pairs = bytes.as_chunks::<2>().0;
    let mostly = |zero: usize| {
        pairs.iter().filter(|pair| pair[zero] == 0 && pair[1 - zero] != 0).count() * 4
            > pairs.len() * 3
    };
    [(Encoding::Utf16Le, 1), (Encoding::Utf16Be, 0)]
        .into_iter()
        .find(|&(_, zero)| mostly(zero))
        .map(|it| it.0)
}
