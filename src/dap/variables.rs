//! The scopes: BASIC's variables, FOR loops and DATA, the registers, and the screen as text.

use serde_json::{Value, json};

use super::memory::{self, reference};
use super::protocol::{Answer, parse};
use super::session::{Container, Session};
use super::stack::CODE_FRAME;
use crate::basic::{self, Constant, Variables};
use crate::debugger::Point;
use crate::driver::{Input, Register};
use crate::formats::symbols::BankedAddress;
use crate::setup::Poke;
use crate::sorting::Sorting;
use crate::z80::Cpu;

impl Session {
    fn reference(&mut self, container: Container) -> usize {
        1 + self.containers.iter().position(|it| *it == container).unwrap_or_else(|| {
            self.containers.push(container);
            self.containers.len() - 1
        })
    }

    fn container(&self, arguments: &Value) -> Answer<Container> {
        let index = parse::<usize>(&arguments["variablesReference"])?.wrapping_sub(1);
        Ok(self.containers.get(index).ok_or("there are no such variables")?.clone())
    }

    /// A variable, or the part of an array that `subscripts` pick.
    pub fn variable(&mut self, all: &Variables, name: &str, subscripts: Vec<usize>) -> Value {
        let written = written(name, &subscripts);
        let sizes = all.sizes(name).unwrap_or_default();
        let Some(&count) = sizes.get(subscripts.len()) else {
            let value =
                all.get(&written).map_or_else(|cause| cause.to_string(), |value| value.to_string());
            let kind = if name.ends_with('$') { "string" } else { "number" };
            return json!({ "name": written, "value": value, "type": kind, "evaluateName": written, "variablesReference": 0 });
        };
        const PREVIEWED: usize = 8;
        let value = if subscripts.len() + 1 < sizes.len() {
            let sizes: Vec<_> = sizes[subscripts.len()..].iter().map(usize::to_string).collect();
            format!("{} array", sizes.join(" by "))
        } else {
            let element =
                |last| all.get(&self::written(name, &[&subscripts[..], &[last]].concat()));
            let first =
                (1..=count.min(PREVIEWED)).filter_map(|it| Some(element(it).ok()?.to_string()));
            first.chain((count > PREVIEWED).then(|| "...".into())).collect::<Vec<_>>().join(", ")
        };
        json!({
            "name": if subscripts.is_empty() { format!("{}()", name.trim_end_matches('(')) } else { written },
            "value": value,
            "type": "array",
            "indexedVariables": count,
            "variablesReference": self.reference(Container::Array(name.into(), subscripts)),
        })
    }
}

/// As a program would: `a`, or `b(2,1)`.
fn written(name: &str, subscripts: &[usize]) -> String {
    let list: Vec<_> = subscripts.iter().map(usize::to_string).collect();
    let name = name.trim_end_matches('(');
    if list.is_empty() { name.into() } else { format!("{name}({})", list.join(",")) }
}

fn fact(name: impl Into<String>, value: String) -> Value {
    let hint = json!({ "attributes": ["readOnly"] });
    json!({ "name": name.into(), "value": value, "presentationHint": hint, "variablesReference": 0 })
}

pub fn scopes(session: &mut Session, arguments: &Value) -> Answer {
    let mut all = [
        ("Variables", Container::Variables, "locals"),
        ("FOR loops", Container::Loops, "loops"),
        ("DATA", Container::Data, "data"),
        ("Screen", Container::Screen, "screen"),
        ("Registers", Container::Registers, "registers"),
    ];
    // An editor opens the first.
    let is_in_code = session.debugger().run().point == Point::Instruction;
    all.rotate_right(usize::from(is_in_code || arguments["frameId"] == CODE_FRAME));
    let has_labels = session.debugger().driver().symbols().labels().next().is_some();
    let labels = has_labels.then_some(("Memory", Container::Labels, "memory"));
    let scopes = all.into_iter().chain(labels).map(|(name, container, hint)| {
        let reference = session.reference(container);
        json!({ "name": name, "presentationHint": hint, "variablesReference": reference, "expensive": false })
    });
    Ok(json!({ "scopes": scopes.collect::<Vec<_>>() }))
}

