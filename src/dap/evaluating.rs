//! Watches, and what is typed in the debug console.

use serde_json::{Value, json};

use super::memory;
use super::protocol::{Answer, parse};
use super::session::Session;
use super::variables::{assign, value_of};
use crate::basic::{self, Constant};
use crate::driver::{Input, parse_keys};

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
    let text = text.trim();
    let is_typed = arguments["context"] == "repl";
    let plain = |result: Value| Ok(json!({ "result": result, "variablesReference": 0 }));
    if is_typed && let Some(keys) = after(".keys", text) {
        session.debugger_mut().apply(Input::Keys(parse_keys(keys).map_err(|(_, cause)| cause)?))?;
        return plain("They are pressed when the program is ready for them.".into());
    } else if text == ".screen" {
        return plain(session.debugger().driver().screen_text().to_string().into());
    } else if let Some((target, value)) = after("LET", text).and_then(|it| it.split_once('=')) {
        return match is_typed {
            true => plain(assign(session, target, value)?["value"].take()),
            false => Err("only the console can change a variable".into()),
        };
    }

    // An array's name by itself stands for all of it, unless a number has that name too.
    let all = session.debugger().driver().variables();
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
