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
use crate::machine::{Model, RomFix};
use crate::setup::{Kind, Setup};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Directives {
    pub setup: Setup,
    /// Lines of help, for the window to show below the screen.
    pub hints: Vec<String>,
    pub buttons: Vec<Button>,
    /// The keys that a joystick should press, for up, down, left, right and fire.
    pub joystick_keys: Option<[u8; 5]>,
    /// The kinds of warning and advice that are not wanted.
    pub(in crate::basic) allowed: HashSet<Code>,
    pub(in crate::basic) name: Option<Vec<u8>>,
    pub(in crate::basic) autostart: Option<u16>,
    /// Each such number and where it is written, even in an included file, which may be run alone.
    pub(in crate::basic) autostarts: Vec<(u16, Range<usize>)>,
    /// A label to start at, and the line of the source that names it.
    pub(in crate::basic) autostart_label: Option<(String, Range<usize>)>,
    /// The first number and the step, for lines that have no numbers.
    pub(in crate::basic) autoline: Option<(usize, usize)>,
}

/// The set-up options that a listing can give. Those that name a file are the user's alone.
pub static OPTIONS: LazyLock<Vec<&str>> = LazyLock::new(|| {
    Setup::options()
        .into_iter()
        .filter(|it| !matches!(it.1, Kind::File | Kind::Files))
        .map(|it| it.0)
        .collect()
});

/// The directives that take one of a few values. Only by its value can a misspelt directive be told
/// from a comment.
fn settings() -> impl Iterator<Item = &'static str> {
    OPTIONS.iter().copied().chain(["autostart", "encoding"])
}

pub fn is_directive(line: &str) -> bool {
    names_file(line)
        || directive(line).is_some_and(|(key, _)| {
            settings()
                .chain(["hint", "button", "doubt"])
                .any(|known| known.eq_ignore_ascii_case(key))
        })
}

/// The words of an `# allow:` line, in lower case.
pub fn words_allowed(row: &str) -> impl Iterator<Item = String> {
    let value =
        directive(row).filter(|(key, _)| key.eq_ignore_ascii_case("allow")).map_or("", |it| it.1);
    value.split([',', ' ']).filter(|word| !word.is_empty()).map(str::to_ascii_lowercase)
}

/// Whether `word` may be a slip for `known`.
pub fn is_near(word: &str, known: &str) -> bool {
    word.len() < 2 * known.len() && strsim::damerau_levenshtein(word, known) <= 1 + known.len() / 7
}

fn names_file(line: &str) -> bool {
    FileDirective::of(line).is_some_and(|it| it.is_certain)
}

/// A directive's key, in lower case, and its value. txt2bas's forms and BASin's Auto line count too.
fn key_and_value(line: &str) -> Option<(String, &str)> {
    let is_line = |value: &str| value.parse().is_ok_and(|number: u16| number <= LAST_LINE);
    let (word, value) = line.split_once(' ').unwrap_or((line, ""));
    let (key, value) = match (word, value.trim(), basin::auto_start(line)) {
        // BASin writes two spaces, which are 8224, when there is no such line.
        (.., Some("8224")) => return None,
        (.., Some(start)) if is_line(start) || start.starts_with('@') => ("autostart", start),
        ("#autostart", start, _) => ("autostart", if is_line(start) { start } else { "0" }),
        ("#program" | "#autoline", value, _) => (word, value),
        _ if is_directive(line) => directive(line)?,
        _ => return None,
    };
    Some((key.to_ascii_lowercase(), value))
}

/// The help for a comment that was meant to do something, such as `# machin: 128` or `# machine 128`.
fn intention(line: &str) -> Option<String> {
    if line.starts_with("#include <") || line.starts_with("#include \"") {
        return Some("`#include` is a comment; `# include: FILE` reads a file".into());
    }
    if let Some(help) = FileDirective::mistake_in(line) {
        return Some(help);
    }
    let comment = line.strip_prefix('#')?.to_ascii_lowercase();
    let (key, value) = comment.rsplit_once([':', '=', ' '])?;
    // Any number is a seed, so `# speed: 5` is no slip.
    let known =
        settings().find(|&it| it != "seed" && is_near(key.trim_matches([':', '=', ' ']), it))?;
    let outcome = Directives::default().take(known, value);
    outcome.ok().map(|()| format!("did you mean `# {known}: {value}`?"))
}

