//! Telling a text's dialect from its content.

use super::basin;
use super::escapes::{backslash_escape, brace_escape};
use super::line_start::has_number_and_word;
use super::line_start::{label_of, split_number};
use crate::setup::Dialect;

impl Dialect {
    /// The strongest evidence decides. Where there is none, nothing is an escape.
    pub fn of(text: &str) -> Self {
        let any_line = |test: fn(&str) -> bool| text.lines().map(str::trim).any(test);
        let code: Vec<char> = text
            .lines()
            .filter(|line| !line.starts_with('#'))
            .flat_map(|line| line.chars().chain(['\n']))
            .collect();
        let evidence = Evidence::in_code(&code);
        let squeezed = text.to_ascii_lowercase().replace(' ', "");
        let defines_udgs = squeezed.contains("usr\"") || squeezed.contains("usrchr$");

        if any_line(basin::is_header) || evidence.basin {
            Self::Basin
        } else if any_line(|line| label_of(line).is_some()) || evidence.zmakebas {
            Self::Zmakebas
        } else if evidence.bas2tap
            || evidence.braced_letters && (defines_udgs || !evidence.braces_in_text)
        {
            Self::Bas2tap
        } else if evidence.unicode {
            Self::Unicode
        } else if evidence.lower_escapes > evidence.stray_backslashes
            || evidence.upper_escapes && defines_udgs
        {
            let is_five_wide =
                |line: &str| split_number(line).is_some_and(|(digits, _)| digits.end == 5);
            let listed = text.lines().filter(|line| !line.trim().is_empty()).all(is_five_wide);
            if listed { Self::Listbasic } else { Self::Zmakebas }
        } else if any_line(|line| {
            ["#program", "#autostart", "#autoline"].iter().any(|it| line.starts_with(it))
        }) {
            Self::Txt2bas
        } else if any_line(|line| line.starts_with("; ")) {
            Self::Slady
        } else {
            Self::Plain
        }
    }
}

/// The escapes that a text seems to have. Each of the first four is set by a form that only that
/// dialect has.
#[derive(Default)]
struct Evidence {
    basin: bool,
    zmakebas: bool,
    bas2tap: bool,
    unicode: bool,
    /// `{A}` or `{7F}`, which may be an escape or plain text.
    braced_letters: bool,
    /// Some of those are among other words.
    braces_in_text: bool,
    /// `\O`, which the tools do not write, and which is more often a backslash.
    upper_escapes: bool,
    lower_escapes: usize,
    stray_backslashes: usize,
}

impl Evidence {
    fn in_code(code: &[char]) -> Self {
        let mut evidence = Self::default();
        let mut at = 0;
        let may_count = |&it: &char| matches!(it, '\\' | '{') || !it.is_ascii();
        while let Some(plain) = code.get(at..).and_then(|rest| rest.iter().position(may_count)) {
            at += plain;
            at += evidence.note(&code[at..], &code[..at]);
        }
        evidence
    }

    /// Notes what `rest` begins with, and returns how many characters that is.
    fn note(&mut self, rest: &[char], before: &[char]) -> usize {
        match (rest, backslash_escape(rest), brace_escape(rest)) {
            (['\\', '\n', next @ ..], ..) => {
                let next: String = next.iter().take(12).collect();
                let starts_line = has_number_and_word(&next);
                if starts_line { self.stray_backslashes += 1 } else { self.zmakebas = true }
            }
            ([_, kind, detail @ ..], Some((_, length)), _) => {
                match kind {
                    '#' => self.basin = true,
                    '{' if detail[0].is_ascii_digit() => self.zmakebas = true,
                    '{' => self.basin = true,
                    'A'..='Z' => self.upper_escapes = true,
                    _ => self.lower_escapes += 1,
                }
                return length;
            }
            (['\\', ..], ..) => self.stray_backslashes += 1,
            ([_, first, second, ..], _, Some((_, length))) => {
                let is_weak = length <= 4 && first.is_ascii_alphanumeric();
                // Alone between quotes, or beside another, a braced capital is hardly a word.
                let stands_out = first.is_ascii_uppercase()
                    && *second == '}'
                    && matches!(
                        (before.last(), rest.get(length)),
                        (Some('"' | '}'), Some('"' | '{'))
                    );
                self.braced_letters |= is_weak;
                self.braces_in_text |= is_weak && !stands_out;
                self.bas2tap |= !is_weak;
                return length;
            }
            (['Ⓐ'..='Ⓤ' | '▀'..='▟', ..], ..) => self.unicode = true,
            _ => {}
        }
        1
    }
}
