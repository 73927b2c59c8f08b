//! The other files that a listing names: in directives, and in BASin's `LOAD "name" CODE`.

use super::directives::directive;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FileRole {
    Include,
    Screen,
    Code { address: u16 },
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
            "code" => {
                let (path, address) = value.rsplit_once([' ', '\t', ','])?;
                let path = path.trim_end_matches([' ', '\t', ',']);
                (FileRole::Code { address: parse_address(address)? }, path)
            }
            _ => return None,
        };
        let quoted = path.strip_prefix(['"', '“']).and_then(|it| it.strip_suffix(['"', '”']));
        let is_one_word = quoted.is_some() || !path.contains(char::is_whitespace);
        let path = quoted.unwrap_or(path);
        let is_certain = is_one_word && looks_like_file(path);
        (!path.is_empty()).then_some(Self { role, path, is_certain })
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

/// A `LOAD "name" CODE` or `LOAD "name" SCREEN$`.
pub struct NamedLoad<'a> {
    pub name: &'a str,
    pub is_screen: bool,
    /// What follows CODE, up to a comma or the statement's end.
    pub address: &'a str,
}

impl<'a> NamedLoad<'a> {
    pub fn all_in(row: &'a str) -> Vec<Self> {
        let is_comment = row.trim_start().starts_with(['#', ';']);
        let parts: Vec<&str> = row.split('"').filter(|_| !is_comment).collect();
        let is_remark = |code: &str| {
            code.split(|it: char| !it.is_alphabetic()).any(|it| it.eq_ignore_ascii_case("rem"))
        };
        let strings = parts.windows(3).step_by(2).take_while(|around| !is_remark(around[0]));
        let loads = strings.filter_map(|around| {
            let (before, name, after) = (around[0], around[1], around[2].trim_start());
            let after_word = |word: &str| {
                let (start, rest) = after.split_at_checked(word.len())?;
                start.eq_ignore_ascii_case(word).then_some(rest)
            };
            let is_screen = after_word("SCREEN$").is_some();
            let rest = if is_screen { "" } else { after_word("CODE")? };
            let address = rest.split([',', ':']).next().unwrap_or(rest).trim();
            let is_load = before.trim_end().to_ascii_uppercase().ends_with("LOAD");
            (is_load && !name.trim().is_empty()).then_some(Self { name, is_screen, address })
        });
        loads.collect()
    }
}
