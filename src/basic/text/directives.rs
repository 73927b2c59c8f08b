//! Comment lines that ask for something, such as `# rom-fix: screen`.

use super::Dialect;
use crate::basic::program::LAST_LINE;
use crate::basic::{Diagnostic, Source, charset};
use crate::machine::{Joystick, Model, RomFix};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Directives {
    pub dialect: Option<Dialect>,
    pub model: Option<Model>,
    pub rom_fix: Option<RomFix>,
    pub mouse: bool,
    pub joystick: Option<Joystick>,
    /// Lines of help, for the window to show below the screen.
    pub hints: Vec<String>,
    pub(in crate::basic) name: Option<Vec<u8>>,
    pub(in crate::basic) autostart: Option<u16>,
    /// The first number and the step, for lines that have no numbers.
    pub(in crate::basic) autoline: Option<(usize, usize)>,
}

/// The key and value of a `# key: value` line.
pub fn directive(line: &str) -> Option<(&str, &str)> {
    let (key, value) = line.trim_start().strip_prefix('#')?.split_once(':')?;
    Some((key.trim(), value.trim()))
}

impl Directives {
    /// A value that makes no sense is only a warning, since the line may be an ordinary comment.
    pub(in crate::basic) fn read(source: &Source, diagnostics: &mut Vec<Diagnostic>) -> Self {
        let mut directives = Self::default();
        for span in source.lines() {
            let line = source.text[span.clone()].trim();
            directives.take_other_tools(line);
            if let Some((key, value)) = directive(line)
                && let Err(help) = directives.take(&key.to_ascii_lowercase(), value)
            {
                let message = format!("this `# {key}:` line is ignored");
                diagnostics.push(Diagnostic::warning("directive", message).at(span).help(help));
            }
        }
        directives
    }

    fn take(&mut self, key: &str, value: &str) -> Result<(), String> {
        let word = value.to_ascii_lowercase();
        match key {
            "dialect" => self.dialect = Some(Dialect::named(&word)?),
            "machine" => self.model = Some(Model::named(&word)?),
            "rom-fix" => self.rom_fix = Some(RomFix::named(&word)?),
            "joystick" => self.joystick = Some(Joystick::named(&word)?),
            "mouse" if word == "on" || word == "off" => self.mouse = word == "on",
            "mouse" => return Err("the mouse is `on` or `off`".into()),
            "hint" => self.hints.push(value.into()),
            "autostart" => {
                let line = value.parse().ok().filter(|&line| line < 0x8000);
                self.autostart = Some(line.ok_or("the value is a line number")?);
            }
            _ => {}
        }
        Ok(())
    }

    /// txt2bas's directives, and BASin's Auto line.
    fn take_other_tools(&mut self, line: &str) {
        /// Two spaces, which BASin writes when there is no auto-start line.
        const UNSET: u16 = 0x2020;
        let (word, value) = line.split_once(' ').unwrap_or((line, ""));
        let number = value.trim().parse::<u16>().ok().filter(|&line| line <= LAST_LINE);
        match word {
            "#program" => {
                self.name =
                    Some(value.trim().chars().filter_map(charset::from_unicode).take(10).collect());
            }
            "#autostart" => self.autostart = number.or(Some(0)),
            "Auto" if number != Some(UNSET) => self.autostart = number.or(self.autostart),
            "#autoline" => {
                let mut numbers =
                    value.split(',').map(|it| it.trim().parse::<u16>().map_or(10, usize::from));
                self.autoline =
                    Some((numbers.next().unwrap_or(10), numbers.next().unwrap_or(10).max(1)));
            }
            _ => {}
        }
    }

    /// The lines that would ask for the same machine and hints again.
    pub(in crate::basic) fn lines(&self) -> Vec<String> {
        let mut lines = Vec::new();
        lines.extend((self.model == Some(Model::Spectrum128)).then(|| "# machine: 128".into()));
        lines.extend((self.rom_fix == Some(RomFix::Screen)).then(|| "# rom-fix: screen".into()));
        lines.extend(self.mouse.then(|| "# mouse: on".into()));
        lines.extend(self.joystick.map(|it| format!("# joystick: {it:?}").to_lowercase()));
        lines.extend(self.hints.iter().map(|hint| format!("# hint: {hint}")));
        lines
    }
}
