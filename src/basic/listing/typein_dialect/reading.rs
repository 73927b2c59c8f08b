//! Reading the `typein` dialect.

use std::ops::Range;

use super::RAW;
use crate::basic::LINE_LIMIT;
use crate::basic::charset::{self, NUMBER};
use crate::basic::check::explain_refusal;
use crate::basic::keyword::{self, REM};
use crate::basic::rom::judge::Judge;
use crate::basic::source_map::{FaultyText, HOPELESS_SIZE, MappedProgram, SourceLine, too_big};
use crate::basic::syntax::keyword_at;
use crate::basic::syntax::number::{self, Packed};
use crate::basic::text::{directive, split_number};
use crate::basic::{Diagnostic, Program, Source, console};
use crate::diagnostic::Code;
use crate::machine::Model;

pub fn read(source: &Source, mut judge: Judge, mapped: &mut MappedProgram) {
    let MappedProgram { program, lines, faulty, is_cut_short, diagnostics, .. } = mapped;
    let model = judge.model();
    for span in source.lines() {
        let text = &source.text[span.clone()];
        if program.size() > HOPELESS_SIZE || judge.is_exhausted() {
            *is_cut_short = true;
            return diagnostics.push(too_big(&format!("more than {}", program.size()), model));
        }
        let outcome = match directive(text) {
            Some(("name", _)) if source.is_included(span.start) => Ok(()),
            Some((key, value)) => take_directive(program, key, value, model).ok_or_else(|| {
                Diagnostic::error(Code::Directive, format!("this is not what `# {key}:` takes"))
                    .at(span.clone())
            }),
            None if text.trim().is_empty() || text.trim_start().starts_with('#') => Ok(()),
            None => line(source, span.clone(), &mut judge).map(|line| {
                if let Some(last) = lines
                    .last()
                    .filter(|last: &&SourceLine| last.number >= line.number && line.number > 0)
                {
                    let warning = Diagnostic::warning(
                        Code::Order,
                        format!("line {} comes after line {}", line.number, last.number),
                    );
                    diagnostics.push(
                        warning
                            .at(span.clone())
                            .with_help("this dialect keeps every line, in the order given"),
                    );
                }
                program.push_line(line.number, &line.text);
                lines.push(line);
            }),
        };
        if let Err(error) = outcome {
            faulty.push(FaultyText { span, has_number: error.code != Code::LineNumber });
            diagnostics.push(error);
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
    judge: &mut Judge,
) -> Result<SourceLine, Diagnostic> {
    let text = source.text[span.clone()].trim_end();
    let numbered = split_number(text).and_then(|(digits, _)| {
        Some((text[digits.clone()].parse().ok().filter(|&it| it < LINE_LIMIT)?, digits.end))
    });
    let Some((number, end_of_number)) = numbered else {
        return Err(
            Diagnostic::error(Code::LineNumber, "a line begins with a number up to 16383").at(span)
        );
    };
    let body = text[end_of_number..].strip_prefix(' ').unwrap_or(&text[end_of_number..]);
    let (body, is_raw) = body.strip_prefix(RAW).map_or((body, false), |body| (body, true));
    let end = span.start + text.len();
    let mut typed = Typed { is_raw, ..Typed::default() };
    typed.read(body, end - body.len(), judge.model())?;
    typed.origins.push(end);
    let line = SourceLine::new(number, span.start, typed.bytes, typed.origins);
    if line.text.len() > console::ROOM {
        return Err(too_big(&format!("more than {}", line.text.len()), judge.model()));
    }
    if is_raw {
        return Ok(line);
    }

    let mut stored = judge.check(&line.text).map_err(|refusal| {
        let mut error = explain_refusal(&line, refusal, source, judge);
        error.notes.extend(
            body.starts_with(char::is_lowercase)
                .then(|| "in the typein dialect, keywords are in capitals".into()),
        );
        error
    })?;
    for (after, value) in typed.hidden {
        let first = stored.typed_at.partition_point(|&at| at + 1 < after);
        match stored.bytes.get_mut(first + 1..first + 7) {
            Some([NUMBER, hidden @ ..]) if stored.typed_at[first + 1] + 1 == after => {
                hidden.copy_from_slice(&value)
            }
            _ => {
                return Err(Diagnostic::error(
                    Code::Escape,
                    "a hidden number must follow a number",
                )
                .at(line.origins[after]..line.origins[after]));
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
    /// In a remark or a name, where there are no keywords.
    is_literal: bool,
}

impl Typed {
    fn read(&mut self, text: &str, offset: usize, model: Model) -> Result<(), Diagnostic> {
        let mut rest = text;
        let mut in_string = false;
        while let Some(character) = rest.chars().next() {
            let at = text.len() - rest.len();
            let is_code = !in_string && !self.is_literal;
            let after_word = text[..at].ends_with(|last: char| last.is_ascii_alphanumeric());
            // A word keyword owns one space on each side.
            let spaced = keyword_at(&rest.as_bytes()[1..], false, model)
                .filter(|it| character == ' ' && !keyword::is_comparison(it.0));
            let found = is_code.then(|| {
                spaced
                    .map(|(token, length)| (token, length + 1))
                    .or_else(|| keyword_at(rest.as_bytes(), after_word, model))
            });
            let (bytes, length) = if let Some((token, length)) = found.flatten() {
                self.is_literal = token == REM;
                (
                    vec![token],
                    length
                        + usize::from(
                            !keyword::is_comparison(token) && rest[length..].starts_with(' '),
                        ),
                )
            } else {
                let read = if character == '\\' {
                    self.escape(rest)
                } else {
                    charset::from_unicode(character).map(|code| (vec![code], character.len_utf8()))
                };
                read.ok_or_else(|| {
                    let message = if character == '\\' {
                        "this escape is unknown".into()
                    } else {
                        format!("the Spectrum has no `{character}`")
                    };
                    Diagnostic::error(Code::Character, message)
                        .at(offset + at..offset + at + character.len_utf8())
                })?
            };
            in_string ^= character == '"';
            self.origins.extend(
                bytes.iter().map(|_| offset + at + usize::from(character == ' ' && length > 1)),
            );
            self.bytes.extend(bytes);
            rest = &rest[length..];
        }
        Ok(())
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
