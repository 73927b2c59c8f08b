//! Comment lines that ask for something, such as `# rom-fix: screen`.

use std::collections::HashSet;
use std::ops::Range;
use std::sync::LazyLock;

use super::basin;
use super::button::Button;
use super::encoding::ENCODINGS;
use super::file_names::FileDirective;
use super::line_start::{directive, whole_label};
use crate::basic::LAST_LINE;
use crate::basic::{Diagnostic, Findings, Source, charset};
use crate::diagnostic::Code;
use crate::error::{Error, Result};
use crate::machine::{Joystick, Model, RomFix};
use crate::setup::{Kind, Setup};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Directives {
    pub setup: Setup,
    // These four repeat `setup`, and go when their last users have moved to it.
    pub model: Option<Model>,
    pub rom_fix: Option<RomFix>,
    pub mouse: bool,
    pub joystick: Option<Joystick>,
    /// Lines of help, for the window to show below the screen.
    pub hints: Vec<String>,
    pub buttons: Vec<Button>,
    /// The kinds of warning and advice that are not wanted.
    pub(in crate::basic) allowed: HashSet<Code>,
    pub(in crate::basic) name: Option<Vec<u8>>,
    pub(in crate::basic) autostart: Option<u16>,
    /// A label to start at, and the line of the source that names it.
    pub(in crate::basic) autostart_label: Option<(String, Range<usize>)>,
    /// The first number and the step, for lines that have no numbers.
    pub(in crate::basic) autoline: Option<(usize, usize)>,
}

/// The set-up options that a listing can give. Those that name a file are the user's alone.
pub static OPTIONS: LazyLock<Vec<&str>> = LazyLock::new(|| {
    Setup::options().into_iter().filter(|it| it.1 != Kind::File).map(|it| it.0).collect()
});

/// The directives that take one of a few values. Only by its value can a misspelt directive be told
/// from a comment.
fn settings() -> impl Iterator<Item = &'static str> {
    OPTIONS.iter().copied().chain(["autostart", "encoding"])
}

pub fn is_directive(line: &str) -> bool {
    names_file(line)
        || directive(line).is_some_and(|(key, _)| {
            settings().chain(["hint", "button"]).any(|known| known.eq_ignore_ascii_case(key))
        })
}

/// The words of an `# allow:` line, in lower case, each with the code that it is.
pub fn words_allowed(row: &str) -> impl Iterator<Item = (String, Option<Code>)> {
    let value =
        directive(row).filter(|(key, _)| key.eq_ignore_ascii_case("allow")).map_or("", |it| it.1);
    value.split([',', ' ']).filter(|word| !word.is_empty()).map(str::to_ascii_lowercase).map(
        |word| {
            let code = word.parse().ok().filter(|code: &Code| code.can_be_allowed());
            (word, code)
        },
    )
}

fn names_file(line: &str) -> bool {
    FileDirective::of(line).is_some_and(|it| it.is_certain)
}

/// The name in `# autostart: @name`.
fn autostart_label(line: &str) -> Option<&str> {
    let (_, value) = directive(line).filter(|(key, _)| key.eq_ignore_ascii_case("autostart"))?;
    whole_label(value)
}

/// The directive that a comment such as `# machin: 128` or `# machine 128` was meant to be.
fn intended_directive(line: &str) -> Option<String> {
    const LONGEST: usize = 40;
    let comment =
        line.strip_prefix('#').filter(|comment| comment.len() < LONGEST)?.to_ascii_lowercase();
    let (key, value) = comment.rsplit_once([':', '=', ' '])?;
    let key = key.trim_matches([':', '=', ' ']);
    let is_near = |known: &&str| strsim::damerau_levenshtein(key, known) <= 1 + known.len() / 7;
    let known = settings().find(is_near)?;
    // Any number is a seed, so `# speed: 5` is no slip.
    if known == "seed" {
        return None;
    }
    Directives::default().take(known, value).ok().map(|()| format!("# {known}: {value}"))
}

impl Directives {
    /// A value that makes no sense is only a warning, since the line may be an ordinary comment.
    pub(in crate::basic) fn read(source: &Source, diagnostics: &mut Findings) -> Self {
        let mut directives = Self::default();
        for span in source.lines() {
            let line = source.text[span.clone()].trim();
            let outcome = if names_file(line) && !source.is_spliced() {
                Err(Diagnostic::warning(Code::Directive, "this line's file is not read").with_help(
                    "only a listing that is a file in a folder or a zip can have others",
                ))
            } else if source.is_included(span.start) {
                directives.take_included_line(line, &span)
            } else {
                directives.take_line(line, &span)
            };
            // With any other word in it, the line is a comment.
            let allowed: Option<Vec<_>> = words_allowed(line).map(|(_, code)| code).collect();
            directives.allowed.extend(allowed.unwrap_or_default());
            diagnostics.extend(outcome.err().map(|warning| warning.at(span)));
        }
        let Setup { model, rom_fix, mouse, joystick, .. } = directives.setup;
        Self {
            model,
            rom_fix,
            mouse: mouse == Some(true),
            joystick: joystick.flatten(),
            ..directives
        }
    }

    /// Each number of a line to start at, and where it is written. An included file may have one
    /// for when it is run alone.
    pub(in crate::basic) fn autostarts(
        source: &Source,
    ) -> impl Iterator<Item = (u16, Range<usize>)> {
        source.lines().filter_map(|span| {
            let row = source.text[span.clone()].trim_end();
            let before = row.trim_end_matches(|it: char| it.is_ascii_digit());
            let mut own = Self::default();
            own.take_line(row.trim(), &span).ok()?;
            (before != row)
                .then_some((own.autostart?, span.start + before.len()..span.start + row.len()))
        })
    }