pub fn list(session: &mut Session, arguments: &Value) -> Answer {
    let first = parse::<Option<usize>>(&arguments["start"])?.unwrap_or(0);
    let count = parse::<Option<usize>>(&arguments["count"])?.filter(|&count| count > 0);
    let run = session.debugger().run();
    let all = run.driver.variables();
    let variables: Vec<Value> = match session.container(arguments)? {
        Container::Variables => {
            let mut names: Vec<_> = all.names().collect();
            names.order_by(Ord::cmp);
            names.iter().map(|name| session.variable(&all, name, Vec::new())).collect()
        }
        Container::Array(..) if arguments["filter"] == "named" => Vec::new(),
        Container::Array(name, subscripts) => {
            let size =
                all.sizes(&name).and_then(|it| it.get(subscripts.len()).copied()).unwrap_or(0);
            let page = (1..=size).skip(first).take(count.unwrap_or(size));
            page.map(|it| session.variable(&all, &name, [&subscripts[..], &[it]].concat()))
                .collect()
        }
        Container::Loops => {
            let describe = |basic::Loop { name, value, limit, step, place }| {
                fact(name, format!("{value} TO {limit} STEP {step}, from line {place}"))
            };
            all.loops().map(describe).collect()
        }
        Container::Data => {
            let program = run.driver.program().unwrap_or_default();
            let item = run.trail().unwrap_or_default().next_data(&program, run.driver.model());
            match item {
                Some((line, number, text)) => {
                    let place = [("line", line.to_string()), ("item", number.to_string())];
                    [("next", text)].into_iter().chain(place).map(|it| fact(it.0, it.1)).collect()
                }
                None => vec![fact("next", "none is left".into())],
            }
        }
        Container::Screen => {
            let text = run.driver.screen_text().to_string();
            (0..24)
                .zip(text.lines())
                .map(|(row, it)| fact(format!("{row:02}"), it.into()))
                .collect()
        }
        Container::Registers => registers(run.driver.machine().cpu),
        Container::Labels => {
            let symbols = run.driver.symbols();
            let data = symbols.labels().filter(|(place, _)| symbols.line_at(*place).is_none());
            let shown = data.filter_map(|(place, name)| {
                let byte = place.peek(run.driver.machine())?;
                let shown = format!("{byte} (${byte:02X})");
                let mut label = json!({ "name": name, "value": shown, "variablesReference": 0 });
                label["memoryReference"] = reference(place.address).into();
                Some(label)
            });
            shown.collect()
        }
    };
    Ok(json!({ "variables": variables }))
}

fn register(name: &str, cpu: Cpu) -> Value {
    let register: Register = name.parse().expect("it is a register's name");
    let value = register.get(cpu);
    let digits = if register.most() > 0xFF { 4 } else { 2 };
    let shown = format!("{value} (${value:0digits$X})");
    let mut variable = json!({ "name": name, "value": shown, "variablesReference": 0 });
    if register.most() > 0xFF {
        variable["memoryReference"] = reference(value).into();
    }
    variable
}

fn registers(cpu: Cpu) -> Vec<Value> {
    let named = ["S", "Z", "", "H", "", "P/V", "N", "C"].into_iter().zip((0..8).rev());
    let flags: Vec<_> =
        named.filter(|it| cpu.f >> it.1 & 1 != 0 && !it.0.is_empty()).map(|it| it.0).collect();
    let interrupts = format!("{}, IM {}", if cpu.iff1 { "on" } else { "off" }, cpu.mode as u8);
    let mut all = vec![register("A", cpu), register("F", cpu), fact("flags", flags.join(" "))];
    let others = ["PC", "SP", "BC", "DE", "HL", "IX", "IY", "AF'", "BC'", "DE'", "HL'", "I", "R"];
    all.extend(others.map(|name| register(name, cpu)));
    all.push(fact("interrupts", interrupts));
    all
}

pub fn value_of(session: &Session, text: &str) -> Answer<Constant> {
    let run = session.debugger().run();
    run.evaluate(&run.read(text)?).map_err(|cause| cause.to_string().into())
}

