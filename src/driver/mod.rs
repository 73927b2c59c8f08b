//! A machine with a program on it. The window, `--headless`, `test` and the library all go through
//! here, so what a test sees is what a player sees. Anyone may look at the machine,
//! but a run changes only through [`Driver::run`] and [`Driver::apply`].

mod activity;
mod buttons;
mod capture;
mod choosing;
mod debugging;
mod deck;
mod disks;
mod editor;
mod editor_keys;
mod ending;
mod explaining;
mod games;
mod hardware;
mod input;
mod inspecting;
mod keys;
mod loader;
mod machine_code;
mod origin;
mod playback;
mod pokes;
mod polling;
mod port_reads;
mod printout;
mod probes;
mod profile;
mod progress;
mod registers;
mod routines;
mod rzx_recorder;
mod screen_text;
mod start;
mod statements;
mod target;
#[cfg(test)]
mod tests;
mod tones;
mod trace;
mod trial;
mod typist;
mod waiting;
mod wanted_add_ons;
mod wrong_machine;

use std::sync::Arc;

pub use activity::Wait;
pub use capture::ScreenFormat;
pub use deck::TapeState;
pub use disks::open_disk;
pub use ending::{Fault, MissingRom};
pub use games::{GAMES, Game};
pub use input::Input;
pub use keys::{
    DELETE_FORWARD, Legends, Stroke, chord, chord_of, key_names, keys_of, parse_keys, spelt_out,
    write_chord,
};
pub use loader::Loaded;
pub use machine_code::CALL_TIMEOUT;
pub use origin::Origin;
pub use printout::Printout;
pub use probes::{Breakpoints, MemoryWrite, Probes};
pub use profile::{Cost, Profile};
pub use registers::Register;
pub use routines::{CodeProfile, RoutineCost};
pub use rzx_recorder::RzxRecorder;
pub use screen_text::ScreenText;
pub use target::Target;
pub use tones::Tones;
pub use trace::Trace;
pub use typist::InputPolicy;
pub use waiting::{DEFAULT_TIMEOUT, GiveUp, Outcome, when_screen_changes};

use crate::basic::{self, Backtrace, console, sysvar};
use crate::diagnostic::Diagnostic;
use crate::formats::symbols::SymbolFile;
use crate::machine::{Hook, Hooks, Machine, Model, Stop};
use activity::Activity;
use ending::Ending;
use machine_code::Calling;
use playback::Playback;
use pokes::Pokes;
use polling::Site;
use port_reads::PortReads;
use routines::Routines;
use statements::StoppedAt;
use typist::{Author, Typist};
use wanted_add_ons::WantedAddOns;

#[derive(Clone)]
pub struct Driver {
    machine: Machine,
    origin: Arc<Origin>,
    frames: u64,
    /// A frame has begun, and was stopped before its end.
    is_mid_frame: bool,
    /// The hook at which the machine stood when the program started.
    first_hook: Option<Hook>,
    typist: Typist,
    activity: Activity,
    port_reads: PortReads,
    ending: Ending,
    /// What to type once a tape's program, which has no auto-start line, has loaded.
    after_loading: Option<String>,
    /// A line typed letter by letter was refused, and is still in the editor.
    line_was_refused: bool,
    stopped_at: StoppedAt,
    /// As it was when the last report was given. The ROM's editor soon spoils the evidence.
    backtrace: Backtrace,
    /// What had been typed for an INPUT, if that report came of working it out.
    bad_answer: Option<Vec<u8>>,
    /// The prompt has come with no program, as after NEW, so a later one is not the origin's.
    pub was_cleared: bool,
    pokes: Pokes,
    playback: Option<Playback>,
    /// The last frame was the last of a recording.
    has_played_recording: bool,
    /// Another model, whose ports or keywords the program has tried to use.
    wanted_model: Option<Model>,
    /// Nobody has named the machine, or been told yet of a better one.
    may_suggest_model: bool,
    wanted_add_ons: WantedAddOns,
    routines: Routines,
    calling: Calling,
    /// Their code has yet to run, and so may not have been loaded.
    unchecked_symbols: Vec<Arc<SymbolFile>>,
    notices: Vec<Diagnostic>,
}

/// Why [`Driver::run`] returned.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stopped {
    FrameEnd,
    /// At one of the probes' breakpoints. Running again goes on exactly as if it had not stopped.
    Breakpoint,
}

