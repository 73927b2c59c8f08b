//! The debug console: what the program prints, and what the user asks.

use serde_json::{Value, json};

use super::session::Session;
use super::{Answer, event, memory, parse};
use crate::basic::{self, Constant, Variables};
use crate::debugger::Output;
use crate::driver::{Input, parse_keys};

pub fn say(category: &str, text: &str) {
    // A console may act on escape codes, and a file's text must stay text.
    let text = text.replace(|it: char| it.is_control() && it != '\n', " ");
    event("output", json!({ "category": category, "output": text }));
}

#[derive(Default)]
pub struct Console {
    /// What the program printed last did not end its line.
    is_mid_line: bool,
}

impl Console {
    pub fn show(&mut self, outputs: impl Iterator<Item = Output>) {
        for output in outputs {
            match output {
                Output::Printed(text) => {
                    self.is_mid_line = !text.ends_with('\n');
                    say("stdout", &text);
                }
                Output::Line(text) => self.line("console", &text),
                Output::Fault(error) => self.line("stderr", &error.to_string()),
            }
        }
    }

    pub fn line(&mut self, category: &str, text: &str) {
        if std::mem::take(&mut self.is_mid_line) {
            say("stdout", "\n");
        }
        say(category, &format!("{text}\n"));
    }
}

pub fn value_of(session: &Session, text: &str) -> Result<Constant, String> {
    let run = session.debugger.run();
    run.evaluate(&run.read(text)?)
}

/// Does what LET would. Subscripts may be expressions.
pub fn assign(session: &mut Session, target: &str, text: &str) -> Answer {
    let value = value_of(session, text)?;
    let target = match target.trim().strip_suffix(')').and_then(|it| it.split_once('(')) {
        Some((name, list)) if Variables::parse_reference(target).is_err() => {
            let subscripts = list.split(',').map(|it| match value_of(session, it)?.value() {
                basic::Value::Number(number) => Ok(number.round().to_string()),
                basic::Value::Text(_) => Err("a subscript is a number".to_owned()),
            });
            format!("{name}({})", subscripts.collect::<Result<Vec<_>, _>>()?.join(","))
        }
        _ => target.into(),
    };
    session.debugger.change(Input::Variable(target.clone(), value))?;
    Ok(json!({ "value": session.debugger.driver().variables().get(&target)?.to_string() }))
}

pub fn set_expression(session: &mut Session, arguments: &Value) -> Answer {
    let target: String = parse(&arguments["expression"])?;
    assign(session, &target, &parse::<String>(&arguments["value"])?)
}

/// What follows a word that `text` begins with, in any case.
fn after<'a>(word: &str, text: &'a str) -> Option<&'a str> {
    let (head, rest) = text.split_at_checked(word.len())?;
    (head.eq_ignore_ascii_case(word) && rest.starts_with([' ', '"'])).then(|| rest.trim_start())
}

pub fn evaluate(session: &mut Session, arguments: &Value) -> Answer {
    let text: String = parse(&arguments["expression"])?;
    let (text, is_typed) = (text.trim(), arguments["context"] == "repl");
    let plain = |result: Value| Ok(json!({ "result": result, "variablesReference": 0 }));
    if let Some(keys) = after(".keys", text).filter(|_| is_typed) {
        session.debugger.give(Input::Keys(parse_keys(keys).map_err(|(_, cause)| cause)?));
        return plain("They are pressed when the program is ready for them.".into());
    } else if text == ".screen" {
        return plain(session.debugger.driver().screen_text().to_string().into());
    } else if let Some((target, value)) = after("LET", text).and_then(|it| it.split_once('=')) {
        return match is_typed {
            true => plain(assign(session, target, value)?["value"].take()),
            false => Err("only the console can change a variable".into()),
        };
    }

    // An array's name by itself stands for all of it, unless a number has that name too.
    let all = session.debugger.driver().variables();
    let name = text.trim_end_matches("()").to_ascii_lowercase();
    let array = if name.ends_with('$') { name.clone() } else { format!("{name}(") };
    if all.sizes(&array).is_some() && (text.ends_with("()") || all.get(&name).is_err()) {
        let mut whole = session.variable(&all, &array, Vec::new());
        whole["result"] = whole["value"].take();
        return Ok(whole);
    }
    // With memory full, or before BASIC has run, the ROM cannot help but a variable can still be read.
    let text = after("PRINT", text).unwrap_or(text);
    let value = value_of(session, text).map(Constant::value);
    let value = value.or_else(|cause| all.get(text).or(Err(cause)))?;
    let mut body = json!({ "result": value.to_string(), "variablesReference": 0 });
    // A number that could be an address in RAM can be opened as memory.
    if let basic::Value::Number(number @ 16384.0..=65535.0) = value {
        body["memoryReference"] = memory::reference(number as u16).into();
    }
    Ok(body)
}