impl Directives {
    /// A value that makes no sense is only a warning, since the line may be an ordinary comment.
    pub(in crate::basic) fn read(source: &Source, findings: &mut Findings) -> Self {
        let mut directives = Self::default();
        for span in source.lines() {
            let line = source.text[span.clone()].trim();
            // With any other word in it, the line is a comment.
            let allowed: Option<Vec<_>> =
                words_allowed(line).map(|it| Code::allowable(&it)).collect();
            directives.allowed.extend(allowed.unwrap_or_default());
            let (what, help) = match key_and_value(line) {
                Some((key, value)) => {
                    let outcome = directives.take_line(&key, value, span.clone(), source);
                    (format!("`# {key}:` line"), outcome.err().map(|it| it.to_string()))
                }
                None => ("comment".into(), intention(line)),
            };
            if let Some(help) = help {
                let warning =
                    Diagnostic::warning(Code::Directive, format!("this {what} is ignored"));
                findings.push(warning.at(span).with_help(help));
            }
        }
        directives
    }

    /// How the text is read, what it is called and where it starts are the main listing's to say.
    fn take_line(
        &mut self,
        key: &str,
        value: &str,
        span: Range<usize>,
        source: &Source,
    ) -> Result<()> {
        let row = source.text[span.clone()].trim_end();
        let mut spare = Self::default();
        let is_for_main = matches!(key, "dialect" | "#program" | "autostart");
        let taker =
            if is_for_main && source.is_included(span.start) { &mut spare } else { &mut *self };
        if let Some(label) = whole_label(value)
            && key == "autostart"
        {
            taker.autostart_label = Some((label.into(), span));
            return Ok(());
        }
        // `# seed: the start of RND` is a comment. `# machine: ZX Spectrum` is a mistake.
        let takes_name =
            matches!(key, "dialect" | "machine" | "rom-fix" | "joystick" | "autostart");
        let is_remark =
            !takes_name && value.starts_with(char::is_alphabetic) && value.contains(' ');
        taker.take(key, value).or_else(|error| if is_remark { Ok(()) } else { Err(error) })?;
        if let Some(line) = taker.autostart
            && key == "autostart"
            && row.ends_with(value)
        {
            self.autostarts
                .push((line, span.start + row.len() - value.len()..span.start + row.len()));
        }
        if names_file(row) && !source.is_spliced() {
            Err(Error::input(
                "only a listing that is a file in a folder or a zip can have other files",
            ))
        } else if spare.setup.dialect.is_some() && spare.setup.dialect != self.setup.dialect {
            Err(Error::input("an included listing is read in the main listing's dialect"))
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
            "#program" => self.name = Some(charset::tape_name(value)),
            "#autoline" => {
                let mut numbers = value.split(',').map(|it| it.trim().parse::<u16>().ok());
                let [first, step] = [(); 2].map(|()| numbers.next().flatten().unwrap_or(10));
                self.autoline = Some((first.into(), step.max(1).into()));
            }
            "joystick" if word == "cursor" => self.joystick_keys = Some(*b"76580"),
            "joystick" if word == "qaop" => self.joystick_keys = Some(*b"qaop "),
            "joystick" if word.starts_with("keys:") => {
                let keys = word["keys:".len()..].replace('_', " ").into_bytes();
                let are_keys =
                    |it: &[u8; 5]| it.iter().all(|key| key.is_ascii_alphanumeric() || *key == b' ');
                let rule = "after `keys:` come the five for up, down, left, right and fire, with `_` for SPACE";
                self.joystick_keys =
                    Some(keys.try_into().ok().filter(are_keys).ok_or(Error::input(rule))?);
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

    /// The lines that would ask for the same machine and hints again.
    pub(in crate::basic) fn lines(&self) -> Vec<String> {
        let mut setup = Setup { dialect: None, force: None, ..self.setup.clone() };
        setup.model.take_if(|model| *model == Model::Spectrum48);
        setup.rom_fix.take_if(|fix| *fix == RomFix::None);
        let values = setup.values().into_iter().filter(|it| OPTIONS.contains(&it.name));
        let mut lines: Vec<_> = values.map(|it| format!("# {}: {}", it.name, it.text)).collect();
        let keys = self.joystick_keys.map(|it| String::from_utf8_lossy(&it).replace(' ', "_"));
        lines.extend(keys.map(|it| format!("# joystick: keys:{it}")));
        lines.extend(self.hints.iter().map(|hint| format!("# hint: {hint}")));
        lines.extend(self.buttons.iter().map(|button| format!("# button: {button}")));
        lines
    }
}