impl Driver {
    fn new(machine: Machine, origin: Arc<Origin>, first_hook: Option<Hook>) -> Self {
        let activity = Activity::new(machine.model().second());
        let mut ending = Ending::default();
        // A snapshot may be of a machine that has only just been switched on.
        if machine.cpu.pc < 8 {
            ending.expect_reset(&machine);
        }
        Self {
            machine,
            unchecked_symbols: origin.symbols.files.clone(),
            routines: Routines::default(),
            calling: Calling::default(),
            origin,
            frames: 0,
            is_mid_frame: false,
            first_hook,
            typist: Typist::default(),
            activity,
            port_reads: PortReads::default(),
            ending,
            after_loading: None,
            line_was_refused: false,
            stopped_at: StoppedAt::Elsewhere,
            backtrace: Backtrace::default(),
            bad_answer: None,
            was_cleared: false,
            pokes: Pokes::default(),
            playback: None,
            has_played_recording: false,
            wanted_model: None,
            may_suggest_model: false,
            wanted_add_ons: WantedAddOns::default(),
            notices: Vec::new(),
        }
    }

    /// Runs to the end of the frame, or to a breakpoint.
    pub fn run(&mut self, probes: &mut Probes) -> Stopped {
        self.resume_after_calls();
        if !std::mem::replace(&mut self.is_mid_frame, true) {
            self.begin_frame();
        }
        if let (Some(recorder), None) = (&mut probes.rzx, &self.playback) {
            recorder.listen_to(&mut self.machine);
        }
        self.stopped_at = StoppedAt::Elsewhere;
        let always = [Hook::Report, Hook::LineEntered, Hook::Usr, Hook::Restart, Hook::Reset];
        let polls =
            Hooks::NONE | Hook::MissingRom | Hook::AddOnRom | Hook::Inkey | Hook::In | Hook::Peek;
        let hooks = probes.hooks(always.into_iter().fold(polls, |hooks, hook| hooks | hook));
        let mut first = self.first_hook.take().map(Stop::Hook);
        while !self.ending.is_stuck() {
            // Once it has looked in vain, the ROM finds no key before the next interrupt.
            let mut hooks =
                self.port_reads.hooks(hooks.with(Hook::KeyWait, self.waiting().is_none()));
            // A recording is only watched, and goes on through any report or reset.
            if self.playback.is_some() {
                hooks = probes.hooks(Hooks::NONE | Hook::MissingRom);
            }
            let Self { machine, routines, origin, .. } = self;
            match first
                .take()
                .unwrap_or_else(|| probes.run(machine, hooks, routines, &origin.symbols))
            {
                Stop::Hook(hook) => {
                    self.at_hook(hook, probes);
                    self.see_to_pokes();
                    if hook == Hook::Statement
                        && probes.breakpoints.stop_statement(&self.machine, &self.origin)
                    {
                        self.stopped_at = StoppedAt::Breakpoint;
                        return Stopped::Breakpoint;
                    } else if probes.stop_event(hook, &self.machine) {
                        self.stopped_at = StoppedAt::Event(hook);
                        probes.take_saved(&mut self.machine);
                        return Stopped::Breakpoint;
                    }
                }
                Stop::Breakpoint => {
                    if matches!(probes.breakpoints, Breakpoints::Places { .. }) {
                        self.stopped_at = StoppedAt::Address;
                    }
                    return Stopped::Breakpoint;
                }
                Stop::FrameEnd => break,
            }
        }
        self.check_symbols(Some(self.machine.cpu.pc));
        self.frames += 1;
        self.is_mid_frame = false;
        self.activity.end_frame(&self.machine, &self.port_reads, self.typist.has_queue());
        let is_at_rest = self.waiting().is_some();
        self.notices.extend(self.wanted_add_ons.end_frame(&mut self.machine, is_at_rest));
        let ignores_ay = self.wanted_add_ons.may_want_turbosound();
        self.wanted_model =
            self.wanted_model.or_else(|| wrong_machine::by_ports(&self.machine, ignores_ay));
        self.see_to_pokes();
        probes.end_frame(&mut self.machine);
        if let (Some(playback), Some(recorder)) = (self.end_recorded_frame(), &mut probes.rzx) {
            recorder.follow(playback);
        }
        Stopped::FrameEnd
    }

