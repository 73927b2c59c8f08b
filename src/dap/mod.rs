//! `typein dap`: a debug adapter. It turns the protocol's requests into calls of a
//! [`Debugger`](crate::debugger::Debugger), and runs that between them.

mod breakpoints;
mod evaluating;
mod launch;
mod memory;
mod protocol;
mod session;
mod sources;
mod stack;
mod variables;

use std::sync::mpsc::{Receiver, RecvTimeoutError};

use serde_json::{Value, json};

use crate::debugger::{Backward, Forward, Stride};
use crate::framing::{self, Received};
use breakpoints::ClientBreakpoints;
use launch::Launch;
use protocol::{Answer, Refusal, THREAD, event, parse, say, send};
use session::Session;
use sources::Conventions;

#[derive(Default)]
struct Adapter {
    breakpoints: ClientBreakpoints,
    /// The client has sent its first breakpoints, so the program may start.
    is_configured: bool,
    session: Option<Session>,
}

/// Serves until the client disconnects or goes away.
pub fn serve(messages: &Receiver<Received>) {
    let mut adapter = Adapter::default();
    loop {
        let message = match adapter.session.as_ref().and_then(Session::next_turn) {
            Some(wait) => messages.recv_timeout(wait),
            None => messages.recv().map_err(RecvTimeoutError::from),
        };
        match message {
            Ok(message) if !adapter.receive(&message) => break,
            Err(RecvTimeoutError::Disconnected) => break,
            Ok(_) | Err(RecvTimeoutError::Timeout) => {}
        }
        adapter.take_turn();
    }
    adapter.session.iter_mut().for_each(Session::close);
}

#[cfg(test)]
pub fn setup_of_launch(arguments: &Value) -> crate::Result<crate::setup::Setup> {
    serde_json::from_value::<Launch>(arguments.clone()).unwrap().setup(Conventions::default())
}

impl Adapter {
    /// Says whether the client wants more.
    fn receive(&mut self, message: &Received) -> bool {
        let request = message.as_ref().ok().filter(|it| it["type"] == "request");
        let Some((request, command)) = request.and_then(|it| Some((it, it["command"].as_str()?)))
        else {
            let cause =
                message.as_ref().err().map_or("it is not a request".into(), |it| it.to_string());
            say("stderr", &format!("A message is ignored: {cause}\n"));
            return true;
        };
        let arguments = &request["arguments"];
        let answer =
            framing::guarded(|| self.answer(command, arguments)).map_err(Refusal::from).flatten();
        let has_succeeded = answer.is_ok();
        let mut response = json!({
            "type": "response",
            "request_seq": request["seq"],
            "command": command,
            "success": has_succeeded,
        });
        match answer {
            Ok(Value::Null) => {}
            Ok(body) => response["body"] = body,
            Err(Refusal(cause)) => response["message"] = cause.into(),
        }
        send(response);
        match (command, &mut self.session) {
            ("initialize", _) => event("initialized", json!({})),
            // The client may be showing a stop in the program that has gone.
            ("restart", _) if has_succeeded => event("continued", json!({ "threadId": THREAD })),
            ("terminate", Some(session)) => session.end(),
            ("terminate", None) => event("terminated", json!({})),
            _ => {}
        }
        command != "disconnect"
    }

    fn take_turn(&mut self) {
        let Some(session) = &mut self.session else { return };
        if let Err(cause) =
            framing::guarded(|| session.take_turn(|id| self.breakpoints.kind_of(id)))
        {
            say("stderr", &format!("{cause}\n"));
            session.end();
        }
    }

