//! From a script's text to its tests. Every mistake is found before anything runs.

use std::collections::HashSet;
use std::ops::Range;
use std::path::{Component, Path, PathBuf};

use super::comparison::Comparison;
use super::script::{
    Act, Cell, CodeStep, Expectation, Location, ScreenFile, Script, Step, Test, Verb, When,
};
use super::settings::{Settings, WHEN_LOADED};
use super::words::{Parsed, Words};
use crate::basic::{Constant, Findings, Value, Variables, charset};
use crate::diagnostic::{Code, Diagnostic, Source};
use crate::driver::{
    Game, Input, Register, ScreenFormat, Stroke, Target, chord, parse_keys, spelt_out,
};
use crate::error::Error;
use crate::formats::symbols::AddressName;
use crate::machine::{Model, Mouse, Stick};
use crate::setup::{Kind, NamedFile, Poke, Setup};

/// The set-up's options are settings too.
const SETTINGS: [&str; 3] = ["load", "game", "timeout"];
const STEPS: [&str; 15] = [
    "keys",
    "command",
    "hold",
    "click",
    "poke",
    "set",
    "tape",
    "disk",
    "type",
    "pointer",
    "stick",
    "wait",
    "expect",
    "screenshot",
    "call",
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
        files: Vec::new(),
    };
    let mut mistakes = Findings::default();
    mistakes.extend(source.lines().filter_map(|span| parser.line(&source, span).err()));
    if !mistakes.has_errors() {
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
    let mistakes = mistakes.placed_in(&source).into_iter().map(|mistake| Err(mistake.into()));
    let validity = Error::gather(mistakes);
    let Parser { shared, mut tests, loads, files, .. } = parser;
    let mut steps = shared.iter().chain(tests.iter().flat_map(|test| &test.steps));
    let keeps_transcript =
        steps.any(|step| matches!(step.verb, Verb::Expect(Expectation::Transcript(_), _)));
    tests.iter_mut().for_each(|test| test.settings.keeps_transcript = keeps_transcript);
    (Script { source, shared, tests, loads, files }, validity)
}

struct Parser<'a> {
    folder: &'a Path,
    settings: Settings,
    shared: Vec<Step>,
    tests: Vec<Test>,
    names: HashSet<String>,
    loads: Vec<(Target, Range<usize>)>,
    files: Vec<(PathBuf, Range<usize>)>,
}

