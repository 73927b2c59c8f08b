//! Reading the `typein` dialect.

use std::ops::Range;

use super::{DOS_COMMANDS, RAW};
use crate::basic::charset::{self, NUMBER};
use crate::basic::check::{FaultyText, explain_refusal};
use crate::basic::keyword::{self, REM};
use crate::basic::listing::SourceLine;
use crate::basic::reader::{HOPELESS_SIZE, Reader, too_big};
use crate::basic::rom::judge::Judge;
use crate::basic::syntax::number::{self, Packed};
use crate::basic::syntax::{LINE_LIMIT, begins_dos_command, keyword_at, without_hidden_numbers};
use crate::basic::text::{directive, split_number};
use crate::basic::{Diagnostic, Listing, Program, Source, console};
use crate::diagnostic::Code;
use crate::machine::Model;

impl Reader {
    pub fn read_typein_dialect(&mut self, mut judge: Judge) {
        let Listing { source, program, lines, model, .. } = &mut self.listing;
        let mut has_dos_commands = false;
        for span in source.lines() {
            let text = &source.text[span.clone()];
            if program.size() > HOPELESS_SIZE || judge.is_exhausted() {
                self.is_cut_short = true;
                return self
                    .findings
                    .push(too_big(&format!("more than {}", program.size()), *model));
            }
            let outcome = match directive(text) {
                Some(("name", _)) if source.is_included(span.start) => Ok(()),
                Some(DOS_COMMANDS) => {
                    has_dos_commands = true;
                    Ok(())
                }
                Some((key, value)) => {
                    take_directive(program, key, value, *model).ok_or_else(|| {
                        let message = format!("this is not what `# {key}:` takes");
                        Diagnostic::error(Code::Directive, message).at(span.clone())
                    })
                }
                None if text.trim().is_empty() || text.trim_start().starts_with('#') => Ok(()),
                None => line(source, span.clone(), has_dos_commands, &mut judge).map(|line| {
                    let last = lines.last().map_or(0, |last| last.number);
                    if (1..=last).contains(&line.number) {
                        let message = format!("line {} comes after line {last}", line.number);
                        let warning = Diagnostic::warning(Code::Order, message).at(span.clone());
                        let help = "this dialect keeps every line, in the order given";
                        self.findings.push(warning.with_help(help));
                    }
                    program.push_line(line.number, &line.text);
                    lines.push(line);
                }),
            };
            if let Err(error) = outcome {
                self.faulty.push(FaultyText { span, has_number: error.code != Code::LineNumber });
                self.findings.push(error);
            }
        }
    }
}

fn take_directive(program: &mut Program, key: &str, value: &str, model: Model) -> Option<()> {
    match key {
        "bytes" => program.bytes.extend(hex(value)?),
        "variables" => program.variables.extend(hex(value)?),
        "name" => {
            let mut name = Typed { is_literal: true, ..Typed::default() };
            name.read(value, 0, model).ok()?;
            program.name = Some(Some(name.bytes).filter(|name| name.len() <= 10)?);
        }
        _ => {}
    }
    Some(())
}

fn hex(text: &str) -> Option<Vec<u8>> {
    text.split_whitespace().map(|pair| u8::from_str_radix(pair, 16).ok()).collect()
}

/// Reads the one numbered line at `span`.
pub fn line(
    source: &Source,
    span: Range<usize>,
    has_dos_commands: bool,
    judge: &mut Judge,
) -> Result<SourceLine, Diagnostic> {
    let text = source.text[span.clone()].trim_end();
    let (digits, _) = split_number(text).unwrap_or_default();
    let Ok(number @ ..LINE_LIMIT) = text[digits.clone()].parse() else {
        let message = "a line begins with a number up to 16383";
        return Err(Diagnostic::error(Code::LineNumber, message).at(span));
    };
    let body = text[digits.end..].strip_prefix(' ').unwrap_or(&text[digits.end..]);
    let (body, is_raw) = body.strip_prefix(RAW).map_or((body, false), |body| (body, true));
    let end = span.start + text.len();
    let mut typed = Typed { is_raw, has_dos_commands, ..Typed::default() };
    typed.read(body, end - body.len(), judge.model())?;
    typed.origins.push(end);
    let line = SourceLine::new(number, span.start, typed.bytes, typed.origins);
    if line.text.len() > console::ROOM {
        return Err(too_big(&format!("more than {}", line.text.len()), judge.model()));
    } else if is_raw {
        return Ok(line);
    }

    let mut stored = judge.check(&line.text).map_err(|refusal| {
        let mut error = explain_refusal(&line, refusal, source, judge);
        if body.starts_with(char::is_lowercase) {
            error.notes.push("in the typein dialect, keywords are in capitals".into());
        }
        error
    })?;
    for (after, value) in typed.hidden {
        let first = stored.typed_at.partition_point(|&at| at + 1 < after);
        match stored.bytes.get_mut(first + 1..first + 7) {
            Some([NUMBER, hidden @ ..]) if stored.typed_at[first + 1] + 1 == after => {
                hidden.copy_from_slice(&value)
            }
            _ => {
                let error = Diagnostic::error(Code::Escape, "a hidden number must follow a number");
                return Err(error.at(line.origins[after]..line.origins[after]));
            }
        }
    }
    let origins = stored.typed_at.iter().map(|&at| line.origins[at]).chain([end]).collect();
    Ok(SourceLine::new(number, span.start, stored.bytes, origins))
}

