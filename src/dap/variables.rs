//! The scopes: BASIC's variables, FOR loops and DATA, the registers, and the screen as text.

use serde_json::{Value, json};

use super::memory::{self, reference};
use super::protocol::{Answer, parse};
use super::session::{Container, Session};
use super::stack::CODE_FRAME;
use crate::basic::{self, Constant, Variables};
use crate::debugger::Point;
use crate::driver::Input;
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
            names.sort();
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
                let mut label = fact(name, format!("{byte} (${byte:02X})"));
                label["memoryReference"] = reference(place.address).into();
                Some(label)
            });
            shown.collect()
        }
    };
    Ok(json!({ "variables": variables }))
}

fn pairs(cpu: &mut Cpu) -> impl Iterator<Item = (&'static str, &mut u16)> {
    let names = ["PC", "SP", "BC", "DE", "HL", "IX", "IY", "AF'", "BC'", "DE'", "HL'"];
    let Cpu { pc, sp, bc, de, hl, ix, iy, alt_af, alt_bc, alt_de, alt_hl, .. } = cpu;
    names.into_iter().zip([pc, sp, bc, de, hl, ix, iy, alt_af, alt_bc, alt_de, alt_hl])
}

fn registers(mut cpu: Cpu) -> Vec<Value> {
    let register = |name: &str, value: String| json!({ "name": name, "value": value, "variablesReference": 0 });
    let byte = |name, value: u8| register(name, format!("{value} (${value:02X})"));
    let named = ["S", "Z", "", "H", "", "P/V", "N", "C"].into_iter().zip((0..8).rev());
    let flags: Vec<_> =
        named.filter(|it| cpu.f >> it.1 & 1 != 0 && !it.0.is_empty()).map(|it| it.0).collect();
    let interrupts = format!("{}, IM {}", if cpu.iff1 { "on" } else { "off" }, cpu.mode as u8);
    let first = [byte("A", cpu.a), byte("F", cpu.f), fact("flags", flags.join(" "))];
    let last = [byte("I", cpu.i), byte("R", cpu.r()), fact("interrupts", interrupts)];
    let pairs = pairs(&mut cpu).map(|(name, &mut value)| {
        let mut pair = register(name, format!("{value} (${value:04X})"));
        pair["memoryReference"] = reference(value).into();
        pair
    });
    first.into_iter().chain(pairs).chain(last).collect()
}

pub fn value_of(session: &Session, text: &str) -> Answer<Constant> {
    let run = session.debugger().run();
    run.evaluate(&run.read(text)?).map_err(|cause| cause.to_string().into())
}

/// Does what LET would. Subscripts may be expressions.
pub fn assign(session: &mut Session, target: &str, text: &str) -> Answer {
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

/// A register takes a decimal or hexadecimal number, or a BASIC expression.
fn set_register(session: &mut Session, name: &str, text: &str) -> Answer {
    let plain = memory::address(text.split(" ($").next().unwrap_or(text), 0);
    let number: Answer<_> = plain.or_else(|_| match value_of(session, text)?.value() {
        basic::Value::Number(number) => Ok(number.round() as i64),
        basic::Value::Text(_) => Err("a register takes a number".into()),
    });
    let number = number?;
    let mut cpu = session.debugger().driver().machine().cpu;
    let too_big = |_| format!("{number} does not fit in {name}");
    match name {
        "A" => cpu.a = number.try_into().map_err(too_big)?,
        "F" => cpu.f = number.try_into().map_err(too_big)?,
        "I" => cpu.i = number.try_into().map_err(too_big)?,
        "R" => cpu.set_r(number.try_into().map_err(too_big)?),
        _ => {
            let pair = pairs(&mut cpu).find(|(known, _)| *known == name);
            *pair.ok_or("this cannot be changed")?.1 = number.try_into().map_err(too_big)?;
        }
    }
    session.debugger_mut().apply(Input::Registers(cpu))?;
    let shown = registers(cpu).into_iter().find(|it| it["name"] == name).unwrap_or_default();
    Ok(json!({ "value": shown["value"] }))
}

pub fn set(session: &mut Session, arguments: &Value) -> Answer {
    let name: String = parse(&arguments["name"])?;
    let text: String = parse(&arguments["value"])?;
    match session.container(arguments)? {
        Container::Variables | Container::Array(..) => assign(session, &name, &text),
        Container::Registers => set_register(session, &name, &text),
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