    fn begin_frame(&mut self) {
        self.has_played_recording = false;
        if self.playback.is_some() {
            self.cue_recorded_frame();
        } else {
            self.typist.begin_frame(&mut self.machine, &mut self.activity);
        }
        if self.typist.delivered.is_some() {
            self.ending.at_key_press();
        }
        self.activity.begin_frame();
        self.port_reads.begin_frame();
    }

    fn at_hook(&mut self, hook: Hook, probes: &mut Probes) {
        match hook {
            Hook::KeyScan | Hook::TapeRead | Hook::UlaRead | Hook::ControllerRead => {
                return self.port_reads.at_hook(hook, &mut self.machine);
            }
            Hook::Report | Hook::Usr | Hook::Restart | Hook::Reset => {
                let called = self.machine.cpu.bc;
                if hook != Hook::Usr {
                    self.routines.unwind();
                } else if !self.is_system_code(called) {
                    self.routines.is_awaited = true;
                    self.check_symbols(Some(called));
                }
                if hook == Hook::Report {
                    self.backtrace = Backtrace::of(&self.machine);
                    self.bad_answer = console::answer_being_read(&self.machine);
                    self.wanted_model =
                        wrong_machine::by_report(&self.machine).or(self.wanted_model);
                }
                self.ending.at_hook(hook, &self.machine);
            }
            Hook::MissingRom => {
                self.machine.devices.log = Default::default();
                self.ending.at_hook(hook, &self.machine);
            }
            Hook::KeyWait if console::is_about_to_take_key(&self.machine) => return,
            Hook::KeyWait => self.at_key_wait(),
            Hook::Inkey | Hook::In | Hook::Peek => {
                if let Some(site) = Site::at_hook(hook, &self.machine) {
                    self.typist.at_poll(site, &mut self.machine, &mut self.activity);
                    self.activity.note_basic_poll(site, &self.machine);
                }
            }
            Hook::LineEntered => {
                if std::mem::take(&mut self.typist.has_spelt) {
                    self.line_was_refused = !basic::respell_edit_line(&mut self.machine);
                }
            }
            Hook::AddOnRom => self.wanted_model = self.wanted_model.or(Some(Model::Pentagon)),
            Hook::Statement | Hook::Print | Hook::SerialPrint => {}
            Hook::Load | Hook::Save | Hook::DiskLoader | Hook::Interrupt | Hook::Trace => {}
        }
        probes.at_hook(hook, &self.machine);
    }

    fn at_key_wait(&mut self) {
        let wait = Wait::at_key_wait(&self.machine);
        // A key that the user gave for SAVE's prompt is left to answer it.
        let is_answered =
            wait == Wait::Scroll || wait == Wait::StartTape && !self.typist.has_queue();
        if is_answered && self.typist.policy == InputPolicy::Scripted {
            return console::press_any_key(&mut self.machine);
        }
        self.activity.begin_wait(wait);
        let [start, end] = [sysvar::PROG, sysvar::VARS].map(|at| self.machine.peek_word(at));
        self.was_cleared |= wait == Wait::Prompt && start == end;
        // NEW and a reset make the disk the default again.
        if start == end && self.shows_menu() {
            disks::prefer_tape(&mut self.machine);
        }
        let Some(report) = self.ending.at_key_wait() else { return };
        let has_loaded = report.code() == '0' && report.line().is_none();
        if let Some(command) = self.after_loading.take()
            && has_loaded
        {
            self.typist.queue(Author::Loader, spelt_out(&command).unwrap_or_default());
            self.ending.end = ending::End::NotYet;
        }
    }

    /// What the user should be told of the run so far. Each is given once.
    pub fn take_notices(&mut self) -> Vec<Diagnostic> {
        if let Some(wanted) = self.wanted_model
            && std::mem::take(&mut self.may_suggest_model)
        {
            self.notices.push(wrong_machine::notice(wanted, self.model()));
        }
        self.notices.drain(..).map(|it| it.in_file(&self.origin.name)).collect()
    }

    /// A fault, the first time that it is asked for.
    pub fn take_fault(&mut self) -> Option<Fault> {
        self.ending.take_fault()
    }

    /// The blocks that SAVE has made since this was last called, unless a probe collects them.
    pub fn take_saved_blocks(&mut self) -> Vec<Vec<u8>> {
        self.machine.devices.deck.take_saved()
    }

    /// Forgets what the last frame drew and played, which a copy that is only kept does not need.
    pub fn forget_last_frame(&mut self) {
        self.machine.devices.log = Default::default();
    }

    pub fn machine(&self) -> &Machine {
        &self.machine
    }
}
