//! From a script's text to its tests. Every mistake is found before anything runs.

use std::collections::HashSet;
use std::ops::Range;
use std::path::{Component, Path, PathBuf};

use super::comparison::Comparison;
use super::script::{Act, Cell, Expectation, ScreenFile, Script, Settings, Step, Test, Verb, When};
use super::words::{Parsed, Words};
use crate::basic::{Value, Variables, charset};
use crate::diagnostic::{Code, Diagnostic, Source};
use crate::driver::{Game, GiveUp, ScreenFormat, Stroke, Target, chord, parse_keys, spelt_out};
use crate::error::Error;
use crate::machine::{Joystick, Model, Mouse, RomFix, Stick};

const SETTINGS: [&str; 9] =
    ["load", "game", "seed", "machine", "usr0", "rom-fix", "timeout", "mouse", "joystick"];
const STEPS: [&str; 13] = [
    "keys",
    "command",
    "hold",
    "click",
    "poke",
    "set",
    "tape",
    "type",
    "pointer",
    "stick",
    "wait",
    "expect",
    "screenshot",
];
const LAST_CELL: Cell = (23, 31);
const LAST_HIGH_RESOLUTION_CELL: Cell = (23, 63);

/// Paths in it are relative to `folder`. Returns as much as it could parse, and all the mistakes.
pub fn parse(source: Source, folder: &Path) -> (Script, Result<(), Error>) {
    let mut parser = Parser {
        folder,
        settings: Settings::default(),
        shared: Vec::new(),
        tests: Vec::new(),
        names: HashSet::new(),
        loads: Vec::new(),
        tapes: Vec::new(),
    };
    let mut mistakes: Vec<_> =
        source.lines().filter_map(|span| parser.line(&source, span).err()).collect();
    if mistakes.is_empty() {
        let unloaded = parser.tests.iter().find(|test| test.settings.target.is_none());
        mistakes.extend(unloaded.map(|test| {
            Diagnostic::error(Code::Script, "this test has no program")
                .at(test.span.clone())
                .with_help("add a line such as `load \"game.bas\"`")
        }));
        if parser.tests.is_empty() {
            mistakes.push(
                Diagnostic::error(Code::Script, "there are no tests in it")
                    .with_help("a test begins with `test \"its name\"`"),
            );
        }
    }
    let mistakes = mistakes.into_iter().map(|mistake| Err(mistake.in_source(&source).into()));
    let validity = Error::gather(mistakes);
    let Parser { shared, mut tests, loads, tapes, .. } = parser;
    let mut steps = shared.iter().chain(tests.iter().flat_map(|test| &test.steps));
    let keeps_transcript =
        steps.any(|step| matches!(step.verb, Verb::Expect(Expectation::Transcript(_), _)));
    tests.iter_mut().for_each(|test| test.settings.keeps_transcript = keeps_transcript);
    (Script { source, shared, tests, loads, tapes }, validity)
}

struct Parser<'a> {
    folder: &'a Path,
    settings: Settings,
    shared: Vec<Step>,
    tests: Vec<Test>,
    names: HashSet<String>,
    loads: Vec<(Target, Range<usize>)>,
    tapes: Vec<(PathBuf, Range<usize>)>,
}

