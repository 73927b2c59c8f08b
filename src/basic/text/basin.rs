//! The header that BASin puts above a listing.

use super::escapes::{Labels, cells};
use super::line_start::whole_label;
use crate::basic::rom::variables::{LOOP, NUMBER_ARRAY, STRING_ARRAY, whole_variable};
use crate::basic::syntax::number;
use crate::setup::Dialect;

pub fn is_header(line: &str) -> bool {
    let Some((word, rest)) = line.split_once(' ') else { return false };
    match word {
        "Check" => rest.len() == 8 && rest.bytes().all(|digit| digit.is_ascii_hexdigit()),
        "Var" => rest.contains(": Num") || rest.contains(": Str"),
        _ => auto_start(line).is_some(),
    }
}

/// The number or the `@label` in an `Auto` line, which BASin reads in any case and anywhere.
pub fn auto_start(line: &str) -> Option<&str> {
    let (word, value) = line.split_once(char::is_whitespace)?;
    let value = value.trim();
    let is_label = whole_label(value).is_some();
    (word.eq_ignore_ascii_case("auto") && (is_label || value.parse::<u16>().is_ok()))
        .then_some(value)
}

/// The bytes of a line such as `Var b: NumArray(2, 2) = 1, 2, 3, 4`.
pub fn saved_variable(line: &str) -> Option<Vec<u8>> {
    let (name, rest) = line.strip_prefix("Var ")?.split_once(':')?;
    let (kind, value) = rest.split_once('=')?;
    let (kind, sizes) =
        kind.trim().trim_end_matches(')').split_once('(').unwrap_or((kind.trim(), ""));
    let name = name.replace([' ', '$'], "").to_ascii_lowercase();
    let (&letter @ b'a'..=b'z', tail) = name.as_bytes().split_first()? else { return None };
    let first = |kind: u8| vec![kind | letter & 0x1F];

    let numbers =
        || value.split(',').map(|it| it.trim().parse().ok()).collect::<Option<Vec<f64>>>();
    let packed = |numbers: &[f64]| {
        Some(numbers.iter().map(|&it| number::pack(it)).collect::<Option<Vec<_>>>()?.concat())
    };
    let parts = match (kind, tail) {
        ("Num", _) => return whole_variable(&name, &packed(numbers()?.get(..1)?)?).ok(),
        ("Str", []) => return whole_variable(&format!("{name}$"), &string(value)?).ok(),
        ("NumFOR", []) => {
            let [value, limit, step, line, statement] = numbers()?.try_into().ok()?;
            let [low, high] = (line as u16).to_le_bytes();
            [
                first(LOOP),
                [packed(&[value, limit, step])?, vec![low, high, statement as u8]].concat(),
            ]
        }
        ("NumArray", []) => [first(NUMBER_ARRAY), array(sizes, packed(&numbers()?)?, &[0; 5])?],
        ("StrArray", []) => [first(STRING_ARRAY), array(sizes, string(value)?, b" ")?],
        _ => return None,
    };
    Some(parts.concat())
}

fn string(quoted: &str) -> Option<Vec<u8>> {
    let characters: Vec<char> =
        quoted.trim().strip_prefix('"')?.strip_suffix('"')?.replace("\"\"", "\"").chars().collect();
    let cells = cells(&characters, &vec![0; characters.len()], Dialect::Basin, &Labels::new());
    Some(cells.iter().map(|cell| cell.code).collect())
}

fn array(sizes: &str, mut elements: Vec<u8>, blank: &[u8]) -> Option<Vec<u8>> {
    let sizes: Vec<u16> =
        sizes.split(',').map(|size| size.trim().parse().ok()).collect::<Option<_>>()?;
    let length =
        sizes.iter().try_fold(blank.len() as u16, |length, &size| length.checked_mul(size))?;
    elements.resize(length.into(), blank[0]);
    let header = [u8::try_from(sizes.len()).ok()?]
        .into_iter()
        .chain(sizes.iter().flat_map(|size| size.to_le_bytes()));
    let content: Vec<u8> = header.chain(elements).collect();
    Some([&u16::try_from(content.len()).ok()?.to_le_bytes()[..], &content].concat())
}
