//! Ways of watching a run. One that is not asked for costs nothing.

use std::cell::Cell;
use std::collections::BTreeSet;

use super::{Printout, Profile, RzxRecorder, Tones, Trace};
use crate::basic::{Place, console};
use crate::machine::{Hook, Hooks, Machine, PAGE_SIZE, Stop};
use crate::z80::{Access, CrossCheck, Difference};

#[derive(Default)]
pub struct Probes {
    pub breakpoints: Breakpoints,
    /// It also stops at every statement, USR, report and reset.
    pub follows_basic: bool,
    /// The blocks that SAVE has made, to be drained as they come.
    pub saved: Option<Vec<Vec<u8>>>,
    pub printout: Option<Printout>,
    pub profile: Option<Profile>,
    pub trace: Option<Trace>,
    pub tones: Option<Tones>,
    pub rzx: Option<Box<RzxRecorder>>,
    pub cross_check: Option<Box<CrossCheck>>,
    /// The first difference that the cross-check could not explain.
    pub difference: Option<Box<Difference>>,
}

/// Places at which a run stops, even in the middle of a frame.
#[derive(Clone, Debug, Default)]
pub enum Breakpoints {
    #[default]
    None,
    EveryStatement,
    /// Before the first statement of each of these lines.
    Lines(BTreeSet<u16>),
    EveryInstruction,
    Addresses(BTreeSet<u16>),
    /// After an instruction that writes to this address, or to its place in another bank.
    Write(u16),
}

impl Breakpoints {
    pub(super) fn stop_statement(&self, machine: &Machine) -> bool {
        let Place { line, statement } = Place::current(machine);
        console::is_running(machine)
            && match self {
                Self::EveryStatement => true,
                Self::Lines(lines) => statement == 1 && line.is_some_and(|it| lines.contains(&it)),
                _ => false,
            }
    }

    fn watch_instructions(&self) -> bool {
        matches!(self, Self::EveryInstruction | Self::Addresses(_) | Self::Write(_))
    }

    fn stop_access(&self, access: Access) -> bool {
        let (&Self::Write(watched), Access::Write(address, _)) = (self, access) else {
            return false;
        };
        usize::from(watched) % PAGE_SIZE == usize::from(address) % PAGE_SIZE
    }

    fn stop_address(&self, address: u16) -> bool {
        matches!(self, Self::EveryInstruction)
            || matches!(self, Self::Addresses(addresses) if addresses.contains(&address))
    }
}

/// The other processor cannot be copied, so a copy of a run is not cross-checked.
impl Clone for Probes {
    fn clone(&self) -> Self {
        Self {
            breakpoints: self.breakpoints.clone(),
            follows_basic: self.follows_basic,
            printout: self.printout.clone(),
            profile: self.profile.clone(),
            tones: self.tones.clone(),
            ..Self::default()
        }
    }
}

impl Probes {
    pub(super) fn hooks(&self, hooks: Hooks) -> Hooks {
        let prints = self.printout.is_some();
        let follows_statements = prints
            || self.follows_basic
            || self.profile.is_some()
            || self.trace.is_some()
            || matches!(self.breakpoints, Breakpoints::EveryStatement | Breakpoints::Lines(_));
        let hooks = hooks.with(Hook::Statement, follows_statements);
        hooks.with(Hook::Print, prints).with(Hook::SerialPrint, prints)
    }

    pub(super) fn stop_event(&self, hook: Hook, machine: &Machine) -> bool {
        self.follows_basic
            && (matches!(hook, Hook::Usr | Hook::Report | Hook::Reset)
                || hook == Hook::Statement && console::is_running(machine))
    }

    pub(super) fn run(&mut self, machine: &mut Machine, hooks: Hooks) -> Stop {
        loop {
            match (self.run_to_any_stop(machine, hooks), &mut self.rzx) {
                (Stop::Hook(Hook::Interrupt), Some(recorder)) => recorder.end_frame(machine, true),
                (stop, _) => return stop,
            }
        }
    }

    fn run_to_any_stop(&mut self, machine: &mut Machine, hooks: Hooks) -> Stop {
        let Self { breakpoints, cross_check, difference, .. } = self;
        if cross_check.is_none() && !breakpoints.watch_instructions() {
            return machine.run(hooks);
        }
        let has_written = Cell::new(false);
        let stops = |address| has_written.take() || breakpoints.stop_address(address);
        machine.run_stepwise(hooks, &stops, &mut |step| {
            if step.accesses.iter().any(|&access| breakpoints.stop_access(access)) {
                has_written.set(true);
            }
            if let (Some(check), None) = (&mut *cross_check, &difference) {
                *difference = check.compare(step).err();
            }
        })
    }

    pub(super) fn at_hook(&mut self, hook: Hook, machine: &Machine) {
        if hook == Hook::Statement && !console::is_running(machine) {
            return;
        }
        if let Some(printout) = &mut self.printout {
            printout.at_hook(hook, machine);
        }
        if let Some(profile) = &mut self.profile {
            profile.at_hook(hook, machine);
        }
        if let Some(trace) = &mut self.trace {
            trace.at_hook(hook, machine);
        }
    }

    pub(super) fn take_saved(&mut self, machine: &mut Machine) {
        if let Some(saved) = &mut self.saved {
            saved.extend(machine.devices.deck.take_saved());
        }
    }

    pub(super) fn end_frame(&mut self, machine: &mut Machine) {
        self.take_saved(machine);
        if let Some(tones) = &mut self.tones {
            tones.listen(machine);
        }
        if let Some(profile) = &mut self.profile {
            profile.charge(machine.now());
        }
    }
}