/// Does what LET would, or sets a register where a watch would read one. Subscripts may be expressions.
pub fn assign(session: &mut Session, target: &str, text: &str) -> Answer {
    let run = session.debugger().run();
    let has_symbols = !run.driver.symbols().files.is_empty();
    if run.is_in_code() && has_symbols && target.trim().parse::<Register>().is_ok() {
        return set_register(session, target.trim(), text.trim());
    }
    let value = value_of(session, text)?;
    let target = match target.trim().strip_suffix(')').and_then(|it| it.split_once('(')) {
        Some((name, list)) if Variables::parse_reference(target).is_err() => {
            let subscripts = list.split(',').map(|it| match value_of(session, it)?.value() {
                basic::Value::Number(number) => Ok(number.round().to_string()),
                basic::Value::Text(_) => Err("a subscript is a number".into()),
            });
            format!("{name}({})", subscripts.collect::<Answer<Vec<_>>>()?.join(","))
        }
        _ => target.into(),
    };
    session.debugger_mut().apply(Input::Variable(target.clone(), value))?;
    Ok(json!({ "value": session.debugger().driver().variables().get(&target)?.to_string() }))
}

/// A decimal or hexadecimal number, perhaps as it was shown, or else an expression.
fn number_of(session: &Session, text: &str) -> Answer<i64> {
    let plain = memory::address(text.split(" ($").next().unwrap_or(text), 0);
    plain.or_else(|_| match value_of(session, text)?.value() {
        basic::Value::Number(number) => Ok(number.round() as i64),
        basic::Value::Text(_) => Err("it takes a number".into()),
    })
}

fn set_register(session: &mut Session, name: &str, text: &str) -> Answer {
    let changed: Register = name.parse().or(Err("this cannot be changed"))?;
    let number = number_of(session, text)?;
    let number = number.try_into().or(Err(format!("{number} does not fit in {name}")))?;
    let cpu = changed.set(session.debugger().driver().machine().cpu, number)?;
    session.debugger_mut().apply(Input::Registers(cpu))?;
    Ok(json!({ "value": register(name, cpu)["value"] }))
}

fn set_byte(session: &mut Session, label: &str, text: &str) -> Answer {
    let BankedAddress { bank, address } = memory::named(label, Some(session.debugger().run()))?;
    let number = number_of(session, text)?;
    let value = number.try_into().or(Err(format!("{number} does not fit in a byte")))?;
    session.debugger_mut().apply(Input::Poke(Poke { bank, address, value }))?;
    Ok(json!({ "value": format!("{value} (${value:02X})") }))
}

pub fn set(session: &mut Session, arguments: &Value) -> Answer {
    let name: String = parse(&arguments["name"])?;
    let text: String = parse(&arguments["value"])?;
    match session.container(arguments)? {
        Container::Variables | Container::Array(..) => assign(session, &name, &text),
        Container::Registers => set_register(session, &name, &text),
        Container::Labels => set_byte(session, &name, &text),
        _ => Err("this cannot be changed".into()),
    }
}

/// The id of a data breakpoint is the variable's name, or the element's.
pub fn watchable(session: &mut Session, arguments: &Value) -> Answer {
    let name = parse::<String>(&arguments["name"])?.replace(' ', "").to_ascii_lowercase();
    let container = session.container(arguments).ok();
    let given = arguments["name"].as_str().unwrap_or_default().trim();
    let driver = session.debugger().driver();
    let is_symbol = container.is_none()
        && driver.symbols().has_own(given)
        && driver.variables().get(&name).is_err();
    if is_symbol || arguments["asAddress"] == true || container == Some(Container::Labels) {
        return memory::watchable(given, arguments, session.debugger().run());
    }
    let container = container.unwrap_or(Container::Variables);
    let stem = name.strip_suffix("()");
    let id =
        Variables::parse_reference(stem.unwrap_or(&name)).ok().and_then(|(plain, subscripts)| {
            let is_string = plain.ends_with('$');
            let key = if is_string || stem.is_none() && subscripts.is_empty() {
                plain
            } else {
                plain + "("
            };
            let sizes = session.debugger().driver().variables().sizes(&key).unwrap_or_default();
            match subscripts.len() {
                0 => Some(key),
                given => (given >= sizes.len()).then(|| name.clone()),
            }
        });
    Ok(match (id, container) {
        (Some(id), Container::Variables | Container::Array(..) | Container::Loops) => {
            json!({ "dataId": id, "description": name, "accessTypes": ["write"], "canPersist": true })
        }
        _ => {
            json!({ "dataId": null, "description": "only a variable, an array or one element can be watched" })
        }
    })
}
