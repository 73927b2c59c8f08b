//! The other files that a listing names in its directives.

use super::line_start::directive;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FileRole {
    Include,
    Screen,
    Udgs,
    /// With no address, the file must have its own.
    Code {
        address: Option<u16>,
    },
}

/// A line such as `# code: sprites.bin 40000`.
pub struct FileDirective<'a> {
    pub role: FileRole,
    pub path: &'a str,
    /// It can hardly be a remark, so its file must be there. `# screen: the title` may be one.
    pub is_certain: bool,
}

impl<'a> FileDirective<'a> {
    pub fn of(row: &'a str) -> Option<Self> {
        let (key, value) = directive(row)?;
        let (role, path) = match &key.to_ascii_lowercase()[..] {
            "include" => (FileRole::Include, value),
            "screen" => (FileRole::Screen, value),
            "udg" => (FileRole::Udgs, value),
            "code" => {
                let (path, last) = value.rsplit_once([' ', '\t', ',']).unwrap_or((value, ""));
                let address = parse_address(last);
                let path = address.map_or(value, |_| path.trim_end_matches([' ', '\t', ',']));
                (FileRole::Code { address }, path)
            }
            _ => return None,
        };
        let quoted = path.strip_prefix(['"', '“']).and_then(|it| it.strip_suffix(['"', '”']));
        let is_one_word = quoted.is_some() || !path.contains(char::is_whitespace);
        let path = quoted.unwrap_or(path);
        let is_certain = is_one_word && looks_like_file(path);
        (!path.is_empty()).then_some(Self { role, path, is_certain })
    }

    /// The help for a line that names a file, and then has a bad address or a remark.
    pub fn mistake_in(row: &'a str) -> Option<String> {
        let Self { role, path, is_certain: false } = Self::of(row)? else { return None };
        let (file, rest) =
            path.split_once(char::is_whitespace).filter(|it| looks_like_file(it.0))?;
        let words: Vec<_> = rest.split_whitespace().collect();
        let has_remark = words
            .iter()
            .take(2)
            .any(|word| [";", "#", "//"].contains(word) || word.starts_with(';'));
        let has_number = words.len() <= 2
            && (rest.contains(|it: char| it.is_ascii_digit())
                || role != FileRole::Code { address: None });
        match role {
            FileRole::Code { .. } if has_remark || has_number => Some(format!(
                "after {file} comes only an address: up to 65535, or hexadecimal after `0x` or `$`"
            )),
            _ => has_remark.then(|| format!("nothing may come after {file}")),
        }
    }
}

/// Whether it ends as a file's name does, and is not a web address.
pub fn looks_like_file(word: &str) -> bool {
    let Some((stem, ending)) = word.rsplit_once('.') else { return false };
    !stem.is_empty()
        && !stem.contains("://")
        && (2..=4).contains(&ending.len())
        && ending.starts_with(char::is_alphabetic)
        && ending.chars().all(|it| it.is_ascii_alphanumeric())
}

/// Decimal, or hexadecimal after `0x` or `$`.
pub fn parse_address(text: &str) -> Option<u16> {
    let hex = ["0x", "0X", "$"].iter().find_map(|prefix| text.strip_prefix(prefix));
    hex.map_or(text.parse(), |digits| u16::from_str_radix(digits, 16)).ok()
}
