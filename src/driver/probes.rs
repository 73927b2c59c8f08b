//! Ways of watching a run. One that is not asked for costs nothing.

use std::cell::Cell;
use std::collections::BTreeSet;
use std::ops::RangeInclusive;

use super::routines::{Paging, Routines};
use super::{Origin, Printout, Profile, RzxRecorder, Tones, Trace};
use crate::basic::{LineName, Place, console};
use crate::formats::symbols::{AddressName, BankedAddress, Symbols};
use crate::machine::{Hook, Hooks, Machine, PAGE_SIZE, Stop};
use crate::z80::{Access, CrossCheck, Difference};

#[derive(Default)]
pub struct Probes {
    pub breakpoints: Breakpoints,
    /// It also stops at every statement, USR, report and reset.
    pub follows_basic: bool,
    /// It follows machine code from routine to routine, even with no symbols.
    pub follows_code: bool,
    /// It also stops after a write to any of these, which is then `written`.
    pub watched: Vec<RangeInclusive<u16>>,
    pub written: Option<MemoryWrite>,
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

#[derive(Clone, Copy)]
pub struct MemoryWrite {
    pub place: BankedAddress,
    pub value: u8,
    pub instruction: BankedAddress,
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
    /// Before these lines, and before these instructions in their own banks. They are names, so
    /// that they hold for the next build of the program too.
    Places {
        lines: Vec<LineName>,
        addresses: Vec<AddressName>,
    },
    /// After an instruction that writes to this address, or to its place in another bank.
    Write(u16),
}

impl Breakpoints {
    pub(super) fn stop_statement(&self, machine: &Machine, origin: &Origin) -> bool {
        let Place { line, statement } = Place::current(machine);
        console::is_running(machine)
            && match self {
                Self::EveryStatement => true,
                Self::Lines(lines) => statement == 1 && line.is_some_and(|it| lines.contains(&it)),
                Self::Places { lines, .. } => {
                    let mut numbers =
                        lines.iter().flat_map(|it| it.number(origin.listing.as_ref()));
                    statement == 1 && numbers.any(|it| Some(it) == line)
                }
                _ => false,
            }
    }

    fn watch_instructions(&self) -> bool {
        match self {
            Self::Places { addresses, .. } => !addresses.is_empty(),
            _ => matches!(self, Self::EveryInstruction | Self::Addresses(_) | Self::Write(_)),
        }
    }

    fn stop_access(&self, access: Access) -> bool {
        let (&Self::Write(watched), Access::Write(address, _)) = (self, access) else {
            return false;
        };
        usize::from(watched) % PAGE_SIZE == usize::from(address) % PAGE_SIZE
    }

    fn named_addresses(&self, symbols: &Symbols) -> Vec<BankedAddress> {
        let Self::Places { addresses, .. } = self else { return Vec::new() };
        addresses.iter().flat_map(|name| symbols.address(name)).collect()
    }

    fn stop_instruction(&self, place: BankedAddress, named: &[BankedAddress]) -> bool {
        match self {
            Self::EveryInstruction => true,
            Self::Addresses(addresses) => addresses.contains(&place.address),
            _ => named.iter().any(|it| it.includes(place)),
        }
    }
}

/// The other processor cannot be copied, so a copy of a run is not cross-checked.
impl Clone for Probes {
    fn clone(&self) -> Self {
        Self {
            breakpoints: self.breakpoints.clone(),
            follows_basic: self.follows_basic,
            follows_code: self.follows_code,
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
            || matches!(self.breakpoints, Breakpoints::EveryStatement | Breakpoints::Lines(_))
            || matches!(&self.breakpoints, Breakpoints::Places { lines, .. } if !lines.is_empty());
        let hooks = hooks.with(Hook::Statement, follows_statements);
        hooks.with(Hook::Print, prints).with(Hook::SerialPrint, prints)
    }

    pub(super) fn stop_event(&self, hook: Hook, machine: &Machine) -> bool {
        self.follows_basic
            && (matches!(hook, Hook::Usr | Hook::Report | Hook::Reset)
                || hook == Hook::Statement && console::is_running(machine))
    }

    pub(super) fn run(
        &mut self,
        machine: &mut Machine,
        hooks: Hooks,
        routines: &mut Routines,
        symbols: &Symbols,
    ) -> Stop {
        loop {
            match (self.run_to_any_stop(machine, hooks, routines, symbols), &mut self.rzx) {
                (Stop::Hook(Hook::Interrupt), Some(recorder)) => recorder.end_frame(machine, true),
                (stop, _) => return stop,
            }
        }
    }

    fn run_to_any_stop(
        &mut self,
        machine: &mut Machine,
        hooks: Hooks,
        routines: &mut Routines,
        symbols: &Symbols,
    ) -> Stop {
        let follows =
            (self.follows_code || !symbols.files.is_empty()) && routines.must_follow(machine);
        let Self { breakpoints, cross_check, difference, watched, written, profile, .. } = self;
        if !follows
            && watched.is_empty()
            && cross_check.is_none()
            && !breakpoints.watch_instructions()
        {
            return machine.run(hooks);
        }
        let named = breakpoints.named_addresses(symbols);
        loop {
            let paging = Paging::of(machine);
            let watched_as = |address: u16| {
                let both = [address, paging.lower_address(address)];
                both.into_iter().find(|address| watched.iter().any(|it| it.contains(address)))
            };
            let has_written = Cell::new(false);
            let may_have_paged = Cell::new(false);
            let stops = |address| {
                has_written.get()
                    || may_have_paged.get()
                    || breakpoints.stop_instruction(paging.place(address), &named)
            };
            let stop = machine.run_stepwise(hooks, &stops, &mut |step| {
                for &access in step.accesses {
                    match access {
                        Access::Output(..) => may_have_paged.set(true),
                        Access::Write(address, value)
                            if let Some(address) = watched_as(address) =>
                        {
                            let instruction = paging.place(step.before.pc);
                            *written = Some(MemoryWrite {
                                place: paging.place(address),
                                value,
                                instruction,
                            });
                            has_written.set(true);
                        }
                        _ if breakpoints.stop_access(access) => has_written.set(true),
                        _ => {}
                    }
                }
                if follows {
                    routines.follow(
                        step,
                        &paging,
                        symbols,
                        profile.as_mut().map(|it| &mut it.code),
                    );
                }
                if let (Some(check), None) = (&mut *cross_check, &difference) {
                    *difference = check.compare(step).err();
                }
            });
            let next = BankedAddress::in_machine(machine.cpu.pc, machine);
            if stop != Stop::Breakpoint
                || has_written.get()
                || breakpoints.stop_instruction(next, &named)
            {
                return stop;
            }
        }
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
