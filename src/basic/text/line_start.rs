//! What a line of text can begin with: a number, a step, a label, or the key of a directive.

use std::ops::Range;

/// Where a line's number is, and where the text after it begins. A number that has an O or an l in
/// it is still one, so that its line is an error and not prose.
pub fn split_number(line: &str) -> Option<(Range<usize>, usize)> {
    let past = |from: usize, is_part: fn(char) -> bool| {
        line.len() - line[from..].trim_start_matches(is_part).len()
    };
    let start = past(0, is_blank);
    let garbled = past(start, |it| intended_digit(it).is_ascii_digit());
    let is_garbled = line[start..garbled].contains(|it: char| it.is_ascii_digit())
        && matches!(line.as_bytes()[garbled..], [b' ', next, ..] if next.is_ascii_alphabetic());
    let end = if is_garbled { garbled } else { past(start, |it| it.is_ascii_digit()) };
    // LIST puts a `>` after the number of the current line.
    let has_cursor =
        matches!(line.as_bytes()[end..], [b'>', next, ..] if next.is_ascii_uppercase());
    (end > start).then(|| (start..end, past(end + usize::from(has_cursor), is_blank)))
}

/// The step in zmakebas's `9000+5 DATA 1`, and where the text after it begins.
pub fn split_step(line: &str) -> Option<(usize, usize)> {
    let rest = line[split_number(line)?.0.end..].strip_prefix('+')?;
    let (step, body) = rest.split_once(is_blank).unwrap_or((rest, ""));
    let step = step.parse::<u16>().ok()?.max(1);
    Some((step.into(), line.len() - body.trim_start().len()))
}

/// The digit that a letter is easily misread for. Any other character stays as it is.
pub fn intended_digit(character: char) -> char {
    match character {
        'O' | 'o' | 'Ø' => '0',
        'l' | 'I' => '1',
        'Z' => '2',
        'S' => '5',
        'B' => '8',
        other => other,
    }
}

pub fn is_blank(character: char) -> bool {
    character.is_whitespace() || matches!(character, '\u{200B}' | '\u{FEFF}')
}

/// The name in an `@name:` at the start of `line` or after its number, and the text after it.
pub fn label_of(line: &str) -> Option<(&str, &str)> {
    let text = line[after_number(line)..].trim_start();
    let name = label_at(text)?;
    Some((name, text[1 + name.len()..].strip_prefix(':')?))
}

/// The name of the `@label` that `text` begins with.
pub fn label_at(text: &str) -> Option<&str> {
    let rest = text.strip_prefix('@')?;
    let name = rest.split(|it: char| !it.is_ascii_alphanumeric() && it != '_').next()?;
    Some(name).filter(|name| !name.is_empty())
}

/// Where the text after a line's number and step begins.
pub fn after_number(line: &str) -> usize {
    split_step(line).map(|it| it.1).or_else(|| Some(split_number(line)?.1)).unwrap_or(0)
}

/// Whether the line is a report such as `0 OK, 20:1`, from a sample of a program's output.
pub fn is_report(line: &str) -> bool {
    let Some((before, place)) = line.trim().rsplit_once(", ") else { return false };
    before.find(' ') == Some(1)
        && place.split_once(':').is_some_and(|(line, statement)| {
            line.parse::<u16>().is_ok() && statement.parse::<u8>().is_ok()
        })
}

/// The name, if all of `text` is one `@label`.
pub fn whole_label(text: &str) -> Option<&str> {
    label_at(text).filter(|name| 1 + name.len() == text.len())
}

pub fn has_number_and_word(line: &str) -> bool {
    split_number(line).is_some_and(|(_, body)| line[body..].starts_with(char::is_alphabetic))
}

/// The key and value of a `# key: value` line.
pub fn directive(line: &str) -> Option<(&str, &str)> {
    let (key, value) = line.trim_start().strip_prefix('#')?.split_once(':')?;
    Some((key.trim(), value.trim()))
}
