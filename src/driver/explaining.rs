//! Saying where a program is, and why it stopped.

use super::ending::running_place;
use super::statements::StoppedAt;
use super::{Driver, Fault};
use crate::basic::{self, Backtrace, Listing, Place, Program};
use crate::diagnostic::{Code, Diagnostic};
use crate::formats::symbols::BankedAddress;

impl Driver {
    /// The statement that is running, or at which the program ended.
    pub fn place(&self) -> Place {
        self.report().map_or_else(|| Place::current(&self.machine), |report| report.place)
    }

    /// A fault, and for a listing the statement that caused it with the values of its variables.
    pub fn explain(&self, fault: &Fault) -> Diagnostic {
        match fault {
            Fault::Report(report) => {
                let mut error = (self.listing_with(report.place))
                    .and_then(|listing| basic::explain_report(listing, report, &self.variables()))
                    .unwrap_or_else(|| {
                        Diagnostic::error(Code::Report, fault.to_string())
                            .in_file(&self.origin.name)
                    });
                if let (Some(answer), '2') = (&self.bad_answer, report.code()) {
                    let answer = basic::charset::display(answer);
                    error.notes = vec![format!(
                        "the answer `{answer}` was taken for an expression, and names a variable that is not set"
                    )];
                }
                let is_out_of_data = report.code() == 'E';
                error.notes.extend(
                    self.backtrace_notes(
                        &self.backtrace,
                        (!is_out_of_data).then_some(report.place),
                    ),
                );
                error
            }
            Fault::MissingRom(rom) => rom.error().in_file(&self.origin.name),
            Fault::OutOfStep(_) => Diagnostic::error(Code::Recording, fault.to_string())
                .with_help(
                    "it may have been made with another ROM, or with hardware that typein lacks",
                )
                .in_file(&self.origin.name),
            // The reset is wiping memory, so there is no telling whether the line had been changed.
            Fault::Crash(crash) => self.point_at(
                Diagnostic {
                    notes: self.last_routines(),
                    ..Diagnostic::error(Code::Crash, fault.to_string())
                },
                self.origin.listing.as_ref().zip(crash.place),
            ),
        }
    }

    /// Where a breakpoint has stopped the program, and how it got there.
    pub fn explain_breakpoint(&self) -> Diagnostic {
        if self.stopped_at == StoppedAt::Address {
            return self.explain_stop_in_code();
        }
        let place = self.place();
        let note = Diagnostic::note(
            Code::Break,
            format!("stopped before line {}", place.line.unwrap_or(0)),
        );
        let notes = self.backtrace_notes(&Backtrace::of(&self.machine), None);
        self.point_at(Diagnostic { notes, ..note }, self.listing_with(place).map(|it| (it, place)))
    }

    fn backtrace_notes(&self, backtrace: &Backtrace, failed: Option<Place>) -> Vec<String> {
        backtrace.notes(&self.program().unwrap_or_default(), failed, self.model(), |line| {
            Some(self.listing_with(Place { line: Some(line), statement: 1 })?.row_of(line)?.0)
        })
    }

    /// Adds to an error where the program is, and points it at that statement.
    pub fn locate(&self, mut error: Diagnostic) -> Diagnostic {
        error.message += &format!("; {}", self.whereabouts());
        let place = self.place();
        self.point_at(error, self.listing_with(place).map(|listing| (listing, place)))
    }

    /// Where the program is, as a sentence.
    pub fn whereabouts(&self) -> String {
        if let Some(report) = self.report() {
            return format!("the program had stopped with {report}");
        }
        let cpu = &self.machine.cpu;
        let in_basic = running_place(&self.machine).and_then(|Place { line, statement }| {
            Some(format!("in line {}, statement {statement}", line?))
        });
        let named = |address| self.name_and_line(BankedAddress::in_machine(address, &self.machine));
        let in_code = match () {
            () if cpu.halted && !cpu.iff1 => {
                Some(format!("halted with interrupts off at {}", named(cpu.pc.wrapping_sub(1))))
            }
            () if !self.machine.memory.is_system_code(cpu.pc) => {
                Some(format!("in machine code at {}", named(cpu.pc)))
            }
            () => in_basic.is_none().then(|| format!("in the ROM at {}", cpu.pc)),
        };
        let parts: Vec<_> = in_basic.into_iter().chain(in_code).collect();
        format!("the program was {}", parts.join(", "))
    }

    /// The listing, if the line at `place` is still the one that it has.
    fn listing_with(&self, place: Place) -> Option<&Listing> {
        let running = Program::in_memory(&self.machine)?;
        self.origin.listing.as_ref().filter(|listing| listing.still_has(&running, place))
    }

    fn point_at(&self, error: Diagnostic, place: Option<(&Listing, Place)>) -> Diagnostic {
        match place.and_then(|(listing, place)| Some((listing, listing.statement(place)?.1))) {
            Some((listing, span)) => error.at(span).in_source(&listing.source),
            None => error.in_file(&self.origin.name),
        }
    }
}