/// A line as it would be typed, before the ROM has added its hidden numbers.
#[derive(Default)]
struct Typed {
    bytes: Vec<u8>,
    origins: Vec<usize>,
    /// Values for the hidden numbers that the ROM will put after so many bytes.
    hidden: Vec<(usize, Packed)>,
    is_raw: bool,
    has_dos_commands: bool,
    /// In a remark or a name, where there are no keywords.
    is_literal: bool,
}

impl Typed {
    fn read(&mut self, text: &str, offset: usize, model: Model) -> Result<(), Diagnostic> {
        let mut at = 0;
        let mut in_string = false;
        while let Some(character) = text[at..].chars().next() {
            let start = offset + at;
            let error = |message| {
                Diagnostic::error(Code::Character, message).at(start..start + character.len_utf8())
            };
            let found =
                if in_string || self.is_literal { None } else { spaced_keyword(text, at, model) };
            let (bytes, length) = if let Some((token, length)) = found {
                self.is_literal = token == REM && !self.is_before_dos_command(&text[at + length..]);
                (vec![token], length)
            } else if character == '\\' {
                self.escape(&text[at..]).ok_or_else(|| error("this escape is unknown".into()))?
            } else {
                let lacking = || error(format!("the Spectrum has no `{character}`"));
                (vec![charset::from_unicode(character).ok_or_else(lacking)?], character.len_utf8())
            };
            in_string ^= character == '"';
            let origin = start + usize::from(character == ' ' && length > 1);
            self.origins.extend(bytes.iter().map(|_| origin));
            self.bytes.extend(bytes);
            at += length;
        }
        Ok(())
    }

    /// Whether a REM would have one after it, here. `rest` follows the REM.
    fn is_before_dos_command(&self, rest: &str) -> bool {
        self.has_dos_commands
            && begins_dos_command(&without_hidden_numbers(&self.bytes).0, rest.as_bytes())
    }

    fn escape(&mut self, text: &str) -> Option<(Vec<u8>, usize)> {
        if text.starts_with("\\\\") {
            return Some((vec![b'\\'], 2));
        }
        let (inside, _) = text.strip_prefix("\\{")?.split_once('}')?;
        let bytes = if let Some(value) = inside.strip_prefix('=') {
            let value: Packed = if value.contains(' ') {
                hex(value)?.try_into().ok()?
            } else {
                number::pack(value.parse::<u16>().ok()?.into())?
            };
            if self.is_raw {
                [&[NUMBER][..], &value].concat()
            } else {
                self.hidden.push((self.bytes.len(), value));
                Vec::new()
            }
        } else {
            let named = || (0..=u8::MAX).find(|&token| keyword::spelling(token) == Some(inside));
            vec![inside.parse().ok().or_else(named)?]
        };
        Some((bytes, inside.len() + 3))
    }
}

/// The keyword at the offset `at`, and its length. One that is a word owns a space on each side.
fn spaced_keyword(text: &str, at: usize, model: Model) -> Option<(u8, usize)> {
    let rest = &text.as_bytes()[at..];
    let before = usize::from(rest[0] == b' ');
    let after_word = text[..at + before].ends_with(|last: char| last.is_ascii_alphanumeric());
    let (token, length) = keyword_at(&rest[before..], after_word, model)?;
    if keyword::is_comparison(token) {
        return (before == 0).then_some((token, length));
    }
    Some((token, before + length + usize::from(rest[before + length..].starts_with(b" "))))
}