    fn answer(&mut self, command: &str, arguments: &Value) -> Answer {
        let done = Ok(Value::Null);
        match command {
            "initialize" => {
                self.breakpoints.conventions = Conventions::of(arguments);
                Ok(capabilities())
            }
            "launch" => self.launch(parse(arguments)?),
            "restart" => match (parse::<Option<_>>(&arguments["arguments"])?, &self.session) {
                (Some(launch), _) => self.launch(launch),
                (None, Some(session)) => self.launch(session.launch.clone()),
                (None, None) => Err("no program has been launched".into()),
            },
            "configurationDone" => {
                self.is_configured = true;
                self.session.iter_mut().for_each(Session::start);
                done
            }
            "disconnect" | "terminate" => done,
            "threads" => Ok(json!({ "threads": [{ "id": THREAD, "name": "Spectrum" }] })),
            "setBreakpoints"
            | "setFunctionBreakpoints"
            | "setInstructionBreakpoints"
            | "setDataBreakpoints"
            | "setExceptionBreakpoints" => {
                self.breakpoints.set(command, arguments, self.session.as_mut())
            }
            "breakpointLocations" => self.breakpoints.locations(arguments, self.session.as_ref()),
            _ => {
                let handler = handler(command).ok_or(format!("there is no request `{command}`"))?;
                handler(self.session.as_mut().ok_or("no program has been launched")?, arguments)
            }
        }
    }

    /// If the program cannot be loaded, one that is being debugged stays.
    fn launch(&mut self, launch: Launch) -> Answer {
        let mut session = Session::open(launch, self.breakpoints.conventions, &mut self.session)?;
        self.breakpoints.move_to(&mut session);
        if self.is_configured {
            session.start();
        }
        self.session = Some(session);
        Ok(Value::Null)
    }
}

/// What answers a request about the program.
fn handler(command: &str) -> Option<fn(&mut Session, &Value) -> Answer> {
    Some(match command {
        "continue" => |session, _| session.go(Forward::Continue),
        "stepIn" => |session, it| session.go(Forward::In(stride(it))),
        "next" => |session, it| session.go(Forward::Over(stride(it))),
        "stepOut" => |session, it| session.go(Forward::Out(stride(it))),
        "stepBack" => |session, it| session.go_back(Backward::Step(stride(it))),
        "reverseContinue" => |session, _| session.go_back(Backward::Continue),
        "pause" => |session, _| session.pause(),
        "stackTrace" => stack::trace,
        "exceptionInfo" => stack::exception,
        "source" => |session, it| session.sources.content(session.debugger().driver(), it),
        "scopes" => variables::scopes,
        "variables" => variables::list,
        "setVariable" => variables::set,
        "dataBreakpointInfo" => variables::watchable,
        "evaluate" => evaluating::evaluate,
        "setExpression" => evaluating::set_expression,
        "disassemble" => memory::disassemble,
        "readMemory" => memory::read,
        "writeMemory" => memory::write,
        _ => return None,
    })
}

fn stride(arguments: &Value) -> Stride {
    match arguments["granularity"].as_str() {
        Some("instruction") => Stride::Instruction,
        Some("line") => Stride::Line,
        _ => Stride::Statement,
    }
}

fn capabilities() -> Value {
    const SUPPORTED: [&str; 22] = [
        "ConfigurationDoneRequest",
        "ConditionalBreakpoints",
        "HitConditionalBreakpoints",
        "LogPoints",
        "BreakpointLocationsRequest",
        "FunctionBreakpoints",
        "DataBreakpoints",
        "DataBreakpointBytes",
        "InstructionBreakpoints",
        "ExceptionInfoRequest",
        "StepBack",
        "SteppingGranularity",
        "RestartRequest",
        "TerminateRequest",
        "DelayedStackTraceLoading",
        "SetVariable",
        "SetExpression",
        "EvaluateForHovers",
        "ClipboardContext",
        "DisassembleRequest",
        "ReadMemoryRequest",
        "WriteMemoryRequest",
    ];
    let mut all: Value = SUPPORTED.iter().map(|it| (format!("supports{it}"), true)).collect();
    all["exceptionBreakpointFilters"] = json!([
        { "filter": breakpoints::ERRORS, "label": "Error reports and crashes", "default": true },
        { "filter": breakpoints::ENDS, "label": "The end of the program", "default": false },
    ]);
    all
}
