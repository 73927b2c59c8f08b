//! Memory as bytes and as instructions, with the banks that the processor sees.

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::{Value, json};

use super::protocol::{Answer, parse};
use super::session::Session;
use crate::basic::parse_address;
use crate::debugger::Run;
use crate::driver::Input;
use crate::z80::Disassembly;

const END: i64 = 0x10000;

pub fn reference(address: u16) -> String {
    format!("0x{address:04X}")
}

/// It may be outside memory.
pub fn address(reference: &str, offset: i64) -> Answer<i64> {
    let base = parse_address(reference.trim()).ok_or(format!("`{reference}` is not an address"))?;
    Ok(i64::from(base) + offset.clamp(-2 * END, 2 * END))
}

fn number(arguments: &Value, name: &str) -> Answer<i64> {
    Ok(parse::<Option<i64>>(&arguments[name])?.unwrap_or(0).clamp(-2 * END, 2 * END))
}

fn start(arguments: &Value) -> Answer<i64> {
    address(&parse::<String>(&arguments["memoryReference"])?, number(arguments, "offset")?)
}

pub fn read(session: &mut Session, arguments: &Value) -> Answer {
    let start = start(arguments)?;
    let count = number(arguments, "count")?.max(0);
    let first = start.max(0);
    let bytes: Vec<_> = (first..END.min(start + count))
        .map(|at| session.debugger().driver().machine().peek(at as u16))
        .collect();
    Ok(json!({
        "address": format!("0x{first:04X}"),
        "data": BASE64_STANDARD.encode(bytes),
        "unreadableBytes": (start + count - first.max(END)).max(0),
    }))
}

pub fn write(session: &mut Session, arguments: &Value) -> Answer {
    let bytes = BASE64_STANDARD.decode(parse::<String>(&arguments["data"])?);
    let bytes = bytes.map_err(|error| format!("the data is not base64: {error}"))?;
    let start = start(arguments)?;
    let count = bytes.len();
    if start < 0 || start + count as i64 > END {
        return Err("this is outside memory".into());
    }
    let input = Input::Memory(start as u16, bytes.clone());
    let mut trial = session.debugger().driver().clone();
    trial.apply(&input)?;
    if !(start..).zip(bytes).all(|(at, byte)| trial.machine().peek(at as u16) == byte) {
        return Err("there is no RAM here".into());
    }
    session.debugger_mut().apply(input)?;
    Ok(json!({ "bytesWritten": count }))
}

/// The starts of instructions from `address` on. Outside memory, each is a byte long. PC and USR's
/// address are sure to be starts, so whatever seems to run over one of those is cut short.
fn starts(run: &Run, address: i64) -> impl Iterator<Item = i64> {
    let known = [Some(run.driver.machine().cpu.pc), run.usr.map(|usr| usr.address)];
    let length = |at: u16| Disassembly::of(at, run.code_at(at)).length.into();
    std::iter::successors(Some(address), move |&at| {
        let next = at + u16::try_from(at).map_or(1, length);
        known.into_iter().flatten().map(i64::from).filter(|&it| it > at).chain([next]).min()
    })
}

/// The `count` instructions before `address`. Code read from well before usually falls into step.
/// Where it does not, the last one is cut short.
fn starts_before(run: &Run, address: i64, count: i64) -> Vec<i64> {
    const LONGEST: i64 = 4;
    const RUN_UP: i64 = 16;
    let from = |first: i64| starts(run, first).take_while(move |&at| at <= address);
    let earliest = address - LONGEST * count - RUN_UP;
    let first = (earliest..earliest + RUN_UP).find(|&first| from(first).last() == Some(address));
    let all: Vec<_> = from(first.unwrap_or(earliest)).filter(|&at| at < address).collect();
    all[all.len() - count as usize..].into()
}

pub fn disassemble(session: &mut Session, arguments: &Value) -> Answer {
    let run = session.debugger().run();
    let base = start(arguments)?;
    let offset = number(arguments, "instructionOffset")?;
    let count = number(arguments, "instructionCount")?;
    let earlier = starts_before(run, base, (-offset).max(0));
    let all = earlier.into_iter().chain(starts(run, base)).skip(offset.max(0) as usize);
    let all: Vec<_> = all.take(count.max(0) as usize + 1).collect();
    let instructions = all.windows(2).map(|pair| {
        let Ok(address) = u16::try_from(pair[0]) else {
            let address = if pair[0] < 0 { "-1".into() } else { format!("0x{:X}", pair[0]) };
            return json!({ "address": address, "instruction": "", "presentationHint": "invalid" });
        };
        let code = run.code_at(address);
let room = (pair[1] - pair[0]) as usize;
        let bytes: Vec<_> = code[..room].iter().map(|byte| format!("{byte:02X}")).collect();
        let text = match Disassembly::of(address, code) {
            Disassembly { text, length } if usize::from(length) == room => text,
            _ => format!("DEFB ${}", bytes.join(",$")),
        };
        json!({ "address": reference(address), "instructionBytes": bytes.join(" "), "instruction": text })
    });
    Ok(json!({ "instructions": instructions.collect::<Vec<_>>() }))
}
