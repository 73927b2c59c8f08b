//! The GO SUB stack, with any machine code on top of it.

use serde_json::{Value, json};

use super::memory::reference;
use super::protocol::{Answer, parse};
use super::session::{Session, title};
use crate::basic::Place;
use crate::debugger::{Point, Reason};
use crate::z80::Disassembly;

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

    let total = usize::from(has_code) + places.len();
    let frames = (first..total).take(count.unwrap_or(total)).map(|level| {
        let Some(index) = level.checked_sub(has_code.into()) else {
            let text = Disassembly::of(pc, run.code_at(pc)).text;
            let name = format!("{pc}{}: {text}", if driver.is_system_code(pc) { ", ROM" } else { "" });
            let pointer = reference(pc);
            return json!({ "id": CODE_FRAME, "name": name, "line": 0, "column": 0, "instructionPointerReference": pointer });
        };
        // A subroutine is known by what its caller calls it.
        let caller = places.get(index + 1).map(|&it| sources.find(driver, &running, it));
        let routine = caller.map_or("main", |found| found.map_or("GO SUB", |it| it.text)).to_owned();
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