impl Parser<'_> {
    fn line(&mut self, source: &Source, span: Range<usize>) -> Parsed<()> {
        let words = &mut Words::new(&source.text, span);
        if words.is_at_end() {
            return Ok(());
        }
        let options = Setup::options();
        let names = options.iter().map(|option| option.0).filter(|name| !STEPS.contains(name));
        let first = words
            .choice(&[&["test"], &SETTINGS[..], &names.collect::<Vec<_>>(), &STEPS].concat())?;
        let is_setting = match first {
            "tape" | "disk" => self.shared.is_empty() && self.block().1.is_empty(),
            "poke" => words.length_before(WHEN_LOADED).is_some(),
            _ => !STEPS.contains(&first),
        };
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
        } else if is_setting {
            if !self.block().1.is_empty() {
                return Err(
                    words.error("settings come before the first step, which starts the program")
                );
            }
            match options.iter().find(|option| option.0 == first) {
                Some(&(name, kind)) => self.option(name, kind, words)?,
                None => self.setting(first, words)?,
            }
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
        if name == "timeout" {
            let milliseconds = (words.quantity("s")? * 1000.0).ceil();
            self.block().0.timeout_milliseconds = Some(milliseconds as u64);
            return Ok(());
        }
        let target = if name == "load" {
            Target::File(self.path(words)?)
        } else {
            let name = words.string()?;
            Target::Game(words.checked(Game::named(&name))?)
        };
        self.loads.push((target.clone(), words.last.clone()));
        self.block().0.target = Some(target);
        Ok(())
    }

    fn option(&mut self, name: &str, kind: Kind, words: &mut Words) -> Parsed<()> {
        let text = match kind {
            Kind::File | Kind::Files => self.file(words)?.display().to_string(),
            Kind::List => words.before(WHEN_LOADED).into(),
            Kind::Switch | Kind::Number | Kind::Word => words.word().into(),
        };
        let unread = &mut |path: &str| Ok(NamedFile { name: path.into(), bytes: [].into() });
        let outcome = self.block().0.setup.set(name, &text, unread);
        words.checked(outcome)
    }

    fn verb(&mut self, name: &str, words: &mut Words) -> Parsed<Verb> {
        if let Some(step) = code_step(name, words)? {
            return Ok(Verb::Code(step));
        }
        Ok(match name {
            "wait" if words.accept("idle") => Verb::WaitIdle,
            "wait" if words.accept("text") => Verb::WaitText(wanted_text(words)?),
            "wait" if words.accept("line") => {
                let name = words.word().parse();
                Verb::WaitLine(words.checked(name)?)
            }
            "wait" => match value(words)? {
                Some((location, comparison)) => Verb::WaitValue(location, comparison),
                None => Verb::WaitFrames(words.frames().map_err(|error| {
                    error.with_help("after `wait` comes `50 frames`, `idle`, `text`, `line`, `address`, `var`, `peek` or `attr`")
                })?),
            },
            "expect" => Verb::Expect(self.expectation(words)?, when(words)?),
            "screenshot" => Verb::Screenshot(self.screen_file(words)?, now_or_by_rest(words)),
            "tape" => Verb::Act(Act::Tape(self.file(words)?)),
            "disk" => Verb::Act(Act::Disk(self.file(words)?)),
            _ => Verb::Act(act(name, words)?),
        })
    }

    fn expectation(&self, words: &mut Words) -> Parsed<Expectation> {
        if let Some((location, comparison)) = value(words)? {
            return Ok(Expectation::Value(location, comparison));
        }
        let place =
            |words: &mut Words| words.accept("at").then(|| self.text_cell(words)).transpose();
        let kinds = [
            "text",
            "no",
            "screen",
            "var",
            "peek",
            "attr",
            "report",
            "beep",
            "transcript",
            "reg",
            "tstates",
        ];
        Ok(match words.choice(&kinds)? {
            "text" => Expectation::Text { text: wanted_text(words)?, at: place(words)? },
            "no" => match words.choice(&["text", "beep"])? {
                "text" => Expectation::NoText { text: wanted_text(words)?, at: place(words)? },
                _ => Expectation::NoBeep,
            },
            "screen" => Expectation::Screen(self.screen_file(words)?),
            "transcript" => Expectation::Transcript(wanted_text(words)?),
            "report" => Expectation::Report(wanted_text(words)?),
            _ => Expectation::Beep(words.quantity("hz")?),
        })
    }

    fn text_cell(&self, words: &mut Words) -> Parsed<Cell> {
        let cell = words.pair(LAST_HIGH_RESOLUTION_CELL)?;
        let settings = self.tests.last().map_or(&self.settings, |test| &test.settings);
        if cell.1 > LAST_CELL.1 && !settings.setup.model.is_some_and(Model::has_timex_video) {
            let error =
                words.error(format!("expected a whole number from 0 to {} here", LAST_CELL.1));
            return Err(error.with_help("for a Timex's 64 columns, name the `machine` first"));
        }
        Ok(cell)
    }

    fn file(&mut self, words: &mut Words) -> Parsed<PathBuf> {
        let path = self.path(words)?;
        self.files.push((path.clone(), words.last.clone()));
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

fn now_or_by_rest(words: &mut Words) -> When {
    if words.accept("now") { When::Now } else { When::ByRest }
}

fn when(words: &mut Words) -> Parsed<When> {
    Ok(if words.accept("within") { When::Within(words.frames()?) } else { now_or_by_rest(words) })
}

fn relation(words: &mut Words, allowed: &[&'static str]) -> Parsed<&'static str> {
    allowed.iter().copied().find(|relation| words.accept(relation)).ok_or_else(|| {
        words.word();
        let error = words.error("expected `=` here");
        if allowed.len() > 1 { error.with_help("or one of <, <=, >, >= and <>") } else { error }
    })
}

/// `var s = 45`, `peek 23560 = 13` or `attr 3,4 = 56`, if one of them comes next.
fn value(words: &mut Words) -> Parsed<Option<(Location, Comparison)>> {
    Ok(Some(if words.accept("var") {
        let (reference, comparison) = variable(words, &Comparison::RELATIONS)?;
        (Location::Variable(reference), comparison)
    } else if words.accept("peek") {
        (Location::Address(address(words, u16::MAX)?), byte_comparison(words)?)
    } else if words.accept("attr") {
        (Location::Attribute(words.pair(LAST_CELL)?), byte_comparison(words)?)
    } else {
        return Ok(None);
    }))
}

fn is_at_number(words: &Words) -> bool {
    words.clone().word().starts_with(|it: char| it.is_ascii_digit() || "-$".contains(it))
}

/// A number up to `most`, or a symbol.
fn address(words: &mut Words, most: u16) -> Parsed<AddressName> {
    if is_at_number(words) {
        return words.number(0..=most).map(AddressName::Number);
    }
    let name = words.word().parse();
    words.checked(name)
}

/// With a relation and a value.
fn register(
    words: &mut Words,
    relations: &[&'static str],
) -> Parsed<(Register, &'static str, AddressName)> {
    let name = words.word().parse::<Register>();
    let register = words.checked(name)?;
    Ok((register, relation(words, relations)?, address(words, register.most())?))
}

fn code_step(name: &str, words: &mut Words) -> Parsed<Option<CodeStep>> {
    Ok(Some(match name {
        "call" => CodeStep::Call(address(words, u16::MAX)?),
        "wait" if words.accept("address") => CodeStep::Wait(address(words, u16::MAX)?),
        "poke" if !is_at_number(words) => {
            let place = address(words, u16::MAX)?;
            words.require(",")?;
            CodeStep::Poke(place, words.number(0..=u8::MAX)?)
        }
        "set" if words.accept("reg") => {
            let (register, _, value) = register(words, &["="])?;
            CodeStep::SetRegister(register, value)
        }
        "expect" if words.accept("reg") => {
            let (register, relation, value) = register(words, &Comparison::RELATIONS)?;
            CodeStep::ExpectRegister(register, relation, value)
        }
        "expect" if words.accept("tstates") => {
            let relation = relation(words, &Comparison::RELATIONS)?;
            let value = Value::Number(words.number(0..=u32::MAX)?.into());
            CodeStep::ExpectTStates(Comparison { relation, value })
        }
        _ => return Ok(None),
    }))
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
            let address = words.number(Poke::FIRST_RAM..=u16::MAX)?;
            words.require(",")?;
            Act::Input(Input::Poke(Poke { bank: None, address, value: words.number(0..=u8::MAX)? }))
        }
        "set" => {
            words.choice(&["var", "reg"])?;
            let (reference, Comparison { value, .. }) = variable(words, &["="])?;
            Act::SetVariable(reference, words.checked(Constant::of(&value))?)
        }
        "type" => Act::Input(Input::Type(words.number(0..=u8::MAX)?)),
        "pointer" => {
            let (x, y) = words.pair((255, 191))?;
            Act::Input(Input::Mouse(Mouse {
                x,
                y,
                left: words.accept("left"),
                right: words.accept("right"),
            }))
        }
        _ => {
            let mut held = Vec::new();
            while !words.is_at_end() {
                held.push(words.choice(&["left", "right", "down", "up", "fire"])?);
            }
            let [left, right, down, up, fire] =
                ["left", "right", "down", "up", "fire"].map(|it| held.contains(&it));
            Act::Input(Input::Stick(Stick { left, right, down, up, fire }))
        }
    })
}

type StrokeParser = fn(&str) -> Result<Vec<Stroke>, (usize, Error)>;

fn strokes(words: &mut Words, parse: StrokeParser) -> Parsed<Vec<Stroke>> {
    let text = words.string()?;
    parse(&text).map_err(|(offset, cause)| {
        let at = words.last.start + 1 + offset + text[..offset].matches('"').count();
        Diagnostic::error(Code::Script, cause.to_string()).at(at..at + 1)
    })
}
