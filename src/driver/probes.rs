//! Ways of watching a run. One that is not asked for costs nothing.

use std::collections::BTreeMap;
use std::fmt::Write;

use super::{Printout, Tones};
use crate::basic::{self, Place, sysvar};
use crate::machine::{Hook, Hooks, Machine, Stop};
use crate::z80::CrossCheck;

#[derive(Default)]
pub struct Probes {
    pub printout: Option<Printout>,
    pub profile: Option<Profile>,
    /// A line for each statement run, to be drained as it grows.
    pub trace: Option<String>,
    pub tones: Option<Tones>,
    pub cross_check: Option<Box<CrossCheck>>,
    /// The first difference that the cross-check could not explain.
    pub difference: Option<String>,
}

impl Probes {
    pub(super) fn hooks(&self, hooks: Hooks) -> Hooks {
        let follows_statements =
            self.profile.is_some() || self.trace.is_some() || self.printout.is_some();
        hooks.with(Hook::Statement, follows_statements).with(Hook::Print, self.printout.is_some())
    }

    pub(super) fn run(&mut self, machine: &mut Machine, hooks: Hooks) -> Stop {
        let Some(check) = &mut self.cross_check else { return machine.run(hooks) };
        machine.run_observed(hooks, &mut |instruction| {
            if self.difference.is_none() {
                self.difference = check.compare(instruction).err();
            }
        })
    }

    pub(super) fn at_hook(&mut self, hook: Hook, machine: &Machine) {
        if hook == Hook::Statement && machine.peek(sysvar::FLAGS) & sysvar::RUNNING == 0 {
            return;
        }
        if let Some(printout) = &mut self.printout {
            printout.at_hook(hook, machine);
        }
        if let (Some(profile), Hook::Statement | Hook::Report) = (&mut self.profile, hook) {
            profile
                .begin((hook == Hook::Statement).then(|| Place::current(machine)), machine.now());
        }
        if let (Some(trace), Hook::Statement) = (&mut self.trace, hook) {
            let [start, next_line] =
                [sysvar::CH_ADD, sysvar::NXTLIN].map(|at| machine.peek_word(at));
            let statement = basic::write_statement(
                &machine.peek_between(start, next_line.saturating_sub(1)),
                machine.model(),
            );
            let _ = writeln!(trace, "{} {statement}", Place::current(machine));
        }
    }

    pub(super) fn end_frame(&mut self, machine: &Machine) {
        if let Some(tones) = &mut self.tones {
            tones.listen(machine);
        }
        if let Some(profile) = &mut self.profile {
            profile.charge(machine.now());
        }
    }
}

#[derive(Clone, Copy, Default)]
pub struct LineCost {
    /// How often the line was entered.
    pub count: u64,
    pub t_states: u64,
}

#[derive(Clone, Default)]
pub struct Profile {
    pub lines: BTreeMap<u16, LineCost>,
    /// The line being run, and the time up to which it has been charged.
    current: Option<(u16, u64)>,
}

impl Profile {
    fn charge(&mut self, now: u64) {
        if let Some((line, since)) = &mut self.current {
            self.lines.entry(*line).or_default().t_states +=
                now.saturating_sub(std::mem::replace(since, now));
        }
    }

    fn begin(&mut self, place: Option<Place>, now: u64) {
        self.charge(now);
        let before = self.current.map(|(line, _)| line);
        self.current = place.and_then(|place| place.line).map(|line| (line, now));
        if let Some(Place { line: Some(line), statement }) = place
            && (statement == 1 || before != Some(line))
        {
            self.lines.entry(line).or_default().count += 1;
        }
    }
}