impl Parser<'_> {
    fn line(&mut self, source: &Source, span: Range<usize>) -> Parsed<()> {
        let words = &mut Words::new(&source.text, span);
        if words.is_at_end() {
            return Ok(());
        }
        let first = words.choice(&[&["test"][..], &SETTINGS, &STEPS].concat())?;
        let start = words.last.start;
        if first == "test" {
            let name = words.string();
            let test = Test {
                name: name.clone().unwrap_or_default(),
                span: words.last.clone(),
                is_selected: true,
                settings: self.settings.clone(),
                steps: Vec::new(),
            };
            self.tests.push(test);
            if !self.names.insert(name?) {
                return Err(words.error("another test has this name"));
            }
        } else if first == "tape" && self.shared.is_empty() && self.block().1.is_empty() {
            self.block().0.tape = Some(self.tape(words)?);
        } else if SETTINGS.contains(&first) {
            if !self.block().1.is_empty() {
                return Err(
                    words.error("settings come before the first step, which starts the program")
                );
            }
            self.setting(first, words)?;
        } else {
            let verb = self.verb(first, words)?;
            self.block().1.push(Step { span: start..words.last.end, verb });
        }
        words.finish()
    }

    /// What lines are now being added to: the last test, or what all tests share.
    fn block(&mut self) -> (&mut Settings, &mut Vec<Step>) {
        match self.tests.last_mut() {
            Some(test) => (&mut test.settings, &mut test.steps),
            None => (&mut self.settings, &mut self.shared),
        }
    }

    fn setting(&mut self, name: &str, words: &mut Words) -> Parsed<()> {
        fn named<T>(words: &mut Words, parse: fn(&str) -> Result<T, String>) -> Parsed<Option<T>> {
            let word = words.word().to_ascii_lowercase();
            words.checked(parse(&word)).map(Some)
        }
        if name == "load" || name == "game" {
            let target = match name {
                "load" => Target::File(self.path(words)?),
                _ => {
                    Target::Game(words.string().and_then(|name| words.checked(Game::named(&name)))?)
                }
            };
            self.loads.push((target.clone(), words.last.clone()));
            self.block().0.target = Some(target);
            return Ok(());
        }
        let settings = self.block().0;
        match name {
            "seed" => settings.seed = Some(words.number(0..=u32::MAX)?),
            "machine" => settings.model = named(words, Model::named)?,
            "rom-fix" => settings.rom_fix = named(words, RomFix::named)?,
            "joystick" => settings.joystick = named(words, Joystick::named)?,
            "usr0" => settings.is_usr0 = words.choice(&["on", "off"])? == "on",
            "mouse" => settings.mouse = words.choice(&["on", "off"])? == "on",
            _ => {
                settings.timeout_milliseconds = Some((words.quantity("s")? * 1000.0).ceil() as u64)
            }
        }
        Ok(())
    }

    fn verb(&mut self, name: &str, words: &mut Words) -> Parsed<Verb> {
        Ok(match name {
            "wait" if words.accept("idle") => Verb::WaitIdle,
            "wait" if words.accept("text") => Verb::WaitText(wanted_text(words)?),
            "wait" if words.accept("line") => {
                let name = words.word().parse();
                Verb::WaitLine(words.checked(name)?)
            }
            "wait" => Verb::WaitFrames(words.frames().map_err(|error| {
                error.with_help(
                    "one can `wait idle`, `wait text \"Go\"`, `wait line 70` or `wait 50 frames`",
                )
            })?),
            "expect" => Verb::Expect(self.expectation(words)?, when(words)?),
            "screenshot" => Verb::Screenshot(self.screen_file(words)?, now_or_eventually(words)),
            "tape" => Verb::Act(Act::Tape(self.tape(words)?)),
            _ => Verb::Act(act(name, words)?),
        })
    }

    fn expectation(&self, words: &mut Words) -> Parsed<Expectation> {
        let place =
            |words: &mut Words| words.accept("at").then(|| self.text_cell(words)).transpose();
        let kinds = ["text", "no", "screen", "var", "peek", "attr", "report", "beep", "transcript"];
        Ok(match words.choice(&kinds)? {
            "text" => Expectation::Text { text: wanted_text(words)?, at: place(words)? },
            "no" => match words.choice(&["text", "beep"])? {
                "text" => Expectation::NoText { text: wanted_text(words)?, at: place(words)? },
                _ => Expectation::NoBeep,
            },
            "screen" => Expectation::Screen(self.screen_file(words)?),
            "var" => {
                let (reference, comparison) = variable(words, &Comparison::RELATIONS)?;
                Expectation::Variable(reference, comparison)
            }
            "peek" => Expectation::Peek(words.number(0..=u16::MAX)?, byte_comparison(words)?),
            "attr" => Expectation::Attribute(words.pair(LAST_CELL)?, byte_comparison(words)?),
            "transcript" => Expectation::Transcript(wanted_text(words)?),
            "report" => Expectation::Report(wanted_text(words)?),
            _ => Expectation::Beep(words.quantity("hz")?),
        })
    }

    fn text_cell(&self, words: &mut Words) -> Parsed<Cell> {
        let cell = words.pair(LAST_HIGH_RESOLUTION_CELL)?;
        let settings = self.tests.last().map_or(&self.settings, |test| &test.settings);
        if cell.1 > LAST_CELL.1 && !settings.model.is_some_and(Model::has_timex_video) {
            let error =
                words.error(format!("expected a whole number from 0 to {} here", LAST_CELL.1));
            return Err(error.with_help("for a Timex's 64 columns, name the `machine` first"));
        }
        Ok(cell)
    }

    fn tape(&mut self, words: &mut Words) -> Parsed<PathBuf> {
        let path = self.path(words)?;
        self.tapes.push((path.clone(), words.last.clone()));
        Ok(path)
    }

    /// A script written on Windows runs everywhere.
    fn path(&self, words: &mut Words) -> Parsed<PathBuf> {
        let joined = self.folder.join(words.string()?.replace('\\', "/"));
        Ok(joined.components().filter(|part| *part != Component::CurDir).collect())
    }

    fn screen_file(&self, words: &mut Words) -> Parsed<ScreenFile> {
        let path = self.path(words)?;
        Ok(ScreenFile { format: words.checked(ScreenFormat::of(&path))?, path })
    }
}

