//! Running the program between requests: in real time for a window, and otherwise at full speed.

use std::time::{Duration, Instant};

use serde_json::{Value, json};

use super::breakpoints::ClientBreakpoints;
use super::session::Session;
use super::{Answer, THREAD, event};
use crate::debugger::{Backward, Forward, Progress, Reason};
use crate::driver::{Fault, GiveUp};

/// At full speed, requests and the window are attended to this often.
const TURN: Duration = Duration::from_millis(10);
/// Further behind than this, the lost time is not made up.
const LONGEST_LAG: Duration = Duration::from_millis(100);

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Stage {
    Unstarted,
    Started,
    /// With no window, it has come to want keys that it has not been given, and has said so.
    WantsKeys,
    Ended,
}

impl Session {
    pub fn start(&mut self) {
        if self.stage == Stage::Unstarted {
            let stops = self.launch.stop_on_entry && !self.launch.no_debug;
            self.debugger.go(if stops { Forward::ToEntry } else { Forward::Continue });
            self.stage = Stage::Started;
        }
    }

    fn require_alive(&self) -> Result<(), String> {
        match self.stage {
            Stage::Unstarted => Err("the program has not started".into()),
            Stage::Ended => Err("the program has ended".into()),
            Stage::Started | Stage::WantsKeys => Ok(()),
        }
    }

    pub fn go(&mut self, how: Forward) -> Answer {
        self.require_alive()?;
        self.debugger.go(how);
        self.stage = Stage::Started;
        Ok(json!({ "allThreadsContinued": true }))
    }

    pub fn go_back(&mut self, how: Backward) -> Answer {
        self.require_alive().map(|()| self.debugger.go_back(how)).map(Value::from)
    }

    pub fn pause(&mut self) -> Answer {
        self.require_alive().map(|()| self.debugger.pause()).map(Value::from)
    }

    /// Whether nothing but input can move it on.
    fn is_stalled(&self) -> bool {
        self.debugger.is_idle(GiveUp::WhenWaiting) || self.is_out_of_tape()
    }

    fn is_out_of_tape(&self) -> bool {
        !self.debugger.is_in_past() && self.debugger.driver().is_out_of_tape()
    }

    /// With no window, a loop that only polls the keyboard need not keep a core busy.
    fn is_hurried(&self) -> bool {
        let debugger = &self.debugger;
        match self.window {
            _ if debugger.is_stopped() => false,
            Some(_) => debugger.is_searching() || debugger.driver().is_loading_slowly(),
            None => !debugger.is_idle(GiveUp::WhenIdle) && !self.is_out_of_tape(),
        }
    }

    /// When it next has something to do, if it will before the next request.
    pub fn next_turn(&self) -> Option<Instant> {
        let is_still = self.debugger.is_stopped()
            || self.stage == Stage::WantsKeys && self.debugger.is_idle(GiveUp::WhenWaiting);
        match self.stage {
            Stage::Unstarted | Stage::Ended => None,
            _ if self.window.is_none() && is_still => None,
            _ if self.is_hurried() => Some(Instant::now()),
            _ => Some(self.next_frame),
        }
    }

    pub fn take_turn(&mut self, breakpoints: &ClientBreakpoints) {
        let now = Instant::now();
        if self.next_turn().is_none_or(|turn| turn > Instant::now()) {
            return;
        }
        if let Some(window) = &mut self.window {
            let Some(inputs) = window.inputs(self.debugger.driver()) else { return self.end() };
            inputs.into_iter().for_each(|input| self.debugger.give(input));
        }
        let is_heard = !self.is_hurried();
        let mut progress = self.debugger.work();
        while self.is_hurried() && now.elapsed() < TURN {
            progress = self.debugger.work();
        }
        self.console.show(self.debugger.output.drain(..));
        match progress {
            Some(Progress::Stopped(reason)) => self.report_stop(reason, breakpoints),
            Some(Progress::FrameEnded) => match &mut self.window {
                Some(window) if is_heard => window.play(self.debugger.driver()),
                Some(_) => {}
                None => self.notice_idling(),
            },
            Some(Progress::Searching) | None => {}
        }
        self.draw();
        let period =
            Duration::from_secs_f64(1.0 / self.debugger.driver().model().frames_per_second());
        let earliest = now.checked_sub(LONGEST_LAG).filter(|&it| it > self.next_frame).map(|_| now);
        self.next_frame = earliest.unwrap_or(self.next_frame.min(now)) + period;
    }

    fn draw(&mut self) {
        let Some(window) = &mut self.window else { return };
        let debugger = &self.debugger;
        let state = match debugger.run().place().filter(|place| place.line.is_some()) {
            Some(place) if debugger.is_stopped() => Some(format!("Stopped in line {place}.")),
            _ if debugger.is_stopped() => Some("Stopped.".into()),
            _ if debugger.is_searching() => Some("Going back.".into()),
            _ => debugger.is_in_past().then(|| "Replaying. Press a key to take over.".into()),
        };
        window.show(debugger.driver(), state.as_deref());
    }

    /// With no window, the end of the program is the end of the session.
    fn notice_idling(&mut self) {
        let driver = self.debugger.driver();
        let has_ended = driver.is_at_prompt() && self.is_stalled()
            || !self.debugger.is_in_past()
                && driver.fault().is_some_and(|it| !matches!(it, Fault::Report(_)));
        if has_ended {
            self.end();
        } else if self.is_hurried() {
            self.stage = Stage::Started;
        } else if std::mem::replace(&mut self.stage, Stage::WantsKeys) != Stage::WantsKeys {
            let note = match self.is_out_of_tape() {
                true => driver.origin().out_of_tape().summary(),
                false => {
                    "The program waits for keys. Give them here, as in `.keys 42{ENTER}`.".into()
                }
            };
            self.console.line("console", &note);
        }
    }

    fn report_stop(&mut self, reason: Reason, breakpoints: &ClientBreakpoints) {
        let run = self.debugger.run();
        let (name, text) = match &reason {
            Reason::Entry => ("entry", None),
            Reason::Step => ("step", None),
            Reason::Pause => ("pause", None),
            Reason::Breakpoint { id, detail } => (breakpoints.kind_of(*id), detail.clone()),
            Reason::Fault(fault) => ("exception", Some(super::stack::title(fault))),
            Reason::End => ("exception", run.end().map(ToString::to_string)),
        };
        let mut body = json!({ "reason": name, "threadId": THREAD, "allThreadsStopped": true });
        text.into_iter().for_each(|text| body["text"] = text.into());
        match &reason {
            Reason::Breakpoint { id, detail } => {
                body["hitBreakpointIds"] = json!([id]);
                detail.iter().for_each(|detail| self.console.line("console", detail));
            }
            Reason::Entry if run.driver.frames() > 0 && self.debugger.is_in_past() => {
                self.console.line("console", "This is as far back as it goes.");
            }
            _ => {}
        }
        self.reason = reason;
        self.write_saves();
        event("stopped", body);
    }

    pub fn end(&mut self) {
        if std::mem::replace(&mut self.stage, Stage::Ended) != Stage::Ended {
            self.window = None;
            self.write_saves();
            let fault = self.debugger.driver().fault();
            if let Some(fault) = fault.as_ref().filter(|it| it.kind() == crate::ErrorKind::Input) {
                self.console.line("stderr", &self.debugger.driver().explain(fault).to_string());
            }
            event("exited", json!({ "exitCode": u8::from(fault.is_some()) }));
            event("terminated", json!({}));
        }
    }
}
