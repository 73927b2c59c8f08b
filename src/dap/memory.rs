//! Memory as bytes and as instructions, with the banks that the processor sees.

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::{Value, json};

use super::protocol::{Answer, Refusal, parse};
use super::session::Session;
use crate::basic::parse_address;
use crate::debugger::Run;
use crate::driver::Input;
use crate::formats::symbols::BankedAddress;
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

/// A symbol or an address.
pub fn named(name: &str, run: Option<&Run>) -> Answer<BankedAddress> {
    Ok(run.ok_or("no program has been launched")?.driver.address(&name.parse()?)?)
}

/// The id of a watchpoint has the name, so that it follows the symbol into the next build.
pub fn watchable(name: &str, arguments: &Value, run: &Run) -> Answer {
    let length = number(arguments, "bytes")?.clamp(1, END - 1);
    Ok(match named(name, Some(run)) {
        Ok(_) => {
            json!({ "dataId": format!("{length} at {name}"), "description": name, "accessTypes": ["write"], "canPersist": true })
        }
        Err(Refusal(cause)) => json!({ "dataId": null, "description": cause }),
    })
}

/// The place and the length that such an id has.
pub fn watched_by(id: &str) -> Option<(&str, u16)> {
    let (length, name) = id.split_once(" at ")?;
    Some((name, length.parse::<std::num::NonZeroU16>().ok()?.get()))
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

/// With any address that has a name shown by it.
pub fn instruction(run: &Run, address: u16) -> Disassembly {
    let Disassembly { mut text, length } = Disassembly::of(address, run.code_at(address));
    let driver = &run.driver;
    let is_jump = ["CALL", "JP", "JR", "DJNZ"].iter().any(|it| text.starts_with(it));
    if let Some(start) = text.find('$')
        && let Some(number) = text.get(start..start + 5).and_then(parse_address)
        // Elsewhere, a small number is seldom an address in the ROM.
        && (is_jump || !driver.is_system_code(number))
        && let Some(name) = driver.label_at(BankedAddress::in_machine(number, driver.machine()))
    {
        text.replace_range(start..start + 5, name);
    }
    Disassembly { text, length }
}

/// The bytes of data after an instruction: the code of a report, or the calculator's operations.
fn data_after(run: &Run, address: u16) -> i64 {
    const RST_8: u8 = 0xCF;
    const RST_28: u8 = 0xEF;
    const END_CALC: u8 = 0x38;
    const LONGEST: u16 = 255;
    let byte = |offset: u16| run.driver.machine().peek(address.wrapping_add(offset));
    match byte(0) {
        RST_8 => return 1,
        RST_28 => {}
        _ => return 0,
    }
    let mut offset = 1;
    while offset < LONGEST {
        let operation = byte(offset);
        offset += 1;
        let constants = match operation {
            END_CALC => return i64::from(offset) - 1,
            // A jump has its distance.
            0x00 | 0x33 | 0x35 => {
                offset += 1;
                0
            }
            0x34 => 1,
            0x80..0xA0 => operation & 0x1F,
            _ => 0,
        };
        for _ in 0..constants {
            // Its first byte counts those of its mantissa, and may leave the exponent to another.
            let first = byte(offset);
            offset += 2 + u16::from(first >> 6) + u16::from(first & 0x3F == 0);
        }
    }
    0
}

/// A row of a disassembly.
#[derive(Clone, Copy)]
struct Row {
    start: i64,
    /// It and so many rows after it are each a byte of data.
    data_left: i64,
}

/// The rows from `address` on. Outside memory, each is a byte long. PC, USR's address, labels and
/// `base` are sure to be starts, so whatever seems to run over one of those is cut short.
fn rows(run: &Run, address: i64, base: Option<i64>) -> impl Iterator<Item = Row> {
    let driver = &run.driver;
    let is_code = move |at: i64| {
        u16::try_from(at).is_ok_and(|at| {
            at == driver.machine().cpu.pc
                || run.usr.is_some_and(|usr| usr.address == at)
                || driver
                    .symbols()
                    .label_at(BankedAddress::in_machine(at, driver.machine()))
                    .is_some()
        })
    };
    std::iter::successors(Some(Row { start: address, data_left: 0 }), move |row| {
        let (length, data_left) = match u16::try_from(row.start) {
            Ok(at) if row.data_left == 0 => {
                (Disassembly::of(at, run.code_at(at)).length.into(), data_after(run, at))
            }
            _ => (1, (row.data_left - 1).max(0)),
        };
        let end = row.start + length;
        let start = (row.start + 1..end).find(|&at| is_code(at) || Some(at) == base).unwrap_or(end);
        Some(Row { start, data_left: if is_code(start) { 0 } else { data_left } })
    })
}

/// The rows from the `count`th before `base`. Code read from well before usually falls into step.
fn rows_around(run: &Run, base: i64, count: i64) -> impl Iterator<Item = Row> {
    const LONGEST: i64 = 4;
    const RUN_UP: i64 = 16;
    let meets = |&first: &i64| {
        rows(run, first, None).find(|it| it.start >= base).is_some_and(|it| it.start == base)
    };
    let earliest = base - LONGEST * count - RUN_UP;
    let first = if count == 0 {
        base
    } else {
        (earliest..earliest + RUN_UP).find(meets).unwrap_or(earliest)
    };
    let before = rows(run, first, Some(base)).take_while(|it| it.start < base).count();
    rows(run, first, Some(base)).skip(before - count as usize)
}

pub fn disassemble(session: &mut Session, arguments: &Value) -> Answer {
    let run = session.debugger().run();
    let offset = number(arguments, "instructionOffset")?;
    let count = number(arguments, "instructionCount")?;
    let all = rows_around(run, start(arguments)?, (-offset).max(0)).skip(offset.max(0) as usize);
    let all: Vec<_> = all.take(count.max(0) as usize + 1).collect();
    let instructions = all.windows(2).map(|pair| {
        let Row { start, data_left } = pair[0];
        let Ok(address) = u16::try_from(start) else {
            let address = if start < 0 { "-1".into() } else { format!("0x{start:X}") };
            return json!({ "address": address, "instruction": "", "presentationHint": "invalid" });
        };
        let room = (pair[1].start - start) as usize;
        let bytes: Vec<_> = run.code_at(address)[..room].iter().map(|byte| format!("{byte:02X}")).collect();
        let text = match instruction(run, address) {
            Disassembly { text, length } if usize::from(length) == room && data_left == 0 => text,
            _ => format!("DEFB ${}", bytes.join(",$")),
        };
        let mut row = json!({ "address": reference(address), "instructionBytes": bytes.join(" "), "instruction": text });
        let place = BankedAddress::in_machine(address, run.driver.machine());
        run.driver.label_at(place).into_iter().for_each(|name| row["symbol"] = name.into());
        if let Some((source, line)) = session.sources.find_code(&run.driver, place) {
            row["location"] = source;
            row["line"] = line.into();
        }
        row
    });
    Ok(json!({ "instructions": instructions.collect::<Vec<_>>() }))
}
