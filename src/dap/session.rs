//! A program that has been launched, and how it runs between requests: in real time in a window,
//! and otherwise at full speed.

use std::time::{Duration, Instant};

use serde_json::{Value, json};

use super::launch::{Launch, Launched};
use super::protocol::{Answer, THREAD, event, say};
use super::sources::{Conventions, Sources};
use crate::debugger::{Backward, Debugger, Forward, Output, Progress, Reason};
use crate::diagnostic::Diagnostic;
use crate::driver::{Driver, Fault, GiveUp};
use crate::error::{ErrorKind, Result};
use crate::files::{DiskOut, TapeOut};
use crate::timeline::Pacer;
#[cfg(feature = "window")]
use crate::{desktop, driver::Target, files, player};

/// At full speed, requests are attended to this often.
const TURN: Duration = Duration::from_millis(10);

pub struct Session {
    pub launch: Launch,
    pub sources: Sources,
    /// What each `variablesReference` stands for, from 1.
    pub containers: Vec<Container>,
    /// Why it last stopped.
    pub reason: Reason,
    runner: Runner,
    phase: Phase,
    /// What the program printed last did not end its line.
    is_mid_line: bool,
    /// When the next frame is due, if it is running in real time.
    next_frame: Instant,
    saves: TapeOut,
    /// A window keeps its own.
    disks: DiskOut,
}

#[derive(Clone, PartialEq)]
pub enum Container {
    Variables,
    Loops,
    Data,
    Registers,
    Screen,
    /// The labels of machine code that are not at instructions.
    Labels,
    /// Its name, as `Variables::names` has it, and the first of its subscripts.
    Array(String, Vec<usize>),
}