/// Text that every screen has, or that none can, would make a check that cannot fail.
fn wanted_text(words: &mut Words) -> Parsed<String> {
    let text = words.string()?;
    match text.chars().find(|&it| charset::from_unicode(it).is_none() && it != '▒') {
        Some(lacking) => Err(words.error(format!("the Spectrum has no `{lacking}`"))),
        None if text.is_empty() => Err(words.error("empty text would match anything")),
        None => Ok(text),
    }
}

fn now_or_eventually(words: &mut Words) -> When {
    if words.accept("now") { When::Now } else { When::Eventually(GiveUp::WhenIdle) }
}

fn when(words: &mut Words) -> Parsed<When> {
    Ok(if words.accept("within") {
        When::Within(words.frames()?)
    } else {
        now_or_eventually(words)
    })
}

fn relation(words: &mut Words, allowed: &[&'static str]) -> Parsed<&'static str> {
    allowed.iter().copied().find(|relation| words.accept(relation)).ok_or_else(|| {
        words.word();
        let error = words.error("expected `=` here");
        if allowed.len() > 1 { error.with_help("or one of <, <=, >, >= and <>") } else { error }
    })
}

fn byte_comparison(words: &mut Words) -> Parsed<Comparison> {
    let relation = relation(words, &Comparison::RELATIONS)?;
    Ok(Comparison { relation, value: Value::Number(words.number(0..=u8::MAX)?.into()) })
}

fn variable(words: &mut Words, relations: &[&'static str]) -> Parsed<(String, Comparison)> {
    let reference = words.until_relation();
    let (name, _) = words.checked(Variables::parse_reference(reference))?;
    let relation = relation(words, relations)?;
    let value = if name.ends_with('$') {
        Value::Text(words.string()?)
    } else {
        let number = words.word().parse().ok().filter(|number: &f64| number.is_finite());
        Value::Number(number.ok_or_else(|| words.error("expected a number here"))?)
    };
    Ok((reference.into(), Comparison { relation, value }))
}

fn act(name: &str, words: &mut Words) -> Parsed<Act> {
    Ok(match name {
        "keys" => Act::Keys(strokes(words, parse_keys)?),
        "command" => Act::Command(strokes(words, spelt_out)?),
        "hold" => Act::Hold(chord(&strokes(words, parse_keys)?), words.frames()?),
        "click" => Act::Click(words.pair(LAST_CELL)?),
        "poke" => {
            let address = words.number(0x4000..=u16::MAX)?;
            words.require(",")?;
            Act::Poke(address, words.number(0..=u8::MAX)?)
        }
        "set" => {
            words.require("var")?;
            let (reference, Comparison { value, .. }) = variable(words, &["="])?;
            Act::SetVariable(reference, value)
        }
        "type" => Act::Type(words.number(0..=u8::MAX)?),
        "pointer" => {
            let (x, y) = words.pair((255, 191))?;
            Act::Pointer(Mouse { x, y, left: words.accept("left"), right: words.accept("right") })
        }
        _ => {
            let mut held = Vec::new();
            while !words.is_at_end() {
                held.push(words.choice(&["left", "right", "down", "up", "fire"])?);
            }
            let [left, right, down, up, fire] =
                ["left", "right", "down", "up", "fire"].map(|it| held.contains(&it));
            Act::Stick(Stick { left, right, down, up, fire })
        }
    })
}

type StrokeParser = fn(&str) -> Result<Vec<Stroke>, (usize, String)>;

fn strokes(words: &mut Words, parse: StrokeParser) -> Parsed<Vec<Stroke>> {
    let text = words.string()?;
    parse(&text).map_err(|(offset, cause)| {
        let at = words.last.start + 1 + offset + text[..offset].matches('"').count();
        Diagnostic::error(Code::Script, cause).at(at..at + 1)
    })
}
