//! How a program ends: with a report, or with a crash that resets the machine.

use std::fmt;

use crate::basic::{Place, Program, Report, console};
use crate::diagnostic::{Code, Diagnostic, Remedy};
use crate::error::ErrorKind;
use crate::machine::{Hook, Machine, Model, tr_dos};

/// An end that fails a run or a test.
#[derive(Clone, Debug, PartialEq)]
pub enum Fault {
    Report(Report),
    Crash(Crash),
    /// It has called a ROM that the user has not supplied.
    MissingRom(MissingRom),
    OutOfStep(OutOfStep),
}

/// A recorded frame, counted from 0, in which the program did not read its ports as it once had.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct OutOfStep {
    pub frame: usize,
    pub reads: usize,
    pub recorded: usize,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum MissingRom {
    Of(Model),
    TrDos,
}

impl MissingRom {
    /// The one that the machine is in.
    pub fn in_use(machine: &Machine) -> Self {
        if machine.memory.has_add_on_rom() { Self::TrDos } else { Self::Of(machine.model()) }
    }

    pub fn error(self) -> Diagnostic {
        match self {
            Self::Of(model) => console::missing_rom(model),
            Self::TrDos => {
                let message = "the TR-DOS ROM is needed, and was not found";
                let remedy = Remedy { effect: "takes it from its file", ..Remedy::ADD_ROMS };
                Diagnostic::error(Code::MissingRom, message)
                    .with_help(tr_dos::WHERE_TO_GET)
                    .with_remedy(remedy)
            }
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Crash {
    /// The statement that was running, if BASIC was.
    pub place: Option<Place>,
    /// The machine code that it had called.
    pub usr_address: Option<u16>,
}

#[derive(Clone, Default, PartialEq)]
pub enum End {
    #[default]
    NotYet,
    Printing(Report),
    /// On the screen, until a key clears it.
    Reported(Report),
    /// Until a key is pressed.
    Crashed(Crash),
    OutOfStep(OutOfStep),
    /// For good: the next instruction is in a missing ROM.
    Stuck(MissingRom),
}

#[derive(Clone, Default, PartialEq)]
pub struct Ending {
    pub end: End,
    /// The end is a fault that nobody has been told of.
    is_new_fault: bool,
    /// The last USR: its statement, and the address that it called.
    pub last_usr: Option<(Place, u16)>,
    /// A reset before this T-state was asked for.
    pub reset_is_wanted_until: u64,
}

impl Ending {
    pub fn at_hook(&mut self, hook: Hook, machine: &Machine) {
        match hook {
            Hook::Report => self.end = End::Printing(Report::current(machine)),
            Hook::Usr if machine.cpu.bc == 0 => self.expect_reset(machine),
            Hook::Usr => self.last_usr = Some((Place::current(machine), machine.cpu.bc)),
            Hook::MissingRom => {
                self.end = End::Stuck(MissingRom::in_use(machine));
                self.is_new_fault = true;
            }
            Hook::Restart => self.expect_reset(machine),
            Hook::Reset if machine.now() < self.reset_is_wanted_until => *self = Self::default(),
            // A machine that is starting again may well pass here twice.
            Hook::Reset if matches!(self.end, End::Crashed(_)) => {}
            Hook::Reset => {
                let end = End::Crashed(self.crash(machine));
                *self = Self { end, is_new_fault: true, ..Self::default() };
            }
            _ => {}
        }
    }

    pub fn fall_out_of_step(&mut self, how: OutOfStep) {
        self.end = End::OutOfStep(how);
        self.is_new_fault = true;
    }

    pub fn expect_reset(&mut self, machine: &Machine) {
        self.reset_is_wanted_until = machine.now() + u64::from(machine.model().timing().frame);
    }

    /// A crash often spoils the system variables, and then the last USR is the best evidence.
    fn crash(&self, machine: &Machine) -> Crash {
        let place = running_place(machine).or(self.last_usr.map(|(place, _)| place));
        let usr = self.last_usr.filter(|&(at, _)| Some(at) == place);
        Crash { place, usr_address: usr.map(|(_, address)| address) }
    }

    /// The ROM waits for a key, so a report that it was printing is now whole. Returns that report.
    pub fn at_key_wait(&mut self) -> Option<&Report> {
        let End::Printing(report) = &self.end else { return None };
        self.end = End::Reported(report.clone());
        self.is_new_fault = true;
        self.report()
    }

    pub fn at_key_press(&mut self) {
        if matches!(self.end, End::Reported(_) | End::Crashed(_) | End::OutOfStep(_)) {
            self.end = End::NotYet;
        }
    }

    pub fn is_stuck(&self) -> bool {
        matches!(self.end, End::Stuck(_))
    }

    pub fn report(&self) -> Option<&Report> {
        if let End::Reported(report) = &self.end { Some(report) } else { None }
    }

    pub fn fault(&self) -> Option<Fault> {
        match &self.end {
            End::Reported(report) if report.is_error() => Some(Fault::Report(report.clone())),
            End::Crashed(crash) => Some(Fault::Crash(*crash)),
            End::OutOfStep(how) => Some(Fault::OutOfStep(*how)),
            End::Stuck(rom) => Some(Fault::MissingRom(*rom)),
            _ => None,
        }
    }

    /// A fault, the first time that it is asked for.
    pub fn take_fault(&mut self) -> Option<Fault> {
        if std::mem::take(&mut self.is_new_fault) { self.fault() } else { None }
    }
}

/// The statement that BASIC is at, if its system variables name a line that the program has.
pub fn running_place(machine: &Machine) -> Option<Place> {
    let place = Place::current(machine);
    Program::in_memory(machine)?
        .lines()
        .any(|line| Some(line.number) == place.line)
        .then_some(place)
}

impl Fault {
    pub fn kind(&self) -> ErrorKind {
        if matches!(self, Self::MissingRom(_)) { ErrorKind::Input } else { ErrorKind::Program }
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Crash { place, usr_address } = match self {
            Self::Report(report) => return write!(f, "the program stopped with {report}"),
            Self::MissingRom(MissingRom::TrDos) => return f.write_str("the program needs TR-DOS"),
            Self::MissingRom(MissingRom::Of(model)) => {
                return write!(f, "the program needs the {model}'s own ROMs");
            }
            Self::OutOfStep(OutOfStep { frame, reads, recorded }) => {
                return write!(
                    f,
                    "the recording fell out of step in frame {frame}: the program read its ports \
                    {reads} times, and the recording has {recorded}"
                );
            }
            Self::Crash(crash) => crash,
        };
        f.write_str("the program crashed and reset the machine")?;
        if let Some(Place { line: Some(line), statement }) = place {
            write!(f, ", in line {line}, statement {statement}")?;
        }
        usr_address.map_or(Ok(()), |address| write!(f, ", which called USR {address}"))
    }
}
