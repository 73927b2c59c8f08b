//! The GO SUB stack, with any machine code on top of it.

use serde_json::{Value, json};

use super::memory::{instruction, reference};
use super::protocol::{Answer, parse};
use super::session::{Session, title};
use super::sources::Sources;
use crate::basic::Place;
use crate::debugger::{Point, Reason, Run};
use crate::formats::symbols::BankedAddress;

/// The id of the frame for machine code. BASIC's frames follow it.
pub const CODE_FRAME: usize = 1;

pub fn trace(session: &mut Session, arguments: &Value) -> Answer {
    let first = parse::<Option<usize>>(&arguments["startFrame"])?.unwrap_or(0);
    let count = parse::<Option<usize>>(&arguments["levels"])?.filter(|&count| count > 0);
    let run = session.debugger().run().clone();
    let sources = &mut session.sources;
    let driver = &run.driver;
    let pc = driver.machine().cpu.pc;
    let places: Vec<Place> = run.place().into_iter().chain(run.callers()).collect();
    let has_code = places.is_empty() || run.point == Point::Instruction;
    let running = driver.program().unwrap_or_default();

    let mut code = Vec::new();
    if has_code || run.is_in_code() && driver.is_in_routine() {
        code.extend([driver.next_instruction()].into_iter().chain(driver.callers()));
    }

    let total = code.len() + places.len();
    let frames = (first..total).take(count.unwrap_or(total)).map(|level| {
        let Some(index) = level.checked_sub(code.len()) else {
            let mut frame = code_frame(&run, sources, code[level]);
            frame["id"] =
                (if level == 0 { CODE_FRAME } else { CODE_FRAME + places.len() + level }).into();
            return frame;
        };
        // A subroutine is known by what its caller calls it.
        let caller = places.get(index + 1).map(|&it| sources.find(driver, &running, it));
        let routine =
            caller.map_or("main", |found| found.map_or("GO SUB", |it| it.text)).to_owned();
        let place = places[index];
        let found = sources.find(driver, &running, place);
        let mut frame = found.map_or(json!({ "line": 0, "column": 0 }), |found| {
            let mut frame = json!(found.extent);
            frame["source"] = found.source;
            frame
        });
        frame["id"] = (CODE_FRAME + 1 + index).into();
        frame["name"] = match place.line {
            Some(_) => format!("{routine}, line {place}").into(),
            None => "a command".into(),
        };
        // An editor shows the first frame that has a source, and disassembles from that.
        if index == 0 {
            frame["instructionPointerReference"] = reference(pc).into();
        }
        frame
    });
    Ok(json!({ "stackFrames": frames.collect::<Vec<_>>(), "totalFrames": total }))
}

fn code_frame(run: &Run, sources: &Sources, place: BankedAddress) -> Value {
    let address = place.address;
    let rom = if run.driver.is_system_code(address) { ", ROM" } else { "" };
    let name = format!("{}{rom}: {}", run.driver.name_of(place), instruction(run, address).text);
    let mut frame = json!({ "name": name, "line": 0, "column": 0, "instructionPointerReference": reference(address) });
    if let Some((source, line)) = sources.find_code(&run.driver, place) {
        frame["source"] = source;
        frame["line"] = line.into();
        frame["column"] = 1.into();
    }
    frame
}

pub fn exception(session: &mut Session, _: &Value) -> Answer {
    let run = session.debugger().run();
    let (title, notes) = match (&session.reason, run.end()) {
        (Reason::Fault(fault), _) => (title(fault), run.driver.explain(fault).notes),
        (Reason::End, Some(report)) => (report.to_string(), Vec::new()),
        _ => return Err("the program has not stopped at a report".into()),
    };
    let description = if notes.is_empty() { title.clone() } else { notes.join("\n") };
    Ok(json!({ "exceptionId": title, "description": description, "breakMode": "always" }))
}