    /// How the text is read, what it is called and where it starts are the main listing's to say.
    fn take_included_line(
        &mut self,
        line: &str,
        span: &Range<usize>,
    ) -> std::result::Result<(), Diagnostic> {
        let mut own = Self::default();
        own.take_line(line, span)?;
        if own.setup.dialect.is_some() && own.setup.dialect != self.setup.dialect {
            return Err(Diagnostic::warning(Code::Directive, "this `# dialect:` line is ignored")
                .with_help("an included listing is read in the main listing's dialect"));
        }
        let is_for_main =
            own.name.is_some() || own.autostart.is_some() || own.autostart_label.is_some();
        if is_for_main { Ok(()) } else { self.take_line(line, span) }
    }

    fn take_line(
        &mut self,
        line: &str,
        span: &Range<usize>,
    ) -> std::result::Result<(), Diagnostic> {
        let ignored =
            |what: &str| Diagnostic::warning(Code::Directive, format!("this {what} is ignored"));
        if self.take_other_tools(line, span) {
            Ok(())
        } else if let Some(label) = autostart_label(line) {
            self.autostart_label = Some((label.into(), span.clone()));
            Ok(())
        } else if let Some((key, value)) = directive(line)
            && is_directive(line)
        {
            let outcome = self.take(&key.to_ascii_lowercase(), value);
            outcome.map_err(|help| ignored(&format!("`# {key}:` line")).with_help(help.to_string()))
        } else if let Some(intended) = intended_directive(line) {
            Err(ignored("comment").with_help(format!("did you mean `{intended}`?")))
        } else if line.starts_with("#include <") || line.starts_with("#include \"") {
            Err(ignored("`#include` line")
                .with_help("it is a comment; `# include: FILE` reads a file"))
        } else {
            Ok(())
        }
    }

    /// Takes the hints again from whole comments, once wrapped ones have been joined.
    pub(in crate::basic) fn take_hints(&mut self, comments: &[String]) {
        let directives = comments.iter().filter_map(|comment| directive(comment));
        let hints: Vec<String> = directives
            .filter(|(key, _)| key.eq_ignore_ascii_case("hint"))
            .map(|(_, value)| value.into())
            .collect();
        // A hint outside the fences of a Markdown page is not among the comments.
        if hints.len() == self.hints.len() {
            self.hints = hints;
        }
    }

    fn take(&mut self, key: &str, value: &str) -> Result<()> {
        let word = value.to_ascii_lowercase();
        match key {
            // Any other `# button:` line is a comment.
            "button" if value.starts_with(|first: char| first.is_ascii_digit()) => {
                self.buttons.push(Button::parse(value).map_err(Error::input)?);
            }
            // Decoding has obeyed it already. A file in Unicode has no need of it, and may say so.
            "encoding" if !ENCODINGS.contains(&&word[..]) && !word.starts_with("utf") => {
                return Err(Error::input(format!("the value is {}", ENCODINGS.join(" or "))));
            }
            "hint" => self.hints.push(value.into()),
            "autostart" => {
                let line = value.parse().ok().filter(|&line| line < 0x8000);
                self.autostart =
                    Some(line.ok_or(Error::input("the value is a line number or a @label"))?);
            }
            _ if OPTIONS.contains(&key) => {
                self.setup.set(key, value, &mut |_| unreachable!("none of them names a file"))?;
            }
            _ => {}
        }
        Ok(())
    }

    /// txt2bas's directives, and BASin's Auto line. Returns whether the line is one of them.
    fn take_other_tools(&mut self, line: &str, span: &Range<usize>) -> bool {
        /// Two spaces, which BASin writes when there is no auto-start line.
        const UNSET: u16 = 0x2020;
        let (word, value) = match basin::auto_start(line) {
            Some(value) => ("Auto", value),
            None => line.split_once(' ').unwrap_or((line, "")),
        };
        let number = value.trim().parse::<u16>().ok().filter(|&line| line <= LAST_LINE);
        match word {
            "#program" => {
                self.name = Some(charset::tape_name(value.trim()));
            }
            "#autostart" => self.autostart = number.or(Some(0)),
            "Auto" if value.starts_with('@') && basin::auto_start(line).is_some() => {
                self.autostart_label = Some((value[1..].into(), span.clone()));
            }
            "Auto" if number != Some(UNSET) => self.autostart = number.or(self.autostart),
            "#autoline" => {
                let mut numbers =
                    value.split(',').map(|it| it.trim().parse::<u16>().map_or(10, usize::from));
                self.autoline =
                    Some((numbers.next().unwrap_or(10), numbers.next().unwrap_or(10).max(1)));
            }
            _ => return false,
        }
        true
    }

    /// The lines that would ask for the same machine and hints again.
    pub(in crate::basic) fn lines(&self) -> Vec<String> {
        let old = Setup {
            model: self.model,
            rom_fix: self.rom_fix,
            mouse: self.mouse.then_some(true),
            joystick: self.joystick.map(Some),
            ..Setup::default()
        };
        let mut setup = Setup { dialect: None, force: None, ..old.or(&self.setup) };
        setup.model.take_if(|model| *model == Model::Spectrum48);
        setup.rom_fix.take_if(|fix| *fix == RomFix::None);
        let values = setup.values().into_iter().filter(|it| OPTIONS.contains(&it.name));
        let mut lines: Vec<_> = values.map(|it| format!("# {}: {}", it.name, it.text)).collect();
        lines.extend(self.hints.iter().map(|hint| format!("# hint: {hint}")));
        lines.extend(self.buttons.iter().map(|button| format!("# button: {button}")));
        lines
    }
}