enum Runner {
    Headless(Box<Debugger>),
    #[cfg(feature = "window")]
    Window(Box<desktop::App<'static>>),
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Phase {
    Unstarted,
    Started,
    /// With no window, it has come to want keys that it has not been given, and has said so.
    WantsKeys,
    Ended,
}

impl Runner {
    fn headless(driver: Driver) -> Self {
        Self::Headless(Debugger::new(driver, Vec::new()).into())
    }

    /// It takes over the window that `earlier` has, if any.
    #[cfg(feature = "window")]
    fn in_window(launched: Launched, earlier: Option<Self>) -> Self {
        let Launched { program, setup, loaded } = launched;
        let (mut settings, warning) = player::StoredSettings::read(&files::UserFiles::of_user());
        warning.iter().for_each(log);
        // It shares the screen with an editor.
        settings.is_full_screen = false;
        let target = Some(Target::File(program));
        let player =
            player::Options { target, setup, settings, is_debugged: true, ..Default::default() };
        if let Some(Self::Window(mut app)) = earlier
            && app.is_open()
        {
            app.restart(loaded, player);
            return Self::Window(app);
        }
        let driver = loaded.driver.clone();
        let options = desktop::Options { player, scale: Some(2), watch: false, log };
        match desktop::App::open(loaded, options, None) {
            Ok(app) => Self::Window(app.into()),
            Err(_) => {
                say("console", "It runs headless, because a window cannot be opened.\n");
                Self::headless(driver)
            }
        }
    }

    #[cfg(not(feature = "window"))]
    fn in_window(launched: Launched, _: Option<Self>) -> Self {
        say("console", "It runs headless, because this typein was built without a window.\n");
        Self::headless(launched.loaded.driver)
    }
}

impl Session {
    /// It takes the place of an `earlier` session, unless the program cannot be loaded.
    pub fn open(
        launch: Launch,
        conventions: Conventions,
        earlier: &mut Option<Self>,
    ) -> Answer<Self> {
        let launched =
            launch.load(conventions).inspect_err(|error| say("stderr", &format!("{error}\n")))?;
        launched.loaded.notices.iter().for_each(log);
        let saves = TapeOut::open(None, launched.program.with_extension(""))?;
        let disks = DiskOut::new(None, launched.program.parent().unwrap_or(&launched.program));
        if let Some(earlier) = earlier {
            if launch.headless { earlier.close() } else { earlier.write_saves() }
        }
        // A reference to a source lasts as long as the adapter, and so do the breakpoints in it.
        let (sources, runner) = earlier.take().map(|it| (it.sources, it.runner)).unzip();
        let sources = sources.unwrap_or(Sources::new(conventions));
        let runner = match launch.headless {
            true => Runner::headless(launched.loaded.driver),
            false => Runner::in_window(launched, runner),
        };
        Ok(Self {
            launch,
            sources,
            containers: Vec::new(),
            reason: Reason::Entry,
            runner,
            phase: Phase::Unstarted,
            is_mid_line: false,
            next_frame: Instant::now(),
            saves,
            disks,
        })
    }

    pub fn debugger(&self) -> &Debugger {
        match &self.runner {
            Runner::Headless(debugger) => debugger,
            #[cfg(feature = "window")]
            Runner::Window(app) => app.player.engine.debugger().expect("it was opened to debug"),
        }
    }

    pub fn debugger_mut(&mut self) -> &mut Debugger {
        match &mut self.runner {
            Runner::Headless(debugger) => debugger,
            #[cfg(feature = "window")]
            Runner::Window(app) => {
                app.player.engine.debugger_mut().expect("it was opened to debug")
            }
        }
    }

    pub fn start(&mut self) {
        if self.phase == Phase::Unstarted {
            let stops = self.launch.stop_on_entry && !self.launch.no_debug;
            self.debugger_mut().go(if stops { Forward::ToEntry } else { Forward::Continue });
            self.phase = Phase::Started;
        }
    }

    fn live_debugger(&mut self) -> Answer<&mut Debugger> {
        match self.phase {
            Phase::Unstarted => Err("the program has not started".into()),
            Phase::Ended => Err("the program has ended".into()),
            Phase::Started | Phase::WantsKeys => Ok(self.debugger_mut()),
        }
    }

    pub fn go(&mut self, how: Forward) -> Answer {
        self.live_debugger()?.go(how);
        self.phase = Phase::Started;
        Ok(json!({ "allThreadsContinued": true }))
    }

    pub fn go_back(&mut self, how: Backward) -> Answer {
        self.live_debugger()?.go_back(how);
        Ok(Value::Null)
    }

    pub fn pause(&mut self) -> Answer {
        self.live_debugger()?.pause();
        Ok(Value::Null)
    }

    /// How long it is until it has something to do, if it will before the next request.
    pub fn next_turn(&self) -> Option<Duration> {
        let debugger = self.debugger();
        let is_still = debugger.is_stopped()
            || self.phase == Phase::WantsKeys && debugger.is_idle(GiveUp::WhenWaiting);
        match (self.phase, &self.runner) {
            (Phase::Unstarted | Phase::Ended, _) => None,
            (_, Runner::Headless(..)) if is_still => None,
            (_, Runner::Headless(..)) if is_busy(debugger) => Some(Duration::ZERO),
            _ => Some(self.next_frame.saturating_duration_since(Instant::now())),
        }
    }

    /// `kind_of` names the kind of a breakpoint, by its id.
    pub fn take_turn(&mut self, kind_of: impl Fn(u64) -> &'static str) {
        if self.next_turn() != Some(Duration::ZERO) {
            return;
        }
        let start = Instant::now();
        let mut progress = None;
        let wait = match &mut self.runner {
            Runner::Headless(debugger) => {
                while progress.is_none() || is_busy(debugger) && start.elapsed() < TURN {
                    progress = Some(debugger.work());
                    if progress == Some(Progress::FrameEnded) && !debugger.is_in_past() {
                        tell(self.disks.add_frame(debugger.driver()));
                    }
                }
                Some(Pacer::frame_time(debugger.driver().model()))
            }
            #[cfg(feature = "window")]
            Runner::Window(app) => app.take_turn(),
        };
        let Some(wait) = wait else { return self.end() };
        self.next_frame = Instant::now() + wait;
        for output in std::mem::take(&mut self.debugger_mut().output) {
            self.report(output, &kind_of);
        }
        // Saves that were held back for a batch may be due by now.
        tell(self.saves.collect(&[]));
        if progress == Some(Progress::FrameEnded) {
            self.notice_idling();
        }
    }

    fn report(&mut self, output: Output, kind_of: impl Fn(u64) -> &'static str) {
        match output {
            Output::Printed(text) => {
                self.is_mid_line = !text.ends_with('\n');
                say("stdout", &text);
            }
            Output::Line(text) => self.say_line("console", &text),
            Output::Fault(error) => self.say_line("stderr", &error.to_string()),
            Output::Saved(blocks) => tell(self.saves.collect(&blocks)),
            Output::Stopped(reason) => self.report_stop(reason, kind_of),
            Output::Continued => event("continued", json!({ "threadId": THREAD })),
        }
    }

    fn say_line(&mut self, category: &str, text: &str) {
        if std::mem::take(&mut self.is_mid_line) {
            say("stdout", "\n");
        }
        say(category, &format!("{text}\n"));
    }

    /// With no window, the end of the program is the end of the session.
    fn notice_idling(&mut self) {
        let debugger = self.debugger();
        let driver = debugger.driver();
        let has_ended = driver.is_at_prompt() && debugger.is_idle(GiveUp::WhenWaiting)
            || !debugger.is_in_past()
                && driver.fault().is_some_and(|it| !matches!(it, Fault::Report(_)));
        if has_ended {
            self.end();
        } else if is_busy(debugger) {
            self.phase = Phase::Started;
        } else if self.phase != Phase::WantsKeys {
            let note = match driver.is_out_of_tape() {
                true => driver.origin().out_of_tape().summary(),
                false => {
                    "The program waits for keys. Give them here, as in `.keys 42{ENTER}`.".into()
                }
            };
            self.phase = Phase::WantsKeys;
            self.say_line("console", &note);
        }
    }

    fn report_stop(&mut self, reason: Reason, kind_of: impl Fn(u64) -> &'static str) {
        let debugger = self.debugger();
        let (name, text) = match &reason {
            Reason::Entry => ("entry", None),
            Reason::Step => ("step", None),
            Reason::Pause => ("pause", None),
            Reason::Breakpoint { id, detail } => (kind_of(*id), detail.clone()),
            Reason::Fault(fault) => ("exception", Some(title(fault))),
            Reason::End => ("exception", debugger.run().end().map(ToString::to_string)),
        };
        let mut body = json!({ "reason": name, "threadId": THREAD, "allThreadsStopped": true });
        text.into_iter().for_each(|text| body["text"] = text.into());
        match &reason {
            Reason::Breakpoint { id, detail } => {
                body["hitBreakpointIds"] = json!([id]);
                detail.iter().for_each(|detail| self.say_line("console", detail));
            }
            Reason::Entry if debugger.driver().frames() > 0 && debugger.is_in_past() => {
                self.say_line("console", "This is as far back as it goes.");
            }
            _ => {}
        }
        self.reason = reason;
        self.write_saves();
        event("stopped", body);
    }

    fn write_saves(&mut self) {
        tell(self.saves.flush());
        tell(self.disks.flush());
    }

    /// Closes the window, and writes all that is unwritten.
    pub fn close(&mut self) {
        #[cfg(feature = "window")]
        if let Runner::Window(app) = &mut self.runner {
            tell(app.close().map(|()| Vec::new()));
        }
        self.write_saves();
    }

    pub fn end(&mut self) {
        if std::mem::replace(&mut self.phase, Phase::Ended) == Phase::Ended {
            return;
        }
        self.close();
        let fault = self.debugger().driver().fault();
        if let Some(fault) = fault.as_ref().filter(|it| it.kind() == ErrorKind::Input) {
            self.say_line("stderr", &self.debugger().driver().explain(fault).to_string());
        }
        event("exited", json!({ "exitCode": u8::from(fault.is_some()) }));
        event("terminated", json!({}));
    }
}

fn log(notice: &Diagnostic) {
    say("console", &format!("{notice}\n"));
}

fn tell(outcome: Result<Vec<Diagnostic>>) {
    match outcome {
        Ok(notices) => notices.iter().for_each(log),
        Err(error) => say("stderr", &format!("{error}\n")),
    }
}

/// A loop that only polls the keyboard, or waits for a tape, need not keep a core busy.
fn is_busy(debugger: &Debugger) -> bool {
    let is_out_of_tape = !debugger.is_in_past() && debugger.driver().is_out_of_tape();
    !debugger.is_stopped() && !debugger.is_idle(GiveUp::WhenIdle) && !is_out_of_tape
}

pub fn title(fault: &Fault) -> String {
    if let Fault::Report(report) = fault { report.to_string() } else { fault.to_string() }
}
